//! What a press, a drag and a release do to the draft.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use anyhow::Result;
use glam::{DVec2, DVec3, Vec3Swizzles};
use tarnfall_scene::{Draft, Scene};
use tarnfall_terrain::{Ray, Surface, Terrain};

use super::objects::{self, Grip};
use super::painting::Painting;
use super::shore::Shore;
use super::sketch::Sketch;
use super::{Editor, Latest, Outline, OwnedHandle, Presets, Same, Selection, Settings, Tool};

/// Points of the screen between those of a curve that is drawn in one drag.
const SKETCH_SPACING: f64 = 56.0;
/// A shorter drag is a click.
const CLICK_SLACK: f64 = 6.0;
/// A larger brush would not keep up with the pointer.
const MAX_RADIUS_CELLS: f64 = 512.0;

/// Where the pointer is.
#[derive(Clone, Copy)]
pub struct Press {
    /// In the terrain's own axes.
    pub ray: Ray,
    /// In points from the view's corner.
    pub on_screen: DVec2,
    pub handle: Option<OwnedHandle>,
    pub object: Option<usize>,
    /// Shift: the tool's other use.
    pub is_shifted: bool,
    pub is_removing: bool,
}

pub struct Tools {
    tool: Tool,
    settings: HashMap<Tool, Settings>,
    pub presets: Presets,
    pub selection: Selection,
    /// Whether the inspector shows the mask of the selected step.
    pub is_mask_open: bool,
    pub(super) shore: Latest<(Same<Terrain>, DVec2), Option<Shore>>,
    gesture: Option<Gesture>,
    sketch: Option<Sketch>,
    /// The ground when the gesture or sketch began. Aiming at that keeps the pointer from chasing
    /// its own work.
    aim: Option<Arc<Terrain>>,
}

enum Gesture {
    Stroke(Painting),
    Drag(OwnedHandle),
    Grip(Grip),
    /// Two corners of a box round objects, on the screen.
    Marquee([DVec2; 2]),
    /// `fixed` is where the last point but one is on the screen, and `start` where the press was.
    Sketch {
        start: DVec2,
        fixed: DVec2,
        has_tip: bool,
    },
}

impl Tools {
    pub fn suiting(scene: &Scene) -> Self {
        let land = scene.land_size();
        Self {
            tool: Tool::Look,
            settings: Tool::all().map(|tool| (tool, Settings::suiting(tool, land))).collect(),
            presets: Presets::suiting(scene),
            selection: Selection::Nothing,
            is_mask_open: false,
            shore: Latest::default(),
            gesture: None,
            sketch: None,
            aim: None,
        }
    }

    pub fn tool(&self) -> Tool {
        self.tool
    }

    /// Those of the tool in hand.
    pub fn settings(&self) -> &Settings {
        &self.settings[&self.tool]
    }

    pub fn settings_mut(&mut self) -> &mut Settings {
        self.settings.get_mut(&self.tool).expect("every tool has settings")
    }

    /// Only the tools that act on what is selected keep that in hand.
    pub fn pick(&mut self, tool: Tool) {
        self.finish();
        if tool != self.tool && !matches!(tool, Tool::Look | Tool::Move | Tool::Mask) {
            self.selection = Selection::Nothing;
        }
        self.tool = tool;
    }

    /// Takes `selection` in hand, with the tool that moves it.
    pub fn select(&mut self, selection: Selection, editor: &Editor) {
        let keys = &editor.draft.keys;
        let tool = match &selection {
            Selection::Step(_) if self.tool == Tool::Mask => Tool::Mask,
            Selection::Step(place) if let Some(step) = keys.terrain.steps.get(*place) => {
                let has_handles = !step.kind.handles(&editor.scene.editing_map()).is_empty();
                Tool::of(step).unwrap_or(if has_handles { Tool::Move } else { Tool::Look })
            }
            Selection::Lake(_) => Tool::Lake,
            Selection::Farmland(_) => Tool::Farm,
            Selection::Scatter(place)
                if keys.scatter.get(*place).is_some_and(|own| own.along.is_some()) =>
            {
                Tool::Row
            }
            Selection::Objects(_) => Tool::Move,
            _ => Tool::Look,
        };
        self.pick(tool);
        self.selection = selection;
    }

    /// Call it each frame. It lets go of what is gone, and has the next thing drawn be like the one in hand.
    pub fn follow(&mut self, draft: &Draft) {
        if !self.selection.is_in(draft) {
            self.selection = Selection::Nothing;
        }
        self.presets.adopt(&self.selection, draft);
    }

    /// Whether a drag paints.
    pub fn is_brushing(&self) -> bool {
        self.tool.is_brush() || self.tool == Tool::Mask && self.settings().outline == Outline::Paint
    }

    pub fn holds_objects(&self) -> bool {
        matches!(self.tool, Tool::Object | Tool::Move)
    }

    pub fn handles(&self, editor: &Editor) -> Vec<OwnedHandle> {
        OwnedHandle::all(editor, self.tool, self.selection.step())
    }

    /// The step whose mask is shown on the ground.
    pub fn shown_mask(&self) -> Option<usize> {
        self.selection.step().filter(|_| self.tool == Tool::Mask || self.is_mask_open)
    }

    /// Ends any gesture or sketch, and says whether there was one.
    pub fn finish(&mut self) -> bool {
        self.aim = None;
        self.gesture.take().is_some() | self.sketch.take().is_some()
    }

    pub fn is_pressed(&self) -> bool {
        self.gesture.is_some()
    }

    /// The ends of the ramp that is being drawn.
    pub fn ramp(&self) -> Option<[DVec3; 2]> {
        let Some(Gesture::Stroke(painting)) = &self.gesture else { return None };
        (self.tool == Tool::Ramp).then(|| painting.ends())
    }

    /// The least and the greatest corner of the box that is being drawn round objects.
    pub fn marquee(&self) -> Option<[DVec2; 2]> {
        let Some(Gesture::Marquee([start, end])) = self.gesture else { return None };
        Some([start.min(end), start.max(end)])
    }

    /// The points of the curve being drawn.
    pub fn sketched(&self) -> &[DVec3] {
        self.sketch.as_ref().map_or(&[], |sketch| &sketch.points)
    }

    /// In metres.
    pub fn radii(scene: &Scene) -> RangeInclusive<f64> {
        let grid = scene.landscape().terrain.grid();
        let least = grid.cell_size().max_element();
        let most = (MAX_RADIUS_CELLS * grid.cell_size().min_element())
            .min(grid.extent().max_element() / 2.0);
        least..=most.max(least)
    }

    /// The point of the ground that `ray` is aimed at, at its true height.
    pub fn target(&self, scene: &Scene, ray: Ray) -> Option<DVec3> {
        let drawn = self.aim.as_ref().unwrap_or(&scene.landscape().terrain);
        let hit = drawn.resident().cast_ray(ray).map(|hit| hit.position);
        let hit = hit.map(|at| at.with_y(at.y / scene.stretch().factor()));
        // A hole is rubbed out on the ground that it took away.
        let taken = || Some(scene.fitted_terrain().resident().cast_ray(ray)?.position);
        hit.or_else(|| (self.tool == Tool::Hole).then(taken).flatten())
    }

    pub fn press(&mut self, editor: &mut Editor, press: Press) -> Result<()> {
        let at = self.target(&editor.scene, press.ray);
        let mut handle = press.handle.filter(|_| self.sketch.is_none());
        if let Some(handle) = handle.filter(|_| press.is_removing) {
            handle.remove(&mut editor.draft);
            if self.tool != Tool::Mask {
                self.selection = Selection::Nothing;
            }
            return Ok(());
        }
        if let Some(at) = at.filter(|_| press.is_shifted && handle.is_none() && !self.is_brushing())
        {
            self.sketch = None;
            let is_object = self.holds_objects() && press.object.is_some();
            let handles = if is_object { Vec::new() } else { self.handles(editor) };
            handle = OwnedHandle::insert(&handles, &mut editor.draft, at.xz());
        }
        self.gesture = match (handle, at) {
            (Some(handle), _) => Some(Gesture::Drag(handle)),
            _ if self.holds_objects() => self.press_objects(editor, press, at.map(|at| at.xz())),
            (None, Some(_)) if self.ends_sketch(editor, press) => {
                self.finish();
                None
            }
            (None, Some(at)) => self.begin(editor, press, at)?,
            (None, None) => None,
        };
        if let Some(Gesture::Drag(handle)) = self.gesture {
            self.selection = handle.owner.selection();
        }
        if self.gesture.is_some() {
            self.aim.get_or_insert_with(|| editor.scene.landscape().terrain.clone());
        }
        Ok(())
    }

    pub fn drag(&mut self, editor: &mut Editor, press: Press) -> Result<()> {
        if let Some(Gesture::Marquee([_, end])) = &mut self.gesture {
            *end = press.on_screen;
        }
        let Some(at) = self.gesture.as_ref().and_then(|_| self.target(&editor.scene, press.ray))
        else {
            return Ok(());
        };
        match (&mut self.gesture, &mut self.sketch) {
            (Some(Gesture::Stroke(painting)), _) => painting.move_to(at)?,
            (Some(Gesture::Grip(grip)), _) => grip.drag_to(&mut editor.draft, at.xz()),
            (Some(Gesture::Drag(handle)), _) => {
                handle.move_to(editor, at.xz());
                self.selection = handle.owner.selection();
            }
            (Some(Gesture::Sketch { fixed, has_tip, .. }), Some(sketch)) => {
                let gap = press.on_screen.distance(*fixed);
                if gap < SKETCH_SPACING / 3.0 {
                    return Ok(());
                }
                sketch.points.truncate(sketch.points.len() - usize::from(*has_tip));
                sketch.points.push(at);
                *has_tip = gap < SKETCH_SPACING;
                *fixed = if *has_tip { *fixed } else { press.on_screen };
                self.write_sketch(editor);
            }
            _ => {}
        }
        Ok(())
    }

    /// A click leaves a curve open for more points, and a drag ends it.
    pub fn release(&mut self, editor: &mut Editor, on_screen: DVec2) -> Result<()> {
        let applied = self.apply(editor, 0.0);
        match self.gesture.take() {
            Some(Gesture::Stroke(painting)) if self.tool == Tool::Ramp => {
                self.finish();
                self.lay_ramp(editor, painting.ends())?;
            }
            Some(Gesture::Sketch { start, .. }) if start.distance(on_screen) < CLICK_SLACK => {}
            Some(_) => drop(self.finish()),
            None => {}
        }
        editor.catch_up();
        editor.end_gesture();
        applied
    }

    /// Lays down the dabs so far. `seconds` have passed since the last call.
    pub fn apply(&mut self, editor: &mut Editor, seconds: f64) -> Result<()> {
        let brush = self.settings().brush;
        let Some(Gesture::Stroke(painting)) = &mut self.gesture else { return Ok(()) };
        let dabs = painting.take(brush, seconds)?;
        if self.tool == Tool::Ramp { Ok(()) } else { self.lay_down(editor, dabs) }
    }

    /// Deletes what is selected, or with the mask tool its mask.
    pub fn delete(&mut self, editor: &mut Editor) {
        self.finish();
        let masked = self.selection.step().filter(|_| self.tool == Tool::Mask);
        match masked.and_then(|place| editor.draft.keys.terrain.steps.get_mut(place)) {
            Some(step) => step.mask = None,
            None => std::mem::take(&mut self.selection).remove(&mut editor.draft),
        }
    }

    pub fn duplicate(&mut self, editor: &mut Editor) {
        if let Some(copy) = self.selection.copy(&mut editor.draft, &editor.scene) {
            self.select(copy, editor);
        }
    }

    /// Whether the press is on one of the sketch's own points. One on another road's point joins that.
    fn ends_sketch(&self, editor: &Editor, press: Press) -> bool {
        let is_own = |handle: OwnedHandle| handle.owner.selection() == self.selection;
        self.selection.is_in(&editor.draft) && press.handle.is_some_and(is_own)
    }

    /// A press on bare ground, at `at`.
    fn begin(&mut self, editor: &mut Editor, press: Press, at: DVec3) -> Result<Option<Gesture>> {
        let settings = self.settings();
        if self.is_brushing() {
            return Ok(Some(Gesture::Stroke(Painting::new(settings.brush, at, press.is_shifted)?)));
        }
        let shape = match self.tool {
            Tool::Lake => {
                self.fill_hollow(editor, at.xz());
                return Ok(None);
            }
            Tool::Stamp => return Ok(Some(Gesture::Drag(self.place_stamp(editor, at)))),
            Tool::Pad | Tool::Mask if settings.outline == Outline::Circle => {
                return Ok(Some(Gesture::Drag(self.place_circle(editor, at)?)));
            }
            tool => self.presets.shape(tool, settings, &editor.scene),
        };
        let masked = (self.tool == Tool::Mask).then(|| self.step_to_mask(editor)).transpose()?;
        let step = masked.and_then(|place| editor.draft.name_of_step(place));
        let sketch =
            self.sketch.get_or_insert(Sketch { shape, points: Vec::new(), step, entry: None });
        sketch.points.push(at);
        self.write_sketch(editor);
        Ok(Some(Gesture::Sketch { start: press.on_screen, fixed: press.on_screen, has_tip: false }))
    }

    fn press_objects(
        &mut self,
        editor: &mut Editor,
        press: Press,
        at: Option<DVec2>,
    ) -> Option<Gesture> {
        let Editor { draft, scene, .. } = editor;
        let is_turning = match press.object {
            Some(object) if press.is_removing => {
                self.selection = Selection::Nothing;
                Selection::of_objects([object]).remove(draft);
                return None;
            }
            Some(object) => {
                if !self.selection.has_object(object) {
                    self.selection = Selection::of_objects([object]);
                }
                press.is_shifted
            }
            None if self.tool == Tool::Move => return Some(Gesture::Marquee([press.on_screen; 2])),
            None => {
                self.selection = Selection::of_objects([objects::place(
                    draft,
                    scene,
                    &self.settings().model,
                    at?,
                )]);
                true
            }
        };
        let Selection::Objects(places) = &self.selection else { return None };
        Some(Gesture::Grip(Grip::take(draft, scene, places, at?, is_turning)))
    }

    fn write_sketch(&mut self, editor: &mut Editor) {
        match self.sketch.as_mut().and_then(|sketch| sketch.write(&mut editor.draft)) {
            Some(selection) => self.selection = selection,
            None if self.tool == Tool::Mask => {}
            None => self.selection = Selection::Nothing,
        }
    }
}
