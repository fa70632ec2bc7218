//! A material's colour from afar, worked out without a device.

use glam::{DVec2, UVec2, Vec3};
use tarnfall_terrain::{Paint, Surface, Survey, Terrain, Window};

use crate::{ColorMap, Layers, Material, RampStop, Tint, srgb};

impl Material {
    /// The linear albedo at each texel of `window`, row by row from the north, without the detail
    /// that shows only from close by. A custom material gives that of its layers.
    pub fn composite(&self, terrain: &Terrain, paint: &Paint, window: Window) -> Vec<Vec3> {
        let mut albedo = self.without_color_paint(terrain, paint, window);
        for (albedo, color) in albedo.iter_mut().zip(paint.color.read(window)) {
            *albedo = albedo.lerp(srgb::decode(color), f32::from(color[3]) / 255.0);
        }
        albedo
    }

    fn without_color_paint(&self, terrain: &Terrain, paint: &Paint, window: Window) -> Vec<Vec3> {
        let (grid, size) = (terrain.grid(), window.size);
        let per_texel = window.stride() / grid.cells().as_dvec2();
        let places = (0..size.y).flat_map(|z| {
            (0..size.x)
                .map(move |x| (window.origin + UVec2::new(x, z).as_ivec2()).as_dvec2() * per_texel)
        });
        let layered = |layers: &Layers| {
            let cover = layers.cover();
            let mut map = Survey::new(terrain).cover(window, &cover, None);
            paint.lay_over(&cover, &mut map);
            let mut albedo = map.albedo.texels().to_vec();
            for (map, (color, place)) in
                layers.color_map.iter().cycle().zip(albedo.iter_mut().zip(places.clone()))
            {
                let image = map.color_at(place);
                *color = color.lerp(
                    if layers.tint == Tint::Match { image } else { *color * image },
                    layers.tint_strength,
                );
            }
            albedo
        };
        match self {
            Self::Flat(color) => places.map(|_| *color).collect(),
            Self::Layers(layers) => layered(layers),
            Self::Custom(custom) => layered(&custom.layers),
            Self::Alpine(zones) => layered(&Layers::natural(zones, &grid)),
            Self::ColorMap(map) => places.map(|place| map.color_at(place)).collect(),
            Self::MacroDetail(pair) => places.map(|place| pair.map.color_at(place)).collect(),
            Self::Height(stops) => {
                let heights = Survey::new(terrain).heights(window);
                heights.texels().iter().map(|&height| ramp_color(stops, height.into())).collect()
            }
        }
    }
}

fn ramp_color(stops: &[RampStop], height: f64) -> Vec3 {
    let next = stops.partition_point(|stop| stop.height <= height);
    match (stops.get(next.saturating_sub(1)), stops.get(next)) {
        (Some(below), Some(above)) if next > 0 => below
            .color
            .lerp(above.color, ((height - below.height) / (above.height - below.height)) as f32),
        (end, _) => end.map_or(Vec3::ZERO, |stop| stop.color),
    }
}

impl ColorMap {
    /// `place` runs from (0, 0) at the terrain's north-west sample to (1, 1).
    fn color_at(&self, place: DVec2) -> Vec3 {
        let (at, extent) = (self.to_texture.transform_point2(place), self.texture.extent);
        if (at - 0.5).abs().max_element() > 0.501 {
            return self.outside;
        }
        let size = UVec2::new(extent.width, extent.height);
        let pixel = (at * size.as_dvec2()).as_uvec2().min(size - 1);
        srgb::decode(self.texture.pixels[pixel.y as usize * size.x as usize + pixel.x as usize])
    }
}
