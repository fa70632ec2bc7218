//! A coordinate system as one value, whatever spelt it.

use glam::{DMat2, DVec2, DVec3};

use super::methods::Projection;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct System {
    pub kind: Kind,
    /// Degrees in one unit of a geographic system, and metres in one of any other.
    pub unit: f64,
    pub datum: Datum,
    /// From the map's axes to east and north. A few national grids count westwards and southwards.
    pub axes: DMat2,
    /// EPSG's.
    pub code: Option<u16>,
    /// Metres in one unit of height, if it tells.
    pub height_unit: Option<f64>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Kind {
    /// A plane with no stated place on any globe.
    Local,
    Geographic,
    Projected(Projection),
    /// A plane whose place is stated, by something that is named here and not understood.
    Unknown(String),
}

/// The body, and how coordinates are fixed to it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Datum {
    /// EPSG's.
    pub code: Option<u16>,
    pub ellipsoid: Ellipsoid,
    /// Degrees east of Greenwich at longitude 0.
    pub meridian: f64,
    /// The one that the file states, if any.
    pub shift: Option<Shift>,
}

/// To WGS 84: three offsets in metres, three turns in arc-seconds, and parts per million of scale.
pub(crate) type Shift = [f64; 7];

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Ellipsoid {
    /// At the equator, in metres.
    pub radius: f64,
    pub flattening: f64,
}

/// Westings and southings.
pub(super) const REVERSED_AXES: DMat2 = DMat2::from_cols(DVec2::NEG_X, DVec2::NEG_Y);
/// Southings and then westings, as in the old Czechoslovak grid.
pub(super) const KROVAK_AXES: DMat2 = DMat2::from_cols(DVec2::NEG_Y, DVec2::NEG_X);

/// Those that point in `directions`, such as "west south". Files put eastings first whatever the
/// system's order, but keep the order of any other axes.
pub(super) fn axes_towards(directions: &str) -> DMat2 {
    match directions {
        "west south" => REVERSED_AXES,
        "south west" => KROVAK_AXES,
        _ => DMat2::IDENTITY,
    }
}

impl System {
    pub fn new(kind: Kind, unit: f64, datum: Datum) -> Self {
        Self { kind, unit, datum, axes: DMat2::IDENTITY, code: None, height_unit: None }
    }

    pub fn local(metres: f64) -> Self {
        Self::new(Kind::Local, metres, Datum::UNSTATED)
    }

    pub fn geographic(datum: Datum) -> Self {
        Self::new(Kind::Geographic, 1.0, datum)
    }

    pub fn unknown(what: String, metres: f64) -> Self {
        Self::new(Kind::Unknown(what), metres, Datum::UNSTATED)
    }

    pub fn is_geographic(&self) -> bool {
        self.kind == Kind::Geographic
    }

    /// Whether its numbers are such that anything can be worked out from them.
    pub fn is_sound(&self) -> bool {
        let Datum { ellipsoid, meridian, shift, .. } = self.datum;
        (1e-9..1e6).contains(&self.unit)
            && self.height_unit.is_none_or(|metres| (1e-9..1e6).contains(&metres))
            && (1.0..1e10).contains(&ellipsoid.radius)
            && (0.0..0.9).contains(&ellipsoid.flattening)
            && meridian.abs() <= 360.0
            && shift.into_iter().flatten().all(f64::is_finite)
    }

    /// Whether the two are one definition, but for names, codes and rounding.
    pub fn is_defined_as(&self, other: &Self) -> bool {
        let are_alike = match (&self.kind, &other.kind) {
            (Kind::Projected(ours), Kind::Projected(theirs)) => ours.is_same(theirs),
            (ours, theirs) => ours == theirs,
        };
        are_alike
            && (self.unit / other.unit - 1.0).abs() < 1e-8
            && self.axes == other.axes
            && self.datum.ellipsoid.is_same(other.datum.ellipsoid)
            && (self.datum.meridian - other.datum.meridian).abs() < 1e-6
    }
}

impl Datum {
    pub const WGS84: Self = Self { code: Some(6326), ..Self::UNSTATED };
    pub const UNSTATED: Self = Self::on(Ellipsoid::WGS84);

    pub const fn on(ellipsoid: Ellipsoid) -> Self {
        Self { code: None, ellipsoid, meridian: 0.0, shift: None }
    }
}

impl Ellipsoid {
    pub const WGS84: Self = Self { radius: 6_378_137.0, flattening: 1.0 / 298.257_223_563 };

    /// Files give a sphere's inverse flattening as 0.
    pub fn of_inverse(radius: f64, inverse_flattening: f64) -> Self {
        let flattening = if inverse_flattening == 0.0 { 0.0 } else { inverse_flattening.recip() };
        Self { radius, flattening }
    }

    pub fn of_radii(radius: f64, polar_radius: f64) -> Self {
        Self { radius, flattening: 1.0 - polar_radius / radius }
    }

    pub fn polar_radius(self) -> f64 {
        self.radius * (1.0 - self.flattening)
    }

    /// To a decimetre, which makes GRS 80 and WGS 84 one.
    pub fn is_same(self, other: Self) -> bool {
        (self.radius - other.radius).abs() < 0.1
            && (self.polar_radius() - other.polar_radius()).abs() < 0.1
    }

    /// Venus, the nearest in size, is 5% smaller.
    pub fn is_sized_as(self, other: Self) -> bool {
        (self.radius / other.radius - 1.0).abs() < 0.01
    }

    /// Metres in a degree of longitude and in one of latitude.
    pub fn metres_per_degree(self, latitude: f64) -> DVec2 {
        let (sine, cosine) = latitude.to_radians().sin_cos();
        let squash = 1.0 - self.eccentricity_squared() * sine * sine;
        let shape = DVec2::new(cosine.abs(), (1.0 - self.eccentricity_squared()) / squash);
        (shape * self.radius / squash.sqrt()).map(f64::to_radians)
    }

    /// Metres from the body's centre to (longitude, latitude).
    pub fn point(self, degrees: DVec2) -> DVec3 {
        let (sine, cosine) = degrees.y.to_radians().sin_cos();
        let normal = self.radius / (1.0 - self.eccentricity_squared() * sine * sine).sqrt();
        let round = DVec2::from_angle(degrees.x.to_radians()) * cosine;
        round.extend((1.0 - self.eccentricity_squared()) * sine) * normal
    }

    fn eccentricity_squared(self) -> f64 {
        self.flattening * (2.0 - self.flattening)
    }

    /// As proj4rs takes it.
    pub fn definition(self) -> String {
        match self.flattening {
            0.0 => format!("+R={}", self.radius),
            flattening => format!("+a={} +rf={}", self.radius, flattening.recip()),
        }
    }
}
