//! When pipelines are compiled: at once, or on other threads while frames go on without them.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use ash::vk;

use crate::encoder::Compiling;
use crate::objects::Owned;
use crate::{Encoder, Error};

type Outcome = Result<Owned<vk::Pipeline>, Error>;

/// The place of one pipeline that is compiled once.
#[derive(Default, Clone)]
pub(crate) struct Compiled(Arc<Progress>);

#[derive(Default)]
struct Progress {
    is_ordered: AtomicBool,
    outcome: OnceLock<Outcome>,
}

impl Encoder<'_> {
    /// Runs `record` without waiting for the driver's compiler. At the first pipeline that is not ready,
    /// that pass and all after it are left out, theirs are compiled on other threads, and the result is `None`.
    /// Uploads take effect in any case.
    pub fn without_compiling<T, E>(
        &mut self,
        record: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<Option<T>, E> {
        self.compiling = Compiling::InBackground;
        let outcome = record(self);
        let is_whole = !self.has_skipped();
        self.compiling = Compiling::InPlace;
        Ok(is_whole.then_some(outcome?))
    }

    pub(crate) fn has_skipped(&self) -> bool {
        self.compiling == Compiling::Skipping
    }

    /// `None` if it is left to another thread.
    pub(crate) fn pipeline(
        &mut self,
        Compiled(progress): &Compiled,
        compile: impl FnOnce() -> Outcome + Send + 'static,
    ) -> Result<Option<vk::Pipeline>, Error> {
        let outcome = match progress.outcome.get() {
            Some(outcome) => outcome,
            None if self.compiling == Compiling::InPlace => {
                // The device can get on with the passes so far while the driver compiles.
                self.send_ahead()?;
                progress.outcome.get_or_init(compile)
            }
            None => {
                self.compiling = Compiling::Skipping;
                if !progress.is_ordered.swap(true, Ordering::Relaxed) {
                    let progress = progress.clone();
                    let work = move || _ = progress.outcome.get_or_init(compile);
                    let thread = std::thread::Builder::new().spawn(work);
                    self.queue.adopt_compiler(thread.map_err(|_| Error::OutOfMemory)?);
                }
                return Ok(None);
            }
        };
        outcome.as_ref().map(|pipeline| Some(**pipeline)).map_err(Error::clone)
    }
}
