//! Values that cannot be out of their range.

use std::str::FromStr;

use glam::{DVec2, DVec3, Vec3};
use serde::{Deserialize, Serialize, Serializer};
use tarnfall_landscape::srgb;

use super::model::{KeyType, ValueType};

/// A key that is one of a few words.
pub trait Choice: Copy + Send + Sync + 'static {
    /// Each of them.
    const ALL: &[Self];

    /// As a scene file spells it.
    fn name(self) -> &'static str;
}

/// A key that is a number within a range.
pub trait Numeric: Copy + Into<f64> {
    /// Fails, saying what was expected, if `value` is out of the range.
    fn checked(value: f64) -> Result<Self, String>;
}

macro_rules! ranged {
    ($name:ident, $least:expr, $most:expr, $expected:literal) => {
        #[doc = concat!("It is ", $expected, ".")]
        #[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
        #[serde(try_from = "f64")]
        pub struct $name(pub(crate) f64);

        impl $name {
            /// The nearest to `value` that is in range; for NaN, the least.
            pub const fn nearest(value: f64) -> Self {
                Self(value.max($least).min($most))
            }
        }

        impl Default for $name {
            fn default() -> Self {
                Self::nearest(0.0)
            }
        }

        impl Numeric for $name {
            fn checked(value: f64) -> Result<Self, String> {
                let refusal = || format!("expected {}, found {value}", $expected);
                ($least..=$most).contains(&value).then_some(Self(value)).ok_or_else(refusal)
            }
        }

        impl KeyType for $name {
            fn value_type() -> ValueType {
                ValueType::Number { range: [$least, $most], is_whole: false }
            }
        }

        impl TryFrom<f64> for $name {
            type Error = String;
            fn try_from(value: f64) -> Result<Self, String> {
                Self::checked(value)
            }
        }

        impl From<$name> for f64 {
            fn from(value: $name) -> f64 {
                value.0
            }
        }

        impl From<$name> for Option<f64> {
            fn from(value: $name) -> Self {
                Some(value.0)
            }
        }

        impl From<$name> for Option<f32> {
            fn from(value: $name) -> Self {
                Some(value.into())
            }
        }

        impl From<$name> for f32 {
            fn from(value: $name) -> f32 {
                value.0 as f32
            }
        }
    };
}

ranged!(Number, -1e12, 1e12, "a number within ±1e12");
ranged!(Amount, 0.0, 1e12, "a number from 0 to 1e12");
ranged!(Positive, 1e-6, 1e9, "a number from 0.000001 to 1e9");
ranged!(Share, 0.0, 1.0, "a number from 0 to 1");
ranged!(SunSize, 0.0, 45.0, "from 0 to 45 degrees");
ranged!(Elevation, -90.0, 90.0, "degrees from -90 to 90");
ranged!(Longitude, -360.0, 360.0, "degrees from -360 to 360");
ranged!(TextSize, 1.0, 200.0, "from 1 to 200");
ranged!(Seconds, 0.01, 36_000.0, "from 0.01 to 36,000 seconds");
ranged!(Dpi, 1.0, 20_000.0, "from 1 to 20,000 pixels to the inch");
ranged!(FieldOfView, 0.01, 179.0, "degrees from 0.01 to 179");

/// A list of exactly `N` values; serde's arrays ignore any more.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(try_from = "Vec<T>", bound = "T: Deserialize<'de>")]
pub struct List<T, const N: usize>(pub [T; N]);

impl<T, const N: usize> TryFrom<Vec<T>> for List<T, N> {
    type Error = String;
    fn try_from(values: Vec<T>) -> Result<Self, String> {
        let refusal = |values: Vec<T>| format!("expected {N} values, found {}", values.len());
        values.try_into().map(Self).map_err(refusal)
    }
}

impl<T: Default + Copy, const N: usize> Default for List<T, N> {
    fn default() -> Self {
        Self([T::default(); N])
    }
}

impl<T: KeyType, const N: usize> KeyType for List<T, N> {
    fn value_type() -> ValueType {
        ValueType::Tuple(T::value_type().into(), N)
    }
}

impl<T: Serialize, const N: usize> Serialize for List<T, N> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(&self.0)
    }
}

/// X, Y and Z in metres.
pub type Point = List<Number, 3>;
/// X and Z in metres.
pub type MapPoint = List<Number, 2>;

/// Converts a list to a vector, and a vector to the nearest list that is in range.
macro_rules! vector {
    ($list:ty, $part:ty, $vector:ty) => {
        impl From<$list> for $vector {
            fn from(list: $list) -> Self {
                Self::from_array(list.0.map(Into::into))
            }
        }

        impl From<$vector> for $list {
            fn from(vector: $vector) -> Self {
                Self(vector.to_array().map(|part| <$part>::nearest(part.into())))
            }
        }
    };
}

vector!(Point, Number, DVec3);
vector!(MapPoint, Number, DVec2);
vector!(List<Amount, 3>, Amount, Vec3);

/// Linear red, green and blue. A key may also give it as `"#rrggbb"`, which is sRGB.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Rgb(pub List<Amount, 3>);

impl Rgb {
    /// As sRGB bytes, opaque. Light past 1 is cut off.
    pub fn bytes(self) -> [u8; 4] {
        srgb::encode(self.into())
    }
}

impl KeyType for Rgb {
    fn value_type() -> ValueType {
        ValueType::Color
    }
}

impl FromStr for Rgb {
    type Err = String;

    /// From `#rrggbb`, `#rgb`, `white` or `black`.
    fn from_str(text: &str) -> Result<Self, String> {
        let digits = match text.trim().to_ascii_lowercase().as_str() {
            "white" => "ffffff".into(),
            "black" => "000000".into(),
            short if short.len() == 4 && short.starts_with('#') => {
                short.chars().skip(1).flat_map(|it| [it; 2]).collect()
            }
            other => other.strip_prefix('#').unwrap_or(other).to_owned(),
        };
        let is_hex = digits.len() == 6 && digits.bytes().all(|it| it.is_ascii_hexdigit());
        let value = u32::from_str_radix(&digits, 16).ok().filter(|_| is_hex);
        let value = value
            .ok_or_else(|| format!("expected a colour such as \"#d7263d\", found `{text}`"))?;
        Ok(srgb::decode((value << 8).to_be_bytes()).into())
    }
}

impl TryFrom<toml::Value> for Rgb {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        match value {
            toml::Value::String(text) => text.parse(),
            list => List::deserialize(list).map(Self).map_err(|error| error.message().into()),
        }
    }
}

impl From<Rgb> for Vec3 {
    fn from(color: Rgb) -> Self {
        color.0.into()
    }
}

impl From<Vec3> for Rgb {
    fn from(linear: Vec3) -> Self {
        Self(linear.into())
    }
}

/// `[least, most]`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "List<Amount, 2>", into = "[f64; 2]")]
pub struct Interval {
    pub(crate) least: f64,
    pub(crate) most: f64,
}

impl Interval {
    /// The value `share` of the way from the least to the most.
    pub fn at(self, share: f64) -> f64 {
        self.least + (self.most - self.least) * share
    }
}

impl KeyType for Interval {
    fn value_type() -> ValueType {
        List::<Amount, 2>::value_type()
    }
}

impl TryFrom<List<Amount, 2>> for Interval {
    type Error = &'static str;
    fn try_from(List([Amount(least), Amount(most)]): List<Amount, 2>) -> Result<Self, Self::Error> {
        (least <= most).then_some(Self { least, most }).ok_or("expected the smaller value first")
    }
}

impl From<Interval> for [f64; 2] {
    fn from(interval: Interval) -> Self {
        [interval.least, interval.most]
    }
}

/// A file as a scene names it: from the scene file's folder, or among a world's attachments.
///
/// A key of this type has its file kept safe from outputs, and in worlds once it has been read.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Default, Serialize, Deserialize)]
#[serde(from = "String")]
pub struct FileName {
    #[serde(rename = "$file")]
    name: String,
}

impl FileName {
    /// As it is written.
    pub fn as_str(&self) -> &str {
        &self.name
    }

    /// Its last part as words, without its ending.
    pub(crate) fn title(&self) -> String {
        let file = self.name.rsplit(['/', '\\']).next().unwrap_or_default();
        let words = file.rsplit_once('.').map_or(file, |(stem, _)| stem).replace(['_', '-'], " ");
        words.chars().take(1).flat_map(char::to_uppercase).chain(words.chars().skip(1)).collect()
    }
}

impl KeyType for FileName {
    fn value_type() -> ValueType {
        ValueType::File
    }
}

impl<T: Into<String>> From<T> for FileName {
    fn from(name: T) -> Self {
        Self { name: name.into() }
    }
}
