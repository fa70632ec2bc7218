//! How a slider for a key runs.

use std::ops::RangeInclusive;

/// How a slider runs. A number that is typed may lie past its ends.
#[derive(Debug, Clone, PartialEq)]
pub enum Scale {
    /// Evenly.
    Linear(RangeInclusive<f64>),
    /// For lengths, which may be any size.
    Log(RangeInclusive<f64>),
    /// By whole numbers.
    Whole(RangeInclusive<f64>),
    /// Without ends, by this much for each point that the pointer moves.
    Open(f64),
}

/// What sliders and first values are in proportion to.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LandSize {
    /// Metres between samples.
    pub cell: f64,
    /// Metres along the longer side.
    pub width: f64,
    /// Metres from the lowest ground to the highest.
    pub relief: f64,
    /// The height of the lowest ground, in metres.
    pub lowest: f64,
}

impl LandSize {
    /// For a height on this land.
    pub fn heights(self) -> Scale {
        let relief = self.relief.max(0.05 * self.width);
        Scale::Linear(self.lowest - 0.1 * relief..=self.lowest + 1.1 * relief)
    }

    /// For a length on the map, from a cell to all of it.
    pub fn lengths(self) -> Scale {
        Scale::Log(self.cell..=self.width)
    }

    /// For metres that are added, up to `share` of its width.
    pub(crate) fn rise(self, share: f64) -> Scale {
        Scale::Linear(0.0..=share * self.width)
    }

    /// For metres that are added or taken.
    pub(crate) fn rise_or_fall(self) -> Scale {
        Scale::Linear(-self.width / 4.0..=self.width / 4.0)
    }
}

/// To two significant digits, so that it reads well and can be typed back exactly.
pub fn rounded(value: f64) -> f64 {
    format!("{value:.1e}").parse().unwrap_or(value)
}
