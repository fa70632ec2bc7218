//! The keyword arguments of each method, which arrive as JSON.

use std::path::PathBuf;
use std::time::Duration;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use tarnfall_export::{Engine, EngineOptions, ExportOptions, HeightRange, MapKind, MeshOptions};
use tarnfall_fetch::FetchOptions;
use tarnfall_render::{Channel, Extent, Renderer};
use tarnfall_scene::keys::Quality;

use crate::worker::Outcome;

pub fn parse<T: DeserializeOwned>(json: &str) -> Outcome<T> {
    let value: serde_json::Value = serde_json::from_str(json)?;
    Ok(serde_path_to_error::deserialize(value)?)
}

#[derive(Deserialize)]
pub struct Render {
    pub path: Option<PathBuf>,
    pub size: Option<Size>,
    pub quality: Option<Quality>,
    pub time: f64,
    pub aov: Aov,
    pub frames: Option<u32>,
    pub fps: f64,
}

#[derive(Deserialize)]
pub struct Map {
    pub path: Option<PathBuf>,
    pub size: Option<Size>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "[u32; 2]")]
pub struct Size(pub Extent);

impl TryFrom<[u32; 2]> for Size {
    type Error = &'static str;

    fn try_from(sides @ [width, height]: [u32; 2]) -> Result<Self, Self::Error> {
        let fits = sides.iter().all(|side| (1..=Renderer::MAX_SIDE).contains(side));
        fits.then_some(Self(Extent::new(width, height))).ok_or("each side must be from 1 to 16384")
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Aov {
    Color,
    Albedo,
    Normal,
    Depth,
}

impl From<Aov> for Channel {
    fn from(aov: Aov) -> Self {
        [Self::Color, Self::Albedo, Self::Normal, Self::Depth][aov as usize]
    }
}

#[derive(Deserialize)]
pub struct Fetch {
    pub place: String,
    pub folder: PathBuf,
    radius: Option<f64>,
    horizon: bool,
    imagery: bool,
    mirror: Option<String>,
    /// In megabytes.
    max_download: f64,
    /// In seconds.
    timeout: f64,
    force: bool,
}

impl Fetch {
    pub fn options(&self) -> Outcome<FetchOptions> {
        let mut options = FetchOptions::default();
        options.radius = self.radius;
        options.horizon = self.horizon;
        options.imagery = self.imagery;
        options.mirror = self.mirror.clone().or(options.mirror);
        options.max_download = (self.max_download * 1e6) as u64;
        let timeout = Duration::try_from_secs_f64(self.timeout.min(3600.0));
        options.timeout = timeout.map_err(|_| "timeout: expected seconds above 0")?;
        options.force = self.force;
        Ok(options)
    }
}

/// Of both `save` and `export`.
#[derive(Deserialize)]
pub struct Write {
    pub path: PathBuf,
    engine: Option<Engine>,
    max_error: Option<f64>,
    max_triangles: Option<u32>,
    #[serde(default)]
    solid: bool,
    print_width: Option<f64>,
    print_base: Option<f64>,
    map: Option<MapKind>,
    tile_size: Option<u32>,
    map_size: Option<u32>,
    height_range: Option<[f64; 2]>,
    force: bool,
}

impl Write {
    pub fn of_file(&self) -> Outcome<ExportOptions> {
        let mut options = ExportOptions::default();
        (options.mesh, options.map) = (self.mesh(), self.map);
        (options.height_range, options.force) = (self.height_range()?, self.force);
        Ok(options)
    }

    pub fn of_level(&self) -> Outcome<EngineOptions> {
        let mut options = EngineOptions::new(self.engine.ok_or("engine: name one")?);
        (options.mesh, options.tile_size, options.map_size) =
            (self.mesh(), self.tile_size, self.map_size);
        (options.height_range, options.force) = (self.height_range()?, self.force);
        Ok(options)
    }

    fn mesh(&self) -> MeshOptions {
        let mut mesh = MeshOptions::default();
        (mesh.max_error, mesh.max_triangles, mesh.solid) =
            (self.max_error, self.max_triangles, self.solid);
        (mesh.print_width, mesh.print_base) = (self.print_width, self.print_base);
        mesh
    }

    fn height_range(&self) -> Outcome<Option<HeightRange>> {
        let range = |[least, most]: [f64; 2]| {
            HeightRange::new(least, most).ok_or("height_range: the lower comes first")
        };
        Ok(self.height_range.map(range).transpose()?)
    }
}
