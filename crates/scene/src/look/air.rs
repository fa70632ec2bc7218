//! The haze, and how the ground ends in it.

use tarnfall_landscape::{Haze, Landscape, Plinth, Sky};
use tarnfall_terrain::Surface;

use super::weather::FogKeys;
use crate::schema::macros::keys;
use crate::schema::values::{Amount, Positive, Share};
use crate::schema::{LandSize, set};
use crate::terrain_keys::{EdgeKey, SettingKeys};

/// How far endless land is drawn, in widths of the sample that its look is fitted to.
const SIGHT_IN_SAMPLES: f64 = 5.0;

keys! {
    /// The haze, fog, and the sky's light.
    #[serde(default)]
    #[sets(Haze)]
    pub struct AirKeys {
        /// Multiplies the sky's light.
        #[key(unit = "×", default = 1, linear = [0.0, 4.0])]
        pub ambient: Option<Amount>,
        /// Of the haze at the lowest ground.
        #[key(unit = "1/m", fitted = "by the land's size; 0 with an image for a sky", log = [1e-6, 1e-2])]
        pub density: Option<Share> => density,
        /// Over which the haze thins by e.
        #[key(unit = "m", slider = LandSize::lengths, fitted = "by the relief")]
        pub height: Option<Positive> => height,
        /// The share of the half width over which far edges dissolve.
        #[key(fitted = "0.07; 0 with holes")]
        pub edge_fade: Option<Share> => edge_fade,
        /// Fog in the valleys.
        pub fog: Option<FogKeys>,
    }
}

impl AirKeys {
    pub(super) fn surround(
        &self,
        landscape: &mut Landscape,
        setting: &SettingKeys,
        is_model: bool,
    ) {
        let wants_plinth = setting.clip.is_some() || (is_model && self.edge_fade.is_none());
        match setting.edge.unwrap_or(if wants_plinth { EdgeKey::Plinth } else { EdgeKey::Fade }) {
            EdgeKey::Plinth => {
                landscape.plinth =
                    Some(setting.plinth.applied_to(Plinth::fitted_to(&landscape.terrain)));
                landscape.haze = Haze::for_model_of(&landscape.terrain);
            }
            EdgeKey::Fade => {}
            EdgeKey::None => landscape.haze.edge_fade = 0.0,
        }
        if matches!(landscape.sky, Sky::Image(_)) {
            // The image holds its own haze, which ours would not match.
            landscape.haze.density = 0.0;
        }
        self.apply(landscape);
    }

    /// Ends endless land in haze, so that the tiles go to what can be seen.
    pub(super) fn surround_endless(&self, landscape: &mut Landscape) {
        let (bounds, grid) = (landscape.terrain.bounds(), landscape.terrain.grid());
        landscape.view_distance = SIGHT_IN_SAMPLES * grid.extent().max_element();
        landscape.haze_floor = Some(bounds.min.y);
        landscape.haze.edge_fade = 0.0;
        landscape.haze.density = 4.5 / landscape.view_distance;
        landscape.haze.height = 1.5 * (bounds.max.y - bounds.min.y);
        self.apply(landscape);
    }

    fn apply(&self, landscape: &mut Landscape) {
        landscape.haze = self.applied_to(landscape.haze);
        if matches!(landscape.sky, Sky::Color(_)) {
            landscape.haze = Haze::NONE;
        }
        set(&mut landscape.ambient, self.ambient);
    }
}
