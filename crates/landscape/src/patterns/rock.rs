//! Fractured rock: Voronoi cells (Worley, 1996) at several sizes, each a facet with its own tilt.

use std::sync::LazyLock;

use glam::{UVec2, Vec2, Vec4};

use super::both;

const SIDE: usize = 512;
/// Cells across and down for each size. They are taller than wide, as joints in a cliff are.
const SIZES: [UVec2; 3] = [UVec2::new(7, 5), UVec2::new(19, 13), UVec2::new(43, 37)];
/// The share of the texture by which noise bends the cracks.
const WARP: f32 = 0.016;

struct Facet {
    centre: Vec2,
    tilt: Vec2,
    tone: f32,
}

pub(super) fn texels() -> &'static [Vec4] {
    static TEXELS: LazyLock<Vec<Vec4>> = LazyLock::new(|| generate(super::noise::texels()));
    &TEXELS
}

fn generate(noise: &[Vec4]) -> Vec<Vec4> {
    let mut random = fastrand::Rng::with_seed(3);
    let mut signed = move || Vec2::new(random.f32(), random.f32()) * 2.0 - 1.0;
    let mut facet = |_| Facet { centre: 0.5 + 0.48 * signed(), tilt: signed(), tone: signed().x };
    let layers = SIZES.map(|cells| {
        Layer::new(cells, &Vec::from_iter((0..cells.element_product()).map(&mut facet)))
    });
    let noise_side = noise.len().isqrt();
    let texel = |index: usize| {
        let (x, y) = (index % SIDE, index / SIDE);
        let grain = noise[y * noise_side / SIDE * noise_side + x * noise_side / SIDE];
        let at = Vec2::new(x as f32, y as f32) / SIDE as f32 + WARP * Vec2::new(grain.x, grain.w);
        let mut sum = Vec4::new(0.0, grain.y, grain.z, 0.0) * 0.2;
        for (layer, weight) in layers.iter().zip([0.5, 0.42, 0.3]) {
            let (facet, to_edge) = layer.nearest(at);
            // Cracks open in some places and close in others.
            let crack = (1.0 - to_edge * 14.0).max(0.0)
                * (0.5 + 1.5 * grain.w + facet.tone).clamp(0.0, 1.5);
            sum += Vec4::new(facet.tone, facet.tilt.x, facet.tilt.y, -crack) * weight;
        }
        sum
    };
    let half = |first: usize| Vec::from_iter((first..first + SIDE * SIDE / 2).map(&texel));
    both(|| half(0), || half(SIDE * SIDE / 2)).concat()
}

/// One size of facets, with a margin in which they repeat.
struct Layer {
    cells: UVec2,
    /// Row by row, with their centres in cells from one whole repeat before the first.
    facets: Vec<Facet>,
}

impl Layer {
    /// Cells that the warp and the search for neighbours reach past an edge.
    const MARGIN: u32 = 3;

    fn new(cells: UVec2, own: &[Facet]) -> Self {
        let size = cells + 2 * Self::MARGIN;
        let repeated = |index: u32| {
            let cell = UVec2::new(index % size.x, index / size.x) + cells - Self::MARGIN;
            let facet = &own[(cell.y % cells.y * cells.x + cell.x % cells.x) as usize];
            Facet { centre: cell.as_vec2() + facet.centre, ..*facet }
        };
        Self { cells, facets: (0..size.element_product()).map(repeated).collect() }
    }

    /// The facet at a point, and about how many cells away its edge is.
    fn nearest(&self, at: Vec2) -> (&Facet, f32) {
        let (at, width) = ((at + 1.0) * self.cells.as_vec2(), self.cells.x + 2 * Self::MARGIN);
        let corner = at.as_uvec2() + Self::MARGIN - 1 - self.cells;
        let (mut best, mut first, mut second) = (&self.facets[0], f32::MAX, f32::MAX);
        for row in corner.y..corner.y + 3 {
            for facet in &self.facets[(row * width + corner.x) as usize..][..3] {
                let distance = at.distance_squared(facet.centre);
                let (is_nearest, loser) =
                    (distance < first, if distance < first { first } else { distance });
                second = if loser < second { loser } else { second };
                (best, first) = if is_nearest { (facet, distance) } else { (best, first) };
            }
        }
        (best, second.sqrt() - first.sqrt())
    }
}
