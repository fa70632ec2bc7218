//! Work on a thread of its own, with progress and cancel.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use tarnfall_scene::{Reporter, Stage};

/// Things to tell the user, from any thread. Clones share them.
#[derive(Clone, Default)]
pub struct Messages {
    unseen: Arc<Mutex<Vec<String>>>,
    is_quiet: bool,
}

impl Messages {
    /// Those that may never be told, and so do not go to the terminal.
    pub fn quiet() -> Self {
        Self { is_quiet: true, ..Self::default() }
    }

    pub fn push(&self, text: impl Into<String>) {
        let text = text.into();
        if !self.is_quiet {
            eprintln!("{text}");
        }
        self.unseen().push(text);
    }

    pub fn is_empty(&self) -> bool {
        self.unseen().is_empty()
    }

    pub fn take(&self) -> Vec<String> {
        std::mem::take(&mut self.unseen())
    }

    fn unseen(&self) -> MutexGuard<'_, Vec<String>> {
        self.unseen.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Reporter for Messages {
    fn note(&self, text: &str) {
        self.push(format!("note: {text}"));
    }

    fn warn(&self, text: &str) {
        self.push(format!("warning: {text}"));
    }
}

pub struct Task<T> {
    thread: JoinHandle<T>,
    /// Nothing is sent: it hangs up when the work ends, however that does.
    running: Receiver<()>,
    state: Arc<State>,
    started: Instant,
}

#[derive(Default)]
struct State {
    messages: Messages,
    share_bits: AtomicU32,
    is_cancelled: AtomicBool,
}

impl Reporter for State {
    fn note(&self, text: &str) {
        self.messages.note(text);
    }

    fn warn(&self, text: &str) {
        self.messages.warn(text);
    }

    fn progress(&self, _: Stage, share: f64) -> ControlFlow<()> {
        self.share_bits.store((share as f32).to_bits(), Relaxed);
        match self.is_cancelled.load(Relaxed) {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    }
}

impl<T: Send + 'static> Task<T> {
    pub fn start(
        messages: &Messages,
        work: impl FnOnce(&dyn Reporter) -> T + Send + 'static,
    ) -> Self {
        let state = Arc::new(State { messages: messages.clone(), ..State::default() });
        let shared = state.clone();
        let (sender, running) = mpsc::channel();
        let thread = thread::spawn(move || {
            let _sender = sender;
            work(&*shared)
        });
        Self { thread, running, state, started: Instant::now() }
    }

    /// From 0 to 1.
    pub fn share_done(&self) -> f32 {
        f32::from_bits(self.state.share_bits.load(Relaxed))
    }

    pub fn age(&self) -> Duration {
        self.started.elapsed()
    }

    pub fn cancel(&self) {
        self.state.is_cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.state.is_cancelled.load(Relaxed)
    }

    pub fn is_finished(&self) -> bool {
        self.finishes_within(Duration::ZERO)
    }

    /// Waits no longer than that.
    pub fn finishes_within(&self, time: Duration) -> bool {
        self.running.recv_timeout(time) == Err(RecvTimeoutError::Disconnected)
    }

    pub fn wait(self) -> T {
        self.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}
