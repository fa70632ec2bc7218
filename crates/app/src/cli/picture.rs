//! The flags of `view` and `render`. They beat the scene's keys, but are no edit: none is saved.

use anyhow::Result;
use clap::Args;
use glam::UVec2;
use tarnfall_gpu::{DeviceOptions, Extent};
use tarnfall_render::Settings;
use tarnfall_scene::keys::{
    Amount, CameraKeys, Elevation, FieldOfView, List, Number, Place, Point, Quality,
};
use tarnfall_scene::{CameraPath, LoadOptions, Problem, Scene, Stance};
use tarnfall_studio::{Shoot, Studio};

use super::values;
use crate::failure::UsageError;

#[derive(Args, Clone)]
#[command(next_help_heading = "Picture")]
pub struct PictureArguments {
    /// Pixels, up to 16384x16384 [default: 1280x720, or 4800x720 for a panorama]
    #[arg(long, value_name = "WxH", value_parser = values::picture_size)]
    pub size: Option<Extent>,
    /// Where the camera is, in metres
    #[arg(long, value_name = "X,Y,Z", value_parser = values::point, allow_hyphen_values = true)]
    eye: Option<Point>,
    /// Where the camera looks, in metres
    #[arg(long, value_name = "X,Y,Z", value_parser = values::point, allow_hyphen_values = true)]
    target: Option<Point>,
    /// Stand on the ground here, with the eye 1.7 m above it unless METRES says otherwise
    #[arg(long, value_name = "X,Z[,METRES]", value_parser = values::stance, allow_hyphen_values = true, conflicts_with = "eye", group = "stance")]
    stand_at: Option<Stance>,
    /// The same at a latitude and a longitude, on a curved Earth
    #[arg(long, value_name = "LAT,LON[,METRES]", value_parser = values::stand, allow_hyphen_values = true, conflicts_with = "eye", group = "stance")]
    stand: Option<values::Stand>,
    /// Stand on the highest ground nearby instead: within 300 m, or as in --summit=1000
    #[arg(long, value_name = "METRES", value_parser = values::numeric::<Amount>, num_args = 0..=1, require_equals = true, default_missing_value = "300", requires = "stance")]
    summit: Option<Amount>,
    /// Look at all the land from this bearing and this far above it
    #[arg(long, value_name = "AZIMUTH,ELEVATION", value_parser = values::orbit, allow_hyphen_values = true, conflicts_with_all = ["eye", "target", "stance"])]
    orbit: Option<List<Number, 2>>,
    /// Which way to look from there, clockwise from north
    #[arg(long, value_name = "DEGREES", value_parser = values::within(-360.0, 360.0), allow_hyphen_values = true, requires = "stance", conflicts_with = "target")]
    heading: Option<f64>,
    /// How far to look up from there
    #[arg(long, value_name = "DEGREES", value_parser = values::within(-90.0, 90.0), allow_hyphen_values = true, requires = "stance", conflicts_with = "target")]
    pitch: Option<f64>,
    /// Vertical field of view
    #[arg(long, value_name = "DEGREES", value_parser = values::numeric::<FieldOfView>, allow_hyphen_values = true)]
    fov: Option<FieldOfView>,
    /// The most that terrain may be off; beats the quality preset
    #[arg(long, value_name = "PIXELS", value_parser = values::within(0.0, 1e6), allow_hyphen_values = true)]
    pixel_error: Option<f64>,
    /// The scene's clock
    #[arg(long, value_name = "SECONDS", default_value = "0", value_parser = values::within(-1e12, 1e12), allow_hyphen_values = true)]
    pub time: f64,
    /// A preset for whatever the scene leaves open
    #[arg(long, value_parser = values::choice::<Quality>(), ignore_case = true)]
    quality: Option<Quality>,
    /// The most memory for terrain tiles and their maps
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u32).range(1..))]
    memory_budget: Option<u32>,
    /// Part of the name of the Vulkan device to use
    #[arg(long, value_name = "NAME")]
    device: Option<String>,
    /// Fail on any message from the Vulkan validation layer
    #[arg(long, env = "TARNFALL_VALIDATE", value_parser = clap::builder::FalseyValueParser::new())]
    validate: bool,
}

impl PictureArguments {
    pub const USUAL_SIZE: Extent = Extent::new(1280, 720);

    /// `--stand` and `--orbit`, each of which takes the place of the scene's own camera.
    pub fn lay_over(&self, keys: &mut CameraKeys) {
        if self.stand.is_some() || self.orbit.is_some() {
            let CameraKeys { turntable, panorama, curvature, .. } = *keys;
            *keys = CameraKeys {
                turntable,
                panorama,
                curvature,
                orbit: self.orbit,
                ..CameraKeys::default()
            };
        }
        if let Some(stand) = self.stand {
            (keys.stand, keys.height, keys.summit) =
                (Some(Place::Degrees(stand.place)), stand.height, self.summit);
            (keys.heading, keys.pitch) =
                (self.heading.map(Number::nearest), self.pitch.map(Elevation::nearest));
        }
    }

    /// For another input, which the camera was not meant for.
    pub fn without_camera(&self) -> Self {
        Self {
            eye: None,
            target: None,
            stand_at: None,
            stand: None,
            orbit: None,
            fov: None,
            ..self.clone()
        }
    }

    pub fn load_options(&self, is_for_editing: bool) -> LoadOptions {
        let mut options = LoadOptions::default();
        options.memory_budget = self.memory_budget.map(|mebibytes| u64::from(mebibytes) << 20);
        options.is_for_editing = is_for_editing;
        options
    }

    pub fn device_options(&self) -> DeviceOptions {
        let mut options = Studio::usual_device();
        options.name.clone_from(&self.device);
        options.validation = self.validate;
        options
    }

    pub fn camera_path(&self, scene: &Scene) -> Result<CameraPath> {
        let mut keys = scene.draft().keys.camera.clone();
        self.lay_over(&mut keys);
        if let Some(mut stance) = self.stand_at {
            stance.summit = self.summit.map_or(0.0, f64::from);
            (stance.heading, stance.pitch) = (self.heading, self.pitch.unwrap_or(stance.pitch));
            let refusal = || UsageError("--stand-at: there is no ground there to stand on".into());
            let [eye, target] = scene.view_from(&stance).ok_or_else(refusal)?;
            keys.hold(Some(eye.into()), Some(target.into()), None);
        }
        keys.hold(self.eye, self.target, self.fov);
        let size = Shoot::size_for(&keys, &scene.draft().keys.page, self.size);
        let path = scene.camera_path(&keys, UVec2::new(size.width, size.height));
        path.map_err(|error| match &error.problem {
            Problem::Key(cause) if self.stand.is_some() => {
                UsageError(format!("--stand: {}", cause.problem)).into()
            }
            Problem::Key(cause) if self.eye.or(self.target).is_some() => {
                UsageError(format!("--eye, --target: {}", cause.problem)).into()
            }
            _ => error.into(),
        })
    }

    pub fn settings(&self, scene: &Scene, usual: Quality) -> Settings {
        let mut keys = scene.draft().keys.render.clone();
        keys.quality = self.quality.or(keys.quality);
        keys.pixel_error = self.pixel_error.or(keys.pixel_error);
        scene.settings(&keys, usual)
    }
}
