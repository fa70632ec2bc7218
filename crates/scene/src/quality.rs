//! The presets, and the keys that beat them.

use tarnfall_landscape::Settings;

use crate::look::WaterKeys;
use crate::schema::macros::{choices, keys};
use crate::schema::set;

choices!(
    pub enum Quality {
        Low = "low",
        Medium = "medium",
        High = "high",
    }
);

keys! {
    /// How it is drawn. `quality` picks a preset, and any other key beats that. Three defaults are
    /// those of `low`, `medium` and `high`.
    #[serde(default)]
    #[sets(Settings, usually = Settings::default())]
    pub struct RenderKeys {
        /// The preset.
        #[key(fitted = "`high` for a picture; by the device in a window")]
        pub quality: Option<Quality>,
        /// A bound on how far the ground is drawn from its true place. Most is well inside it.
        #[key(unit = "px", fitted = "5, 3, 2", within = [0.0, 1e6], log = [0.5, 30.0])]
        pub pixel_error: Option<f64> => pixel_error,
        /// Divides the pixel error.
        #[key(within = [1e-3, 1e3], log = [0.1, 10.0])]
        pub lod_bias: Option<f64> => lod_bias,
        /// Samples on a pixel's side, in stills.
        #[key(fitted = "1, 1, 2", within = [1.0, 4.0])]
        pub supersampling: Option<u32> => supersampling,
        /// Is used where there is no supersampling.
        #[key(fitted = "false, true, true")]
        pub antialiasing: Option<bool> => antialiasing,
        /// Without it clouds and ambient light are coarser, the haze has no shadows, and ground
        /// textures fade at a third of the distance.
        #[key(fitted = "false, true, true")]
        pub fine_detail: Option<bool> => fine_detail,
        /// Multiplies the distance at which they fade.
        #[key(unit = "×", within = [0.1, 10.0])]
        pub texture_distance: Option<f64> => texture_distance,
        /// The reflection's resolution.
        #[key(unit = "×", fitted = "0.5, 0.75, 1", within = [0.1, 2.0])]
        pub reflection_scale: Option<f64> => reflection_scale,
        /// Without it clouds, fog, rain and snow are hidden. The clouds still light the land.
        pub weather: Option<bool> => weather,
        /// The resolution of clouds and fog.
        #[key(unit = "×", fitted = "0.17, 0.25, 0.5", within = [0.1, 1.0])]
        pub weather_scale: Option<f64> => weather_scale,
        /// Multiplies all light.
        #[key(unit = "×", within = [0.0, 1e9], log = [0.05, 20.0])]
        pub exposure: Option<f32> => exposure,
        /// The share of light that spreads.
        #[key(fitted = "0, 0.04, 0.04", within = [0.0, 1.0])]
        pub bloom: Option<f32> => bloom,
        /// How far the corners darken.
        #[key(within = [0.0, 1.0])]
        pub vignette: Option<f32> => vignette,
        /// Hides the steps of 8-bit colour.
        pub dither: Option<bool> => dither,
        /// Samples across a tile of a large still.
        #[key(within = [64.0, 4096.0])]
        pub tile_size: Option<u32> => tile_size,
        /// Without them, cracks show between levels of detail.
        pub skirts: Option<bool> => skirts,
        /// Draws contours on the ground, this far apart in height. 0 draws none.
        #[key(unit = "m", within = [0.0, 1e6], linear = [0.0, 200.0])]
        pub contours: Option<f32> => contours,
        /// Shows the triangles.
        pub wireframe: Option<bool> => wireframe,
        /// Tints each level of detail.
        pub lod_colors: Option<bool> => lod_colors,
    }
}

impl RenderKeys {
    pub(crate) fn settings(&self, water: Option<&WaterKeys>, usual: Quality) -> Settings {
        let mut settings = Settings::default();
        match self.quality.unwrap_or(usual) {
            Quality::Low => {
                settings.pixel_error = 5.0;
                settings.reflection_scale = 0.5;
                settings.weather_scale = 0.17;
                settings.refraction = false;
                settings.antialiasing = false;
                settings.fine_detail = false;
                settings.bloom = 0.0;
            }
            Quality::Medium => {
                settings.pixel_error = 3.0;
                settings.reflection_scale = 0.75;
                settings.weather_scale = 0.25;
            }
            Quality::High => {
                settings.pixel_error = 2.0;
                settings.supersampling = 2;
            }
        }
        if let Some(water) = water {
            set(&mut settings.reflection, water.reflection);
            set(&mut settings.refraction, water.refraction);
        }
        self.applied_to(settings)
    }
}
