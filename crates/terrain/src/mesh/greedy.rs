//! Greedy insertion (Garland and Heckbert, 1995): add the worst sample until none is too far off.

use fearless_simd::{Level, dispatch};
use glam::{IVec2, UVec2};

use super::delaunay::Delaunay;
use super::scan::{Worst, worst_sample};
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
    let mut refiner = Refiner {
        field,
        mesh,
        worst: Vec::new(),
        queue: Queue::default(),
        tolerance,
        level: Level::new(),
    };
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

struct Refiner<'a> {
    field: &'a Heightfield,
    mesh: Delaunay,
    worst: Vec<Worst>,
    queue: Queue,
    tolerance: f32,
    level: Level,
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
        let (field, corners) = (self.field, self.mesh.corners(triangle));
        let worst = dispatch!(self.level, simd => worst_sample(simd, field, corners));
        if self.worst.len() <= triangle as usize {
            self.worst.resize(self.mesh.triangle_count() as usize, Worst::default());
        }
        self.worst[triangle as usize] = worst;
        if worst.error > self.tolerance {
            self.queue.push(Entry { triangle, error: worst.error });
        }
    }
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
