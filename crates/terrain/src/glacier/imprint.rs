//! Takes a glaciated bed from the ice's grid to the land's own, with crags and moraines.

use glam::FloatExt;

use super::Glaciation;
use super::ages::Glaciated;
use crate::Error;
use crate::erosion::{Land, Purpose};
use crate::raster::Raster;

/// The shares of the old gullies that go where ice has cut deeply: thin ice, and thick.
const PLANING: [f32; 2] = [0.3, 0.7];
/// The shares of the gullies, and of the crags, that the waste of weathered rock buries.
const MANTLING: [f32; 2] = [0.8, 0.9];
/// The height of crags, and how far apart the largest are.
const CRAGS: [f32; 2] = [0.017, 0.17];
/// The steepest that a crag on level ground stands, and the share of a wall's slope that adds to it.
const CRAG_SLOPE: [f32; 2] = [0.75, 0.55];
/// The height of a moraine, and the blurred thicknesses of the ice at its outer and its inner foot.
const MORAINE: [f32; 3] = [0.02, 0.0005, 0.02];

/// What the ice did, on its own grid.
pub(super) struct Imprint<'a> {
    land: Land,
    glaciation: Glaciation,
    /// As it was before.
    ground: &'a Raster,
    bed: &'a Raster,
    weathered: &'a Raster,
    slope: Raster,
    /// The ice's, blurred.
    thickness: Raster,
    /// From 0 far from all ice, where nothing may change, to its [vigour](Glaciation::vigour).
    reached: Raster,
    /// Noise that makes some tracts rougher than others.
    tracts: Raster,
}

impl<'a> Imprint<'a> {
    pub fn new(
        land: Land,
        glaciation: Glaciation,
        ground: &'a Raster,
        Glaciated { bed, ice, weathered }: &'a Glaciated,
    ) -> Result<Self, Error> {
        let cover = ice.thickness.clone().mapped(|thickness| thickness.smoothstep(0.0, 0.005));
        Ok(Self {
            land,
            glaciation,
            ground,
            bed,
            weathered,
            slope: bed.steepness(land.cell_sides()),
            thickness: land.diffused(&ice.thickness, 0.03),
            reached: land
                .diffused(&cover, 0.2)
                .mapped(|share| glaciation.vigour() * share.smoothstep(0.02, 0.2)),
            tracts: land.noise_over(Purpose::Meanders, 1.0, 2)?,
        })
    }

    /// The `ground` of the `fine` land after the ice.
    pub fn laid_on(&self, fine: &Land, ground: &Raster) -> Result<Raster, Error> {
        let mut worn = self.cut(ground);
        let crags = (fine.noise_over(Purpose::Crags, CRAGS[1], 3)?)
            .combined(&self.roughness().resized(fine.size), |noise, height| noise * height);
        worn.combine(&crags, |height, crag| height + crag);
        drop(crags);
        // This breaks round knobs into facets and sharp crests.
        let steepest = (self.slope.softened())
            .mapped(|slope| CRAG_SLOPE[0] + CRAG_SLOPE[1] * slope)
            .resized(fine.size);
        let mut broken = worn.clone().worn_to_each(|at| steepest.values[at], fine.cell_sides());
        drop(steepest);
        let reached = self.reached.resized(fine.size);
        broken.change_samples(|at, broken| {
            worn.values[at].lerp(broken, reached.values[at].saturate())
        });
        drop((worn, reached));
        Ok(broken.combined(&self.moraines(fine), |height, moraine| height + moraine))
    }

    fn is_thick(&self, at: usize) -> f32 {
        self.thickness.values[at].smoothstep(0.02, 0.08)
    }

    /// The fine `ground`, lowered as the bed was.
    fn cut(&self, ground: &Raster) -> Raster {
        let cut = (self.ground.clone().combined(self.bed, |old, new| old - new))
            .combined(&self.reached, |cut, reached| cut * reached);
        let mut planing = cut.clone();
        planing.change_samples(|at, cut| {
            let by_ice = PLANING[0].lerp(PLANING[1], self.is_thick(at)) * cut.smoothstep(0.0, 0.05);
            by_ice.lerp(MANTLING[0], self.weathered.values[at] * self.reached.values[at])
        });
        let [cut, planing, mut worn] =
            [&cut, &planing, self.ground].map(|own| own.resized(ground.size));
        worn.change_samples(|at, smooth| {
            ground.values[at].lerp(smooth, planing.values[at]) - cut.values[at]
        });
        worn
    }

    /// The height of the crags. They are tallest on high crests.
    fn roughness(&self) -> Raster {
        const CREST: f32 = 0.043;
        let mut roughness = self.land.diffused(self.bed, CREST);
        roughness.change_samples(|at, around| {
            let height = self.bed.values[at];
            let is_crest = ((height - around) / CREST).smoothstep(0.05, 0.3);
            let is_high = (height - self.glaciation.snow_line).smoothstep(-0.07, 0.18);
            let is_rough = self.tracts.values[at].smoothstep(-0.25, 0.25);
            let share = 0.25 + 0.3.lerp(1.0, is_high) * is_rough + 1.2 * is_high * is_crest;
            let is_bare = 1.0 - MANTLING[1] * self.weathered.values[at];
            CRAGS[0] * share * is_bare * self.reached.values[at]
        });
        roughness
    }

    /// Ridges along the edge of the ice, where it melts on ground gentle enough to hold rubble.
    fn moraines(&self, fine: &Land) -> Raster {
        let [height, outer, inner] = MORAINE;
        let mut heights = self.slope.clone();
        heights.change_samples(|at, slope| {
            let melts = (self.bed.values[at] - self.glaciation.snow_line).smoothstep(0.0, -0.08);
            let share = melts * slope.smoothstep(0.45, 0.15) * (1.0 + self.tracts.values[at]);
            height * share * self.glaciation.vigour()
        });
        (self.thickness.resized(fine.size)).combined(&heights.resized(fine.size), |ice, height| {
            let within = ice.smoothstep(outer, inner);
            4.0 * within * (1.0 - within) * height.max(0.0)
        })
    }
}
