//! Light from the sky and from other ground.
//!
//! Walking away from a point, each stretch of ground that raises the horizon is seen, and hides as
//! much sky as it adds light (Timonen and Westerholm, 2010). Each level of the pyramid walks only a
//! few texels, and takes all that lies beyond from the next coarser level, so the work per texel is
//! bounded however far the horizon is. The light of that level also falls on the ground that this
//! one sees, so each level adds a bounce.

mod crests;
mod dome;
mod plane;
mod sweep;
mod walk;

use fearless_simd::{Level, dispatch};
use glam::{IVec2, Vec3};

use crate::float::positive;
use crate::terrain::NEIGHBOURS;
use crate::{Map, Sunbeam, Surface, Survey, Window};
pub use dome::Dome;
use plane::PaddedMap;
use sweep::{LevelInput, REACH, Swept};

/// Levels above a window's own that are looked at: to 4,096 of its texels.
const MOST_LEVELS: i32 = 9;
/// Levels above its own in which no wall is too thin to be seen: to 128 texels at full detail, and
/// to 32 at coarser levels, which have lost the thinnest already. Each one more would read four
/// times the heights.
const CREST_LEVELS: [usize; 2] = [4, 2];
/// Levels above its own at which the ground's colour is taken.
const COLOR_LEVELS: usize = 2;

/// What lights the ground, in its own axes and in linear RGB.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Daylight {
    /// The sky.
    pub dome: Dome,
    /// The sun.
    pub beam: Sunbeam,
    /// Its irradiance on a surface that faces it.
    pub sunlight: Vec3,
    /// Whether the ground shades itself from the sun.
    pub has_shadows: bool,
}

/// All that reaches the ground but direct sunlight.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Ambient {
    /// Irradiance over π: the radiance of white ground.
    pub light: Map<Vec3>,
    /// The share of a uniform sky's light that arrives, from 0 to 1. A plane has all of it.
    pub open: Map<f32>,
    /// The unit normals that both are for.
    pub normals: Map<Vec3>,
    /// The albedo that was asked for round the window, two levels up.
    pub albedo: Map<Vec3>,
}

impl Survey<'_> {
    /// [`Ambient::open`] alone.
    pub fn open_sky(&mut self, window: Window) -> Map<f32> {
        self.ambient(window, &Daylight::default(), &|_| Vec::new()).open
    }

    /// Sky light from the true horizon in 16 directions, and light that has bounced off other ground
    /// several times. `albedo` gives the linear RGB of a coarser window, row by row from the north.
    /// A negative level counts as 0.
    ///
    /// Ground is seen to 4,096 texels, and at level 0 no wall is missed within 128. Beyond that one may
    /// be if it is thinner than a quarter of its distance.
    pub fn ambient(
        &mut self,
        window: Window,
        daylight: &Daylight,
        albedo: &dyn Fn(Window) -> Vec<Vec3>,
    ) -> Ambient {
        let window = Window { level: window.level.max(0), ..window };
        // Of each level, the texels that are lit and those that they look at.
        let across = self.terrain.grid().cells().max_element().div_ceil(REACH as u32);
        let top = across.next_power_of_two().ilog2() as i32 - window.level;
        let around = |lit: Window| (lit, lit.padded(REACH + 1));
        let next = |(_, seen): &(Window, Window)| Some(around(evened(seen.coarser())));
        let levels = std::iter::successors(Some(around(evened(window))), next);
        let (lit, seen): (Vec<_>, Vec<_>) =
            levels.take(top.clamp(COLOR_LEVELS as i32, MOST_LEVELS) as usize + 1).unzip();
        let crest_levels = CREST_LEVELS[usize::from(window.level > 0)];
        let mut crests = self.crests(&seen[..seen.len().min(crest_levels + 1)]);

        let (mut beyond, mut colors) = (None::<Swept>, None::<[Map<f32>; 3]>);
        let mut finest_albedo = Map::filled(lit[COLOR_LEVELS], Vec3::ZERO);
        let mut slopes = [(); 2].map(|()| PaddedMap::filled(window, 0.0));
        for (index, (&lit, &seen)) in lit.iter().zip(&seen).enumerate().rev() {
            let color = match colors.filter(|_| index < COLOR_LEVELS) {
                Some(coarser) => coarser.map(|channel| channel.refined(seen)),
                None => {
                    finest_albedo = Map { window: seen, texels: albedo(seen) };
                    finest_albedo.texels.resize(seen.area(), Vec3::ZERO);
                    channels_of(&finest_albedo)
                }
            };
            let heights = self.continued(seen.padded(1));
            let heights = self.flooded(heights);
            slopes = self.slopes(&heights, seen);
            let sunlit = self.sunlit(&slopes, daylight);
            let radiance = std::array::from_fn(|channel| {
                let mut light = match &beyond {
                    Some(beyond) => beyond.light[channel].0.refined(seen),
                    None => Map::filled(seen, daylight.dome.overhead()[channel]),
                };
                let sun = daylight.sunlight[channel] / std::f32::consts::PI;
                let terms = color[channel].texels.iter().zip(&sunlit);
                for (light, (color, sunlit)) in light.texels.iter_mut().zip(terms) {
                    *light = color * (*light + sun * sunlit);
                }
                PaddedMap::of(light)
            });
            let blockers = if index < crests.len() { crests.pop() } else { None };
            let scene = LevelInput {
                lit,
                spacing: lit.spacing(&self.terrain.grid()).as_vec2(),
                heights: &PaddedMap::of(heights),
                slopes: &slopes,
                blockers: &PaddedMap::of(blockers.unwrap_or_else(|| self.solid(seen))),
                radiance: &radiance,
                dome: &daylight.dome,
                beyond: beyond.as_ref(),
                has_finer: index > 0,
            };
            (beyond, colors) =
                (Some(dispatch!(Level::new(), simd => scene.sweep(simd))), Some(color));
        }

        let cut = |plane: &PaddedMap| plane.0.cut(window, 0.0);
        let [red, green, blue, open] =
            beyond.map(|it| it.light.each_ref().map(cut)).unwrap_or_default();
        let [east, south] = slopes.each_ref().map(cut);
        let light = (0..window.area()).map(|at| Vec3::new(red[at], green[at], blue[at]));
        let normals =
            (0..window.area()).map(|at| Vec3::new(-east[at], 1.0, -south[at]).normalize());
        Ambient {
            light: Map { window, texels: light.collect() },
            open: Map { window, texels: open },
            normals: Map { window, texels: normals.collect() },
            albedo: finest_albedo,
        }
    }

    /// Rise over run in X and Z. `heights` reach one texel past `window`.
    fn slopes(&self, heights: &Map<f32>, window: Window) -> [PaddedMap; 2] {
        let per_metre = (0.5 / window.spacing(&self.terrain.grid())).as_vec2();
        [0, 1].map(|axis| {
            let mut slopes = Map::filled(window, 0.0);
            for (start, row) in slopes.rows_mut() {
                let [behind, ahead] =
                    [0, 1].map(|side| heights.run(start + NEIGHBOURS[2 * axis + side], row.len()));
                for (slope, (behind, ahead)) in row.iter_mut().zip(behind.iter().zip(ahead)) {
                    *slope = (ahead - behind) * per_metre[axis];
                }
            }
            PaddedMap::of(slopes)
        })
    }

    /// The share of the sun's irradiance that each texel catches.
    fn sunlit(&mut self, [east, south]: &[PaddedMap; 2], daylight: &Daylight) -> Vec<f32> {
        let to_sun = daylight.beam.to_sun.normalize_or_zero().as_vec3();
        let cosine = |(east, south): (&f32, &f32)| {
            let along = to_sun.y - east * to_sun.x - south * to_sun.z;
            positive(along) / (1.0 + east * east + south * south).sqrt()
        };
        let mut shares = Vec::from_iter(east.0.texels.iter().zip(&south.0.texels).map(cosine));
        if daylight.has_shadows && daylight.sunlight != Vec3::ZERO {
            let shadows = self.penumbras(east.0.window, daylight.beam);
            for (share, shadow) in shares.iter_mut().zip(shadows.texels) {
                *share *= f32::from(shadow.share()) / 255.0;
            }
        }
        shares
    }
}

/// The same, starting on a column that the next coarser level has.
fn evened(window: Window) -> Window {
    window.grown(IVec2::X * (window.origin.x & 1), IVec2::ZERO)
}

/// No ground gives back more light than it takes, or is a colour that is not a number.
fn channels_of(albedo: &Map<Vec3>) -> [Map<f32>; 3] {
    [0, 1, 2].map(|channel| albedo.mapped(|color| positive(color[channel]).min(1.0)))
}
