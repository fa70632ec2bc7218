use tarnfall_landscape::{ColorMap, Material};

use super::kind::MakesMaterial;
use super::layers::ZoneKeys;
use crate::error::Result;
use crate::schema::macros::keys;
use crate::schema::values::{Amount, FileName};
use crate::site::Site;

keys! {
    /// A draped image. Natural layers show where it is transparent.
    #[sets(ColorMap)]
    pub struct ColorMapKeys {
        /// It is placed by its coordinates, or else stretched over the terrain.
        #[key(required = true)]
        pub image: FileName,
        /// Scales the bumps and mottling that stand in for detail from close by.
        #[key(unit = "×", default = 1, linear = [0.0, 4.0])]
        pub roughening: Option<Amount> => roughening,
    }
}

impl MakesMaterial for ColorMapKeys {
    fn material(&self, site: &Site<'_>) -> Result<Material> {
        let mut map = self.applied_to(site.color_map(&self.image)?);
        if map.has_gaps() {
            let mut layers = site.suited(ZoneKeys::default().natural_layers(site)?);
            layers.tint_strength = 0.0;
            map.under = Some(layers.into());
        }
        Ok(Material::of(map))
    }
}
