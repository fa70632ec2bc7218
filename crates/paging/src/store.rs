use std::hash::Hash;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Where pages come from and go to. It is called on worker threads, never twice at once for a key.
pub trait Store: Send + Sync + 'static {
    /// Names a page. Its order breaks ties between equal priorities.
    type Key: Copy + Ord + Hash + Send + 'static;
    /// What is loaded.
    type Page: Send + 'static;
    /// Why a load or a save failed.
    type Error: Send + 'static;

    /// Reads, decodes or generates a page.
    fn load(&self, key: Self::Key, job: &Job) -> Result<Self::Page, Self::Error>;

    /// Writes a page that was given to [`crate::Pager::save`]. By default it does nothing.
    fn save(&self, _key: Self::Key, _page: &Self::Page) -> Result<(), Self::Error> {
        Ok(())
    }
}

/// One call of [`Store::load`].
#[derive(Debug, Clone)]
pub struct Job {
    cancelled: Arc<AtomicBool>,
    is_reload: bool,
}

impl Job {
    pub(crate) fn new(is_reload: bool) -> Self {
        Self { cancelled: Arc::default(), is_reload }
    }

    pub(crate) fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Whether the page is no longer wanted. A long load may then return anything: it is dropped.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    /// Whether an older page is loaded under this key; see [`crate::Pager::reload`].
    pub fn is_reload(&self) -> bool {
        self.is_reload
    }
}
