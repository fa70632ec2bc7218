//! A page's blend maps and colour map, which together give the colours that are drawn.
//!
//! Ogre multiplies the layers by the colour map, which can only darken them. So where paint or an
//! image is the lighter, a white layer is blended in on top, just enough.

use glam::{DVec2, Vec3};
use tarnfall_formats::OgreMap;
use tarnfall_landscape::{ColorMap, Landscape, MacroDetail, Tint, srgb};
use tarnfall_terrain::{Survey, Window};

use super::area::Area;

/// Pixels on a side of a derived blend map: Ogre's default.
const MOST_BLEND_SIDE: u32 = 1024;
const MOST_COLOR_SIDE: u32 = 4096;
/// Only an image has detail between the samples, and this level is enough for any.
const FINEST_LEVEL: i32 = -6;

/// What must be added to the layers' own colours.
#[derive(Clone, Copy, PartialEq)]
pub enum Coloring {
    Nothing,
    /// A colour map.
    Darker,
    /// A white layer on top, and a colour map.
    Any,
}

impl Coloring {
    pub fn of(landscape: &Landscape) -> Self {
        match landscape.material.layers() {
            Some(layers) if landscape.paint.color.is_empty() => match layers.color_map {
                None => Self::Nothing,
                Some(_) if layers.tint == Tint::Multiply => Self::Darker,
                Some(_) => Self::Any,
            },
            _ => Self::Any,
        }
    }

    /// Pixels on a side of the blend maps of a page with `samples` on a side.
    pub fn blend_side(samples: u32) -> u32 {
        (samples - 1).clamp(16, MOST_BLEND_SIDE)
    }

    /// The white layer's blend map, of `blend_side`², and the colour map.
    pub fn maps(self, landscape: &Landscape, area: &Area, samples: u32) -> [OgreMap; 2] {
        let (blend_side, image) = (Self::blend_side(samples), image_size(landscape));
        let side = match (self, landscape.material.layers()) {
            // Each pixel's colour holds only with its own share of white.
            (Self::Any, Some(_)) => blend_side,
            _ => image.map_or(0, |it| area.side_in(it)).max(samples - 1).clamp(16, MOST_COLOR_SIDE),
        };
        // One level finer, the texels lie at the pixels' centres.
        let finest = if image.is_some() { FINEST_LEVEL } else { 0 };
        let level = (area.level(side) - i32::from(side <= MOST_BLEND_SIDE)).max(finest);
        let planes = area.derive(side, level, |window| {
            let texels = self.texels(landscape, window);
            (0..4).map(|plane| texels.iter().map(|texel| texel[plane]).collect()).collect()
        });
        let color = (0..planes[3].len()).flat_map(|at| [0, 1, 2].map(|plane| planes[plane][at]));
        [planes[3].clone(), color.collect()].map(|bytes| OgreMap { side, bytes })
    }

    /// The colour map's sRGB, and the share of white.
    fn texels(self, landscape: &Landscape, window: Window) -> Vec<[u8; 4]> {
        let (wanted, paint) = (landscape.composite(window), &landscape.paint);
        let own = landscape.material.layers().map_or(vec![Vec3::ONE; wanted.len()], |layers| {
            let mut survey = Survey::new(&landscape.terrain);
            paint.over(&layers.cover(), &mut survey, window, None).albedo.texels().to_vec()
        });
        let texel = |((wanted, own), painted): ((Vec3, Vec3), [u8; 4])| {
            let lacking = ((wanted - own) / (1.0 - own).max(Vec3::splat(1e-3))).max_element();
            let white =
                ((255.0 * lacking).ceil() as u8).max(painted[3]) * u8::from(self == Self::Any);
            let base = own.lerp(Vec3::ONE, f32::from(white) / 255.0).max(Vec3::splat(1e-6));
            let [red, green, blue, _] = srgb::encode((wanted / base).min(Vec3::ONE));
            [red, green, blue, white]
        };
        wanted.into_iter().zip(own).zip(paint.color.read(window)).map(texel).collect()
    }
}

/// Pixels of the material's image that span the terrain, if it has one.
fn image_size(Landscape { material, .. }: &Landscape) -> Option<DVec2> {
    let map = (material.get::<ColorMap>())
        .or(material.get::<MacroDetail>().map(|it| &it.map))
        .or(material.layers().and_then(|it| it.color_map.as_deref()));
    map.map(|map| {
        let pixels = |axis| {
            (map.to_texture.transform_vector2(axis) * map.texture.size().as_dvec2()).length()
        };
        DVec2::new(pixels(DVec2::X), pixels(DVec2::Y))
    })
}
