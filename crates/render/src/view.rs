//! One camera and the part of its picture that is being drawn.

use glam::{DMat4, DVec2, DVec3, DVec4, IVec2, Vec2, Vec3, Vec3Swizzles};
use tarnfall_gpu::{Cull, Extent, Rect};
use tarnfall_terrain::{Bounds, Frustum, LodRequest, Plane, Shore, Surface, Viewpoint};

use crate::shader::shader_struct;
use crate::{Camera, Landscape};

/// Metres to the near plane. Reversed float depth makes it free to have this close.
pub(crate) const NEAR: f64 = 0.05;

/// The height given to shaders for a water level or clip plane that is absent.
pub(crate) const NO_WATER: f32 = -1e20;

shader_struct! {
    pub(crate) struct ViewUniform as View {
        clip_from_world: [f32; 16],
        eye: Vec3,
        near: f32,
        forward: Vec3,
        clip_height: f32,
        ray_origin: Vec3,
        pixel_angle: f32,
        ray_per_x: Vec3,
        is_mirror: f32,
        ray_per_y: Vec3,
        lod_angle: f32,
        size: Vec2,
        region_origin: Vec2,
        picture_size: Vec2,
        is_under_water: f32,
        samples_per_pixel: f32,
        light_coarseness: f32,
        noise_phase: f32,
        curvature: f32,
        coarseness: f32,
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum ViewKind {
    Main,
    UnderWater,
    /// Sees only what is above this height.
    Mirror(f64),
    /// Sees only what is above `level`.
    CubeFace {
        level: f64,
        face: u32,
    },
}

/// Views of one role are drawn one after another, into the same targets.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum ViewRole {
    Main,
    Mirror,
    Cube,
}

/// The pixels of a picture that a target holds. It may overhang the picture.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Region {
    pub origin: IVec2,
    pub extent: Extent,
}

impl Region {
    pub fn whole(extent: Extent) -> Self {
        Self { origin: IVec2::ZERO, extent }
    }

    pub fn size(&self) -> DVec2 {
        size_of_extent(self.extent)
    }
}

pub(crate) fn size_of_extent(extent: Extent) -> DVec2 {
    DVec2::new(extent.width.into(), extent.height.into())
}

/// From beside the terrain, from under it or through a hole, its backs would show, and they are not drawn.
pub(crate) fn is_ground_opaque(landscape: &Landscape, eye: DVec3) -> bool {
    let (terrain, eye) = (&landscape.terrain, landscape.alignment.to_terrain(eye));
    let Bounds { min, max } = terrain.bounds();
    let is_over = eye.xz().cmpgt(min.xz()).all() && eye.xz().cmplt(max.xz()).all();
    // The first test spares a paged terrain the loading of a tile.
    let is_above = || eye.y > max.y || terrain.height_at(eye.xz()).is_some_and(|it| it < eye.y);
    is_over && !terrain.has_holes() && landscape.clip.is_none() && is_above()
}

/// How the land curves away from the main eye.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Bend {
    curvature: f64,
    /// Metres by which the furthest ground drops.
    greatest_drop: f64,
}

impl Bend {
    pub fn of(camera: &Camera, landscape: &Landscape) -> Self {
        let furthest = (camera.eye.xz().abs() + landscape.terrain.grid().extent() / 2.0).length();
        let (curvature, reach) = (camera.curvature, furthest.min(2.0 * landscape.view_distance));
        Self { curvature, greatest_drop: curvature * reach * reach }
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct View {
    pub kind: ViewKind,
    /// Describes the whole picture, so that every tile of it chooses the same detail.
    pub viewpoint: Viewpoint,
    pub region: Region,
    /// The part of the region that is needed, if not all.
    pub area: Option<Rect>,
    /// In this view's own pixels.
    pub pixel_error: f64,
    pub samples_per_pixel: u32,
    /// Pixels from the middle of each pixel to where it is sampled.
    pub jitter: DVec2,
    /// From 0 to 1. It shifts the noise by which pixels choose between two things.
    pub noise_phase: f32,
    pub bend: Bend,
    /// Divides the distances at which the ground's detail fades.
    pub coarseness: f64,
    /// Multiplies the texels of the ambient light that is looked up.
    pub light_coarseness: f64,
    /// Whether the main eye sees no ground through nearer ground; see [`is_ground_opaque`].
    pub is_ground_opaque: bool,
}

impl View {
    /// Through the corners of the whole picture. Each advances one metre ahead.
    pub fn corner_rays(&self) -> [DVec3; 4] {
        let corners = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE];
        corners.map(|corner| self.viewpoint.ray_through(corner * self.viewpoint.viewport))
    }

    pub fn role(&self) -> ViewRole {
        match self.kind {
            ViewKind::Main | ViewKind::UnderWater => ViewRole::Main,
            ViewKind::Mirror(_) => ViewRole::Mirror,
            ViewKind::CubeFace { .. } => ViewRole::Cube,
        }
    }

    /// The name under which one of its passes is timed.
    pub fn pass_name(&self, pass: &str) -> String {
        match self.role() {
            ViewRole::Main => pass.into(),
            ViewRole::Mirror => format!("mirror {pass}"),
            ViewRole::Cube => format!("cube {pass}"),
        }
    }

    /// The layer of its targets that it draws into.
    pub fn layer(&self) -> u32 {
        if let ViewKind::CubeFace { face, .. } = self.kind { face } else { 0 }
    }

    pub fn clip_height(&self) -> Option<f64> {
        match self.kind {
            ViewKind::Main | ViewKind::UnderWater => None,
            ViewKind::Mirror(height) | ViewKind::CubeFace { level: height, .. } => Some(height),
        }
    }

    /// Mirrors and cube faces are left-handed, which reverses the winding.
    pub fn back_faces(&self) -> Cull {
        let Viewpoint { right, up, forward, .. } = self.viewpoint;
        if right.cross(up).dot(forward) < 0.0 { Cull::Clockwise } else { Cull::CounterClockwise }
    }

    /// Radians across a pixel of the finished picture, at its centre.
    pub fn pixel_angle(&self) -> f64 {
        f64::from(self.samples_per_pixel) / self.viewpoint.focal_length
    }

    /// The same, for choosing the level of ambient light.
    pub fn light_angle(&self) -> f64 {
        self.pixel_angle() * self.light_coarseness
    }

    /// The same, for choosing the tier of the ground's material.
    pub fn ground_angle(&self) -> f64 {
        self.pixel_angle() * self.coarseness
    }

    pub fn frustum(&self) -> Frustum {
        let area = self.area.unwrap_or(Rect { x: 0, y: 0, extent: self.region.extent });
        let min = self.region.origin.as_dvec2() + DVec2::new(area.x.into(), area.y.into());
        let mut frustum = self.viewpoint.frustum_through(min, min + size_of_extent(area.extent));
        // Ground that stands above the view may be bent down into it.
        for plane in frustum.planes.iter_mut().filter(|plane| plane.normal.y < 0.0) {
            plane.point.y += self.bend.greatest_drop;
        }
        let floor = |height: f64| Plane { normal: DVec3::Y, point: DVec3::Y * height };
        frustum.planes.extend(self.clip_height().map(floor));
        frustum
    }

    /// The same view, in the terrain's own axes.
    pub fn on_terrain(self, alignment: crate::Alignment) -> Self {
        Self { viewpoint: alignment.view_of_terrain(self.viewpoint), ..self }
    }

    pub fn lod_request(&self, landscape: &crate::Landscape) -> LodRequest {
        let mut request = LodRequest::new(self.viewpoint, self.pixel_error);
        request.frustum = self.frustum();
        // Samples are averaged, so what is finer than most of a finished pixel would be lost again.
        request.texel_size = f64::from(self.samples_per_pixel).sqrt() * landscape.texel_scale;
        if self.clip_height().is_none() {
            let shores = landscape
                .water_bodies()
                .map(|body| Shore { level: body.water.level, corners: body.corners() });
            request.shores = shores.collect();
            request.culls_hidden = self.is_ground_opaque;
        }
        request
    }

    /// `origin` is the point that positions on the GPU are measured from.
    pub fn uniform(&self, origin: DVec3) -> ViewUniform {
        let Viewpoint { eye, right, up, forward, viewport, focal_length } = self.viewpoint;
        let (corner, size) = (self.region.origin.as_dvec2(), self.region.size());
        let scale = 2.0 * focal_length / size;
        let shift = (viewport - 2.0 * (corner + self.jitter)) / size - 1.0;
        let row = |axis: DVec3| axis.extend(-axis.dot(eye - origin));
        let rows = DMat4::from_cols(
            row(right * scale.x + forward * shift.x),
            row(-up * scale.y + forward * shift.y),
            DVec4::W * NEAR,
            row(forward),
        );
        ViewUniform {
            clip_from_world: rows.transpose().as_mat4().to_cols_array(),
            eye: (eye - origin).as_vec3(),
            near: NEAR as f32,
            forward: forward.as_vec3(),
            clip_height: self.clip_height().map_or(NO_WATER, |height| (height - origin.y) as f32),
            ray_origin: self.viewpoint.ray_through(corner + self.jitter).as_vec3(),
            pixel_angle: (1.0 / focal_length) as f32,
            ray_per_x: (right / focal_length).as_vec3(),
            is_mirror: f32::from(matches!(self.kind, ViewKind::Mirror(_))),
            ray_per_y: (-up / focal_length).as_vec3(),
            lod_angle: (self.pixel_error / focal_length) as f32,
            size: size.as_vec2(),
            region_origin: corner.as_vec2(),
            picture_size: viewport.as_vec2(),
            is_under_water: f32::from(self.kind == ViewKind::UnderWater),
            samples_per_pixel: self.samples_per_pixel as f32,
            light_coarseness: self.light_coarseness as f32,
            noise_phase: self.noise_phase,
            curvature: self.bend.curvature as f32,
            coarseness: self.coarseness as f32,
        }
    }
}
