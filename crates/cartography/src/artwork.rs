//! Flat shapes on a page, which can be painted over any strip of its picture.

use glam::Vec2;
use tiny_skia::{
    FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, PixmapMut, Rect, Stroke, StrokeDash,
    Transform,
};

use crate::text::Text;

/// sRGB and a plain alpha.
pub type Color = [u8; 4];

/// Of a halo, in ems on each side.
const HALO: f32 = 0.15;

/// A rectangle of the page.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Area {
    pub min: Vec2,
    pub max: Vec2,
}

impl Area {
    pub fn at(min: Vec2, size: Vec2) -> Self {
        Self { min, max: min + size }
    }

    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    pub fn grown(self, by: f32) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.min.cmplt(other.max).all() && other.min.cmplt(self.max).all()
    }

    pub fn holds(&self, other: &Self) -> bool {
        self.min.cmple(other.min).all() && other.max.cmple(self.max).all()
    }

    pub fn corners(self) -> [Vec2; 4] {
        [self.min, self.min.with_x(self.max.x), self.max, self.min.with_y(self.max.y)]
    }
}

/// The colours of lettering.
#[derive(Debug, Clone, Copy)]
pub struct Inks {
    pub strong: Color,
    pub soft: Color,
    pub halo: Color,
}

impl Inks {
    /// For a picture, or for white paper.
    pub const DARK: Self =
        Self { strong: [28, 30, 34, 255], soft: [72, 76, 84, 255], halo: [255, 255, 255, 222] };

    /// Those that read on `paper`.
    pub fn on(paper: Option<Color>) -> Self {
        match paper.filter(|it| it[3] > 0) {
            Some(halo) if is_dark(halo) => {
                Self { strong: [245, 243, 238, 255], soft: [196, 196, 194, 255], halo }
            }
            Some(halo) => Self { halo, ..Self::DARK },
            None => Self::DARK,
        }
    }
}

pub fn is_dark([red, green, blue, _]: Color) -> bool {
    0.3 * f32::from(red) + 0.59 * f32::from(green) + 0.11 * f32::from(blue) < 128.0
}

#[derive(Debug, Clone)]
pub struct Artwork {
    /// Pixels in a unit of the page.
    pub unit: f32,
    /// What later labels must keep clear of.
    pub taken: Vec<Area>,
    shapes: Vec<(Path, Color)>,
}

impl Artwork {
    pub fn new(unit: f32) -> Self {
        Self { unit, taken: Vec::new(), shapes: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.shapes.is_empty()
    }

    pub fn polygon(&mut self, corners: &[Vec2], color: Color) {
        self.fill(path_through([corners]), color);
    }

    pub fn disc(&mut self, centre: Vec2, radius: f32, color: Color) {
        self.fill(PathBuilder::from_circle(centre.x, centre.y, radius), color);
    }

    pub fn line(&mut self, points: &[Vec2], width: f32, color: Color) {
        self.lines([points], width, [0.0; 2], color);
    }

    /// With no gap in `dash` they are solid.
    pub fn lines<'a>(
        &mut self,
        lines: impl IntoIterator<Item = &'a [Vec2]>,
        width: f32,
        dash: [f32; 2],
        color: Color,
    ) {
        let dashes = StrokeDash::new(dash.into(), 0.0).filter(|_| dash[1] > 0.0);
        let (path, cap) = match dashes {
            Some(dashes) => {
                (path_through(lines).and_then(|it| it.dash(&dashes, self.unit)), LineCap::Butt)
            }
            None => (path_through(lines), LineCap::Round),
        };
        self.fill(path.and_then(|path| self.stroked(&path, width, cap)), color);
    }

    pub fn frame(&mut self, area: Area, width: f32, color: Color) {
        let Area { min, max } = area;
        let path = Rect::from_ltrb(min.x, min.y, max.x, max.y).map(PathBuilder::from_rect);
        self.fill(
            path.and_then(|path| path.stroke(&Stroke { width, ..Stroke::default() }, self.unit)),
            color,
        );
    }

    /// With the top left corner of its box at `corner`, which it then takes.
    pub fn text(&mut self, text: &Text, corner: Vec2, color: Color, halo: Color) {
        self.taken.push(Area::at(corner, text.size).grown(0.3 * text.em));
        self.turned_text(text, corner + text.size / 2.0, 0.0, color, halo);
    }

    /// Turned `angle` radians clockwise about its `centre`.
    pub fn turned_text(
        &mut self,
        text: &Text,
        centre: Vec2,
        angle: f32,
        color: Color,
        halo: Color,
    ) {
        let place = Transform::from_translate(centre.x, centre.y).pre_rotate(angle.to_degrees());
        let place = place.pre_translate(-text.size.x / 2.0, -text.size.y / 2.0);
        let Some(path) = text.outlines.clone().and_then(|it| it.transform(place)) else { return };
        self.fill(self.stroked(&path, 2.0 * HALO * text.em.min(22.0), LineCap::Round), halo);
        self.fill(Some(path), color);
    }

    /// Over premultiplied `rows` of a picture `width` pixels wide, the first of which is row `top`.
    pub fn paint(&self, rows: &mut [[u8; 4]], width: u32, top: u32) {
        let height = (rows.len() / width.max(1) as usize) as u32;
        let Some(mut strip) = PixmapMut::from_bytes(rows.as_flattened_mut(), width, height) else {
            return;
        };
        let place = Transform::from_scale(self.unit, self.unit).post_translate(0.0, -(top as f32));
        let [first, last] = [top, top + height].map(|row| row as f32 / self.unit);
        let is_near = |path: &Path| path.bounds().bottom() >= first && path.bounds().top() <= last;
        for (path, [red, green, blue, alpha]) in
            self.shapes.iter().filter(|shape| is_near(&shape.0))
        {
            let mut paint = Paint::default();
            paint.set_color_rgba8(*red, *green, *blue, *alpha);
            strip.fill_path(path, &paint, FillRule::Winding, place, None);
        }
    }

    fn fill(&mut self, path: Option<Path>, color: Color) {
        self.shapes.extend(path.filter(|_| color[3] > 0).map(|path| (path, color)));
    }

    fn stroked(&self, path: &Path, width: f32, line_cap: LineCap) -> Option<Path> {
        path.stroke(
            &Stroke { width, line_cap, line_join: LineJoin::Round, ..Stroke::default() },
            self.unit,
        )
    }
}

fn path_through<'a>(lines: impl IntoIterator<Item = &'a [Vec2]>) -> Option<Path> {
    let mut path = PathBuilder::new();
    for (first, rest) in lines.into_iter().filter_map(<[Vec2]>::split_first) {
        path.move_to(first.x, first.y);
        rest.iter().for_each(|to| path.line_to(to.x, to.y));
    }
    path.finish()
}

/// From the premultiplied pixels that are painted on to the plain alpha that files hold.
pub fn unpremultiply(pixels: &mut [[u8; 4]]) {
    for [color @ .., alpha] in pixels.iter_mut().filter(|pixel| pixel[3] != u8::MAX) {
        let alpha = u32::from(*alpha).max(1);
        *color = color.map(|level| ((u32::from(level) * 255 + alpha / 2) / alpha).min(255) as u8);
    }
}
