//! The three maps that Ogre derives for a page, at its resolutions, made block by block.

use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;
use tarnfall_terrain::glam::{IVec2, UVec2, Vec3};
use tarnfall_terrain::{
    BlendMap, Cover, CoverLayer, Footprint, MapCache, MapKey, Surface, Survey, Terrain, Tile,
    TileId, Window,
};

use crate::land::TO_SUN;

#[derive(Clone, Copy)]
pub enum Kind<'a> {
    /// Three bytes a sample.
    Normals,
    /// A byte for every second sample.
    Light,
    /// Three bytes for every second sample.
    Composite(&'a Cover),
}

/// One tile's worth of a map.
pub struct Block<'a> {
    kind: Kind<'a>,
    tile: TileId,
    footprint: Footprint,
    bytes: Vec<u8>,
}

impl<'a> Kind<'a> {
    pub fn all(cover: &'a Cover) -> [Self; 3] {
        [Self::Normals, Self::Light, Self::Composite(cover)]
    }

    fn name(self) -> &'static str {
        match self {
            Self::Normals => "normals",
            Self::Light => "light",
            Self::Composite(_) => "composite",
        }
    }

    fn level(self) -> u32 {
        u32::from(!matches!(self, Self::Normals))
    }

    fn derive(self, survey: &mut Survey<'_>, window: Window) -> Vec<u8> {
        match self {
            Self::Normals => to_bytes(survey.normals(window).texels(), 127.5, 127.5),
            Self::Light => survey.sunlight(window, TO_SUN).texels().to_vec(),
            Self::Composite(cover) => {
                to_bytes(survey.cover(window, cover, None).albedo.texels(), 255.0, 0.0)
            }
        }
    }
}

fn to_bytes(texels: &[Vec3], scale: f32, offset: f32) -> Vec<u8> {
    // Adding 2²³ leaves the rounded value in the low bits, which vectorises where a cast does not.
    let byte = |value: &f32| (value * scale + offset + 8_388_608.0).to_bits() as u8;
    bytemuck::cast_slice::<Vec3, f32>(texels).iter().map(byte).collect()
}

impl Block<'_> {
    fn derive(&mut self, terrain: &Terrain, cache: Option<&dyn MapCache>) {
        let (kind, tile) = (self.kind, self.tile);
        let whole = Window::whole(&terrain.grid(), tile.level as i32);
        let origin = UVec2::new(tile.column, tile.row) * Tile::CELLS;
        let size = (whole.size - origin).min(UVec2::splat(Tile::CELLS + 1));
        let window = Window { origin: origin.as_ivec2(), size, ..whole };
        let mut survey = Survey::new(terrain);
        self.bytes = match cache {
            None => kind.derive(&mut survey, window),
            Some(cache) => survey.cached(cache, self.key(), &[], |it| kind.derive(it, window)),
        };
        self.footprint = survey.into_footprint();
    }

    pub fn key(&self) -> MapKey {
        MapKey { kind: self.kind.name().into(), tile: self.tile }
    }
}

/// All blocks of the maps of `kinds`, on all cores. Those that `cache` lacks are put in it.
pub fn derive<'a>(
    terrain: &Terrain,
    kinds: &[Kind<'a>],
    cache: Option<&dyn MapCache>,
) -> Vec<Block<'a>> {
    let of_kind = |&kind: &Kind<'a>| {
        let tiles = terrain.layout().tiles().filter(move |tile| tile.level == kind.level());
        tiles.map(move |tile| Block { kind, tile, footprint: Footprint::default(), bytes: vec![] })
    };
    let mut blocks: Vec<Block<'a>> = kinds.iter().flat_map(of_kind).collect();
    blocks.par_iter_mut().for_each(|block| block.derive(terrain, cache));
    blocks
}

/// Derives again the blocks that were made from the ground in `changed`.
pub fn refresh(blocks: &mut [Block<'_>], terrain: &Terrain, changed: Window) {
    let outdated = blocks.iter_mut().filter(|block| block.footprint.touches(&changed));
    Vec::from_iter(outdated).into_par_iter().for_each(|block| block.derive(terrain, None));
}

/// Grass, with rock and snow painted over it by height, as on Ogre's page.
pub fn painted_cover(terrain: &Terrain) -> Result<Cover> {
    let whole = Window::whole(&terrain.grid(), 1);
    let window = Window { origin: IVec2::ZERO, size: whole.size - 1, ..whole };
    let heights = Survey::new(terrain).heights(window);
    let mut cover = Cover::default();
    cover.layers.push(CoverLayer::new(Vec3::new(0.3, 0.5, 0.2)));
    for (color, from) in [(Vec3::new(0.5, 0.45, 0.4), 650.0), (Vec3::splat(0.95), 1000.0)] {
        let weight = |height: &f32| ((height - from) / 120.0 * 255.0) as u8;
        let weights = heights.texels().iter().map(weight).collect();
        let mut layer = CoverLayer::new(color);
        layer.blend_map = Some(Arc::new(BlendMap::new(window.size, weights)?));
        cover.layers.push(layer);
    }
    Ok(cover)
}
