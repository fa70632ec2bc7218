//! What a scene adds to a picture for print: labels, furniture, and the sheet map.

mod frame;
mod sheet;
mod web;

use tarnfall_cartography::{Furniture, Label, Lamp, LegendEntry, Symbol, first_unprintable};
use tarnfall_formats::read_picture;
use tarnfall_landscape::ColorMap;

pub use sheet::{SheetMap, SheetUse};
pub use web::WebMap;

use crate::error::{Error, Result};
use crate::materials::MaterialKeys;
use crate::origin::FileKind;
use crate::report::Reporter;
use crate::scene::Scene;
use crate::schema::values::Rgb;

impl Scene {
    /// Its own, and those of its overlays, in the order in which they choose their places.
    pub fn labels(&self) -> &[Label] {
        &self.stages.labels
    }

    /// What its `[page]` asks for.
    pub fn furniture(&self, reporter: &dyn Reporter) -> Result<Furniture, Error> {
        let (keys, mut furniture) = (&self.draft().keys.page, Furniture::default());
        let credits = [keys.credit.as_deref(), self.draft().keys.terrain.stated_credit()];
        let credit = Some(Vec::from_iter(credits.into_iter().flatten()).join("\n"));
        let texts = [&keys.title, &keys.subtitle, &credit].map(|it| it.clone().unwrap_or_default());
        if let Some(letter) = first_unprintable(&texts.concat()) {
            reporter.warn(&format!(
                "no font here has `{letter}`, so it is left out; install one that does, such as Noto"
            ));
        }
        [furniture.title, furniture.subtitle, furniture.credit] = texts;
        furniture.scale_bar = keys.scale_bar.unwrap_or(keys.is_titled());
        furniture.north_arrow = keys.north_arrow.unwrap_or(keys.is_titled());
        furniture.units = keys.units();
        furniture.profile = self.stages.annotations.profile.clone();
        let needs_legend = keys.is_titled() || !self.stages.data.legend.is_empty();
        if keys.legend.unwrap_or(needs_legend && !self.draft().keys.camera.panorama) {
            furniture.legend = [
                self.stages.data.legend.clone(),
                self.blueprint.blaming(|| self.classes())?,
                self.stages.annotations.legend.clone(),
            ]
            .concat();
        }
        Ok(furniture)
    }

    /// From the north-west as on most maps, unless the keys place the sun.
    pub fn lamp(&self) -> Lamp {
        let (keys, sun, mut lamp) =
            (&self.draft().keys.sun, self.sun().at(0.0, 0.0), Lamp::default());
        if keys.date.is_some() || keys.azimuth.is_some() {
            lamp.azimuth = sun.azimuth;
        }
        if keys.date.is_some() || keys.elevation.is_some() {
            lamp.elevation = sun.elevation;
        }
        lamp
    }

    /// Those of a colour map that lie on the terrain. `page.classes` names them by value or by colour.
    fn classes(&self) -> Result<Vec<LegendEntry>> {
        let (keys, map) = (&self.draft().keys, self.landscape().material.get::<ColorMap>());
        let (Some(MaterialKeys::ColorMap(material)), Some(map)) =
            (&keys.material, map.filter(|it| it.is_classified))
        else {
            return Ok(Vec::new());
        };
        let classes = self
            .blueprint
            .origin
            .files
            .read(&material.image, FileKind::Raster, read_picture)?
            .classes;
        let by_value = classes.into_iter().map(|class| {
            let value = class.value.to_string();
            (class.color, keys.page.classes.get(&value).cloned().or(class.name).unwrap_or(value))
        });
        let by_color = keys.page.classes.iter().filter(|class| class.0.starts_with('#'));
        let by_color = by_color
            .filter_map(|(color, name)| Some((color.parse::<Rgb>().ok()?.bytes(), name.clone())));
        let shown = by_value
            .chain(by_color)
            .filter(|(color, name)| !name.is_empty() && map.texture.pixels().contains(color));
        Ok(shown.map(|(color, name)| LegendEntry { symbol: Symbol::Swatch(color), name }).collect())
    }
}
