//! Evenly spaced places along lines, for hedges, walls and avenues.

use std::collections::BTreeMap;

use glam::DVec2;

use crate::Error;
use crate::error::require;

const MOST_PLACES: f64 = 2e6;
/// Metres across the squares that places are kept in.
const SQUARE: f64 = 64.0;

/// The places that a [`Scatter`](crate::Scatter) takes along some lines.
#[derive(Debug, Clone, PartialEq)]
pub struct Rows {
    /// By row and column: each XZ position, with its line's unit direction.
    squares: BTreeMap<[i64; 2], Vec<(DVec2, DVec2)>>,
}

impl Rows {
    /// About `spacing` metres apart, so that each of `lines` holds a whole number. With a `width` in
    /// metres, a line has a row on either side. The lines are straight between their XZ points.
    pub fn along(lines: &[Vec<DVec2>], spacing: f64, width: f64) -> Result<Self, Error> {
        let length_of =
            |line: &Vec<DVec2>| line.windows(2).map(|ends| ends[0].distance(ends[1])).sum::<f64>();
        let sides: &[f64] = if width > 0.0 { &[-0.5, 0.5] } else { &[0.0] };
        let count = sides.len() as f64 * lines.iter().map(length_of).sum::<f64>() / spacing;
        let requirement = "wide enough to give at most 2,000,000 places";
        require(spacing > 0.0 && count <= MOST_PLACES, "spacing", requirement)?;
        let mut squares = BTreeMap::<_, Vec<_>>::new();
        for line in lines {
            let length = length_of(line);
            let step = length / (length / spacing).round().max(1.0);
            let mut ahead = step / 2.0;
            for ends in line.windows(2) {
                let (heading, leg) = (ends[1] - ends[0]).normalize_and_length();
                while ahead < leg {
                    for side in sides {
                        let position = ends[0] + heading * ahead + heading.perp() * side * width;
                        squares.entry(square_of(position)).or_default().push((position, heading));
                    }
                    ahead += step;
                }
                ahead -= leg;
            }
        }
        Ok(Self { squares })
    }

    /// How many places it has.
    pub fn count(&self) -> usize {
        self.squares.values().map(Vec::len).sum()
    }

    /// Only the places that pass `test`, which is given the position and the heading.
    pub(crate) fn only(mut self, test: impl Fn(DVec2, DVec2) -> bool) -> Self {
        for places in self.squares.values_mut() {
            places.retain(|&(position, heading)| test(position, heading));
        }
        self
    }

    /// Places to a hectare of the squares that have any, which a renderer sizes its work by.
    pub(crate) fn density(&self) -> f64 {
        let hectares = self.squares.len() as f64 * SQUARE * SQUARE / 1e4;
        (self.count() as f64 / hectares.max(1.0)).clamp(1.0, 300.0)
    }

    /// Those from `min` up to but not on `max`.
    pub(crate) fn within(&self, min: DVec2, max: DVec2) -> impl Iterator<Item = (DVec2, DVec2)> {
        let ([north, west], [south, east]) = (square_of(min), square_of(max.max(min)));
        let squares =
            (north..=south).flat_map(move |row| self.squares.range([row, west]..=[row, east]));
        let places = squares.flat_map(|(_, places)| places.iter().copied());
        places.filter(move |(position, _)| position.cmpge(min).all() && position.cmplt(max).all())
    }
}

fn square_of(position: DVec2) -> [i64; 2] {
    [position.y, position.x].map(|metres| (metres / SQUARE).floor() as i64)
}
