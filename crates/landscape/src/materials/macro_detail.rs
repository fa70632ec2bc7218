use glam::{DVec2, UVec2, Vec3};
use tarnfall_terrain::{Surface, Window};

use crate::{Coding, ColorMap, Landscape, MaterialKind, ShaderImage, Shading, Texture, srgb};

/// The most pixels of the detail that are averaged across one texel of a composite.
const MOST_TAPS: f64 = 8.0;

/// The albedo is `map + detail − 0.5`, summed on the stored sRGB values.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct MacroDetail {
    /// Covers the terrain once.
    pub map: ColorMap,
    /// Repeats from the north-west corner.
    pub detail: Texture,
    /// How many times it does so from west to east, and from north to south.
    pub repeats: f32,
}

impl MacroDetail {
    /// With 16 repeats.
    pub fn new(map: ColorMap, detail: Texture) -> Self {
        Self { map, detail, repeats: 16.0 }
    }
}

impl MaterialKind for MacroDetail {
    fn shading(&self) -> Shading<'_> {
        let mut shading = Shading::new("macro_detail");
        (shading.color_map, shading.color_map_coding) = (Some(&self.map), Coding::Stored);
        shading.values[0] = self.repeats;
        let detail =
            ShaderImage { name: "detail_map", texture: &self.detail, coding: Coding::Stored };
        shading.images.push(detail);
        shading
    }

    fn albedo(&self, landscape: &Landscape, window: Window) -> Vec<Vec3> {
        let repeats = f64::from(self.repeats);
        let texel = repeats * window.stride() / landscape.terrain.grid().cells().as_dvec2();
        let span = texel.abs().min(DVec2::ONE);
        let taps = (span * self.detail.size().as_dvec2()).ceil().map(|it| it.clamp(1.0, MOST_TAPS));
        let offsets = Vec::from_iter((0..taps.element_product() as u32).map(|tap| {
            let at = UVec2::new(tap % taps.x as u32, tap / taps.x as u32).as_dvec2();
            ((at + 0.5) / taps - 0.5) * span
        }));
        let stored = |[red, green, blue, _]: [u8; 4]| Vec3::from([red, green, blue].map(f32::from));
        let albedo = |place: DVec2| {
            let detail = |offset: &DVec2| {
                stored(self.detail.pixel_at((place * repeats + offset).rem_euclid(DVec2::ONE)))
            };
            let detail = offsets.iter().map(detail).sum::<Vec3>() / offsets.len() as f32;
            // Less a half, and then rounded.
            let sum = (stored(srgb::encode(self.map.texel_at(place).truncate())) + detail - 127.0)
                .as_u8vec3();
            srgb::decode(sum.extend(0).into())
        };
        landscape.places(window).map(albedo).collect()
    }
}
