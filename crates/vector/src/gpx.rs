//! Waypoints, routes and tracks.

use glam::DVec2;

use crate::Feature;
use crate::oddities::Oddities;
use crate::xml::Element;

pub fn features(root: &Element, oddities: &mut Oddities) -> Vec<Feature> {
    let mut features = Vec::new();
    for element in &root.children {
        let mut feature = Feature::described(element.plain_children());
        let mut add = |part: &Element| feature.add_line(oddities.without_stray_fixes(fixes(part)));
        match element.name.as_str() {
            "wpt" | "rte" => add(element),
            "trk" => element.all("trkseg").for_each(add),
            _ => continue,
        }
        features.push(feature);
    }
    features
}

/// Garmin puts the road from one point of a route to the next inside the first, as `rpt`.
fn fixes(part: &Element) -> Vec<DVec2> {
    let is_fix = |own: &&Element| matches!(&*own.name, "wpt" | "rtept" | "rpt" | "trkpt");
    let place = |fix: &Element| {
        let degrees = |name: &str| fix.attribute(name)?.trim().replace(',', ".").parse().ok();
        Some(DVec2::new(degrees("lon")?, degrees("lat")?))
    };
    part.descendants().filter(is_fix).filter_map(place).collect()
}
