use tarnfall_landscape::{Alpine, Material};

use super::kind::MakesMaterial;
use super::layers::ZoneKeys;
use crate::error::Result;
use crate::schema::macros::keys;
use crate::site::Site;

keys! {
    /// Meadow, forest, rock and snow from noise alone, with no maps to derive.
    #[serde(default)]
    pub struct AlpineKeys {
        /// Where they lie.
        #[key(except = &["beach_line", "dryness"])]
        pub zones as "$zones": ZoneKeys,
    }
}

impl MakesMaterial for AlpineKeys {
    fn material(&self, site: &Site<'_>) -> Result<Material> {
        let mut zones = self.zones.applied_to(site.zones());
        let factor = site.exaggeration;
        if factor != 1.0 {
            (zones.tree_line, zones.snow_line) =
                (zones.tree_line * factor, zones.snow_line * factor);
            zones.cliff_angle = (zones.cliff_angle.to_radians().tan() * factor).atan().to_degrees();
        }
        Ok(Material::of(Alpine(zones)))
    }
}
