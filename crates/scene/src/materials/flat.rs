use glam::Vec3;
use tarnfall_landscape::{Flat, Material};

use super::kind::MakesMaterial;
use crate::error::Result;
use crate::schema::macros::keys;
use crate::schema::values::Rgb;
use crate::site::Site;

keys! {
    /// One plain, diffuse colour.
    #[serde(default)]
    pub struct FlatKeys {
        /// Its albedo.
        #[key(default = vec![0.5; 3])]
        pub color: Option<Rgb>,
    }
}

impl MakesMaterial for FlatKeys {
    fn material(&self, _: &Site<'_>) -> Result<Material> {
        Ok(Material::of(Flat(self.color.map_or(Vec3::splat(0.5), Vec3::from))))
    }
}
