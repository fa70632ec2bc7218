//! The colours of beds of rock.

use std::sync::Arc;

use glam::{DVec3, Vec3};
use tarnfall_terrain::BlendMap;

use crate::{Layer, Layers};

const HARD_BEDS: &str = "hard beds";
/// These multiply the colour of rock.
const HARD: Vec3 = Vec3::new(1.3, 1.3, 1.3);
const SOFT: Vec3 = Vec3::new(0.8, 0.72, 0.68);

/// What multiplies the colour of rock in a bed whose `hardness` is from 0 to 1. No two beds have the same.
pub fn bed_color(hardness: f32) -> Vec3 {
    let iron = (hardness * 997.0).fract();
    SOFT.lerp(HARD, hardness) * (1.0 + iron * Vec3::new(0.12, -0.1, -0.28))
}

impl Layers {
    /// [Natural](Layers::natural) layers of sedimentary rock. They gain the layer "hard beds", which bares
    /// paler rock where `hardness` is.
    pub fn with_hard_beds(mut self, hardness: Arc<BlendMap>) -> Self {
        let Some(place) = self.layers.iter().position(|layer| layer.cover.name == "cliffs") else {
            return self;
        };
        self.layers[place].cover.color *= Vec3::new(1.45, 1.27, 1.06);
        let mut beds = self.layers[place].clone();
        beds.cover.name = HARD_BEDS.into();
        beds.cover.color *= HARD;
        beds.cover.slope.from *= 0.75;
        beds.cover.blend_map = Some(hardness);
        self.layers.insert(place + 1, beds);
        self
    }

    /// The colour with which its rock is drawn at a `position` in true metres, where its cover is `color`.
    pub(crate) fn rock_color(&self, color: Vec3, position: DVec3) -> Vec3 {
        let Some(strata) = self.strata else { return color };
        let beds = self.layers.iter().find(|layer| layer.cover.name == HARD_BEDS);
        beds.map_or(color, |beds| self.color_before_beds(beds))
            * bed_color(strata.hardness_at(position))
    }

    /// The colour of `layer` before a shader tints each pixel by its bed.
    pub fn color_before_beds(&self, layer: &Layer) -> Vec3 {
        let is_tinted = self.strata.is_some() && layer.cover.name == HARD_BEDS;
        if is_tinted { layer.cover.color / HARD } else { layer.cover.color }
    }
}
