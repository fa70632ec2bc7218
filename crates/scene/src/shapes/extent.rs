//! The box round all that a vector file holds.

use std::path::Path;

use glam::{DVec2, UVec2};
use tarnfall_formats::{CoordinateSystem, Crop, Reprojection};
use tarnfall_vector::{Layer, System};

use crate::error::{Problem, Result};

/// On each side, as a share of the box's longer side.
const MARGIN: f64 = 0.15;
/// Metres round a lone place, which has no size to go by.
const MARGIN_OF_A_POINT: f64 = 2000.0;
/// The least ratio of the shorter side to the longer, so that a straight walk has land beside it.
const LEAST_ASPECT: f64 = 0.6;

/// The least box that holds a vector file's features.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Extent {
    min: DVec2,
    /// Its longitude runs on past 180° if the box crosses that meridian.
    max: DVec2,
    /// False if the file names no coordinate system, and its numbers cannot be degrees.
    pub is_in_degrees: bool,
}

impl Extent {
    /// Metres in a degree of latitude, on a sphere of the Earth's mean radius.
    pub const METRES_PER_DEGREE: f64 = 111_195.0;

    /// That of the file at `path`.
    pub fn of(path: &Path) -> Result<Self> {
        let unusable = |why: String| Problem::Unusable { path: path.into(), why };
        let layers =
            tarnfall_vector::read(path).map_err(|error| unusable(error.to_string()))?.layers;
        let mut places = Vec::from_iter(layers.iter().filter_map(degrees_of).flatten());
        let is_in_degrees = !places.is_empty();
        if is_in_degrees {
            join_across_the_antimeridian(&mut places);
        } else {
            places.extend(layers.iter().flat_map(Layer::points));
        }
        let [min, max] = super::cut::bounds(&places);
        Ok(Self { min, max, is_in_degrees })
    }

    /// With room round it for the land that it lies in.
    pub fn with_margin(self) -> Crop {
        let centre = self.min.midpoint(self.max);
        let metres_per_unit = match self.is_in_degrees {
            true => {
                DVec2::new(centre.y.to_radians().cos().max(0.01), 1.0) * Self::METRES_PER_DEGREE
            }
            false => DVec2::ONE,
        };
        let size = (self.max - self.min) * metres_per_unit;
        let longer = size.max_element();
        let margin = if longer > 0.0 { MARGIN * longer } else { MARGIN_OF_A_POINT };
        let padded = size + 2.0 * margin;
        let mut half = padded.max(DVec2::splat(LEAST_ASPECT * padded.max_element())) / 2.0;
        half /= metres_per_unit;
        if self.is_in_degrees {
            half.x = half.x.min(180.0);
        }
        let (min, max) = (centre - half, centre + half);
        let pole = if self.is_in_degrees { 90.0 } else { f64::INFINITY };
        Crop { west: min.x, south: min.y.max(-pole), east: max.x, north: max.y.min(pole) }
    }
}

/// Its places as longitudes and latitudes, if it says or shows that they have any.
fn degrees_of(layer: &Layer) -> Option<Vec<DVec2>> {
    let System::Named(name) = &layer.system else {
        return layer.fits_the_globe().then(|| layer.points().collect());
    };
    let system = CoordinateSystem::parse(name)?;
    let origin = layer.points().next()?;
    // A grid of one sample serves only to choose the datum shift for the place.
    let step = DVec2::splat(if system.is_geographic() { 1e-5 } else { 1.0 });
    let grid = system.grid(origin, step);
    let link = Reprojection::new(&grid, UVec2::ONE, &CoordinateSystem::wgs84()).ok()?;
    let sample = |at: DVec2| (at - origin) / step * DVec2::new(1.0, -1.0) - 0.5;
    Some(layer.points().filter_map(|at| link.to_coordinates(sample(at))).collect())
}

/// Has longitudes run on past 180°, if the places lie close together on both sides of it.
fn join_across_the_antimeridian(places: &mut [DVec2]) {
    let width = |places: &[DVec2]| {
        let [min, max] = super::cut::bounds(places);
        max.x - min.x
    };
    let eastward = Vec::from_iter(places.iter().map(|at| at.with_x(at.x.rem_euclid(360.0))));
    if width(places) > 180.0 && (1e-9..180.0).contains(&width(&eastward)) {
        places.copy_from_slice(&eastward);
    }
}
