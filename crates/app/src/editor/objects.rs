//! Placing, moving and turning objects.

use std::collections::BTreeSet;

use glam::{DVec2, DVec3, Vec3Swizzles};
use tarnfall_scene::keys::{ModelKey, Number, ObjectKeys, ObjectPlace, PadKey, SpeciesKey};
use tarnfall_scene::{Draft, Scene};

/// Places are kept to a millimetre, so that they read well as text.
const STEPS_IN_METRE: f64 = 1e3;
/// Metres within which a new house turns its door to a road.
const ROADSIDE: f64 = 60.0;

/// Objects that the pointer holds.
pub struct Grip {
    /// Each one's place in the list, and where it stood when it was taken.
    held: Vec<(usize, DVec2)>,
    /// Where the pointer was on the ground then.
    start: DVec2,
    is_turning: bool,
}

/// Stands `model` on the ground at `at`, and returns its place in the list. It is seated and sized as the
/// last of its model was.
pub fn place(draft: &mut Draft, scene: &Scene, model: &ModelKey, at: DVec2) -> usize {
    let all = &mut draft.keys.objects;
    let is_house = *model == ModelKey::Generated(SpeciesKey::Cottage);
    let first = ObjectKeys {
        model: model.clone(),
        pad: is_house.then_some(PadKey::Fitted(true)),
        ..ObjectKeys::default()
    };
    let mut keys = all.iter().rfind(|object| object.model == *model).cloned().unwrap_or(first);
    keys.position = ObjectPlace::OnGround(tidy(at).into());
    keys.shape = matches!(model, ModelKey::Generated(_)).then_some(all.len() as u32 % 4);
    let road =
        super::sketch::nearest_on_road(&scene.landscape().roads, at, ROADSIDE).filter(|_| is_house);
    keys.rotation = road.map(|road| facing(road.xz() - at));
    all.push(keys);
    all.len() - 1
}

/// Moves it to `to` on the map. One that has a height of its own keeps that.
pub fn put(keys: &mut ObjectKeys, to: DVec2) {
    keys.position = match keys.position {
        ObjectPlace::OnGround(_) => ObjectPlace::OnGround(tidy(to).into()),
        ObjectPlace::Free(old) => {
            ObjectPlace::Free(tidy(to).extend(DVec3::from(old).y).xzy().into())
        }
    };
}

impl Grip {
    pub fn take(
        draft: &Draft,
        scene: &Scene,
        places: &BTreeSet<usize>,
        start: DVec2,
        is_turning: bool,
    ) -> Self {
        let chart = scene.chart();
        let held = |place: &usize| {
            Some((*place, draft.keys.objects.get(*place)?.position.on_map(&chart).ok()?))
        };
        Self { held: places.iter().filter_map(held).collect(), start, is_turning }
    }

    /// Turning points the north side of each at the pointer.
    pub fn drag_to(&self, draft: &mut Draft, at: DVec2) {
        for &(place, from) in self.held.iter().filter(|_| at != self.start) {
            match draft.keys.objects.get_mut(place) {
                Some(keys) if self.is_turning => keys.rotation = Some(facing(at - from)),
                Some(keys) => put(keys, from + at - self.start),
                None => {}
            }
        }
    }
}

/// The rotation that points a model's north side along `toward`.
fn facing(toward: DVec2) -> Number {
    Number::nearest(toward.x.atan2(-toward.y).to_degrees().round().rem_euclid(360.0))
}

fn tidy(at: DVec2) -> DVec2 {
    (at * STEPS_IN_METRE).round() / STEPS_IN_METRE
}
