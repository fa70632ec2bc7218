//! A curve or a polygon that is still being drawn.

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3Swizzles};
use tarnfall_scene::Draft;
use tarnfall_scene::handles::{place_at, to_centimetres};
use tarnfall_scene::keys::{
    Amount, FarmlandKeys, Number, Place, PolygonKeys, Positive, ScatterKeys, StepKind,
    carve::CarveKeys, level::LevelKeys, river::RiverKeys, road::RoadKeys,
};
use tarnfall_terrain::RoadCourse;

use super::Selection;

/// Metres within which the end of a road is drawn on to another.
const JOINING: f64 = 25.0;

pub struct Sketch {
    pub shape: Shape,
    /// On the ground as it was before the sketch.
    pub points: Vec<DVec3>,
    /// The name of its step, once it has one.
    pub step: Option<String>,
    /// Or else its place in its own list.
    pub entry: Option<usize>,
}

/// Keys have all but their points. Lengths are in metres.
#[derive(Clone)]
pub enum Shape {
    River(RiverKeys),
    /// With the roads that it may join.
    Road(RoadKeys, Vec<Arc<RoadCourse>>),
    Carve {
        radius: f64,
        depth: f64,
    },
    /// The mask of its step, or else a new pad.
    Polygon {
        fade: f64,
    },
    Farmland(FarmlandKeys),
    Row(Box<ScatterKeys>),
}

impl Sketch {
    /// Writes it into the draft, and returns what it is there once it has enough points.
    pub fn write(&mut self, draft: &mut Draft) -> Option<Selection> {
        let [first, .., last] = self.points[..] else { return None };
        let mut points = Vec::from_iter(self.points.iter().map(|point| place_at(point.xz())));
        let kind = match self.shape.clone() {
            Shape::River(keys) => {
                // Water runs from the higher end, whichever way it was drawn.
                if first.y < last.y {
                    points.reverse();
                }
                StepKind::River(RiverKeys { points, ..keys })
            }
            Shape::Road(keys, roads) => {
                for (index, end) in [(0, first), (points.len() - 1, last)] {
                    points[index] =
                        place_at(nearest_on_road(&roads, end.xz(), JOINING).unwrap_or(end).xz());
                }
                StepKind::Road(RoadKeys { points, ..keys })
            }
            Shape::Carve { radius, depth } => {
                let bed = smooth_through(&self.points)
                    .map(|it| (it - DVec3::Y * depth).map(to_centimetres).into());
                StepKind::Carve(CarveKeys {
                    radius: Positive::nearest(radius),
                    points: bed.collect(),
                })
            }
            Shape::Polygon { .. } | Shape::Farmland(_) if points.len() < 3 => return None,
            Shape::Polygon { fade } => return Some(self.write_mask(draft, points, fade)),
            Shape::Farmland(keys) => {
                let place =
                    self.write_entry(&mut draft.keys.farmland, FarmlandKeys { points, ..keys });
                return Some(Selection::Farmland(place));
            }
            Shape::Row(mut keys) => {
                keys.along.get_or_insert_default().points = points;
                return Some(Selection::Scatter(self.write_entry(&mut draft.keys.scatter, *keys)));
            }
        };
        let place = self.own_step(draft, kind.clone());
        draft.keys.terrain.steps[place].kind = kind;
        Some(Selection::Step(place))
    }

    fn write_mask(&mut self, draft: &mut Draft, points: Vec<Place>, fade: f64) -> Selection {
        let height = self.points.iter().map(|point| point.y).sum::<f64>() / points.len() as f64;
        let place = self.own_step(draft, pad_at(height));
        let mask = draft.keys.terrain.steps[place].mask.get_or_insert_default();
        mask.circle = None;
        mask.polygon = Some(PolygonKeys { points, file: None, fade: Some(Amount::nearest(fade)) });
        Selection::Step(place)
    }

    /// The place of its step, which is added as `kind` if it has none, or if its last version was refused.
    fn own_step(&mut self, draft: &mut Draft, kind: StepKind) -> usize {
        let steps = &draft.keys.terrain.steps;
        let known = steps.iter().position(|step| step.name.is_some() && step.name == self.step);
        let place = known.unwrap_or_else(|| draft.add_step(kind));
        self.step.clone_from(&draft.keys.terrain.steps[place].name);
        place
    }

    fn write_entry<T>(&mut self, list: &mut Vec<T>, entry: T) -> usize {
        list.truncate(self.entry.unwrap_or(list.len()));
        list.push(entry);
        *self.entry.insert(list.len() - 1)
    }
}

/// To the nearest tenth of a metre.
pub fn pad_at(height: f64) -> StepKind {
    let height = Some(Number::nearest((height * 10.0).round() / 10.0));
    StepKind::Level(LevelKeys { height, clear: Some(true) })
}

/// The point on the middle of one of `roads` that is nearest to `at`, if it is `within` so many metres.
pub fn nearest_on_road(roads: &[Arc<RoadCourse>], at: DVec2, within: f64) -> Option<DVec3> {
    let points =
        roads.iter().flat_map(|road| road.line()).map(|point| (point.xz().distance(at), *point));
    let nearest = points.filter(|(gap, _)| *gap < within).min_by(|a, b| a.0.total_cmp(&b.0));
    nearest.map(|(_, point)| point)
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
