//! Small glTF models, put together by hand.

use serde_json::{Value, json};

use super::Studio;

/// An upright square that faces south, 4 m a side, with texture coordinates from 0 to 1.
pub struct Model {
    pub json: Value,
    data: Vec<u8>,
}

impl Model {
    pub const CORNERS: [[f32; 3]; 4] =
        [[-2.0, 0.0, 0.0], [2.0, 0.0, 0.0], [-2.0, 4.0, 0.0], [2.0, 4.0, 0.0]];
    pub const UVS: [[f32; 2]; 4] = [[0.0, 1.0], [1.0, 1.0], [0.0, 0.0], [1.0, 0.0]];

    /// It takes its colour from `skin.png`.
    pub fn square() -> Self {
        let json = json!({
            "asset": { "version": "2.0" },
            "scenes": [{ "nodes": [0] }],
            "nodes": [{ "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": {}, "mode": 5, "material": 0 }] }],
            "materials": [{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }],
            "textures": [{ "source": 0, "sampler": 0 }],
            "samplers": [{}],
            "images": [{ "uri": "skin.png" }],
            "accessors": [],
            "bufferViews": [],
            "buffers": [{ "uri": "square.bin" }],
        });
        let mut model = Self { json, data: Vec::new() };
        model.set_attribute("POSITION", &Self::CORNERS);
        model.set_attribute("TEXCOORD_0", &Self::UVS);
        model
    }

    /// Adds an accessor of floats, and returns its index.
    pub fn floats<const N: usize>(&mut self, elements: &[[f32; N]]) -> usize {
        let bytes =
            Vec::from_iter(elements.as_flattened().iter().flat_map(|part| part.to_le_bytes()));
        let kind = match N {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{N}"),
        };
        self.accessor(
            &bytes,
            json!({ "componentType": 5126, "count": elements.len(), "type": kind }),
        )
    }

    pub fn accessor(&mut self, bytes: &[u8], mut accessor: Value) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.data.len(), "byteLength": bytes.len() });
        self.data.extend(bytes);
        accessor["bufferView"] = self.push("bufferViews", view).into();
        self.push("accessors", accessor)
    }

    /// Adds an entry to one of its lists, and returns its index.
    pub fn push(&mut self, list: &str, entry: Value) -> usize {
        let entries = self.json[list].as_array_mut().unwrap();
        entries.push(entry);
        entries.len() - 1
    }

    pub fn set_attribute<const N: usize>(&mut self, name: &str, elements: &[[f32; N]]) {
        let accessor = self.floats(elements);
        self.primitive()["attributes"][name] = accessor.into();
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    /// As `square.gltf` in `folder`, with its buffer and its texture: red and green over blue and white.
    pub fn write(mut self, studio: &Studio, folder: &str) {
        self.json["buffers"][0]["byteLength"] = self.data.len().into();
        studio.write(&format!("{folder}/square.gltf"), self.json.to_string());
        studio.write(&format!("{folder}/square.bin"), &self.data);
        let quarters = [[255, 0, 0], [0, 255, 0], [0, 0, 255], [255; 3]];
        let skin = image::RgbImage::from_fn(32, 32, |x, y| {
            quarters[(x / 16 + y / 16 * 2) as usize].into()
        });
        for name in ["skin.png", "skin.webp"] {
            skin.save(studio.path(&format!("{folder}/{name}"))).unwrap();
        }
    }
}
