//! Carries erosion from a coarse grid to the full one, adding a finer order of valleys at each.

use glam::USizeVec2;

use super::LEAST_SIDE;
use super::land::{Land, Stream};
use super::progress::Progress;
use super::raster::Raster;
use super::streams::{self, Effort};
use crate::Error;

/// About how many cells of a level lie between the valleys cut on it.
const CELLS_PER_VALLEY: f64 = 4.0;
/// The share of the ground's own small detail that gives way to gullies.
const DETAIL_LOST: f32 = 0.4;
/// The most cells that a coarser level's valleys are bent by, which takes them off its lattice.
const WARP_CELLS: f32 = 1.8;

/// The `original` ground, with valleys up to about `spacing` metres apart.
pub(super) fn cut(
    land: &Land,
    original: &Raster,
    spacing: f64,
    progress: &mut Progress,
) -> Result<Raster, Error> {
    let halved = |finer: &Raster| {
        let size = finer.size / 2 + 1;
        let fits = land.cell(size) * CELLS_PER_VALLEY <= spacing * std::f64::consts::SQRT_2;
        (fits && size.min_element() >= LEAST_SIDE).then(|| finer.halved())
    };
    let coarser: Vec<Raster> = std::iter::successors(halved(original), halved).collect();
    let pyramid: Vec<&Raster> = coarser.iter().rev().chain([original]).collect();
    let effort = |index: usize| Effort::new(land, index, pyramid.len() - 1 - index);
    let work = |index: usize| (pyramid[index].values.len() * (effort(index).rounds + 3)) as f32;
    let all_work: f32 = (0..pyramid.len()).map(work).sum();

    let mut ground = pyramid[0].clone();
    let mut silted = Raster::filled(ground.size, 0.0);
    let mut work_done = 0.0;
    for (index, level) in pyramid.iter().enumerate() {
        if index > 0 {
            (ground, silted) = refined(land, ground, &silted, pyramid[index - 1], level)?;
        }
        work_done += work(index);
        let mut progress = progress.until(work_done / all_work);
        streams::incise(land, &mut ground, &mut silted, effort(index), &mut progress)?;
    }
    Ok(ground)
}

/// Moves the eroded `ground` and the depth of its `silted` hollows from the `coarse` original's
/// grid to the `fine` one's, whose detail it takes on.
fn refined(
    land: &Land,
    ground: Raster,
    silted: &Raster,
    coarse: &Raster,
    fine: &Raster,
) -> Result<(Raster, Raster), Error> {
    let size = fine.size;
    // Silt fits the hollow it lies in, so it is not warped.
    let worn = ground
        .combined(coarse, |new, old| new - old)
        .combined(silted, |change, silt| change - silt);
    let worn = worn.resized(size).warped(&warp(land, size)?);
    let silted = silted.resized(size);
    let kept = 1.0 - DETAIL_LOST * land.vigour;
    let lost = coarse.resized(size).combined(fine, |smooth, fine| fine - smooth).combined(
        &silted,
        |detail, silt| {
            let showing = detail * detail / (detail * detail + 9.0 * silt * silt + 1e-18);
            detail * (1.0 - kept * showing)
        },
    );
    let sea = land.sea;
    let ground =
        (worn.combined(&silted, |worn, silt| worn + silt))
            .combined(&lost, |change, lost| change - lost)
            .combined(fine, |change, old| {
                if old > sea { (old + change).max(sea + (old - sea) * 0.05) } else { sea }
            });
    Ok((ground, silted))
}

fn warp(land: &Land, size: USizeVec2) -> Result<[Raster; 2], Error> {
    let cells = if size == land.size { 0.6 * WARP_CELLS } else { WARP_CELLS };
    let shifts =
        |stream| land.noise(size, stream, 14.0, 2).map(|it| it.mapped(|noise| noise * cells));
    Ok([shifts(Stream::WarpX)?, shifts(Stream::WarpZ)?])
}
