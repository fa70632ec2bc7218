//! Finds, for each point of a lattice near a river or a road, how far off that is and what it is
//! like there.
//!
//! The nearest section alone would jump where two bends are equally near, and carry each fall
//! across the valley as a cliff. So sections that are nearly as near are mixed in, the more the
//! further the point is from the water.

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use glam::{DVec2, FloatExt, I64Vec2, Vec2};
use rayon::prelude::*;

use crate::error::{Error, require};
use crate::patch::Span;
use crate::spline::approach;
use crate::{Grid, Map, Patch, Window};

/// The most texels in one map.
const MOST_TEXELS: usize = 1 << 28;
/// Points are taken in squares of this side, which share one search.
const SIDE: usize = 8;
const POINTS: usize = SIDE * SIDE;
/// The search skips this many legs at a time.
const LEGS_PER_STRETCH: usize = 16;
/// How far along the river sections are mixed, for each metre from the water.
const MIXING: f32 = 0.9;
/// No section further than this many times the nearest is mixed in: √(1 + `MIXING`²), rounded up.
const MIXED_WITHIN: f64 = 1.35;

/// What the ground needs to know of a station, in metres.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Section {
    pub level: f64,
    pub half_width: f64,
    pub depth: f64,
    pub whiteness: f64,
    /// From the middle to untouched ground.
    pub reach: f64,
}

/// A point within a river's reach.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub position: DVec2,
    /// Metres from the middle of the river.
    pub distance: f64,
    pub section: Section,
}

impl Place {
    /// Metres from the water's edge; negative in the water.
    pub fn inland(&self) -> f64 {
        self.distance - self.section.half_width
    }
}

/// A river's sections, joined by straight legs.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Sections {
    positions: Vec<DVec2>,
    sections: Vec<Section>,
    stretches: Vec<Stretch>,
    spacing: f64,
    widest_reach: f64,
    /// The least and greatest XZ within reach.
    bounds: [DVec2; 2],
}

/// Some legs in a row, inside a circle.
#[derive(Debug, Clone, PartialEq)]
struct Stretch {
    legs: Range<usize>,
    centre: DVec2,
    radius: f64,
    reach: f64,
}

pub(crate) fn blank_map(window: Window) -> Result<Map<u8>, Error> {
    let fits = (-8..=24).contains(&window.level) && window.area() <= MOST_TEXELS;
    require(fits, "window", "at a level from −8 to 24, with at most 16384 × 16384 texels")?;
    Ok(Map::filled(window, 0))
}

impl Sections {
    /// Takes at least two, at most `spacing` metres apart.
    pub fn new(placed: impl Iterator<Item = (DVec2, Section)>, spacing: f64) -> Self {
        let (positions, sections): (Vec<DVec2>, Vec<Section>) = placed.unzip();
        let widest =
            |sections: &[Section]| sections.iter().map(|section| section.reach).fold(0.0, f64::max);
        let last = positions.len() - 1;
        let stretch = |start: usize| {
            let end = last.min(start + LEGS_PER_STRETCH);
            Stretch {
                legs: start..end,
                centre: positions[start.midpoint(end)],
                radius: (end - start).div_ceil(2) as f64 * spacing,
                reach: widest(&sections[start..=end]),
            }
        };
        let stretches = (0..last).step_by(LEGS_PER_STRETCH).map(stretch).collect();
        let (widest_reach, all) = (widest(&sections), || positions.iter().copied());
        let bounds = [
            all().fold(DVec2::MAX, DVec2::min) - widest_reach,
            all().fold(DVec2::MIN, DVec2::max) + widest_reach,
        ];
        Self { stretches, spacing, widest_reach, bounds, positions, sections }
    }

    /// Only the first `count`, which is at least two.
    pub fn first(&self, count: usize) -> Self {
        let placed = self.positions.iter().copied().zip(self.sections.iter().copied());
        Self::new(placed.take(count), self.spacing)
    }

    /// Circles, by XZ centre and radius in metres, that between them hold all that is within reach.
    pub fn discs(&self) -> impl Iterator<Item = (DVec2, f64)> {
        let radius = self.widest_reach + self.spacing;
        self.positions.iter().map(move |&centre| (centre, radius))
    }

    /// Whether an XZ position is within the rectangle round all that is within reach.
    pub fn may_reach(&self, position: DVec2) -> bool {
        position.cmpge(self.bounds[0]).all() && position.cmple(self.bounds[1]).all()
    }

    /// The metres from an XZ position to its middle, and its section there. `None` if that is out of reach.
    pub fn nearest(&self, position: DVec2) -> Option<(f64, Section)> {
        self.may_reach(position).then_some(())?;
        let is_near = |it: &&Stretch| it.centre.distance(position) <= it.radius + it.reach;
        let legs = self.stretches.iter().filter(is_near).flat_map(|stretch| stretch.legs.clone());
        let to_leg = |leg: usize| {
            let (share, squared) = approach(self.positions[leg], self.positions[leg + 1], position);
            (squared, leg, share)
        };
        let (squared, leg, share) = legs.map(to_leg).min_by(|a, b| a.0.total_cmp(&b.0))?;
        let [from, to] = [self.sections[leg], self.sections[leg + 1]];
        Some((squared.sqrt(), Section { level: from.level.lerp(to.level, share), ..from }))
    }

    /// That section, if the position is within its width.
    pub fn section_over(&self, position: DVec2) -> Option<Section> {
        let (distance, section) = self.nearest(position)?;
        // A course that is narrower than a step along another must still be met.
        (distance <= section.half_width.max(self.spacing / 2.0)).then_some(section)
    }

    /// The samples of `grid` within reach.
    pub fn span(&self, grid: &Grid) -> Option<Span> {
        let [least, most] = self.bounds;
        Span::between(grid, least, most)
    }

    /// Gives each height of `patch` within reach the one that `shaped` makes of it.
    pub fn shape(&self, patch: &mut Patch<f32>, shaped: impl Fn(f64, &Place) -> f64 + Sync) {
        let grid = patch.grid();
        let Some(span) = self.span(&grid).and_then(|span| patch.part_of(span)) else { return };
        let (first, corner) = (span.first.as_i64vec2(), grid.position_of(DVec2::ZERO));
        self.visit(corner, grid.cell_size(), first, patch.rows_mut(span), |height, place| {
            if height.is_finite() {
                *height = shaped(f64::from(*height), place) as f32;
            }
        });
    }

    /// The `share` from 0 to 1 at each texel of `window`, as a byte; 0 out of reach.
    pub fn map(
        &self,
        grid: &Grid,
        window: Window,
        share: impl Fn(&Place) -> f64 + Sync,
    ) -> Result<Map<u8>, Error> {
        let mut map = blank_map(window)?;
        self.raise(grid, &mut map, share);
        Ok(map)
    }

    /// Raises each texel of a [`blank_map`] to that `share`. It visits only those within reach.
    pub fn raise(&self, grid: &Grid, map: &mut Map<u8>, share: impl Fn(&Place) -> f64 + Sync) {
        let (window, corner) = (map.window, grid.position_of(DVec2::ZERO));
        let (origin, step) = (window.origin.as_dvec2(), grid.cell_size() * window.stride());
        let [least, most] = self.bounds.map(|it| (it - corner) / step - origin);
        let [from, to] = [least.floor(), most.ceil() + 1.0]
            .map(|it| it.clamp(DVec2::ZERO, window.size.as_dvec2()).as_usizevec2());
        if from.cmpge(to).any() {
            return;
        }
        let rows = map.texels.chunks_mut(window.size.x as usize).take(to.y).skip(from.y);
        let rows = rows.map(|row| &mut row[from.x..to.x]).collect();
        let first = window.origin.as_i64vec2() + from.as_i64vec2();
        self.visit(corner, step, first, rows, |texel, place| {
            *texel = (*texel).max((255.0 * share(place) + 0.5) as u8);
        });
    }

    /// Calls `change` for each value of `rows` within reach. They start at point `first` of a
    /// lattice whose points are `step` metres apart from `corner`.
    fn visit<T: Send>(
        &self,
        corner: DVec2,
        step: DVec2,
        first: I64Vec2,
        mut rows: Vec<&mut [T]>,
        change: impl Fn(&mut T, &Place) + Sync,
    ) {
        // Squares are fixed to the lattice, so that a point's result is the same in any rectangle.
        let skipped = first.rem_euclid(I64Vec2::splat(SIDE as i64)).as_usizevec2();
        let width = rows.first().map_or(0, |row| row.len());
        rows.splice(..0, (0..skipped.y).map(|_| <&mut [T]>::default()));
        let square_at = |x: usize, z: usize| {
            let start = first - skipped.as_i64vec2() + I64Vec2::new(x as i64, z as i64);
            Square { start: corner + start.as_dvec2() * step, step }
        };
        let level = Level::new();
        rows.par_chunks_mut(SIDE).enumerate().for_each(|(band, rows)| {
            let stretches = self.stretches_beside(&square_at(0, band * SIDE));
            let mut legs = Vec::new();
            for west in (0..width + skipped.x).step_by(SIDE) {
                let square = square_at(west, band * SIDE);
                self.find_legs(&stretches, &square, &mut legs);
                if legs.is_empty() {
                    continue;
                }
                let mix = dispatch!(level, _ => self.mix(&square, &legs));
                for point in 0..POINTS {
                    let column = (west + point % SIDE).wrapping_sub(skipped.x);
                    let value = rows.get_mut(point / SIDE).and_then(|row| row.get_mut(column));
                    if let (Some(value), Some(place)) = (value, mix.place(&square, point)) {
                        change(value, &place);
                    }
                }
            }
        });
    }

    /// The furthest from a square's centre that a leg matters, if one is within `nearest` of it.
    fn mixed_within(&self, square: &Square, nearest: f64) -> f64 {
        MIXED_WITHIN * (nearest + square.radius()) + square.radius() + 2.0 * self.spacing
    }

    /// Those that may matter to any square in the same row as `square`.
    fn stretches_beside(&self, square: &Square) -> Vec<&Stretch> {
        let within = self.mixed_within(square, self.widest_reach);
        let is_beside =
            |it: &&Stretch| (it.centre.y - square.centre().y).abs() <= within + it.radius;
        self.stretches.iter().filter(is_beside).collect()
    }

    /// The legs that may matter to `square`; none if it is out of reach.
    fn find_legs(&self, stretches: &[&Stretch], square: &Square, legs: &mut Vec<usize>) {
        let centre = square.centre();
        let is_within = |it: &Stretch, metres: f64| {
            it.centre.distance_squared(centre) <= (metres + it.radius).powi(2)
        };
        legs.clear();
        if !stretches
            .iter()
            .any(|stretch| is_within(stretch, self.mixed_within(square, stretch.reach)))
        {
            return;
        }
        let nearest = stretches
            .iter()
            .map(|stretch| stretch.centre.distance_squared(centre))
            .fold(f64::MAX, f64::min);
        let within = self.mixed_within(square, nearest.sqrt());
        legs.extend(
            stretches
                .iter()
                .filter(|stretch| is_within(stretch, within))
                .flat_map(|it| it.legs.clone()),
        );

        let to_leg = |leg: &usize| self.positions[*leg].distance_squared(centre);
        let nearest = legs.iter().map(to_leg).fold(f64::MAX, f64::min).sqrt();
        let within = self.mixed_within(square, nearest);
        legs.retain(|leg| to_leg(leg) <= within * within);
        let least = nearest - square.radius() - self.spacing;
        if legs
            .iter()
            .all(|&leg| self.sections[leg].reach.max(self.sections[leg + 1].reach) < least)
        {
            legs.clear();
        }
    }

    /// Works in `f32`, from the square's corner and the first leg's level, to fill vector lanes.
    #[inline(always)]
    fn mix(&self, square: &Square, legs: &[usize]) -> Mix {
        let offsets = square.offsets();
        let base_level = self.sections[legs[0]].level;
        let (mut nearest, mut half_width) = ([f32::MAX; POINTS], [0.0; POINTS]);
        for &index in legs {
            let (leg, own_width) =
                (self.leg(index, square), self.sections[index].half_width as f32);
            for point in 0..POINTS {
                let (squared, _) = leg.approach(offsets[0][point], offsets[1][point]);
                half_width[point] =
                    if squared < nearest[point] { own_width } else { half_width[point] };
                nearest[point] = if squared < nearest[point] { squared } else { nearest[point] };
            }
        }
        let mut sharpness = [0.0; POINTS];
        for point in 0..POINTS {
            let along = MIXING * (nearest[point].sqrt() - half_width[point]).max(0.0);
            sharpness[point] = 1.0 / (along + 0.5 * self.spacing as f32).powi(2);
        }
        let (mut weights, mut sums) = ([0.0; POINTS], [[0.0; POINTS]; 5]);
        for &index in legs {
            let leg = self.leg(index, square);
            let [from, to] = [index, index + 1].map(|at| {
                let Section { level, half_width, depth, whiteness, reach } = self.sections[at];
                [level - base_level, half_width, depth, whiteness, reach].map(|it| it as f32)
            });
            for point in 0..POINTS {
                let (squared, share) = leg.approach(offsets[0][point], offsets[1][point]);
                let weight = (1.0 - (squared - nearest[point]) * sharpness[point]).max(0.0).powi(2);
                weights[point] += weight;
                for field in 0..5 {
                    sums[field][point] +=
                        weight * (from[field] + (to[field] - from[field]) * share);
                }
            }
        }
        Mix { base_level, nearest, weights, sums }
    }

    #[inline(always)]
    fn leg(&self, index: usize, square: &Square) -> Leg {
        let along = (self.positions[index + 1] - self.positions[index]).as_vec2();
        let start = (self.positions[index] - square.start).as_vec2();
        Leg { start, along, per_length_squared: 1.0 / along.length_squared().max(1e-30) }
    }
}

struct Square {
    start: DVec2,
    step: DVec2,
}

impl Square {
    fn centre(&self) -> DVec2 {
        self.start + self.step * (SIDE - 1) as f64 / 2.0
    }

    fn radius(&self) -> f64 {
        self.step.length() * (SIDE - 1) as f64 / 2.0
    }

    fn offset(&self, point: usize) -> DVec2 {
        DVec2::new((point % SIDE) as f64, (point / SIDE) as f64) * self.step
    }

    /// Every point's offset in X, and in Z.
    #[inline(always)]
    fn offsets(&self) -> [[f32; POINTS]; 2] {
        [0, 1].map(|axis| std::array::from_fn(|point| self.offset(point)[axis] as f32))
    }
}

struct Leg {
    start: Vec2,
    along: Vec2,
    per_length_squared: f32,
}

impl Leg {
    /// The squared distance from a point, and the share of the leg at which it is nearest.
    #[inline(always)]
    fn approach(&self, x: f32, z: f32) -> (f32, f32) {
        // On plain numbers, which the compiler spreads over lanes as it does not a `Vec2`.
        let (x, z) = (x - self.start.x, z - self.start.y);
        let share =
            ((x * self.along.x + z * self.along.y) * self.per_length_squared).clamp(0.0, 1.0);
        let (x, z) = (x - self.along.x * share, z - self.along.y * share);
        (x * x + z * z, share)
    }
}

/// For each point of a square, its squared distance and the weighted sums of [`Section`]'s fields.
struct Mix {
    base_level: f64,
    nearest: [f32; POINTS],
    weights: [f32; POINTS],
    sums: [[f32; POINTS]; 5],
}

impl Mix {
    fn place(&self, square: &Square, point: usize) -> Option<Place> {
        let mean = |field: usize| f64::from(self.sums[field][point] / self.weights[point]);
        let (distance, reach) = (f64::from(self.nearest[point].sqrt()), mean(4));
        (distance < reach && mean(0).is_finite()).then(|| Place {
            position: square.start + square.offset(point),
            distance,
            section: Section {
                level: self.base_level + mean(0),
                half_width: mean(1),
                depth: mean(2),
                whiteness: mean(3),
                reach,
            },
        })
    }
}
