//! What a user asks for, and the land that it comes to.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use glam::DVec2;
use tarnfall_formats::Crop;
use tarnfall_scene::Extent;

use crate::{Error, Result};

/// All in metres.
const USUAL_RADIUS: f64 = 5000.0;
const LEAST_SIDE: f64 = 1000.0;
const MOST_SIDE: f64 = 500_000.0;
const SURROUNDINGS: f64 = 12_000.0;
/// About how far one summit of the Alps sees another.
const HORIZON: f64 = 150_000.0;
/// Past this, a degree of longitude is too short for a grid in degrees.
const MOST_LATITUDE: f64 = 89.0;
/// Degrees of longitude that surroundings reach at most. Each is a file to ask for.
const MOST_REACH: f64 = 6.0;

/// Somewhere on the Earth. It parses from `LAT,LON`, from `WEST,SOUTH,EAST,NORTH` or from a file's name.
#[derive(Debug, Clone, PartialEq)]
pub enum Place {
    /// Degrees on WGS 84.
    Point {
        /// North of the equator.
        latitude: f64,
        /// East of Greenwich.
        longitude: f64,
    },
    /// In degrees. A west that is greater than the east crosses the 180th meridian.
    Box(Crop),
    /// The land round a vector file, which is drawn on it.
    File(PathBuf),
}

/// Longitudes and latitudes. The eastern side runs on past 180° if it must.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Region {
    pub min: DVec2,
    pub max: DVec2,
}

impl FromStr for Place {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers: Option<Vec<f64>> =
            text.split(',').map(|part| part.trim().parse().ok()).collect();
        match numbers.as_deref() {
            Some(&[latitude, longitude]) => Ok(Self::Point { latitude, longitude }),
            Some(&[west, south, east, north]) => Ok(Self::Box(Crop { west, south, east, north })),
            _ if Path::new(text).is_file() => Ok(Self::File(text.into())),
            _ => Err(Error::Request(format!(
                "`{text}` is no file; give LAT,LON such as 46.55,7.98, or WEST,SOUTH,EAST,NORTH, or a \
                 vector file"
            ))),
        }
    }
}

impl Place {
    /// `radius` is in kilometres.
    pub(crate) fn region(&self, radius: Option<f64>) -> Result<Region> {
        let refusal = |why: &str| Error::Request(why.into());
        if radius.is_some_and(|radius| !(radius > 0.0 && radius.is_finite())) {
            return Err(refusal("--radius must be kilometres above 0"));
        }
        let own = match self {
            &Self::Point { latitude, longitude } => {
                let point =
                    Crop { west: longitude, south: latitude, east: longitude, north: latitude };
                Region::of(point)?
                    .at_least(2.0 * radius.map_or(USUAL_RADIUS, |radius| 1000.0 * radius))
            }
            Self::Box(sides) => Region::of(*sides)?,
            Self::File(path) => {
                let extent = Extent::of(path)?;
                if !extent.is_in_degrees {
                    return Err(Error::Request(format!(
                        "{}: it does not say where on Earth it lies; give it a .prj, or save it in degrees",
                        path.display()
                    )));
                }
                Region::of(extent.with_margin())?
            }
        };
        let region = own.at_least(LEAST_SIDE.max(2000.0 * radius.unwrap_or(0.0)));
        let side = region.metres().max_element();
        if side > MOST_SIDE * 1.001 {
            return Err(Error::Request(format!(
                "the place is {:.0} km across, and the limit is {:.0} km; ask for less land",
                side / 1000.0,
                MOST_SIDE / 1000.0
            )));
        }
        if region.min.y < -MOST_LATITUDE || region.max.y > MOST_LATITUDE {
            return Err(refusal("land within a degree of a pole cannot be fetched"));
        }
        Ok(region)
    }
}

impl Region {
    fn of(Crop { west, south, east, north }: Crop) -> Result<Self> {
        let are_angles = [west, east].iter().all(|side| side.abs() <= 360.0);
        if !(are_angles && -90.0 <= south && south <= north && north <= 90.0) {
            return Err(Error::Request(
                "these are not degrees; a point is LAT,LON, and a box is WEST,SOUTH,EAST,NORTH"
                    .into(),
            ));
        }
        let width = east - west + if east < west { 360.0 } else { 0.0 };
        let west = west - 360.0 * ((west + 180.0) / 360.0).floor();
        Ok(Self { min: DVec2::new(west, south), max: DVec2::new(west + width, north) })
    }

    /// Its width and height at its middle.
    pub fn metres(self) -> DVec2 {
        (self.max - self.min) * self.metres_per_degree()
    }

    /// The land that is drawn round it.
    pub fn surroundings(self, to_the_horizon: bool) -> Self {
        let reach = if to_the_horizon { HORIZON } else { SURROUNDINGS };
        let reach = (reach / self.metres_per_degree()).min(DVec2::splat(MOST_REACH));
        let (min, max) = (self.min - reach, self.max + reach);
        Self {
            min: min.with_y(min.y.max(-MOST_LATITUDE)),
            max: max.with_y(max.y.min(MOST_LATITUDE)),
        }
    }

    pub fn grown(self, degrees: DVec2) -> Self {
        Self { min: self.min - degrees, max: self.max + degrees }
    }

    fn at_least(self, metres: f64) -> Self {
        self.grown((metres - self.metres()).max(DVec2::ZERO) / 2.0 / self.metres_per_degree())
    }

    fn metres_per_degree(self) -> DVec2 {
        let latitude = self.min.y.midpoint(self.max.y).clamp(-MOST_LATITUDE, MOST_LATITUDE);
        DVec2::new(latitude.to_radians().cos(), 1.0) * Extent::METRES_PER_DEGREE
    }
}
