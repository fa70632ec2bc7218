//! Reads from SPIR-V which resources a shader declares.

use ash::vk;
use spirv::{Decoration, Dim, ImageFormat, Op, StorageClass};

use crate::Format;
use crate::spirv::{Id, Module};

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
    /// Whether the shader may write to it.
    pub is_written: bool,
}

/// What a GLSL sampler, texture or image type asks of its image.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct ImageKind {
    pub view: vk::ImageViewType,
    pub is_integer: bool,
    /// Of a storage image.
    pub format: Option<Format>,
}

impl ImageKind {
    /// With its kind of descriptor; `None` unless `ty` is an image type that can be bound.
    fn of(module: &Module, ty: Id) -> Option<(Self, vk::DescriptorType)> {
        let combined = module.look_up(Op::TypeSampledImage, &[ty]);
        let image = combined.map_or(ty, |operands| operands[0]);
        let &[scalar, dim, _, arrayed, 0, sampled, format, ..] =
            module.look_up(Op::TypeImage, &[image])?
        else {
            return None;
        };
        let view = match (Dim::from_u32(dim)?, arrayed) {
            (Dim::Dim2D, 0) => vk::ImageViewType::TYPE_2D,
            (Dim::Dim2D, 1) => vk::ImageViewType::TYPE_2D_ARRAY,
            (Dim::Dim3D, 0) => vk::ImageViewType::TYPE_3D,
            (Dim::DimCube, 0) => vk::ImageViewType::CUBE,
            _ => return None,
        };
        let (kind, format) = match (combined, sampled) {
            (Some(_), _) => (vk::DescriptorType::COMBINED_IMAGE_SAMPLER, None),
            (None, 1) => (vk::DescriptorType::SAMPLED_IMAGE, None),
            (None, _) => (vk::DescriptorType::STORAGE_IMAGE, Some(storage_format(format)?)),
        };
        let is_integer = module.look_up(Op::TypeInt, &[scalar]).is_some();
        Some((Self { view, is_integer, format }, kind))
    }
}

/// Those that every device can store to.
fn storage_format(operand: u32) -> Option<Format> {
    match ImageFormat::from_u32(operand)? {
        ImageFormat::Rgba8 => Some(Format::Rgba8),
        ImageFormat::Rgba16f => Some(Format::Rgba16Float),
        ImageFormat::R32f => Some(Format::R32Float),
        ImageFormat::R32ui => Some(Format::R32Uint),
        ImageFormat::Rgba32f => Some(Format::Rgba32Float),
        ImageFormat::Rgba32ui => Some(Format::Rgba32Uint),
        _ => None,
    }
}

impl Slot {
    /// Of a `variable` in the storage `class`, whose type is `ty`.
    fn of(module: &Module, variable: Id, class: StorageClass, ty: Id) -> Result<Self, String> {
        let members = module.look_up(Op::TypeStruct, &[ty]);
        let name = module.name(if members.is_some() { ty } else { variable });
        let name = name.ok_or("its names were stripped")?;
        let is_array = [Op::TypeArray, Op::TypeRuntimeArray].map(|op| module.look_up(op, &[ty]));
        let set = module.decoration(variable, Decoration::DescriptorSet);
        let (Some(binding), Some(0), [None, None]) =
            (module.decoration(variable, Decoration::Binding), set, is_array)
        else {
            return Err(format!("`{name}` must be one descriptor in set 0"));
        };
        let has = |op, start: &[u32]| module.look_up(op, start).is_some();
        let is_storage = class == StorageClass::StorageBuffer
            || has(Op::Decorate, &[ty, Decoration::BufferBlock as u32]);
        let fixed = Decoration::NonWritable as u32;
        let is_read_only = |members: &[Id]| {
            has(Op::Decorate, &[variable, fixed])
                || (0..members.len() as u32).all(|at| has(Op::MemberDecorate, &[ty, at, fixed]))
        };
        let image = ImageKind::of(module, ty);
        let (kind, is_written) = match (members, image) {
            (None, Some((_, kind))) => (kind, kind == vk::DescriptorType::STORAGE_IMAGE),
            (Some(_), _) if !is_storage => (vk::DescriptorType::UNIFORM_BUFFER, false),
            (Some(members), _) => (vk::DescriptorType::STORAGE_BUFFER, !is_read_only(members)),
            (None, None) => return Err(format!("`{name}` is of a type that cannot be bound")),
        };
        let (stages, image) = (vk::ShaderStageFlags::empty(), image.map(|(image, _)| image));
        Ok(Self { name, binding, kind, stages, image, is_written })
    }

    pub fn pipeline_stages(&self) -> vk::PipelineStageFlags2 {
        let mut stages = vk::PipelineStageFlags2::NONE;
        if self.stages.contains(vk::ShaderStageFlags::VERTEX) {
            stages |= vk::PipelineStageFlags2::VERTEX_SHADER;
        }
        if self.stages.contains(vk::ShaderStageFlags::FRAGMENT) {
            stages |= vk::PipelineStageFlags2::FRAGMENT_SHADER;
        }
        if self.stages.contains(vk::ShaderStageFlags::COMPUTE) {
            stages |= vk::PipelineStageFlags2::COMPUTE_SHADER;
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
    use StorageClass::{PushConstant, StorageBuffer, Uniform, UniformConstant};
    for declaration in module.declared(Op::Variable) {
        let &[pointer, variable, class, ..] = declaration else { continue };
        let Some(&[ty]) = module.look_up(Op::TypePointer, &[pointer, class]) else { continue };
        let new = match StorageClass::from_u32(class) {
            Some(PushConstant) => return Err("it has push constants, which cannot be set".into()),
            Some(class @ (Uniform | UniformConstant | StorageBuffer)) => {
                Slot::of(module, variable, class, ty)?
            }
            _ => continue,
        };
        if new.is_written && stage != vk::ShaderStageFlags::COMPUTE {
            return Err(format!("`{}` cannot be bound: only a compute shader may write", new.name));
        }
        match slots.iter_mut().find(|slot| slot.binding == new.binding) {
            Some(slot) if *slot == (Slot { stages: slot.stages, ..new.clone() }) => {
                slot.stages |= stage
            }
            Some(slot) => {
                return Err(format!("`{}` and `{}` share a binding", new.name, slot.name));
            }
            None => slots.push(Slot { stages: stage, ..new }),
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
    let (combined, plain) = (Kind::COMBINED_IMAGE_SAMPLER, Kind::SAMPLED_IMAGE);
    for (kinds, most, what) in [
        (&[combined][..], limits.max_per_stage_descriptor_samplers, "samplers"),
        (&[combined, plain], limits.max_per_stage_descriptor_sampled_images, "images"),
        (&[Kind::STORAGE_IMAGE], limits.max_per_stage_descriptor_storage_images, "storage images"),
        (
            &[Kind::UNIFORM_BUFFER],
            limits.max_per_stage_descriptor_uniform_buffers,
            "uniform blocks",
        ),
        (
            &[Kind::STORAGE_BUFFER],
            limits.max_per_stage_descriptor_storage_buffers,
            "storage blocks",
        ),
    ] {
        let most = most.min(DESCRIPTORS_PER_STAGE) as usize;
        for stage in STAGES.into_iter().chain([vk::ShaderStageFlags::COMPUTE]) {
            let is_counted =
                |slot: &&Slot| kinds.contains(&slot.kind) && slot.stages.contains(stage);
            let count = slots.iter().filter(is_counted).count();
            if count > most {
                return Err(format!("a stage declares {count} {what}, and the limit is {most}"));
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    const VARIABLE: Id = 1;
    const TYPE: Id = 2;
    const FLOAT: Id = 3;
    const INNER: Id = 4;
    const POINTER: Id = 5;
    const BLOCK: (Op, &[u32]) = (Op::TypeStruct, &[TYPE, FLOAT, FLOAT]);
    const SAMPLER: (Op, &[u32]) = (Op::TypeSampledImage, &[TYPE, INNER]);

    /// The kind of a variable named `it`, whose type the `declarations` make.
    fn kind_of(
        class: StorageClass,
        set: u32,
        declarations: &[(Op, &[u32])],
    ) -> Result<vk::DescriptorType, String> {
        let name = u32::from_le_bytes(*b"it\0\0");
        let rest: [(Op, &[u32]); 8] = [
            (Op::Name, &[VARIABLE, name]),
            (Op::Name, &[TYPE, name]),
            (Op::Decorate, &[VARIABLE, Decoration::DescriptorSet as u32, set]),
            (Op::Decorate, &[VARIABLE, Decoration::Binding as u32, 7]),
            (Op::TypeFloat, &[FLOAT, 32]),
            (Op::TypePointer, &[POINTER, class as u32, TYPE]),
            (Op::Variable, &[POINTER, VARIABLE, class as u32]),
            (Op::Function, &[]),
        ];
        let mut words = vec![spirv::MAGIC_NUMBER, 0x1_0600, 0, POINTER + 1, 0];
        for &(op, operands) in declarations.iter().chain(&rest) {
            words.push((operands.len() as u32 + 1) << 16 | op as u32);
            words.extend(operands);
        }
        let bytes = Vec::from_iter(words.into_iter().flat_map(u32::to_le_bytes));
        let mut slots = Vec::new();
        add_slots(&mut slots, &Module::parse(&bytes)?, STAGES[0])?;
        assert_eq!((slots[0].name.as_str(), slots[0].binding), ("it", 7));
        Ok(slots[0].kind)
    }

    #[test]
    fn a_vertex_shader_has_a_storage_block_only_if_all_of_it_is_read_only() {
        let [first, second] = [0, 1].map(|member| [TYPE, member, Decoration::NonWritable as u32]);
        let all = [BLOCK, (Op::MemberDecorate, &first), (Op::MemberDecorate, &second)];
        let class = StorageClass::StorageBuffer;
        assert_eq!(kind_of(class, 0, &all), Ok(vk::DescriptorType::STORAGE_BUFFER));
        assert!(kind_of(class, 0, &all[..2]).unwrap_err().contains("cannot be bound"));
    }

    #[test]
    fn what_cannot_be_bound_is_refused_with_its_cause() {
        use StorageClass::{PushConstant, Uniform, UniformConstant};
        let [flat, line] =
            [Dim::Dim2D, Dim::Dim1D].map(|dim| [INNER, FLOAT, dim as u32, 0, 0, 0, 1, 0]);
        let sampler = |image| kind_of(UniformConstant, 0, &[(Op::TypeImage, image), SAMPLER]);
        assert_eq!(sampler(&flat), Ok(vk::DescriptorType::COMBINED_IMAGE_SAMPLER));
        assert_eq!(kind_of(Uniform, 0, &[BLOCK]), Ok(vk::DescriptorType::UNIFORM_BUFFER));
        for (outcome, cause) in [
            (sampler(&line), "cannot be bound"),
            (kind_of(Uniform, 1, &[BLOCK]), "in set 0"),
            (kind_of(UniformConstant, 0, &[(Op::TypeArray, &[TYPE, INNER, 9])]), "one descriptor"),
            (kind_of(PushConstant, 0, &[BLOCK]), "push constants"),
        ] {
            assert!(outcome.unwrap_err().contains(cause), "{cause}");
        }
    }
}
