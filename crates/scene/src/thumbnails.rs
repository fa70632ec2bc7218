//! Small shaded reliefs that show what each step does.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use glam::{DVec2, DVec3, UVec2};
use tarnfall_terrain::{StepCache, Surface};

use crate::error::Result;
use crate::handles::Part;
use crate::land::{BuildContext, Plan};
use crate::report::Silent;
use crate::scene::Scene;
use crate::steps::StepKeys;

/// Cells on the longer side of the ground that steps are run on for them.
const CELLS: u32 = 128;

/// Grey levels, row by row from the north. 0 is no ground.
#[derive(Debug, Clone, PartialEq)]
pub struct Thumbnail(pub Vec<u8>);

impl Thumbnail {
    /// Pixels on each side.
    pub const SIDE: usize = 64;

    /// Of the square that is `side` metres across round `centre`.
    fn of(ground: &impl Surface, centre: DVec2, side: f64) -> Self {
        let step = side / Self::SIDE as f64;
        let slope = |index: usize| {
            let pixel = DVec2::new((index % Self::SIDE) as f64, (index / Self::SIDE) as f64) + 0.5;
            let at = centre + pixel * step - side / 2.0;
            let rise = |way: DVec2| Some(ground.height_at(at + way)? - ground.height_at(at - way)?);
            Some(DVec2::new(rise(DVec2::X * 0.45 * step)?, rise(DVec2::Y * 0.45 * step)?) / step)
        };
        let slopes = Vec::from_iter((0..Self::SIDE * Self::SIDE).map(slope));
        // Gentle ground is steepened, so that its shape shows at this size.
        let steepest = slopes.iter().flatten().map(|slope| slope.length()).fold(0.0, f64::max);
        let gain = (1.5 / steepest).clamp(1.0, 12.0);
        let to_light = DVec3::new(-1.0, 1.2, -1.0).normalize();
        let shade = |slope: DVec2| {
            let normal = DVec3::new(-gain * slope.x, 1.0, -gain * slope.y).normalize();
            (25.0 + 215.0 * normal.dot(to_light).max(0.0)) as u8
        };
        Self(slopes.into_iter().map(|slope| slope.map_or(0, shade)).collect())
    }
}

impl Scene {
    /// One for each of its steps. A step that shapes all the land shows that as it leaves it, coarsely. Any
    /// other shows its own part of the finished ground.
    pub fn thumbnails(&self) -> Vec<Thumbnail> {
        let mut whole = self.thumbnails_of_whole_steps().unwrap_or_default();
        let steps = self.draft().keys.terrain.steps.iter().enumerate();
        steps
            .map(|(place, step)| whole.remove(&place).unwrap_or_else(|| self.thumbnail_round(step)))
            .collect()
    }

    fn thumbnail_round(&self, step: &StepKeys) -> Thumbnail {
        let map = self.editing_map();
        let mut handles = step.kind.handles(&map);
        handles.extend(step.mask.iter().flat_map(|mask| mask.handles(&map)));
        let Some(first) = handles.first().map(|handle| handle.position) else {
            return Thumbnail::of(&self.ground().resident(), DVec2::ZERO, map.land.width);
        };
        let places = || handles.iter().map(|handle| handle.position);
        let is_round = handles[0].part == Part::Centre;
        let centre = if is_round { first } else { places().sum::<DVec2>() / handles.len() as f64 };
        let reach = places().map(|place| (place - centre).abs().max_element()).fold(0.0, f64::max);
        Thumbnail::of(&self.ground().resident(), centre, (2.4 * reach).max(32.0 * map.land.cell))
    }

    /// By their places in the list.
    fn thumbnails_of_whole_steps(&self) -> Result<BTreeMap<usize, Thumbnail>> {
        let (land, mut blueprint) = (self.land.unrefined(), self.blueprint.unrefined());
        let (plan, grid) = (land.plan(&blueprint)?, land.shaped().grid());
        if plan.whole().is_empty() || !land.shaping().base().is_held_whole() {
            return Ok(BTreeMap::new());
        }
        let places = Vec::from_iter(plan.listed().filter(|own| own.2.is_none()).map(|own| own.0));
        let input = (plan.whole().to_vec(), places, blueprint.draft.keys.terrain.source_keys());
        blueprint.source_grid = Some(grid);
        self.blueprint.origin.memo.get("thumbnails", input, |_| {
            let cells = (grid.cells() * CELLS / grid.cells().max_element()).max(UVec2::ONE);
            let start = land.coarse_start(
                BuildContext::to_draw(&blueprint, &Silent),
                grid.resampled(cells + 1)?,
            )?;
            let plan = Plan::of(&blueprint, Some(&start.chart()))?;
            let (mut results, mut thumbnails) = (StepCache::new(u64::MAX), BTreeMap::new());
            for (count, place) in plan.whole_listed() {
                let mut field = start.field.clone();
                let applied = results
                    .apply(&plan.whole()[..count], &mut field, |_| ControlFlow::Continue(()));
                applied.map_err(|failure| plan.blame(failure))?;
                thumbnails
                    .insert(place, Thumbnail::of(&field, DVec2::ZERO, grid.extent().max_element()));
            }
            Ok(thumbnails)
        })
    }
}
