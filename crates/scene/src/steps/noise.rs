//! `kind = "noise"`.

use tarnfall_terrain::{Fade, Noise, NoiseStyle, SharedStep, Step};

use super::kind::{Beginning, MakesStep, Surroundings};
use crate::error::Result;
use crate::schema::LandSize;
use crate::schema::macros::{choices, keys};
use crate::schema::values::{Interval, Number, Positive, Share};

keys! {
    /// Adds fractal noise.
    #[serde(default)]
    #[sets(Noise, usually = usual())]
    pub struct NoiseKeys {
        /// The same seed gives the same land.
        pub seed: Option<u64> => seed,
        /// `fbm` is rolling hills within ±amplitude, and `ridged` sharp crests from 0 to amplitude.
        pub style: Option<NoiseStyleKey> => style,
        /// The most that it adds or takes.
        #[key(unit = "m", slider = |land| land.rise(1.0 / 3.0))]
        pub amplitude: Option<Number> => amplitude,
        /// Between its largest features.
        #[key(unit = "m", slider = LandSize::lengths)]
        pub wavelength: Option<Positive> => wavelength,
        /// Layers of detail, each half the size of the last.
        #[key(within = [1.0, 16.0])]
        pub octaves: Option<u32> => octaves,
        /// Each octave's height, as a share of the last one's.
        #[key(linear = [0.2, 0.7])]
        pub gain: Option<Share> => gain,
        /// How far a second noise moves the pattern sideways.
        #[key(unit = "m", slider = |land| land.rise(0.2))]
        pub warp: Option<Number> => warp,
        /// Two radii from the origin: there is no noise within the first, and all of it beyond the
        /// second.
        #[key(unit = "m")]
        pub fade: Option<Interval>,
    }
}

choices!(pub enum NoiseStyleKey as NoiseStyle { Fbm = "fbm", Ridged = "ridged", });

fn usual() -> Noise {
    Noise::new(0, 20.0, 150.0)
}

impl MakesStep for NoiseKeys {
    fn steps(&self, _: &Surroundings<'_>) -> Result<Vec<SharedStep>> {
        let mut noise = self.applied_to(usual());
        noise.fade = self.fade.map(|radii| Fade { inner: radii.least, outer: radii.most });
        Ok(vec![noise.shared()])
    }

    fn begin(&mut self, beginning: Beginning) -> bool {
        let is_shaped = beginning.is_shaped();
        self.seed = Some(beginning.seed);
        self.style = Some(NoiseStyleKey::Ridged);
        self.amplitude = beginning.height(0.13, 0.3);
        self.wavelength = beginning.metres(if is_shaped { 0.22 } else { 0.7 });
        self.gain = Some(Share(0.45));
        self.warp = beginning.metres(if is_shaped { 0.015 } else { 0.04 });
        true
    }
}
