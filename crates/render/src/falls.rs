//! Waterfalls as they lie on the ground, with their courses on the device.

use glam::{DVec3, Vec2, Vec3, Vec3Swizzles};
use tarnfall_gpu::{Buffer, Encoder, Extent, Image, ImageDesc, ImageLayer};
use tarnfall_terrain::Bounds;

use crate::cache::Derived;
use crate::change::Change;
use crate::course::Course;
use crate::shader::shader_struct;
use crate::shader::shared::{COURSE_ROWS, PARTICLES_PER_ROW};
use crate::targets::HDR;
use crate::{Error, Landscape, Waterfall};

/// In widths of the stream.
const WET_WIDTH: f64 = 2.8;
/// In widths of the stream: how far spray and mist stray from the course.
const MIST_REACH: f64 = 5.0;
const MIST_PUFFS: f32 = 48.0;
/// Each takes a pass and a draw a frame. Lesser ones are still white water.
const MOST_RIVER_FALLS: usize = 16;

shader_struct! {
    pub(crate) struct FallUniform as Waterfall {
        foot: Vec3,
        travel_time: f32,
        outflow: Vec2,
        width: f32,
        particle_size: f32,
        stream_count: u32,
        spray_count: u32,
        seed: u32,
        opacity: f32,
        thinned: u32,
        unused_a: u32,
        unused_b: Vec2,
    }
}

pub(crate) struct Fall {
    pub source: Waterfall,
    pub uniform: FallUniform,
    pub foot: DVec3,
    pub bounds: Bounds,
    pub reaches_water: bool,
    pub stream: Buffer,
    pub banks: Buffer,
    /// One texel for each particle.
    pub light: ImageLayer,
}

/// The landscape's falls and those of its rivers, laid on its ground.
pub(crate) struct Falls(pub Vec<Fall>);

impl Falls {
    /// Round each, with its spray and mist.
    pub fn bounds(&self) -> impl Iterator<Item = Bounds> {
        self.0.iter().map(|fall| fall.bounds)
    }
}

impl Derived for Falls {
    fn derive(encoder: &mut Encoder<'_>, landscape: &Landscape) -> Result<Self, Error> {
        let mut drops = Vec::from_iter(landscape.rivers.iter().flat_map(|river| river.falls()));
        drops.sort_by(|a, b| (b.lip.y - b.foot.y).total_cmp(&(a.lip.y - a.foot.y)));
        let of_rivers = drops.into_iter().take(MOST_RIVER_FALLS).map(Waterfall::of_river);
        let falls =
            landscape.waterfalls.iter().cloned().chain(of_rivers.filter(|it| it.check().is_ok()));
        Ok(Self(falls.map(|fall| Fall::new(encoder, &fall, landscape)).collect::<Result<_, _>>()?))
    }

    fn is_outdated_by(Change { old, new, heights }: &Change<'_>) -> bool {
        heights.is_some()
            || new.water != old.water
            || new.lakes != old.lakes
            || new.waterfalls != old.waterfalls
            || new.rivers != old.rivers
    }
}

pub(crate) fn mist_count(fall: &Waterfall) -> u32 {
    (MIST_PUFFS * fall.mist) as u32
}

impl Fall {
    fn new(
        encoder: &mut Encoder<'_>,
        fall: &Waterfall,
        landscape: &Landscape,
    ) -> Result<Self, Error> {
        let (terrain, width) = (&*landscape.terrain, f64::from(fall.width));
        let [start, end] = [0.0, f64::MAX].map(|along| fall.path.point(along));
        let foot = if start.y < end.y { start } else { end };
        let course = Course::new(fall, terrain, landscape.water_level_at(foot.xz()));
        let stream = course.stream(terrain, width);
        let points = stream.iter().map(|point| course.foot + point.truncate().as_dvec3());
        let reach = MIST_REACH * width + 4.0 * f64::from(fall.particle_size);
        // However many particles there are, together they about cover the stream once.
        let streak = 2.0 * fall.particle_size * (fall.particle_size + 0.08 * fall.speed);
        let cover = fall.particles as f32 * streak / (course.length as f32 * fall.width);
        let spray_count = (fall.particles as f32 * fall.spray * 0.08) as u32;
        let rows = (fall.particles + spray_count + mist_count(fall)) / PARTICLES_PER_ROW + 1;
        let light = ImageDesc::target(HDR, Extent::new(PARTICLES_PER_ROW, rows));
        Ok(Self {
            light: Image::new(encoder.device(), light)?.layer(0),
            uniform: FallUniform {
                travel_time: course.travel_time as f32,
                outflow: course.heading(COURSE_ROWS - 1).as_vec2(),
                width: fall.width,
                particle_size: fall.particle_size,
                stream_count: fall.particles,
                spray_count,
                seed: fall.seed.wrapping_mul(0x85EB_CA77),
                opacity: (0.8 / cover).clamp(0.01, 0.8),
                ..bytemuck::Zeroable::zeroed()
            },
            foot: course.foot,
            bounds: Bounds {
                min: points.clone().fold(DVec3::MAX, DVec3::min) - reach,
                max: points.fold(DVec3::MIN, DVec3::max) + reach,
            },
            reaches_water: course.reaches_water,
            stream: encoder.create_buffer(&stream)?,
            banks: encoder.create_buffer(&course.banks(terrain, WET_WIDTH * width))?,
            source: fall.clone(),
        })
    }
}
