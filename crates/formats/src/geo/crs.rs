//! Coordinate systems, kept as GeoTIFF keys so that an export can repeat them.

const USER_DEFINED: u16 = 32_767;
const ASCII_PARAMETERS: u16 = 34_737;
const FOOT: f64 = 0.3048;
const SURVEY_FOOT: f64 = 1200.0 / 3937.0;

/// The GeoTIFF keys that are read or written here.
#[derive(Clone, Copy)]
pub(crate) enum Key {
    ModelType = 1024,
    RasterType = 1025,
    GeographicCode = 2048,
    ProjectedCode = 3072,
    ProjectedCitation = 3073,
    LinearUnit = 3076,
    VerticalCode = 4096,
    VerticalUnit = 4099,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct GeoKeys {
    /// Each is a key, the tag that holds its value or 0, a count, and the value or its offset.
    pub entries: Vec<[u16; 4]>,
    pub doubles: Vec<f64>,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum MapUnit {
    Degrees,
    /// This many metres.
    Metres(f64),
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Crs {
    pub unit: MapUnit,
    /// Empty if the system is not known.
    pub keys: GeoKeys,
    pub is_guessed: bool,
}

impl GeoKeys {
    pub fn get(&self, key: Key) -> Option<u16> {
        self.entries
            .iter()
            .find(|entry| entry[0] == key as u16 && entry[1] == 0)
            .map(|entry| entry[3])
    }

    pub fn with(mut self, key: Key, value: u16) -> Self {
        self.entries.retain(|entry| entry[0] != key as u16);
        self.entries.push([key as u16, 0, 1, value]);
        self.entries.sort_unstable();
        self
    }

    /// Metres in the unit of height, if the keys tell.
    pub fn vertical_unit(&self) -> Option<f64> {
        let of_datum = match self.get(Key::VerticalCode) {
            Some(5702 | 6360) => Some(SURVEY_FOOT),
            Some(8228) => Some(FOOT),
            _ => None,
        };
        self.get(Key::VerticalUnit).and_then(unit_of_code).or(of_datum)
    }

    /// The same without a vertical system in feet, for heights that are now metres.
    pub fn in_metres(mut self) -> Self {
        if self.vertical_unit().is_some_and(|metres| metres != 1.0) {
            self.entries.retain(|entry| entry[0] < Key::VerticalCode as u16);
        }
        self
    }
}

fn unit_of_code(code: u16) -> Option<f64> {
    match code {
        9001 => Some(1.0),
        9002 => Some(FOOT),
        9003 => Some(SURVEY_FOOT),
        9036 => Some(1000.0),
        _ => None,
    }
}

impl Crs {
    pub fn unknown() -> Self {
        Self { unit: MapUnit::Metres(1.0), keys: GeoKeys::default(), is_guessed: true }
    }

    pub fn wgs84() -> Self {
        Self::of_keys(GeoKeys::default().with(Key::ModelType, 2).with(Key::GeographicCode, 4326))
    }

    pub fn of_keys(keys: GeoKeys) -> Self {
        let stated = keys.get(Key::LinearUnit).and_then(unit_of_code);
        let mut crs = Self {
            unit: MapUnit::Metres(1.0),
            is_guessed: keys.get(Key::ModelType).is_none(),
            keys,
        };
        if crs.keys.get(Key::ModelType) == Some(2) {
            crs.unit = MapUnit::Degrees;
        } else if let Some(metres) = stated.or_else(|| Some(crs.projection()?.to_meter())) {
            crs.unit = MapUnit::Metres(metres);
        } else if let Some((_, wkt)) = crs.keys.text.split_once("ESRI PE String = ") {
            crs.unit = unit_of_wkt(wkt);
        }
        crs
    }

    /// From the well-known text of a `.prj` file.
    pub fn of_wkt(wkt: &str) -> Self {
        let unit = unit_of_wkt(wkt);
        let keys = GeoKeys::default();
        let keys = match (unit, epsg_of_wkt(wkt, unit)) {
            (MapUnit::Degrees, Some(code)) => {
                keys.with(Key::ModelType, 2).with(Key::GeographicCode, code)
            }
            (_, Some(code)) => keys.with(Key::ModelType, 1).with(Key::ProjectedCode, code),
            // GDAL and ArcGIS both read a system that has no code from this citation.
            (_, None) => {
                let is_plain = |letter: &char| (' '..='{').contains(letter);
                let wkt: String = wkt.chars().filter(is_plain).take(8000).collect();
                let text = format!("ESRI PE String = {wkt}|");
                let citation =
                    [Key::ProjectedCitation as u16, ASCII_PARAMETERS, text.len() as u16, 0];
                GeoKeys { entries: vec![citation], text, ..keys }.with(Key::ModelType, USER_DEFINED)
            }
        };
        Self { unit, keys, is_guessed: false }
    }

    pub fn is_known(&self) -> bool {
        self.keys.get(Key::ModelType).is_some()
    }

    pub fn epsg(&self) -> Option<u16> {
        let is_geographic = self.keys.get(Key::ModelType) == Some(2);
        let key = if is_geographic { Key::GeographicCode } else { Key::ProjectedCode };
        self.keys.get(key).filter(|code| (1..USER_DEFINED).contains(code))
    }

    pub fn projection(&self) -> Option<proj4rs::Proj> {
        proj4rs::Proj::from_epsg_code(self.epsg()?).ok()
    }
}

fn unit_of_wkt(wkt: &str) -> MapUnit {
    let wkt = wkt.to_ascii_uppercase();
    if !wkt.contains("PROJCS") && !wkt.contains("PROJCRS") {
        // ArcInfo's older files say `Projection GEOGRAPHIC` and `Units FEET`.
        return match (wkt.contains("GEOG"), wkt.contains("FEET")) {
            (true, _) => MapUnit::Degrees,
            (false, is_feet) => MapUnit::Metres(if is_feet { SURVEY_FOOT } else { 1.0 }),
        };
    }
    let horizontal = wkt.split("VERT").next().unwrap_or_default();
    let factor = horizontal.rsplit("UNIT[").next().and_then(|unit| unit.split([',', ']']).nth(1));
    MapUnit::Metres(factor.and_then(|factor| factor.trim().parse().ok()).unwrap_or(1.0))
}

/// Esri's files carry no codes, so the commonest systems are known by name.
fn epsg_of_wkt(wkt: &str, unit: MapUnit) -> Option<u16> {
    let tail = wkt.trim_end().strip_suffix("]]").and_then(|body| body.rsplit_once("[\"EPSG\","));
    let stated = tail.and_then(|(_, code)| code.trim_matches([' ', '"']).parse().ok());
    let name = wkt.split('"').nth(1).unwrap_or_default();
    let utm = name.strip_prefix("WGS_1984_UTM_Zone_").and_then(|zone| {
        let number: u8 = zone.trim_end_matches(['N', 'S']).parse().ok()?;
        Some(u16::from(number) + if zone.ends_with('S') { 32_700 } else { 32_600 })
    });
    let named = match name {
        "GCS_WGS_1984" | "WGS 84" if unit == MapUnit::Degrees => Some(4326),
        "WGS_1984_Web_Mercator_Auxiliary_Sphere" => Some(3857),
        _ => utm,
    };
    stated.filter(|_| !wkt.contains("VERT")).or(named)
}
