//! SRTM tiles: big-endian 16-bit metres over one degree, placed by the file's name.

use glam::{DVec2, UVec2};

use super::dataset::{Contents, Samples};
use super::raw;
use super::source::Source;
use crate::geo::Crs;
use crate::{Georeference, Problem, Raster};

const VOID: i16 = i16::MIN;
/// Three arc-seconds, one, and one with half the columns as used north of 50°.
const SIZES: [UVec2; 3] = [UVec2::splat(1201), UVec2::splat(3601), UVec2::new(1801, 3601)];

pub(super) fn size_of(bytes: u64) -> Option<UVec2> {
    SIZES.into_iter().find(|size| 2 * u64::from(size.element_product()) == bytes)
}

pub(super) fn open(source: Source<'_>) -> Result<Contents, Problem> {
    let size = size_of(source.length).ok_or_else(|| {
        Problem::damaged(format!(
            "it has {} bytes, and an SRTM tile has 2884802 or 25934402",
            source.length
        ))
    })?;
    let corner = source.name.as_bytes().windows(7).find_map(south_west_corner);
    let rows = raw::Rows::big_endian_i16(source.into_store()?, size, VOID);
    let mut raster = Raster::new(size, Vec::new());
    if corner.is_none() {
        let note = "its name does not place it as N42E001.hgt would, so its cells are those of the equator";
        raster.notes.push(format!("{note}; rename it or give --cell-size"));
    }
    let first = corner.unwrap_or_default() + DVec2::Y;
    let place = Georeference::north_up(first, 1.0 / (size - 1).as_dvec2(), Crs::wgs84());
    raster.georeference = Some(match corner {
        Some(_) => place,
        None => Georeference::north_up(DVec2::ZERO, place.cell_size(size), Crs::unknown()),
    });
    raster.nodata = Some(VOID.into());
    Ok(Contents::new(raster, Samples::Raw(rows)))
}

/// Longitude and latitude from a name such as `N42E001`.
fn south_west_corner(name: &[u8]) -> Option<DVec2> {
    let degrees = |text: &[u8], [positive, negative]: [u8; 2], most: u8| {
        let number =
            f64::from(str::from_utf8(&text[1..]).ok()?.parse().ok().filter(|&it: &u8| it <= most)?);
        let side = text[0].to_ascii_uppercase();
        (side == positive).then_some(number).or((side == negative).then_some(-number))
    };
    Some(DVec2::new(degrees(&name[3..], *b"EW", 180)?, degrees(&name[..3], *b"NS", 90)?))
}
