use std::ops::ControlFlow;

use crate::Error;

/// Tells the caller how far one part of the work has come, and hears whether to stop.
pub(crate) struct Progress<'a> {
    report: &'a mut dyn FnMut(f32) -> ControlFlow<()>,
    /// The shares of the whole at which this part starts and ends.
    start: f32,
    end: f32,
    /// The share of this part that is done or handed out.
    done: f32,
}

impl<'a> Progress<'a> {
    pub fn new(report: &'a mut dyn FnMut(f32) -> ControlFlow<()>) -> Self {
        Self { report, start: 0.0, end: 1.0, done: 0.0 }
    }

    /// Reports that `share` of this part is done.
    pub fn reach(&mut self, share: f32) -> Result<(), Error> {
        self.done = share;
        let overall = self.overall(share);
        (self.report)(overall).continue_value().ok_or(Error::Cancelled)
    }

    /// The part of this one from what is done up to `share`.
    pub fn until(&mut self, share: f32) -> Progress<'_> {
        let (start, end) = (self.overall(self.done), self.overall(share));
        self.done = share;
        Progress { report: self.report, start, end, done: 0.0 }
    }

    fn overall(&self, share: f32) -> f32 {
        (self.start + (self.end - self.start) * share).min(self.end)
    }
}
