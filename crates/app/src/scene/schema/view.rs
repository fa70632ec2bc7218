use clap::ValueEnum;
use serde::Deserialize;

use super::{FieldOfView, Number, Point};

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct CameraKeys {
    pub eye: Option<Point>,
    pub target: Option<Point>,
    pub fov: Option<FieldOfView>,
    pub path: Vec<WaypointKeys>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct WaypointKeys {
    pub time: Number,
    pub eye: Option<Point>,
    pub target: Option<Point>,
    pub fov: Option<FieldOfView>,
}

/// The renderer checks the ranges of these.
#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct RenderKeys {
    pub quality: Option<Quality>,
    pub pixel_error: Option<f64>,
    pub lod_bias: Option<f64>,
    pub skirts: Option<bool>,
    pub reflection_scale: Option<f64>,
    pub supersampling: Option<u32>,
    pub antialiasing: Option<bool>,
    pub fine_detail: Option<bool>,
    pub exposure: Option<f32>,
    pub bloom: Option<f32>,
    pub vignette: Option<f32>,
    pub dither: Option<bool>,
    pub tile_size: Option<u32>,
    pub wireframe: Option<bool>,
    pub lod_colors: Option<bool>,
}

#[derive(Clone, Copy, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Quality {
    Low,
    Medium,
    High,
}
