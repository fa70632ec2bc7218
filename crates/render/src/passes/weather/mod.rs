//! Clouds, fog, shafts of light, rain and snow.
//!
//! Their maps are made once a frame. Each view then marches a coarse grid of rays through them, and lays the
//! result over its lit picture.

pub(super) mod maps;
pub(crate) mod march;
pub(super) mod precipitation;
