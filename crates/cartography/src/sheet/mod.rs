//! A map seen from straight above, in any projection.

mod contours;
mod ground;
mod layout;
mod light;
mod projected;
mod relief;
mod style;
mod warp;

use glam::{DVec2, DVec3, UVec2, Vec2, Vec3Swizzles};
use rayon::prelude::*;
use tarnfall_landscape::{
    AreaIndex, ColorMap, Drawing, Figure, HeightRamp, Landscape, Pen, RampStop, srgb,
};
use tarnfall_terrain::Surface;

pub use contours::Contours;
pub use layout::SheetSize;
pub use projected::Bend;
pub use style::MapStyle;
pub use warp::Warp;

use crate::artwork::{Area, Artwork, Inks};
use crate::furniture::{Bearings, Furniture};
use crate::hillshade::Lamp;
use crate::labels::{self, Label, Manner, PlacedLabel};
use crate::legend::{LegendEntry, Symbol};
use crate::text::number;
use contours::ContourPen;
use ground::{GroundPainter, SHORE, Tints};
use layout::Layout;
use light::MapLight;

/// Pixels on a side of the parts that are shared among the cores.
const BLOCK: u32 = 256;
/// In units of the page.
const LEAST_ROAD_WIDTH: f32 = 1.6;
const ROAD_CASING: f32 = 0.7;

/// All that decides a [`Sheet`].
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
}

/// A map that is laid out, and is drawn from the top down.
pub struct Sheet<'a> {
    ground: GroundPainter<'a>,
    layout: Layout,
    paper: [u8; 4],
    artwork: Artwork,
    labels: Vec<PlacedLabel>,
    next_row: u32,
}

impl<'a> SheetPlan<'a> {
    /// The pixels of the whole sheet, found without the work of [`Sheet::new`].
    pub fn page_size(&self) -> UVec2 {
        Layout::new(self.size, self.metres, &self.explained()).page
    }

    /// The lowest and the highest drawn heights of the dry land that shows.
    fn range(&self) -> [f64; 2] {
        let (landscape, heights) = (self.landscape, self.landscape.terrain.overview(512));
        let (window, bounds) = (heights.window(), landscape.terrain.bounds());
        let dry = (0..).zip(heights.texels()).filter_map(|(index, &height)| {
            let sample = UVec2::new(index % window.size.x, index / window.size.x) << window.level;
            let point = landscape.terrain.grid().point_of(sample, height);
            (height.is_finite() && landscape.shows(point.xz()) && landscape.afloat(point) == point)
                .then_some([point.y; 2])
        });
        dry.reduce(|all, it| [all[0].min(it[0]), all[1].max(it[1])])
            .unwrap_or([bounds.min.y, bounds.max.y])
    }

    fn tints(&self, range: [f64; 2]) -> Tints<'a> {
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

    fn contour_pen(&self, [low, high]: [f64; 2]) -> Option<ContourPen> {
        let exaggeration = self.landscape.terrain.exaggeration();
        let color =
            if self.style == MapStyle::Grey { [70, 70, 70, 255] } else { [122, 78, 44, 255] };
        Some(ContourPen {
            interval: self.contours?.interval((high - low) / exaggeration),
            exaggeration,
            color,
        })
    }

    fn explained(&self) -> Furniture {
        let mut furniture = self.furniture.clone();
        if self.explains_heights {
            let (range, factor) = (self.range(), self.landscape.terrain.exaggeration());
            let ramp = if let Tints::Ramp(ramp) = self.tints(range) { ramp.0 } else { Vec::new() };
            let tints = (ramp.len() > 1).then(|| {
                let stops =
                    ramp.iter().map(|stop| RampStop { height: stop.height / factor, ..*stop });
                let symbol = Symbol::Heights {
                    ramp: HeightRamp(stops.collect()),
                    range: range.map(|it| it / factor),
                };
                LegendEntry { symbol, name: "metres".into() }
            });
            let contours = self.contour_pen(range).map(|ContourPen { interval, color, .. }| {
                let mut pen = Pen::new(color);
                (pen.width, pen.casing_width) = (0.9, 0.0);
                LegendEntry {
                    symbol: Symbol::Line(pen),
                    name: format!("Contours every {} m", number(interval)),
                }
            });
            furniture.legend.splice(..0, tints.into_iter().chain(contours));
        }
        furniture
    }
}

impl<'a> Sheet<'a> {
    /// Works out the light, and lays everything out.
    pub fn new(plan: SheetPlan<'a>) -> Self {
        let (landscape, range, furniture) = (plan.landscape, plan.range(), plan.explained());
        let layout = Layout::new(plan.size, plan.metres, &furniture);
        let (grid, unit) = (landscape.terrain.grid(), f64::from(layout.page.y) / 1000.0);
        let pixel = (plan.metres / layout.map.as_dvec2()).element_product().sqrt();
        let level = (pixel / grid.cell_size().max_element()).log2().max(0.0) as i32;
        let level = level.min(grid.cells().min_element().ilog2() as i32);
        let resampled = |bend| {
            projected::resampled(
                &landscape.terrain,
                &plan.to_ground,
                bend,
                (plan.metres, pixel),
                level,
            )
        };
        let projected = plan.bend.and_then(resampled);
        let light = match &projected {
            Some(terrain) => MapLight::new(terrain, plan.lamp, 0),
            None => MapLight::new(&landscape.terrain, plan.lamp, level),
        };
        let ground = GroundPainter {
            tints: plan.tints(range),
            contours: plan.contour_pen(range),
            light,
            projected,
            fills: AreaIndex::of_fills(grid, &landscape.drawings),
            to_ground: plan.to_ground,
            size: layout.map,
            style: plan.style,
            landscape,
            pixel,
            unit,
            level,
            range,
        };

        let (corner, mut artwork) = (layout.corner.as_dvec2(), Artwork::new(unit as f32));
        let to_pixel = |place: DVec2| corner + plan.to_map.apply(place) * layout.map.as_dvec2();
        let to_page = |place: DVec2| (to_pixel(place) / unit).as_vec2();
        let map = Area::at((corner / unit).as_vec2(), (layout.map.as_dvec2() / unit).as_vec2());
        for river in &landscape.rivers {
            // A dry bed is dashed, as on a topographic map.
            let is_inked = |metres: f64| !river.is_dry() || (metres / (pixel * unit)) % 7.0 < 4.0;
            let is_drawn = |pair: &&[tarnfall_terrain::Station]| {
                landscape.shows(pair[0].position.xz())
                    && is_inked(pair[0].distance)
                    && pair[0].standing < 1.0
            };
            for pair in river.stations().windows(2).filter(is_drawn) {
                // Brooks that are too narrow for the scale still show which is the larger.
                let least = (0.35 * pair[0].half_width.sqrt()).clamp(0.5, 2.0);
                let width = (2.0 * pair[0].half_width / pixel / unit).max(least) as f32;
                artwork.line(
                    &[&pair[0], &pair[1]].map(|station| to_page(station.position.xz())),
                    width,
                    SHORE,
                );
            }
        }
        if !matches!(ground.tints, Tints::Material) {
            roads(&mut artwork, landscape, pixel * unit, to_page);
        }
        landscape
            .drawings
            .iter()
            .for_each(|drawing| ink(&mut artwork, landscape, drawing, to_page));
        if !furniture.is_empty() {
            let inks = Inks::on(Some(plan.paper));
            if landscape.clip.is_none() {
                artwork.frame(map, 0.9, inks.strong);
            }
            let north = plan.north.and_then(|degrees| {
                let step =
                    DVec2::from_angle(degrees.to_radians()).rotate(DVec2::NEG_Y) * 10.0 * pixel;
                (to_pixel(step) - to_pixel(DVec2::ZERO)).as_vec2().try_normalize()
            });
            let holds_only_at_centre = !plan.has_one_scale;
            let bearings = Bearings { scale: Some(pixel * unit), holds_only_at_centre, north };
            let page = (layout.page.as_dvec2() / unit).as_vec2();
            furniture.set(page.x).draw(&mut artwork, page, bearings, inks);
        }
        let is_shown = |label: &&Label| {
            landscape.shows(label.at) && landscape.terrain.height_at(label.at).is_some()
        };
        let shown = plan.labels.iter().filter(is_shown).map(|label| (label, to_pixel(label.at)));
        let labels = labels::place(&mut artwork, shown, map, Manner::Beside);
        if let Some(pen) = &ground.contours {
            pen.figures(&mut artwork, map, |at| ground.height(at.as_dvec2() * unit - corner));
        }
        Self { ground, layout, paper: plan.paper, artwork, labels, next_row: 0 }
    }

    /// In pixels.
    pub fn size(&self) -> UVec2 {
        self.layout.page
    }

    /// Those that are drawn.
    pub fn labels(&self) -> &[PlacedLabel] {
        &self.labels
    }

    /// The next whole rows in premultiplied sRGB, or `None` after the last.
    pub fn next_rows(&mut self) -> Option<Vec<[u8; 4]>> {
        let (Layout { page, corner, map }, top) = (self.layout, self.next_row);
        let rows = Some((2 * BLOCK).min(page.y - top)).filter(|rows| *rows > 0)?;
        let mut strip = vec![self.paper; rows as usize * page.x as usize];
        let [first, end] = [top, top + rows].map(|row| row.saturating_sub(corner.y).min(map.y));
        let starts = (first..end)
            .step_by(BLOCK as usize)
            .flat_map(|y| (0..map.x).step_by(BLOCK as usize).map(move |x| UVec2::new(x, y)));
        let ground = &self.ground;
        let draw = |start: UVec2| {
            let size = (map.with_y(end) - start).min(UVec2::splat(BLOCK));
            (start + corner, size.x as usize, ground.block(start, size))
        };
        for (start, width, block) in
            Vec::from_iter(starts).into_par_iter().map(draw).collect::<Vec<_>>()
        {
            let targets = strip.chunks_mut(page.x as usize).skip((start.y - top) as usize);
            for (target, row) in targets.zip(block.chunks(width)) {
                for (under, over) in target[start.x as usize..].iter_mut().zip(row) {
                    let left = u16::from(u8::MAX - over[3]);
                    *under = std::array::from_fn(|at| {
                        over[at].saturating_add((u16::from(under[at]) * left / 255) as u8)
                    });
                }
            }
        }
        self.artwork.paint(&mut strip, page.x, top);
        self.next_row += rows;
        Some(strip)
    }
}

/// In their own colours and at their true widths, with a dark edge. A unit of the page is `metres`.
fn roads(
    artwork: &mut Artwork,
    landscape: &Landscape,
    metres: f64,
    to_page: impl Fn(DVec2) -> Vec2,
) {
    for is_casing in [true, false] {
        for course in &landscape.roads {
            let road = course.road();
            let width = ((road.width / metres) as f32).max(LEAST_ROAD_WIDTH);
            let (width, color) = match is_casing {
                true => (width + 2.0 * ROAD_CASING, srgb::encode(0.25 * road.color)),
                false => (width, srgb::encode(road.color)),
            };
            for line in landscape.stretches_shown(course.line(), |point| point.xz()) {
                artwork.line(
                    &Vec::from_iter(line.iter().map(|point| to_page(point.xz()))),
                    width,
                    color,
                );
            }
        }
    }
}

/// A drawing's lines and markers: all their casings, and then their cores.
fn ink(
    artwork: &mut Artwork,
    landscape: &Landscape,
    drawing: &Drawing,
    to_page: impl Fn(DVec2) -> Vec2,
) {
    let marks = Vec::from_iter(drawing.marks.iter().filter(|mark| mark.width() > 0.0));
    let strokes = Vec::from_iter(marks.iter().map(|mark| mark.figure.strokes()));
    let (stride, least) = (landscape.draping_stride(strokes.iter().flatten()), 0.8 / artwork.unit);
    let thinned = |run: Vec<DVec3>| {
        let mut points = Vec::from_iter(run.iter().map(|it| to_page(it.xz())));
        let last = points.last().copied();
        points.dedup_by(|next, kept| next.distance(*kept) < least);
        points.extend(last);
        points
    };
    let on_page = |lines: &Vec<Vec<DVec2>>| {
        Vec::from_iter(
            lines.iter().flat_map(|line| landscape.drape_in_sight(line, stride)).map(thinned),
        )
    };
    let runs = Vec::from_iter(strokes.iter().map(on_page));
    for is_casing in [true, false] {
        for (mark, runs) in
            marks.iter().zip(&runs).filter(|it| !is_casing || it.0.pen.casing_width > 0.0)
        {
            let (width, dash, color) = match is_casing {
                true => (mark.width() + 2.0 * mark.pen.casing_width, [0.0; 2], mark.pen.casing),
                false => (mark.width(), mark.dash(), mark.pen.color),
            };
            match mark.figure {
                Figure::Point(_) => {
                    runs.iter().for_each(|run| artwork.disc(run[0], width / 2.0, color))
                }
                _ => artwork.lines(runs.iter().map(Vec::as_slice), width, dash, color),
            }
        }
    }
}
