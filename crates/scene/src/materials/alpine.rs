use std::sync::Arc;

use tarnfall_landscape::{Layers, Material};
use tarnfall_terrain::Surface;

use super::kind::MakesMaterial;
use super::layers::ZoneKeys;
use crate::error::Result;
use crate::schema::macros::keys;
use crate::site::Site;

keys! {
    /// The layers of high country: meadow, forest, rock and snow, with shingle on the shore.
    #[serde(default)]
    pub struct AlpineKeys {
        /// Where they lie.
        #[key(except = &["beach_line", "dryness"])]
        pub zones as "$zones": ZoneKeys,
    }
}

impl MakesMaterial for AlpineKeys {
    fn material(&self, site: &Site<'_>) -> Result<Material> {
        let layers = Layers::alpine(&self.zones.applied_to(site.zones()), &site.terrain.grid());
        Ok(Material::Layers(Arc::new(site.with_beds(site.suited(layers))?)))
    }
}
