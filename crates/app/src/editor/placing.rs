//! What a click on bare ground makes: a lake, a stamp or a circle.

use anyhow::{Context, Result, bail, ensure};
use glam::{DVec2, DVec3, Vec3Swizzles};
use tarnfall_scene::Scene;
use tarnfall_scene::handles::{Handle, Part, place_at};
use tarnfall_scene::keys::{
    Amount, CircleKeys, Number, Positive, StepKind, river::RiverKeys, stamp::StampKeys,
};
use tarnfall_scene::schema::rounded;

use super::shore::Shore;
use super::sketch::pad_at;
use super::{Editor, OwnedHandle, Owner, Same, Selection, Tool, Tools};

/// Between the points of an outflow, in its widths.
const OUTFLOW_SPACING: f64 = 9.0;

impl Tools {
    /// The lake that a click at `at` would make, once that has been found. Call it while the pointer hovers.
    pub fn shore_at(&mut self, scene: &Scene, at: DVec2) -> Option<&Shore> {
        let is_within = |shore: &&Shore| shore.basin.covers(at);
        let known = self.shore.value().and_then(Option::as_ref).filter(is_within);
        let sought_from = known.map_or(at, |shore| shore.sought_from);
        self.shore.follow((Same(scene.ground().clone()), sought_from), |(ground, at)| {
            Shore::find(&ground.0, *at)
        });
        self.shore.value()?.as_ref()
    }

    pub fn is_seeking_shore(&self) -> bool {
        self.tool() == Tool::Lake && self.shore.is_working()
    }

    /// Fills the hollow round `at`, or else takes up the lake that is there.
    pub(super) fn fill_hollow(&mut self, Editor { draft, scene, .. }: &mut Editor, at: DVec2) {
        let is_meant = |shore: &&Shore| shore.sought_from == at || shore.basin.covers(at);
        let shown = self.shore.value().and_then(Option::as_ref).filter(is_meant);
        let deepest = shown.map_or(at, |shore| shore.basin.deepest().xz());
        let levels = scene.lake_levels().into_iter().enumerate();
        let mut filled =
            levels.filter_map(|(place, level)| level.map(|_| place)).zip(&scene.landscape().lakes);
        let known = filled.find(|(_, lake)| lake.basin.covers(deepest)).map(|(place, _)| place);
        self.selection =
            Selection::Lake(known.unwrap_or_else(|| draft.add_lake(place_at(deepest))));
    }

    /// Adds a river from where the lake in hand spills, down the way that its water would take.
    pub fn add_outflow(&mut self, Editor { draft, scene, .. }: &mut Editor) -> Result<()> {
        let Selection::Lake(lake) = self.selection else { bail!("click a lake first") };
        let mut points =
            scene.outflow_of(lake, OUTFLOW_SPACING * f64::from(self.presets.river.width));
        ensure!(
            points.len() > 2,
            "this lake does not spill on to any ground; press Brim, or draw a river from it"
        );
        points.truncate(1000);
        let points = points.into_iter().map(place_at).collect();
        let river = StepKind::River(RiverKeys { points, ..self.presets.river.clone() });
        self.selection = Selection::Step(draft.add_step(river));
        Ok(())
    }

    /// A drag then sizes and turns it.
    pub(super) fn place_stamp(&mut self, editor: &mut Editor, at: DVec3) -> OwnedHandle {
        let size = Some(Positive::nearest(rounded(editor.scene.land_size().width / 2.0)));
        let base = Some(Number::nearest(0.0));
        let keys = StampKeys { at: place_at(at.xz()), size, base, ..self.presets.stamp.clone() };
        let owner = Owner::Step(editor.draft.add_step(StepKind::Stamp(keys)));
        OwnedHandle { owner, handle: Handle { part: Part::Side, position: at.xz() } }
    }

    /// A new pad, or the mask of the step in hand. A drag then sizes it.
    pub(super) fn place_circle(&mut self, editor: &mut Editor, at: DVec3) -> Result<OwnedHandle> {
        let owner = match self.tool() {
            Tool::Pad => editor.draft.add_step(pad_at(at.y)),
            _ => self.step_to_mask(editor)?,
        };
        let [radius, fade] = [1.5, 1.0].map(|times| Amount::nearest(times * self.settings().fade));
        let mask = editor.draft.keys.terrain.steps[owner].mask.get_or_insert_default();
        (mask.polygon, mask.circle) =
            (None, Some(CircleKeys { center: place_at(at.xz()), radius, fade: Some(fade) }));
        Ok(OwnedHandle {
            owner: Owner::Mask(owner),
            handle: Handle { part: Part::Rim, position: at.xz() },
        })
    }

    pub(super) fn step_to_mask(&self, editor: &Editor) -> Result<usize> {
        let step = self.selection.step().filter(|&it| it < editor.draft.keys.terrain.steps.len());
        step.context("a mask belongs to a step; select one in the list first")
    }
}
