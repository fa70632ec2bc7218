//! A georeference as JSON. Saved worlds hold this, so its keys must not change.

use glam::DAffine2;
use serde::{Deserialize, Serialize};

use super::{Crs, GeoKeys, Georeference, MapUnit};
use crate::Problem;

#[derive(Serialize, Deserialize)]
struct Stored {
    to_map: [f64; 6],
    /// Null for degrees.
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
        let Crs { unit, keys, is_guessed } = self.crs.clone();
        let stored = Stored {
            to_map: self.to_map.to_cols_array(),
            metres_per_unit: match unit {
                MapUnit::Degrees => None,
                MapUnit::Metres(metres) => Some(metres),
            },
            is_guessed,
            keys: keys.entries,
            doubles: keys.doubles.into_iter().map(Some).collect(),
            text: keys.text,
        };
        serde_json::json!(stored).to_string()
    }

    /// Reads what [`Georeference::to_text`] wrote.
    pub fn from_text(text: &str) -> Result<Self, Problem> {
        let stored: Stored = serde_json::from_str(text).map_err(|error| {
            Problem::damaged(format!("its georeference is unreadable: {error}"))
        })?;
        let doubles = stored.doubles.iter().map(|it| it.unwrap_or(f64::NAN)).collect();
        let crs = Crs {
            unit: stored.metres_per_unit.map_or(MapUnit::Degrees, MapUnit::Metres),
            keys: GeoKeys { entries: stored.keys, doubles, text: stored.text },
            is_guessed: stored.is_guessed,
        };
        Some(Self { to_map: DAffine2::from_cols_array(&stored.to_map), crs })
            .filter(Self::is_sound)
            .ok_or_else(|| Problem::damaged("its georeference has a cell size of zero"))
    }
}
