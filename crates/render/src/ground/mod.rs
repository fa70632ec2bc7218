//! The terrain on the device: its tiles, its material and the indices of its chunks.

mod batches;

use tarnfall_gpu::{DepthTest, Device, Encoder, Pipeline, PipelineDesc, Primitive};
use tarnfall_landscape::bake::Recipe;

use crate::materials::DeviceMaterial;
use crate::recorder::{Change, Pipelines};
use crate::shader::spirv;
use crate::tiles::TilePool;
use crate::{Error, Landscape};
use batches::Batches;

pub(crate) struct GroundResources {
    pub pool: TilePool,
    pub material: DeviceMaterial,
    pub batches: Batches,
    /// Of the material's modules.
    pipelines: Pipelines,
}

impl GroundResources {
    pub fn new(encoder: &mut Encoder<'_>, landscape: &Landscape) -> Result<Self, Error> {
        Ok(Self {
            material: DeviceMaterial::new(encoder, landscape)?,
            pool: TilePool::new(encoder, Recipe::new(landscape), landscape.tile_memory)?,
            batches: Batches::new(encoder, landscape.terrain.batch_sizes())?,
            pipelines: Pipelines::default(),
        })
    }

    pub fn follow(&mut self, encoder: &mut Encoder<'_>, change: &Change<'_>) -> Result<(), Error> {
        let &Change { old, new, heights } = change;
        let is_version = new.terrain.changes_from(&old.terrain).is_some();
        if !is_version || new.material != old.material || new.water_level() != old.water_level() {
            let material = DeviceMaterial::new(encoder, new)?;
            if material.modules != self.material.modules {
                self.pipelines = Pipelines::default();
            }
            self.material = material;
        }
        let recipe = self.pool.recipe().following(new);
        // Tiles that are all in memory can take the place of another terrain's at once.
        let is_at_hand = is_version || new.terrain.is_held_whole();
        if is_at_hand && self.pool.suits(&recipe) && new.tile_memory == old.tile_memory {
            return self.pool.follow(encoder, recipe, heights);
        }
        self.batches = Batches::new(encoder, new.terrain.batch_sizes())?;
        self.pool = TilePool::new(encoder, Recipe::new(new), new.tile_memory)?;
        Ok(())
    }

    /// One that shades the chunks' triangles.
    pub fn direct(&mut self, device: &Device, constants: &[u32]) -> Result<Pipeline, Error> {
        let desc =
            PipelineDesc::new("terrain", spirv!("terrain.vert"), &self.material.modules.direct);
        self.pipelines.get(device, desc.depth(DepthTest::Opaque).constants(constants))
    }

    /// One that shades blocks of pixels, with the material's `module` for that.
    pub fn resolving(
        &mut self,
        device: &Device,
        module: &[u8],
        constants: &[u32],
    ) -> Result<Pipeline, Error> {
        let desc = PipelineDesc::new("ground", spirv!("ground.vert"), module)
            .primitive(Primitive::Squares);
        self.pipelines.get(device, desc.pixel_bound().depth(DepthTest::Behind).constants(constants))
    }
}
