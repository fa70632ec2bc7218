//! The river's line seen from above.

use glam::DVec2;

use super::Channel;
use crate::Surface;
use crate::error::{Error, require};

const MOST_STATIONS: f64 = 65_536.0;
const CHORDS_PER_SEGMENT: u32 = 64;

/// Evenly spaced XZ positions from source to mouth: at least two, with ground under both ends.
pub(super) struct Line {
    pub positions: Vec<DVec2>,
    /// Metres between them.
    pub spacing: f64,
    pub reaches_water: bool,
}

impl Line {
    pub fn through(
        points: &[DVec2],
        channel: &Channel,
        ground: &impl Surface,
    ) -> Result<Self, Error> {
        let mut points = points.to_vec();
        points.dedup_by(|a, b| a.distance(*b) < 1e-3 * channel.cell);
        require(points.len() >= 2, "points", "in at least two places")?;
        let line = Self::laid(&points, channel, ground)?;
        match line.shore_ahead(channel, ground) {
            Some(shore) => Self::laid(&[&points[..], &[shore]].concat(), channel, ground),
            None => Ok(line),
        }
    }

    /// The unit direction of flow at a position's index.
    pub fn heading(&self, index: usize) -> DVec2 {
        let after = (index + 1).min(self.positions.len() - 1);
        (self.positions[after] - self.positions[index.saturating_sub(1)]).normalize_or(DVec2::X)
    }

    fn laid(points: &[DVec2], channel: &Channel, ground: &impl Surface) -> Result<Self, Error> {
        let chords = spline(points);
        let length: f64 = chords.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
        let wanted = (channel.width / 6.0).max(channel.cell / 2.0);
        let spacing = length / (length / wanted).ceil().clamp(1.0, MOST_STATIONS);
        let mut positions = evenly(&chords, spacing);

        let heights: Vec<Option<f64>> = positions.iter().map(|&at| ground.height_at(at)).collect();
        let first = heights.iter().position(Option::is_some).unwrap_or(0);
        let last = heights.iter().rposition(Option::is_some).unwrap_or(0);
        require(first < last, "points", "on a curve that crosses the ground")?;
        let is_wet = |index: &usize| heights[*index].is_some_and(|it| it <= channel.water_level);
        let shore = (first..=last).skip_while(is_wet).find(is_wet);
        // The channel runs on through the shallows, or a bar would close its mouth.
        let is_deep = |index: &usize| {
            heights[*index].is_none_or(|it| it <= channel.water_level - channel.depth)
        };
        let end = shore.map_or(last, |shore| {
            let furthest = last.min(shore.saturating_add((2.0 * channel.width / spacing) as usize));
            (shore..furthest)
                .find(|index| is_deep(&(index + 1)) || !is_wet(&(index + 1)))
                .unwrap_or(furthest)
        });
        positions.truncate(end + 1);
        positions.drain(..first);
        Ok(Self { positions, spacing, reaches_water: is_wet(&end) })
    }

    /// A place just inside the nearest water ahead of a line that ends dry.
    fn shore_ahead(&self, channel: &Channel, ground: &impl Surface) -> Option<DVec2> {
        const STEPS: u32 = 128;
        if self.reaches_water || channel.water_level.is_infinite() {
            return None;
        }
        let last = self.positions.len() - 1;
        let (end, heading) = (self.positions[last], self.heading(last));
        let furthest = 10.0 * channel.width + 0.25 * self.spacing * last as f64;
        let ways = [0.0, 20.0, -20.0, 40.0, -40.0, 60.0, -60.0, 80.0, -80.0]
            .map(|degrees: f64| DVec2::from_angle(degrees.to_radians()).rotate(heading));
        (1..=STEPS).find_map(|step| {
            let places =
                ways.map(|way| (way, end + way * furthest * f64::from(step) / f64::from(STEPS)));
            let is_wet = |at| ground.height_at(at).is_some_and(|it| it <= channel.water_level);
            let (way, shore) = places.into_iter().find(|&(_, at)| is_wet(at))?;
            Some(shore + way * channel.width)
        })
    }
}

/// Short chords of a centripetal Catmull-Rom spline, which makes no loop between two points.
fn spline(points: &[DVec2]) -> Vec<DVec2> {
    let span = |from: usize| points[from].distance(points[from + 1]).sqrt().max(1e-12);
    let pace = |from: usize| (points[from + 1] - points[from]) / span(from);
    let velocity = |at: usize| match at {
        0 => pace(0),
        _ if at + 1 == points.len() => pace(at - 1),
        _ => pace(at - 1).lerp(pace(at), span(at - 1) / (span(at - 1) + span(at))),
    };
    let segment = |from: usize| {
        let (start, chord) = (points[from], points[from + 1] - points[from]);
        let [leaving, arriving] = [from, from + 1].map(|at| velocity(at) * span(from) - chord);
        (1..=CHORDS_PER_SEGMENT).map(move |step| {
            let t = f64::from(step) / f64::from(CHORDS_PER_SEGMENT);
            start + chord * t + (leaving * (1.0 - t) - arriving * t) * t * (1.0 - t)
        })
    };
    std::iter::once(points[0]).chain((0..points.len() - 1).flat_map(segment)).collect()
}

/// Positions `spacing` apart along `chords`, whose length is a multiple of that.
fn evenly(chords: &[DVec2], spacing: f64) -> Vec<DVec2> {
    let (mut positions, mut behind) = (vec![chords[0]], 0.0);
    for pair in chords.windows(2) {
        let length = pair[0].distance(pair[1]);
        while positions.len() as f64 * spacing < behind + length {
            let share = (positions.len() as f64 * spacing - behind) / length;
            positions.push(pair[0].lerp(pair[1], share));
        }
        behind += length;
    }
    // Rounding may or may not have reached the end.
    positions.truncate((behind / spacing).round() as usize);
    positions.extend(chords.last());
    positions
}
