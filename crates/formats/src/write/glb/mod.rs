//! Binary glTF 2.0.

mod buffer;
mod material;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use glam::{Quat, Vec2, Vec3, Vec4};
use gltf_json::buffer::Target;
use gltf_json::mesh::{Mode, Primitive, Semantic};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Index, Node, Scene};
use tarnfall_terrain::Mesh;

use super::whole::write_encoded;
use crate::{Drape, Error, Wrap};
use buffer::Document;
pub use material::{GlbMaterial, GlbTexture};

const INSTANCING: &str = "EXT_mesh_gpu_instancing";

/// A .glb that is being put together. It borrows the arrays that it is lent until it is written.
#[derive(Default)]
pub struct Glb<'a> {
    document: Document<'a>,
}

/// Triangles with one material, Y up and in metres. An array that it lacks is empty.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct GlbPart<'a> {
    /// One for each vertex.
    pub positions: Cow<'a, [Vec3]>,
    /// Unit vectors.
    pub normals: Cow<'a, [Vec3]>,
    /// Unit vectors along the texture's rows, with 1 in W.
    pub tangents: Cow<'a, [Vec4]>,
    /// (0, 0) is a texture's top left corner.
    pub uvs: Cow<'a, [Vec2]>,
    /// Those of the emission's texture, if it has its own.
    pub emission_uvs: Cow<'a, [Vec2]>,
    /// Linear RGBA, from 0 to 1.
    pub colors: Cow<'a, [Vec4]>,
    /// Three for each triangle, anticlockwise from its front.
    pub indices: Cow<'a, [u32]>,
    /// What they are made of.
    pub material: GlbMaterial,
}

/// A mesh of one [`Glb`].
#[derive(Debug, Clone, Copy)]
pub struct GlbMesh(Index<gltf_json::Mesh>);

/// How one copy of a mesh stands.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pose {
    /// Of its origin, in metres.
    pub position: Vec3,
    /// A unit quaternion.
    pub rotation: Quat,
    /// Multiplies its size.
    pub scale: f32,
}

impl<'a> GlbPart<'a> {
    /// The positions, normals and indices of `mesh`, which is a triangle list.
    pub fn of(mesh: &'a Mesh) -> Self {
        Self {
            positions: Cow::Borrowed(&mesh.positions),
            normals: Cow::Borrowed(&mesh.normals),
            indices: Cow::Borrowed(&mesh.indices),
            ..Self::default()
        }
    }
}

impl<'a> Glb<'a> {
    /// Adds a mesh, which shows once it is placed. Each part must have a triangle.
    pub fn mesh(&mut self, name: &str, parts: impl IntoIterator<Item = GlbPart<'a>>) -> GlbMesh {
        let primitives = parts.into_iter().map(|part| self.primitive(part)).collect();
        GlbMesh(self.document.root.push(gltf_json::Mesh {
            primitives,
            weights: None,
            name: Some(name.into()),
            extensions: None,
            extras: Default::default(),
        }))
    }

    /// Shows `mesh` once: as it is, or in a `pose`.
    pub fn place(&mut self, name: &str, mesh: GlbMesh, pose: Option<Pose>) {
        self.document.root.push(Node {
            mesh: Some(mesh.0),
            name: Some(name.into()),
            translation: pose.map(|it| it.position.into()),
            rotation: pose.map(|it| gltf_json::scene::UnitQuaternion(it.rotation.into())),
            scale: pose.map(|it| [it.scale; 3]),
            ..Node::default()
        });
    }

    /// Shows `mesh` in each of one or more `poses`, with `EXT_mesh_gpu_instancing`.
    pub fn scatter(&mut self, name: &str, mesh: GlbMesh, poses: &[Pose]) {
        self.uses(INSTANCING);
        let (document, each) = (&mut self.document, || poses.iter());
        let attributes = serde_json::json!({ "attributes": {
            "TRANSLATION": document.accessor(each().map(|it| it.position).collect(), None),
            "ROTATION": document.accessor(each().map(|it| it.rotation).collect(), None),
            "SCALE": document.accessor(each().map(|it| [it.scale; 3]).collect(), None),
        }});
        let mut extensions = gltf_json::extensions::scene::Node::default();
        extensions.others.insert(INSTANCING.into(), attributes);
        let (mesh, name, extensions) = (Some(mesh.0), Some(name.into()), Some(extensions));
        document.root.push(Node { mesh, name, extensions, ..Node::default() });
    }

    /// Says who made its data.
    pub fn set_credit(&mut self, credit: Option<&str>) {
        self.document.root.asset.copyright = credit.map(String::from);
    }

    /// Writes all that was placed.
    pub fn write(self, path: &Path) -> Result<(), Error> {
        write_encoded(path, |file| self.encode(file))
    }

    fn encode(mut self, file: &mut impl Write) -> io::Result<()> {
        let root = &mut self.document.root;
        let nodes = (0..root.nodes.len() as u32).map(Index::new).collect();
        let scene = Scene { nodes, name: None, extensions: None, extras: Default::default() };
        root.scene = Some(root.push(scene));
        self.document.write(file)
    }

    fn uses(&mut self, extension: &str) {
        let used = &mut self.document.root.extensions_used;
        if !used.iter().any(|it| it == extension) {
            used.push(extension.into());
        }
    }

    fn primitive(&mut self, part: GlbPart<'a>) -> Primitive {
        let all = part.positions.iter().copied();
        let (min, max) = (all.clone().fold(Vec3::MAX, Vec3::min), all.fold(Vec3::MIN, Vec3::max));
        let mut attributes = BTreeMap::new();
        attributes.extend(self.attribute(Semantic::Positions, part.positions));
        for accessor in attributes.values() {
            let accessor = &mut self.document.root.accessors[accessor.value()];
            (accessor.min, accessor.max) =
                (Some(min.to_array().into()), Some(max.to_array().into()));
        }
        attributes.extend(self.attribute(Semantic::Normals, part.normals));
        attributes.extend(self.attribute(Semantic::Tangents, part.tangents));
        attributes.extend(self.attribute(Semantic::TexCoords(0), part.uvs));
        let emission_set = u32::from(!part.emission_uvs.is_empty());
        attributes.extend(self.attribute(Semantic::TexCoords(1), part.emission_uvs));
        attributes.extend(self.attribute(Semantic::Colors(0), part.colors));
        Primitive {
            attributes,
            indices: Some(self.document.accessor(part.indices, Some(Target::ElementArrayBuffer))),
            material: Some(self.material(part.material, emission_set)),
            mode: Valid(Mode::Triangles),
            targets: None,
            extensions: None,
            extras: Default::default(),
        }
    }

    fn attribute<T: bytemuck::Pod>(
        &mut self,
        meaning: Semantic,
        items: Cow<'a, [T]>,
    ) -> Option<(gltf_json::validation::Checked<Semantic>, Index<gltf_json::Accessor>)> {
        let target = Some(Target::ArrayBuffer);
        (!items.is_empty()).then(|| (Valid(meaning), self.document.accessor(items, target)))
    }
}

/// One mesh and its texture.
pub(super) fn write(
    file: &mut impl Write,
    mesh: &Mesh,
    drape: &Drape,
    credit: Option<&str>,
) -> io::Result<()> {
    let on_texture = |uv: &Vec2| drape.to_texture.transform_point2(uv.as_dvec2()).as_vec2();
    let mut glb = Glb::default();
    glb.set_credit(credit);
    let mut part = GlbPart { uvs: mesh.uvs.iter().map(on_texture).collect(), ..GlbPart::of(mesh) };
    let texture = glb.texture(&drape.picture, [Wrap::Clamp; 2], false).map_err(io::Error::other)?;
    part.material.texture = Some(texture);
    let mesh = glb.mesh("terrain", [part]);
    glb.place("terrain", mesh, None);
    glb.encode(file)
}
