//! GeoTIFF's keys, which are also how a saved world keeps its coordinate system.

use std::collections::BTreeMap;

pub(super) const USER_DEFINED: u16 = 32_767;
/// GDAL and ArcGIS both read well-known text that follows this in a citation.
pub(super) const TEXT_PREFIX: &str = "ESRI PE String = ";
const DOUBLES_TAG: u16 = 34_736;
const TEXT_TAG: u16 = 34_737;
/// Of text and of numbers in all, since a key points to its own with 16 bits.
const MAX_LENGTH: usize = 60_000;

/// The keys that are read or written here.
#[derive(Clone, Copy)]
pub(crate) enum Key {
    ModelType = 1024,
    RasterType = 1025,
    Citation = 1026,
    GeographicCode = 2048,
    GeographicCitation = 2049,
    DatumCode = 2050,
    MeridianCode = 2051,
    AngleUnit = 2054,
    AngleUnitSize = 2055,
    EllipsoidCode = 2056,
    Radius = 2057,
    PolarRadius = 2058,
    InverseFlattening = 2059,
    Meridian = 2061,
    Shift = 2062,
    ProjectedCode = 3072,
    ProjectedCitation = 3073,
    ProjectionCode = 3074,
    Method = 3075,
    LinearUnit = 3076,
    LinearUnitSize = 3077,
    FirstParallel = 3078,
    SecondParallel = 3079,
    Longitude = 3080,
    Latitude = 3081,
    Easting = 3082,
    Northing = 3083,
    FalseOriginLongitude = 3084,
    FalseOriginLatitude = 3085,
    FalseOriginEasting = 3086,
    FalseOriginNorthing = 3087,
    CentreLongitude = 3088,
    CentreLatitude = 3089,
    CentreEasting = 3090,
    CentreNorthing = 3091,
    Scale = 3092,
    CentreScale = 3093,
    Azimuth = 3094,
    PoleLongitude = 3095,
    Skew = 3096,
    VerticalCode = 4096,
    VerticalUnit = 4099,
}

#[derive(Debug, Clone, PartialEq)]
enum Value {
    Code(u16),
    Numbers(Vec<f64>),
    Text(String),
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct GeoKeys(BTreeMap<u16, Value>);

/// Keys as a file stores them.
#[derive(Default)]
pub(crate) struct Directory {
    /// Each is a key, the tag that holds its value or 0, a count, and the value or its offset.
    pub entries: Vec<[u16; 4]>,
    pub doubles: Vec<f64>,
    pub text: Vec<u8>,
}

impl GeoKeys {
    /// Leaves out any key that points at nothing.
    pub fn of(directory: &Directory) -> Self {
        let mut room = MAX_LENGTH;
        let value = |&[key, tag, count, at]: &[u16; 4]| {
            let (start, end) = (usize::from(at), usize::from(at) + usize::from(count));
            room = room.checked_sub(usize::from(count) + 1)?;
            let value = match tag {
                0 => Value::Code(at),
                DOUBLES_TAG => {
                    let numbers = directory.doubles.get(start..end)?;
                    let is_sound =
                        !numbers.is_empty() && numbers.iter().all(|number| number.is_finite());
                    Value::Numbers(is_sound.then(|| numbers.to_vec())?)
                }
                TEXT_TAG => {
                    let text = directory.text.get(start..end.min(directory.text.len()))?;
                    Value::Text(printable(text.strip_suffix(b"|").unwrap_or(text)))
                }
                _ => return None,
            };
            (key != 0).then_some((key, value))
        };
        Self(directory.entries.iter().filter_map(value).collect())
    }

    pub fn directory(&self) -> Directory {
        let mut stored = Directory::default();
        for (&key, value) in &self.0 {
            let (doubles, text) = (stored.doubles.len() as u16, stored.text.len() as u16);
            stored.entries.push(match value {
                Value::Code(code) => [key, 0, 1, *code],
                Value::Numbers(numbers) => {
                    stored.doubles.extend(numbers);
                    [key, DOUBLES_TAG, numbers.len() as u16, doubles]
                }
                Value::Text(words) => {
                    stored.text.extend(words.bytes().chain(*b"|"));
                    [key, TEXT_TAG, words.len() as u16 + 1, text]
                }
            });
        }
        stored
    }

    pub fn get(&self, key: Key) -> Option<u16> {
        match self.0.get(&(key as u16))? {
            Value::Code(code) => Some(*code),
            _ => None,
        }
    }

    /// Its value if that is an EPSG code, and not a sign that other keys spell the thing out.
    pub fn code(&self, key: Key) -> Option<u16> {
        self.get(key).filter(|code| ![0, USER_DEFINED].contains(code))
    }

    pub fn numbers(&self, key: Key) -> &[f64] {
        match self.0.get(&(key as u16)) {
            Some(Value::Numbers(numbers)) => numbers,
            _ => &[],
        }
    }

    /// That of the first of `keys` that has one.
    pub fn number(&self, keys: &[Key]) -> Option<f64> {
        keys.iter().find_map(|&key| self.numbers(key).first().copied())
    }

    pub fn text(&self, key: Key) -> &str {
        match self.0.get(&(key as u16)) {
            Some(Value::Text(text)) => text,
            _ => "",
        }
    }

    pub fn set(&mut self, key: Key, code: u16) {
        self.0.insert(key as u16, Value::Code(code));
    }

    pub fn set_numbers(&mut self, key: Key, numbers: &[f64]) {
        self.0.insert(key as u16, Value::Numbers(numbers.into()));
    }

    pub fn set_text(&mut self, key: Key, text: &str) {
        let bytes = &text.as_bytes()[..text.len().min(MAX_LENGTH / 2)];
        self.0.insert(key as u16, Value::Text(printable(bytes)));
    }

    /// Without what says nothing of the horizontal system: names, heights and the kind of sample.
    pub fn definition(&self) -> Self {
        let mut keys = self.clone();
        keys.truncate(Key::VerticalCode);
        keys.0.retain(|&key, value| match value {
            Value::Text(text) => text.contains(TEXT_PREFIX),
            _ => key != Key::RasterType as u16,
        });
        keys
    }

    /// Leaves out `first` and all that follow it.
    pub fn truncate(&mut self, first: Key) {
        self.0.split_off(&(first as u16));
    }
}

/// A TIFF's text is ASCII.
fn printable(text: &[u8]) -> String {
    let letter = |&byte: &u8| match byte {
        b' '..=b'~' => char::from(byte),
        ..b' ' => ' ',
        _ => '?',
    };
    text.iter().map(letter).collect()
}
