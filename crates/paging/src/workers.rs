//! The threads, and the queues between them and the pager.

use std::collections::{HashSet, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};

use crate::{Job, Store};

pub(crate) struct Load<K> {
    pub key: K,
    pub job: Job,
}

enum Task<S: Store> {
    Load(Load<S::Key>),
    Save { key: S::Key, page: S::Page },
}

pub(crate) enum Outcome<S: Store> {
    Load { key: S::Key, job: Job, page: Result<S::Page, S::Error> },
    Save { key: S::Key, page: S::Page, result: Result<(), S::Error> },
}

struct Queues<S: Store> {
    /// Saves come first, so that a load never reads what a save is about to replace.
    waiting: VecDeque<Task<S>>,
    running: HashSet<S::Key>,
    finished: VecDeque<thread::Result<Outcome<S>>>,
    is_closing: bool,
}

struct Shared<S: Store> {
    queues: Mutex<Queues<S>>,
    changed: Condvar,
}

pub(crate) struct Workers<S: Store> {
    shared: Arc<Shared<S>>,
    threads: Vec<JoinHandle<()>>,
}

impl<S: Store> Workers<S> {
    pub fn start(store: &Arc<S>, count: usize) -> std::io::Result<Self> {
        let (waiting, running, finished) = Default::default();
        let queues = Mutex::new(Queues { waiting, running, finished, is_closing: false });
        let shared = Arc::new(Shared { queues, changed: Condvar::new() });
        let mut workers = Self { shared, threads: Vec::new() };
        for _ in 0..count.max(1) {
            let (shared, store) = (workers.shared.clone(), store.clone());
            let thread = thread::Builder::new().name("pager".into());
            workers.threads.push(thread.spawn(move || shared.work(&store))?);
        }
        Ok(workers)
    }

    /// Adds `loads`, drops the cancelled ones, and puts the rest in order.
    pub fn schedule(&self, loads: Vec<Load<S::Key>>, rank: impl Fn(&S::Key) -> usize) {
        let waiting = &mut self.shared.lock().waiting;
        waiting.extend(loads.into_iter().map(Task::Load));
        waiting.retain(|task| !matches!(task, Task::Load(load) if load.job.is_cancelled()));
        // Reloads keep the order they were asked in, so that none starves while all keep changing.
        waiting.make_contiguous().sort_by_key(|task| match task {
            Task::Save { .. } => 0,
            Task::Load(load) if load.job.is_reload() => usize::MAX,
            Task::Load(load) => 1 + rank(&load.key),
        });
        self.shared.changed.notify_all();
    }

    pub fn save(&self, key: S::Key, page: S::Page) {
        let waiting = &mut self.shared.lock().waiting;
        let place = waiting.partition_point(|task| matches!(task, Task::Save { .. }));
        waiting.insert(place, Task::Save { key, page });
        self.shared.changed.notify_all();
    }

    pub fn is_idle(&self) -> bool {
        self.shared.lock().is_idle()
    }

    /// A panic in the store resumes here.
    pub fn take(&self, blocks: bool) -> Option<Outcome<S>> {
        let is_awaited = |it: &mut Queues<S>| blocks && it.finished.is_empty() && !it.is_idle();
        let outcome = self.shared.wait_while(is_awaited).finished.pop_front()?;
        Some(outcome.unwrap_or_else(|panic| resume_unwind(panic)))
    }
}

impl<S: Store> Queues<S> {
    fn is_idle(&self) -> bool {
        self.waiting.is_empty() && self.running.is_empty() && self.finished.is_empty()
    }

    fn first_free(&self) -> Option<usize> {
        self.waiting.iter().position(|task| !self.running.contains(&task.key()))
    }
}

impl<S: Store> Task<S> {
    fn key(&self) -> S::Key {
        let (Self::Load(Load { key, .. }) | Self::Save { key, .. }) = self;
        *key
    }

    fn run(self, store: &S) -> Outcome<S> {
        match self {
            Self::Load(Load { key, job }) => {
                Outcome::Load { key, page: store.load(key, &job), job }
            }
            Self::Save { key, page } => Outcome::Save { key, result: store.save(key, &page), page },
        }
    }
}

impl<S: Store> Shared<S> {
    fn lock(&self) -> MutexGuard<'_, Queues<S>> {
        self.queues.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait_while(&self, holds: impl FnMut(&mut Queues<S>) -> bool) -> MutexGuard<'_, Queues<S>> {
        self.changed.wait_while(self.lock(), holds).unwrap_or_else(PoisonError::into_inner)
    }

    fn work(&self, store: &S) {
        loop {
            let is_over = |it: &Queues<S>| it.is_closing && it.waiting.is_empty();
            let mut queues = self.wait_while(|it| it.first_free().is_none() && !is_over(it));
            let Some(task) = queues.first_free().and_then(|at| queues.waiting.remove(at)) else {
                return;
            };
            let key = task.key();
            queues.running.insert(key);
            drop(queues);
            let outcome = catch_unwind(AssertUnwindSafe(|| task.run(store)));
            let mut queues = self.lock();
            queues.running.remove(&key);
            queues.finished.push_back(outcome);
            self.changed.notify_all();
        }
    }
}

impl<S: Store> Drop for Workers<S> {
    fn drop(&mut self) {
        let mut queues = self.shared.lock();
        queues.waiting.retain(|task| matches!(task, Task::Save { .. }));
        queues.is_closing = true;
        drop(queues);
        self.shared.changed.notify_all();
        self.threads.drain(..).for_each(|thread| drop(thread.join()));
    }
}
