//! `[material]`. Each kind is one file, and one entry of the list here.

mod alpine;
mod color_map;
mod compiled;
mod flat;
mod height;
mod kind;
mod layers;
mod macro_detail;

use tarnfall_landscape::{Material, Zones};

use kind::MakesMaterial;
pub use {alpine::*, color_map::*, flat::*, height::*, layers::*, macro_detail::*};

use crate::error::{Result, Within};
use crate::schema::macros::kinds;
use crate::schema::values::FileName;
use crate::site::Site;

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
    pub(crate) fn material(&self, site: &Site<'_>) -> Result<Material> {
        let material = self.inner().material(site)?;
        material.check().within("material").map(|()| material)
    }

    /// The site's natural zones, as these keys move them.
    pub(crate) fn zones(&self, site: &Site<'_>) -> Zones {
        match self {
            Self::Layers(LayersKeys { zones, .. }) | Self::Alpine(AlpineKeys { zones }) => {
                zones.applied_to(site.zones())
            }
            _ => site.zones(),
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
