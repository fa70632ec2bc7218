//! A georeference as JSON. Saved worlds hold this, so its keys must not change.

use glam::DAffine2;
use serde::{Deserialize, Serialize};

use super::crs::Crs;
use super::georeference::Georeference;
use super::keys::{Directory, GeoKeys};
use super::system::{Datum, Kind, System};
use crate::Problem;

#[derive(Serialize, Deserialize)]
struct Stored {
    to_map: [f64; 6],
    /// Null for degrees. It counts only if the keys are not understood.
    metres_per_unit: Option<f64>,
    is_guessed: bool,
    keys: Vec<[u16; 4]>,
    /// Null for what is not finite.
    doubles: Vec<Option<f64>>,
    text: String,
}

impl Georeference {
    /// One line of JSON, from which [`Georeference::from_text`] restores it exactly.
    pub fn to_text(&self) -> String {
        let (system, keys) = (&self.crs.system, self.crs.keys.directory());
        let stored = Stored {
            to_map: self.to_map.to_cols_array(),
            metres_per_unit: (!system.is_geographic()).then_some(system.unit),
            is_guessed: self.crs.is_guessed,
            keys: keys.entries,
            doubles: keys.doubles.into_iter().map(Some).collect(),
            text: String::from_utf8_lossy(&keys.text).into(),
        };
        serde_json::json!(stored).to_string()
    }

    /// Reads what [`Georeference::to_text`] wrote.
    pub fn from_text(text: &str) -> Result<Self, Problem> {
        let stored: Stored = serde_json::from_str(text).map_err(|error| {
            Problem::damaged(format!("its georeference is unreadable: {error}"))
        })?;
        let doubles = stored.doubles.iter().map(|double| double.unwrap_or(f64::NAN)).collect();
        let keys = Directory { entries: stored.keys, doubles, text: stored.text.into() };
        let mut crs = Crs { is_guessed: stored.is_guessed, ..Crs::of_keys(GeoKeys::of(&keys)) };
        if let Kind::Local | Kind::Unknown(_) = crs.system.kind {
            match stored.metres_per_unit {
                Some(metres) => crs.system.unit = metres,
                None => crs.system = System::geographic(Datum::UNSTATED),
            }
        }
        Some(Self { to_map: DAffine2::from_cols_array(&stored.to_map), crs })
            .filter(Self::is_sound)
            .ok_or_else(|| Problem::damaged("its georeference has a cell size of zero"))
    }
}
