//! All that the user can change about a scene, as plain data.

use tarnfall_terrain::Brushwork;
use toml::{Table, Value};

use super::Override;

/// The keys of `terrain` that say how a file's samples become metres.
const READING_KEYS: [&str; 11] = [
    "source",
    "cell_size",
    "height_scale",
    "height_offset",
    "height_unit",
    "flip_rows",
    "encoding",
    "raw_size",
    "raw_type",
    "raw_endian",
    "smooth_terraces",
];

#[derive(Clone, PartialEq, Default)]
pub struct Draft {
    /// The scene's keys, with the flags laid over them.
    pub table: Table,
    pub brushwork: Brushwork,
}

impl Draft {
    /// The value at a path such as `lights.0.range`.
    pub fn get(&self, key: &str) -> Option<&Value> {
        let mut parts = key.split('.');
        let first = self.table.get(parts.next()?)?;
        parts.try_fold(first, |at, part| {
            part.parse::<usize>().map_or_else(|_| at.get(part), |index| at.get(index))
        })
    }

    pub fn number(&self, key: &str) -> Option<f64> {
        self.get(key)?.clone().try_into().ok()
    }

    /// Sets a key as `--set` does. A path through a plain value changes nothing.
    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        let mut root = Value::Table(std::mem::take(&mut self.table));
        drop(Override { key: key.into(), value: value.into() }.apply(&mut root));
        if let Value::Table(table) = root {
            self.table = table;
        }
    }

    /// Takes out a key, or an entry of a list.
    pub fn remove(&mut self, key: &str) {
        let Some((parent, last)) = key.rsplit_once('.') else {
            self.table.remove(key);
            return;
        };
        let Some(mut value) = self.get(parent).cloned() else { return };
        match (&mut value, last.parse::<usize>()) {
            (Value::Array(list), Ok(index)) if index < list.len() => drop(list.remove(index)),
            (Value::Table(table), _) => drop(table.remove(last)),
            _ => {}
        }
        self.set(parent, value);
    }

    /// The entries of a list; none if there is no such key.
    pub fn list(&self, key: &str) -> &[Value] {
        self.get(key).and_then(Value::as_array).map_or(&[], Vec::as_slice)
    }

    /// The same with `keys` taken out.
    pub fn without(&self, keys: &[&str]) -> Self {
        let mut draft = self.clone();
        keys.iter().for_each(|key| draft.remove(key));
        draft
    }

    /// The keys that decide the ground before any step.
    pub(super) fn footing(&self) -> Vec<Option<Value>> {
        let others = ["size", "endless", "nodata", "min_batch", "max_batch"];
        let value = |key: &&str| self.get(&format!("terrain.{key}")).cloned();
        READING_KEYS.iter().chain(&others).map(value).collect()
    }

    /// For a world that holds the file's heights, already in metres.
    pub(super) fn forget_source(&mut self) {
        READING_KEYS.iter().for_each(|key| self.remove(&format!("terrain.{key}")));
    }
}
