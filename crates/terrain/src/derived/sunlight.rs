//! Terrain shadows.
//!
//! A point is in shadow below the greatest `height − distance × tan(elevation)` along the way to
//! the sun. That running maximum is found by doubling: each pass joins two stretches of the last
//! one's length. Ground further off comes from coarser levels, so the work per texel is bounded.

use fearless_simd::{Level, dispatch};
use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};

use crate::float::{larger, smaller};
use crate::terrain::NO_GROUND;
use crate::{Map, Penumbra, Sunbeam, Surface, Survey, Window};

/// Texels that one level looks towards the sun before the next takes over.
const REACH: i32 = 256;

/// The way to the sun across a lattice.
#[derive(Clone, Copy)]
struct Heading {
    /// One step is a whole texel along `major`, and `drift` of one along `minor`.
    major: IVec2,
    minor: IVec2,
    drift: f64,
    /// Metres by which a penumbra's top sinks, and by which it deepens, in a step at level 0.
    drop: f64,
    spread: f64,
}

/// The top of the highest penumbra, that penumbra's depth, and the top of any full shadow.
type Shadow = [Map<f32>; 3];

impl Survey<'_> {
    /// The share of a sun of [`Sunbeam::TRUE_SIZE`] that is not behind other ground, from 0 to 255;
    /// see [`Survey::penumbras`].
    pub fn sunlight(&mut self, window: Window, to_sun: DVec3) -> Map<u8> {
        self.penumbras(window, Sunbeam { to_sun, size: Sunbeam::TRUE_SIZE }).mapped(Penumbra::share)
    }

    /// The shadows of the ground, which widen with the distance from what casts them. Holes are
    /// fully lit. A negative level counts as 0.
    ///
    /// An obstacle more than 256 texels away is seen at a coarser level, where it may be missed if
    /// it is thinner than 1% of its distance.
    pub fn penumbras(&mut self, window: Window, beam: Sunbeam) -> Map<Penumbra> {
        let window = Window { level: window.level.max(0), ..window };
        let heading = Heading::new(beam, self.terrain.grid().cell_size());
        let Some([tops, depths, umbras]) =
            heading.and_then(|heading| self.shadow(window, heading, 1))
        else {
            return Map::filled(window, Penumbra::CLEAR);
        };
        let (ground, mut texels) = (self.solid(window), vec![Penumbra::CLEAR; window.area()]);
        let shadows = tops.texels.iter().zip(&depths.texels).zip(&umbras.texels);
        dispatch!(Level::new(), _simd => {
            for (texel, (&ground, ((top, &depth), &umbra))) in
                texels.iter_mut().zip(ground.texels.iter().zip(shadows))
            {
                let half_depth = 0.5 * depth;
                let clearance = smaller(ground - top + half_depth, Penumbra::CLEAR.clearance);
                // A full shadow may lie within the penumbra of something higher and further off.
                let clearance = if ground < umbra { smaller(clearance, -half_depth) } else { clearance };
                *texel = if ground == NO_GROUND { *texel } else { Penumbra { clearance, half_depth } };
            }
        });
        Map { window, texels }
    }

    /// The shadow of all ground from `first` steps away; `None` if none of it can matter.
    fn shadow(&mut self, window: Window, heading: Heading, first: i32) -> Option<Shadow> {
        let (bounds, grid) = (self.terrain.bounds(), self.terrain.grid());
        let drop = (heading.drop * window.stride()).max(1e-30);
        let across = Window::whole(&grid, window.level).size.max_element();
        let longest = ((bounds.max.y - bounds.min.y) / drop).min(across.into());
        let needed = longest as i32 + 2 - first;
        if needed <= 0 || window.area() == 0 {
            return None;
        }
        let steps = (needed as u32).next_power_of_two().min(REACH as u32) as i32;
        // Each pass may round outwards by a texel across the way.
        let slack = heading.minor * (steps.ilog2() as i32 + 2);
        let ends = [0, first + steps].map(|steps| heading.split(steps).0);
        let source = window.grown(-ends[0].min(ends[1]) + slack, ends[0].max(ends[1]) + slack);
        let ground = self.solid(source);
        let [mut tops, mut depths, mut umbras] =
            dispatch!(Level::new(), _simd => heading.cast(ground, window, first, steps));
        let further =
            (needed > steps).then(|| self.shadow(window.coarser(), heading, (first + steps) / 2));
        if let Some([far_tops, far_depths, far_umbras]) = further.flatten() {
            for (umbra, far) in umbras.texels.iter_mut().zip(far_umbras.refined(window).texels) {
                *umbra = larger(*umbra, far);
            }
            let far =
                far_tops.refined(window).texels.into_iter().zip(far_depths.refined(window).texels);
            for ((top, depth), far) in tops.texels.iter_mut().zip(&mut depths.texels).zip(far) {
                (*top, *depth) = if far.0 > *top { far } else { (*top, *depth) };
            }
        }
        Some([tops, depths, umbras])
    }
}

impl Heading {
    fn new(Sunbeam { to_sun, size }: Sunbeam, cell: DVec2) -> Option<Self> {
        let pace = to_sun.xz().try_normalize()? / cell;
        let axis = pace.abs().max_position();
        let metres = 1.0 / pace[axis].abs();
        let elevation = to_sun.y.atan2(to_sun.xz().length());
        // Due north, east, south and west are exact, so that their shadows do not bleed sideways.
        let drift = (pace[1 - axis] * metres * 65536.0).round() / 65536.0;
        let limbs = [-0.5, 0.5].map(|side| side * size.abs().to_radians());
        let [drop, steepest] =
            limbs.map(|limb| (elevation + limb).clamp(-1.57, 1.57).tan() * metres);
        Some(Self {
            major: IVec2::AXES[axis] * pace[axis].signum() as i32,
            minor: IVec2::AXES[1 - axis],
            drift,
            drop,
            spread: steepest - drop,
        })
    }

    /// The texel just short of `steps` away, and the share of the next one along `minor`.
    fn split(&self, steps: i32) -> (IVec2, f32) {
        let aside = self.drift * f64::from(steps);
        (self.major * steps + self.minor * aside.floor() as i32, (aside - aside.floor()) as f32)
    }

    /// The shadow over `window` of the `steps` of `ground` that start `first` steps away.
    #[inline(always)]
    fn cast(&self, ground: Map<f32>, window: Window, first: i32, steps: i32) -> Shadow {
        let mut highest = [ground.clone(), Map::filled(ground.window, 0.0), ground];
        for length in (0..steps.ilog2()).rev().map(|pass| 1 << pass) {
            // What the later, shorter passes will read: each needs less than the one before.
            let ends = [first, first + length].map(|steps| self.split(steps).0);
            let slack = self.minor * (length.ilog2() as i32 + 1);
            let before = -ends[0].min(ends[1]) + slack + self.major.min(IVec2::ZERO);
            let needed =
                window.grown(before, ends[0].max(ends[1]) + slack - self.major.max(IVec2::ZERO));
            self.join(&mut highest, needed, length, true);
        }
        self.join(&mut highest, window, first, false);
        highest.map(|map| Map { window, texels: map.cut(window, 0.0) })
    }

    /// Gives `window` the shadow from `steps` away, or keeps a texel's own if that is higher and it
    /// `keeps_own`. Rows are taken towards the sun, so that each is read before it is changed.
    #[inline(always)]
    fn join(&self, shadow: &mut Shadow, window: Window, steps: i32, keeps_own: bool) {
        let ((offset, share), width) = (self.split(steps), window.size.x as usize);
        let [drop, spread] =
            [self.drop, self.spread].map(|it| (it * window.stride() * f64::from(steps)) as f32);
        let [mut tops, mut depths, mut umbras] = [(); 3].map(|()| vec![0.0; width]);
        for count in 0..window.size.y as i32 {
            let row =
                if offset.y < 0 { window.end().y - 1 - count } else { window.origin.y + count };
            let start = window.origin.with_y(row);
            let runs = |offset: IVec2| {
                [
                    shadow[0].run(start + offset, width),
                    shadow[1].run(start + offset, width),
                    shadow[2].run(start + offset, width),
                ]
            };
            let (before, after, own) = (runs(offset), runs(offset + self.minor), runs(IVec2::ZERO));
            let (tops, depths, umbras) =
                (&mut tops[..width], &mut depths[..width], &mut umbras[..width]);
            for at in 0..width {
                let beyond = before[2][at] * (1.0 - share) + after[2][at] * share - (drop + spread);
                umbras[at] = if keeps_own { larger(own[2][at], beyond) } else { beyond };
            }
            for at in 0..width {
                let top = before[0][at] * (1.0 - share) + after[0][at] * share - drop;
                let depth = before[1][at] * (1.0 - share) + after[1][at] * share + spread;
                let (own_top, own_depth) = (own[0][at], own[1][at]);
                let is_own = keeps_own & (own_top > top);
                tops[at] = if is_own { own_top } else { top };
                depths[at] = if is_own { own_depth } else { depth };
            }
            for (map, joined) in shadow.iter_mut().zip([tops, depths, umbras]) {
                let index = map.index(start);
                map.texels[index..][..width].copy_from_slice(joined);
            }
        }
    }
}
