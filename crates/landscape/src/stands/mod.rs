//! Finds where the instances of a landscape's planting stand.

mod canopy;
mod falls;
mod grounds;
mod habitat;
mod instances;
mod seating;
mod vegetation;

pub use instances::Stand;
pub use vegetation::Vegetation;
