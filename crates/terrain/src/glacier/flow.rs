//! Where ice gathers and runs, as lines down the valleys.

use glam::{FloatExt, USizeVec2};

use crate::Error;
use crate::erosion::{Land, Purpose};
use crate::hydrology::{Flood, Network};
use crate::raster::Raster;
use crate::scatter::{self, ease};
use crate::thread::{Knot, heading, respaced, smooth};

/// As shares of the relief: the half-width of a trough whose ice comes from a square of that side, and
/// the side of the least square that fills a cirque.
const TROUGH: f64 = 0.25;
const CIRQUE_CATCHMENT: f64 = 0.36;
/// How many times as fast ice melts at the foot of the land as it gathers at the top.
const MELT: f64 = 2.2;
/// Half-widths from a cirque's middle to its lip.
const LIP: f64 = 1.1;

/// One glacier's bed, from its cirque to its snout or to a larger one.
pub(super) struct Trough {
    /// Each `width` is from the middle to the top of the ice, and each `height` is the old valley's floor.
    pub knots: Vec<Knot>,
    /// For each knot, the metres by which that floor is lowered.
    pub depths: Vec<f64>,
    /// For each knot, from 0 above the snow line to 1 well below it.
    pub melting: Vec<f64>,
}

pub(super) struct Climate {
    /// In metres.
    pub snow_line: f64,
    /// Multiplies the depth of troughs.
    pub strength: f64,
}

/// Metres from the middle of the least trough to its side.
pub(super) fn least_half_width(land: &Land) -> f64 {
    half_width(land, (CIRQUE_CATCHMENT * land.relief).powi(2))
}

/// Noise whose largest features are so many `half_widths` of the least trough apart, or four cells.
pub(super) fn noise(
    land: &Land,
    purpose: Purpose,
    half_widths: f32,
    octaves: u32,
) -> Result<Raster, Error> {
    let cells = least_half_width(land) / land.cell(land.size);
    land.noise(land.size, purpose, (f64::from(half_widths) * cells).max(4.0), octaves)
}

/// `flux` is the square metres that would give its ice, if all were under the heaviest snow.
fn half_width(land: &Land, flux: f64) -> f64 {
    TROUGH * land.relief * (flux / land.relief.powi(2)).cbrt()
}

pub(super) fn troughs(land: &Land, ground: &Raster, climate: &Climate) -> Vec<Trough> {
    // Ice does not follow what is much narrower than itself.
    let size = land.levels(least_half_width(land) / 3.0)[0];
    let mut ground = ground.resampled(size).softened();
    let heights = ground.clone();
    let flood = Flood::new(&ground, |_| false);
    flood.breach(&mut ground);
    let network = Network::new(&ground, &flood, land.spacing(size));

    let (cell, least) = (land.cell(size), (CIRQUE_CATCHMENT * land.relief).powi(2));
    let top = land.lowest + land.relief;
    let balance = |at: usize| {
        let above = land.metres_of(heights.values[at]) - climate.snow_line;
        if above > 0.0 {
            (3.0 * above / (top - climate.snow_line)).min(1.0)
        } else {
            MELT * above / land.relief
        }
    };
    let mut fluxes = vec![0.0; heights.values.len()];
    // The most that has passed anywhere upstream. A tongue keeps much of its width to the end.
    let mut peaks = fluxes.clone();
    for (from, to) in network.downstream() {
        let breadth =
            if balance(from) > 0.0 { cell } else { 2.0 * half_width(land, peaks[from].into()) };
        fluxes[from] = (fluxes[from] + (balance(from) * cell * breadth) as f32).max(0.0);
        peaks[from] = if fluxes[from] > 0.0 { peaks[from].max(fluxes[from]) } else { 0.0 };
        fluxes[to] += fluxes[from];
        peaks[to] = peaks[to].max(peaks[from]);
    }
    let coarse = Land { size, ..*land };
    let knot = |at: usize, upstream: usize| {
        let USizeVec2 { x: columns, .. } = size;
        let flux = f64::from(fluxes[upstream].max(0.3 * peaks[upstream]));
        let height = land.metres_of(heights.values[at]);
        Knot {
            position: coarse.position_of(at % columns, at / columns),
            width: half_width(land, flux),
            height,
            freedom: 1.0,
        }
    };
    let branches = network.branches(&fluxes, |at| f64::from(peaks[at]) >= least);
    let trough = |samples: &[usize], has_snout: bool| {
        // A tributary keeps its own width to the end.
        let mut knots = Vec::from_iter(
            (0..samples.len())
                .map(|index| knot(samples[index], samples[index.min(samples.len() - 2)])),
        );
        smooth(&mut knots, 4);
        let mut knots = respaced(&knots, |width| 0.4 * width);
        smooth(&mut knots, 3);
        let melting = knots
            .iter()
            .map(|knot| ease((climate.snow_line - knot.height) / (0.15 * land.relief)))
            .collect();
        let depths = deepen(land, &mut knots, climate.strength, has_snout);
        Trough { knots, depths, melting }
    };
    let has_snout = |samples: &[usize]| flood.receiver(samples[samples.len() - 1]).is_some();
    branches
        .iter()
        .map(|own| trough(&own.samples, own.trunk.is_none() && has_snout(&own.samples)))
        .collect()
}

/// Gives the metres from the valley's floor down to the trough's, and makes the widths uneven.
fn deepen(land: &Land, knots: &mut [Knot], strength: f64, has_snout: bool) -> Vec<f64> {
    let least = least_half_width(land);
    let steps =
        knots.windows(2).map(|pair| pair[0].position.distance(pair[1].position) / pair[0].width);
    let along = Vec::from_iter(
        [0.0]
            .into_iter()
            .chain(steps)
            .scan(0.0, |sum, step| Some(*sum + step).inspect(|&new| *sum = new)),
    );
    let length = along[along.len() - 1];
    let noise = |salt: u64, knot: &Knot, scale: f64| {
        scatter::smooth(land.seed ^ salt, knot.position / (scale * least))
    };
    let mut depths = Vec::with_capacity(knots.len());
    for (knot, along) in knots.iter_mut().zip(&along) {
        // Thick ice cuts far deeper than thin, which leaves its tributaries hanging. Basins and steps alternate.
        let depth = 0.45 * (knot.width - 0.85 * least) * (1.0 + 0.7 * noise(1, knot, 10.0));
        let share = if has_snout { ease((length - along) / 3.0) } else { 1.0 };
        depths.push(strength * depth.max(0.0) * share);
        knot.width *= 1.0 + 0.3 * noise(2, knot, 4.0);
    }
    let lip = along.partition_point(|&along| along < LIP).min(knots.len() - 1);
    let sill = knots[lip].height - depths[lip];
    // Snow lasts where the valley faces away from the sun, so most cirques do.
    let northward = -heading(knots, 0).y;
    let maturity =
        strength.min(1.0) * ease(0.55 + 0.35 * northward + 1.2 * noise(4, &knots[0], 1.5));
    let hollow = (0.15 + 0.5 * noise(3, &knots[0], 1.5)).max(0.0);
    for ((knot, depth), along) in knots.iter_mut().zip(&mut depths).zip(along).take(lip) {
        let inside = 1.0 - ease(along / LIP);
        let floor = sill - hollow * knot.width * inside;
        *depth = depth.lerp(knot.height - floor, maturity);
        knot.width *= 1.0 + 0.45 * inside * maturity;
    }
    depths
}
