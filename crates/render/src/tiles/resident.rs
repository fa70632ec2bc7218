//! What is known of a tile that is on the device.

use std::sync::Arc;

use tarnfall_gpu::Encoder;
use tarnfall_landscape::bake::{Lighting, Mips, slopes_of};
use tarnfall_terrain::{Footprint, Terrain, Tile, TileId, TileNodes};

use super::images::TileImages;
use super::worker::Made;
use crate::Error;

#[derive(Default)]
pub(super) struct Resident {
    pub slot: u32,
    /// Of the tile whose heights the slot holds.
    version: u64,
    /// Held so that selection can use them after the tile has left memory.
    nodes: Option<Arc<TileNodes>>,
    /// Kept because they share an image.
    sunlight: Mips<u8>,
    skylight: Mips<u8>,
    pub ground_footprint: Footprint,
    pub shadow_footprint: Footprint,
    /// What its shadows were made under.
    pub shaded_by: Lighting,
    /// Absent until it has ambient light.
    pub ambient_footprint: Option<Footprint>,
}

impl Resident {
    pub fn new(slot: u32) -> Self {
        Self { slot, ..Self::default() }
    }

    pub fn take_shape(
        &mut self,
        encoder: &mut Encoder<'_>,
        images: &TileImages,
        tile: &Tile,
    ) -> Result<(), Error> {
        if self.version == tile.version() {
            return Ok(());
        }
        (self.version, self.nodes) = (tile.version(), Some(tile.nodes()));
        images.write_shape(encoder, self.slot, tile, &slopes_of(tile))
    }

    pub fn take(
        &mut self,
        encoder: &mut Encoder<'_>,
        images: &TileImages,
        (terrain, id): (&Terrain, TileId),
        Made { ground, shadows, ambient }: Made,
    ) -> Result<(), Error> {
        let has_light = ground.is_some() || shadows.is_some();
        if let Some(ground) = ground {
            images.write_cover(encoder, self.slot, &ground)?;
            // The ground may have been edited again since the job began.
            let newest = terrain.resident().tile(id).unwrap_or(ground.tile.clone());
            if newest.version() != ground.tile.version() {
                self.take_shape(encoder, images, &newest)?;
            } else if self.version != newest.version() {
                images.write_shape(encoder, self.slot, &newest, &ground.slopes)?;
                (self.version, self.nodes) = (newest.version(), Some(newest.nodes()));
            }
            (self.skylight, self.ground_footprint) = (ground.skylight, ground.footprint);
        }
        if let Some((shadows, sunlight)) = shadows {
            self.shaded_by = sunlight;
            images.write_penumbras(encoder, self.slot, &shadows.penumbras)?;
            (self.sunlight, self.shadow_footprint) = (shadows.sunlight, shadows.footprint);
        }
        if has_light {
            images.write_light(encoder, self.slot, &self.sunlight, &self.skylight)?;
        }
        if let Some(ambient) = ambient {
            images.write_ambient(encoder, self.slot, &ambient)?;
            self.ambient_footprint = Some(ambient.footprint);
        }
        Ok(())
    }
}
