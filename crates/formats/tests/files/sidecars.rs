//! The files beside a file.

use std::path::PathBuf;

use glam::{DVec2, dvec2};
use image::{ImageBuffer, ImageFormat, Luma};
use tarnfall_formats::{files_read, read_picture, stale_sidecars};

use super::tiff_maker::TiffPlan;
use super::*;

pub const AUXILIARY: &str = r#"<PAMDataset><SRS>EPSG:32633</SRS>
<GeoTransform>500000, 5, 0, 4000000, 0, -5</GeoTransform>
<PAMRasterBand band="1"><NoDataValue>3.0E+00</NoDataValue><Scale>0.5</Scale><Offset>100</Offset>
<UnitType>ft</UnitType></PAMRasterBand></PAMDataset>"#;

fn names(paths: Vec<PathBuf>) -> String {
    let mut names =
        Vec::from_iter(paths.iter().map(|path| path.file_name().unwrap().to_str().unwrap()));
    names.sort();
    names.join(" ")
}

#[test]
fn what_is_read_and_what_goes_stale_are_listed() {
    let folder = tempfile::tempdir().unwrap();
    let all = "a.PRJ a.png a.pgw a.tfw a.tif a.tif.aux.xml a.tif.msk a.tif.ovr a.wld notes.md";
    all.split(' ').for_each(|name| std::fs::write(folder.path().join(name), "x").unwrap());
    let tiff = folder.path().join("a.tif");
    let read = "a.PRJ a.tfw a.tif a.tif.aux.xml a.tif.msk a.wld";
    assert_eq!(names(files_read(&tiff)), read);
    assert_eq!(names(files_read(folder.path())), read);
    assert_eq!(names(files_read(&folder.path().join("a.png"))), "a.PRJ a.pgw a.png a.wld");
    assert_eq!(names(stale_sidecars(&tiff)), "a.tfw a.tif.aux.xml a.tif.msk a.tif.ovr");
    assert_eq!(names(files_read(&folder.path().join("b.tif"))), "");
}

fn tiff(height: impl Fn(glam::UVec2) -> f32) -> Vec<u8> {
    let file = tempfile::NamedTempFile::new().unwrap();
    TiffPlan { epsg: 32_601, ..TiffPlan::new([3, 2].into()) }.write(file.path(), height);
    std::fs::read(file.path()).unwrap()
}

#[test]
fn an_aux_xml_and_a_mask_beat_the_file_on_disk_and_in_a_zip() {
    let files = [
        ("a.tif", tiff(|at| (at.x + 3 * at.y) as f32)),
        ("a.tif.aux.xml", AUXILIARY.into()),
        ("a.tif.msk", tiff(|at| f32::from(at.x + at.y > 0))),
    ];
    for raster in [read_beside(&files).unwrap(), read("b.zip", zipped(&files)).unwrap()] {
        assert_eq!(
            values(&raster),
            [None, Some(100.5), Some(101.0), None, Some(102.0), Some(102.5)]
        );
        assert_eq!(raster.metres_per_unit, Some(0.3048));
        let place = raster.georeference.unwrap();
        assert_eq!(
            (place.epsg(), place.map_position(DVec2::ZERO)),
            (Some(32_633), dvec2(500_002.5, 3_999_997.5))
        );
    }
}

#[test]
fn a_world_file_places_stored_pixels_whichever_way_up_the_camera_was() {
    let plain = encode(ImageBuffer::from_pixel(8, 4, Luma([9_u8])), ImageFormat::Jpeg);
    let quarter_turn =
        b"\xFF\xE1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let jpeg = [&plain[..2], quarter_turn, &plain[2..]].concat();
    assert_eq!(read("a.jpg", &jpeg).unwrap().columns, 4);
    let files = [("a.jpg", &jpeg[..]), ("a.jgw", b"30 0 0 -30 500000 4000000")];
    assert_eq!(read_beside(&files).unwrap().columns, 8);
    assert_eq!(read("a.zip", zipped(&files)).unwrap().cell_size(), Some(DVec2::splat(30.0)));
    assert_eq!(read_picture(&folder_with(&files).path().join("a.jpg")).unwrap().width, 8);
}

#[test]
fn a_page_brings_its_textures_and_a_binary_grid_its_header() {
    let folder = folder_with(
        &["rock.png", "other.png", "b.bil", "b.hdr", "other.hdr"].map(|name| (name, "x")),
    );
    let mut page = ogre_pages::bare(3);
    page.layers = vec![tarnfall_formats::OgreLayer {
        world_size: 1.0,
        textures: vec!["art/rock.png".into()],
    }];
    tarnfall_formats::write_ogre_page(&folder.path().join("a.dat"), &page).unwrap();
    let read = |name: &str| names(files_read(&folder.path().join(name)));
    assert_eq!(
        [read("a.dat"), read("b.bil"), read("other.png")],
        ["a.dat rock.png", "b.bil b.hdr", "other.png"]
    );
}
