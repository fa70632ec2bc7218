use glam::{DVec2, UVec2, dvec2};
use image::{ImageBuffer, ImageFormat, Rgb};
use tarnfall_formats::{Drape, Picture, read_picture};

use super::tiff_maker::{Field, TiffPlan};
use super::*;

/// Drapes an image whose red and green are its own column and row over the 40 × 35 UTM fixture.
fn drape(size: [u32; 2], world: Option<[f64; 6]>, prj: &str) -> Result<Drape, String> {
    let folder = tempfile::tempdir().unwrap();
    let image = ImageBuffer::from_fn(size[0], size[1], |x, y| Rgb([x as u8, y as u8, 0]));
    std::fs::write(folder.path().join("a.png"), encode(image, ImageFormat::Png)).unwrap();
    std::fs::write(folder.path().join("a.prj"), prj).unwrap();
    if let Some(numbers) = world {
        std::fs::write(folder.path().join("a.pgw"), numbers.map(|it| it.to_string()).join("\r\n"))
            .unwrap();
    }
    let place = open(&fixture("same-u16-plain.tif")).georeference;
    Drape::new(
        read_picture(&folder.path().join("a.png")).unwrap(),
        UVec2::new(40, 35),
        place.as_ref(),
    )
    .map_err(|error| error.to_string())
}

fn at(drape: &Drape, sample: DVec2) -> [u8; 4] {
    let size = dvec2(drape.picture.width.into(), drape.picture.height.into());
    let pixel = (drape.to_texture.transform_point2(sample / dvec2(39.0, 34.0)) * size)
        .clamp(DVec2::ZERO, size - 1.0);
    drape.picture.pixels[pixel.y as usize * size.x as usize + pixel.x as usize]
}

#[test]
fn an_image_without_coordinates_is_stretched_over_the_grid() {
    let same = drape([40, 35], None, "").unwrap();
    assert_eq!(
        [dvec2(0.4, 0.0), dvec2(38.6, 33.4)].map(|sample| at(&same, sample)),
        [[0, 0, 0, 255], [39, 33, 0, 255]]
    );
    assert_eq!(at(&drape([201, 11], None, "").unwrap(), dvec2(19.5, 34.0)), [100, 10, 0, 255]);
}

#[test]
fn an_image_with_coordinates_lines_up_and_leaves_the_rest_bare() {
    // Ten-metre pixels that start 100 m west of the first sample and 300 m south of it.
    let partial =
        drape([250, 200], Some([10.0, 0.0, 0.0, -10.0, 499_915.0, 4_000_735.0]), "").unwrap();
    assert_eq!(at(&partial, dvec2(2.0, 20.0)), [16, 30, 0, 255]);
    assert_eq!(at(&partial, dvec2(2.0, 3.0)), Drape::BARE);
    assert!(partial.picture.width < 125, "it was not cropped");
    assert!(
        drape([9, 9], Some([10.0, 0.0, 0.0, -10.0, 0.0, 0.0]), "").unwrap_err().contains("overlap")
    );
}

#[test]
fn an_image_in_degrees_is_reprojected_onto_a_utm_grid() {
    // Easting 500,000 in zone 33 is 15° E, and northing 4,000,500 there is 36.14923° N.
    let warped = drape(
        [250, 200],
        Some([1e-4, 0.0, 0.0, -1e-4, 14.995, 36.16]),
        r#"GEOGCS["GCS_WGS_1984"]"#,
    )
    .unwrap();
    let [column, row, ..] = at(&warped, dvec2(2.5, 17.833));
    assert!(column.abs_diff(60) <= 1 && row.abs_diff(108) <= 1, "{column}, {row}");
}

/// The column and row that lie over the middle of a small grid at `centre`, of a 250 × 200 image
/// whose pixels are `step` apart from `first`.
fn over_middle(
    (system, centre, cell): (&str, DVec2, f64),
    (own, first, step): (&str, DVec2, f64),
) -> [u8; 2] {
    let image = ImageBuffer::from_fn(250, 200, |x, y| Rgb([x as u8, y as u8, 0]));
    let world = format!("{step} 0 0 -{step} {} {}", first.x, first.y);
    let folder = folder_with(&[
        ("a.png", encode(image, ImageFormat::Png)),
        ("a.pgw", world.into()),
        ("a.prj", own.into()),
    ]);
    let place = systems::placed(system, centre, cell).georeference;
    let picture = read_picture(&folder.path().join("a.png")).unwrap();
    let drape = Drape::new(picture, UVec2::splat(3), place.as_ref()).unwrap();
    let [column, row, ..] = at(&drape, dvec2(39.0, 34.0) / 2.0);
    [column, row]
}

#[test]
fn datums_turns_of_the_globe_and_spellings_do_not_move_an_image() {
    let near = |found: [u8; 2], expected: [u8; 2]| {
        assert!(
            found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 1),
            "{found:?} is not {expected:?}"
        );
    };
    // `gdaltransform` puts this place in Tokyo's datum at (-30293, -21644) on the modern grid.
    let tokyo = ("EPSG:30169", dvec2(-30_000.0, -22_000.0), 100.0);
    near(over_middle(tokyo, ("EPSG:6677", dvec2(-31_000.0, -21_000.0), 10.0)), [71, 64]);
    let spelt = ("+proj=utm +zone=33 +ellps=WGS84 +units=km", dvec2(500.0, 4000.0), 0.1);
    near(over_middle(spelt, ("EPSG:32633", dvec2(499_000.0, 4_000_500.0), 10.0)), [100, 50]);
    let fiji = ("EPSG:4326", dvec2(180.0, -17.0), 0.01);
    near(over_middle(fiji, ("EPSG:4326", dvec2(-180.1, -16.95), 0.001)), [100, 50]);
    // A whole globe, from its western seam.
    let date_line = ("EPSG:4326", dvec2(187.92, 0.0), 10.0);
    near(over_middle(date_line, ("EPSG:4326", dvec2(-179.28, 72.0), 1.44)), [5, 50]);
}

/// A row of 100 pixels from the four bytes of each, with `fields` to say what they are.
fn tiff_picture(fields: Vec<Field>, bytes: impl Fn(u32) -> [u8; 4]) -> Vec<[u8; 4]> {
    let file = tempfile::NamedTempFile::new().unwrap();
    TiffPlan::new(UVec2::new(100, 1))
        .write_with(file.path(), fields, |at| f32::from_le_bytes(bytes(at.x)));
    read_picture(file.path()).unwrap().pixels
}

#[test]
fn a_fourth_band_is_a_mask_only_if_it_looks_like_one() {
    let rgba = || {
        [(258, &[8; 4][..]), (339, &[1; 4]), (262, &[2]), (277, &[4]), (338, &[2])]
            .map(|(tag, it)| Field::shorts(tag, it))
            .into()
    };
    let infrared = tiff_picture(rgba(), |x| [60, 130, 140, if x == 7 { 255 } else { x as u8 }]);
    assert_eq!(infrared[9][3], 9, "a texture keeps its alpha");
    let picture = Picture::from_fn(UVec2::new(100, 1), |at| infrared[at.x as usize]);
    let draped = Drape::new(picture, UVec2::splat(2), None).unwrap();
    assert_eq!(draped.picture.pixels, [[60, 130, 140, 255]; 100]);
    let masked = tiff_picture(rgba(), |x| [60, 130, 140, if x < 7 { 0 } else { 255 }]);
    assert_eq!([masked[6][3], masked[7][3]], [0, 255]);
}

#[test]
fn a_stretch_ignores_a_glint_and_no_data() {
    let level = |x: u32| match x {
        0..10 => 65_535.0_f32,
        10 => 20_000.0,
        _ => 800.0,
    };
    let pixels = tiff_picture(vec![Field::text(42_113, "65535")], |x| level(x).to_le_bytes());
    assert_eq!([pixels[0][3], pixels[10][0], pixels[11][0]], [0, 255, 204]);
}

#[test]
fn a_four_bit_palette_is_looked_up() {
    let palette = Vec::from_iter((0..48).map(|index| index << 8));
    let fields = [(258, &[4][..]), (339, &[1]), (262, &[3]), (320, &palette)];
    let pixels = tiff_picture(fields.map(|(tag, it)| Field::shorts(tag, it)).into(), |_| [0x3C; 4]);
    assert_eq!(pixels[..2], [[3, 19, 35, 255], [12, 28, 44, 255]]);
}
