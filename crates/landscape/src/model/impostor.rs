//! Pictures of a shape from all round, which stand in for it at a distance.

use std::f32::consts::TAU;

use glam::{Mat3, UVec2, Vec2, Vec3, Vec4};

use super::{Finish, Mipmaps, Shape, Sides, Vertex};
use crate::{Coding, Texture, srgb};

/// An atlas of square views: a column for each bearing, and a row for each elevation.
///
/// Column `i` is seen from `(sin a, 0, cos a)`, where `a` is `i` eighths of a turn. A view is
/// stretched over the shape's bounding cylinder, grown by [`Impostor::MARGIN`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Impostor {
    /// sRGB, cut out at an alpha of a half.
    pub albedo: Mipmaps,
    /// The normal in the shape's own axes, from −1 to 1, and in alpha the share of open sky.
    pub normals: Mipmaps,
}

/// What a view sees at one pixel.
#[derive(Clone, Copy)]
struct Sample {
    nearness: f32,
    color: Vec3,
    normal: Vec3,
    open: f32,
}

struct View {
    /// From the shape's axes to pixels across and down, and metres towards the eye.
    turn: Mat3,
    origin: Vec3,
    to_eye: Vec3,
    side: u32,
    samples: Vec<Option<Sample>>,
}

impl Impostor {
    /// Columns.
    pub const BEARINGS: u32 = 8;
    /// Rows, from level upwards.
    pub const ELEVATIONS: u32 = 3;
    /// Radians from one row to the next.
    pub const ELEVATION_STEP: f32 = 0.62;
    /// Keeps one view from bleeding into the next.
    pub const MARGIN: f32 = 1.04;

    /// With views of `side` pixels, on the calling thread. At 128 it takes about 50 ms.
    pub fn new(shape: &Shape, side: u32) -> Self {
        let size = UVec2::new(Self::BEARINGS, Self::ELEVATIONS) * side;
        let blank = |pixel| Texture { size, pixels: vec![pixel; size.element_product() as usize] };
        let (mut albedo, mut normals) = (blank([0; 4]), blank([128, 190, 128, 215]));
        let pixel_size = (shape.top - shape.bottom).max(2.0 * shape.radius) / side as f32;
        let level =
            shape.levels.iter().rfind(|it| it.error <= pixel_size).unwrap_or(&shape.levels[0]);
        for index in 0..Self::BEARINGS * Self::ELEVATIONS {
            let place = UVec2::new(index % Self::BEARINGS, index / Self::BEARINGS);
            let mut view = View::new(shape, place, side);
            for part in &level.parts {
                for corners in part.indices.as_chunks::<3>().0 {
                    view.draw(corners.map(|it| &part.vertices[it as usize]), &part.finish);
                }
            }
            for (pixel, sample) in (0..).zip(view.samples) {
                let Some(Sample { color, normal, open, .. }) = sample else { continue };
                let at = place * side + UVec2::new(pixel % side, pixel / side);
                let at = (at.y * size.x + at.x) as usize;
                let bytes = (0.5 * normal.normalize_or(Vec3::Y) + 0.5).extend(open) * 255.0 + 0.5;
                albedo.pixels[at] = srgb::encode(color);
                normals.pixels[at] = bytes.to_array().map(|level| level as u8);
            }
        }
        Self {
            albedo: Mipmaps::new(albedo, 0.5),
            normals: Mipmaps::coded(normals, Coding::Stored, 0.0),
        }
    }

    pub(super) fn mean_color(&self) -> Vec3 {
        let seen = self.albedo.levels()[0].pixels.iter().filter(|pixel| pixel[3] > 0);
        let sum: Vec4 = seen.map(|&pixel| srgb::decode(pixel).extend(1.0)).sum();
        sum.truncate() / sum.w.max(1.0)
    }
}

impl View {
    fn new(shape: &Shape, place: UVec2, side: u32) -> Self {
        let (east, south) = (TAU * place.x as f32 / Impostor::BEARINGS as f32).sin_cos();
        let (rise, run) = (Impostor::ELEVATION_STEP * place.y as f32).sin_cos();
        let (to_eye, right) =
            (Vec3::new(east * run, rise, south * run), Vec3::new(south, 0.0, -east));
        let half_height = 0.5 * (shape.top - shape.bottom) * run + shape.radius * rise;
        let per_metre =
            0.5 * side as f32 / (Impostor::MARGIN * Vec2::new(shape.radius, half_height));
        let turn = Mat3::from_cols(right * per_metre.x, right.cross(to_eye) * per_metre.y, to_eye);
        let (turn, centre) = (turn.transpose(), Vec3::Y * 0.5 * (shape.top + shape.bottom));
        let origin = Vec2::splat(0.5 * side as f32).extend(0.0) - turn * centre;
        Self { turn, origin, to_eye, side, samples: vec![None; (side * side) as usize] }
    }

    fn draw(&mut self, corners: [&Vertex; 3], finish: &Finish) {
        let [a, b, c] = corners.map(|it| self.turn * it.position + self.origin);
        let (first, second) = ((b - a).truncate(), (c - a).truncate());
        // Rows run downwards, so a front face has a negative area.
        let area = first.perp_dot(second);
        if area == 0.0 || (area > 0.0 && finish.sides == Sides::Front) {
            return;
        }
        let uv_area = (corners[1].uv - corners[0].uv).perp_dot(corners[2].uv - corners[0].uv);
        let texture =
            finish.texture.as_ref().map(|texture| texture.level_for((uv_area / area).abs()));
        let [min, max] = [a.min(b).min(c), a.max(b).max(c)]
            .map(|it| (it.truncate() + 0.5).as_uvec2().min(UVec2::splat(self.side)));
        for (x, y) in (min.y..max.y).flat_map(|y| (min.x..max.x).map(move |x| (x, y))) {
            let offset = Vec2::new(x as f32, y as f32) + 0.5 - a.truncate();
            let (v, w) = (offset.perp_dot(second) / area, first.perp_dot(offset) / area);
            let (u, sample) = (1.0 - v - w, &mut self.samples[(y * self.side + x) as usize]);
            let nearness = u * a.z + v * b.z + w * c.z;
            if u.min(v).min(w) < 0.0 || sample.is_some_and(|sample| sample.nearness >= nearness) {
                continue;
            }
            let [p, q, r] = corners;
            let uv = u * p.uv + v * q.uv + w * r.uv;
            let color = finish.color
                * (u * p.color + v * q.color + w * r.color)
                * texture.map_or(Vec4::ONE, |it| it.color_at(uv, finish.wrap));
            if color.w >= finish.cutoff {
                let normal = u * p.normal + v * q.normal + w * r.normal;
                let is_back = finish.sides == Sides::Both && normal.dot(self.to_eye) < 0.0;
                let normal = if is_back { -normal } else { normal };
                let open = u * p.open + v * q.open + w * r.open;
                *sample = Some(Sample { nearness, color: color.truncate(), normal, open });
            }
        }
    }
}
