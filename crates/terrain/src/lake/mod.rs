//! Lakes: a level, and the connected ground below it.

mod basin;
mod flood;

use glam::{DVec2, IVec2};

pub use basin::Basin;
use flood::{Flood, Sample};

use crate::error::{Error, NoHollow, require_offset};
use crate::{Grid, Surface, Window};

/// The levels at which a hollow is searched, each only if it is too large for the one before.
const LEVELS: [i32; 2] = [0, 2];
const MOST_FLOODED: usize = 1 << 22;
/// Shares of the depth of the hollow round it. A hollow is a lake's own, and not a dip in that one's
/// floor, if it is this deep; or if it is perched this high on its side, and is more than a puddle.
const OWN_DEPTH: f64 = 0.2;
const PERCH: f64 = 0.2;
const PUDDLE: f64 = 0.015;
/// The search ends at once where a hollow's overflow falls this many times its depth, if that depth
/// is this share of the terrain's width, within these metres.
const CLEAR_DROP: f64 = 3.0;
const CLEAR_DEPTH: f64 = 0.0015;
const CLEAR_DEPTHS: [f64; 2] = [0.5, 5.0];

/// Water that fills the hollow round one place.
///
/// ```
/// use tarnfall_terrain::{Bowl, Grid, Heightfield, Lake, glam::DVec2};
///
/// let mut field = Heightfield::flat(Grid::new(129, 129, DVec2::ONE)?);
/// Bowl::new(20.0, 8.0).apply(&mut field)?;
/// assert_eq!(Lake::new(DVec2::ZERO).fill(&field)?.level(), 8.0);
/// # Ok::<(), tarnfall_terrain::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Lake {
    /// An XZ position in the hollow, in metres.
    pub at: DVec2,
    /// The water's height in metres. Without it, or if it would run off, it is where the hollow spills.
    pub level: Option<f64>,
}

/// The water as it stood when it overtopped a sill.
#[derive(Clone, Copy)]
struct Brim {
    sill: Sample,
    floor: f64,
    /// How many of the flooded samples it held.
    count: usize,
}

impl Brim {
    /// Whether it is a lake's own hollow, within the one that fills to `outer`.
    fn is_own(&self, outer: &Self) -> bool {
        let (depth, whole) = (self.sill.height - self.floor, outer.sill.height - outer.floor);
        let is_perched = self.sill.height - outer.floor >= PERCH * whole && depth >= PUDDLE * whole;
        self.count >= 4 && (is_perched || depth >= OWN_DEPTH * (outer.sill.height - self.floor))
    }

    /// Whether it is that whatever lies further on, now that its overflow has run down to `height` metres.
    fn is_clearly_own(&self, height: f64, grid: Grid) -> bool {
        let (depth, [least, most]) = (self.sill.height - self.floor, CLEAR_DEPTHS);
        self.count >= 4
            && depth >= (CLEAR_DEPTH * grid.extent().max_element()).clamp(least, most)
            && self.sill.height - height >= CLEAR_DROP * depth
    }
}

impl Lake {
    /// A lake that brims.
    pub fn new(at: DVec2) -> Self {
        Self { at, level: None }
    }

    /// Finds the ground that it covers, in time that grows with the lake and the hollow round it.
    pub fn fill(&self, ground: &impl Surface) -> Result<Basin, Error> {
        require_offset(self.at.abs().element_sum(), "at")?;
        self.level.map_or(Ok(()), |level| require_offset(level, "level"))?;
        ground.height_at(self.at).ok_or(NoHollow::NoGround)?;
        let mut found = LEVELS.iter().map(|&level| self.fill_at(level, ground));
        Ok(found
            .find(|it| !matches!(it, Err(NoHollow::TooLarge)))
            .unwrap_or(Err(NoHollow::TooLarge))?)
    }

    fn fill_at(&self, level: i32, ground: &impl Surface) -> Result<Basin, NoHollow> {
        let lattice = Flood::new(ground, level);
        let start = lattice.sample_near(self.at).ok_or(NoHollow::NoGround)?;
        let pit = lattice.pit_below(start);
        match self.rise_from(start, lattice) {
            // The place may be on the hollow's side, above the water.
            Err(why @ (NoHollow::Drains | NoHollow::Dry(_))) if pit.at != start.at => {
                let basin = self.rise_from(pit, Flood::new(ground, level))?;
                let is_round_it = self.level.is_some()
                    || basin.middle().distance(self.at) < 1.5 * basin.area().sqrt();
                let start = Window { level: 0, origin: start.at << level, size: glam::UVec2::ONE };
                is_round_it.then(|| basin.having_read(start)).ok_or(why)
            }
            found => found,
        }
    }

    fn rise_from<S: Surface>(
        &self,
        start: Sample,
        mut flood: Flood<'_, S>,
    ) -> Result<Basin, NoHollow> {
        let asked = self.level.unwrap_or(f64::INFINITY);
        if start.height >= asked {
            return Err(NoHollow::Dry(start.height));
        }
        let mut brim = Brim { sill: start, floor: start.height, count: 0 };
        let (mut flooded, mut overtopped, mut floor) =
            (Vec::new(), Vec::<Brim>::new(), start.height);
        // The edge may be very far, or on endless land never come, so the hollow is also judged on the way.
        let mut next_look = (flood.grid().sample_count() / 8).clamp(1 << 16, 1 << 19);
        flood.offer(start.at);
        while let Some(sample) = flood.take_lowest() {
            if sample.height >= asked {
                return Ok(Basin::new(&flood, &flooded, asked, None));
            }
            if sample.height > brim.sill.height {
                brim = Brim { sill: sample, floor, count: flooded.len() };
            }
            if sample.height < brim.floor
                && overtopped.last().is_none_or(|it| it.count != brim.count)
            {
                overtopped.push(brim);
            }
            let is_settled =
                self.level.is_none() && brim.is_clearly_own(sample.height, flood.grid());
            if is_settled || flood.spread_from(sample.at) {
                break;
            }
            floor = floor.min(sample.height);
            flooded.push(sample);
            if flooded.len() == next_look {
                let may_stop = self.level.is_none() || 2 * next_look > MOST_FLOODED;
                if may_stop
                    && overtopped.iter().any(|it| 4 * it.count < next_look && it.is_own(&brim))
                {
                    break;
                }
                next_look *= 2;
            }
            if flooded.len() > MOST_FLOODED {
                return Err(NoHollow::TooLarge);
            }
        }
        let Brim { sill, count, .. } =
            overtopped.into_iter().find(|it| it.is_own(&brim)).unwrap_or(brim);
        flooded.truncate(count);
        flooded.retain(|it| it.height < sill.height);
        match flooded.len() {
            0..4 => Err(NoHollow::Drains),
            _ => Ok(Basin::new(&flood, &flooded, sill.height, Some(sill.at))),
        }
    }
}

/// The samples that share a triangle's side with one.
const NEIGHBOURS: [IVec2; 6] =
    [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y, IVec2::new(1, -1), IVec2::new(-1, 1)];
