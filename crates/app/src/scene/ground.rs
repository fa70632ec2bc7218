//! Builds the heightfield: a flat grid or a file, then the steps in order.

use std::path::Path;

use anyhow::{Context, Result};
use glam::{DVec2, DVec3, UVec2};
use tarnfall_terrain::{
    BatchSizes, BezierPath, Bowl, Carve, Error, Fade, Grid, Gullies, Heightfield, Noise,
    NoiseStyle, Surface, Terrain,
};

use super::SceneFile;
use super::schema::{HeightUnit, List, NoiseStyleKey, Point, StepKeys, TerrainKeys, apply_keys};

const METRES_PER_FOOT: f64 = 0.3048;

pub struct Ground {
    pub field: Heightfield,
    /// Metres for each stored unit.
    pub height_scale: f64,
    pub height_offset: f64,
}

impl Ground {
    pub fn load(file: &SceneFile) -> Result<Self> {
        let keys = &file.keys.terrain;
        let mut ground = match (&keys.source, keys.size) {
            (Some(source), None) => Self::read(source, keys)?,
            (None, Some(List([columns, rows]))) => {
                let cell = keys.cell_size.map_or(DVec2::ONE, DVec2::from);
                let grid = file.within("terrain", Grid::new(columns, rows, cell))?;
                let height_offset = keys.height_offset.0;
                Self {
                    field: Heightfield::from_fn(grid, |_| height_offset),
                    height_scale: 1.0,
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
        Ok(ground)
    }

    pub fn into_terrain(self, file: &SceneFile) -> Result<Terrain> {
        let (keys, usual) = (&file.keys.terrain, BatchSizes::default());
        let smallest = keys
            .min_batch
            .unwrap_or(usual.smallest().min(keys.max_batch.unwrap_or(u32::MAX)).max(3));
        let largest = keys.max_batch.unwrap_or(usual.largest().max(smallest));
        let batches = file.within("terrain", BatchSizes::new(smallest, largest))?;
        file.within("terrain", Terrain::new(self.field, batches))
    }

    fn read(source: &Path, keys: &TerrainKeys) -> Result<Self> {
        let name = || source.display().to_string();
        let mut raster = tarnfall_formats::read_heights(source)?;
        if keys.flip_rows {
            raster.values.reverse();
            raster.values.chunks_mut(raster.columns as usize).for_each(<[f32]>::reverse);
        }
        let cell = keys.cell_size.map(DVec2::from).or(raster.cell_size).unwrap_or(DVec2::ONE);
        let grid = Grid::new(raster.columns, raster.rows, cell).with_context(name)?;
        let mut field = Heightfield::new(grid, raster.values)?;
        let statistics = field.statistics().with_context(name)?;

        let unit = keys.height_unit.map(|unit| match unit {
            HeightUnit::M => 1.0,
            HeightUnit::Ft => METRES_PER_FOOT,
        });
        let height_scale = match (keys.height_scale, unit.or(raster.metres_per_unit)) {
            (Some(scale), unit) => scale.0 * unit.unwrap_or(1.0),
            (None, Some(unit)) => unit,
            (None, None) => {
                let scale = scale_for_relief(&field, f64::from(statistics.max - statistics.min));
                raster.notes.push(format!("it has no units, so using --height-scale {scale}"));
                scale
            }
        };
        let height_offset = keys.height_offset.0;
        field.reshape(|_, stored| stored * height_scale + height_offset);
        for note in &raster.notes {
            eprintln!("note: {}: {note}", name());
        }
        Ok(Self { field, height_scale, height_offset })
    }
}

/// A round factor that makes the slopes look like hills, without making the peaks towers.
fn scale_for_relief(field: &Heightfield, range: f64) -> f64 {
    const TYPICAL_SLOPE: f64 = 0.4;
    const MOST_RELIEF: f64 = 0.25;
    let grid = field.grid();
    let stride = (grid.cells().min_element() / 200).max(1);
    let probes = grid.cells() / stride;
    let slope = |index: u32| {
        let at = UVec2::new(index % probes.x, index / probes.x) * stride;
        let rise =
            |axis: UVec2| Some(f64::from(field.sample(at + axis * stride)? - field.sample(at)?));
        Some(
            (DVec2::new(rise(UVec2::X)?, rise(UVec2::Y)?) / grid.cell_size()).length()
                / f64::from(stride),
        )
    };
    let slopes: Vec<f64> =
        (0..probes.element_product()).filter_map(slope).filter(|&it| it > 0.0).collect();
    let for_slopes = TYPICAL_SLOPE * slopes.len() as f64 / slopes.iter().sum::<f64>();
    let scale = (MOST_RELIEF * grid.extent().element_product().sqrt() / range).min(for_slopes);
    format!("{scale:.1e}").parse().ok().filter(|scale: &f64| scale.is_finite()).unwrap_or(1.0)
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
        StepKeys::Carve(keys) => Carve::new(bezier(&keys.points)?, keys.radius()).apply(field),
    }
}
