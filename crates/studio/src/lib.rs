//! Turns a scene into finished pictures, panoramas, sheet maps and films, with all their lettering.
//!
//! ```no_run
//! use tarnfall_scene::{LoadOptions, Scene, Silent};
//! use tarnfall_studio::{DeviceOptions, Extent, Shoot, Studio, map_image};
//!
//! let scene = Scene::open("alps", &LoadOptions::default(), &Silent)?;
//! let mut studio = Studio::open(&DeviceOptions::default())?;
//! let shoot = Shoot::new(&scene, Extent::new(1280, 720), &Silent)?;
//! let (picture, map) = (studio.image(&shoot, 0.0, &Silent)?, map_image(&scene, None, &Silent)?);
//! # Ok::<(), tarnfall_studio::Error>(())
//! ```

mod document;
mod error;
mod film;
mod format;
mod maps;
mod reel;
mod sequence;
mod shoot;
mod studio;
mod take;

pub use error::Error;
pub use format::Format;
pub use maps::{map_image, write_map};
pub use sequence::Sequence;
pub use shoot::Shoot;
pub use studio::{Report, Studio};
pub use take::{Image, Take};
pub use tarnfall_cartography::{LabelReport, PlacedLabel};
pub use tarnfall_gpu::{DeviceOptions, Extent};
