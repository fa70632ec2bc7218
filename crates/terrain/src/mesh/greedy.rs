//! Greedy insertion (Garland and Heckbert, 1995): add the worst sample until none is too far off.

use glam::{IVec2, UVec2};

use super::delaunay::Delaunay;
use super::{MeshLimits, outline};
use crate::{Error, Heightfield, Surface};

/// Triangles over a field's samples.
#[derive(Default)]
pub(super) struct Fit {
    pub points: Vec<IVec2>,
    pub triangles: Vec<[u32; 3]>,
    /// The greatest vertical gap to a sample, in metres.
    pub error: f32,
}

/// `required` samples become vertices, and must include the outlines of no-data.
pub(super) fn fit(
    field: &Heightfield,
    required: &[UVec2],
    limits: MeshLimits,
    progress: &dyn Fn(f64),
) -> Result<Fit, Error> {
    let mesh = Delaunay::new(field.grid().cells(), required);
    let is_ground =
        |mesh: &Delaunay, triangle: u32| outline::covers_ground(field, mesh.corners(triangle));
    let ground: Vec<u32> = (0..mesh.triangle_count()).filter(|&it| is_ground(&mesh, it)).collect();
    if ground.len() > limits.max_triangles as usize {
        return Err(Error::TooFewTriangles { needed: ground.len() });
    }
    let void_triangles = mesh.triangle_count() - ground.len() as u32;
    let tolerance = limits.max_error as f32;
    let mut refiner =
        Refiner { field, mesh, worst: Vec::new(), queue: Queue::default(), tolerance };
    ground.into_iter().for_each(|triangle| refiner.measure(triangle));
    refiner.refine(limits.max_triangles.saturating_add(void_triangles), progress);

    let Refiner { mesh, worst, .. } = refiner;
    let triangles =
        (0..mesh.triangle_count()).filter(|&it| void_triangles == 0 || is_ground(&mesh, it));
    Ok(Fit {
        triangles: triangles.map(|triangle| mesh.vertices(triangle)).collect(),
        error: worst.iter().map(|worst| worst.error).fold(0.0, f32::max),
        points: mesh.points,
    })
}

/// A triangle's sample that is furthest from it.
#[derive(Clone, Copy, Default)]
struct Worst {
    error: f32,
    at: IVec2,
}

struct Refiner<'a> {
    field: &'a Heightfield,
    mesh: Delaunay,
    worst: Vec<Worst>,
    queue: Queue,
    tolerance: f32,
}

impl Refiner<'_> {
    fn refine(&mut self, max_triangles: u32, progress: &dyn Fn(f64)) {
        let far = self.field.grid().cells().as_ivec2();
        while let Some(Entry { triangle, error }) = self.queue.pop() {
            let worst = self.worst[triangle as usize];
            if worst.error != error {
                continue;
            }
            let is_on_border = worst.at.min_element() == 0 || worst.at.cmpeq(far).any();
            if self.mesh.triangle_count() + 2 - u32::from(is_on_border) > max_triangles {
                return;
            }
            self.mesh.insert(worst.at, triangle);
            for index in 0..self.mesh.changed.len() {
                self.measure(self.mesh.changed[index]);
            }
            if self.mesh.points.len().is_multiple_of(4096) {
                // Triangles grow about as the inverse of the error.
                let most =
                    f64::from(max_triangles).min(2.0 * self.field.grid().sample_count() as f64);
                progress(
                    f64::from(self.tolerance / error)
                        .max(f64::from(self.mesh.triangle_count()) / most),
                );
            }
        }
    }

    fn measure(&mut self, triangle: u32) {
        let worst = scan(self.field, self.mesh.corners(triangle));
        if self.worst.len() <= triangle as usize {
            self.worst.resize(self.mesh.triangle_count() as usize, Worst::default());
        }
        self.worst[triangle as usize] = worst;
        if worst.error > self.tolerance {
            self.queue.push(Entry { triangle, error: worst.error });
        }
    }
}

/// Visits the samples in a triangle, edges included, row by row.
fn scan(field: &Heightfield, corners: [IVec2; 3]) -> Worst {
    /// Less than the gap between a lattice point and any edge that misses it.
    const ON_EDGE: f64 = 1e-7;
    let order = |a: IVec2, b: IVec2| if a.y <= b.y { [a, b] } else { [b, a] };
    let [upper, lower] = order(corners[0], corners[1]);
    let [between, bottom] = order(lower, corners[2]);
    let [top, middle] = order(upper, between);
    let (to_middle, to_bottom) = ((middle - top).as_dvec2(), (bottom - top).as_dvec2());
    let doubled_area = to_middle.perp_dot(to_bottom);
    if doubled_area.abs() == 1.0 {
        // By Pick's theorem its corners are its only samples.
        return Worst::default();
    }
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
    // Rounding may leave a corner a hair off its own triangle.
    if corners.contains(&at) {
        Worst::default()
    } else {
        Worst { error: f32::from_bits((worst >> 32) as u32), at }
    }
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

#[derive(Clone, Copy)]
struct Entry {
    triangle: u32,
    /// Outdated if the triangle's error is no longer this.
    error: f32,
}

/// Worst first, to within 3%. Buckets are much quicker than a heap and give as good a mesh.
#[derive(Default)]
struct Queue {
    buckets: Vec<Vec<Entry>>,
    highest: usize,
}

impl Queue {
    fn push(&mut self, entry: Entry) {
        let bucket = (entry.error.to_bits() >> 18) as usize;
        if bucket >= self.buckets.len() {
            self.buckets.resize(bucket + 1, Vec::new());
        }
        self.buckets[bucket].push(entry);
        self.highest = self.highest.max(bucket);
    }

    fn pop(&mut self) -> Option<Entry> {
        while self.buckets.get(self.highest)?.is_empty() {
            self.highest = self.highest.checked_sub(1)?;
        }
        self.buckets[self.highest].pop()
    }
}
