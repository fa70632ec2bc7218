//! The layers as an engine takes them: weights that sum to 1, and a pair of textures each.

use std::borrow::Cow;

use glam::Vec3;
use tarnfall_formats::PlaneFormat;
use tarnfall_landscape::{Landscape, Layer, LayerTexture, srgb};
use tarnfall_terrain::{Surface, Survey, Window};

use super::Engine;
use super::folder::Folder;
use super::lattice::Lattice;
use super::manifest::LayerFiles;
use crate::Result;

/// The finest level at which layers are painted.
pub const FINEST: i32 = -3;
/// Terrain3D wants all its textures of one size.
const GODOT_SIDE: u32 = 1024;

/// A material that has no layers counts as one, whose look is in the colour map.
pub fn of(landscape: &Landscape) -> Cow<'_, [Layer]> {
    let only = || {
        let mut layer = Layer::new(LayerTexture::Plain, &landscape.terrain.grid());
        layer.cover.name = "ground".into();
        vec![layer].into()
    };
    landscape.material.layers().map_or_else(only, |it| Cow::Borrowed(&it.layers[..]))
}

/// For each texel of `block`, a byte for each layer. They sum to 255.
pub fn weights(landscape: &Landscape, lattice: &Lattice, block: Window) -> Vec<u8> {
    let Some(layers) = landscape.material.layers() else {
        return vec![u8::MAX; block.size.element_product() as usize];
    };
    let sampler = lattice.sampler(block, lattice.level().max(FINEST));
    let survey = &mut Survey::new(&landscape.terrain);
    let map = landscape.paint.over(&layers.cover(), survey, sampler.window, None);
    let shares = Vec::from_iter(
        map.weights.iter().map(|weight| sampler.read(|at| weight.texels()[at].into())),
    );
    let mut bytes = Vec::with_capacity(shares.len() * shares[0].len());
    for at in 0..shares[0].len() {
        // Rounding the running sum loses nothing. Where no layer lies, the first does.
        let total: f32 = shares.iter().map(|share| share[at]).sum();
        let (mut sum, mut given) = (0.0, 0);
        for share in &shares {
            sum += share[at];
            let due = if total > 0.0 { (255.0 * (sum / total) + 0.5) as u8 } else { u8::MAX };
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

/// In the layer's own colour. For Terrain3D, their alphas hold height and roughness.
pub fn write_textures(
    folder: &mut Folder<'_>,
    layer: &Layer,
    files: &LayerFiles,
    engine: Engine,
) -> Result<()> {
    let images = layer.texture.images();
    let gain = layer.cover.color / images.mean().truncate().max(Vec3::splat(1e-6));
    let (format, channels) =
        if engine == Engine::Godot { (PlaneFormat::Rgba, 4) } else { (PlaneFormat::Rgb, 3) };
    let size = match engine {
        Engine::Godot => glam::UVec2::splat(GODOT_SIDE),
        _ => images.albedo_specular.size().max(images.normal_height.size()),
    };
    let (mut albedos, mut normals) = (Vec::new(), Vec::new());
    for (x, y) in (0..size.y).flat_map(|y| (0..size.x).map(move |x| (x, y))) {
        let at = (glam::UVec2::new(x, y).as_dvec2() + 0.5) / size.as_dvec2();
        let (albedo, [right, up, height, _]) =
            (images.albedo_specular.pixel_at(at), images.normal_height.pixel_at(at));
        let [red, green, blue, _] = srgb::encode(srgb::decode(albedo) * gain);
        albedos.extend(&[red, green, blue, height][..channels]);
        let tilt = (glam::vec2(right.into(), up.into()) - 128.0) / 127.5;
        let normal = (tilt * layer.bumps).extend((1.0 - tilt.length_squared()).max(0.1).sqrt());
        let [red, green, blue] = engine.normal_bytes(normal);
        let roughness = 255.0 - 0.65 * layer.specular * f32::from(albedo[3]);
        normals.extend(&[red, green, blue, roughness as u8][..channels]);
    }
    for (name, bytes) in [(&files.albedo, albedos), (&files.normal, normals)] {
        let mut plane = folder.begin(name, format, size)?;
        plane.write(&bytes)?;
        folder.finish(plane)?;
    }
    Ok(())
}
