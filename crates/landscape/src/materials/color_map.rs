use glam::{Vec3, Vec4};
use tarnfall_terrain::Window;

use crate::{ColorMap, Landscape, Layers, MaterialKind, Shading};

impl MaterialKind for ColorMap {
    fn shading(&self) -> Shading<'_> {
        let mut shading = match &self.under {
            Some(layers) => {
                Shading { count: layers.shading().count, ..Shading::new("color_map_on_layers") }
            }
            None => Shading::new("color_map"),
        };
        shading.color_map = Some(self);
        shading.values[0] = self.roughening;
        shading
    }

    fn albedo(&self, landscape: &Landscape, window: Window) -> Vec<Vec3> {
        let texels = landscape.places(window).map(|place| self.texel_at(place));
        let Some(layers) = &self.under else { return texels.map(Vec4::truncate).collect() };
        texels
            .zip(layers.albedo(landscape, window))
            .map(|(texel, under)| self.over(texel, under))
            .collect()
    }

    fn layers(&self) -> Option<&Layers> {
        self.under.as_deref()
    }
}
