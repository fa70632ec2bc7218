//! What one submission owns. It is reset and reused once the timeline has passed it.

use std::any::Any;
use std::sync::Arc;

use ash::vk;

use crate::buffer::UploadArena;
use crate::objects::Owned;
use crate::reflect::{DESCRIPTORS_PER_STAGE, STAGES};
use crate::{Device, Error};

/// What comes after this many marks in one submission is not timed.
const MAX_MARKS: u32 = 1024;
const SETS_PER_POOL: u32 = 64;
const DESCRIPTORS_PER_SET: u32 = DESCRIPTORS_PER_STAGE * STAGES.len() as u32;

/// The device's time in the passes of one name.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct PassTime {
    /// The name the passes were given.
    pub name: String,
    /// Their total, in milliseconds.
    pub milliseconds: f64,
}

pub(crate) struct Recording {
    device: Device,
    pool: Owned<vk::CommandPool>,
    pub commands: vk::CommandBuffer,
    descriptor_pools: Vec<Owned<vk::DescriptorPool>>,
    sets: u32,
    timestamps: Owned<vk::QueryPool>,
    timed: Vec<String>,
    pub uploads: UploadArena,
    /// Whether its encoder went on in another recording.
    pub is_continued: bool,
    pub held: Vec<Arc<dyn Any + Send + Sync>>,
}

impl Recording {
    pub fn new(device: &Device) -> Result<Self, Error> {
        // SAFETY: plain creation from valid parameters. The queue keeps a pending recording.
        let (pool, commands, timestamps) = unsafe {
            let info = vk::CommandPoolCreateInfo::default()
                .flags(vk::CommandPoolCreateFlags::TRANSIENT)
                .queue_family_index(device.0.adapter.queue_family);
            let pool = device.own(device.raw().create_command_pool(&info, None))?;
            let info = vk::CommandBufferAllocateInfo::default()
                .command_pool(*pool)
                .command_buffer_count(1);
            let commands = device.raw().allocate_command_buffers(&info)?[0];
            let info = vk::QueryPoolCreateInfo::default()
                .query_type(vk::QueryType::TIMESTAMP)
                .query_count(MAX_MARKS + 1);
            (pool, commands, device.own(device.raw().create_query_pool(&info, None))?)
        };
        Ok(Self {
            device: device.clone(),
            pool,
            commands,
            descriptor_pools: Vec::new(),
            sets: 0,
            timestamps,
            timed: Vec::new(),
            uploads: UploadArena::default(),
            is_continued: false,
            held: Vec::new(),
        })
    }

    pub fn begin(&mut self) -> Result<(), Error> {
        let info = vk::CommandBufferBeginInfo::default()
            .flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        let device = self.device.raw();
        // SAFETY: the queue begins only a recording that is new or was reset.
        unsafe {
            device.begin_command_buffer(self.commands, &info)?;
            device.cmd_reset_query_pool(self.commands, *self.timestamps, 0, MAX_MARKS + 1);
        }
        self.write_timestamp();
        Ok(())
    }

    /// Charges the device's time since the last mark to `name`.
    pub fn mark(&mut self, name: &str) {
        if self.timed.len() < MAX_MARKS as usize {
            self.timed.push(name.to_owned());
            self.write_timestamp();
        }
    }

    fn write_timestamp(&self) {
        if self.device.0.adapter.timestamp_bits > 0 {
            let (stage, query) = (vk::PipelineStageFlags2::ALL_COMMANDS, self.timed.len() as u32);
            // SAFETY: recording is under way, and `begin` reset the query.
            unsafe {
                self.device.raw().cmd_write_timestamp2(
                    self.commands,
                    stage,
                    *self.timestamps,
                    query,
                )
            };
        }
    }

    pub fn allocate_set(
        &mut self,
        layout: vk::DescriptorSetLayout,
    ) -> Result<vk::DescriptorSet, Error> {
        let index = (self.sets / SETS_PER_POOL) as usize;
        if index == self.descriptor_pools.len() {
            use vk::DescriptorType as Kind;
            let descriptor_count = SETS_PER_POOL * DESCRIPTORS_PER_SET;
            let sizes = [
                Kind::COMBINED_IMAGE_SAMPLER,
                Kind::SAMPLED_IMAGE,
                Kind::STORAGE_IMAGE,
                Kind::UNIFORM_BUFFER,
                Kind::STORAGE_BUFFER,
            ]
            .map(|ty| vk::DescriptorPoolSize { ty, descriptor_count });
            let info =
                vk::DescriptorPoolCreateInfo::default().max_sets(SETS_PER_POOL).pool_sizes(&sizes);
            // SAFETY: plain creation from valid parameters. The queue keeps a pending recording.
            let pool =
                unsafe { self.device.own(self.device.raw().create_descriptor_pool(&info, None)) }?;
            self.descriptor_pools.push(pool);
        }
        self.sets += 1;
        let layouts = [layout];
        let info = vk::DescriptorSetAllocateInfo::default()
            .descriptor_pool(*self.descriptor_pools[index])
            .set_layouts(&layouts);
        // SAFETY: only this recording uses the pool.
        Ok(unsafe { self.device.raw().allocate_descriptor_sets(&info) }?[0])
    }

    /// Call once the submission has finished. Passes of the same name are summed.
    pub fn add_times(&self, times: &mut Vec<PassTime>) -> Result<(), Error> {
        let bits = self.device.0.adapter.timestamp_bits;
        if bits == 0 || self.timed.is_empty() {
            return Ok(());
        }
        let mut ticks = vec![0_u64; self.timed.len() + 1];
        let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
        // SAFETY: the submission wrote exactly these queries.
        unsafe {
            self.device.raw().get_query_pool_results(*self.timestamps, 0, &mut ticks, flags)
        }?;
        for (name, span) in self.timed.iter().zip(ticks.windows(2)) {
            let elapsed = span[1].wrapping_sub(span[0]) & (u64::MAX >> (64 - bits));
            // Timestamps may land slightly out of order, which must not read as a wrap.
            let elapsed = if elapsed >> (bits - 1) == 0 { elapsed } else { 0 };
            let milliseconds =
                elapsed as f64 * f64::from(self.device.limits().timestamp_period) / 1e6;
            match times.iter_mut().find(|time| time.name == *name) {
                Some(time) => time.milliseconds += milliseconds,
                None => times.push(PassTime { name: name.clone(), milliseconds }),
            }
        }
        Ok(())
    }

    /// Call once the submission has finished, or if it was never submitted.
    pub fn reset(&mut self) -> Result<(), Error> {
        // SAFETY: the device no longer uses the commands or the descriptor sets.
        unsafe {
            self.device.raw().reset_command_pool(*self.pool, Default::default())?;
            for pool in &self.descriptor_pools {
                self.device.raw().reset_descriptor_pool(**pool, Default::default())?;
            }
        }
        (self.sets, self.is_continued) = (0, false);
        self.timed.clear();
        self.held.clear();
        self.uploads.reset();
        Ok(())
    }
}
