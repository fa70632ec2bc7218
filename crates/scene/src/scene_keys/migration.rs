//! Version 1 took a second spelling of six words, and stored scenes and worlds may hold those.

use toml::{Table, Value};

use crate::steps::StepKind;
use crate::steps::river::BendsKey;

pub fn respell(scene: &mut Table) {
    if let Some(sky) = scene.get_mut("sky") {
        respell_value(sky, "kind", &["day"], "atmosphere");
        respell_value(sky, "kind", &["faces", "box"], "image");
    }
    for fall in entries(scene.get_mut("waterfalls")) {
        respell_value(fall, "mode", &["cutout"], "cut-out");
    }
    let Some(material) = scene.get_mut("material") else { return };
    respell_value(material, "ramp", &["gray"], "grey");
    let layers = entries(material.get_mut("layers")).filter_map(Value::as_table_mut);
    for input in layers.flatten().filter_map(|(_, value)| value.as_table_mut()) {
        let channels = input.remove("channel");
        input.extend(channels.map(|it| ("channels".into(), it)));
    }
}

fn respell_value(table: &mut Value, key: &str, old: &[&str], new: &str) {
    let is_old = |value: &&mut Value| value.as_str().is_some_and(|word| old.contains(&word));
    table.get_mut(key).filter(is_old).into_iter().for_each(|value| *value = new.into());
}

fn entries(list: Option<&mut Value>) -> impl Iterator<Item = &mut Value> {
    list.and_then(Value::as_array_mut).into_iter().flatten()
}

impl super::SceneKeys {
    /// Of the steps that make a world today. See `Contents::edition`.
    pub(crate) const EDITION: u32 = 1;

    /// These keys of a world of that `edition`, with what it left unsaid, so that they fit its heights.
    pub(crate) fn carried_over_from(mut self, edition: u32) -> Self {
        if edition > 0 {
            return self;
        }
        for step in &mut self.terrain.steps {
            if let StepKind::River(river) = &mut step.kind
                && river.meander.is_some_and(|share| share.0 > 0.0)
            {
                river.bends.get_or_insert(BendsKey::Even);
            }
        }
        // Otherwise moving a lake would erode all the land again.
        for lake in self.lakes.iter_mut().filter(|_| self.terrain.is_eroded()) {
            lake.keeps_sill.get_or_insert(false);
        }
        self
    }
}
