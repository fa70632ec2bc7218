//! Makes each of the driver's calls fail in turn, as they do when memory or the device is gone.

use std::cell::Cell;
use std::ffi::{CStr, c_void};
use std::ptr;
use std::sync::Arc;

use ash::vk;

use crate::device::create_logical_device;
use crate::instance::Instance;
use crate::{
    Attachment, Census, Device, Error, Extent, Format, Image, ImageDesc, Load, Pass, Queue, adapter,
};

thread_local! {
    static FAILURE: Cell<vk::Result> = const { Cell::new(vk::Result::SUCCESS) };
}

/// Stands in for a call of any signature: in the C convention the caller clears the arguments.
extern "C" fn fail() -> vk::Result {
    FAILURE.get()
}

/// A queue on the real driver, except that `call` returns `failure`.
fn queue_failing(instance: &Arc<Instance>, call: &CStr, failure: vk::Result) -> Queue {
    FAILURE.set(failure);
    let adapter = adapter::open_best(instance, None, None, Ok).unwrap();
    let handle = create_logical_device(instance, &adapter, false).unwrap().handle();
    let load = |name: &CStr| {
        // SAFETY: the device came from this instance.
        let real = unsafe { instance.raw.get_device_proc_addr(handle, name.as_ptr()) };
        let real = real.map_or(ptr::null(), |function| function as *const c_void);
        if name == call { fail as *const c_void } else { real }
    };
    // SAFETY: each function is the driver's own, or one that touches nothing and fails.
    let raw = unsafe { ash::Device::load_with(load, handle) };
    Queue::new(Device::from_raw(instance.clone(), adapter, raw, None).unwrap()).unwrap()
}

fn clear_and_read(queue: &mut Queue) -> Result<(), Error> {
    let image = Image::new(queue.device(), ImageDesc::target(Format::Rgba8, Extent::new(8, 8)))?;
    let mut encoder = queue.begin()?;
    encoder.create_buffer(&[1_u32, 2, 3])?;
    let colors = &[Attachment { target: &image.layer(0), load: Load::Clear }];
    encoder.pass(Pass { name: "clear", colors, depth: None, draws: &[], area: None })?;
    encoder.submit()?;
    queue.read(&image.layer(0), |_| ())
}

/// Each of `calls` fails with `failure`; the error is `expected`, and nothing is left behind.
fn assert_survives(calls: &[&CStr], failure: vk::Result, expected: &Error) {
    let instance = Arc::new(Instance::new(true, &[]).unwrap());
    for call in calls {
        let mut queue = queue_failing(&instance, call, failure);
        assert_eq!(clear_and_read(&mut queue).as_ref(), Err(expected), "{call:?}");
        let device = queue.device().clone();
        drop(queue);
        let Census { objects, used_bytes, .. } = device.census();
        assert!(objects.is_empty() && used_bytes == 0, "{call:?} left {objects:?}");
        drop(device);
        assert_eq!(instance.check_validation(), Ok(()), "{call:?}");
    }
}

#[test]
fn running_out_of_memory_anywhere_says_so_and_leaks_nothing() {
    let calls = [
        c"vkAllocateCommandBuffers",
        c"vkAllocateMemory",
        c"vkBeginCommandBuffer",
        c"vkBindBufferMemory",
        c"vkBindImageMemory",
        c"vkCreateBuffer",
        c"vkCreateCommandPool",
        c"vkCreateImage",
        c"vkCreateImageView",
        c"vkCreateQueryPool",
        c"vkEndCommandBuffer",
        c"vkMapMemory",
        c"vkQueueSubmit2",
        c"vkResetCommandPool",
    ];
    for failure in [vk::Result::ERROR_OUT_OF_HOST_MEMORY, vk::Result::ERROR_OUT_OF_DEVICE_MEMORY] {
        assert_survives(&calls, failure, &Error::OutOfMemory);
    }
}

#[test]
fn a_lost_device_says_so_and_leaks_nothing() {
    let calls =
        [c"vkAllocateMemory", c"vkGetQueryPoolResults", c"vkQueueSubmit2", c"vkWaitSemaphores"];
    assert_survives(&calls, vk::Result::ERROR_DEVICE_LOST, &Error::DeviceLost);
}
