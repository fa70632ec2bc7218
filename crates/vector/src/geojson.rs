//! GeoJSON, as one object or as a sequence of them.

use std::borrow::Cow;

use glam::DVec2;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::oddities::Oddities;
use crate::{Error, Feature, Layer, System};

/// Begins each object of a sequence under RFC 8142.
const RECORD_SEPARATOR: char = '\u{1E}';
/// What Python and GDAL write for numbers that JSON lacks.
const NON_NUMBERS: [&str; 3] = ["NaN", "-Infinity", "Infinity"];

/// An object at the top of the file. Its features are parsed one by one, so that each fails alone.
#[derive(Deserialize)]
struct Outline<'a> {
    #[serde(rename = "type")]
    kind: Option<String>,
    /// By which files from before RFC 7946 name their system, as GDAL's still do.
    #[serde(default)]
    crs: Value,
    #[serde(borrow)]
    features: Option<Vec<&'a RawValue>>,
}

pub fn is_separator(letter: char) -> bool {
    letter.is_whitespace() || letter == RECORD_SEPARATOR
}

pub fn read(text: &str, oddities: &mut Oddities) -> Result<Layer, Error> {
    let text = as_plain_json(text);
    let mut features = Vec::new();
    let mut system = None;
    for object in serde_json::Deserializer::from_str(&text).into_iter::<&RawValue>() {
        let object = object.map_err(Error::damaged)?;
        let outline: Outline<'_> =
            serde_json::from_str(object.get()).map_err(|_| Error::Unsupported)?;
        if outline.kind.is_none_or(|kind| kind == "Topology") {
            return Err(Error::Unsupported);
        }
        system = system.or_else(|| system_of(&outline.crs));
        for member in outline.features.unwrap_or_else(|| vec![object]) {
            match feature(member) {
                Ok(feature) => features.push(feature),
                Err(cause) => oddities.skip_feature(cause),
            }
        }
    }
    let mut layer = Layer::unnamed(System::Unstated, features);
    layer.system = match system {
        Some(system) => system,
        None if layer.fits_the_globe() => System::Degrees,
        None => System::Unstated,
    };
    Ok(layer)
}

/// With `null` for each of [`NON_NUMBERS`], and no record separators. Strings stay as they are.
fn as_plain_json(text: &str) -> Cow<'_, str> {
    if !text.contains(RECORD_SEPARATOR) && !NON_NUMBERS.iter().any(|word| text.contains(word)) {
        return text.into();
    }
    let mut plain = String::with_capacity(text.len());
    let mut rest = text;
    let mut is_in_string = false;
    let mut is_escaped = false;
    while let Some(letter) = rest.chars().next() {
        let after_word = NON_NUMBERS.iter().find_map(|word| rest.strip_prefix(word));
        if let Some(after) = after_word.filter(|_| !is_in_string) {
            plain.push_str("null");
            rest = after;
            continue;
        }
        plain.push(if letter == RECORD_SEPARATOR { ' ' } else { letter });
        is_in_string ^= letter == '"' && !is_escaped;
        is_escaped = letter == '\\' && !is_escaped;
        rest = &rest[letter.len_utf8()..];
    }
    plain.into()
}

/// Of a compound system, the first part, which is the horizontal one.
fn system_of(crs: &Value) -> Option<System> {
    let properties = &crs["properties"];
    if let Some(code) = properties["code"].as_u64() {
        return Some(System::Named(format!("EPSG:{code}")));
    }
    let name = properties["name"].as_str().or(properties["urn"].as_str())?;
    if name.contains('[') || name.contains("+proj") {
        return Some(System::Named(name.into()));
    }
    let capitals = name.to_ascii_uppercase();
    let is_horizontal = |part: &&str| part.contains("EPSG") || part.contains("OGC");
    let parts = capitals.trim_start_matches("URN:OGC:DEF:CRS,").split([',', '+', '&']);
    let horizontal = parts.into_iter().find(is_horizontal).unwrap_or(&capitals);
    Some(match horizontal.rsplit([':', '/']).next().unwrap_or_default() {
        "CRS84" | "CRS84H" => System::Degrees,
        "CRS83" => System::Named("EPSG:4269".into()),
        "CRS27" => System::Named("EPSG:4267".into()),
        code if horizontal.contains("EPSG") => System::Named(format!("EPSG:{code}")),
        _ => System::Named(name.into()),
    })
}

/// Of a feature, or of a bare geometry.
fn feature(text: &RawValue) -> Result<Feature, String> {
    let object: Value = serde_json::from_str(text.get()).map_err(|error| error.to_string())?;
    let properties = object["properties"].as_object().into_iter().flatten();
    let mut feature = Feature::described(properties.filter_map(|(name, value)| match value {
        Value::Null => None,
        Value::String(text) => Some((name.clone(), text.clone())),
        Value::Number(number) if number.is_f64() => {
            Some((name.clone(), number.as_f64()?.to_string()))
        }
        other => Some((name.clone(), other.to_string())),
    }));
    add_geometry(&mut feature, object.get("geometry").unwrap_or(&object))?;
    Ok(feature)
}

fn add_geometry(feature: &mut Feature, geometry: &Value) -> Result<(), String> {
    let coordinates = &geometry["coordinates"];
    match geometry["type"].as_str().unwrap_or_default().to_ascii_lowercase().as_str() {
        "point" => position(coordinates)?.into_iter().for_each(|at| feature.add_point(at)),
        "multipoint" => line(coordinates)?.into_iter().for_each(|at| feature.add_point(at)),
        "linestring" => feature.add_line(line(coordinates)?),
        "multilinestring" => lines(coordinates)?.into_iter().for_each(|own| feature.add_line(own)),
        "polygon" => feature.add_area(lines(coordinates)?),
        "multipolygon" => {
            for polygon in list(coordinates)? {
                feature.add_area(lines(polygon)?);
            }
        }
        "geometrycollection" => {
            for part in list(&geometry["geometries"])? {
                add_geometry(feature, part)?;
            }
        }
        "" | "feature" | "featurecollection" => {}
        _ => return Err(format!("{} is no kind of geometry", geometry["type"])),
    }
    Ok(())
}

fn list(value: &Value) -> Result<&[Value], String> {
    match value {
        Value::Array(items) => Ok(items),
        Value::Null => Ok(&[]),
        _ => Err("its coordinates are not nested as its type asks".into()),
    }
}

/// `None` if it is empty, or not known.
fn position(value: &Value) -> Result<Option<DVec2>, String> {
    match list(value)? {
        [] | [Value::Null, ..] | [_, Value::Null, ..] => Ok(None),
        [Value::Number(x), Value::Number(y), ..] => Ok(x.as_f64().zip(y.as_f64()).map(DVec2::from)),
        _ => Err("a position is not two numbers".into()),
    }
}

fn line(value: &Value) -> Result<Vec<DVec2>, String> {
    list(value)?.iter().filter_map(|item| position(item).transpose()).collect()
}

fn lines(value: &Value) -> Result<Vec<Vec<DVec2>>, String> {
    list(value)?.iter().map(line).collect()
}
