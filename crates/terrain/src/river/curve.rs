//! The river's line seen from above.

use std::sync::Arc;

use glam::DVec2;

use super::{Bends, Channel, ease_freedom, even_bends, meandered};
use crate::error::{Error, require};
use crate::scatter::ease;
use crate::spline::{self, spline};
use crate::thread::Knot;
use crate::{Basin, Surface};

/// How far a river that ends dry may run on to a shore, as a share of its length.
const MOST_RUN_ON: f64 = 0.5;
/// Water runs straight down a slope as steep as this.
const STRAIGHT_SLOPE: f64 = 0.45;
/// Widths that it runs into standing water.
const MOUTH_WIDTHS: f64 = 2.0;

/// Evenly spaced XZ positions from source to mouth: at least two, with ground under both ends.
pub(super) struct Line {
    pub positions: Vec<DVec2>,
    /// For each position, the level of the lake that it lies in.
    pub in_lake: Vec<Option<f64>>,
    /// Metres between them.
    pub spacing: f64,
    pub reaches_water: bool,
}

impl Line {
    pub fn through(
        points: &[DVec2],
        channel: &Channel,
        lakes: &[Arc<Basin>],
        ground: &impl Surface,
    ) -> Result<Self, Error> {
        let points = by_spills(points, channel, lakes);
        let line = Self::laid(&points, channel, lakes, ground)?;
        match line.shore_ahead(channel, lakes, ground) {
            Some(shore) => Self::laid(&[&points[..], &[shore]].concat(), channel, lakes, ground),
            None => Ok(line),
        }
    }

    /// The unit direction of flow at a position's index.
    pub fn heading(&self, index: usize) -> DVec2 {
        spline::heading(&self.positions, index)
    }

    fn laid(
        points: &[DVec2],
        channel: &Channel,
        lakes: &[Arc<Basin>],
        ground: &impl Surface,
    ) -> Result<Self, Error> {
        let wanted = (channel.width / 6.0).max(channel.cell / 2.0);
        let (mut positions, mut spacing) = spline::stations(&spline(points), wanted);
        if channel.meander > 0.0 {
            let rooms = rooms(&positions, spacing, channel, lakes, ground);
            let bent = match channel.bends {
                Bends::Wild => wild_bends(points, &positions, &rooms, channel, ground),
                Bends::Even => even_bends::meandering(points, &positions, spacing, channel, &rooms),
            };
            (positions, spacing) = spline::stations(&bent, wanted);
        }

        let heights: Vec<Option<f64>> = positions.iter().map(|&at| ground.height_at(at)).collect();
        let first = heights.iter().position(Option::is_some).unwrap_or(0);
        let last = heights.iter().rposition(Option::is_some).unwrap_or(0);
        require(first < last, "points", "on a curve that crosses the ground")?;
        let lake_at = |index: usize| lake_level(lakes, positions[index], heights[index]?);
        let is_wet = |index: &usize| {
            heights[*index].is_some_and(|it| it <= channel.water_level) && lake_at(*index).is_none()
        };
        let shore = (first..=last).skip_while(is_wet).find(is_wet);
        // The channel runs on through the shallows, or a bar would close its mouth.
        let is_deep = |index: &usize| {
            heights[*index].is_none_or(|it| it <= channel.water_level - channel.depth)
        };
        let mouth = (MOUTH_WIDTHS * channel.width / spacing) as usize;
        let end = shore.map_or(last, |shore| {
            let furthest = last.min(shore.saturating_add(mouth));
            (shore..furthest)
                .find(|index| is_deep(&(index + 1)) || !is_wet(&(index + 1)))
                .unwrap_or(furthest)
        });

        // Of a lake at either end, it keeps only the stretch in which the two waters mingle.
        let is_ashore = |index: &usize| lake_at(*index).is_none();
        let ashore = (first..=end).find(is_ashore).zip((first..=end).rfind(is_ashore));
        let (first, end) = ashore.map_or((first, end), |(leaves, enters)| {
            (first.max(leaves.saturating_sub(mouth)), end.min(enters.saturating_add(mouth)))
        });
        Ok(Self {
            in_lake: (first..=end).map(lake_at).collect(),
            reaches_water: is_wet(&end) || lake_at(end).is_some(),
            positions: positions[first..=end].to_vec(),
            spacing,
        })
    }

    /// A place just inside the nearest water ahead of a line that ends dry.
    fn shore_ahead(
        &self,
        channel: &Channel,
        lakes: &[Arc<Basin>],
        ground: &impl Surface,
    ) -> Option<DVec2> {
        const STEPS: u32 = 128;
        if self.reaches_water || channel.water_level.is_infinite() && lakes.is_empty() {
            return None;
        }
        let last = self.positions.len() - 1;
        let (end, heading) = (self.positions[last], self.heading(last));
        let (length, brink) = (self.spacing * last as f64, ground.height_at(end)?);
        let furthest = 10.0 * channel.width + 0.25 * length;
        let ways = [0.0, 20.0, -20.0, 40.0, -40.0, 60.0, -60.0, 80.0, -80.0]
            .map(|degrees: f64| DVec2::from_angle(degrees.to_radians()).rotate(heading));
        let is_wet = |at: DVec2| {
            ground.height_at(at).is_some_and(|height| {
                height <= channel.water_level
                    || lake_level(lakes, at, height).is_some_and(|level| level < brink)
            })
        };
        let is_near =
            |step: &u32| furthest * f64::from(*step) / f64::from(STEPS) <= MOST_RUN_ON * length;
        (1..=STEPS).take_while(is_near).find_map(|step| {
            let places =
                ways.map(|way| (way, end + way * furthest * f64::from(step) / f64::from(STEPS)));
            let (way, shore) = places.into_iter().find(|&(_, at)| is_wet(at))?;
            Some(shore + way * channel.width)
        })
    }
}

/// For each of `positions`, which are `spacing` metres apart, from 0 to 1: how far the ground lets it bend.
fn rooms(
    positions: &[DVec2],
    spacing: f64,
    channel: &Channel,
    lakes: &[Arc<Basin>],
    ground: &impl Surface,
) -> Vec<f64> {
    let (last, width) = (positions.len() - 1, channel.width);
    let room = |index: usize| {
        let (at, heading) = (positions[index], spline::heading(positions, index));
        let rise =
            |way: DVec2| Some((ground.height_at(at + way)? - ground.height_at(at - way)?).abs());
        let slope =
            rise(heading * 2.0 * width)?.max(rise(heading.perp() * 2.0 * width)?) / (4.0 * width);
        let is_free = index > 0 && index < last && !lakes.iter().any(|lake| lake.covers(at));
        is_free.then(|| 1.0 - ease(slope / STRAIGHT_SLOPE))
    };
    let mut rooms = Vec::from_iter((0..=last).map(|index| room(index).unwrap_or(0.0)));
    // A bend opens and closes gradually.
    for _ in 0..2 {
        for index in 1..=last {
            rooms[index] = rooms[index].min(rooms[index - 1] + spacing / (4.0 * width));
        }
        rooms.reverse();
    }
    rooms
}

/// The line of `positions` after its bends have grown. It still passes through `points`.
fn wild_bends(
    points: &[DVec2],
    positions: &[DVec2],
    rooms: &[f64],
    channel: &Channel,
    ground: &impl Surface,
) -> Vec<DVec2> {
    let knot = |(&position, &room): (&DVec2, &f64)| {
        let is_pinned = points.iter().any(|point| point.distance(position) < channel.width);
        let height = ground.height_at(position).unwrap_or_default();
        Knot {
            position,
            width: channel.width,
            height,
            freedom: if is_pinned { 0.0 } else { ease(room) },
        }
    };
    let mut knots = Vec::from_iter(positions.iter().zip(rooms).map(knot));
    ease_freedom(&mut knots);
    let bent = meandered(&knots, channel.meander, channel.seed, ground);
    spline(&Vec::from_iter(bent.iter().map(|knot| knot.position)))
}

/// The level of the lake over ground that is `height` metres high at `position`.
fn lake_level(lakes: &[Arc<Basin>], position: DVec2, height: f64) -> Option<f64> {
    lakes.iter().find(|lake| height < lake.level() && lake.covers(position)).map(|it| it.level())
}

/// `points`, led out of each brimming lake where it spills, unless that is far out of their way.
fn by_spills(points: &[DVec2], channel: &Channel, lakes: &[Arc<Basin>]) -> Vec<DVec2> {
    let mut led = vec![points[0]];
    for pair in points.windows(2) {
        let (from, to) = (pair[0], pair[1]);
        let left = lakes.iter().find(|lake| lake.covers(from) && !lake.covers(to));
        led.extend(left.and_then(|left| left.spill()).filter(|&spill| {
            let legs = [from, to].map(|it| it.distance(spill));
            legs[0].min(legs[1]) > channel.width
                && legs[0] + legs[1] < 1.6 * from.distance(to) + 4.0 * channel.width
        }));
        led.push(to);
    }
    led
}
