use std::sync::{Arc, Mutex};

use ash::vk;
use foldhash::HashMap;

use crate::compiler::Compiled;
use crate::error::require;
use crate::instance::lock;
use crate::layout::{Constants, Layout};
use crate::objects::Owned;
use crate::reflect::{self, STAGES};
use crate::spirv::Module;
use crate::{Device, Error, Format};

/// How a fragment's colour joins the target's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Blend {
    /// Overwrites it.
    #[default]
    Replace,
    /// `source + target × (1 − source alpha)`; the target keeps its alpha.
    Premultiplied,
    /// The same, for alpha too.
    Over,
    /// `source × target`, in all four channels.
    Multiply,
}

/// Which fragments pass. Depth is reversed: 1 is near and 0 is infinitely far.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum DepthTest {
    /// All of them.
    #[default]
    Off,
    /// Those at least as near, which then write their depth.
    Opaque,
    /// Those at least as near.
    InFront,
    /// Those further away.
    Behind,
}

/// Which triangles are dropped, by their winding as the picture shows it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Cull {
    /// None.
    #[default]
    Nothing,
    /// The back faces of an ordinary view.
    Clockwise,
    /// The back faces of a mirrored view.
    CounterClockwise,
}

/// Describes a [`Pipeline`]. Its shaders pull their own vertices.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct PipelineDesc<'a> {
    /// Names it in errors.
    pub name: &'static str,
    /// SPIR-V with its names kept.
    pub vertex: &'a [u8],
    /// SPIR-V with its names kept.
    pub fragment: &'a [u8],
    /// Applies to every colour target.
    pub blend: Blend,
    /// Applies if the pass has a depth target.
    pub depth: DepthTest,
    /// Values for the specialization constants with ids 0, 1 and so on.
    pub constants: &'a [u32],
    /// Whether its pixels cost more than its vertices; see [`PipelineDesc::pixel_bound`].
    pub is_pixel_bound: bool,
}

impl<'a> PipelineDesc<'a> {
    /// Two shaders, with no blending and no depth test.
    pub fn new(name: &'static str, vertex: &'a [u8], fragment: &'a [u8]) -> Self {
        Self {
            name,
            vertex,
            fragment,
            blend: Blend::Replace,
            depth: DepthTest::Off,
            constants: &[],
            is_pixel_bound: false,
        }
    }

    /// The same with another blend.
    pub fn blend(self, blend: Blend) -> Self {
        Self { blend, ..self }
    }

    /// The same with another depth test.
    pub fn depth(self, depth: DepthTest) -> Self {
        Self { depth, ..self }
    }

    /// The same with other specialization constants.
    pub fn constants(self, constants: &'a [u32]) -> Self {
        Self { constants, ..self }
    }

    /// The same for what shades many pixels for each vertex, such as a full-screen pass. Work may
    /// then move from the fragments to the vertices.
    pub fn pixel_bound(self) -> Self {
        Self { is_pixel_bound: true, ..self }
    }
}

/// Shaders and fixed state. The driver compiles it when a pass first uses it, for that pass's
/// target formats.
#[derive(Clone)]
pub struct Pipeline(pub(crate) Arc<Program>);

pub(crate) struct Program {
    pub layout: Layout,
    pub depth: DepthTest,
    blend: Blend,
    constants: Constants,
    modules: [Owned<vk::ShaderModule>; 2],
    compiled: Mutex<HashMap<TargetFormats, Compiled>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct TargetFormats {
    pub colors: Vec<Format>,
    pub depth: Option<Format>,
}

impl Pipeline {
    /// Loads the shaders and derives the descriptor layout from them.
    pub fn new(device: &Device, desc: PipelineDesc<'_>) -> Result<Self, Error> {
        let refuse = |problem: String| Error::Shader { name: desc.name, problem };
        let mut slots = Vec::new();
        let mut parse = |code: &[u8], stage: vk::ShaderStageFlags| {
            let module = Module::parse(code).map_err(refuse)?;
            reflect::add_slots(&mut slots, &module, stage).map_err(refuse).map(|()| module)
        };
        let mut modules = [parse(desc.vertex, STAGES[0])?, parse(desc.fragment, STAGES[1])?];
        if desc.is_pixel_bound {
            device.0.adapter.workarounds.adapt_shaders(&mut modules, desc.constants, &mut slots);
        }
        Ok(Self(Arc::new(Program {
            layout: Layout::new(device, desc.name, slots)?,
            depth: desc.depth,
            blend: desc.blend,
            constants: Constants::new(desc.constants),
            modules: [device.load_shader(&modules[0])?, device.load_shader(&modules[1])?],
            compiled: Mutex::default(),
        })))
    }
}

impl Program {
    pub fn compiled_for(&self, targets: &TargetFormats) -> Compiled {
        lock(&self.compiled).entry(targets.clone()).or_default().clone()
    }

    pub fn compile(&self, targets: &TargetFormats) -> Result<Owned<vk::Pipeline>, Error> {
        let can_blend = targets.colors.iter().all(|format| format.interpolates());
        require(
            can_blend || self.blend == Blend::Replace,
            "the target's format cannot be blended",
        )?;
        let (device, constants) = (&self.layout.device, self.constants.info());
        let stages = [0, 1].map(|index| {
            vk::PipelineShaderStageCreateInfo::default()
                .stage(STAGES[index])
                .module(*self.modules[index])
                .name(c"main")
                .specialization_info(&constants)
        });
        let vertices = vk::PipelineVertexInputStateCreateInfo::default();
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewport =
            vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let raster = vk::PipelineRasterizationStateCreateInfo::default()
            .front_face(vk::FrontFace::COUNTER_CLOCKWISE)
            .line_width(1.0);
        let samples = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let depth = self.depth.state();
        let blends = vec![self.blend.state(); targets.colors.len()];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
        let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&[
            vk::DynamicState::VIEWPORT,
            vk::DynamicState::SCISSOR,
            vk::DynamicState::CULL_MODE,
        ]);
        let colors: Vec<vk::Format> = targets.colors.iter().map(|format| format.raw()).collect();
        let mut rendering = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(&colors)
            .depth_attachment_format(targets.depth.map_or(vk::Format::UNDEFINED, Format::raw));
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&vertices)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&samples)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic)
            .layout(*self.layout.raw)
            .push_next(&mut rendering);
        // SAFETY: `info` points only at locals, and the layout was reflected from the modules.
        unsafe {
            let cache = device.0.pipelines.raw;
            let made = device.raw().create_graphics_pipelines(cache, &[info], None);
            device.own(made.map(|pipelines| pipelines[0]).map_err(|(_, result)| result))
        }
    }
}

impl DepthTest {
    fn state(self) -> vk::PipelineDepthStencilStateCreateInfo<'static> {
        let compare = match self {
            Self::Behind => vk::CompareOp::LESS,
            _ => vk::CompareOp::GREATER_OR_EQUAL,
        };
        vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(self != Self::Off)
            .depth_write_enable(self == Self::Opaque)
            .depth_compare_op(compare)
    }
}

impl Blend {
    fn state(self) -> vk::PipelineColorBlendAttachmentState {
        use vk::BlendFactor as Factor;
        let state = vk::PipelineColorBlendAttachmentState::default()
            .blend_enable(self != Self::Replace)
            .color_write_mask(vk::ColorComponentFlags::RGBA);
        match self {
            Self::Replace => state,
            Self::Premultiplied => state
                .src_color_blend_factor(Factor::ONE)
                .dst_color_blend_factor(Factor::ONE_MINUS_SRC_ALPHA)
                .dst_alpha_blend_factor(Factor::ONE),
            Self::Over => (Self::Premultiplied.state())
                .src_alpha_blend_factor(Factor::ONE)
                .dst_alpha_blend_factor(Factor::ONE_MINUS_SRC_ALPHA),
            Self::Multiply => state
                .dst_color_blend_factor(Factor::SRC_COLOR)
                .dst_alpha_blend_factor(Factor::SRC_ALPHA),
        }
    }
}
