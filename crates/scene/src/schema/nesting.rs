//! Turns the tables that users write into the shapes that serde can read.
//!
//! Serde's tagged enums and flattened fields lose track of which key an error is in. So before it
//! reads, `{ kind = "k", … }` becomes `{ k = { … } }`, and a group's keys go under the group's name.

use toml::{Table, Value};

use super::model::{Key, Kind, Section, ValueType};
use super::path::KeyError;

/// Nests `table`, which is at the key `path`, and all that it holds. What has the wrong type is left for serde.
pub fn nest_section(section: &Section, table: &mut Table, path: &str) -> Result<(), KeyError> {
    let groups = Vec::from_iter(section.fields.iter().filter(|field| field.is_group()));
    let mut grouped = vec![Table::new(); groups.len()];
    for (name, mut value) in std::mem::take(table) {
        if let Some(key) = section.fields.iter().find(|key| key.name == name && !key.is_group()) {
            nest(&key.value_type, &mut value, &format!("{path}.{name}"))?;
            table.insert(name, value);
        } else if let Some(place) = groups.iter().position(|group| takes(group, &name)) {
            grouped[place].insert(name, value);
        } else {
            return Err(unknown_key(section, path, &name));
        }
    }
    for (group, keys) in groups.into_iter().zip(grouped) {
        let states_no_kind = section.kinds().is_some() && !keys.contains_key("kind");
        if states_no_kind {
            return Err(KeyError::new(path, NO_KIND));
        }
        let mut value = keys.into();
        nest(&group.value_type, &mut value, path)?;
        table.insert(group.name.into(), value);
    }
    Ok(())
}

const NO_KIND: &str = "expected a table with a `kind`";

fn nest(value_type: &ValueType, value: &mut Value, path: &str) -> Result<(), KeyError> {
    match (value_type, value) {
        (ValueType::Section(section), Value::Table(table)) => nest_section(section(), table, path),
        (ValueType::Kinds(kinds), Value::Table(table)) => nest_kind(kinds, table, path),
        (ValueType::Kinds(_), _) => Err(KeyError::new(path, NO_KIND)),
        (ValueType::List(part), Value::Array(list)) if matches!(**part, ValueType::Section(_)) => {
            let mut entries = list.iter_mut().enumerate();
            entries.try_for_each(|(index, entry)| nest(part, entry, &format!("{path}.{index}")))
        }
        _ => Ok(()),
    }
}

fn nest_kind(kinds: &[Kind], table: &mut Table, path: &str) -> Result<(), KeyError> {
    let known = Kind::of(kinds, table).or(kinds.first().filter(|_| !table.contains_key("kind")));
    let stated = table.remove("kind");
    let word = match known {
        Some(kind) => nest_section((kind.section)(), table, path).map(|()| kind.word)?,
        None => {
            stated.as_ref().and_then(Value::as_str).ok_or_else(|| KeyError::new(path, NO_KIND))?
        }
    };
    *table = Table::from_iter([(word.into(), std::mem::take(table).into())]);
    Ok(())
}

/// Whether the key called `name` belongs to `group`. A group of kinds takes all, and refuses them itself.
fn takes(group: &Key, name: &str) -> bool {
    let ValueType::Section(section) = &group.value_type else { return true };
    let has = |field: &Key| if field.is_group() { takes(field, name) } else { field.name == name };
    !group.except.contains(&name) && section().fields.iter().any(has)
}

fn unknown_key(section: &Section, path: &str, name: &str) -> KeyError {
    let names = Vec::from_iter(section.keys().iter().map(|key| format!("`{}`", key.name)));
    let expected = match &names[..] {
        [] => "there are no keys".into(),
        [only] => format!("expected {only}"),
        _ => format!("expected one of {}", names.join(", ")),
    };
    let mut error = KeyError::new(path, format!("unknown key `{name}`, {expected}"));
    error.key.0.push(name.into());
    error
}
