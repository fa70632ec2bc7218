//! Where the water is, on the map and in a picture.

use glam::{DVec2, DVec3, IVec2, UVec2, Vec3Swizzles};
use rayon::prelude::*;
use tarnfall_terrain::{Plane, Surface, Survey, Terrain, Tile, TileId, Window};

use crate::view::{NEAR, View};
use crate::{Lake, Landscape, Water};

/// Half the width of a sea, in metres: past any horizon that can be seen.
const SEA_REACH: f64 = 1e9;
/// Metres above the surface from which the reflection cube is rendered.
const PROBE_HEIGHT: f64 = 0.5;
/// Levels below the root at which the shore is looked for: at most 2049 samples a side.
const SURVEYED_LEVELS: u32 = 3;

/// An axis-aligned rectangle, in metres or in pixels.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Span {
    pub min: DVec2,
    pub max: DVec2,
}

impl Span {
    fn around(points: impl IntoIterator<Item = DVec2>) -> Option<Self> {
        points.into_iter().map(|at| Self { min: at, max: at }).reduce(Self::union)
    }

    fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct WaterSurface {
    pub water: Water,
    /// In XZ.
    pub bounds: Span,
    /// The lake's centre, just above the surface.
    pub probe: DVec3,
    /// Its place among the landscape's lakes, if it is one of them.
    pub lake: Option<usize>,
    flooded: Option<Flooded>,
}

/// The submerged samples of some ground, by column and row.
#[derive(Debug, Clone, Copy)]
struct Flooded {
    span: Span,
    reaches_edge: bool,
    sum: DVec2,
    count: f64,
    deepest: DVec3,
}

impl Flooded {
    fn merged(self, other: Self) -> Self {
        Self {
            span: self.span.union(other.span),
            reaches_edge: self.reaches_edge || other.reaches_edge,
            sum: self.sum + other.sum,
            count: self.count + other.count,
            deepest: if other.deepest.y < self.deepest.y { other.deepest } else { self.deepest },
        }
    }

    fn within(window: Window, terrain: &Terrain, level: f64) -> Option<Self> {
        let (heights, stride) = (Survey::new(terrain).heights(window), window.stride());
        let last = (terrain.grid().cells() >> window.level).as_ivec2();
        let flooded_at = |texel: IVec2| {
            // Coastal data often leaves the sea out.
            let height = f64::from(heights.get(texel)?);
            let height = if height.is_finite() { height } else { level.next_down() };
            let at = texel.as_dvec2() * stride;
            (height < level).then(|| Self {
                span: Span { min: at, max: at },
                reaches_edge: texel.min_element() == 0 || texel.cmpeq(last).any(),
                sum: at,
                count: 1.0,
                deepest: DVec3::new(at.x, height, at.y),
            })
        };
        let (first, end) = (window.origin.max(IVec2::ZERO), window.origin + window.size.as_ivec2());
        let end = end.min(last + 1);
        let texels = (first.y..end.y).flat_map(|z| (first.x..end.x).map(move |x| IVec2::new(x, z)));
        texels.filter_map(flooded_at).reduce(Self::merged)
    }

    /// Reads only the tiles that dip under `level`.
    fn under(id: TileId, terrain: &Terrain, level: f64) -> Option<Self> {
        let lowest = f64::from(terrain.tile(id)?.nodes().whole().lowest);
        if lowest >= level && !terrain.has_holes() {
            return None;
        }
        if id.level > terrain.root_tile().level.saturating_sub(SURVEYED_LEVELS) {
            let quarter = |at: u32| TileId {
                level: id.level - 1,
                column: 2 * id.column + at % 2,
                row: 2 * id.row + at / 2,
            };
            let quarters =
                (0..4).into_par_iter().filter_map(|at| Self::under(quarter(at), terrain, level));
            return quarters.collect::<Vec<_>>().into_iter().reduce(Self::merged);
        }
        let origin = (id.origin() >> id.level).as_ivec2();
        let window = Window { level: id.level as i32, origin, size: UVec2::splat(Tile::CELLS + 1) };
        let found = Self::within(window, terrain, level);
        if id.level == 0 || lowest >= level {
            return found;
        }
        // A pond may lie anywhere between the samples of a coarse tile.
        let min = id.origin().as_dvec2();
        let span = Span { min, max: min + f64::from(Tile::CELLS << id.level) };
        let deepest = DVec3::new(min.x, level, min.y);
        let unseen = Self { span, reaches_edge: false, sum: min, count: 1.0, deepest };
        Some(Self { span, ..found.unwrap_or(unseen) })
    }
}

impl WaterSurface {
    /// `None` if all the ground is above the water.
    pub fn find(landscape: &Landscape) -> Option<Self> {
        let (terrain, water) = (&*landscape.terrain, landscape.water?);
        Some(Self::of(water, landscape, Flooded::under(terrain.root_tile(), terrain, water.level)?))
    }

    /// Adds what an edit within `changed` has flooded to the `known` body, if any.
    pub fn grown(known: Option<Self>, landscape: &Landscape, changed: Window) -> Option<Self> {
        let (terrain, water) = (&*landscape.terrain, landscape.water?);
        if changed.size.as_u64vec2().element_product()
            > u64::from(Tile::CELLS << SURVEYED_LEVELS).pow(2)
        {
            return Self::find(landscape);
        }
        let parts = known.and_then(|it| it.flooded).into_iter().chain(Flooded::within(
            changed,
            terrain,
            water.level,
        ));
        Some(Self::of(water, landscape, parts.reduce(Flooded::merged)?))
    }

    /// Other water in the same place.
    pub fn with_water(self, water: Water) -> Self {
        Self { water, probe: self.probe.with_y(water.level + PROBE_HEIGHT), ..self }
    }

    fn of(water: Water, landscape: &Landscape, flooded: Flooded) -> Self {
        let (terrain, grid) = (&landscape.terrain, landscape.terrain.grid());
        let Span { min, max } = flooded.span;
        let bounds = if flooded.reaches_edge && landscape.plinth.is_none() {
            Span { min: DVec2::splat(-SEA_REACH), max: DVec2::splat(SEA_REACH) }
        } else {
            // Coarse terrain may dip under the water a little outside the true shore.
            let margin = 1.0 + 0.1 * (max - min);
            let (min, max) =
                ((min - margin).max(DVec2::ZERO), (max + margin).min(grid.cells().as_dvec2()));
            Span { min: grid.position_of(min), max: grid.position_of(max) }
        };
        let centre = grid.position_of(flooded.sum / flooded.count);
        let is_open =
            terrain.resident().height_at(centre).is_some_and(|ground| ground < water.level);
        let probe = if is_open { centre } else { grid.position_of(flooded.deepest.xz()) };
        Self {
            water,
            bounds,
            flooded: Some(flooded),
            lake: None,
            probe: DVec3::new(probe.x, water.level + PROBE_HEIGHT, probe.y),
        }
    }

    /// Its mist is left to the pass that keeps it over the lake.
    pub fn of_lake((index, lake): (usize, &Lake)) -> Self {
        let ([min, max], mut water) = (lake.basin.corners(), lake.water);
        water.mist = 0.0;
        let probe = lake.basin.deepest().with_y(water.level + PROBE_HEIGHT);
        Self { water, bounds: Span { min, max }, probe, lake: Some(index), flooded: None }
    }

    pub fn is_over(&self, position: DVec2) -> bool {
        position.cmpge(self.bounds.min).all() && position.cmple(self.bounds.max).all()
    }

    /// The pixels of the whole picture, within the view's region, in which water may appear.
    pub fn pixels_in(&self, view: &View) -> Option<Span> {
        let Span { min, max } = self.bounds;
        let corners = [min, min.with_x(max.x), max, max.with_x(min.x)];
        let mut outline = corners.map(|at| DVec3::new(at.x, self.water.level, at.y)).to_vec();
        let (eye, forward) = (view.viewpoint.eye, view.viewpoint.forward);
        let near = Plane { normal: forward, point: eye + forward * NEAR / 2.0 };
        for plane in view.frustum().planes.iter().chain([&near]) {
            outline = clip(&outline, plane);
        }
        Span::around(outline.into_iter().filter_map(|point| view.viewpoint.project(point)))
    }
}

/// The part of a convex outline on a plane's inner side (Sutherland and Hodgman, 1974).
fn clip(outline: &[DVec3], plane: &Plane) -> Vec<DVec3> {
    let side = |point: DVec3| (point - plane.point).dot(plane.normal);
    let mut kept = Vec::new();
    for (&from, &to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
        if side(from) >= 0.0 {
            kept.push(from);
        }
        if (side(from) >= 0.0) != (side(to) >= 0.0) {
            kept.push(from.lerp(to, side(from) / (side(from) - side(to))));
        }
    }
    kept
}
