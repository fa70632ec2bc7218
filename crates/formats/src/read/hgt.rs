//! SRTM tiles: big-endian 16-bit metres over one degree, placed by the file's name.

use std::io::Read;

use tarnfall_terrain::glam::DVec2;

use crate::{Problem, Raster};

const VOID: i16 = -32768;

pub(super) fn read(mut file: impl Read, bytes: u64, name: &str) -> Result<Raster, Problem> {
    let side = [1201, 3601].into_iter().find(|side: &u32| 2 * u64::from(*side).pow(2) == bytes);
    let side =
        side.ok_or_else(|| Problem::damaged(format!("{bytes} bytes is not an SRTM tile")))?;
    let mut data = vec![0; bytes as usize];
    file.read_exact(&mut data)?;
    let height = |pair: &[u8; 2]| match i16::from_be_bytes(*pair) {
        VOID => f32::NAN,
        metres => f32::from(metres),
    };
    let degrees: f64 = name.get(1..3).and_then(|digits| digits.parse().ok()).unwrap_or(0.0);
    let latitude = if name.starts_with(['s', 'S']) { -degrees } else { degrees } + 0.5;
    let cell = DVec2::new(111_320.0 * latitude.to_radians().cos(), 111_100.0) / f64::from(side - 1);
    Ok(Raster {
        columns: side,
        rows: side,
        values: data.as_chunks().0.iter().map(height).collect(),
        cell_size: Some(cell),
        metres_per_unit: Some(1.0),
        notes: Vec::new(),
    })
}
