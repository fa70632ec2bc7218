use serde::{Deserialize, Serialize};
use tarnfall_terrain::{Fade, Noise, NoiseStyle, SharedStep, Step};

use super::kind::{Beginning, MakesStep, Surroundings};
use crate::error::Result;
use crate::form::{Form, LandSize, Scale::*};
use crate::schema::macros::{apply_keys, choices};
use crate::schema::values::{Interval, Number, Positive, Share};

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct NoiseKeys {
    pub seed: u64,
    pub amplitude: Option<Number>,
    pub wavelength: Option<Positive>,
    pub octaves: Option<u32>,
    pub gain: Option<Share>,
    pub style: NoiseStyleKey,
    pub warp: Option<Number>,
    pub fade: Option<Interval>,
}

choices! {
    #[derive(Default)]
    pub enum NoiseStyleKey as NoiseStyle { #[default] Fbm = "fbm", Ridged = "ridged", }
}

impl NoiseKeys {
    fn noise(&self) -> Noise {
        let mut noise = Noise::new(self.seed, 20.0, 150.0);
        apply_keys!(self => noise; amplitude, wavelength, octaves, gain, warp);
        noise.fade = self.fade.map(|radii| Fade { inner: radii.least, outer: radii.most });
        noise.style = self.style.into();
        noise
    }
}

impl MakesStep for NoiseKeys {
    fn steps(&self, _: &Surroundings<'_>) -> Result<Vec<SharedStep>> {
        Ok(vec![self.noise().shared()])
    }

    fn edit(&mut self, form: &mut dyn Form, LandSize { cell, width, .. }: LandSize) {
        let (noise, wavelengths) = (self.noise(), Log(2.0 * cell..=2.0 * width));
        self.seed = form.seed(self.seed).unwrap_or(self.seed);
        self.style = form.word(self.style).unwrap_or(self.style);
        form.optional(
            "amplitude (m)",
            &mut self.amplitude,
            noise.amplitude,
            Linear(0.0..=width / 3.0),
        );
        form.optional("wavelength (m)", &mut self.wavelength, noise.wavelength, wavelengths);
        form.optional("octaves", &mut self.octaves, noise.octaves, Whole(1.0..=16.0));
        form.optional("gain", &mut self.gain, noise.gain, Linear(0.2..=0.7));
        form.optional("warp (m)", &mut self.warp, noise.warp, Linear(0.0..=width / 5.0));
    }

    fn begin(&mut self, beginning: Beginning) -> bool {
        (self.seed, self.style) = (beginning.seed, NoiseStyleKey::Ridged);
        (self.amplitude, self.wavelength) = (
            beginning.height(0.13, 0.3),
            beginning.metres(if beginning.is_shaped() { 0.22 } else { 0.7 }),
        );
        (self.gain, self.warp) =
            (Some(Share(0.45)), beginning.metres(if beginning.is_shaped() { 0.015 } else { 0.04 }));
        true
    }
}
