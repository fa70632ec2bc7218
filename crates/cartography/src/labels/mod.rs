//! Finds each label a place where it covers nothing, and cannot be taken for another's.

mod beside;
mod lines;
mod obstacles;
mod steady;

use std::collections::BTreeMap;
use std::sync::OnceLock;

use glam::{DVec2, Vec2};
use rayon::prelude::*;

pub use lines::along_the_middle;
pub use obstacles::Obstacles;
pub use steady::LabelMemory;

use crate::area::Area;
use crate::artwork::{Artwork, Color, Course, Inks, Words, faded, is_dark};
use crate::text::{BOLD, MEDIUM, REGULAR, Text};
use crate::units::Units;
use beside::Spot;

/// A sheet is read from closer by than a view, and has smaller type.
const SHEET_SCALE: f32 = 0.75;
const DOT_RADIUS: f32 = 3.0;

/// Plain text that belongs to a place, or to a line.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Label {
    /// X and Z, in metres.
    pub at: DVec2,
    /// The lines that it names, in the same metres. It is set along them where it can be.
    pub lines: Vec<Vec<DVec2>>,
    /// sRGB and a plain alpha; nearly black by default.
    pub color: [u8; 4],
    /// What stands at its place; a dot by default.
    pub mark: LabelMark,
    /// Puts its middle this far to the right of its place and below it, in pixels of a picture 1,000 high.
    pub offset: Option<Vec2>,
    /// Whether a panorama gives the height of its place under it, as it does by default.
    pub gives_height: bool,
    /// The metres that it gives, if not those of the ground.
    pub height: Option<f64>,
    text: String,
    size: f32,
    /// For each manner.
    shaped: [OnceLock<Text>; 2],
}

/// What stands at the place of a [`Label`]. Lengths are pixels of a picture 1,000 high.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum LabelMark {
    /// Its own dot.
    Dot,
    /// A marker or a line that is drawn anyway, and reaches this far from it.
    Drawn(f32),
    /// The label itself, in a ring of its colour, at this share of the way along the route.
    Milestone(f64),
}

/// Where a label was put, in pixels from the picture's top left corner.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct PlacedLabel {
    /// What it says.
    pub text: String,
    /// Of its place.
    pub pixel: DVec2,
    /// The least and the greatest corner of its text.
    pub bounds: [DVec2; 2],
    /// Whether a line leads from its place to it.
    pub has_leader: bool,
    /// From 0 to 1. It is less than 1 while it fades in a film.
    pub opacity: f32,
}

/// What came of a page's labels.
#[derive(Debug, Clone, PartialEq, Default)]
#[non_exhaustive]
pub struct LabelReport {
    /// Those that are drawn.
    pub placed: Vec<PlacedLabel>,
    /// The texts of those that were in sight, and found no room.
    pub left_out: Vec<String>,
}

impl Label {
    /// Pixels in an em, in a picture 1,000 high.
    pub const USUAL_SIZE: f32 = 18.0;

    /// `size` is as [`Label::USUAL_SIZE`].
    pub fn new(text: &str, at: DVec2, size: f32) -> Self {
        Self {
            at,
            lines: Vec::new(),
            color: Inks::DARK.strong,
            mark: LabelMark::Dot,
            offset: None,
            gives_height: true,
            height: None,
            text: text.into(),
            size,
            shaped: Default::default(),
        }
    }

    /// What it says.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// As [`Label::USUAL_SIZE`].
    pub fn size(&self) -> f32 {
        self.size
    }

    fn shaped(&self, manner: Manner) -> &Text {
        let scale = if manner == Manner::Beside { SHEET_SCALE } else { 1.0 };
        let weight = if matches!(self.mark, LabelMark::Milestone(_)) { BOLD } else { MEDIUM };
        self.shaped[manner as usize]
            .get_or_init(|| Text::new(&self.text, self.size * scale, weight))
    }

    fn radius(&self) -> f32 {
        match self.mark {
            LabelMark::Dot => DOT_RADIUS + 1.0,
            LabelMark::Drawn(radius) => radius,
            LabelMark::Milestone(_) => 0.0,
        }
    }

    fn halo(&self) -> Color {
        if is_dark(self.color) { Inks::DARK.halo } else { [20, 22, 26, 200] }
    }
}

impl LabelReport {
    /// What to tell of those that were left out, if any were.
    pub fn note(&self) -> Option<String> {
        const MOST_NAMED: usize = 5;
        let count = Some(self.left_out.len()).filter(|count| *count > 0)?;
        let names = self.left_out.iter().take(MOST_NAMED).map(|text| format!("{text:?}"));
        let more = if count > MOST_NAMED { " and more" } else { "" };
        Some(format!(
            "{count} of the labels found no room, and are left out: {}{more}; a smaller `label_size` or a \
             higher `priority` keeps them",
            Vec::from_iter(names).join(", ")
        ))
    }
}

/// Where labels go by choice.
#[derive(Clone, Copy, PartialEq)]
pub enum Manner {
    /// Next to their places, as on a map.
    Beside,
    /// Above them on leaders, clear of the land that they name.
    Raised,
}

/// A label on a page.
pub struct Sighting<'a> {
    /// Its place among all the labels.
    pub index: usize,
    pub label: &'a Label,
    pub anchor: Vec2,
    /// The stretches of its lines that show.
    pub lines: Vec<Vec<Vec2>>,
    /// A smaller line under its text.
    pub caption: Option<Text>,
    /// False if its place has gone behind something, so that it may only fade out.
    pub is_in_sight: bool,
}

impl<'a> Sighting<'a> {
    pub fn new(index: usize, label: &'a Label, anchor: Vec2) -> Self {
        Self { index, label, anchor, lines: Vec::new(), caption: None, is_in_sight: true }
    }

    /// With the height of its place, if it gives that.
    pub fn with_height(self, metres: f64, units: Units) -> Self {
        let caption = || Text::new(&units.height(metres), 0.72 * self.label.size, REGULAR);
        Self { caption: self.label.gives_height.then(caption), ..self }
    }

    /// Of its text and its caption together.
    fn size(&self, manner: Manner) -> Vec2 {
        let size = self.label.shaped(manner).size;
        let caption =
            self.caption.as_ref().map_or(Vec2::ZERO, |own| own.size + Vec2::Y * 0.5 * own.em);
        Vec2::new(size.x.max(caption.x), size.y + caption.y)
    }

    fn is_milestone(&self) -> bool {
        matches!(self.label.mark, LabelMark::Milestone(_))
    }
}

/// Draws those of `sightings` that find room. Earlier ones choose first. With a `memory`, they keep the
/// spots that they had in the frame before, and fade in and out.
pub fn place(
    artwork: &mut Artwork,
    sightings: &[Sighting<'_>],
    obstacles: &mut Obstacles,
    manner: Manner,
    memory: Option<&mut LabelMemory>,
) -> LabelReport {
    artwork.begin_layer("Labels");
    obstacles.taken = std::mem::take(&mut artwork.taken);
    for sighting in
        sightings.iter().filter(|own| own.is_in_sight && own.label.mark == LabelMark::Dot)
    {
        obstacles.add_marker(sighting.anchor, sighting.label.radius());
    }
    let mut report = LabelReport::default();
    // Shaping takes longest, and on a crowded page most labels have no room for even one letter.
    let is_hopeful = |own: &&Sighting<'_>| beside::may_fit(own, obstacles, manner);
    let hopeful: Vec<&Sighting<'_>> = sightings.par_iter().filter(is_hopeful).collect();
    hopeful.par_iter().for_each(|sighting| _ = sighting.label.shaped(manner));
    let mut is_placed =
        BTreeMap::from_iter(sightings.iter().map(|own| (own.index, !own.is_in_sight)));
    match memory {
        Some(memory) => {
            for (sighting, spot, opacity) in memory.advance(&hopeful, obstacles, manner) {
                report.placed.push(draw_beside(artwork, sighting, spot, manner, opacity));
                is_placed.insert(sighting.index, true);
            }
        }
        None => {
            for (rank, sighting) in hopeful.iter().enumerate() {
                let bases = lines::beside(sighting, obstacles, manner);
                let count = report.placed.len();
                report.placed.extend(
                    bases.into_iter().map(|base| draw_along(artwork, sighting, base, manner)),
                );
                let find = || beside::find(sighting, &hopeful[rank + 1..], obstacles, manner, 0.0);
                if let Some(spot) = (report.placed.len() == count).then(find).flatten() {
                    beside::take(sighting, spot, obstacles, manner);
                    report.placed.push(draw_beside(artwork, sighting, spot, manner, 1.0));
                }
                is_placed.insert(sighting.index, report.placed.len() > count);
            }
        }
    }
    let lost = sightings.iter().filter(|own| !is_placed[&own.index] && !own.is_milestone());
    report.left_out = lost.map(|own| own.label.text.clone()).collect();
    artwork.taken = std::mem::take(&mut obstacles.taken);
    report
}

fn draw_beside(
    artwork: &mut Artwork,
    sighting: &Sighting<'_>,
    spot: Spot,
    manner: Manner,
    opacity: f32,
) -> PlacedLabel {
    let Sighting { label, anchor, .. } = *sighting;
    let (text, area) = (label.shaped(manner), spot.area(sighting, manner));
    let [color, halo] = [label.color, label.halo()].map(|color| faded(color, opacity));
    if sighting.is_milestone() {
        let radius = 0.5 * text.size.length() + 2.6;
        artwork.disc(anchor, radius, color);
        artwork.disc(anchor, radius - 1.3, faded([255; 4], opacity));
        artwork.turned_text(text, anchor, 0.0, faded(Inks::DARK.strong, opacity), [0; 4]);
        return placed(artwork, sighting, anchor, area, false, opacity);
    }
    for (widening, color) in [(1.1, halo), (0.0, color)] {
        if let Some(end) = spot.leader {
            let clearance = if label.mark == LabelMark::Dot { 0.0 } else { label.radius() };
            artwork.line(
                &[anchor.move_towards(anchor + end, clearance), anchor + end],
                1.0 + 1.4 * widening,
                color,
            );
        }
        if label.mark == LabelMark::Dot {
            artwork.disc(anchor, DOT_RADIUS + 1.2 * widening, color);
        }
    }
    artwork.turned_text(
        text,
        area.centre().with_y(area.min.y + text.size.y / 2.0),
        0.0,
        color,
        halo,
    );
    if let Some(caption) = &sighting.caption {
        artwork.turned_text(
            caption,
            area.centre().with_y(area.max.y - caption.size.y / 2.0),
            0.0,
            color,
            halo,
        );
    }
    placed(artwork, sighting, anchor, area, spot.leader.is_some(), opacity)
}

fn draw_along(
    artwork: &mut Artwork,
    sighting: &Sighting<'_>,
    base: lines::Base,
    manner: Manner,
) -> PlacedLabel {
    let label = sighting.label;
    let course = Course::Curved(base.points);
    artwork.words(Words {
        text: label.shaped(manner).clone(),
        course,
        color: label.color,
        halo: label.halo(),
    });
    placed(artwork, sighting, base.on_line, base.bounds, false, 1.0)
}

fn placed(
    artwork: &Artwork,
    sighting: &Sighting<'_>,
    anchor: Vec2,
    area: Area,
    has_leader: bool,
    opacity: f32,
) -> PlacedLabel {
    let in_pixels = |point: Vec2| (point * artwork.unit).as_dvec2();
    PlacedLabel {
        text: sighting.label.text.clone(),
        pixel: in_pixels(anchor),
        bounds: [area.min, area.max].map(in_pixels),
        has_leader,
        opacity,
    }
}
