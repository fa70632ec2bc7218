//! What a terrain is, in figures.

use glam::UVec2;
use serde::Serialize;
use tarnfall_terrain::{Alignment, Grid, Surface, Survey, Terrain, Tile, Window};

use crate::blueprint::Blueprint;
use crate::error::{Error, Result};
use crate::land::{BuildContext, Land, SourceInfo, WholeGround};
use crate::report::{Reporter, Stage};

/// A terrain after its steps and any exaggeration. It serialises as `tarnfall info --json` prints it.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Description {
    /// Samples from west to east.
    pub width: u32,
    /// Samples from north to south.
    pub height: u32,
    /// Metres between them, in X and Z.
    pub cell_size: [f64; 2],
    /// Of endless land, that of a sample round the origin.
    #[serde(flatten)]
    pub summary: Summary,
    /// Metres for each stored unit.
    pub height_scale: f64,
    /// Metres added after that.
    pub height_offset: f64,
    /// The code of its coordinate system, if it has one.
    pub epsg: Option<u16>,
    /// Of its centre, in metres.
    pub position: [f64; 3],
    /// The plane that it lies in: `xz`, `xy` or `yz`.
    pub alignment: &'static str,
    /// Whether it is computed as it is needed.
    pub endless: bool,
    /// The names of an Ogre page's.
    pub layers: Vec<String>,
    /// Metres at each sample that was asked for; `None` off the grid and where there is no data.
    pub samples: Vec<Option<f64>>,
}

/// The heights of the samples that have data.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// In metres.
    pub min: f64,
    /// In metres.
    pub max: f64,
    /// In metres.
    pub mean: f64,
    /// How many have none.
    pub nodata_count: usize,
}

impl Blueprint {
    /// Reads all the ground. `samples` are columns and rows, with row 0 to the north.
    pub fn describe(
        &self,
        samples: &[UVec2],
        reporter: &dyn Reporter,
    ) -> Result<Description, Error> {
        let measured = self.as_measured();
        let work = BuildContext::to_export(&measured, reporter);
        let description = self.blaming(|| {
            if !work.is_paged() && !work.keys().ground.is_refined() {
                let WholeGround { field, facts } = WholeGround::load(work, 0)?;
                let it = field.statistics()?;
                let (min, max) = (it.min.into(), it.max.into());
                let summary = Summary { min, max, mean: it.mean, nodata_count: it.nodata_count };
                return Ok(self.description(&facts, &field, summary, samples));
            }
            let land = Land::load(work)?;
            let grid = land.shaped().grid();
            let summed = match Grid::require_room(grid.columns(), grid.rows()) {
                _ if land.is_endless() => &land.fitted,
                // Refining keeps the mean, and all of the fine ground would take hours to make.
                Err(_) if land.is_refined() => land.unrefined().shaped(),
                _ => land.shaped(),
            };
            Ok(self.description(&land.facts, &**land.shaped(), summary(summed, reporter)?, samples))
        });
        self.report_faults(reporter);
        description
    }

    fn description(
        &self,
        facts: &SourceInfo,
        ground: &impl Surface,
        summary: Summary,
        samples: &[UVec2],
    ) -> Description {
        let (grid, keys) = (ground.grid(), &self.draft.keys.terrain);
        let (placement, factor) = (self.placement(&facts.contents), keys.setting.exaggeration());
        let [min, max, mean] = [summary.min, summary.max, summary.mean].map(|it| it * factor);
        Description {
            width: grid.columns(),
            height: grid.rows(),
            cell_size: grid.cell_size().into(),
            summary: Summary { min, max, mean, ..summary },
            height_scale: facts.height_scale,
            height_offset: keys.scale.height_offset.0,
            epsg: facts.contents.georeference.as_ref().and_then(|place| place.epsg()),
            position: placement.position.into(),
            alignment: match placement.alignment {
                Alignment::Xz => "xz",
                Alignment::Xy => "xy",
                Alignment::Yz => "yz",
            },
            endless: keys.ground.endless,
            layers: facts.contents.layers.iter().map(|layer| layer.name.clone()).collect(),
            samples: samples
                .iter()
                .map(|&at| ground.sample(at).map(|it| f64::from(it) * factor))
                .collect(),
        }
    }
}

/// Reads a tile at a time.
fn summary(terrain: &Terrain, reporter: &dyn Reporter) -> Result<Summary> {
    let (grid, tiles) = (terrain.grid(), terrain.ground_tiles());
    let (mut min, mut max, mut sum, mut count) = (f32::MAX, f32::MIN, 0.0, 0);
    for (done, id) in tiles.iter().enumerate() {
        Stage::Reading.reach(reporter, done as f64 / tiles.len() as f64)?;
        // A tile's last samples are the next one's first, if there is a next.
        let size = UVec2::from((id.origin() + Tile::CELLS).cmpge(grid.cells())) + Tile::CELLS;
        let own =
            Survey::new(terrain).heights(Window { level: 0, origin: id.origin().as_ivec2(), size });
        for &height in own.texels().iter().filter(|height| height.is_finite()) {
            (min, max, sum, count) =
                (min.min(height), max.max(height), sum + f64::from(height), count + 1);
        }
    }
    if count == 0 {
        return Err(tarnfall_terrain::Error::NoValidSamples.into());
    }
    let nodata_count = grid.sample_count() - count;
    Ok(Summary { min: min.into(), max: max.into(), mean: sum / count as f64, nodata_count })
}
