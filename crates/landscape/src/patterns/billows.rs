//! The volume of noise that gives clouds and fog their outline.

use std::sync::LazyLock;

use glam::{IVec3, Vec3};

const SIDE: i32 = Billows::SIDE as i32;
/// The cells across each octave, and its weight. They share no factor, so their lattices do not line up.
const OCTAVES: [(i32, f32); 3] = [(5, 1.0), (9, 0.55), (19, 0.27)];

/// Round heads with creases between them, as on a cauliflower: cellular noise (Worley, 1996) in a cube that repeats.
pub struct Billows(Vec<u8>);

impl Billows {
    /// Texels on a side.
    pub const SIDE: u32 = 64;

    /// It is made when it is first asked for.
    pub fn get() -> &'static Self {
        static BILLOWS: LazyLock<Billows> = LazyLock::new(Billows::new);
        &BILLOWS
    }

    /// Slice by slice, with a mean of about 128.
    pub fn texels(&self) -> &[u8] {
        &self.0
    }

    fn new() -> Self {
        let mut random = fastrand::Rng::with_seed(1);
        let mut sums = vec![0.0; SIDE.pow(3) as usize];
        for (cells, weight) in OCTAVES {
            let distances = squared_distances(cells, &mut random);
            sums.iter_mut().zip(distances).for_each(|(sum, squared)| *sum -= weight * squared);
        }
        let mean = sums.iter().sum::<f32>() / sums.len() as f32;
        Self(sums.iter().map(|sum| (128.0 + 205.0 * (sum - mean)) as u8).collect())
    }
}

/// From each texel to the nearest of one point in each cell, in cells, and at most 1.
fn squared_distances(cells: i32, random: &mut fastrand::Rng) -> Vec<f32> {
    let mut nearest = vec![1.0_f32; SIDE.pow(3) as usize];
    let cell = SIDE as f32 / cells as f32;
    for index in 0..cells.pow(3) {
        let corner = IVec3::new(index % cells, index / cells % cells, index / cells / cells);
        let point = (corner.as_vec3() + Vec3::from([0; 3].map(|_| random.f32()))) * cell;
        let within_reach = |centre: f32| {
            let texels = (centre - cell).ceil() as i32..=(centre + cell) as i32;
            let offset = |at: i32| ((at & (SIDE - 1)), ((at as f32 - centre) / cell).powi(2));
            Vec::from_iter(texels.map(offset))
        };
        let [columns, rows, slices] = point.to_array().map(within_reach);
        for (z, in_depth) in &slices {
            for (y, in_height) in &rows {
                for (x, in_width) in &columns {
                    let texel = &mut nearest[((z * SIDE + y) * SIDE + x) as usize];
                    *texel = texel.min(in_depth + in_height + in_width);
                }
            }
        }
    }
    nearest
}
