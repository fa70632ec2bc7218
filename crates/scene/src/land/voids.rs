//! Fills no-data for drawing, and remembers where, so that saves and exports can keep it.

use std::sync::Arc;

use tarnfall_terrain::{Heightfield, Surface, Terrain};

use crate::error::{Problem, Result};
use crate::terrain_keys::NoData;

/// A world with more samples has its voids filled tile by tile, as they are paged in.
const MOST_HELD: usize = 4097 * 4097;

#[derive(Clone, Default)]
pub enum Filled {
    #[default]
    Nothing,
    /// By their indices.
    Samples(Arc<[u32]>),
    /// Those of this terrain.
    Paged(Arc<Terrain>),
}

/// Fails if no-data leaves nothing to draw or to mesh.
/// Fails unless some cell has data at all four corners.
pub fn require_ground(field: &Heightfield) -> Result<()> {
    let advice = "no cell has data at all four corners, so there is no ground; use --nodata fill";
    (field.whole_cells() > 0).then_some(()).ok_or_else(|| Problem::Unsuited(advice.into()))
}

impl Filled {
    pub fn fill(field: &mut Heightfield, nodata: NoData) -> Result<Self> {
        let fill = match nodata {
            NoData::Hole => return Ok(Self::Nothing),
            NoData::Auto => Heightfield::fill_small_voids,
            NoData::Fill => Heightfield::fill_voids,
        };
        if field.statistics()?.nodata_count == 0 {
            return Ok(Self::Nothing);
        }
        let voids = (0..).zip(field.heights()).filter(|(_, height)| height.is_nan());
        let mut voids = Vec::from_iter(voids.map(|(index, _)| index));
        fill(field)?;
        voids.retain(|&index| !field.heights()[index as usize].is_nan());
        Ok(if voids.is_empty() { Self::Nothing } else { Self::Samples(voids.into()) })
    }

    /// `terrain`, which is a world's, with its voids filled. `cache` bytes of its tiles are kept.
    pub fn fill_world(
        terrain: &Arc<Terrain>,
        nodata: NoData,
        cache: u64,
    ) -> Result<(Terrain, Self)> {
        let is_small =
            terrain.grid().sample_count() <= MOST_HELD && terrain.empty_floor().is_none();
        let held = is_small.then(|| terrain.to_heightfield());
        if let Some(Ok(mut field)) = held {
            let filled = Self::fill(&mut field, nodata)?;
            return Ok((Terrain::new(field, terrain.batch_sizes())?, filled));
        }
        let paged = match nodata {
            NoData::Fill => terrain.with_voids_filled(cache)?,
            _ => terrain.with_small_voids_filled(cache)?,
        };
        Ok((paged, Self::Paged(terrain.clone())))
    }

    /// `terrain` as it was before, if it was any different.
    pub fn terrain_before(&self, terrain: &Terrain) -> Result<Option<Terrain>> {
        Ok(match self {
            Self::Nothing => None,
            Self::Samples(_) => {
                Some(Terrain::new(self.heights_before(terrain)?, terrain.batch_sizes())?)
            }
            Self::Paged(before) => Some(Terrain::clone(before)),
        })
    }

    pub fn heights_before(&self, terrain: &Terrain) -> Result<Heightfield> {
        let indices = match self {
            Self::Nothing => return Ok(terrain.to_heightfield()?),
            Self::Samples(indices) => indices,
            Self::Paged(before) => return Ok(before.to_heightfield()?),
        };
        let mut heights = terrain.to_heightfield()?.into_heights();
        indices.iter().for_each(|&index| heights[index as usize] = f32::NAN);
        Ok(Heightfield::new(terrain.grid(), heights)?)
    }
}
