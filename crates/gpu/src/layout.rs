//! What a pipeline of any kind binds, and how its descriptors are filled.

use ash::vk;

use crate::barrier::Usage;
use crate::bindings::Binding;
use crate::encoder::ImageUse;
use crate::error::require;
use crate::objects::Owned;
use crate::reflect::{self, Slot};
use crate::spirv::Module;
use crate::{Bindings, Device, Encoder, Error};

pub(crate) struct Layout {
    pub device: Device,
    /// Of its pipeline, for errors.
    name: &'static str,
    slots: Vec<Slot>,
    set: Owned<vk::DescriptorSetLayout>,
    pub raw: Owned<vk::PipelineLayout>,
}

/// The values of specialization constants, with ids 0, 1 and so on.
pub(crate) struct Constants {
    values: Vec<u32>,
    entries: Vec<vk::SpecializationMapEntry>,
}

impl Constants {
    pub fn new(values: &[u32]) -> Self {
        let entry =
            |id: u32| vk::SpecializationMapEntry { constant_id: id, offset: 4 * id, size: 4 };
        Self { values: values.to_vec(), entries: (0..values.len() as u32).map(entry).collect() }
    }

    pub fn info(&self) -> vk::SpecializationInfo<'_> {
        let info = vk::SpecializationInfo::default().map_entries(&self.entries);
        info.data(bytemuck::cast_slice(&self.values))
    }
}

impl Device {
    pub(crate) fn load_shader(&self, module: &Module) -> Result<Owned<vk::ShaderModule>, Error> {
        let words = module.words();
        let info = vk::ShaderModuleCreateInfo::default().code(&words);
        // SAFETY: the words parsed as SPIR-V, whose meaning this crate trusts.
        unsafe { self.own(self.raw().create_shader_module(&info, None)) }
    }
}

impl Layout {
    pub fn new(device: &Device, name: &'static str, slots: Vec<Slot>) -> Result<Self, Error> {
        reflect::require_room(&slots, device.limits())
            .map_err(|problem| Error::Shader { name, problem })?;
        let describe = |slot: &Slot| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(slot.binding)
                .descriptor_type(slot.kind)
                .descriptor_count(1)
                .stage_flags(slot.stages)
        };
        let bindings: Vec<_> = slots.iter().map(describe).collect();
        // SAFETY: reflection gave each binding number once, and a submission holds its programs.
        let (set, raw) = unsafe {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            let set = device.own(device.raw().create_descriptor_set_layout(&info, None))?;
            let sets = [*set];
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets);
            (set, device.own(device.raw().create_pipeline_layout(&info, None))?)
        };
        Ok(Self { device: device.clone(), name, slots, set, raw })
    }

    fn find<'a>(&self, bindings: &'a Bindings, slot: &Slot) -> Result<&'a Binding, Error> {
        let refusal = || Error::Shader {
            name: self.name,
            problem: format!(
                "nothing of the right kind, shape and filter is bound to `{}`",
                slot.name
            ),
        };
        bindings.get(&slot.name).filter(|binding| binding.suits(slot)).ok_or_else(refusal)
    }
}

enum Descriptor {
    Image([vk::DescriptorImageInfo; 1]),
    Buffer([vk::DescriptorBufferInfo; 1]),
}

impl Encoder<'_> {
    /// A set with what `layout` takes of `bindings`. Its images are added to `uses`.
    pub(crate) fn descriptor_set<'a>(
        &mut self,
        layout: &Layout,
        bindings: &'a Bindings,
        uses: &mut Vec<ImageUse<'a>>,
    ) -> Result<vk::DescriptorSet, Error> {
        require(layout.device.is(self.device()), "a pipeline is from another device")?;
        let mut descriptors = Vec::with_capacity(layout.slots.len());
        for slot in &layout.slots {
            descriptors.push(self.descriptor(slot, layout.find(bindings, slot)?, uses)?);
        }
        let set = self.recording.allocate_set(*layout.set)?;
        let mut writes = Vec::with_capacity(descriptors.len());
        for (slot, descriptor) in layout.slots.iter().zip(&descriptors) {
            let write = vk::WriteDescriptorSet::default()
                .dst_set(set)
                .dst_binding(slot.binding)
                .descriptor_type(slot.kind);
            writes.push(match descriptor {
                Descriptor::Image(info) => write.image_info(info),
                Descriptor::Buffer(info) => write.buffer_info(info),
            });
        }
        // SAFETY: the set is new, each resource suits its slot, and the recording holds them all.
        unsafe { self.raw().update_descriptor_sets(&writes, &[]) };
        Ok(set)
    }

    fn descriptor<'a>(
        &mut self,
        slot: &Slot,
        binding: &'a Binding,
        uses: &mut Vec<ImageUse<'a>>,
    ) -> Result<Descriptor, Error> {
        let (image, image_view, sampler) = match binding {
            Binding::Image(image, sampler) => (image, image.view(), *sampler),
            Binding::Layer(layer, sampler) => (&layer.image, layer.view()?, *sampler),
            Binding::Buffer(slice) => {
                let limit = match slot.kind {
                    vk::DescriptorType::UNIFORM_BUFFER => {
                        self.device().limits().max_uniform_buffer_range
                    }
                    _ => self.device().limits().max_storage_buffer_range,
                };
                if slice.bytes > u64::from(limit) {
                    return Err(Error::Unsupported(format!(
                        "{} bytes of {}",
                        slice.bytes, slot.name
                    )));
                }
                self.hold_buffer(&slice.memory)?;
                let (buffer, offset, range) = (*slice.memory.raw, slice.offset, slice.bytes);
                return Ok(Descriptor::Buffer([vk::DescriptorBufferInfo {
                    buffer,
                    offset,
                    range,
                }]));
            }
        };
        let usage = match slot.kind {
            vk::DescriptorType::STORAGE_IMAGE => Usage::STORAGE,
            _ => Usage::sampled(slot.pipeline_stages()),
        };
        let new = ImageUse { image, usage };
        if !uses.contains(&new) {
            uses.push(new);
        }
        let (sampler, image_layout) = (self.device().sampler(sampler), usage.layout);
        Ok(Descriptor::Image([vk::DescriptorImageInfo { sampler, image_view, image_layout }]))
    }
}
