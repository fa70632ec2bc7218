//! One level's walk in every direction, on a vector of texels at a time.

use std::f32::consts::FRAC_PI_2;
use std::ops::Range;

use fearless_simd::prelude::*;
use glam::{IVec2, UVec2, Vec2, Vec3};

use super::dome::{BANDS, BEARINGS, Dome, heading};
use super::plane::{Floats, PaddedMap};
use super::walk::{NO_HORIZON, Stretch, Walk, share_above};
use crate::Window;

/// Texels that one level walks.
pub(super) const REACH: i32 = 8;
/// Every step is probed for a horizon, but a run of them shares the radiance of its middle. The next
/// finer level has already covered the near runs, and its last step is the first of the far ones,
/// so that nothing falls between the two.
const NEAR_RUNS: [Range<usize>; 2] = [0..1, 1..3];
const FAR_RUNS: [Range<usize>; 2] = [3..5, 5..REACH as usize];

/// What one level is lit from. All but `beyond` reach a texel further than `lit` walks.
pub(super) struct LevelInput<'a> {
    /// Its first column is even.
    pub lit: Window,
    /// Metres between texels.
    pub spacing: Vec2,
    pub heights: &'a PaddedMap,
    pub slopes: &'a [PaddedMap; 2],
    pub blockers: &'a PaddedMap,
    pub radiance: &'a [PaddedMap; 3],
    pub dome: &'a Dome,
    pub beyond: Option<&'a Swept>,
    pub has_finer: bool,
}

pub(super) struct Swept {
    /// Red, green, blue and the open share of the sky.
    pub light: [PaddedMap; 4],
    /// For each bearing, the [`Stretch`] past the near steps; empty if no finer level follows.
    far: Far,
}

/// Each row has the four parts of a [`Stretch`] for each bearing in turn. That is the order in which
/// they are written and read, so the processor can fetch ahead.
struct Far {
    plane: PaddedMap,
    origin: IVec2,
    /// Of one part, with room for a vector to overrun.
    width: usize,
}

impl Far {
    fn new(lit: Window, rows: u32) -> Self {
        let width = (lit.size.x as usize).next_multiple_of(16);
        let size = UVec2::new((4 * BEARINGS * width) as u32, rows);
        Self { plane: PaddedMap::filled(Window { size, ..lit }, 0.0), origin: lit.origin, width }
    }

    /// Where each part is.
    #[inline(always)]
    fn indices(&self, at: IVec2, bearing: usize) -> [usize; 4] {
        let at = (at - self.origin).as_usizevec2();
        let first = (at.y * BEARINGS + bearing) * 4 * self.width + at.x;
        [first, first + self.width, first + 2 * self.width, first + 3 * self.width]
    }
}

/// Red, green and blue, and the open and the whole share of the sky, over the bearings so far.
type Sums<S> = [Floats<S>; 5];

/// One step along a bearing.
struct WalkStep {
    /// To the blockers on either side of it, and to the nearest radiance.
    blockers: [isize; 2],
    source: isize,
    /// Of the second blocker, and of the first.
    share: f32,
    rest: f32,
    per_metre: f32,
}

struct Bearing {
    index: usize,
    heading: Vec2,
    steps: [WalkStep; REACH as usize],
    /// The lowest band's radiance, and what each of the others adds to the one below.
    bands: [Vec3; BANDS.len()],
}

impl LevelInput<'_> {
    #[inline(always)]
    pub fn sweep<S: Simd>(&self, simd: S) -> Swept {
        let bearings: [Bearing; BEARINGS] = std::array::from_fn(|index| self.bearing(index));
        let far = Far::new(self.lit, self.lit.size.y * u32::from(self.has_finer));
        let mut swept = Swept { light: [(); 4].map(|()| PaddedMap::filled(self.lit, 0.0)), far };
        // Each band's lower edge: its slope, and the terms of the sky's share above it.
        let edges = BANDS.map(|edge| {
            let (sine, cosine) = edge.sin_cos();
            [sine / cosine, 0.5 * cosine * cosine, 0.5 * (FRAC_PI_2 - edge - sine * cosine)]
        });
        let (origin, end, lanes) = (self.lit.origin, self.lit.end(), Floats::<S>::LEN);
        let zeros: Sums<S> = [Floats::<S>::splat(simd, 0.0); 5];
        let mut sums = vec![zeros; (self.lit.size.x as usize).div_ceil(lanes)];
        for row in origin.y..end.y {
            let place = |vector: usize| IVec2::new(origin.x + (vector * lanes) as i32, row);
            sums.fill(zeros);
            for bearing in &bearings {
                for (vector, sums) in sums.iter_mut().enumerate() {
                    self.look(simd, place(vector), bearing, &edges, &mut swept.far, sums);
                }
            }
            for (vector, [parts @ .., whole]) in sums.iter().enumerate() {
                for (plane, &sum) in swept.light.iter_mut().zip(parts) {
                    plane.store::<S>(plane.index(place(vector)), (sum / *whole).max(0.0));
                }
            }
        }
        swept
    }

    #[inline(always)]
    fn look<S: Simd>(
        &self,
        simd: S,
        at: IVec2,
        bearing: &Bearing,
        edges: &[[f32; 3]; BANDS.len()],
        kept: &mut Far,
        sums: &mut Sums<S>,
    ) {
        let (blocker, source) = (self.blockers.index(at), self.radiance[0].index(at));
        let height = self.heights.load(simd, self.heights.index(at));
        let plane = self.slopes[0].load(simd, source) * bearing.heading.x
            + self.slopes[1].load(simd, source) * bearing.heading.y;
        // Written out, so that each run's length is a constant.
        let ([first, second], [third, fourth]) = (NEAR_RUNS, FAR_RUNS);
        let mut far = Walk::new(simd, plane);
        far.add(self.stretch(simd, &bearing.steps[third], blocker, source, height));
        far.add(self.stretch(simd, &bearing.steps[fourth], blocker, source, height));
        if let Some(Swept { far: beyond, .. }) = self.beyond {
            let [horizon, red, green, blue] = beyond.indices(at >> 1_i32, bearing.index);
            let is_between = at.y & 1 == 1;
            far.add(Stretch {
                horizon: beyond.plane.refined(simd, horizon, is_between),
                radiance: [
                    beyond.plane.refined(simd, red, is_between),
                    beyond.plane.refined(simd, green, is_between),
                    beyond.plane.refined(simd, blue, is_between),
                ],
            });
        }
        let far = far.finish();
        if self.has_finer {
            let parts = [far.horizon, far.radiance[0], far.radiance[1], far.radiance[2]];
            for (index, part) in kept.indices(at, bearing.index).into_iter().zip(parts) {
                kept.plane.store::<S>(index, part);
            }
        }
        let mut near = Walk::new(simd, plane);
        near.add(self.stretch(simd, &bearing.steps[first], blocker, source, height));
        near.add(self.stretch(simd, &bearing.steps[second], blocker, source, height));
        near.add(far);

        let Stretch { horizon, radiance } = near.finish();
        let horizon = horizon.max(plane);
        let (all, sky) = (share_above::<S>(plane, plane), share_above::<S>(horizon, plane));
        let [mut red, mut green, mut blue, open, whole] = *sums;
        let (hidden, lowest) = (all - sky, bearing.bands[0]);
        red += radiance[0].mul_add(hidden, sky * lowest.x);
        green += radiance[1].mul_add(hidden, sky * lowest.y);
        blue += radiance[2].mul_add(hidden, sky * lowest.z);
        for (&[slope, level, tilted], gain) in edges[1..].iter().zip(&bearing.bands[1..]) {
            let above = horizon.simd_gt(slope).select(sky, plane * -tilted + level);
            red = above.mul_add(gain.x, red);
            green = above.mul_add(gain.y, green);
            blue = above.mul_add(gain.z, blue);
        }
        *sums = [red, green, blue, open + sky, whole + all];
    }

    #[inline(always)]
    fn stretch<S: Simd>(
        &self,
        simd: S,
        steps: &[WalkStep],
        blocker: usize,
        source: usize,
        height: Floats<S>,
    ) -> Stretch<S> {
        let mut horizon = Floats::<S>::splat(simd, NO_HORIZON);
        for step in steps {
            let first = self.blockers.load(simd, blocker.wrapping_add_signed(step.blockers[0]));
            let second = self.blockers.load(simd, blocker.wrapping_add_signed(step.blockers[1]));
            let rise = second.mul_add(step.share, first.mul_sub(step.rest, height));
            horizon = horizon.max(rise * step.per_metre);
        }
        let source = source.wrapping_add_signed(steps[(steps.len() - 1) / 2].source);
        let [red, green, blue] = self.radiance;
        Stretch {
            horizon,
            radiance: [red.load(simd, source), green.load(simd, source), blue.load(simd, source)],
        }
    }

    fn bearing(&self, index: usize) -> Bearing {
        let heading = heading(index as f32);
        let pace = heading / self.spacing;
        let (axis, metres) = (pace.abs().max_position(), 1.0 / pace.abs().max_element());
        let step = |index: usize| {
            let count = (index + 1) as f32;
            // Rounded, so that the axes and diagonals meet texels exactly.
            let at = (pace * metres * count * 1024.0).round() / 1024.0;
            let first = at.floor().as_ivec2();
            WalkStep {
                blockers: [first, first + IVec2::AXES[1 - axis]].map(|to| self.blockers.offset(to)),
                source: self.radiance[0].offset(at.round().as_ivec2()),
                share: (at - at.floor())[1 - axis],
                rest: 1.0 - (at - at.floor())[1 - axis],
                per_metre: 1.0 / (metres * count),
            }
        };
        let sky = &self.dome.0[index];
        let gain = |band: usize| if band == 0 { sky[0] } else { sky[band] - sky[band - 1] };
        Bearing {
            index,
            heading,
            steps: std::array::from_fn(step),
            bands: std::array::from_fn(gain),
        }
    }
}
