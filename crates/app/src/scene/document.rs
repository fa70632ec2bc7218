//! Turns TOML text and overrides into keys, and says where a bad key came from.

use std::fmt::Display;

use anyhow::{Error, Result, anyhow};
use serde_path_to_error::Segment;
use toml::de::{DeTable, DeValue};
use toml::{Table, Value};

use super::overrides::{KeyPath, Override};
use super::schema::{SceneKeys, VERSION};
use crate::cli::UsageError;

/// A table with no `kind` has this one if it holds any of these keys.
struct ImpliedKind {
    table: &'static str,
    keys: &'static [&'static str],
    kind: &'static str,
}

const IMPLIED_KINDS: [ImpliedKind; 7] = [
    ImpliedKind { table: "material", keys: &["color"], kind: "flat" },
    ImpliedKind { table: "material", keys: &["image"], kind: "color-map" },
    ImpliedKind { table: "material", keys: &["macro", "detail"], kind: "macro-detail" },
    ImpliedKind { table: "material", keys: &["ramp"], kind: "height" },
    ImpliedKind { table: "sky", keys: &["color"], kind: "color" },
    ImpliedKind { table: "sky", keys: &["image", "faces"], kind: "image" },
    ImpliedKind {
        table: "sky",
        keys: &["stars", "twinkle", "milky_way", "moon_size", "moon_phase"],
        kind: "night",
    },
];

pub struct Document {
    pub name: String,
    pub text: String,
    pub overrides: Vec<Override>,
}

impl Document {
    /// The text, with the overrides laid over it.
    pub fn table(&self) -> Result<Table> {
        let table: Table = self.text.parse().map_err(|error| anyhow!("{}: {error}", self.name))?;
        let mut root = Value::Table(table);
        let (kinds, others): (Vec<_>, Vec<_>) =
            self.overrides.iter().partition(|it| it.sets_kind());
        for change in kinds.into_iter().chain(others) {
            change.apply(&mut root).map_err(|problem| self.error_at(&change.key, problem))?;
        }
        Ok(root.as_table().cloned().unwrap_or_default())
    }

    pub fn keys(&self, table: &Table) -> Result<SceneKeys> {
        let mut root = Value::Table(table.clone());
        if let Some(version) =
            root.get("version").and_then(Value::as_integer).filter(|&it| it != VERSION)
        {
            let problem =
                format!("this Tarnfall reads version {VERSION}, not {version}; update it");
            return Err(self.error_at(&"version".into(), problem));
        }
        self.nest_kinds(&mut root)?;
        serde_path_to_error::deserialize(root).map_err(|error| {
            let parts = error.path().iter().filter_map(|segment| match segment {
                Segment::Map { key } => Some(key.clone()),
                Segment::Seq { index } => Some(index.to_string()),
                Segment::Enum { .. } | Segment::Unknown => None,
            });
            let problem =
                error.inner().message().replace("field", "key").replace("variant", "choice");
            self.error_at(&KeyPath(parts.collect()), problem)
        })
    }

    /// Rewrites `{ kind = "k", … }` as `{ k = { … } }`. Serde's own tagged enums lose track of
    /// which key an error is in.
    fn nest_kinds(&self, root: &mut Value) -> Result<()> {
        let nest = |value: &mut Value, path: String, default: Option<&str>| {
            let kind = value.as_table_mut().and_then(|table| table.remove("kind"));
            let kind = kind.as_ref().map_or(default, Value::as_str).filter(|_| value.is_table());
            let refusal = || self.error_at(&path.as_str().into(), "expected a table with a `kind`");
            *value =
                Value::Table(Table::from_iter([(kind.ok_or_else(refusal)?.into(), value.clone())]));
            Ok::<(), Error>(())
        };
        for (table, usual) in [("material", "layers"), ("sky", "atmosphere")] {
            let Some(value) = root.get_mut(table) else { continue };
            let implied = IMPLIED_KINDS
                .iter()
                .find(|it| it.table == table && it.keys.iter().any(|key| value.get(key).is_some()));
            nest(value, table.into(), Some(implied.map_or(usual, |it| it.kind)))?;
        }
        let steps = root.get_mut("terrain").and_then(|terrain| terrain.get_mut("steps"));
        for (index, step) in steps.and_then(Value::as_array_mut).into_iter().flatten().enumerate() {
            nest(step, format!("terrain.steps.{index}"), None)?;
        }
        Ok(())
    }

    /// Blames `--set` if it touched `key`, and otherwise the line of the file.
    pub fn error_at(&self, key: &KeyPath, problem: impl Display) -> Error {
        let (line, is_in_file) = self.line_of(key);
        let touches = |change: &&Override| {
            key.0.starts_with(&change.key.0)
                || change.key.0.starts_with(&key.0)
                    && (!is_in_file || change.sets_kind() || change.key.0.len() == key.0.len() + 1)
        };
        match (self.overrides.iter().rfind(touches), line) {
            (Some(change), _) => UsageError(format!("--set {}: {problem}", change.key)).into(),
            (None, Some(line)) => anyhow!("{}, line {line}: {key}: {problem}", self.name),
            (None, None) => anyhow!("{}: {key}: {problem}", self.name),
        }
    }

    /// The line of as much of `key` as the text has, and whether that is all of it.
    fn line_of(&self, key: &KeyPath) -> (Option<usize>, bool) {
        let root = DeValue::Table(
            DeTable::parse(&self.text).map(|it| it.into_inner()).unwrap_or_default(),
        );
        let (mut at, mut line) = (&root, None);
        for part in &key.0 {
            let next =
                part.parse::<usize>().map_or_else(|_| at.get(part.as_str()), |index| at.get(index));
            let Some(next) = next else { return (line, false) };
            line = Some(self.text[..next.span().start].matches('\n').count() + 1);
            at = next.get_ref();
        }
        (line, true)
    }
}
