//! What a scene adds to a picture for print: labels, furniture, and the sheet map.

mod frame;

use glam::{DVec2, UVec2};
use tarnfall_cartography::{
    Contours, Furniture, Label, Lamp, LegendEntry, MapStyle, Sheet, SheetPlan, SheetSize, Symbol,
    first_unprintable,
};
use tarnfall_formats::{Georeference, read_picture};
use tarnfall_landscape::ColorMap;
use tarnfall_terrain::Alignment;

use crate::error::{Error, Problem, Result};
use crate::materials::MaterialKeys;
use crate::omissions::Feature;
use crate::origin::FileKind;
use crate::page::{ContourKey, StyleKey};
use crate::report::Reporter;
use crate::scene::Scene;
use crate::schema::values::Rgb;
use frame::MapFrame;

/// Pixels on the longer side of a map whose size is left open, and of any sheet.
const USUAL_SIDES: [f64; 2] = [1800.0, 4096.0];
const MOST_SIDE: u32 = 16_384;

/// What a sheet map is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SheetUse {
    /// Looking at. It has square pixels, white paper and any furniture.
    Print,
    /// Laying over other data. It holds the ground edge to edge, and is clear where there is none.
    Layer,
}

/// A sheet map, ready to draw.
#[non_exhaustive]
pub struct SheetMap<'a> {
    /// Gives its pixels.
    pub sheet: Sheet<'a>,
    /// Where they lie, if it is a [`SheetUse::Layer`].
    pub place: Option<Georeference>,
}

impl Scene {
    /// Its own, and those of its overlays, in the order in which they choose their places.
    pub fn labels(&self) -> &[Label] {
        &self.stages.annotations.labels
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
        if keys.legend.unwrap_or(keys.is_titled() && !self.draft().keys.camera.panorama) {
            furniture.legend = [
                self.blueprint.blaming(|| self.classes())?,
                self.stages.annotations.legend.clone(),
            ]
            .concat();
        }
        Ok(furniture)
    }

    /// The land from straight above, as its `[map]` and `[page]` say. Without a `size` in pixels, it
    /// has the keys' resolution or one that suits the terrain. It needs no GPU.
    pub fn sheet_map(
        &self,
        size: Option<UVec2>,
        purpose: SheetUse,
        reporter: &dyn Reporter,
    ) -> Result<SheetMap<'_>, Error> {
        let level = self.blueprint.blaming(|| self.as_measured())?;
        if !std::ptr::eq(level, self) {
            return level.sheet_map(size, purpose, reporter);
        }
        let furniture = if purpose == SheetUse::Print {
            self.furniture(reporter)?
        } else {
            Furniture::default()
        };
        self.blueprint.blaming(|| {
            let (keys, landscape, chart) = (&self.draft().keys, self.landscape(), self.chart());
            if self.land.is_endless() || landscape.alignment != Alignment::Xz {
                return Err(Problem::Unsuited(
                    "only level land with a `size` or a `source` has a map".into(),
                ));
            }
            let clip = landscape.clip.as_deref().filter(|_| !furniture.is_empty());
            let mut frame = MapFrame::new(&chart, keys.map.crs.as_deref(), clip)?;
            let size = match (size, keys.map.resolution) {
                (Some(size), _) if purpose == SheetUse::Print => SheetSize::Page(size),
                (Some(size), _) => SheetSize::Map(size),
                (None, Some(resolution)) => SheetSize::Map(frame.snap_to(resolution.0)),
                (None, None) => {
                    let side = (2.0 * f64::from(chart.samples().max_element()))
                        .clamp(USUAL_SIDES[0], USUAL_SIDES[1]);
                    SheetSize::Map(
                        (frame.metres() * side / frame.metres().max_element())
                            .round()
                            .as_uvec2()
                            .max(UVec2::ONE),
                    )
                }
            };
            let (SheetSize::Page(pixels) | SheetSize::Map(pixels)) = size;
            require_size(pixels)?;
            let has_own_colors =
                matches!(keys.material, Some(MaterialKeys::Height(_) | MaterialKeys::ColorMap(_)));
            let is_natural = keys.map.style == Some(StyleKey::Natural);
            let is_tinted =
                keys.map.style.map_or(keys.material.is_none(), |_| !is_natural && !has_own_colors);
            let plan = SheetPlan {
                to_ground: frame.to_ground(),
                to_map: frame.to_map(),
                bend: frame.bend,
                metres: frame.metres(),
                has_one_scale: frame.has_one_scale(),
                is_natural,
                style: match keys.map.style {
                    Some(StyleKey::Swiss) => MapStyle::Swiss,
                    Some(StyleKey::Grey) => MapStyle::Grey,
                    _ => MapStyle::Hypsometric,
                },
                is_tinted,
                lamp: self.lamp(),
                contours: match keys.map.contours {
                    Some(ContourKey::Every(metres)) => Some(Contours::Every(metres.0)),
                    Some(ContourKey::Fitted(true)) => Some(Contours::Fitted),
                    _ => None,
                },
                paper: keys
                    .page
                    .background
                    .and_then(|background| background.0.pixel())
                    .unwrap_or([255 * u8::from(purpose == SheetUse::Print); 4]),
                labels: self.labels(),
                explains_heights: purpose == SheetUse::Print
                    && keys.page.legend.unwrap_or(keys.page.is_titled()),
                north: (furniture.north_arrow && frame.has_one_north())
                    .then(|| chart.north_at(DVec2::ZERO)),
                furniture,
                landscape,
                size,
            };
            require_size(plan.page_size())?;
            self.report_omissions(is_tinted, purpose, reporter);
            Ok(SheetMap {
                place: (purpose == SheetUse::Layer).then(|| frame.place(pixels)),
                sheet: Sheet::new(plan),
            })
        })
    }

    fn report_omissions(&self, is_tinted: bool, purpose: SheetUse, reporter: &dyn Reporter) {
        use Feature::*;
        let is_sheet = purpose == SheetUse::Print;
        let mut holds =
            vec![Water, Lakes, Rivers, Roads, Overlays, ColorMap, Material, Placement, Credit];
        holds.extend([Plants, Paint].into_iter().filter(|_| !is_tinted));
        holds.extend(is_sheet.then_some(Title));
        let name = if is_sheet { "this map" } else { "this GeoTIFF" };
        self.draft().report_omissions(name, &holds, reporter);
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

fn require_size(size: UVec2) -> Result<()> {
    let refusal = || {
        Problem::Unsuited(format!(
            "the map would be {} × {} pixels, and each side must be from 1 to {MOST_SIDE}; change its size or resolution",
            size.x, size.y
        ))
    };
    (size.min_element() > 0 && size.max_element() <= MOST_SIDE).then_some(()).ok_or_else(refusal)
}
