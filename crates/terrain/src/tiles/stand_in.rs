//! Tiles made from their relatives, in place of ones that cannot be loaded.

use std::sync::Arc;

use glam::{DVec2, IVec2};

use super::{GroundSample, Samples};
use crate::{Tile, TileFault, TileId, TileLayout, TileSource};

/// Has the shape of its parent.
pub(super) fn from_parent(
    layout: &TileLayout,
    id: TileId,
    parent: &Tile,
    fault: TileFault,
) -> Tile {
    let corner = ((id.origin() - parent.id.origin()) >> id.level).as_dvec2();
    let samples = sampled(|at| parent.interpolated((corner + at.as_dvec2()) / 2.0));
    Tile {
        fault: Some(fault),
        ..Tile::new(layout, id, samples, parent.nodes.inherited(layout, id))
    }
}

/// For the root, which has no parent. Gives `fault` back if its children cannot be had either.
pub(super) fn from_children(source: &dyn TileSource, fault: TileFault) -> Result<Tile, TileFault> {
    let layout = source.layout();
    let children = layout.children(layout.root()).map(|id| source.load(id).ok());
    let Some(children) = children.collect::<Option<Vec<_>>>().filter(|it| !it.is_empty()) else {
        return Err(fault);
    };
    let size = layout.size(layout.root().level - 1).as_ivec2();
    let [cells, border] = [Tile::CELLS, Tile::BORDER].map(|it| it as i32);
    let samples = sampled(|at| {
        let which = (at * 2 / cells).clamp(IVec2::ZERO, size - 1);
        let within = (at * 2 - which * cells).as_dvec2();
        let within =
            within.clamp(DVec2::splat((-border).into()), DVec2::splat((cells + border).into()));
        children[(which.y * size.x + which.x) as usize].interpolated(within)
    });
    let nodes: Vec<Arc<_>> = children.iter().map(|child| child.nodes()).collect();
    Ok(Tile { fault: Some(fault), ..Tile::measured(&layout, layout.root(), samples, &nodes) })
}

fn sampled(ground: impl Fn(IVec2) -> GroundSample) -> Samples {
    let side = Tile::SIDE as usize;
    let place = |index: usize| IVec2::new((index % side) as i32, (index / side) as i32);
    let ground = (0..side * side).map(|index| ground(place(index) - Tile::BORDER as i32));
    let (heights, sample_has_data): (_, Vec<bool>) =
        ground.map(|it| (it.height, it.has_data)).unzip();
    let cells = (0..side * (side - 1)).filter(|index| index % side < side - 1);
    let has_corners =
        |index: usize| [0, 1, side, side + 1].iter().all(|to| sample_has_data[index + to]);
    let mut samples =
        Samples { heights, cell_has_data: cells.map(has_corners).collect(), sample_has_data };
    samples.drop_idle_masks();
    samples
}
