//! Numbers and lengths as a page prints them.

const FOOT: f64 = 0.3048;
const MILE: f64 = 1609.344;

/// What a page measures in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Units {
    /// Metres and kilometres.
    #[default]
    Metric,
    /// Feet and miles.
    Imperial,
}

/// A unit of length.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Unit {
    /// Such as `km`.
    pub symbol: &'static str,
    /// How long it is.
    pub metres: f64,
}

impl Units {
    /// That of heights.
    pub fn short(self) -> Unit {
        match self {
            Self::Metric => Unit { symbol: "m", metres: 1.0 },
            Self::Imperial => Unit { symbol: "ft", metres: FOOT },
        }
    }

    /// That of distances up to `metres`.
    pub fn suiting(self, metres: f64) -> Unit {
        let long = match self {
            Self::Metric => Unit { symbol: "km", metres: 1000.0 },
            Self::Imperial => Unit { symbol: "mi", metres: MILE },
        };
        if metres >= long.metres { long } else { self.short() }
    }

    /// Such as `2,942 m`.
    pub fn height(self, metres: f64) -> String {
        let unit = self.short();
        format!("{} {}", number((metres / unit.metres).round()), unit.symbol)
    }

    /// Such as `12.4 km`.
    pub fn distance(self, metres: f64) -> String {
        match self.suiting(metres) {
            unit if unit == self.short() => self.height(metres),
            unit => {
                format!("{} {}", number((10.0 * metres / unit.metres).round() / 10.0), unit.symbol)
            }
        }
    }

    /// The word for [`Units::short`].
    pub fn height_word(self) -> &'static str {
        if self == Self::Metric { "metres" } else { "feet" }
    }
}

/// Such as `12,500` or `0.25`.
pub fn number(value: f64) -> String {
    let size = (value.abs() * 1e6).round() / 1e6;
    if size == 0.0 && value.abs() > 1e-12 {
        return format!("{value:.1e}").replace('-', "−");
    }
    let text = size.to_string();
    let (whole, rest) = text.split_at(text.find('.').unwrap_or(text.len()));
    let groups = whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    let sign = if value < 0.0 && size > 0.0 { "−" } else { "" };
    format!("{sign}{}{rest}", Vec::from_iter(groups).join(","))
}

/// The greatest of 1, 2 and 5 times a power of ten that is at most `most`.
pub fn round_step(most: f64) -> f64 {
    let power = 10_f64.powf(most.log10().floor());
    [5.0, 2.0].into_iter().find(|step| step * power <= most).unwrap_or(1.0) * power
}

/// The multiples of `step` from `low` to `high`.
pub fn multiples(step: f64, [low, high]: [f64; 2]) -> impl Iterator<Item = f64> {
    let (first, last) = ((low / step - 1e-9).ceil() as i64, (high / step + 1e-9).floor() as i64);
    (first..=last).map(move |index| index as f64 * step)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lengths_are_worded_in_either_units() {
        assert_eq!([number(12_500.0), number(-0.25)], ["12,500", "−0.25"]);
        assert_eq!(
            [Units::Imperial.height(1000.0), Units::Imperial.distance(5000.0)],
            ["3,281 ft", "3.1 mi"]
        );
        assert_eq!(
            [Units::Metric.distance(640.4), Units::Metric.distance(12_360.0)],
            ["640 m", "12.4 km"]
        );
    }
}
