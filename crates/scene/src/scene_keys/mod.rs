//! All of a scene's keys, and their text.
#![allow(missing_docs, reason = "docs/scene-file.md describes each key")]

mod migration;

use std::collections::BTreeSet;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use tarnfall_landscape::Background;
use toml::{Table, Value};

use crate::camera::CameraKeys;
use crate::error::{Problem, Result};
use crate::lights::{FireflyKeys, LightKeys, LightingKeys, OrbKeys};
use crate::look::{AirKeys, LakeKeys, LookKeys, SkyKeys, SunKeys, WaterKeys, WaterfallKeys};
use crate::materials::MaterialKeys;
use crate::overlays::{AnnotationKeys, LabelKeys, OverlayKeys};
use crate::page::{MapKeys, PageKeys};
use crate::planting::{ObjectKeys, ScatterKeys, SowingKeys, VegetationKeys};
use crate::quality::RenderKeys;
use crate::schema::values::FileName;
use crate::schema::{KeyError, Override, merge, tables};
use crate::steps::{StepKeys, StepKind};
use crate::terrain_keys::TerrainKeys;

/// The format that this Tarnfall reads and writes.
const VERSION: i64 = 1;

/// A scene file. It parses from one's text.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SceneKeys {
    pub terrain: TerrainKeys,
    pub material: Option<MaterialKeys>,
    pub sky: Option<SkyKeys>,
    pub sun: SunKeys,
    pub air: AirKeys,
    pub water: Option<WaterKeys>,
    pub lakes: Vec<LakeKeys>,
    pub waterfalls: Vec<WaterfallKeys>,
    pub vegetation: Option<VegetationKeys>,
    pub scatter: Vec<ScatterKeys>,
    pub objects: Vec<ObjectKeys>,
    pub lights: Vec<LightKeys>,
    pub orbs: Vec<OrbKeys>,
    pub fireflies: Vec<FireflyKeys>,
    pub overlays: Vec<OverlayKeys>,
    pub labels: Vec<LabelKeys>,
    pub camera: CameraKeys,
    pub render: RenderKeys,
    pub page: PageKeys,
    pub map: MapKeys,
}

impl SceneKeys {
    /// As a scene file. Fails only on a seed past 2⁶³, which TOML cannot hold.
    pub fn to_text(&self) -> Result<String, KeyError> {
        Ok(format!("version = {VERSION}\n\n{}", tables::write(self)?.table))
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
        Ok(Self::from_table(Override::lay_over(overrides, table)?)?)
    }

    pub(crate) fn with(&self, change: Override) -> Result<Self, KeyError> {
        Self::from_table(Override::lay_over(&[change], tables::write(self)?.table)?)
    }

    pub(crate) fn files(&self) -> Result<BTreeSet<FileName>, KeyError> {
        Ok(tables::write(self)?.files.into_iter().collect())
    }

    pub(crate) fn look(&self) -> LookKeys<'_> {
        LookKeys {
            material: self.material.as_ref(),
            sky: self.sky.as_ref(),
            air: &self.air,
            water: self.water.as_ref(),
            setting: &self.terrain.setting,
            is_on_paper: self.page.background.is_some_and(|own| own.0 != Background::Sky),
        }
    }

    pub(crate) fn sowing(&self) -> SowingKeys<'_> {
        let (vegetation, material) = (self.vegetation.as_ref(), self.material.as_ref());
        SowingKeys { vegetation, scatter: &self.scatter, material }
    }

    pub(crate) fn annotations(&self) -> AnnotationKeys<'_> {
        AnnotationKeys {
            overlays: &self.overlays,
            labels: &self.labels,
            followed: self.camera.follow.as_ref(),
        }
    }

    pub(crate) fn lighting(&self) -> LightingKeys<'_> {
        LightingKeys { lights: &self.lights, orbs: &self.orbs, fireflies: &self.fireflies }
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
        if let Some(material) = table.get_mut("material") {
            tables::nest::<MaterialKeys>(material, "material", Some("layers"))?;
        }
        if let Some(sky) = table.get_mut("sky") {
            tables::nest::<SkyKeys>(sky, "sky", Some("atmosphere"))?;
        }
        let steps = table.get_mut("terrain").and_then(|terrain| terrain.get_mut("steps"));
        for (index, step) in steps.and_then(Value::as_array_mut).into_iter().flatten().enumerate() {
            let key = format!("terrain.steps.{index}");
            tables::nest_beside::<StepKind>(step, &key, StepKeys::SHARED)?;
        }
        let lakes = table.get_mut("lakes").and_then(Value::as_array_mut);
        lakes.into_iter().flatten().for_each(|lake| tables::nest_others(lake, LakeKeys::OWN));
        tables::read(table)
    }
}

impl FromStr for SceneKeys {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text, &[], &[])
    }
}
