//! Lays the input flags over a scene's keys.

use clap::ValueEnum;
use toml::{Table, Value};

use super::Draft;
use crate::cli::InputArguments;

/// `color_map` is the name under which the scene will find that flag's file.
pub fn apply(draft: &mut Draft, flags: &InputArguments, color_map: Option<&str>) {
    let terrain = [
        ("cell_size", flags.cell_size.map(|size| Vec::from(size.to_array()).into())),
        ("height_scale", flags.height_scale.map(Value::from)),
        ("height_offset", flags.height_offset.map(Value::from)),
        ("height_unit", word(&flags.height_unit)),
        ("flip_rows", flags.flip_rows.then_some(true.into())),
        ("encoding", word(&flags.encoding)),
        ("raw_size", flags.raw_size.map(|size| Vec::from(size.to_array()).into())),
        ("raw_type", word(&flags.raw_type)),
        ("raw_endian", word(&flags.raw_endian)),
        ("nodata", word(&flags.nodata)),
        ("smooth_terraces", flags.smooth_terraces.then_some(true.into())),
    ];
    for (key, value) in terrain {
        value.into_iter().for_each(|value| draft.set(&format!("terrain.{key}"), value));
    }
    flags.water_level.into_iter().for_each(|level| draft.set("water.level", level));
    let Some(image) = color_map else { return };
    let has = |key: &str| draft.get(&format!("material.{key}")).is_some();
    if has("tint") || has("shader") {
        draft.set("material.color_map", image);
    } else if has("image") || has("roughening") {
        draft.set("material.image", image);
    } else {
        draft.set("material", Table::from_iter([("image".into(), image.into())]));
    }
}

fn word(choice: &Option<impl ValueEnum>) -> Option<Value> {
    Some(choice.as_ref()?.to_possible_value()?.get_name().into())
}
