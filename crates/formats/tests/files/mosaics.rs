//! Folders of tiles.

use std::io::Write;

use glam::{DVec2, UVec2, dvec2, uvec2};
use tarnfall_formats::{Problem, stream_heights};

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
        let bytes = Vec::from_iter(heights.iter().flat_map(|&it| (it as i16).to_be_bytes()));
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
    assert_refused(opened(folder.path()), &["no .hgt or GeoTIFF"]);
    let size = UVec2::splat(20);
    let (first, next) = (tile_at(UVec2::ZERO, size), tile_at(uvec2(20, 0), size));
    first.write(&folder.path().join("a.tif"), hills);
    for (plan, words) in [
        (TiffPlan { step: dvec2(10.0, 30.0), ..next }, "10 × 30, differs from the 10 × 10"),
        (TiffPlan { corner: next.corner + 5.0, ..next }, "fall between"),
        (TiffPlan { epsg: 32_634, ..next }, "coordinate system"),
        (first, "same place"),
    ] {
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
