//! The other side of each row. A peer that is not installed gives `None`.

mod ogre;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::clock::Cost;
use crate::jobs::MESH_ERROR;
use crate::land::Land;
use crate::process::{json_from, number, output_of, time_warm};
use crate::reading::write_geotiff;
use ogre::Ogre;

#[derive(Clone, Copy)]
pub enum Peer {
    /// The sum of these stages of its `bench` mode.
    Ogre(&'static [&'static str]),
    OgreFrames,
    Simdnoise,
    Pydelatin,
    Gdal,
    Fastscapelib,
}

impl Peer {
    pub fn name(self) -> &'static str {
        match self {
            Self::Ogre(_) | Self::OgreFrames => "Ogre",
            Self::Simdnoise => "simdnoise",
            Self::Pydelatin => "pydelatin",
            Self::Gdal => "GDAL",
            Self::Fastscapelib => "fastscapelib",
        }
    }
}

pub struct Peers {
    ogre: Option<Ogre>,
    python: PathBuf,
}

impl Peers {
    pub fn new(ogre: Option<&Path>, python: &Path) -> Result<Self> {
        Ok(Self { ogre: ogre.map(Ogre::new).transpose()?, python: python.into() })
    }

    pub fn time(&mut self, peer: Peer, land: &Land) -> Result<Option<Cost>> {
        match peer {
            Peer::Ogre(stages) => {
                self.ogre.as_mut().map(|ogre| ogre.stages(land, stages)).transpose()
            }
            Peer::OgreFrames => self.ogre.as_ref().map(|ogre| ogre.frames(land)).transpose(),
            Peer::Simdnoise => simdnoise(land),
            Peer::Pydelatin => pydelatin(&self.python, land),
            Peer::Gdal => gdal(land),
            Peer::Fastscapelib => fastscapelib(&self.python, land),
        }
    }
}

#[cfg(not(target_arch = "x86_64"))]
fn simdnoise(_: &Land) -> Result<Option<Cost>> {
    Ok(None)
}

#[cfg(target_arch = "x86_64")]
fn simdnoise(land: &Land) -> Result<Option<Cost>> {
    let side = land.side() as usize - 1;
    let mut noise = simdnoise::NoiseBuilder::fbm_2d(side, side);
    noise.with_octaves(8).with_lacunarity(2.0).with_gain(0.5);
    noise.with_freq(crate::jobs::NOISE_WAVELENGTH.recip() as f32);
    Ok(Some(crate::clock::time(land.runs, || (), |()| Ok(noise.generate()))?.0))
}

fn pydelatin(python: &Path, land: &Land) -> Result<Option<Cost>> {
    if output_of(Command::new(python).args(["-c", "import pydelatin"])).is_err() {
        return Ok(None);
    }
    let mut command = Command::new(python);
    command.args(["-c", include_str!("delatin.py")]).arg(land.write_from_north()?);
    let figures = json_from(command.args([MESH_ERROR.to_string(), land.runs.to_string()]))?;
    let triangles = Some(number(&figures, "triangles")? as u64);
    Ok(Some(Cost { triangles, ..Cost::of_milliseconds(number(&figures, "wall_ms")?)? }))
}

fn fastscapelib(python: &Path, land: &Land) -> Result<Option<Cost>> {
    if output_of(Command::new(python).args(["-c", "import fastscapelib"])).is_err() {
        return Ok(None);
    }
    let (mut command, grid) = (Command::new(python), crate::landforms::grid(land)?);
    command.args(["-c", include_str!("stream_power.py")]);
    let figures =
        json_from(command.args([grid.columns().to_string(), grid.cell_size().x.to_string()]))?;
    Cost::of_milliseconds(number(&figures, "wall_ms")?).map(Some)
}

fn gdal(land: &Land) -> Result<Option<Cost>> {
    if output_of(Command::new("gdal_translate").arg("--version")).is_err() {
        return Ok(None);
    }
    let mut command = Command::new("gdal_translate");
    command.args(["-of", "ENVI"]).arg(write_geotiff(land)?).arg(land.scratch("read.bin"));
    time_warm(&mut command, land.runs).map(Some)
}
