//! Generated textures.

mod billows;
mod field;
mod grounds;
mod noise;
mod rock;

use std::sync::LazyLock;

use glam::{Vec2, Vec4};

pub use billows::Billows;
pub(crate) use grounds::generate as ground_images;

/// Grains after which the patterns of materials repeat.
pub const PATTERN_PERIOD: f64 = 8192.0;

/// A square texture that repeats, with all its mip levels. Bytes stand for −1 to 1.
#[derive(Debug, Clone, PartialEq)]
pub struct Pattern {
    levels: Vec<Vec<[u8; 4]>>,
}

impl Pattern {
    /// Red and alpha are independent fractal noises; green and blue are the gradient of red.
    pub fn noise() -> &'static Self {
        static NOISE: LazyLock<Pattern> = LazyLock::new(|| Pattern::new(noise::texels()));
        &NOISE
    }

    /// Red is the tone of facets, green and blue their slope, and alpha falls below 0 in cracks.
    pub fn rock() -> &'static Self {
        static ROCK: LazyLock<Pattern> = LazyLock::new(|| Pattern::new(rock::texels()));
        &ROCK
    }

    /// Finest first, each row by row.
    pub fn levels(&self) -> &[Vec<[u8; 4]>] {
        &self.levels
    }

    /// What a shader reads at a place where its pixel spans `footprint`. Both are in repeats.
    pub fn filtered(&self, at: Vec2, footprint: f32) -> Vec4 {
        let last = self.levels.len() - 1;
        let level = (footprint.log2() + last as f32).clamp(0.0, last as f32);
        let bilinear = |level: usize| {
            let side = 1_i32 << (last - level);
            let at = at * side as f32 - 0.5;
            let (corner, share) = (at.floor().as_ivec2(), at - at.floor());
            let texel = |x: i32, y: i32| {
                let index = (corner.y.wrapping_add(y) & (side - 1)) * side
                    + (corner.x.wrapping_add(x) & (side - 1));
                Vec4::from(self.levels[level][index as usize].map(f32::from))
            };
            let row = |y: i32| texel(0, y).lerp(texel(1, y), share.x);
            row(0).lerp(row(1), share.y)
        };
        let [finer, coarser] = [level as usize, (level as usize + 1).min(last)].map(bilinear);
        (finer.lerp(coarser, level.fract()) - 128.0) / 127.5
    }

    fn new(texels: &[Vec4]) -> Self {
        let halved = |finer: &Vec<Vec4>| (finer.len() > 1).then(|| halve(finer));
        let quantise = |texel: &Vec4| (texel * 127.5 + 128.5).to_array().map(|value| value as u8);
        let levels = std::iter::successors(Some(texels.to_vec()), halved);
        Self { levels: levels.map(|level| level.iter().map(quantise).collect()).collect() }
    }
}

fn halve(texels: &[Vec4]) -> Vec<Vec4> {
    let side = texels.len().isqrt();
    let half = side / 2;
    let mean = |index: usize| {
        let corner = 2 * (index / half * side + index % half);
        [0, 1, side, side + 1].map(|offset| texels[corner + offset]).iter().sum::<Vec4>() / 4.0
    };
    (0..half * half).map(mean).collect()
}

/// On two threads, but not rayon's: a worker that waited there under a lazy value's lock could be
/// handed a job that needs the same value.
fn both<T: Send>(first: impl FnOnce() -> T + Send, second: impl FnOnce() -> T) -> [T; 2] {
    std::thread::scope(|scope| {
        let (first, second) = (scope.spawn(first), second());
        [first.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), second]
    })
}
