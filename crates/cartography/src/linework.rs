//! A drawing's lines and markers on a page, for a sheet map and for a picture alike.

use glam::Vec2;
use tarnfall_landscape::{Figure, Mark};

use crate::artwork::{Artwork, Stroke, faded};
use crate::labels::Obstacles;

/// One mark as it lies on the page.
pub struct Traced<'a> {
    pub mark: &'a Mark,
    /// The stretches that show. That of a marker is one point.
    pub runs: Vec<Vec<Vec2>>,
    /// Those that lie behind something.
    pub hidden: Vec<Vec<Vec2>>,
}

impl Traced<'_> {
    pub fn obstruct(&self, obstacles: &mut Obstacles) {
        let width = self.mark.width() + 2.0 * self.mark.pen.casing_width;
        for run in &self.runs {
            match self.mark.figure {
                Figure::Point(_) => obstacles.add_marker(run[0], width / 2.0),
                _ => obstacles.add_line(run, width),
            }
        }
    }
}

/// All their casings, and then their cores, so that lines join.
pub fn draw(artwork: &mut Artwork, marks: &[Traced<'_>]) {
    for Traced { mark, hidden, .. } in marks {
        let color = faded(mark.pen.color, mark.pen.hidden_opacity);
        artwork.lines(
            hidden.iter().map(Vec::as_slice),
            Stroke::dashed(mark.width(), mark.dash(), color),
        );
    }
    for is_casing in [true, false] {
        for Traced { mark, runs, .. } in
            marks.iter().filter(|own| !is_casing || own.mark.pen.casing_width > 0.0)
        {
            let stroke = match is_casing {
                true => Stroke::solid(mark.width() + 2.0 * mark.pen.casing_width, mark.pen.casing),
                false => Stroke::dashed(mark.width(), mark.dash(), mark.pen.color),
            };
            match mark.figure {
                Figure::Point(_) => runs
                    .iter()
                    .for_each(|run| artwork.disc(run[0], stroke.width / 2.0, stroke.color)),
                _ => artwork.lines(runs.iter().map(Vec::as_slice), stroke),
            }
        }
    }
}

/// Without the points that lie within `tolerance` of the line through their neighbours (Reumann and Witkam, 1974).
pub fn simplified(line: &[Vec2], tolerance: f32) -> Vec<Vec2> {
    let mut kept = Vec::from_iter(line.first().copied());
    let mut way: Option<Vec2> = None;
    for pair in line.windows(2) {
        let offset = pair[1] - kept[kept.len() - 1];
        let strays = |way: Vec2| {
            way.perp_dot(offset).abs() > tolerance || way.dot(pair[1] - pair[0]) < -tolerance
        };
        if way.is_some_and(strays) || !offset.is_finite() {
            kept.push(pair[0]);
            way = None;
        }
        let offset = pair[1] - kept[kept.len() - 1];
        way = way.or((offset.length() > tolerance).then(|| offset.normalize()));
    }
    kept.extend(line.last().filter(|_| line.len() > 1));
    kept
}
