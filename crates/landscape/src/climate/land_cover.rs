//! Ground whose cover is known, which overrules the climate's guess.

use glam::vec3;
use tarnfall_terrain::{Grid, Mask};

use super::Climate;
use super::layers::{FOREST_IN_SNOW, layer};
use crate::{GroundKind, Layers};

/// How the names of their layers begin.
pub(crate) const MAPPED: &str = "mapped ";

/// What a map says that ground is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it")]
pub enum CoverClass {
    Bare,
    Grass,
    Scrub,
    Forest,
    Wetland,
    Fields,
    Built,
    Ice,
    Water,
}

impl Layers {
    /// The [layers of `climate`](Layers::of_climate), with `class` where `mask` is. The season's snow still lies
    /// on it, and rock still shows on steep ground that is bare.
    pub fn lay_cover(&mut self, class: CoverClass, mask: Mask, climate: &Climate, grid: &Grid) {
        let [turf, straw, grass, forest] = climate.plant_colors();
        let local = climate.map.at(glam::DVec2::ZERO);
        let sward = straw.lerp(grass, ((local.moisture - 0.35) / 0.35).clamp(0.0, 1.0));
        let red = vec3(0.33, 0.17, 0.09);
        let (name, kind, color) = match class {
            CoverClass::Bare if local.moisture > 0.5 => ("bare", GroundKind::Scree, None),
            CoverClass::Bare => {
                ("bare", GroundKind::Soil, Some(vec3(0.36, 0.28, 0.19).lerp(red, local.redness)))
            }
            CoverClass::Grass => ("grass", GroundKind::Grass, Some(sward)),
            CoverClass::Scrub => {
                ("scrub", GroundKind::Grass, Some(sward.lerp(turf, 0.5).lerp(forest, 0.2)))
            }
            CoverClass::Forest => ("forest", GroundKind::Forest, Some(forest)),
            CoverClass::Wetland => ("wetland", GroundKind::Bog, None),
            CoverClass::Fields => ("fields", GroundKind::Fields, Some(straw.lerp(grass, 0.55))),
            CoverClass::Built => ("built", GroundKind::Built, None),
            CoverClass::Ice => ("ice", GroundKind::Ice, None),
            CoverClass::Water => {
                ("water", GroundKind::Snow, Some(1.5 * climate.kind.biome().water))
            }
        };
        let mut own = layer(&format!("{MAPPED}{name}"), kind, grid);
        own.cover.color = color.unwrap_or(own.cover.color);
        if class == CoverClass::Water {
            (own.specular, own.bumps, own.crags) = (1.0, 0.1, 0.0);
        }
        let place = |name: &str| self.layers.iter().position(|layer| layer.cover.name == name);
        let (rock, snow) = (place("crags"), place("snow"));
        let in_snow = place(FOREST_IN_SNOW).filter(|_| class == CoverClass::Forest);
        if let Some(guessed) = in_snow.map(|place| &mut self.layers[place].cover) {
            (guessed.mask, guessed.climate) = (mask.clone(), Default::default());
            guessed.opacity *= 0.8;
        }
        own.cover.mask = mask;
        let is_under_rock =
            matches!(class, CoverClass::Bare | CoverClass::Grass | CoverClass::Scrub);
        let place = if is_under_rock { rock } else { snow };
        self.layers.insert(place.unwrap_or(self.layers.len()), own);
    }
}
