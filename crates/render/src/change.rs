//! An edit, as each part of the renderer is told of it.

use tarnfall_terrain::Window;

use crate::Landscape;

pub(crate) struct Change<'a> {
    pub old: &'a Landscape,
    pub new: &'a Landscape,
    /// Holds all the heights that differ.
    pub heights: Option<Window>,
}
