//! The layers as an engine takes them: weights that sum to 1, and their textures.

use glam::{IVec2, UVec2, Vec3};
use tarnfall_formats::{Picture, PlaneFormat};
use tarnfall_landscape::{GroundKind, Landscape, Layer, LayerTexture, srgb};
use tarnfall_terrain::{Map, Surface, Survey, Window};

use super::Engine;
use super::folder::Folder;
use super::lattice::Lattice;
use super::manifest::LayerFiles;
use crate::Result;
use crate::strips::{derive, strips};

/// The finest level at which layers are painted.
pub const FINEST: i32 = -3;
/// Terrain3D wants all its textures of one size.
const GODOT_SIDE: u32 = 1024;

/// The layers that show in a level: the material's, and then the beds of rivers and the roads.
pub struct LevelLayers {
    pub shown: Vec<Layer>,
    /// The place of each among all that it could have.
    places: Vec<usize>,
}

impl LevelLayers {
    /// Reads the ground until it has met every layer, or else all of it.
    pub fn of(landscape: &Landscape, lattice: &Lattice) -> Self {
        let all = all_layers(landscape);
        let (bed, road) = (all.len() - 2, all.len() - 1);
        let mut places = Vec::from_iter(0..bed);
        places.extend((!landscape.rivers.is_empty()).then_some(bed));
        places.extend((!landscape.roads.is_empty()).then_some(road));
        let mut unmet = places.clone();
        for strip in strips(Window { level: 0, origin: IVec2::ZERO, size: lattice.unpadded() }) {
            if unmet.is_empty() {
                break;
            }
            let weights = derive(strip, |block| all_weights(landscape, lattice, block));
            unmet.retain(|&place| weights.chunks(all.len()).all(|texel| texel[place] == 0));
        }
        places.retain(|place| !unmet.contains(place));
        Self { shown: places.iter().map(|&place| all[place].clone()).collect(), places }
    }

    /// For each texel of `block`, a byte for each layer. They sum to 255.
    pub fn weights(&self, landscape: &Landscape, lattice: &Lattice, block: Window) -> Vec<u8> {
        let all = all_weights(landscape, lattice, block);
        let mut bytes = Vec::with_capacity(all.len());
        for texel in all.chunks(all.len() / block.size.element_product() as usize) {
            let first = bytes.len();
            bytes.extend(self.places.iter().map(|&place| texel[place]));
            // A finer map may meet a speck of a layer that was left out.
            bytes[first] += u8::MAX - bytes[first..].iter().sum::<u8>();
        }
        bytes
    }
}

/// A material that has no layers counts as one, whose look is in the colour map.
fn all_layers(landscape: &Landscape) -> Vec<Layer> {
    let named = |name: &str, texture: LayerTexture| {
        let mut layer = Layer::new(texture, &landscape.terrain.grid());
        layer.cover.name = name.into();
        layer
    };
    let own = landscape.material.layers().map(|own| own.layers.clone());
    let mut layers = own.unwrap_or_else(|| vec![named("ground", LayerTexture::Plain)]);
    let mut bed = named("riverbed", LayerTexture::Generated(GroundKind::Scree));
    (bed.cover.color, bed.specular) = (0.6 * bed.cover.color, 0.5);
    let mut road = named("road", LayerTexture::Generated(GroundKind::Soil));
    road.cover.color = landscape.roads.first().map_or(road.cover.color, |own| own.road().color);
    layers.extend([bed, road]);
    layers
}

/// As [`LevelLayers::weights`], for each of [`all_layers`].
fn all_weights(landscape: &Landscape, lattice: &Lattice, block: Window) -> Vec<u8> {
    let sampler = lattice.sampler(block, lattice.level().max(FINEST));
    let count = block.size.element_product() as usize;
    let read = |map: &Map<u8>| sampler.read(|at| f32::from(map.texels()[at]) / 255.0);
    let shares = match landscape.material.layers() {
        Some(layers) => {
            let survey = &mut Survey::new(&landscape.terrain);
            let map = landscape.paint.over(&layers.cover(), survey, sampler.window, None);
            map.weights.iter().map(read).collect()
        }
        None => vec![vec![1.0; count]],
    };
    let bed = landscape.wetness(sampler.window).as_ref().map(read);
    let roads =
        Vec::from_iter(landscape.paving(sampler.window, 0.0).iter().map(|(_, map)| read(map)));
    let mut bytes = Vec::with_capacity((shares.len() + 2) * count);
    for at in 0..count {
        let road = roads.iter().map(|road| road[at]).fold(0.0, f32::max);
        let bed = bed.as_ref().map_or(0.0, |bed| bed[at]) * (1.0 - road);
        // Rounding the running sum loses nothing. Where no layer lies, the first does.
        let total: f32 = shares.iter().map(|share| share[at]).sum();
        let sums = shares.iter().scan(0.0, |sum, share| {
            *sum += share[at];
            Some((1.0 - road - bed) * if total > 0.0 { *sum / total } else { 1.0 })
        });
        let mut given = 0;
        for sum in sums.chain([1.0 - road, 1.0]) {
            let due = ((255.0 * sum + 0.5) as u8).max(given);
            bytes.push(due - given);
            given = due;
        }
    }
    bytes
}

/// Terrain3D's bit field for one texel's `weights`: its two heaviest layers and their blend.
pub fn control(weights: &[u8], is_hole: bool) -> u32 {
    let mut order = Vec::from_iter(0..weights.len());
    order.sort_by_key(|&layer| std::cmp::Reverse(weights[layer]));
    let (base, overlay) = (order[0], order.get(1).copied().filter(|&it| weights[it] > 0));
    let under = u32::from(weights[base]);
    let blend =
        overlay.map_or(0, |it| 255 * u32::from(weights[it]) / (under + u32::from(weights[it])));
    (base as u32) << 27
        | (overlay.unwrap_or(base) as u32) << 22
        | blend << 14
        | u32::from(is_hole) << 2
}

/// In the layer's own colour. The first has its height for alpha, and the second its roughness.
pub fn textures(layer: &Layer, side: Option<u32>, engine: Engine) -> [Picture; 2] {
    let images = layer.texture.images();
    let gain = layer.cover.color / images.mean().truncate().max(Vec3::splat(1e-6));
    let size =
        side.map_or(images.albedo_specular.size().max(images.normal_height.size()), UVec2::splat);
    let read = |texel: UVec2| {
        let at = (texel.as_dvec2() + 0.5) / size.as_dvec2();
        (images.albedo_specular.pixel_at(at), images.normal_height.pixel_at(at))
    };
    let albedo = Picture::from_fn(size, |texel| {
        let (albedo, [_, _, height, _]) = read(texel);
        let [red, green, blue, _] = srgb::encode(srgb::decode(albedo) * gain);
        [red, green, blue, height]
    });
    let normal = Picture::from_fn(size, |texel| {
        let ([.., specular], [right, up, ..]) = read(texel);
        let tilt = (glam::vec2(right.into(), up.into()) - 128.0) / 127.5;
        let normal = (tilt * layer.bumps).extend((1.0 - tilt.length_squared()).max(0.1).sqrt());
        let [red, green, blue] = engine.normal_bytes(normal);
        [red, green, blue, (255.0 - 0.65 * layer.specular * f32::from(specular)) as u8]
    });
    [albedo, normal]
}

/// Only Terrain3D wants the height and the roughness in the others' alphas too.
pub fn write_textures(
    folder: &mut Folder<'_>,
    layer: &Layer,
    files: &LayerFiles,
    engine: Engine,
) -> Result<()> {
    let is_packed = engine == Engine::Godot;
    let [albedo, normal] = &textures(layer, is_packed.then_some(GODOT_SIDE), engine);
    let color = if is_packed { (PlaneFormat::Rgba, 0..4) } else { (PlaneFormat::Rgb, 0..3) };
    for (name, picture, (format, channels)) in [
        (&files.albedo, albedo, color.clone()),
        (&files.normal, normal, color),
        (&files.height, albedo, (PlaneFormat::Grey, 3..4)),
        (&files.roughness, normal, (PlaneFormat::Grey, 3..4)),
    ] {
        let mut plane = folder.begin(name, format, UVec2::new(picture.width, picture.height))?;
        let bytes = picture.pixels.iter().flat_map(|pixel| &pixel[channels.clone()]);
        plane.write(&Vec::from_iter(bytes.copied()))?;
        folder.finish(plane)?;
    }
    Ok(())
}
