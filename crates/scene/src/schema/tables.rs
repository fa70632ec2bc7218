//! Reads keys from a table of TOML, and writes them to one.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_path_to_error::Segment;
use toml::{Table, Value};

use super::model::Section;
use super::nesting::nest_section;
use super::path::{KeyError, KeyPath};
use super::values::FileName;

/// The one field of a [`FileName`] that is being written.
const FILE: &str = "$file";

#[derive(Serialize)]
pub struct Tagged<'a, T> {
    pub kind: &'static str,
    #[serde(flatten)]
    pub keys: &'a T,
}

/// Keys as users write them.
pub struct Written {
    pub table: Table,
    /// Every file that they name.
    pub files: Vec<FileName>,
}

pub fn read<T: DeserializeOwned>(mut table: Table, section: &Section) -> Result<T, KeyError> {
    nest_section(section, &mut table, "")?;
    serde_path_to_error::deserialize(Value::Table(table)).map_err(|error| {
        let parts = error.path().iter().filter_map(|segment| match segment {
            Segment::Map { key } => (!key.starts_with('$')).then(|| key.clone()),
            Segment::Seq { index } => Some(index.to_string()),
            Segment::Enum { .. } | Segment::Unknown => None,
        });
        let problem = error.inner().message().replace("field", "key").replace("variant", "choice");
        KeyError::new(KeyPath(parts.collect()), problem)
    })
}

/// Leaves out what is as it would be by default.
pub fn write<T: Serialize + Default>(keys: &T) -> Result<Written, KeyError> {
    write_with(keys, &|name| name.as_str().into())
}

/// The same, with each file under the name that `rename` gives it.
pub fn write_with<T: Serialize + Default>(
    keys: &T,
    rename: &dyn Fn(&FileName) -> String,
) -> Result<Written, KeyError> {
    let table_of = |keys: &T| Table::try_from(keys).map_err(|error| KeyError::new("", error));
    let (mut table, mut files) = (table_of(keys)?, Vec::new());
    drop_defaults(&mut table, &table_of(&T::default())?);
    table.iter_mut().for_each(|(_, value)| flatten(value, &mut files, rename));
    Ok(Written { table, files })
}

fn drop_defaults(table: &mut Table, defaults: &Table) {
    table.retain(|key, value| match (value, defaults.get(key)) {
        (Value::Table(inner), Some(Value::Table(defaults))) => {
            drop_defaults(inner, defaults);
            !inner.is_empty()
        }
        (value, default) => default != Some(value),
    });
}

fn flatten(value: &mut Value, files: &mut Vec<FileName>, rename: &dyn Fn(&FileName) -> String) {
    if let Some(name) = value.get(FILE).and_then(Value::as_str) {
        files.push(name.into());
        *value = rename(&name.into()).into();
    } else if let Value::Array(list) = value {
        list.iter_mut().for_each(|it| flatten(it, files, rename));
    } else if let Value::Table(table) = value {
        for (key, mut inner) in std::mem::take(table) {
            flatten(&mut inner, files, rename);
            match inner {
                Value::Table(group) if key.starts_with('$') => table.extend(group),
                inner => drop(table.insert(key, inner)),
            }
        }
    }
}
