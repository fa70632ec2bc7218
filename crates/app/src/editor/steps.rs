//! Changes to a draft's list of steps.

use toml::{Table, Value};

use crate::scene::Draft;

pub const STEPS: &str = "terrain.steps";

pub fn kind_of(step: &Value) -> &str {
    step.get("kind").and_then(Value::as_str).unwrap_or_default()
}

pub fn name_of(step: &Value) -> Option<&str> {
    step.get("name")?.as_str()
}

/// Adds a step with a name of its own, and returns its place. Rivers stay after a step that
/// changes all the ground, so that their beds still descend.
pub fn add<'a>(
    draft: &mut Draft,
    kind: &str,
    keys: impl IntoIterator<Item = (&'a str, Value)>,
) -> usize {
    let mut steps = draft.list(STEPS).to_vec();
    let is_free = |name: &String| {
        !draft.brushwork.sculpts.contains_key(name)
            && steps.iter().all(|it| name_of(it) != Some(name))
    };
    let name = (1_u32..).map(|number| format!("{kind} {number}")).find(is_free).unwrap_or_default();
    let keys = [("kind", kind.into()), ("name", name.into())].into_iter().chain(keys);
    let is_local = matches!(kind, "carve" | "river" | "sculpt");
    let rivers = Vec::from_iter(steps.extract_if(.., |step| !is_local && kind_of(step) == "river"));
    let place = steps.len();
    steps.push(Table::from_iter(keys.map(|(key, value)| (key.into(), value))).into());
    draft.set(STEPS, [steps, rivers].concat());
    place
}

/// The name of the last step, which is a sculpt or becomes one.
pub fn last_sculpt(draft: &mut Draft) -> String {
    if draft
        .list(STEPS)
        .last()
        .is_none_or(|step| kind_of(step) != "sculpt" || name_of(step).is_none())
    {
        add(draft, "sculpt", []);
    }
    draft.list(STEPS).last().and_then(name_of).unwrap_or_default().into()
}

/// Moves a river after any brush work, which would otherwise bury it, and returns its new place.
pub fn surface(draft: &mut Draft, place: usize) -> usize {
    let mut steps = draft.list(STEPS).to_vec();
    let is_river = steps.get(place).is_some_and(|step| kind_of(step) == "river");
    if !is_river || steps[place..].iter().all(|step| kind_of(step) != "sculpt") {
        return place;
    }
    steps[place..].rotate_left(1);
    draft.set(STEPS, steps);
    draft.list(STEPS).len() - 1
}

pub fn swap(draft: &mut Draft, first: usize, second: usize) {
    let mut steps = draft.list(STEPS).to_vec();
    if first.max(second) < steps.len() {
        steps.swap(first, second);
        draft.set(STEPS, steps);
    }
}
