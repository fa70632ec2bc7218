//! Which lakes a view shows, and how each reflects.

use glam::Vec3Swizzles;
use tarnfall_terrain::Bounds;

use crate::view::View;
use crate::water_surface::WaterSurface;
use crate::{Lake, Landscape, Reflection, Settings};

/// A lake that is fewer pixels across than this, or not among so many largest, reflects the sky alone.
const LEAST_MIRROR_PIXELS: f64 = 10.0;
const MOST_MIRRORS: usize = 16;

/// From the largest. Every tile of a picture ranks them alike.
pub(super) fn lakes_in_view(
    landscape: &Landscape,
    main: &View,
    settings: &Settings,
) -> Vec<(WaterSurface, Reflection)> {
    let view = &main.viewpoint;
    let frustum = view.frustum_through(glam::DVec2::ZERO, view.viewport);
    let seen = |(index, lake): (usize, &Lake)| {
        let [min, max] = lake.basin.corners().map(|it| it.extend(lake.water.level).xzy());
        let bounds = Bounds { min, max };
        let pixels = lake.basin.area().sqrt() / (bounds.distance_to(view.eye) * main.pixel_angle());
        (view.eye.y > lake.water.level && frustum.may_contain(&bounds)).then_some((pixels, index))
    };
    let mut lakes = Vec::from_iter(landscape.lakes.iter().enumerate().filter_map(seen));
    lakes.sort_by(|a, b| b.0.total_cmp(&a.0));
    let with_reflection = |(rank, (pixels, index)): (usize, (f64, usize))| {
        let lake = &landscape.lakes[index];
        let reflection = match lake.reflection.unwrap_or(settings.reflection) {
            _ if pixels < LEAST_MIRROR_PIXELS || rank >= MOST_MIRRORS => Reflection::Sky,
            // A cube costs six views however small the lake is.
            Reflection::Cube if rank > 0 => Reflection::Planar,
            asked => asked,
        };
        (WaterSurface::of_lake((index, lake)), reflection)
    };
    lakes.into_iter().enumerate().map(with_reflection).collect()
}
