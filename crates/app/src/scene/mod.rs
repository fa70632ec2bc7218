//! From a scene file, a built-in name or a bare height file to something that can be drawn.

mod camera;
mod document;
mod file;
mod framing;
mod ground;
mod layers;
mod look;
mod material;
mod overrides;
mod quality;
pub mod schema;
mod sky;
mod source;
mod water;

use anyhow::Result;
use tarnfall_render::{Camera, Frame, Landscape, Settings};

pub use camera::CameraPath;
pub use file::SceneFile;
pub use ground::{Ground, Land};
pub use material::material;
pub use overrides::Override;
pub use schema::Quality;
pub use sky::{SunPath, sky};

use crate::cli::{InputArguments, PictureArguments};
use crate::lights::Lights;

pub struct Scene {
    pub landscape: Landscape,
    pub camera: CameraPath,
    pub sun: SunPath,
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

        let land = Ground::load(&file)?.into_land(&file)?;
        let mut landscape = look::landscape(&file, &land)?;
        if let Some(mebibytes) = picture.memory_budget {
            landscape.tile_memory = u64::from(mebibytes) << 20;
        }
        Ok(Self {
            camera: CameraPath::new(&file, picture, &landscape)?,
            sun: SunPath::new(&file, &land, &landscape.sky),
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
        frame.sun = self.sun.at(time, 0.0);
        frame.lights = self.lights.at(time);
        frame.settings = settings;
        frame
    }
}
