//! A draw as data, and how it is recorded.

use std::ops::Range;

use ash::vk;

use crate::error::require;
use crate::{Bindings, Buffer, Cull, Encoder, Error, Pipeline};

/// A driver resets a device that is busy with one draw for about two seconds. A slow GPU sets up
/// this many vertices in a hundredth of that.
const MOST_VERTICES: u32 = 3 << 20;

/// A run of vertices, or of indices if the draw has them, drawn for a run of instances.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DrawCall {
    /// The vertices or indices.
    pub elements: Range<u32>,
    /// The instances.
    pub instances: Range<u32>,
}

/// Indexed calls that a compute shader has written.
#[derive(Clone)]
pub struct IndirectCalls {
    /// Each is Vulkan's `VkDrawIndexedIndirectCommand`. None may run past the draw's indices.
    pub commands: Buffer,
    /// Those that are drawn, in order.
    pub range: Range<u32>,
}

impl IndirectCalls {
    /// The size of one command.
    pub const BYTES: u64 = size_of::<vk::DrawIndexedIndirectCommand>() as u64;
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
    /// Drawn in order. A long one is sent in parts.
    pub calls: Vec<DrawCall>,
    /// Drawn after those.
    pub indirect: Option<IndirectCalls>,
    /// The faces to drop.
    pub cull: Cull,
    /// For a costly shader over many pixels: it is drawn in bands of at most this many, so that no
    /// part is long enough for a driver's watchdog.
    pub most_pixels: u32,
}

/// A draw for which nothing more can fail.
pub(crate) struct ReadyDraw<'a> {
    pub draw: &'a Draw,
    pub pipeline: vk::Pipeline,
    pub set: vk::DescriptorSet,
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

impl Draw {
    /// One instance of `count` vertices.
    pub fn new(pipeline: &Pipeline, bindings: Bindings, count: u32) -> Self {
        Self {
            pipeline: pipeline.clone(),
            bindings,
            indices: None,
            calls: vec![DrawCall { elements: 0..count, instances: 0..1 }],
            indirect: None,
            cull: Cull::Nothing,
            most_pixels: u32::MAX,
        }
    }

    /// The same, counting `indices` in place of vertices.
    pub fn indexed(self, indices: &Buffer) -> Self {
        Self { indices: Some(indices.clone()), ..self }
    }
}

/// The parts of `area`, each of about `most_pixels`.
fn bands(area: vk::Rect2D, most_pixels: u32) -> impl Iterator<Item = vk::Rect2D> {
    // Whole blocks of rows, since a device shades all of a block that a band touches.
    let rows = (most_pixels / area.extent.width).clamp(16, 1 << 16) / 16 * 16;
    (0..area.extent.height).step_by(rows as usize).map(move |top| vk::Rect2D {
        offset: area.offset.y(area.offset.y + top as i32),
        extent: area.extent.height(rows.min(area.extent.height - top)),
    })
}

impl Encoder<'_> {
    /// Checks the buffers that `draw` names besides its bindings, and keeps them for the submission.
    pub(crate) fn hold_geometry(&mut self, draw: &Draw) -> Result<(), Error> {
        if let Some(Buffer(indices)) = &draw.indices {
            let fits = |call: &DrawCall| 4 * u64::from(call.elements.end) <= indices.bytes;
            require(draw.calls.iter().all(fits), "a draw runs past its indices")?;
            self.hold_buffer(&indices.memory)?;
        }
        if let Some(IndirectCalls { commands: Buffer(commands), range }) = &draw.indirect {
            let fits = u64::from(range.end) * IndirectCalls::BYTES <= commands.bytes;
            require(
                fits && draw.indices.is_some(),
                "indirect calls need their commands and indices",
            )?;
            self.hold_buffer(&commands.memory)?;
        }
        Ok(())
    }

    /// # Safety
    /// A pass over `area`, with the formats that the draw was made ready for, must be open.
    pub(crate) unsafe fn record(&self, area: vk::Rect2D, ready: &ReadyDraw<'_>) {
        let (draw, device, commands) = (ready.draw, self.raw(), self.commands());
        // SAFETY: the pass is open and each band is within it. All is bound, and the ranges of indices and
        // of commands were checked. What a command holds comes from a shader, which this crate trusts.
        unsafe {
            self.bind(ready);
            for band in bands(area, draw.most_pixels) {
                device.cmd_set_scissor(commands, 0, &[band]);
                for call in draw.calls.iter().flat_map(|call| call.parts(MOST_VERTICES)) {
                    self.call(&call, draw.indices.is_some());
                }
                if let Some(IndirectCalls { commands: Buffer(list), range }) = &draw.indirect {
                    for offset in range.clone().map(|index| u64::from(index) * IndirectCalls::BYTES)
                    {
                        device.cmd_draw_indexed_indirect(commands, *list.memory.raw, offset, 1, 0);
                    }
                }
            }
        }
    }

    /// # Safety
    /// A draw is bound, and has the indices that `call` names if it `is_indexed`.
    unsafe fn call(&self, DrawCall { elements, instances }: &DrawCall, is_indexed: bool) {
        let (device, commands) = (self.raw(), self.commands());
        let (count, copies) = (elements.len() as u32, instances.len() as u32);
        // SAFETY: the caller's promise.
        unsafe {
            if is_indexed {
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
    }

    /// # Safety
    /// As for [`Encoder::record`].
    unsafe fn bind(&self, &ReadyDraw { draw, pipeline, set }: &ReadyDraw<'_>) {
        let (device, commands) = (self.raw(), self.commands());
        let (graphics, layout) = (vk::PipelineBindPoint::GRAPHICS, *draw.pipeline.0.layout.raw);
        let cull = match draw.cull {
            Cull::Nothing => vk::CullModeFlags::NONE,
            Cull::Clockwise => vk::CullModeFlags::BACK,
            Cull::CounterClockwise => vk::CullModeFlags::FRONT,
        };
        // SAFETY: every descriptor is written, and the recording holds it all.
        unsafe {
            device.cmd_bind_pipeline(commands, graphics, pipeline);
            device.cmd_bind_descriptor_sets(commands, graphics, layout, 0, &[set], &[]);
            device.cmd_set_cull_mode(commands, cull);
            if let Some(Buffer(indices)) = &draw.indices {
                device.cmd_bind_index_buffer(
                    commands,
                    *indices.memory.raw,
                    0,
                    vk::IndexType::UINT32,
                );
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bands_cover_an_area_once() {
        let area = vk::Rect2D {
            offset: vk::Offset2D { x: 3, y: 7 },
            extent: vk::Extent2D { width: 100, height: 70 },
        };
        let spans = |most| {
            Vec::from_iter(bands(area, most).map(|band| (band.offset.y, band.extent.height)))
        };
        assert_eq!(spans(3300), [(7, 32), (39, 32), (71, 6)]);
        assert_eq!(spans(u32::MAX), [(7, 70)]);
    }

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
