//! Rivers from one curve: a bed that only descends, its valley, and the water in it.

mod course;
mod curve;
mod falls;
mod levels;
mod nearby;
mod valley;

use glam::DVec2;

use crate::error::{Error, require, require_length, require_offset};
use crate::{Heightfield, Surface};
pub use course::{RiverCourse, Station};
pub use falls::Fall;

/// A river through points in XZ. Its bed is found from the ground.
///
/// It cuts through rises, is banked across dips and hillsides, and takes steep ground as a flight
/// of falls and pools.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct River {
    /// XZ positions in metres from source to mouth: 2 to 1,000 of them.
    pub points: Vec<DVec2>,
    /// Metres across the water, which varies a little and is less at the source. It is never under
    /// two cells, the least that the grid can hold.
    pub width: f64,
    /// Metres of water in midstream.
    pub depth: f64,
    /// The height in metres of the lake or sea. The river ends where it first meets that, and runs
    /// on past its last point if the shore is near and ahead.
    pub water_level: Option<f64>,
    /// Chooses the changes of width, the heights of falls and the spurs of the valley.
    pub seed: u64,
}

impl River {
    /// A river with no lake to end in; `width` and `depth` are in metres.
    pub fn new(points: Vec<DVec2>, width: f64, depth: f64) -> Self {
        Self { points, width, depth, water_level: None, seed: 0 }
    }

    /// Carves the river into `field`, visiting only the samples near it.
    pub fn apply(&self, field: &mut Heightfield) -> Result<RiverCourse, Error> {
        let course = self.plan(field)?;
        course.carve(&mut field.into())?;
        Ok(course)
    }

    /// Finds the course over `ground` as it is before this river, and changes nothing. Ends that
    /// lie off the grid or on no-data are left out.
    pub fn plan(&self, ground: &impl Surface) -> Result<RiverCourse, Error> {
        require((2..=1000).contains(&self.points.len()), "points", "from 2 to 1,000 points")?;
        for coordinate in self.points.iter().flat_map(DVec2::to_array) {
            require_offset(coordinate, "points")?;
        }
        require_length(self.width, "width")?;
        require_length(self.depth, "depth")?;
        self.water_level.map_or(Ok(()), |level| require_offset(level, "water_level"))?;

        let cell = ground.grid().cell_size().max_element();
        let channel = Channel {
            width: self.width.max(2.0 * cell),
            depth: self.depth,
            cell,
            water_level: self.water_level.unwrap_or(f64::NEG_INFINITY),
            seed: self.seed,
        };
        let line = curve::Line::through(&self.points, &channel, ground)?;
        Ok(RiverCourse::along(&line, channel, ground))
    }
}

/// A river's measures on one grid, in metres.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Channel {
    width: f64,
    depth: f64,
    /// The longer side of a cell.
    cell: f64,
    /// −∞ without a lake.
    water_level: f64,
    seed: u64,
}

impl Channel {
    /// How far the banks stand above the water.
    fn freeboard(&self) -> f64 {
        0.4 * self.depth
    }

    /// From the water's edge to the top of the bank.
    fn bank_width(&self) -> f64 {
        (0.2 * self.width).max(self.cell)
    }

    /// From the water's edge to where a raised bank starts to fall away: over a cell past its top,
    /// so that the triangles leave no gap in it.
    fn crest_width(&self) -> f64 {
        self.bank_width() + 1.5 * self.cell
    }
}
