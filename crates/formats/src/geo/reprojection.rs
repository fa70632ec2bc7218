//! Between a grid's samples and any other coordinates: degrees, a vector file's, or a new map's.

use glam::{DAffine2, DVec2, UVec2};

use super::crs::Crs;
use super::georeference::Georeference;
use super::link::{Link, Unlinked};
use crate::Problem;

/// A coordinate system. East, or longitude, always comes first.
#[derive(Debug, Clone, PartialEq)]
pub struct CoordinateSystem(Crs);

impl CoordinateSystem {
    /// From `EPSG:26912`, well-known text or PROJ's notation. `None` if it is not understood.
    pub fn parse(text: &str) -> Option<Self> {
        Crs::of_text(text).filter(|it| it.doubt().is_none()).map(Self)
    }

    /// Longitude and latitude on WGS 84.
    pub fn wgs84() -> Self {
        Self(Crs::wgs84())
    }

    /// Metres on a plane that lies nowhere in particular.
    pub fn local() -> Self {
        Self(Crs::local(1.0))
    }

    /// Whether it says where on a globe its coordinates lie.
    pub fn is_placed(&self) -> bool {
        self.0.is_placed()
    }

    /// Whether its coordinates are angles.
    pub fn is_geographic(&self) -> bool {
        self.0.system.is_geographic()
    }

    /// How many of its units go once round the globe, if they are angles.
    pub fn units_in_a_turn(&self) -> Option<f64> {
        self.is_geographic().then(|| 360.0 / self.0.system.unit)
    }

    /// The place of a north-up grid whose top left corner is at `corner`, with cells of `step`.
    pub fn grid(&self, corner: DVec2, step: DVec2) -> Georeference {
        Georeference::north_up(corner + step * DVec2::new(0.5, -0.5), step, self.0.clone())
    }
}

impl Georeference {
    /// The system of its map coordinates.
    pub fn system(&self) -> CoordinateSystem {
        CoordinateSystem(self.crs.clone())
    }

    /// The system of users' longitudes and latitudes: WGS 84, unless it is of another body.
    pub fn degrees(&self) -> CoordinateSystem {
        CoordinateSystem(Crs { system: self.globe(), ..Crs::wgs84() })
    }
}

/// Both ways between a grid's (column, row) and the coordinates of a system.
pub struct Reprojection {
    outward: Link,
    inward: Link,
}

impl Reprojection {
    /// For a grid of `samples` at `place`.
    pub fn new(
        place: &Georeference,
        samples: UVec2,
        system: &CoordinateSystem,
    ) -> Result<Self, Problem> {
        let refusal = |cause| {
            Problem::Unsupported(
                match cause {
                    Unlinked::OtherBody => {
                        "its coordinates are of another planet than the terrain's"
                    }
                    Unlinked::NotUnderstood => {
                        "its coordinates cannot be matched with the terrain's"
                    }
                }
                .into(),
            )
        };
        let mut other = Georeference { to_map: DAffine2::IDENTITY, crs: system.0.clone() };
        let middle = (samples.as_dvec2() - 1.0) / 2.0;
        let link = |other: &Georeference| Link::between((place, samples), (other, UVec2::ONE));
        // Datum shifts and longitudes are chosen for the place, so both links start from there.
        let centre = link(&other).map_err(refusal)?.apply(middle);
        other = other.starting_at(centre.ok_or_else(|| refusal(Unlinked::NotUnderstood))?);
        let inward = Link::between((&other, UVec2::ONE), (place, samples)).map_err(refusal)?;
        let outward = link(&other).map_err(refusal)?;
        Ok(Self {
            outward: outward.giving_map_coordinates(),
            inward: inward.taking_map_coordinates(),
        })
    }

    /// The fractional (column, row) at `coordinates`; `None` if they are off the grid's projection.
    pub fn to_sample(&self, coordinates: DVec2) -> Option<DVec2> {
        self.inward.apply(coordinates).filter(|it| it.is_finite())
    }

    /// The reverse.
    pub fn to_coordinates(&self, sample: DVec2) -> Option<DVec2> {
        self.outward.apply(sample).filter(|it| it.is_finite())
    }
}
