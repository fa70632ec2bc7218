/// A time of year. In the tropics, winter is the dry season.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Season {
    Spring,
    #[default]
    Summer,
    Autumn,
    Winter,
}

impl Season {
    /// That on a `day` of the year, from 0, at `latitude` degrees north.
    pub fn on(day: f64, latitude: f64) -> Self {
        match northern_day(day, latitude) {
            80.0..152.0 => Self::Spring,
            152.0..265.0 => Self::Summer,
            265.0..325.0 => Self::Autumn,
            _ => Self::Winter,
        }
    }

    /// The [`Climate::cold`](crate::Climate::cold) of a `day` of the year, from 0, at `latitude` degrees north. Snow lags the sun.
    pub fn cold_on(day: f64, latitude: f64) -> f64 {
        0.5 + 0.5 * (std::f64::consts::TAU * (northern_day(day, latitude) - 35.0) / 365.25).cos()
    }

    /// Its usual [`Climate::cold`](crate::Climate::cold).
    pub fn cold(self) -> f64 {
        match self {
            Self::Spring => 0.5,
            Self::Summer => 0.04,
            Self::Autumn => 0.28,
            Self::Winter => 1.0,
        }
    }
}

fn northern_day(day: f64, latitude: f64) -> f64 {
    (day + if latitude < 0.0 { 182.6 } else { 0.0 }).rem_euclid(365.25)
}
