//! The landscape that every job and peer works on.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use tarnfall_terrain::glam::{DVec2, DVec3};
use tarnfall_terrain::{BatchSizes, Grid, Heightfield, Noise, NoiseStyle, Surface, Terrain};
use tempfile::TempDir;

/// Metres: 2,048 cells span the 12 km of Ogre's page.
pub const CELL: f64 = 12_000.0 / 2048.0;
/// Where the sun is in Ogre's scene, 18° above the horizon.
pub const TO_SUN: DVec3 = DVec3::new(-0.55, 0.3, -0.75);

pub struct Land {
    pub field: Heightfield,
    pub terrain: Terrain,
    /// How often to run each job.
    pub runs: usize,
    scratch: TempDir,
}

impl Land {
    /// Ridges with `side` samples a side. A larger land is more of the same ground.
    pub fn generate(side: u32, runs: usize) -> Result<Self> {
        let field = ridges(side)?;
        let terrain = Terrain::new(field.clone(), BatchSizes::default())?;
        Ok(Self { field, terrain, runs, scratch: tempfile::tempdir()? })
    }

    pub fn side(&self) -> u32 {
        self.field.grid().columns()
    }

    /// A path in a folder that is removed at the end.
    pub fn scratch(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    /// Writes the heights as little-endian `f32`, north row first.
    pub fn write_from_north(&self) -> Result<PathBuf> {
        self.write("north.r32", self.rows())
    }

    /// The same with the south row first, as Ogre has it.
    pub fn write_from_south(&self) -> Result<PathBuf> {
        self.write("south.r32", self.rows().rev())
    }

    pub fn rows(&self) -> impl DoubleEndedIterator<Item = &[f32]> {
        self.field.heights().chunks(self.side() as usize)
    }

    fn write<'a>(&self, name: &str, rows: impl Iterator<Item = &'a [f32]>) -> Result<PathBuf> {
        let bytes: Vec<u8> = rows.flatten().flat_map(|height| height.to_le_bytes()).collect();
        fs::write(self.scratch(name), bytes)?;
        Ok(self.scratch(name))
    }
}

pub fn ridges(side: u32) -> Result<Heightfield> {
    let mut field = Heightfield::flat(Grid::new(side, side, DVec2::splat(CELL))?);
    let mut noise = Noise::new(1, 1700.0, 6000.0);
    (noise.style, noise.octaves, noise.gain) = (NoiseStyle::Ridged, 10, 0.47);
    noise.apply(&mut field)?;
    Ok(field)
}
