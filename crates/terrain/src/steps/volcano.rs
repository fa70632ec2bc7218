use std::collections::BTreeSet;

use glam::{DVec2, FloatExt};

use super::blocks_near;
use crate::error::{require, require_length, require_offset};
use crate::scatter::{self, ease};
use crate::{Block, Error, Grid, Reach, Step, StepContext};

/// How much steeper its top is than its foot. Stratovolcanoes fit an exponential about so.
const CONCAVITY: f64 = 2.6;
/// The rise over run of a crater's wall.
const CRATER_SLOPE: f64 = 0.75;

/// Adds a cone with hollow flanks, gullies that run down them, and a crater.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Volcano {
    /// Its XZ position, in metres.
    pub centre: DVec2,
    /// Metres to its foot.
    pub radius: f64,
    /// Metres from its foot to about its crater's rim.
    pub height: f64,
    /// The share of its radius that is crater: 0 to 0.8, and 0.07 by default.
    pub crater: f64,
    /// From 0, smooth, to 1, deeply gullied; 0.5 by default.
    pub gullies: f64,
    /// Chooses its outline and its gullies.
    pub seed: u64,
}

impl Volcano {
    /// One at the origin; `radius` and `height` are in metres.
    pub fn new(radius: f64, height: f64) -> Self {
        Self { centre: DVec2::ZERO, radius, height, crater: 0.07, gullies: 0.5, seed: 0 }
    }

    /// Metres added at an `offset` from its centre, in radii.
    fn rise_at(&self, offset: DVec2) -> f64 {
        let noise = |salt: u64, at: DVec2| scatter::smooth(self.seed ^ salt, at);
        let (distance, way) = (offset.length(), offset.normalize_or(DVec2::X));
        // It is only ever drawn in, so that it keeps within its radius.
        let distance =
            distance * (1.12 + 0.12 * noise(1, 1.3 * way) + 0.05 * noise(2, 5.0 * offset)).max(1.0);
        let outward = ((distance - self.crater) / (1.0 - self.crater)).clamp(0.0, 1.0);
        let foot = (-CONCAVITY).exp();
        let cone = ((-CONCAVITY * outward).exp() - foot) / (1.0 - foot)
            * ease((1.0 - outward) / 0.25).sqrt();

        // Gullies wander as they go, and finer ones start further down, where there is room for them.
        let wander = 0.1 * noise(3, 7.0 * offset) + 0.035 * noise(4, 22.0 * offset);
        let way = (way + way.perp() * wander).normalize();
        let gully = |count: f64| {
            let from_floor =
                noise(count.to_bits(), count * way * (1.0 + 0.6 * outward / count.sqrt())).abs();
            (1.0 - (2.6 * from_floor).min(1.0)).powi(2) * ease(outward * 45.0 / count - 0.1) / count
        };
        let cut = self.gullies
            * 0.5
            * [2.5, 6.0, 13.0, 27.0].map(gully).iter().sum::<f64>()
            * distance.sqrt();
        let rim = 1.0
            + 0.03
                * noise(5, 1.7 * way)
                * ease(distance / self.crater.max(1e-9))
                * (1.0 - outward).powi(8);
        let flank = self.height * (cone * rim - cut * cone.sqrt()).max(0.0);

        let depth = (0.6 * CRATER_SLOPE * self.crater * self.radius).min(0.8 * self.height.abs());
        let inward = 1.0 - (distance / self.crater.max(1e-9)).min(1.0);
        flank - depth * 1.0.lerp(0.0, (1.0 - inward / 0.75).max(0.0).powi(2))
    }
}

impl Step for Volcano {
    fn reach(&self) -> Reach {
        Reach::Sample
    }

    fn run(&self, context: &mut StepContext<'_>) -> Result<(), Error> {
        require_offset(self.centre.abs().element_sum(), "at")?;
        require_length(self.radius, "radius")?;
        require_length(self.height, "height")?;
        require((0.0..=0.8).contains(&self.crater), "crater", "from 0 to 0.8")?;
        require((0.0..=1.0).contains(&self.gullies), "gullies", "from 0 to 1")?;
        context.heights.patch().reshape(|position, old| {
            let offset = (position - self.centre) / self.radius;
            if offset.length_squared() < 1.0 { old + self.rise_at(offset) } else { old }
        });
        Ok(())
    }

    fn is_local(&self) -> bool {
        true
    }

    fn footprint(&self, grid: &Grid) -> Result<BTreeSet<Block>, Error> {
        blocks_near([(self.centre, self.radius)], grid, "radius")
    }
}
