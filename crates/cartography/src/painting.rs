//! Artwork as filled outlines, which can be painted over any strip of its picture.

use glam::Vec2;
use rayon::prelude::*;
use tiny_skia::{
    FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, PixmapMut, StrokeDash, Transform,
};

use crate::artwork::{Artwork, Color, Shape, Stroke, Words};

/// Rows that one core paints at a time.
const BAND_ROWS: usize = 128;
/// Points in the pieces that a long line is cut into, so that a band need fill only those that cross it.
const PIECE_POINTS: usize = 64;

#[derive(Debug, Clone)]
pub struct Painting {
    /// In pixels, from the lowest up.
    outlines: Vec<(Path, Color)>,
}

impl Painting {
    pub fn of(artwork: &Artwork) -> Self {
        let shapes = artwork.layers.par_iter().flat_map(|layer| &layer.shapes);
        let to_pixels = Transform::from_scale(artwork.unit, artwork.unit);
        let in_pixels =
            |(path, color): (Option<Path>, Color)| Some((path?.transform(to_pixels)?, color));
        let outlines = shapes.flat_map(|shape| outlines(shape, artwork.unit)).filter_map(in_pixels);
        Self { outlines: outlines.collect() }
    }

    /// Over premultiplied `rows` of a picture `width` pixels wide, the first of which is row `top`.
    pub fn paint(&self, rows: &mut [[u8; 4]], width: u32, top: u32) {
        let bands = rows.par_chunks_mut(BAND_ROWS * width.max(1) as usize).enumerate();
        bands.for_each(|(band, rows)| {
            let height = (rows.len() / width.max(1) as usize) as u32;
            let Some(mut strip) = PixmapMut::from_bytes(rows.as_flattened_mut(), width, height)
            else {
                return;
            };
            let first = top as f32 + (band * BAND_ROWS) as f32;
            let is_near = |path: &Path| {
                path.bounds().bottom() >= first && path.bounds().top() <= first + height as f32
            };
            for (path, [red, green, blue, alpha]) in
                self.outlines.iter().filter(|own| is_near(&own.0))
            {
                let mut paint = Paint::default();
                paint.set_color_rgba8(*red, *green, *blue, *alpha);
                let place = Transform::from_translate(0.0, -first);
                strip.fill_path(path, &paint, FillRule::Winding, place, None);
            }
        });
    }
}

/// `unit` is the pixels in a unit of the page.
fn outlines(shape: &Shape, unit: f32) -> Vec<(Option<Path>, Color)> {
    match shape {
        Shape::Polygon { corners, color } => vec![(path_through(corners), *color)],
        Shape::Disc { centre, radius, color } => {
            vec![(PathBuilder::from_circle(centre.x, centre.y, *radius), *color)]
        }
        Shape::Lines { lines, stroke } => {
            // Dashes must run on, and the round ends of faint pieces would show where they overlap.
            let is_whole = stroke.is_dashed() || (stroke.is_round && stroke.color[3] < u8::MAX);
            let pieces = lines.par_iter().flat_map_iter(|line| {
                let step = if is_whole { line.len() } else { PIECE_POINTS };
                (0..line.len() - 1)
                    .step_by(step)
                    .map(move |first| &line[first..line.len().min(first + step + 1)])
            });
            let outline = |piece: &[Vec2]| stroked(&path_through(piece)?, *stroke, unit);
            pieces.map(|piece| (outline(piece), stroke.color)).collect()
        }
        Shape::Words(words) => {
            let letters = letter_outlines(words);
            let halo = Stroke::solid(words.halo_width(), words.halo);
            let halo = letters
                .as_ref()
                .filter(|_| words.halo[3] > 0)
                .and_then(|own| stroked(own, halo, unit));
            vec![(halo, words.halo), (letters, words.color)]
        }
    }
}

/// On the page.
pub fn letter_outlines(words: &Words) -> Option<Path> {
    words.text.outlines(|glyph| words.place_of(glyph.position, glyph.advance))
}

fn stroked(path: &Path, stroke: Stroke, unit: f32) -> Option<Path> {
    let dashes = StrokeDash::new(stroke.dash.into(), 0.0).filter(|_| stroke.is_dashed());
    let dashed = dashes.map(|dashes| path.dash(&dashes, unit));
    let (line_cap, line_join) = match stroke.is_round {
        true => (LineCap::Round, LineJoin::Round),
        false => (LineCap::Butt, LineJoin::Miter),
    };
    let pen = tiny_skia::Stroke {
        width: stroke.width,
        line_cap,
        line_join,
        miter_limit: 2.0,
        dash: None,
    };
    dashed.as_ref().map_or(Some(path), Option::as_ref)?.stroke(&pen, unit)
}

fn path_through(points: &[Vec2]) -> Option<Path> {
    let (first, rest) = points.split_first()?;
    let mut path = PathBuilder::new();
    path.move_to(first.x, first.y);
    rest.iter().for_each(|to| path.line_to(to.x, to.y));
    path.finish()
}

/// From the premultiplied pixels that are painted on to the plain alpha that files hold.
pub fn unpremultiply(pixels: &mut [[u8; 4]]) {
    for [color @ .., alpha] in pixels.iter_mut().filter(|pixel| pixel[3] != u8::MAX) {
        let alpha = u32::from(*alpha).max(1);
        *color = color.map(|level| ((u32::from(level) * 255 + alpha / 2) / alpha).min(255) as u8);
    }
}

/// One pixel laid over another. Both are premultiplied.
pub fn laid_over(over: [u8; 4], under: [u8; 4]) -> [u8; 4] {
    let clear = u16::from(u8::MAX - over[3]);
    std::array::from_fn(|at| over[at].saturating_add((u16::from(under[at]) * clear / 255) as u8))
}
