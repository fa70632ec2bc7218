//! A part of the map with a soft edge.

use std::sync::Arc;

use glam::DVec2;

use super::edge_tree::EdgeTree;
use super::mask::eased;

/// Metres past an area's fade within which its outline is looked for.
const SEARCHED: f64 = 50.0;

/// A part of the map, in XZ metres. Its share is a half on its outline, and runs from 0 to 1 across its fade.
///
/// Its edges are indexed, so a place is found in time that grows with their logarithm.
#[derive(Debug, Clone, PartialEq)]
pub struct Area {
    outline: Outline,
    fade: f64,
}

#[derive(Debug, Clone, PartialEq)]
enum Outline {
    Circle { centre: DVec2, radius: f64 },
    Polygons(Arc<EdgeTree>),
    Strips { middles: Arc<EdgeTree>, width: f64 },
}

impl Area {
    /// A disc.
    pub fn circle(centre: DVec2, radius: f64) -> Self {
        Self { outline: Outline::Circle { centre, radius }, fade: 0.0 }
    }

    /// What `corners` go round, in either order. The last joins the first.
    pub fn polygon(corners: &[DVec2]) -> Self {
        Self::polygons(&[vec![corners.to_vec()]])
    }

    /// All that lies in any of `polygons`. Each is an outer ring, and the rings of its holes.
    pub fn polygons(polygons: &[Vec<Vec<DVec2>>]) -> Self {
        let edges = |rings: &Vec<Vec<DVec2>>| {
            let pairs = rings.iter().flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1)));
            pairs.map(|(from, to)| [*from, *to]).collect()
        };
        let tree = EdgeTree::new(polygons.iter().map(edges).collect());
        Self { outline: Outline::Polygons(tree.into()), fade: 0.0 }
    }

    /// Strips along `lines`, with round ends, `width` from side to side.
    pub fn strips(lines: &[Vec<DVec2>], width: f64) -> Self {
        let edges = |line: &Vec<DVec2>| line.windows(2).map(|ends| [ends[0], ends[1]]).collect();
        let middles = EdgeTree::new(lines.iter().map(edges).collect()).into();
        Self { outline: Outline::Strips { middles, width }, fade: 0.0 }
    }

    /// The same with an edge that is `fade` metres wide.
    pub fn with_fade(self, fade: f64) -> Self {
        Self { fade, ..self }
    }

    /// Whether `position` is inside its outline.
    pub fn contains(&self, position: DVec2) -> bool {
        self.distance_to(position, 1.0) < 0.0
    }

    /// The least and the greatest position at which its share is above 0.
    pub fn corners(&self) -> [DVec2; 2] {
        let ([least, most], radius) = match &self.outline {
            Outline::Circle { centre, radius } => ([*centre; 2], *radius),
            Outline::Polygons(edges) => (edges.bounds(), 0.0),
            Outline::Strips { middles, width } => (middles.bounds(), width / 2.0),
        };
        let reach = radius + self.fade / 2.0 + 1e-6;
        [least - reach, most + reach]
    }

    /// Multiplies each of `shares` by its own at that place.
    pub(super) fn apply(&self, position: impl Fn(usize) -> DVec2, shares: &mut [f32]) {
        /// Round a place that is clear of the fade, all have its share of 0 or 1, with no search.
        struct Known {
            position: DVec2,
            clearance: f64,
            share: f32,
        }
        let fade = self.fade.max(1e-6);
        let mut known = Known { position: DVec2::NAN, clearance: 0.0, share: 0.0 };
        for (at, share) in shares.iter_mut().enumerate().filter(|(_, share)| **share > 0.0) {
            let position = position(at);
            let is_known = position.distance(known.position) < known.clearance;
            if !is_known {
                let distance = self.distance_to(position, fade + SEARCHED);
                let share = eased((0.5 - distance / fade) as f32);
                known = Known { position, clearance: distance.abs() - fade / 2.0, share };
            }
            *share *= known.share;
        }
    }

    /// Metres to the outline, and negative inside it. It may stop at `limit`.
    pub fn distance_to(&self, position: DVec2, limit: f64) -> f64 {
        match &self.outline {
            Outline::Circle { centre, radius } => position.distance(*centre) - radius,
            Outline::Strips { middles, width } => {
                middles.distance(position, limit + width / 2.0) - width / 2.0
            }
            Outline::Polygons(edges) => {
                let distance = edges.distance(position, limit);
                if edges.encloses(position) { -distance } else { distance }
            }
        }
    }
}
