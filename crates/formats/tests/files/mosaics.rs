//! Folders of tiles.

use std::io::Write;

use glam::{DVec2, UVec2, dvec2, uvec2};
use tarnfall_formats::{HeightSource, Problem, stream_heights};

use super::streams::{LARGE, are_same, grid, hills, read_both_ways};
use super::tiff_maker::*;
use super::*;

fn tile_at(corner: UVec2, size: UVec2) -> TiffPlan {
    let plan = TiffPlan::new(size);
    TiffPlan { corner: plan.corner + corner.as_dvec2() * dvec2(10.0, -10.0), ..plan }
}

fn opened(folder: &Path) -> Result<Raster, String> {
    read_heights(folder, &Default::default(), &|_| {}).map_err(|error| error.to_string())
}

#[test]
fn srtm_tiles_share_their_edges_and_a_missing_one_is_no_data() {
    let folder = tempfile::tempdir().unwrap();
    let tiles = [("N00W001.hgt", [0, 0]), ("n00e000.HGT", [1, 0]), ("S01W001.hgt.gz", [0, 1])];
    for (name, place) in tiles {
        // Voids on the shared edges, which the neighbour fills, and one inside.
        let height = |at: UVec2| match at.to_array() {
            [1200, 5] | [0, 9] | [7, 7] => f32::from(i16::MIN),
            _ => hills(at + UVec2::from(place) * 1200),
        };
        let heights = grid(UVec2::splat(1201), height);
        let bytes =
            Vec::from_iter(heights.iter().flat_map(|&height| (height as i16).to_be_bytes()));
        let mut file = std::fs::File::create(folder.path().join(name)).unwrap();
        match name.ends_with("gz") {
            true => flate2::write::GzEncoder::new(file, Default::default()).write_all(&bytes),
            false => file.write_all(&bytes),
        }
        .unwrap();
    }
    std::fs::write(folder.path().join("README.txt"), "tiles").unwrap();
    let raster = read_both_ways(folder.path());
    let expected = grid(UVec2::splat(2401), |at| match at.to_array() {
        [1201..=2400, 1201..=2400] | [7 | 1207, 7] | [7, 1207] => f32::NAN,
        [0, 9 | 1209] | [2400, 5] | [1200, 1205] => f32::NAN,
        _ => hills(at),
    });
    assert!(are_same(&raster.values, &expected));
    assert!(raster.notes[0].contains("3 files") && raster.notes[0].contains("no-data"));
    let place = raster.georeference.unwrap();
    assert!(place.map_position(DVec2::splat(1200.0)).abs_diff_eq(DVec2::ZERO, 1e-9));
}

#[test]
fn tiffs_that_abut_or_overlap_give_the_grid_that_they_were_cut_from() {
    let folder = tempfile::tempdir().unwrap();
    let (whole, tiles) = (folder.path().join("whole.tif"), folder.path().join("tiles"));
    std::fs::create_dir(&tiles).unwrap();
    TiffPlan::new(LARGE).write(&whole, hills);
    let cuts = [[4099, 0, 1, 1100], [0, 500, 2000, 600], [0, 0, 2000, 500], [1994, 0, 2105, 1100]];
    for (index, [x, y, columns, rows]) in cuts.into_iter().enumerate() {
        let plan = TiffPlan { compression: ZSTD, ..tile_at(uvec2(x, y), uvec2(columns, rows)) };
        let has_collar = |at: UVec2| index == 3 && at.x < 3;
        let height = |at| if has_collar(at) { f32::MAX } else { hills(at + uvec2(x, y)) };
        plan.write(&tiles.join(format!("{index}.tif")), height);
    }
    let mosaic = read_both_ways(&tiles);
    assert_eq!(mosaic.notes, ["reading 4 files as one terrain"]);
    assert_eq!(mosaic.georeference, open(&whole).georeference);
    assert!(mosaic.values == open(&whole).values);
}

#[test]
fn a_tile_that_does_not_fit_is_named_with_the_reason() {
    let folder = tempfile::tempdir().unwrap();
    assert_refused(opened(folder.path()), &["no height file"]);
    let size = UVec2::splat(20);
    let (first, next) = (tile_at(UVec2::ZERO, size), tile_at(uvec2(20, 0), size));
    first.write(&folder.path().join("a.tif"), hills);
    for (plan, words) in
        [(TiffPlan { epsg: 32_634, ..next }, "coordinate system"), (first, "same place")]
    {
        plan.write(&folder.path().join("b.tif"), hills);
        assert_refused(opened(folder.path()), &["b.tif: ", words, "a.tif"]);
    }
    TiffPlan { corner: dvec2(1e30, 4e6), ..next }.write(&folder.path().join("b.tif"), hills);
    assert_refused(opened(folder.path()), &["out of range"]);
    std::fs::write(folder.path().join("b.tif"), "<html>").unwrap();
    assert_refused(opened(folder.path()), &["b.tif", "web page"]);
}

#[test]
fn a_mosaic_too_large_to_hold_still_streams() {
    let folder = tempfile::tempdir().unwrap();
    tile_at(UVec2::ZERO, uvec2(2, 2)).write(&folder.path().join("a.tif"), hills);
    tile_at(uvec2(16_384, 16_383), uvec2(2, 2)).write(&folder.path().join("b.tif"), hills);
    let refusal = read_heights(folder.path(), &Default::default(), &|_| {}).unwrap_err();
    assert!(matches!(refusal.problem, Problem::TooLarge { columns: 16_386, rows: 16_385 }));
    let mut stream = stream_heights(folder.path(), &Default::default()).unwrap();
    assert_eq!((stream.columns, stream.rows), (16_386, 16_385));
    stream.flip_rows();
    assert!(stream.next_rows(1).unwrap().unwrap().ends_with(&[7.0, 11.0]));
}

/// A plane over the map, which bilinear resampling keeps.
fn slope(map: DVec2) -> f32 {
    (0.1 * (map.x - 5e5) - 0.2 * (map.y - 4e6)) as f32
}

#[test]
fn tiles_of_other_spacings_are_resampled_and_show_no_seam() {
    let folder = tempfile::tempdir().unwrap();
    let fine = tile_at(uvec2(0, 30), uvec2(60, 30));
    let coarse = |x| TiffPlan { step: dvec2(15.0, 10.0), ..tile_at(uvec2(x, 0), uvec2(20, 30)) };
    for (name, plan) in [("a.tif", coarse(0)), ("b.tif", coarse(30)), ("c.tif", fine)] {
        let map = |at: UVec2| plan.corner + (at.as_dvec2() + 0.5) * plan.step * dvec2(1.0, -1.0);
        plan.write(&folder.path().join(name), |at| slope(map(at)));
    }
    let raster = read_both_ways(folder.path());
    assert_eq!((raster.columns, raster.rows), (60, 60));
    assert!(raster.notes[0].contains("resampling 2"), "{:?}", raster.notes);
    let place = raster.georeference.as_ref().unwrap();
    let expected = grid(uvec2(60, 60), |at| slope(place.map_position(at.as_dvec2())));
    for (index, (found, expected)) in raster.values.iter().zip(expected).enumerate() {
        // The outermost columns lie past the coarse tiles' samples.
        let tolerance = if [0, 59].contains(&(index % 60)) { 0.26 } else { 1e-3 };
        assert!((found - expected).abs() < tolerance, "{found} is not {expected} at {index}");
    }
}

fn ascii_tile(west: f64, cell: f64, first: u32) -> String {
    let [a, b, c, d] = [0, 1, 2, 3].map(|step| first + step);
    format!("ncols 2\nnrows 2\nxllcorner {west}\nyllcorner 10\ncellsize {cell}\n{a} {b}\n{c} {d}\n")
}

#[test]
fn zips_and_folders_of_zips_join_their_tiles_and_leave_their_extras() {
    let (west, east) = (ascii_tile(5e5, 10.0, 1), ascii_tile(500_020.0, 10.0, 5));
    let [coded, spelt] = ["EPSG:26911", "Projection UTM\nZone 11\nDatum NAD83\nUnits METERS"];
    let extras = [
        ("preview.png", "x"),
        ("b.num", "x"),
        ("b_num.tif", "x"),
        ("index.csv", &"1,2,3\n".repeat(5)),
    ];
    let first = zipped(&[("Data/A.ASC", &*west), ("Data/a.prj", coded)]);
    let second = zipped(&[&[("b.asc", &*east), ("b.prj", spelt)], &extras[..]].concat());
    let folder = folder_with(&[("a.zip", &first), ("b.zip", &second)]);
    let nested = read("all.zip", zipped(&[("a.zip", &first), ("b.zip", &second)])).unwrap();
    for raster in [read_both_ways(folder.path()), nested] {
        assert_eq!(raster.values, [1.0, 2.0, 5.0, 6.0, 3.0, 4.0, 7.0, 8.0]);
        assert_eq!(raster.georeference.unwrap().epsg(), Some(26_911));
    }
    std::fs::write(folder.path().join("c.zip"), "<html>Sign in").unwrap();
    assert_refused(opened(folder.path()), &["c.zip", "web page"]);
}

#[test]
fn tiles_join_across_the_180th_meridian() {
    let [west, east] = [ascii_tile(179.0, 0.5, 1), ascii_tile(-180.0, 0.5, 5)];
    let folder = folder_with(&[("a.asc", &*east), ("b.asc", &*west), ("a.prj", "EPSG:4326")]);
    let raster = open(folder.path());
    assert_eq!(raster.values, [1.0, 2.0, 5.0, 6.0, 3.0, 4.0, 7.0, 8.0]);
    assert!(raster.notes.iter().any(|note| note.contains("b.asc names no coordinate system")));
}

#[test]
fn tiles_are_placed_by_their_names_either_way_up_and_may_share_edges() {
    for (is_from_south, overlap) in [(false, 0), (true, 0), (false, 1), (true, 1)] {
        let folder = tempfile::tempdir().unwrap();
        for (x, y) in [(0, 0), (1, 0), (2, 0), (0, 1), (1, 1), (2, 1)] {
            let level =
                |column, row| image::Luma([hills(uvec2(16 * x + column, 12 * y + row)) as u16]);
            let name = format!("land_X{x:02}_Y{:02}.png", if is_from_south { 1 - y } else { y });
            let tile = image::ImageBuffer::from_fn(16 + overlap, 12 + overlap, level);
            tile.save(folder.path().join(name)).unwrap();
        }
        assert_eq!(read_both_ways(folder.path()).values, grid(uvec2(48, 24) + overlap, hills));
    }
}

#[test]
fn a_stray_tile_far_away_is_named_before_its_empty_ground_is_read() {
    let (folder, size) = (tempfile::tempdir().unwrap(), UVec2::splat(16));
    for (name, corner) in [("a.tif", [0, 0]), ("stray.tif", [40_000; 2]), ("z.tif", [16, 0])] {
        tile_at(corner.into(), size).write(&folder.path().join(name), hills);
    }
    let refusal = stream_heights(folder.path(), &Default::default()).err().unwrap().to_string();
    assert!(refusal.contains("stray.tif") && refusal.contains("--crop"), "{refusal}");
}

#[test]
fn pieces_hold_what_the_whole_span_does_there() {
    let (folder, size) = (tempfile::tempdir().unwrap(), uvec2(40, 24));
    for (name, corner) in [("a.tif", [0, 0]), ("b.tif", [30, 10]), ("c.tif", [2100, 2050])] {
        tile_at(corner.into(), size)
            .write(&folder.path().join(name), |at| hills(at + UVec2::from(corner)));
    }
    let source = HeightSource::open(folder.path(), &Default::default(), &|_| {}).unwrap();
    assert!(source.is_sparse());
    let (sparse, mut whole) = (source.read_pieces().unwrap(), opened(folder.path()).unwrap());
    let (values, columns) = (std::mem::take(&mut whole.values), whole.columns as usize);
    assert_eq!((&sparse.span, sparse.pieces.len()), (&whole, 3));
    for piece in &sparse.pieces {
        let corner = piece.window().origin.as_usizevec2();
        for (row, found) in (corner.y..).zip(piece.texels().chunks(40)) {
            assert_eq!(found, &values[row * columns + corner.x..][..40]);
        }
    }
}
