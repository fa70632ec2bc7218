use glam::{DVec2, UVec2, dvec2};
use image::{ImageBuffer, ImageFormat, Rgb};
use tarnfall_formats::{Drape, read_picture};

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
    .map_err(|it| it.to_string())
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
