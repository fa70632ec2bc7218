//! From values to places on a ramp, and to the legend that explains it.

use glam::Vec3;
use tarnfall_cartography::{Symbol, round_step};
use tarnfall_landscape::srgb;

use super::keys::{ClassesKey, DataKeys, DataRampKey, DataRampName};
use crate::error::{Problem, Result};

const STEPS: usize = 256;
const MOST_CLASSES: usize = 32;
/// The share of the values at each end that a fitted range leaves out, and the most that are sorted to find it.
const OUTLIERS: f64 = 0.01;
const MOST_SORTED: usize = 1 << 16;

pub struct Ramp {
    /// sRGB and alpha, each for an equal part of it.
    pub colors: Vec<[u8; 4]>,
    /// Rising values, at equal steps from its start to its end. With more than two, each step is a class.
    pub stops: Vec<f64>,
    /// Whether its first and its last class have no end.
    is_open: bool,
}

impl Ramp {
    /// One colour between each two `stops`.
    pub fn classed(colors: Vec<[u8; 4]>, stops: Vec<f64>) -> Self {
        Self { colors, stops, is_open: false }
    }

    /// As `keys` ask, for `values`. `table` is their key.
    pub fn of(keys: &DataKeys, table: &str, values: &[f32]) -> Result<Self> {
        let refusal = |key: &str, why: &str| Problem::key(&format!("{table}.{key}"), why);
        let [from, to] =
            keys.range.map_or_else(|| fitted_range(values), |range| range.0.map(f64::from));
        let [low, high] = [from.min(to), from.max(to)];
        if low == high {
            return Err(refusal("range", "expected two different values"));
        }
        let (stops, count) = match &keys.classes {
            None => (vec![low, high], STEPS),
            Some(ClassesKey::Count(count)) => {
                let count = (*count as usize).min(MOST_CLASSES + 1);
                let [low, high] = if keys.range.is_some() {
                    [low, high]
                } else {
                    with_round_classes([low, high], count)
                };
                (
                    Vec::from_iter(
                        (0..=count).map(|step| low + (high - low) * step as f64 / count as f64),
                    ),
                    count,
                )
            }
            Some(ClassesKey::Breaks(breaks)) => {
                let breaks = Vec::from_iter(breaks.iter().map(|own| own.0));
                let (first, last) =
                    (breaks.first().unwrap_or(&low), breaks.last().unwrap_or(&high));
                let width = (last - first).max(high - low) / breaks.len() as f64;
                ([&[first - width], &breaks[..], &[last + width]].concat(), breaks.len() + 1)
            }
        };
        if keys.classes.is_some()
            && !((2..=MOST_CLASSES).contains(&count) && stops.is_sorted_by(|a, b| a < b))
        {
            return Err(refusal(
                "classes",
                "expected from 2 to 32 classes, or the rising values between them",
            ));
        }
        let ramp = keys.ramp.clone().unwrap_or_default();
        if ramp == DataRampKey::Even(Vec::new()) {
            return Err(refusal("ramp", "expected at least one colour"));
        }
        let alpha = (255.0 * keys.opacity.map_or(1.0, f64::from)).round() as u8;
        // A wheel's last class must not come round to its first.
        let steps = if ramp == DataRampKey::Named(DataRampName::Wheel) { count } else { count - 1 };
        let color = |index: usize| {
            let [red, green, blue, _] = color_at(&ramp, index as f64 / steps as f64);
            [red, green, blue, alpha]
        };
        let mut colors = Vec::from_iter((0..count).map(color));
        if from > to {
            colors.reverse();
        }
        Ok(Self { colors, stops, is_open: matches!(keys.classes, Some(ClassesKey::Breaks(_))) })
    }

    /// From 0 to 1, or NaN. A value on a break is in the class above it.
    pub fn place_of(&self, value: f32) -> f32 {
        let step =
            self.stops.partition_point(|stop| *stop as f32 <= value).clamp(1, self.stops.len() - 1)
                - 1;
        let within =
            (f64::from(value) - self.stops[step]) / (self.stops[step + 1] - self.stops[step]);
        ((step as f64 + within.clamp(1e-4, 1.0 - 1e-4)) / (self.stops.len() - 1) as f64) as f32
    }

    pub fn symbol(&self) -> Symbol {
        match self.stops[..] {
            [low, high] => Symbol::ramp(self.colors.clone(), [low, high]),
            [_, ref breaks @ .., _] if self.is_open => {
                Symbol::classes(self.colors.clone(), &[&[f64::NAN], breaks, &[f64::NAN]].concat())
            }
            _ => Symbol::classes(self.colors.clone(), &self.stops),
        }
    }
}

/// With round ends.
fn fitted_range(values: &[f32]) -> [f64; 2] {
    let known = || values.iter().copied().filter(|value| value.is_finite());
    let mut sorted = Vec::from_iter(known().step_by((known().count() / MOST_SORTED) | 1));
    sorted.sort_by(f32::total_cmp);
    let at = |share: f64| {
        sorted
            .get((share * (sorted.len().max(1) - 1) as f64).round() as usize)
            .map_or(0.0, |own| f64::from(*own))
    };
    let ranges = [[at(OUTLIERS), at(1.0 - OUTLIERS)], [at(0.0), at(1.0)]];
    let [low, high] = ranges
        .into_iter()
        .find(|[low, high]| low < high)
        .unwrap_or([at(0.0), at(0.0) + at(0.0).abs().max(1.0)]);
    let step = round_step((high - low) / 8.0);
    [(low / step).floor() * step, (high / step).ceil() * step]
}

/// A range near this one whose `count` classes part at round numbers. The end classes take what lies beyond.
fn with_round_classes([low, high]: [f64; 2], count: usize) -> [f64; 2] {
    let count = count.max(1) as f64;
    let grain = round_step((high - low) / count / 2.0);
    let width = ((high - low) / count / grain).round() * grain;
    let first = ((low.midpoint(high) - width * count / 2.0) / grain).round() * grain;
    [first, first + width * count]
}

fn color_at(ramp: &DataRampKey, share: f64) -> [u8; 4] {
    use DataRampName::*;
    let blended = |colors: &[Vec3]| {
        let place = share * (colors.len() - 1) as f64;
        let (first, next) =
            (colors[place as usize], colors[(place.ceil() as usize).min(colors.len() - 1)]);
        srgb::encode(first.lerp(next, place.fract() as f32))
    };
    let gradient = match ramp {
        DataRampKey::Even(colors) => {
            return blended(&Vec::from_iter(colors.iter().map(|color| (*color).into())));
        }
        DataRampKey::Named(name) => match name {
            Viridis => colorous::VIRIDIS,
            Magma => colorous::MAGMA,
            Inferno => colorous::INFERNO,
            Plasma => colorous::PLASMA,
            Cividis => colorous::CIVIDIS,
            Turbo => colorous::TURBO,
            Greens => colorous::GREENS,
            Blues => colorous::BLUES,
            Reds => colorous::REDS,
            Greys => colorous::GREYS,
            Heat => colorous::YELLOW_ORANGE_RED,
            Spectral => colorous::SPECTRAL,
            RedBlue => colorous::RED_BLUE,
            BrownGreen => colorous::BROWN_GREEN,
            // Cold to the north, and warm to the south.
            Wheel => {
                let colors: [u32; 5] = [0x5B74C4, 0x6DBB8C, 0xF5D76E, 0xDB7A78, 0x5B74C4];
                return blended(&colors.map(|color| srgb::decode((color << 8).to_be_bytes())));
            }
        },
    };
    let [red, green, blue] = gradient.eval_continuous(share).into_array();
    [red, green, blue, u8::MAX]
}
