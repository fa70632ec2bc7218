//! What lies on top of any material: painted colour, and the wet ground beside rivers.

use glam::{Vec3, Vec4};
use tarnfall_terrain::Window;

use super::Recipe;
use crate::srgb;

/// Linear RGB.
const WET_GRAVEL: Vec3 = Vec3::new(0.085, 0.076, 0.058);
/// How far it hides the material where the ground is wettest.
const WET_COVER: f32 = 0.8;

impl Recipe {
    pub fn has_stains(&self) -> bool {
        !self.paint.color.is_empty() || !self.rivers.is_empty()
    }

    /// Premultiplied, in sRGB; `None` if the window is clear.
    pub(super) fn stains(&self, window: Window) -> Option<Vec<[u8; 4]>> {
        let near =
            self.rivers.iter().filter(|it| it.window().is_some_and(|it| it.overlaps(&window)));
        let wet = Vec::from_iter(near.filter_map(|river| river.wetness(window).ok()));
        if wet.is_empty() && !self.paint.color.reaches(window) {
            return None;
        }
        let texel = |(at, color): (usize, [u8; 4])| {
            let wetness = wet.iter().map(|map| map.texels()[at]).max().unwrap_or(0);
            if wetness == 0 && color[3] == 0 {
                return [0; 4];
            }
            let painted = srgb::decode(color).extend(1.0) * (f32::from(color[3]) / 255.0);
            let stain: Vec4 =
                painted.lerp(WET_GRAVEL.extend(1.0), WET_COVER * f32::from(wetness) / 255.0);
            let [red, green, blue, _] = srgb::encode(stain.truncate());
            [red, green, blue, (255.0 * stain.w + 0.5) as u8]
        };
        Some(self.paint.color.read(window).into_iter().enumerate().map(texel).collect())
    }
}
