//! Plants as maps on the ground: trees too far off to draw one by one, and grass.

use glam::{DVec2, UVec2, Vec3, Vec4};
use tarnfall_terrain::{Surface, Window};

use super::grounds::Grounds;
use super::habitat::Growth;
use crate::Scatter;
use crate::{Landscape, Species};

/// Metres from which a model hides enough ground to be missed when it is no longer drawn.
const LEAST_SIZE: f32 = 4.0;
/// Crowns have gaps, and do not fill their circles.
const FULLNESS: f32 = 0.85;

/// The albedo that snow adds to crowns, which shed most of it.
const SNOW_ON_CROWNS: f32 = 0.12;

impl Scatter {
    /// Whether it is large enough to be in [`Landscape::canopy`].
    pub fn has_canopy(&self) -> bool {
        // An outcrop has the colour of the ground that it hides.
        self.size() >= LEAST_SIZE
            && self.model.species() != Some(Species::Outcrop)
            && self.rows.is_none()
    }

    /// The share of the ground that it hides from above.
    pub(super) fn coverage(&self, growth: Growth) -> f32 {
        1.0 - (-self.depth(growth)).exp()
    }

    fn depth(&self, Growth { share, vigour }: Growth) -> f32 {
        FULLNESS * self.overlap() as f32 * share * vigour * vigour
    }
}

impl Landscape {
    /// Whether [`Landscape::canopy`] can hold anything.
    pub fn has_canopy(&self) -> bool {
        self.planting.scatters.iter().any(Scatter::has_canopy)
    }

    /// For each texel of `window`, row by row from the north: the linear albedo of the crowns over
    /// it, and in W the share of it that they hide from above. It waits for paged-out tiles.
    pub fn canopy(&self, window: Window) -> Vec<Vec4> {
        let (scatters, mut grounds) = (&self.planting.scatters, self.grounds_of(window));
        let mut sums = vec![Vec4::ZERO; grounds.sites.positions.len()];
        for (index, scatter) in scatters.iter().enumerate().filter(|(_, it)| it.has_canopy()) {
            let growths = grounds.growths(index);
            for ((sum, growth), &altitude) in
                sums.iter_mut().zip(growths).zip(&grounds.sites.altitude)
            {
                let color = scatter.model.measures().color
                    * scatter.tint(0.9 * self.planting.turned_at(altitude));
                let is_in_snow = f64::from(altitude) > self.planting.snow_line;
                let color = if is_in_snow { color + SNOW_ON_CROWNS } else { color };
                // Bare ground keeps a trace of colour, so that filtering draws no dark rim.
                *sum += color.extend(1.0) * (scatter.depth(growth) + 1e-5);
            }
        }
        let texel = |sum: Vec4| {
            let color: Vec3 = sum.truncate() / sum.w.max(1e-9);
            color.extend(1.0 - (-sum.w).exp())
        };
        sums.into_iter().map(texel).collect()
    }

    /// Tufts of grass to a hectare at each texel of `window`, row by row from the north.
    pub fn grass_density(&self, window: Window) -> Vec<f32> {
        let mut sums = vec![0.0; window.size.element_product() as usize];
        let scatters = self.planting.scatters.iter().enumerate();
        for (index, scatter) in scatters.filter(|it| it.1.model.species() == Some(Species::Grass)) {
            for (sum, growth) in sums.iter_mut().zip(self.grounds_of(window).growths(index)) {
                *sum += growth.share * scatter.density as f32;
            }
        }
        sums
    }

    fn grounds_of(&self, window: Window) -> Grounds<'_> {
        let grid = self.terrain.grid();
        let half = grid.extent() / 2.0;
        let position = |index: u32| {
            let texel =
                window.origin + UVec2::new(index % window.size.x, index / window.size.x).as_ivec2();
            grid.position_of(texel.as_dvec2() * window.stride()).clamp(-half, half)
        };
        let positions: Vec<DVec2> = (0..window.size.element_product()).map(position).collect();
        Grounds::new(self, positions, window.level.max(0) as u32, &self.planting.scatters)
    }
}
