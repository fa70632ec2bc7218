use glam::{FloatExt, UVec2};

use super::Dab;
use crate::{Patch, scatter};

impl Dab {
    /// Draws a layer's weights towards `weight`: 255 paints the layer and 0 rubs it out.
    ///
    /// The patch's grid is the map's own, which may be finer or coarser than the terrain's.
    pub fn paint_weight(&self, weight: u8, patch: &mut Patch<u8>) {
        self.touch(patch, |old, sample, strength| {
            *old = mixed(*old, weight, strength, self.dither(sample));
        });
    }

    /// Draws RGBA pixels towards `color`. Alpha is not premultiplied, and an alpha of 0 rubs out.
    ///
    /// The patch's grid is the map's own, which may be finer or coarser than the terrain's.
    pub fn paint_color(&self, color: [u8; 4], patch: &mut Patch<[u8; 4]>) {
        self.touch(patch, |old, sample, strength| {
            // Weighted by alpha, or the unseen colour of a clear pixel would fringe the stroke.
            let (kept, added) =
                (f64::from(old[3]) * (1.0 - strength), f64::from(color[3]) * strength);
            let share = if added > 0.0 { added / (kept + added) } else { 0.0 };
            let (shares, dither) = ([share, share, share, strength], self.dither(sample));
            *old = std::array::from_fn(|at| mixed(old[at], color[at], shares[at], dither));
        });
    }

    /// Plain rounding would lose every step of a faint brush, and stall short of the target.
    fn dither(&self, sample: UVec2) -> f64 {
        let seed = self.centre.x.to_bits() ^ self.centre.y.to_bits().rotate_left(29);
        scatter::random(seed, sample.as_i64vec2()).clamp(1e-6, 1.0 - 1e-6)
    }
}

fn mixed(old: u8, new: u8, share: f64, dither: f64) -> u8 {
    (f64::from(old).lerp(new.into(), share) + dither) as u8
}
