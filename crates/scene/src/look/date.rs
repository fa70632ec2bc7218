//! The sun's place at a moment, by NREL's algorithm (Reda and Andreas, 2003).

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use solar_positioning::time::JulianDate;
use solar_positioning::{Location, RefractionCorrection, SolarPositions};
use toml::value::{Datetime, Offset};

use crate::schema::{KeyType, ValueType};

/// Seconds by which the Earth's turning lags in the 2020s. Hours of error would not show.
const DELTA_T: f64 = 69.0;

/// A date and a time with its offset from UTC, such as `2026-06-21T18:30:00+02:00`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "toml::Value", into = "String")]
pub struct Moment {
    text: String,
    julian_day: f64,
}

impl Moment {
    /// Whole days since its year began, to within one.
    pub(crate) fn day_of_year(&self) -> f64 {
        const START_OF_2000: f64 = 2_451_544.5;
        (self.julian_day - START_OF_2000).rem_euclid(365.2425).floor()
    }

    /// Degrees clockwise from true north and above the horizon, as the air shows it.
    pub(super) fn sun_seen_from(&self, latitude: f64, longitude: f64) -> Option<[f64; 2]> {
        let time = JulianDate::new(self.julian_day, DELTA_T).ok()?;
        let place = Location { latitude, longitude: (longitude + 180.0).rem_euclid(360.0) - 180.0 };
        let sun = SolarPositions::new()
            .at_from_julian(time, place, 0.0, Some(RefractionCorrection::standard()))
            .ok()?;
        Some([sun.azimuth(), sun.elevation_angle()])
    }
}

impl KeyType for Moment {
    fn value_type() -> ValueType {
        ValueType::Text
    }
}

impl FromStr for Moment {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let Ok(Datetime { date: Some(date), time: Some(time), offset }) = text.trim().parse()
        else {
            return Err(format!(
                "expected a date and a time such as 2026-06-21T18:30:00+02:00, found `{text}`"
            ));
        };
        let minutes_ahead = match offset {
            Some(Offset::Custom { minutes }) => minutes,
            Some(Offset::Z) => 0,
            None => {
                return Err(
                    "the time needs its zone: add Z for UTC, or an offset such as +02:00".into()
                );
            }
        };
        let midnight = JulianDate::from_utc(
            date.year.into(),
            date.month.into(),
            date.day.into(),
            0,
            0,
            0.0,
            DELTA_T,
        );
        let midnight = midnight
            .ok()
            .filter(|_| date.year <= 6000)
            .ok_or("expected a day that exists, before the year 6001")?;
        let minutes =
            60.0 * f64::from(time.hour) + f64::from(time.minute) - f64::from(minutes_ahead);
        let days = (minutes + f64::from(time.second.unwrap_or(0)) / 60.0) / 1440.0;
        Ok(Self { text: text.trim().into(), julian_day: midnight.julian_date() + days })
    }
}

impl TryFrom<toml::Value> for Moment {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        value.as_str().map_or_else(|| value.to_string().parse(), str::parse)
    }
}

impl From<Moment> for String {
    fn from(moment: Moment) -> Self {
        moment.text
    }
}
