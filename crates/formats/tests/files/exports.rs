use glam::{DVec2, dvec2};
use tarnfall_formats::{HeightFormat, HeightMetadata, RawType, write_heights};
use tarnfall_terrain::{Grid, Heightfield};

use super::*;

#[test]
fn heights_come_back_from_every_format() {
    let grid = Grid::new(300, 290, dvec2(0.002, 0.003)).unwrap();
    let field = Heightfield::from_fn(grid, |at| {
        if at.length() < 0.01 { f64::NAN } else { (at.x * 9.0).sin() * 700.0 + at.y }
    });
    let folder = tempfile::tempdir().unwrap();
    use HeightFormat::*;
    for (name, format) in
        [("a.png", Png), ("a.r16", R16), ("a.r32", R32), ("a.exr", Exr), ("a.tif", GeoTiff)]
    {
        let path = folder.path().join(name);
        let quantisation =
            write_heights(&path, format, &field, &HeightMetadata::default(), &|_| {}).unwrap();
        let mut options = ReadOptions::default();
        options.raw_size = Some([300, 290].into());
        options.raw_type = Some(if format == R16 { RawType::U16 } else { RawType::F32 });
        let raster = read_heights(&path, &options, &|_| {}).unwrap();
        for (&stored, &height) in raster.values.iter().zip(field.heights()) {
            match quantisation.map(|it| (f64::from(stored) * it.scale + it.offset, it.scale)) {
                None => assert!(stored == height || stored.is_nan() && height.is_nan(), "{name}"),
                Some((restored, _)) if height.is_nan() => {
                    assert!(restored.abs() < 70.0, "a pit in {name}")
                }
                Some((restored, step)) => {
                    assert!((restored - f64::from(height)).abs() <= step * 0.5001)
                }
            }
        }
        assert_eq!(raster.cell_size(), (format == GeoTiff).then_some(grid.cell_size()));
    }
}

#[test]
fn a_geotiff_keeps_its_georeference_and_no_data() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["same-pixel-is-point.tif", "degrees.tif", "south-up.tif"] {
        let source = open(&fixture(name));
        let field = Heightfield::new(Grid::new(40, 35, DVec2::ONE).unwrap(), source.values.clone())
            .unwrap();
        let mut metadata = HeightMetadata::default();
        (metadata.georeference, metadata.nodata) = (source.georeference.clone(), source.nodata);
        write_heights(&folder.path().join(name), HeightFormat::GeoTiff, &field, &metadata, &|_| {})
            .unwrap();
        let copy = open(&folder.path().join(name));
        assert_eq!(
            (values(&copy), copy.nodata, copy.georeference),
            (values(&source), Some(9.0), source.georeference)
        );
    }
}
