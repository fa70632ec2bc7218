use std::str::FromStr;

use toml::{Table, Value};

use super::path::{KeyError, KeyPath};

/// No key lies half as deep.
const MOST_PARTS: usize = 16;

/// A value for any key, which beats the scene's own. It parses from `KEY=VALUE`.
#[derive(Debug, Clone, PartialEq)]
pub struct Override {
    pub(crate) key: KeyPath,
    pub(crate) value: Value,
}

impl FromStr for Override {
    type Err = String;

    /// The value is TOML; quotes round a word and brackets round a list may be left off.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (key, value) = text.split_once('=').unwrap_or_default();
        let (key, value) = (KeyPath::from(key), value.trim());
        if key.0.is_empty() || value.is_empty() {
            return Err("expected KEY=VALUE, such as water.reflection=cube".into());
        }
        let parsed = value.parse().or_else(|_| format!("[{value}]").parse::<Value>());
        Self::new(key, parsed.unwrap_or_else(|_| value.into())).map_err(|error| error.problem)
    }
}

impl Override {
    /// The key that it sets.
    pub fn key(&self) -> &KeyPath {
        &self.key
    }

    /// Fails unless `key` has from 1 to 16 parts.
    pub fn new(key: impl Into<KeyPath>, value: impl Into<Value>) -> Result<Self, KeyError> {
        let mut key: KeyPath = key.into();
        if (1..=MOST_PARTS).contains(&key.0.len()) {
            return Ok(Self { key, value: value.into() });
        }
        let problem = format!("a key has from 1 to {MOST_PARTS} parts, not {}", key.0.len());
        key.0.truncate(MOST_PARTS);
        Err(KeyError::new(key, problem))
    }

    pub(crate) fn sets_kind(&self) -> bool {
        self.key.0.last().is_some_and(|last| last == "kind")
    }

    /// `table` with `overrides` laid over it; those of a `kind` first, whatever their order.
    pub(crate) fn lay_over(overrides: &[Self], table: Table) -> Result<Table, KeyError> {
        let mut root = Value::Table(table);
        let (kinds, others): (Vec<_>, Vec<_>) = overrides.iter().partition(|it| it.sets_kind());
        for change in kinds.into_iter().chain(others) {
            change.apply(&mut root).map_err(|why| KeyError::new(change.key.clone(), why))?;
        }
        Ok(root.as_table_mut().map(std::mem::take).unwrap_or_default())
    }

    /// Takes the key at `path` out of `table`, or the entry out of its list.
    pub(crate) fn remove(path: &KeyPath, table: &mut Table) {
        let Some((last, parents)) = path.0.split_last() else { return };
        let mut root = Value::Table(std::mem::take(table));
        let parent = parents.iter().try_fold(&mut root, |value, part| match value {
            Value::Array(list) => list.get_mut(part.parse::<usize>().ok()?),
            other => other.get_mut(part),
        });
        match (parent, last.parse::<usize>()) {
            (Some(Value::Table(table)), _) => table.retain(|key, _| key != last),
            (Some(Value::Array(list)), Ok(index)) if index < list.len() => drop(list.remove(index)),
            _ => {}
        }
        *table = root.as_table_mut().map(std::mem::take).unwrap_or_default();
    }

    /// An index one past the end of a list adds an entry. A new `kind` drops its table's other
    /// keys, which belonged to the old kind.
    fn apply(&self, root: &mut Value) -> Result<(), String> {
        let mut at = root;
        for (depth, part) in self.key.0.iter().enumerate() {
            let next = self.key.0.get(depth + 1);
            let blank = match next.map(|next| next.parse::<usize>()) {
                Some(Ok(_)) => Value::Array(Vec::new()),
                _ => Value::Table(Table::new()),
            };
            at = match at {
                Value::Table(table) => {
                    let changes_kind = table.get(part).is_some_and(|old| *old != self.value);
                    if next.is_none() && self.sets_kind() && changes_kind {
                        table.clear();
                    }
                    table.entry(part).or_insert(blank)
                }
                Value::Array(list) => {
                    let index = part.parse().ok().filter(|&index: &usize| index <= list.len());
                    let refusal =
                        || format!("expected an index from 0 to {}, found `{part}`", list.len());
                    let index = index.ok_or_else(refusal)?;
                    list.extend((index == list.len()).then_some(blank));
                    &mut list[index]
                }
                _ => return Err(format!("there is no `{part}` inside a plain value")),
            };
        }
        *at = self.value.clone();
        Ok(())
    }
}
