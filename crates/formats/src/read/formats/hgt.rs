//! SRTM tiles: big-endian 16-bit metres over one degree, placed by the file's name.

use glam::{DVec2, UVec2};

use crate::ByteOrder;
use crate::geo::Crs;
use crate::read::description::Description;
use crate::read::lattice::Lattice;
use crate::read::reader::{Contents, Evidence, Reader, Request, Role};
use crate::read::sample_layout::Number;
use crate::read::source::Source;
use crate::{Georeference, Problem};

const VOID: i16 = i16::MIN;
/// Three arc-seconds, one, one with half the columns as used north of 50°, two, and a half.
const SIZES: [UVec2; 5] = [
    UVec2::splat(1201),
    UVec2::splat(3601),
    UVec2::new(1801, 3601),
    UVec2::splat(1801),
    UVec2::splat(7201),
];

pub const READER: Reader = Reader {
    name: "SRTM .hgt",
    extensions: &["hgt"],
    role: Role::Grid,
    sidecars: &[],
    recognise: |source, _| {
        let evidence = size_of(source.length()).map_or(Evidence::Extension, |_| Evidence::Name);
        (source.extension == "hgt").then_some(evidence)
    },
    open,
    picture: None,
};

fn size_of(bytes: u64) -> Option<UVec2> {
    SIZES.into_iter().find(|size| 2 * u64::from(size.element_product()) == bytes)
}

fn open(source: &Source, _: &Request<'_>) -> Result<Contents, Problem> {
    let size = size_of(source.length()).ok_or_else(|| {
        Problem::damaged(format!(
            "it has {} bytes, and an SRTM tile has 2884802 or 25934402",
            source.length()
        ))
    })?;
    let mut description = Description { nodata: Some(VOID.into()), ..Description::default() };
    let corner = source.entry.name().as_bytes().windows(7).find_map(south_west_corner);
    let step = 1.0 / (size - 1).as_dvec2();
    if let Some(corner) = corner {
        description.place_north_up(corner + DVec2::Y, step);
        description.crs = Some(Crs::wgs84());
    } else {
        let note = "its name does not place it as N42E001.hgt would, so its cells are those of the equator";
        description.notes.push(format!("{note}; rename it or give --cell-size"));
        let at_equator = Georeference::north_up(DVec2::Y, step, Crs::wgs84());
        description.place_north_up(DVec2::ZERO, at_equator.cell_size(size));
    }
    let lattice = Lattice::plain(&source.store, size.x, Number::Signed, 16, ByteOrder::Big);
    Ok(Contents::new(size, description, lattice))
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
