use std::sync::Arc;

use glam::{DAffine2, DVec2, Vec3, Vec4};

use crate::{Layers, Texture, srgb};

/// An sRGB image, and where it lies on the terrain.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ColorMap {
    /// The image over `outside`, with its own alpha.
    pub texture: Texture,
    /// From the terrain, (0, 0) at its north-west sample to (1, 1) at its south-east one, to the
    /// image, (0, 0) at its top left corner to (1, 1).
    pub to_texture: DAffine2,
    /// The linear RGB of ground beyond the image.
    pub outside: Vec3,
    /// How rough it looks from close by, as a material of its own. It changes the light that the
    /// ground catches, never its albedo. 1 by default.
    pub roughening: f32,
    /// Whether its colours stand for classes, which a map must not blend. False by default.
    pub is_classified: bool,
    /// What shows where it is transparent or has ended, as a material of its own. Without it, that
    /// ground has the colour `outside`.
    pub under: Option<Arc<Layers>>,
}

impl ColorMap {
    /// Ground beyond the image has the sRGB `outside`.
    pub fn new(texture: Texture, to_texture: DAffine2, outside: [u8; 4]) -> Self {
        Self {
            texture,
            to_texture,
            outside: srgb::decode(outside),
            roughening: 1.0,
            is_classified: false,
            under: None,
        }
    }

    /// Whether it leaves any of the terrain uncovered.
    pub fn has_gaps(&self) -> bool {
        self.texture.pixels().iter().any(|pixel| pixel[3] < u8::MAX)
    }

    /// The linear RGB at one of [`Landscape::places`](crate::Landscape::places), and how far the image covers the ground there.
    pub fn texel_at(&self, place: DVec2) -> Vec4 {
        let at = self.to_texture.transform_point2(place);
        if is_outside(at) { self.outside.extend(0.0) } else { self.decoded(at) }
    }

    /// The same, blended between pixels.
    pub fn smooth_texel_at(&self, place: DVec2) -> Vec4 {
        let at = self.to_texture.transform_point2(place);
        if is_outside(at) {
            return self.outside.extend(0.0);
        }
        let size = self.texture.size().as_dvec2();
        let first = (at * size - 0.5).floor() + 0.5;
        let within = (at * size - first).as_vec2();
        let read = |pixel: DVec2| self.decoded(pixel / size);
        let row = |start: DVec2| read(start).lerp(read(start + DVec2::X), within.x);
        row(first).lerp(row(first + DVec2::Y), within.y)
    }

    /// The colour of one of its texels over ground of the linear RGB `under`.
    pub fn over(&self, texel: Vec4, under: Vec3) -> Vec3 {
        (texel.truncate() + (1.0 - texel.w) * (under - self.outside)).max(Vec3::ZERO)
    }

    fn decoded(&self, at: DVec2) -> Vec4 {
        let pixel = self.texture.pixel_at(at);
        srgb::decode(pixel).extend(f32::from(pixel[3]) / 255.0)
    }
}

fn is_outside(at: DVec2) -> bool {
    (at - 0.5).abs().max_element() > 0.501
}
