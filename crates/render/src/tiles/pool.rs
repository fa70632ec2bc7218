//! The tiles that are on the device, shared by all views.

use std::collections::HashMap;
use std::sync::Arc;

use glam::DVec3;
use tarnfall_gpu::{Bindings, Encoder};
use tarnfall_paging::{Event, Limits, Pager, ViewStrategy};
use tarnfall_terrain::{Chunk, Footprint, LodRequest, Terrain, TileId, Window};

use super::Recipe;
use super::images::TileImages;
use super::maker::{Made, Maker, Mips};
use crate::Error;

/// Tiles that a frame which does not wait may upload.
const UPLOADS_PER_FRAME: usize = 12;

/// Whether a picture waits for its tiles.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Patience {
    /// Until all are there and up to date, so that the picture is final.
    Waits,
    /// Ancestors and outdated maps stand in. It waits only for the root, once.
    Hurries,
}

#[derive(Default)]
struct Resident {
    slot: u32,
    /// Kept because it shares an image with the sunlight.
    skylight: Mips<u8>,
    ground_footprint: Footprint,
    sunlight_footprint: Footprint,
}

/// A slot may be refilled as soon as the current view does not need it: the derived barriers
/// order the upload after every earlier draw.
pub(crate) struct TilePool {
    recipe: Recipe,
    maker: Arc<Maker>,
    pager: Pager<Maker>,
    needs: ViewStrategy<TileId>,
    images: TileImages,
    resident: HashMap<TileId, Resident>,
    free_slots: Vec<u32>,
    patience: Patience,
    tiles_made: u64,
}

impl TilePool {
    pub fn new(encoder: &mut Encoder<'_>, recipe: Recipe, memory: u64) -> Result<Self, Error> {
        let images = TileImages::new(encoder, &recipe, memory)?;
        let maker = Arc::new(Maker::new(recipe.clone()));
        let mut limits = Limits::new(images.capacity.into());
        limits.caches = true;
        Ok(Self {
            pager: Pager::new(maker.clone(), limits)
                .map_err(|error| Error::Threads(error.to_string()))?,
            needs: ViewStrategy::new(recipe.terrain.root_tile(), |tile, root| {
                (tile != root).then(|| tile.parent())
            }),
            free_slots: (0..images.capacity).rev().collect(),
            resident: HashMap::new(),
            patience: Patience::Waits,
            tiles_made: 0,
            recipe,
            maker,
            images,
        })
    }

    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    pub fn bind(&self, bindings: Bindings) -> Bindings {
        self.images.bind(bindings)
    }

    pub fn slot_of(&self, id: TileId) -> Option<u32> {
        self.resident.get(&id).map(|resident| resident.slot)
    }

    pub fn is_settled(&self) -> bool {
        self.pager.is_idle()
    }

    pub fn tiles_made(&self) -> u64 {
        self.tiles_made
    }

    /// Call before a frame's views. Uploads what has been made since the last.
    pub fn begin_frame(
        &mut self,
        encoder: &mut Encoder<'_>,
        to_sun: DVec3,
        patience: Patience,
    ) -> Result<(), Error> {
        self.patience = patience;
        if to_sun != self.recipe.to_sun {
            self.recipe.to_sun = to_sun;
            self.maker.follow(&self.recipe, &[]);
            self.pager.reload(Vec::from_iter(self.pager.keys()));
        }
        if self.resident.is_empty() {
            self.pager.want(self.needs.take_wants());
            return self.receive(encoder, Patience::Waits);
        }
        self.receive(encoder, patience)
    }

    /// Call after a frame's views, to ask for what they lacked.
    pub fn end_frame(&mut self) {
        self.pager.want(self.needs.take_wants());
    }

    /// Derives again whatever was made from the ground in `changed`.
    pub fn replace_terrain(&mut self, terrain: Arc<Terrain>, changed: Window) {
        let (old, new) = (self.recipe.terrain.bounds(), terrain.bounds());
        let has_grown = new.max.y - new.min.y > old.max.y - old.min.y;
        self.recipe.terrain = terrain;
        let touched = |footprint: fn(&Resident) -> &Footprint, always: bool| {
            let is_touched = |id: &TileId| {
                self.resident.get(id).is_none_or(|it| footprint(it).touches(&changed))
            };
            Vec::from_iter(self.pager.keys().filter(|id| always || is_touched(id)))
        };
        let reshaped = touched(|it| &it.ground_footprint, false);
        let mut outdated = touched(|it| &it.sunlight_footprint, has_grown);
        outdated.retain(|id| !reshaped.contains(id));
        self.maker.follow(&self.recipe, &reshaped);
        self.pager.reload(reshaped.into_iter().chain(outdated));
    }

    /// Asks for the tiles that `request` needs, and returns chunks that use those there are.
    pub fn select(
        &mut self,
        encoder: &mut Encoder<'_>,
        request: &LodRequest,
    ) -> Result<Vec<Chunk>, Error> {
        let chunks = self.recipe.terrain.select(request);
        chunks.iter().for_each(|chunk| self.needs.need(chunk.tile, chunk.distance));
        if self.patience == Patience::Waits {
            self.pager.want(self.needs.take_wants());
            self.receive(encoder, Patience::Waits)?;
        }
        let is_resident = |tile: TileId| self.resident.contains_key(&tile);
        if chunks.iter().all(|chunk| is_resident(chunk.tile)) {
            return Ok(chunks);
        }
        Ok(self.recipe.terrain.select_resident(request, is_resident))
    }

    fn receive(&mut self, encoder: &mut Encoder<'_>, patience: Patience) -> Result<(), Error> {
        let mut uploads = 0;
        while let Some(event) = match patience {
            Patience::Waits => self.pager.wait_for_event(),
            Patience::Hurries => {
                (uploads < UPLOADS_PER_FRAME).then(|| self.pager.next_event()).flatten()
            }
        } {
            match event {
                Event::Loaded { key, page } | Event::Reloaded { key, page } => {
                    self.upload(encoder, key, page)?;
                    uploads += 1;
                }
                Event::Unloaded { key } => {
                    self.free_slots.extend(self.resident.remove(&key).map(|it| it.slot))
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn upload(&mut self, encoder: &mut Encoder<'_>, id: TileId, made: Made) -> Result<(), Error> {
        let vacant =
            || Resident { slot: self.free_slots.pop().unwrap_or_default(), ..Resident::default() };
        let resident = self.resident.entry(id).or_insert_with(vacant);
        if let Some(ground) = made.ground {
            self.images.write_ground(encoder, resident.slot, &ground)?;
            (resident.skylight, resident.ground_footprint) = (ground.skylight, ground.footprint);
        }
        resident.sunlight_footprint = made.sunlight_footprint;
        self.tiles_made += 1;
        made.overview.map_or(Ok(()), |map| self.images.write_overview(encoder, &map))?;
        self.images.write_light(encoder, resident.slot, &made.sunlight, &resident.skylight)
    }
}
