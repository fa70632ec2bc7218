//! Work on a thread of its own, with progress and cancel.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::scene::Report;

pub struct Task<T> {
    thread: JoinHandle<T>,
    state: Arc<State>,
    started: Instant,
}

#[derive(Default)]
struct State {
    share_bits: AtomicU32,
    is_cancelled: AtomicBool,
}

impl<T: Send + 'static> Task<T> {
    pub fn start(work: impl FnOnce(Report<'_>) -> T + Send + 'static) -> Self {
        let state = Arc::new(State::default());
        let shared = state.clone();
        let report = move |share: f32| {
            shared.share_bits.store(share.to_bits(), Relaxed);
            if shared.is_cancelled.load(Relaxed) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        Self { thread: thread::spawn(move || work(&report)), state, started: Instant::now() }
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
        self.thread.is_finished()
    }

    pub fn wait(self) -> T {
        self.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}
