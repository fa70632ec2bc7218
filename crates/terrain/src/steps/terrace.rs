use glam::FloatExt;

use crate::error::{require, require_length};
use crate::scatter::{self, ease};
use crate::{Error, Reach, Step, StepContext};

/// Turns slopes into benches with a riser between each two.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Terrace {
    /// Metres from one bench to the next. They lie at its multiples.
    pub height: f64,
    /// From 0, which changes nothing, to 1: level benches and sheer risers. 0.7 by default.
    pub sharpness: f64,
    /// From 0 to 1: how far the risers stray from the contours. 0.3 by default.
    pub ragged: f64,
    /// Chooses how they stray.
    pub seed: u64,
}

impl Terrace {
    /// Benches `height` metres apart.
    pub fn new(height: f64) -> Self {
        Self { height, sharpness: 0.7, ragged: 0.3, seed: 0 }
    }
}

impl Step for Terrace {
    fn reach(&self) -> Reach {
        Reach::Sample
    }

    fn run(&self, context: &mut StepContext<'_>) -> Result<(), Error> {
        require_length(self.height, "height")?;
        require((0.0..=1.0).contains(&self.sharpness), "sharpness", "from 0 to 1")?;
        require((0.0..=1.0).contains(&self.ragged), "ragged", "from 0 to 1")?;
        let riser = (1.0 - self.sharpness).max(1e-6);
        context.heights.patch().reshape(|position, old| {
            let (bench, share) = ((old / self.height).floor(), (old / self.height).fract_gl());
            let noise = |heights: f64| {
                scatter::smooth(self.seed ^ bench.to_bits(), position / (heights * self.height))
            };
            let stray = (self.ragged * (2.0 * noise(7.0) + noise(2.3))).clamp(-1.0, 1.0);
            let stepped = ease((share - 0.5 - 0.5 * stray * self.sharpness) / riser + 0.5);
            self.height * (bench + share.lerp(stepped, (2.0 * self.sharpness).min(1.0)))
        });
        Ok(())
    }
}
