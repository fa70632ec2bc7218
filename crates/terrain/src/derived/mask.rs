//! The one rule for where something lies, grows or acts.

use std::sync::Arc;

use glam::{DVec2, FloatExt};

use super::edge_tree::{EdgeTree, crosses};
use crate::float::larger;
use crate::spline::approach;
use crate::{BlendMap, Reach};

/// Metres past an area's fade within which its outline is looked for.
const SEARCHED: f64 = 50.0;

/// A weight from 0 to 1 at each place: the product of all its parts. The default is 1 everywhere.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Mask {
    /// From 0 to 1.
    pub opacity: f32,
    /// Painted weights, if any.
    pub blend_map: Option<Arc<BlendMap>>,
    /// In metres.
    pub altitude: Band,
    /// In degrees.
    pub slope: Band,
    /// Degrees by which the ground four cells around rises: above 0 in hollows, below on crests.
    pub curvature: Band,
    /// The share of the sky that is hidden, 0 to 1: high in valleys.
    pub shelter: Band,
    /// Metres by which noise moves the altitude band. Hollows and north faces count as higher.
    pub ragged: f32,
    /// From 0 to 1: the share that noise takes away, in patches.
    pub patchy: f32,
    /// It is 0 outside any of these.
    pub areas: Vec<Area>,
    /// The layer whose weight it takes, paint included. A layer's own mask cannot read another.
    pub layer: Option<String>,
    /// Whether the result is 1 less the product.
    pub invert: bool,
}

/// A range of values. The share is a half at each end, and runs from 0 to 1 across `fade`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Band {
    /// The lower end; may be −∞.
    pub from: f32,
    /// The upper end; may be ∞.
    pub to: f32,
    /// In the same unit.
    pub fade: f32,
}

/// A part of the map. The share is a half on its outline, and runs from 0 to 1 across `fade`.
#[derive(Debug, Clone, PartialEq)]
pub struct Area {
    outline: Outline,
    fade: f64,
    /// Those of a polygon or a line.
    edges: Arc<EdgeTree>,
}

/// A closed line in XZ, in metres.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Outline {
    /// A circle.
    Circle {
        /// Its middle.
        centre: DVec2,
        /// Half its width.
        radius: f64,
    },
    /// Corners in either order. The last joins the first.
    Polygon(Vec<DVec2>),
    /// A strip with round ends.
    Line {
        /// The corners of its middle.
        points: Vec<DVec2>,
        /// From side to side.
        width: f64,
    },
}

/// What the rules read at a run of places, in the units of [`Mask`].
pub(super) struct Readings<'a> {
    pub altitude: &'a [f32],
    pub slope: &'a [f32],
    pub curvature: &'a [f32],
    pub shelter: &'a [f32],
    pub northward: &'a [f32],
    pub noise: [&'a [f32]; 2],
}

impl Default for Mask {
    fn default() -> Self {
        Self {
            opacity: 1.0,
            blend_map: None,
            altitude: Band::ALL,
            slope: Band::ALL,
            curvature: Band::ALL,
            shelter: Band::ALL,
            ragged: 0.0,
            patchy: 0.0,
            areas: Vec::new(),
            layer: None,
            invert: false,
        }
    }
}

impl Mask {
    /// Whether it needs the sky's share, which takes far longer to find than the rest.
    pub fn reads_shelter(&self) -> bool {
        self.shelter != Band::ALL
    }

    /// How far away the ground that it reads may lie.
    pub fn reach(&self) -> Reach {
        match [self.slope, self.curvature] != [Band::ALL; 2] || self.reads_noise() {
            _ if self.reads_shelter() => Reach::Terrain,
            true => Reach::Cells(super::CURVATURE_REACH as u16),
            false => Reach::Sample,
        }
    }

    pub(super) fn reads_noise(&self) -> bool {
        self.ragged != 0.0 || self.patchy > 0.0
    }

    /// Fills `shares` from the rules on the ground's shape. `index` chooses the patches.
    #[inline(always)]
    pub(super) fn start(&self, readings: &Readings<'_>, index: usize, shares: &mut [f32]) {
        let length = shares.len();
        let [altitude, curvature, northward] =
            [readings.altitude, readings.curvature, readings.northward].map(|it| &it[..length]);
        let [first, second] = readings.noise.map(|it| &it[..length]);
        shares.fill(self.opacity.clamp(0.0, 1.0));
        let chill = |at: usize| first[at] + 0.09 * curvature[at] + 1.1 * northward[at];
        self.altitude.apply((0..length).map(|at| altitude[at] + self.ragged * chill(at)), shares);
        self.slope.apply(readings.slope.iter().copied(), shares);
        self.curvature.apply(curvature.iter().copied(), shares);
        self.shelter.apply(readings.shelter.iter().copied(), shares);
        if self.patchy > 0.0 {
            // Each layer reads its own blend of the two noises, so patches do not coincide.
            let (sine, cosine) = (index as f32 * 2.4).sin_cos();
            let bias = 0.5 + 3.0 * (0.5 - self.patchy);
            for (at, share) in shares.iter_mut().enumerate() {
                let lush = 2.2 * (first[at] * sine + second[at] * cosine) + 0.1 * curvature[at];
                *share *= eased(lush + 1.6 * northward[at] + bias);
            }
        }
    }

    /// Applies the areas and the inversion, once all else is in `shares`.
    #[inline(always)]
    pub(super) fn finish(&self, position: impl Fn(usize) -> DVec2, shares: &mut [f32]) {
        for area in &self.areas {
            area.apply(&position, shares);
        }
        if self.invert {
            shares.iter_mut().for_each(|share| *share = 1.0 - *share);
        }
    }
}

impl Band {
    /// Every value.
    pub const ALL: Self = Self::above(f32::NEG_INFINITY, 0.0);

    /// All values over `from`.
    pub const fn above(from: f32, fade: f32) -> Self {
        Self { from, to: f32::INFINITY, fade }
    }

    /// All values under `to`.
    pub const fn below(to: f32, fade: f32) -> Self {
        Self { from: f32::NEG_INFINITY, to, fade }
    }

    #[inline(always)]
    fn apply(self, values: impl Iterator<Item = f32>, shares: &mut [f32]) {
        if self == Self::ALL {
            return;
        }
        let per_unit = 1.0 / self.fade.max(1e-6);
        for (share, value) in shares.iter_mut().zip(values) {
            let outside = larger(self.from - value, value - self.to);
            *share *= eased(0.5 - outside * per_unit);
        }
    }
}

impl Area {
    /// `fade` is in metres.
    pub fn new(outline: Outline, fade: f64) -> Self {
        let corners = match &outline {
            Outline::Circle { .. } => Vec::new(),
            Outline::Polygon(corners) => corners.iter().chain(corners.first()).copied().collect(),
            Outline::Line { points, .. } => points.clone(),
        };
        Self { outline, fade, edges: EdgeTree::new(corners).into() }
    }

    /// Its edge.
    pub fn outline(&self) -> &Outline {
        &self.outline
    }

    /// In metres.
    pub fn fade(&self) -> f64 {
        self.fade
    }

    /// Multiplies each of `shares` by its own at that place.
    fn apply(&self, position: impl Fn(usize) -> DVec2, shares: &mut [f32]) {
        let fade = self.fade.max(1e-6);
        // Round a place that is clear of the fade, all have its share of 0 or 1, with no search.
        let mut known = (DVec2::NAN, 0.0, 0.0);
        for (at, share) in shares.iter_mut().enumerate().filter(|(_, share)| **share > 0.0) {
            let (centre, clearance, _) = known;
            let position = position(at);
            let is_known = position.distance(centre) < clearance;
            if !is_known {
                let distance = self.distance_to(position, fade + SEARCHED);
                known =
                    (position, distance.abs() - fade / 2.0, eased((0.5 - distance / fade) as f32));
            }
            *share *= known.2;
        }
    }

    /// As [`Outline::distance_to`], but that it may stop at `limit` metres from the outline.
    fn distance_to(&self, position: DVec2, limit: f64) -> f64 {
        match &self.outline {
            Outline::Circle { .. } => self.outline.distance_to(position),
            Outline::Line { width, .. } => {
                self.edges.distance(position, limit + width / 2.0) - width / 2.0
            }
            Outline::Polygon(_) => {
                let distance = self.edges.distance(position, limit);
                if self.edges.encloses(position) { -distance } else { distance }
            }
        }
    }

    /// The least and the greatest XZ position at which its share is above 0, in metres.
    pub fn corners(&self) -> [DVec2; 2] {
        let (points, radius) = match &self.outline {
            Outline::Circle { centre, radius } => (std::slice::from_ref(centre), *radius),
            Outline::Polygon(points) => (&points[..], 0.0),
            Outline::Line { points, width } => (&points[..], width / 2.0),
        };
        let (points, reach) = (points.iter().copied(), radius + self.fade / 2.0 + 1e-6);
        [
            points.clone().fold(DVec2::MAX, DVec2::min) - reach,
            points.fold(DVec2::MIN, DVec2::max) + reach,
        ]
    }
}

impl Outline {
    /// Metres from `position` to the line; negative inside it.
    pub fn distance_to(&self, position: DVec2) -> f64 {
        let corners = match self {
            Self::Circle { centre, radius } => return position.distance(*centre) - radius,
            Self::Polygon(corners) => corners,
            Self::Line { points, width } => {
                let squares = points.windows(2).map(|ends| approach(ends[0], ends[1], position).1);
                return squares.fold(f64::INFINITY, f64::min).sqrt() - width / 2.0;
            }
        };
        let (mut nearest, mut is_inside) = (f64::INFINITY, false);
        for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            nearest = nearest.min(approach(from, to, position).1);
            is_inside ^= crosses(from, to, position);
        }
        if is_inside { -nearest.sqrt() } else { nearest.sqrt() }
    }
}

#[inline(always)]
fn eased(value: f32) -> f32 {
    // Unlike a clamp, this takes NaN to 0.
    larger(value, 0.0).smoothstep(0.0, 1.0)
}
