//! The formats of one file. Each is a module that defines a [`Format`], and one entry of the list here.

mod heights;
pub(crate) mod instances;
pub(crate) mod meshes;
mod native;
mod ogre;

use std::path::Path;

use tarnfall_scene::store::{ExportSource, Outputs};
use tarnfall_scene::{Feature, Problem};

use crate::{ExportOptions, Exported, Result, credit};

/// What an export is written as. Its name's extension decides.
#[derive(Debug)]
pub struct Format {
    /// Without their dots. The first is the usual one.
    pub extensions: &'static [&'static str],
    /// A few words for a menu.
    pub description: &'static str,
    /// How it holds the ground, which tells which [`ExportOptions`] apply.
    pub samples: Samples,
    /// The user is told of anything else that the scene has.
    holds: &'static [Feature],
    write: fn(&Job<'_>) -> Result<Exported>,
}

/// How a [`Format`] holds the ground.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Samples {
    /// Heights as levels of 16 bits.
    Levels,
    /// Heights as floats.
    Floats,
    /// Triangles.
    Mesh,
    /// In a way of its own, or not at all.
    Other,
}

/// One file to write.
struct Job<'a> {
    path: &'a Path,
    options: &'a ExportOptions,
    source: &'a ExportSource<'a>,
    /// It has planned `path`.
    outputs: Outputs<'a>,
}

impl Format {
    /// Each of them.
    pub const ALL: &[Self] = &[
        heights::GEOTIFF,
        heights::PNG,
        heights::EXR,
        heights::R16,
        heights::R32,
        meshes::GLB,
        meshes::OBJ,
        meshes::STL,
        ogre::PAGES,
        instances::CSV,
        native::SCENE,
        native::WORLD,
    ];

    /// The one that `path`'s extension asks for, in any letter case.
    pub fn of(path: &Path) -> Option<&'static Self> {
        let asked = path.extension()?;
        Self::ALL
            .iter()
            .find(|format| format.extensions.iter().any(|own| asked.eq_ignore_ascii_case(own)))
    }

    /// The usual extension of that one.
    pub fn extension_of(path: &Path) -> Option<&'static str> {
        Self::of(path).map(|format| format.extensions[0])
    }
}

pub(crate) fn write(
    path: &Path,
    options: &ExportOptions,
    source: &ExportSource<'_>,
) -> Result<Exported> {
    let format = Format::of(path).ok_or_else(|| {
        let endings =
            Vec::from_iter(Format::ALL.iter().map(|own| format!(".{}", own.extensions[0])));
        let expected = format!("the name must end in one of {}", endings.join(", "));
        Problem::Format { path: path.to_owned(), expected }
    })?;
    let outputs = source.blueprint().plan_outputs([path.to_owned()], source.reporter())?;
    let exported = (format.write)(&Job { path, options, source, outputs })?;
    if !format.holds.contains(&Feature::Credit) {
        credit::write_beside(path, source)?;
    }
    let name = format!("a .{}", format.extensions[0]);
    let mut holds = [format.holds, &[Feature::Credit]].concat();
    holds.extend(matches!(exported, Exported::Print { .. }).then_some(Feature::Overlays));
    source.blueprint().draft.report_omissions(&name, &holds, source.reporter());
    Ok(exported)
}
