//! Every layout of sky images, brought onto one cube.

use std::f32::consts::{PI, TAU};

use glam::{DVec3, UVec2, Vec2, Vec3, Vec3Swizzles};
use half::f16;
use rayon::prelude::*;

use super::{FACES, Face};
use crate::error::require;
use crate::texture::HALF_MAX;
use crate::texture::require_filled;
use crate::{Error, Texture, srgb};

/// Texels on the side of a face that images are resampled to, at most.
const MAX_SIDE: u32 = 2048;

/// How the sides of an open box or a cross stand, clockwise from north, and then its top and
/// bottom as one sees them on looking up or down from the north side.
const UNFOLDED: [Face; 6] = [
    Face { forward: Vec3::NEG_Z, right: Vec3::X, up: Vec3::Y },
    Face { forward: Vec3::X, right: Vec3::Z, up: Vec3::Y },
    Face { forward: Vec3::Z, right: Vec3::NEG_X, up: Vec3::Y },
    Face { forward: Vec3::NEG_X, right: Vec3::NEG_Z, up: Vec3::Y },
    Face { forward: Vec3::Y, right: Vec3::X, up: Vec3::Z },
    Face { forward: Vec3::NEG_Y, right: Vec3::X, up: Vec3::NEG_Z },
];

/// A picture of the whole sky.
#[derive(Debug, Clone, PartialEq)]
pub struct SkyImage {
    pub(super) side: u32,
    pub(super) texels: SkyTexels,
}

/// Face after face, as a cube map has them. Alpha is how thickly faint stars crowd.
#[derive(Debug, Clone, PartialEq)]
pub enum SkyTexels {
    /// Bytes of sRGB.
    Srgb(Vec<[u8; 4]>),
    /// Radiance.
    Linear(Vec<[f16; 4]>),
}

/// One image of the whole sky in linear RGB, row by row from the top.
#[derive(Debug, Clone, Copy)]
pub struct Panorama<'a> {
    /// Pixels across and down, which tell its layout.
    pub size: UVec2,
    /// As many as the size has.
    pub pixels: &'a [[f32; 3]],
}

impl SkyImage {
    /// Takes six sRGB squares of one size for +X, −X, +Y, −Y, +Z and −Z, laid out as OpenGL and
    /// Vulkan cube maps are.
    pub fn from_faces(faces: [Texture; 6]) -> Result<Self, Error> {
        let side = faces[0].size.x;
        let fits = faces.iter().all(|face| face.size == UVec2::splat(side));
        require(fits, "faces", "six squares of one size")?;
        let texels =
            faces.into_iter().flat_map(|face| face.pixels).map(|[r, g, b, _]| [r, g, b, 0]);
        Ok(Self { side, texels: SkyTexels::Srgb(texels.collect()) })
    }

    /// Takes a 2:1 equirectangular image, or a 4:3 or 3:4 cross. North is at the centre of the
    /// first and where the arms of a cross meet, with east to its right.
    pub fn from_panorama(Panorama { size, pixels }: Panorama<'_>) -> Result<Self, Error> {
        require_filled(size, pixels.len())?;
        let UVec2 { x: width, y: height } = size;
        let pixel = |x: u32, y: u32| Vec3::from(pixels[y as usize * width as usize + x as usize]);
        if width.abs_diff(2 * height) <= 2 {
            let size = Vec2::new(width as f32, height as f32);
            return Ok(Self::linear((width / 3).max(1), |toward| {
                let turn = Vec2::new(toward.x.atan2(-toward.z) / TAU + 1.5, toward.y.acos() / PI);
                bilinear(turn * size, |x, y| pixel(x % width, y.min(height - 1)))
            }));
        }
        let is_upright = 4 * width == 3 * height;
        let fits = (is_upright || 3 * width == 4 * height) && width.min(height) >= 3;
        require(fits, "image", "a 2:1 panorama, or a cross of 4:3 or 3:4")?;
        let side = width.min(height) / 3;
        Ok(Self::linear(side, |toward| {
            let face = UNFOLDED.iter().position(|face| face.holds(toward)).unwrap_or_default();
            let (mut at, mut square) = (
                UNFOLDED[face].place_of(toward),
                [[1, 1], [2, 1], [3, 1], [0, 1], [1, 0], [1, 2]][face],
            );
            if is_upright && face == 2 {
                (at, square) = (1.0 - at, [1, 3]);
            }
            let within = |axis: usize, texel: u32| square[axis] * side + texel.min(side - 1);
            bilinear(at * side as f32, |x, y| pixel(within(0, x), within(1, y)))
        }))
    }

    /// Takes the sRGB north, east, south and west sides and the top of a box with no bottom, of
    /// any sizes. The top's lower edge joins the north side. The eye is at the middle of the floor,
    /// so the sides' lower edge is the horizon. `proportions` are the box's X, Y and Z.
    pub fn from_open_box(faces: &[Texture; 5], proportions: Vec3) -> Result<Self, Error> {
        let is_sound =
            proportions.is_finite() && proportions.min_element() > 1e-3 * proportions.max_element();
        require(is_sound, "proportions", "three lengths within a factor of 1000")?;
        let longest = faces.iter().map(|face| face.size.max_element()).max();
        let texel = |face: usize, at: Vec2| {
            let Texture { size: UVec2 { x: width, y: height }, pixels } = &faces[face];
            let pixel =
                |x: u32, y: u32| pixels[(y.min(height - 1) * width + x.min(width - 1)) as usize];
            bilinear(at * Vec2::new(*width as f32, *height as f32), |x, y| {
                srgb::decode(pixel(x, y))
            })
        };
        // Sides meet in an even blend over a texel or so, which hides any mismatch of their edges.
        let overlap = 1.5 / longest.unwrap_or(1) as f32;
        let on_box = |toward: Vec3| {
            let toward = toward / (proportions * Vec3::new(0.5, 1.0, 0.5));
            let point = toward / toward.abs().max_element();
            let point = point.with_y(2.0 * point.y - 1.0);
            let blend = UNFOLDED[..5].iter().enumerate().filter_map(|(index, face)| {
                let weight = 1.0 - (1.0 - point.dot(face.forward)) / (2.0 * overlap);
                let at = 0.5 + 0.5 * Vec2::new(point.dot(face.right), -point.dot(face.up));
                (weight > 0.0).then(|| texel(index, at).extend(1.0) * weight)
            });
            let sum: glam::Vec4 = blend.sum();
            sum.truncate() / sum.w
        };
        let compass = (0..64_u8).map(|point| Vec2::from_angle(f32::from(point) * TAU / 64.0));
        let ground = compass.map(|at| on_box(Vec3::new(at.x, 0.0, at.y))).sum::<Vec3>() / 64.0;
        let side = (3 * longest.unwrap_or(1)).min(MAX_SIDE);
        let texels = resample(side, |toward| {
            let sunk = (-8.0 * toward.y).clamp(0.0, 1.0);
            let sky = if sunk < 1.0 { on_box(toward.with_y(toward.y.max(0.0))) } else { ground };
            let [red, green, blue, _] = srgb::encode(sky.lerp(ground, sunk));
            [red, green, blue, 0]
        });
        Ok(Self { side, texels: SkyTexels::Srgb(texels) })
    }

    /// Texels on the side of each face of its cube.
    pub fn side(&self) -> u32 {
        self.side
    }

    /// Those texels.
    pub fn texels(&self) -> &SkyTexels {
        &self.texels
    }

    /// The unit vector towards the middle of the brightest part above the horizon.
    pub fn brightest_direction(&self) -> DVec3 {
        const SIDE: u32 = 96;
        let rays =
            FACES.iter().flat_map(|face| (0..SIDE * SIDE).map(|at| face.direction(at, SIDE)));
        let lights: Vec<glam::Vec4> = (rays.filter(|ray| ray.y > 0.0).map(Vec3::normalize))
            .map(|ray| ray.extend(self.radiance(ray).element_sum()))
            .collect();
        let peak = lights.iter().map(|light| light.w).fold(0.0, f32::max);
        let brightest = lights.iter().filter(|light| light.w >= 0.97 * peak);
        let sum: Vec3 = brightest.map(|light| light.truncate()).sum();
        if sum.xz() == Vec2::ZERO { DVec3::Y } else { sum.normalize().as_dvec3() }
    }

    /// The linear radiance of the texel in `direction`.
    pub(super) fn radiance(&self, direction: Vec3) -> Vec3 {
        let layer = FACES.iter().position(|face| face.holds(direction)).unwrap_or_default();
        let at = (FACES[layer].place_of(direction) * self.side as f32).as_uvec2();
        let [x, y, side] =
            [at.x.min(self.side - 1), at.y.min(self.side - 1), self.side].map(|it| it as usize);
        let index = (layer * side + y) * side + x;
        match &self.texels {
            SkyTexels::Srgb(texels) => srgb::decode(texels[index]),
            SkyTexels::Linear(texels) => glam::Vec4::from(texels[index].map(f32::from)).truncate(),
        }
    }

    pub(super) fn linear(side: u32, radiance: impl Fn(Vec3) -> Vec3 + Sync) -> Self {
        let side = side.min(MAX_SIDE);
        let texel = |toward: Vec3| {
            radiance(toward)
                .extend(0.0)
                .to_array()
                .map(|it| f16::from_f32(if it > 0.0 { it.min(HALF_MAX) } else { 0.0 }))
        };
        Self { side, texels: SkyTexels::Linear(resample(side, texel)) }
    }
}

pub(super) fn resample<T: Send>(side: u32, texel: impl Fn(Vec3) -> T + Sync) -> Vec<T> {
    let area = side * side;
    let direction = |index: u32| FACES[(index / area) as usize].direction(index % area, side);
    (0..6 * area).into_par_iter().map(|index| texel(direction(index).normalize())).collect()
}

/// `at` is in pixels from the top left corner.
fn bilinear(at: Vec2, pixel: impl Fn(u32, u32) -> Vec3) -> Vec3 {
    let at = (at - 0.5).max(Vec2::ZERO);
    let corner = at.as_uvec2();
    let share = at - corner.as_vec2();
    let row = |y: u32| pixel(corner.x, y).lerp(pixel(corner.x + 1, y), share.x);
    row(corner.y).lerp(row(corner.y + 1), share.y)
}
