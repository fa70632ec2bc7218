//! The models of the plants, rocks and objects, as glTF.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Vec3, Vec4};
use tarnfall_formats::{Glb, GlbMaterial, GlbMesh, GlbPart, GlbTexture};
use tarnfall_landscape::{Landscape, Level, Mipmaps, Model, Part, Sides, Wrap};

use super::folder::Folder;
use super::manifest::{LevelFile, ModelFiles, numbered_slug};
use crate::Result;
use crate::maps::picture_of;
use tarnfall_scene::Problem;
use tarnfall_scene::store::{PortableNames, last_part};

/// Each once.
pub fn of(landscape: &Landscape) -> Vec<&Arc<Model>> {
    let planting = &landscape.planting;
    let scattered = planting.scatters.iter().map(|scatter| &scatter.model);
    let mut models =
        Vec::from_iter(scattered.chain(planting.objects.iter().map(|object| &object.model)));
    models.sort_by_key(|model| model.name());
    models.dedup_by_key(|it| it.name());
    models
}

pub fn files(index: usize, model: &Model, names: &PortableNames) -> ModelFiles {
    let name = &*names.get(model.name());
    let stem = match model.species() {
        Some(_) => name.into(),
        None => {
            let own = last_part(name);
            numbered_slug(index, own.rsplit_once('.').map_or(own, |it| it.0))
        }
    };
    let shape = |shape: usize| match shape {
        0 => format!("models/{stem}.glb"),
        _ => format!("models/{stem}-{}.glb", shape + 1),
    };
    let shapes = (0..model.shape_count()).map(shape).collect();
    let mut levels = Vec::new();
    for (index, own) in model.shapes().iter().enumerate() {
        for (rank, level) in own.levels.iter().enumerate().skip(1) {
            let file = format!("models/lod{rank}/{}", last_part(&shape(index)));
            levels.push(LevelFile { shape: index, file, error: level.error });
        }
    }
    ModelFiles { name: name.into(), file: shape(0), shapes, levels }
}

/// A user's model keeps all that its default scene uses, such as normal maps and animations.
pub fn write(
    folder: &mut Folder<'_>,
    model: &Model,
    files: &ModelFiles,
    scene: &tarnfall_scene::Scene,
) -> Result<()> {
    if model.is_from_file() {
        folder.put(&files.file, scene.packed_model(model.name())?)?;
    }
    let finest = model.shapes().iter().map(|shape| &shape.levels[0]).zip(&files.shapes);
    let coarser = model.shapes().iter().flat_map(|shape| &shape.levels[1..]);
    let coarser = coarser.zip(files.levels.iter().map(|level| &level.file));
    for (level, name) in finest.filter(|_| !model.is_from_file()).chain(coarser) {
        let mut glb = Glb::default();
        let mesh = Textures::default().mesh(&mut glb, &files.name, level)?;
        glb.place(&files.name, mesh, None);
        folder.stage(name, |path| glb.write(path))?;
    }
    Ok(())
}

/// Those that one [`Glb`] has been given.
#[derive(Default)]
pub struct Textures(HashMap<(*const Mipmaps, [Wrap; 2]), GlbTexture>);

impl Textures {
    /// Adds one `level` of a model, under this `name`.
    pub fn mesh(&mut self, glb: &mut Glb<'_>, name: &str, level: &Level) -> Result<GlbMesh> {
        let parts = level.parts.iter().filter(|part| !part.indices.is_empty());
        let parts = parts.map(|part| self.part(glb, part)).collect::<Result<Vec<_>>>()?;
        Ok(glb.mesh(name, parts))
    }

    fn part(&mut self, glb: &mut Glb<'_>, own: &Part) -> Result<GlbPart<'static>> {
        let (finish, vertices) = (&own.finish, own.vertices.iter());
        let mut texture = |image: &Option<Arc<Mipmaps>>, wrap: [Wrap; 2]| -> Result<_> {
            let Some(image) = image else { return Ok(None) };
            let key = (Arc::as_ptr(image), wrap);
            if let Some(&known) = self.0.get(&key) {
                return Ok(Some(known));
            }
            let picture = picture_of(&image.levels()[0]);
            let added = glb.texture(&picture, wrap.map(stored_wrap), finish.cutoff > 0.0);
            let added = added.map_err(|error| Problem::Unsuited(error.to_string()))?;
            self.0.insert(key, added);
            Ok(Some(added))
        };
        let mut material = GlbMaterial::default();
        material.color = if finish.cutoff > 0.0 { finish.color } else { finish.color.with_w(1.0) };
        material.texture = texture(&finish.texture, finish.wrap)?;
        material.emission_texture = texture(&finish.emission_texture, finish.emission_wrap)?;
        // The file has one set of coordinates for both.
        let normals = finish
            .normal_map
            .as_ref()
            .filter(|_| vertices.clone().all(|own| own.normal_uv == own.uv));
        if let Some(map) = normals {
            material.normal_map = texture(&Some(map.texture.clone()), map.wrap)?;
        }
        (material.emission, material.cutoff) = (finish.emission, finish.cutoff);
        (material.roughness, material.is_two_sided) =
            (finish.roughness, finish.sides != Sides::Front);
        let mut part = GlbPart::default();
        part.positions = vertices.clone().map(|it| it.position).collect();
        part.normals = vertices.clone().map(|it| it.normal.normalize_or(Vec3::Y)).collect();
        if material.texture.or(material.emission_texture).or(material.normal_map).is_some() {
            part.uvs = vertices.clone().map(|it| it.uv).collect();
        }
        if material.emission_texture.is_some() {
            part.emission_uvs = vertices.clone().map(|vertex| vertex.emission_uv).collect();
        }
        if vertices.clone().any(|it| it.color != Vec4::ONE) {
            part.colors = vertices.map(|it| it.color.saturate()).collect();
        }
        (part.indices, part.material) = (own.indices.clone().into(), material);
        Ok(part)
    }
}

fn stored_wrap(drawn: Wrap) -> tarnfall_formats::Wrap {
    match drawn {
        Wrap::Repeat => tarnfall_formats::Wrap::Repeat,
        Wrap::Mirror => tarnfall_formats::Wrap::Mirror,
        Wrap::Clamp => tarnfall_formats::Wrap::Clamp,
    }
}
