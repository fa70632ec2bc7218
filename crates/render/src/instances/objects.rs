//! The objects that were placed one by one, gathered into squares as a scatter's instances are.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3Swizzles;
use tarnfall_landscape::{Instance, Model, Object};

use super::blocks::Blocks;
use super::square::Square;

/// Metres across a square, within which an `f32` places an object to a hundredth of a millimetre.
const SIDE: f64 = 128.0;

/// All the objects of one model.
pub(super) struct ObjectGroup {
    pub model: Arc<Model>,
    /// Each with its blocks.
    pub squares: Vec<(Square, Vec<u32>)>,
}

pub(super) fn gather(objects: &[Object], blocks: &mut Blocks) -> Vec<ObjectGroup> {
    type Squares = BTreeMap<[i64; 2], Vec<Instance>>;
    let mut by_model: Vec<(&Arc<Model>, Squares)> = Vec::new();
    for Object { model, instance, .. } in objects {
        let known = by_model.iter().position(|(own, _)| Arc::ptr_eq(own, model));
        let index = known.unwrap_or_else(|| {
            by_model.push((model, Squares::new()));
            by_model.len() - 1
        });
        let place = (instance.position.xz() / SIDE).floor().as_i64vec2();
        by_model[index].1.entry(place.into()).or_default().push(*instance);
    }
    let group = |(model, squares): (&Arc<Model>, Squares)| {
        let square = |instances: Vec<Instance>| {
            let square = Square::of(model, &instances, |_| 1.0);
            let own = blocks.allocate(&square.instances);
            (square, own)
        };
        ObjectGroup { model: model.clone(), squares: squares.into_values().map(square).collect() }
    };
    by_model.into_iter().map(group).collect()
}
