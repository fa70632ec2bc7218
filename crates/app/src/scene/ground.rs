//! A terrain as one heightfield: a flat grid or a file, then the steps in order.

use anyhow::{Result, anyhow, ensure};
use tarnfall_formats::HeightMetadata;
use tarnfall_terrain::{BatchSizes, Grid, Heightfield, Terrain, Traces};
use tarnfall_world::Contents;

use super::schema::{List, NoData};
use super::{Land, Plan, SceneFile, source};
use crate::progress;

#[derive(Clone)]
pub struct Ground {
    /// No-data is still there.
    pub field: Heightfield,
    pub facts: Facts,
    pub traces: Traces,
}

/// What is known of a terrain besides its heights.
#[derive(Clone)]
pub struct Facts {
    /// Metres for each stored unit.
    pub height_scale: f64,
    /// The value with which its file marked no-data.
    pub nodata: Option<f64>,
    /// Those of its Ogre page or its world.
    pub batches: Option<BatchSizes>,
    /// Its place, and the layers of its Ogre pages.
    pub contents: Contents,
}

impl Facts {
    pub fn scaled_by(height_scale: f64) -> Self {
        Self { height_scale, nodata: None, batches: None, contents: Contents::default() }
    }

    pub fn metadata(&self) -> HeightMetadata {
        let mut metadata = HeightMetadata::default();
        (metadata.nodata, metadata.georeference) =
            (self.nodata, self.contents.georeference.clone());
        metadata
    }

    pub fn batch_sizes(&self, file: &SceneFile) -> Result<BatchSizes> {
        let (keys, usual) = (&file.keys.terrain, self.batches.unwrap_or_default());
        let smallest = keys
            .min_batch
            .unwrap_or(usual.smallest().min(keys.max_batch.unwrap_or(u32::MAX)).max(3));
        let largest = keys.max_batch.unwrap_or(usual.largest().max(smallest));
        file.within("terrain", BatchSizes::new(smallest, largest))
    }

    /// Ready to draw, with the no-data that the scene asks for filled.
    pub(super) fn tiled(&self, file: &SceneFile, mut field: Heightfield) -> Result<Terrain> {
        match file.keys.terrain.nodata {
            NoData::Auto => field.fill_small_voids()?,
            NoData::Fill => field.fill_voids()?,
            NoData::Hole => {}
        }
        file.within("terrain", Terrain::new(field, self.batch_sizes(file)?))
    }
}

impl Ground {
    /// After all its steps.
    pub fn load(file: &SceneFile) -> Result<Self> {
        if Land::is_paged(file) {
            return Self::of_land(file, &Land::load(file)?);
        }
        let (plan, mut ground) = (Plan::of(file)?, Self::before_steps(file)?);
        ground.traces = progress::watch_steps(|report| plan.apply_all(&mut ground.field, report))?;
        Ok(ground)
    }

    pub fn of_land(file: &SceneFile, land: &Land) -> Result<Self> {
        let (terrain, name) = (land.shaped(), file.name());
        ensure!(
            terrain.as_endless().is_none(),
            "{name}: an endless terrain can be written only as a .tarn world; give it a `size` instead"
        );
        let field = terrain.to_heightfield().map_err(|error| anyhow!("{name}: {error}"))?;
        Ok(Self { field, facts: land.facts.clone(), traces: Traces::default() })
    }

    pub(super) fn before_steps(file: &SceneFile) -> Result<Self> {
        let keys = &file.keys.terrain;
        match (&keys.source, keys.size, keys.endless) {
            (Some(source), None, false) => source::read(source, keys),
            (None, Some(List([columns, rows])), false) => {
                let cell = keys.cell_of_generated();
                let grid = file.within("terrain", Grid::new(columns, rows, cell))?;
                if keys.describes_file() {
                    eprintln!(
                        "note: {}: it is generated, so options for reading a file are not used",
                        file.name()
                    );
                }
                let facts = Facts::scaled_by(keys.scale_of_generated());
                Ok(Self { field: Heightfield::flat(grid), facts, traces: Traces::default() })
            }
            _ => Err(file.error_at(
                "terrain",
                "give one of `size = [513, 513]`, `source = \"FILE\"` and `endless = true`",
            )),
        }
    }
}
