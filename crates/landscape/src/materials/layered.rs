use glam::Vec3;
use tarnfall_terrain::{Survey, Window};

use crate::{Landscape, Layers, MaterialKind, Shading, Tint};

impl MaterialKind for Layers {
    fn shading(&self) -> Shading<'_> {
        let count = self.layers.len().div_ceil(4) as u32;
        Shading { color_map: self.color_map.as_deref(), count, ..Shading::new("layers") }
    }

    fn albedo(&self, landscape: &Landscape, window: Window) -> Vec<Vec3> {
        let survey = &mut Survey::new(&landscape.terrain);
        let map = landscape.paint.over(&self.cover(), survey, window, None);
        let Some(image) = &self.color_map else { return map.albedo.texels().to_vec() };
        let tinted = |(&color, place): (&Vec3, _)| {
            let texel = image.texel_at(place);
            let tinted = match self.tint {
                Tint::Match => image.over(texel, color),
                Tint::Multiply => color * image.over(texel, Vec3::ONE),
            };
            color.lerp(tinted, self.tint_strength)
        };
        map.albedo.texels().iter().zip(landscape.places(window)).map(tinted).collect()
    }

    fn layers(&self) -> Option<&Layers> {
        Some(self)
    }
}
