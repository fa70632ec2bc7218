//! Sizes of paper, and the pixels that fill them.

use std::str::FromStr;

use glam::{DVec2, UVec2};
use serde::{Deserialize, Serialize};

use crate::schema::{KeyType, ValueType};

pub(crate) const MILLIMETRES_IN_AN_INCH: f64 = 25.4;
/// Upright, in millimetres.
const SIZES: [(&str, [f64; 2]); 10] = [
    ("a0", [841.0, 1189.0]),
    ("a1", [594.0, 841.0]),
    ("a2", [420.0, 594.0]),
    ("a3", [297.0, 420.0]),
    ("a4", [210.0, 297.0]),
    ("a5", [148.0, 210.0]),
    ("a6", [105.0, 148.0]),
    ("letter", [215.9, 279.4]),
    ("legal", [215.9, 355.6]),
    ("tabloid", [279.4, 431.8]),
];
const EXPECTED: &str = "expected A0 to A6, letter, legal or tabloid, perhaps with -landscape or -portrait; \
    or a width and a height from 10 to 5000 mm, such as 500x700 or 24x36in";

/// A size of paper, such as `A3`, `A4-landscape` or `500x700`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Paper {
    text: String,
    millimetres: DVec2,
    /// Whether it may be turned to suit what it shows.
    may_turn: bool,
}

/// A picture on paper.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PrintSize {
    /// Across and down.
    pub pixels: UVec2,
    /// Across and down.
    pub millimetres: DVec2,
}

impl PrintSize {
    /// That of so many pixels at `dpi` to the inch.
    pub fn at_dpi(pixels: UVec2, dpi: u16) -> Self {
        Self { pixels, millimetres: pixels.as_dvec2() * MILLIMETRES_IN_AN_INCH / f64::from(dpi) }
    }

    /// Pixels to the inch, as a file states them.
    pub fn dpi(&self) -> u16 {
        (self.pixels_per_millimetre() * MILLIMETRES_IN_AN_INCH).round().max(1.0) as u16
    }

    pub(crate) fn pixels_per_millimetre(&self) -> f64 {
        f64::from(self.pixels.y) / self.millimetres.y
    }
}

impl Paper {
    /// At `dpi`, or with as many pixels on its longer side as `size` has. If it may turn, it lies as that
    /// does, or else on its side if `is_wide`.
    pub fn print(&self, size: Option<UVec2>, dpi: u16, is_wide: bool) -> PrintSize {
        let is_turned = self.may_turn && size.map_or(is_wide, |size| size.x > size.y);
        let millimetres = if is_turned {
            DVec2::new(self.millimetres.y, self.millimetres.x)
        } else {
            self.millimetres
        };
        let density = size.map_or(f64::from(dpi) / MILLIMETRES_IN_AN_INCH, |size| {
            f64::from(size.max_element()) / millimetres.max_element()
        });
        PrintSize {
            pixels: (millimetres * density).round().as_uvec2().max(UVec2::ONE),
            millimetres,
        }
    }
}

impl FromStr for Paper {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let plain = text.trim().to_lowercase();
        let (name, way) = plain.split_once([' ', '-']).unwrap_or((&plain, ""));
        let named = SIZES.iter().find(|(own, _)| *own == name).map(|(_, size)| DVec2::from(*size));
        let measured = || {
            let in_inches = plain.strip_suffix("in").map(|sides| (sides, MILLIMETRES_IN_AN_INCH));
            let (sides, unit) = in_inches.unwrap_or((plain.trim_end_matches("mm"), 1.0));
            let (width, height) = sides.split_once(['x', '×'])?;
            let size = DVec2::new(width.trim().parse().ok()?, height.trim().parse().ok()?) * unit;
            size.to_array().iter().all(|side| (10.0..=5000.0).contains(side)).then_some(size)
        };
        let millimetres = match (named, way.trim()) {
            (Some(size), "" | "portrait") => size,
            (Some(size), "landscape") => DVec2::new(size.y, size.x),
            _ => measured().ok_or(EXPECTED)?,
        };
        Ok(Self { text: text.into(), millimetres, may_turn: named.is_some() && way.is_empty() })
    }
}

impl TryFrom<String> for Paper {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<Paper> for String {
    fn from(paper: Paper) -> Self {
        paper.text
    }
}

impl KeyType for Paper {
    fn value_type() -> ValueType {
        String::value_type()
    }
}
