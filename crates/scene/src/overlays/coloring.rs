//! Colours for features, by the value of a property.

use std::collections::{BTreeMap, BTreeSet};

use crate::schema::rounded;
use crate::schema::values::Rgb;

/// Strong enough to stand out on any ground, and apart from each other.
const DISTINCT: [u32; 8] =
    [0xD7263D, 0x1B64C8, 0xF08A00, 0x7B3FB5, 0x0B8A6B, 0xD6459B, 0x8A5A2B, 0x30343B];
/// From least to most.
const ORDERED: [u32; 5] = [0xFFD966, 0xFB9E3C, 0xEC5B2E, 0xC01F45, 0x6A1266];

fn bytes(color: u32) -> [u8; 4] {
    (color << 8 | 0xFF).to_be_bytes()
}

pub fn distinct(index: usize) -> [u8; 4] {
    bytes(DISTINCT[index % DISTINCT.len()])
}

/// Features that share a colour and a line of the legend.
pub struct Class {
    pub name: String,
    pub color: [u8; 4],
}

pub struct Coloring {
    pub classes: Vec<Class>,
    by_value: BTreeMap<String, usize>,
}

impl Coloring {
    /// With `colors`, only the values listed there have a class. Many numbers are cut into ranges
    /// that hold about as many values each.
    pub fn new(values: BTreeSet<&str>, colors: Option<&BTreeMap<String, Rgb>>) -> Self {
        let number = |value: &&str| {
            Some((value.trim().parse().ok().filter(|it: &f64| it.is_finite())?, value.to_string()))
        };
        let numbers: Option<Vec<(f64, String)>> = values.iter().map(number).collect();
        if let Some(numbers) = numbers.filter(|it| colors.is_none() && it.len() > DISTINCT.len()) {
            return Self::in_ranges(numbers);
        }
        let class = |(index, value): (usize, &str)| {
            let color = colors.map_or(Some(distinct(index)), |it| Some(it.get(value)?.bytes()))?;
            Some(Class { name: value.into(), color })
        };
        let classes = Vec::from_iter(values.into_iter().enumerate().filter_map(class));
        Self {
            by_value: classes.iter().map(|class| class.name.clone()).zip(0..).collect(),
            classes,
        }
    }

    pub fn color_of(&self, value: &str) -> Option<[u8; 4]> {
        Some(self.classes[*self.by_value.get(value)?].color)
    }

    fn in_ranges(mut numbers: Vec<(f64, String)>) -> Self {
        numbers.sort_by(|a, b| a.0.total_cmp(&b.0));
        let quantile = |part: usize| numbers[part * numbers.len() / ORDERED.len()].0;
        let mut limits = Vec::from_iter((1..ORDERED.len()).map(|part| rounded(quantile(part))));
        if !limits.is_sorted_by(|a, b| a < b) {
            limits = (1..ORDERED.len()).map(quantile).collect();
        }
        let name =
            |index: usize| match (index.checked_sub(1).map(|it| limits[it]), limits.get(index)) {
                (Some(low), Some(high)) => format!("{low} to {high}"),
                (Some(low), None) => format!("{low} and over"),
                (None, _) => format!("under {}", limits[0]),
            };
        let class_of = |(number, text): (f64, String)| {
            (text, limits.partition_point(|limit| *limit <= number))
        };
        Self {
            classes: (0..)
                .zip(ORDERED)
                .map(|(index, color)| Class { name: name(index), color: bytes(color) })
                .collect(),
            by_value: numbers.into_iter().map(class_of).collect(),
        }
    }
}
