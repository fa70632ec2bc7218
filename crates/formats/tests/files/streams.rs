//! Heights read in bands.

use glam::{UVec2, uvec2};
use tarnfall_formats::{HeightStream, Problem, stream_heights};

use super::tiff_maker::*;
use super::*;

/// More samples than a stream decodes at once.
pub const LARGE: UVec2 = uvec2(4100, 1100);

/// Distinct from its neighbours, except on a plain that packs into runs.
pub fn hills(at: UVec2) -> f32 {
    if at.x % 1000 > 700 { 0.0 } else { (at.x * 3 + at.y * 7 + at.x * at.y % 5) as f32 }
}

pub fn grid(size: UVec2, height: impl Fn(UVec2) -> f32) -> Vec<f32> {
    (0..size.element_product()).map(|index| height(uvec2(index % size.x, index / size.x))).collect()
}

pub fn are_same(first: &[f32], second: &[f32]) -> bool {
    let is_same = |(a, b): (&f32, &f32)| a == b || (a.is_nan() && b.is_nan());
    first.len() == second.len() && first.iter().zip(second).all(is_same)
}

fn drained(stream: &mut HeightStream, count: u32) -> Vec<f32> {
    let (mut values, columns) = (Vec::new(), stream.columns as usize);
    while let Some(band) = stream.next_rows(count).unwrap() {
        let left = stream.rows as usize * columns - values.len();
        assert_eq!(band.len(), left.min(count as usize * columns));
        values.extend(band);
    }
    values
}

/// Reads `path` whole and in bands, both ways up, and checks that all agree.
#[track_caller]
pub fn read_both_ways(path: &Path) -> Raster {
    let (raster, mut stream) = (open(path), stream_heights(path, &Default::default()).unwrap());
    assert_eq!((stream.columns, stream.rows), (raster.columns, raster.rows));
    assert_eq!((&stream.georeference, &stream.notes), (&raster.georeference, &raster.notes));
    assert_eq!((stream.cell_size(), stream.placement), (raster.cell_size(), raster.placement));
    assert_eq!(stream.metres_per_unit, raster.metres_per_unit);
    assert_eq!(stream.nodata.map(f64::to_bits), raster.nodata.map(f64::to_bits));
    let extreme = |pick| raster.values.iter().copied().fold(f32::NAN, pick);
    let picks: [fn(f32, f32) -> f32; 2] = [f32::min, f32::max];
    assert_eq!([*stream.range.start(), *stream.range.end()], picks.map(extreme));
    assert!(are_same(&drained(&mut stream, 7), &raster.values), "{path:?}");

    let mut flipped = raster.clone();
    flipped.flip_rows();
    stream.flip_rows();
    assert!(stream.next_rows(1).unwrap().is_some());
    stream.rewind();
    assert!(are_same(&drained(&mut stream, 300), &flipped.values), "{path:?} flipped");
    raster
}

#[test]
fn every_tiff_that_gdal_wrote_streams_as_it_reads() {
    let paths = fixture("").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let tiffs = paths.filter(|path| path.extension().unwrap() == "tif");
    assert_eq!(tiffs.inspect(|path| drop(read_both_ways(path))).count(), 20);
}

#[test]
fn bands_may_end_anywhere_in_a_strip_or_tile_of_any_compression() {
    let folder = tempfile::tempdir().unwrap();
    let (path, expected) = (folder.path().join("a.tif"), grid(LARGE, hills));
    let whole = [PLAIN, LZW, DEFLATE, PACK_BITS, ZSTD].map(|compression| (compression, LARGE));
    let parted = [(LZW, uvec2(LARGE.x, 3)), (PLAIN, uvec2(48, 80)), (DEFLATE, uvec2(272, 400))];
    for (compression, chunk) in whole.into_iter().chain(parted) {
        let plan = TiffPlan { compression, chunk, ..TiffPlan::new(LARGE) };
        plan.write(&path, hills);
        assert!(read_both_ways(&path).values == expected, "{plan:?}");
    }
}

#[test]
fn a_tiff_stored_from_the_south_east_streams_from_the_north_west() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.tif");
    let matrix = [[-10.0, 0.0, 0.0, 5e5], [0.0, 10.0, 0.0, 4e6], [0.0; 4], [0.0, 0.0, 0.0, 1.0]];
    let fields = vec![Field::doubles(33_550, &[]), Field::doubles(34_264, matrix.as_flattened())];
    TiffPlan::new(LARGE).write_with(&path, fields, hills);
    assert!(read_both_ways(&path).values == grid(LARGE, |at| hills(LARGE - 1 - at)));
}

#[test]
fn headerless_files_stream_with_the_same_guesses() {
    let folder = tempfile::tempdir().unwrap();
    let heights = grid(UVec2::splat(2100), |at| hills(at) - 900.0);
    let signed = heights.iter().flat_map(|&height| (height as i16).to_be_bytes()).collect();
    let floats = heights.iter().flat_map(|height| height.to_le_bytes()).collect();
    let files: [(_, Vec<u8>, _); 2] =
        [("a.r16", signed, "i16 --raw-endian big"), ("a.raw", floats, "f32`; ")];
    for (name, bytes, guess) in files {
        std::fs::write(folder.path().join(name), bytes).unwrap();
        let raster = read_both_ways(&folder.path().join(name));
        assert!(raster.values == heights && raster.notes[0].contains(guess), "{:?}", raster.notes);
    }
}

#[test]
fn undeclared_no_data_is_judged_by_the_whole_grid_and_not_by_each_band() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.tif");
    for (last, is_void) in [(5.0, true), (-9000.0, false), (-20_000.0, false)] {
        TiffPlan::new(LARGE).write(&path, |at| match at.to_array() {
            [0, 0] => -9999.0,
            [1, 0] => f32::MIN,
            _ if at.y == LARGE.y - 1 => last,
            _ => hills(at),
        });
        let raster = read_both_ways(&path);
        assert_eq!([raster.values[0].is_nan(), raster.values[1].is_nan()], [is_void, true]);
    }
}

#[test]
fn other_formats_stream_from_memory() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.asc"), grids::GRID).unwrap();
    assert_eq!(read_both_ways(&folder.path().join("a.asc")).values.len(), 6);
}

#[test]
fn a_file_that_is_cut_short_later_gives_an_error_that_names_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.tif");
    TiffPlan::new(uvec2(50, 40)).write(&path, hills);
    let mut stream = stream_heights(&path, &Default::default()).unwrap();
    std::fs::File::options().write(true).open(&path).unwrap().set_len(1000).unwrap();
    let error = stream.next_rows(40).unwrap_err();
    assert!(matches!(error.problem, Problem::Damaged(_)) && error.path == path, "{error}");
}

#[test]
#[ignore = "needs TARNFALL_SAMPLES"]
fn real_files_stream_as_they_read() {
    let data = Path::new(&std::env::var_os("TARNFALL_SAMPLES").unwrap()).join("data");
    let is_streamed = |path: &std::path::PathBuf| {
        ["tif", "tiff", "hgt", "r16", "r32"].iter().any(|it| path.extension().unwrap() == *it)
    };
    let paths = data.read_dir().unwrap().map(|entry| entry.unwrap().path()).filter(is_streamed);
    assert!(paths.inspect(|path| drop(read_both_ways(path))).count() >= 9);
}
