//! Where the water goes. Each sample drains in any direction, and so between two of its
//! neighbours (after Tarboton, 1997).

use fearless_simd::{Level, dispatch};
use glam::{USizeVec2, Vec2};
use rayon::prelude::*;

use crate::float::positive;
use crate::raster::{Raster, VALUES_PER_TASK};

/// Steps to the side neighbour, and from there to either corner beside it.
const SIDES: [([isize; 2], [isize; 2]); 4] =
    [([-1, 0], [0, 1]), ([1, 0], [0, 1]), ([0, -1], [1, 0]), ([0, 1], [1, 0])];
// A route is an index into `SIDES` with these flags. With none, water is shared between that side
// and the corner before it.
const CORNER_AFTER: u32 = 4;
const SIDE_ONLY: u32 = 8;
const CORNER_ONLY: u32 = 16;
const OUTLET: u32 = SIDE_ONLY | CORNER_ONLY;
/// Sources are released this many samples at a time, so that the work stays in the cache.
const BAND: usize = 1 << 13;

pub(crate) struct Drainage {
    spacing: Vec2,
    /// For each route, from a sample's index to those of its side and corner receivers.
    steps: [[isize; 2]; 32],
    /// The low byte is the route, and the high half the corner's share.
    routes: Vec<u32>,
    /// Every sample, before those it drains to.
    order: Vec<u32>,
    donors: Vec<u8>,
    /// The samples that drain through each, itself included.
    pub area: Raster,
}

/// One sample's way down.
pub(crate) struct Link {
    pub from: usize,
    side: usize,
    corner: usize,
    corner_share: f32,
    /// The distance to the point between the two receivers.
    pub run: f32,
}

impl Link {
    /// The value at the point that the sample drains to.
    #[inline(always)]
    pub fn below(&self, values: &[f32]) -> f32 {
        values[self.side] + (values[self.corner] - values[self.side]) * self.corner_share
    }

    /// They may be one sample.
    #[inline(always)]
    pub fn receivers(&self) -> [usize; 2] {
        [self.side, self.corner]
    }

    /// Adds `amount` to the receivers, in their shares.
    #[inline(always)]
    pub fn pass_on(&self, amount: f32, values: &mut [f32]) {
        values[self.side] += amount * (1.0 - self.corner_share);
        values[self.corner] += amount * self.corner_share;
    }
}

impl Drainage {
    pub fn new(size: USizeVec2, spacing: Vec2) -> Self {
        let steps = std::array::from_fn(|route| {
            let [side, turn] =
                <[_; 2]>::from(SIDES[route % 4]).map(|[x, z]| x + z * size.x as isize);
            let corner = if route as u32 & CORNER_AFTER == 0 { side - turn } else { side + turn };
            match route as u32 & OUTLET {
                0 => [side, corner],
                SIDE_ONLY => [side; 2],
                CORNER_ONLY => [corner; 2],
                _ => [0; 2],
            }
        });
        let count = size.element_product();
        Self {
            spacing,
            steps,
            routes: vec![OUTLET; count],
            // The spare slot lets a sample be written before it is known to be ready.
            order: vec![0; count + 1],
            donors: vec![0; count],
            area: Raster::filled(size, 1.0),
        }
    }

    /// Routes the water over `ground`. Samples on the edge or with no lower neighbour are outlets.
    pub fn route(&mut self, ground: &Raster) {
        let (size, spacing, level) = (ground.size, self.spacing, Level::new());
        let rows =
            self.routes.par_chunks_mut(size.x).enumerate().with_min_len(VALUES_PER_TASK / size.x);
        rows.skip(1).take(size.y - 2).for_each(|(row, routes)| {
            dispatch!(level, _ => steepest_descents(ground.rows_around(row), spacing, routes));
        });
        self.accumulate();
    }

    /// Every link, each before those of the samples it drains to. Outlets have none.
    #[inline(always)]
    pub fn downstream(&self) -> impl DoubleEndedIterator<Item = Link> {
        self.order[..self.routes.len()].iter().filter_map(|&from| {
            let (from, route) = (from as usize, self.routes[from as usize]);
            let [side, corner] = receivers(&self.steps, from, route);
            let corner_share = share_of(route);
            let axis = route as usize / 2 % 2;
            let spacing = self.spacing.to_array();
            let run = Vec2::new(spacing[axis], spacing[1 - axis] * corner_share).length();
            (side != from).then_some(Link { from, side, corner, corner_share, run })
        })
    }

    fn accumulate(&mut self) {
        let Self { steps, routes, order, donors, area, .. } = self;
        let (routes, order, donors, area) =
            (&routes[..], &mut order[..], &mut donors[..], &mut area.values[..]);
        // Each also waits for its own release.
        donors.fill(1);
        area.fill(1.0);
        for (from, &route) in routes.iter().enumerate() {
            for to in receivers(steps, from, route) {
                donors[to] += u8::from(to != from);
            }
        }
        let (mut done, mut ready) = (0, 0);
        let mut release = |at: usize, order: &mut [u32], ready: &mut usize| {
            donors[at] = donors[at].wrapping_sub(1);
            order[*ready] = at as u32;
            *ready += usize::from(donors[at] == 0);
        };
        for start in (0..routes.len()).step_by(BAND) {
            (start..routes.len().min(start + BAND)).for_each(|at| release(at, order, &mut ready));
            while done < ready {
                let from = order[done] as usize;
                done += 1;
                let [side, corner] = receivers(steps, from, routes[from]);
                if side != from {
                    let (all, to_corner) = (area[from], area[from] * share_of(routes[from]));
                    area[side] += all - to_corner;
                    area[corner] += to_corner;
                    release(side, order, &mut ready);
                    release(corner, order, &mut ready);
                }
            }
        }
    }
}

#[inline(always)]
fn receivers(steps: &[[isize; 2]; 32], from: usize, route: u32) -> [usize; 2] {
    steps[route as usize % 32].map(|step| from.wrapping_add_signed(step))
}

#[inline(always)]
fn share_of(route: u32) -> f32 {
    (route >> 16) as f32 * (1.0 / 32_768.0)
}

/// Written without branches, so that it is vectorised.
#[inline(always)]
fn steepest_descents([north, here, south]: [&[f32]; 3], spacing: Vec2, routes: &mut [u32]) {
    let count = routes.len() - 2;
    let shifted = |row| [0, 1, 2].map(|shift| &<[f32]>::split_at(row, shift).1[..count]);
    let ([nw, n, ne], [w, centre, e], [sw, s, se]) =
        (shifted(north), shifted(here), shifted(south));
    let (along_x, along_z) = (Facets::new(spacing.x, spacing.y), Facets::new(spacing.y, spacing.x));
    let routes = &mut routes[1..][..count];
    for at in 0..count {
        let mut best = Descent { slope_squared: 0.0, route: OUTLET, aside: 0.0, ahead: 1.0 };
        along_x.try_side(&mut best, 0, centre[at], [nw[at], w[at], sw[at]]);
        along_x.try_side(&mut best, 1, centre[at], [ne[at], e[at], se[at]]);
        along_z.try_side(&mut best, 2, centre[at], [nw[at], n[at], ne[at]]);
        along_z.try_side(&mut best, 3, centre[at], [sw[at], s[at], se[at]]);
        let share = if best.route & CORNER_ONLY == 0 { best.aside / best.ahead } else { 1.0 };
        // Adding 2⁸ leaves the share in the low bits, in units of 2⁻¹⁵.
        routes[at] = best.route | (share + 256.0).to_bits() << 16;
    }
}

struct Descent {
    slope_squared: f32,
    route: u32,
    /// The corner's share is `aside` over `ahead`.
    aside: f32,
    ahead: f32,
}

/// The two triangles between a sample, a side neighbour and the corners beside that.
struct Facets {
    per_ahead: f32,
    per_aside: f32,
    per_diagonal: f32,
}

impl Facets {
    #[inline(always)]
    fn new(ahead: f32, aside: f32) -> Self {
        let (ahead, aside) = (ahead * ahead, aside * aside);
        Self { per_ahead: 1.0 / ahead, per_aside: 1.0 / aside, per_diagonal: 1.0 / (ahead + aside) }
    }

    #[inline(always)]
    fn try_side(&self, best: &mut Descent, index: u32, here: f32, [before, side, after]: [f32; 3]) {
        let (corner, turn) = if after < before { (after, CORNER_AFTER) } else { (before, 0) };
        let (to_side, onward) = (positive(here - side), positive(side - corner));
        let to_corner = positive(here - corner);
        let (ahead, aside) = (to_side * self.per_ahead, onward * self.per_aside);
        let within = aside < ahead;
        let on_facet = to_side * ahead + onward * aside;
        let slope_squared =
            if within { on_facet } else { to_corner * to_corner * self.per_diagonal };
        let only = if aside > 0.0 { 0 } else { SIDE_ONLY };
        let route = index | turn | if within { only } else { CORNER_ONLY };
        let steeper = slope_squared > best.slope_squared;
        best.slope_squared = if steeper { slope_squared } else { best.slope_squared };
        best.route = if steeper { route } else { best.route };
        best.aside = if steeper { aside } else { best.aside };
        best.ahead = if steeper { ahead } else { best.ahead };
    }
}
