//! The meaning of well-known text: version 1 as GDAL and Esri write it, and version 2.
//!
//! proj4wkt parses the text. Its own translation is not used, since that drops which datum is
//! meant and the unit of height.

use glam::DMat2;

use super::methods::{Method, Parameters, Projection, Quantity};
use super::system::{
    Datum, Ellipsoid, KROVAK_AXES, Kind, REVERSED_AXES, Shift, System, axes_towards,
};
use super::units::{degrees_in_radians, plain, tidy_metres};
use super::wkt_tree::{Node, with_tree};
use super::{datums, proj_string};

const PROJECTED: &str = "PROJCS PROJCRS PROJECTEDCRS";
const GEOGRAPHIC: &str = "GEOGCS GEOGCRS GEODCRS GEOGRAPHICCRS GEODETICCRS BASEGEOGCRS BASEGEODCRS";
const LOCAL: &str = "LOCAL_CS ENGCRS ENGINEERINGCRS";
const VERTICAL: &str = "VERT_CS VERTCS VERTCRS VERTICALCRS";
const PARIS: f64 = 2.337_229_17;

/// `None` if it is not well-known text. Its code is the one that it claims.
pub(super) fn parse(text: &str) -> Option<System> {
    with_tree(text, |root| {
        let (node, mut system) = if let Some(node) = root.find(PROJECTED) {
            (node, projected(node))
        } else if let Some(node) = root.find(LOCAL) {
            (node, System::local(node.unit().map_or(1.0, tidy_metres)))
        } else {
            root.find(GEOGRAPHIC).map(|node| (node, geographic(node)))?
        };
        system.code = node.code();
        system.datum.shift = system.datum.shift.or_else(|| bound_shift(root));
        let third_axis = || node.all("AXIS").nth(2)?.child("LENGTHUNIT UNIT")?.number();
        let stated = root.find(VERTICAL).and_then(Node::unit).or_else(third_axis);
        system.height_unit = stated.map(tidy_metres);
        Some(system)
    })
}

fn geographic(node: &Node<'_>) -> System {
    let stated = node.child("DATUM GEODETICDATUM TRF ENSEMBLE");
    let named = |name: &str| datums::named(name).and_then(|datum| datum.code);
    let code = stated.and_then(|stated| stated.code().or_else(|| named(stated.name())));
    let code = code.or_else(|| named(node.name().trim_start_matches("GCS_")));
    let ellipsoid = node.find("SPHEROID ELLIPSOID").and_then(|it| match it.numbers[..] {
        [radius, inverse, ..] => {
            Some(Ellipsoid::of_inverse(radius * it.unit().unwrap_or(1.0), inverse))
        }
        _ => None,
    });
    let unit = node.unit().map_or(1.0, degrees_in_radians);
    let meridian = node.child("PRIMEM PRIMEMERIDIAN").and_then(|it| {
        // Version 1 is written in degrees by some, and in the system's own unit by others.
        let is_paris = it.name().eq_ignore_ascii_case("Paris");
        let usual = if node.is("GEOGCS") { 1.0 } else { unit };
        let degrees = it.number()? * it.unit().map_or(usual, degrees_in_radians);
        Some(if is_paris { PARIS } else { degrees })
    });
    let known = || Some(datums::numbered(code?)?.ellipsoid);
    let datum = Datum {
        code,
        ellipsoid: ellipsoid.or_else(known).unwrap_or(Ellipsoid::WGS84),
        meridian: meridian.unwrap_or_default(),
        shift: node.find("TOWGS84").and_then(|it| datums::shift_of(&it.numbers)),
    };
    System { unit, ..System::geographic(datum) }
}

/// Version 2 gives the shift to WGS 84 beside the system.
fn bound_shift(root: &Node<'_>) -> Option<Shift> {
    let stated = root.find("ABRIDGEDTRANSFORMATION")?;
    let mut numbers = Vec::from_iter(stated.all("PARAMETER").filter_map(Node::number));
    if let [_, _, _, turns @ .., scale] = &mut numbers[..] {
        *scale = (*scale - 1.0) * 1e6;
        if plain(stated.child("METHOD")?.name()).starts_with("coordinateframe") {
            turns.iter_mut().for_each(|turn| *turn = -*turn);
        }
    }
    datums::shift_of(&numbers)
}

fn projected(node: &Node<'_>) -> System {
    let base = node.child(GEOGRAPHIC).map_or(System::geographic(Datum::UNSTATED), geographic);
    let unit = node.unit().map_or(1.0, tidy_metres);
    let conversion = node.child("CONVERSION").unwrap_or(node);
    let name = conversion.child("PROJECTION METHOD").map_or("", Node::name);
    let mut stated = parameters(conversion, base.unit, unit);
    let mut axes = axes(node);
    // Esri turns a map round by a negative scale.
    if plain(name).ends_with("southorientated") || stated.scale.is_some_and(|scale| scale < 0.0) {
        (axes, stated.scale) = (REVERSED_AXES, stated.scale.map(f64::abs));
    }
    let is_unmirrored = |it: &Node<'_>| plain(it.name()) == "xscale" && it.number() == Some(1.0);
    match &*plain(name) {
        "behrmann" => stated.first_parallel = Some(30.0),
        "krovak" if node.all("PARAMETER").any(is_unmirrored) => axes = KROVAK_AXES,
        _ => {}
    }
    let extension = node.all("EXTENSION").find_map(|it| proj_string::parse(it.words.get(1)?));
    let is_web = ["pseudomercator", "webmercator"].iter().any(|it| plain(node.name()).contains(it));
    let kind = match (extension, Method::named(name)) {
        (Some(system), None) => return system,
        (Some(system), _) => system.kind,
        (_, Some(method)) if is_web && method.proj == "merc" => {
            Kind::Projected(Projection::of("webmerc", stated))
        }
        (_, Some(method)) => Kind::Projected(Projection::new(method, stated)),
        (_, None) => Kind::Unknown(format!("the projection {}", name.escape_debug())),
    };
    System { axes, ..System::new(kind, unit, base.datum) }
}

/// A parameter with no unit of its own has `degrees` or `metres` in each of its units.
fn parameters(node: &Node<'_>, degrees: f64, metres: f64) -> Parameters {
    Parameters::by_name(|name, quantity| {
        let stated = node.all("PARAMETER").find(|parameter| plain(parameter.name()) == name)?;
        let unit = match quantity {
            Quantity::Angle => stated.unit().map_or(degrees, degrees_in_radians),
            Quantity::Length => stated.unit().unwrap_or(metres),
            Quantity::Ratio => 1.0,
        };
        Some(stated.number()? * unit)
    })
}

fn axes(node: &Node<'_>) -> DMat2 {
    let direction = |axis: &Node<'_>| axis.words.get(1).map(|word| plain(word)).unwrap_or_default();
    axes_towards(&Vec::from_iter(node.all("AXIS").take(2).map(direction)).join(" "))
}
