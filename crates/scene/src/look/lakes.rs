//! The keys of a lake, and its look.

use std::path::Path;
use std::sync::Arc;

use serde::{Serialize, Serializer};
use tarnfall_landscape::Lake;
use tarnfall_terrain::Basin;

use super::water::{Coast, WaterKeys};
use crate::error::Result;
use crate::place::Place;
use crate::schema::LandSize;
use crate::schema::macros::keys;
use crate::schema::values::Number;
use crate::site::{Nature, Site};

keys! {
    /// A lake that fills the hollow round a place. Its mist lies over it alone. A scene may have 1,000.
    pub struct LakeKeys {
        /// Anywhere in the hollow.
        #[key(unit = "m", required = true)]
        pub at: Place,
        /// Of its surface.
        #[key(unit = "m", slider = LandSize::heights, fitted = "where it spills")]
        pub level: Option<Number>,
        /// Whether `erode` leaves the hollow that is there closed. The editor gives false on land that is
        /// eroded already, so that the land stays as it is.
        #[key(default = true)]
        pub keeps_sill: Option<bool>,
        /// Its `level` is not read.
        #[key(except = &["inland"])]
        #[serde(serialize_with = "without_level")]
        pub look as "$look": WaterKeys,
    }
}

fn without_level<S: Serializer>(look: &WaterKeys, to: S) -> Result<S::Ok, S::Error> {
    let mut table = toml::Table::try_from(look).map_err(serde::ser::Error::custom)?;
    table.remove("level");
    table.serialize(to)
}

impl LakeKeys {
    /// One that brims.
    pub fn at(at: Place) -> Self {
        Self { at, level: None, keeps_sill: None, look: WaterKeys::default() }
    }

    pub(crate) fn lake(&self, basin: Arc<Basin>, site: &Site<'_>, nature: &Nature) -> Result<Lake> {
        let (look, mut lake) = (
            WaterKeys { level: Number::nearest(basin.level()), ..self.look.clone() },
            Lake::new(basin),
        );
        lake.water = look.water(site.terrain, &Coast::INLAND, false, nature);
        lake.reflection = look.reflection.map(Into::into);
        if let Some(keys) = look.texture {
            let read = |_: &Path| keys.texture(site);
            lake.texture =
                Some(site.origin.remembered("water", &keys.image, keys.clone(), read)?);
        }
        Ok(lake)
    }
}
