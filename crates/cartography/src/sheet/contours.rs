//! Lines of equal height and of equal depth, and their figures.

use std::collections::BTreeMap;

use glam::Vec2;
use rayon::prelude::*;
use tarnfall_landscape::Pen;

use super::isolines::Lattice;
use crate::area::{Area, AreaSet};
use crate::artwork::{Artwork, Color, Course, Stroke, Words, faded};
use crate::labels::{Obstacles, along_the_middle};
use crate::legend::{LegendEntry, Symbol};
use crate::linework::simplified;
use crate::text::{MEDIUM, Text};
use crate::units::{Unit, number, round_step};

/// Every so many lines are heavier, and carry a figure.
const INDEX: i64 = 5;
/// Units of the page: between two figures, between two lines that can be told apart, and across the least ring.
const FIGURE_SPACING: f32 = 110.0;
const LEAST_APART: f32 = 1.3;
const LEAST_RING: f32 = 2.0;

/// How far apart contours are.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Contours {
    /// A round interval that suits the relief.
    Fitted,
    /// This many metres, or feet on a page that measures in those.
    Every(f64),
}

/// One family of lines.
#[derive(Clone, Copy)]
pub struct ContourPen {
    /// In its unit.
    pub interval: f64,
    pub unit: Unit,
    pub color: Color,
    /// Whether they are isobaths, which all carry figures.
    pub is_of_depth: bool,
}

/// Its lines, by their multiples of the interval.
pub struct Traced {
    pen: ContourPen,
    lines: BTreeMap<i64, Vec<Vec<Vec2>>>,
}

impl Contours {
    /// For `relief` metres in all, on a map that has `metres` to a unit of the page.
    pub(super) fn interval(self, relief: f64, metres: f64, unit: Unit) -> f64 {
        match self {
            // On a large scale there is room for more.
            Self::Fitted => round_step(
                (relief / 12.0).min((4.0 * metres).max(relief / 50.0)).max(1e-3) / unit.metres,
            ),
            Self::Every(interval) => interval,
        }
    }
}

impl ContourPen {
    pub fn legend(&self) -> LegendEntry {
        let mut pen = Pen::new(self.color);
        (pen.width, pen.casing_width) = (0.9, 0.0);
        let kind = if self.is_of_depth { "Depths" } else { "Contours" };
        let name = format!("{kind} every {} {}", number(self.interval), self.unit.symbol);
        LegendEntry { symbol: Symbol::Line(pen), name }
    }

    /// `lattice` has true metres. `pixel` is in units of the page.
    pub fn trace(self, lattice: &Lattice, pixel: f32) -> Traced {
        let has_room = |level: i64, apart: f32| {
            let apart = if level % INDEX == 0 { apart * INDEX as f32 } else { apart };
            (level > 0 || !self.is_of_depth) && apart > LEAST_APART * pixel.max(1.0)
        };
        let mut lines = lattice.isolines(self.interval * self.unit.metres, has_room);
        lines.par_iter_mut().for_each(|(_, lines)| {
            lines.retain(|line| line.iter().any(|at| at.distance(line[0]) > LEAST_RING));
            lines.iter_mut().for_each(|line| *line = simplified(line, 0.12 * pixel.max(0.5)));
        });
        Traced { pen: self, lines }
    }
}

impl Traced {
    pub fn draw(&self, artwork: &mut Artwork) {
        artwork.begin_layer(if self.pen.is_of_depth { "Isobaths" } else { "Contours" });
        for (level, lines) in &self.lines {
            let (width, opacity) = match level % INDEX {
                0 => (0.75, 0.7),
                _ if self.pen.is_of_depth => (0.55, 0.7),
                _ => (0.42, 0.5),
            };
            let stroke =
                Stroke { is_round: false, ..Stroke::solid(width, faded(self.pen.color, opacity)) };
            artwork.lines(lines.iter().map(Vec::as_slice), stroke);
        }
    }

    /// Sets figures on the lines where these run straight, and nothing else is.
    pub fn figures(&self, artwork: &mut Artwork, obstacles: &Obstacles) {
        let ContourPen { interval, color, is_of_depth, .. } = self.pen;
        artwork.begin_layer(if is_of_depth { "Isobath figures" } else { "Contour figures" });
        let has_index = self.lines.keys().filter(|level| *level % INDEX == 0).count() > 1;
        let figured =
            self.lines.iter().filter(|(level, _)| is_of_depth || !has_index || *level % INDEX == 0);
        let mut near_figures = AreaSet::default();
        for (level, lines) in figured {
            let text = Text::new(&number(*level as f64 * interval).replace(',', ""), 8.0, MEDIUM);
            let bases = lines
                .par_iter()
                .flat_map_iter(|line| along_the_middle(line, &text, FIGURE_SPACING));
            for (base, letters) in Vec::from_par_iter(bases) {
                let is_clear = |letter: &Area| {
                    obstacles.admits(letter.grown(2.0))
                        && obstacles.ink_in(*letter) == 0
                        && !artwork.taken.overlaps(letter.grown(2.0))
                };
                if !near_figures.overlaps(letters[0]) && letters.iter().all(is_clear) {
                    near_figures.add(letters[0].grown(0.7 * FIGURE_SPACING));
                    letters.iter().for_each(|letter| artwork.taken.add(*letter));
                    let halo = [255, 255, 255, 190];
                    artwork.words(Words {
                        text: text.clone(),
                        course: Course::Curved(base),
                        color,
                        halo,
                    });
                }
            }
        }
    }
}
