//! Keeps edited tiles and brush work within a budget, by moving what was used least to a file.
//!
//! Versions of terrains and sheets share their parts, and an undo history holds many versions. So
//! each part pages itself, to the [`Swap`] that it was first given to.

use std::collections::{BTreeMap, VecDeque};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};

/// Where edits are paged out to, such as a temporary file.
pub trait SwapFile: Read + Write + Seek + Send {}

impl<T: Read + Write + Seek + Send> SwapFile for T {}

/// Makes the [`SwapFile`], when it is first needed.
pub type OpenSwap = fn() -> io::Result<Box<dyn SwapFile>>;

/// A memory budget for edited tiles and brush work, and the file that takes the rest. Clones share
/// both. See [`Terrain::page_to`](crate::Terrain::page_to) and [`Sheet::page_to`](crate::Sheet::page_to).
#[derive(Clone)]
pub struct Swap(Arc<Account>);

struct Account {
    budget: u64,
    held: AtomicU64,
    /// All that is in memory, from the longest there.
    queue: Mutex<VecDeque<Weak<dyn Evict>>>,
    store: Mutex<Store>,
}

impl Swap {
    /// Keeps about `budget` bytes in memory, and the rest in the file that `open` makes. What
    /// cannot be written stays in memory.
    pub fn new(budget: u64, open: OpenSwap) -> Self {
        let store = Mutex::new(Store { open, file: None, end: 0, free: BTreeMap::new() });
        Self(Arc::new(Account { budget, held: 0.into(), queue: Mutex::default(), store }))
    }

    /// Bytes of what it pages that are in memory now.
    pub fn bytes_in_memory(&self) -> u64 {
        self.0.held.load(Relaxed)
    }

    /// Lists `part` as in memory, and evicts others until the budget is met.
    fn admit(&self, part: Weak<dyn Evict>) {
        let mut queue = lock(&self.0.queue);
        if queue.len() == queue.capacity() {
            queue.retain(|part| part.strong_count() > 0);
            let room = queue.len();
            queue.reserve(room);
        }
        queue.push_back(part);
        // A part that has been used is passed over once, so two rounds reach them all.
        for _ in 0..2 * queue.len() {
            if self.bytes_in_memory() <= self.0.budget {
                break;
            }
            let Some(oldest) = queue.pop_front() else { break };
            match oldest.upgrade().map_or(Ok(true), |part| part.evict(self)) {
                Ok(true) => {}
                Ok(false) => queue.push_back(oldest),
                Err(_) => {
                    queue.push_back(oldest);
                    break;
                }
            }
        }
    }
}

struct Store {
    open: OpenSwap,
    file: Option<Box<dyn SwapFile>>,
    end: u64,
    /// The starts of the stretches that are no longer used, by their length.
    free: BTreeMap<usize, Vec<u64>>,
}

impl Store {
    fn file_at(&mut self, start: u64) -> io::Result<&mut Box<dyn SwapFile>> {
        let file = match &mut self.file {
            Some(file) => file,
            absent => absent.insert((self.open)()?),
        };
        file.seek(SeekFrom::Start(start)).map(|_| file)
    }

    fn put(&mut self, bytes: &[u8]) -> io::Result<u64> {
        let start = self.free.get_mut(&bytes.len()).and_then(Vec::pop).unwrap_or(self.end);
        self.file_at(start)?.write_all(bytes)?;
        self.end = self.end.max(start + bytes.len() as u64);
        Ok(start)
    }
}

/// A value whose bulk can be taken out as bytes, and put back.
pub(crate) trait Bulky: Send + Sync + 'static {
    /// What stays in memory.
    type Shell: Send + Sync;

    fn shell(&self) -> Self::Shell;
    fn bulk_len(&self) -> usize;
    fn bulk(&self) -> Vec<u8>;
    fn restored(shell: &Self::Shell, bulk: &[u8]) -> Self;
}

/// A value that never changes, and that may be in a swap file.
pub(crate) struct Swapped<T: Bulky> {
    pub shell: T::Shell,
    held: Mutex<Option<Arc<T>>>,
    length: usize,
    swap: OnceLock<Swap>,
    /// Its place in the file, once it has been written.
    start: OnceLock<u64>,
    was_used: AtomicBool,
}

trait Evict: Send + Sync {
    /// False if it has been used since it was last asked, and so stays.
    fn evict(&self, swap: &Swap) -> io::Result<bool>;
}

impl<T: Bulky> Swapped<T> {
    pub fn new(value: T, swap: Option<&Swap>) -> Arc<Self> {
        let swapped = Arc::new(Self {
            shell: value.shell(),
            length: value.bulk_len(),
            held: Mutex::new(Some(Arc::new(value))),
            swap: OnceLock::new(),
            start: OnceLock::new(),
            was_used: AtomicBool::new(true),
        });
        if let Some(swap) = swap {
            swapped.page_to(swap);
        }
        swapped
    }

    /// Does nothing if it has a swap already.
    pub fn page_to(self: &Arc<Self>, swap: &Swap) {
        if self.swap.get().is_none() && self.swap.set(swap.clone()).is_ok() {
            self.enter(swap);
        }
    }

    pub fn get(self: &Arc<Self>) -> Arc<T> {
        self.was_used.store(true, Relaxed);
        let mut held = lock(&self.held);
        if let Some(value) = &*held {
            return value.clone();
        }
        let (swap, &start) =
            self.swap.get().zip(self.start.get()).expect("only what was written is evicted");
        let mut bulk = vec![0; self.length];
        // As when the system's own swap fails, no right answer is left.
        let read = lock(&swap.0.store).file_at(start).and_then(|file| file.read_exact(&mut bulk));
        read.expect("edits that were paged out cannot be read back");
        let value = held.insert(Arc::new(T::restored(&self.shell, &bulk))).clone();
        drop(held);
        self.enter(swap);
        value
    }

    fn enter(self: &Arc<Self>, swap: &Swap) {
        swap.0.held.fetch_add(self.length as u64, Relaxed);
        swap.admit(Arc::<Self>::downgrade(self));
    }
}

impl<T: Bulky> Evict for Swapped<T> {
    fn evict(&self, swap: &Swap) -> io::Result<bool> {
        if self.was_used.swap(false, Relaxed) {
            return Ok(false);
        }
        let mut held = lock(&self.held);
        if let Some(value) = held.as_ref().filter(|_| self.start.get().is_none()) {
            let start = lock(&swap.0.store).put(&value.bulk())?;
            self.start.get_or_init(|| start);
        }
        if held.take().is_some() {
            swap.0.held.fetch_sub(self.length as u64, Relaxed);
        }
        Ok(true)
    }
}

impl<T: Bulky> Drop for Swapped<T> {
    fn drop(&mut self) {
        let Some(swap) = self.swap.get() else { return };
        if lock(&self.held).is_some() {
            swap.0.held.fetch_sub(self.length as u64, Relaxed);
        }
        if let Some(&start) = self.start.get() {
            lock(&swap.0.store).free.entry(self.length).or_default().push(start);
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A sheet's block, in words that are aligned for any value.
impl Bulky for Vec<u64> {
    type Shell = ();

    fn shell(&self) {}

    fn bulk_len(&self) -> usize {
        size_of_val(&self[..])
    }

    fn bulk(&self) -> Vec<u8> {
        bytemuck::cast_slice(self).to_vec()
    }

    fn restored((): &(), bulk: &[u8]) -> Self {
        bytemuck::pod_collect_to_vec(bulk)
    }
}
