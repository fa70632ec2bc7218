//! What a map maker draws on the land, and the outline along which the land is cut.

mod areas;
mod clip;
mod data;

use glam::DVec2;

pub use areas::AreaIndex;
pub use clip::Clip;
pub use data::DataLayer;

use crate::Error;
use crate::error::require;

/// Marks that are drawn together: all their casings first, so that lines join.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Drawing {
    /// Of its layer in a PDF or an SVG.
    pub name: String,
    /// Whether its marks are the stretches of one line in one pen, which is drawn only as far as a frame has
    /// travelled.
    pub is_route: bool,
    /// Later ones lie over earlier ones.
    pub marks: Vec<Mark>,
}

/// One figure in one pen.
#[derive(Debug, Clone, PartialEq)]
pub struct Mark {
    /// Where it lies.
    pub figure: Figure,
    /// How it looks.
    pub pen: Pen,
}

/// A shape on the ground, in X and Z metres.
#[derive(Debug, Clone, PartialEq)]
pub enum Figure {
    /// A round marker.
    Point(DVec2),
    /// Places in order.
    Line(Vec<DVec2>),
    /// Rings, whose last corners join their first. What lies in an odd number of them is inside.
    Area(Vec<Vec<DVec2>>),
}

/// Ink takes no light, so its colours are sRGB bytes with a plain alpha, and come out as given.
/// Lengths are pixels of a picture 1,000 high, so that a poster looks like its preview.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Pen {
    /// Of lines, outlines and markers.
    pub color: [u8; 4],
    /// Of lines and outlines; 0 for none.
    pub width: f32,
    /// Across a marker; 0 for none.
    pub marker: f32,
    /// Of the edging that sets them off from the ground.
    pub casing: [u8; 4],
    /// On each side; 0 for none.
    pub casing_width: f32,
    /// A dash and the gap after it. With no gap the line is solid.
    pub dash: [f32; 2],
    /// Of an area's inside.
    pub fill: [u8; 4],
    /// Of a line where the ground hides it, from 0 to 1; 0 by default.
    pub hidden_opacity: f32,
}

impl Pen {
    /// The greatest width of a line, a marker or a casing.
    pub const MAX_WIDTH: f32 = 100.0;

    /// A solid line edged in white, and a thin wash.
    pub fn new(color: [u8; 4]) -> Self {
        let [red, green, blue, _] = color;
        Self {
            color,
            width: 4.0,
            marker: 9.0,
            casing: [u8::MAX; 4],
            casing_width: 1.3,
            dash: [0.0; 2],
            fill: [red, green, blue, 36],
            hidden_opacity: 0.0,
        }
    }

    /// Fails, naming the field, if one is out of range.
    pub fn check(&self) -> Result<(), Error> {
        let widths =
            [("width", self.width), ("marker", self.marker), ("casing_width", self.casing_width)];
        for (name, width) in widths {
            require((0.0..=Self::MAX_WIDTH).contains(&width), name, "from 0 to 100")?;
        }
        require(self.dash.iter().all(|it| (0.0..=1000.0).contains(it)), "dash", "from 0 to 1000")
    }
}

impl Mark {
    /// Across its line or its marker, without the casing.
    pub fn width(&self) -> f32 {
        if let Figure::Point(_) = self.figure { self.pen.marker } else { self.pen.width }
    }

    /// Its pen's, but a marker is solid.
    pub fn dash(&self) -> [f32; 2] {
        if let Figure::Point(_) = self.figure { [0.0; 2] } else { self.pen.dash }
    }
}

impl Figure {
    /// Its places, if it is a line.
    pub fn as_line(&self) -> Option<&[DVec2]> {
        if let Self::Line(points) = self { Some(points) } else { None }
    }

    /// The lines that a pen follows. A ring ends where it began, and a point is a line of one place.
    pub fn strokes(&self) -> Vec<Vec<DVec2>> {
        match self {
            Self::Point(at) => vec![vec![*at]],
            Self::Line(points) => vec![points.clone()],
            Self::Area(rings) => rings.iter().map(|ring| closed(ring)).collect(),
        }
    }
}

fn closed(ring: &[DVec2]) -> Vec<DVec2> {
    ring.iter().chain(ring.first().filter(|_| ring.first() != ring.last())).copied().collect()
}

/// The shares of the way from `from` to `to` at which it enters and leaves a box, if it does.
pub fn span_within(from: DVec2, to: DVec2, [min, max]: [DVec2; 2]) -> Option<[f64; 2]> {
    let (way, mut enter, mut leave) = (to - from, 0.0_f64, 1.0_f64);
    for axis in 0..2 {
        if way[axis] != 0.0 {
            let [low, high] = [min, max].map(|side| (side[axis] - from[axis]) / way[axis]);
            (enter, leave) = (enter.max(low.min(high)), leave.min(low.max(high)));
        } else if !(min[axis]..=max[axis]).contains(&from[axis]) {
            return None;
        }
    }
    (enter <= leave && way.is_finite()).then_some([enter, leave])
}
