//! Meshes and impostors on the device, each made when it is first drawn.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use glam::{Vec2, Vec3, Vec4};
use rayon::prelude::*;
use tarnfall_gpu::{Buffer, Encoder, Image};
use tarnfall_landscape::{Finish, Impostor, Mipmaps, Model, Part, Vertex};

use crate::shader::shader_struct;
use crate::textures::{upload, upload_levels};
use crate::{Coding, Error, Texture};

shader_struct! {
    struct GpuVertex as Vertex {
        position: Vec3,
        sway: f32,
        uv: Vec2,
        normal_and_open: u32,
        color: u32,
        emission_uv: Vec4,
        map_uvs: Vec4,
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Form {
    /// At this level of detail.
    Mesh(usize),
    /// With views of this many pixels.
    Impostor(u32),
}

/// One shape of a model, in one form.
type Variant<'a> = (&'a Arc<Model>, usize, Form);

/// What one draw needs.
pub(crate) struct DevicePart {
    /// Vertices and indices, and how many of those; absent for an impostor.
    pub mesh: Option<([Buffer; 2], u32)>,
    /// The albedo, the emission or an impostor's normals, the normal map and the occlusion map.
    pub images: [Image; 4],
    pub finish: Arc<Finish>,
}

#[derive(Default)]
pub(crate) struct DeviceModels {
    /// By the model's address. Holding the model keeps another from taking that.
    models: HashMap<usize, DeviceModel>,
}

struct DeviceModel {
    _model: Arc<Model>,
    /// By shape and form.
    parts: HashMap<(usize, Form), Vec<DevicePart>>,
    /// By the address of their mipmaps, which the model holds, and whether they are colours. White is at 0.
    textures: HashMap<(usize, bool), Image>,
}

impl DeviceModels {
    pub fn keep_only<'a>(&mut self, used: impl Iterator<Item = &'a Arc<Model>>) {
        let used = HashSet::<usize>::from_iter(used.map(|it| Arc::as_ptr(it).addr()));
        self.models.retain(|address, _| used.contains(address));
    }

    /// Makes those of `variants` that are new. Their impostors are drawn on all cores.
    pub(super) fn require<'a>(
        &mut self,
        encoder: &mut Encoder<'_>,
        variants: impl Iterator<Item = Variant<'a>>,
    ) -> Result<(), Error> {
        let mut seen = HashSet::default();
        let is_new = |&(model, shape, form): &Variant<'_>| {
            !self.of(model).parts.contains_key(&(shape, form))
                && seen.insert((Arc::as_ptr(model), shape, form))
        };
        let new = Vec::from_iter(variants.filter(is_new));
        let impostor = |&(model, shape, form): &Variant<'_>| match form {
            Form::Impostor(side) => Some(Impostor::new(&model.shapes()[shape], side)),
            Form::Mesh(_) => None,
        };
        let impostors: Vec<Option<Impostor>> = new.par_iter().map(impostor).collect();
        for (variant, impostor) in new.into_iter().zip(impostors) {
            self.of(variant.0).add(encoder, variant, impostor)?;
        }
        Ok(())
    }

    /// None unless they were required.
    pub fn parts(&self, model: &Arc<Model>, shape: usize, form: Form) -> &[DevicePart] {
        let known = self.models.get(&Arc::as_ptr(model).addr());
        known.and_then(|model| model.parts.get(&(shape, form))).map_or(&[], Vec::as_slice)
    }

    fn of(&mut self, model: &Arc<Model>) -> &mut DeviceModel {
        let new = || DeviceModel {
            _model: model.clone(),
            parts: HashMap::default(),
            textures: HashMap::default(),
        };
        self.models.entry(Arc::as_ptr(model).addr()).or_insert_with(new)
    }
}

impl DeviceModel {
    fn add(
        &mut self,
        encoder: &mut Encoder<'_>,
        (model, index, form): Variant<'_>,
        impostor: Option<Impostor>,
    ) -> Result<(), Error> {
        let (shape, mut parts) = (&model.shapes()[index], Vec::new());
        if let Form::Mesh(level) = form {
            for part in &shape.levels[level].parts {
                parts.push(self.mesh(encoder, part)?);
            }
        }
        if let Some(Impostor { albedo, normals, .. }) = impostor {
            let mut finish = Finish::default();
            finish.cutoff = 0.5;
            // The last part of a plant is its foliage.
            finish.sides = shape.levels[0].parts.last().map_or(finish.sides, |it| it.finish.sides);
            let albedo = upload_levels(encoder, albedo.levels(), Coding::Srgb)?;
            let normals = upload_levels(encoder, normals.levels(), Coding::Stored)?;
            let images = [albedo, normals.clone(), normals.clone(), normals];
            parts.push(DevicePart { mesh: None, images, finish: Arc::new(finish) });
        }
        self.parts.insert((index, form), parts);
        Ok(())
    }

    fn mesh(&mut self, encoder: &mut Encoder<'_>, part: &Part) -> Result<DevicePart, Error> {
        let bytes =
            |value: Vec4| u32::from_le_bytes((value * 255.0 + 0.5).to_array().map(|it| it as u8));
        let on_device = |vertex: &Vertex| GpuVertex {
            position: vertex.position,
            sway: vertex.sway,
            uv: vertex.uv,
            normal_and_open: bytes(((127.0 * vertex.normal + 128.0) / 255.0).extend(vertex.open)),
            color: bytes(vertex.color.map(f32::sqrt)),
            emission_uv: Vec4::from((vertex.emission_uv, Vec2::ZERO)),
            map_uvs: Vec4::from((vertex.normal_uv, vertex.occlusion_uv)),
        };
        let vertices =
            encoder.create_buffer(&Vec::from_iter(part.vertices.iter().map(on_device)))?;
        let Finish { texture, emission_texture, normal_map, occlusion_map, .. } = &*part.finish;
        Ok(DevicePart {
            mesh: Some((
                [vertices, encoder.create_buffer(&part.indices)?],
                part.indices.len() as u32,
            )),
            images: [
                self.image(encoder, texture.as_ref(), Coding::Srgb)?,
                self.image(encoder, emission_texture.as_ref(), Coding::Srgb)?,
                self.image(encoder, normal_map.as_ref().map(|map| &map.texture), Coding::Stored)?,
                self.image(
                    encoder,
                    occlusion_map.as_ref().map(|map| &map.texture),
                    Coding::Stored,
                )?,
            ],
            finish: part.finish.clone(),
        })
    }

    fn image(
        &mut self,
        encoder: &mut Encoder<'_>,
        mipmaps: Option<&Arc<Mipmaps>>,
        coding: Coding,
    ) -> Result<Image, Error> {
        let address = (mipmaps.map_or(0, |it| Arc::as_ptr(it).addr()), coding == Coding::Srgb);
        if let Some(known) = self.textures.get(&address) {
            return Ok(known.clone());
        }
        let image = match mipmaps {
            Some(it) => upload_levels(encoder, it.levels(), coding)?,
            None => upload(encoder, &Texture::plain([u8::MAX; 4]), Coding::Srgb)?,
        };
        Ok(self.textures.entry(address).or_insert(image).clone())
    }
}
