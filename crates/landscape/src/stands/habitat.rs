//! Where each species would grow.

use glam::{DVec2, FloatExt};
use tarnfall_terrain::{CoverLayer, Sites, Surface, Survey, noise_at};

use super::Vegetation;
use crate::climate::{FOREST_IN_SNOW, MAPPED};
use crate::model::{Belt, Habit};
use crate::{GroundKind, Habitat, Landscape, LayerTexture, Layers, Species, Zones};

/// Degrees past which no soil stays, whatever the zones say.
const STEEPEST_SOIL: f32 = 52.0;

/// How one species does at one place.
#[derive(Clone, Copy)]
pub(super) struct Growth {
    /// Of its full density.
    pub share: f32,
    /// Multiplies its size.
    pub vigour: f32,
}

/// One place. But for those in metres, each value is a share from 0 to 1.
pub(super) struct Plot {
    position: DVec2,
    /// Metres between the places that are read, below which noise is left out.
    spacing: f64,
    altitude: f32,
    /// Metres above the sea, or else above the lowest ground.
    over_sea: f32,
    forest: f32,
    meadow: f32,
    scree: f32,
    sand: f32,
    soil: f32,
    bog: f32,
    /// Whose cover a map gives.
    mapped: f32,
    /// Clear of the season's snow.
    snowless: f32,
    /// Level, and just above a lake or the sea.
    shore: f32,
    /// Not on a cliff, and clear of the waves.
    footing: f32,
    /// The same for grass, which goes down to the water.
    turf: f32,
    /// Beside a lake or a river.
    waterside: f32,
    under_cliff: f32,
    /// Bare rock on a face, which has more of it to a hectare of map the steeper it is.
    cliff: f32,
    /// 0 at the tree line, and 1 well below it.
    mildness: f32,
    /// The share that is under trees.
    wood: f32,
}

impl Habitat {
    pub(super) fn new(
        vegetation: &Vegetation,
        layers: &Layers,
        trees: Vec<(Species, f32)>,
    ) -> Self {
        let ground = |texture: &LayerTexture| match texture {
            LayerTexture::Generated(kind) => Some(*kind),
            _ => None,
        };
        let grounds = layers.layers.iter().map(|layer| ground(&layer.texture)).collect();
        // Plants stand in snow, and grow as the ground under it lets them.
        let mut cover = layers.cover();
        for snow in
            cover.layers.iter_mut().filter(|layer| ["snow", FOREST_IN_SNOW].contains(&&*layer.name))
        {
            snow.opacity = 0.0;
        }
        let lone_trees = vegetation.climate.unwrap_or_default().biome().lone_trees;
        Self { zones: vegetation.zones, seed: vegetation.seed, trees, lone_trees, cover, grounds }
    }

    /// `wetness` is that of the rivers at each site. Cliffs are looked for only if `seeks_cliffs`.
    pub(super) fn plots(
        &self,
        landscape: &Landscape,
        survey: &mut Survey<'_>,
        sites: &Sites,
        wetness: &[f32],
        seeks_cliffs: bool,
    ) -> Vec<Plot> {
        use GroundKind::*;
        let map = landscape.paint.over(&self.cover, survey, sites.window(), None);
        let weight_of = |holds: &dyn Fn(&CoverLayer, GroundKind) -> bool| {
            let all = map.weights.iter().zip(self.cover.layers.iter().zip(&self.grounds));
            let own = Vec::from_iter(
                all.filter(|(_, (layer, kind))| kind.is_some_and(|kind| holds(layer, kind))),
            );
            if own.is_empty() {
                return vec![0.0; sites.positions.len()];
            }
            sites.read(|at| own.iter().map(|(map, _)| f32::from(map.texels()[at]) / 255.0).sum())
        };
        let kinds =
            [&[Forest, Litter][..], &[Grass], &[Scree], &[Sand], &[Rock], &[Soil, Ash], &[Bog]];
        let [forest, meadow, scree, sand, rock, soil_share, bog] =
            kinds.map(|kinds| weight_of(&|_, kind| kinds.contains(&kind)));
        let mapped = weight_of(&|layer, _| layer.name.starts_with(MAPPED));
        let cell = landscape.terrain.grid().cell_size().max_element();
        let cliff = (self.zones.cliff_angle as f32 * 1.06).min(STEEPEST_SOIL);
        let under_cliffs = seeks_cliffs.then(|| under_cliffs(survey, sites, cell, cliff));
        let Zones { tree_line, snow_line, relief, .. } = self.zones;
        let belt = (snow_line - tree_line).abs().min(0.4 * relief).max(1e-3) as f32;
        let sea = landscape.water.map_or(self.zones.lowest, |sea| sea.level);
        let climate = self.cover.climate.as_deref();
        let shift =
            |at: usize| climate.map_or(0.0, |map| map.at(sites.positions[at]).tree_line_shift);
        let snow = landscape.planting.snow_line.min(1e9) as f32;
        let waters = landscape.waters_over(&sites.positions);
        let plot = |at: usize| {
            let (altitude, wet) = (sites.altitude[at], wetness[at]);
            let water = waters[at];
            let soil = sites.slope[at].smoothstep(cliff, 0.85 * cliff) * wet.smoothstep(0.9, 0.6);
            let mut plot = Plot {
                position: sites.positions[at],
                spacing: cell * sites.window().stride(),
                altitude,
                over_sea: altitude - sea as f32,
                forest: forest[at],
                meadow: meadow[at],
                scree: scree[at],
                sand: sand[at],
                soil: soil_share[at],
                bog: bog[at],
                mapped: mapped[at],
                snowless: (snow - altitude).smoothstep(-0.05 * belt, 0.1 * belt),
                shore: (altitude - water).smoothstep(0.7, 0.3)
                    * sites.slope[at].smoothstep(12.0, 6.0),
                footing: soil * (altitude - water).smoothstep(0.15, 0.9),
                turf: soil * (altitude - water).smoothstep(0.0, 0.2),
                waterside: (altitude - water).smoothstep(9.0, 3.0).max(wet.smoothstep(0.0, 0.1)),
                under_cliff: under_cliffs.as_ref().map_or(0.0, |it| it[at]),
                cliff: rock[at].smoothstep(0.5, 0.9)
                    * sites.slope[at].smoothstep(38.0, 72.0)
                    * wet.smoothstep(0.6, 0.2),
                mildness: ((tree_line as f32 + shift(at) - altitude) / belt).smoothstep(-0.25, 0.6),
                wood: 0.0,
            };
            plot.wood = self.wood(&plot);
            plot
        };
        (0..sites.positions.len()).map(plot).collect()
    }

    pub(super) fn growth(&self, species: Species, plot: &Plot) -> Growth {
        let &Plot { forest, meadow, scree, sand, footing, mildness, wood, .. } = plot;
        let (share, vigour) = match species.traits().habit {
            Habit::Tree(_) if wood + sand == 0.0 => (0.0, 1.0),
            Habit::Tree(belt) => {
                let beach = if belt == Belt::Coast { 0.3 * sand * footing * mildness } else { 0.0 };
                let age = 1.0 + 0.35 * self.noise(plot, 5, 120.0);
                (
                    wood * self.share_of_trees(species, plot) + beach,
                    0.35.lerp(1.0, mildness.max(0.7 * plot.mapped)) * age,
                )
            }
            Habit::Scrub => {
                let thicket = self.noise(plot, 11, 26.0).smoothstep(-0.35, 0.35);
                ((meadow + 0.4 * plot.soil) * (1.0 - wood) * thicket * footing * mildness, 1.0)
            }
            Habit::Succulent => (
                plot.soil * self.noise(plot, 12, 90.0).smoothstep(-0.3, 0.2) * footing * mildness,
                1.0,
            ),
            Habit::Understory => {
                (wood * self.noise(plot, 13, 14.0).smoothstep(-0.05, 0.25) * plot.snowless, 1.0)
            }
            Habit::Waterside => {
                let beds = self.noise(plot, 14, 22.0).smoothstep(0.0, 0.2);
                (beds * plot.shore.max(0.25 * plot.bog) * plot.turf * mildness, 1.0)
            }
            Habit::Shrub => {
                let thicket = self.noise(plot, 6, 38.0).smoothstep(0.05, 0.45);
                let (edge, heath) = (4.0 * wood * (1.0 - wood), 4.0 * mildness * (1.0 - mildness));
                let liking =
                    0.01 + 0.25 * edge + thicket * (0.1 + 0.3 * wood + 0.4 * (edge + heath));
                (liking * (forest + meadow) * footing * mildness.sqrt(), 0.6.lerp(1.0, mildness))
            }
            Habit::Boulder => {
                let field = self.noise(plot, 7, 55.0).smoothstep(0.0, 0.45);
                let strewn = 0.012 + field * (0.4 * scree + 0.13 * forest + 0.1 * (1.0 - mildness));
                ((strewn + 0.8 * plot.under_cliff) * footing, 1.0 + 0.5 * plot.under_cliff)
            }
            Habit::Outcrop => {
                let ribs = self.noise(plot, 10, 31.0);
                (plot.cliff * ribs.smoothstep(-0.45, 0.2), 1.0 + 0.6 * ribs)
            }
            Habit::Sown | Habit::Built => (0.0, 1.0),
            Habit::Grass => {
                let lush = self.noise(plot, 8, 7.0) + 0.6 * self.noise(plot, 9, 1.9);
                let light = (meadow + 0.75 * forest + plot.bog + 0.03 * plot.soil)
                    * plot.snowless
                    * (1.0 - wood * lush.smoothstep(0.5, -0.1));
                let height = (0.85 + 0.7 * lush) * 0.6.lerp(1.0, mildness);
                (light * plot.turf * (1.0 - 0.5 * self.zones.dryness), height.max(0.35))
            }
        };
        Growth { share: share.min(1.0), vigour }
    }

    /// Stands with clearings on the forest layer, and copses and lone trees in the meadows.
    fn wood(&self, plot: &Plot) -> f32 {
        if (plot.forest + plot.meadow) * plot.footing * (plot.mildness + plot.mapped) == 0.0 {
            return 0.0;
        }
        let (broad, fine) = (self.noise(plot, 1, 330.0), self.noise(plot, 2, 62.0));
        let stands = (0.7 * broad + 0.6 * fine).smoothstep(-0.44, -0.3);
        let copses = (broad + 0.35 * fine - 0.3 * self.zones.dryness).smoothstep(0.02, 0.17);
        let banks = 0.55 * plot.waterside * fine.smoothstep(-0.25, 0.1);
        let in_meadow = (self.copse_share() * copses.max(banks) + self.lone_trees) * plot.mildness;
        let closed = plot.forest.smoothstep(0.05, 0.5) * stands + plot.meadow * in_meadow;
        let guessed = closed.min(1.0) * plot.mildness.sqrt() * (1.0 - 0.45 * self.zones.dryness);
        guessed.lerp(plot.forest, plot.mapped) * plot.footing
    }

    /// Grassland has copses only where it is moist enough for woods.
    fn copse_share(&self) -> f32 {
        self.cover
            .climate
            .as_ref()
            .map_or(1.0, |map| map.at(DVec2::ZERO).moisture.smoothstep(0.45, 0.75))
    }

    fn share_of_trees(&self, species: Species, plot: &Plot) -> f32 {
        let Zones { tree_line, lowest, .. } = self.zones;
        // Broadleaves keep to the lower woods, and never come within 700 m of a real tree line.
        let warmth =
            (tree_line as f32 - plot.altitude) / (tree_line - lowest).clamp(1.0, 1300.0) as f32;
        let drift = 0.5 * self.noise(plot, 3, 170.0) + 0.25 * self.noise(plot, 4, 30.0);
        let lowland =
            (warmth + drift).smoothstep(0.7, 1.05).max(0.92 * plot.waterside * plot.mildness);
        let coast = (plot.over_sea + 60.0 * drift).smoothstep(45.0, 5.0);
        let weight = |&(tree, weight): &(Species, f32)| {
            weight
                * match tree.traits().habit {
                    Habit::Tree(Belt::Upland) => 1.0 - lowland + 1e-3,
                    Habit::Tree(Belt::Lowland) => lowland + 1e-3,
                    Habit::Tree(Belt::Coast) => 5.0 * coast + 1e-6,
                    _ => 1.0,
                }
        };
        let own: f32 = self.trees.iter().filter(|(tree, _)| *tree == species).map(weight).sum();
        own / self.trees.iter().map(weight).sum::<f32>().max(1e-30)
    }

    /// Within about ±0.7, with features `metres` apart.
    fn noise(&self, plot: &Plot, stream: u64, metres: f64) -> f32 {
        let seed = self.seed.wrapping_mul(31).wrapping_add(stream);
        // A canopy's texel may be wider than the features, and must not flicker with them.
        let is_seen = plot.spacing < metres || stream > 4;
        if is_seen { noise_at(seed, plot.position / metres) as f32 } else { 0.0 }
    }
}

/// How surely a cliff of `angle` degrees stands just above each site.
fn under_cliffs(survey: &mut Survey<'_>, sites: &Sites, cell: f64, angle: f32) -> Vec<f32> {
    let steps =
        [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].map(|it| it * (2.0 * cell).max(14.0));
    let places = sites.positions.iter().flat_map(|at| steps.map(|step| at + step)).collect();
    let around = survey.sites(places, sites.window().level as u32, false);
    let steepest = |(site, altitude): (usize, &f32)| {
        let higher = (4 * site..4 * site + 4).filter(|&at| around.altitude[at] > *altitude);
        higher.map(|at| around.slope[at]).fold(0.0, f32::max).smoothstep(0.85 * angle, angle)
    };
    sites.altitude.iter().enumerate().map(steepest).collect()
}
