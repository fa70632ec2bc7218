//! Values that check their own range as they are read.

use glam::{DVec2, DVec3, Vec3};
use serde::Deserialize;

macro_rules! ranged {
    ($(#[$doc:meta])* $name:ident, $range:expr, $expected:literal) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, Default, Deserialize)]
        #[serde(try_from = "f64")]
        pub struct $name(pub f64);

        impl TryFrom<f64> for $name {
            type Error = String;
            fn try_from(value: f64) -> Result<Self, String> {
                let refusal = || format!("expected {}, found {value}", $expected);
                $range.contains(&value).then_some(Self(value)).ok_or_else(refusal)
            }
        }

        impl From<$name> for f64 {
            fn from(value: $name) -> f64 {
                value.0
            }
        }

        impl From<$name> for f32 {
            fn from(value: $name) -> f32 {
                value.0 as f32
            }
        }
    };
}

ranged!(Number, (-1e12..=1e12), "a number within ±1e12");
ranged!(Amount, (0.0..=1e12), "a number from 0 to 1e12");
ranged!(Positive, (1e-6..=1e9), "a number from 0.000001 to 1e9");
ranged!(Share, (0.0..=1.0), "a number from 0 to 1");
ranged!(Elevation, (-90.0..=90.0), "degrees from -90 to 90");
ranged!(FieldOfView, (0.01..=179.0), "degrees from 0.01 to 179");

/// A list of exactly `N` values; serde's arrays ignore any more.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "Vec<T>", bound = "T: Deserialize<'de>")]
pub struct List<T, const N: usize>(pub [T; N]);

impl<T, const N: usize> TryFrom<Vec<T>> for List<T, N> {
    type Error = String;
    fn try_from(values: Vec<T>) -> Result<Self, String> {
        let refusal = |values: Vec<T>| format!("expected {N} values, found {}", values.len());
        values.try_into().map(Self).map_err(refusal)
    }
}

/// X, Y and Z in metres.
pub type Point = List<Number, 3>;
/// X and Z in metres.
pub type MapPoint = List<Number, 2>;
/// Linear red, green and blue.
pub type Rgb = List<Amount, 3>;

impl From<Point> for DVec3 {
    fn from(point: Point) -> Self {
        point.0.map(f64::from).into()
    }
}

impl From<MapPoint> for DVec2 {
    fn from(point: MapPoint) -> Self {
        point.0.map(f64::from).into()
    }
}

impl From<Rgb> for Vec3 {
    fn from(color: Rgb) -> Self {
        color.0.map(f32::from).into()
    }
}

/// `[least, most]`.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "List<Amount, 2>")]
pub struct Interval {
    pub least: f64,
    pub most: f64,
}

impl Interval {
    /// The value `share` of the way from the least to the most.
    pub fn at(self, share: f64) -> f64 {
        self.least + (self.most - self.least) * share
    }
}

impl TryFrom<List<Amount, 2>> for Interval {
    type Error = &'static str;
    fn try_from(List([Amount(least), Amount(most)]): List<Amount, 2>) -> Result<Self, Self::Error> {
        (least <= most).then_some(Self { least, most }).ok_or("expected the smaller value first")
    }
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(untagged, expecting = "expected metres above 0, as one number or as [x, z]")]
pub enum CellSize {
    Square(Positive),
    Oblong(List<Positive, 2>),
}

impl From<CellSize> for DVec2 {
    fn from(size: CellSize) -> Self {
        match size {
            CellSize::Square(both) => Self::splat(both.0),
            CellSize::Oblong(List(sides)) => sides.map(f64::from).into(),
        }
    }
}
