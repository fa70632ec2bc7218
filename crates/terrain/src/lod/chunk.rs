use std::ops::Range;

use glam::{IVec2, UVec2};

use crate::error::{Error, require};
use crate::{Terrain, Tile, TileId};

/// The smallest and largest batch, in vertices on a side.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct BatchSizes {
    min: u32,
    max: u32,
}

impl BatchSizes {
    /// Each is 2ⁿ+1, from 3 to 257. Small batches follow the ground's roughness more closely;
    /// large ones cost fewer instances and skirts. The default is 9 and 17.
    pub fn new(min: u32, max: u32) -> Result<Self, Error> {
        for (size, name) in [(min, "min_batch"), (max, "max_batch")] {
            let valid = (3..=Tile::CELLS + 1).contains(&size) && (size - 1).is_power_of_two();
            require(valid, name, "3, 5, 9, 17, 33, 65, 129 or 257")?;
        }
        require(min <= max, "min_batch", "no larger than `max_batch`")?;
        Ok(Self { min, max })
    }

    /// Vertices on a side of the smallest batch.
    pub fn smallest(self) -> u32 {
        self.min
    }

    /// Vertices on a side of the largest batch.
    pub fn largest(self) -> u32 {
        self.max
    }

    /// Grid cells on a side of a node at `level`.
    pub(super) fn extent(self, level: u32) -> u32 {
        ((self.min - 1) << level).max(self.max - 1)
    }
}

impl Default for BatchSizes {
    fn default() -> Self {
        Self { min: 9, max: 17 }
    }
}

/// An edge of a [`Chunk`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Side {
    North,
    West,
    South,
    East,
}

impl Side {
    /// In the order of their skirts in [`chunk_indices`].
    pub const ALL: [Self; 4] = [Self::North, Self::West, Self::South, Self::East];

    pub(super) fn outward(self) -> IVec2 {
        [IVec2::NEG_Y, IVec2::NEG_X, IVec2::Y, IVec2::X][self as usize]
    }
}

/// One batch to draw: a square lattice of vertices with a skirt.
///
/// A chunk on the east or south edge may overhang the grid; clip it there.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Chunk {
    /// The (column, row) of the grid sample at its north-west corner.
    pub origin: UVec2,
    /// Its vertices are 2^`level` samples apart.
    pub level: u32,
    /// Cells of its own lattice on a side.
    pub cells: u32,
    /// From 0, its own shape, to 1, the shape of the next coarser level.
    pub morph: f32,
    /// Metres that its skirt must hang to close any crack.
    pub skirt_depth: f32,
    pub(super) skirts: [bool; 4],
    /// The tile that holds its heights and normals.
    pub tile: TileId,
    /// Metres from the eye to its bounding box.
    pub distance: f64,
}

impl Chunk {
    /// Whether a crack could show at `side` from the eye. The other sides' skirts may be left out.
    pub fn needs_skirt(&self, side: Side) -> bool {
        self.skirts[side as usize]
    }

    /// Triangles in its surface and in the skirts that it needs.
    pub fn triangle_count(&self) -> u32 {
        2 * self.cells * (self.cells + self.skirts.map(u32::from).iter().sum::<u32>())
    }

    /// The morphed height in metres of the vertex at (column, row) of its own lattice.
    pub fn vertex_height(&self, terrain: &Terrain, vertex: UVec2) -> Option<f32> {
        let tile = terrain.tile(self.tile)?;
        let corner = (self.origin.checked_sub(self.tile.origin())? >> self.tile.level).as_ivec2();
        let step = 1 << self.level.checked_sub(self.tile.level)?;
        let height = |vertex: IVec2| tile.height(corner + vertex * step);
        (vertex.max_element() <= self.cells).then(|| {
            let vertex = vertex.as_ivec2();
            // An odd vertex lies midway along an edge or the diagonal of a coarser cell.
            let along = IVec2::new(vertex.x & 1, -(vertex.y & 1));
            let coarse = (height(vertex + along) + height(vertex - along)) / 2.0;
            height(vertex) + (coarse - height(vertex)) * self.morph
        })
    }
}

/// The triangle list shared by all chunks of `cells` (at most 256) on a side, skirt included.
///
/// With `side = cells + 1`, index `row * side + column` is a surface vertex, and that index plus
/// `side²` is the foot of the skirt below it. Triangles wind counter-clockwise from outside.
pub fn chunk_indices(cells: u32) -> Vec<u32> {
    let cells = cells.min(Tile::CELLS);
    let side = cells + 1;
    let at = |column: u32, row: u32| row * side + column;
    let mut indices = Vec::new();
    for row in 0..cells {
        for column in 0..cells {
            let (nw, sw) = (at(column, row), at(column, row + 1));
            indices.extend([nw, sw, nw + 1, nw + 1, sw, sw + 1]);
        }
    }
    for (edge, step) in Side::ALL.into_iter().flat_map(|edge| (0..cells).map(move |at| (edge, at)))
    {
        let [left, right] = match edge {
            Side::North => [at(step + 1, 0), at(step, 0)],
            Side::West => [at(0, step), at(0, step + 1)],
            Side::South => [at(step, cells), at(step + 1, cells)],
            Side::East => [at(cells, step + 1), at(cells, step)],
        };
        let (left_foot, right_foot) = (left + side * side, right + side * side);
        indices.extend([left, left_foot, right, right, left_foot, right_foot]);
    }
    indices
}

/// Where in [`chunk_indices`] the skirt of one `side` lies, or for `None` the surface.
pub fn chunk_index_range(cells: u32, side: Option<Side>) -> Range<u32> {
    let cells = cells.min(Tile::CELLS);
    let rows = side.map_or(0..cells, |side| cells + side as u32..cells + side as u32 + 1);
    6 * cells * rows.start..6 * cells * rows.end
}
