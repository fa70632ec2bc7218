//! A route's heights against its distance, as a chart.

use glam::{DVec2, DVec3, Vec2, Vec3Swizzles};

use crate::area::Area;
use crate::artwork::{Artwork, Color, Inks, faded};
use crate::text::{MEDIUM, REGULAR, Text};
use crate::units::{Unit, Units, multiples, number, round_step};

/// Metres. A rise or a fall counts only once it is this great, so that noise adds no ascent.
const LEAST_CLIMB: f64 = 3.0;
/// Of those that are drawn.
const MOST_POINTS: usize = 800;
/// Room for the figures of the heights.
const AXIS_WIDTH: f32 = 52.0;

/// The ground under a route.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Profile {
    /// Metres along the map, and the height there. There are at least two.
    pub points: Vec<DVec2>,
    /// In metres.
    pub ascent: f64,
    /// In metres.
    pub descent: f64,
    /// Of the route, in sRGB.
    pub color: [u8; 4],
    /// The share of it that has been travelled; 1 by default.
    pub travelled: f64,
}

impl Profile {
    /// Its units on a page.
    pub const HEIGHT: f32 = 150.0;

    /// Of a route whose `runs` are laid on the true ground. The gaps between them do not count. `None` if it has no length.
    pub fn new(runs: &[Vec<DVec3>], color: [u8; 4]) -> Option<Self> {
        let mut profile =
            Self { points: Vec::new(), ascent: 0.0, descent: 0.0, color, travelled: 1.0 };
        let mut distance = 0.0;
        for run in runs.iter().filter(|run| !run.is_empty()) {
            let (mut before, mut level) = (run[0], run[0].y);
            for (index, point) in run.iter().enumerate() {
                distance += point.xz().distance(before.xz());
                before = *point;
                profile.points.push(DVec2::new(distance, point.y));
                let rise = point.y - level;
                if rise.abs() >= LEAST_CLIMB || index + 1 == run.len() {
                    profile.ascent += rise.max(0.0);
                    profile.descent -= rise.min(0.0);
                    level = point.y;
                }
            }
        }
        (distance > 0.0).then_some(profile)
    }

    /// In metres.
    pub fn length(&self) -> f64 {
        self.points.last().map_or(0.0, |last| last.x)
    }

    /// The unit of its distances, and how many of those lie between two marks.
    pub fn marks(&self, units: Units) -> (Unit, f64) {
        let unit = units.suiting(self.length() / 3.0);
        (unit, round_step(self.length() / unit.metres / 5.0))
    }

    pub(crate) fn draw(&self, artwork: &mut Artwork, area: Area, units: Units, inks: Inks) {
        let heights = self.points.iter().map(|point| point.y);
        let [lowest, highest] =
            [heights.clone().fold(f64::MAX, f64::min), heights.fold(f64::MIN, f64::max)];
        let summary = [
            units.distance(self.length()),
            format!("{} up", units.height(self.ascent)),
            format!("{} down", units.height(self.descent)),
            format!("highest point {}", units.height(highest)),
        ];
        let summary = Text::fitted(&summary.join("  ·  "), 16.0, MEDIUM, area.size().x);
        artwork.text(&summary, area.min, inks.strong, [0; 4]);
        artwork.taken.add(area.grown(10.0));

        let chart = Area {
            min: area.min + Vec2::new(AXIS_WIDTH, 30.0),
            max: area.max - Vec2::new(14.0, 32.0),
        };
        let height_unit = units.short();
        let step = round_step((highest - lowest).max(10.0) / height_unit.metres / 2.0);
        let stride = step * height_unit.metres;
        let [floor, top] = [(lowest / stride).floor() * stride, highest.max(lowest + stride)];
        let on_chart = |point: DVec2| {
            let share = DVec2::new(point.x / self.length(), (top - point.y) / (top - floor));
            chart.min + share.as_vec2() * chart.size()
        };
        let figure = |value: f64, unit: Option<Unit>| {
            let symbol = unit.map(|unit| format!(" {}", unit.symbol)).unwrap_or_default();
            Text::new(&(number(value) + &symbol), 11.5, REGULAR)
        };
        let levels =
            Vec::from_iter(multiples(step, [floor, top].map(|metres| metres / height_unit.metres)));
        for &level in &levels {
            let y = on_chart(DVec2::Y * level * height_unit.metres).y;
            artwork.line(&[chart.min.with_y(y), chart.max.with_y(y)], 0.5, faded(inks.soft, 0.4));
            let text = figure(level, Some(height_unit).filter(|_| levels.last() == Some(&level)));
            artwork.text(
                &text,
                Vec2::new(chart.min.x - 6.0, y) - text.size * Vec2::new(1.0, 0.5),
                inks.soft,
                [0; 4],
            );
        }
        let (unit, step) = self.marks(units);
        let marks = Vec::from_iter(multiples(step, [0.0, self.length() / unit.metres]));
        for &mark in &marks {
            let foot = on_chart(DVec2::new(mark * unit.metres, floor));
            artwork.line(&[foot, foot + Vec2::Y * 4.0], 0.7, inks.soft);
            let text = figure(mark, Some(unit).filter(|_| marks.last() == Some(&mark)));
            artwork.text(&text, foot + Vec2::new(-text.size.x / 2.0, 9.0), inks.soft, [0; 4]);
        }
        let some = self
            .points
            .iter()
            .step_by(self.points.len().div_ceil(MOST_POINTS))
            .chain(self.points.last());
        let line = Vec::from_iter(some.map(|point| on_chart(*point)));
        let reached = chart.min.x + chart.size().x * self.travelled as f32;
        let done = Area { min: area.min, max: area.max.with_x(reached + 1e-3) }.cut(&line).concat();
        if self.travelled < 1.0 {
            filled(artwork, &line, chart.max.y, faded(inks.soft, 0.5));
        }
        filled(artwork, &done, chart.max.y, self.color);
        if let Some(head) = done.last().filter(|_| self.travelled < 1.0) {
            artwork.disc(*head, 4.5, self.color);
        }
    }
}

/// `line`, over a paler tint that reaches down to `foot`.
fn filled(artwork: &mut Artwork, line: &[Vec2], foot: f32, color: Color) {
    let (Some(first), Some(last)) = (line.first(), line.last()) else { return };
    artwork.polygon(&[line, &[last.with_y(foot), first.with_y(foot)]].concat(), faded(color, 0.2));
    artwork.line(line, 2.0, color);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn noise_adds_no_ascent_and_gaps_no_distance() {
        let point = |step: u32| {
            DVec3::new(step.into(), f64::from(step.min(600 - step) + step % 2 * 2), 0.0)
        };
        let run = Vec::from_iter((0..=500).map(point));
        let profile = Profile::new(&[run.clone(), run], [0; 4]).unwrap();
        assert_eq!(profile.length(), 1000.0);
        assert!((profile.ascent - 600.0).abs() < 8.0 && (profile.descent - 400.0).abs() < 8.0);
    }
}
