use serde::{Deserialize, Serialize};
use tarnfall_landscape::{Layers, Material};
use tarnfall_terrain::Surface;

use super::kind::MakesMaterial;
use crate::error::Result;
use crate::schema::macros::apply_keys;
use crate::schema::values::{Amount, FileName};
use crate::site::Site;

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ColorMapKeys {
    pub image: FileName,
    pub roughening: Option<Amount>,
}

impl MakesMaterial for ColorMapKeys {
    fn material(&self, site: &Site<'_>) -> Result<Material> {
        let mut map = site.color_map(&self.image)?;
        apply_keys!(self => map; roughening);
        if map.has_gaps() {
            let mut layers = Layers::natural(&site.zones(), &site.terrain.grid());
            layers.tint_strength = 0.0;
            map.under = Some(layers.into());
        }
        Ok(Material::of(map))
    }
}
