//! What passes record with. All that they draw has been prepared, and they can change none of it.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use bytemuck::Pod;
use foldhash::HashMap;
use tarnfall_gpu::{
    Attachment, Bindings, Buffer, BufferSlice, ComputePipeline, Device, Draw, Encoder, Extent,
    Format, Image, ImageDesc, ImageLayer, Load, Pass, Pipeline, PipelineDesc,
};

use crate::cache::{Cache, Derived, PipelineKey};
use crate::ground::GroundResources;
use crate::instances::Instances;
use crate::shader::shared::TABLE_WIDTH;
use crate::targets::{Scratch, Target};
use crate::{Error, Landscape};

/// Of one draw of a full-screen shader.
pub(crate) const MOST_PIXELS: u32 = 1 << 22;

pub(crate) struct Recorder<'a, 'q> {
    pub encoder: &'a mut Encoder<'q>,
    pub landscape: &'a Landscape,
    pub ground: &'a GroundResources,
    pub instances: &'a Instances,
    pub cache: &'a mut Cache,
}

fn pipeline_in(
    known: &mut HashMap<PipelineKey, Pipeline>,
    device: &Device,
    desc: PipelineDesc<'_>,
) -> Result<Pipeline, Error> {
    Ok(match known.entry((desc.name, desc.constants.to_vec())) {
        Entry::Occupied(entry) => entry.get().clone(),
        Entry::Vacant(entry) => entry.insert(Pipeline::new(device, desc)?).clone(),
    })
}

impl Recorder<'_, '_> {
    pub fn pipeline(&mut self, desc: PipelineDesc<'_>) -> Result<Pipeline, Error> {
        pipeline_in(&mut self.cache.pipelines, self.encoder.device(), desc)
    }

    /// One that is made again when the ground's material has other shaders.
    pub fn material_pipeline(&mut self, desc: PipelineDesc<'_>) -> Result<Pipeline, Error> {
        pipeline_in(&mut self.cache.material_pipelines, self.encoder.device(), desc)
    }

    pub fn compute_pipeline(
        &mut self,
        name: &'static str,
        code: &[u8],
        constants: &[u32],
    ) -> Result<ComputePipeline, Error> {
        let device = self.encoder.device();
        Ok(match self.cache.compute_pipelines.entry((name, constants.to_vec())) {
            Entry::Occupied(entry) => entry.get().clone(),
            Entry::Vacant(entry) => {
                entry.insert(ComputePipeline::new(device, name, code, constants)?).clone()
            }
        })
    }

    /// It is made again if it was last of another kind or size.
    pub fn target(&mut self, target: Target, desc: ImageDesc) -> Result<Image, Error> {
        // The old image goes first, so that the two never take memory together.
        let kept = self.cache.targets.remove(&target).filter(|image| *image.desc() == desc);
        let image = kept.map_or_else(|| Image::new(self.encoder.device(), desc), Ok)?;
        self.cache.targets.insert(target, image.clone());
        Ok(image)
    }

    /// With at least so many `bytes`.
    pub fn scratch(&mut self, scratch: Scratch, bytes: u64) -> Result<Buffer, Error> {
        let kept = self.cache.scratch.remove(&scratch).filter(|buffer| buffer.bytes() >= bytes);
        let device = self.encoder.device();
        let roomy = bytes.next_power_of_two().min(device.info().max_storage_bytes).max(bytes);
        let buffer = kept.map_or_else(|| Buffer::new(device, roomy), Ok)?;
        self.cache.scratch.insert(scratch, buffer.clone());
        Ok(buffer)
    }

    pub fn derived<T: Derived>(&mut self) -> Result<Arc<T>, Error> {
        self.cache.derived(self.encoder, self.landscape)
    }

    pub fn upload<T: Pod>(&mut self, data: &[T]) -> Result<BufferSlice, Error> {
        Ok(self.encoder.upload(data)?)
    }

    /// A long array in an image, row after row; see `lib/table.glsl`.
    pub fn table<T: Pod>(
        &mut self,
        target: Target,
        format: Format,
        values: &[T],
    ) -> Result<Image, Error> {
        let mut bytes: Vec<u8> = bytemuck::cast_slice(values).to_vec();
        // Rounded up, so that a length that wavers does not make a new image every frame.
        let texels = (bytes.len() / format.texel_bytes()).max(1) as u32;
        let texels = texels.next_multiple_of((texels.next_power_of_two() / 8).max(1));
        let extent = Extent::new(texels.min(TABLE_WIDTH), texels.div_ceil(TABLE_WIDTH));
        bytes.resize(extent.area() * format.texel_bytes(), 0);
        let image = self.target(target, ImageDesc::texture(format, extent))?;
        self.encoder.write_image(&image.layer(0), 0, &bytes)?;
        Ok(image)
    }

    /// One triangle over the whole target.
    pub fn fullscreen(
        &mut self,
        desc: PipelineDesc<'_>,
        bindings: Bindings,
    ) -> Result<Draw, Error> {
        let mut draw = Draw::new(&self.pipeline(desc.pixel_bound())?, bindings, 3);
        draw.most_pixels = MOST_PIXELS;
        Ok(draw)
    }

    /// `count` quads of four vertices. Unlike instancing, this is fast on every device.
    pub fn quads(
        &mut self,
        desc: PipelineDesc<'_>,
        bindings: Bindings,
        count: u32,
    ) -> Result<Draw, Error> {
        let pipeline = self.pipeline(desc)?;
        Ok(Draw::new(&pipeline, bindings, 6 * count).indexed(&self.quad_indices(count)?))
    }

    /// For at least `count` quads.
    pub fn quad_indices(&mut self, count: u32) -> Result<Buffer, Error> {
        if let Some((_, indices)) =
            self.cache.quads.as_ref().filter(|(capacity, _)| count <= *capacity)
        {
            return Ok(indices.clone());
        }
        let capacity = count.next_power_of_two();
        let quad = |index: u32| [0, 1, 2, 2, 1, 3].map(|corner| 4 * index + corner);
        let buffer = self.encoder.create_buffer(&Vec::from_iter((0..capacity).map(quad)))?;
        Ok(self.cache.quads.insert((capacity, buffer)).1.clone())
    }

    /// A pass with one colour target and no depth.
    pub fn filter(
        &mut self,
        name: &str,
        target: &ImageLayer,
        load: Load,
        draw: Draw,
    ) -> Result<(), Error> {
        let colors = &[Attachment { target, load }];
        Ok(self.encoder.pass(Pass { name, colors, depth: None, draws: &[draw], area: None })?)
    }
}
