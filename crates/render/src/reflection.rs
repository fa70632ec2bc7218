//! The secondary views that the water reflects.

use glam::{DVec2, DVec3};
use tarnfall_gpu::{Extent, Rect};
use tarnfall_landscape::bake::FACES;
use tarnfall_terrain::Viewpoint;

use crate::Settings;
use crate::view::{Region, View, ViewKind};
use crate::water_surface::{Span, WaterSurface};

/// The most that ripples move a reflection, in picture heights.
const REFLECTION_REACH: DVec2 = DVec2::new(0.012, 0.05);
/// The mirror of a huge still is no taller than this, which bounds its tiles' margins.
const MAX_MIRROR_HEIGHT: f64 = 8192.0;
/// Ripples hide coarser terrain in a reflection.
const PIXEL_ERROR_FACTOR: f64 = 2.0;

/// In the main view's pixels.
pub(crate) fn reflection_reach(main: &View) -> DVec2 {
    REFLECTION_REACH * main.viewpoint.viewport.y
}

/// The camera mirrored in the water. Each of its pixels is the reflection at the same place in
/// the main picture, and it draws only those near `water_pixels`.
pub(crate) fn mirror_view(
    main: &View,
    level: f64,
    water_pixels: Span,
    settings: &Settings,
) -> View {
    let camera = main.viewpoint;
    let scale = settings.reflection_scale / f64::from(main.samples_per_pixel);
    let scale = scale.min(MAX_MIRROR_HEIGHT / camera.viewport.y);
    let flip = DVec3::new(1.0, -1.0, 1.0);
    let viewpoint = Viewpoint {
        eye: camera.eye.with_y(2.0 * level - camera.eye.y),
        right: camera.right * flip,
        up: camera.up * flip,
        forward: camera.forward * flip,
        viewport: camera.viewport * scale,
        focal_length: camera.focal_length * scale,
    };

    let reach = (reflection_reach(main) * scale).ceil() + 2.0;
    let is_whole = main.region.size() == camera.viewport;
    let margin = if is_whole { DVec2::ZERO } else { reach + 2.0 };
    // Even origins keep the 2×2 quads that derivatives come from aligned between tiles.
    let origin = ((main.region.origin.as_dvec2() * scale - margin) / 2.0).floor() * 2.0;
    let size = (main.region.size() * scale).ceil() + 2.0 * margin;
    let extent = |size: DVec2| Extent::new(size.x as u32, size.y as u32);

    let min = (water_pixels.min * scale - reach - origin).floor().clamp(DVec2::ZERO, size - 1.0);
    let max = (water_pixels.max * scale + reach - origin).ceil().max(min + 1.0).min(size);
    View {
        kind: ViewKind::Mirror(level),
        viewpoint,
        region: Region { origin: origin.as_ivec2(), extent: extent(size) },
        area: Some(Rect { x: min.x as u32, y: min.y as u32, extent: extent(max - min) }),
        pixel_error: main.pixel_error * scale * PIXEL_ERROR_FACTOR,
        samples_per_pixel: 1,
        jitter: main.jitter * scale,
        ..*main
    }
}

/// The six faces seen from the lake's centre, in the order of a cube map's layers.
pub(crate) fn cube_views(main: &View, body: &WaterSurface, settings: &Settings) -> [View; 6] {
    let picture_height = main.viewpoint.viewport.y / f64::from(main.samples_per_pixel);
    let side = (1.2 * picture_height * settings.reflection_scale).clamp(256.0, 1024.0) as u32;
    std::array::from_fn(|face| View {
        kind: ViewKind::CubeFace { level: body.water.level, face: face as u32 },
        viewpoint: Viewpoint {
            eye: body.probe,
            right: FACES[face].right.as_dvec3(),
            up: FACES[face].up.as_dvec3(),
            forward: FACES[face].forward.as_dvec3(),
            viewport: DVec2::splat(side.into()),
            focal_length: f64::from(side) / 2.0,
        },
        region: Region::whole(Extent::new(side, side)),
        area: None,
        pixel_error: settings.pixel_error / settings.lod_bias,
        samples_per_pixel: 1,
        jitter: DVec2::ZERO,
        ..*main
    })
}
