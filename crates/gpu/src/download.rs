//! Reads results back from the device, without stopping it.

use std::sync::Arc;

use ash::vk;
use gpu_allocator::MemoryLocation;

use crate::barrier::{BufferUse, Usage};
use crate::buffer::BufferMemory;
use crate::encoder::{ImageUse, whole_level};
use crate::error::require;
use crate::{Buffer, Encoder, Error, ImageLayer, Queue, Submission};

/// Bytes that are on their way to the host. Submit the encoder that it came from before reading it.
#[derive(Clone)]
pub struct Download {
    memory: Arc<BufferMemory>,
    submission: Submission,
}

impl Encoder<'_> {
    /// Copies a layer as it is now, row by row from the top.
    pub fn download(&mut self, layer: &ImageLayer) -> Result<Download, Error> {
        let region = whole_level(layer, 0)?;
        let download = self.new_download(layer.desc().layer_bytes(0) as u64)?;
        self.define(&layer.image)?;
        self.prepare(&[ImageUse { image: &layer.image, usage: Usage::COPY_SOURCE }])?;
        let (image, layout, target) =
            (layer.image.0.raw, Usage::COPY_SOURCE.layout, *download.memory.raw);
        // SAFETY: the sizes match, the image is in this layout, and the recording holds both.
        unsafe {
            self.raw().cmd_copy_image_to_buffer(self.commands(), image, layout, target, &[region])
        };
        self.order_buffers(BufferUse::COPY, BufferUse::HOST);
        Ok(download)
    }

    /// Copies the first `bytes` of `buffer` as it is now.
    pub fn download_buffer(
        &mut self,
        Buffer(buffer): &Buffer,
        bytes: u64,
    ) -> Result<Download, Error> {
        require((1..=buffer.bytes).contains(&bytes), "a download must be within its buffer")?;
        let download = self.new_download(bytes)?;
        self.hold_buffer(&buffer.memory)?;
        let region = vk::BufferCopy { src_offset: 0, dst_offset: 0, size: bytes };
        let (source, target) = (*buffer.memory.raw, *download.memory.raw);
        // SAFETY: the range is in both, the recording holds them, and each write is followed by a barrier.
        unsafe { self.raw().cmd_copy_buffer(self.commands(), source, target, &[region]) };
        self.order_buffers(BufferUse::COPY, BufferUse::HOST);
        Ok(download)
    }

    /// The bytes of `download`, if they are known to have arrived.
    pub fn arrived<'a>(&self, download: &'a Download) -> Option<&'a [u8]> {
        self.queue.has_finished(download.submission).then(|| download.memory.mapped())
    }

    fn new_download(&mut self, bytes: u64) -> Result<Download, Error> {
        let memory = Arc::new(BufferMemory::new(self.device(), bytes, MemoryLocation::GpuToCpu)?);
        self.hold(memory.clone());
        Ok(Download { memory, submission: self.queue.next_submission() })
    }
}

impl Queue {
    /// Waits for `download`, but not for later work, and gives its bytes.
    pub fn receive<'a>(&mut self, download: &'a Download) -> Result<&'a [u8], Error> {
        let is_own = download.memory.device.is(self.device());
        require(
            is_own && download.submission < self.next_submission(),
            "a download was not submitted",
        )?;
        self.wait(download.submission)?;
        Ok(download.memory.mapped())
    }

    /// Waits for all work, then gives `use_texels` the bytes of a layer, row by row from the top.
    pub fn read<T>(
        &mut self,
        layer: &ImageLayer,
        use_texels: impl FnOnce(&[u8]) -> T,
    ) -> Result<T, Error> {
        let mut encoder = self.begin()?;
        let download = encoder.download(layer)?;
        encoder.submit()?;
        self.receive(&download).map(use_texels)
    }
}
