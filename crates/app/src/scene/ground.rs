//! Builds the heightfield: a flat grid or a file, then the steps in order.

use std::sync::Arc;

use anyhow::Result;
use glam::{DVec2, DVec3};
use tarnfall_formats::{Georeference, HeightMetadata};
use tarnfall_terrain::{
    BatchSizes, BezierPath, Bowl, Carve, Erosion, Error, Fade, Grid, Gullies, Heightfield, Noise,
    NoiseStyle, Surface, Terrain,
};

use super::schema::{List, NoData, NoiseStyleKey, Point, StepKeys, apply_keys};
use super::{SceneFile, source};

#[derive(Clone)]
pub struct Ground {
    /// No-data is still there.
    pub field: Heightfield,
    /// Metres for each stored unit.
    pub height_scale: f64,
    pub height_offset: f64,
    pub metadata: HeightMetadata,
}

/// Ground that is ready to draw.
pub struct Land {
    pub terrain: Arc<Terrain>,
    pub georeference: Option<Georeference>,
    /// Whether its heights are the file's own.
    pub is_true_to_scale: bool,
}

impl Land {
    /// Degrees north, if it says where it is.
    pub fn latitude(&self) -> Option<f64> {
        self.georeference.as_ref()?.latitude(self.terrain.grid().cells() + 1)
    }
}

impl Ground {
    pub fn load(file: &SceneFile) -> Result<Self> {
        let keys = &file.keys.terrain;
        let mut ground = match (&keys.source, keys.size) {
            (Some(source), None) => source::read(source, keys)?,
            (None, Some(List([columns, rows]))) => {
                let cell = keys.cell_size.map_or(DVec2::ONE, DVec2::from);
                let grid = file.within("terrain", Grid::new(columns, rows, cell))?;
                let (height_scale, height_offset) =
                    (keys.scale_of_generated(), keys.height_offset.0);
                if keys.describes_file() {
                    eprintln!(
                        "note: {}: it is generated, so options for reading a file are not used",
                        file.name()
                    );
                }
                Self {
                    field: Heightfield::flat(grid),
                    height_scale,
                    metadata: HeightMetadata::default(),
                    height_offset,
                }
            }
            _ => {
                return Err(file.error_at(
                    "terrain",
                    "give one of `size = [513, 513]` and `source = \"FILE\"`",
                ));
            }
        };
        for (index, step) in keys.steps.iter().enumerate() {
            file.within(&format!("terrain.steps.{index}"), apply(step, &mut ground.field))?;
        }
        // What the steps made is a generated terrain's stored values.
        if keys.source.is_none() {
            ground.scale_to_metres();
        }
        Ok(ground)
    }

    /// Call once, while the field still holds stored values.
    pub(super) fn scale_to_metres(&mut self) {
        let (scale, offset) = (self.height_scale, self.height_offset);
        if scale != 1.0 || offset != 0.0 {
            self.field.reshape(|_, stored| stored * scale + offset);
        }
    }

    pub fn into_land(mut self, file: &SceneFile) -> Result<Land> {
        let (keys, usual) = (&file.keys.terrain, BatchSizes::default());
        let smallest = keys
            .min_batch
            .unwrap_or(usual.smallest().min(keys.max_batch.unwrap_or(u32::MAX)).max(3));
        let largest = keys.max_batch.unwrap_or(usual.largest().max(smallest));
        let batches = file.within("terrain", BatchSizes::new(smallest, largest))?;
        match keys.nodata {
            NoData::Auto => self.field.fill_small_voids()?,
            NoData::Fill => self.field.fill_voids()?,
            NoData::Hole => {}
        }
        Ok(Land {
            terrain: Arc::new(file.within("terrain", Terrain::new(self.field, batches))?),
            georeference: self.metadata.georeference,
            is_true_to_scale: keys.height_scale.is_none() && self.height_offset == 0.0,
        })
    }
}

pub(super) fn bezier(points: &[Point]) -> Result<BezierPath, Error> {
    BezierPath::new(points.iter().copied().map(DVec3::from).collect())
}

fn apply(step: &StepKeys, field: &mut Heightfield) -> Result<(), Error> {
    match step {
        StepKeys::Bowl(keys) => {
            let mut bowl = Bowl::new(120.0, 80.0);
            apply_keys!(keys => bowl; radius, height);
            bowl.apply(field)
        }
        StepKeys::Noise(keys) => {
            let mut noise = Noise::new(0, 20.0, 150.0);
            apply_keys!(keys => noise; seed, amplitude, wavelength, octaves, gain, warp);
            noise.fade = keys.fade.map(|radii| Fade { inner: radii.least, outer: radii.most });
            noise.style = match keys.style {
                NoiseStyleKey::Fbm => NoiseStyle::Fbm,
                NoiseStyleKey::Ridged => NoiseStyle::Ridged,
            };
            noise.apply(field)
        }
        StepKeys::Gullies(keys) => {
            let mut gullies = Gullies::new(0, 12.0, 80.0);
            apply_keys!(keys => gullies; seed, depth, wavelength, octaves);
            gullies.apply(field)
        }
        StepKeys::Erode(keys) => {
            let mut erosion = Erosion::new(0);
            apply_keys!(keys => erosion; seed, strength, sediment, talus_angle);
            erosion.valley_spacing = keys.valley_spacing.map(f64::from);
            erosion.base_level = keys.base_level.map(f64::from);
            erosion.apply(field).map(drop)
        }
        StepKeys::Carve(keys) => Carve::new(bezier(&keys.points)?, keys.radius()).apply(field),
    }
}
