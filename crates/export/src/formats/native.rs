//! Tarnfall's own files, which the scene crate knows how to write.

use tarnfall_scene::Feature;

use super::{Format, Samples};
use crate::Exported;

pub const SCENE: Format = Format {
    extensions: &["toml"],
    description: "The scene as text",
    samples: Samples::Other,
    holds: Feature::ALL,
    write: |job| {
        job.outputs.write(job.path, |path| job.source.write_text(path, job.options.force))?;
        Ok(Exported::Scene)
    },
};

pub const WORLD: Format = Format {
    extensions: &["tarn"],
    description: "Tarnfall world",
    samples: Samples::Other,
    holds: Feature::ALL,
    write: |job| {
        job.outputs.write(job.path, |path| job.source.write_world(path, job.options.force))?;
        Ok(Exported::World)
    },
};
