//! Writes a scene for other programs. Nothing here touches a GPU or prints.
//!
//! ```
//! use tarnfall_export::{Export, ExportOptions};
//! use tarnfall_scene::{Blueprint, LoadOptions, Silent};
//!
//! # let folder = tempfile::tempdir()?;
//! # let mesh = folder.path().join("level.glb");
//! let mut blueprint = Blueprint::open("new", &LoadOptions::default(), &Silent)?;
//! blueprint.draft.set("terrain.size", vec![65, 65])?;
//! blueprint.export(&mesh, &ExportOptions::default(), &Silent)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod credit;
mod cutting;
mod embossing;
mod formats;
mod level;
mod maps;
mod options;
mod printing;
mod strips;
mod viewshed;

use std::path::Path;

use tarnfall_scene::store::ExportSource;
use tarnfall_scene::{Blueprint, Error, Problem, Reporter, Scene};

pub use formats::{Format, Samples};
pub use level::{Engine, EngineOptions, Manifest, Setting};
pub use maps::derive_map;
pub use options::{ExportOptions, Exported, HeightRange, MapKind, MeshOptions};

type Result<T, E = Problem> = std::result::Result<T, E>;

/// What can be exported. A [`Blueprint`] builds only what the format needs, and a [`Scene`] gives the
/// ground that it has built already.
///
/// Files appear whole or not at all, and never replace an input.
pub trait Export {
    /// Itself, as the writers read it.
    fn source<'a>(&'a self, reporter: &'a dyn Reporter) -> ExportSource<'a>;

    /// Writes the [`Format`] that `path`'s extension asks for. A large world is streamed.
    fn export(
        &self,
        path: &Path,
        options: &ExportOptions,
        reporter: &dyn Reporter,
    ) -> Result<Exported, Error> {
        self.source(reporter).run(|source| match options.map {
            Some(kind) => {
                maps::write(path, Format::extension_of(path), kind, source).map(|()| Exported::Map)
            }
            None => formats::write(path, options, source),
        })
    }

    /// Writes heights, weights, maps, textures, models and water into `folder`, which is made if
    /// need be. It streams the ground, and the files appear together.
    fn export_level(
        &self,
        folder: &Path,
        options: &EngineOptions,
        reporter: &dyn Reporter,
    ) -> Result<Manifest, Error> {
        self.source(reporter).run(|source| level::write(source.scene()?, folder, options, reporter))
    }
}

impl Export for Blueprint {
    fn source<'a>(&'a self, reporter: &'a dyn Reporter) -> ExportSource<'a> {
        ExportSource::of_blueprint(self, reporter)
    }
}

impl Export for Scene {
    fn source<'a>(&'a self, reporter: &'a dyn Reporter) -> ExportSource<'a> {
        ExportSource::of_scene(self, reporter)
    }
}
