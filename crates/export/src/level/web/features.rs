//! Rivers, overlays and labels as GeoJSON. Each feature carries its own look.

use glam::{DVec2, Vec3Swizzles};
use serde_json::{Value, json};
use tarnfall_cartography::LabelMark;
use tarnfall_landscape::{Figure, Mark};
use tarnfall_scene::{Scene, WebMap};
use tarnfall_terrain::Surface;

use super::super::waters::river_stretches;

pub fn of(scene: &Scene, map: &WebMap<'_>) -> Value {
    let landscape = scene.landscape();
    // A ten-millionth of a degree is about a centimetre.
    let point = |at: DVec2| ((map.degrees_at(at) * 1e7).round() / 1e7).to_array();
    // Only what lies on the land is published, so a clip or a crop keeps the rest of a track private.
    let lines = |own: &[Vec<DVec2>]| {
        let stride = landscape.draping_stride(own.iter());
        let runs = own.iter().flat_map(|line| landscape.drape_in_sight(line, stride));
        let runs = runs.map(|run| Vec::from_iter(run.iter().map(|at| point(at.xz()))));
        json!({ "type": "MultiLineString", "coordinates": Vec::from_iter(runs) })
    };
    let spot = |at: DVec2| {
        let is_shown = landscape.shows(at) && landscape.terrain.height_at(at).is_some();
        is_shown.then(|| json!({ "type": "Point", "coordinates": point(at) }))
    };
    let mut features = Vec::new();
    let mut add = |geometry: Option<Value>, properties: Value| {
        features.extend(geometry.map(
            |geometry| json!({ "type": "Feature", "geometry": geometry, "properties": properties }),
        ));
    };
    for stations in river_stretches(landscape) {
        let running = stations.iter().filter(|station| station.standing < 1.0);
        let course = lines(&[running.map(|station| station.position.xz()).collect()]);
        add(
            Some(course),
            json!({ "kind": "line", "color": "#6fa8cf", "width": 2, "casing": "#6fa8cf", "casing_width": 0 }),
        );
    }
    for Mark { figure, pen } in landscape.drawings.iter().flat_map(|drawing| &drawing.marks) {
        let (geometry, kind, width) = match figure {
            Figure::Point(at) => (spot(*at), "marker", pen.marker),
            _ => (
                Some(lines(&figure.strokes())),
                if pen.dash[1] > 0.0 { "dashes" } else { "line" },
                pen.width,
            ),
        };
        let look = json!({
            "kind": kind, "color": css(pen.color), "width": width, "casing": css(pen.casing), "casing_width": pen.casing_width,
        });
        add(geometry.filter(|_| width > 0.0), look);
    }
    for (rank, label) in scene.labels().iter().enumerate() {
        if label.mark == LabelMark::Dot {
            add(
                spot(label.at),
                json!({ "kind": "marker", "color": css(label.color), "width": 6, "casing": "#fff", "casing_width": 1.2 }),
            );
        }
        let (geometry, kind) = match &label.lines[..] {
            [] => (spot(label.at), "label"),
            own => (Some(lines(own)), "line label"),
        };
        add(
            geometry,
            json!({ "kind": kind, "text": label.text(), "size": label.size(), "color": css(label.color), "rank": rank }),
        );
    }
    json!({ "type": "FeatureCollection", "features": features })
}

pub fn css([red, green, blue, alpha]: [u8; 4]) -> String {
    format!("rgba({red},{green},{blue},{:.3})", f32::from(alpha) / 255.0)
}
