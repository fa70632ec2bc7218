//! From a map to its globe, and from one map to another.

use glam::DVec2;
use proj4rs::Proj;

use super::methods::NEW_ZEALAND;
use super::system::{Datum, Ellipsoid, Kind, System};
use super::{datums, nzmg};

/// Between a system's coordinates and (longitude, latitude) on its datum, in degrees from Greenwich.
pub(crate) struct Locator {
    system: System,
    maths: Maths,
}

enum Maths {
    Angles,
    Projected(Box<Conversion>),
    NewZealand,
}

/// Something that proj4rs works out. Angles are degrees.
struct Conversion {
    from: Proj,
    to: Proj,
}

impl Conversion {
    fn new(from: &str, to: &str) -> Option<Self> {
        Some(Self {
            from: Proj::from_proj_string(from).ok()?,
            to: Proj::from_proj_string(to).ok()?,
        })
    }

    fn forward(&self, at: DVec2) -> Option<DVec2> {
        project(&self.from, &self.to, at)
    }

    fn inverse(&self, at: DVec2) -> Option<DVec2> {
        project(&self.to, &self.from, at)
    }
}

fn project(from: &Proj, to: &Proj, at: DVec2) -> Option<DVec2> {
    let at = if from.is_latlong() { at.map(f64::to_radians) } else { at };
    at.is_finite().then_some(())?;
    let moved = DVec2::from(proj4rs::adaptors::transform_xy(from, to, at.x, at.y).ok()?);
    Some(if to.is_latlong() { moved.map(f64::to_degrees) } else { moved })
}

/// `longitude`, in the turn of the globe that is nearest to `other`.
pub(super) fn wrapped(longitude: f64, other: f64) -> f64 {
    longitude - ((longitude - other) / 360.0).round() * 360.0
}

impl Locator {
    /// `None` if the system has no place on a globe, or is not understood.
    pub fn of(system: &System) -> Option<Self> {
        let maths = match &system.kind {
            Kind::Geographic => Maths::Angles,
            Kind::Projected(it) if it.method.proj == NEW_ZEALAND => Maths::NewZealand,
            Kind::Projected(projection) => {
                let figure = system.datum.ellipsoid.definition();
                let map = format!("{} {figure}", projection.definition());
                Maths::Projected(Conversion::new(&format!("+proj=longlat {figure}"), &map)?.into())
            }
            Kind::Local | Kind::Unknown(_) => return None,
        };
        Some(Self { system: system.clone(), maths })
    }

    pub fn to_degrees(&self, map: DVec2) -> Option<DVec2> {
        let at = self.system.axes * map * self.system.unit;
        let degrees = match &self.maths {
            Maths::Angles => at,
            Maths::Projected(step) => step.inverse(at)?,
            Maths::NewZealand => nzmg::inverse(at)?,
        };
        let is_on_globe = degrees.is_finite() && degrees.y.abs() <= 90.0 + 1e-9;
        is_on_globe.then_some(degrees + DVec2::X * self.system.datum.meridian)
    }

    /// A geographic system's longitude is left in the turn of the globe that it came in.
    pub fn to_map(&self, degrees: DVec2) -> Option<DVec2> {
        let own = degrees - DVec2::X * self.system.datum.meridian;
        let at = match &self.maths {
            Maths::Angles => own,
            Maths::Projected(step) => step.forward(own.with_x(wrapped(own.x, 0.0)))?,
            Maths::NewZealand => nzmg::forward(own)?,
        };
        Some(self.system.axes.transpose() * at / self.system.unit).filter(|it| it.is_finite())
    }
}

/// From the coordinates of one system to those of another.
pub(crate) struct Transform {
    from: Locator,
    shift: Option<Conversion>,
    to: Locator,
    /// The longitude that results are kept near, so that none jumps at the 180th meridian.
    longitude: f64,
    /// Whether the datums differ by an amount that is not known.
    pub is_approximate: bool,
}

impl Transform {
    /// For places around `near`, in the coordinates of `from`. `None` if either system is not
    /// understood, or if they are on different bodies.
    pub fn between(from: &System, to: &System, near: DVec2) -> Option<Self> {
        let [ours, theirs] = [from.datum, to.datum];
        ours.ellipsoid.is_sized_as(theirs.ellipsoid).then_some(())?;
        let (from, to) = (Locator::of(from)?, Locator::of(to)?);
        let place = from.to_degrees(near)?;
        let mut transform =
            Self { from, shift: None, to, longitude: place.x, is_approximate: false };
        let is_same = ours.code == theirs.code && ours.ellipsoid.is_same(theirs.ellipsoid);
        if is_same && (ours.code.is_some() || ours.shift == theirs.shift) {
            return Some(transform);
        }
        let globe = |datum: &Datum| {
            let shift = datums::shift_at(datum, place)?.map(|it| it.to_string()).join(",");
            Some(format!("+proj=longlat {} +towgs84={shift}", datum.ellipsoid.definition()))
        };
        match globe(&ours).zip(globe(&theirs)) {
            Some((from, to)) => transform.shift = Some(Conversion::new(&from, &to)?),
            // Latitudes on a sphere or another planet are by custom taken as they are.
            None => {
                let is_surveyed =
                    |it: Ellipsoid| it.flattening > 0.0 && it.is_sized_as(Ellipsoid::WGS84);
                transform.is_approximate =
                    is_surveyed(ours.ellipsoid) && is_surveyed(theirs.ellipsoid);
            }
        }
        Some(transform)
    }

    /// Keeps longitudes within half a turn of `at`, in the coordinates of the second system.
    pub fn landing_near(mut self, at: DVec2) -> Self {
        if let Some(degrees) = self.to.to_degrees(at.with_y(0.0)).filter(|_| self.is_to_angles()) {
            self.longitude = degrees.x;
        }
        self
    }

    pub fn apply(&self, at: DVec2) -> Option<DVec2> {
        let mut degrees = self.from.to_degrees(at)?;
        if let Some(shift) = &self.shift {
            degrees = shift.forward(degrees.with_x(wrapped(degrees.x, 0.0)))?;
        }
        self.to.to_map(degrees.with_x(wrapped(degrees.x, self.longitude)))
    }

    fn is_to_angles(&self) -> bool {
        matches!(self.to.maths, Maths::Angles)
    }
}
