//! Opens any input as a landscape, edits it and saves it. Nothing here touches a GPU or prints.
//!
//! An input is a built-in scene, a scene file, a height file, a folder of tiles or a world. Opening
//! it gives a [`Blueprint`], whose [`Draft`] is all that can be changed. Building that gives a
//! [`Scene`], whose landscape and frames `tarnfall-render` draws, and which `tarnfall-export` writes.
//!
//! ```
//! use tarnfall_scene::{Blueprint, LoadOptions, Scene, Silent};
//!
//! let mut blueprint = Blueprint::open("lake", &LoadOptions::default(), &Silent)?;
//! blueprint.draft.keys.fireflies.clear();
//! blueprint.draft.set("terrain.size", vec![65, 65])?;
//! let scene = Scene::build(blueprint, &Silent)?;
//! assert!(scene.landscape().water.is_some() && !scene.frame_at(0.0).lights.is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod atlas;
mod backdrop;
mod blueprint;
mod camera;
mod climate;
mod courses;
mod data;
mod depressions;
mod description;
mod draft;
mod editing;
mod effective;
mod error;
mod exaggeration;
mod guess;
pub mod handles;
mod land;
mod lights;
mod look;
mod materials;
mod memo;
pub mod memory;
mod omissions;
mod origin;
mod overlays;
mod page;
mod paper;
mod place;
mod planting;
mod publishing;
mod quality;
mod raster_link;
mod report;
mod scene;
mod scene_keys;
pub mod schema;
mod shapes;
mod site;
mod stages;
mod steps;
pub mod store;
mod terrain_keys;
mod thumbnails;

pub use blueprint::Blueprint;
pub use camera::{CameraPath, Stance};
pub use description::{Description, Summary};
pub use draft::Draft;
pub use error::{Blame, Error, Problem};
pub use exaggeration::Stretch;
pub use look::SunPath;
pub use omissions::Feature;
pub use origin::{InputKind, LoadOptions};
pub use place::Chart;
pub use publishing::{SheetMap, SheetUse, WebMap};
pub use report::{Reporter, Silent, Stage};
pub use scene::{Revision, Scene};
pub use schema::{KeyError, KeyPath, Override};
pub use shapes::Extent;
pub use thumbnails::Thumbnail;

/// The keys of a scene, as types. `docs/keys.md` lists each with its default.
///
/// Units are metres, seconds and degrees, and colours are linear RGB. `None` is a key left out.
pub mod keys {
    pub use crate::camera::*;
    pub use crate::data::*;
    pub use crate::lights::*;
    pub use crate::look::*;
    pub use crate::materials::*;
    pub use crate::overlays::*;
    pub use crate::page::*;
    pub use crate::paper::{Paper, PrintSize};
    pub use crate::place::{Degrees, Place};
    pub use crate::planting::*;
    pub use crate::quality::*;
    pub use crate::scene_keys::*;
    pub use crate::schema::values::*;
    pub use crate::shapes::VectorFileKeys;
    pub use crate::steps::*;
    pub use crate::terrain_keys::*;
}
