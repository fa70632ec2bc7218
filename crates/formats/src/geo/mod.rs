//! Where a grid lies on the Earth.

mod crs;
mod sidecar;
mod text;

use glam::{DAffine2, DVec2, UVec2};
use proj4rs::Proj;

pub(crate) use crs::{Crs, GeoKeys, Key, MapUnit};
pub(crate) use sidecar::{read_prj, read_world_file};

const EQUATORIAL_RADIUS: f64 = 6_378_137.0;
const ECCENTRICITY_SQUARED: f64 = 6.694_379_990_14e-3;
const WEB_MERCATOR: u16 = 3857;

/// A grid's map coordinates, and the system that they are in.
#[derive(Debug, Clone, PartialEq)]
pub struct Georeference {
    /// From the (column, row) of a sample's centre.
    pub(crate) to_map: DAffine2,
    pub(crate) crs: Crs,
}

impl Georeference {
    /// A north-up grid whose first sample is at `first`, with samples `step` apart.
    pub(crate) fn north_up(first: DVec2, step: DVec2, crs: Crs) -> Self {
        Self { to_map: DAffine2::from_cols(DVec2::X * step.x, DVec2::NEG_Y * step.y, first), crs }
    }

    /// The map coordinates (east, north) of a sample's centre at (column, row).
    pub fn map_position(&self, sample: DVec2) -> DVec2 {
        self.to_map.transform_point2(sample)
    }

    /// The EPSG code of its coordinate system, if that is known.
    pub fn epsg(&self) -> Option<u16> {
        self.crs.epsg()
    }

    /// Whether the file did not state the units of its coordinates.
    pub fn is_guessed(&self) -> bool {
        self.crs.is_guessed
    }

    /// Degrees north at the centre of a grid of `samples`. `None` if the coordinates are neither
    /// degrees nor in a projection with a known EPSG code.
    pub fn latitude(&self, samples: UVec2) -> Option<f64> {
        let centre = self.map_position((samples.as_dvec2() - 1.0) / 2.0);
        let degrees = match self.crs.unit {
            MapUnit::Degrees => centre.y,
            MapUnit::Metres(_) => {
                project(&self.crs.projection()?, &Crs::wgs84().projection()?, centre)?.y
            }
        };
        (degrees.abs() <= 90.0).then_some(degrees)
    }

    pub(crate) fn is_sound(&self) -> bool {
        self.to_map.is_finite() && self.to_map.matrix2.determinant().is_normal()
    }

    /// Metres between samples at the centre of a grid, on the WGS 84 ellipsoid.
    pub fn cell_size(&self, size: UVec2) -> DVec2 {
        let centre = self.map_position((size.as_dvec2() - 1.0) / 2.0);
        let metres_per_unit = match self.crs.unit {
            MapUnit::Degrees => metres_per_radian(centre.y.to_radians()).map(f64::to_radians),
            MapUnit::Metres(_) if self.epsg() == Some(WEB_MERCATOR) => {
                let latitude = (centre.y / EQUATORIAL_RADIUS).sinh().atan();
                metres_per_radian(latitude) * DVec2::new(1.0, latitude.cos()) / EQUATORIAL_RADIUS
            }
            MapUnit::Metres(metres) => DVec2::splat(metres),
        };
        let length = |step: DVec2| (step * metres_per_unit).length();
        DVec2::new(length(self.to_map.matrix2.x_axis), length(self.to_map.matrix2.y_axis))
    }

    /// Whether coordinates of no stated system can only be degrees. `relief` is in metres.
    ///
    /// Cells of a centimetre are no terrain, and neither is ground far taller than it is wide.
    pub(crate) fn looks_like_degrees(&self, size: UVec2, relief: f64) -> bool {
        let (first, last) =
            (self.map_position(DVec2::ZERO), self.map_position(size.as_dvec2() - 1.0));
        let fits_globe = first.abs().max(last.abs()).cmple(DVec2::new(361.0, 90.5)).all();
        let (cell, width) =
            (self.to_map.matrix2.x_axis.length(), (last - first).abs().max_element());
        fits_globe
            && (cell < 0.01
                || (cell < 0.1 && relief > width)
                || (cell < 1.0 && relief > 10.0 * width))
    }
}

/// Geographic coordinates are in degrees.
pub(crate) fn project(from: &Proj, to: &Proj, at: DVec2) -> Option<DVec2> {
    let at = if from.is_latlong() { at.map(f64::to_radians) } else { at };
    let moved = DVec2::from(proj4rs::adaptors::transform_xy(from, to, at.x, at.y).ok()?);
    Some(if to.is_latlong() { moved.map(f64::to_degrees) } else { moved })
}

/// Of longitude and of latitude.
fn metres_per_radian(latitude: f64) -> DVec2 {
    let squash = 1.0 - ECCENTRICITY_SQUARED * latitude.sin().powi(2);
    DVec2::new(latitude.cos().abs(), (1.0 - ECCENTRICITY_SQUARED) / squash) * EQUATORIAL_RADIUS
        / squash.sqrt()
}
