//! Ground that lies in a few pieces, far apart: edits to a terrain that is all holes.

use std::sync::Arc;

use crate::error::{require, require_offset};
use crate::tiles::Samples;
use crate::{
    Error, Map, Terrain, Tile, TileFault, TileId, TileLayout, TileNodes, TileSource, Window, voids,
};

/// Samples round a piece under which its heights run on smoothly, as they do under any hole.
const APRON: i32 = 32;

impl Terrain {
    /// Holes everywhere but in `pieces`, which are heights in metres at level 0, with NaN for no-data.
    /// Time and memory follow the pieces, however large the grid is. `budget` is as for
    /// [`Terrain::paged`].
    pub fn of_pieces(layout: TileLayout, pieces: &[Map<f32>], budget: u64) -> Result<Self, Error> {
        require(pieces.iter().all(|piece| piece.window.level == 0), "pieces", "at level 0")?;
        let lowest = |piece: &Map<f32>| {
            piece.texels.iter().copied().filter(|texel| texel.is_finite()).reduce(f32::min)
        };
        let (pieces, lows): (Vec<_>, Vec<_>) =
            pieces.iter().filter_map(|piece| Some((piece, lowest(piece)?))).unzip();
        let floor = lows.into_iter().reduce(f32::min).ok_or(Error::NoValidSamples)?;
        let mut terrain = Self::empty(layout, floor, budget)?;
        // A hole keeps the heights that were there. One piece's apron may lie over the next piece.
        for piece in &pieces {
            let apron: Window = piece.window.padded(APRON);
            let mut heights = piece.cut(apron, f32::NAN);
            voids::fill(&mut heights, apron.size.x as usize);
            terrain = terrain.with_heights(apron, &heights)?;
            heights.fill(f32::NAN);
            terrain = terrain.with_heights(apron, &heights)?;
        }
        pieces.iter().try_fold(terrain, |all, piece| all.with_heights(piece.window, &piece.texels))
    }

    /// Nothing but holes, over a plane at `floor` metres.
    pub fn empty(layout: TileLayout, floor: f32, budget: u64) -> Result<Self, Error> {
        require_offset(floor.into(), "floor")?;
        Self::paged(Arc::new(Empty { layout, floor }), budget)
    }

    /// The terrain of `source`, which alters this one's tiles. If it leaves empty ones empty, at
    /// `floor` metres, only the others are read.
    pub(super) fn altered(
        &self,
        source: impl TileSource + 'static,
        floor: Option<f32>,
        budget: u64,
    ) -> Result<Self, Error> {
        let terrain = match floor {
            None => Self::paged(Arc::new(source), budget)?,
            Some(floor) => {
                let altered = |id| source.load(id).map(Arc::unwrap_or_clone);
                let tiles = self.edited_tiles().into_iter().map(altered).collect();
                Self::empty(source.layout(), floor, budget)?.with_tiles(tiles)?
            }
        };
        if let Some(swap) = self.swap() {
            terrain.page_to(swap);
        }
        Ok(terrain)
    }
}

struct Empty {
    layout: TileLayout,
    floor: f32,
}

impl TileSource for Empty {
    fn layout(&self) -> TileLayout {
        self.layout
    }

    fn load(&self, id: TileId) -> Result<Arc<Tile>, TileFault> {
        let [samples, cells] = [Tile::SIDE, Tile::SIDE - 1].map(|side| side.pow(2) as usize);
        let samples = Samples {
            heights: vec![self.floor; samples],
            sample_has_data: vec![false; samples],
            cell_has_data: vec![false; cells],
        };
        // The root gives the terrain its bounds.
        let nodes = match id == self.layout.root() {
            true => TileNodes::measured(&self.layout, id, &samples.heights, true),
            false => TileNodes::empty(&self.layout, id),
        };
        Ok(Arc::new(Tile::new(&self.layout, id, samples, nodes)))
    }

    fn empty_floor(&self) -> Option<f32> {
        Some(self.floor)
    }
}
