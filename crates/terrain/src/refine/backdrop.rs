use std::sync::Arc;

use glam::{DVec2, IVec2};

use super::MOST_DIVISIONS;
use super::blocks::Blocks;
use super::inset::Inset;
use super::tiles::Refined;
use crate::error::require;
use crate::{Error, Surface, Terrain, Tile, TileLayout};

/// The land round a level, to be seen and not exported.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Backdrop {
    /// It has the level's centre, and any spacing.
    pub ground: Terrain,
    /// The [anchor](super::Refinement::anchor) with which it is refined. Without one it is only interpolated.
    pub anchor: Option<IVec2>,
}

impl Backdrop {
    /// One that is not refined.
    pub fn new(ground: Terrain) -> Self {
        Self { ground, anchor: None }
    }

    /// `level` in its midst, on the level's grid with a [margin](crate::Grid::with_margin) of whole tiles.
    /// The level's rim is brought to meet it. About `budget` bytes of tiles are kept.
    pub fn around(&self, level: &Terrain, budget: u64) -> Result<Terrain, Error> {
        let (own, wide) = (level.grid(), self.ground.grid());
        let is_within = (wide.cell_size() / own.cell_size()).max_element() <= MOST_DIVISIONS;
        require(is_within, "backdrop", "at most 4096 times as coarse as the level")?;
        let cells = ((wide.extent() - own.extent()) / (2.0 * own.cell_size())).max(DVec2::ZERO);
        let tiles = (cells / f64::from(Tile::CELLS)).ceil().min(DVec2::splat(15_000.0));
        let margin = tiles.as_uvec2() * Tile::CELLS;
        let source = Refined {
            layout: TileLayout { grid: own.with_margin(margin)?, ..level.layout() },
            blocks: Blocks::new(
                self.ground.clone(),
                self.anchor.unwrap_or_default(),
                budget - budget / 3,
            ),
            steps: Vec::new(),
            invents: self.anchor.is_some(),
            inset: Some(Inset { level: level.clone(), first: margin }),
        };
        Terrain::paged(Arc::new(source), budget / 3)
    }
}
