use std::fmt;
use std::ops::ControlFlow;

use crate::error::{Problem, Result};

/// Hears what the library has to say while it works, possibly from several threads.
pub trait Reporter: Sync {
    /// A guess that was made, or something that an export leaves out.
    fn note(&self, _text: &str) {}

    /// Something is damaged or missing, and the work goes on without it.
    fn warn(&self, _text: &str) {}

    /// `share` of `stage` is done, from 0 to 1. Breaking cancels the work, as soon as it can stop.
    fn progress(&self, _stage: Stage, _share: f64) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

/// A [`Reporter`] that hears nothing.
#[derive(Debug, Clone, Copy)]
pub struct Silent;

impl Reporter for Silent {}

/// A part of the work that may take long. It shows as its name in lower case.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Fetching data from a server.
    Downloading,
    /// Reading heights.
    Reading,
    /// Applying the steps.
    Shaping,
    /// Fitting a mesh.
    Meshing,
    /// Working out a map.
    Deriving,
    /// Drawing pictures.
    Rendering,
    /// Writing a file.
    Writing,
}

impl Stage {
    /// Runs `work`, which cannot stop midway, and tells `reporter` the shares that it gives.
    pub fn run<T, E: Into<Problem>>(
        self,
        reporter: &dyn Reporter,
        work: impl FnOnce(tarnfall_formats::Progress<'_>) -> Result<T, E>,
    ) -> Result<T> {
        self.reach(reporter, 0.0)?;
        let done = |share: f64| drop(self.reach(reporter, share));
        work(&done).map_err(Into::into).inspect(|_| done(1.0))
    }

    /// Tells `reporter` that `share` of it is done, and fails if that cancels it.
    pub fn reach(self, reporter: &dyn Reporter, share: f64) -> Result<()> {
        reporter.progress(self, share).continue_value().ok_or(Problem::Cancelled)
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&format!("{self:?}").to_lowercase())
    }
}
