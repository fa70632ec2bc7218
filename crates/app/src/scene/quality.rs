//! The presets, and the keys that beat them.

use tarnfall_render::{Reflection, Settings};

use super::schema::{Quality, ReflectionKey, SceneKeys, apply_keys};

pub fn settings(keys: &SceneKeys, fallback: Quality) -> Settings {
    let mut settings = Settings::default();
    match keys.render.quality.unwrap_or(fallback) {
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
    apply_keys!(keys.render => settings;
        pixel_error, lod_bias, skirts, reflection_scale, supersampling, antialiasing, exposure, bloom,
        fine_detail, vignette, dither, tile_size, wireframe, lod_colors);
    if let Some(water) = &keys.water {
        apply_keys!(water => settings; reflection, refraction);
    }
    settings
}

impl From<ReflectionKey> for Reflection {
    fn from(key: ReflectionKey) -> Self {
        match key {
            ReflectionKey::Planar => Self::Planar,
            ReflectionKey::Cube => Self::Cube,
            ReflectionKey::Sky => Self::Sky,
        }
    }
}
