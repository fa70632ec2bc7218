//! The dots by which an editor moves and shapes steps and masks on the map.

use glam::DVec2;

use crate::place::{Chart, Place};
use crate::schema::LandSize;

/// One dot.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Handle {
    /// What it stands for.
    pub part: Part,
    /// X and Z in metres.
    pub position: DVec2,
}

/// What a [`Handle`] stands for, which tells an editor what to draw between them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    /// A point that a course runs through, by its index.
    Point(usize),
    /// The width at that point.
    Width(usize),
    /// A point of a cubic Bézier. Every third lies on the curve.
    Bezier(usize),
    /// A corner of a polygon or of a line.
    Corner(usize),
    /// The middle of a circle or a square.
    Centre,
    /// A point of the circle round that.
    Rim,
    /// The middle of the east side of the square round that, which sizes and turns it.
    Side,
}

/// The land that handles lie on.
#[derive(Debug, Clone)]
pub struct EditingMap {
    pub(crate) chart: Chart,
    /// Its size.
    pub land: LandSize,
}

impl EditingMap {
    /// The X and Z of `place` in metres, if it can be found on this land.
    pub fn locate(&self, place: Place) -> Option<DVec2> {
        self.chart.locate(place).ok()
    }

    /// One for each of `places`, with the `part` of its index.
    pub fn handles_of(&self, places: &[Place], part: fn(usize) -> Part) -> Vec<Handle> {
        let handle = |(index, place): (usize, &Place)| {
            Some(Handle { part: part(index), position: self.locate(*place)? })
        };
        places.iter().enumerate().filter_map(handle).collect()
    }
}

impl Handle {
    /// Moves its own one of `places` to its position.
    pub fn move_in(self, places: &mut [Place]) {
        if let Some(place) = self.part.index().and_then(|index| places.get_mut(index)) {
            *place = place_at(self.position);
        }
    }

    /// Adds its position to `places` before its own one, and says whether it could.
    pub fn insert_in(self, places: &mut Vec<Place>) -> bool {
        let index = self.part.index().filter(|index| *index <= places.len());
        index.map(|index| places.insert(index, place_at(self.position))).is_some()
    }
}

impl Part {
    /// False for one that only bends or sizes something.
    pub fn is_main(self) -> bool {
        match self {
            Self::Point(_) | Self::Corner(_) | Self::Centre => true,
            Self::Bezier(index) => index % 3 == 0,
            Self::Width(_) | Self::Rim | Self::Side => false,
        }
    }

    /// Takes its point out of `list`, unless fewer than `least` would be left.
    pub fn remove_from<T>(self, list: &mut Vec<T>, least: usize) -> bool {
        let index = self.index().filter(|index| *index < list.len() && list.len() > least);
        index.map(|index| list.remove(index)).is_some()
    }

    fn index(self) -> Option<usize> {
        if let Self::Point(index) | Self::Corner(index) = self { Some(index) } else { None }
    }
}

/// Rounded so that it reads well as text.
pub fn to_centimetres(metres: f64) -> f64 {
    (metres * 100.0).round() / 100.0
}

/// `position`, which is X and Z in metres, as a key.
pub fn place_at(position: DVec2) -> Place {
    position.map(to_centimetres).into()
}
