//! The ground of a map, pixel by pixel.

use std::sync::Arc;

use glam::{DVec2, DVec3, UVec2, Vec3, Vec4};
use rayon::prelude::*;
use tarnfall_landscape::{
    AreaIndex, ColorMap, HeightRamp, Landscape, MaterialKind, RampStop, srgb,
};
use tarnfall_terrain::{Surface, Terrain, Window};

use super::isolines::Lattice;
use super::light::MapLight;
use super::relief::{Relief, ReliefSample, blended};
use super::{MapStyle, Warp};
use crate::area::Area;
use crate::artwork::Color;

pub const WATER: Color = [166, 206, 227, 255];
pub const SHORE: Color = [70, 140, 186, 255];
pub const ISOBATH: Color = [30, 86, 138, 255];
/// From the shore to the deepest water.
const DEPTHS: [Color; 3] = [[196, 226, 240, 255], [146, 194, 224, 255], [98, 152, 202, 255]];
/// How much of the floor's shading shows through water.
const FLOOR_SHADING: f32 = 0.3;
/// Contours are traced through a lattice with this many points to a sample, and within these units of the page.
const POINTS_PER_SAMPLE: f32 = 3.0;
const LATTICE_STEPS: [f32; 2] = [0.9, 3.0];
const LATTICE_BAND: usize = 32;
const QUARTERS: [[f64; 2]; 4] =
    [[-0.125, -0.375], [0.375, -0.125], [0.125, 0.375], [-0.375, 0.125]];

/// Where the ground's colours come from. The first two are exact at any size.
pub enum Tints<'a> {
    Ramp(HeightRamp),
    /// Where it is transparent the ramp shows, or without one the image's own layers.
    Image(&'a ColorMap, Option<HeightRamp>),
    Material,
}

pub struct GroundPainter<'a> {
    pub landscape: &'a Landscape,
    pub to_ground: Warp,
    /// The heights along the map's own axes, if it bends the terrain's.
    pub projected: Option<Arc<Terrain>>,
    /// In pixels.
    pub size: UVec2,
    /// Metres across a pixel, and pixels in a unit of the page.
    pub pixel: f64,
    pub unit: f64,
    /// Of the heights that suit the pixels.
    pub level: i32,
    pub style: MapStyle,
    pub tints: Tints<'a>,
    pub light: MapLight,
    /// The tints of water by its depth, if it has a floor.
    pub depths: Option<HeightRamp>,
    pub fills: Option<AreaIndex>,
    /// The lowest and the highest drawn heights.
    pub range: [f64; 2],
}

/// Over drawn metres of water, down to `deepest`.
pub fn depth_ramp(deepest: f64) -> HeightRamp {
    let stop = |(share, color): (f64, Color)| RampStop {
        height: share * deepest,
        color: srgb::decode(color),
    };
    HeightRamp([0.0, 0.35, 1.0].into_iter().zip(DEPTHS).map(stop).collect())
}

impl GroundPainter<'_> {
    /// X and Z at a point, in pixels from the map's corner.
    pub fn place(&self, pixel: DVec2) -> DVec2 {
        self.to_ground.apply(pixel / self.size.as_dvec2())
    }

    /// The true heights of the dry land over `map`, and the true depths of its water.
    pub fn lattices(&self, map: Area) -> [Lattice; 2] {
        let sample =
            self.landscape.terrain.grid().cell_size().min_element() / (self.pixel * self.unit);
        let wanted = (sample as f32 / POINTS_PER_SAMPLE).clamp(LATTICE_STEPS[0], LATTICE_STEPS[1]);
        let cells =
            (map.size() / wanted.max(self.unit.recip() as f32)).ceil().as_uvec2().max(UVec2::ONE);
        let size = cells + 1;
        let factor = self.landscape.terrain.exaggeration();
        let band_length = LATTICE_BAND * size.x as usize;
        let mut both = vec![[f32::NAN; 2]; size.element_product() as usize];
        both.par_chunks_mut(band_length).enumerate().for_each(|(band, both)| {
            let located = |index: usize| {
                let share = UVec2::new(index as u32 % size.x, index as u32 / size.x).as_dvec2()
                    / cells.as_dvec2();
                let pixel = (share * self.size.as_dvec2())
                    .clamp(DVec2::splat(1e-3), self.size.as_dvec2() - 1e-3);
                (self.place(pixel), self.on_relief(pixel, self.place(pixel)))
            };
            let (places, on_relief): (Vec<_>, Vec<_>) =
                (band * band_length..).take(both.len()).map(located).unzip();
            let Some(relief) = self.relief_around(&on_relief) else { return };
            for ((values, place), on_relief) in both.iter_mut().zip(places).zip(on_relief) {
                if let Some(spot) = relief.at(on_relief).filter(|_| self.landscape.shows(place)) {
                    let depth = self.water_level(place) - spot.height;
                    let own =
                        if depth >= 0.0 { [f64::NAN, depth] } else { [spot.height, f64::NAN] };
                    *values = own.map(|metres| (metres / factor) as f32);
                }
            }
        });
        let step = map.size() / cells.as_vec2();
        [0, 1].map(|which| Lattice {
            size,
            origin: map.min,
            step,
            values: both.iter().map(|own| own[which]).collect(),
        })
    }

    /// A rectangle of pixels, row by row: premultiplied colours, and drawn heights or NaN.
    pub fn block(&self, corner: UVec2, size: UVec2) -> (Vec<[u8; 4]>, Vec<f32>) {
        let pixel =
            |index: u32| (corner + UVec2::new(index % size.x, index / size.x)).as_dvec2() + 0.5;
        let places =
            Vec::from_iter((0..size.element_product()).map(|index| self.place(pixel(index))));
        let on_relief =
            (0..).zip(&places).map(|(index, place)| self.on_relief(pixel(index), *place));
        let on_relief = Vec::from_iter(on_relief);
        let Some(relief) = self.relief_around(&on_relief) else {
            return (vec![[0; 4]; places.len()], vec![f32::NAN; places.len()]);
        };
        let albedo = self.albedo(&places);
        let material = |place: DVec2| {
            let texel =
                |window: Window| self.landscape.terrain.grid().sample_at(place) / window.stride();
            albedo
                .as_ref()
                .map_or(Vec3::ZERO, |(window, own)| blended(own, *window, texel(*window)))
        };
        let color = |(&place, &on_relief): (&DVec2, &DVec2)| {
            let spot = relief.at(on_relief)?;
            let near = QUARTERS.map(|offset| place + DVec2::from(offset) * self.pixel);
            let shown = near.iter().filter(|at| self.landscape.shows(**at)).count() as f32 / 4.0;
            (shown > 0.0).then_some(())?;
            let tint = match &self.tints {
                Tints::Ramp(ramp) => ramp.color_at(spot.height),
                Tints::Image(map, ramp) => {
                    let under = ramp
                        .as_ref()
                        .map_or_else(|| material(place), |own| own.color_at(spot.height));
                    map.over(self.image_texel(map, place, near), under)
                }
                Tints::Material => material(place),
            };
            let light = self.light.at(on_relief, spot.slope);
            let color = self.finished(tint, light, place, spot) * shown + 0.5;
            Some((color.to_array().map(|level| level as u8), spot.height as f32))
        };
        places.iter().zip(&on_relief).map(|at| color(at).unwrap_or(([0; 4], f32::NAN))).unzip()
    }

    /// X and Z on the terrain that is shaded, for a `pixel` at `place` on the landscape's. NaN if that
    /// is off its edge.
    fn on_relief(&self, pixel: DVec2, place: DVec2) -> DVec2 {
        let Some(projected) = &self.projected else { return place };
        let [own, theirs] = [&self.landscape.terrain, projected]
            .map(|terrain| terrain.grid().extent() + terrain.grid().cell_size());
        let is_on_terrain = place.abs().cmple(own / 2.0 * (1.0 + 1e-9)).all();
        if is_on_terrain { (pixel / self.size.as_dvec2() - 0.5) * theirs } else { DVec2::NAN }
    }

    fn relief_around(&self, places: &[DVec2]) -> Option<Relief> {
        let (terrain, level) =
            self.projected.as_ref().map_or((&self.landscape.terrain, self.level), |own| (own, 0));
        Relief::around(terrain, places.iter().copied(), level, None)
    }

    /// That of the material round `places`, if the tints need it.
    fn albedo(&self, places: &[DVec2]) -> Option<(Window, Vec<Vec3>)> {
        let under = match &self.tints {
            Tints::Material => None,
            Tints::Image(map, None) => Some(map.under.as_ref()?),
            _ => return None,
        };
        let window = Relief::window_around(
            self.landscape.terrain.grid(),
            places.iter().copied(),
            self.level,
        )?;
        let mut albedo = match under {
            Some(layers) => layers.albedo(self.landscape, window),
            None => self.landscape.composite(window),
        };
        // Natural ground gives back so little light that it would print as gloom, so it is lightened.
        if under.is_some() || self.landscape.material.layers().is_some() {
            albedo.iter_mut().for_each(|own| *own = 2.4 * *own / (1.0 + 1.5 * own.max_element()));
        }
        Some((window, albedo))
    }

    /// Classes are never mixed, so that each pixel is in the legend.
    fn image_texel(&self, map: &ColorMap, place: DVec2, near: [DVec2; 4]) -> Vec4 {
        let across = |place: DVec2| {
            (place / self.landscape.terrain.grid().extent() + 0.5).clamp(DVec2::ZERO, DVec2::ONE)
        };
        match map.is_classified {
            true => map.texel_at(across(place)),
            false => near.map(|at| map.smooth_texel_at(across(at))).iter().sum::<Vec4>() / 4.0,
        }
    }

    /// Lit, with its data, fills and water, as sRGB from 0 to 255.
    fn finished(&self, tint: Vec3, light: Vec3, place: DVec2, spot: ReliefSample) -> Vec4 {
        let [low, high] = self.range;
        let height = ((spot.height - low) / (high - low).max(1e-9)).clamp(0.0, 1.0) as f32;
        let bytes = |color: Color| Vec4::from(color.map(f32::from)).with_w(255.0);
        let lit =
            |tint: Vec3, light: Vec3| bytes(srgb::encode(self.style.shaded(tint, light, height)));
        let level = self.water_level(place);
        let inland = (spot.height - level) / (spot.slope.length() * self.pixel).max(1e-12);
        // Colours that mean something are shaded more gently, so that they can still be matched with the legend.
        let laid_over = |under: Vec4, color: Color| match color[3] {
            0 => under,
            alpha => {
                let light = Vec3::ONE
                    .lerp(Vec3::splat(light.y.min(1.15)), if inland > 0.0 { 0.6 } else { 0.0 });
                under.lerp(lit(srgb::decode(color), light), f32::from(alpha) / 255.0)
            }
        };
        let mut color = lit(tint, light);
        if inland < 0.5 {
            let floor = |ramp: &HeightRamp| {
                lit(ramp.color_at(level - spot.height), Vec3::ONE.lerp(light, FLOOR_SHADING))
            };
            color = color.lerp(
                self.depths.as_ref().map_or(bytes(WATER), floor),
                (0.5 - inland).min(1.0) as f32,
            );
        }
        let data = self.landscape.data.iter().filter(|layer| inland > 0.0 || layer.covers_water);
        color = data.map(|layer| layer.color_at(place)).fold(color, laid_over);
        color = color.lerp(
            bytes(SHORE),
            0.7 * (0.5 + 0.35 * self.unit - inland.abs()).clamp(0.0, 1.0) as f32,
        );
        self.fills
            .iter()
            .flat_map(|fills| fills.tags_at(place))
            .map(u32::to_le_bytes)
            .fold(color, laid_over)
    }

    fn water_level(&self, place: DVec2) -> f64 {
        self.landscape.afloat(DVec3::new(place.x, -1e30, place.y)).y
    }
}
