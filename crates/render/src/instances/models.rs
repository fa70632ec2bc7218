//! Meshes and impostors on the device, each made when it is first drawn.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};
use rayon::prelude::*;
use tarnfall_gpu::{Buffer, Encoder, Image};
use tarnfall_landscape::{Finish, Impostor, Mipmaps, Model, Part, Vertex};

use super::{Batch, Form};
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
    }
}

/// What one draw needs.
pub(crate) struct DevicePart {
    /// Vertices and indices, and how many of those; absent for an impostor.
    pub mesh: Option<([Buffer; 2], u32)>,
    /// The albedo, and the emission or an impostor's normals.
    pub images: [Image; 2],
    pub finish: Arc<Finish>,
}

#[derive(Default)]
pub(crate) struct DeviceModels {
    /// By the model's address. Holding the model keeps another from taking that.
    models: HashMap<usize, DeviceModel>,
}

struct DeviceModel {
    model: Arc<Model>,
    /// By shape and form.
    parts: HashMap<(usize, Form), Arc<[DevicePart]>>,
    /// By the address of their mipmaps, which the model holds; white is at 0.
    textures: HashMap<usize, Image>,
}

impl DeviceModels {
    pub fn keep_only<'a>(&mut self, used: impl Iterator<Item = &'a Arc<Model>>) {
        let used = HashSet::<usize>::from_iter(used.map(|it| Arc::as_ptr(it).addr()));
        self.models.retain(|address, _| used.contains(address));
    }

    /// The parts of each of `batches`. Impostors that are new are drawn first, on all cores.
    pub fn parts(
        &mut self,
        encoder: &mut Encoder<'_>,
        batches: &[Batch],
    ) -> Result<Vec<Arc<[DevicePart]>>, Error> {
        let mut seen = HashSet::new();
        let is_new = |it: &&Batch| {
            seen.insert((Arc::as_ptr(&it.model), it.shape, it.form))
                && !self.of(&it.model).parts.contains_key(&(it.shape, it.form))
        };
        let new = Vec::from_iter(batches.iter().filter(is_new));
        let impostor = |it: &&Batch| match it.form {
            Form::Impostor(side) => Some(Impostor::new(&it.model.shapes()[it.shape], side)),
            Form::Mesh(_) => None,
        };
        let impostors: Vec<Option<Impostor>> = new.par_iter().map(impostor).collect();
        for (batch, impostor) in new.into_iter().zip(impostors) {
            self.of(&batch.model).add(encoder, batch, impostor)?;
        }
        Ok(batches
            .iter()
            .map(|batch| self.of(&batch.model).parts[&(batch.shape, batch.form)].clone())
            .collect())
    }

    fn of(&mut self, model: &Arc<Model>) -> &mut DeviceModel {
        let new = || DeviceModel {
            model: model.clone(),
            parts: HashMap::new(),
            textures: HashMap::new(),
        };
        self.models.entry(Arc::as_ptr(model).addr()).or_insert_with(new)
    }
}

impl DeviceModel {
    fn add(
        &mut self,
        encoder: &mut Encoder<'_>,
        batch: &Batch,
        impostor: Option<Impostor>,
    ) -> Result<(), Error> {
        let (model, mut parts) = (self.model.clone(), Vec::new());
        let shape = &model.shapes()[batch.shape];
        if let Form::Mesh(level) = batch.form {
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
            let images = [albedo, upload_levels(encoder, normals.levels(), Coding::Stored)?];
            parts.push(DevicePart { mesh: None, images, finish: Arc::new(finish) });
        }
        self.parts.insert((batch.shape, batch.form), parts.into());
        Ok(())
    }

    fn mesh(&mut self, encoder: &mut Encoder<'_>, part: &Part) -> Result<DevicePart, Error> {
        let bytes =
            |value: Vec4| u32::from_le_bytes((value * 255.0 + 0.5).to_array().map(|it| it as u8));
        let on_device = |&Vertex {
                             position, normal, uv, emission_uv, color, open, sway, ..
                         }: &Vertex| GpuVertex {
            position,
            sway,
            uv,
            normal_and_open: bytes(((127.0 * normal + 128.0) / 255.0).extend(open)),
            color: bytes(color.map(f32::sqrt)),
            emission_uv: emission_uv.extend(0.0).extend(0.0),
        };
        let vertices =
            encoder.create_buffer(&Vec::from_iter(part.vertices.iter().map(on_device)))?;
        let Finish { texture, emission_texture, .. } = &*part.finish;
        Ok(DevicePart {
            mesh: Some((
                [vertices, encoder.create_buffer(&part.indices)?],
                part.indices.len() as u32,
            )),
            images: [
                self.image(encoder, texture.as_ref())?,
                self.image(encoder, emission_texture.as_ref())?,
            ],
            finish: part.finish.clone(),
        })
    }

    fn image(
        &mut self,
        encoder: &mut Encoder<'_>,
        mipmaps: Option<&Arc<Mipmaps>>,
    ) -> Result<Image, Error> {
        let address = mipmaps.map_or(0, |it| Arc::as_ptr(it).addr());
        if let Some(known) = self.textures.get(&address) {
            return Ok(known.clone());
        }
        let image = match mipmaps {
            Some(it) => upload_levels(encoder, it.levels(), Coding::Srgb)?,
            None => upload(encoder, &Texture::plain([u8::MAX; 4]), Coding::Srgb)?,
        };
        Ok(self.textures.entry(address).or_insert(image).clone())
    }
}
