//! Shaping steps with a closed form.

mod bowl;
mod carve;

pub use bowl::Bowl;
pub use carve::Carve;
