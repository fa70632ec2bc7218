//! Builds the landscape round a terrain.
#![allow(missing_docs, reason = "docs/scene-file.md describes each key")]

mod air;
mod date;
mod lakes;
mod sky;
mod sun;
mod water;
mod waterfalls;
mod weather;

use std::sync::Arc;

use tarnfall_landscape::{Flat, Landscape, Sky, WeatherKind};

pub use {air::*, date::*, lakes::*, sky::*, sun::*, water::*, waterfalls::*, weather::*};

use crate::climate::ClimateChoice;
use crate::error::Result;
use crate::materials::{ClimateKeys, MaterialKeys};
use crate::site::Site;
use crate::terrain_keys::SettingKeys;

/// All the keys that [`LookKeys::landscape`] can read. While these and the site stay the same, so
/// does its result.
#[derive(PartialEq)]
pub(crate) struct LookKeys {
    pub material: Option<MaterialKeys>,
    pub climate: Option<ClimateKeys>,
    /// The site's, so that a new season is a new look.
    pub choice: ClimateChoice,
    pub sky: Option<SkyKeys>,
    pub air: AirKeys,
    pub weather: WeatherKeys,
    /// The altitude of the scene's own camera, if there is fog to keep under it.
    pub eye_over_fog: Option<f64>,
    pub water: Option<WaterKeys>,
    pub setting: SettingKeys,
    /// Whether a colour, or nothing, is behind it in place of the sky.
    pub is_on_paper: bool,
}

impl LookKeys {
    pub fn landscape(&self, site: &Site<'_>, is_endless: bool) -> Result<Landscape> {
        let (material, sky) = rayon::join(
            || {
                self.material
                    .as_ref()
                    .unwrap_or(&MaterialKeys::default())
                    .material(site, self.climate.as_ref())
            },
            || self.sky.as_ref().unwrap_or(&SkyKeys::default()).sky(site),
        );
        let mut landscape = Landscape::with_material(site.terrain.clone(), material?);
        landscape.sky = sky?;
        let nature = self.material.as_ref().unwrap_or(&MaterialKeys::default()).nature(site);
        if let Some((Sky::Atmosphere(air), climate)) =
            Some(&mut landscape.sky).zip(nature.climate.as_ref())
        {
            let is_given =
                matches!(&self.sky, Some(SkyKeys::Atmosphere(keys)) if keys.turbidity.is_some());
            air.turbidity = if is_given { air.turbidity } else { climate.kind.biome().turbidity };
        }
        // Plain ground is for measuring, and gets no scenery that was not asked for.
        let is_scenic = landscape.material.get::<Flat>().is_none();
        let mut has_dry_edge = true;
        if let Some(keys) = &self.water {
            let coast = Coast::survey(site.terrain, keys.level.0);
            let level =
                landscape.water.insert(keys.water(site.terrain, &coast, is_scenic, &nature)).level;
            if keys.inland == Some(false) && !is_endless {
                landscape.dry_basins = coast.dry_basins(site, level).map(Arc::new);
            }
            landscape.water_texture =
                keys.texture.as_ref().map(|texture| texture.texture(site)).transpose()?;
            has_dry_edge = coast.has_dry_edge;
        }
        match is_endless {
            true => self.air.surround_endless(&mut landscape),
            false => {
                let is_by_day = matches!(landscape.sky, Sky::Atmosphere(_) | Sky::Image(_));
                // Ground that fades into the sky would have a fringe of it on paper.
                let has_air = !matches!(landscape.sky, Sky::Color(_));
                let is_model = (is_scenic && is_by_day) || (self.is_on_paper && has_air);
                self.air.surround(&mut landscape, &self.setting, is_model && has_dry_edge);
            }
        }
        if let Some(kind) = self.weather.kind.filter(|_| self.air.density.is_none()) {
            landscape.haze.density *= WeatherKind::from(kind).haziness();
        }
        let clouds = self.sky.as_ref().map(SkyKeys::clouds).cloned().unwrap_or_default();
        let water_level = landscape.water.map(|water| water.level);
        landscape.weather = self.weather.weather(
            &clouds,
            self.air.fog.as_ref(),
            site.terrain,
            water_level,
            self.eye_over_fog,
        );
        Ok(landscape)
    }
}
