//! What a land's steps left besides heights. A world keeps little of that, so it is found again.

use std::sync::Arc;

use tarnfall_terrain::{
    Basin, Erosion, ErosionMaps, Error, Fields, Glacier, Grid, Heightfield, Lakes, River,
    RiverCourse, Road, Strata, Streams, Surface, Talus, Uplift, apply_steps,
};

use super::ground::HEIGHT_BYTES;
use super::{BuildContext, Land, Plan};
use crate::error::{Problem, Result};
use crate::memory;

/// Mapping the flow takes 2 GB at this many samples.
const MOST_MAPPED: usize = 8193 * 8193;
const MAPPING_BYTES: u64 = 32;
/// Metres by which steps that are run again may miss the heights that a world holds.
const SLACK: f32 = 0.01;

impl Land {
    /// Its rivers, roads and lakes, to be drawn on `grid`.
    pub fn courses(&self, work: BuildContext<'_>, grid: Grid) -> Result<Fields> {
        let land = self.original();
        let mut all = land.shaping.fields();
        let land = land.with_whole_steps();
        if let Some(earlier) = land.whole_waters(work)? {
            all.rivers.splice(..0, earlier.rivers.iter().cloned());
        }
        if land.has_whole::<Road>() {
            all.roads.splice(..0, land.fields(work)?.roads.iter().cloned());
        }
        if land.shaped().grid() != grid {
            all.rivers.iter_mut().for_each(|river| *river = Arc::new(river.on_grid(grid)));
            all.roads.iter_mut().for_each(|road| *road = Arc::new(road.on_grid(grid)));
        }
        Ok(all)
    }

    /// The lakes that its steps made or found.
    pub fn ponds(&self, work: BuildContext<'_>) -> Result<&[Arc<Basin>]> {
        let land = self.with_whole_steps();
        let Some(waters) = land.whole_waters(work)? else { return Ok(&[]) };
        let filled = waters.ponds.iter().filter_map(|pond| pond.fill(&**land.shaping.base()).ok());
        Ok(land.ponds.get_or_init(|| filled.map(Arc::new).collect()))
    }

    /// The steps of `plan` that are known to have done nothing; see [`Plan::idle`].
    pub fn idle_steps(&self, plan: &Plan) -> Vec<(usize, &'static str)> {
        let land = self.original();
        let mut idle = land.fields.get().map(|fields| plan.idle(fields, false)).unwrap_or_default();
        idle.extend(plan.idle(&land.shaping.fields(), true));
        idle
    }

    /// Those that its steps left. If none mapped the flow, it is that over the ground as it is.
    pub fn erosion_maps(&self, work: BuildContext<'_>) -> Result<Arc<ErosionMaps>> {
        let land = self.with_whole_steps();
        let (base, nothing) = (land.shaping.base(), Fields::default());
        let writes_maps = land.is_worn() || land.has_whole::<Strata>() || land.has_whole::<Talus>();
        let fields = if writes_maps { land.fields(work)? } else { &nothing };
        let ground = || {
            if base.grid().sample_count() > MOST_MAPPED {
                return Err(Problem::Unsuited(
                    "flow can be mapped on at most 8193 × 8193 samples".into(),
                ));
            }
            memory::require("mapping the flow over", base.grid(), HEIGHT_BYTES + MAPPING_BYTES)?;
            Ok(base.to_heightfield()?)
        };
        ErosionMaps::from_fields(fields, base.grid(), ground).map(Arc::new)
    }

    /// What a world must keep so that it opens without finding its streams and ponds again.
    pub(super) fn waters_to_store(&self) -> Option<Arc<[f64]>> {
        let known = self.stored_waters.as_deref().or(self.fields.get());
        known.filter(|_| self.finds_waters()).map(|fields| fields.waters_to_numbers().into())
    }

    /// The rivers of its whole steps, if those have been run or a world kept them.
    pub(super) fn known_streams(&self) -> Vec<Arc<RiverCourse>> {
        let land = self.with_whole_steps();
        let known = land.stored_waters.as_deref().or(land.fields.get());
        known.map(|fields| fields.rivers.clone()).unwrap_or_default()
    }

    fn finds_waters(&self) -> bool {
        self.has_whole::<Streams>() || self.has_whole::<Glacier>()
    }

    fn is_worn(&self) -> bool {
        self.has_whole::<Erosion>() || self.has_whole::<Uplift>() || self.has_whole::<Glacier>()
    }

    /// Fields with the rivers and ponds of its whole steps, if those have any.
    fn whole_waters(&self, work: BuildContext<'_>) -> Result<Option<&Fields>> {
        match self.stored_waters.as_deref() {
            None if self.finds_waters() || self.has_whole::<River>() => self.fields(work).map(Some),
            stored => Ok(stored),
        }
    }

    /// Those of its whole steps. If they no longer give the heights that a world holds, because another
    /// version of them made those, what can be is read from the heights.
    fn fields(&self, work: BuildContext<'_>) -> Result<&Fields> {
        if let Some(known) = self.fields.get() {
            return Ok(known);
        }
        let mut again = self.start(&self.whole)?.field;
        let fields =
            apply_steps(&self.whole, &mut again, work.shaping()).map_err(|failure| failure.error);
        let stored = self.shaping.base().to_heightfield()?;
        let differs = |(again, stored): (&f32, &f32)| (again - stored).abs() > SLACK;
        let fields = match fields {
            Err(Error::Cancelled) => return Err(Error::Cancelled.into()),
            Ok(fields) if !again.heights().iter().zip(stored.heights()).any(differs) => fields,
            _ => self.fields_read_from(stored)?,
        };
        Ok(self.fields.get_or_init(|| fields))
    }

    fn fields_read_from(&self, ground: Heightfield) -> Result<Fields> {
        let mut fields = Fields::default();
        if self.is_worn() {
            ErosionMaps::guessed_from(&ground)?.write_to(&mut fields);
        }
        for step in self
            .whole
            .iter()
            .filter(|step| step.is::<River>() || step.is::<Road>() || step.is::<Lakes>())
        {
            // One that no longer fits is still in the ground, and only its water or its colour is missed.
            drop(step.fit(&ground, &mut fields));
        }
        fields.rivers.iter_mut().for_each(|river| *river = Arc::new(river.in_bed_of(&ground)));
        Ok(fields)
    }
}
