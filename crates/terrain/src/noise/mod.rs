//! Seeded noise steps.
//!
//! A sample's value depends only on its position, and the kernels use only correctly rounded
//! operations (no fused multiply-add, no approximate reciprocal). So every vector width and thread
//! count gives the same bits.

mod far;
mod fractal;
mod gullies;

pub use fractal::{Fade, Noise, NoiseStyle};
pub use gullies::Gullies;

#[cfg(test)]
mod tests {
    use fearless_simd::Level;
    use glam::DVec2;

    use super::*;
    use crate::{Grid, Heightfield};

    fn levels() -> Vec<Level> {
        let best = Level::new();
        #[allow(unused_mut, reason = "only x86 has several widths")]
        let mut levels = vec![best, Level::baseline()];
        #[cfg(target_arch = "x86_64")]
        {
            levels.extend(best.as_sse4_2().map(Level::Sse4_2));
            levels.extend(best.as_avx2().map(Level::Avx2));
        }
        levels
    }

    fn bits(level: Level, threads: usize, style: NoiseStyle) -> Vec<u32> {
        let mut field = Heightfield::flat(Grid::new(67, 45, DVec2::new(3.0, 5.0)).unwrap());
        let mut noise = Noise::new(7, 20.0, 90.0);
        noise.style = style;
        noise.warp = 30.0;
        noise.fade = Some(Fade { inner: 10.0, outer: 80.0 });
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
        pool.build().unwrap().install(|| {
            noise.apply_at(level, &mut (&mut field).into());
            Gullies::new(3, 4.0, 60.0).apply_at(level, &mut field);
        });
        field.heights().iter().map(|h| h.to_bits()).collect()
    }

    #[test]
    fn bits_are_the_same_on_every_vector_width_and_thread_count() {
        for style in [NoiseStyle::Fbm, NoiseStyle::Ridged] {
            let expected = bits(Level::baseline(), 1, style);
            assert!(expected.iter().filter(|&&bits| bits != 0).count() > 2500);
            for level in levels() {
                for threads in [1, 2, 5] {
                    assert!(bits(level, threads, style) == expected, "{level:?} × {threads}");
                }
            }
        }
    }
}
