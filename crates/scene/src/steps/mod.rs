//! `[[terrain.steps]]`. Each kind is one module, and one entry of the list here.

pub mod blur;
pub mod bowl;
pub mod carve;
pub mod curve;
pub mod dunes;
pub mod erode;
pub mod glacier;
pub mod gullies;
pub mod hole;
mod kind;
pub mod level;
mod masking;
pub mod noise;
pub mod river;
pub mod road;
pub mod scale;
pub mod sculpt;
pub mod stamp;
pub mod strata;
pub mod streams;
pub mod talus;
pub mod terrace;
pub mod uplift;
pub mod volcano;

use tarnfall_terrain::SharedStep;

pub(crate) use kind::{Beginning, MakesStep, Role, Surroundings};

use crate::error::Result;
use crate::handles::{EditingMap, Handle, Part};
use crate::materials::MaskKeys;
use crate::schema::macros::{keys, kinds};

kinds! {
    /// What a step does.
    pub enum StepKind as dyn MakesStep {
        "noise" => Noise(noise::NoiseKeys),
        "erode" => Erode(erode::ErodeKeys),
        "uplift" => Uplift(uplift::UpliftKeys),
        "strata" => Strata(strata::StrataKeys),
        "talus" => Talus(talus::TalusKeys),
        "glacier" => Glacier(glacier::GlacierKeys),
        "streams" => Streams(streams::StreamsKeys),
        "gullies" => Gullies(gullies::GullyKeys),
        "bowl" => Bowl(bowl::BowlKeys),
        "curve" => Curve(curve::CurveKeys),
        "blur" => Blur(blur::BlurKeys),
        "volcano" => Volcano(volcano::VolcanoKeys),
        "terrace" => Terrace(terrace::TerraceKeys),
        "dunes" => Dunes(dunes::DuneKeys),
        "scale" => Scale(scale::ScaleStepKeys),
        "level" => Level(level::LevelKeys),
        "hole" => Hole(hole::HoleKeys),
        "stamp" => Stamp(stamp::StampKeys),
        "road" => Road(road::RoadKeys),
        "carve" => Carve(carve::CarveKeys),
        "river" => River(river::RiverKeys),
        "sculpt" => Sculpt(sculpt::SculptKeys),
    }
}

keys! {
    /// One thing done to the ground. Steps run in their order.
    #[serde(default)]
    pub struct StepKeys {
        /// What it does.
        pub kind as "$kind": StepKind,
        /// What the editor calls it, and keeps its brush work under.
        pub name: Option<String>,
        /// Leaves it out.
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        pub muted: bool,
        /// Where it acts: the result is old + mask × (new − old). It is measured on the ground before
        /// the step.
        pub mask: Option<MaskKeys>,
    }
}

impl StepKeys {
    pub(crate) fn steps(&self, around: &Surroundings<'_>) -> Result<Vec<SharedStep>> {
        let name = self.name.as_deref().unwrap_or_default();
        let around = &Surroundings { name, ..*around };
        let steps = self.kind.inner().steps(around)?;
        match &self.mask {
            Some(mask) => masking::masked(steps, mask, around),
            None if matches!(self.kind, StepKind::Hole(_)) => {
                Err(around.places.refusal("mask", "expected a mask that says where the hole is"))
            }
            None => Ok(steps),
        }
    }

    pub(crate) fn role(&self) -> Role {
        self.kind.inner().role()
    }

    /// Whether it is a river or a road.
    pub(crate) fn is_course(&self) -> bool {
        self.role() >= Role::River
    }

    /// Whether it is made for finished ground, so that generated ground is scaled before it.
    pub(crate) fn is_in_metres(&self) -> bool {
        self.kind.inner().is_in_metres()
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
    /// The dots by which it is moved and shaped on the map.
    pub fn handles(&self, map: &EditingMap) -> Vec<Handle> {
        self.inner().handles(map)
    }

    /// Takes the new position of one of them.
    pub fn move_handle(&mut self, handle: Handle, map: &EditingMap) {
        self.inner_mut().move_handle(handle, map);
    }

    /// Adds a point before the one that has this part, and says whether it could.
    pub fn insert_handle(&mut self, handle: Handle) -> bool {
        self.inner_mut().insert_handle(handle)
    }

    /// Takes out that part, and says whether it could.
    pub fn remove_handle(&mut self, part: Part) -> bool {
        self.inner_mut().remove_handle(part)
    }

    pub(crate) fn on_offer(beginning: Beginning) -> Vec<Self> {
        let mut kinds = Self::of_each_kind();
        kinds.retain_mut(|kind| kind.inner_mut().begin(beginning));
        kinds
    }

    pub(crate) fn numbered_name(&self, number: u32) -> String {
        format!("{} {number}", self.kind())
    }
}
