//! Point clouds, as the las crate writes them.

use std::io::Cursor;

use glam::{DVec2, DVec3, dvec2};
use las::point::{Classification, Format};
use las::{Builder, Point, Transform, Vector, Vlr, Writer};
use tarnfall_formats::{Crop, Raster, ReadOptions, read_heights};

use crate::{read, read_with};

const CORNER: DVec2 = dvec2(500_000.0, 5_000_000.0);

fn ground(at: DVec2) -> f64 {
    300.0 + 0.5 * at.x - 0.25 * at.y + 2.0 * (at.x / 15.0).sin()
}

/// Over 200 × 100 units: ground, a roof with none under it, a lake with no points, and noise.
fn survey(count: usize) -> Vec<(DVec3, u8)> {
    let mut random = fastrand::Rng::with_seed(3);
    let point = |index: usize| {
        let at = dvec2(200.0 * random.f64(), 100.0 * random.f64());
        let (rise, class) = match index % 1000 {
            _ if at.distance(dvec2(150.0, 50.0)) < 5.0 => return None,
            0 => (-400.0, 7),
            1 => (900.0, 18),
            _ if (at - dvec2(47.0, 50.0)).abs().max_element() < 5.0 => (10.0, 6),
            _ => (0.0, 2),
        };
        Some((at.extend(ground(at) + rise), class))
    };
    (0..count).filter_map(point).collect()
}

fn file(points: &[(DVec3, u8)], format: u8, is_compressed: bool, epsg: u16) -> Vec<u8> {
    let mut builder = Builder::from((1, if format < 6 { 2 } else { 4 }));
    builder.point_format = Format { is_compressed, ..Format::new(format).unwrap() };
    let [x, y, z] = [CORNER.x, CORNER.y, 0.0].map(|offset| Transform { scale: 0.001, offset });
    builder.transforms = Vector { x, y, z };
    let keys = [1, 1, 0, 2, 1024, 0, 1, 1, 3072, 0, 1, epsg];
    let data = keys.into_iter().flat_map(u16::to_le_bytes).collect();
    builder.vlrs.push(Vlr {
        user_id: "LASF_Projection".into(),
        record_id: 34_735,
        description: String::new(),
        data,
    });
    let mut writer = Writer::new(Cursor::new(Vec::new()), builder.into_header().unwrap()).unwrap();
    for &(at, class) in points {
        let point = Point {
            x: CORNER.x + at.x,
            y: CORNER.y + at.y,
            z: at.z,
            classification: Classification::new(class).unwrap(),
            gps_time: Some(0.0),
            ..Point::default()
        };
        writer.write_point(point).unwrap();
    }
    writer.into_inner().unwrap().into_inner()
}

/// Each sample's place, and its height over the true ground.
fn errors(raster: &Raster) -> impl Iterator<Item = (DVec2, f64)> {
    (0..).zip(&raster.values).map(|(index, &height)| {
        let sample = dvec2((index % raster.columns).into(), (index / raster.columns).into());
        let at = raster.georeference.as_ref().unwrap().map_position(sample) - CORNER;
        (at, f64::from(height) - ground(at))
    })
}

fn with_cells(metres: f64) -> ReadOptions {
    let mut options = ReadOptions::default();
    options.cell_size = Some(DVec2::splat(metres));
    options
}

#[test]
fn every_format_gives_the_same_bare_ground() {
    let points = survey(90_000);
    let plain = read("a.las", file(&points, 1, false, 32_632)).unwrap();
    assert_eq!(plain.georeference.as_ref().unwrap().epsg(), Some(32_632));
    assert_eq!((plain.cell_size(), plain.columns, plain.rows), (Some(DVec2::splat(0.5)), 400, 200));
    assert!(errors(&plain).all(|(_, error)| error.abs() < 0.5));
    assert!(errors(&plain).map(|(_, error)| error.abs()).sum::<f64>() / 80_000.0 < 0.01);
    for (format, is_compressed) in [(1, true), (6, false), (6, true)] {
        let other = read("b.laz", file(&points, format, is_compressed, 32_632)).unwrap();
        assert!(other.values == plain.values, "{format}");
    }
}

#[test]
fn the_surface_has_roofs_and_no_birds() {
    let mut points = survey(60_000);
    points.push((DVec3::new(100.0, 20.0, 800.0), 1));
    let mut options = with_cells(1.0);
    options.surface = true;
    for (at, error) in
        errors(&read_with("a.las", file(&points, 1, false, 32_632), options).unwrap())
    {
        match (at - dvec2(47.0, 50.0)).abs().max_element() {
            ..3.0 => assert!((error - 10.0).abs() < 0.8),
            7.0.. => assert!(error.abs() < 0.8, "{error} at {at}"),
            _ => {}
        }
    }
}

#[test]
fn feet_and_clouds_with_no_classes_are_understood() {
    let mut points = survey(60_000);
    points.iter_mut().filter(|point| matches!(point.1, 2 | 6)).for_each(|point| point.1 = 1);
    let raster = read_with("a.las", file(&points, 1, false, 2_229), with_cells(1.0)).unwrap();
    assert!(raster.notes.iter().any(|note| note.contains("lowest")));
    assert!((raster.metres_per_unit.unwrap() - 0.3048).abs() < 1e-5);
    assert!((61..=62).contains(&raster.columns), "{}", raster.columns);
}

#[test]
fn tiles_crops_and_stale_headers_change_no_height() {
    let (points, options) = (survey(90_000), with_cells(1.0));
    let mut bytes = file(&points, 1, false, 32_632);
    let whole = read_with("a.las", &bytes, options).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let (west, east): (Vec<_>, Vec<_>) = points.iter().partition(|point| point.0.x < 77.7);
    std::fs::write(folder.path().join("west.laz"), file(&west, 6, true, 32_632)).unwrap();
    std::fs::write(folder.path().join("east.las"), file(&east, 1, false, 32_632)).unwrap();
    assert!(read_heights(folder.path(), &options, &|_| {}).unwrap().values == whole.values);

    let mut cropping = options;
    let [min, max] = [CORNER + dvec2(100.0, 10.0), CORNER + dvec2(120.0, 30.0)];
    cropping.crop = Some(Crop { west: min.x, south: min.y, east: max.x, north: max.y });
    let crop = read_heights(folder.path(), &cropping, &|_| {}).unwrap();
    assert!(crop.columns == 20 && errors(&crop).all(|(_, error)| error.abs() < 0.2));

    // The bounds in the header.
    bytes[179..211].fill(0);
    assert!(read_with("a.las", &bytes, options).unwrap().values == whole.values);

    std::fs::write(folder.path().join("far.las"), file(&east, 1, false, 32_633)).unwrap();
    let refusal = read_heights(folder.path(), &options, &|_| {}).unwrap_err().to_string();
    assert!(refusal.contains("different coordinate systems"), "{refusal}");
}

#[test]
fn land_beyond_the_survey_is_no_data() {
    let mut points = survey(60_000);
    points.retain(|point| point.0.x + point.0.y > 60.0);
    let raster = read_with("a.las", file(&points, 1, false, 32_632), with_cells(1.0)).unwrap();
    for (at, error) in errors(&raster) {
        assert!(at.x + at.y > 55.0 || error.is_nan(), "{at}");
        assert!(at.x + at.y < 65.0 || error.is_finite(), "{at}");
    }
}

#[test]
fn a_cut_off_cloud_is_refused() {
    for is_compressed in [false, true] {
        let bytes = file(&survey(2000), 6, is_compressed, 32_632);
        for length in (4..bytes.len() - 8).step_by(97) {
            assert!(read("a.laz", &bytes[..length]).is_err(), "{length}");
        }
    }
}
