//! Climates and seasons, and the ground that they make.

mod biomes;
mod land_cover;
mod layers;

use std::sync::Arc;

use glam::{DVec2, FloatExt};
use tarnfall_terrain::{BlendMap, ClimateMap, LocalClimate};

pub use biomes::{Biome, ClimateKind};
pub use land_cover::CoverClass;
pub(crate) use land_cover::MAPPED;
pub(crate) use layers::FOREST_IN_SNOW;

use crate::{Season, Zones};

/// The climate of one terrain, at one time of year.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Climate {
    /// It gives the colours and the plants.
    pub kind: ClimateKind,
    /// It gives their state.
    pub season: Season,
    /// From 0, when there is least snow, to 1, when there is most.
    pub cold: f64,
    /// Metres by which the snow line falls from the one to the other.
    pub snow_fall: f64,
    /// How it changes from place to place.
    pub map: ClimateMap,
    /// Where a glacier has run, if that is known. Otherwise ice lies in any high valley.
    pub ice_paths: Option<Arc<BlendMap>>,
    /// Whether it has any ice.
    pub has_glaciers: bool,
    /// Whether it brings only its season, so that the ground and the plants are those of the zones.
    pub is_season_only: bool,
}

impl Climate {
    /// `kind` in summer on land that has no place. It moves the lines of `zones`, which share out the relief.
    pub fn of_kind(kind: ClimateKind, zones: &mut Zones) -> Self {
        let biome = kind.biome();
        if let Some(shares) = biome.lines {
            [zones.tree_line, zones.snow_line] =
                shares.map(|share| zones.lowest + share * zones.relief);
        }
        let altitude = (zones.lowest + 0.35 * zones.relief) as f32;
        let mut map = ClimateMap::uniform(LocalClimate { altitude, ..biome.usual });
        map.moisture_a_metre = (0.2 / zones.relief).min(1e-3) as f32;
        let winter_line = zones.lowest + biome.winter_line * zones.relief;
        Self::new(kind, map, (zones.snow_line - winter_line).max(0.0))
    }

    /// That of a real place in summer, at `latitude` degrees north. `map` is measured from a `tree_line` in
    /// metres. It sets all of `zones` that the range of heights gave, so that a crop changes nothing.
    pub fn of_place(
        kind: ClimateKind,
        mut map: ClimateMap,
        latitude: f64,
        tree_line: f64,
        zones: &mut Zones,
    ) -> Self {
        // Snow lasts nearer the trees where more falls, and where the summer sun is low.
        let dryness = 1.0 - f64::from(map.at(DVec2::ZERO).moisture);
        let belt = (950.0 + 700.0 * dryness) * (1.0 - 0.55 * latitude.abs().smoothstep(45.0, 66.0));
        (zones.tree_line, zones.snow_line) = (tree_line, tree_line + belt);
        (zones.lowest, zones.relief, zones.plainness) = (tree_line - 2000.0, 2000.0, 0.0);
        map.poleward = (latitude / 20.0).clamp(-1.0, 1.0) as f32;
        map.moisture_a_metre = 1.6e-4;
        // The seasons differ more the further they are from the equator.
        Self::new(kind, map, 62.0 * (latitude.abs() - 8.0).max(0.0))
    }

    fn new(kind: ClimateKind, map: ClimateMap, snow_fall: f64) -> Self {
        let season = Season::Summer;
        Self {
            kind,
            season,
            cold: season.cold(),
            snow_fall,
            map,
            ice_paths: None,
            has_glaciers: true,
            is_season_only: false,
        }
    }

    /// Metres to where snow lies now, if it lasts all year from the snow line of `zones`.
    pub fn snow_line(&self, zones: &Zones) -> f64 {
        zones.snow_line - self.cold * self.snow_fall
    }
}
