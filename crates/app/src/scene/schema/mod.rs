//! The keys of a scene file. `docs/scene-file.md` describes each.

mod lights;
mod material;
mod sky;
mod steps;
mod terrain;
mod values;
mod view;
mod water;

use serde::Deserialize;

pub use lights::*;
pub use material::*;
pub use sky::*;
pub use steps::*;
pub use terrain::*;
pub use values::*;
pub use view::*;
pub use water::*;

/// The newest format that this program reads.
pub const VERSION: i64 = 1;

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct SceneKeys {
    #[serde(rename = "version")]
    _version: i64,
    pub terrain: TerrainKeys,
    pub material: Option<MaterialKeys>,
    pub sky: Option<SkyKeys>,
    pub sun: SunKeys,
    pub air: AirKeys,
    pub water: Option<WaterKeys>,
    pub waterfalls: Vec<WaterfallKeys>,
    pub lights: Vec<LightKeys>,
    pub orbs: Vec<OrbKeys>,
    pub fireflies: Vec<FireflyKeys>,
    pub camera: CameraKeys,
    pub render: RenderKeys,
}

/// Copies each listed key that was given onto the field of the same name.
macro_rules! apply_keys {
    ($keys:expr => $target:expr; $($field:ident),+) => {
        $(if let Some(value) = $keys.$field {
            $target.$field = value.into();
        })+
    };
}
pub(crate) use apply_keys;
