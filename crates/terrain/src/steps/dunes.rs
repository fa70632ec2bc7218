use glam::{DVec2, FloatExt};

use crate::error::{require, require_length, require_offset};
use crate::scatter::{self, ease};
use crate::{Error, Reach, Step, StepContext};

/// The share of a dune that faces the wind. The rest is its slip face.
const WINDWARD: f64 = 0.76;

/// Adds ridges of sand across the wind: gentle towards it, and steep in its lee.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Dunes {
    /// Chooses how the crests wind and fork.
    pub seed: u64,
    /// Metres from the troughs to the highest crests.
    pub height: f64,
    /// Metres from crest to crest.
    pub wavelength: f64,
    /// Where the wind blows from, in degrees clockwise from north; 270 by default.
    pub wind: f64,
}

impl Dunes {
    /// In a west wind; `height` and `wavelength` are in metres.
    pub fn new(seed: u64, height: f64, wavelength: f64) -> Self {
        Self { seed, height, wavelength, wind: 270.0 }
    }

    /// From 0 to 1. `at` is in wavelengths down the wind and across it.
    fn ridges(&self, at: DVec2, stream: u64) -> f64 {
        let noise = |part: u64, scale: DVec2| {
            scatter::smooth(self.seed ^ (4 * stream + part) << 40, at * scale)
        };
        let phase =
            at.x + 1.1 * noise(0, DVec2::new(0.22, 0.3)) + 0.3 * noise(1, DVec2::new(0.5, 1.1));
        let share = phase.fract_gl();
        let profile = match share < WINDWARD {
            true => (share / WINDWARD).powi(2).lerp(ease(share / WINDWARD), 0.7),
            false => ((1.0 - share) / (1.0 - WINDWARD)).powf(1.25),
        };
        profile * ease(0.62 + 0.9 * noise(2, DVec2::new(0.45, 0.35)))
    }
}

impl Step for Dunes {
    fn reach(&self) -> Reach {
        Reach::Sample
    }

    fn run(&self, context: &mut StepContext<'_>) -> Result<(), Error> {
        require((0.0..=1e9).contains(&self.height), "height", "from 0 to 1e9 m")?;
        require_length(self.wavelength, "wavelength")?;
        require_offset(self.wind, "wind")?;
        let (sine, cosine) = self.wind.to_radians().sin_cos();
        let downwind = DVec2::new(-sine, cosine) / self.wavelength;
        context.heights.patch().reshape(|position, old| {
            let at = DVec2::new(position.dot(downwind), position.dot(downwind.perp()));
            // Smaller dunes climb the backs of the large ones, a little askew.
            let (large, small) =
                (self.ridges(at, 0), self.ridges(DVec2::new(2.7, 0.8).rotate(at), 1));
            old + self.height * (large + 0.2 * small * (1.0 - large))
        });
        Ok(())
    }
}
