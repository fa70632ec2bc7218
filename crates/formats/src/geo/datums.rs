//! EPSG's datums and ellipsoids, and the shifts from them to WGS 84.

use glam::DVec2;

use super::epsg::{DATASET, ShiftEntry};
use super::system::{Datum, Ellipsoid, Shift};
use super::units::plain;

/// What ArcInfo, ENVI and PROJ call some, as [`plain`] leaves it. The first spares loading the
/// dataset for most files.
const SHORT_NAMES: [(u16, &str); 12] = [
    (6326, "wgs84 wgs1984 dwgs1984 wge"),
    (6269, "nad83 northamerica1983 nar narc"),
    (6267, "nad27 northamerica1927 nas nasc"),
    (6322, "wgs72"),
    (6230, "ed50 eur eurm european1950"),
    (6258, "etrs89 euref89"),
    (6277, "osgb36 ogbm ordnancesurveyofgreatbritain36"),
    (6283, "gda94 geocentricdatumofaustralia1994"),
    (6272, "nzgd49"),
    (6301, "tokyomean toym"),
    (6314, "potsdam"),
    (6312, "hermannskogel"),
];
/// The usual datums that are within two metres of WGS 84: itself, NAD83, ETRS89 and GDA94.
const UNSHIFTED: [u16; 4] = [6326, 6269, 6258, 6283];

pub(super) fn named(name: &str) -> Option<Datum> {
    let short = plain(name);
    let listed = SHORT_NAMES.iter().find(|it| it.1.split(' ').any(|known| known == short));
    let registered = || {
        let name = name.replace('+', "plus");
        // Esri's names begin with `D_`.
        let spellings = [plain(&name), plain(name.strip_prefix("D_").unwrap_or(&name))];
        let matches = DATASET.datums.iter().filter_map(|(&code, datum)| {
            let place = datum.names.iter().position(|known| spellings.contains(known))?;
            Some((datum.is_withdrawn, place, code))
        });
        matches.min().map(|(.., code)| code)
    };
    numbered(listed.map(|it| it.0).or_else(registered)?)
}

pub(super) fn numbered(code: u16) -> Option<Datum> {
    if Some(code) == Datum::WGS84.code {
        return Some(Datum::WGS84);
    }
    let entry = DATASET.datums.get(&code)?;
    Some(Datum {
        code: Some(code),
        meridian: entry.meridian,
        ..Datum::on(ellipsoid(entry.ellipsoid)?)
    })
}

pub(super) fn ellipsoid(code: u16) -> Option<Ellipsoid> {
    let &[radius, inverse_flattening] = DATASET.ellipsoids.get(&code)?;
    Some(Ellipsoid::of_inverse(radius, inverse_flattening))
}

/// From three numbers or seven.
pub(super) fn shift_of(numbers: &[f64]) -> Option<Shift> {
    let padded = std::array::from_fn(|index| numbers.get(index).copied().unwrap_or_default());
    matches!(numbers.len(), 3 | 7).then_some(padded)
}

/// The one that the file states, or else EPSG's most accurate at (longitude, latitude) among those
/// that need no correction grid. `None` if none is known.
pub(super) fn shift_at(datum: &Datum, place: DVec2) -> Option<Shift> {
    let is_modern = datum.ellipsoid.is_same(Ellipsoid::WGS84);
    let registered = || {
        let code = datum.code.filter(|code| !UNSHIFTED.contains(code))?;
        best_registered(code, place)
    };
    datum.shift.or_else(registered).or(is_modern.then_some([0.0; 7]))
}

fn best_registered(code: u16, place: DVec2) -> Option<Shift> {
    // Those that serve the place come first, by accuracy and then the most local. Elsewhere the
    // one for the widest area is least wrong.
    let rank = |shift: &ShiftEntry| {
        let [west, south, east, north] = shift.area;
        let width = if west <= east { east - west } else { east - west + 360.0 };
        let size = width * (north - south);
        let serves =
            (place.x - west).rem_euclid(360.0) <= width && (south..=north).contains(&place.y);
        if serves { [0.0, shift.accuracy, size] } else { [1.0, -size, shift.accuracy] }
    };
    let shifts = DATASET.datums.get(&code)?.shifts.iter();
    let best = shifts.reduce(|best, next| if rank(next) < rank(best) { next } else { best })?;
    Some(best.numbers)
}
