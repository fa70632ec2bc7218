//! Reads from SPIR-V which resources a shader declares.

use ash::vk;
use spirq::ty::{DescriptorType, Type};
use spirq::var::Variable;

/// One descriptor of set 0.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Slot {
    pub name: String,
    pub binding: u32,
    pub kind: vk::DescriptorType,
    pub stages: vk::ShaderStageFlags,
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
    words: &[u32],
    stage: vk::ShaderStageFlags,
) -> Result<(), String> {
    // All that is declared counts: spirq's own search misses a sampler passed to a function.
    let entries = spirq::ReflectConfig::new().spv(words).ref_all_rscs(true).reflect();
    let entries = entries.map_err(|error| error.to_string())?;
    for variable in entries.iter().flat_map(|entry| &entry.vars) {
        let Variable::Descriptor { name, desc_bind, desc_ty, ty, nbind } = variable else {
            continue;
        };
        let name = match ty {
            Type::Struct(block) => block.name.clone(),
            _ => name.clone(),
        };
        let name = name.ok_or("its names were stripped")?;
        let kind = match desc_ty {
            DescriptorType::CombinedImageSampler() => vk::DescriptorType::COMBINED_IMAGE_SAMPLER,
            DescriptorType::UniformBuffer() => vk::DescriptorType::UNIFORM_BUFFER,
            DescriptorType::StorageBuffer(_) => vk::DescriptorType::STORAGE_BUFFER,
            other => return Err(format!("`{name}` is a {other:?}, which cannot be bound")),
        };
        if desc_bind.set() != 0 || *nbind != 1 {
            return Err(format!("`{name}` must be one descriptor in set 0"));
        }
        match slots.iter_mut().find(|slot| slot.binding == desc_bind.bind()) {
            Some(slot) if slot.name == name && slot.kind == kind => slot.stages |= stage,
            Some(slot) => return Err(format!("`{name}` and `{}` share a binding", slot.name)),
            None => slots.push(Slot { name, binding: desc_bind.bind(), kind, stages: stage }),
        }
    }
    Ok(())
}
