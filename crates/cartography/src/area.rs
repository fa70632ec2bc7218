//! Rectangles of a page.

use std::collections::HashMap;

use glam::{IVec2, Vec2};

/// Units of the page on a side of the squares that an [`AreaSet`] sorts by.
const SQUARE: f32 = 24.0;
/// Squares from the origin past which all count as one.
const MOST_SQUARES: i32 = 1000;

/// A rectangle of the page.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Area {
    pub min: Vec2,
    pub max: Vec2,
}

/// Areas that can be searched by place.
#[derive(Debug, Clone, Default)]
pub struct AreaSet(HashMap<IVec2, Vec<Area>>);

impl Area {
    pub fn at(min: Vec2, size: Vec2) -> Self {
        Self { min, max: min + size }
    }

    /// The square that reaches `radius` from `centre`.
    pub fn round(centre: Vec2, radius: f32) -> Self {
        Self { min: centre - radius, max: centre + radius }
    }

    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    pub fn centre(self) -> Vec2 {
        self.min.midpoint(self.max)
    }

    pub fn grown(self, by: f32) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    pub fn joined(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.min.cmplt(other.max).all() && other.min.cmplt(self.max).all()
    }

    pub fn holds(&self, other: &Self) -> bool {
        self.min.cmple(other.min).all() && other.max.cmple(self.max).all()
    }

    pub fn contains(&self, point: Vec2) -> bool {
        self.holds(&Self::round(point, 0.0))
    }

    /// 0 for a point within it.
    pub fn distance_to(&self, point: Vec2) -> f32 {
        point.distance(point.max(self.min).min(self.max))
    }

    pub fn corners(self) -> [Vec2; 4] {
        [self.min, self.min.with_x(self.max.x), self.max, self.min.with_y(self.max.y)]
    }

    /// The stretches of `line` that lie in it.
    pub fn cut(self, line: &[Vec2]) -> Vec<Vec<Vec2>> {
        let corners = [self.min, self.max].map(|corner| corner.as_dvec2());
        let mut runs: Vec<Vec<Vec2>> = Vec::new();
        let mut is_within = false;
        for pair in line.windows(2) {
            let span =
                tarnfall_landscape::span_within(pair[0].as_dvec2(), pair[1].as_dvec2(), corners);
            let at = |share: f64| pair[0].lerp(pair[1], share as f32);
            match (span, runs.last_mut()) {
                (Some([_, leave]), Some(run)) if is_within => run.push(at(leave)),
                (Some([enter, leave]), _) => runs.push(vec![at(enter), at(leave)]),
                (None, _) => {}
            }
            is_within = span.is_some_and(|[_, leave]| leave == 1.0);
        }
        runs
    }

    fn squares(self) -> impl Iterator<Item = IVec2> {
        let limit = IVec2::splat(MOST_SQUARES);
        let [first, last] =
            [self.min, self.max].map(|at| (at / SQUARE).as_ivec2().clamp(IVec2::ZERO, limit));
        (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| IVec2::new(x, y)))
    }
}

impl AreaSet {
    pub fn add(&mut self, area: Area) {
        area.squares().for_each(|square| self.0.entry(square).or_default().push(area));
    }

    /// Those that overlap `area`, some of them more than once.
    pub fn near(&self, area: Area) -> impl Iterator<Item = &Area> {
        let sorted = area.squares().filter_map(|square| self.0.get(&square)).flatten();
        sorted.filter(move |own| own.overlaps(&area))
    }

    pub fn overlaps(&self, area: Area) -> bool {
        self.near(area).next().is_some()
    }
}
