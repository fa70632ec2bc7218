//! The tiles that are on the device, shared by all views.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use tarnfall_gpu::{Bindings, Encoder, Sampler};
use tarnfall_landscape::bake::{Lighting, Recipe};
use tarnfall_paging::{Event, Limits, Pager, ViewStrategy};
use tarnfall_terrain::TileId;

use super::images::TileImages;
use super::needs::Needs;
use super::pages::{Page, PageTable};
use super::resident::Resident;
use super::worker::{Made, Parts, TileWorker};
use crate::Error;
use crate::shader::binding;

/// Tiles that a frame which does not wait may upload.
const UPLOADS_PER_FRAME: usize = 12;
/// Tiles whose ambient light such a frame orders: when no other work waits, and when some does.
/// It takes longest and shows least, so it must not hold up a brush or a moving shadow.
const LIGHTINGS_PER_FRAME: [usize; 2] = [8, 1];

/// Whether a picture waits for its tiles.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum StreamingMode {
    /// Until all are there and up to date, so that the picture is final.
    Blocking,
    /// Ancestors and outdated maps stand in. It waits only for the root, once.
    NonBlocking,
}

/// A slot may be refilled as soon as the current frame does not need it: the derived barriers
/// order the upload after every earlier draw.
pub(crate) struct TilePool {
    pub(super) recipe: Recipe,
    pub(super) worker: Arc<TileWorker>,
    pub(super) pager: Pager<TileWorker>,
    pub(super) images: TileImages,
    pub(super) resident: HashMap<TileId, Resident>,
    /// Those whose ambient light is up to date, or ordered.
    pub(super) lit: HashSet<TileId>,
    /// Those whose ambient light the views have asked for in vain, with the turn in which they
    /// first did, so that none waits for ever.
    unlit: BTreeMap<TileId, u64>,
    asked_for_light: HashSet<TileId>,
    turn: u64,
    needs: ViewStrategy<TileId>,
    /// What casts the shadows. The recipe's lighting, for the ambient light, may lag a moving sun.
    sunlight: Lighting,
    table: PageTable,
    is_table_stale: bool,
    version: u64,
    free_slots: Vec<u32>,
    streaming: StreamingMode,
    tiles_made: u64,
    /// Whether a picture that waited has lacked room for a tile.
    pub has_run_short: bool,
}

impl TilePool {
    pub fn new(encoder: &mut Encoder<'_>, recipe: Recipe, memory: u64) -> Result<Self, Error> {
        let mut images = TileImages::new(encoder, &recipe, memory)?;
        if recipe.landscape.has_stains() {
            images.expect_stains(encoder, std::iter::empty())?;
        }
        let (worker, root) =
            (Arc::new(TileWorker::new(&recipe)), recipe.landscape.terrain.root_tile());
        let mut limits = Limits::new(images.capacity.into());
        limits.caches = true;
        Ok(Self {
            pager: Pager::new(worker.clone(), limits)
                .map_err(|error| Error::Threads(error.to_string()))?,
            needs: ViewStrategy::new(root, |tile, root| (tile != root).then(|| tile.parent())),
            sunlight: Lighting::default(),
            table: PageTable::new(encoder, root)?,
            is_table_stale: true,
            version: 0,
            free_slots: (0..images.capacity).rev().collect(),
            resident: HashMap::default(),
            lit: HashSet::default(),
            unlit: BTreeMap::new(),
            asked_for_light: HashSet::default(),
            turn: 0,
            streaming: StreamingMode::Blocking,
            tiles_made: 0,
            has_run_short: false,
            recipe,
            worker,
            images,
        })
    }

    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    pub fn sunlight(&self) -> &Lighting {
        &self.sunlight
    }

    /// Whether this frame waits for its tiles.
    pub fn waits(&self) -> bool {
        self.streaming == StreamingMode::Blocking
    }

    pub fn bind(&self, bindings: Bindings) -> Bindings {
        self.images.bind(bindings).image(binding::PAGE_TABLE, &self.table.image, Sampler::Nearest)
    }

    pub fn slot_of(&self, id: TileId) -> Option<u32> {
        self.resident.get(&id).map(|resident| resident.slot)
    }

    pub fn is_settled(&self) -> bool {
        let is_dark = |id: &TileId| self.resident.contains_key(id) && !self.lit.contains(id);
        self.pager.is_idle() && !self.asked_for_light.iter().any(is_dark)
    }

    /// Changes whenever a tile's heights come, change or go.
    pub fn version(&self) -> u64 {
        self.version
    }

    pub fn tiles_made(&self) -> u64 {
        self.tiles_made
    }

    /// Call before a frame's views. Uploads what has been made since the last.
    pub fn begin_frame(
        &mut self,
        encoder: &mut Encoder<'_>,
        [sunlight, ambient]: [Lighting; 2],
        streaming: StreamingMode,
    ) -> Result<(), Error> {
        (self.streaming, self.turn) = (streaming, self.turn + 1);
        self.asked_for_light.clear();
        if ambient != self.recipe.lighting {
            self.recipe.lighting = ambient;
            self.worker.follow(&self.recipe);
            self.lit.clear();
        }
        self.is_table_stale |= !sunlight.shades_like(&self.sunlight);
        self.sunlight = sunlight;
        self.worker.follow_sun(sunlight);
        if self.resident.is_empty() && streaming == StreamingMode::NonBlocking {
            self.pager.want(self.needs.take_wants());
            return self.receive(encoder, StreamingMode::Blocking);
        }
        self.receive(encoder, streaming)
    }

    /// Call after a frame's views, to ask for what they lacked.
    pub fn end_frame(&mut self) {
        self.unlit.retain(|id, _| self.asked_for_light.contains(id) && !self.lit.contains(id));
        let mut waiting = Vec::from_iter(self.unlit.keys().copied());
        waiting.retain(|id| self.resident.contains_key(id));
        // Coarse tiles first, since they stand in for the others.
        waiting.sort_by_key(|id| (self.unlit[id], u32::MAX - id.level));
        waiting.truncate(LIGHTINGS_PER_FRAME[usize::from(!self.pager.is_idle())]);
        self.order_light(waiting);
    }

    /// Asks for all of a frame's tiles, waits for them if the picture does, and brings the page table up to date.
    pub fn require(
        &mut self,
        encoder: &mut Encoder<'_>,
        Needs(needs): &Needs,
    ) -> Result<(), Error> {
        needs.iter().for_each(|(&tile, need)| self.needs.need(tile, need.distance));
        self.pager.want(self.needs.take_wants());
        self.asked_for_light
            .extend(needs.iter().filter(|(_, need)| need.is_lit).map(|(&tile, _)| tile));
        let mut unlit = Vec::from_iter(self.asked_for_light.difference(&self.lit).copied());
        unlit.sort();
        if self.waits() {
            let granted = HashSet::<TileId>::from_iter(self.pager.keys());
            self.lit.retain(|id| granted.contains(id));
            self.order_light(Vec::from_iter(unlit.into_iter().filter(|id| granted.contains(id))));
            self.receive(encoder, self.streaming)?;
        } else {
            unlit.into_iter().for_each(|id| _ = self.unlit.entry(id).or_insert(self.turn));
        }
        self.follow_sun(encoder, needs.keys().copied())?;
        if std::mem::take(&mut self.is_table_stale) {
            let is_current =
                |(_, own): &(&TileId, &Resident)| own.shaded_by.shades_like(&self.sunlight);
            let mut tiles = Vec::from_iter(self.resident.iter().filter(is_current));
            tiles.sort_by_key(|(id, _)| (self.asked_for_light.contains(id), **id));
            let page = |(&id, it): (&TileId, &Resident)| Page {
                id,
                slot: it.slot,
                is_lit: it.ambient_footprint.is_some(),
            };
            self.table.write(encoder, tiles.into_iter().map(page))?;
        }
        Ok(())
    }

    /// Makes the shadows of `tiles` and of their ancestors again, on all cores, if the sun has moved.
    /// No frame shows old ones, so other tiles leave the page table until they are needed.
    fn follow_sun(
        &mut self,
        encoder: &mut Encoder<'_>,
        tiles: impl Iterator<Item = TileId>,
    ) -> Result<(), Error> {
        let (landscape, sunlight) = (&self.recipe.landscape, self.sunlight);
        let root = landscape.terrain.root_tile();
        let line = |tile| {
            std::iter::successors(Some(tile), move |&own: &TileId| {
                (own != root).then(|| own.parent())
            })
        };
        let is_outdated = |id: &TileId| {
            self.resident.get(id).is_some_and(|own| !own.shaded_by.shades_like(&sunlight))
        };
        let outdated = Vec::from_iter(HashSet::from_iter(tiles.flat_map(line).filter(is_outdated)));
        // A few at a time, or their maps would all be in memory together.
        for batch in outdated.chunks(4 * rayon::current_num_threads()) {
            let maps: Vec<_> =
                batch.par_iter().map(|&id| sunlight.shadow_maps(landscape, id)).collect();
            for (&id, shadows) in batch.iter().zip(maps) {
                let made = Made { ground: None, shadows: Some((shadows, sunlight)), ambient: None };
                if let Some(resident) = self.resident.get_mut(&id) {
                    resident.take(encoder, &self.images, (&landscape.terrain, id), made)?;
                }
                (self.tiles_made, self.is_table_stale) = (self.tiles_made + 1, true);
            }
        }
        Ok(())
    }

    pub(super) fn order(&mut self, orders: Vec<(TileId, Parts)>) {
        orders.iter().for_each(|&(id, parts)| self.worker.order(id, parts));
        self.pager.reload(orders.into_iter().map(|(id, _)| id));
    }

    fn order_light(&mut self, tiles: Vec<TileId>) {
        self.lit.extend(&tiles);
        self.unlit.retain(|id, _| !self.lit.contains(id));
        let ambient = Parts { ambient: true, ..Parts::NONE };
        self.order(tiles.into_iter().map(|id| (id, ambient)).collect());
    }

    fn receive(
        &mut self,
        encoder: &mut Encoder<'_>,
        streaming: StreamingMode,
    ) -> Result<(), Error> {
        let mut uploads = 0;
        while let Some(event) = match streaming {
            StreamingMode::Blocking => self.pager.wait_for_event(),
            StreamingMode::NonBlocking => {
                (uploads < UPLOADS_PER_FRAME).then(|| self.pager.next_event()).flatten()
            }
        } {
            self.is_table_stale = true;
            match event {
                Event::Loaded { key, page } | Event::Reloaded { key, page } => {
                    uploads += 1;
                    self.version += u64::from(page.ground.is_some());
                    self.tiles_made += u64::from(page.ground.is_some() || page.shadows.is_some());
                    let vacant = || Resident::new(self.free_slots.pop().unwrap_or_default());
                    let resident = self.resident.entry(key).or_insert_with(vacant);
                    resident.take(
                        encoder,
                        &self.images,
                        (&self.recipe.landscape.terrain, key),
                        page,
                    )?;
                }
                Event::Unloaded { key } => {
                    self.free_slots.extend(self.resident.remove(&key).map(|it| it.slot));
                    self.lit.remove(&key);
                    self.version += 1;
                    self.worker.cancel(key);
                }
                _ => {}
            }
        }
        Ok(())
    }
}
