//! What labels keep off.

use glam::{UVec2, Vec2};

use crate::area::{Area, AreaSet};

/// Units of the page on a side of the cells in which ink is noted.
const CELL: f32 = 2.0;
/// Cells on a side, at most.
const MOST_CELLS: u32 = 4096;

pub struct Obstacles {
    /// The part of the page that labels may use.
    pub within: Area,
    /// Text, furniture and leaders.
    pub taken: AreaSet,
    pub markers: AreaSet,
    size: UVec2,
    /// Whether a line crosses each cell.
    ink: Vec<bool>,
}

impl Obstacles {
    pub fn new(within: Area) -> Self {
        let size =
            (within.size() / CELL).ceil().as_uvec2().clamp(UVec2::ONE, UVec2::splat(MOST_CELLS));
        let ink = vec![false; size.element_product() as usize];
        Self { within, taken: AreaSet::default(), markers: AreaSet::default(), size, ink }
    }

    pub fn add_marker(&mut self, centre: Vec2, radius: f32) {
        if self.within.grown(radius).contains(centre) {
            self.markers.add(Area::round(centre, radius));
        }
    }

    pub fn add_line(&mut self, line: &[Vec2], width: f32) {
        for run in self.within.cut(line) {
            for point in run.windows(2).flat_map(|pair| steps(pair[0], pair[1], CELL)) {
                for index in self.cells(Area::round(point, (width / 2.0 - 0.5).max(0.0))) {
                    self.ink[index] = true;
                }
            }
        }
    }

    /// Whether `area` is on the page, and covers no text and no marker.
    pub fn admits(&self, area: Area) -> bool {
        self.within.holds(&area) && !self.markers.overlaps(area) && !self.taken.overlaps(area)
    }

    /// How many cells of `area` a line crosses.
    pub fn ink_in(&self, area: Area) -> usize {
        self.cells(area).filter(|index| self.ink[*index]).count()
    }

    fn cells(&self, area: Area) -> impl Iterator<Item = usize> + use<> {
        let size = self.size;
        let [first, last] =
            [area.min, area.max].map(|at| ((at - self.within.min) / CELL).as_uvec2().min(size - 1));
        (first.y..=last.y)
            .flat_map(move |y| (first.x..=last.x).map(move |x| (y * size.x + x) as usize))
    }
}

/// From one point to the other, with both, at most `spacing` apart.
pub fn steps(from: Vec2, to: Vec2, spacing: f32) -> impl Iterator<Item = Vec2> {
    let count = (from.distance(to) / spacing).ceil().clamp(1.0, 1e4) as u16;
    (0..=count).map(move |step| from.lerp(to, f32::from(step) / f32::from(count)))
}
