//! The JSON Schema of a scene file, by which text editors complete and check one.

use serde_json::{Map, Value, json};

use super::model::{Key, Kind, Section, ValueType};

/// In draft 7, which the editors of TOML know best. `root` also takes a `version`.
pub fn json_schema(root: &Section, version: i64) -> Value {
    let mut definitions = Definitions::default();
    let mut schema = definitions.table(root, None);
    schema["properties"]["version"] =
        json!({ "description": "The format of the file.", "const": version });
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = "Tarnfall scene".into();
    schema["definitions"] = definitions.0.into();
    schema
}

/// Each section that has been met, by its name.
#[derive(Default)]
struct Definitions(Map<String, Value>);

impl Definitions {
    fn of_type(&mut self, value_type: &ValueType) -> Value {
        match value_type {
            ValueType::Flag => json!({ "type": "boolean" }),
            ValueType::Number { range: [least, most], is_whole } => {
                let name = if *is_whole { "integer" } else { "number" };
                json!({ "type": name, "minimum": least, "maximum": most })
            }
            ValueType::Text | ValueType::File => json!({ "type": "string" }),
            ValueType::Color => json!({ "anyOf": [
                { "type": "string", "pattern": "^(#?[0-9a-fA-F]{6}|#[0-9a-fA-F]{3}|white|black)$" },
                { "type": "array", "items": { "type": "number", "minimum": 0 }, "minItems": 3, "maxItems": 3 },
            ] }),
            ValueType::Choice(words) => json!({ "enum": words }),
            ValueType::Tuple(part, length) => {
                let items = self.of_type(part);
                json!({ "type": "array", "items": items, "minItems": length, "maxItems": length })
            }
            ValueType::List(part) => json!({ "type": "array", "items": self.of_type(part) }),
            ValueType::Map(part) => {
                json!({ "type": "object", "additionalProperties": self.of_type(part) })
            }
            ValueType::AnyOf(types) => {
                json!({ "anyOf": Vec::from_iter(types.iter().map(|own| self.of_type(own))) })
            }
            ValueType::Section(section) => self.reference_to(section()),
            ValueType::Kinds(kinds) => {
                let tables = kinds.iter().enumerate().map(|(index, kind)| {
                    let mut table = self.table((kind.section)(), Some(kind));
                    if index > 0 {
                        let keys = ["kind"].iter().chain(kind.implied_by);
                        table["anyOf"] = keys.map(|key| json!({ "required": [key] })).collect();
                    }
                    table
                });
                json!({ "anyOf": Vec::from_iter(tables) })
            }
        }
    }

    fn reference_to(&mut self, section: &Section) -> Value {
        if !self.0.contains_key(section.name) {
            // It may hold itself.
            self.0.insert(section.name.into(), Value::Null);
            let schema = match section.kinds() {
                Some(kinds) => {
                    let with_kind = |kind: &Kind| {
                        let mut table = self.table((kind.section)(), Some(kind));
                        for key in section.keys() {
                            table["properties"][key.name] = self.of_key(key);
                        }
                        table
                    };
                    json!({ "required": ["kind"], "anyOf": Vec::from_iter(kinds.iter().map(with_kind)) })
                }
                None => self.table(section, None),
            };
            self.0.insert(section.name.into(), schema);
        }
        json!({ "$ref": format!("#/definitions/{}", section.name) })
    }

    fn table(&mut self, section: &Section, kind: Option<&Kind>) -> Value {
        let keys = section.keys();
        let mut properties = Map::new();
        if let Some(kind) = kind {
            properties
                .insert("kind".into(), json!({ "const": kind.word, "description": section.doc }));
        }
        properties.extend(keys.iter().map(|key| (key.name.into(), self.of_key(key))));
        json!({
            "type": "object",
            "description": section.doc,
            "properties": properties,
            "required": Vec::from_iter(keys.iter().filter(|key| key.is_required).map(|key| key.name)),
            "additionalProperties": false,
        })
    }

    fn of_key(&mut self, key: &Key) -> Value {
        let mut schema = self.of_type(&key.value_type);
        // In draft 7 a reference hides all that stands beside it.
        if schema.get("$ref").is_some() {
            schema = json!({ "allOf": [schema] });
        }
        let mut description = key.doc.to_owned();
        if !key.unit.is_empty() {
            description += &format!(" Unit: {}.", key.unit);
        }
        if let Some(words) = key.fitted {
            description += &format!(" Default: {words}.");
        }
        schema["description"] = description.into();
        if let Some(default) = &key.default {
            schema["default"] = json!(default);
        }
        schema
    }
}
