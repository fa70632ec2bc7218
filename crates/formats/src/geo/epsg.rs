//! The EPSG dataset, as `xtask/epsg.py` writes it. Angles are degrees, and lengths metres.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use flate2::read::GzDecoder;
use serde::Deserialize;

use super::system::Shift;

/// Each table is by EPSG's code.
#[derive(Deserialize, Default)]
pub(super) struct Dataset {
    pub systems: BTreeMap<u16, SystemEntry>,
    pub conversions: BTreeMap<u16, Conversion>,
    pub datums: BTreeMap<u16, DatumEntry>,
    /// The radius, and the inverse flattening.
    pub ellipsoids: BTreeMap<u16, [f64; 2]>,
    /// Metres in the unit of each vertical system.
    pub height_units: BTreeMap<u16, f64>,
}

#[derive(Deserialize)]
pub(super) struct SystemEntry {
    pub datum: u16,
    /// A geographic system has none.
    pub conversion: Option<u16>,
    pub unit: f64,
    /// Their directions, unless those are east and north.
    #[serde(default)]
    pub axes: String,
    pub height_unit: Option<f64>,
    /// Files go on using such codes.
    #[serde(default)]
    pub is_withdrawn: bool,
}

/// A projection, which many systems may share.
#[derive(Deserialize)]
pub(super) struct Conversion {
    pub method: String,
    /// Their names are as [`plain`](super::units::plain) leaves them.
    pub parameters: BTreeMap<String, f64>,
}

#[derive(Deserialize)]
pub(super) struct DatumEntry {
    /// EPSG's own and then others', as [`plain`](super::units::plain) leaves them, with "plus" for `+`.
    pub names: Vec<String>,
    pub ellipsoid: u16,
    pub meridian: f64,
    pub shifts: Vec<ShiftEntry>,
    pub is_withdrawn: bool,
}

/// One way from a datum to WGS 84.
#[derive(Deserialize)]
pub(super) struct ShiftEntry {
    pub numbers: Shift,
    pub accuracy: f64,
    /// The west, south, east and north of where it holds.
    pub area: [f64; 4],
}

pub(super) static DATASET: LazyLock<Dataset> = LazyLock::new(|| {
    let packed = GzDecoder::new(&include_bytes!("../../data/epsg.json.gz")[..]);
    let text = std::io::read_to_string(packed).unwrap_or_default();
    serde_json::from_str(&text).unwrap_or_default()
});
