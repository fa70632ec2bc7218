//! A level's own ground, laid in the middle of its backdrop.

use glam::{IVec2, UVec2};

use super::octave::{mix, smoothstep};
use crate::{Map, Surface, Survey, Terrain, Window};

/// The share of a level's width over which its rim is brought to meet the backdrop.
const RIM: f32 = 0.02;

pub struct Inset {
    pub level: Terrain,
    /// The backdrop's sample at which the level's first lies.
    pub first: UVec2,
}

impl Inset {
    pub fn lay_in(&self, heights: &mut Map<f32>) {
        let Some((own, shift)) = self.under(heights.window) else { return };
        let own = Survey::new(&self.level).continued(own);
        let cells = self.level.grid().cells().as_vec2();
        let rim = (RIM * cells.min_element()).max(2.0);
        for (at, height) in texels(&own) {
            let sample = at.as_vec2() * own.window.stride() as f32;
            let outside = 1.0 - smoothstep([0.0, rim], sample.min(cells - sample).min_element());
            let index = heights.index(at + shift);
            heights.texels[index] = mix(height, heights.texels[index], outside);
        }
    }

    pub fn lay_holes_in(&self, has_data: &mut Map<bool>) {
        let Some((own, shift)) = self.under(has_data.window) else { return };
        for (at, height) in texels(&Survey::new(&self.level).heights(own)) {
            let index = has_data.index(at + shift);
            has_data.texels[index] = !height.is_nan();
        }
    }

    /// The level's texels that lie in the backdrop's `window`, and what takes their places to its.
    fn under(&self, window: Window) -> Option<(Window, IVec2)> {
        let shift = (self.first.as_dvec2() / window.stride()).round().as_ivec2();
        let origin = (window.origin - shift).max(IVec2::ZERO);
        let end =
            (window.end() - shift).min((self.level.grid().cells().as_ivec2() >> window.level) + 1);
        let size = UVec2::try_from(end - origin).ok().filter(|size| size.min_element() > 0)?;
        Some((Window { origin, size, ..window }, shift))
    }
}

fn texels(map: &Map<f32>) -> impl Iterator<Item = (IVec2, f32)> {
    let (first, end) = (map.window.origin, map.window.end());
    let places =
        (first.y..end.y).flat_map(move |z| (first.x..end.x).map(move |x| IVec2::new(x, z)));
    places.zip(map.texels.iter().copied())
}
