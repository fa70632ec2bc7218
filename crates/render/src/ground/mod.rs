//! The terrain on the device: its tiles, its material and the indices of its chunks.

mod batches;

use tarnfall_gpu::Encoder;
use tarnfall_landscape::bake::Recipe;

use crate::change::Change;
use crate::materials::DeviceMaterial;
use crate::tiles::TilePool;
use crate::{Error, Landscape};
use batches::Batches;

pub(crate) struct GroundResources {
    pub pool: TilePool,
    pub material: DeviceMaterial,
    pub batches: Batches,
}

impl GroundResources {
    pub fn new(encoder: &mut Encoder<'_>, landscape: &Landscape) -> Result<Self, Error> {
        Ok(Self {
            material: DeviceMaterial::new(encoder, landscape)?,
            pool: TilePool::new(encoder, Recipe::new(landscape), landscape.tile_memory)?,
            batches: Batches::new(encoder, landscape.terrain.batch_sizes())?,
        })
    }

    /// Returns whether the material has other shaders now.
    pub fn follow(
        &mut self,
        encoder: &mut Encoder<'_>,
        change: &Change<'_>,
    ) -> Result<bool, Error> {
        let mut has_other_shaders = false;
        let &Change { old, new, heights } = change;
        let is_version = new.terrain.changes_from(&old.terrain).is_some();
        if !is_version || new.material != old.material || new.water_level() != old.water_level() {
            let material = DeviceMaterial::new(encoder, new)?;
            has_other_shaders = material.modules != self.material.modules;
            self.material = material;
        }
        let recipe = self.pool.recipe().following(new);
        // Tiles that are all in memory can take the place of another terrain's at once.
        let is_at_hand = is_version || new.terrain.is_held_whole();
        if is_at_hand && self.pool.suits(&recipe) && new.tile_memory == old.tile_memory {
            return self.pool.follow(encoder, recipe, heights).map(|()| has_other_shaders);
        }
        self.batches = Batches::new(encoder, new.terrain.batch_sizes())?;
        self.pool = TilePool::new(encoder, Recipe::new(new), new.tile_memory)?;
        Ok(has_other_shaders)
    }
}
