use tarnfall_landscape::{MacroDetail, Material};

use super::kind::MakesMaterial;
use crate::error::Result;
use crate::schema::macros::keys;
use crate::schema::values::{FileName, Positive};
use crate::site::Site;

keys! {
    /// One image over the terrain plus a repeating one. The albedo is `macro` + `detail` − 0.5, summed
    /// on the stored sRGB values.
    #[sets(MacroDetail)]
    pub struct MacroDetailKeys {
        /// Is stretched over the terrain.
        #[key(required = true)]
        pub map as "macro": FileName,
        /// Repeats.
        #[key(required = true)]
        pub detail: FileName,
        /// How often, across the terrain.
        #[key(default = 16, log = [1.0, 1000.0])]
        pub repeats: Option<Positive> => repeats,
    }
}

impl MakesMaterial for MacroDetailKeys {
    fn material(&self, site: &Site<'_>) -> Result<Material> {
        let pair = MacroDetail::new(site.color_map(&self.map)?, site.texture(&self.detail)?);
        Ok(Material::of(self.applied_to(pair)))
    }
}
