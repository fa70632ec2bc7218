use std::sync::Arc;

use tarnfall_terrain::Surface;

use crate::climate::FOREST_IN_SNOW;
use crate::model::Habit;
use crate::{ClimateKind, Habitat, Rule, Scatter, Season};
use crate::{GroundKind, Landscape, LayerTexture, Layers, Material, Species, Zones};

/// Metres from the sea to the tree line, beyond which the coast is tropical.
const TROPICS: f64 = 3200.0;

/// Trees, shrubs, rocks and grass that suit the natural layers.
///
/// ```
/// use std::sync::Arc;
/// use tarnfall_landscape::{Landscape, Vegetation, Zones};
/// use tarnfall_terrain::{BatchSizes, Grid, Heightfield, Terrain, glam::DVec2};
///
/// let hillside = Heightfield::from_fn(Grid::new(129, 129, DVec2::splat(8.0))?, |at| 0.3 * at.x);
/// let mut landscape = Landscape::new(Arc::new(Terrain::new(hillside, BatchSizes::default())?));
/// Vegetation::new(Zones::fitted_to(&landscape.terrain, None)).plant(&mut landscape);
/// let conifers = landscape.stand(0, DVec2::splat(-500.0), DVec2::splat(500.0));
/// assert!(conifers.instances.len() > 1000);
/// # Ok::<(), tarnfall_terrain::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Vegetation {
    /// The tree line, the cliffs' angle and the dryness that it follows.
    pub zones: Zones,
    /// Whose plants it has. Without one it has conifers, broadleaves and shrubs.
    pub climate: Option<ClimateKind>,
    /// The state of their leaves.
    pub season: Season,
    /// Chooses the stands, the clearings and each plant.
    pub seed: u64,
    /// Multiplies the density of everything.
    pub density: f64,
    /// These three weigh the trees against one another. Where one is 0 the others take its ground.
    pub conifers: f32,
    /// See `conifers`.
    pub broadleaves: f32,
    /// See `conifers`. By default there are palms only on a tropical coast.
    pub palms: Option<f32>,
    /// These four multiply their own density.
    pub shrubs: f64,
    /// See `shrubs`.
    pub boulders: f64,
    /// See `shrubs`.
    pub grass: f64,
    /// See `shrubs`.
    pub outcrops: f64,
}

impl Vegetation {
    /// As nature would have it in `zones`.
    pub fn new(zones: Zones) -> Self {
        Self {
            zones,
            climate: None,
            season: Season::Summer,
            seed: 1,
            density: 1.0,
            conifers: 1.0,
            broadleaves: 1.0,
            palms: None,
            shrubs: 1.0,
            boulders: 1.0,
            grass: 1.0,
            outcrops: 1.0,
        }
    }

    /// Adds its scatters to `landscape`, whose water and material must be set. A generated forest
    /// layer, which pictures crowns from above, becomes the floor beneath them.
    pub fn plant(&self, landscape: &mut Landscape) {
        let is_green = |layers: &&Layers| {
            let kinds = [GroundKind::Grass, GroundKind::Forest].map(LayerTexture::Generated);
            layers.layers.iter().any(|layer| kinds.contains(&layer.texture))
        };
        let natural = Layers::natural(&self.zones, &landscape.terrain.grid());
        let layers = landscape.material.layers().filter(is_green).unwrap_or(&natural);
        let plants = self.plants(landscape);
        let trees = Vec::from_iter(plants.iter().copied().filter(|(species, _)| species.is_tree()));
        let has_trees = self.density > 0.0 && !trees.is_empty();
        let habitat = Arc::new(Habitat::new(self, layers, trees));
        let scatter = |(species, weight): (Species, f32)| {
            let factor = if species.is_tree() { 1.0 } else { f64::from(weight) };
            let is_arid = self
                .climate
                .is_some_and(|kind| matches!(kind, ClimateKind::Desert | ClimateKind::Steppe));
            let model = match species {
                Species::Boulder => species.shared(is_arid),
                _ => species.model_in(self.season),
            };
            Scatter {
                seed: self.seed,
                rule: Rule::Natural(habitat.clone()),
                season: self.season,
                ..Scatter::new(model, species.traits().density * factor * self.density)
            }
        };
        let scatters = plants.into_iter().map(scatter).filter(|scatter| scatter.density > 0.0);
        landscape.planting.scatters.extend(scatters);

        if has_trees && let Material::Layers(layers) = &mut landscape.material {
            Arc::make_mut(layers).layers.retain(|layer| layer.cover.name != FOREST_IN_SNOW);
            let forest = LayerTexture::Generated(GroundKind::Forest);
            for layer in
                Arc::make_mut(layers).layers.iter_mut().filter(|layer| layer.texture == forest)
            {
                layer.texture = LayerTexture::Generated(GroundKind::Litter);
                layer.cover.color *= glam::vec3(2.2, 1.2, 1.25);
                layer.size /= 4.0;
            }
        }
    }

    /// Each species that it has, with its weight as in [`Biome::plants`](crate::Biome::plants).
    fn plants(&self, landscape: &Landscape) -> Vec<(Species, f32)> {
        let is_tropical = landscape.water.is_some_and(|water| {
            self.zones.tree_line - water.level > TROPICS && water.level.abs() < 500.0
        });
        let usual = [
            (Species::Conifer, 1.0),
            (Species::Broadleaf, 1.0),
            (Species::Palm, is_tropical.into()),
            (Species::Shrub, 1.0),
        ];
        let mut plants = self.climate.map_or(&usual[..], |kind| kind.biome().plants).to_vec();
        if let Some(weight) = self.palms {
            match plants.iter_mut().find(|(species, _)| *species == Species::Palm) {
                Some(palms) => palms.1 = weight,
                None => plants.push((Species::Palm, weight)),
            }
        }
        plants.extend(
            [Species::Boulder, Species::Grass, Species::Outcrop].map(|species| (species, 1.0)),
        );
        for (species, weight) in &mut plants {
            *weight *= match (*species, species.traits().habit) {
                (Species::Palm, _) => 1.0,
                (Species::Conifer | Species::Pine | Species::Snag, _) => self.conifers,
                (_, Habit::Tree(_)) => self.broadleaves,
                (_, Habit::Boulder) => self.boulders as f32,
                (_, Habit::Outcrop) => self.outcrops as f32,
                (_, Habit::Grass | Habit::Waterside) => self.grass as f32,
                _ => self.shrubs as f32,
            };
        }
        plants.retain(|(_, weight)| *weight > 0.0);
        plants
    }
}
