//! Finds the scene that INPUT names, and lays the input flags over it.

use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, ensure};

use super::document::Document;
use super::schema::{CellSize, List, MaterialKeys, Number, Positive, SceneKeys, SkyKeys};
use crate::cli::InputArguments;

const MAX_SCENE_BYTES: u64 = 16 << 20;

pub struct SceneFile {
    /// Paths in here are ready to open.
    pub keys: SceneKeys,
    document: Document,
    sources: Vec<PathBuf>,
}

/// An error about one parameter of a table.
pub trait Blame: Display {
    fn parameter(&self) -> Option<&'static str>;
}

impl SceneFile {
    pub fn open(arguments: &InputArguments) -> Result<Self> {
        let path = arguments.input.clone().unwrap_or_else(|| "lake".into());
        let built_in = path.to_str().and_then(built_in);
        let is_scene = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml"));
        let name = path.display().to_string();
        let text = match (built_in, is_scene) {
            (Some(text), _) => text.into(),
            (_, true) => read_text(&path).with_context(|| name.clone())?,
            _ => String::new(),
        };
        let document = Document { name, text, overrides: arguments.overrides.clone() };
        let mut keys = document.keys()?;
        if is_scene {
            let folder = path.parent().unwrap_or(Path::new(""));
            // Scenes written on Windows separate folders with backslashes.
            let resolve =
                |it: &mut PathBuf| *it = folder.join(it.to_string_lossy().replace('\\', "/"));
            referenced_files(&mut keys).into_iter().for_each(resolve);
        } else if built_in.is_none() {
            let hint = "; give a height file, a scene .toml, `lake`, `island` or `alps`";
            ensure!(path.exists(), "{}: there is no such file{hint}", document.name);
            keys.terrain.source = Some(path.clone());
        }
        apply_flags(&mut keys, arguments);
        let sources = referenced_files(&mut keys).into_iter().map(|it| &*it).chain([&path]);
        let sources = sources.filter_map(|source| source.canonicalize().ok()).collect();
        Ok(Self { keys, document, sources })
    }

    pub fn name(&self) -> &str {
        &self.document.name
    }

    pub fn error_at(&self, key: &str, problem: impl Display) -> Error {
        self.document.error_at(&key.into(), problem)
    }

    /// Places an engine's error at the key of `table` that caused it.
    pub fn within<T>(&self, table: &str, result: Result<T, impl Blame>) -> Result<T> {
        result.map_err(|error| {
            self.error_at(&format!("{table}.{}", error.parameter().unwrap_or_default()), error)
        })
    }

    /// Fails if `output` is a file that the scene is made from.
    pub fn protect(&self, output: &Path) -> Result<()> {
        let is_source = output.canonicalize().is_ok_and(|output| self.sources.contains(&output));
        ensure!(!is_source, "{}: this is an input; choose another name", output.display());
        Ok(())
    }
}

fn built_in(name: &str) -> Option<&'static str> {
    match name {
        "lake" => Some(include_str!("../../../../assets/lake.toml")),
        "island" => Some(include_str!("../../../../assets/island.toml")),
        "alps" => Some(include_str!("../../../../assets/alps.toml")),
        _ => None,
    }
}

fn read_text(path: &Path) -> Result<String> {
    ensure!(fs::metadata(path)?.len() <= MAX_SCENE_BYTES, "a scene file may be at most 16 MiB");
    Ok(encoding_rs::UTF_8.decode(&fs::read(path)?).0.into_owned())
}

fn referenced_files(keys: &mut SceneKeys) -> Vec<&mut PathBuf> {
    let mut files = Vec::from_iter(&mut keys.terrain.source);
    if let Some(SkyKeys::Image(sky)) = &mut keys.sky {
        files.extend(sky.faces.iter_mut().chain(&mut sky.image));
    }
    files.extend(keys.material.iter_mut().flat_map(MaterialKeys::files));
    files
        .extend(keys.water.iter_mut().flat_map(|water| &mut water.texture).map(|it| &mut it.image));
    files
}

fn apply_flags(keys: &mut SceneKeys, flags: &InputArguments) {
    let terrain = &mut keys.terrain;
    let cell_size =
        flags.cell_size.map(|size| CellSize::Oblong(List(size.to_array().map(Positive))));
    terrain.cell_size = cell_size.or(terrain.cell_size);
    terrain.height_scale = flags.height_scale.map(Number).or(terrain.height_scale);
    terrain.height_offset = flags.height_offset.map_or(terrain.height_offset, Number);
    terrain.height_unit = flags.height_unit.or(terrain.height_unit);
    terrain.flip_rows |= flags.flip_rows;
    terrain.encoding = flags.encoding.or(terrain.encoding);
    terrain.raw_size = flags.raw_size.map(|size| List(size.into())).or(terrain.raw_size);
    terrain.raw_type = flags.raw_type.or(terrain.raw_type);
    terrain.raw_endian = flags.raw_endian.or(terrain.raw_endian);
    terrain.nodata = flags.nodata.unwrap_or(terrain.nodata);
    terrain.smooth_terraces |= flags.smooth_terraces;
    if let Some(image) = flags.color_map.clone() {
        match &mut keys.material {
            Some(MaterialKeys::Layers(layers))
                if layers.tint.is_some() || layers.shader.is_some() =>
            {
                layers.color_map = Some(image)
            }
            Some(MaterialKeys::ColorMap { image: own, .. }) => *own = image,
            material => *material = Some(MaterialKeys::ColorMap { image, roughening: None }),
        }
    }
    if let Some(level) = flags.water_level {
        keys.water.get_or_insert_default().level = Number(level);
    }
}

impl Blame for tarnfall_terrain::Error {
    fn parameter(&self) -> Option<&'static str> {
        match self {
            Self::Parameter { name, .. } => Some(name),
            Self::GridSize { .. } => Some("size"),
            _ => None,
        }
    }
}

impl Blame for tarnfall_render::Error {
    fn parameter(&self) -> Option<&'static str> {
        if let Self::Parameter { name, .. } = self { Some(name) } else { None }
    }
}
