//! The tiles that are on the device, shared by all views.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use tarnfall_gpu::{Bindings, Encoder, Sampler};
use tarnfall_landscape::bake::{Lighting, Recipe};
use tarnfall_paging::{Event, Limits, Pager, ViewStrategy};
use tarnfall_terrain::{Chunk, LodRequest, TileId};

use super::images::TileImages;
use super::pages::{Need, Page, PageTable};
use super::resident::Resident;
use super::worker::{Parts, TileWorker};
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
    /// It asks at once for all that it would wait for, and goes on as if that were there.
    Prefetch,
}

/// A slot may be refilled as soon as the current view does not need it: the derived barriers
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
    /// All of a rehearsal's so far, since each wish to the pager replaces the last.
    rehearsed: Vec<Need>,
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
            rehearsed: Vec::new(),
            table: PageTable::new(encoder, root)?,
            is_table_stale: true,
            version: 0,
            free_slots: (0..images.capacity).rev().collect(),
            resident: HashMap::new(),
            lit: HashSet::new(),
            unlit: BTreeMap::new(),
            asked_for_light: HashSet::new(),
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
        lighting: Lighting,
        streaming: StreamingMode,
    ) -> Result<(), Error> {
        (self.streaming, self.turn) = (streaming, self.turn + 1);
        self.asked_for_light.clear();
        if lighting != self.recipe.lighting {
            let old = std::mem::replace(&mut self.recipe.lighting, lighting);
            self.worker.follow(&self.recipe);
            self.lit.clear();
            if !lighting.shades_like(&old) {
                let shadows = Parts { shadows: true, ..Parts::NONE };
                self.order(Vec::from_iter(self.pager.keys().map(|id| (id, shadows))));
            }
        }
        if self.resident.is_empty() && streaming == StreamingMode::NonBlocking {
            self.pager.want(self.needs.take_wants());
            return self.receive(encoder, StreamingMode::Blocking);
        }
        self.receive(encoder, streaming)
    }

    /// Call after a frame's views, to ask for what they lacked.
    pub fn end_frame(&mut self) {
        if self.streaming == StreamingMode::Prefetch {
            return self.rehearsed.clear();
        }
        self.pager.want(self.needs.take_wants());
        self.unlit.retain(|id, _| self.asked_for_light.contains(id) && !self.lit.contains(id));
        let mut waiting = Vec::from_iter(self.unlit.keys().copied());
        waiting.retain(|id| self.resident.contains_key(id));
        // Coarse tiles first, since they stand in for the others.
        waiting.sort_by_key(|id| (self.unlit[id], u32::MAX - id.level));
        waiting.truncate(LIGHTINGS_PER_FRAME[usize::from(!self.pager.is_idle())]);
        self.order_light(waiting);
    }

    /// Asks for the tiles that `request` needs, and returns chunks that use those there are.
    /// `looked_up` names the tiles that shaders will find by place when those chunks are drawn.
    pub fn select(
        &mut self,
        encoder: &mut Encoder<'_>,
        request: &LodRequest,
        looked_up: impl Fn(&[Chunk]) -> Vec<Need>,
    ) -> Result<Vec<Chunk>, Error> {
        // Of a paged terrain, each level that arrives shows what is needed of the next.
        let chunks = loop {
            let (plan, made) = (self.recipe.landscape.terrain.plan(request), self.tiles_made);
            let drawn = plan.needs.iter().map(|need| Need {
                tile: need.tile,
                distance: need.distance,
                is_lit: false,
            });
            let is_last = plan.is_final || self.streaming != StreamingMode::Blocking;
            let others = if is_last { looked_up(&plan.chunks) } else { Vec::new() };
            self.require(encoder, &Vec::from_iter(drawn.clone().chain(others)))?;
            if !is_last && self.tiles_made == made {
                self.require(
                    encoder,
                    &Vec::from_iter(drawn.clone().chain(looked_up(&plan.chunks))),
                )?;
            } else if !is_last {
                continue;
            }
            let is_short = drawn.clone().any(|it| !self.resident.contains_key(&it.tile));
            self.has_run_short |= is_short && self.streaming == StreamingMode::Blocking;
            break plan.chunks;
        };
        let is_resident = |tile: TileId| self.resident.contains_key(&tile);
        if self.streaming == StreamingMode::Prefetch
            || chunks.iter().all(|chunk| is_resident(chunk.tile))
        {
            return Ok(chunks);
        }
        Ok(self.recipe.landscape.terrain.select_resident(request, is_resident))
    }

    /// Asks for tiles, waits for them if the picture does, and brings the page table up to date.
    pub fn require(&mut self, encoder: &mut Encoder<'_>, needs: &[Need]) -> Result<(), Error> {
        needs.iter().for_each(|need| self.needs.need(need.tile, need.distance));
        let to_light =
            HashSet::<TileId>::from_iter(needs.iter().filter(|need| need.is_lit).map(|it| it.tile));
        let unlit = Vec::from_iter(to_light.iter().copied().filter(|id| !self.lit.contains(id)));
        self.asked_for_light.extend(to_light);
        if self.streaming == StreamingMode::Prefetch {
            self.rehearsed.iter().for_each(|need| self.needs.need(need.tile, need.distance));
            self.rehearsed.extend(needs);
        }
        if self.streaming != StreamingMode::NonBlocking && !needs.is_empty() {
            self.pager.want(self.needs.take_wants());
            let granted = HashSet::<TileId>::from_iter(self.pager.keys());
            self.lit.retain(|id| granted.contains(id));
            self.order_light(Vec::from_iter(unlit.into_iter().filter(|id| granted.contains(id))));
            self.receive(encoder, self.streaming)?;
        } else {
            unlit.into_iter().for_each(|id| _ = self.unlit.entry(id).or_insert(self.turn));
        }
        if std::mem::take(&mut self.is_table_stale) {
            let mut tiles = Vec::from_iter(&self.resident);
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
            StreamingMode::Prefetch => None,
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
