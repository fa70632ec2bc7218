//! `manifest.json`. Files are named relative to it, and `docs/engines.md` describes each field.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;
use tarnfall_scene::Scene;

use super::Engine;

pub const FILE: &str = "manifest.json";
pub const GUIDE: &str = "README.txt";
pub const GENERATOR: &str = "Tarnfall";

/// What an export for an engine wrote. It serialises as the folder's `manifest.json`.
#[derive(Debug, Clone, Serialize)]
pub struct Manifest {
    pub(super) generator: &'static str,
    pub(super) engine: Engine,
    /// Who made the data.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) credit: Option<String>,
    /// A site has none.
    #[serde(flatten)]
    pub(super) contents: Option<Contents>,
    /// The values to type into the engine, in the order that it asks for them.
    pub settings: Vec<Setting>,
    /// Every file but the manifest itself.
    pub files: Vec<String>,
    /// Of each file, by which the next export knows that nobody has changed it.
    pub(super) checksums: BTreeMap<String, String>,
}

/// What a level holds.
#[derive(Debug, Clone, Serialize)]
pub struct Contents {
    /// The first of `tiles` again.
    #[serde(flatten)]
    pub first: TileFiles,
    pub cell_size: [f64; 2],
    pub height_min: f64,
    pub height_max: f64,
    pub first_row: FirstRow,
    /// Whether detail below the source's cells is invented.
    pub refined: bool,
    pub tiles: Vec<TileFiles>,
    pub sediment_max: Option<f32>,
    pub grass_max: f64,
    pub instances: String,
    pub models: Vec<ModelFiles>,
    pub water: Option<String>,
    pub lakes: Vec<Lake>,
    pub rivers: Vec<Spline>,
    pub roads: Vec<Spline>,
}

impl Manifest {
    /// Of `files` and the guide, with no contents or settings.
    pub(super) fn new(engine: Engine, scene: &Scene, files: Vec<String>) -> Self {
        Self {
            generator: GENERATOR,
            engine,
            credit: scene.draft().keys.terrain.stated_credit().map(String::from),
            contents: None,
            settings: Vec::new(),
            files: [vec![GUIDE.into()], files].concat(),
            checksums: BTreeMap::new(),
        }
    }
}

/// One field of an engine's import dialog.
#[derive(Debug, Clone, Serialize)]
pub struct Setting {
    /// As the engine labels it.
    pub name: String,
    /// What to type or choose.
    pub value: String,
}

impl fmt::Display for Setting {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.name, self.value)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum FirstRow {
    North,
    South,
}

#[derive(Debug, Clone, Serialize)]
pub struct TileFiles {
    pub tile: [u32; 2],
    pub origin: [f64; 2],
    pub size: [u32; 2],
    pub map_size: [u32; 2],
    pub weights_size: [u32; 2],
    pub heightmap: String,
    pub layers: Vec<LayerFiles>,
    pub splat: Vec<String>,
    pub maps: BTreeMap<Plane, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mesh: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Plane {
    Color,
    Normal,
    Occlusion,
    Grass,
    Flow,
    Sediment,
    Holes,
    Control,
}

#[derive(Debug, Clone, Serialize)]
pub struct LayerFiles {
    pub name: String,
    /// Its weights.
    pub file: String,
    pub albedo: String,
    pub normal: String,
    pub height: String,
    pub roughness: String,
    pub repeat: f32,
}

#[derive(Debug, Clone, Serialize)]
pub struct ModelFiles {
    pub name: String,
    /// The first of `shapes`.
    pub file: String,
    pub shapes: Vec<String>,
    /// The coarser forms of each shape, from the finest down.
    pub levels: Vec<LevelFile>,
}

#[derive(Debug, Clone, Serialize)]
pub struct LevelFile {
    pub shape: usize,
    pub file: String,
    /// About the most metres by which it looks off.
    pub error: f32,
}

#[derive(Debug, Clone, Serialize)]
pub struct Lake {
    pub level: f64,
    pub outlines: Vec<Vec<[f32; 2]>>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Spline {
    pub points: Vec<[f32; 3]>,
    pub widths: Vec<f32>,
    /// Of a river, in metres a second.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub speeds: Vec<f32>,
}

/// A part of a file's name that any system takes, made from a user's `text`.
pub fn slug(text: &str) -> String {
    let words = text.split(|it: char| !it.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
    Vec::from_iter(words).join("-").to_ascii_lowercase().chars().take(40).collect()
}

/// One that is unlike all others with another `index`.
pub fn numbered_slug(index: usize, text: &str) -> String {
    slug(&format!("{index:02} {text}"))
}
