use tarnfall_formats::HeightMetadata;
use tarnfall_terrain::{BatchSizes, Grid};
use tarnfall_world::Contents;

use crate::error::{Result, Within};
use crate::place::Chart;
use crate::terrain_keys::{GroundKeys, TerrainKeys};

/// What is said of every export of refined ground, and written in those that have room for it.
pub const REFINED: &str = "the ground is refined: its detail below the source's cells is invented";

/// What is known of a terrain besides its heights.
#[derive(Clone)]
pub struct SourceInfo {
    /// Metres for each stored unit.
    pub height_scale: f64,
    /// Whether its file gives metres above the sea.
    pub has_altitudes: bool,
    /// The value with which its file marked no-data.
    pub nodata: Option<f64>,
    /// Whether some of its detail is invented.
    pub is_refined: bool,
    /// Those of its Ogre page or its world.
    pub batches: Option<BatchSizes>,
    /// Its place, and the layers of its Ogre pages.
    pub contents: Contents,
}

impl SourceInfo {
    pub fn scaled_by(height_scale: f64) -> Self {
        Self {
            height_scale,
            has_altitudes: false,
            is_refined: false,
            nodata: None,
            batches: None,
            contents: Contents::default(),
        }
    }

    pub fn chart(&self, grid: Grid) -> Chart {
        Chart::new(grid, self.contents.georeference.as_ref())
    }

    /// For the same ground on another grid with the same centre.
    pub fn regridded(&self, old: Grid, new: Grid) -> Self {
        let mut facts = self.clone();
        let first = (old.extent() - new.extent()) / (2.0 * old.cell_size());
        let cells = new.cell_size() / old.cell_size();
        facts.contents.georeference =
            facts.contents.georeference.map(|place| place.starting_at(first).with_cells_of(cells));
        facts
    }

    pub fn metadata(&self, keys: &TerrainKeys) -> HeightMetadata {
        let mut metadata = HeightMetadata::default();
        (metadata.nodata, metadata.georeference) =
            (self.nodata, self.contents.georeference.clone());
        metadata.credit = keys.stated_credit().map(String::from);
        metadata.description = self.is_refined.then(|| REFINED.into());
        metadata
    }

    pub fn batch_sizes(&self, keys: &GroundKeys) -> Result<BatchSizes> {
        let usual = self.batches.unwrap_or_default();
        let smallest = keys
            .min_batch
            .unwrap_or(usual.smallest().min(keys.max_batch.unwrap_or(u32::MAX)).max(3));
        let largest = keys.max_batch.unwrap_or(usual.largest().max(smallest));
        BatchSizes::new(smallest, largest).within("terrain")
    }
}
