//! Finds the lowest way out from every sample, by Priority-Flood (Barnes, Lehman and Mulla, 2014),
//! and opens hollows along it (Lindsay, 2016).

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hint::black_box;

use glam::USizeVec2;

use crate::float::{larger, smaller};
use crate::raster::{LEAST_DROP, Raster};

const BUCKETS: usize = 1 << 15;
/// Samples whose surroundings are fetched into the cache together.
const BATCH: usize = 64;
/// The sides come first. Each is opposite to the one whose index differs in the last bit.
const WAYS: [[isize; 2]; 8] =
    [[-1, 0], [1, 0], [0, -1], [0, 1], [-1, -1], [1, 1], [1, -1], [-1, 1]];
const OUTLET: u8 = 8;
const UNREACHED: u8 = 9;

/// A tree over all the samples, whose roots are the outlets. Its way from any sample crosses the
/// lowest sills that it can, and keeps to the floors of hollows.
pub(crate) struct Flood {
    steps: [isize; 8],
    /// An index into `steps`, for each sample.
    ways: Vec<u8>,
    /// Each sample that is no outlet, after the one that it drains to.
    order: Vec<u32>,
}

impl Flood {
    /// Water leaves by the edge of `ground`, and at each sample that `is_outlet`. The heights are positive.
    pub fn new(ground: &Raster, is_outlet: impl Fn(usize) -> bool) -> Self {
        let (size, heights) = (ground.size, &ground.values[..]);
        let steps = WAYS.map(|[x, z]| x + z * size.x as isize);
        let mut ways = vec![OUTLET; heights.len()];
        let inside = || (1..size.y - 1).flat_map(|row| row * size.x + 1..(row + 1) * size.x - 1);
        inside().filter(|&at| !is_outlet(at)).for_each(|at| ways[at] = UNREACHED);

        let mut queue = Queue::new(heights);
        for at in (0..heights.len()).filter(|&at| ways[at] == OUTLET) {
            if steps.iter().any(|&step| ways.get(at.wrapping_add_signed(step)) == Some(&UNREACHED))
            {
                queue.push(at, heights[at]);
            }
        }
        let mut order = Vec::with_capacity(heights.len());
        let mut spread = |at: usize, ways: &mut [u8], queue: &mut Queue| {
            // From the edge a step leaves the raster or wraps round to the other edge, and so finds nothing.
            for (way, step) in (0..).zip(steps) {
                let near = at.wrapping_add_signed(step);
                if ways.get(near) == Some(&UNREACHED) {
                    ways[near] = way ^ 1;
                    order.push(near as u32);
                    queue.push(near, heights[near]);
                }
            }
        };
        while let Some(wave) = queue.next_wave() {
            for batch in wave.chunks(BATCH) {
                prefetch(batch, size, heights, &ways);
                for &at in batch {
                    spread(at as usize, &mut ways, &mut queue);
                    while let Some(Reverse((_, sunken))) = queue.sunken.pop() {
                        spread(sunken as usize, &mut ways, &mut queue);
                    }
                }
            }
        }
        Self { steps, ways, order }
    }

    /// The sample that `at` drains to, unless it is an outlet.
    pub fn receiver(&self, at: usize) -> Option<usize> {
        Some(at.wrapping_add_signed(*self.steps.get(usize::from(self.ways[at]))?))
    }

    /// Each sample with its receiver, from the outlets up.
    pub fn upstream(&self) -> impl DoubleEndedIterator<Item = (usize, usize)> {
        self.order.iter().filter_map(|&at| Some((at as usize, self.receiver(at as usize)?)))
    }

    /// Cuts a slot out of each hollow, so that every sample is higher than its receiver.
    pub fn breach(&self, ground: &mut Raster) {
        let heights = &mut ground.values[..];
        for (from, to) in self.upstream().rev() {
            heights[to] = smaller(heights[to], heights[from] - LEAST_DROP);
        }
    }

    /// The level to which water would rise on each sample.
    pub fn filled(&self, ground: &Raster) -> Raster {
        let mut levels = ground.clone();
        for (from, to) in self.upstream() {
            levels.values[from] = larger(levels.values[from], levels.values[to]);
        }
        levels
    }

    /// The depth of the lake that would stand on each sample.
    pub fn depths(&self, ground: &Raster) -> Raster {
        self.filled(ground).combined(ground, |level, bed| level - bed)
    }

    /// Silts each hollow up by `share` of its depth. The silt rises by `tilt` a cell from where it
    /// spills, or less where it is thin.
    pub fn silt(&self, ground: &mut Raster, share: f32, tilt: &Raster) {
        let mut levels = ground.clone();
        self.breach(&mut levels);
        levels.combine(ground, |floor, sill| floor + share * (sill - floor));
        let (levels, heights) = (&mut levels.values[..], &mut ground.values[..]);
        for (from, to) in self.upstream() {
            let room = levels[to] - heights[from];
            if room > 0.0 {
                heights[from] = levels[to] + smaller(tilt.values[from], 0.1 * room);
                levels[from] = heights[from];
            } else {
                levels[from] = larger(levels[from], levels[to]);
            }
        }
    }
}

/// A wave's samples lie all over the grid. These reads do not depend on one another, so the
/// processor waits for their cache misses all at once.
fn prefetch(batch: &[u32], size: USizeVec2, heights: &[f32], ways: &[u8]) {
    let last = heights.len() - 1;
    let rows = batch.iter().map(|&at| at as usize);
    let rows = rows.flat_map(|at| [at.saturating_sub(size.x), at, last.min(at + size.x)]);
    black_box(rows.fold(0, |all, at| all ^ heights[at].to_bits() ^ u32::from(ways[at])));
}

/// Samples by rising height: in buckets above the flood's level, and exactly below it.
struct Queue {
    lowest: f32,
    buckets_per_unit: f32,
    current: usize,
    buckets: Vec<Vec<u32>>,
    /// The bits of the height, and the sample.
    sunken: BinaryHeap<Reverse<(u32, u32)>>,
}

impl Queue {
    fn new(heights: &[f32]) -> Self {
        let lowest = heights.iter().copied().fold(f32::MAX, smaller);
        let highest = heights.iter().copied().fold(f32::MIN, larger);
        Self {
            lowest,
            buckets_per_unit: BUCKETS as f32 / (highest - lowest).max(1e-6),
            current: 0,
            buckets: vec![Vec::new(); BUCKETS],
            sunken: BinaryHeap::new(),
        }
    }

    fn push(&mut self, at: usize, height: f32) {
        let bucket = ((height - self.lowest) * self.buckets_per_unit) as u32 as usize;
        if bucket < self.current {
            self.sunken.push(Reverse((height.to_bits(), at as u32)));
        } else {
            self.buckets[bucket.min(BUCKETS - 1)].push(at as u32);
        }
    }

    /// All that is in the lowest bucket that holds any.
    fn next_wave(&mut self) -> Option<Vec<u32>> {
        self.current += self.buckets[self.current..].iter().position(|own| !own.is_empty())?;
        Some(std::mem::take(&mut self.buckets[self.current]))
    }
}
