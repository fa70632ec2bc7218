//! One tile's heights and maps, a strip at a time.

use std::ops::Range;
use std::sync::Arc;

use glam::{UVec2, Vec3};
use rayon::prelude::*;
use tarnfall_formats::{PictureSize, PlaneFormat, Quantisation, write_exr_rows};
use tarnfall_landscape::{Landscape, srgb};
use tarnfall_terrain::{BlendMap, ErosionMaps, Surface, Survey, Terrain, Window};

use super::folder::Folder;
use super::lattice::{Lattice, Sampler};
use super::layers::LevelLayers;
use super::manifest::{FirstRow, Plane, TileFiles};
use super::waters::WaterMesh;
use super::{Engine, layers};
use crate::Result;
use crate::maps::Deposit;
use crate::strips::{derive, strips};
use tarnfall_scene::store::PortableNames;

/// Where each map's bytes lie in a texel. The layers' weights follow them.
const CHANNELS: [(Plane, Range<usize>); 6] = [
    (Plane::Color, 0..3),
    (Plane::Normal, 3..6),
    (Plane::Occlusion, 6..7),
    (Plane::Grass, 7..8),
    (Plane::Flow, 8..9),
    (Plane::Sediment, 9..10),
];
const FIRST_WEIGHT: usize = 10;

/// All that the tiles are made from.
pub struct TileInputs<'a> {
    pub landscape: &'a Landscape,
    /// Its terrain with no holes.
    pub filled: Arc<Terrain>,
    pub engine: Engine,
    pub heights: Lattice,
    pub maps: Lattice,
    pub layers: LevelLayers,
    pub quantisation: Quantisation,
    pub drainage: Option<Drainage>,
    /// Tufts to a hectare that are white.
    pub grass_max: f64,
    /// Those of its models.
    pub names: PortableNames,
    pub water: Vec<WaterMesh>,
}

pub struct Drainage {
    streams: BlendMap,
    silt: BlendMap,
    pub sediment: Deposit,
}

/// Hears how many more rows of a tile are done, as a share of them, and may cancel.
pub type Tally<'a> = &'a mut dyn FnMut(f64) -> Result<()>;

impl Drainage {
    pub fn new(maps: Arc<ErosionMaps>) -> Result<Self> {
        let sediment = Deposit::of(maps.sediment());
        let shades =
            maps.sediment().iter().map(|&metres| (255.0 * sediment.shade(metres) + 0.5) as u8);
        let silt = BlendMap::new(maps.grid().cells() + 1, shades.collect())?;
        Ok(Self { streams: maps.flow_weights()?, silt, sediment })
    }
}

impl TileInputs<'_> {
    /// Metres at each sample of `block`; NaN in the holes of `terrain`.
    pub fn heights_of(&self, terrain: &Terrain, block: Window) -> Vec<f32> {
        let sampler = self.heights.sampler(block, 0);
        let heights = Survey::new(terrain).heights(sampler.window);
        sampler.read(|at| heights.texels()[at])
    }

    /// The same with NaN wherever no ground is drawn.
    pub fn shown_heights(&self, block: Window) -> Vec<f32> {
        let mut heights = self.heights_of(&self.landscape.terrain, block);
        let unpadded = self.heights.unpadded();
        for (index, height) in (0..).zip(&mut heights) {
            let at =
                block.origin + UVec2::new(index % block.size.x, index / block.size.x).as_ivec2();
            if !at.as_uvec2().cmplt(unpadded).all()
                || !self.landscape.shows(self.heights.position_of(at))
            {
                *height = f32::NAN;
            }
        }
        heights
    }

    /// Unit vectors in world axes, at each texel of a `block` of `lattice`.
    pub fn normals(&self, lattice: &Lattice, block: Window) -> Vec<Vec3> {
        let sampler = lattice.sampler(block, lattice.level().max(0));
        let normals = Survey::new(&self.filled).normals(sampler.window);
        vectors(&sampler, normals.texels()).map(|it| it.normalize_or(Vec3::Y)).collect()
    }

    /// The same for its sRGB colour, with no trees on it.
    pub fn colors(&self, lattice: &Lattice, block: Window) -> Vec<[u8; 4]> {
        let sampler = lattice.sampler(block, lattice.level().max(layers::FINEST));
        vectors(&sampler, &self.landscape.ground_color(sampler.window)).map(srgb::encode).collect()
    }

    pub fn write_heights(&self, folder: &mut Folder<'_>, files: &TileFiles) -> Result<()> {
        let whole = self.heights.window_of(files.tile.into());
        let is_png = self.engine.heightmap_extension() == "png";
        let format = if is_png { PlaneFormat::Grey16 } else { PlaneFormat::Raw };
        let mut plane = folder.begin(&files.heightmap, format, whole.size)?;
        let is_flipped = self.engine.first_row() == FirstRow::South;
        let mut strips = Vec::from_iter(strips(whole));
        strips.sort_by_key(|strip| if is_flipped { -strip.origin.y } else { strip.origin.y });
        for strip in strips {
            let heights = derive(strip, |block| self.heights_of(&self.filled, block));
            let mut rows = Vec::from_iter(heights.chunks(whole.size.x as usize));
            if is_flipped {
                rows.reverse();
            }
            let levels = rows.into_iter().flatten().map(|&it| self.quantisation.level(it));
            let bytes = levels.flat_map(if is_png { u16::to_be_bytes } else { u16::to_le_bytes });
            plane.write(&Vec::from_iter(bytes))?;
        }
        folder.finish(plane)
    }

    /// Those that have a texel for each height: the holes, and Terrain3D's control map.
    pub fn write_masks(&self, folder: &mut Folder<'_>, files: &TileFiles) -> Result<()> {
        let whole = self.heights.window_of(files.tile.into());
        let holes = |block: Window| self.shown_heights(block).into_iter().map(f32::is_nan);
        if let Some(name) = files.maps.get(&Plane::Holes) {
            let mut plane = folder.begin(name, PlaneFormat::Grey, whole.size)?;
            let bytes = |block: Window| holes(block).map(|it| u8::MAX * u8::from(it)).collect();
            strips(whole).try_for_each(|strip| plane.write(&derive(strip, bytes)))?;
            folder.finish(plane)?;
        }
        let Some(name) = files.maps.get(&Plane::Control) else { return Ok(()) };
        let control = |block: Window| {
            let weights = self.layers.weights(self.landscape, &self.heights, block);
            let texels = weights.chunks(files.layers.len()).zip(holes(block));
            texels.map(|(it, is_hole)| [f32::from_bits(layers::control(it, is_hole)); 3]).collect()
        };
        let (size, mut strips) =
            (PictureSize { width: whole.size.x, height: whole.size.y }, strips(whole));
        let next = || Ok::<_, tarnfall_formats::Error>(strips.next().map(|it| derive(it, control)));
        folder.stage(name, |path| write_exr_rows(path, size, next))
    }

    /// Unreal takes weights only at the heights' size.
    pub fn weights_lattice(&self) -> &Lattice {
        if self.engine == Engine::Unreal { &self.heights } else { &self.maps }
    }

    /// And Terrain3D its colour map.
    fn lattice_of(&self, plane: Plane) -> &Lattice {
        if self.engine == Engine::Godot && plane == Plane::Color {
            &self.heights
        } else {
            &self.maps
        }
    }

    pub fn write_maps(
        &self,
        folder: &mut Folder<'_>,
        files: &TileFiles,
        tally: Tally<'_>,
    ) -> Result<()> {
        let map = |(plane, channels): &(Plane, Range<usize>)| {
            Some((self.lattice_of(*plane), files.maps.get(plane)?, channels.clone()))
        };
        let starts = |step: usize| (FIRST_WEIGHT..).step_by(step).map(move |at| at..at + step);
        let weights = files.layers.iter().map(|layer| &layer.file).zip(starts(1));
        let weights = weights.chain(files.splat.iter().zip(starts(4)));
        let weights = weights.map(|(name, channels)| (self.weights_lattice(), name, channels));
        let all = Vec::from_iter(CHANNELS.iter().filter_map(map).chain(weights));
        let stride = FIRST_WEIGHT + files.layers.len().next_multiple_of(4);
        for same in all.chunk_by(|one, other| one.0 == other.0) {
            let lattice = same[0].0;
            let whole = lattice.window_of(files.tile.into());
            let begin = |(_, name, channels): &(_, &String, Range<usize>)| {
                let format = match channels.len() {
                    1 => PlaneFormat::Grey,
                    3 => PlaneFormat::Rgb,
                    _ => PlaneFormat::Rgba,
                };
                Ok((folder.begin(name, format, whole.size)?, channels.clone()))
            };
            let mut planes = same.iter().map(begin).collect::<Result<Vec<_>>>()?;
            for strip in strips(whole) {
                let texels = derive(strip, |block| self.texels(lattice, block, stride));
                planes.par_iter_mut().try_for_each(|(plane, channels)| {
                    let own = texels.chunks(stride).flat_map(|texel| &texel[channels.clone()]);
                    plane.write(&Vec::from_iter(own.copied()))
                })?;
                let share = same.len() as f64 / all.len() as f64;
                tally(share * f64::from(strip.size.y) / f64::from(whole.size.y))?;
            }
            planes.into_iter().try_for_each(|(plane, _)| folder.finish(plane))?;
        }
        Ok(())
    }

    /// `stride` bytes for each; see [`CHANNELS`].
    fn texels(&self, lattice: &Lattice, block: Window, stride: usize) -> Vec<u8> {
        let layer_count = self.layers.shown.len();
        let sampler = lattice.sampler(block, lattice.level().max(0));
        let sky = Survey::new(&self.filled).open_sky(sampler.window);
        let grass = self.landscape.grass_density(sampler.window);
        let mut shares = vec![
            sampler.read(|at| sky.texels()[at]),
            sampler.read(|at| grass[at] / self.grass_max as f32),
        ];
        if let Some(Drainage { streams, silt, .. }) = &self.drainage {
            let sampler = lattice.sampler(block, 0);
            let Window { origin, size, .. } = sampler.window;
            // The maps are on the grid of the steps, which refining or resampling may have left.
            let cells = self.landscape.terrain.grid().cells().as_dvec2();
            let place = |at: usize| {
                (origin.as_uvec2() + UVec2::new(at as u32 % size.x, at as u32 / size.x)).as_dvec2()
                    / cells
            };
            shares.extend([streams, silt].map(|map| sampler.read(|at| map.at(place(at)))));
        }
        let (colors, normals) = (self.colors(lattice, block), self.normals(lattice, block));
        let weights = self.layers.weights(self.landscape, lattice, block);
        let mut bytes = vec![0; colors.len() * stride];
        for (at, texel) in bytes.chunks_mut(stride).enumerate() {
            let Vec3 { x: east, y: up, z: south } = normals[at];
            texel[..3].copy_from_slice(&colors[at][..3]);
            texel[3..6].copy_from_slice(&self.engine.normal_bytes(Vec3::new(east, -south, up)));
            for (byte, share) in texel[6..].iter_mut().zip(&shares) {
                *byte = (255.0 * share[at] + 0.5) as u8;
            }
            texel[FIRST_WEIGHT..][..layer_count]
                .copy_from_slice(&weights[at * layer_count..][..layer_count]);
        }
        bytes
    }
}

fn vectors(sampler: &Sampler, texels: &[Vec3]) -> impl Iterator<Item = Vec3> + use<> {
    let [x, y, z] = [0, 1, 2].map(|axis| sampler.read(|at| texels[at][axis]));
    (0..x.len()).map(move |at| Vec3::new(x[at], y[at], z[at]))
}
