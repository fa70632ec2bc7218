//! What a press, a drag and a release do to the draft.

use std::sync::Arc;

use anyhow::Result;
use glam::{DVec2, DVec3, Vec3Swizzles};
use tarnfall_scene::Scene;
use tarnfall_scene::keys::{FileName, ModelKey, SpeciesKey};
use tarnfall_scene::schema::rounded;
use tarnfall_terrain::{BlendMap, Brush, Ray, Surface, Terrain};

use super::painting::Painting;
use super::planting::Grip;
use super::sketch::{Shape, Sketch};
use super::{Editor, Outline, OwnedHandle, Owner, Tool};

/// How many times as wide as the other brushes a range is painted.
const RANGE_BREADTH: f64 = 3.0;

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
    /// In points of the screen.
    pub on_screen: DVec2,
    pub handle: Option<OwnedHandle>,
    pub object: Option<usize>,
    /// Shift: the tool's other use.
    pub is_shifted: bool,
    pub is_removing: bool,
}

pub struct Tools {
    tool: Tool,
    pub brush: Brush,
    pub layer: String,
    /// sRGB.
    pub color: [u8; 3],
    /// The image that shapes the brush, if it is not round.
    pub tip: Option<Arc<BlendMap>>,
    /// The height file that is stamped.
    pub stamp: Option<FileName>,
    pub outline: Outline,
    /// Rise over run.
    pub road_grade: f64,
    /// These six are in metres. Without a height, Flatten takes the one where its stroke begins.
    pub flatten_to: Option<f64>,
    pub fade: f64,
    pub road_width: f64,
    pub river_width: f64,
    pub carve_radius: f64,
    pub carve_depth: f64,
    /// The step that was last drawn or dragged.
    pub selected: Option<usize>,
    /// The lake that was last touched.
    pub lake: Option<usize>,
    /// Whether the panel shows the mask of the selected step.
    pub is_mask_open: bool,
    /// What is planted or placed.
    pub model: ModelKey,
    /// The object that was last touched.
    pub object: Option<usize>,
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
    /// `fixed` is where the last point but one is on the screen, and `start` where the press was.
    Sketch {
        start: DVec2,
        fixed: DVec2,
        has_tip: bool,
    },
}

impl Tools {
    pub fn suiting(scene: &Scene) -> Self {
        let (cell, width) =
            (scene.land_size().cell, scene.fitted_terrain().grid().extent().min_element());
        let river_width = rounded((width / 110.0).clamp(3.0 * cell, 12.0 * cell));
        let layers = scene.landscape().material.layers();
        Self {
            tool: Tool::Look,
            brush: Brush::new(rounded((width / 14.0).clamp(2.0 * cell, 80.0 * cell))),
            layer: layers
                .and_then(|layers| layers.layers.last())
                .map(|it| it.cover.name.clone())
                .unwrap_or_default(),
            color: [196, 120, 60],
            carve_radius: 3.0 * river_width,
            carve_depth: river_width,
            river_width,
            tip: None,
            stamp: None,
            outline: Outline::Circle,
            road_grade: 0.15,
            flatten_to: None,
            fade: rounded(2.0 * river_width),
            road_width: rounded(cell.max(5.0)),
            selected: None,
            lake: None,
            is_mask_open: false,
            model: ModelKey::Generated(SpeciesKey::Conifer),
            object: None,
            gesture: None,
            sketch: None,
            aim: None,
        }
    }

    pub fn tool(&self) -> Tool {
        self.tool
    }

    pub fn pick(&mut self, tool: Tool) {
        self.finish();
        let breadth = |tool: Tool| if tool == Tool::Range { RANGE_BREADTH } else { 1.0 };
        self.brush.radius *= breadth(tool) / breadth(self.tool);
        self.tool = tool;
        if tool == Tool::Pad && self.outline == Outline::Paint {
            self.outline = Outline::Circle;
        }
    }

    /// Whether a drag paints.
    pub fn is_brushing(&self) -> bool {
        self.tool.is_brush() || self.tool == Tool::Mask && self.outline == Outline::Paint
    }

    pub fn handles(&self, editor: &Editor) -> Vec<OwnedHandle> {
        OwnedHandle::all(editor, self.tool, self.selected)
    }

    /// The step whose mask is shown on the ground.
    pub fn shown_mask(&self) -> Option<usize> {
        self.selected.filter(|_| self.tool == Tool::Mask || self.is_mask_open)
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

    /// The points of the curve being drawn.
    pub fn sketched(&self) -> &[DVec3] {
        self.sketch.as_ref().map_or(&[], |sketch| &sketch.points)
    }

    /// In metres.
    pub fn radii(scene: &Scene) -> std::ops::RangeInclusive<f64> {
        let grid = scene.landscape().terrain.grid();
        let least = grid.cell_size().max_element();
        least
            ..=(MAX_RADIUS_CELLS * grid.cell_size().min_element())
                .min(grid.extent().max_element() / 2.0)
                .max(least)
    }

    /// The point of the ground that `ray` is aimed at, at its true height.
    pub fn target(&self, scene: &Scene, ray: Ray) -> Option<DVec3> {
        let hit =
            self.aim.as_ref().unwrap_or(&scene.landscape().terrain).resident().cast_ray(ray)?;
        Some(hit.position.with_y(hit.position.y / scene.stretch().factor()))
    }

    pub fn press(&mut self, editor: &mut Editor, press: Press) -> Result<()> {
        let at = self.target(&editor.scene, press.ray);
        if self.tool == Tool::Object {
            self.press_object(editor, press, at.map(|it| it.xz()));
            return Ok(());
        }
        let mut handle = press.handle.filter(|_| self.sketch.is_none());
        if let Some(handle) = handle.filter(|_| press.is_removing) {
            handle.remove(&mut editor.draft);
            (self.selected, self.lake) = (self.selected.filter(|_| self.tool == Tool::Mask), None);
            return Ok(());
        }
        if let Some(at) = at.filter(|_| press.is_shifted && handle.is_none() && !self.is_brushing())
        {
            self.sketch = None;
            handle = OwnedHandle::insert(&self.handles(editor), &mut editor.draft, at.xz());
        }
        self.gesture = match (handle, at) {
            (Some(handle), _) => Some(Gesture::Drag(handle)),
            // Clicking one of its points again ends a sketch.
            (None, Some(_)) if press.handle.is_some() => {
                self.finish();
                None
            }
            (None, Some(at)) => self.begin(editor, press, at)?,
            (None, None) => None,
        };
        match self.gesture {
            Some(Gesture::Drag(OwnedHandle { owner: Owner::Lake(lake), .. })) => {
                self.lake = Some(lake)
            }
            Some(Gesture::Drag(OwnedHandle { owner, .. })) => self.selected = owner.step(),
            _ => {}
        }
        if self.gesture.is_some() {
            self.aim.get_or_insert_with(|| editor.scene.landscape().terrain.clone());
        }
        Ok(())
    }

    pub fn drag(&mut self, editor: &mut Editor, press: Press) -> Result<()> {
        let Some(at) = self.gesture.as_ref().and_then(|_| self.target(&editor.scene, press.ray))
        else {
            return Ok(());
        };
        match (&mut self.gesture, &mut self.sketch) {
            (Some(Gesture::Stroke(painting)), _) => painting.move_to(at)?,
            (Some(Gesture::Grip(grip)), _) => grip.drag_to(&mut editor.draft, at.xz()),
            (Some(Gesture::Drag(handle)), _) => {
                handle.move_to(editor, at.xz());
                self.selected = handle.owner.step().or(self.selected);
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
        let Some(Gesture::Stroke(painting)) = &mut self.gesture else { return Ok(()) };
        let dabs = painting.take(self.brush, seconds)?;
        if self.tool == Tool::Ramp { Ok(()) } else { self.lay_down(editor, dabs) }
    }

    /// Deletes what was last touched with the tool in hand.
    pub fn delete(&mut self, editor: &mut Editor) {
        self.finish();
        let keys = &mut editor.draft.keys;
        let steps = &mut keys.terrain.steps;
        match self.tool {
            Tool::Object => remove_at(&mut keys.objects, self.object.take()),
            Tool::Lake => remove_at(&mut keys.lakes, self.lake.take()),
            Tool::Mask => {
                if let Some(step) = self.selected.and_then(|place| steps.get_mut(place)) {
                    step.mask = None;
                }
            }
            tool => {
                let is_own = |place: &usize| steps.get(*place).and_then(Tool::of) == Some(tool);
                let place = self.selected.take().filter(is_own);
                remove_at(steps, place);
            }
        }
    }

    /// A press on bare ground, at `at`.
    fn begin(&mut self, editor: &mut Editor, press: Press, at: DVec3) -> Result<Option<Gesture>> {
        let shape = match self.tool {
            _ if self.is_brushing() => {
                return Ok(Some(Gesture::Stroke(Painting::new(self.brush, at, press.is_shifted)?)));
            }
            Tool::Move => return Ok(None),
            Tool::Lake => return self.fill_hollow(editor, at).map(|()| None),
            Tool::Stamp => return Ok(Some(Gesture::Drag(self.place_stamp(editor, at)?))),
            Tool::River => Shape::River { width: self.river_width },
            Tool::Road => Shape::Road { width: self.road_width, max_grade: self.road_grade },
            Tool::Carve => Shape::Carve { radius: self.carve_radius, depth: self.carve_depth },
            _ if self.outline == Outline::Circle => {
                return Ok(Some(Gesture::Drag(self.place_circle(editor, at)?)));
            }
            _ => Shape::Polygon { fade: self.fade },
        };
        let masked = (self.tool == Tool::Mask).then(|| self.step_to_mask(editor)).transpose()?;
        let step = masked.and_then(|place| editor.draft.name_of_step(place));
        self.sketch.get_or_insert(Sketch { shape, points: Vec::new(), step }).points.push(at);
        self.write_sketch(editor);
        Ok(Some(Gesture::Sketch { start: press.on_screen, fixed: press.on_screen, has_tip: false }))
    }

    fn press_object(&mut self, editor: &mut Editor, press: Press, at: Option<DVec2>) {
        self.object = press.object;
        if press.is_removing {
            return self.delete(editor);
        }
        let grip = at.and_then(|at| match press.object {
            Some(object) => {
                Grip::take(&editor.draft, &editor.scene.chart(), object, at, press.is_shifted)
            }
            None => Some(Grip::place(&mut editor.draft, &self.model, at)),
        });
        (self.object, self.gesture) =
            (grip.map(|it| it.object).or(press.object), grip.map(Gesture::Grip));
    }

    fn write_sketch(&mut self, editor: &mut Editor) {
        let Some(sketch) = &mut self.sketch else { return };
        self.selected =
            sketch.write(&mut editor.draft).or(self.selected.filter(|_| self.tool == Tool::Mask));
    }
}

fn remove_at<T>(list: &mut Vec<T>, place: Option<usize>) {
    if let Some(place) = place.filter(|place| *place < list.len()) {
        list.remove(place);
    }
}
