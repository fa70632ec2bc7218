use glam::{DVec2, DVec3, UVec2};

use crate::error::{Error, require, require_length};

/// Where a terrain's samples stand: a regular lattice centred on the origin, row 0 to the north.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Grid {
    size: UVec2,
    cell: DVec2,
    margin: UVec2,
}

impl Grid {
    /// Most samples on one side of a grid that is held whole.
    pub const MAX_SIDE: u32 = 131_073;
    /// Most samples in a grid that is held whole: 1 GiB of heights. Larger terrains are paged.
    pub const MAX_SAMPLES: u64 = 16_385 * 16_385;
    /// Most samples on one side of a paged grid. Sample coordinates stay exact in `f32`.
    pub const MAX_PAGED_SIDE: u32 = (1 << 23) + 1;

    /// A grid of `columns` × `rows` samples, `cell` metres apart in X and Z, that a
    /// [`Heightfield`](crate::Heightfield) can hold.
    pub fn new(columns: u32, rows: u32, cell: DVec2) -> Result<Self, Error> {
        Self::require_room(columns, rows)?;
        Self::paged(columns, rows, cell)
    }

    /// Fails unless `columns` × `rows` samples can be held whole.
    pub fn require_room(columns: u32, rows: u32) -> Result<(), Error> {
        let sides = 2..=Self::MAX_SIDE;
        let samples = u64::from(columns) * u64::from(rows);
        let fits =
            sides.contains(&columns) && sides.contains(&rows) && samples <= Self::MAX_SAMPLES;
        fits.then_some(()).ok_or(Error::GridSize { columns, rows })
    }

    /// Like [`Grid::new`], but for a terrain that is never in memory all at once.
    pub fn paged(columns: u32, rows: u32, cell: DVec2) -> Result<Self, Error> {
        let sides = 2..=Self::MAX_PAGED_SIDE;
        let fits = sides.contains(&columns) && sides.contains(&rows);
        require(fits, "size", "from 2 to 8388609 samples a side")?;
        require_length(cell.x, "cell_size")?;
        require_length(cell.y, "cell_size")?;
        let size = UVec2::new(columns, rows);
        Ok(Self { size, cell, margin: UVec2::ZERO })
    }

    /// The same with `margin` more cells on each side, as a backdrop. Images that are stretched over the
    /// ground still span only the cells that it had.
    pub fn with_margin(&self, margin: UVec2) -> Result<Self, Error> {
        let size = self.size.saturating_add(margin.saturating_add(margin));
        Ok(Self { margin: self.margin + margin, ..Self::paged(size.x, size.y, self.cell)? })
    }

    /// The cells of backdrop on each side; see [`Grid::with_margin`].
    pub fn margin(&self) -> UVec2 {
        self.margin
    }

    /// The same without that.
    pub fn without_margin(&self) -> Self {
        Self { size: self.size - 2 * self.margin, margin: UVec2::ZERO, ..*self }
    }

    /// Samples from west to east.
    pub fn columns(&self) -> u32 {
        self.size.x
    }

    /// Samples from north to south.
    pub fn rows(&self) -> u32 {
        self.size.y
    }

    /// Cells in X and Z: one fewer than the samples.
    pub fn cells(&self) -> UVec2 {
        self.size - 1
    }

    /// Metres between samples in X and Z.
    pub fn cell_size(&self) -> DVec2 {
        self.cell
    }

    /// Samples in all.
    pub fn sample_count(&self) -> usize {
        self.size.x as usize * self.size.y as usize
    }

    /// Metres from the first sample to the last, in X and Z.
    pub fn extent(&self) -> DVec2 {
        self.cells().as_dvec2() * self.cell
    }

    /// The XZ position in metres of a (column, row), which may be fractional.
    pub fn position_of(&self, sample: DVec2) -> DVec2 {
        (sample - self.cells().as_dvec2() / 2.0) * self.cell
    }

    /// The point in metres of the sample at (column, row), if it stands at `height` metres.
    pub fn point_of(&self, sample: UVec2, height: f32) -> DVec3 {
        let xz = self.position_of(sample.as_dvec2());
        DVec3::new(xz.x, height.into(), xz.y)
    }

    /// The fractional (column, row) at an XZ position in metres.
    pub fn sample_at(&self, position: DVec2) -> DVec2 {
        position / self.cell + self.cells().as_dvec2() / 2.0
    }

    /// A grid of `cells`, each as large as 2^`level` of this one's.
    pub(crate) fn coarsened(&self, level: u32, cells: UVec2) -> Self {
        Self { size: cells + 1, cell: self.cell * f64::from(1 << level), margin: UVec2::ZERO }
    }

    pub(crate) fn x_of(&self, column: usize) -> f64 {
        self.position_of(DVec2::new(column as f64, 0.0)).x
    }

    pub(crate) fn z_of(&self, row: usize) -> f64 {
        self.position_of(DVec2::new(0.0, row as f64)).y
    }
}

/// An axis-aligned box, in metres.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bounds {
    /// The least X, Y and Z.
    pub min: DVec3,
    /// The greatest X, Y and Z.
    pub max: DVec3,
}

impl Bounds {
    /// Metres from `point` to the box; 0 inside it.
    pub fn distance_to(&self, point: DVec3) -> f64 {
        point.distance(point.max(self.min).min(self.max))
    }

    /// The corner that lies furthest along `direction`.
    pub(crate) fn corner_towards(&self, direction: DVec3) -> DVec3 {
        DVec3::select(direction.cmpgt(DVec3::ZERO), self.max, self.min)
    }
}
