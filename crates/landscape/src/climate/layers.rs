//! The natural layers of a climate.

use std::sync::Arc;

use glam::{Vec3, vec3};
use tarnfall_terrain::{Band, Grid, LocalClimate};

use super::{Biome, Climate};
use crate::{GroundKind, Layer, LayerTexture, Layers, Season, Zones};

/// Woods that show through snow, until real trees take their place.
pub(crate) const FOREST_IN_SNOW: &str = "forest in snow";
/// The moistures under which soil is bare, and from which grass is green and woods close.
const BARE: f32 = 0.24;
const GREEN: f32 = 0.52;
const WOODED: f32 = 0.54;
const AUTUMN_WOODS: Vec3 = vec3(0.125, 0.066, 0.018);
const BARE_WOODS: Vec3 = vec3(0.05, 0.044, 0.034);

pub(super) fn layer(name: &str, kind: GroundKind, grid: &Grid) -> Layer {
    let mut layer = Layer::new(LayerTexture::Generated(kind), grid);
    layer.cover.name = name.into();
    layer
}

impl Layers {
    /// The [natural](Layers::natural) layers as `climate` has them, and any others that it needs: straw,
    /// bog, soil, red soil, ash, dunes, playa, red rock and ice.
    pub fn of_climate(climate: &Climate, zones: &Zones, grid: &Grid) -> Self {
        let mut all = if climate.is_season_only {
            Self::natural_in_season(climate, zones, grid)
        } else {
            Self::of_biome(climate, zones, grid)
        };
        all.lay_snow_and_ice(climate, zones, grid);
        all
    }

    fn natural_in_season(climate: &Climate, zones: &Zones, grid: &Grid) -> Self {
        let mut all = Self::natural(zones, grid);
        let (now, summer) = (climate.plant_colors(), climate.plant_colors_in(Season::Summer));
        let [turf, _, grass, forest] = std::array::from_fn(|plant| now[plant] / summer[plant]);
        for (layer, tint) in all.layers.iter_mut().zip([turf, grass, forest]) {
            layer.cover.color *= tint;
        }
        all
    }

    fn of_biome(climate: &Climate, zones: &Zones, grid: &Grid) -> Self {
        let biome = climate.kind.biome();
        let mut all = Self::natural(&Zones { dryness: 0.0, plainness: 0.0, ..*zones }, grid);
        let Ok(
            [mut heath, mut grass, mut forest, mut scree, mut crags, mut cliffs, sand, mut snow],
        ) = <[Layer; 8]>::try_from(all.layers.clone())
        else {
            return all;
        };
        let mut straw = grass.clone();
        straw.cover.name = "straw".into();
        straw.cover.patchy = 0.0;
        [heath.cover.color, straw.cover.color, grass.cover.color, forest.cover.color] =
            climate.plant_colors();
        grass.cover.climate.moisture = Band::above(GREEN + biome.drought_in(climate.season), 0.3);
        grass.cover.patchy = 0.15;
        // Where the rain comes in winter, evergreen scrub closes on less of it.
        forest.cover.climate.moisture =
            Band::above(WOODED - 0.45 * biome.summer_drought.max(0.0), 0.14);
        forest.cover.patchy = biome.clearings;
        // Where there are many clearings, level ground has most.
        forest.cover.slope =
            if biome.clearings < 0.3 { Band::ALL } else { Band::above(-2.0, 22.0) };
        for stone in [&mut scree, &mut crags, &mut cliffs] {
            stone.cover.color *= biome.rock;
        }
        for layer in [&mut straw, &mut grass, &mut forest, &mut scree, &mut crags, &mut snow] {
            layer.cover.climate.follows_tree_line = true;
        }

        // Patches follow from a layer's place in the list, so those that have any come first.
        all.layers = vec![heath, straw, grass, forest];
        all.layers.extend(climate.bog(grid));
        all.layers.extend(climate.soils(grid));
        let rock = climate.bare_rock(&cliffs);
        all.layers.extend([scree, crags, cliffs].into_iter().chain(rock).chain([sand, snow]));
        all.climate = Some(Arc::new(climate.map.clone()));
        all
    }

    /// Brings the snow, which is the last layer, down to the season's line, with glaciers under it and woods over it.
    fn lay_snow_and_ice(&mut self, climate: &Climate, zones: &Zones, grid: &Grid) {
        let Some(mut snow) = self.layers.pop() else { return };
        snow.cover.altitude.from = climate.snow_line(zones) as f32;
        snow.cover.ragged *= 0.7 + 0.6 * climate.cold as f32;
        // Fresh snow clings to faces that old snow has slid from.
        snow.cover.slope.to *= 1.0 + 0.15 * climate.cold as f32;
        let ice = climate.glaciers(zones, grid).map(|mut ice| {
            ice.cover.climate.follows_tree_line = snow.cover.climate.follows_tree_line;
            ice
        });
        let is_forest_in_snow = f64::from(snow.cover.altitude.from) < zones.tree_line;
        let forest = self.layers.iter().find(|layer| layer.cover.name == "forest");
        let forest_in_snow = forest.filter(|_| is_forest_in_snow).cloned().map(|mut over| {
            over.cover.name = FOREST_IN_SNOW.into();
            over.cover.opacity = 0.8;
            over.cover.slope = Band::below(zones.cliff_angle as f32, 8.0);
            over
        });
        self.layers.extend(ice.into_iter().chain([snow]).chain(forest_in_snow));
    }
}

impl Biome {
    fn drought_in(&self, season: Season) -> f32 {
        match season {
            Season::Summer => {
                self.summer_drought * if self.summer_drought > 0.0 { 1.0 } else { 0.5 }
            }
            Season::Autumn => self.summer_drought.max(0.0) + 0.05,
            Season::Winter => {
                -self.summer_drought * if self.summer_drought > 0.0 { 0.8 } else { 2.0 }
            }
            Season::Spring => -self.summer_drought - 0.08,
        }
    }
}

impl Climate {
    /// Whether its winters are cold enough for leaves to turn and fall, and for grass to die back.
    pub fn has_leaf_fall(&self) -> bool {
        self.kind.biome().winter_line < 0.5
    }

    /// Those of turf, straw, grass and forest in its season.
    pub(super) fn plant_colors(&self) -> [Vec3; 4] {
        self.plant_colors_in(self.season)
    }

    fn plant_colors_in(&self, season: Season) -> [Vec3; 4] {
        let Biome { turf, straw, grass, forest, plants, .. } = *self.kind.biome();
        let trees = plants.iter().filter(|(species, _)| species.is_tree());
        let weight = |sheds: bool| {
            trees
                .clone()
                .filter(|(own, _)| own.sheds_leaves() == sheds)
                .map(|(_, weight)| weight)
                .sum::<f32>()
        };
        let shedding = weight(true) / (weight(true) + weight(false)).max(1e-6);
        match season {
            Season::Spring if self.has_leaf_fall() => [
                turf.lerp(straw, 0.3),
                straw,
                grass * vec3(1.05, 1.2, 0.85),
                forest * (1.0 + shedding * vec3(1.0, 0.9, 0.0)),
            ],
            Season::Autumn if self.has_leaf_fall() => [
                turf * vec3(1.45, 0.92, 0.75),
                straw,
                grass.lerp(straw, 0.55),
                forest.lerp(AUTUMN_WOODS, shedding),
            ],
            Season::Winter if self.has_leaf_fall() => [
                turf.lerp(straw, 0.6),
                straw,
                grass.lerp(straw, 0.8),
                forest.lerp(BARE_WOODS, shedding),
            ],
            _ => [turf, straw, grass, forest],
        }
    }

    fn is_anywhere(&self, holds: impl Fn(&LocalClimate) -> bool) -> bool {
        self.map.places().iter().any(holds)
    }

    fn is_ever_drier_than(&self, moisture: f32) -> bool {
        self.map.moisture_range()[0] < moisture
    }

    fn bog(&self, grid: &Grid) -> Option<Layer> {
        let mut bog = layer("bog", GroundKind::Bog, grid);
        bog.cover.slope = Band::below(3.0, 4.0);
        bog.cover.climate.moisture = Band::above(self.kind.biome().usual.moisture, 0.1);
        (self.kind.biome().winter_line <= -0.4).then_some(bog)
    }

    /// Those that dry land bares.
    fn soils(&self, grid: &Grid) -> Vec<Layer> {
        let dry = |name: &str, kind: GroundKind, moisture: f32| {
            let mut soil = layer(name, kind, grid);
            soil.cover.climate.moisture = Band::below(moisture, 0.2);
            soil
        };
        let mut red = dry("red soil", GroundKind::Soil, BARE + 0.03);
        red.cover.color = vec3(0.33, 0.15, 0.07);
        red.cover.climate.redness = Band::above(0.55, 0.5);
        let mut ash = dry("ash", GroundKind::Ash, BARE);
        ash.cover.climate.paleness = Band::below(0.3, 0.4);
        let mut dunes = dry("dunes", GroundKind::Sand, 0.12);
        dunes.cover.color = vec3(0.5, 0.34, 0.18);
        dunes.cover.climate.paleness = Band::above(0.78, 0.2);
        dunes.cover.slope = Band::below(16.0, 14.0);
        let mut playa = dry("playa", GroundKind::Playa, 0.16);
        playa.cover.slope = Band::below(0.3, 0.5);
        let all = [
            (dry("soil", GroundKind::Soil, BARE), true),
            (red, self.is_anywhere(|own| own.redness > 0.2)),
            (ash, self.is_anywhere(|own| own.paleness < 0.6)),
            (dunes, self.is_anywhere(|own| own.paleness > 0.5 && own.moisture < 0.3)),
            (playa, self.is_anywhere(|own| own.moisture < 0.3)),
        ];
        let is_needed = |(soil, is_there): &(Layer, bool)| {
            *is_there && self.is_ever_drier_than(soil.cover.climate.moisture.to)
        };
        all.into_iter().filter(is_needed).map(|(soil, _)| soil).collect()
    }

    /// Iron stains rock where no lichen hides it, and little soil clings to it there.
    fn bare_rock(&self, cliffs: &Layer) -> Option<Layer> {
        let mut rock = cliffs.clone();
        rock.cover.name = "red rock".into();
        rock.cover.color = vec3(0.34, 0.165, 0.09);
        rock.cover.slope =
            Band::above(0.85 * cliffs.cover.slope.from, 1.5 * cliffs.cover.slope.fade);
        rock.cover.climate.redness = Band::above(0.45, 0.35);
        rock.cover.climate.moisture = Band::below(0.6, 0.25);
        self.is_anywhere(|own| own.redness > 0.2 && own.moisture < 0.6).then_some(rock)
    }

    /// Ice gathers at the snow line, and runs on below it where the ground is hollow and gentle.
    fn glaciers(&self, zones: &Zones, grid: &Grid) -> Option<Layer> {
        let belt = (zones.snow_line - zones.tree_line).abs().min(0.5 * zones.relief) as f32;
        let mut ice = layer("ice", GroundKind::Ice, grid);
        ice.cover.altitude = Band::above(zones.snow_line as f32 - 0.55 * belt, 0.04 * belt);
        ice.cover.ragged = 0.12 * belt;
        ice.cover.slope = Band::below(0.5 * zones.cliff_angle as f32, 5.0);
        match &self.ice_paths {
            Some(paths) => ice.cover.blend_map = Some(paths.clone()),
            None => ice.cover.curvature = Band::above(-1.0, 2.0),
        }
        self.has_glaciers.then_some(ice)
    }
}
