//! All of a scene's keys, and their text.

mod migration;

use std::collections::BTreeSet;
use std::str::FromStr;

use tarnfall_landscape::{Background, Season};
use toml::{Table, Value};

use crate::camera::CameraKeys;
use crate::climate::ClimateChoice;
use crate::data::{AnalysisKeys, DataKeys, FloodKeys, ViewshedKeys};
use crate::error::{Problem, Result};
use crate::lights::{FireflyKeys, LightKeys, LightingKeys, OrbKeys};
use crate::look::{
    AirKeys, LakeKeys, LookKeys, SkyKeys, SunKeys, WaterKeys, WaterfallKeys, WeatherKeys,
    WeatherKindKey,
};
use crate::materials::{ClimateKeys, MaterialKeys};
use crate::overlays::{AnnotationKeys, LabelKeys, OverlayKeys};
use crate::page::{MapKeys, PageKeys};
use crate::planting::{FarmlandKeys, ObjectKeys, PlantingKeys, ScatterKeys, VegetationKeys};
use crate::quality::RenderKeys;
use crate::schema::macros::keys;
use crate::schema::values::FileName;
use crate::schema::{KeyError, KeyPath, Override, json_schema, merge, tables};
use crate::terrain_keys::TerrainKeys;

/// The format that this Tarnfall reads and writes.
const VERSION: i64 = 1;

keys! {
    /// A scene file. It parses from one's text.
    #[serde(default)]
    pub struct SceneKeys {
        /// The ground.
        pub terrain: TerrainKeys,
        /// How it is coloured.
        pub material: Option<MaterialKeys>,
        /// What grows and lies on it, and the season.
        pub climate: Option<ClimateKeys>,
        /// The background, and the ambient light.
        pub sky: Option<SkyKeys>,
        /// The sun, or the moon.
        pub sun: SunKeys,
        /// Clouds, fog, rain and wind, at one stroke.
        pub weather: WeatherKeys,
        /// The haze, and fog.
        pub air: AirKeys,
        /// The sea, or any water at one level.
        pub water: Option<WaterKeys>,
        /// Each at its own level.
        pub lakes: Vec<LakeKeys>,
        /// Besides those that rivers make.
        pub waterfalls: Vec<WaterfallKeys>,
        /// Plants and rocks that suit the land.
        pub vegetation: Option<VegetationKeys>,
        /// Models that are strewn.
        pub scatter: Vec<ScatterKeys>,
        /// Parcels of crops, with their hedges.
        pub farmland: Vec<FarmlandKeys>,
        /// Models that are placed.
        pub objects: Vec<ObjectKeys>,
        /// Lights that stay put.
        pub lights: Vec<LightKeys>,
        /// Lights that circle.
        pub orbs: Vec<OrbKeys>,
        /// Lights that swarm.
        pub fireflies: Vec<FireflyKeys>,
        /// Vector files to draw.
        pub overlays: Vec<OverlayKeys>,
        /// Text on the land.
        pub labels: Vec<LabelKeys>,
        /// Values over the relief.
        pub data: Vec<DataKeys>,
        /// What is seen from a place.
        pub viewshed: Option<ViewshedKeys>,
        /// What rising water would cover.
        pub flood: Option<FloodKeys>,
        /// Where pictures are taken from.
        pub camera: CameraKeys,
        /// How they are drawn.
        pub render: RenderKeys,
        /// What surrounds them.
        pub page: PageKeys,
        /// How a sheet map is drawn.
        pub map: MapKeys,
    }
}

impl SceneKeys {
    /// As a scene file. Fails only on a seed past 2⁶³, which TOML cannot hold.
    pub fn to_text(&self) -> Result<String, KeyError> {
        Ok(format!("version = {VERSION}\n\n{}", tables::write(self)?.table))
    }

    /// As a scene file would hold them, without what is left at its default.
    pub fn to_table(&self) -> Result<Table, KeyError> {
        Ok(tables::write(self)?.table)
    }

    /// The JSON Schema of a scene file.
    pub fn json_schema() -> serde_json::Value {
        json_schema(Self::section(), VERSION)
    }

    /// These without the key or the entry of a list at `path`.
    pub fn without(&self, path: &KeyPath) -> Result<Self, KeyError> {
        let mut table = self.to_table()?;
        Override::remove(path, &mut table);
        Self::from_table(table)
    }

    /// These with each file under the name that `rename` gives it. Scatters keep their patterns.
    pub(crate) fn with_files_renamed(
        &self,
        rename: &dyn Fn(&FileName) -> String,
    ) -> Result<Self, KeyError> {
        let mut renamed = Self::from_table(tables::write_with(self, rename)?.table)?;
        for (new, old) in renamed.scatter.iter_mut().zip(&self.scatter) {
            new.keep_pattern_of(old);
        }
        Ok(renamed)
    }

    /// These with each change that turned `old` into `new`. Where both changed a value, `new` wins.
    pub fn merged(&self, old: &Self, new: &Self) -> Result<Self, KeyError> {
        let [old, new, own] = [old, new, self].map(|it| tables::write(it).map(|it| it.table));
        Self::from_table(merge::merged(&old?, &new?, &own?))
    }

    /// Metres, if there is water.
    pub fn water_level(&self) -> Option<f64> {
        self.water.as_ref().map(|water| water.level.0)
    }

    pub(crate) fn parse(text: &str, overlays: &[FileName], overrides: &[Override]) -> Result<Self> {
        let mut table: Table = text.parse().map_err(|error| Problem::Syntax(format!("{error}")))?;
        if let Value::Array(own) = table.entry("overlays").or_insert(Value::Array(Vec::new())) {
            let is_new = |name: &&FileName| {
                own.iter().all(|it| it.get("file").and_then(Value::as_str) != Some(name.as_str()))
            };
            let added = overlays
                .iter()
                .filter(is_new)
                .map(|name| Table::from_iter([("file".into(), name.as_str().into())]));
            own.extend(Vec::from_iter(added.map(Value::Table)));
        }
        Ok(Self::overridden(table, overrides)?)
    }

    pub(crate) fn with(&self, change: Override) -> Result<Self, KeyError> {
        Self::overridden(tables::write(self)?.table, &[change])
    }

    pub(crate) fn files(&self) -> Result<BTreeSet<FileName>, KeyError> {
        Ok(tables::write(self)?.files.into_iter().collect())
    }

    pub(crate) fn climate_choice(&self) -> ClimateChoice {
        let keys = self.climate.as_ref();
        let is_snowing = self.weather.kind == Some(WeatherKindKey::Snow) && self.sun.date.is_none();
        ClimateChoice {
            is_given: keys.is_some() || is_snowing,
            kind: keys.and_then(|keys| keys.kind).map(Into::into),
            season: keys
                .and_then(|keys| keys.season)
                .map(Into::into)
                .or(is_snowing.then_some(Season::Winter)),
            day: self.sun.date.as_ref().map(|date| date.day_of_year()),
            glaciers: keys.and_then(|keys| keys.glaciers),
        }
    }

    pub(crate) fn look(&self) -> LookKeys {
        let has_fog = self.weather.kind == Some(WeatherKindKey::Fog) || self.air.fog.is_some();
        LookKeys {
            eye_over_fog: self.camera.eye.filter(|_| has_fog).map(|eye| eye.0[1].0),
            material: self.material.clone(),
            climate: self.climate.clone(),
            choice: self.climate_choice(),
            sky: self.sky.clone(),
            air: self.air.clone(),
            weather: self.weather.clone(),
            water: self.water.clone(),
            setting: self.terrain.setting.clone(),
            is_on_paper: self.page.background.is_some_and(|own| own.0 != Background::Sky),
        }
    }

    pub(crate) fn planting(&self) -> PlantingKeys {
        PlantingKeys {
            vegetation: self.vegetation.clone(),
            scatter: self.scatter.clone(),
            farmland: self.farmland.clone(),
            material: self.material.clone(),
        }
    }

    pub(crate) fn annotations(&self) -> AnnotationKeys {
        AnnotationKeys {
            overlays: self.overlays.clone(),
            labels: self.labels.clone(),
            followed: self.camera.follow.clone(),
            has_profile: self.page.profile,
            units: self.page.units(),
        }
    }

    pub(crate) fn analysis(&self) -> AnalysisKeys {
        AnalysisKeys {
            data: self.data.clone(),
            viewshed: self.viewshed.clone(),
            flood: self.flood.clone(),
            day: self.sun.date.as_ref().map(|date| date.day_of_year()),
            units: self.page.units(),
        }
    }

    pub(crate) fn lighting(&self) -> LightingKeys<'_> {
        LightingKeys { lights: &self.lights, orbs: &self.orbs, fireflies: &self.fireflies }
    }

    /// A kind of weather that is laid over a scene takes the place of that scene's own clouds and fog.
    fn overridden(mut table: Table, overrides: &[Override]) -> Result<Self, KeyError> {
        if overrides.iter().any(|change| change.key == "weather.kind".into()) {
            for key in WeatherKeys::SET_BY_KIND {
                Override::remove(&key.into(), &mut table);
            }
        }
        Self::from_table(Override::lay_over(overrides, table)?)
    }

    fn from_table(mut table: Table) -> Result<Self, KeyError> {
        match table.remove("version") {
            None | Some(Value::Integer(VERSION)) => {}
            Some(Value::Integer(other)) => {
                let problem =
                    format!("this Tarnfall reads version {VERSION}, not {other}; update it");
                return Err(KeyError::new("version", problem));
            }
            Some(_) => {
                return Err(KeyError::new("version", "expected a whole number, without quotes"));
            }
        }
        migration::respell(&mut table);
        tables::read(table, Self::section())
    }
}

impl FromStr for SceneKeys {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text, &[], &[])
    }
}
