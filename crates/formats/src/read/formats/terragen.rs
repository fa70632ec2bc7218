//! Terragen's `.ter`: a few tagged numbers, then 16-bit heights from the south-west.

use glam::DVec2;

use crate::ByteOrder;
use crate::geo::Crs;
use crate::read::description::Description;
use crate::read::lattice::Lattice;
use crate::read::reader::{Contents, Evidence, Reader, Request, Role};
use crate::read::sample_layout::Number;
use crate::read::source::Source;
use crate::{Problem, limits};

const SIGNATURE: &[u8] = b"TERRAGENTERRAIN ";
/// Metres in a unit along each axis, unless the file says.
const USUAL_SCALE: f64 = 30.0;

pub const READER: Reader = Reader {
    name: "Terragen",
    extensions: &["ter"],
    role: Role::Grid,
    sidecars: &[],
    recognise: |source, _| source.head.starts_with(SIGNATURE).then_some(Evidence::Signature),
    open,
    picture: None,
};

fn open(source: &Source, _: &Request<'_>) -> Result<Contents, Problem> {
    let short = |low: u8, high: u8| u64::from(u16::from_le_bytes([low, high]));
    let (mut side, mut points, mut scale) = (0, [None; 2], [USUAL_SCALE; 3]);
    let all = source.head[SIGNATURE.len()..].as_chunks::<4>().0;
    let mut words = all;
    let [stretch, base] = loop {
        let used;
        match *words {
            [tag, [a, b, c, d], ..] if &tag == b"ALTW" => {
                break [[a, b], [c, d]].map(|it| f64::from(i16::from_le_bytes(it)));
            }
            [tag, x, y, z, ..] if &tag == b"SCAL" => {
                (scale, used) = ([x, y, z].map(|it| f32::from_le_bytes(it).into()), 4)
            }
            [tag, [low, high, ..], ..] => {
                match &tag {
                    b"SIZE" => side = short(low, high) + 1,
                    b"XPTS" => points[0] = Some(short(low, high)),
                    b"YPTS" => points[1] = Some(short(low, high)),
                    b"CRAD" | b"CRVM" => {}
                    _ => return Err(Problem::damaged("its header has an unknown tag")),
                }
                used = 2;
            }
            _ => return Err(Problem::damaged("its header ends before its heights")),
        }
        words = &words[used..];
    };
    if !scale.iter().all(|metres| (1e-6..1e9).contains(metres)) {
        return Err(Problem::damaged("its scale is not above 0"));
    }
    let size = limits::file_size(points[0].unwrap_or(side), points[1].unwrap_or(side))?;
    let mut lattice = Lattice::plain(&source.store, size.x, Number::Signed, 16, ByteOrder::Little);
    lattice.start = (SIGNATURE.len() + 4 * (all.len() - words.len() + 2)) as u64;
    let mut description = Description {
        crs: Some(Crs::local(1.0)),
        scale: Some(stretch / 65_536.0 * scale[2]),
        offset: Some(base * scale[2]),
        metres_per_unit: Some(1.0),
        ..Description::default()
    };
    // A negative step runs north.
    description.place_north_up(DVec2::ZERO, DVec2::new(scale[0], -scale[1]));
    Ok(Contents::new(size, description, lattice.checked(size)?))
}
