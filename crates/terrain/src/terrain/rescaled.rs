use std::any::Any;
use std::sync::Arc;

use glam::DVec2;

use crate::error::{require, require_offset};
use crate::{Error, Grid, Surface, Terrain, Tile, TileFault, TileId, TileLayout, TileSource};

impl Terrain {
    /// The same samples `cell` metres apart, each multiplied by `scale` and raised by `offset`
    /// metres. Tiles are changed as they are paged in, and `budget` bytes of them are kept.
    pub fn rescaled(
        &self,
        cell: DVec2,
        scale: f64,
        offset: f64,
        budget: u64,
    ) -> Result<Self, Error> {
        require_offset(scale, "height_scale")?;
        require_offset(offset, "height_offset")?;
        let own = self.grid().without_margin();
        let grid =
            Grid::paged(own.columns(), own.rows(), cell)?.with_margin(self.grid().margin())?;
        let layout = TileLayout { grid, ..self.layout() };
        let source = Rescaled { original: self.clone(), layout, scale, offset };
        let floor = self.empty_floor().map(|floor| source.moved(floor));
        self.altered(source, floor, budget)
    }

    /// By which its heights are [exaggerated](Terrain::exaggerated); 1 if they are true.
    pub fn exaggeration(&self) -> f64 {
        self.exaggeration.into()
    }

    /// Its heights multiplied by `factor`, but with rules such as a layer's `slope` and `altitude`
    /// still measured on the true ground. `budget` is as for [`Terrain::rescaled`].
    pub fn exaggerated(&self, factor: f64, budget: u64) -> Result<Self, Error> {
        require((1e-6..=1e6).contains(&factor), "exaggerate", "from 0.000001 to 1,000,000")?;
        let mut terrain = self.rescaled(self.grid().cell_size(), factor, 0.0, budget)?;
        terrain.exaggeration = self.exaggeration * factor as f32;
        Ok(terrain)
    }
}

struct Rescaled {
    original: Terrain,
    layout: TileLayout,
    scale: f64,
    offset: f64,
}

impl Rescaled {
    fn moved(&self, height: f32) -> f32 {
        (f64::from(height) * self.scale + self.offset) as f32
    }
}

impl TileSource for Rescaled {
    fn layout(&self) -> TileLayout {
        self.layout
    }

    fn generator(&self) -> Option<&dyn Any> {
        self.original.generator()
    }

    fn load(&self, id: TileId) -> Result<Arc<Tile>, TileFault> {
        let mut parts = self.original.sound_tile(id)?.to_parts();
        parts.heights.iter_mut().for_each(|height| *height = self.moved(*height));
        for node in parts.nodes.iter_mut().filter(|node| !node.is_empty()) {
            let [a, b] = [node.lowest, node.highest].map(|height| self.moved(height));
            (node.lowest, node.highest) = (a.min(b), a.max(b));
            node.error *= self.scale.abs() as f32;
        }
        let tile = Tile::from_parts(&self.layout, id, parts);
        tile.map(Arc::new).map_err(|error| TileFault::new(id, format!("cannot be scaled: {error}")))
    }
}
