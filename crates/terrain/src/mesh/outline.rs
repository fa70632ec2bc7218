//! Where the cells that have data end.

use glam::{IVec2, UVec2};
use rayon::prelude::*;

use crate::{Heightfield, Surface};

/// Whether the cell is on the grid and all its corners have data.
pub(super) fn is_ground(field: &Heightfield, cell: IVec2) -> bool {
    cell.min_element() >= 0 && field.has_cell(cell.as_uvec2())
}

/// Whether a triangle that crosses no outline lies on the ground.
pub(super) fn covers_ground(field: &Heightfield, [a, b, c]: [IVec2; 3]) -> bool {
    is_ground(field, (a + b + c) / 3)
}

/// The samples that touch both ground and no-data.
///
/// Neighbours along an outline are one cell apart, so the circle on their edge holds no other
/// sample and every Delaunay triangulation has that edge. No constraints are needed.
pub(super) fn samples(field: &Heightfield) -> Vec<UVec2> {
    let grid = field.grid();
    if field.heights().iter().fold(true, |all, height| all & height.is_finite()) {
        return Vec::new();
    }
    let last = grid.cells().as_ivec2() - 1;
    let is_on_outline = move |at: &UVec2| {
        let cells = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE]
            .map(|back| is_ground(field, (at.as_ivec2() - back).clamp(IVec2::ZERO, last)));
        cells.contains(&true) && cells.contains(&false)
    };
    let row = |row: u32| {
        (0..grid.columns()).map(move |column| UVec2::new(column, row)).filter(is_on_outline)
    };
    (0..grid.rows()).into_par_iter().flat_map_iter(row).collect()
}
