//! Placemarks, wherever they stand among the folders.

use glam::DVec2;

use crate::Feature;
use crate::oddities::Oddities;
use crate::xml::Element;

pub fn features(root: &Element, oddities: &mut Oddities) -> Vec<Feature> {
    let feature = |placemark: &Element| {
        let mut feature = Feature::described(placemark.plain_children());
        add_parts(&mut feature, placemark, oddities);
        feature
    };
    root.all("Placemark").map(feature).collect()
}

fn add_parts(feature: &mut Feature, parent: &Element, oddities: &mut Oddities) {
    for part in &parent.children {
        match part.name.as_str() {
            "Point" => coordinates(part).into_iter().for_each(|at| feature.add_point(at)),
            "LineString" | "LinearRing" => feature.add_line(coordinates(part)),
            "Polygon" => feature.add_area(part.all("LinearRing").map(coordinates).collect()),
            "Track" => {
                let fixes = part.all("coord").filter_map(|fix| place(&numbers(&fix.text)));
                feature.add_line(oddities.without_stray_fixes(fixes.collect()));
            }
            "Data" | "SimpleData" => {
                let value = part.all("value").next().unwrap_or(part).text.trim();
                if let Some(name) = part.attribute("name").filter(|_| !value.is_empty()) {
                    feature.properties.insert(name.into(), value.into());
                }
            }
            _ => add_parts(feature, part, oddities),
        }
    }
}

fn coordinates(geometry: &Element) -> Vec<DVec2> {
    let Some(list) = geometry.all("coordinates").next() else { return Vec::new() };
    // A comma joins the numbers on either side of it, whatever spaces stand round it.
    let joined = Vec::from_iter(list.text.split(',').map(str::trim)).join(",");
    let mut places = Vec::new();
    for tuple in joined.split_whitespace().map(numbers) {
        match tuple.len() {
            0..=3 => places.extend(place(&tuple)),
            _ => places.extend(run_together(&tuple)),
        }
    }
    places
}

/// The places in tuples that have commas between them too, with or without heights. Read the wrong
/// way, heights become places or the axes swap, so the right way has the shorter steps.
fn run_together(numbers: &[f64]) -> Vec<DVec2> {
    let by = |width: usize| Vec::from_iter(numbers.chunks(width).filter_map(place));
    let stride = |line: &[DVec2]| {
        let steps = line.windows(2).map(|ends| ends[0].distance(ends[1]));
        steps.sum::<f64>() / (line.len() - 1) as f64
    };
    let [triples, pairs] = [by(3), by(2)];
    let is_in_pairs = numbers.len().is_multiple_of(2)
        && (!numbers.len().is_multiple_of(3) || stride(&pairs) < stride(&triples));
    if is_in_pairs { pairs } else { triples }
}

/// NaN stands for a word that is no number.
fn numbers(tuple: &str) -> Vec<f64> {
    let words = tuple.split(|letter: char| letter == ',' || letter.is_whitespace());
    words.filter(|word| !word.is_empty()).map(|word| word.parse().unwrap_or(f64::NAN)).collect()
}

fn place(tuple: &[f64]) -> Option<DVec2> {
    tuple.first_chunk().copied().map(DVec2::from)
}
