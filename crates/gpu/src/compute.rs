//! Compute shaders, and how they are dispatched.

use std::sync::Arc;

use ash::vk;

use crate::barrier::BufferUse;
use crate::compiler::Compiled;
use crate::layout::{Constants, Layout};
use crate::objects::Owned;
use crate::spirv::Module;
use crate::{Bindings, Device, Encoder, Error, reflect};

/// A compute shader. The driver compiles it when it is first dispatched.
#[derive(Clone)]
pub struct ComputePipeline(Arc<Kernel>);

struct Kernel {
    layout: Layout,
    constants: Constants,
    module: Owned<vk::ShaderModule>,
    compiled: Compiled,
}

/// One run of a compute shader. It sees all that earlier work wrote.
#[derive(Clone, Copy)]
pub struct Dispatch<'a> {
    /// The shader.
    pub pipeline: &'a ComputePipeline,
    /// At least the resources that it uses.
    pub bindings: &'a Bindings,
    /// Workgroups along X, Y and Z. Every device takes 65,535 along each.
    pub groups: [u32; 3],
}

impl ComputePipeline {
    /// `code` is SPIR-V with its names kept, and `constants` have the ids 0, 1 and so on.
    pub fn new(
        device: &Device,
        name: &'static str,
        code: &[u8],
        constants: &[u32],
    ) -> Result<Self, Error> {
        let refuse = |problem: String| Error::Shader { name, problem };
        let (module, mut slots) = (Module::parse(code).map_err(refuse)?, Vec::new());
        reflect::add_slots(&mut slots, &module, vk::ShaderStageFlags::COMPUTE).map_err(refuse)?;
        Ok(Self(Arc::new(Kernel {
            layout: Layout::new(device, name, slots)?,
            constants: Constants::new(constants),
            module: device.load_shader(&module)?,
            compiled: Compiled::default(),
        })))
    }
}

impl Kernel {
    fn compile(&self) -> Result<Owned<vk::Pipeline>, Error> {
        let (device, constants) = (&self.layout.device, self.constants.info());
        let stage = vk::PipelineShaderStageCreateInfo::default()
            .stage(vk::ShaderStageFlags::COMPUTE)
            .module(*self.module)
            .name(c"main")
            .specialization_info(&constants);
        let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(*self.layout.raw);
        // SAFETY: `info` points only at locals, and the layout was reflected from the module.
        unsafe {
            let made = device.raw().create_compute_pipelines(device.0.pipelines.raw, &[info], None);
            device.own(made.map(|pipelines| pipelines[0]).map_err(|(_, result)| result))
        }
    }
}

impl Encoder<'_> {
    /// Records `dispatches` one after another, under one `name` in [`crate::Queue::pass_times`].
    pub fn compute(&mut self, name: &str, dispatches: &[Dispatch<'_>]) -> Result<(), Error> {
        let mut pipelines = Vec::new();
        for Dispatch { pipeline: ComputePipeline(kernel), .. } in dispatches {
            let own = kernel.clone();
            pipelines.extend(self.pipeline(&kernel.compiled, move || own.compile())?);
        }
        if self.has_skipped() {
            return Ok(());
        }
        self.order_buffers(BufferUse::ANY, BufferUse::COMPUTE);
        for (dispatch, pipeline) in dispatches.iter().zip(pipelines) {
            self.dispatch(dispatch, pipeline)?;
            self.order_buffers(BufferUse::COMPUTE, BufferUse::ANY);
        }
        self.recording.mark(name);
        Ok(())
    }

    fn dispatch(&mut self, dispatch: &Dispatch<'_>, pipeline: vk::Pipeline) -> Result<(), Error> {
        let Dispatch { pipeline: ComputePipeline(kernel), bindings, groups } = *dispatch;
        let most = self.device().limits().max_compute_work_group_count;
        if groups.iter().zip(most).any(|(&count, most)| count > most) {
            return Err(Error::Unsupported(format!("{groups:?} workgroups")));
        }
        let mut uses = Vec::new();
        let set = self.descriptor_set(&kernel.layout, bindings, &mut uses)?;
        self.hold(kernel.clone());
        uses.iter().try_for_each(|used| self.define(used.image))?;
        self.prepare(&uses)?;
        let (device, commands, point) =
            (self.raw(), self.commands(), vk::PipelineBindPoint::COMPUTE);
        // SAFETY: no pass is open, every descriptor is written, and the recording holds it all.
        unsafe {
            device.cmd_bind_pipeline(commands, point, pipeline);
            device.cmd_bind_descriptor_sets(commands, point, *kernel.layout.raw, 0, &[set], &[]);
            device.cmd_dispatch(commands, groups[0], groups[1], groups[2]);
        }
        Ok(())
    }
}
