//! Esri's `.bil`, `.bip`, `.bsq` and `.flt`: bare samples, and a `.hdr` of `KEY value` lines.

use glam::{DVec2, UVec2};

use crate::ByteOrder;
use crate::read::description::Description;
use crate::read::labels::Labels;
use crate::read::lattice::Lattice;
use crate::read::reader::{Contents, Evidence, Reader, Request, Role};
use crate::read::sample_layout::Number;
use crate::read::source::Source;
use crate::sidecars::Sidecar;
use crate::{Problem, limits};

const EXTENSIONS: &[&str] = &["bil", "bip", "bsq", "flt"];

pub const READER: Reader = Reader {
    name: "Esri .bil and .flt",
    extensions: EXTENSIONS,
    role: Role::Grid,
    sidecars: &[Sidecar::Header],
    recognise: |source, _| {
        let by_header = Labels::evidence(source, |labels| labels.text(&["ncols"]).is_some());
        by_header.or(source.has_extension(EXTENSIONS).then_some(Evidence::Extension))
    },
    open,
    picture: None,
};

fn open(source: &Source, _: &Request<'_>) -> Result<Contents, Problem> {
    let labels = Labels::of(source)?;
    let size = limits::file_size(labels.count(&["ncols"], None)?, labels.count(&["nrows"], None)?)?;
    let ((bands, note), start) = (labels.bands("nbands")?, labels.count(&["skipbytes"], Some(0))?);
    let nodata = labels.number(&["nodata", "nodata_value"])?;
    let word = |keys: &[&str]| labels.text(keys).unwrap_or_default().to_ascii_lowercase();

    // What the header leaves out follows from the file's length and name.
    let samples = size.as_u64vec2().element_product().saturating_mul(bands);
    let fitting = (source.length().saturating_sub(start) / samples).clamp(1, 8);
    let is_flt = source.extension == "flt";
    let bits = labels.count(&["nbits"], Some(if is_flt { 32 } else { 8 * fitting }))?;
    let number = match (word(&["pixeltype"]).chars().next(), bits) {
        (_, 1 | 2 | 4) => return Err(Problem::NeedsGdal(format!("its samples have {bits} bits"))),
        (Some('f'), 32 | 64) => Number::Float,
        (None, 32 | 64) if is_flt || labels.text(&["nbits"]).is_none() => Number::Float,
        (Some('s'), 8 | 16 | 32 | 64) => Number::Signed,
        (None, 8 | 16 | 32 | 64) if nodata.is_some_and(|nodata| nodata < 0.0) => Number::Signed,
        (Some('u') | None, 8 | 16 | 32 | 64) => Number::Unsigned,
        _ => return Err(labels.bad("nbits")),
    };
    let is_little = word(&["byteorder"]).starts_with(['i', 'l']);
    let order = if is_little { ByteOrder::Little } else { ByteOrder::Big };
    let mut lattice = Lattice::plain(&source.store, size.x, number, bits as usize, order);
    let own_bytes = lattice.row_bytes;
    let layout = Some(word(&["layout", "interleaving"])).filter(|it| !it.is_empty());
    let band_bytes = labels.count(&["bandrowbytes"], Some(0))?.max(own_bytes);
    let total_bytes = labels.count(&["totalrowbytes"], Some(0))?;
    lattice.start = start;
    (lattice.row_bytes, lattice.layout.channels) =
        match layout.as_deref().unwrap_or(&source.extension) {
            "bsq" => (own_bytes, 1),
            "bip" => (total_bytes.max(own_bytes * bands), bands as usize),
            _ => (total_bytes.max(band_bytes.saturating_mul(bands)), 1),
        };
    let mut description =
        Description { nodata, notes: note.into_iter().collect(), ..Description::default() };
    place(&labels, size, &mut description)?;
    let seems_metric = number != Number::Unsigned || nodata.is_some();
    Ok(Contents { seems_metric, ..Contents::new(size, description, lattice.checked(size)?) })
}

/// By the centre of the first sample, or as an ASCII grid is.
fn place(labels: &Labels, size: UVec2, description: &mut Description) -> Result<(), Problem> {
    let steps = (labels.number(&["xdim", "cellsize"])?, labels.number(&["ydim", "cellsize"])?);
    let (Some(dx), Some(dy)) = steps else { return Ok(()) };
    let from_corner =
        |key: &str, step: f64| Ok::<_, Problem>(labels.number(&[key])?.map(|it| it + step / 2.0));
    let west = labels.number(&["ulxmap", "xllcenter"])?.or(from_corner("xllcorner", dx)?);
    let south =
        labels.number(&["yllcenter"])?.or(from_corner("yllcorner", dy)?).unwrap_or_default();
    let north = labels.number(&["ulymap"])?.unwrap_or(south + dy * f64::from(size.y - 1));
    description.place_north_up(DVec2::new(west.unwrap_or_default(), north), DVec2::new(dx, dy));
    Ok(())
}
