use std::sync::Arc;

use tarnfall_terrain::Surface;

use crate::{GroundKind, Landscape, LayerTexture, Layers, Material, Species, Zones};
use crate::{Habitat, Rule, Scatter};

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
/// Vegetation::new(Zones::fitted_to(&landscape.terrain, None, None)).plant(&mut landscape);
/// let conifers = landscape.stand(0, DVec2::splat(-500.0), DVec2::splat(500.0));
/// assert!(conifers.instances.len() > 1000);
/// # Ok::<(), tarnfall_terrain::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Vegetation {
    /// The tree line, the cliffs' angle and the dryness that it follows.
    pub zones: Zones,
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
        let is_tropical = landscape.water.is_some_and(|water| {
            self.zones.tree_line - water.level > TROPICS && water.level.abs() < 500.0
        });
        let palms = self.palms.unwrap_or(is_tropical.into());
        let habitat =
            Arc::new(Habitat::new(self, layers, [self.conifers, self.broadleaves, palms]));
        let densities = [
            (Species::Conifer, 400.0 * f64::from(self.conifers > 0.0)),
            (Species::Broadleaf, 210.0 * f64::from(self.broadleaves > 0.0)),
            (Species::Palm, 190.0 * f64::from(palms > 0.0)),
            (Species::Shrub, 520.0 * self.shrubs),
            (Species::Boulder, 260.0 * self.boulders),
            (Species::Grass, 60_000.0 * self.grass),
            (Species::Outcrop, 330.0 * self.outcrops),
        ];
        let scatter = |(species, density): (Species, f64)| Scatter {
            seed: self.seed,
            rule: Rule::Natural(habitat.clone()),
            ..Scatter::new(species.model(), density * self.density)
        };
        let scatters = densities.into_iter().map(scatter).filter(|it| it.density > 0.0);
        landscape.planting.scatters.extend(scatters);

        let has_trees = self.density > 0.0 && self.conifers + self.broadleaves + palms > 0.0;
        if has_trees && let Material::Layers(layers) = &mut landscape.material {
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
}
