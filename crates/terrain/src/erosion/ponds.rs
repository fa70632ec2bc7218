//! Finds the hollows that are large enough to hold lakes.

use super::land::Land;
use crate::hydrology::Flood;
use crate::raster::Raster;
use crate::regions::regions;
use crate::{Basin, Heightfield, Lake};

/// Each is drawn by itself.
const MOST_PONDS: usize = 64;
/// A lesser hollow is more likely a fault in the heights than a lake. As shares of the relief, and of
/// the land's area.
const LEAST_DEPTH: f32 = 0.005;
const LEAST_AREA: f64 = 4e-5;
const LEAST_SAMPLES: usize = 12;
/// One that is narrower than this many cells is a valley that the grid has pinched shut.
const LEAST_BREADTH: f64 = 4.0;

/// The largest of `field`, brimming. `ground` has its heights, and `flood` its ways out. Those that
/// hold any of the places of `known` are left out.
pub(crate) fn ponds(
    field: &Heightfield,
    land: &Land,
    ground: &Raster,
    flood: &Flood,
    known: &[Basin],
) -> Vec<Basin> {
    let depths = flood.depths(ground);
    let (width, depth) = (land.size.x, |at: &u32| depths.values[*at as usize]);
    let least = LEAST_SAMPLES.max((LEAST_AREA * depths.values.len() as f64) as usize);
    let mut hollows = regions(&depths.values, width, |depth| depth > 0.0);
    hollows.retain(|hollow| {
        let is_shore = |at: &&u32| {
            [1, width as u32]
                .iter()
                .any(|step| depth(&(*at - step)) <= 0.0 || depth(&(*at + step)) <= 0.0)
        };
        let breadth =
            2.0 * hollow.texels.len() as f64 / hollow.texels.iter().filter(is_shore).count() as f64;
        hollow.texels.len() >= least
            && breadth >= LEAST_BREADTH
            && hollow.texels.iter().any(|at| depth(at) > LEAST_DEPTH)
    });
    hollows.sort_by_key(|hollow| std::cmp::Reverse(hollow.texels.len()));
    let fill = |texels: &[u32]| {
        let deepest =
            *texels.iter().max_by(|one, other| depth(one).total_cmp(&depth(other)))? as usize;
        let at = land.position_of(deepest % width, deepest / width);
        let level = land.metres_of(ground.values[deepest] + depths.values[deepest]);
        known.iter().all(|lake| !lake.covers(at)).then_some(())?;
        Lake { at, level: Some(level) }.fill(field).ok()
    };
    hollows
        .iter()
        .filter_map(|hollow| fill(&hollow.texels))
        .take(MOST_PONDS.saturating_sub(known.len()))
        .collect()
}
