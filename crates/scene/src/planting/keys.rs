use glam::{DVec2, DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use tarnfall_landscape::{Scatter, Species};

use crate::materials::MaskKeys;
use crate::place::{Chart, Place};
use crate::schema::macros::choices;
use crate::schema::values::{Amount, Choice, FileName, Interval, Number, Point, Positive};

/// `[vegetation]`.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct VegetationKeys {
    pub density: Option<Amount>,
    pub seed: Option<u64>,
    pub conifers: Option<Amount>,
    pub broadleaves: Option<Amount>,
    pub palms: Option<Amount>,
    pub shrubs: Option<Amount>,
    pub boulders: Option<Amount>,
    pub grass: Option<Amount>,
    pub wind: Option<Amount>,
}

/// One of `[[scatter]]`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ScatterKeys {
    pub model: ModelKey,
    pub density: Option<Amount>,
    /// Signed, so that TOML can hold any of its 64 bits.
    pub seed: Option<i64>,
    pub scale: Option<ScaleKey>,
    pub in_water: Option<bool>,
    pub mask: Option<MaskKeys>,
}

/// One of `[[objects]]`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ObjectKeys {
    pub model: ModelKey,
    pub position: ObjectPlace,
    pub rotation: Option<Number>,
    pub scale: Option<Positive>,
}

choices! {
    pub enum SpeciesKey as Species {
        Conifer = "conifer",
        Broadleaf = "broadleaf",
        Palm = "palm",
        Shrub = "shrub",
        Boulder = "boulder",
        Grass = "grass",
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected the name of a built-in model, or of a .glb or .gltf file")]
pub enum ModelKey {
    Generated(SpeciesKey),
    File(FileName),
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a number above 0, or [least, most]")]
pub enum ScaleKey {
    Fixed(Positive),
    Varied(Interval),
}

/// Where an object stands.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "expected [x, z] or { lat = …, lon = … } for a place on the ground, or [x, y, z]"
)]
pub enum ObjectPlace {
    OnGround(Place),
    Free(Point),
}

impl ModelKey {
    /// As it is written, which is also what paint knows it by.
    pub fn name(&self) -> &str {
        match self {
            Self::Generated(species) => species.name(),
            Self::File(name) => name.as_str(),
        }
    }
}

impl ScatterKeys {
    /// `model` on all dry ground, as thickly as suits it.
    pub fn of(model: ModelKey) -> Self {
        Self { model, density: None, seed: None, scale: None, in_water: None, mask: None }
    }

    /// Then its file is not read.
    pub(crate) fn is_switched_off(&self) -> bool {
        matches!(self.model, ModelKey::File(_)) && self.density.is_some_and(|own| own.0 == 0.0)
    }

    /// A pattern follows from the seed and the model's name, so a new name needs a new seed.
    pub(crate) fn keep_pattern_of(&mut self, old: &Self) {
        if self.model != old.model {
            let seed = old.seed.map_or(Scatter::USUAL_SEED, i64::cast_unsigned);
            let pattern = Scatter::pattern(seed, old.model.name());
            self.seed = Some(Scatter::seed_for(pattern, self.model.name()).cast_signed());
        }
    }
}

impl ObjectPlace {
    /// X and Z in metres, as [`Chart::locate`] finds them.
    pub fn on_map(self, chart: &Chart) -> Result<DVec2, &'static str> {
        match self {
            Self::OnGround(at) => chart.locate(at),
            Self::Free(at) => Ok(DVec3::from(at).xz()),
        }
    }
}
