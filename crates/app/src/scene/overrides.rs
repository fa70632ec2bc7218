//! `--set KEY=VALUE`.

use std::fmt;
use std::str::FromStr;

use toml::{Table, Value};

/// The way to a key, such as `lights.0.range`.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct KeyPath(pub Vec<String>);

impl From<&str> for KeyPath {
    fn from(text: &str) -> Self {
        let parts = text.split(['.', '[', ']']).map(str::trim).filter(|part| !part.is_empty());
        Self(parts.map(String::from).collect())
    }
}

impl fmt::Display for KeyPath {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0.join("."))
    }
}

#[derive(Debug, Clone)]
pub struct Override {
    pub key: KeyPath,
    pub value: Value,
}

impl FromStr for Override {
    type Err = &'static str;

    /// The value is TOML; quotes round a word and brackets round a list may be left off.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (key, value) = text.split_once('=').unwrap_or_default();
        let (key, value) = (KeyPath::from(key), value.trim());
        if key.0.is_empty() || value.is_empty() {
            return Err("expected KEY=VALUE, such as water.reflection=cube");
        }
        let parsed = value.parse().or_else(|_| format!("[{value}]").parse());
        Ok(Self { key, value: parsed.unwrap_or_else(|_| value.into()) })
    }
}

impl Override {
    pub fn sets_kind(&self) -> bool {
        self.key.0.last().is_some_and(|last| last == "kind")
    }

    /// An index one past the end of a list adds an entry. A new `kind` drops its table's other
    /// keys, which belonged to the old kind.
    pub fn apply(&self, root: &mut Value) -> Result<(), String> {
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
