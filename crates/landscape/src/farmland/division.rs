//! Divides land into parcels, as heirs would: each piece across its longer side, until all are small.

use fastrand::Rng;
use glam::DVec2;

use super::Parcel;
use crate::error::require;
use crate::{Crop, Error};

const MOST_PARCELS: f64 = 20_000.0;
/// Radians by which a cut may be out of square.
const SKEW: f64 = 0.14;
/// A piece smaller than this share of the usual parcel is left wild.
const LEAST_SHARE: f64 = 0.03;

type Rings = Vec<Vec<DVec2>>;

struct Division<'a> {
    size: f64,
    crops: &'a [Crop],
    random: Rng,
    parcels: Vec<Parcel>,
    boundaries: Vec<Vec<DVec2>>,
}

impl Parcel {
    /// Cuts `polygons`, each an outline and its holes in XZ metres, into parcels about `size` metres
    /// across, with one of `crops` each. It also returns lines on which all their boundaries lie, once each.
    pub fn divide(
        polygons: &[Rings],
        size: f64,
        crops: &[Crop],
        seed: u64,
    ) -> Result<(Vec<Self>, Vec<Vec<DVec2>>), Error> {
        require(!crops.is_empty(), "crops", "one or more")?;
        let is_polygon = |rings: &Rings| rings.first().is_some_and(|outline| outline.len() >= 3);
        require(polygons.iter().all(is_polygon), "points", "3 or more corners")?;
        let total: f64 = polygons.iter().map(|rings| area(&rings[0])).sum();
        let requirement = "large enough to give at most 20,000 parcels";
        require(size >= 1.0 && total / (size * size) <= MOST_PARCELS, "size", requirement)?;
        let random = Rng::with_seed(seed);
        let mut division =
            Division { size, crops, random, parcels: Vec::new(), boundaries: Vec::new() };
        for rings in polygons {
            let closed = |ring: &Vec<DVec2>| ring.iter().chain(ring.first()).copied().collect();
            division.boundaries.extend(rings.iter().map(closed));
            let longest = edges(&rings[0]).map(|[from, to]| to - from);
            let longest = longest.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
            division.split(rings.clone(), longest.unwrap_or(DVec2::X).normalize_or(DVec2::X));
        }
        Ok((division.parcels, division.boundaries))
    }

    /// The mean of its outline's corners.
    pub fn middle(&self) -> DVec2 {
        let outline = self.rings.first().map_or(&[][..], Vec::as_slice);
        outline.iter().sum::<DVec2>() / outline.len().max(1) as f64
    }
}

impl Division<'_> {
    /// `grain` is the unit direction of the cut that made the piece.
    fn split(&mut self, rings: Rings, grain: DVec2) {
        let share = area(&rings[0]) / (self.size * self.size);
        if share < LEAST_SHARE {
            return;
        }
        let breadth = |axis: DVec2| extent(&rings[0], axis);
        let is_long = |axis: DVec2| breadth(axis)[1] - breadth(axis)[0];
        let heading = if is_long(grain) >= is_long(grain.perp()) { grain } else { grain.perp() };
        if share < 0.9 + 1.1 * self.random.f64() {
            let crop = self.crops[self.random.usize(..self.crops.len())];
            let tone = 0.82 + 0.36 * self.random.f32();
            return self.parcels.push(Parcel { rings, crop, heading, tone });
        }
        let normal = heading.rotate(DVec2::from_angle(SKEW * (2.0 * self.random.f64() - 1.0)));
        let [least, most] = breadth(normal);
        let offset = least + (most - least) * (0.35 + 0.3 * self.random.f64());
        let halves = [1.0, -1.0].map(|sign| {
            Vec::from_iter(rings.iter().map(|ring| behind(ring, sign * normal, sign * offset)))
        });
        // The cut enters and leaves the land by turns.
        let crossing = |edge| crossing(edge, normal, offset);
        let mut ends =
            Vec::from_iter(rings.iter().flat_map(|ring| edges(ring)).filter_map(crossing));
        ends.sort_by(|a, b| a.perp_dot(normal).total_cmp(&b.perp_dot(normal)));
        self.boundaries.extend(ends.chunks_exact(2).map(<[_]>::to_vec));
        for half in halves {
            self.split(half, normal.perp());
        }
    }
}

fn edges(ring: &[DVec2]) -> impl Iterator<Item = [DVec2; 2]> {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(from, to)| [*from, *to])
}

/// In square metres.
fn area(ring: &[DVec2]) -> f64 {
    let first = ring.first().copied().unwrap_or_default();
    edges(ring).map(|[from, to]| (from - first).perp_dot(to - first)).sum::<f64>().abs() / 2.0
}

/// The least and the most that `ring` lies along `axis`.
fn extent(ring: &[DVec2], axis: DVec2) -> [f64; 2] {
    let along = ring.iter().map(|point| point.dot(axis));
    [along.clone().fold(f64::MAX, f64::min), along.fold(f64::MIN, f64::max)]
}

/// Where an edge meets the line that lies `offset` along `normal`.
fn crossing([from, to]: [DVec2; 2], normal: DVec2, offset: f64) -> Option<DVec2> {
    let [before, after] = [from, to].map(|end| end.dot(normal) - offset);
    ((before < 0.0) != (after < 0.0)).then(|| from.lerp(to, before / (before - after)))
}

/// The part of `ring` short of that line (Sutherland and Hodgman, 1974).
fn behind(ring: &[DVec2], normal: DVec2, offset: f64) -> Vec<DVec2> {
    let kept = |edge: [DVec2; 2]| {
        [(edge[0].dot(normal) < offset).then_some(edge[0]), crossing(edge, normal, offset)]
    };
    edges(ring).flat_map(kept).flatten().collect()
}

#[cfg(test)]
mod tests {
    use glam::dvec2;
    use tarnfall_terrain::{Area, Grid};

    use super::*;
    use crate::{Farmland, Season};

    #[test]
    fn parcels_fill_a_concave_outline_once_and_leave_its_hole() {
        let ring = |corners: &[[f64; 2]]| Vec::from_iter(corners.iter().copied().map(DVec2::from));
        let outline =
            ring(&[[0., 0.], [900., 0.], [900., 700.], [500., 700.], [450., 200.], [0., 700.]]);
        let polygons = [vec![outline, ring(&[[650., 100.], [800., 100.], [800., 300.]])]];
        let (parcels, _) = Parcel::divide(&polygons, 100.0, &[Crop::Wheat], 3).unwrap();
        assert!((30..90).contains(&parcels.len()), "{}", parcels.len());
        let grid = Grid::new(513, 513, DVec2::splat(4.0)).unwrap();
        let (farmland, whole) =
            (Farmland::new(parcels, Season::Summer, grid), Area::polygons(&polygons));
        let (mut random, mut missed) = (Rng::with_seed(1), 0);
        for _ in 0..5000 {
            let at = dvec2(random.f64(), random.f64()) * 1000.0 - 50.0;
            let count = farmland.index().tags_at(at).count();
            assert!(count <= usize::from(whole.contains(at)), "{at}");
            missed += usize::from(whole.contains(at)) - count;
        }
        assert!(missed < 15, "{missed}");
    }
}
