//! A grid's place on a map, and what follows from it on the ground.

use glam::{DAffine2, DVec2, UVec2};

use super::crs::Crs;
use super::locator::{Locator, Transform, wrapped};
use super::system::{Datum, Ellipsoid, System};
use crate::Problem;

/// A map whose scale is this near to true is taken at its word, so that 30 m cells stay 30 m.
const TRUE_SCALE: f64 = 0.01;
/// The same for a map in feet. Those are surveyors' grids, which are used well past their zones.
const TRUE_SCALE_IN_FEET: f64 = 0.02;
/// The step over which a projection's scale is measured.
const PROBE_METRES: f64 = 100.0;

/// A grid's map coordinates, and the system that they are in.
#[derive(Debug, Clone, PartialEq)]
pub struct Georeference {
    /// From the (column, row) of a sample's centre.
    pub(crate) to_map: DAffine2,
    pub(crate) crs: Crs,
}

/// A place on a globe.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LatLon {
    /// Degrees north.
    pub latitude: f64,
    /// Degrees east, from −180 to 180.
    pub longitude: f64,
}

fn middle(samples: UVec2) -> DVec2 {
    (samples.as_dvec2() - 1.0) / 2.0
}

impl Georeference {
    /// `to_map` takes the (column, row) of a sample's centre to east and north. `system` is
    /// well-known text, PROJ's notation or such as `EPSG:4326`; without it the map is in metres.
    pub fn new(to_map: DAffine2, system: Option<&str>) -> Result<Self, Problem> {
        let crs = system.map_or(Some(Crs::local(1.0)), Crs::of_text);
        let unknown = || Problem::Unsupported("its coordinate system is not understood".into());
        let place = Self { to_map, crs: crs.ok_or_else(unknown)? };
        let flat = || Problem::Unsupported("its transform has no area, or is not finite".into());
        place.is_sound().then_some(place).ok_or_else(flat)
    }

    /// A north-up grid whose first sample is at `first`, with samples `step` apart.
    pub(crate) fn north_up(first: DVec2, step: DVec2, crs: Crs) -> Self {
        Self { to_map: DAffine2::from_cols(DVec2::X * step.x, DVec2::NEG_Y * step.y, first), crs }
    }

    /// That of a grid whose first sample is this one's `sample`.
    #[must_use]
    pub fn starting_at(self, sample: DVec2) -> Self {
        Self { to_map: self.to_map * DAffine2::from_translation(sample), ..self }
    }

    /// That of a grid with the same first sample, whose cells are `cells` of this one's across.
    pub fn with_cells_of(self, cells: DVec2) -> Self {
        Self { to_map: self.to_map * DAffine2::from_scale(cells), ..self }
    }

    /// The fractional (column, row) at which its map's coordinates are 0. All crops of a file agree on that place.
    pub fn map_origin(&self) -> DVec2 {
        self.to_map.inverse().translation
    }

    /// The map coordinates (east, north) of a sample's centre at (column, row).
    pub fn map_position(&self, sample: DVec2) -> DVec2 {
        self.to_map.transform_point2(sample)
    }

    pub(crate) fn map_centre(&self, samples: UVec2) -> DVec2 {
        self.map_position(middle(samples))
    }

    /// The EPSG code of its coordinate system, if the file states one or spells one out.
    pub fn epsg(&self) -> Option<u16> {
        self.crs.system.code.filter(|_| !self.crs.is_guessed)
    }

    /// Whether the file did not state the units of its coordinates.
    pub fn is_guessed(&self) -> bool {
        self.crs.is_guessed
    }

    /// Whether the body is the Earth, as it is unless the file gives one of another size.
    pub fn is_on_earth(&self) -> bool {
        self.crs.system.datum.ellipsoid.is_sized_as(Ellipsoid::WGS84)
    }

    /// The centre of a grid of `samples`: on WGS 84, or on the file's own body if that is not the
    /// Earth. `None` if the coordinates have no place on a globe, or are not understood.
    pub fn centre(&self, samples: UVec2) -> Option<LatLon> {
        let at = self.map_centre(samples);
        let degrees = Transform::between(&self.crs.system, &self.globe(), at)?.apply(at)?;
        Some(LatLon { latitude: degrees.y, longitude: wrapped(degrees.x, 0.0) })
    }

    /// The latitude of [`Georeference::centre`].
    pub fn latitude(&self, samples: UVec2) -> Option<f64> {
        Some(self.centre(samples)?.latitude)
    }

    /// The system that users' latitudes and longitudes are in.
    pub(super) fn globe(&self) -> System {
        let own = Datum { meridian: 0.0, ..self.crs.system.datum };
        System::geographic(if self.is_on_earth() { Datum::WGS84 } else { own })
    }

    /// Degrees clockwise from the top of a grid of `samples` to north at its centre, from −180 to
    /// 180. That is true north if it is known, and otherwise the map's. `None` at a pole.
    pub fn north(&self, samples: UVec2) -> Option<f64> {
        let (system, centre) = (&self.crs.system, self.map_centre(samples));
        let locator = Locator::of(system);
        let on_map = match locator.and_then(|locator| Some((locator.to_degrees(centre)?, locator)))
        {
            Some((degrees, _)) if degrees.y.abs() > 89.999 => return None,
            Some((degrees, locator)) => {
                locator.to_map(degrees + DVec2::Y * 1e-4)? - locator.to_map(degrees)?
            }
            None => system.axes.transpose() * DVec2::Y,
        };
        let on_grid = self.to_map.matrix2.inverse() * on_map * self.cell_size(samples);
        Some(on_grid.x.atan2(-on_grid.y).to_degrees())
    }

    /// Metres in a straight line between two (column, row) of its grid, if it has a place on a globe.
    pub fn distance(&self, from: DVec2, to: DVec2) -> Option<f64> {
        let system = &self.crs.system;
        let locator = Locator::of(system)?;
        let point = |sample| {
            Some(system.datum.ellipsoid.point(locator.to_degrees(self.map_position(sample))?))
        };
        Some(point(from)?.distance(point(to)?))
    }

    /// How many columns go once round the globe, if they are longitudes.
    pub fn columns_in_a_turn(&self) -> Option<f64> {
        let (system, step) = (&self.crs.system, self.to_map.matrix2.x_axis);
        (system.is_geographic() && step.y == 0.0).then(|| 360.0 / (step.x * system.unit).abs())
    }

    pub(crate) fn is_sound(&self) -> bool {
        self.to_map.is_finite() && self.to_map.matrix2.determinant().is_normal()
    }

    pub(crate) fn is_in_feet(&self) -> bool {
        !self.crs.system.is_geographic() && (0.3..0.31).contains(&self.crs.system.unit)
    }

    /// Metres on the ground between samples, at the centre of a grid of `size`.
    ///
    /// They follow from the projection's scale there. If that is within 1% of true, or 2% for a
    /// map in feet, the map's own distances are kept.
    pub fn cell_size(&self, size: UVec2) -> DVec2 {
        let (system, centre) = (&self.crs.system, self.map_centre(size));
        let steps = [self.to_map.matrix2.x_axis, self.to_map.matrix2.y_axis];
        if system.is_geographic() {
            let per_degree = system.datum.ellipsoid.metres_per_degree(centre.y * system.unit);
            return steps.map(|step| (step * system.unit * per_degree).length()).into();
        }
        let on_map = DVec2::from(steps.map(DVec2::length)) * system.unit;
        let measured = Locator::of(system).and_then(|locator| {
            let [x, y] = steps.map(|step| ground_per_metre(&locator, system, centre, step));
            Some(DVec2::new(x?, y?))
        });
        let tolerance = if self.is_in_feet() { TRUE_SCALE_IN_FEET } else { TRUE_SCALE };
        on_map * measured.filter(|it| !it.abs_diff_eq(DVec2::ONE, tolerance)).unwrap_or(DVec2::ONE)
    }

    /// Whether coordinates of no stated system can only be degrees. `relief` is in metres.
    ///
    /// Ground is not far taller than it is wide. A model on a bench has tiny cells too, but it has
    /// tiny relief, and is measured from its own corner.
    pub(crate) fn looks_like_degrees(&self, size: UVec2, relief: f64) -> bool {
        let (first, last) =
            (self.map_position(DVec2::ZERO), self.map_position(size.as_dvec2() - 1.0));
        let fits_globe = first.abs().max(last.abs()).cmple(DVec2::new(361.0, 90.5)).all();
        let (cell, width) =
            (self.to_map.matrix2.x_axis.length(), (last - first).abs().max_element());
        let starts_at_origin = first.abs().min(last.abs()).max_element() <= cell;
        let is_model = starts_at_origin || (relief > 0.0 && relief < width.min(2.0));
        fits_globe
            && !is_model
            && (cell < 0.01
                || (cell < 0.1 && relief > width)
                || (cell < 1.0 && relief > 10.0 * width))
    }
}

/// Metres on the ground in one metre of the map, at `at` and along `direction`.
fn ground_per_metre(
    locator: &Locator,
    system: &System,
    at: DVec2,
    direction: DVec2,
) -> Option<f64> {
    let step = direction.normalize() * PROBE_METRES / 2.0 / system.unit;
    let [before, after] = [at - step, at + step].map(|at| locator.to_degrees(at));
    let [before, after] = [before?, after?].map(|it| system.datum.ellipsoid.point(it));
    let scale = before.distance(after) / PROBE_METRES;
    // Anything else comes of a place that is off the edge of its map.
    (0.01..100.0).contains(&scale).then_some(scale)
}
