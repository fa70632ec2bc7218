//! Thermal erosion: steep rock breaks into crags, and its rubble gathers below.

use super::land::{Land, Stream};
use super::raster::Raster;
use super::slide::Slide;
use crate::Error;
use crate::float::positive;

/// The slope from which rock shows; half a unit steeper, all of it does.
const BARE_SLOPE: f32 = 0.4;
/// Rock sheds rubble where it is this many times as steep as scree.
const CLIFF: f32 = 1.1;

/// Breaks up the steep faces that the streams have left plane.
pub(super) fn roughen(land: &Land, ground: &mut Raster) -> Result<(), Error> {
    let (size, unit) = (ground.size, land.unit_slope(ground.size));
    let slope = ground.steepness(land.spacing(size)).softened();
    let crags = land.noise(size, Stream::Crags, 9.0, 3)?.combined(&slope, |noise, slope| {
        let bare = (2.0 * (slope / unit - BARE_SLOPE)).clamp(0.0, 1.0);
        (0.2 - noise.abs()) * 0.6 * slope * bare * land.vigour
    });
    land.add(ground, &crags);
    Ok(())
}

/// Crumbles cliffs to scree that rests at a slope of `repose`, and gives its thickness.
pub(super) fn shed(land: &Land, ground: &mut Raster, repose: f32) -> Raster {
    let rock = ground.halved();
    let (spacing, unit) = (land.spacing(rock.size), land.unit_slope(rock.size));
    let repose = repose * unit;
    let crumbling = 0.8 * land.strength.min(2.0);
    let mut rubble = rock
        .steepness(spacing)
        .mapped(|slope| (slope - CLIFF * repose).clamp(0.0, repose) * crumbling);
    let mut surface = rock.clone();
    Slide { spacing, repose, rounds: 50 }.run(&mut surface, &mut rubble);

    let mut change = rock.combined(&surface, |rock, surface| surface - rock);
    change.copy_rim_from_inside();
    land.add(ground, &change.clone().mapped(|change| change.min(0.0)).resized(ground.size));
    // Rubble that is still on its way down a cliff does not cover it.
    let at_rest = change.combined(&surface.steepness(spacing), |change, slope| {
        positive(change) * (3.0 * (1.6 - slope / repose)).clamp(0.0, 1.0)
    });
    land.bury(ground, surface, &at_rest, 0.15 * unit)
}
