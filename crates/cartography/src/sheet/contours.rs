//! Lines of equal height, and their figures.

use glam::{DVec2, Vec2};

use super::relief::ReliefSample;
use crate::artwork::{Area, Artwork, Color};
use crate::text::{MEDIUM, Text, number, round_step};

/// Every so many lines are heavier, and carry a figure.
const INDEX: f64 = 5.0;
/// Units of the page between the places where a figure is tried.
const FIGURE_SPACING: f32 = 85.0;

/// How far apart contours are.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Contours {
    /// A round interval that suits the relief.
    Fitted,
    /// This many metres.
    Every(f64),
}

#[derive(Clone, Copy)]
pub struct ContourPen {
    /// In true metres.
    pub interval: f64,
    pub exaggeration: f64,
    pub color: Color,
}

impl Contours {
    pub(super) fn interval(self, relief: f64) -> f64 {
        match self {
            Self::Fitted => round_step(relief.max(1e-3) / 12.0),
            Self::Every(metres) => metres,
        }
    }
}

impl ContourPen {
    /// The share of a pixel `pixel` metres wide that is inked. `unit` is pixels in a unit of the page.
    pub fn cover(
        &self,
        ReliefSample { height, slope }: ReliefSample,
        pixel: f64,
        unit: f64,
    ) -> f32 {
        let step = self.interval * self.exaggeration;
        let (line, apart) = ((height / step).round(), step / (slope.length() * pixel));
        let is_index = line % INDEX == 0.0;
        let (width, strength) = if is_index { (0.75 * unit, 0.7) } else { (0.42 * unit, 0.5) };
        let cover = (width.max(1.0) / 2.0 + 0.5 - (height / step - line).abs() * apart)
            .min(width)
            .clamp(0.0, 1.0);
        // Lines that would run together fade out, and level ground has none.
        let room = (apart * if is_index { INDEX } else { 1.0 } / unit.max(1.0) / 1.5 - 0.8)
            .clamp(0.0, 1.0);
        if apart < 1e5 { (cover * strength * room) as f32 } else { 0.0 }
    }

    /// Sets figures along the heavier lines where these run straight. `height` is the drawn height
    /// at a point of the page.
    pub fn figures(&self, artwork: &mut Artwork, map: Area, height: impl Fn(Vec2) -> Option<f64>) {
        let step = INDEX * self.interval * self.exaggeration;
        let slope = |at: Vec2| {
            let rise = |way: Vec2| Some((height(at + way)? - height(at - way)?) / 2.0);
            Some(DVec2::new(rise(Vec2::X)?, rise(Vec2::Y)?))
        };
        let find = |mut at: Vec2| {
            let level = (height(at)? / step).round() * step;
            for _ in 0..10 {
                let slope = slope(at)?;
                at += (slope * (level - height(at)?) / slope.length_squared())
                    .as_vec2()
                    .clamp_length_max(8.0);
            }
            let slope = slope(at).filter(|it| it.length() > 0.0)?;
            let along = slope.perp().normalize().as_vec2();
            let is_on = |reach: f32| {
                height(at + along * reach)
                    .is_some_and(|it| (it - level).abs() < 1.8 * slope.length())
            };
            [-13.0, -6.0, 0.0, 6.0, 13.0].into_iter().all(is_on).then_some((
                at,
                along * along.x.signum(),
                level,
            ))
        };
        let (count, mut set) = ((2.0 * map.size() / FIGURE_SPACING).as_uvec2(), Vec::<Vec2>::new());
        let starts = (0..count.element_product())
            .map(|index| glam::UVec2::new(index % count.x, index / count.x));
        for (at, along, level) in
            starts.filter_map(|it| find(map.min + (it.as_vec2() + 0.5) * FIGURE_SPACING / 2.0))
        {
            let room = Area::at(at, Vec2::ZERO).grown(16.0);
            let is_free = map.holds(&room) && !artwork.taken.iter().any(|it| it.overlaps(&room));
            if is_free && set.iter().all(|other| other.distance(at) > 1.3 * FIGURE_SPACING) {
                let text =
                    Text::new(&number(level / self.exaggeration).replace(',', ""), 8.0, MEDIUM);
                artwork.turned_text(&text, at, along.to_angle(), self.color, [255, 255, 255, 190]);
                set.push(at);
            }
        }
    }
}
