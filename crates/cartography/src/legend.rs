//! What a map's colours and lines mean.

use glam::Vec2;
use tarnfall_landscape::Pen;

use crate::area::Area;
use crate::artwork::{Artwork, Inks, Stroke};
use crate::text::{REGULAR, Text};
use crate::units::{multiples, number, round_step};

const EM: f32 = 14.0;
const ROW: f32 = 23.0;
const SWATCH: Vec2 = Vec2::new(24.0, 13.0);
const RAMP_WIDTH: f32 = 250.0;
const MOST_ROWS: usize = 6;

/// One thing that a legend explains.
#[derive(Debug, Clone, PartialEq)]
pub struct LegendEntry {
    /// How it looks on the map.
    pub symbol: Symbol,
    /// What it is.
    pub name: String,
}

/// A sample of what is on the map.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Symbol {
    /// A class of ground, in sRGB.
    Swatch([u8; 4]),
    /// A marker.
    Point(Pen),
    /// A line.
    Line(Pen),
    /// A filled outline.
    Area(Pen),
    /// Colours that stand for values.
    Ramp {
        /// In sRGB, each for an equal part of its length.
        colors: Vec<[u8; 4]>,
        /// Each figure, with the share of its length at which that stands.
        ticks: Vec<(f32, String)>,
    },
}

impl Symbol {
    /// A ramp that runs evenly from one value to the other, with round figures.
    pub fn ramp(colors: Vec<[u8; 4]>, [low, high]: [f64; 2]) -> Self {
        let span = (high - low).max(1e-30);
        let tick = |value: f64| (((value - low) / span) as f32, number(value));
        let ticks = multiples(round_step(span / 2.2), [low, high]).take(12).map(tick).collect();
        Self::Ramp { colors, ticks }
    }

    /// One with a colour between each two of `breaks`.
    pub fn classes(colors: Vec<[u8; 4]>, breaks: &[f64]) -> Self {
        let tick =
            |(index, value): (usize, &f64)| (index as f32 / colors.len() as f32, number(*value));
        let ticks =
            breaks.iter().enumerate().filter(|(_, value)| value.is_finite()).map(tick).collect();
        Self::Ramp { colors, ticks }
    }
}

/// Entries in rows, set like words.
pub struct Legend<'a> {
    items: Vec<Item<'a>>,
    pub height: f32,
}

struct Item<'a> {
    symbol: Option<&'a Symbol>,
    name: Text,
    /// From the legend's corner to the middle of its own left side.
    offset: Vec2,
}

impl<'a> Legend<'a> {
    pub fn new(entries: &'a [LegendEntry], width: f32) -> Self {
        let (mut items, mut at, mut row_height) =
            (Vec::new(), Vec2::new(0.0, SWATCH.y / 2.0), 0.0_f32);
        for (index, LegendEntry { symbol, name }) in entries.iter().enumerate() {
            let is_ramp = matches!(symbol, Symbol::Ramp { .. });
            let sample = if is_ramp { RAMP_WIDTH } else { SWATCH.x } + 8.0;
            let name =
                Text::fitted(&name.replace('\n', " "), EM, REGULAR, (width - sample).max(40.0));
            let span = sample + name.size.x;
            if at.x > 0.0 && at.x + span > width {
                (at, row_height) = (Vec2::new(0.0, at.y + row_height), 0.0);
            }
            row_height = row_height.max(if is_ramp { ROW + 16.0 } else { ROW });
            if at.y > ROW * MOST_ROWS as f32 {
                let name = Text::new(&format!("and {} more", entries.len() - index), EM, REGULAR);
                items.push(Item { symbol: None, name, offset: at });
                break;
            }
            items.push(Item { symbol: Some(symbol), name, offset: at });
            at.x += span + 26.0;
        }
        Self { height: if items.is_empty() { 0.0 } else { at.y + row_height }, items }
    }

    pub fn draw(&self, artwork: &mut Artwork, corner: Vec2, inks: Inks) {
        for Item { symbol, name, offset } in &self.items {
            let start = corner + offset;
            let width = symbol.map_or(0.0, |symbol| sample(artwork, symbol, start, inks) + 8.0);
            artwork.text(
                name,
                start + Vec2::new(width, -name.size.y / 2.0),
                inks.strong,
                inks.halo,
            );
        }
    }
}

/// Returns its width.
fn sample(artwork: &mut Artwork, symbol: &Symbol, start: Vec2, inks: Inks) -> f32 {
    let mut area = Area::at(start - Vec2::Y * SWATCH.y / 2.0, SWATCH);
    match symbol {
        Symbol::Swatch(color) => {
            artwork.polygon(&area.corners(), *color);
            artwork.frame(area, 0.6, inks.soft);
        }
        Symbol::Point(pen) => {
            let (centre, radius) = (area.min.midpoint(area.max), pen.marker.min(16.0) / 2.0);
            artwork.disc(centre, radius + pen.casing_width.min(3.0), pen.casing);
            artwork.disc(centre, radius, pen.color);
        }
        Symbol::Line(pen) => {
            let (ends, width) =
                ([start + Vec2::X * 2.0, start + Vec2::X * (SWATCH.x - 2.0)], pen.width.min(10.0));
            artwork.line(&ends, width + 2.0 * pen.casing_width.min(3.0), pen.casing);
            artwork.lines([&ends[..]], Stroke::dashed(width, pen.dash, pen.color));
        }
        Symbol::Area(pen) => {
            artwork.polygon(&area.corners(), pen.fill);
            artwork.frame(area, pen.width.min(3.0), pen.color);
        }
        Symbol::Ramp { colors, ticks } => {
            area.max.x = area.min.x + RAMP_WIDTH;
            ramp(artwork, colors, ticks, area, inks);
        }
    }
    artwork.taken.add(area.grown(4.0));
    area.size().x
}

fn ramp(
    artwork: &mut Artwork,
    colors: &[[u8; 4]],
    ticks: &[(f32, String)],
    area: Area,
    inks: Inks,
) {
    // Each band runs to the end, so that no seam shows between two.
    for (index, [red, green, blue, _]) in
        colors.iter().enumerate().step_by(colors.len().div_ceil(128).max(1))
    {
        let start = area.min + Vec2::X * area.size().x * index as f32 / colors.len() as f32;
        artwork.polygon(&Area { min: start, ..area }.corners(), [*red, *green, *blue, u8::MAX]);
    }
    artwork.frame(area, 0.6, inks.soft);
    let mut free_from = f32::MIN;
    for (share, figure) in ticks {
        let foot = Vec2::new(area.min.x + share * area.size().x, area.max.y);
        let text = Text::new(figure, 11.5, REGULAR);
        if foot.x - text.size.x / 2.0 >= free_from {
            free_from = foot.x + text.size.x / 2.0 + 4.0;
            artwork.line(&[foot, foot + Vec2::Y * 3.0], 0.7, inks.soft);
            artwork.text(&text, foot + Vec2::new(-text.size.x / 2.0, 7.0), inks.soft, inks.halo);
        }
    }
}
