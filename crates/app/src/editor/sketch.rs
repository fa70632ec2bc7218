//! A curve or a polygon that is still being drawn.

use glam::{DVec3, Vec3Swizzles};
use tarnfall_scene::Draft;
use tarnfall_scene::handles::{place_at, to_centimetres};
use tarnfall_scene::keys::{
    Amount, Number, PolygonKeys, Positive, StepKind, carve::CarveKeys, level::LevelKeys,
    river::RiverKeys, road::RoadKeys,
};

pub struct Sketch {
    pub shape: Shape,
    /// On the ground as it was before the sketch.
    pub points: Vec<DVec3>,
    /// The name of its step, once it has one.
    pub step: Option<String>,
}

/// Lengths are in metres.
#[derive(Clone, Copy)]
pub enum Shape {
    River {
        width: f64,
    },
    Road {
        width: f64,
        max_grade: f64,
    },
    Carve {
        radius: f64,
        depth: f64,
    },
    /// The mask of its step, or else a new pad.
    Polygon {
        fade: f64,
    },
}

impl Sketch {
    /// Writes it into the draft, and returns its step's place there once it has enough points.
    pub fn write(&mut self, draft: &mut Draft) -> Option<usize> {
        let [first, .., last] = self.points[..] else { return None };
        let mut places = Vec::from_iter(self.points.iter().map(|point| place_at(point.xz())));
        let kind = match self.shape {
            Shape::River { width } => {
                // Water runs from the higher end, whichever way it was drawn.
                if first.y < last.y {
                    places.reverse();
                }
                StepKind::River(RiverKeys { points: places.clone(), ..RiverKeys::wild(width) })
            }
            Shape::Road { width, max_grade } => StepKind::Road(RoadKeys {
                points: places.clone(),
                width: Some(Positive::nearest(width)),
                max_grade: Some(Amount::nearest(max_grade)),
                ..RoadKeys::default()
            }),
            Shape::Carve { radius, depth } => {
                let bed = smooth_through(&self.points)
                    .map(|it| (it - DVec3::Y * depth).map(to_centimetres).into());
                StepKind::Carve(CarveKeys {
                    radius: Positive::nearest(radius),
                    points: bed.collect(),
                })
            }
            Shape::Polygon { .. } if places.len() < 3 => return None,
            Shape::Polygon { .. } => {
                pad_at(self.points.iter().map(|point| point.y).sum::<f64>() / places.len() as f64)
            }
        };
        // The step is gone if the last version of it was refused.
        let known = draft
            .keys
            .terrain
            .steps
            .iter()
            .position(|step| step.name.is_some() && step.name == self.step);
        let place = known.unwrap_or_else(|| draft.add_step(kind.clone()));
        let step = &mut draft.keys.terrain.steps[place];
        self.step.clone_from(&step.name);
        if let Shape::Polygon { fade } = self.shape {
            let mask = step.mask.get_or_insert_default();
            (mask.circle, mask.polygon) = (
                None,
                Some(PolygonKeys { points: places, file: None, fade: Some(Amount::nearest(fade)) }),
            );
        } else {
            step.kind = kind;
        }
        Some(place)
    }
}

/// To the nearest tenth of a metre.
pub fn pad_at(height: f64) -> StepKind {
    StepKind::Level(LevelKeys { height: Some(Number::nearest((height * 10.0).round() / 10.0)), clear: Some(true) })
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
