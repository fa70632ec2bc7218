//! Drawing rivers and carves, and moving their points.

use glam::{DVec2, DVec3, Vec3Swizzles};
use toml::Value;

use super::steps::{self, STEPS, kind_of};
use crate::scene::Draft;

/// One point of one step.
#[derive(Clone, Copy, PartialEq)]
pub struct Handle {
    pub step: usize,
    pub point: usize,
    /// In XZ.
    pub position: DVec2,
    /// False for the inner points of a Bézier segment.
    pub is_on_curve: bool,
}

/// A curve that is still being drawn.
pub struct Sketch {
    pub shape: Shape,
    /// On the ground as it was before the curve.
    pub points: Vec<DVec3>,
    /// Its step, once it has two points.
    pub step: Option<usize>,
}

/// In metres.
#[derive(Clone, Copy)]
pub enum Shape {
    River { width: f64 },
    Carve { radius: f64, depth: f64 },
}

impl Sketch {
    /// Writes it into the draft. `is_scaled` says that a carve would otherwise not be in metres.
    pub fn write(&mut self, draft: &mut Draft, is_scaled: bool) {
        if self.points.len() < 2 {
            return;
        }
        let step = *self.step.get_or_insert_with(|| match self.shape {
            Shape::River { width } => steps::add(draft, "river", [("width", width.into())]),
            Shape::Carve { radius, .. } => {
                if is_scaled {
                    steps::last_sculpt(draft);
                }
                steps::add(draft, "carve", [("radius", radius.into())])
            }
        });
        let points = match self.shape {
            Shape::River { .. } => {
                let mut points =
                    Vec::from_iter(self.points.iter().map(|it| it.xz().to_array().to_vec()));
                // Water runs from the higher end, whichever way it was drawn.
                if self.points[0].y < self.points[self.points.len() - 1].y {
                    points.reverse();
                }
                points
            }
            Shape::Carve { depth, .. } => smooth_through(&self.points)
                .map(|it| (it - DVec3::Y * depth).to_array().to_vec())
                .collect(),
        };
        set_points(draft, step, &points);
    }
}

/// The Bézier points of a Catmull-Rom curve.
fn smooth_through(points: &[DVec3]) -> impl Iterator<Item = DVec3> {
    let last = points.len() - 1;
    let tangent =
        move |at: usize| (points[(at + 1).min(last)] - points[at.saturating_sub(1)]) / 6.0;
    let segment = move |at: usize| {
        [points[at] + tangent(at), points[at + 1] - tangent(at + 1), points[at + 1]]
    };
    [points[0]].into_iter().chain((0..last).flat_map(segment))
}

/// Each is [x, z] for a river and [x, y, z] for a carve.
fn points_of(draft: &Draft, step: usize) -> Vec<Vec<f64>> {
    let point = |value: &Value| value.clone().try_into::<Vec<f64>>().ok();
    let points = draft.list(&format!("{STEPS}.{step}.points")).iter().filter_map(point);
    points.filter(|point| point.len() >= 2).collect()
}

fn set_points(draft: &mut Draft, step: usize, points: &[Vec<f64>]) {
    let tidy =
        |point: &Vec<f64>| Vec::from_iter(point.iter().map(|metres| (metres * 1e4).round() / 1e4));
    draft.set(&format!("{STEPS}.{step}.points"), Vec::from_iter(points.iter().map(tidy)));
}

fn xz(point: &[f64]) -> DVec2 {
    DVec2::new(point[0], point[point.len() - 1])
}

impl Handle {
    /// Those of every step of one `kind`.
    pub fn all(draft: &Draft, kind: &str) -> Vec<Self> {
        let curves = draft.list(STEPS).iter().enumerate().filter(|(_, step)| kind_of(step) == kind);
        let handles = |(step, _)| {
            points_of(draft, step).into_iter().enumerate().map(move |(point, at)| Self {
                step,
                point,
                position: xz(&at),
                is_on_curve: at.len() == 2 || point % 3 == 0,
            })
        };
        curves.flat_map(handles).collect()
    }

    /// A carve's point takes its two inner neighbours along, so that the curve stays smooth.
    pub fn move_to(&mut self, draft: &mut Draft, position: DVec2) {
        self.step = steps::surface(draft, self.step);
        let mut points = points_of(draft, self.step);
        let Some(own) = points.get(self.point) else { return };
        let (shift, reach) = (position - xz(own), usize::from(own.len() == 3 && self.is_on_curve));
        for point in
            points.iter_mut().take(self.point + reach + 1).skip(self.point.saturating_sub(reach))
        {
            let last = point.len() - 1;
            (point[0], point[last]) = (point[0] + shift.x, point[last] + shift.y);
        }
        set_points(draft, self.step, &points);
    }

    /// Takes out the point, or the whole curve if too little would be left.
    pub fn remove(self, draft: &mut Draft) {
        let mut points = points_of(draft, self.step);
        let is_river = points.first().is_some_and(|point| point.len() == 2);
        if points.len() <= if is_river { 2 } else { 4 } {
            return draft.remove(&format!("{STEPS}.{}", self.step));
        }
        let first = ((self.point + 1) / 3 * 3).saturating_sub(1).min(points.len() - 3);
        points.drain(if is_river { self.point..self.point + 1 } else { first..first + 3 });
        set_points(draft, self.step, &points);
    }

    /// Adds a point to the river that it lengthens least.
    pub fn insert(draft: &mut Draft, position: DVec2) -> Option<Self> {
        let handles = Self::all(draft, "river");
        let detour = |pair: &&[Self]| {
            let [from, to] = [pair[0].position, pair[1].position];
            from.distance(position) + position.distance(to) - from.distance(to)
        };
        let legs = handles.windows(2).filter(|pair| pair[0].step == pair[1].step);
        let next = legs.min_by(|a, b| detour(a).total_cmp(&detour(b)))?[1];
        let mut points = points_of(draft, next.step);
        points.insert(next.point, position.to_array().into());
        set_points(draft, next.step, &points);
        Some(Self { position, ..next })
    }
}
