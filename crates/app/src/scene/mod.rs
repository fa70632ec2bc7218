//! From a scene file, a built-in name or a bare height file to something that can be drawn.

mod camera;
mod document;
mod file;
mod framing;
mod ground;
mod look;
mod overrides;
mod paint;
mod quality;
pub mod schema;
mod source;

use std::sync::Arc;

use anyhow::Result;
use tarnfall_render::{Camera, Frame, Landscape, Settings};

pub use camera::CameraPath;
pub use file::SceneFile;
pub use ground::Ground;
pub use overrides::Override;
pub use paint::Paint;
pub use schema::Quality;

use crate::cli::{InputArguments, PictureArguments};
use crate::lights::Lights;

pub struct Scene {
    pub landscape: Landscape,
    pub camera: CameraPath,
    lights: Lights,
    pub file: SceneFile,
}

impl Scene {
    pub fn load(input: &InputArguments, picture: &PictureArguments) -> Result<Self> {
        let mut file = SceneFile::open(input)?;
        let render = &mut file.keys.render;
        render.quality = picture.quality.or(render.quality);
        render.pixel_error = picture.pixel_error.or(render.pixel_error);
        file.within("render", quality::settings(&file.keys, Quality::High).check())?;

        let ground = Ground::load(&file)?;
        let material = Paint::of(&file, &ground)?.into_material()?;
        let mut landscape = look::landscape(&file, Arc::new(ground.into_terrain(&file)?))?;
        landscape.material = material;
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
}
