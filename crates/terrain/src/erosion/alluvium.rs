//! Rivers drop their load where they slacken, as fans and flood plains.

use super::land::{Land, Purpose, hillside_slope};
use super::progress::Progress;
use super::slide::Slide;
use crate::Error;
use crate::float::positive;
use crate::hydrology::Drainage;
use crate::hydrology::Flood;
use crate::raster::Raster;

/// Each flood finds new courses over what the last one left.
const FLOODS: usize = 8;
/// What a sample gives to each flood, as its drop over this many cells.
const YIELD_CELLS: f32 = 0.012;
/// The share of what a stream cannot carry that it drops in each cell.
const SETTLING: f32 = 0.2;
/// A fan's slope, relative to the hillsides'.
const FAN_SLOPE: f32 = 0.25;

/// What the rivers bring.
#[derive(Clone, Copy)]
pub(super) struct Supply {
    /// Multiplies the usual sediment.
    pub load: f32,
    /// The share of its depth by which each hollow silts up before it is breached.
    pub silted: f32,
}

/// Lays sediment on `ground`, and gives its thickness. What reaches the
/// samples where `water` is 1 is lost.
pub(super) fn lay(
    land: &Land,
    ground: &mut Raster,
    water: &Raster,
    Supply { load, silted }: Supply,
    progress: &mut Progress,
) -> Result<Raster, Error> {
    if load == 0.0 || ground.size.min_element() < 2 * super::land::LEAST_SIDE {
        return Ok(Raster::filled(ground.size, 0.0));
    }
    // Deposits are smooth, so a coarse grid holds them, and they spread over it sooner.
    let rock = ground.halved().halved();
    let (size, spacing, water) = (rock.size, land.spacing(rock.size), water.halved().halved());
    let slope = rock.steepness(spacing);
    let hillside = hillside_slope(&slope);
    let tilt = (land.noise(size, Purpose::Meanders, 5.0, 2)?)
        .combined(&slope.blurred(4), |noise, slope| (1.0 + noise) * positive(slope) * 0.03);

    let mut drainage = Drainage::new(size, spacing);
    let (mut surface, mut loose) = (rock.clone(), Raster::filled(size, 0.0));
    let spreading = Slide { spacing, repose: FAN_SLOPE * hillside, rounds: 12 };
    for flood in 0..FLOODS {
        progress.reach(flood as f32 / (FLOODS + 2) as f32)?;
        let flood = Flood::new(&surface, |at| water.values[at] > 0.0);
        flood.silt(&mut surface, silted, &tilt);
        flood.breach(&mut surface);
        drainage.route(&surface);
        let dropped = settle(&drainage, &surface, YIELD_CELLS * load, 0.5 * hillside).softened();
        surface.combine(&dropped, |height, dropped| height + dropped);
        loose.combine(&dropped, |loose, dropped| loose + dropped);
        spreading.run(&mut surface, &mut loose);
        // The water takes away what reaches it.
        surface.combine(&rock, |height, rock| height - rock);
        surface.combine(&water, |gain, water| if water > 0.0 { 0.0 } else { gain });
        surface.combine(&rock, |gain, rock| rock + gain);
    }

    // The deposit's own level is carried on under the valley's sides, or it would climb them.
    let thickness = rock.combined(&surface, |rock, surface| surface - rock);
    let weight = thickness.clone().mapped(|it| (it / hillside).clamp(0.0, 1.0).powi(2) + 1e-4);
    let spread = |raster: &Raster| raster.softened().softened().softened().softened();
    let level = spread(&surface.combined(&weight, |height, weight| height * weight))
        .combined(&spread(&weight), |sum, weight| sum / weight);
    Ok(land.bury(ground, level, &thickness.softened(), 0.1 * hillside))
}

/// What one flood leaves on each sample, up to `most`.
fn settle(drainage: &Drainage, surface: &Raster, yield_cells: f32, most: f32) -> Raster {
    let mut carried = vec![0.0; surface.values.len()];
    let mut dropped = Raster::filled(surface.size, 0.0);
    for link in drainage.downstream() {
        let at = link.from;
        let given = yield_cells * (surface.values[at] - link.below(&surface.values)) / link.run;
        let area = drainage.area.values[at];
        // Capacity grows faster than the basin, so a large river keeps its load on a gentle slope.
        let capacity = 0.85 * given * area * area.sqrt().sqrt();
        let load = carried[at] + given;
        dropped.values[at] = (positive(load - capacity) * SETTLING).min(most);
        link.pass_on(load - dropped.values[at], &mut carried);
    }
    dropped
}
