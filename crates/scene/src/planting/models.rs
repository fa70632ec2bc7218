//! From a model's name to the model.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec3Swizzles;
use tarnfall_formats::{ModelFile, ModelMap, ModelMesh, ModelTexture, is_model, read_model};
use tarnfall_landscape::{
    DetailMap, Finish, Mipmaps, Model, Part, Planting, Sides, Species, Vertex, Wrap,
};

use super::keys::{ModelKey, SpeciesKey};
use crate::error::{Problem, Result};
use crate::origin::{FileKind, Origin};
use crate::schema::values::{Choice, FileName};
use crate::site::{Site, texture_of};

/// Reads each file once.
pub struct Models<'a> {
    site: &'a Site<'a>,
    known: HashMap<String, Arc<Model>>,
}

impl<'a> Models<'a> {
    /// It starts with those of `planting`.
    pub fn new(site: &'a Site<'a>, planting: &Planting) -> Self {
        let scattered = planting.scatters.iter().map(|scatter| &scatter.model);
        let models = scattered.chain(planting.objects.iter().map(|object| &object.model));
        Self { site, known: models.map(|it| (it.name().to_owned(), it.clone())).collect() }
    }

    /// `table` holds the key.
    pub fn get(&mut self, key: &ModelKey, table: &str) -> Result<Arc<Model>> {
        let name = match key {
            ModelKey::Generated(species) => return Ok(Species::from(*species).model()),
            ModelKey::File(name) => name,
        };
        if let Some(known) = self.known.get(name.as_str()) {
            return Ok(known.clone());
        }
        let parts = parts_of(read(name, self.site.origin, table)?)?;
        let model = Arc::new(Model::from_file(name.as_str(), parts)?);
        self.known.insert(name.as_str().into(), model.clone());
        Ok(model)
    }
}

/// Metres from a model's axis to its outline. `table` holds the key.
pub fn radius_of(key: &ModelKey, origin: &Origin, table: &str) -> Result<f64> {
    let name = match key {
        ModelKey::Generated(species) => {
            return Ok(Species::from(*species).model().measures().radius.into());
        }
        ModelKey::File(name) => name,
    };
    origin.memo.get(&format!("radius {}", origin.files.locate(name)?.display()), (), |()| {
        let file = read(name, origin, table)?;
        let positions = file.meshes.iter().flat_map(|mesh| &mesh.positions);
        Ok(positions.map(|position| position.xz().length()).fold(1e-3, f32::max).into())
    })
}

fn read(name: &FileName, origin: &Origin, table: &str) -> Result<ModelFile> {
    if !is_model(name.as_str().as_ref()) {
        let names = Vec::from_iter(SpeciesKey::ALL.iter().map(|it| it.name())).join(", ");
        let problem =
            format!("expected a .glb or .gltf file, or one of {names}; found `{}`", name.as_str());
        return Err(Problem::key(&format!("{table}.model"), problem));
    }
    origin.files.read(name, FileKind::Model, read_model)
}

fn parts_of(ModelFile { meshes, pictures, .. }: ModelFile) -> Result<Vec<Part>> {
    let mipmaps = |(index, picture)| {
        let materials = meshes.iter().map(|mesh| &mesh.material);
        let maps =
            materials.clone().flat_map(|material| [material.normal_map, material.occlusion_map]);
        if maps.flatten().any(|map| map.texture.picture == index) {
            return Ok(Arc::new(Mipmaps::of_values(texture_of(picture)?)));
        }
        let users =
            materials.filter(|it| it.texture.is_some_and(|texture| texture.picture == index));
        let cutoff = users.map(|it| it.cutoff).fold(0.0, f32::max);
        Ok(Arc::new(Mipmaps::new(texture_of(picture)?, cutoff)))
    };
    let textures: Vec<Arc<Mipmaps>> =
        pictures.into_iter().enumerate().map(mipmaps).collect::<Result<_>>()?;
    let part = |mesh: ModelMesh| {
        let material = &mesh.material;
        let texture = |it: ModelTexture| textures[it.picture].clone();
        let mut finish = Finish::default();
        (finish.color, finish.texture) = (material.color, material.texture.map(texture));
        (finish.emission, finish.emission_texture) =
            (material.emission, material.emission_texture.map(texture));
        (finish.cutoff, finish.roughness) = (material.cutoff, material.roughness);
        finish.wrap = wrap_of(material.texture);
        finish.emission_wrap = wrap_of(material.emission_texture);
        let map = |map: ModelMap| DetailMap {
            texture: texture(map.texture),
            wrap: wrap_of(Some(map.texture)),
            strength: map.strength,
        };
        finish.normal_map = material.normal_map.map(map);
        finish.occlusion_map = material.occlusion_map.map(map);
        finish.sides = if material.is_two_sided { Sides::Both } else { Sides::Front };
        let vertex = |at: usize| {
            let mut vertex =
                Vertex::new(mesh.positions[at], mesh.normals[at], mesh.uvs[at], mesh.colors[at]);
            vertex.emission_uv = mesh.emission_uvs[at];
            vertex.normal_uv = mesh.normal_uvs[at];
            vertex.occlusion_uv = mesh.occlusion_uvs[at];
            vertex
        };
        Part {
            vertices: (0..mesh.positions.len()).map(vertex).collect(),
            indices: mesh.indices,
            finish: Arc::new(finish),
        }
    };
    Ok(meshes.into_iter().map(part).collect())
}

fn wrap_of(texture: Option<ModelTexture>) -> [Wrap; 2] {
    let drawn = |stored| match stored {
        tarnfall_formats::Wrap::Repeat => Wrap::Repeat,
        tarnfall_formats::Wrap::Mirror => Wrap::Mirror,
        tarnfall_formats::Wrap::Clamp => Wrap::Clamp,
    };
    texture.map_or([Wrap::Repeat; 2], |texture| texture.wrap.map(drawn))
}
