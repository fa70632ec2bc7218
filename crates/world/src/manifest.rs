//! [`Contents`] as named parts. The names and keys here must not change.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use glam::UVec2;
use rusqlite::Connection;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tarnfall_formats::{Georeference, OgreElement, OgreMeaning, OgreSampler};
use tarnfall_terrain::{Alignment, BlendMap, BrushFrame, Grid, Placement};

use crate::header::{self, Header};
use crate::packing::Fields;
use crate::parts::{self, Parts};
use crate::{ColorMap, Contents, Layer, LayerTexture, Problem, sheets};

const MANIFEST: &str = "manifest";
const GEOREFERENCE: &str = "georeference";
const SCENE: &str = "scene";
const COLOR_MAP: &str = "color-map";
const WATERS: &str = "waters";
const ATTACHMENTS: &str = "attachments/";

const MEANINGS: [(OgreMeaning, &str); 4] = [
    (OgreMeaning::Albedo, "albedo"),
    (OgreMeaning::Normal, "normal"),
    (OgreMeaning::Height, "height"),
    (OgreMeaning::Specular, "specular"),
];

fn blend_map_part(layer: usize) -> String {
    format!("layers/{layer}/blend-map")
}

fn texture_part(layer: usize, texture: usize) -> String {
    format!("layers/{layer}/textures/{texture}")
}

#[derive(Serialize, Deserialize)]
struct Manifest {
    position: [f64; 3],
    #[serde(with = "AlignmentName")]
    alignment: Alignment,
    samplers: Vec<Sampler>,
    elements: Vec<Element>,
    layers: Vec<LayerEntry>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    edited: bool,
    #[serde(default)]
    edition: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    brush_frame: Option<Frame>,
}

#[derive(Serialize, Deserialize)]
struct Frame {
    size: Option<[u32; 2]>,
    cell_size: Option<[f64; 2]>,
    height_scale: f64,
    height_offset: f64,
}

impl Frame {
    fn of(BrushFrame { grid, scale, offset }: BrushFrame) -> Self {
        let (size, cell_size) =
            grid.map(|it| ([it.columns(), it.rows()], it.cell_size().to_array())).unzip();
        Self { size, cell_size, height_scale: scale, height_offset: offset }
    }

    fn restored(self) -> Result<BrushFrame, Problem> {
        let grid = self
            .size
            .zip(self.cell_size)
            .map(|([columns, rows], cell)| Grid::paged(columns, rows, cell.into()));
        Ok(BrushFrame {
            grid: grid.transpose().map_err(Problem::damaged)?,
            scale: self.height_scale,
            offset: self.height_offset,
        })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Alignment", rename_all = "lowercase")]
enum AlignmentName {
    Xz,
    Xy,
    Yz,
}

#[derive(Serialize, Deserialize)]
struct Sampler {
    alias: String,
    pixel_format: u8,
}

#[derive(Serialize, Deserialize)]
struct Element {
    meaning: String,
    sampler: u8,
    first_channel: u8,
    channels: u8,
}

#[derive(Serialize, Deserialize)]
struct LayerEntry {
    name: String,
    world_size: f64,
    textures: Vec<String>,
}

impl Manifest {
    fn of(contents: &Contents) -> Result<Self, Problem> {
        let Placement { position, alignment } = contents.placement;
        if !position.is_finite()
            || !contents.layers.iter().all(|layer| layer.world_size.is_finite())
        {
            return Err(Problem::Unstorable(
                "a position or a layer size that is not finite".into(),
            ));
        }
        let sampler =
            |it: &OgreSampler| Sampler { alias: it.alias.clone(), pixel_format: it.pixel_format };
        let element = |&OgreElement { meaning, sampler, first_channel, channels }| {
            let named = MEANINGS.iter().find(|(known, _)| *known == meaning);
            let (_, name) =
                named.ok_or_else(|| Problem::Unstorable(format!("a {meaning:?} element")))?;
            Ok(Element { meaning: name.to_string(), sampler, first_channel, channels })
        };
        let layer = |it: &Layer| LayerEntry {
            name: it.name.clone(),
            world_size: it.world_size,
            textures: it.textures.iter().map(|texture| texture.name.clone()).collect(),
        };
        Ok(Self {
            position: position.into(),
            alignment,
            samplers: contents.samplers.iter().map(sampler).collect(),
            elements: contents.elements.iter().map(element).collect::<Result<_, Problem>>()?,
            layers: contents.layers.iter().map(layer).collect(),
            edited: contents.is_edited,
            edition: contents.edition,
            brush_frame: contents.brushwork.frame.map(Frame::of),
        })
    }
}

/// Writes the parts that differ from the file's, and returns how many did.
pub(crate) fn store(
    connection: &Connection,
    header: &Header,
    contents: &Contents,
) -> Result<usize, Problem> {
    let mut parts = Parts::new();
    parts.insert(header::PART.into(), json(header)?);
    parts.insert(MANIFEST.into(), json(&Manifest::of(contents)?)?);
    if let Some(georeference) = &contents.georeference {
        parts.insert(GEOREFERENCE.into(), georeference.to_text().into_bytes().into());
    }
    if let Some(scene) = &contents.scene {
        parts.insert(SCENE.into(), scene.as_bytes().into());
    }
    if let Some(numbers) = &contents.waters {
        parts.insert(
            WATERS.into(),
            numbers.iter().flat_map(|number| number.to_le_bytes()).collect(),
        );
    }
    if let Some(map) = &contents.color_map {
        if map.pixels.len() as u64 != map.size.as_u64vec2().element_product() {
            return Err(Problem::Unstorable("a colour map whose pixels do not fill it".into()));
        }
        parts.insert(COLOR_MAP.into(), image(map.size, map.pixels.as_flattened()));
    }
    for (index, layer) in contents.layers.iter().enumerate() {
        if let Some(map) = &layer.blend_map {
            parts.insert(blend_map_part(index), image(map.size(), map.weights()));
        }
        for (place, texture) in layer.textures.iter().enumerate() {
            parts.extend(
                texture.bytes.as_deref().map(|bytes| (texture_part(index, place), bytes.into())),
            );
        }
    }
    for (name, bytes) in &contents.attachments {
        parts.insert(format!("{ATTACHMENTS}{name}"), Cow::Borrowed(bytes));
    }
    let sheets = sheets::parts(contents).map(|(name, bytes)| (name, bytes.into()));
    parts::store(connection, parts.into_iter().chain(sheets), &contents.damaged)
}

fn json(value: &impl Serialize) -> Result<Cow<'static, [u8]>, Problem> {
    Ok(serde_json::to_vec(value).map_err(std::io::Error::from)?.into())
}

fn image(size: UVec2, pixels: &[u8]) -> Cow<'static, [u8]> {
    [&size.x.to_le_bytes(), &size.y.to_le_bytes(), pixels].concat().into()
}

/// A part that the world cannot do without.
pub(crate) fn read_json<T: DeserializeOwned>(
    connection: &Connection,
    name: &str,
) -> Result<T, Problem> {
    let value =
        parts::read(connection, name)?.and_then(|bytes| serde_json::from_slice(&bytes).ok());
    value.ok_or_else(|| Problem::damaged(format!("its `{name}` part is unreadable")))
}

pub(crate) fn read(
    connection: &Connection,
    swap: Option<&tarnfall_terrain::Swap>,
) -> Result<Contents, Problem> {
    let manifest: Manifest = read_json(connection, MANIFEST)?;
    let names = parts::list(connection)?.into_keys().collect();
    let mut reader = Reader { connection, names, damaged: BTreeSet::new() };
    let mut contents = Contents {
        placement: Placement { position: manifest.position.into(), alignment: manifest.alignment },
        is_edited: manifest.edited,
        edition: manifest.edition,
        waters: reader.part(WATERS, |bytes| {
            Some(bytes.as_chunks().0.iter().copied().map(f64::from_le_bytes).collect())
        })?,
        georeference: reader
            .part(GEOREFERENCE, |it| Georeference::from_text(str::from_utf8(&it).ok()?).ok())?,
        scene: reader.part(SCENE, |bytes| String::from_utf8(bytes).ok())?,
        color_map: reader.part(COLOR_MAP, color_map)?,
        ..Contents::default()
    };
    contents.brushwork.frame = manifest.brush_frame.map(Frame::restored).transpose()?;
    for Sampler { alias, pixel_format } in manifest.samplers {
        contents.samplers.push(OgreSampler { alias, pixel_format });
    }
    for Element { meaning, sampler, first_channel, channels } in manifest.elements {
        let known = MEANINGS.iter().find(|(_, name)| *name == meaning);
        let &(meaning, _) =
            known.ok_or(Problem::damaged("a layer element has no known meaning"))?;
        contents.elements.push(OgreElement { meaning, sampler, first_channel, channels });
    }
    for (index, LayerEntry { name, world_size, textures }) in
        manifest.layers.into_iter().enumerate()
    {
        let blend_map = reader.part(&blend_map_part(index), blend_map)?;
        let texture = |(place, name)| {
            Ok(LayerTexture { name, bytes: reader.file(&texture_part(index, place))? })
        };
        let textures =
            textures.into_iter().enumerate().map(texture).collect::<Result<_, Problem>>()?;
        contents.layers.push(Layer { name, world_size, textures, blend_map });
    }
    for part in reader.names.clone() {
        if let Some(name) = part.strip_prefix(ATTACHMENTS) {
            contents.attachments.extend(reader.file(&part)?.map(|bytes| (name.to_owned(), bytes)));
        } else if part.starts_with(sheets::FOLDER) {
            reader.part(&part, |bytes| sheets::restore(&mut contents, &part, &bytes, swap))?;
        }
    }
    Ok(Contents { damaged: reader.damaged, ..contents })
}

struct Reader<'a> {
    connection: &'a Connection,
    names: BTreeSet<String>,
    damaged: BTreeSet<String>,
}

impl Reader<'_> {
    fn part<T>(
        &mut self,
        name: &str,
        parse: impl FnOnce(Vec<u8>) -> Option<T>,
    ) -> Result<Option<T>, Problem> {
        let value = parts::read(self.connection, name)?.and_then(parse);
        if value.is_none() && self.names.contains(name) {
            self.damaged.insert(name.to_owned());
        }
        Ok(value)
    }

    fn file(&mut self, name: &str) -> Result<Option<Arc<[u8]>>, Problem> {
        self.part(name, |bytes| Some(bytes.into()))
    }
}

fn blend_map(bytes: Vec<u8>) -> Option<Arc<BlendMap>> {
    let mut fields = Fields(&bytes);
    let size = UVec2::new(fields.u32()?, fields.u32()?);
    BlendMap::new(size, fields.0.to_vec()).ok().map(Arc::new)
}

fn color_map(bytes: Vec<u8>) -> Option<Arc<ColorMap>> {
    let mut fields = Fields(&bytes);
    let (size, (pixels, _)) = (UVec2::new(fields.u32()?, fields.u32()?), fields.0.as_chunks());
    let is_full = pixels.len() as u64 == size.as_u64vec2().element_product();
    is_full.then(|| Arc::new(ColorMap { size, pixels: pixels.to_vec() }))
}
