use std::collections::HashMap;
use std::sync::Arc;

use glam::{DVec2, DVec3, IVec2, UVec2, Vec3Swizzles};

use super::NEIGHBOURS;
use super::flood::{Flood, Sample};
use crate::{Grid, Map, Surface, Window};

/// Texels from the water that count as its shore.
const SHORE: u8 = 4;
/// The most samples that are searched for the way of an outflow.
const MOST_FOLLOWED: usize = 1 << 20;

/// The ground that a [`Lake`](crate::Lake) covers.
#[derive(Debug, Clone)]
pub struct Basin {
    grid: Grid,
    level: f64,
    deepest: DVec3,
    middle: DVec2,
    area: f64,
    spill: Option<DVec2>,
    /// Texels to the nearest that is under water, up to one past `SHORE`.
    gaps: Map<u8>,
    corners: [DVec2; 2],
    searched: Vec<Window>,
}

impl PartialEq for Basin {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
            || (self.grid, self.level, self.spill, &self.gaps)
                == (other.grid, other.level, other.spill, &other.gaps)
    }
}

impl Basin {
    /// `flooded` is not empty.
    pub(super) fn new<S: Surface>(
        flood: &Flood<'_, S>,
        flooded: &[Sample],
        level: f64,
        sill: Option<IVec2>,
    ) -> Self {
        let places = || flooded.iter().map(|it| it.at);
        let (first, last) =
            (places().fold(IVec2::MAX, IVec2::min), places().fold(IVec2::MIN, IVec2::max));
        let window =
            Window { level: flood.level, origin: first, size: (last - first).as_uvec2() + 1 };
        let mut gaps = Map::filled(window.padded(i32::from(SHORE) + 1), SHORE + 1);
        let (origin, width) = (gaps.window.origin, gaps.window.size.x as usize);
        for at in places().map(|at| (at - origin).as_usizevec2()) {
            gaps.texels[at.y * width + at.x] = 0;
        }
        // One sweep from the north-west, and one with the array turned round.
        for _ in 0..2 {
            let texels = &mut gaps.texels;
            for at in width + 1..texels.len() {
                let before = [1, width - 1, width, width + 1].map(|back| texels[at - back] + 1);
                texels[at] = before.into_iter().fold(texels[at], u8::min);
            }
            texels.reverse();
        }
        let (grid, count) = (flood.grid(), flooded.len() as f64);
        let deepest = flooded.iter().fold(flooded[0], |a, &b| a.max(b));
        Self {
            grid,
            level,
            deepest: flood.position_of(deepest.at).extend(deepest.height).xzy(),
            middle: places().map(|at| flood.position_of(at)).sum::<DVec2>() / count,
            area: count * (grid.cell_size() * window.stride()).element_product(),
            spill: sill.map(|at| flood.position_of(at)),
            searched: flood.searched(),
            corners: [gaps.window.origin, gaps.window.end() - 1]
                .map(|at| grid.position_of(at.as_dvec2() * window.stride())),
            gaps,
        }
    }

    pub(super) fn having_read(mut self, start: Window) -> Self {
        let pit = self.grid.sample_at(self.deepest.xz()).as_ivec2();
        self.searched.push(start.union(Window { level: 0, origin: pit, size: UVec2::ONE }));
        self
    }

    /// The water's height, in metres.
    pub fn level(&self) -> f64 {
        self.level
    }

    /// The lake that fills it.
    pub fn lake(&self) -> super::Lake {
        super::Lake { at: self.deepest.xz(), level: Some(self.level) }
    }

    /// The lowest point of its bed, in metres.
    pub fn deepest(&self) -> DVec3 {
        self.deepest
    }

    /// The mean XZ position of its water, in metres.
    pub fn middle(&self) -> DVec2 {
        self.middle
    }

    /// In square metres.
    pub fn area(&self) -> f64 {
        self.area
    }

    /// The XZ position in metres where it runs over; `None` if it does not brim.
    pub fn spill(&self) -> Option<DVec2> {
        self.spill
    }

    /// Whether ground at an XZ position is under its water, if it is below its level.
    #[inline]
    pub fn covers(&self, position: DVec2) -> bool {
        self.gap(position) <= 1
    }

    /// Whether an XZ position is in it, or within a few cells of it.
    #[inline]
    pub fn is_near(&self, position: DVec2) -> bool {
        self.gap(position) <= SHORE
    }

    /// From 1 where it [covers](Basin::covers) an XZ position, to 0 a few cells away.
    pub fn nearness(&self, position: DVec2) -> f32 {
        f32::from(SHORE + 1 - self.gap(position).max(1)) / f32::from(SHORE)
    }

    /// [`Basin::covers`] for each texel round it. The corner texels lie at [`Basin::corners`].
    pub fn cover(&self) -> Map<bool> {
        self.gaps.mapped(|gap| gap <= 1)
    }

    /// The least and the greatest XZ position that is near it, in metres.
    pub fn corners(&self) -> [DVec2; 2] {
        self.corners
    }

    /// XZ positions about `spacing` metres apart, along the way that its overflow takes over
    /// `ground`: to the edge, to one of the `others`, or down to `sea_level`. None unless it brims.
    pub fn outflow(
        &self,
        ground: &impl Surface,
        others: &[Arc<Self>],
        sea_level: Option<f64>,
        spacing: f64,
    ) -> Vec<DVec2> {
        let mut flood = Flood::new(ground, self.gaps.window.level);
        let Some(sill) = self.spill.and_then(|spill| flood.sample_near(spill)) else {
            return Vec::new();
        };
        let (mut came_from, mut end) = (HashMap::new(), sill.at);
        flood.offer(sill.at);
        while let Some(Sample { at, height }) =
            flood.take_lowest().filter(|_| came_from.len() < MOST_FOLLOWED)
        {
            let position = flood.position_of(at);
            if self.gap(position) == 0 {
                continue;
            }
            end = at;
            let has_arrived = others.iter().any(|other| other.gap(position) == 0)
                || sea_level.is_some_and(|sea| height < sea);
            let offers = NEIGHBOURS.map(|step| (at + step, flood.offer(at + step)));
            if has_arrived || offers.iter().any(|(_, offer)| *offer == Some(false)) {
                break;
            }
            came_from.extend(
                offers.iter().filter(|(_, offer)| offer.is_some()).map(|&(next, _)| (next, at)),
            );
        }
        let way = std::iter::successors(Some(end), |at| came_from.get(at).copied());
        let mut points = Vec::from_iter(way.map(|at| flood.position_of(at)));
        points.dedup_by(|next, kept| next.distance(*kept) < spacing);
        // It runs on into a lake, so that the two waters can mingle.
        let mouth = flood.position_of(end);
        let entered = others.iter().find(|other| other.gap(mouth) == 0);
        points.splice(..0, entered.map(|it| mouth.move_towards(it.deepest.xz(), 0.5 * spacing)));
        points.dedup();
        let spill = flood.position_of(sill.at);
        points.retain(|point| point.distance(spill) > 0.5 * spacing);
        points.extend([spill, spill.move_towards(self.deepest.xz(), 0.5 * spacing)]);
        points.reverse();
        points
    }

    /// Whether a change to the heights in `changed` may change it.
    pub(crate) fn depends_on(&self, changed: &Window) -> bool {
        self.searched.iter().any(|it| it.overlaps(changed))
    }

    #[inline]
    fn gap(&self, position: DVec2) -> u8 {
        // Land may have many lakes, and most places are far from each.
        if position.cmplt(self.corners[0]).any() || position.cmpgt(self.corners[1]).any() {
            return SHORE + 1;
        }
        let texel = self.grid.sample_at(position) / f64::from(1 << self.gaps.window.level);
        self.gaps.get(texel.round().as_ivec2()).unwrap_or(SHORE + 1)
    }
}
