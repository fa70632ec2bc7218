//! Mip levels in which a cut-out keeps its area and its colour.

use glam::{UVec2, Vec2, Vec3, Vec4};

use crate::{Coding, Texture, srgb};

/// A texture and each of its halvings.
#[derive(Debug, Clone, PartialEq)]
pub struct Mipmaps {
    levels: Vec<Texture>,
}

impl Mipmaps {
    /// The longest side that is kept. Every device takes it.
    pub const MAX_SIDE: u32 = 4096;

    /// Of sRGB `texture`, which is cut out where its alpha is under `cutoff`; 0 if it is opaque.
    pub fn new(texture: Texture, cutoff: f32) -> Self {
        Self::coded(texture, Coding::Srgb, cutoff)
    }

    /// Of a `texture` whose values are not colours.
    pub fn of_values(texture: Texture) -> Self {
        Self::coded(texture, Coding::Stored, 0.0)
    }

    pub(super) fn coded(mut texture: Texture, coding: Coding, cutoff: f32) -> Self {
        if cutoff > 0.0 {
            fill_clear_pixels(&mut texture);
        }
        let halved =
            |it: &Texture| (it.size != UVec2::ONE).then(|| halve(it, coding, cutoff > 0.0));
        let mut levels = Vec::from_iter(std::iter::successors(Some(texture), halved));
        if cutoff > 0.0 {
            let least = (255.0 * cutoff).ceil() as u8;
            let covered = levels[0].pixels.iter().filter(|pixel| pixel[3] >= least).count();
            let share = covered as f32 / levels[0].pixels.len() as f32;
            levels.iter_mut().skip(1).for_each(|level| cover(level, share, least));
        }
        levels.retain(|level| level.size.max_element() <= Self::MAX_SIDE);
        Self { levels }
    }

    /// From the finest down to one pixel.
    pub fn levels(&self) -> &[Texture] {
        &self.levels
    }

    /// The level at which a pixel covers about `area`, as a share of the whole.
    pub(super) fn level_for(&self, area: f32) -> &Texture {
        let level = 0.5 * (area * self.levels[0].pixels.len() as f32).log2();
        &self.levels[(level.round() as usize).min(self.levels.len() - 1)]
    }
}

/// What a texture shows past its edge, along one axis.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// Itself again.
    Repeat,
    /// Itself again, turned over at each edge.
    Mirror,
    /// Its last pixel.
    Clamp,
}

impl Wrap {
    /// The coordinate from 0 to 1 that shows at `at`.
    fn apply(self, at: f32) -> f32 {
        match self {
            Self::Repeat => at - at.floor(),
            Self::Mirror => 1.0 - (at.rem_euclid(2.0) - 1.0).abs(),
            Self::Clamp => at.clamp(0.0, 1.0),
        }
    }
}

impl Texture {
    /// Linear RGBA, from the nearest pixel.
    pub(super) fn color_at(&self, uv: Vec2, [across, down]: [Wrap; 2]) -> Vec4 {
        let pixel = self.pixel_at(Vec2::new(across.apply(uv.x), down.apply(uv.y)).as_dvec2());
        srgb::decode(pixel).extend(f32::from(pixel[3]) / 255.0)
    }
}

/// Gives them the mean colour, or filtering would draw a dark rim round each leaf.
fn fill_clear_pixels(texture: &mut Texture) {
    let seen = texture.pixels.iter().filter(|pixel| pixel[3] > 0);
    let sum = seen.map(|&[r, g, b, _]| glam::U64Vec4::new(r.into(), g.into(), b.into(), 1));
    let sum: glam::U64Vec4 = sum.sum();
    let [red, green, blue, _] = (sum / sum.w.max(1)).to_array().map(|level| level as u8);
    texture
        .pixels
        .iter_mut()
        .filter(|pixel| pixel[3] == 0)
        .for_each(|it| *it = [red, green, blue, 0]);
}

fn halve(finer: &Texture, coding: Coding, is_cut: bool) -> Texture {
    let size = (finer.size / 2).max(UVec2::ONE);
    let stored = |it: [u8; 4]| Vec4::from(it.map(f32::from)).truncate();
    let pixel = |x: u32, y: u32| {
        let corner = UVec2::new(x * finer.size.x / size.x, y * finer.size.y / size.y);
        let (mut sum, mut alpha) = (Vec4::ZERO, 2);
        for step in [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE] {
            let at = (corner + step).min(finer.size - 1);
            let it = finer.pixels[at.y as usize * finer.size.x as usize + at.x as usize];
            let color = if coding == Coding::Srgb { srgb::decode(it) } else { stored(it) };
            sum += color.extend(1.0) * if is_cut { f32::from(it[3]) + 0.01 } else { 1.0 };
            alpha += u32::from(it[3]);
        }
        let mean: Vec3 = sum.truncate() / sum.w;
        let [red, green, blue, _] = match coding {
            Coding::Srgb => srgb::encode(mean),
            Coding::Stored => (mean + 0.5).extend(0.0).to_array().map(|level| level as u8),
        };
        [red, green, blue, (alpha / 4) as u8]
    };
    let rows = (0..size.y).flat_map(|y| (0..size.x).map(move |x| pixel(x, y)));
    Texture { size, pixels: rows.collect() }
}

/// Scales alpha so that `share` of the pixels reach `least` (Castaño, 2010).
fn cover(level: &mut Texture, share: f32, least: u8) {
    let mut alphas = Vec::from_iter(level.pixels.iter().map(|pixel| pixel[3]));
    let clear = (((1.0 - share) * alphas.len() as f32) as usize).min(alphas.len() - 1);
    let threshold = *alphas.select_nth_unstable(clear).1;
    let gain = (f32::from(least) / f32::from(threshold.max(1))).clamp(1.0, 4.0);
    level.pixels.iter_mut().for_each(|pixel| pixel[3] = (f32::from(pixel[3]) * gain).ceil() as u8);
}
