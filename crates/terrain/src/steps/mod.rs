//! Shaping steps, and the ways to run a list of them.

mod blur;
mod bowl;
mod carve;
mod courses;
mod curve;
mod dunes;
mod fields;
mod level;
mod masked;
mod pipeline;
mod preview;
mod shaping;
mod stamp;
mod step;
mod strata;
mod terrace;
mod volcano;
mod waters;

pub use blur::Blur;
pub use bowl::Bowl;
pub use carve::Carve;
pub use courses::Lakes;
pub use curve::Curve;
pub use dunes::Dunes;
pub use fields::{Field, Fields, FilledLake};
pub use level::Level;
pub use masked::{Masked, Weighting};
pub use pipeline::{StepCache, StepError, apply_steps, apply_steps_to_window};
pub use shaping::Shaping;
pub use stamp::{Stamp, StampBlend};
pub(crate) use step::blocks_near;
pub use step::{Heights, SharedStep, Step, StepContext};
pub use terrace::Terrace;
pub use volcano::Volcano;
