//! Rivers from one curve: a bed that only descends, its valley, and the water in it.

mod course;
mod curve;
mod even_bends;
mod falls;
mod levels;
mod meanders;
mod snap;
mod valley;

use std::sync::Arc;

use glam::{DVec2, FloatExt};

use crate::error::{Error, require, require_length, require_offset};
use crate::scatter::ease;
use crate::{Basin, Heightfield, Surface, spline};
pub use course::{RiverCourse, Station};
pub use falls::Fall;
pub(crate) use meanders::{ease_freedom, meandered};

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
    /// Metres across at each of the points, in place of `width`; or none.
    pub widths: Vec<f64>,
    /// From 0, through its points, to 1, in bends over two widths to either side of them.
    pub meander: f64,
    /// From 0, an even channel, to 1: bars and bays, a spring at its source, and a dry end that
    /// dwindles away.
    pub roughness: f64,
    /// Whether its bed has no water, as that of a wash.
    pub is_dry: bool,
    /// The shape of its meanders.
    pub bends: Bends,
    /// Whether it leaves its points for the lowest way near them.
    pub snap: bool,
}

/// The shape of a [`River`]'s meanders.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Bends {
    /// Loops that lean and differ, as a real river's do.
    #[default]
    Wild,
    /// A regular wave, as of a canal in a park.
    Even,
}

impl River {
    /// A river with no lake to end in; `width` and `depth` are in metres.
    pub fn new(points: Vec<DVec2>, width: f64, depth: f64) -> Self {
        Self {
            points,
            width,
            depth,
            water_level: None,
            seed: 0,
            widths: Vec::new(),
            meander: 0.0,
            roughness: 0.0,
            is_dry: false,
            bends: Bends::Wild,
            snap: false,
        }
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
        self.plan_among(ground, &[])
    }

    /// The same among `lakes`. It runs into any that it meets, and on from where that spills.
    pub fn plan_among(
        &self,
        ground: &impl Surface,
        lakes: &[Arc<Basin>],
    ) -> Result<RiverCourse, Error> {
        let cell = ground.grid().cell_size().max_element();
        let mut points = spline::distinct(&self.points, cell)?;
        require(
            [0, self.points.len()].contains(&self.widths.len()),
            "widths",
            "one for each point",
        )?;
        self.widths.iter().try_for_each(|&width| require_length(width, "widths"))?;
        require((0.0..=1.0).contains(&self.meander), "meander", "from 0 to 1")?;
        require((0.0..=1.0).contains(&self.roughness), "roughness", "from 0 to 1")?;
        require_length(self.width, "width")?;
        require_length(self.depth, "depth")?;
        self.water_level.map_or(Ok(()), |level| require_offset(level, "water_level"))?;

        let mean =
            self.widths.iter().map(|width| width / self.widths.len() as f64).reduce(|a, b| a + b);
        let channel = Channel {
            width: mean.unwrap_or(self.width).max(2.0 * cell),
            depth: self.depth,
            cell,
            water_level: self.water_level.unwrap_or(f64::NEG_INFINITY),
            seed: self.seed,
            meander: self.meander,
            roughness: self.roughness,
            bends: self.bends,
        };
        if self.snap {
            points = snap::in_valley(&points, channel.width, ground);
        }
        let line = curve::Line::through(&points, &channel, lakes, ground)?;
        let met = Vec::from_iter(line.in_lake.iter().flatten());
        require(
            met.is_sorted_by(|a, b| a >= b),
            "points",
            "in order from the higher lake to the lower",
        )?;
        let course = RiverCourse::along(&line, channel, |at| self.width_near(at), lakes, ground);
        Ok(if self.is_dry { course.dried() } else { course })
    }

    /// In metres, if each point has its own.
    fn width_near(&self, position: DVec2) -> Option<f64> {
        let leg = |(ends, widths): (&[DVec2], &[f64])| {
            let (along, squared) = spline::approach(ends[0], ends[1], position);
            (squared, widths[0].lerp(widths[1], ease(along)))
        };
        let legs = self.points.windows(2).zip(self.widths.windows(2)).map(leg);
        legs.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, width)| width)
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
    meander: f64,
    roughness: f64,
    bends: Bends,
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
