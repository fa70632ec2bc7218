//! Reads from SPIR-V which resources a shader declares.

use ash::vk;
use spirq::spirv::Dim;
use spirq::ty::{AccessType, DescriptorType, ScalarType, Type};
use spirq::var::Variable;

use crate::spirv::Module;

pub(crate) const STAGES: [vk::ShaderStageFlags; 2] =
    [vk::ShaderStageFlags::VERTEX, vk::ShaderStageFlags::FRAGMENT];
/// Of one type, however many the device could take. Descriptor pools are sized by it.
pub(crate) const DESCRIPTORS_PER_STAGE: u32 = 32;

/// One descriptor of set 0.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Slot {
    pub name: String,
    pub binding: u32,
    pub kind: vk::DescriptorType,
    pub stages: vk::ShaderStageFlags,
    /// `None` for a buffer.
    pub image: Option<ImageKind>,
}

/// What a GLSL sampler type asks of its image.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct ImageKind {
    pub view: vk::ImageViewType,
    pub is_integer: bool,
}

impl ImageKind {
    fn of(ty: &Type) -> Option<Self> {
        let image = &ty.as_combined_image_sampler()?.sampled_image_ty;
        let view = match (image.dim, image.is_array, image.is_multisampled) {
            (Dim::Dim2D, false, false) => vk::ImageViewType::TYPE_2D,
            (Dim::Dim2D, true, false) => vk::ImageViewType::TYPE_2D_ARRAY,
            (Dim::DimCube, false, false) => vk::ImageViewType::CUBE,
            _ => return None,
        };
        Some(Self { view, is_integer: matches!(image.scalar_ty, ScalarType::Integer { .. }) })
    }
}

impl Slot {
    pub fn pipeline_stages(&self) -> vk::PipelineStageFlags2 {
        let mut stages = vk::PipelineStageFlags2::NONE;
        if self.stages.contains(vk::ShaderStageFlags::VERTEX) {
            stages |= vk::PipelineStageFlags2::VERTEX_SHADER;
        }
        if self.stages.contains(vk::ShaderStageFlags::FRAGMENT) {
            stages |= vk::PipelineStageFlags2::FRAGMENT_SHADER;
        }
        stages
    }
}

/// Adds the descriptors that one stage declares to `slots`.
pub(crate) fn add_slots(
    slots: &mut Vec<Slot>,
    module: &Module,
    stage: vk::ShaderStageFlags,
) -> Result<(), String> {
    // All that is declared counts: spirq's own search misses a sampler passed to a function.
    // The functions are left out, since it would make and drop an error at many of their steps.
    let entries =
        spirq::ReflectConfig::new().spv(module.declared_words()).ref_all_rscs(true).reflect();
    let entries = entries.map_err(|error| error.to_string())?;
    for variable in entries.iter().flat_map(|entry| &entry.vars) {
        if matches!(variable, Variable::PushConstant { .. }) {
            return Err("it has push constants, which cannot be set".into());
        }
        let Variable::Descriptor { name, desc_bind, desc_ty, ty, nbind } = variable else {
            continue;
        };
        let name = match ty {
            Type::Struct(block) => block.name.clone(),
            _ => name.clone(),
        };
        let name = name.ok_or("its names were stripped")?;
        let image = ImageKind::of(ty);
        let kind = match desc_ty {
            DescriptorType::CombinedImageSampler() if image.is_some() => {
                vk::DescriptorType::COMBINED_IMAGE_SAMPLER
            }
            DescriptorType::UniformBuffer() => vk::DescriptorType::UNIFORM_BUFFER,
            DescriptorType::StorageBuffer(AccessType::ReadOnly) => {
                vk::DescriptorType::STORAGE_BUFFER
            }
            other => return Err(format!("`{name}` is a {other:?} of a type that cannot be bound")),
        };
        if desc_bind.set() != 0 || *nbind != 1 {
            return Err(format!("`{name}` must be one descriptor in set 0"));
        }
        match slots.iter_mut().find(|slot| slot.binding == desc_bind.bind()) {
            Some(slot) if (&slot.name, slot.kind, slot.image) == (&name, kind, image) => {
                slot.stages |= stage
            }
            Some(slot) => return Err(format!("`{name}` and `{}` share a binding", slot.name)),
            None => {
                slots.push(Slot { name, binding: desc_bind.bind(), kind, stages: stage, image })
            }
        }
    }
    Ok(())
}

/// Fails if `slots` are more than the device can bind. Apple's, for one, take 16 samplers a stage.
pub(crate) fn require_room(
    slots: &[Slot],
    limits: &vk::PhysicalDeviceLimits,
) -> Result<(), String> {
    use vk::DescriptorType as Kind;
    let images = limits
        .max_per_stage_descriptor_samplers
        .min(limits.max_per_stage_descriptor_sampled_images);
    for (kind, most, what) in [
        (Kind::COMBINED_IMAGE_SAMPLER, images, "images"),
        (Kind::UNIFORM_BUFFER, limits.max_per_stage_descriptor_uniform_buffers, "uniform blocks"),
        (Kind::STORAGE_BUFFER, limits.max_per_stage_descriptor_storage_buffers, "storage blocks"),
    ] {
        let most = most.min(DESCRIPTORS_PER_STAGE) as usize;
        for stage in STAGES {
            let count =
                slots.iter().filter(|it| it.kind == kind && it.stages.contains(stage)).count();
            if count > most {
                return Err(format!("a stage declares {count} {what}, and the limit is {most}"));
            }
        }
    }
    Ok(())
}
