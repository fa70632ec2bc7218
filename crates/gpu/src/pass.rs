//! A render pass as data, and how it is recorded.

use std::ops::Range;

use ash::vk;

use crate::barrier::Usage;
use crate::bindings::Binding;
use crate::encoder::ImageUse;
use crate::error::require;
use crate::pipeline::TargetFormats;
use crate::reflect::Slot;
use crate::{
    Bindings, Buffer, Cull, DepthTest, Encoder, Error, Format, Image, ImageLayer, Pipeline, Rect,
};

/// Lavapipe sets a pass's triangles up on one thread, while the others wait for it to end. A
/// timestamp sets them to work on what there is, so it gets one after this many elements.
const BURST: u32 = 3 * 30_000;

/// What a target holds when its pass begins.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Load {
    /// What was drawn before.
    Keep,
    /// Zero, which for depth is infinitely far.
    Clear,
    /// Anything: the pass writes every pixel that matters.
    Discard,
}

/// A layer that a pass draws into.
#[derive(Clone, Copy)]
pub struct Attachment<'a> {
    /// The layer; its image was made with [`crate::ImageDesc::target`].
    pub target: &'a ImageLayer,
    /// What it starts with.
    pub load: Load,
}

/// A run of vertices, or of indices if the draw has them, drawn for a run of instances.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DrawCall {
    /// The vertices or indices.
    pub elements: Range<u32>,
    /// The instances.
    pub instances: Range<u32>,
}

impl DrawCall {
    /// The same triangles in order, in calls of about `most` elements in all.
    fn parts(&self, most: u32) -> impl Iterator<Item = Self> {
        let (Range { start, end }, instances) = (self.elements.clone(), self.instances.clone());
        let copies = (most / (self.elements.len() as u32).max(1)).max(1);
        instances.clone().step_by(copies as usize).flat_map(move |first| {
            let instances = first..first.saturating_add(copies).min(instances.end);
            let part = move |at: u32| Self {
                elements: at..at.saturating_add(most).min(end),
                instances: instances.clone(),
            };
            (start..end).step_by(most as usize).map(part)
        })
    }
}

/// Draw calls that share a pipeline and its resources.
#[derive(Clone)]
#[non_exhaustive]
pub struct Draw {
    /// The shaders and fixed state.
    pub pipeline: Pipeline,
    /// At least the resources that the shaders use.
    pub bindings: Bindings,
    /// 32-bit indices, if the calls are indexed.
    pub indices: Option<Buffer>,
    /// Drawn in order.
    pub calls: Vec<DrawCall>,
    /// The faces to drop.
    pub cull: Cull,
}

impl Draw {
    /// One instance of `count` vertices.
    pub fn new(pipeline: &Pipeline, bindings: Bindings, count: u32) -> Self {
        Self {
            pipeline: pipeline.clone(),
            bindings,
            indices: None,
            calls: vec![DrawCall { elements: 0..count, instances: 0..1 }],
            cull: Cull::Nothing,
        }
    }

    /// The same, counting `indices` in place of vertices.
    pub fn indexed(self, indices: &Buffer) -> Self {
        Self { indices: Some(indices.clone()), ..self }
    }

    fn binding(&self, slot: &Slot) -> Result<&Binding, Error> {
        self.bindings.get(&slot.name).filter(|it| it.suits(slot)).ok_or_else(|| Error::Shader {
            name: self.pipeline.0.name,
            problem: format!(
                "nothing of the right kind, shape and filter is bound to `{}`",
                slot.name
            ),
        })
    }
}

/// Draws into targets of one size. Depth that is kept and that no draw writes may also be sampled.
#[derive(Clone, Copy)]
pub struct Pass<'a> {
    /// Its name in [`crate::Queue::pass_times`].
    pub name: &'a str,
    /// At least one, in the order of the shaders' output locations.
    pub colors: &'a [Attachment<'a>],
    /// The depth target, if any.
    pub depth: Option<Attachment<'a>>,
    /// Drawn in order.
    pub draws: &'a [Draw],
    /// The only pixels that are cleared and drawn; all of them if `None`.
    pub area: Option<Rect>,
}

impl Pass<'_> {
    fn depth_usage(&self) -> Usage {
        let clears = self.depth.is_some_and(|depth| depth.load != Load::Keep);
        let writes = self.draws.iter().any(|draw| draw.pipeline.0.depth == DepthTest::Opaque);
        if clears || writes { Usage::DEPTH_TARGET } else { Usage::DEPTH_TEST }
    }

    /// Whether nothing that `image` held before the pass can be seen after it.
    fn fills(&self, image: &Image) -> bool {
        let replaces =
            |it: &Attachment<'_>| it.target.image.0.raw == image.0.raw && it.load != Load::Keep;
        self.area.is_none()
            && image.desc().layers() == 1
            && self.colors.iter().chain(&self.depth).any(replaces)
    }

    fn image_uses(&self) -> Result<Vec<ImageUse<'_>>, Error> {
        let mut uses = Vec::new();
        for Attachment { target, .. } in self.colors {
            uses.push(ImageUse { image: &target.image, usage: Usage::COLOR_TARGET });
        }
        if let Some(Attachment { target, .. }) = self.depth {
            uses.push(ImageUse { image: &target.image, usage: self.depth_usage() });
        }
        for draw in self.draws {
            for slot in &draw.pipeline.0.slots {
                if let Binding::Image(image, _) | Binding::Layer(ImageLayer { image, .. }, _) =
                    draw.binding(slot)?
                {
                    uses.push(ImageUse { image, usage: Usage::sampled(slot.pipeline_stages()) });
                }
            }
        }
        Ok(uses)
    }
}

impl Attachment<'_> {
    fn info(
        &self,
        usage: Usage,
        poisons: bool,
    ) -> Result<vk::RenderingAttachmentInfo<'static>, Error> {
        let poisons = poisons && self.load == Load::Discard && usage == Usage::COLOR_TARGET;
        let float32 = [if poisons { f32::NAN } else { 0.0 }; 4];
        let load = match self.load {
            Load::Keep => vk::AttachmentLoadOp::LOAD,
            Load::Clear => vk::AttachmentLoadOp::CLEAR,
            Load::Discard if poisons => vk::AttachmentLoadOp::CLEAR,
            Load::Discard => vk::AttachmentLoadOp::DONT_CARE,
        };
        let store = match usage {
            Usage::DEPTH_TEST => vk::AttachmentStoreOp::NONE,
            _ => vk::AttachmentStoreOp::STORE,
        };
        Ok(vk::RenderingAttachmentInfo::default()
            .image_view(self.target.view()?)
            .image_layout(usage.layout)
            .clear_value(vk::ClearValue { color: vk::ClearColorValue { float32 } })
            .load_op(load)
            .store_op(store))
    }
}

struct ReadyDraw<'a> {
    draw: &'a Draw,
    pipeline: vk::Pipeline,
    set: vk::DescriptorSet,
}

impl Encoder<'_> {
    /// Records `pass`, after the barriers that its targets and bindings need.
    pub fn pass(&mut self, pass: Pass<'_>) -> Result<(), Error> {
        let first = pass.colors.first().ok_or(Error::Misuse("a pass needs a colour target"))?;
        let extent = first.target.desc().extent;
        let mut targets = pass.colors.iter().chain(&pass.depth);
        require(targets.all(|it| it.target.desc().extent == extent), "targets differ in size")?;
        require(pass.area.is_none_or(|area| area.fits(extent)), "the area must be in the targets")?;
        let formats = TargetFormats {
            colors: pass.colors.iter().map(|color| color.target.desc().format).collect(),
            depth: pass.depth.map(|depth| depth.target.desc().format),
        };
        let roles_fit = !formats.colors.contains(&Format::Depth32Float)
            && formats.depth.is_none_or(|format| format == Format::Depth32Float);
        require(roles_fit, "colour and depth targets are swapped")?;
        let most = self.device().limits().max_color_attachments;
        require(pass.colors.len() <= most as usize, "a pass has too many colour targets")?;
        if pass.draws.iter().any(|draw| !draw.pipeline.0.is_compiled_for(&formats)) {
            // The device can get on with the passes so far while the driver compiles.
            self.send_ahead()?;
        }
        let poisons = self.device().0.instance.validates();
        let colors = pass.colors.iter().map(|&color| {
            // A software device reads before it writes, and so would fault each new page in twice.
            let clears =
                !poisons && color.load == Load::Discard && self.is_new(&color.target.image)?;
            let load = if clears { Load::Clear } else { color.load };
            Attachment { load, ..color }.info(Usage::COLOR_TARGET, poisons)
        });
        let colors = colors.collect::<Result<Vec<_>, _>>()?;
        let depth = pass.depth.map(|depth| depth.info(pass.depth_usage(), poisons)).transpose()?;
        let draws = pass.draws.iter().map(|draw| self.make_ready(draw, &formats));
        let draws = draws.collect::<Result<Vec<_>, _>>()?;
        let uses = pass.image_uses()?;
        for ImageUse { image, .. } in uses.iter().filter(|it| !pass.fills(it.image)) {
            self.define(image)?;
        }
        self.prepare(&uses)?;

        let area = pass.area.map_or(extent.raw().into(), Rect::raw);
        let scissor = if self.is_rehearsal { vk::Rect2D::default() } else { area };
        let viewport = vk::Viewport::default()
            .width(extent.width as f32)
            .height(extent.height as f32)
            .max_depth(1.0);
        let mut info = vk::RenderingInfo::default()
            .render_area(area)
            .layer_count(1)
            .color_attachments(&colors);
        if let Some(depth) = &depth {
            info = info.depth_attachment(depth);
        }
        // SAFETY: the targets were checked and are in their layouts; the draws are ready.
        unsafe {
            self.raw().cmd_begin_rendering(self.commands(), &info);
            self.raw().cmd_set_viewport(self.commands(), 0, &[viewport]);
            self.raw().cmd_set_scissor(self.commands(), 0, &[scissor]);
            self.record(pass.name, &draws);
            self.raw().cmd_end_rendering(self.commands());
        }
        self.recording.mark(pass.name);
        Ok(())
    }

    /// Does all that can fail, so that a pass is never left open.
    fn make_ready<'a>(
        &mut self,
        draw: &'a Draw,
        formats: &TargetFormats,
    ) -> Result<ReadyDraw<'a>, Error> {
        let program = &draw.pipeline.0;
        require(program.device.is(self.device()), "a pipeline is from another device")?;
        self.hold(program.clone());
        if let Some(Buffer(indices)) = &draw.indices {
            let fits = |call: &DrawCall| 4 * u64::from(call.elements.end) <= indices.bytes;
            require(draw.calls.iter().all(fits), "a draw runs past its indices")?;
            require(indices.memory.device.is(self.device()), "indices are from another device")?;
            self.hold(indices.memory.clone());
        }
        let set = self.recording.allocate_set(*program.set_layout)?;
        for slot in &program.slots {
            self.write_descriptor(set, slot, draw.binding(slot)?)?;
        }
        Ok(ReadyDraw { draw, pipeline: program.compiled_for(formats)?, set })
    }

    fn write_descriptor(
        &mut self,
        set: vk::DescriptorSet,
        slot: &Slot,
        binding: &Binding,
    ) -> Result<(), Error> {
        let write = vk::WriteDescriptorSet::default()
            .dst_set(set)
            .dst_binding(slot.binding)
            .descriptor_type(slot.kind);
        let device = self.device().clone();
        let sampled = |image_view: vk::ImageView, sampler: &crate::Sampler| {
            let image_layout = vk::ImageLayout::READ_ONLY_OPTIMAL;
            [vk::DescriptorImageInfo {
                sampler: device.sampler(*sampler),
                image_view,
                image_layout,
            }]
        };
        let (images, buffers);
        let write = match binding {
            Binding::Image(image, sampler) => {
                images = sampled(image.view(), sampler);
                write.image_info(&images)
            }
            Binding::Layer(layer, sampler) => {
                images = sampled(layer.view()?, sampler);
                write.image_info(&images)
            }
            Binding::Buffer(slice) => {
                let limit = match slot.kind {
                    vk::DescriptorType::UNIFORM_BUFFER => device.limits().max_uniform_buffer_range,
                    _ => device.limits().max_storage_buffer_range,
                };
                if slice.bytes > u64::from(limit) {
                    return Err(Error::Unsupported(format!(
                        "{} bytes of {}",
                        slice.bytes, slot.name
                    )));
                }
                require(slice.memory.device.is(&device), "a buffer is from another device")?;
                self.hold(slice.memory.clone());
                let (buffer, offset, range) = (*slice.memory.raw, slice.offset, slice.bytes);
                buffers = [vk::DescriptorBufferInfo { buffer, offset, range }];
                write.buffer_info(&buffers)
            }
        };
        // SAFETY: the set is new and unbound, and the resource is of the slot's kind.
        unsafe { device.raw().update_descriptor_sets(&[write], &[]) };
        Ok(())
    }

    /// # Safety
    /// A pass with the formats that the draw was made ready for must be open.
    unsafe fn record(&mut self, name: &str, draws: &[ReadyDraw<'_>]) {
        // Lavapipe compiles a shader only when something is drawn with it.
        let (burst, most_parts) = match self.device().0.adapter.is_lavapipe {
            _ if self.is_rehearsal => (3, 1),
            true => (BURST, usize::MAX),
            false => (u32::MAX, usize::MAX),
        };
        let mut unmarked = 0;
        for ready in draws {
            // SAFETY: the pass is open.
            unsafe { self.bind(ready) };
            let parts = ready.draw.calls.iter().flat_map(|call| call.parts(burst));
            for DrawCall { elements, instances } in parts.take(most_parts) {
                let (device, commands) = (self.raw(), self.commands());
                let (count, copies) = (elements.len() as u32, instances.len() as u32);
                // SAFETY: all is bound, and `make_ready` checked the index ranges.
                unsafe {
                    if ready.draw.indices.is_some() {
                        device.cmd_draw_indexed(
                            commands,
                            count,
                            copies,
                            elements.start,
                            0,
                            instances.start,
                        );
                    } else {
                        device.cmd_draw(commands, count, copies, elements.start, instances.start);
                    }
                }
                unmarked += u64::from(count) * u64::from(copies);
                if unmarked >= u64::from(burst) {
                    unmarked = 0;
                    self.recording.mark(name);
                }
            }
        }
    }

    /// # Safety
    /// As for [`Encoder::record`].
    unsafe fn bind(&self, &ReadyDraw { draw, pipeline, set }: &ReadyDraw<'_>) {
        let (device, commands) = (self.raw(), self.commands());
        let graphics = vk::PipelineBindPoint::GRAPHICS;
        let cull = match draw.cull {
            Cull::Nothing => vk::CullModeFlags::NONE,
            Cull::Clockwise => vk::CullModeFlags::BACK,
            Cull::CounterClockwise => vk::CullModeFlags::FRONT,
        };
        // SAFETY: `make_ready` wrote every descriptor, checked the index ranges and holds it all.
        unsafe {
            device.cmd_bind_pipeline(commands, graphics, pipeline);
            device.cmd_bind_descriptor_sets(
                commands,
                graphics,
                *draw.pipeline.0.layout,
                0,
                &[set],
                &[],
            );
            device.cmd_set_cull_mode(commands, cull);
            if let Some(Buffer(indices)) = &draw.indices {
                device.cmd_bind_index_buffer(
                    commands,
                    *indices.memory.raw,
                    0,
                    vk::IndexType::UINT32,
                );
            }
            // Lavapipe 22 inlines the uniforms that a shader branches on. It compiles the shader
            // again for every draw, and leaks over a megabyte each time. It stops for good once
            // it finds nothing to inline, as when a pipeline is bound after its uniforms were.
            if self.device().info().is_software {
                device.cmd_draw(commands, 0, 0, 0, 0);
                device.cmd_bind_pipeline(commands, graphics, pipeline);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_parts_of_a_call_draw_its_elements_in_order() {
        let drawn = |call: DrawCall| {
            call.instances.flat_map(move |copy| call.elements.clone().map(move |at| [copy, at]))
        };
        for (elements, instances) in [(6..18, 2..9), (3..102, 0..3), (0..0, 0..4), (0..6, 1..1)] {
            let call = DrawCall { elements, instances };
            for most in [30, u32::MAX] {
                assert!(call.parts(most).flat_map(drawn).eq(drawn(call.clone())));
                assert!(call.parts(most).all(|it| drawn(it).count() <= most as usize));
            }
        }
    }
}
