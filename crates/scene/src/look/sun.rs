//! The sun that suits a sky and its land.

use tarnfall_landscape::{Sky, Sun, Zones};
use tarnfall_terrain::Alignment;

use super::date::Moment;
use crate::error::{Problem, Result};
use crate::place::Place;
use crate::schema::macros::keys;
use crate::schema::values::{Amount, Elevation, Longitude, Number, Rgb, SunSize};
use crate::site::Site;

/// Degrees north of land that does not say where it is.
const USUAL_LATITUDE: f64 = 45.0;
/// An image is already exposed for the eye, and a full sun would outshine it.
const IMAGE_SUN_INTENSITY: f32 = 3.0;

keys! {
    /// The sun. Under a night sky it is the moon, and has the defaults of `sky.moon`.
    #[serde(default)]
    #[sets(Sun, usually = Sun::DAY)]
    pub struct SunKeys {
        /// Clockwise from true north.
        #[key(unit = "°", linear = [0.0, 360.0], replaces = &["date"])]
        pub azimuth: Option<Number> => azimuth,
        /// Above the horizon.
        #[key(unit = "°", fitted = "10 to 24, lower over gentler ground", replaces = &["date"])]
        pub elevation: Option<Elevation> => elevation,
        /// Above the air.
        pub color: Option<Rgb> => color,
        /// Its irradiance. With an image for a sky it is 3.
        #[key(log = [0.1, 30.0])]
        pub intensity: Option<Amount> => intensity,
        /// Across its disc. A larger sun casts softer shadows, which widen with distance.
        #[key(unit = "°")]
        pub size: Option<SunSize> => size,
        /// Whether the ground shades itself.
        pub shadows: Option<bool> => shadows,
        /// Hours of its daily circle in each second.
        #[key(unit = "h/s", linear = [0.0, 2.0])]
        pub speed: Number,
        /// Tilts that circle.
        #[key(unit = "°", fitted = "the DEM's, or 45")]
        pub latitude: Option<Elevation>,
        /// With `latitude`, places a date's sun over land that has no coordinates.
        #[key(unit = "°", fitted = "the DEM's")]
        pub longitude: Option<Longitude>,
        /// A moment with its zone, such as `"2026-06-21T18:30:00+02:00"`, in place of `azimuth` and
        /// `elevation`. The sun is NREL's, with refraction, over `camera.stand` or the terrain's
        /// centre.
        pub date: Option<Moment>,
    }
}

/// The sun's way across the sky.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SunPath {
    at_start: Sun,
    /// Hours of the day in a second of the scene's clock.
    speed: f64,
    latitude: f64,
    /// Degrees clockwise from −Z to true north.
    north: f64,
}

impl SunKeys {
    /// A date's sun is that over `observer`, or else over the terrain's centre.
    pub(crate) fn path(
        &self,
        site: &Site<'_>,
        sky: &Sky,
        alignment: Alignment,
        observer: Option<Place>,
    ) -> Result<SunPath> {
        let mut sun = Sun::DAY;
        match sky {
            Sky::Night(_) => sun = Sun::MOON,
            Sky::Image(sky) => {
                sun = sun.towards(sky.image.brightest_direction());
                (sun.azimuth, sun.elevation) =
                    (sun.azimuth + sky.rotation, sun.elevation.max(12.0));
                sun.intensity = IMAGE_SUN_INTENSITY;
            }
            // A raking sun stands about as high as the steeper slopes, so that their lee is in shade.
            _ if self.elevation.is_none() => {
                let shore = site.water_level.unwrap_or(f64::MIN);
                let steep = Zones::slope_exceeded_by(site.terrain, 0.15, shore);
                sun.elevation = (5.0 + 0.55 * steep).clamp(10.0, 24.0);
            }
            _ => {}
        }
        // A wall is lit from the front.
        match alignment {
            Alignment::Xz => {}
            Alignment::Xy => (sun.azimuth, sun.elevation) = (235.0, 30.0),
            Alignment::Yz => (sun.azimuth, sun.elevation) = (145.0, 30.0),
        }
        sun = self.applied_to(sun);
        let chart = site.chart();
        let at = observer
            .filter(|_| self.date.is_some())
            .and_then(|it| chart.locate(it).ok())
            .unwrap_or_default();
        let (north, place) = (chart.north_at(at), chart.degrees_at(at));
        let latitude = self.latitude.or(place.map(|it| it.lat)).map(f64::from);
        if let Some(date) = &self.date {
            let problem = "the terrain has no coordinates, so a date does not tell where its sun is; give `sun.latitude` and `sun.longitude`";
            let place = latitude.zip(self.longitude.or(place.map(|it| it.lon)));
            let seen =
                place.and_then(|(latitude, longitude)| date.sun_seen_from(latitude, longitude.0));
            [sun.azimuth, sun.elevation] = seen.ok_or_else(|| Problem::key("sun.date", problem))?;
        }
        if self.date.is_some() || self.azimuth.is_some() {
            sun.azimuth += north;
        }
        Ok(SunPath {
            at_start: sun,
            speed: self.speed.0,
            latitude: latitude.unwrap_or(USUAL_LATITUDE),
            north,
        })
    }
}

impl SunPath {
    /// Degrees clockwise from true north, as keys give them. A [`Sun`]'s own are from −Z.
    pub fn true_azimuth(&self, sun: &Sun) -> f64 {
        (sun.azimuth - self.north).rem_euclid(360.0)
    }

    /// The solar time from 0 to 24 at which the sun stands as it does `hours` on from the start.
    pub fn hour(&self, hours: f64) -> f64 {
        let (towards, (sine, cosine)) =
            (self.at(0.0, hours).direction(), self.latitude.to_radians().sin_cos());
        12.0 + (-towards.x).atan2(cosine * towards.y + sine * towards.z).to_degrees() / 15.0
    }

    /// At `time` seconds, and `hours` further on.
    pub fn at(&self, time: f64, hours: f64) -> Sun {
        self.at_start.after(self.speed * time + hours, self.latitude)
    }
}
