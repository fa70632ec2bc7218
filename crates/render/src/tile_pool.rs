//! The terrain tiles that are on the device, shared by all views.

use std::collections::{BTreeSet, HashMap};

use half::f16;
use half::slice::HalfFloatSliceExt;
use rayon::prelude::*;
use tarnfall_gpu::{
    Bindings, Device, Encoder, Extent, Format, Image, ImageDesc, ImageShape, Sampler,
};
use tarnfall_terrain::{Chunk, LodRequest, Terrain, Tile, TileId};

use crate::Error;

/// Heights, slopes with their mip levels, and holes.
const TILE_BYTES: u64 = (Tile::SIDE as u64).pow(2) * (4 + 6 + 1);

struct Resident {
    slot: u32,
    version: u64,
    last_used: u64,
}

/// A slot may be refilled as soon as the current view does not need it: the derived barriers
/// order the upload after every earlier draw.
pub(crate) struct TilePool {
    heights: Image,
    slopes: Image,
    /// 0 for a cell that is a hole; absent if there are none.
    ground: Option<Image>,
    capacity: u32,
    resident: HashMap<TileId, Resident>,
    clock: u64,
}

impl TilePool {
    pub fn new(device: &Device, terrain: &Terrain, memory: u64) -> Result<Self, Error> {
        let wanted = (memory / TILE_BYTES).min(terrain.tile_count() as u64);
        let capacity = wanted.clamp(1, device.info().max_layers.into()) as u32;
        let array = |format: Format, side: u32| {
            ImageDesc::texture(format, Extent::new(side, side)).shaped(ImageShape::Array(capacity))
        };
        let slopes = array(Format::Rg16Float, Tile::SIDE - 1).with_mips(Tile::SLOPE_LEVELS);
        Ok(Self {
            heights: Image::new(device, array(Format::R32Float, Tile::SIDE))?,
            slopes: Image::new(device, slopes)?,
            ground: terrain
                .has_holes()
                .then(|| Image::new(device, array(Format::R8, Tile::SIDE - 1)))
                .transpose()?,
            capacity,
            resident: HashMap::new(),
            clock: 0,
        })
    }

    pub fn bind(&self, bindings: Bindings) -> Bindings {
        bindings
            .image("ground_tiles", self.ground.as_ref().unwrap_or(&self.heights), Sampler::Nearest)
            .image("height_tiles", &self.heights, Sampler::Nearest)
            .image("slope_tiles", &self.slopes, Sampler::Trilinear)
    }

    pub fn slot_of(&self, id: TileId) -> Option<u32> {
        self.resident.get(&id).map(|resident| resident.slot)
    }

    /// Loads the tiles that `request` needs, as far as they fit, and returns chunks that use them.
    pub fn select(
        &mut self,
        encoder: &mut Encoder<'_>,
        terrain: &Terrain,
        request: &LodRequest,
    ) -> Result<Vec<Chunk>, Error> {
        let chunks = terrain.select(request);
        let mut wanted: BTreeSet<TileId> = chunks.iter().map(|chunk| chunk.tile).collect();
        if wanted.len() <= self.capacity as usize {
            self.load(encoder, terrain, &Vec::from_iter(wanted))?;
            return Ok(chunks);
        }
        // Coarse tiles go first, so that whatever is left out has an ancestor to stand in.
        let root = terrain.root_tile();
        for chunk in &chunks {
            let parent = |tile: &TileId| (*tile != root).then(|| tile.parent());
            wanted.extend(std::iter::successors(Some(chunk.tile), parent));
        }
        let fitting: Vec<TileId> = wanted.into_iter().rev().take(self.capacity as usize).collect();
        self.load(encoder, terrain, &fitting)?;
        Ok(terrain.select_resident(request, |tile| fitting.contains(&tile)))
    }

    fn load(
        &mut self,
        encoder: &mut Encoder<'_>,
        terrain: &Terrain,
        wanted: &[TileId],
    ) -> Result<(), Error> {
        self.clock += 1;
        let mut missing = Vec::new();
        for (id, tile) in wanted.iter().filter_map(|&id| Some((id, terrain.tile(id)?))) {
            let mut resident = self.resident.get_mut(&id);
            if let Some(resident) = &mut resident {
                resident.last_used = self.clock;
            }
            if resident.is_none_or(|resident| resident.version != tile.version()) {
                missing.push((id, tile));
            }
        }
        let derive = |batch: &[(TileId, &Tile)]| -> Vec<_> {
            batch.par_iter().map(|(_, tile)| slope_mips(tile)).collect()
        };
        let slopes = missing.chunks(2 * rayon::current_num_threads()).flat_map(derive);
        for (&(id, tile), mips) in missing.iter().zip(slopes) {
            let slot = self.slot_of(id).unwrap_or_else(|| self.vacate());
            encoder.write_image(&self.heights.layer(slot), 0, tile.heights())?;
            if let Some((image, cells)) = self.ground.as_ref().zip(tile.ground_cells()) {
                encoder.write_image(
                    &image.layer(slot),
                    0,
                    &Vec::from_iter(cells.iter().map(|&it| u8::from(it))),
                )?;
            }
            for (mip, texels) in (0..).zip(mips) {
                encoder.write_image(&self.slopes.layer(slot), mip, &texels)?;
            }
            self.resident
                .insert(id, Resident { slot, version: tile.version(), last_used: self.clock });
        }
        Ok(())
    }

    /// An unused slot, or else the one that has gone longest without use.
    fn vacate(&mut self) -> u32 {
        let unused = self.resident.len() as u32;
        if unused < self.capacity {
            return unused;
        }
        let oldest = self.resident.iter().min_by_key(|(_, it)| it.last_used).map(|(&id, _)| id);
        oldest.and_then(|id| self.resident.remove(&id)).map_or(0, |resident| resident.slot)
    }
}

fn slope_mips(tile: &Tile) -> Vec<Vec<f16>> {
    let convert = |level: u32| {
        let mut slopes: Vec<f32> = bytemuck::cast_vec(tile.slopes(level));
        slopes.iter_mut().for_each(|slope| *slope = slope.clamp(-6e4, 6e4));
        let mut halves = vec![f16::ZERO; slopes.len()];
        halves.convert_from_f32_slice(&slopes);
        halves
    };
    (0..Tile::SLOPE_LEVELS).map(convert).collect()
}
