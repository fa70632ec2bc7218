//! The files that are generated from the keys' declarations. `cargo xtask reference` writes them.

use std::fmt::Write;
use std::path::Path;

use tarnfall_scene::keys::{OverlayKeys, SceneKeys, TerrainKeys};
use tarnfall_scene::schema::{Key, Kind, Section, Value, ValueType};

const PREAMBLE: &str = "# Keys

<!-- `cargo xtask reference` writes this page from the declarations in crates/scene. -->

Every key of a [scene file](scene-file.md). `tarnfall schema` prints the same as a JSON Schema.

A *colour* is `[r, g, b]` in linear light, or `\"#rrggbb\"` in sRGB. A key with no default does nothing when it is left out.
";

fn require_fresh(path: &str, text: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path);
    if std::env::var_os("TARNFALL_WRITE_REFERENCE").is_some() {
        std::fs::write(&path, text).unwrap();
    }
    let is_fresh = std::fs::read_to_string(&path).unwrap().lines().eq(text.lines());
    assert!(is_fresh, "{} is stale; run `cargo xtask reference`", path.display());
}

/// A section, and the path of a table that has it.
struct Use {
    section: &'static Section,
    path: String,
    kind: Option<Kind>,
}

/// Every use of every section, depth first. One that has been seen is not entered again.
fn uses() -> Vec<Use> {
    fn enter(section: &'static Section, path: String, kind: Option<Kind>, all: &mut Vec<Use>) {
        let is_new = all.iter().all(|seen| seen.section.name != section.name);
        all.push(Use { section, path: path.clone(), kind });
        if is_new {
            for kind in section.kinds().unwrap_or_default() {
                enter((kind.section)(), path.clone(), Some(kind.clone()), all);
            }
            for key in section.keys() {
                visit(&key.value_type, format!("{path}.{}", key.name).trim_matches('.'), all);
            }
        }
    }
    fn visit(value_type: &ValueType, path: &str, all: &mut Vec<Use>) {
        match value_type {
            ValueType::Section(section) => enter(section(), path.into(), None, all),
            ValueType::Kinds(kinds) => {
                kinds
                    .iter()
                    .for_each(|kind| enter((kind.section)(), path.into(), Some(kind.clone()), all));
            }
            ValueType::List(part) | ValueType::Map(part) => visit(part, path, all),
            ValueType::AnyOf(types) => types.iter().for_each(|own| visit(own, path, all)),
            _ => {}
        }
    }
    let mut all = Vec::new();
    enter(SceneKeys::section(), String::new(), None, &mut all);
    all
}

/// `ImageSkyKeys` is "image sky".
fn title(section: &Section) -> String {
    let spaced =
        |letter: char| if letter.is_uppercase() { format!(" {letter}") } else { letter.into() };
    let words = String::from_iter(section.name.trim_end_matches("Keys").chars().map(spaced));
    words.trim().to_lowercase()
}

fn link(text: &str, section: &Section) -> String {
    format!("[{text}](#{})", title(section).replace(' ', "-"))
}

fn kinds_text(kinds: &[Kind]) -> String {
    let links = kinds.iter().map(|kind| link(&format!("`{}`", kind.word), (kind.section)()));
    Vec::from_iter(links).join(", ")
}

fn type_text(value_type: &ValueType) -> String {
    match value_type {
        ValueType::Flag => "true or false".into(),
        ValueType::Number { range: [least, most], is_whole } => {
            let number = if *is_whole { "whole number" } else { "number" };
            match (*least, *most) {
                (least, ..1e9) => format!("{least} to {most}"),
                (..0.0, _) => number.into(),
                (0.0, _) => format!("{number} ≥ 0"),
                _ => format!("{number} > 0"),
            }
        }
        ValueType::Text => "text".into(),
        ValueType::File => "file".into(),
        ValueType::Color => "colour".into(),
        ValueType::Choice(words) => {
            Vec::from_iter(words.iter().map(|word| format!("`{word}`"))).join(", ")
        }
        ValueType::Tuple(_, length) => format!("{length} numbers"),
        ValueType::List(part) => format!("list of: {}", type_text(part)),
        ValueType::Map(part) => format!("by name: {}", type_text(part)),
        ValueType::AnyOf(types) => Vec::from_iter(types.iter().map(type_text)).join(", or "),
        ValueType::Section(section) => link(&title(section()), section()),
        ValueType::Kinds(kinds) => format!("table whose `kind` is {}", kinds_text(kinds)),
    }
}

fn default_text(key: &Key) -> String {
    match (&key.default, key.fitted) {
        _ if key.is_required => "required".into(),
        (_, Some(words)) => words.into(),
        (Some(Value::Array(list)), _) if list.is_empty() => String::new(),
        (Some(Value::Table(_)) | None, _) => String::new(),
        (Some(value), _) => format!("`{}`", tidy(value)),
    }
}

fn tidy(value: &Value) -> String {
    match value {
        Value::Float(number) => (*number as f32).to_string(),
        Value::Array(list) => format!("[{}]", Vec::from_iter(list.iter().map(tidy)).join(", ")),
        other => other.to_string(),
    }
}

fn place_text(used: &Use) -> String {
    let Some(kind) = &used.kind else { return format!("`{}`", used.path) };
    let implying =
        Vec::from_iter(kind.implied_by.iter().map(|key| format!("`{key}`"))).join(" or ");
    let or_implied =
        if implying.is_empty() { implying } else { format!(", which {implying} implies") };
    format!("`{}` with `kind = \"{}\"`{or_implied}", used.path, kind.word)
}

fn page() -> Result<String, std::fmt::Error> {
    let all = uses();
    let mut page = String::from(PREAMBLE);
    for (index, first) in all.iter().enumerate() {
        let section = first.section;
        let is_same = |other: &&Use| other.section.name == section.name;
        if all[..index].iter().any(|other| is_same(&other)) {
            continue;
        }
        writeln!(page, "\n## {}\n", title(section))?;
        if !first.path.is_empty() {
            let mut places = Vec::new();
            for place in all.iter().filter(is_same).map(place_text) {
                if !places.contains(&place) {
                    places.push(place);
                }
            }
            let more = if places.len() > 4 { ", and elsewhere" } else { "" };
            writeln!(
                page,
                "{}\n\nAt {}{more}.\n",
                section.doc,
                places[..places.len().min(4)].join("; ")
            )?;
        }
        if section.keys().is_empty() {
            writeln!(page, "It has no keys of its own.")?;
            continue;
        }
        writeln!(page, "| Key | Value | Unit | Default | Meaning |\n|---|---|---|---|---|")?;
        if let Some(kinds) = section.kinds() {
            writeln!(
                page,
                "| `kind` | {} | | required | It decides the other keys. |",
                kinds_text(kinds)
            )?;
        }
        for key in section.keys() {
            let cells = [&*type_text(&key.value_type), key.unit, &default_text(key), key.doc];
            writeln!(page, "| `{}` | {} |", key.name, cells.join(" | "))?;
        }
    }
    Ok(page)
}

#[test]
fn the_reference_page_is_fresh() {
    require_fresh("docs/keys.md", &page().unwrap());
}

fn python_type(value_type: &ValueType) -> String {
    match value_type {
        ValueType::Flag => "bool".into(),
        ValueType::Number { is_whole: true, .. } => "int".into(),
        ValueType::Number { .. } => "float".into(),
        ValueType::Text => "str".into(),
        ValueType::File => "str | os.PathLike[str]".into(),
        ValueType::Color => "str | Sequence[float]".into(),
        ValueType::Choice(words) => format!("Literal{words:?}"),
        ValueType::Tuple(part, _) | ValueType::List(part) => {
            format!("Sequence[{}]", python_type(part))
        }
        ValueType::AnyOf(types) => Vec::from_iter(types.iter().map(python_type)).join(" | "),
        ValueType::Map(_) | ValueType::Section(_) | ValueType::Kinds(_) => {
            "Mapping[str, object]".into()
        }
    }
}

#[test]
fn pythons_types_are_fresh() {
    let mut module = String::from(
        "\"\"\"The keys that are keywords. `cargo xtask reference` writes this from their declarations.\"\"\"\n\n\
         import os\nfrom collections.abc import Mapping, Sequence\nfrom typing import Literal, TypedDict\n",
    );
    // Python's own arguments give these.
    for (section, own) in [(TerrainKeys::section(), "source"), (OverlayKeys::section(), "file crs")]
    {
        module += &format!("\n\nclass {}(TypedDict, total=False):\n", section.name);
        for key in section.keys().iter().filter(|key| !own.split(' ').any(|name| name == key.name))
        {
            module += &format!("    {}: {} | None\n", key.name, python_type(&key.value_type));
        }
    }
    require_fresh("crates/python/python/tarnfall/_keys.py", &module);
}

/// `value` at the key `name` of the table that `used` stands for, in an otherwise least scene.
fn scene_with(used: &Use, edit: impl FnOnce(&mut toml::Table)) -> Result<SceneKeys, String> {
    fn wrap(
        value_type: &ValueType,
        path: &[&str],
        used: &Use,
        table: &toml::Table,
    ) -> Option<Value> {
        let inside = |section: &Section, mut own: toml::Table| {
            let Some((name, rest)) = path.split_first() else {
                return (section.name == used.section.name).then(|| table.clone().into());
            };
            let key = section.keys().iter().find(|key| key.name == *name)?;
            own.insert(key.name.into(), wrap(&key.value_type, rest, used, table)?);
            Some(own.into())
        };
        let of_kinds = |kinds: &[Kind]| {
            kinds.iter().find_map(|kind| inside((kind.section)(), kind.example("x")))
        };
        match value_type {
            ValueType::Section(section) => {
                inside(section(), section().example("x")).or_else(|| of_kinds(section().kinds()?))
            }
            ValueType::Kinds(kinds) => of_kinds(kinds),
            ValueType::List(part) => Some(vec![wrap(part, path, used, table)?].into()),
            ValueType::Map(part) => {
                Some(toml::Table::from_iter([("x".into(), wrap(part, path, used, table)?)]).into())
            }
            ValueType::AnyOf(types) => types.iter().find_map(|own| wrap(own, path, used, table)),
            _ => None,
        }
    }
    let mut table = used.kind.as_ref().map_or(used.section.example("x"), |kind| kind.example("x"));
    edit(&mut table);
    let path = Vec::from_iter(used.path.split('.').filter(|part| !part.is_empty()));
    let scene = wrap(&ValueType::Section(SceneKeys::section), &path, used, &table).unwrap();
    scene
        .as_table()
        .unwrap()
        .to_string()
        .parse::<SceneKeys>()
        .map_err(|problem| problem.to_string())
}

#[test]
fn the_reader_takes_what_each_declaration_says_and_no_more() {
    let mut count = 0;
    for used in uses() {
        for key in used.section.keys() {
            let place = format!("{}.{}", used.path, key.name);
            let text = match key.name {
                "date" => "2026-06-21T18:30:00Z",
                "paper" => "A4",
                _ => "x",
            };
            let examples = key.value_type.alternatives().into_iter().map(|form| form.example(text));
            for value in examples.chain(key.default.clone()).chain(key.start.clone()) {
                let keys = scene_with(&used, |table| drop(table.insert(key.name.into(), value)));
                let keys = keys.unwrap_or_else(|problem| panic!("{place}: {problem}"));
                assert!(keys.to_text().unwrap().parse::<SceneKeys>().unwrap() == keys, "{place}");
            }
            let without = scene_with(&used, |table| drop(table.remove(key.name)));
            assert_eq!(without.is_err(), key.is_required, "{place}");
            assert!(key.doc.ends_with(['.', '`']), "{place}");
            count += 1;
        }
        assert!(
            scene_with(&used, |table| drop(table.insert("nonsense".into(), 1.into()))).is_err()
        );
    }
    assert!(count > 350, "{count}");
}
