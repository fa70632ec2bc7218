//! The layers that pages declare, and the image files that go beside them.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{UVec2, Vec2};
use tarnfall_formats::{
    Error, OgreLayer, Picture, Problem, is_untouched_picture, write_picture, write_whole,
};
use tarnfall_landscape::{Layer, LayerImages, LayerTexture, srgb};

use crate::maps::picture_of;
use tarnfall_formats::texture_file_name;

/// Metres across one repeat of a texture that is all white.
const WHITE_SIZE: f64 = 100.0;

pub struct Textures<'a> {
    /// The first page, beside which they go.
    output: &'a Path,
    pub layers: Vec<OgreLayer>,
    pub files: Vec<TextureFile>,
}

pub struct TextureFile {
    pub path: PathBuf,
    image: Image,
}

enum Image {
    Copied(Arc<[u8]>),
    Made(Box<Picture>),
}

impl<'a> Textures<'a> {
    pub fn beside(output: &'a Path) -> Self {
        Self { output, layers: Vec::new(), files: Vec::new() }
    }

    /// A layer that came from pages. Its textures are copied unless the folder has their names.
    pub fn keep(&mut self, layer: &tarnfall_world::Layer) {
        for texture in &layer.textures {
            let (Some(name), Some(bytes)) = (texture_file_name(&texture.name), &texture.bytes)
            else {
                continue;
            };
            let path = self.output.with_file_name(name);
            // A stranger's world may give any name to any bytes, so only images are written.
            let is_image = !bytes.is_empty()
                && ["png", "jpg", "jpeg", "bmp", "tga", "dds"].iter().any(|ending| {
                    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending))
                });
            if is_image && !path.exists() && self.files.iter().all(|file| file.path != path) {
                self.files.push(TextureFile { path, image: Image::Copied(bytes.clone()) });
            }
        }
        let textures = layer.textures.iter().map(|texture| texture.name.clone()).collect();
        self.layers.push(OgreLayer { world_size: layer.world_size, textures });
    }

    /// Fails, unless it is forced, if one would replace a picture that somebody has painted.
    pub fn spare_repainted(&self, force: bool) -> Result<(), tarnfall_scene::Problem> {
        let is_repainted = |file: &&TextureFile| match &file.image {
            Image::Made(picture) => {
                file.path.is_file() && !is_untouched_picture(&file.path, picture)
            }
            Image::Copied(_) => false,
        };
        match self.files.iter().find(|file| !force && is_repainted(file)) {
            Some(file) => Err(tarnfall_scene::Problem::ReplacesWork {
                path: file.path.clone(),
                what: "this texture is not as an export wrote it",
            }),
            None => Ok(()),
        }
    }

    /// A generated texture gives only its colour.
    pub fn add(&mut self, layer: &Layer) {
        let [red, green, blue, _] = srgb::encode(layer.cover.color);
        let images = match &layer.texture {
            LayerTexture::Images(it) => [&it.albedo_specular, &it.normal_height].map(picture_of),
            _ => plain([red, green, blue, (255.0 * layer.specular) as u8]),
        };
        self.add_images(images, layer.size.into());
    }

    pub fn add_white(&mut self) {
        self.add_images(plain([u8::MAX, u8::MAX, u8::MAX, 0]), WHITE_SIZE);
    }

    /// Two textures a layer, as Ogre's standard material takes them.
    fn add_images(&mut self, [albedo, mut relief]: [Picture; 2], world_size: f64) {
        for pixel in &mut relief.pixels {
            let tilt = Vec2::new(pixel[0].into(), pixel[1].into()) / 127.5 - 1.0;
            let upward = (1.0 - tilt.length_squared()).max(0.0).sqrt();
            *pixel = [pixel[0], pixel[1], (127.5 * upward + 128.0) as u8, pixel[2]];
        }
        let (stem, index) =
            (self.output.file_stem().unwrap_or_default().display(), self.layers.len());
        let textures = ["albedo", "normal"].map(|part| format!("{stem}-layer{index}-{part}.png"));
        for (name, picture) in textures.iter().zip([albedo, relief]) {
            let path = self.output.with_file_name(name);
            self.files.push(TextureFile { path, image: Image::Made(Box::new(picture)) });
        }
        self.layers.push(OgreLayer { world_size, textures: textures.into() });
    }
}

impl TextureFile {
    pub fn write(&self, path: &Path) -> Result<(), Error> {
        match &self.image {
            Image::Made(picture) => write_picture(path, picture),
            Image::Copied(bytes) => write_whole(path, |file| {
                file.write_all(bytes).map_err(|error| Problem::Io(error).in_file(path))
            }),
        }
    }
}

fn plain(color: [u8; 4]) -> [Picture; 2] {
    [color, LayerImages::LEVEL].map(|pixel| Picture::from_fn(UVec2::splat(4), move |_| pixel))
}
