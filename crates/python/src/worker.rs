//! Runs long work on a thread of its own, so that Python can go on, and can be interrupted.

use std::error::Error as Failure;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::Duration;

use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use tarnfall_scene::{Reporter, Stage};

pyo3::create_exception!(tarnfall, Error, PyException, "Bad input, or work that cannot be done.");

pub type Outcome<T> = Result<T, Box<dyn Failure + Send + Sync>>;

/// How often Python hears of progress, and looks for Ctrl+C.
const PULSE: Duration = Duration::from_millis(50);

/// Work that was interrupted, and has yet to notice.
static ABANDONED: Mutex<Vec<JoinHandle<()>>> = Mutex::new(Vec::new());

struct Relay {
    notes: Sender<String>,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    progress: Mutex<Option<(Stage, f64)>>,
    is_cancelled: AtomicBool,
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Reporter for Relay {
    fn note(&self, text: &str) {
        drop(self.notes.send(text.into()));
    }

    fn warn(&self, text: &str) {
        self.note(text);
    }

    fn progress(&self, stage: Stage, share: f64) -> ControlFlow<()> {
        *lock(&self.shared.progress) = Some((stage, share));
        if self.shared.is_cancelled.load(Relaxed) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}

/// `listener` has the methods `note(text)` and `progress(stage, share)`, which are called on this
/// thread. If either raises, or Ctrl+C is pressed, that is raised at once and the work is cancelled.
pub fn run<T: Send + 'static>(
    listener: &Bound<'_, PyAny>,
    work: impl FnOnce(&dyn Reporter) -> Outcome<T> + Send + 'static,
) -> PyResult<T> {
    let ((notes, heard), (give, given), shared) = (channel(), channel(), Arc::<Shared>::default());
    let relay = Relay { notes, shared: shared.clone() };
    let thread = std::thread::Builder::new().stack_size(8 << 20);
    let thread = thread.spawn(move || drop(give.send(work(&relay))))?;
    if let Err(interruption) = listen(listener, &Mutex::new(heard), &shared) {
        shared.is_cancelled.store(true, Relaxed);
        let mut abandoned = lock(&ABANDONED);
        abandoned.retain(|it| !it.is_finished());
        abandoned.push(thread);
        return Err(interruption);
    }
    let outcome = listener.py().detach(|| thread.join()).ok().and_then(|()| given.try_recv().ok());
    let outcome =
        outcome.unwrap_or_else(|| Err("Tarnfall failed inside; please report this".into()));
    outcome.map_err(|failure| Error::new_err(failure.to_string()))
}

/// Until the work ends, and with it the channel.
fn listen(
    listener: &Bound<'_, PyAny>,
    notes: &Mutex<Receiver<String>>,
    shared: &Shared,
) -> PyResult<()> {
    loop {
        let heard = listener.py().detach(|| lock(notes).recv_timeout(PULSE));
        listener.py().check_signals()?;
        let progress = *lock(&shared.progress);
        if let Some((stage, share)) = progress {
            listener.call_method1("progress", (stage.to_string(), share))?;
        }
        match heard {
            Ok(note) => drop(listener.call_method1("note", (note,))?),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        }
    }
}

/// Waits for interrupted work to stop, so that it leaves no unfinished file.
pub fn finish() {
    let threads = std::mem::take(&mut *lock(&ABANDONED));
    threads.into_iter().for_each(|thread| drop(thread.join()));
}
