//! What a click on bare ground makes: a lake, a stamp or a circle.

use anyhow::{Context, Result, ensure};
use glam::{DVec3, Vec3Swizzles};
use tarnfall_scene::handles::{Handle, Part, place_at};
use tarnfall_scene::keys::{
    Amount, CircleKeys, LakeKeys, Number, Positive, StepKind, river::RiverKeys, stamp::StampKeys,
};
use tarnfall_scene::schema::rounded;
use tarnfall_terrain::Lake;

use super::sketch::pad_at;
use super::{Editor, OwnedHandle, Owner, Tool, Tools};

/// Between the points of an outflow, in its widths.
const OUTFLOW_SPACING: f64 = 9.0;

impl Tools {
    /// Fills the hollow round `at`, or else takes up the lake that is there.
    pub(super) fn fill_hollow(
        &mut self,
        Editor { draft, scene, .. }: &mut Editor,
        at: DVec3,
    ) -> Result<()> {
        let filled = scene
            .lake_levels()
            .into_iter()
            .enumerate()
            .filter_map(|(place, level)| level.map(|_| place));
        let known = filled.zip(&scene.landscape().lakes).find(|(_, it)| it.basin.covers(at.xz()));
        if let Some((place, _)) = known {
            self.lake = Some(place);
            return Ok(());
        }
        let deepest = Lake::new(at.xz()).fill(&**scene.ground()).context("no lake")?.deepest().xz();
        let is_there =
            |keys: &LakeKeys| scene.locate(keys.at).is_some_and(|it| it.distance(deepest) < 0.1);
        let known = draft.keys.lakes.iter().position(is_there);
        self.lake = Some(known.unwrap_or_else(|| draft.add_lake(place_at(deepest))));
        Ok(())
    }

    /// Adds a river from where the lake in hand spills, down the way that its water would take.
    pub fn add_outflow(&mut self, Editor { draft, scene, .. }: &mut Editor) -> Result<()> {
        let lake = self.lake.context("click a lake first")?;
        let mut points = scene.outflow_of(lake, OUTFLOW_SPACING * self.river_width);
        ensure!(
            points.len() > 2,
            "this lake does not spill on to any ground; press Brim, or draw a river from it"
        );
        points.truncate(1000);
        let points = points.into_iter().map(place_at).collect();
        self.selected =
            Some(draft.add_step(StepKind::River(RiverKeys {
                points,
                ..RiverKeys::wild(self.river_width)
            })));
        Ok(())
    }

    /// A drag then sizes and turns it.
    pub(super) fn place_stamp(&mut self, editor: &mut Editor, at: DVec3) -> Result<OwnedHandle> {
        let file = Some(self.stamp.clone().context("choose a height file for the stamp first")?);
        let size = Some(Positive::nearest(rounded(editor.scene.land_size().width / 5.0)));
        let base = Some(Number::nearest(0.0));
        let keys = StampKeys { file, at: place_at(at.xz()), size, base, ..StampKeys::default() };
        let owner = Owner::Step(editor.draft.add_step(StepKind::Stamp(keys)));
        Ok(OwnedHandle { owner, handle: Handle { part: Part::Side, position: at.xz() } })
    }

    /// A new pad, or the mask of the step in hand. A drag then sizes it.
    pub(super) fn place_circle(&mut self, editor: &mut Editor, at: DVec3) -> Result<OwnedHandle> {
        let owner = match self.tool() {
            Tool::Pad => editor.draft.add_step(pad_at(at.y)),
            _ => self.step_to_mask(editor)?,
        };
        let [radius, fade] = [1.5 * self.fade, self.fade].map(Amount::nearest);
        let mask = editor.draft.keys.terrain.steps[owner].mask.get_or_insert_default();
        (mask.polygon, mask.circle) =
            (None, Some(CircleKeys { center: place_at(at.xz()), radius, fade: Some(fade) }));
        Ok(OwnedHandle {
            owner: Owner::Mask(owner),
            handle: Handle { part: Part::Rim, position: at.xz() },
        })
    }

    pub(super) fn step_to_mask(&self, editor: &Editor) -> Result<usize> {
        let step = self.selected.filter(|&it| it < editor.draft.keys.terrain.steps.len());
        step.context("a mask belongs to a step; select one under Steps first")
    }
}
