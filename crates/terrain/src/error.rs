use crate::TileId;

/// Why a terrain could not be built or shaped.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The grid has fewer than two samples on a side, or more than the limits allow.
    #[error(
        "a {columns} × {rows} grid is out of range: each side needs 2 to 131073 samples, and the \
         whole at most 16385 × 16385"
    )]
    GridSize {
        /// Samples from west to east.
        columns: u32,
        /// Samples from north to south.
        rows: u32,
    },
    /// The heights given do not fill the grid.
    #[error("the grid has {expected} samples but {found} heights were given")]
    SampleCount {
        /// Samples in the grid.
        expected: usize,
        /// Heights given.
        found: usize,
    },
    /// A parameter lies outside its range.
    #[error("`{name}` must be {requirement}")]
    Parameter {
        /// The parameter's name.
        name: &'static str,
        /// The values it accepts.
        requirement: &'static str,
    },
    /// A road is far too short to join its ends within its grade.
    #[error(
        "the road rises {rise:.0} m in {length:.0} m, which is too steep; lengthen it with bends, \
         or set `max_grade` to {:.2}",
        1.05 * rise / length + 0.005
    )]
    TooSteep {
        /// Metres between the heights of its ends.
        rise: f64,
        /// In metres.
        length: f64,
    },
    /// A lake has nothing to fill.
    #[error(transparent)]
    Lake(#[from] NoHollow),
    /// The caller stopped the work.
    #[error("the work was cancelled")]
    Cancelled,
    /// A mesh was asked for with fewer triangles than its outline takes.
    #[error("the outline of the data alone needs {needed} triangles")]
    TooFewTriangles {
        /// The fewest that would do.
        needed: usize,
    },
    /// Not one sample has a height.
    #[error("every sample is no-data, so there is no terrain")]
    NoValidSamples,
    /// A tile that is needed as it was stored could not be had.
    #[error(transparent)]
    Tile(#[from] TileFault),
}

/// Why a [`Lake`](crate::Lake) cannot be filled.
#[derive(Debug, Clone, Copy, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum NoHollow {
    /// Its place is off the grid, or on no-data.
    #[error("there is no ground there; move the lake")]
    NoGround,
    /// Water would run off from its place.
    #[error(
        "there is no hollow there, so water would run off; move the lake, or dig a hollow for it"
    )]
    Drains,
    /// Its level is no higher than the ground, whose lowest height nearby is given in metres.
    #[error(
        "the hollow's floor is at {0:.2} m, so a lake at this level would be dry; raise the level"
    )]
    Dry(f64),
    /// The search gave up.
    #[error("the hollow is over 8,000 samples across; give the lake a lower `level`")]
    TooLarge,
}

/// Why a tile could not be loaded.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("tile {tile} (level/column/row) {cause}")]
#[non_exhaustive]
pub struct TileFault {
    /// Which.
    pub tile: TileId,
    /// What is wrong, worded to follow its name: "fails its checksum".
    pub cause: String,
}

impl TileFault {
    /// `cause` is worded to follow the tile's name.
    pub fn new(tile: TileId, cause: impl ToString) -> Self {
        Self { tile, cause: cause.to_string() }
    }
}

pub(crate) fn require(
    holds: bool,
    name: &'static str,
    requirement: &'static str,
) -> Result<(), Error> {
    holds.then_some(()).ok_or(Error::Parameter { name, requirement })
}

pub(crate) fn require_length(metres: f64, name: &'static str) -> Result<(), Error> {
    require((1e-6..=1e9).contains(&metres), name, "from 1e-6 to 1e9 m")
}

pub(crate) fn require_offset(metres: f64, name: &'static str) -> Result<(), Error> {
    require(metres.abs() <= 1e9, name, "a number within ±1e9 m")
}
