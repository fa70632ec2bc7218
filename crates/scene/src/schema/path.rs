use std::fmt;

/// The way to a key, such as `lights.0.range`.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct KeyPath(pub(crate) Vec<String>);

impl From<&str> for KeyPath {
    fn from(text: &str) -> Self {
        let parts = text.split(['.', '[', ']']).map(str::trim).filter(|part| !part.is_empty());
        Self(parts.map(String::from).collect())
    }
}

impl KeyPath {
    /// The way to `part` inside it, which may hold dots.
    pub fn join(&self, part: impl ToString) -> Self {
        Self(self.0.iter().cloned().chain([part.to_string()]).collect())
    }

    /// What `table` has there.
    pub fn find_in<'a>(&self, table: &'a toml::Table) -> Option<&'a toml::Value> {
        let (first, rest) = self.0.split_first()?;
        rest.iter().try_fold(table.get(first)?, |value, part| match value {
            toml::Value::Array(list) => list.get(part.parse::<usize>().ok()?),
            other => other.get(part),
        })
    }
}

impl fmt::Display for KeyPath {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0.join("."))
    }
}

/// A key that is unknown, or whose value cannot be used.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{key}: {problem}")]
#[non_exhaustive]
pub struct KeyError {
    /// Which.
    pub key: KeyPath,
    /// What was expected.
    pub problem: String,
}

impl KeyError {
    pub(crate) fn new(key: impl Into<KeyPath>, problem: impl ToString) -> Self {
        Self { key: key.into(), problem: problem.to_string() }
    }
}
