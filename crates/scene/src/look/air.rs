//! The haze, and how the ground ends in it.

use serde::{Deserialize, Serialize};
use tarnfall_landscape::{Haze, Landscape, Plinth, Sky};
use tarnfall_terrain::Surface;

use crate::schema::macros::apply_keys;
use crate::schema::values::{Amount, Positive, Share};
use crate::terrain_keys::{EdgeKey, SettingKeys};

/// How far endless land is drawn, in widths of the sample that its look is fitted to.
const SIGHT_IN_SAMPLES: f64 = 5.0;

/// `[air]`.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AirKeys {
    pub ambient: Option<Amount>,
    pub density: Option<Share>,
    pub height: Option<Positive>,
    pub edge_fade: Option<Share>,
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
                let mut plinth = Plinth::fitted_to(&landscape.terrain);
                apply_keys!(setting.plinth => plinth; depth, color);
                landscape.plinth = Some(plinth);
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
        apply_keys!(self => landscape.haze; density, height, edge_fade);
        if matches!(landscape.sky, Sky::Color(_)) {
            landscape.haze = Haze::NONE;
        }
        apply_keys!(self => landscape; ambient);
    }
}
