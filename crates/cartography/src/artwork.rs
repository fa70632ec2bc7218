//! What is drawn on a page: shapes and text in named layers. It is painted, or written as a document.

use glam::{Affine2, Vec2};

use crate::area::{Area, AreaSet};
use crate::text::Text;

/// sRGB and a plain alpha.
pub type Color = [u8; 4];

/// Of a halo, in ems on each side.
const HALO: f32 = 0.15;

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
        match paper.filter(|paper| paper[3] > 0) {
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

pub fn faded([red, green, blue, alpha]: Color, opacity: f32) -> Color {
    [red, green, blue, (f32::from(alpha) * opacity).round() as u8]
}

#[derive(Debug, Clone)]
pub struct Artwork {
    /// Pixels in a unit of the page.
    pub unit: f32,
    /// What later labels must keep clear of.
    pub taken: AreaSet,
    /// From the lowest up.
    pub layers: Vec<Layer>,
}

#[derive(Debug, Clone)]
pub struct Layer {
    pub name: String,
    pub shapes: Vec<Shape>,
}

#[derive(Debug, Clone)]
pub enum Shape {
    Polygon { corners: Vec<Vec2>, color: Color },
    Disc { centre: Vec2, radius: f32, color: Color },
    Lines { lines: Vec<Vec<Vec2>>, stroke: Stroke },
    Words(Words),
}

#[derive(Debug, Clone, Copy)]
pub struct Stroke {
    pub width: f32,
    /// A dash and the gap after it. With no gap the line is solid.
    pub dash: [f32; 2],
    pub color: Color,
    /// Whether its ends and corners are round.
    pub is_round: bool,
}

/// Text in its place.
#[derive(Debug, Clone)]
pub struct Words {
    pub text: Text,
    pub course: Course,
    pub color: Color,
    pub halo: Color,
}

#[derive(Debug, Clone)]
pub enum Course {
    /// From the text's box to the page.
    Straight(Affine2),
    /// The base of its one line, through points an even step apart, as long as it is wide.
    Curved(Vec<Vec2>),
}

impl Stroke {
    pub fn solid(width: f32, color: Color) -> Self {
        Self::dashed(width, [0.0; 2], color)
    }

    pub fn dashed(width: f32, dash: [f32; 2], color: Color) -> Self {
        Self { width, dash, color, is_round: dash[1] <= 0.0 }
    }

    pub fn is_dashed(&self) -> bool {
        self.dash[1] > 0.0
    }
}

impl Words {
    /// Of the stroke that makes its halo.
    pub fn halo_width(&self) -> f32 {
        2.0 * HALO * self.text.em.min(22.0)
    }

    /// To the page, from the origin of a glyph that is `advance` wide, at `position` in the text's box.
    pub fn place_of(&self, position: Vec2, advance: f32) -> Affine2 {
        match &self.course {
            Course::Straight(to_page) => *to_page * Affine2::from_translation(position),
            Course::Curved(base) => {
                let at = |x: f32| along(base, x / self.text.size.x);
                let middle = position.x + advance / 2.0;
                let way = at(middle + 0.4 * self.text.em) - at(middle - 0.4 * self.text.em);
                let origin = Vec2::new(-advance / 2.0, position.y - self.text.size.y);
                Affine2::from_angle_translation(way.to_angle(), at(middle))
                    * Affine2::from_translation(origin)
            }
        }
    }
}

/// At a share of the way through two or more `points`, and straight on past their ends.
pub fn along(points: &[Vec2], share: f32) -> Vec2 {
    let place = share * (points.len() - 1) as f32;
    let first = (place as usize).min(points.len() - 2);
    points[first].lerp(points[first + 1], place - first as f32)
}

impl Artwork {
    pub fn new(unit: f32) -> Self {
        Self { unit, taken: AreaSet::default(), layers: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.layers.iter().all(|layer| layer.shapes.is_empty())
    }

    /// What is drawn from now on lies in a new layer, over the others.
    pub fn begin_layer(&mut self, name: &str) {
        self.layers.pop_if(|last| last.shapes.is_empty());
        let name = name.replace(|own: char| own.is_control() || own > '\u{FFFD}', " ");
        self.layers.push(Layer { name, shapes: Vec::new() });
    }

    pub fn polygon(&mut self, corners: &[Vec2], color: Color) {
        if color[3] > 0 && corners.len() > 2 && corners.iter().all(|at| at.is_finite()) {
            self.add(Shape::Polygon { corners: corners.into(), color });
        }
    }

    pub fn disc(&mut self, centre: Vec2, radius: f32, color: Color) {
        if color[3] > 0 && radius > 0.0 && centre.is_finite() {
            self.add(Shape::Disc { centre, radius, color });
        }
    }

    pub fn line(&mut self, points: &[Vec2], width: f32, color: Color) {
        self.lines([points], Stroke::solid(width, color));
    }

    /// Each is broken where a point is not finite.
    pub fn lines<'a>(&mut self, lines: impl IntoIterator<Item = &'a [Vec2]>, stroke: Stroke) {
        let runs = lines.into_iter().flat_map(|line| line.split(|at| !at.is_finite()));
        let lines = Vec::from_iter(runs.filter(|run| run.len() > 1).map(<[Vec2]>::to_vec));
        if stroke.color[3] > 0 && stroke.width > 0.0 && !lines.is_empty() {
            self.add(Shape::Lines { lines, stroke });
        }
    }

    pub fn frame(&mut self, area: Area, width: f32, color: Color) {
        let [first, second, third, fourth] = area.corners();
        let start = first.midpoint(second);
        let outline = [start, second, third, fourth, first, start];
        self.lines([&outline[..]], Stroke { is_round: false, ..Stroke::solid(width, color) });
    }

    /// With the top left corner of its box at `corner`, which it then takes.
    pub fn text(&mut self, text: &Text, corner: Vec2, color: Color, halo: Color) {
        if !text.is_empty() {
            self.taken.add(Area::at(corner, text.size).grown(0.3 * text.em));
        }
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
        let to_page = Affine2::from_angle_translation(angle, centre)
            * Affine2::from_translation(-text.size / 2.0);
        if to_page.is_finite() {
            self.words(Words {
                text: text.clone(),
                course: Course::Straight(to_page),
                color,
                halo,
            });
        }
    }

    pub fn words(&mut self, words: Words) {
        if words.color[3] > 0 && !words.text.is_empty() {
            self.add(Shape::Words(words));
        }
    }

    fn add(&mut self, shape: Shape) {
        match self.layers.last_mut() {
            Some(layer) => layer.shapes.push(shape),
            None => self.layers.push(Layer { name: "Drawing".into(), shapes: vec![shape] }),
        }
    }
}
