use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::Arc;

use crate::workers::{Load, Outcome, Workers};
use crate::{Job, Store};

/// What a [`Pager`] may use.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The most that the pages loaded and being loaded may cost together, as [`Want::cost`] counts.
    pub budget: u64,
    /// Background threads; one for each core by default.
    pub workers: usize,
    /// Whether a page that is no longer wanted stays until its room is needed. Off by default.
    pub caches: bool,
}

impl Limits {
    /// The defaults, with a `budget` in the unit of [`Want::cost`].
    pub fn new(budget: u64) -> Self {
        let workers = std::thread::available_parallelism().map_or(1, usize::from);
        Self { budget, workers, caches: false }
    }
}

/// A strategy's wish for one page.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Want<K> {
    /// The page.
    pub key: K,
    /// Lower values load sooner, and are the last to give way to the budget.
    pub priority: f64,
    /// Its share of the budget, usually in bytes. 1 by default.
    pub cost: u64,
    /// Keep it if it is there, but do not load it.
    pub only_holds: bool,
}

impl<K> Want<K> {
    /// Asks for a page to be loaded.
    pub fn load(key: K, priority: f64) -> Self {
        Self { key, priority, cost: 1, only_holds: false }
    }

    /// Asks for a page to be kept, if it is there.
    pub fn hold(key: K, priority: f64) -> Self {
        Self { only_holds: true, ..Self::load(key, priority) }
    }

    /// The same with another cost.
    pub fn costing(self, cost: u64) -> Self {
        Self { cost, ..self }
    }
}

/// What has happened to a page.
///
/// For each key, `Loaded` and `Unloaded` strictly alternate, and [`Pager::close`] pairs the last.
/// An unload comes before the load that takes its room.
#[derive(Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are the same throughout")]
pub enum Event<K, P, E> {
    /// The page is yours until it is unloaded.
    Loaded { key: K, page: P },
    /// A newer page for a key that is loaded.
    Reloaded { key: K, page: P },
    /// Drop the page, or hand it to [`Pager::save`] before the next [`Pager::want`].
    Unloaded { key: K },
    /// It is not tried again until it has been unwanted, or [`Pager::reload`] names it.
    LoadFailed { key: K, error: E },
    /// The page comes back, so that it is not lost.
    SaveFailed { key: K, page: P, error: E },
}

type EventOf<S> = Event<<S as Store>::Key, <S as Store>::Page, <S as Store>::Error>;

struct Entry {
    cost: u64,
    /// Its place in the order of the last wants.
    rank: usize,
    last_wanted: u64,
    is_loaded: bool,
    job: Option<Job>,
    /// It changed after its job was queued, so another must follow.
    is_outdated: bool,
}

/// Keeps the wanted pages loaded. Only [`Pager::wait_for_event`], [`Pager::close`] and dropping it
/// wait for the store; all three let saves finish.
pub struct Pager<S: Store> {
    limits: Limits,
    entries: BTreeMap<S::Key, Entry>,
    unloaded: VecDeque<S::Key>,
    round: u64,
    workers: Workers<S>,
}

impl<S: Store> Pager<S> {
    /// Fails if the system refuses a thread.
    pub fn new(store: Arc<S>, limits: Limits) -> std::io::Result<Self> {
        let workers = Workers::start(&store, limits.workers)?;
        Ok(Self { limits, entries: BTreeMap::new(), unloaded: VecDeque::new(), round: 0, workers })
    }

    /// Replaces all earlier wants, and cancels the loads that it leaves out. Wants are granted in
    /// order of priority until one does not fit the budget. A key may come more than once.
    pub fn want(&mut self, wants: impl IntoIterator<Item = Want<S::Key>>) {
        self.round += 1;
        let mut wants: Vec<_> = wants.into_iter().collect();
        wants.sort_by(|a, b| a.priority.total_cmp(&b.priority).then(a.key.cmp(&b.key)));
        let (mut room, mut loads) = (self.limits.budget, Vec::new());
        for (rank, Want { key, cost, only_holds, .. }) in wants.into_iter().enumerate() {
            let known = self.entries.get(&key);
            if known.map_or(only_holds, |entry| entry.last_wanted == self.round) {
                continue;
            }
            let Some(left) = room.checked_sub(cost) else { break };
            room = left;
            let entry = self.entries.entry(key).or_insert_with(|| {
                let job = Job::new(false);
                loads.push(Load { key, job: job.clone() });
                let (is_loaded, is_outdated) = (false, false);
                Entry { cost, rank, last_wanted: 0, is_loaded, job: Some(job), is_outdated }
            });
            (entry.cost, entry.rank, entry.last_wanted) = (cost, rank, self.round);
        }
        self.drop_unwanted(room);
        self.schedule(loads);
    }

    /// Loads these pages again, after the ones that are missing. The old ones stay meanwhile.
    /// Keys that are neither loaded nor wanted are passed over.
    pub fn reload(&mut self, keys: impl IntoIterator<Item = S::Key>) {
        let mut loads = Vec::new();
        for key in keys {
            let Some(entry) = self.entries.get_mut(&key) else { continue };
            entry.is_outdated = entry.job.is_some();
            if !entry.is_outdated {
                loads.push(Load { key, job: entry.job.insert(Job::new(entry.is_loaded)).clone() });
            }
        }
        loads.sort_by_key(|load| {
            let entry = self.entries.get(&load.key);
            entry.map(|entry| (self.round - entry.last_wanted, entry.rank))
        });
        self.schedule(loads);
    }

    /// Writes `page` in the background, before any later load of `key`.
    pub fn save(&mut self, key: S::Key, page: S::Page) {
        self.workers.save(key, page);
    }

    /// The next event, if one is ready. Take as many as a frame has time for; the rest keep.
    pub fn next_event(&mut self) -> Option<EventOf<S>> {
        self.event(false)
    }

    /// The next event, or `None` once all work is done.
    pub fn wait_for_event(&mut self) -> Option<EventOf<S>> {
        self.event(true)
    }

    /// Whether there is no work and no event left.
    pub fn is_idle(&self) -> bool {
        self.unloaded.is_empty() && self.workers.is_idle()
    }

    /// The keys that are loaded or being loaded.
    pub fn keys(&self) -> impl Iterator<Item = S::Key> {
        self.entries.keys().copied()
    }

    /// Unloads everything and finishes the saves. Returns the last events.
    pub fn close(&mut self) -> Vec<EventOf<S>> {
        self.round += 1;
        let keys: Vec<S::Key> = self.keys().collect();
        keys.into_iter().for_each(|key| self.remove(key));
        self.schedule(Vec::new());
        std::iter::from_fn(|| self.wait_for_event()).collect()
    }

    fn drop_unwanted(&mut self, mut room: u64) {
        let unwanted = self.entries.iter().filter(|(_, entry)| entry.last_wanted < self.round);
        let mut unwanted: Vec<_> = unwanted.collect();
        unwanted.sort_by_key(|(_, entry)| (self.round - entry.last_wanted, entry.rank));
        unwanted.retain(|(_, entry)| {
            let stays = self.limits.caches && entry.is_loaded && entry.cost <= room;
            room -= if stays { entry.cost } else { 0 };
            !stays
        });
        let dropped: Vec<S::Key> = unwanted.into_iter().rev().map(|(&key, _)| key).collect();
        dropped.into_iter().for_each(|key| self.remove(key));
    }

    fn remove(&mut self, key: S::Key) {
        if let Some(entry) = self.entries.remove(&key) {
            entry.job.iter().for_each(Job::cancel);
            self.unloaded.extend(entry.is_loaded.then_some(key));
        }
    }

    fn schedule(&self, loads: Vec<Load<S::Key>>) {
        let ranks: HashMap<S::Key, usize> =
            self.entries.iter().map(|(&key, entry)| (key, entry.rank)).collect();
        self.workers.schedule(loads, |key| ranks.get(key).copied().unwrap_or_default());
    }

    fn event(&mut self, blocks: bool) -> Option<EventOf<S>> {
        if let Some(key) = self.unloaded.pop_front() {
            return Some(Event::Unloaded { key });
        }
        loop {
            match self.workers.take(blocks)? {
                Outcome::Save { key, page, result: Err(error) } => {
                    return Some(Event::SaveFailed { key, page, error });
                }
                Outcome::Load { key, job, page } if !job.is_cancelled() => {
                    return self.arrive(key, page);
                }
                _ => {}
            }
        }
    }

    fn arrive(&mut self, key: S::Key, page: Result<S::Page, S::Error>) -> Option<EventOf<S>> {
        let entry = self.entries.get_mut(&key)?;
        let was_loaded = entry.is_loaded;
        (entry.job, entry.is_loaded) = (None, was_loaded || page.is_ok());
        if entry.is_outdated {
            self.reload([key]);
        }
        Some(match page {
            Ok(page) if was_loaded => Event::Reloaded { key, page },
            Ok(page) => Event::Loaded { key, page },
            Err(error) => Event::LoadFailed { key, error },
        })
    }
}

impl<S: Store> Drop for Pager<S> {
    fn drop(&mut self) {
        self.entries.values().flat_map(|entry| &entry.job).for_each(Job::cancel);
    }
}
