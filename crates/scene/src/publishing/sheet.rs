//! Plans a sheet map: its frame, its size on paper and its style.

use glam::{DVec2, UVec2};
use tarnfall_cartography::{Contours, Furniture, MapStyle, Sheet, SheetPlan, SheetSize};
use tarnfall_formats::Georeference;
use tarnfall_terrain::Alignment;

use super::frame::MapFrame;
use crate::error::{Error, Problem, Result};
use crate::materials::MaterialKeys;
use crate::omissions::Feature;
use crate::page::{ContourKey, StyleKey};
use crate::paper::{MILLIMETRES_IN_AN_INCH, PrintSize};
use crate::report::Reporter;
use crate::scene::Scene;

/// Pixels on the longer side of a map whose size is left open, and of any sheet.
const USUAL_SIDES: [f64; 2] = [1800.0, 4096.0];
const MOST_SIDE: u32 = 16_384;
/// Millimetres in a unit of the page, at most. A large sheet is read from as close as a small one.
const MOST_UNIT: f64 = 0.21;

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
    /// How large they are.
    pub print: PrintSize,
}

impl Scene {
    /// The land from straight above, as its `[map]` and `[page]` say. Without a `size` in pixels, it
    /// has the keys' paper, scale or resolution, or one that suits the terrain. It needs no GPU.
    pub fn sheet_map(
        &self,
        size: Option<UVec2>,
        purpose: SheetUse,
        reporter: &dyn Reporter,
    ) -> Result<SheetMap<'_>, Error> {
        let scene = self.blueprint.blaming(|| self.as_measured())?;
        let keys = &scene.draft().keys;
        let mut furniture = match purpose {
            SheetUse::Print => scene.furniture(reporter)?,
            SheetUse::Layer => Furniture::default(),
        };
        furniture.units = keys.page.units();
        if purpose == SheetUse::Print {
            furniture.has_graticule = keys.map.graticule;
            furniture.scale_bar |= keys.map.scale.is_some() && keys.page.scale_bar.is_none();
        }
        scene.blueprint.blaming(|| scene.sheet(size, purpose, &furniture, reporter))
    }

    pub(super) fn require_mappable(&self) -> Result<()> {
        let refusal =
            || Problem::Unsuited("only level land with a `size` or a `source` has a map".into());
        (!self.land.is_endless() && self.landscape().alignment == Alignment::Xz)
            .then_some(())
            .ok_or_else(refusal)
    }

    fn sheet(
        &self,
        size: Option<UVec2>,
        purpose: SheetUse,
        furniture: &Furniture,
        reporter: &dyn Reporter,
    ) -> Result<SheetMap<'_>> {
        let (keys, landscape, chart) = (&self.draft().keys, self.landscape(), self.chart());
        self.require_mappable()?;
        let clip = landscape.clip.as_deref().filter(|_| !furniture.is_empty());
        let mut frame = MapFrame::new(&chart, keys.map.crs.as_deref(), clip)?;
        if purpose == SheetUse::Print
            && landscape.clip.is_none()
            && keys.map.fill_frame != Some(false)
        {
            frame.shrink_to_the_land(if keys.map.fill_frame.is_some() { 0.01 } else { 0.5 });
        }
        let paper = keys.page.paper.as_ref().filter(|_| purpose == SheetUse::Print);
        let paper = paper.map(|paper| {
            paper.print(size, keys.page.dpi(), frame.metres().x > 0.9 * frame.metres().y)
        });
        let density = paper.map_or(f64::from(keys.page.dpi()) / MILLIMETRES_IN_AN_INCH, |own| {
            own.pixels_per_millimetre()
        });
        let resolution = keys
            .map
            .scale
            .map(|scale| scale.0 / 1000.0 / density)
            .or(keys.map.resolution.map(f64::from));
        let page = paper.map(|paper| paper.pixels).or(size.filter(|_| purpose == SheetUse::Print));
        let size = match (page, resolution) {
            (Some(page), _) if paper.is_some() || keys.map.scale.is_some() => {
                require_size(page)?;
                let unit = (f64::from(page.y) / 1000.0).min(MOST_UNIT * density) as f32;
                let room = || {
                    Ok::<_, Problem>(
                        self.plan(
                            &frame,
                            SheetSize::Paper { page, map: None, unit },
                            purpose,
                            furniture,
                        )?
                        .room(),
                    )
                };
                let room = resolution.map(|_| room()).transpose()?;
                let map = resolution
                    .zip(room)
                    .map(|(metres, room)| fit_at_scale(&mut frame, metres, room, reporter));
                SheetSize::Paper { page, map, unit }
            }
            (Some(page), _) => SheetSize::Page(page),
            (None, _) if let Some(size) = size => SheetSize::Map(size),
            (None, Some(metres)) => SheetSize::Map(frame.snap_to(metres)),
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
        let (SheetSize::Page(pixels)
        | SheetSize::Map(pixels)
        | SheetSize::Paper { page: pixels, .. }) = size;
        require_size(pixels)?;
        let plan = self.plan(&frame, size, purpose, furniture)?;
        require_size(plan.page_size())?;
        self.report_omissions(plan.is_tinted, purpose, reporter);
        let sheet = Sheet::new(plan);
        sheet.labels().note().iter().for_each(|note| reporter.note(note));
        Ok(SheetMap {
            place: (purpose == SheetUse::Layer).then(|| frame.place(pixels)),
            print: paper.unwrap_or(PrintSize::at_dpi(sheet.size(), keys.page.dpi())),
            sheet,
        })
    }

    pub(super) fn plan(
        &self,
        frame: &MapFrame,
        size: SheetSize,
        purpose: SheetUse,
        furniture: &Furniture,
    ) -> Result<SheetPlan<'_>> {
        let keys = &self.draft().keys;
        let has_own_colors =
            matches!(keys.material, Some(MaterialKeys::Height(_) | MaterialKeys::ColorMap(_)));
        let is_natural = keys.map.style == Some(StyleKey::Natural);
        let no_degrees = || {
            Problem::key("map.graticule", "the terrain has no coordinates, so it has no meridians")
        };
        Ok(SheetPlan {
            to_ground: frame.to_ground(),
            to_map: frame.to_map(),
            to_degrees: keys
                .map
                .graticule
                .then(|| frame.to_degrees().ok_or_else(no_degrees))
                .transpose()?,
            bend: frame.bend,
            metres: frame.metres(),
            has_one_scale: frame.has_one_scale(),
            ratio: keys.map.scale.map(f64::from),
            is_natural,
            style: match keys.map.style {
                Some(StyleKey::Swiss) => MapStyle::Swiss,
                Some(StyleKey::Grey) => MapStyle::Grey,
                // Tints of height would vie with the colours of the data.
                None if !keys.analysis().is_empty() => MapStyle::Grey,
                _ => MapStyle::Hypsometric,
            },
            is_tinted: keys
                .map
                .style
                .map_or(keys.material.is_none(), |_| !is_natural && !has_own_colors),
            lamp: self.lamp(),
            contours: match keys.map.contours {
                Some(ContourKey::Every(interval)) => Some(Contours::Every(interval.0)),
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
                .then(|| self.chart().north_at(DVec2::ZERO)),
            furniture: furniture.clone(),
            landscape: self.landscape(),
            size,
        })
    }

    fn report_omissions(&self, is_tinted: bool, purpose: SheetUse, reporter: &dyn Reporter) {
        use Feature::*;
        let is_sheet = purpose == SheetUse::Print;
        let mut holds = vec![
            Water, Lakes, Rivers, Roads, Overlays, Data, ColorMap, Material, Placement, Credit,
        ];
        holds.extend([Plants, Paint].into_iter().filter(|_| !is_tinted));
        holds.extend(is_sheet.then_some(Title));
        let name = if is_sheet { "this map" } else { "this GeoTIFF" };
        self.draft().report_omissions(name, &holds, reporter);
    }
}

/// The pixels of `frame` at `metres` each. It is cut down, round its middle, to fit in `room`.
fn fit_at_scale(frame: &mut MapFrame, metres: f64, room: UVec2, reporter: &dyn Reporter) -> UVec2 {
    let kept = ((room.as_dvec2() - 1.0) * metres / frame.metres()).min(DVec2::ONE);
    if kept.element_product() < 0.98 {
        reporter.note(&format!(
            "at this scale the paper holds the middle {:.0}% of the land; --crop chooses the part",
            100.0 * kept.element_product()
        ));
    }
    frame.cut_to([0.5 - kept / 2.0, 0.5 + kept / 2.0]);
    frame.snap_to(metres)
}

fn require_size(size: UVec2) -> Result<()> {
    let refusal = || {
        Problem::Unsuited(format!(
            "the map would be {} × {} pixels, and each side must be from 1 to {MOST_SIDE}; change its size, scale, dpi or resolution",
            size.x, size.y
        ))
    };
    (size.min_element() > 0 && size.max_element() <= MOST_SIDE).then_some(()).ok_or_else(refusal)
}
