//! A position on the map, in metres or in degrees.

use glam::{DVec2, UVec2};
use tarnfall_formats::{Georeference, Reprojection};
use tarnfall_terrain::Grid;

use crate::schema::macros::{any_of, keys};
use crate::schema::values::{Elevation, Longitude, MapPoint};

any_of! {
    /// Where something is, as a key gives it.
    #[derive(Copy)]
    pub enum Place
    expecting "expected [x, z] in metres, or { lat = …, lon = … } in degrees" {
        /// X and Z.
        Metres(MapPoint),
        /// On the globe.
        Degrees(Degrees),
    }
}

keys! {
    /// A place on WGS 84, or on the terrain's own body if that is not the Earth.
    #[derive(Copy)]
    pub struct Degrees {
        /// North of the equator.
        #[key(unit = "°", required = true)]
        pub lat: Elevation,
        /// East of Greenwich.
        #[key(unit = "°", required = true)]
        pub lon: Longitude,
    }
}

impl From<DVec2> for Place {
    fn from(metres: DVec2) -> Self {
        Self::Metres(metres.into())
    }
}

/// A terrain's grid and its coordinates, if it has any: all that it takes to find a [`Place`].
#[derive(Debug, Clone, PartialEq)]
pub struct Chart {
    pub(crate) grid: Grid,
    pub(crate) georeference: Option<Georeference>,
}

impl Chart {
    pub(crate) fn grid(&self) -> Grid {
        self.grid
    }

    pub(crate) fn new(grid: Grid, georeference: Option<&Georeference>) -> Self {
        Self { grid, georeference: georeference.cloned() }
    }

    /// X and Z in metres. Degrees are measured from the terrain's centre, and metres stay as they
    /// are. Fails, saying why, if it is in degrees and the terrain does not say where it lies.
    pub fn locate(&self, place: Place) -> Result<DVec2, &'static str> {
        let Degrees { lat, lon } = match place {
            Place::Metres(at) => return Ok(at.into()),
            Place::Degrees(degrees) => degrees,
        };
        let link = self.to_degrees().ok_or(
            "the terrain has no coordinates, so a latitude and a longitude cannot be found on it; \
             give [x, z] in metres",
        )?;
        let sample = link.to_sample(DVec2::new(lon.into(), lat.into()));
        sample.map(|it| self.grid.position_of(it)).ok_or("this is far from the terrain")
    }

    /// The degrees at X and Z metres from the terrain's centre, if it says where it lies.
    pub fn degrees_at(&self, position: DVec2) -> Option<Degrees> {
        let at = self.to_degrees()?.to_coordinates(self.grid.sample_at(position))?;
        let longitude = (at.x + 180.0).rem_euclid(360.0) - 180.0;
        Some(Degrees { lat: Elevation::nearest(at.y), lon: Longitude::nearest(longitude) })
    }

    /// Degrees clockwise from −Z to true north at `position`; 0 if that is not known.
    pub fn north_at(&self, position: DVec2) -> f64 {
        let here = || {
            let link = self.to_degrees()?;
            let at = link.to_coordinates(self.grid.sample_at(position))?;
            let [from, to] = [at, at + DVec2::Y * 1e-4].map(|it| link.to_sample(it));
            let way = (to? - from?) * self.grid.cell_size();
            Some(way.x.atan2(-way.y).to_degrees())
        };
        here().or_else(|| self.georeference.as_ref()?.north(self.samples())).unwrap_or(0.0)
    }

    pub(crate) fn samples(&self) -> UVec2 {
        self.grid.cells() + 1
    }

    pub(crate) fn to_degrees(&self) -> Option<Reprojection> {
        let place =
            self.georeference.as_ref().filter(|georeference| georeference.system().is_placed())?;
        Reprojection::new(place, self.samples(), &place.degrees()).ok()
    }
}
