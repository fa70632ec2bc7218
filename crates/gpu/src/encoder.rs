use std::any::Any;
use std::sync::Arc;

use ash::vk;
use bytemuck::Pod;
use foldhash::HashMap;

use crate::barrier::{BufferUse, History, Usage};
use crate::buffer::BufferMemory;
use crate::error::require;
use crate::instance::lock;
use crate::recording::Recording;
use crate::{Buffer, BufferSlice, Device, Error, Format, Image, ImageLayer, Queue, Submission};

/// Uploads are sent on after this many bytes, or staging would take as much memory as the images.
const MOST_STAGED_BYTES: u64 = 16 << 20;

/// Records one submission. Dropping it discards the work, but for any that was sent ahead: during a
/// long run of [`Encoder::write_image`], or before a pipeline was compiled.
pub struct Encoder<'q> {
    pub(crate) queue: &'q mut Queue,
    pub(crate) recording: Recording,
    pub(crate) compiling: Compiling,
    /// Written back to the images only on submission, so discarded work leaves no trace.
    touched: HashMap<vk::Image, Touched>,
}

struct Touched {
    image: Image,
    history: History,
    /// The layers and mip levels that `write_image` has filled since the last barrier.
    written: Vec<[u32; 2]>,
}

/// What an encoder does about a pipeline that is not compiled yet.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Compiling {
    InPlace,
    InBackground,
    /// It has met one, and records no more passes.
    Skipping,
}

pub(crate) struct ImageUse<'a> {
    pub image: &'a Image,
    pub usage: Usage,
}

impl PartialEq for ImageUse<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.image.0.raw == other.image.0.raw && self.usage == other.usage
    }
}

impl Queue {
    /// Starts a submission. Blocks only while two earlier ones are unfinished.
    pub fn begin(&mut self) -> Result<Encoder<'_>, Error> {
        let recording = self.next_recording()?;
        Ok(Encoder::new(self, recording))
    }
}

impl<'q> Encoder<'q> {
    fn new(queue: &'q mut Queue, recording: Recording) -> Self {
        Self { queue, recording, compiling: Compiling::InPlace, touched: HashMap::default() }
    }

    /// The device it records for.
    pub fn device(&self) -> &Device {
        self.queue.device()
    }

    /// Copies `data` where this submission's shaders can read it.
    pub fn upload<T: Pod>(&mut self, data: &[T]) -> Result<BufferSlice, Error> {
        self.queue.totals.uploaded_bytes += size_of_val(data) as u64;
        self.recording.uploads.push(self.queue.device(), bytemuck::cast_slice(data))
    }

    /// Copies `data` into a lasting buffer, for indices or for shaders.
    pub fn create_buffer<T: Pod>(&mut self, data: &[T]) -> Result<Buffer, Error> {
        let buffer = Buffer::new(self.device(), size_of_val(data) as u64)?;
        self.write_buffer(&buffer, &[(0, data)]).map(|()| buffer)
    }

    /// Copies each of `parts` to the index in `buffer` that it comes with. They must not overlap.
    pub fn write_buffer<T: Pod>(
        &mut self,
        Buffer(buffer): &Buffer,
        parts: &[(usize, &[T])],
    ) -> Result<(), Error> {
        let (mut regions, mut data) = (Vec::new(), Vec::new());
        for &(index, part) in parts.iter().filter(|(_, part)| !part.is_empty()) {
            let [src_offset, dst_offset, size] =
                [data.len(), index, part.len()].map(|count| (count * size_of::<T>()) as u64);
            require(dst_offset + size <= buffer.bytes, "a write runs past its buffer")?;
            regions.push(vk::BufferCopy { src_offset, dst_offset, size });
            data.extend_from_slice(part);
        }
        if regions.is_empty() {
            return Ok(());
        }
        let staged = self.upload(&data)?;
        regions.iter_mut().for_each(|region| region.src_offset += staged.offset);
        self.hold_buffer(&buffer.memory)?;
        self.order_buffers(BufferUse::ANY, BufferUse::COPY);
        let (source, target) = (*staged.memory.raw, *buffer.memory.raw);
        // SAFETY: all ranges are in bounds, and the recording holds both buffers.
        unsafe { self.raw().cmd_copy_buffer(self.commands(), source, target, &regions) };
        self.order_buffers(BufferUse::COPY, BufferUse::ANY);
        Ok(())
    }

    /// Replaces one mip level of a layer with `texels`, row by row from the top.
    pub fn write_image<T: Pod>(
        &mut self,
        layer: &ImageLayer,
        mip: u32,
        texels: &[T],
    ) -> Result<(), Error> {
        let region = whole_level(layer, mip)?;
        let expected = layer.desc().layer_bytes(mip);
        require(size_of_val(texels) == expected, "the texels must fill the mip level")?;
        if self.recording.uploads.bytes() >= MOST_STAGED_BYTES {
            self.send_ahead()?;
        }
        let staged = self.upload(texels)?;
        // A barrier between each two of a tile's copies would drain a real GPU every time.
        let part = [layer.index, mip];
        let written = &self.touch(&layer.image)?.written;
        if written.is_empty() || written.contains(&part) {
            self.prepare(&[ImageUse { image: &layer.image, usage: Usage::COPY_TARGET }])?;
        }
        self.touch(&layer.image)?.written.push(part);
        // SAFETY: the sizes match, the image is in this layout, and the recording holds both.
        unsafe {
            self.raw().cmd_copy_buffer_to_image(
                self.commands(),
                *staged.memory.raw,
                layer.image.0.raw,
                Usage::COPY_TARGET.layout,
                &[region.buffer_offset(staged.offset)],
            );
        }
        Ok(())
    }

    /// Copies a layer into another image's layer of the same size and format.
    pub fn copy_image(&mut self, from: &ImageLayer, to: &ImageLayer) -> Result<(), Error> {
        let (source, target) = (from.desc(), to.desc());
        let alike = source.mip_size(0) == target.mip_size(0) && source.format == target.format;
        require(alike, "a copy needs images of one size and format")?;
        let region = vk::ImageCopy::default()
            .src_subresource(from.subresource(0)?)
            .dst_subresource(to.subresource(0)?)
            .extent(source.mip_size(0));
        self.define(&from.image)?;
        self.prepare(&[
            ImageUse { image: &from.image, usage: Usage::COPY_SOURCE },
            ImageUse { image: &to.image, usage: Usage::COPY_TARGET },
        ])?;
        // SAFETY: the images are alike, distinct and in these layouts, and the recording holds them.
        unsafe {
            self.raw().cmd_copy_image(
                self.commands(),
                from.image.0.raw,
                Usage::COPY_SOURCE.layout,
                to.image.0.raw,
                Usage::COPY_TARGET.layout,
                &[region],
            );
        }
        Ok(())
    }

    /// Sends the work to the device, and returns without waiting for it.
    pub fn submit(self) -> Result<Submission, Error> {
        self.finish(None).map(|(_, submission)| submission)
    }

    pub(crate) fn finish(
        self,
        drawn: Option<vk::Semaphore>,
    ) -> Result<(&'q mut Queue, Submission), Error> {
        let submission = send(self.queue, self.recording, self.touched, drawn)?;
        Ok((self.queue, submission))
    }

    pub(crate) fn send_ahead(&mut self) -> Result<(), Error> {
        let mut recording = self.queue.next_recording()?;
        std::mem::swap(&mut recording, &mut self.recording);
        recording.is_continued = true;
        send(self.queue, recording, std::mem::take(&mut self.touched), None).map(drop)
    }

    /// Zeroes a target that nothing has written yet. Call it before a use that does not fill it:
    /// a software device's new memory is zero, but a real GPU's holds anything.
    pub(crate) fn define(&mut self, image: &Image) -> Result<(), Error> {
        let is_drawn = image.desc().is_target || image.desc().is_storage;
        if !is_drawn || self.touch(image)?.history != History::NEW {
            return Ok(());
        }
        self.prepare(&[ImageUse { image, usage: Usage::COPY_TARGET }])?;
        let (device, commands, raw) = (self.raw(), self.commands(), image.0.raw);
        let (layout, all) = (Usage::COPY_TARGET.layout, [image.desc().whole_range()]);
        // SAFETY: no pass is open, the image is in this layout, and the recording holds it.
        unsafe {
            if image.desc().format == Format::Depth32Float {
                device.cmd_clear_depth_stencil_image(
                    commands,
                    raw,
                    layout,
                    &Default::default(),
                    &all,
                );
            } else {
                device.cmd_clear_color_image(commands, raw, layout, &Default::default(), &all);
            }
        }
        Ok(())
    }

    fn touch(&mut self, image: &Image) -> Result<&mut Touched, Error> {
        require(image.0.device.is(self.device()), "an image is from another device")?;
        Ok(self.touched.entry(image.0.raw).or_insert_with(|| Touched {
            image: image.clone(),
            history: *lock(&image.0.history),
            written: Vec::new(),
        }))
    }

    /// Emits the barriers that the next command's `uses` need.
    pub(crate) fn prepare(&mut self, uses: &[ImageUse<'_>]) -> Result<(), Error> {
        let mut merged: Vec<ImageUse<'_>> = Vec::new();
        for &ImageUse { image, usage } in uses {
            let is_presented = self.touch(image)?.history.is_presented();
            require(!is_presented, "a swapchain image is used after it was presented")?;
            let suits_window = [Usage::COLOR_TARGET, Usage::PRESENT].contains(&usage);
            require(
                suits_window || !image.is_of_window(),
                "a swapchain image can only be drawn into",
            )?;
            match merged.iter_mut().find(|known| known.image.0.raw == image.0.raw) {
                Some(known) => {
                    let both = known.usage.merged(usage);
                    known.usage = both.ok_or(Error::Misuse("an image is read while written"))?;
                }
                None => merged.push(ImageUse { image, usage }),
            }
        }
        let mut barriers = Vec::new();
        for ImageUse { image, usage } in merged {
            let touched = self.touch(image)?;
            touched.written.clear();
            barriers.extend(touched.history.advance(usage).map(|barrier| {
                vk::ImageMemoryBarrier2::default()
                    .src_stage_mask(barrier.from.stages)
                    .src_access_mask(barrier.from.access)
                    .old_layout(barrier.from.layout)
                    .dst_stage_mask(barrier.to.stages)
                    .dst_access_mask(barrier.to.access)
                    .new_layout(barrier.to.layout)
                    .image(image.0.raw)
                    .subresource_range(image.desc().whole_range())
            }));
        }
        if !barriers.is_empty() {
            let info = vk::DependencyInfo::default().image_memory_barriers(&barriers);
            // SAFETY: no pass is open, and the old layouts are the tracked ones.
            unsafe { self.raw().cmd_pipeline_barrier2(self.commands(), &info) };
        }
        Ok(())
    }

    pub(crate) fn order_buffers(&mut self, before: BufferUse, after: BufferUse) {
        let barriers = [vk::MemoryBarrier2::default()
            .src_stage_mask(before.stages)
            .src_access_mask(before.access)
            .dst_stage_mask(after.stages)
            .dst_access_mask(after.access)];
        let info = vk::DependencyInfo::default().memory_barriers(&barriers);
        // SAFETY: no pass is open.
        unsafe { self.raw().cmd_pipeline_barrier2(self.commands(), &info) };
    }

    pub(crate) fn hold(&mut self, resource: Arc<dyn Any + Send + Sync>) {
        self.recording.held.push(resource);
    }

    pub(crate) fn hold_buffer(&mut self, memory: &Arc<BufferMemory>) -> Result<(), Error> {
        require(memory.device.is(self.device()), "a buffer is from another device")?;
        self.hold(memory.clone());
        Ok(())
    }

    pub(crate) fn raw(&self) -> &ash::Device {
        self.device().raw()
    }

    pub(crate) fn commands(&self) -> vk::CommandBuffer {
        self.recording.commands
    }
}

fn send(
    queue: &mut Queue,
    mut recording: Recording,
    touched: HashMap<vk::Image, Touched>,
    drawn: Option<vk::Semaphore>,
) -> Result<Submission, Error> {
    recording.held.extend(touched.values().map(|it| it.image.0.clone() as _));
    let submission = queue.submit(recording, drawn)?;
    for Touched { image, history, .. } in touched.into_values() {
        *lock(&image.0.history) = history;
    }
    queue.device().0.instance.check_validation()?;
    Ok(submission)
}

pub(crate) fn whole_level(layer: &ImageLayer, mip: u32) -> Result<vk::BufferImageCopy, Error> {
    Ok(vk::BufferImageCopy::default()
        .image_subresource(layer.subresource(mip)?)
        .image_extent(layer.desc().mip_size(mip)))
}
