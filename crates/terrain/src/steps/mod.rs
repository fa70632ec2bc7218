//! Shaping steps, and lists of them.

mod bowl;
mod carve;
mod shaping;
mod step;

pub use bowl::Bowl;
pub use carve::Carve;
pub use shaping::Shaping;
pub use step::{Step, StepError, Traces};
