//! `[[terrain.steps]]`. Each kind is one file, and one entry of the list here.
#![allow(missing_docs, reason = "docs/scene-file.md describes each key")]

mod bowl;
mod carve;
mod dunes;
mod erode;
mod gullies;
mod kind;
mod level;
mod masking;
mod noise;
mod river;
mod road;
mod scale;
mod sculpt;
mod stamp;
mod terrace;

use serde::{Deserialize, Serialize};
use tarnfall_terrain::SharedStep;

pub(crate) use kind::{Beginning, MakesStep, Role, Surroundings};
pub use masking::ALTITUDE_FADE;
pub use {
    bowl::*, carve::*, dunes::*, erode::*, gullies::*, level::*, noise::*, river::*, road::*,
    scale::*, sculpt::*, stamp::*, terrace::*,
};

use crate::error::Result;
use crate::form::{Form, LandSize};
use crate::materials::MaskKeys;
use crate::schema::macros::kinds;
use crate::schema::tables::Kinds;

kinds! {
    /// What a step does.
    pub enum StepKind as dyn MakesStep {
        "noise" => Noise(NoiseKeys),
        "erode" => Erode(ErodeKeys),
        "gullies" => Gullies(GullyKeys),
        "bowl" => Bowl(BowlKeys),
        "terrace" => Terrace(TerraceKeys),
        "dunes" => Dunes(DuneKeys),
        "scale" => Scale(ScaleStepKeys),
        "level" => Level(LevelKeys),
        "stamp" => Stamp(StampKeys),
        "road" => Road(RoadKeys),
        "carve" => Carve(CarveKeys),
        "river" => River(RiverKeys),
        "sculpt" => Sculpt(SculptKeys),
    }
}

/// One of `[[terrain.steps]]`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StepKeys {
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub muted: bool,
    pub mask: Option<MaskKeys>,
    #[serde(rename = "$kind")]
    pub kind: StepKind,
}

impl StepKeys {
    /// The keys that a step of any kind takes.
    pub(crate) const SHARED: &[&str] = &["name", "muted", "mask"];

    pub(crate) fn steps(&self, around: &Surroundings<'_>) -> Result<Vec<SharedStep>> {
        let name = self.name.as_deref().unwrap_or_default();
        let around = &Surroundings { name, ..*around };
        let steps = self.kind.inner().steps(around)?;
        match &self.mask {
            Some(mask) => masking::masked(steps, mask, around),
            None => Ok(steps),
        }
    }

    pub(crate) fn role(&self) -> Role {
        self.kind.inner().role()
    }

    /// Whether it is a river or a road.
    pub(crate) fn is_course(&self) -> bool {
        self.role() >= Role::Road
    }

    /// Whether it is made for finished ground, so that generated ground is scaled before it.
    pub(crate) fn is_in_metres(&self) -> bool {
        self.role() >= Role::Pad || matches!(self.kind, StepKind::Sculpt(_))
    }

    pub(crate) fn is_river(&self) -> bool {
        matches!(self.kind, StepKind::River(_))
    }

    /// Whether it is named as [`Draft::add_step`](crate::Draft::add_step) names one.
    pub(crate) fn has_numbered_name(&self) -> bool {
        let number = self.name.as_ref().and_then(|name| name.rsplit(' ').next()?.parse().ok());
        number.is_some_and(|number| self.name == Some(self.kind.numbered_name(number)))
    }
}

impl StepKind {
    /// Shows its keys in `form`, and takes any change.
    pub fn edit(&mut self, form: &mut dyn Form, land: LandSize) {
        self.inner_mut().edit(form, land);
    }

    pub(crate) fn on_offer(beginning: Beginning) -> Vec<Self> {
        let mut kinds = Self::defaults();
        kinds.retain_mut(|kind| kind.inner_mut().begin(beginning));
        kinds
    }

    pub(crate) fn numbered_name(&self, number: u32) -> String {
        format!("{} {number}", self.kind())
    }
}
