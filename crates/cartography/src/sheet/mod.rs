//! A map seen from straight above, in any projection.

mod contours;
mod features;
mod graticule;
mod ground;
mod isolines;
mod layout;
mod light;
mod plan;
mod projected;
mod relief;
mod style;
mod tiles;
mod warp;

use glam::{DVec2, UVec2, Vec3Swizzles};
use rayon::prelude::*;
use tarnfall_landscape::AreaIndex;
use tarnfall_terrain::Surface;

pub use contours::Contours;
pub use layout::SheetSize;
pub use plan::SheetPlan;
pub use projected::Bend;
pub use style::MapStyle;
pub use tiles::GroundTiles;
pub use warp::Warp;

use crate::artwork::{Artwork, Inks};
use crate::document::Document;
use crate::furniture::{Bearings, Furniture};
use crate::labels::{self, Label, LabelReport, Manner, Obstacles, Sighting};
use crate::linework::{self, Traced};
use crate::painting::{Painting, laid_over};
use features::Plotter;
use ground::{GroundPainter, Tints, depth_ramp};
use layout::Layout;
use light::MapLight;
use plan::Extremes;

/// Pixels on a side of the parts that are shared among the cores.
const BLOCK: u32 = 256;
/// Units of the page that labels keep from the frame.
const LABEL_MARGIN: f32 = 3.0;

/// A map that is laid out, and is drawn from the top down.
pub struct Sheet<'a> {
    ground: GroundPainter<'a>,
    layout: Layout,
    paper: [u8; 4],
    artwork: Artwork,
    painting: Option<Painting>,
    labels: LabelReport,
    next_row: u32,
}

impl<'a> Sheet<'a> {
    /// Works out the light, and lays everything out.
    pub fn new(plan: SheetPlan<'a>) -> Self {
        let extremes = plan.extremes();
        let furniture = plan.explained(extremes);
        let layout = Layout::new(plan.size, plan.metres, &furniture);
        let ground = ground_painter(&plan, layout, extremes);
        let (landscape, map) = (plan.landscape, layout.map_area());
        let plotter = Plotter {
            landscape,
            to_map: &plan.to_map,
            map,
            metres: ground.pixel * ground.unit,
            tolerance: 0.15 / layout.unit.max(1.0),
        };
        let mut artwork = Artwork::new(layout.unit);
        let pens = plan.contour_pens(extremes);
        let lattices = (!pens.is_empty()).then(|| ground.lattices(map));
        let contours = pens.into_iter().zip(lattices.into_iter().flatten());
        let contours =
            Vec::from_iter(contours.map(|(pen, lattice)| pen.trace(&lattice, layout.unit.recip())));
        contours.iter().for_each(|lines| lines.draw(&mut artwork));
        plotter.rivers(&mut artwork);
        if !matches!(ground.tints, Tints::Material) {
            plotter.roads(&mut artwork);
        }
        let inks = Inks::on(Some(plan.paper));
        if let Some(to_degrees) = &plan.to_degrees {
            graticule::draw(&mut artwork, map, to_degrees, inks);
        }
        let drawings =
            Vec::from_iter(landscape.drawings.iter().map(|drawing| plotter.traced(drawing)));
        for (drawing, marks) in landscape.drawings.iter().zip(&drawings) {
            artwork.begin_layer(&drawing.name);
            linework::draw(&mut artwork, marks);
        }
        if !furniture.is_empty() {
            draw_furniture(&mut artwork, &furniture, &plan, &plotter, layout);
        }
        let mut obstacles = Obstacles::new(map.grown(-LABEL_MARGIN));
        drawings.iter().flatten().for_each(|mark: &Traced<'_>| mark.obstruct(&mut obstacles));
        let sightings = plan
            .labels
            .par_iter()
            .enumerate()
            .filter_map(|(index, label)| sighting(index, label, &plotter));
        let labels = labels::place(
            &mut artwork,
            &Vec::from_par_iter(sightings),
            &mut obstacles,
            Manner::Beside,
            None,
        );
        contours.iter().for_each(|lines| lines.figures(&mut artwork, &obstacles));
        Self { ground, layout, paper: plan.paper, artwork, painting: None, labels, next_row: 0 }
    }

    /// In pixels.
    pub fn size(&self) -> UVec2 {
        self.layout.page
    }

    /// Which are drawn, and which found no room.
    pub fn labels(&self) -> &LabelReport {
        &self.labels
    }

    /// Its lines and text, to be written over [`Sheet::next_relief_rows`].
    pub fn document(&self) -> Document<'_> {
        let Layout { page, corner, map, .. } = self.layout;
        Document { artwork: &self.artwork, size: page, picture: [corner, map], paper: self.paper }
    }

    /// The next whole rows in premultiplied sRGB, or `None` after the last.
    pub fn next_rows(&mut self) -> Option<Vec<[u8; 4]>> {
        let top = self.next_row;
        let mut strip = self.next_relief_rows()?;
        let painting = self.painting.get_or_insert_with(|| Painting::of(&self.artwork));
        painting.paint(&mut strip, self.layout.page.x, top);
        Some(strip)
    }

    /// The same with nothing drawn or written on them.
    pub fn next_relief_rows(&mut self) -> Option<Vec<[u8; 4]>> {
        let (Layout { page, corner, map, .. }, top) = (self.layout, self.next_row);
        let rows = Some((2 * BLOCK).min(page.y - top)).filter(|rows| *rows > 0)?;
        let mut strip = vec![self.paper; rows as usize * page.x as usize];
        let [first, end] = [top, top + rows].map(|row| row.saturating_sub(corner.y).min(map.y));
        let starts = (first..end)
            .step_by(BLOCK as usize)
            .flat_map(|y| (0..map.x).step_by(BLOCK as usize).map(move |x| UVec2::new(x, y)));
        let ground = &self.ground;
        let draw = |start: UVec2| {
            let size = (map.with_y(end) - start).min(UVec2::splat(BLOCK));
            (start + corner, size.x as usize, ground.block(start, size).0)
        };
        for (start, width, block) in
            Vec::from_iter(starts).into_par_iter().map(draw).collect::<Vec<_>>()
        {
            let targets = strip.chunks_mut(page.x as usize).skip((start.y - top) as usize);
            for (target, row) in targets.zip(block.chunks(width)) {
                for (under, over) in target[start.x as usize..].iter_mut().zip(row) {
                    *under = laid_over(*over, *under);
                }
            }
        }
        self.next_row += rows;
        Some(strip)
    }
}

fn ground_painter<'a>(
    plan: &SheetPlan<'a>,
    layout: Layout,
    extremes: Extremes,
) -> GroundPainter<'a> {
    let (landscape, grid) = (plan.landscape, plan.landscape.terrain.grid());
    let pixel = (plan.metres / layout.map.as_dvec2()).element_product().sqrt();
    let level = (pixel / grid.cell_size().max_element()).log2().max(0.0) as i32;
    let level = level.min(grid.cells().min_element().ilog2() as i32);
    let resampled = |bend| {
        projected::resampled(&landscape.terrain, &plan.to_ground, bend, (plan.metres, pixel), level)
    };
    let projected = plan.bend.and_then(resampled);
    let light = match &projected {
        Some(terrain) => MapLight::new(terrain, plan.lamp, 0),
        None => MapLight::new(&landscape.terrain, plan.lamp, level),
    };
    GroundPainter {
        tints: plan.tints(extremes.heights),
        depths: extremes.depth.map(depth_ramp),
        light,
        projected,
        fills: AreaIndex::of_fills(grid, &landscape.drawings),
        to_ground: plan.to_ground.clone(),
        size: layout.map,
        style: plan.style,
        landscape,
        pixel,
        unit: layout.unit.into(),
        level,
        range: extremes.heights,
    }
}

fn draw_furniture(
    artwork: &mut Artwork,
    furniture: &Furniture,
    plan: &SheetPlan<'_>,
    plotter: &Plotter<'_>,
    layout: Layout,
) {
    artwork.begin_layer("Furniture");
    let inks = Inks::on(Some(plan.paper));
    if plan.landscape.clip.is_none() || plan.to_degrees.is_some() {
        artwork.frame(plotter.map, 0.9, inks.strong);
    }
    let north = plan.north.and_then(|degrees| {
        let step =
            DVec2::from_angle(degrees.to_radians()).rotate(DVec2::NEG_Y) * 10.0 * plotter.metres;
        (plotter.point(step) - plotter.point(DVec2::ZERO)).try_normalize()
    });
    let bearings = Bearings {
        scale: Some(plotter.metres),
        holds_only_at_centre: !plan.has_one_scale,
        north,
        ratio: plan.ratio,
    };
    let column = furniture.column_round(plotter.map, layout.page.as_vec2() / layout.unit);
    // On paper, type needs no halo.
    let inks = if plan.paper[3] > 0 { Inks { halo: [0; 4], ..inks } } else { inks };
    furniture.set(column.size().x).draw(artwork, column, bearings, inks);
}

/// `None` unless some of what it names is on the map.
fn sighting<'a>(index: usize, label: &'a Label, plotter: &Plotter<'_>) -> Option<Sighting<'a>> {
    let landscape = plotter.landscape;
    let draped = label.lines.iter().flat_map(|line| landscape.drape_in_sight(line, 8.0));
    let lines =
        Vec::from_iter(draped.flat_map(|run| plotter.line(run.iter().map(|point| point.xz()))));
    let anchor = Some(plotter.point(label.at)).filter(|anchor| {
        plotter.map.contains(*anchor)
            && landscape.shows(label.at)
            && landscape.terrain.height_at(label.at).is_some()
    });
    let on_a_line = lines.iter().max_by_key(|line| line.len()).map(|line| line[line.len() / 2]);
    Some(Sighting { lines, ..Sighting::new(index, label, anchor.or(on_a_line)?) })
}
