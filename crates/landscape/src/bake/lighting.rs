//! The light on the ground: shadows, the sky's light and what other ground gives back.

use std::f32::consts::PI;

use glam::{IVec2, Vec3};
use half::f16;
use tarnfall_terrain::{
    Alignment, Ambient, Daylight, Dome, Footprint, Map, Penumbra, Sunbeam, Survey, Tile, TileId,
    Window,
};

use super::{Illumination, Mips, SkyModel};
use crate::{Landscape, Sun, srgb};

/// The share of sunlight in the light that [`AmbientMaps::gains`] are measured against, which
/// keeps them finite under a black sky.
pub const SUN_IN_REFERENCE: f32 = 0.03;
/// By how many levels [`AmbientMaps::colors`] are coarser than their tile.
pub const COLOR_LEVELS: u32 = 2;
/// What water mirrors of the sky, over all directions.
const WATER_SHEEN: f32 = 0.07;

/// The sun and the sky at one moment, as they light one landscape's ground.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Lighting {
    daylight: Daylight,
    alignment: Alignment,
    /// The sun's irradiance above any cloud.
    open_sun: Vec3,
    /// For each channel: dot with (normal, 1), in the world's axes, for the sky's mean radiance.
    open_sky: [glam::Vec4; 3],
}

/// The maps of a tile that follow the sun's direction alone.
#[non_exhaustive]
pub struct ShadowMaps {
    /// The share of the sun that arrives.
    pub sunlight: Mips<u8>,
    /// The fields of [`Penumbra`], at the finest level alone.
    pub penumbras: Vec<[f16; 2]>,
    /// The heights that they were made from.
    pub footprint: Footprint,
}

/// The maps of a tile that follow everything: far ground, its colour, the sun and the sky.
#[non_exhaustive]
pub struct AmbientMaps {
    /// The light that arrives, over what ground of that slope would get in the open with
    /// [`SUN_IN_REFERENCE`]. As a ratio it can stand in after the sky has changed. Alpha is the open
    /// share of the sky.
    pub gains: Vec<[f16; 4]>,
    /// The ground's sRGB albedo, [`COLOR_LEVELS`] up.
    pub colors: Vec<[u8; 4]>,
    /// The heights that they were made from.
    pub footprint: Footprint,
}

impl Lighting {
    /// Under `landscape`'s own sky at `time` seconds. It takes a few milliseconds.
    pub fn new(landscape: &Landscape, sun: &Sun, time: f64) -> Self {
        let sky = SkyModel::new(&landscape.sky, landscape.clouds());
        Self::under(landscape, &sky.illuminate(sun, time))
    }

    /// The same, from light that is already worked out.
    pub fn under(landscape: &Landscape, light: &Illumination) -> Self {
        let (alignment, sky) = (landscape.alignment, &light.steady_sky);
        let to_world = alignment.rotation().as_mat3();
        let daylight = Daylight {
            dome: Dome::of(|toward| sky.dome.radiance(to_world * toward) * landscape.ambient),
            beam: Sunbeam {
                to_sun: alignment.to_terrain(light.sun.direction()),
                ..light.sun.beam()
            },
            sunlight: light.direct * light.unclouded,
            has_shadows: light.sun.shadows,
        };
        Self {
            daylight,
            alignment,
            open_sun: light.direct,
            open_sky: sky.ambient.map(|channel| channel * landscape.ambient),
        }
    }

    /// The unit vector towards the sun in the terrain's axes, if it is up and casts shadows.
    pub fn shadow_direction(&self) -> Option<glam::DVec3> {
        let Daylight { beam, sunlight, has_shadows, .. } = self.daylight;
        (has_shadows && sunlight != Vec3::ZERO && beam.to_sun.y > -0.1).then_some(beam.to_sun)
    }

    /// Whether the two give the same [`ShadowMaps`].
    pub fn shades_like(&self, other: &Self) -> bool {
        self.beam() == other.beam()
    }

    /// All the light that falls on each texel of `window`, row by row from the north: linear RGB
    /// irradiance over π, which times the albedo is the radiance. It waits for paged-out tiles.
    pub fn on_ground(&self, landscape: &Landscape, window: Window) -> Vec<Vec3> {
        let Ambient { light, normals, .. } = self.ambient(landscape, window).0;
        let shadows = Survey::new(&landscape.terrain).penumbras(window, self.beam());
        let Daylight { beam, sunlight, .. } = self.daylight;
        let total = |((light, normal), shadow): ((&Vec3, &Vec3), &Penumbra)| {
            let cosine = normal.dot(beam.to_sun.as_vec3()).max(0.0);
            light + sunlight * (cosine * f32::from(shadow.share()) / (255.0 * PI))
        };
        light.texels().iter().zip(normals.texels()).zip(shadows.texels()).map(total).collect()
    }

    /// It waits for any tile that is paged out.
    pub fn shadow_maps(&self, landscape: &Landscape, id: TileId) -> ShadowMaps {
        let (mut survey, window) = (Survey::new(&landscape.terrain), Window::of_tile(id));
        let padded = survey.penumbras(window.padded(2), self.beam());
        let side = window.size.x as usize;
        let (mut finest, mut fields) =
            (Vec::with_capacity(side * side), Vec::with_capacity(side * side));
        for row in padded.texels().chunks(side + 4).skip(2).take(side).map(|row| &row[2..][..side])
        {
            finest.extend(row.iter().map(|it| it.share()));
            fields.extend(row.iter().map(|it| [it.clearance, it.half_depth]));
        }
        let mips = std::iter::successors(Some(finest), |finer| Some(halved(finer)));
        continue_edges(&padded, window, &mut fields);
        ShadowMaps {
            sunlight: mips.take(Tile::SLOPE_LEVELS as usize).collect(),
            penumbras: bytemuck::cast_slice(&super::halves(fields.into_flattened())).to_vec(),
            footprint: survey.into_footprint(),
        }
    }

    /// It waits for any tile that is paged out.
    pub fn ambient_maps(&self, landscape: &Landscape, id: TileId) -> AmbientMaps {
        let window = Window::of_tile(id);
        let (Ambient { light, open, normals, albedo, .. }, footprint) =
            self.ambient(landscape, window);
        let to_world = self.alignment.rotation().as_mat3();
        let floor = SUN_IN_REFERENCE * self.open_sun + f32::MIN_POSITIVE;
        let gain = |((light, &open), &normal): ((&Vec3, &f32), &Vec3)| {
            let normal = (to_world * normal).extend(1.0);
            let sky = Vec3::from(self.open_sky.map(|channel| channel.dot(normal)));
            (light / (sky.max(Vec3::ZERO) + floor)).extend(open).to_array()
        };
        let gains = light.texels().iter().zip(open.texels()).zip(normals.texels()).map(gain);
        let coarse = window.at_level(window.level + COLOR_LEVELS as i32);
        let color = |index: u32| {
            let at = coarse.origin
                + IVec2::new((index % coarse.size.x) as i32, (index / coarse.size.x) as i32);
            srgb::encode(albedo.get(at).unwrap_or_default())
        };
        AmbientMaps {
            gains: bytemuck::cast_slice(&super::halves(Vec::from_iter(gains).into_flattened()))
                .to_vec(),
            colors: (0..coarse.size.element_product()).map(color).collect(),
            footprint,
        }
    }

    /// With the sun overhead if it casts no shadows.
    fn beam(&self) -> Sunbeam {
        let overhead = Sunbeam { to_sun: glam::DVec3::Y, size: 0.0 };
        if self.daylight.has_shadows { self.daylight.beam } else { overhead }
    }

    /// Light falls on the water, and comes back from that and not from its bed.
    fn ambient(&self, landscape: &Landscape, window: Window) -> (Ambient, Footprint) {
        let has_water = landscape.water_bodies().next().is_some();
        let albedo = |window: Window| {
            let mut albedo = landscape.composite(window);
            if has_water {
                // Coastal data often leaves the sea out.
                let heights = Survey::new(&landscape.terrain).heights(window);
                let heights =
                    heights.mapped(|height| if height.is_nan() { f32::MIN } else { height });
                for body in landscape.water_bodies() {
                    let color = body.water.color + WATER_SHEEN;
                    body.for_each_submerged(&heights, |index| albedo[index] = color);
                }
            }
            albedo
        };
        let flood = |heights: &mut Map<f32>| landscape.flood(heights);
        let mut survey = Survey::new(&landscape.terrain).flooded_by(&flood);
        (survey.ambient(window, &self.daylight, &albedo), survey.into_footprint())
    }
}

/// Just outside a shadow, the clearance is only that over the ground next door. Continuing the
/// shadow's own slope there keeps its edge from clinging to the texels in steps.
fn continue_edges(padded: &Map<Penumbra>, window: Window, fields: &mut [[f32; 2]]) {
    let (texels, side) = (padded.texels(), window.size.x as usize);
    let width = side as isize + 4;
    let steps = [-width - 1, -width, 1 - width, -1, 1, width - 1, width, width + 1];
    let is_shaded = Vec::from_iter(texels.iter().map(|texel| texel.clearance < texel.half_depth));
    for (row, fields) in fields.chunks_mut(side).enumerate() {
        let first = (row + 2) * (side + 4) + 2;
        let run = |step: isize| &is_shaded[first.wrapping_add_signed(step)..][..side];
        let mut is_beside = vec![false; side];
        for step in steps {
            is_beside.iter_mut().zip(run(step)).for_each(|(any, is_shaded)| *any |= is_shaded);
        }
        is_beside.iter_mut().zip(run(0)).for_each(|(any, is_shaded)| *any &= !is_shaded);
        for (column, field) in fields.iter_mut().enumerate().filter(|it| is_beside[it.0]) {
            let index = first + column;
            for step in steps.into_iter().filter(|&step| is_shaded[index.wrapping_add_signed(step)])
            {
                let [near, far] = [step, 2 * step].map(|it| texels[index.wrapping_add_signed(it)]);
                let continued = 2.0 * near.clearance - far.clearance;
                // Beside a cliff's shadow there is no slope to follow, so the edge goes midway.
                let continued = continued.max((-continued).min(-near.clearance));
                if continued > field[0].max(near.half_depth) {
                    *field = [continued, near.half_depth];
                }
            }
        }
    }
}

fn halved(texels: &[u8]) -> Vec<u8> {
    let side = texels.len().isqrt();
    let mean = |(north, south): (&[u8], &[u8])| {
        ((north.iter().chain(south).map(|&it| u16::from(it)).sum::<u16>() + 2) / 4) as u8
    };
    let pairs = texels.chunks_exact(2 * side).map(|rows| rows.split_at(side));
    pairs
        .flat_map(|(north, south)| north.chunks_exact(2).zip(south.chunks_exact(2)).map(mean))
        .collect()
}
