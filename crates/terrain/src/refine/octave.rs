//! Makes ground from ground that is half as fine.
//!
//! The coarse ground is subdivided, and its crests are sharpened. Noise then scatters the rain, and the
//! ground sinks where that gathers. So each octave's gullies run into those of the last.

use glam::{IVec2, Vec2};

use super::breaching::breach;
use super::plane::{Plane, Square};
use super::routing::Routing;
use crate::float::{larger, positive, smaller};

/// Rises over runs between which soil gives way to bare rock: 33° and 48°.
const ROCK_SLOPES: [f32; 2] = [0.65, 1.1];
/// Cells in metres between which landforms come to be smoothed by the creep of soil.
const CREEP_CELLS: [f32; 2] = [40.0, 6.0];
/// The share of its roughness that an octave hands on: in large landforms, under soil, and on rock.
const PERSISTENCE: [f32; 3] = [0.9, 0.78, 0.9];
/// The least roughness of rock, and that of any slope of 45°.
const LEAST_ROUGHNESS: [f32; 2] = [0.06, 0.025];
/// Cells in metres between which streams drop fans.
const FAN_CELLS: [f32; 2] = [4.0, 32.0];
/// Samples that the rain runs in each octave.
const FLOW_STEPS: u32 = 5;
/// The highest sill that is breached, in units of the relief. Higher ones close true basins.
const DEEPEST_SILL: f32 = 12.0;
/// The finer octaves are too small to change the mean over a cell of the source.
const BALANCED_OCTAVES: u32 = 3;

/// What one octave hands to the next.
pub struct Ground {
    /// In metres.
    pub heights: Plane,
    /// Cells that drain through each sample.
    pub flow: Plane,
    /// The relief of the smallest landforms, over the width of a cell.
    pub roughness: Plane,
}

impl Ground {
    /// The rings that [`Ground::measured`] spoils, at most.
    pub const MEASURING_RINGS: usize = 16;

    /// That of a source whose samples are `cell` metres apart. Its roughness is its relief at its two
    /// smallest scales, and less where that is dying away.
    pub fn measured(heights: Plane, cell: Vec2) -> Self {
        let width = mean_width(cell);
        let power = |band: Plane| band.with([], move |own, []| own * own).blurred(6);
        let fine = power(heights.high_pass(1));
        let broad = power(heights.blurred(1).high_pass(4));
        let roughness = fine.with([broad.values()], move |fine, [broad]| {
            let (fine, broad) = (fine.sqrt() / width, broad.sqrt() / (2.0 * width));
            let trend = (0.7 * fine / (broad + 1e-9)).clamp(0.7, 1.0);
            trend * (0.5 * (fine * fine + broad * broad)).sqrt()
        });
        Self { flow: Plane::filled(heights.square, 1.0), heights, roughness }
    }
}

/// One halving of the cells.
#[derive(Clone, Copy)]
pub struct Octave {
    /// From 1, which has half the cells of the source.
    pub index: u32,
    /// Of the source, in metres.
    pub source_cell: Vec2,
    /// Is added to a place on the source's lattice, to find its noise.
    pub anchor: IVec2,
}

impl Octave {
    /// The rings that it spoils, at most. It is a whole number of the source's cells where that matters.
    pub fn rings(self) -> usize {
        if self.index <= BALANCED_OCTAVES { 64 } else { 32 }
    }

    /// Its ground over the square of `coarse`. `source` gives the heights of the source.
    pub fn refine(self, coarse: &Ground, source: impl Fn(Square) -> Plane) -> Ground {
        let (cell, width) = (self.cell(), mean_width(self.cell()));
        // Slopes vanish on rounded crests, so this is the slope of the sides nearby.
        let steepness = slopes(&coarse.heights, 2.0 * cell).with([], move |own, []| own * own);
        let steepness = steepness.blurred(1).with([], move |own, []| own.sqrt());
        let roughness = self.roughness(&coarse.roughness, &steepness).subdivided();
        let steepness = steepness.subdivided();
        let inherited = coarse.flow.subdivided();
        // Most of the first octave is still measured, so less is invented.
        let gain = width * if self.index == 1 { 1.4 } else { 3.1 };
        let relief = roughness.with(
            [steepness.values(), inherited.values()],
            move |own, [steepness, flow]| {
                gain * smaller(own, 0.3 * steepness) * mix(0.3, 1.0, dryness(flow))
            },
        );

        let base = self.sharpened(coarse, &steepness, &inherited);
        let seeds = self.noise(coarse.heights.square, 2);
        let seeded = base.with([relief.values(), seeds.values()], move |own, [relief, seed]| {
            own + relief * seed
        });
        let routing = Routing::new(&seeded, cell);
        let rain = Plane::filled(base.square, 1.0);
        let flow = routing.carry(inherited, &rain, FLOW_STEPS);
        let (gullies, crags) = (gullies(&flow), self.crags(&seeds, &steepness, &flow));
        let inputs = [relief.values(), gullies.values(), crags.values()];
        let mut heights =
            base.with(inputs, move |own, [relief, gully, crag]| own + relief * (gully + crag));

        if (FAN_CELLS[0]..FAN_CELLS[1]).contains(&width) {
            heights = heights.with([self.fans(coarse).values()], move |own, [fan]| own + fan);
        }
        if self.index <= BALANCED_OCTAVES {
            heights = self.balanced(heights, &source(base.square.coarser(self.index)));
        }
        Ground { heights: self.drained(heights, &roughness), flow, roughness }
    }

    fn cell(self) -> Vec2 {
        self.source_cell / (1 << self.index) as f32
    }

    /// 0 where its landforms are valleys and spurs, and 1 where they are rills and rocks.
    fn smallness(self) -> f32 {
        smoothstep(CREEP_CELLS.map(f32::log2), mean_width(self.cell()).log2())
    }

    fn roughness(self, coarse: &Plane, steepness: &Plane) -> Plane {
        let ([large, soil, rock], smallness) = (PERSISTENCE, self.smallness());
        coarse.with([steepness.values()], move |own, [steepness]| {
            let rockiness = smoothstep(ROCK_SLOPES, steepness);
            let persistence = mix(large, mix(soil, rock, rockiness), smallness);
            let least = LEAST_ROUGHNESS[0] * rockiness + LEAST_ROUGHNESS[1] * steepness;
            larger(own * persistence, least * smallness)
        })
    }

    /// Smooth, with a deviation of about 1, and on its own lattice. It spoils 8 rings.
    fn noise(self, coarse: Square, stream: u32) -> Plane {
        let offset = self.anchor.wrapping_mul(IVec2::splat(1 << (self.index - 1)));
        let white = Plane::noise(coarse, offset, 3 * self.index + stream);
        white.blurred(1).high_pass(2).with([], move |own, []| 13.0 * own).subdivided()
    }

    /// The coarse heights on its own lattice. Crests and valley floors, which averaging rounded, are
    /// brought to an edge, and small forms are bent so that they do not follow the lattice.
    fn sharpened(self, coarse: &Ground, steepness: &Plane, flow: &Plane) -> Plane {
        let (square, width) = (coarse.heights.square, mean_width(self.cell()));
        let smooth = coarse.heights.sharpened(0.5).subdivided();
        let broad = coarse.heights.blurred(2).subdivided();
        let small = smooth.with([broad.values()], move |own, [broad]| own - broad);
        let (bend_x, bend_z) = (self.noise(square, 0), self.noise(square, 1));
        let (slopes, bulges) = (slopes(&smooth, self.cell()), smooth.high_pass(1));
        let [east, west, south, north, ..] = small.around();
        let inputs = [east, west, south, north, bend_x.values(), bend_z.values(), flow.values()];
        let reach = mix(0.12, 0.3, self.smallness());
        let bent = smooth.with(inputs, move |own, [east, west, south, north, x, z, flow]| {
            own + reach * dryness(flow) * ((east - west) * x + (south - north) * z)
        });
        let inputs = [steepness.values(), slopes.values(), bulges.values()];
        let smallness = self.smallness();
        bent.with(inputs, move |own, [steepness, slope, bulge]| {
            let edge = bulge / (bulge.abs() + 0.05 * width * steepness + 1e-9);
            let softness = smallness * (1.0 - smoothstep(ROCK_SLOPES, steepness));
            own + mix(0.45, 0.15, softness) * width * positive(steepness - slope) * edge
        })
    }

    /// Hummocks that turn into ledges and blocks on bare rock, as a share of the relief.
    fn crags(self, noise: &Plane, steepness: &Plane, flow: &Plane) -> Plane {
        let smallness = self.smallness();
        noise.with([steepness.values(), flow.values()], move |own, [steepness, flow]| {
            let rockiness = smallness * smoothstep(ROCK_SLOPES, steepness);
            let ledges = own / (own * own + 0.15).sqrt();
            dryness(flow) * mix(mix(0.12, 0.35, smallness) * own, 0.8 * ledges, rockiness)
        })
    }

    /// Metres of the load that streams drop where their slope eases. It spoils 16 rings.
    fn fans(self, coarse: &Ground) -> Plane {
        let (cell, flow) = (2.0 * self.cell(), &coarse.flow);
        let (routing, slopes) =
            (Routing::new(&coarse.heights, cell), slopes(&coarse.heights, cell));
        let water = routing.carry(flow.clone(), &Plane::filled(flow.square, 1.0), 3);
        let load = routing.carry(
            flow.with([slopes.values()], move |own, [slope]| own * slope),
            &slopes,
            3,
        );
        let metres = 1.5 * mean_width(cell);
        let dropped = slopes.with([load.values(), water.values()], move |slope, [load, water]| {
            let share = smoothstep(ROCK_SLOPES, 2.0 * slope);
            metres * (1.0 - share) * smoothstep([5.0, 25.0], water) * positive(load / water - slope)
        });
        dropped.blurred(2).subdivided()
    }

    /// Brings the mean over each cell of the source back towards its height.
    fn balanced(self, mut heights: Plane, source: &Plane) -> Plane {
        for _ in 0..if self.index == 1 { 2 } else { 1 } {
            let means = heights.cell_means(self.index);
            let misses =
                source.with([means.values()], move |own, [mean]| own - mean).sharpened(1.8);
            let spread = (0..self.index).fold(misses, |plane, _| plane.subdivided());
            heights = heights.with([spread.values()], move |own, [miss]| own + miss);
        }
        heights
    }

    /// A coarse cell in a gorge holds the walls too, and so dams it. Such dams are cut while the cells
    /// are still large, and those that the new detail makes in every octave.
    fn drained(self, heights: Plane, roughness: &Plane) -> Plane {
        let reach = match self.index {
            ..BALANCED_OCTAVES => 13,
            BALANCED_OCTAVES => 7,
            _ => 5,
        };
        let metres = DEEPEST_SILL * mean_width(self.cell());
        breach(heights, &roughness.with([], move |own, []| own * metres), reach)
    }
}

/// Low where more water runs than nearby, with a deviation of about 1. It spoils 7 rings.
fn gullies(flow: &Plane) -> Plane {
    // The bits of a float rise with its logarithm, and are the same on every processor.
    let logarithm =
        flow.with([], move |own, []| own.to_bits() as i32 as f32 * (0.7 / (1 << 23) as f32));
    let excess = logarithm.sharpened(-0.5).high_pass(4);
    let power = excess.with([], move |own, []| own * own).blurred(2);
    excess.with([power.values()], move |own, [power]| -own / (power.sqrt() + 0.06))
}

/// From 1 on a hillside to 0 in a stream, whose bed must not be dammed.
#[inline(always)]
fn dryness(flow: f32) -> f32 {
    1.0 / (1.0 + (flow / 40.0).powi(2))
}

/// Rise over run. It spoils one ring.
fn slopes(heights: &Plane, cell: Vec2) -> Plane {
    let (per_metre, [east, west, south, north, ..]) = (0.5 / cell, heights.around());
    heights.with([east, west, south, north], move |_, [east, west, south, north]| {
        (((east - west) * per_metre.x).powi(2) + ((south - north) * per_metre.y).powi(2)).sqrt()
    })
}

/// The side of a square of the same area.
pub fn mean_width(cell: Vec2) -> f32 {
    cell.element_product().sqrt()
}

#[inline(always)]
pub fn mix(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

#[inline(always)]
pub fn smoothstep([start, end]: [f32; 2], value: f32) -> f32 {
    let share = smaller(positive((value - start) / (end - start)), 1.0);
    share * share * (3.0 - 2.0 * share)
}
