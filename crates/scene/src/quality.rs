//! The presets, and the keys that beat them.
#![allow(missing_docs, reason = "docs/scene-file.md describes each key")]

use serde::{Deserialize, Serialize};
use tarnfall_landscape::Settings;

use crate::look::WaterKeys;
use crate::schema::macros::{apply_keys, choices};

choices!(
    pub enum Quality {
        Low = "low",
        Medium = "medium",
        High = "high",
    }
);

/// `[render]`. Building a scene checks the ranges of these.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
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
    pub texture_distance: Option<f64>,
    pub exposure: Option<f32>,
    pub bloom: Option<f32>,
    pub vignette: Option<f32>,
    pub dither: Option<bool>,
    pub tile_size: Option<u32>,
    pub wireframe: Option<bool>,
    pub lod_colors: Option<bool>,
}

impl RenderKeys {
    pub(crate) fn settings(&self, water: Option<&WaterKeys>, usual: Quality) -> Settings {
        let mut settings = Settings::default();
        match self.quality.unwrap_or(usual) {
            Quality::Low => {
                settings.pixel_error = 5.0;
                settings.reflection_scale = 0.5;
                settings.refraction = false;
                settings.antialiasing = false;
                settings.fine_detail = false;
                settings.bloom = 0.0;
            }
            Quality::Medium => {
                settings.pixel_error = 3.0;
                settings.reflection_scale = 0.75;
            }
            Quality::High => {
                settings.pixel_error = 2.0;
                settings.supersampling = 2;
            }
        }
        apply_keys!(self => settings;
            pixel_error, lod_bias, skirts, reflection_scale, supersampling, antialiasing, exposure,
            bloom, fine_detail, texture_distance, vignette, dither, tile_size, wireframe, lod_colors);
        if let Some(water) = water {
            apply_keys!(water => settings; reflection, refraction);
        }
        settings
    }
}
