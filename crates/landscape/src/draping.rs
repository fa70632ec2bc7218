//! Lays lines on the ground's own triangles.

use glam::{DVec2, DVec3, Vec3Swizzles};
use tarnfall_terrain::Surface;

use crate::{Clip, Drawing, Landscape, span_within};

/// Lines that cross more edges than this together are laid on every second one, or fewer.
const MOST_POINTS: f64 = 1.5e6;

impl Landscape {
    /// Cells between the points that [`Landscape::drape`] should add to `lines`: 1 unless they are
    /// very long.
    pub fn draping_stride<'a>(&self, lines: impl Iterator<Item = &'a Vec<DVec2>>) -> f64 {
        let (grid, half) = (self.terrain.grid(), self.terrain.grid().extent() / 2.0);
        let cells = |pair: &[DVec2]| {
            let [enter, leave] = span_within(pair[0], pair[1], [-half, half])?;
            Some(((pair[1] - pair[0]) / grid.cell_size()).abs().element_sum() * (leave - enter))
        };
        let crossings: f64 = lines.flat_map(|line| line.windows(2)).filter_map(cells).sum();
        (2.0 * crossings / MOST_POINTS).ceil().max(1.0)
    }

    /// The stretches of `line` that have ground under them, with a point wherever it crosses the
    /// edge of a triangle. It waits for tiles that are paged out.
    pub fn drape(&self, line: &[DVec2], stride: f64) -> Vec<Vec<DVec3>> {
        let (grid, half) = (self.terrain.grid(), self.terrain.grid().extent() / 2.0);
        let lift = |at: DVec2| Some(DVec3::new(at.x, self.terrain.height_at(at)?, at.y));
        if let &[only] = line {
            return Vec::from_iter(lift(only).map(|point| vec![point]));
        }
        let (mut points, mut shares) = (Vec::new(), Vec::new());
        for pair in line.windows(2).filter(|pair| pair[0] != pair[1]) {
            let Some([enter, leave]) = span_within(pair[0], pair[1], [-half, half]) else {
                continue;
            };
            let [from, to] = [enter, leave].map(|share| pair[0].lerp(pair[1], share));
            if enter > 0.0 || points.is_empty() {
                points.extend([None, lift(from)]);
            }
            let [start, end] = [from, to].map(|at| grid.sample_at(at) / stride);
            for axis in [DVec2::X, DVec2::Y, DVec2::ONE] {
                let (start, end) = (start.dot(axis), end.dot(axis));
                let edges = start.min(end).floor() as i64 + 1..start.max(end).ceil() as i64;
                shares.extend(edges.map(|edge| (edge as f64 - start) / (end - start)));
            }
            shares.sort_by(f64::total_cmp);
            points.extend(shares.drain(..).chain([1.0]).map(|share| lift(from.lerp(to, share))));
        }
        let runs = points.split(Option::is_none).filter(|run| run.len() > 1);
        runs.map(|run| run.iter().flatten().copied().collect()).collect()
    }

    /// The same where it shows: within the clip, and on top of any sea.
    pub fn drape_in_sight(&self, line: &[DVec2], stride: f64) -> Vec<Vec<DVec3>> {
        let mut runs = self.drape(line, stride);
        runs.iter_mut().flatten().for_each(|point| *point = self.afloat(*point));
        match &self.clip {
            Some(clip) => runs.iter().flat_map(|run| within(clip, run)).collect(),
            None => runs,
        }
    }

    /// The same for each mark of `drawing`. The first mark of a route has all its stretches.
    pub fn drape_drawing(&self, drawing: &Drawing) -> Vec<Vec<Vec<DVec3>>> {
        let strokes = Vec::from_iter(drawing.marks.iter().map(|mark| mark.figure.strokes()));
        let stride = self.draping_stride(strokes.iter().flatten());
        let runs = |lines: &Vec<Vec<DVec2>>| {
            lines.iter().flat_map(|line| self.drape_in_sight(line, stride)).collect::<Vec<_>>()
        };
        let marks = Vec::from_iter(strokes.iter().map(runs));
        if drawing.is_route { vec![marks.concat()] } else { marks }
    }

    /// A point of the ground, or of the water if that stands over it.
    pub fn afloat(&self, point: DVec3) -> DVec3 {
        self.water_level_at(point.xz()).map_or(point, |level| point.with_y(point.y.max(level)))
    }
}

/// `runs` up to a `share` of their length on the map. The gaps between them do not count.
pub fn first_part(runs: &[Vec<DVec3>], share: f64) -> Vec<Vec<DVec3>> {
    let length = |pair: &[DVec3]| pair[0].xz().distance(pair[1].xz());
    let mut left = share * runs.iter().flat_map(|run| run.windows(2)).map(length).sum::<f64>();
    let mut part = Vec::new();
    for run in runs {
        for (index, pair) in run.windows(2).enumerate() {
            if length(pair) > left {
                part.push([&run[..=index], &[pair[0].lerp(pair[1], left / length(pair))]].concat());
                return part;
            }
            left -= length(pair);
        }
        part.push(run.clone());
    }
    part
}

fn within(clip: &Clip, line: &[DVec3]) -> Vec<Vec<DVec3>> {
    let (mut runs, mut before) = (vec![Vec::new()], None);
    for &point in line {
        let is_in = clip.touches(point.xz());
        if let Some((last, _)) = before.filter(|&(_, was_in)| was_in != is_in) {
            let [inner, outer]: [DVec3; 2] = if is_in { [point, last] } else { [last, point] };
            runs.extend(is_in.then(Vec::new));
            let edge = inner.lerp(outer, clip.crossing(inner.xz(), outer.xz()));
            runs.last_mut().into_iter().for_each(|run| run.push(edge));
        }
        runs.last_mut().filter(|_| is_in).into_iter().for_each(|run| run.push(point));
        before = Some((point, is_in));
    }
    runs.retain(|run| !run.is_empty());
    runs
}
