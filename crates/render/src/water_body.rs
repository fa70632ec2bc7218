//! Where the water is, on the map and in a picture.

use glam::{DVec2, DVec3, UVec2, Vec3Swizzles};
use rayon::prelude::*;
use tarnfall_terrain::{Plane, Surface, Terrain};

use crate::Water;
use crate::view::{NEAR, View};

/// Half the width of a sea, in metres: past any horizon that can be seen.
const SEA_REACH: f64 = 1e9;
/// Metres above the surface from which the reflection cube is rendered.
const PROBE_HEIGHT: f64 = 0.5;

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
pub(crate) struct WaterBody {
    pub water: Water,
    /// In XZ.
    pub bounds: Span,
    /// The lake's centre, just above the surface.
    pub probe: DVec3,
}

/// The submerged samples of some rows.
#[derive(Clone, Copy)]
struct Flooded {
    span: Span,
    sum: DVec2,
    count: f64,
    deepest: DVec3,
}

impl Flooded {
    fn merged(self, other: Self) -> Self {
        Self {
            span: self.span.union(other.span),
            sum: self.sum + other.sum,
            count: self.count + other.count,
            deepest: if other.deepest.y < self.deepest.y { other.deepest } else { self.deepest },
        }
    }
}

impl WaterBody {
    /// `None` if all the ground is above the water.
    pub fn find(water: Water, terrain: &Terrain) -> Option<Self> {
        let grid = terrain.grid();
        let flooded_at = |column: u32, row: u32| {
            // Coastal data often leaves the sea out.
            let height =
                terrain.sample(UVec2::new(column, row)).map_or(water.level.next_down(), f64::from);
            let at = DVec2::new(column.into(), row.into());
            (height < water.level).then_some(Flooded {
                span: Span { min: at, max: at },
                sum: at,
                count: 1.0,
                deepest: DVec3::new(at.x, height, at.y),
            })
        };
        let flooded = (0..grid.rows())
            .into_par_iter()
            .flat_map_iter(|row| {
                (0..grid.columns()).filter_map(move |column| flooded_at(column, row))
            })
            .reduce_with(Flooded::merged)?;

        let Span { min, max } = flooded.span;
        let bounds = if min.min_element() == 0.0 || max.cmpge(grid.cells().as_dvec2()).any() {
            Span { min: DVec2::splat(-SEA_REACH), max: DVec2::splat(SEA_REACH) }
        } else {
            // Coarse terrain may dip under the water a little outside the true shore.
            let margin = 1.0 + 0.1 * (max - min);
            let (min, max) =
                ((min - margin).max(DVec2::ZERO), (max + margin).min(grid.cells().as_dvec2()));
            Span { min: grid.position_of(min), max: grid.position_of(max) }
        };
        let centre = grid.position_of(flooded.sum / flooded.count);
        let is_open = terrain.height_at(centre).is_some_and(|ground| ground < water.level);
        let probe = if is_open { centre } else { grid.position_of(flooded.deepest.xz()) };
        Some(Self {
            water,
            bounds,
            probe: DVec3::new(probe.x, water.level + PROBE_HEIGHT, probe.y),
        })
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
