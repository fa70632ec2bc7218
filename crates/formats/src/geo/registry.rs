//! EPSG's coordinate systems: from a code to its meaning, and back.

use super::datums;
use super::epsg::{Conversion, DATASET, SystemEntry};
use super::methods::{Method, Parameters, Projection};
use super::system::{Datum, Kind, REVERSED_AXES, System, axes_towards};
use super::units::tidy_metres;

/// The systems of most files, which need not wait for the dataset to be unpacked.
fn usual(code: u16) -> Option<System> {
    let utm = |zone: i32| System::new(Kind::Projected(Projection::utm(zone)), 1.0, Datum::WGS84);
    let system = match i32::from(code) {
        4326 => System::geographic(Datum::WGS84),
        north @ 32_601..=32_660 => utm(north - 32_600),
        south @ 32_701..=32_760 => utm(32_700 - south),
        _ => return None,
    };
    Some(System { code: Some(code), ..system })
}

pub(super) fn system(code: u16) -> Option<System> {
    usual(code).or_else(|| listed(code, DATASET.systems.get(&code)?))
}

fn listed(code: u16, entry: &SystemEntry) -> Option<System> {
    let mut system = System::geographic(datums::numbered(entry.datum)?);
    system.code = Some(code);
    system.unit = entry.unit;
    system.height_unit = entry.height_unit.map(tidy_metres);
    let Some(conversion) = entry.conversion else { return Some(system) };
    let conversion = DATASET.conversions.get(&conversion)?;
    system.unit = tidy_metres(entry.unit);
    system.kind = match projection_of(conversion) {
        Some(projection) => Kind::Projected(projection),
        None => Kind::Unknown(format!("the projection {}", conversion.method)),
    };
    let is_reversed = conversion.method.ends_with("(South Orientated)");
    system.axes = if is_reversed { REVERSED_AXES } else { axes_towards(&entry.axes) };
    Some(system)
}

/// Metres in the unit of a vertical system, alone or in a compound one.
pub(super) fn height_unit(code: u16) -> Option<f64> {
    let of_compound = || DATASET.systems.get(&code)?.height_unit;
    DATASET.height_units.get(&code).copied().or_else(of_compound).map(tidy_metres)
}

/// A projection by its own code, which is apart from those of the systems that use it.
pub(super) fn projection(code: u16) -> Option<Projection> {
    projection_of(DATASET.conversions.get(&code)?)
}

fn projection_of(conversion: &Conversion) -> Option<Projection> {
    let value = |name: &str, _| conversion.parameters.get(name).copied();
    Some(Projection::new(Method::named(&conversion.method)?, Parameters::by_name(value)))
}

/// The code that means what `stated` does: the one that it claims if that is true, or else one
/// with its datum and its definition.
pub(super) fn identify(stated: &System) -> Option<u16> {
    let is_it = |other: &System| other.is_defined_as(stated);
    let is_understood = matches!(stated.kind, Kind::Geographic | Kind::Projected(_));
    let is_true = |code: u16| system(code).is_none_or(|claimed| is_it(&claimed));
    if !is_understood || stated.code.is_some_and(is_true) {
        return stated.code;
    }
    let datum = stated.datum.code?;
    // EPSG has a datum of its own for each other meridian, and Esri names only the one at Greenwich.
    let is_shifted = stated.datum.meridian != 0.0 && !stated.is_geographic();
    let has_datum = |entry: &SystemEntry| match is_shifted {
        true => DATASET.datums.get(&entry.datum).is_some_and(|own| own.meridian != 0.0),
        false => entry.datum == datum,
    };
    // Those with a third axis are not what a map means.
    let is_candidate = |entry: &SystemEntry| {
        has_datum(entry) && !entry.is_withdrawn && entry.height_unit.is_none()
    };
    // A datum's own system has a code that is 2000 less. Otherwise the highest is the usual one.
    let own = datum.checked_sub(2000).and_then(|code| DATASET.systems.get_key_value(&code));
    let candidates = own.into_iter().chain(DATASET.systems.iter().rev());
    let candidates = candidates.filter(|(_, entry)| is_candidate(entry));
    candidates.filter_map(|(&code, entry)| listed(code, entry)).find(is_it)?.code
}
