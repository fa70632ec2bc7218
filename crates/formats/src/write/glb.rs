//! Binary glTF 2.0: one mesh and its texture.

use std::io::{self, Write};

use glam::{Vec2, Vec3};
use serde_json::{Value, json};
use tarnfall_terrain::Mesh;

use crate::Drape;

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const VERTEX_DATA: u32 = 34_962;
const INDEX_DATA: u32 = 34_963;
const LINEAR: u32 = 9729;
const TRILINEAR: u32 = 9987;
const CLAMP: u32 = 33_071;

/// The binary chunk, and the JSON that describes its parts.
#[derive(Default)]
struct Parts<'a> {
    bytes: Vec<&'a [u8]>,
    length: usize,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl<'a> Parts<'a> {
    fn view(&mut self, bytes: &'a [u8]) -> usize {
        self.views
            .push(json!({ "buffer": 0, "byteOffset": self.length, "byteLength": bytes.len() }));
        self.bytes.push(bytes);
        self.length += bytes.len();
        self.views.len() - 1
    }

    /// glTF is little-endian, as is every machine that runs Vulkan.
    fn accessor<T: bytemuck::Pod>(&mut self, items: &'a [T], shape: &str) -> usize {
        let view = self.view(bytemuck::cast_slice(items));
        let (component, target) =
            if shape == "SCALAR" { (UNSIGNED_INT, INDEX_DATA) } else { (FLOAT, VERTEX_DATA) };
        self.views[view]["target"] = target.into();
        self.accessors.push(json!({ "bufferView": view, "componentType": component, "count": items.len(), "type": shape }));
        self.accessors.len() - 1
    }
}

pub(super) fn write(file: &mut impl Write, mesh: &Mesh, drape: &Drape) -> io::Result<()> {
    let on_texture = |uv: &Vec2| drape.to_texture.transform_point2(uv.as_dvec2()).as_vec2();
    let (uvs, texture) = (Vec::from_iter(mesh.uvs.iter().map(on_texture)), encode_png(drape)?);
    let mut parts = Parts::default();
    let positions = parts.accessor(&mesh.positions, "VEC3");
    parts.accessors[positions]["min"] =
        json!(mesh.positions.iter().copied().fold(Vec3::MAX, Vec3::min).to_array());
    parts.accessors[positions]["max"] =
        json!(mesh.positions.iter().copied().fold(Vec3::MIN, Vec3::max).to_array());
    let mut attributes =
        json!({ "POSITION": positions, "TEXCOORD_0": parts.accessor(&uvs, "VEC2") });
    if !mesh.normals.is_empty() {
        attributes["NORMAL"] = parts.accessor(&mesh.normals, "VEC3").into();
    }
    let indices = parts.accessor(&mesh.indices, "SCALAR");
    let image = parts.view(&texture);
    let document = json!({
        "asset": { "version": "2.0", "generator": "Tarnfall" },
        "scene": 0,
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "name": "terrain", "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": attributes, "indices": indices, "material": 0 }] }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 }, "metallicFactor": 0 } }],
        "textures": [{ "source": 0, "sampler": 0 }],
        "samplers": [{ "magFilter": LINEAR, "minFilter": TRILINEAR, "wrapS": CLAMP, "wrapT": CLAMP }],
        "images": [{ "bufferView": image, "mimeType": "image/png" }],
        "buffers": [{ "byteLength": parts.length }],
        "bufferViews": parts.views,
        "accessors": parts.accessors,
    });

    let mut text = document.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let binary = parts.length.next_multiple_of(4);
    let word = |length: usize| {
        u32::try_from(length)
            .map(u32::to_le_bytes)
            .map_err(|_| io::Error::other("a .glb holds at most 4 GiB; use --max-error"))
    };
    file.write_all(
        [*b"glTF", word(2)?, word(28 + text.len() + binary)?, word(text.len())?, *b"JSON"]
            .as_flattened(),
    )?;
    file.write_all(&text)?;
    file.write_all([word(binary)?, *b"BIN\0"].as_flattened())?;
    parts.bytes.iter().try_for_each(|part| file.write_all(part))?;
    file.write_all(&[0; 3][..binary - parts.length])
}

fn encode_png(drape: &Drape) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, drape.picture.width, drape.picture.height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    let pixels: Vec<[u8; 3]> =
        drape.picture.pixels.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect();
    let mut image = encoder.write_header()?;
    image.write_image_data(pixels.as_flattened())?;
    image.finish()?;
    Ok(bytes)
}
