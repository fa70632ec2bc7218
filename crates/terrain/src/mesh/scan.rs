//! Finds the sample that lies furthest from a triangle.

use fearless_simd::{f32x8, prelude::*};
use glam::{IVec2, Vec3};

use crate::{Heightfield, Surface};

const LANES: usize = 8;
/// Triangles up to this many samples across are tested lane by lane, without finding their edges.
const SMALL: i32 = 4 * LANES as i32;

#[derive(Clone, Copy, Default)]
pub(super) struct Worst {
    /// Metres.
    pub error: f32,
    pub at: IVec2,
}

/// Among the samples in a triangle and on its edges. It winds counter-clockwise seen from above.
#[inline(always)]
pub(super) fn worst_sample<S: Simd>(simd: S, field: &Heightfield, corners: [IVec2; 3]) -> Worst {
    let [a, b, c] = corners;
    let (min, max) = (a.min(b).min(c), a.max(b).max(c));
    let has_room =
        max.y < field.grid().cells().y as i32 && field.grid().columns() as usize >= LANES;
    let worst = if (max - min).max_element() < SMALL && has_room {
        scan_box(simd, field, corners, min, max)
    } else {
        scan_rows(field, corners)
    };
    // Rounding may leave a corner a hair off its own triangle.
    if worst.error == 0.0 || corners.contains(&worst.at) { Worst::default() } else { worst }
}

/// Lanes may run past the box into the next row, so the grid must have one below it.
#[inline(always)]
fn scan_box<S: Simd>(
    simd: S,
    field: &Heightfield,
    [a, b, c]: [IVec2; 3],
    min: IVec2,
    max: IVec2,
) -> Worst {
    let (heights, columns) = (field.heights(), field.grid().columns() as usize);
    let index = |at: IVec2| at.y as usize * columns + at.x as usize;
    // The weights of `b` and `c`, times the doubled area, are small whole numbers and so exact.
    let (to_b, to_c) = ((b - a).as_vec2(), (c - a).as_vec2());
    let (area, base) = (to_c.perp_dot(to_b), heights[index(a)]);
    let rises = (Vec3::new(0.0, heights[index(b)], heights[index(c)]) - base) / area;
    let lanes = f32x8::from_slice(simd, &[0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);
    let (mut greatest, mut place) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 0.0));
    for west in (min.x..=max.x).step_by(LANES) {
        let across = lanes + (west - a.x) as f32;
        for row in min.y..=max.y {
            let down = (row - a.y) as f32;
            let (of_b, of_c) = (across * -to_c.y + down * to_c.x, across * to_b.y - down * to_b.x);
            let samples =
                f32x8::from_slice(simd, &heights[index(IVec2::new(west, row))..][..LANES]);
            let gap = (samples - base - (of_b * rises.y + of_c * rises.z)).abs();
            let is_worse =
                of_b.min(of_c).min(-(of_b + of_c) + area).simd_ge(0.0) & gap.simd_gt(greatest);
            greatest = is_worse.select(gap, greatest);
            place = is_worse.select(lanes + ((row - min.y) * SMALL + west - min.x) as f32, place);
        }
    }
    let error = greatest.reduce_max();
    let place = greatest.simd_eq(error).select(place, f32x8::splat(simd, 0.0)).reduce_max() as i32;
    Worst { error, at: min + IVec2::new(place % SMALL, place / SMALL) }
}

/// Visits the samples in a triangle, edges included, row by row.
#[inline(always)]
fn scan_rows(field: &Heightfield, corners: [IVec2; 3]) -> Worst {
    /// Less than the gap between a lattice point and any edge that misses it.
    const ON_EDGE: f64 = 1e-7;
    let order = |a: IVec2, b: IVec2| if a.y <= b.y { [a, b] } else { [b, a] };
    let [upper, lower] = order(corners[0], corners[1]);
    let [between, bottom] = order(lower, corners[2]);
    let [top, middle] = order(upper, between);
    let (to_middle, to_bottom) = ((middle - top).as_dvec2(), (bottom - top).as_dvec2());
    let doubled_area = to_middle.perp_dot(to_bottom);
    let (heights, columns) = (field.heights(), field.grid().columns() as usize);
    let height = |at: IVec2| f64::from(heights[at.y as usize * columns + at.x as usize]);
    let base = height(top);
    let gradient = (to_middle.perp() * (height(bottom) - base)
        - to_bottom.perp() * (height(middle) - base))
        / doubled_area;
    let lean = |edge: IVec2| f64::from(edge.x) / f64::from(edge.y.max(1));
    let (long_lean, upper_lean, lower_lean) =
        (lean(bottom - top), lean(middle - top), lean(bottom - middle));

    // The error's bits above the position: the greatest key is the worst sample, with no branch.
    let mut worst = 0_u64;
    for row in top.y..=bottom.y {
        let down = f64::from(row - top.y);
        let long = f64::from(top.x) + long_lean * down;
        let short = f64::from(middle.x)
            + f64::from(row - middle.y) * if row < middle.y { upper_lean } else { lower_lean };
        let (west, east) = if doubled_area > 0.0 { (long, short) } else { (short, long) };
        let (west, end) = ((west + (1.0 - ON_EDGE)) as i32, (east + (1.0 + ON_EDGE)) as i32);
        let first = row as usize * columns + west as usize;
        let plane = base + gradient.x * f64::from(west - top.x) + gradient.y * down;
        let span = &heights[first..][..(end - west) as usize];
        worst =
            worst.max(worst_in_row(span, plane, gradient.x, first as u32, (worst >> 32) as u32));
    }
    let index = worst as u32;
    let at = IVec2::new((index % columns as u32) as i32, (index / columns as u32) as i32);
    Worst { error: f32::from_bits((worst >> 32) as u32), at }
}

#[inline(always)]
fn worst_in_row(span: &[f32], plane: f64, rise: f64, first: u32, to_beat: u32) -> u64 {
    const LONG_SPAN: usize = 12;
    if span.len() >= LONG_SPAN {
        // Most long rows hold nothing worse, which a vectorised maximum shows quickly.
        let (start, rest, rise) =
            (plane as f32, (plane - f64::from(plane as f32)) as f32, rise as f32);
        let gap = |(step, height): (usize, &f32)| {
            (height - start - (rest + rise * step as i32 as f32)).abs().to_bits() as i32
        };
        let greatest = span.iter().enumerate().map(gap).fold(0, i32::max);
        if greatest as u32 <= to_beat {
            return 0;
        }
        let step = span.iter().enumerate().position(|sample| gap(sample) == greatest).unwrap_or(0);
        return (greatest as u64) << 32 | u64::from(first + step as u32);
    }
    let (mut plane, mut worst) = (plane, 0);
    for (index, &height) in (first..).zip(span) {
        let gap = (f64::from(height) - plane).abs() as f32;
        worst = worst.max(u64::from(gap.to_bits()) << 32 | u64::from(index));
        plane += rise;
    }
    worst
}
