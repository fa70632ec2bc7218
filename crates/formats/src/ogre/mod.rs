//! The pages of Ogre's Terrain component, and folders of them.

mod chunk;
mod fit;
mod group;
mod input;
mod lod;
mod page;
mod read;
mod write;

pub use fit::{OgreFit, OgrePiece, fit_ogre_pages};
pub use group::{OgreGroup, OgreSlot, ogre_page_name, read_ogre_group};
pub use page::{OgreElement, OgreLayer, OgreMap, OgreMeaning, OgrePage, OgreSampler};
pub use read::{is_ogre_page, read_ogre_page, read_ogre_surface};
pub use write::write_ogre_page;

pub(crate) use group::group_among;
pub(crate) use read::{Parts, parse as parse_page, parse_header, read_parts, starts_page};

/// Only the last part of a stored name is looked for, so a page reads nothing from elsewhere.
pub fn texture_file_name(name: &str) -> Option<&str> {
    name.rsplit(['/', '\\', ':']).next().filter(|it| !matches!(*it, "" | "." | ".."))
}
