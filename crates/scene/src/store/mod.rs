//! Writes Tarnfall's own files, and gives the writers of other formats what they need of a scene.

mod intake;
mod outputs;
mod saving;
mod source;
mod text;
mod world;

pub use crate::land::require_ground;
pub use crate::origin::names::{PortableNames, last_part};
pub use outputs::Outputs;
pub use source::{ExportSource, ExportedHeights};
