//! The ground resampled along the map's own axes.
//!
//! Slopes and shadows are worked out on a terrain's grid. Where a projection turns and stretches that
//! grid, as round a pole or across a continent, they are right only on the map's.

use std::sync::Arc;

use glam::{DVec2, UVec2};
use rayon::prelude::*;
use tarnfall_terrain::{BatchSizes, Grid, Heightfield, Surface, Terrain};

use super::Warp;
use super::relief::Relief;

/// Samples on a side.
const MOST_SIDE: f64 = 4096.0;
/// Samples by which it runs on past the terrain's edge, so that no pixel within that lacks heights.
const FRINGE: f64 = 3.0;
const BAND_ROWS: usize = 32;

/// How a terrain lies on a map that bends it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bend {
    /// How many of its columns go once round the globe, if it has them all.
    pub columns_in_a_turn: Option<f64>,
}

/// `terrain` over a map that is `metres` across, with pixels of `pixel` metres. It is read at `level`.
/// `None` if the map shows none of it.
pub fn resampled(
    terrain: &Terrain,
    to_ground: &Warp,
    bend: Bend,
    (metres, pixel): (DVec2, f64),
    level: i32,
) -> Option<Arc<Terrain>> {
    // Any finer, and the curves between the terrain's samples would show as ripples.
    let finest = terrain.grid().cell_size().max_element().max(pixel);
    let size = (metres / finest).ceil().clamp(DVec2::splat(2.0), DVec2::splat(MOST_SIDE));
    let UVec2 { x: columns, y: rows } = size.as_uvec2();
    let edge = (terrain.grid().extent() + 0.999 * terrain.grid().cell_size()) / 2.0;
    let mut heights = vec![f32::NAN; columns as usize * rows as usize];
    let band_length = BAND_ROWS * columns as usize;
    heights.par_chunks_mut(band_length).enumerate().for_each(|(band, heights)| {
        let place = |index: usize| {
            let sample = UVec2::new(index as u32 % columns, index as u32 / columns);
            let place = to_ground.apply((sample.as_dvec2() + 0.5) / size);
            let is_near = place.abs().cmple(edge + FRINGE * finest).all();
            if is_near { place.clamp(-edge, edge) } else { DVec2::NAN }
        };
        let places = Vec::from_iter((band * band_length..).take(heights.len()).map(place));
        let relief = Relief::around(terrain, places.iter().copied(), level, bend.columns_in_a_turn);
        for (height, place) in heights.iter_mut().zip(places) {
            let spot = relief.as_ref().and_then(|relief| relief.at(place));
            *height = spot.map_or(f32::NAN, |spot| spot.height as f32);
        }
    });
    let field = Heightfield::new(Grid::new(columns, rows, metres / size).ok()?, heights).ok()?;
    Terrain::new(field, BatchSizes::default()).ok().map(Arc::new)
}
