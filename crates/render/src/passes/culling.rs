//! Culls a selection of instances on the device, and writes the commands that draw what is left.
//!
//! Three steps count the instances of each batch, sum the counts to offsets, and copy each instance to
//! its offset. No step depends on the order of threads, so a picture is the same every time.

use std::ops::Range;

use glam::{Vec3, Vec4};
use tarnfall_gpu::{Bindings, Buffer, Dispatch, Download, Draw, IndirectCalls};

use crate::Error;
use crate::instances::{Batch, Detail, Selection};
use crate::recorder::Recorder;
use crate::shader::shared::{DISSOLVE, INSTANCES_PER_BLOCK, JOBS_PER_ROW, MOST_PLANES};
use crate::shader::{shader_struct, spirv};
use crate::targets::Scratch;

/// Of one command, if every instance of its jobs were drawn. It keeps each far from a driver's watchdog.
const MOST_INDICES: u32 = 3 << 23;
const MOST_QUADS: u32 = 1 << 15;

shader_struct! {
    struct Instance as Instance {
        position: Vec3,
        scale: f32,
        rotation: f32,
        look: u32,
        kept: u32,
        lean: u32,
    }
}

shader_struct! {
    /// A pixel is `texel` metres across, and `pixel_angle` more for each metre from the `eye`.
    struct Culling as Culling {
        planes: [[f32; 4]; MOST_PLANES],
        eye: Vec3,
        pixel_angle: f32,
        main_eye: Vec3,
        texel: f32,
        dissolve: f32,
        job_count: u32,
        offset_count: u32,
        order_count: u32,
    }
}

shader_struct! {
    /// Asks for a command that draws the instances between two offsets. No indices mean a quad for each.
    struct Order as Order {
        index_count: u32,
        from: u32,
        to: u32,
    }
}

/// The draws of one selection, as they are gathered.
pub(crate) struct Culler<'a> {
    selection: &'a Selection,
    orders: Vec<Order>,
    pub visible: Buffer,
    /// Each with its orders.
    draws: Vec<(Draw, Range<u32>)>,
}

/// Its draws must be recorded before the next culling, which fills the same buffers.
#[derive(Default)]
pub(crate) struct Culled {
    pub draws: Vec<Draw>,
    commands: Option<Buffer>,
}

impl<'a> Culler<'a> {
    pub fn new(recorder: &mut Recorder<'_, '_>, selection: &'a Selection) -> Result<Self, Error> {
        let bytes = selection.capacity * size_of::<Instance>() as u64;
        let bytes = bytes.min(recorder.encoder.device().info().max_storage_bytes);
        // The first command is never drawn. It counts each instance once, from the table's last row.
        let all = selection.offset_count..selection.offset_count + selection.jobs.len() as u32;
        Ok(Self {
            selection,
            orders: vec![Order { index_count: 0, from: all.start, to: all.end }],
            visible: recorder.scratch(Scratch::VisibleInstances, bytes)?,
            draws: Vec::new(),
        })
    }

    /// Has `draw` repeat its first `index_count` indices for each instance of `batch`.
    pub fn add_meshes(&mut self, draw: Draw, batch: &Batch, index_count: u32) {
        self.add(draw, batch, index_count, MOST_INDICES / index_count.max(1));
    }

    /// The same with a quad for each, whose number is that of its instance.
    pub fn add_quads(
        &mut self,
        recorder: &mut Recorder<'_, '_>,
        draw: Draw,
        batch: &Batch,
    ) -> Result<(), Error> {
        self.add(draw.indexed(&recorder.quad_indices(MOST_QUADS)?), batch, 0, MOST_QUADS);
        Ok(())
    }

    fn add(
        &mut self,
        draw: Draw,
        Batch { offsets, .. }: &Batch,
        index_count: u32,
        most_instances: u32,
    ) {
        let (first, jobs) =
            (self.orders.len() as u32, (most_instances / INSTANCES_PER_BLOCK).max(1));
        let order = |from: u32| Order { index_count, from, to: offsets.end.min(from + jobs) };
        self.orders.extend(offsets.clone().step_by(jobs as usize).map(order));
        self.draws.push((draw, first..self.orders.len() as u32));
    }

    pub fn run(self, recorder: &mut Recorder<'_, '_>) -> Result<Culled, Error> {
        let Selection { jobs, groups, offset_count, .. } = self.selection;
        let Some(placed) = recorder.instances.buffer().filter(|_| !jobs.is_empty()) else {
            return Ok(Culled::default());
        };
        let (job_count, order_count) = (jobs.len() as u32, self.orders.len() as u32);
        let offsets =
            recorder.scratch(Scratch::Offsets, 4 * u64::from(offset_count + job_count + 1))?;
        let commands = recorder
            .scratch(Scratch::DrawCommands, u64::from(order_count) * IndirectCalls::BYTES)?;
        let uniform = self.uniform(recorder);
        let bindings = &Bindings::default()
            .slice("Culling", recorder.upload(&[uniform])?)
            .slice("Jobs", recorder.upload(jobs)?)
            .slice("Groups", recorder.upload(groups)?)
            .slice("Orders", recorder.upload(&self.orders)?)
            .buffer("AllInstances", placed)
            .buffer("Offsets", &offsets)
            .buffer("Instances", &self.visible)
            .buffer("Commands", &commands);
        let count = recorder.compute_pipeline("cull", spirv!("cull.comp"), &[1])?;
        let sum = recorder.compute_pipeline("cull offsets", spirv!("cull_offsets.comp"), &[])?;
        let copy = recorder.compute_pipeline("cull", spirv!("cull.comp"), &[0])?;
        let groups = [job_count.min(JOBS_PER_ROW), job_count.div_ceil(JOBS_PER_ROW), 1];
        let steps = [(&count, groups), (&sum, [1; 3]), (&copy, groups)];
        recorder.encoder.compute(
            "culling",
            &steps.map(|(pipeline, groups)| Dispatch { pipeline, bindings, groups }),
        )?;

        let indirect = |(mut draw, range): (Draw, Range<u32>)| {
            draw.calls.clear();
            draw.indirect = Some(IndirectCalls { commands: commands.clone(), range });
            draw
        };
        Ok(Culled {
            draws: self.draws.into_iter().map(indirect).collect(),
            commands: Some(commands),
        })
    }

    fn uniform(&self, recorder: &Recorder<'_, '_>) -> Culling {
        let query = &self.selection.query;
        let plane = |index: usize| match query.frustum.planes.get(index) {
            Some(own) => own.normal.extend(own.normal.dot(query.origin - own.point)).as_vec4(),
            None => Vec4::W,
        };
        let (eye, pixel_angle, texel, dissolve) = match query.detail {
            Detail::Camera { eye, focal_length, .. } => (eye, focal_length.recip(), 0.0, DISSOLVE),
            Detail::Map { texel, .. } => (query.origin, 0.0, texel, 1e-6),
        };
        Culling {
            planes: std::array::from_fn(|index| plane(index).into()),
            eye: (eye - query.origin).as_vec3(),
            pixel_angle: pixel_angle as f32,
            main_eye: (recorder.instances.sight.eye - query.origin).as_vec3(),
            texel: texel as f32,
            dissolve,
            job_count: self.selection.jobs.len() as u32,
            offset_count: self.selection.offset_count,
            order_count: self.orders.len() as u32,
        }
    }
}

/// How many instances a culling left, once the device has said.
#[derive(Clone, Default)]
pub(crate) struct InstanceCount(pub Option<Download>);

impl InstanceCount {
    /// `bytes` are those of its download: the indices of a quad for each.
    pub fn from_bytes(bytes: &[u8]) -> u64 {
        u64::from(bytemuck::pod_read_unaligned::<u32>(bytes) / 6)
    }
}

impl Culled {
    pub fn count(&self, recorder: &mut Recorder<'_, '_>) -> Result<InstanceCount, Error> {
        let download =
            self.commands.as_ref().map(|commands| recorder.encoder.download_buffer(commands, 4));
        Ok(InstanceCount(download.transpose()?))
    }
}
