//! A wrapping picture with heights, on which the higher of two marks shows.

use glam::{UVec2, Vec2, Vec3};

use crate::patterns::field::{Field, SIDE, index};
use crate::{LayerImages, Texture, srgb};

/// The albedo that a colour of 1 is stored as, which leaves room for brighter marks.
const STORED_GREY: f32 = 0.35;

/// A colour about white, and a height from 0 to 1.
type Mark = (Vec3, f32);

pub(super) struct Canvas {
    colors: Vec<Vec3>,
    heights: Field,
    /// Slopes that the heights do not show; may be empty.
    pub tilts: Vec<Vec2>,
}

impl Canvas {
    pub fn new(ground: impl Fn(usize) -> Mark) -> Self {
        let (colors, heights) = (0..SIDE * SIDE).map(ground).unzip();
        Self { colors, heights: Field(heights), tilts: Vec::new() }
    }

    /// A line one texel wide that rises to `top` at its far end.
    pub fn stroke(&mut self, root: usize, reach: Vec2, color: Vec3, top: f32) {
        let steps = reach.abs().max_element() as usize + 1;
        for share in (0..=steps).map(|step| step as f32 / steps as f32) {
            let at = Self::beside(root, (reach.x * share) as isize, (reach.y * share) as isize);
            self.mark(at, (color, top - 0.25 * (1.0 - share)));
        }
    }

    /// `shape` is given each texel within `radius`, and its offset in radii.
    pub fn stamp(
        &mut self,
        centre: usize,
        radius: f32,
        shape: impl Fn(Vec2, usize) -> Option<Mark>,
    ) {
        let reach = radius as isize + 1;
        for dy in -reach..=reach {
            for dx in -reach..=reach {
                let at = Self::beside(centre, dx, dy);
                shape(Vec2::new(dx as f32, dy as f32) / radius, at)
                    .inspect(|&mark| self.mark(at, mark));
            }
        }
    }

    /// `depth` is the texels from the lowest height to the highest, and `occlusion` the share of light
    /// that the lowest loses.
    pub fn finish(self, depth: f32, occlusion: f32) -> LayerImages {
        let texture = |texel: &dyn Fn(usize) -> [u8; 4]| Texture {
            size: UVec2::splat(SIDE as u32),
            pixels: (0..SIDE * SIDE).map(texel).collect(),
        };
        let albedo = texture(&|at| {
            srgb::encode(
                self.colors[at]
                    * STORED_GREY
                    * (1.0 + 2.0 * occlusion * (self.heights.0[at] - 0.55)),
            )
        });
        let relief = texture(&|at| {
            let slope =
                self.heights.gradient(at, 1) * depth + self.tilts.get(at).unwrap_or(&Vec2::ZERO);
            let normal = Vec3::new(-slope.x, slope.y, 1.0).normalize() * 127.5 + 128.0;
            [normal.x as u8, normal.y as u8, (self.heights.0[at] * 255.0) as u8, u8::MAX]
        });
        LayerImages::new(albedo, Some(relief))
    }

    fn beside(at: usize, dx: isize, dy: isize) -> usize {
        index((at % SIDE) as isize + dx, (at / SIDE) as isize + dy)
    }

    fn mark(&mut self, at: usize, (color, height): Mark) {
        if height > self.heights.0[at] {
            (self.colors[at], self.heights.0[at]) = (color, height);
        }
    }
}
