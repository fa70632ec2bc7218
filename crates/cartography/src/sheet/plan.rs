//! All that decides a sheet, and the tints and intervals that follow from its ground.

use glam::{DVec2, UVec2, Vec3Swizzles};
use tarnfall_landscape::{ColorMap, HeightRamp, Landscape};
use tarnfall_terrain::Surface;

use super::contours::{ContourPen, Contours};
use super::ground::{ISOBATH, Tints, depth_ramp};
use super::layout::{Layout, SheetSize};
use super::{Bend, MapStyle, Warp};
use crate::furniture::Furniture;
use crate::hillshade::Lamp;
use crate::labels::Label;
use crate::legend::{LegendEntry, Symbol};
use crate::units::round_step;

/// Metres. Water that is nowhere deeper has no floor worth showing.
const LEAST_DEPTH: f64 = 5.0;

/// All that decides a [`Sheet`](super::Sheet).
pub struct SheetPlan<'a> {
    /// What it shows. The terrain must have an end.
    pub landscape: &'a Landscape,
    /// From the map, (0, 0) at its top left corner to (1, 1), to X and Z metres.
    pub to_ground: Warp,
    /// The reverse.
    pub to_map: Warp,
    /// If those turn or stretch the terrain differently from place to place.
    pub bend: Option<Bend>,
    /// The map's width and height on the ground, at the scale of its centre.
    pub metres: DVec2,
    /// Whether that scale holds all over it.
    pub has_one_scale: bool,
    /// In pixels.
    pub size: SheetSize,
    /// How it is shaded.
    pub style: MapStyle,
    /// Whether the style's tints take the place of the landscape's material.
    pub is_tinted: bool,
    /// Whether the material's own layers show through a transparent image, and not the style's tints.
    pub is_natural: bool,
    /// Where the light comes from.
    pub lamp: Lamp,
    /// If it has any.
    pub contours: Option<Contours>,
    /// sRGB, and an alpha of 0 or 255, where there is no ground.
    pub paper: [u8; 4],
    /// Earlier ones choose their places first.
    pub labels: &'a [Label],
    /// With none, the map has no margin.
    pub furniture: Furniture,
    /// Whether the legend also explains the tints and the contours.
    pub explains_heights: bool,
    /// Degrees clockwise from −Z to true north, if one arrow would be true all over the map.
    pub north: Option<f64>,
    /// From the map to longitude and latitude, if it has a graticule.
    pub to_degrees: Option<Warp>,
    /// The lengths on the ground to one on the paper, if the page is to state that.
    pub ratio: Option<f64>,
}

/// What the map shows, in drawn metres.
#[derive(Clone, Copy)]
pub(super) struct Extremes {
    /// The lowest and the highest dry land.
    pub heights: [f64; 2],
    /// Of the deepest water, if that has a floor.
    pub depth: Option<f64>,
}

impl<'a> SheetPlan<'a> {
    /// The pixels of the whole sheet, found without the work of drawing it.
    pub fn page_size(&self) -> UVec2 {
        self.layout().page
    }

    /// The most pixels that a map could have on that sheet.
    pub fn room(&self) -> UVec2 {
        self.layout().room
    }

    fn layout(&self) -> Layout {
        Layout::new(self.size, self.metres, &self.explained(self.extremes()))
    }

    pub(super) fn extremes(&self) -> Extremes {
        let (landscape, heights) = (self.landscape, self.landscape.terrain.overview(512));
        let (window, bounds) = (heights.window(), landscape.terrain.bounds());
        let (mut dry, mut depth) = (None::<[f64; 2]>, 0.0_f64);
        for (index, &height) in (0..).zip(heights.texels()).filter(|(_, height)| height.is_finite())
        {
            let sample = UVec2::new(index % window.size.x, index / window.size.x) << window.level;
            let point = landscape.terrain.grid().point_of(sample, height);
            if !landscape.shows(point.xz())
                || (self.to_map.apply(point.xz()) - 0.5).abs().max_element() > 0.51
            {
                continue;
            }
            match landscape.afloat(point).y - point.y {
                0.0 => {
                    dry =
                        Some(dry.map_or([point.y; 2], |[low, high]| {
                            [low.min(point.y), high.max(point.y)]
                        }))
                }
                own => depth = depth.max(own),
            }
        }
        Extremes {
            heights: dry.unwrap_or([bounds.min.y, bounds.max.y]),
            depth: (depth > LEAST_DEPTH * landscape.terrain.exaggeration()).then_some(depth),
        }
    }

    pub(super) fn tints(&self, range: [f64; 2]) -> Tints<'a> {
        let landscape = self.landscape;
        let bare = Some(&landscape.material)
            .filter(|_| !landscape.has_stains() && !landscape.has_canopy());
        let ramp = self
            .is_tinted
            .then(|| self.style.ramp(range))
            .or_else(|| bare?.get::<HeightRamp>().cloned());
        let image = || {
            let map = landscape.material.get::<ColorMap>()?;
            let under = (map.under.is_some() && !self.is_natural).then(|| self.style.ramp(range));
            (bare.is_some() || under.is_some()).then_some(Tints::Image(map, under))
        };
        ramp.map(Tints::Ramp).or_else(image).unwrap_or(Tints::Material)
    }

    /// That of the land, and that of any water with a floor.
    pub(super) fn contour_pens(
        &self,
        Extremes { heights: [low, high], depth }: Extremes,
    ) -> Vec<ContourPen> {
        let Some(contours) = self.contours else { return Vec::new() };
        let (factor, unit) = (self.landscape.terrain.exaggeration(), self.furniture.units.short());
        let color =
            if self.style == MapStyle::Grey { [70, 70, 70, 255] } else { [122, 78, 44, 255] };
        let across = match self.size {
            SheetSize::Paper { page, unit, .. } => f64::from(page.y as f32 / unit),
            _ => 1000.0,
        };
        let interval = contours.interval((high - low) / factor, self.metres.y / across, unit);
        let land = ContourPen { interval, unit, color, is_of_depth: false };
        // A sea floor is often far deeper than its coast is high, and as many lines could not be read.
        let water = depth.map(|depth| {
            let fitted = round_step(depth / factor / unit.metres / 4.0);
            let is_readable = (0.4 * fitted..=2.0 * fitted).contains(&interval);
            ContourPen {
                interval: if is_readable { interval } else { fitted },
                color: ISOBATH,
                is_of_depth: true,
                ..land
            }
        });
        [land].into_iter().chain(water).collect()
    }

    /// Its furniture, with the tints and the contours in the legend.
    pub(super) fn explained(&self, extremes: Extremes) -> Furniture {
        let mut furniture = self.furniture.clone();
        if !self.explains_heights {
            return furniture;
        }
        let per_unit = self.landscape.terrain.exaggeration() * furniture.units.short().metres;
        let entry = |ramp: &HeightRamp, [low, high]: [f64; 2], name: String| {
            let color = |step: u8| ramp.color_at(low + (high - low) * f64::from(step) / 255.0);
            let colors = (0..=u8::MAX).map(color).map(tarnfall_landscape::srgb::encode).collect();
            LegendEntry { symbol: Symbol::ramp(colors, [low / per_unit, high / per_unit]), name }
        };
        let word = furniture.units.height_word();
        let mut entries = Vec::new();
        if let Tints::Ramp(ramp) = self.tints(extremes.heights) {
            entries.extend((ramp.0.len() > 1).then(|| entry(&ramp, extremes.heights, word.into())));
        }
        entries.extend(
            extremes
                .depth
                .map(|depth| entry(&depth_ramp(depth), [0.0, depth], format!("{word} deep"))),
        );
        entries.extend(self.contour_pens(extremes).iter().map(ContourPen::legend));
        furniture.legend.splice(..0, entries);
        furniture
    }
}
