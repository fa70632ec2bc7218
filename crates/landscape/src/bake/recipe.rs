//! Derives the maps of one tile's ground.

use std::sync::Arc;

use half::f16;
use tarnfall_terrain::{
    Cover, CoverMap, Footprint, Map, MapKey, Surface, Survey, Tile, TileId, Window,
};

use super::{Lighting, halves};
use crate::{KeptMaps, Landscape, Layer, Layers, srgb};

/// Part of what a kept light map is made from. Change it when their code gives other values.
const LIGHT_VERSION: f64 = 1.0;

/// The texels of each mip level, finest first, over [`Window::of_tile`].
pub type Mips<T> = Vec<Vec<T>>;

/// What the maps of tiles are derived from.
#[derive(Clone)]
#[non_exhaustive]
pub struct Recipe {
    /// The ground, and all that lies on it.
    pub landscape: Landscape,
    /// The sun and the sky.
    pub lighting: Lighting,
    cover: Option<Arc<Cover>>,
    /// See [`Layers::split_cover`]; `None` if no layer is tested for each pixel.
    split: Option<Arc<(Cover, Vec<Cover>)>>,
    /// For each layer of the cover; the composite map carries it.
    speculars: Vec<f32>,
}

/// The maps of a tile that do not follow the light.
#[non_exhaustive]
pub struct GroundMaps {
    /// The version of the tile that they belong to.
    pub tile: Arc<Tile>,
    /// Rise over run in X and Z.
    pub slopes: Mips<f16>,
    /// The share of the sky that the ground nearby leaves open.
    pub skylight: Mips<u8>,
    /// Four layers a texel; further groups of four lie side by side.
    pub weights: Mips<[u8; 4]>,
    /// sRGB, and specular.
    pub composite: Mips<[u8; 4]>,
    /// Painted colour and wet ground, premultiplied and in sRGB; absent where there are none.
    pub stains: Vec<Option<Vec<[u8; 4]>>>,
    /// [`Landscape::canopy`] in sRGB; empty if there is none.
    pub canopy: Mips<[u8; 4]>,
    /// The heights that they were made from.
    pub footprint: Footprint,
}

impl Recipe {
    /// In the dark.
    pub fn new(landscape: &Landscape) -> Self {
        let layers = landscape.material.kind().layers();
        let split = |layers: &Layers| {
            let bands = layers.bands();
            (!bands.is_empty()).then(|| Arc::new(layers.split_cover(&bands)))
        };
        Self {
            split: landscape.material.layers_by_pixel().and_then(split),
            landscape: landscape.clone(),
            lighting: Lighting::default(),
            cover: layers.map(|layers| Arc::new(layers.cover())),
            speculars: layers
                .iter()
                .flat_map(|layer| &layer.layers)
                .map(Layer::mean_specular)
                .collect(),
        }
    }

    /// The same for an edit of its landscape.
    pub fn following(&self, landscape: &Landscape) -> Self {
        let is_alike = landscape.material == self.landscape.material;
        let Self { cover, split, speculars, .. } =
            if is_alike { self.clone() } else { Self::new(landscape) };
        Self { landscape: landscape.clone(), cover, split, speculars, ..*self }
    }

    /// Whether the two give the same weights, composite and canopy on the same ground.
    pub fn covers_like(&self, other: &Self) -> bool {
        let [own, other_land] = [&self.landscape, &other.landscape];
        let is_canopy_alike = !(own.has_canopy() || other_land.has_canopy())
            || (own.planting.scatters == other_land.planting.scatters
                && own.water_level() == other_land.water_level());
        self.cover == other.cover
            && self.split == other.split
            && self.speculars == other.speculars
            && is_canopy_alike
    }

    /// Texels of weights side by side: one for each four layers, and then for each four bands.
    pub fn weight_groups(&self) -> u32 {
        let bands = self.split.as_ref().map_or(0, |split| split.1.len());
        (self.speculars.len().div_ceil(4) + bands.div_ceil(4)) as u32
    }

    /// By how many levels the cover is finer than its tile, within the width that any device has.
    pub fn cover_refinement(&self) -> u32 {
        let Some(cover) = &self.cover else { return 0 };
        let room = (4096 / (self.weight_groups() * (Tile::SIDE - 1))).ilog2();
        cover.finest_level(&self.landscape.terrain.grid()).unsigned_abs().min(room)
    }

    fn skylight(&self, survey: &mut Survey<'_>, id: TileId, level: i32) -> Map<u8> {
        let window = Window::of_tile(id).at_level(level);
        let kept = self.landscape.kept_maps.as_ref().and_then(|KeptMaps(kept)| {
            let key = MapKey { kind: format!("skylight {level}"), tile: id };
            let make = |survey: &mut Survey<'_>| survey.skylight(window).texels().to_vec();
            Map::new(window, survey.cached(&**kept, key, &LIGHT_VERSION.to_le_bytes(), make)).ok()
        });
        kept.unwrap_or_else(|| survey.skylight(window))
    }

    /// Each mip level is derived at its own level, as the parent tile's is, so that nothing
    /// changes where one stands beside the other.
    pub fn ground_maps(&self, id: TileId) -> Option<GroundMaps> {
        let (tile, window) = (self.landscape.terrain.tile(id)?, Window::of_tile(id));
        let mut survey = Survey::new(&self.landscape.terrain);
        let end = window.level + Tile::SLOPE_LEVELS as i32;
        let skylight: Vec<Map<u8>> =
            (window.level..end).map(|level| self.skylight(&mut survey, id, level)).collect();
        let (mut weights, mut composite) = (Vec::new(), Vec::new());
        if let Some(cover) = &self.cover {
            for level in window.level - self.cover_refinement() as i32..end {
                let known = usize::try_from(level - window.level).ok().map(|mip| &skylight[mip]);
                let map =
                    self.landscape.paint.over(cover, &mut survey, window.at_level(level), known);
                weights.push(match self.split.as_deref() {
                    Some(split) => {
                        self.split_weights(split, &mut survey, window.at_level(level), known)
                    }
                    None => grouped(&map.weights.chunks(4).collect::<Vec<_>>()),
                });
                composite.push(self.composite(&map));
            }
        }
        Some(GroundMaps {
            slopes: slopes_of(&tile),
            canopy: (window.level..end)
                .filter(|_| self.landscape.has_canopy())
                .map(|level| self.landscape.canopy_bytes(window.at_level(level)))
                .collect(),
            stains: (window.level..end)
                .map(|level| self.landscape.stain_bytes(window.at_level(level)))
                .collect(),
            skylight: skylight.iter().map(|map| map.texels().to_vec()).collect(),
            footprint: survey.into_footprint(),
            weights,
            composite,
            tile,
        })
    }

    fn split_weights(
        &self,
        (rest, gates): &(Cover, Vec<Cover>),
        survey: &mut Survey<'_>,
        window: Window,
        skylight: Option<&Map<u8>>,
    ) -> Vec<[u8; 4]> {
        let paint = &self.landscape.paint;
        let weights = paint.over(rest, survey, window, skylight).weights;
        let mut gate = |gate: &Cover| {
            let mut shares = survey.cover(window, gate, skylight).weights.swap_remove(1);
            paint.hide(rest, &mut shares);
            shares
        };
        let gates = Vec::from_iter(gates.iter().map(&mut gate));
        grouped(&Vec::from_iter(weights.chunks(4).chain(gates.chunks(4))))
    }

    fn composite(&self, map: &CoverMap) -> Vec<[u8; 4]> {
        let mut speculars = vec![0.0_f32; map.albedo.texels().len()];
        for (weights, specular) in map.weights.iter().zip(&self.speculars) {
            for (sum, &weight) in speculars.iter_mut().zip(weights.texels()) {
                *sum += specular * f32::from(weight);
            }
        }
        let texel = |(&albedo, specular): (&glam::Vec3, f32)| {
            let [red, green, blue, _] = srgb::encode(albedo);
            [red, green, blue, specular as u8]
        };
        map.albedo.texels().iter().zip(speculars).map(texel).collect()
    }
}

/// Each group has up to four maps.
fn grouped(groups: &[&[Map<u8>]]) -> Vec<[u8; 4]> {
    let side = groups[0][0].window().size.x as usize;
    let mut texels = Vec::with_capacity(side * side * groups.len());
    let absent = vec![0; side];
    for row in 0..side {
        for group in groups {
            let [a, b, c, d] = [0, 1, 2, 3].map(|at| {
                group.get(at).map_or(&absent[..], |map| &map.texels()[row * side..][..side])
            });
            let (low, high) = (a.iter().zip(b), c.iter().zip(d));
            texels.extend(low.zip(high).map(|((&a, &b), (&c, &d))| [a, b, c, d]));
        }
    }
    texels
}

/// [`GroundMaps::slopes`] alone, which is quick enough to follow a brush.
pub fn slopes_of(tile: &Tile) -> Mips<f16> {
    (0..Tile::SLOPE_LEVELS).map(|level| halves(bytemuck::cast_vec(tile.slopes(level)))).collect()
}
