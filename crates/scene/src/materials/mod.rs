//! `[material]`. Each kind is one file, and one entry of the list here.

mod alpine;
mod climate_keys;
mod color_map;
mod compiled;
mod flat;
mod height;
mod kind;
mod land_cover;
mod layers;
mod macro_detail;
mod natural;

use tarnfall_landscape::Material;

use kind::MakesMaterial;
pub use {
    alpine::*, climate_keys::*, color_map::*, flat::*, height::*, layers::*, macro_detail::*,
};

use crate::error::{Result, Within};
use crate::schema::macros::kinds;
use crate::schema::values::FileName;
use crate::site::{Nature, Site};

kinds! {
    /// How the ground is coloured.
    pub enum MaterialKeys as dyn MakesMaterial {
        "layers" => Layers(LayersKeys),
        "flat" if ["color"] => Flat(FlatKeys),
        "color-map" if ["image"] => ColorMap(ColorMapKeys),
        "macro-detail" if ["macro", "detail"] => MacroDetail(MacroDetailKeys),
        "height" if ["ramp"] => Height(HeightKeys),
        "alpine" => Alpine(AlpineKeys),
    }
}

impl MaterialKeys {
    pub(crate) fn material(
        &self,
        site: &Site<'_>,
        climate: Option<&ClimateKeys>,
    ) -> Result<Material> {
        let mut material = self.inner().material(site)?;
        if let Some(keys) = climate {
            keys.lay_cover(&mut material, self.is_natural(site), site, &self.nature(site))?;
        }
        material.check().within("material").map(|()| material)
    }

    /// Whether its layers are those of the site's climate.
    pub(crate) fn is_natural(&self, site: &Site<'_>) -> bool {
        matches!(self, Self::Layers(keys) if keys.layers.is_empty() && site.contents.layers.is_empty())
    }

    /// The site's zones and climate, as these keys move them.
    pub(crate) fn nature(&self, site: &Site<'_>) -> Nature {
        match self {
            Self::Layers(LayersKeys { zones, .. }) | Self::Alpine(AlpineKeys { zones }) => {
                zones.nature(site)
            }
            _ => site.nature().clone(),
        }
    }

    /// `old` under `image`, if it says how to take one, and otherwise the image alone.
    pub(crate) fn draped(old: Option<Self>, image: FileName) -> Self {
        match old {
            Some(Self::Layers(keys)) if keys.tint.is_some() || keys.shader.is_some() => {
                Self::Layers(LayersKeys { color_map: Some(image), ..keys })
            }
            Some(Self::ColorMap(keys)) => Self::ColorMap(ColorMapKeys { image, ..keys }),
            _ => Self::ColorMap(ColorMapKeys { image, roughening: None }),
        }
    }
}
