//! Finds the values at a path in a model's JSON.

use serde_json::Value;

/// Calls `visit` on each value at `path`, whose parts are split by `/`. A part that starts with `*`
/// matches any index, and any key that ends as it does. `**` matches any number of parts.
pub fn each(json: &mut Value, path: &str, mut visit: impl FnMut(&mut Value)) {
    walk(json, &Vec::from_iter(path.split('/')), &mut visit);
}

fn walk(value: &mut Value, parts: &[&str], visit: &mut dyn FnMut(&mut Value)) {
    let (pattern, rest) = match parts {
        [] => return visit(value),
        ["**", rest @ ..] => {
            walk(value, rest, visit);
            ("*", parts)
        }
        [first, rest @ ..] => (*first, rest),
    };
    let matches = |key: &str| match pattern.strip_prefix('*') {
        // What a program keeps in `extras` means nothing to glTF, whatever its keys.
        Some(ending) => key.ends_with(ending) && key != "extras",
        None => key == pattern,
    };
    match value {
        Value::Array(items) if pattern == "*" => {
            items.iter_mut().for_each(|item| walk(item, rest, visit));
        }
        Value::Object(members) => {
            for (_, member) in members.iter_mut().filter(|(key, _)| matches(key)) {
                walk(member, rest, visit);
            }
        }
        _ => {}
    }
}

/// Keeps the members of an object that pass `is_kept`.
pub fn retain(object: &mut Value, mut is_kept: impl FnMut(&str, &Value) -> bool) {
    if let Some(members) = object.as_object_mut() {
        members.retain(|key, value| is_kept(key, value));
    }
}
