//! Keeps the tiles that were used last, within a budget. Its lock is never held during a load.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};

use super::stand_in;
use crate::{Tile, TileFault, TileId, TileLayout, TileNodes, TileSource};

pub(crate) struct TileCache {
    source: Arc<dyn TileSource>,
    layout: TileLayout,
    /// Never dropped, so that something can always stand in.
    root: Arc<Tile>,
    budget: u64,
    state: Mutex<State>,
    /// For the edited tiles of all the versions that share this cache.
    pub swap: OnceLock<crate::Swap>,
}

#[derive(Default)]
struct State {
    entries: HashMap<TileId, Entry>,
    bytes: u64,
    clock: u64,
    /// Nodes outlive their tile for as long as anyone holds them.
    nodes: HashMap<TileId, Weak<TileNodes>>,
    faulty: BTreeSet<TileId>,
    unreported: Vec<TileFault>,
}

#[derive(Default)]
struct Entry {
    /// Threads that want a tile at once share one load.
    tile: Arc<OnceLock<Arc<Tile>>>,
    last_used: u64,
    /// 0 until it is loaded.
    bytes: u64,
}

impl TileCache {
    pub fn new(source: Arc<dyn TileSource>, budget: u64) -> Result<Self, TileFault> {
        let layout = source.layout();
        let root = source
            .load(layout.root())
            .or_else(|fault| stand_in::from_children(&*source, fault).map(Arc::new))?;
        let mut state = State::default();
        state.note_fault(&root);
        Ok(Self { source, layout, root, budget, state: Mutex::new(state), swap: OnceLock::new() })
    }

    pub fn source(&self) -> &dyn TileSource {
        &*self.source
    }

    pub fn root(&self) -> &Arc<Tile> {
        &self.root
    }

    pub fn pinned(&self, id: TileId) -> Option<&Arc<Tile>> {
        if id == self.root.id { Some(&self.root) } else { self.source.pinned(id) }
    }

    /// Loads the tile if need be. `id` is in the layout.
    pub fn get(&self, id: TileId) -> Arc<Tile> {
        if let Some(tile) = self.pinned(id) {
            return tile.clone();
        }
        let slot = {
            let mut state = self.lock();
            state.entries.entry(id).or_default();
            state.touch(id).cloned().unwrap_or_default()
        };
        let mut evicted = Vec::new();
        let tile = slot.get_or_init(|| {
            let mut tile = self.source.load(id).unwrap_or_else(|fault| {
                Arc::new(stand_in::from_parent(&self.layout, id, &self.get(id.parent()), fault))
            });
            // Whoever holds the nodes of an earlier load must go on keeping them known.
            if let Some(held) = self.nodes(id) {
                Arc::make_mut(&mut tile).nodes = held;
            }
            evicted = self.lock().admit(&tile, self.budget);
            tile
        });
        tile.clone()
    }

    /// The tile, if it is cached.
    pub fn peek(&self, id: TileId) -> Option<Arc<Tile>> {
        self.lock().touch(id)?.get().cloned()
    }

    pub fn nodes(&self, id: TileId) -> Option<Arc<TileNodes>> {
        self.lock().nodes.get(&id)?.upgrade()
    }

    pub fn bytes(&self) -> u64 {
        self.lock().bytes
    }

    pub fn take_faults(&self) -> Vec<TileFault> {
        std::mem::take(&mut self.lock().unreported)
    }

    pub fn report(&self, fault: TileFault) {
        self.lock().report(fault);
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn touch(&mut self, id: TileId) -> Option<&Arc<OnceLock<Arc<Tile>>>> {
        self.clock += 1;
        let entry = self.entries.get_mut(&id)?;
        entry.last_used = self.clock;
        Some(&entry.tile)
    }

    fn note_fault(&mut self, tile: &Tile) {
        tile.fault.iter().for_each(|fault| self.report(fault.clone()));
    }

    fn report(&mut self, fault: TileFault) {
        if self.faulty.insert(fault.tile) {
            self.unreported.push(fault);
        }
    }

    /// Returns the entries that made room, to be freed once the lock is released.
    fn admit(&mut self, tile: &Tile, budget: u64) -> Vec<Entry> {
        self.note_fault(tile);
        self.entries.entry(tile.id).or_default().bytes = tile.bytes();
        self.bytes += tile.bytes();
        if self.nodes.len() == self.nodes.capacity() {
            self.nodes.retain(|_, nodes| nodes.strong_count() > 0);
        }
        self.nodes.insert(tile.id, Arc::downgrade(&tile.nodes));
        let mut evicted = Vec::new();
        while self.bytes > budget {
            let loaded =
                self.entries.iter().filter(|(id, entry)| entry.bytes > 0 && **id != tile.id);
            let oldest = loaded.min_by_key(|(_, entry)| entry.last_used).map(|(&id, _)| id);
            let Some(entry) = oldest.and_then(|id| self.entries.remove(&id)) else { break };
            self.bytes -= entry.bytes;
            evicted.push(entry);
        }
        evicted
    }
}
