//! Writes a terrain as Ogre pages, with its layers, and their textures beside them.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use glam::{DVec2, IVec2, UVec2};
use tarnfall_formats::{
    OgreLayer, OgreMap, OgrePiece, Picture, ogre_page_name, write_ogre_page, write_picture,
};
use tarnfall_render::{Layer, LayerImages, LayerTexture, srgb};
use tarnfall_terrain::{Heightfield, Surface, Terrain, Window};
use tarnfall_world::Contents;

use super::maps::picture;
use super::palette::Palette;
use crate::scene::schema::MaterialKeys;
use crate::scene::{Land, SceneFile, material, ogre_pages, placement};

/// Pixels on a side of a derived blend map: Ogre's default.
const MAX_BLEND_SIDE: u32 = 1024;
/// Ogre's standard material runs out of samplers past this, once it has its light and colour maps.
const MOST_LAYERS: usize = 5;

pub fn write_pages(
    output: &Path,
    file: &SceneFile,
    field: &Heightfield,
    land: &Land,
) -> Result<()> {
    let fit = tarnfall_formats::fit_ogre_pages(field, placement(file, &land.facts));
    let mut fit = fit.map_err(|problem| problem.in_file(output))?;
    fit.notes.iter().for_each(|note| eprintln!("note: {note}"));
    let stem = output.file_stem().unwrap_or_default().to_string_lossy();
    let paths = match &fit.pieces[..] {
        [_] => vec![output.to_owned()],
        pieces => {
            pieces.iter().map(|it| output.with_file_name(ogre_page_name(&stem, it.slot))).collect()
        }
    };
    paths.iter().try_for_each(|path| file.protect(path))?;

    let (stored, paint) = (&land.facts.contents, &file.draft.brushwork.paint);
    let lists_none =
        |keys: &MaterialKeys| matches!(keys, MaterialKeys::Layers(it) if it.layers.is_empty());
    let is_from_pages =
        !stored.layers.is_empty() && file.keys.material.as_ref().is_none_or(lists_none);
    let material =
        (!is_from_pages || !paint.layers.is_empty()).then(|| material(file, land)).transpose()?;
    let layers = material.as_ref().and_then(|it| it.layers());
    let most = if is_from_pages { usize::MAX } else { MOST_LAYERS };
    let palette = layers.map(|layers| Palette::new(layers, land.shaped(), paint, most));
    let declared = match &palette {
        _ if is_from_pages => keep_layers(output, stored)?,
        Some(palette) => write_layers(output, &stem, palette.kept_layers())?,
        None => Vec::new(),
    };
    for (piece, path) in fit.pieces.iter_mut().zip(&paths) {
        let area = Area::of(piece, field);
        let page = &mut piece.page;
        page.blend_maps = match &palette {
            Some(palette) => area.blend_maps(palette, land.shaped(), page.side),
            None if is_from_pages => {
                let maps = stored.layers.iter().skip(1).filter_map(|it| it.blend_map.as_ref());
                maps.map(|map| area.cut(map.size(), |at| [map.weights()[at]])).collect()
            }
            None => Vec::new(),
        };
        page.colour_map = stored.color_map.as_ref().map(|map| {
            area.cut(map.size, |at| [map.pixels[at][0], map.pixels[at][1], map.pixels[at][2]])
        });
        page.layers = declared.iter().take(page.blend_maps.len() + 1).cloned().collect();
        if is_from_pages {
            (page.samplers, page.elements) = (stored.samplers.clone(), stored.elements.clone());
        }
        if let Some(batches) = land.facts.batches {
            page.max_batch = batches.largest().min(page.side).min(129);
            page.min_batch = batches.smallest().min(page.max_batch);
        }
        write_ogre_page(path, page)?;
        writeln!(std::io::stdout(), "{}", path.display())?;
    }
    Ok(())
}

/// Copies the textures that were found, unless the folder has files of their names.
fn keep_layers(output: &Path, stored: &Contents) -> Result<Vec<OgreLayer>> {
    for texture in stored.layers.iter().flat_map(|layer| &layer.textures) {
        let path = ogre_pages::file_name(&texture.name).map(|name| output.with_file_name(name));
        // A stranger's world may give any name to any bytes, so only images are written.
        let is_image = |path: &Path, bytes: &[u8]| {
            let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
            ["png", "jpg", "jpeg", "bmp", "tga", "dds"].iter().any(|it| extension == *it)
                && !bytes.is_empty()
        };
        if let Some((path, bytes)) = path
            .zip(texture.bytes.as_ref())
            .filter(|(path, bytes)| !path.exists() && is_image(path, bytes))
        {
            tarnfall_formats::write_whole(&path, |file| {
                file.write_all(bytes).with_context(|| path.display().to_string())
            })?;
        }
    }
    let layer = |it: &tarnfall_world::Layer| OgreLayer {
        world_size: it.world_size,
        textures: it.textures.iter().map(|texture| texture.name.clone()).collect(),
    };
    Ok(stored.layers.iter().map(layer).collect())
}

/// Two textures a layer, as Ogre's standard material takes them. A generated one gives its colour.
fn write_layers<'a>(
    output: &Path,
    stem: &str,
    layers: impl Iterator<Item = &'a Layer>,
) -> Result<Vec<OgreLayer>> {
    let write = |(index, layer): (usize, &Layer)| {
        let plain = |pixel: [u8; 4]| Picture::from_fn(UVec2::splat(4), move |_| pixel);
        let [red, green, blue, _] = srgb::encode(layer.cover.color);
        let (albedo, mut relief) = match &layer.texture {
            LayerTexture::Images(images) => {
                (picture(&images.albedo_specular), picture(&images.normal_height))
            }
            _ => (
                plain([red, green, blue, (255.0 * layer.specular) as u8]),
                plain(LayerImages::LEVEL),
            ),
        };
        for pixel in &mut relief.pixels {
            let tilt = glam::Vec2::new(pixel[0].into(), pixel[1].into()) / 127.5 - 1.0;
            let upward = (1.0 - tilt.length_squared()).max(0.0).sqrt();
            *pixel = [pixel[0], pixel[1], (127.5 * upward + 128.0) as u8, pixel[2]];
        }
        let textures = ["albedo", "normal"].map(|part| format!("{stem}-layer{index}-{part}.png"));
        for (name, picture) in textures.iter().zip([albedo, relief]) {
            write_picture(&output.with_file_name(name), &picture)?;
        }
        Ok(OgreLayer { world_size: layer.size.into(), textures: textures.into() })
    };
    eprintln!("note: the layers' textures are beside it, as {stem}-layer*.png");
    layers.enumerate().map(write).collect()
}

/// A page's part of the terrain, in shares of its width and depth.
struct Area {
    corner: DVec2,
    size: DVec2,
}

impl Area {
    fn of(piece: &OgrePiece, field: &Heightfield) -> Self {
        let size = piece.page.world_size / field.grid().extent();
        Self { corner: piece.centre / field.grid().extent() + 0.5 - size / 2.0, size }
    }

    /// The place on the terrain of each pixel's centre, in a map of `side`².
    fn places(&self, side: u32) -> impl Iterator<Item = DVec2> {
        let within = move |index: u32| {
            (UVec2::new(index % side, index / side).as_dvec2() + 0.5) / f64::from(side)
        };
        (0..side * side).map(move |index| {
            (self.corner + self.size * within(index)).clamp(DVec2::ZERO, DVec2::ONE)
        })
    }

    /// Its part of an image over the whole terrain.
    fn cut<const BYTES: usize>(
        &self,
        image: UVec2,
        pixel: impl Fn(usize) -> [u8; BYTES],
    ) -> OgreMap {
        let side = ((self.size * image.as_dvec2()).max_element().round() as u32).clamp(1, 16_384);
        let at = |place: DVec2| (place * image.as_dvec2()).as_uvec2().min(image - 1).as_usizevec2();
        let bytes = self.places(side).map(at).flat_map(|at| pixel(at.y * image.x as usize + at.x));
        OgreMap { side, bytes: bytes.collect() }
    }

    fn blend_maps(&self, palette: &Palette<'_>, terrain: &Terrain, page_side: u32) -> Vec<OgreMap> {
        let (side, cells) =
            ((page_side - 1).clamp(16, MAX_BLEND_SIDE), terrain.grid().cells().as_dvec2());
        let level = ((self.size * cells).min_element() / f64::from(side)).log2().max(0.0) as i32;
        let texel = |place: DVec2| (place * cells / f64::from(1 << level)).round().as_ivec2();
        let [first, last]: [IVec2; 2] =
            [self.corner.max(DVec2::ZERO), (self.corner + self.size).min(DVec2::ONE)].map(texel);
        let window =
            Window { level, origin: first, size: (last + 1 - first).max(IVec2::ONE).as_uvec2() };
        let shares = palette.shares(terrain, window);
        let blend_map = |shares: &Vec<u8>| {
            let within = self
                .places(side)
                .map(|it| (texel(it) - first).as_uvec2().min(window.size - 1).as_usizevec2());
            OgreMap {
                side,
                bytes: within.map(|at| shares[at.y * window.size.x as usize + at.x]).collect(),
            }
        };
        shares.iter().skip(1).map(blend_map).collect()
    }
}
