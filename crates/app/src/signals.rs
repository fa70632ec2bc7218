//! Ctrl+C and its like. They end the program as they would any, but leave no unfinished file.

use std::io::IsTerminal;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use anyhow::Result;
use signal_hook::consts::{SIGINT, SIGTERM};
use tarnfall_formats::Scratch;

const POLL_INTERVAL: Duration = Duration::from_millis(20);

static HAS_LISTENER: AtomicBool = AtomicBool::new(false);
/// The signal that the listener has yet to take, or 0.
static UNHEARD: AtomicUsize = AtomicUsize::new(0);

pub enum Signal {
    /// Ctrl+C: somebody is there to ask.
    Interrupt,
    Terminate,
}

/// While it lives, a signal ends the program only if the one before was not taken.
pub struct Listener(());

impl Listener {
    pub fn start() -> Self {
        HAS_LISTENER.store(true, SeqCst);
        Self(())
    }

    pub fn take(&self) -> Option<Signal> {
        match UNHEARD.swap(0, SeqCst) as i32 {
            0 => None,
            SIGINT => Some(Signal::Interrupt),
            _ => Some(Signal::Terminate),
        }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        HAS_LISTENER.store(false, SeqCst);
    }
}

pub fn watch() -> Result<()> {
    let hangup = cfg_select! {
        unix => Some(signal_hook::consts::SIGHUP),
        _ => None,
    };
    // `nohup` takes standard error off the terminal, and a hang-up must then stay ignored.
    let hangup = hangup.filter(|_| std::io::stderr().is_terminal());
    // Once this is caught, a write past a limit on size fails as it would on a full disk.
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
    let caught = Arc::new(AtomicUsize::new(0));
    for signal in [SIGINT, SIGTERM].into_iter().chain(hangup) {
        signal_hook::flag::register_usize(signal, caught.clone(), signal as usize)?;
    }
    std::thread::Builder::new().spawn(move || {
        loop {
            std::thread::sleep(POLL_INTERVAL);
            let signal = caught.swap(0, SeqCst);
            if signal != 0 && !(HAS_LISTENER.load(SeqCst) && UNHEARD.swap(signal, SeqCst) == 0) {
                Scratch::abandon_all(|| {
                    drop(signal_hook::low_level::emulate_default_handler(signal as i32));
                });
            }
        }
    })?;
    Ok(())
}
