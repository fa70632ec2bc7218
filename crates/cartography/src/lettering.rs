//! Labels and furniture for a picture in perspective.

use std::sync::OnceLock;

use glam::{DVec2, DVec3, UVec2, Vec2, Vec3Swizzles};
use rayon::prelude::*;
use tarnfall_landscape::{Drawing, Equirectangular, Figure, Mark};

use crate::area::Area;
use crate::artwork::{Artwork, Inks};
use crate::document::Document;
use crate::furniture::{Bearings, Furniture};
use crate::labels::{
    self, Label, LabelMark, LabelMemory, LabelReport, Manner, Obstacles, Sighting,
};
use crate::linework::{self, Traced};
use crate::outlook::{Outlook, Projection};
use crate::painting::Painting;
use crate::text::{BOLD, REGULAR, Text};

/// Units of the page that labels keep from its edge.
const MARGIN: f32 = 8.0;
/// A panorama names no place that is nearer than this many metres, or this share of the land's width: that
/// is where it is taken from.
const VIEWPOINT: [f64; 2] = [350.0, 0.02];
/// Of all the lines that labels keep off.
const MOST_OBSTACLE_POINTS: usize = 20_000;

/// What a picture is lettered for.
pub enum LetteringUse<'a> {
    /// One picture.
    Still,
    /// One of many, whose labels keep their spots and fade.
    Frame(&'a mut LabelMemory),
    /// A PDF or an SVG. It has the landscape's lines and markers too, so the picture must lack them.
    Document,
}

/// All that is written on one picture.
#[derive(Debug, Clone)]
pub struct Lettering {
    artwork: Artwork,
    painting: OnceLock<Painting>,
    labels: LabelReport,
    size: UVec2,
}

impl Lettering {
    /// A label whose place is out of sight, or that finds no room, is left out. Earlier ones choose first.
    pub fn new(
        outlook: &Outlook<'_>,
        labels: &[Label],
        furniture: &Furniture,
        purpose: LetteringUse<'_>,
    ) -> Self {
        let projection = &Projection::new(outlook);
        let (mut artwork, mut page) = (Artwork::new(projection.unit as f32), projection.page());
        if let LetteringUse::Document = purpose {
            for drawing in outlook.landscape.drawings.iter() {
                artwork.begin_layer(&drawing.name);
                linework::draw(&mut artwork, &traced(drawing, projection));
            }
        }
        artwork.begin_layer("Furniture");
        let mut inks = Inks::on(outlook.background.pixel());
        let mut bearings = Bearings::default();
        match &projection.all_round {
            Some(all_round) => page.y -= compass(&mut artwork, all_round, page.y, outlook.north),
            None if furniture.is_empty() => {}
            None => {
                inks.halo[3] = if projection.is_over_pale_floor() { 0 } else { inks.halo[3] };
                bearings = projection.bearings();
            }
        }
        if !furniture.is_empty() {
            furniture.set(page.x).draw(&mut artwork, Area::at(Vec2::ZERO, page), bearings, inks);
        }
        let memory = match purpose {
            LetteringUse::Frame(memory) => Some(memory),
            _ => None,
        };
        let sighting =
            |(index, label)| sighting(index, label, projection, furniture, memory.as_deref());
        let sightings: Vec<Sighting<'_>> =
            labels.par_iter().enumerate().filter_map(sighting).collect();
        let mut obstacles = Obstacles::new(Area::at(Vec2::ZERO, page).grown(-MARGIN));
        if !sightings.is_empty() {
            add_drawings(&mut obstacles, projection);
        }
        let labels =
            labels::place(&mut artwork, &sightings, &mut obstacles, Manner::Raised, memory);
        Self { artwork, painting: OnceLock::new(), labels, size: outlook.size }
    }

    /// Whether painting would do nothing.
    pub fn is_empty(&self) -> bool {
        self.artwork.is_empty()
    }

    /// Which are drawn, and which found no room.
    pub fn labels(&self) -> &LabelReport {
        &self.labels
    }

    /// Over whole premultiplied `rows` of the picture, the first of which is row `top`.
    pub fn paint(&self, rows: &mut [[u8; 4]], top: u32) {
        self.painting.get_or_init(|| Painting::of(&self.artwork)).paint(rows, self.size.x, top);
    }

    /// Itself, to be written over its picture.
    pub fn document(&self) -> Document<'_> {
        Document {
            artwork: &self.artwork,
            size: self.size,
            picture: [UVec2::ZERO, self.size],
            paper: [255; 4],
        }
    }
}

/// `None` unless it is in sight, or has yet to fade out.
fn sighting<'a>(
    index: usize,
    label: &'a Label,
    projection: &Projection<'_>,
    furniture: &Furniture,
    memory: Option<&LabelMemory>,
) -> Option<Sighting<'a>> {
    let Outlook { landscape, camera, travelled, .. } = projection.outlook;
    let page = Area::at(Vec2::ZERO, projection.page());
    // Text along a line would swim as the line turns, so in a film it stays level.
    let lines = label.lines.iter().filter(|_| memory.is_none());
    let draped = lines.flat_map(|line| landscape.drape_in_sight(line, 4.0));
    let shown =
        draped.flat_map(|run| projection.trace(&run, 6.0, |point| projection.sees(point)).shown);
    let lines = Vec::from_iter(shown.flat_map(|run| page.cut(&run)));
    if let Some(longest) = lines.iter().max_by_key(|line| line.len()) {
        let anchor = longest[longest.len() / 2];
        return Some(Sighting { lines, ..Sighting::new(index, label, anchor) });
    }
    let point = projection.lifted(label.at)?;
    let mut sighting = Sighting::new(index, label, projection.on_page(point)?);
    let is_ahead = matches!(label.mark, LabelMark::Milestone(share) if share > *travelled);
    sighting.is_in_sight = page.contains(sighting.anchor) && !is_ahead && projection.sees(point);
    if projection.all_round.is_some() {
        let width = projection.outlook.ground.grid().extent().max_element();
        sighting.is_in_sight &=
            label.at.distance(camera.eye.xz()) > VIEWPOINT[0].min(VIEWPOINT[1] * width);
        sighting = sighting.with_height(
            label.height.unwrap_or(point.y / landscape.terrain.exaggeration()),
            furniture.units,
        );
    }
    (sighting.is_in_sight || memory.is_some_and(|memory| memory.shows(index))).then_some(sighting)
}

/// Laid on the ground, and parted where that hides them.
fn traced<'a>(drawing: &'a Drawing, projection: &Projection<'_>) -> Vec<Traced<'a>> {
    let landscape = projection.outlook.landscape;
    let page = Area::at(Vec2::ZERO, projection.page()).grown(MARGIN);
    let marks = drawing.marks.par_iter().zip(landscape.drape_drawing(drawing));
    let trace = |(mark, mut runs): (&'a Mark, Vec<Vec<DVec3>>)| {
        if drawing.is_route {
            runs = tarnfall_landscape::first_part(&runs, projection.outlook.travelled);
        }
        let mut traced = Traced { mark, runs: Vec::new(), hidden: Vec::new() };
        for run in runs {
            let sighted = projection.trace(&run, 0.7, |point| projection.sees(point));
            match mark.figure {
                Figure::Point(_) => traced.runs.extend(sighted.shown),
                _ => {
                    traced.runs.extend(sighted.shown.iter().flat_map(|run| page.cut(run)));
                    traced.hidden.extend(sighted.hidden.iter().flat_map(|run| page.cut(run)));
                }
            }
        }
        traced
    };
    marks.filter(|(mark, _)| mark.width() > 0.0).map(trace).collect()
}

/// Roughly, since this is done for every frame: by some of their corners, and whether they show or not.
fn add_drawings(obstacles: &mut Obstacles, projection: &Projection<'_>) {
    let drawings = projection.outlook.landscape.drawings.iter();
    let marks = Vec::from_iter(
        drawings.flat_map(|drawing| &drawing.marks).filter(|mark| mark.width() > 0.0),
    );
    let strokes = Vec::from_iter(marks.iter().map(|mark| mark.figure.strokes()));
    let stride = strokes.iter().flatten().map(Vec::len).sum::<usize>() / MOST_OBSTACLE_POINTS + 1;
    let trace = |(mark, lines): (&&Mark, &Vec<Vec<DVec2>>)| {
        let shows = |point| !matches!(mark.figure, Figure::Point(_)) || projection.sees(point);
        let runs = lines.iter().flat_map(|line| {
            let corners = line.iter().step_by(stride).chain(line.last().filter(|_| line.len() > 1));
            let points = Vec::from_iter(corners.filter_map(|place| projection.lifted(*place)));
            projection.trace(&points, 2.0, shows).shown
        });
        Vec::from_iter(runs)
    };
    let traced: Vec<_> = marks.par_iter().zip(&strokes).map(trace).collect();
    for (mark, runs) in marks.into_iter().zip(traced) {
        Traced { mark, runs, hidden: Vec::new() }.obstruct(obstacles);
    }
}

/// A band of bearings along the foot of a page. Returns its height.
fn compass(artwork: &mut Artwork, all_round: &Equirectangular, foot: f32, north: f64) -> f32 {
    const HEIGHT: f32 = 34.0;
    const POINTS: [&str; 8] = ["N", "NE", "E", "SE", "S", "SW", "W", "NW"];
    let (top, ink) = (foot - HEIGHT, Inks::DARK.strong);
    let width = (std::f64::consts::TAU / all_round.per_pixel().x) as f32 / artwork.unit;
    artwork.polygon(
        &Area::at(Vec2::new(-1.0, top), Vec2::new(width, HEIGHT) + 2.0).corners(),
        [255, 255, 255, 215],
    );
    for degrees in (0..360_u16).step_by(5) {
        let (east, ahead) = (f64::from(degrees) + north).to_radians().sin_cos();
        let x = all_round.pixel(DVec3::new(east, 0.0, -ahead)).x as f32 / artwork.unit;
        let text = match degrees {
            _ if degrees % 45 == 0 => {
                Some(Text::new(POINTS[usize::from(degrees / 45)], 17.0, BOLD))
            }
            _ if degrees % 15 == 0 && width > 1500.0 => {
                Some(Text::new(&format!("{degrees}°"), 13.0, REGULAR))
            }
            _ => None,
        };
        // A panorama's ends meet, so what one cuts off shows at the other.
        for x in [x - width, x, x + width].into_iter().filter(|x| (-30.0..width + 30.0).contains(x))
        {
            artwork.line(
                &[Vec2::new(x, top), Vec2::new(x, top + if text.is_some() { 8.0 } else { 4.0 })],
                1.1,
                ink,
            );
            text.iter()
                .for_each(|it| artwork.turned_text(it, Vec2::new(x, top + 20.0), 0.0, ink, [0; 4]));
        }
    }
    HEIGHT
}
