//! A thin safe layer over Vulkan 1.3, and the only `unsafe` in Tarnfall.
//!
//! A [`Pass`] lists its targets and draws, and each draw or [`Dispatch`] names its resources. From that the
//! [`Encoder`] derives descriptor sets and barriers. Resources are reference-counted, and a
//! submission holds what it used until the queue's timeline has passed it.
//!
//! Whatever Vulkan leaves optional is checked before use, so that what runs on a forgiving
//! software driver also runs on a strict one. SPIR-V is trusted to be valid; reads out of bounds
//! are made harmless by robust access.
//!
//! ```
//! use tarnfall_gpu::{Device, DeviceOptions, Extent, Format, Image, ImageDesc};
//!
//! let mut queue = Device::headless(&DeviceOptions::default())?;
//! let image = Image::new(queue.device(), ImageDesc::texture(Format::R8, Extent::new(2, 1)))?;
//! let mut encoder = queue.begin()?;
//! encoder.write_image(&image.layer(0), 0, &[7_u8, 9])?;
//! encoder.submit()?;
//! assert_eq!(queue.read(&image.layer(0), <[u8]>::to_vec)?, [7, 9]);
//! # Ok::<(), tarnfall_gpu::Error>(())
//! ```

#![allow(unsafe_code, reason = "this crate exists to contain it")]

mod adapter;
mod barrier;
mod bindings;
mod buffer;
mod compiler;
mod compute;
mod device;
mod download;
mod draw;
mod encoder;
mod error;
#[cfg(all(test, target_pointer_width = "64"))]
mod faults;
mod format;
mod image;
mod instance;
mod layout;
mod loader;
mod memory;
mod objects;
mod opening;
mod pass;
mod pipeline;
mod pipeline_cache;
mod queue;
mod recording;
mod reflect;
mod sampler;
mod software;
mod spirv;
mod surface;
mod swapchain;

pub use adapter::DeviceInfo;
pub use bindings::Bindings;
pub use buffer::{Buffer, BufferSlice};
pub use compute::{ComputePipeline, Dispatch};
pub use device::{Census, Device};
pub use download::Download;
pub use draw::{Draw, DrawCall, IndirectCalls};
pub use encoder::Encoder;
pub use error::Error;
pub use format::{Extent, Format, Rect};
pub use image::{Image, ImageDesc, ImageLayer, ImageShape};
pub use opening::DeviceOptions;
pub use pass::{Attachment, Load, Pass};
pub use pipeline::{Blend, Cull, DepthTest, Pipeline, PipelineDesc};
pub use queue::{Queue, Submission, Totals};
pub use recording::PassTime;
pub use sampler::{AddressMode, Sampler};
pub use surface::Window;
pub use swapchain::{Swapchain, SwapchainImage};
