//! Layers whose altitude and slope are tested for each pixel. A map has one texel for a cell, and on
//! a cliff a cell may be taller than a band.

use tarnfall_terrain::{Band, ClimateRule, Cover, CoverLayer, Mixing};

use crate::Layers;

/// Degrees. A slope's edge that fades over more looks the same from a map.
const SHARP_SLOPE: f32 = 5.0;

impl Layers {
    /// The most layers that are tested for each pixel. Any further ones are read from maps.
    pub const MAX_BANDS: usize = 16;

    /// The places of those layers: the ones with an altitude or a sharp slope that no noise moves.
    pub fn bands(&self) -> Vec<usize> {
        let is_band = |mask: &CoverLayer| {
            let has_sharp_slope = mask.slope != Band::ALL && mask.slope.fade < SHARP_SLOPE;
            let is_plain = mask.ragged == 0.0
                && mask.patchy == 0.0
                && !mask.invert
                && mask.climate == ClimateRule::default();
            self.mixing == Mixing::Over
                && is_plain
                && (mask.altitude != Band::ALL || has_sharp_slope)
        };
        let places = (1..self.layers.len()).filter(|&place| is_band(&self.layers[place].cover));
        places.take(Self::MAX_BANDS).collect()
    }

    /// Its cover with the layers at `bands` left only where they are painted. Then for each of those, a
    /// cover whose second layer has all its other rules.
    pub(crate) fn split_cover(&self, bands: &[usize]) -> (Cover, Vec<Cover>) {
        let mut rest = self.cover();
        let mut gate = |&place: &usize| {
            let (mut own, mut gate) = (rest.layers[place].clone(), Cover::default());
            (own.altitude, own.slope) = (Band::ALL, Band::ALL);
            gate.layers = vec![CoverLayer::new(own.color), own];
            rest.layers[place].opacity = 0.0;
            gate
        };
        let gates = bands.iter().map(&mut gate).collect();
        (rest, gates)
    }
}
