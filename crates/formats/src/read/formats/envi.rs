//! ENVI: bare samples, and a `.hdr` of `key = value` lines.

use glam::{DAffine2, DMat2, DVec2};

use crate::ByteOrder;
use crate::geo::{Crs, metres_in};
use crate::read::description::Description;
use crate::read::labels::Labels;
use crate::read::lattice::Lattice;
use crate::read::reader::{Contents, Reader, Request, Role};
use crate::read::sample_layout::Number;
use crate::read::source::Source;
use crate::sidecars::Sidecar;
use crate::{Problem, limits};

pub const READER: Reader = Reader {
    name: "ENVI",
    extensions: &["envi"],
    role: Role::Grid,
    sidecars: &[Sidecar::Header],
    recognise: |source, _| Labels::evidence(source, |labels| labels.is_envi),
    open,
    picture: None,
};

fn open(source: &Source, _: &Request<'_>) -> Result<Contents, Problem> {
    let labels = Labels::of(source)?;
    let size =
        limits::file_size(labels.count(&["samples"], None)?, labels.count(&["lines"], None)?)?;
    let (number, bits) = match labels.count(&["data type"], None)? {
        1 => (Number::Unsigned, 8),
        2 => (Number::Signed, 16),
        3 => (Number::Signed, 32),
        4 => (Number::Float, 32),
        5 => (Number::Float, 64),
        12 => (Number::Unsigned, 16),
        13 => (Number::Unsigned, 32),
        14 => (Number::Signed, 64),
        15 => (Number::Unsigned, 64),
        _ => return Err(labels.bad("data type")),
    };
    let is_big = labels.count(&["byte order"], Some(0))? == 1;
    let order = if is_big { ByteOrder::Big } else { ByteOrder::Little };
    let mut lattice = Lattice::plain(&source.store, size.x, number, bits, order);
    lattice.start = labels.count(&["header offset"], Some(0))?;
    let (bands, note) = labels.bands("bands")?;
    match &*labels.text(&["interleave"]).unwrap_or("bsq").to_ascii_lowercase() {
        "bsq" => {}
        "bil" => lattice.row_bytes *= bands,
        "bip" => {
            (lattice.row_bytes, lattice.layout.channels) =
                (lattice.row_bytes * bands, bands as usize)
        }
        _ => return Err(labels.bad("interleave")),
    }
    let first_of = |key: &str| labels.text(&[key])?.split(',').next()?.trim().parse().ok();
    let mut description = Description {
        nodata: labels.number(&["data ignore value"])?,
        scale: first_of("data gain values"),
        offset: first_of("data offset values"),
        notes: note.into_iter().collect(),
        ..Description::default()
    };
    place(&labels, &mut description)?;
    let seems_metric = number != Number::Unsigned || description.nodata.is_some();
    Ok(Contents { seems_metric, ..Contents::new(size, description, lattice.checked(size)?) })
}

/// `map info` has the projection, a pixel counted from 1, its map position and the steps. UTM goes
/// on with a zone and a hemisphere, and then comes the datum.
fn place(labels: &Labels, description: &mut Description) -> Result<(), Problem> {
    let Some(text) = labels.text(&["map info"]) else { return Ok(()) };
    let (named, fields): (Vec<_>, Vec<_>) =
        text.split(',').map(str::trim).partition(|it| it.contains('='));
    let option = |key: &str| {
        let mut pairs = named.iter().filter_map(|it| it.split_once('='));
        pairs.find(|pair| pair.0.trim().eq_ignore_ascii_case(key)).map(|pair| pair.1.trim())
    };
    let numbers = Vec::from_iter(fields.iter().skip(1).map_while(|it| it.parse::<f64>().ok()));
    let [column, row, east, north, dx, dy, ..] = numbers[..] else {
        return Err(labels.bad("map info"));
    };
    let turn = option("rotation").and_then(|it| it.parse::<f64>().ok()).unwrap_or_default();
    let (sine, cosine) = turn.to_radians().sin_cos();
    // As GDAL reads it, half a turn means only that the rows run from the south.
    let axes = match turn.abs() == 180.0 {
        true => [dx, 0.0, 0.0, dy],
        false => [cosine * dx, sine * dy, sine * dx, -cosine * dy],
    };
    let corner = DVec2::new(east - (column - 1.0) * dx, north + (row - 1.0) * dy);
    description
        .place_corners(DAffine2::from_mat2_translation(DMat2::from_cols_array(&axes), corner));

    let wkt = labels.text(&["coordinate system string"]).unwrap_or_default();
    description.set_system(wkt, &labels.file_name);
    let metres = option("units").and_then(metres_in).unwrap_or(1.0);
    let word = |index: usize| fields.get(index).copied().unwrap_or_default();
    let listed = || match &*word(0).to_ascii_lowercase() {
        "utm" => {
            let sign = if word(8).eq_ignore_ascii_case("south") { -1 } else { 1 };
            Some(Crs::on_datum(
                word(9),
                Some(sign * i32::from(word(7).parse::<u8>().ok()?)),
                metres,
            ))
        }
        "geographic lat/lon" => Some(Crs::on_datum(word(7), None, 1.0)),
        "arbitrary" => None,
        other => Some(Crs::unknown(format!("ENVI's projection {}", other.escape_debug()), metres)),
    };
    description.crs = description.crs.take().or_else(listed);
    Ok(())
}
