//! A thin safe layer over Vulkan 1.3, and the only `unsafe` in Tarnfall.
//!
//! A [`Pass`] lists its targets and draws, and each draw names its resources. From that the
//! [`Encoder`] derives descriptor sets and barriers. Resources are reference-counted, and a
//! submission holds what it used until the queue's timeline has passed it.
//!
//! SPIR-V is trusted: a shader that reads out of bounds is not caught here.

#![allow(unsafe_code, reason = "this crate exists to contain it")]

mod adapter;
mod barrier;
mod bindings;
mod buffer;
mod device;
mod encoder;
mod error;
mod format;
mod image;
mod instance;
mod pass;
mod pipeline;
mod queue;
mod recording;
mod reflect;
mod swapchain;

pub use adapter::DeviceInfo;
pub use bindings::{Bindings, Sampler};
pub use buffer::{Buffer, BufferSlice};
pub use device::{Device, DeviceOptions};
pub use encoder::Encoder;
pub use error::Error;
pub use format::{Extent, Format, Rect};
pub use image::{Image, ImageDesc, ImageLayer, ImageShape};
pub use pass::{Attachment, Draw, DrawCall, Load, Pass};
pub use pipeline::{Blend, Cull, DepthTest, Pipeline, PipelineDesc};
pub use queue::{PassTime, Queue, Submission};
pub use swapchain::{Swapchain, SwapchainImage, Window};
