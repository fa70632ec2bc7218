//! From a scene file, a built-in name or a bare height file to something that can be drawn.

mod camera;
mod document;
mod file;
mod framing;
mod ground;
mod look;
mod overrides;
mod quality;
pub mod schema;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use tarnfall_render::{Camera, Frame, Landscape, Settings};

pub use camera::CameraPath;
pub use file::SceneFile;
pub use ground::Ground;
pub use overrides::Override;
pub use schema::{HeightUnit, Quality};

use crate::cli::{InputArguments, PictureArguments};
use crate::lights::Lights;

pub struct Scene {
    pub landscape: Landscape,
    pub camera: CameraPath,
    lights: Lights,
    file: SceneFile,
}

impl Scene {
    pub fn load(input: &InputArguments, picture: &PictureArguments) -> Result<Self> {
        let mut file = SceneFile::open(input)?;
        let render = &mut file.keys.render;
        render.quality = picture.quality.or(render.quality);
        render.pixel_error = picture.pixel_error.or(render.pixel_error);
        file.within("render", quality::settings(&file.keys, Quality::High).check())?;

        let terrain = Arc::new(Ground::load(&file)?.into_terrain(&file)?);
        let mut landscape = look::landscape(&file, terrain)?;
        if let Some(mebibytes) = picture.memory_budget {
            landscape.tile_memory = u64::from(mebibytes) << 20;
        }
        Ok(Self {
            camera: CameraPath::new(&file, picture, &landscape)?,
            lights: Lights::new(&file, &landscape)?,
            landscape,
            file,
        })
    }

    pub fn name(&self) -> &str {
        self.file.name()
    }

    /// The scene's own choices, over its preset or else `fallback`.
    pub fn settings(&self, fallback: Quality) -> Settings {
        quality::settings(&self.file.keys, fallback)
    }

    pub fn frame(&self, camera: Camera, time: f64, settings: Settings) -> Frame {
        let mut frame = Frame::new(camera);
        frame.time = time;
        frame.lights = self.lights.at(time);
        frame.settings = settings;
        frame
    }

    /// Fails if any of `outputs` is a file that the scene was made from.
    pub fn protect_sources<'a>(&self, outputs: impl Iterator<Item = &'a PathBuf>) -> Result<()> {
        for output in outputs {
            let is_source = self.file.is_made_from(output);
            ensure!(!is_source, "{}: this is an input; choose another name", output.display());
        }
        Ok(())
    }
}
