//! How far, and how finely, one frame draws its instances. All its views and tiles agree on it.

use std::f64::consts::PI;

use glam::{DVec3, Vec3};
use tarnfall_landscape::{Model, Rule, Scatter, Species};

use crate::Landscape;
use crate::view::View;

/// The last instances give way when they are this many times the pixel error in size.
const LEAST_SIZE: f64 = 1.8;
/// The same in pixels, for a scatter that has few.
const LEAST_PIXELS: f64 = 0.5;
/// Of one scatter all round the eye, whatever the memory.
const MOST_INSTANCES: f64 = 2e6;
/// The same for a scatter that has no impostors.
const MOST_MESHES: f64 = 3e5;
/// Bytes of the tile budget for each such instance. It takes 32, and under half are kept.
const BUDGET_PER_INSTANCE: f64 = 256.0;
/// Stands from the eye to the furthest.
const MOST_STANDS: f64 = 48.0;

#[derive(Default, Clone, Copy)]
pub(crate) struct Sight {
    pub eye: DVec3,
    pub most_instances: f64,
    /// Pixels from the pinhole to the picture, with supersampling counted by half.
    pub focal_length: f64,
    /// The same over the pixel error.
    sharpness: f64,
}

impl Sight {
    pub fn new(landscape: &Landscape, main: &View) -> Self {
        let samples = f64::from(main.samples_per_pixel);
        let finished = main.viewpoint.focal_length / samples;
        Self {
            eye: main.viewpoint.eye,
            most_instances: (landscape.tile_memory as f64 / BUDGET_PER_INSTANCE)
                .min(MOST_INSTANCES),
            focal_length: finished * samples.sqrt(),
            sharpness: finished / (main.pixel_error / samples).clamp(1.0, 5.0),
        }
    }

    /// Metres to the furthest of a scatter's instances that is drawn.
    pub fn reach(&self, landscape: &Landscape, scatter: &Scatter) -> f64 {
        let has_impostors = self.impostor_side(&scatter.model).is_some();
        let most = self.most_instances.min(if has_impostors { f64::MAX } else { MOST_MESHES });
        // A hedge or an avenue shows as a line long after its plants have shrunk to a pixel.
        let sizes = if is_few(scatter) {
            self.focal_length / LEAST_PIXELS
        } else {
            self.sharpness / LEAST_SIZE
        };
        (f64::from(scatter.size()) * sizes)
            .min(radius_holding(most, scatter))
            .min(MOST_STANDS * landscape.stand_size(scatter))
            .min(landscape.view_distance)
    }

    /// Metres at which the canopy must have taken the place of the trees.
    pub fn canopy_reach(&self, landscape: &Landscape) -> f64 {
        let tall = landscape.planting.scatters.iter().filter(|scatter| scatter.has_canopy());
        let thickest = tall.max_by(|a, b| a.overlap().total_cmp(&b.overlap()));
        thickest.map_or(1.0, |it| self.reach(landscape, it))
    }

    /// Pixels across a view of a model's impostor; `None` if it is always a mesh.
    pub fn impostor_side(&self, model: &Model) -> Option<u32> {
        let finest = ((self.focal_length / 8.0) as u32).clamp(32, 128).next_power_of_two();
        match model.species() {
            Some(species) if species.is_tuft() || species.is_built() => None,
            Some(Species::Boulder) => Some(16),
            Some(Species::Outcrop) => Some(32),
            Some(species) => Some(if species.is_tree() { finest } else { finest / 2 }),
            None if model.shapes()[0].has(|it| it.emission != Vec3::ZERO) => None,
            // Foliage cannot be simplified, and what is solid can.
            None if model.shapes()[0].has(|it| it.cutoff > 0.0) => Some(finest),
            None => Some(16),
        }
    }
}

/// Whether it is in rows, or its mask keeps it to so little ground that all its instances can be drawn at once.
fn is_few(scatter: &Scatter) -> bool {
    if scatter.rows.is_some() {
        return true;
    }
    let Rule::Mask(mask) = &scatter.rule else { return false };
    let hectares = mask.corners().map(|[min, max]| (max - min).element_product() / 1e4);
    hectares.is_some_and(|hectares| hectares * scatter.density < MOST_MESHES)
}

/// Metres from the middle to the edge of a disc that holds `count` of a scatter at its thickest.
pub(super) fn radius_holding(count: f64, scatter: &Scatter) -> f64 {
    (count * 1e4 / (PI * scatter.density)).sqrt()
}
