use image::{ImageBuffer, ImageFormat, Luma};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn examples() -> Vec<(&'static str, Vec<u8>)> {
    let image =
        |format| encode(ImageBuffer::from_fn(7, 5, |x, y| Luma([(x * 30 + y) as u8])), format);
    let tiff = |name: &str| std::fs::read(fixture(name)).unwrap();
    vec![
        ("a.png", image(ImageFormat::Png)),
        ("a.bmp", image(ImageFormat::Bmp)),
        ("a.jpg", image(ImageFormat::Jpeg)),
        ("a.tga", image(ImageFormat::Tga)),
        ("a.exr", images::single_channel_exr("Y")),
        // A cut inside the last number cannot be told from a shorter number.
        ("a.asc", grids::GRID.replace("60\n", "6").into()),
        ("a.tif", tiff("same-f32-deflate-predictor.tif")),
        ("b.tif", tiff("same-i32-lzw-predictor-big-endian.tif")),
        ("c.tif", tiff("same-i16-packbits-big-endian.tif")),
        ("d.tif", tiff("same-u32-zstd-bigtiff.tif")),
    ]
}

#[test]
fn every_truncation_is_refused_unless_no_sample_was_lost() {
    for (name, bytes) in examples() {
        let whole = values(&read(name, &bytes).unwrap());
        for length in 0..bytes.len() {
            if let Ok(raster) = read(name, &bytes[..length]) {
                assert!(
                    values(&raster) == whole && bytes.len() - length < 32,
                    "{name} at {length}"
                );
            }
        }
    }
}

#[test]
fn every_truncation_of_a_headerless_file_is_refused_or_says_what_it_guessed() {
    for length in 0..200 {
        match read("a.r16", vec![7; length]) {
            Ok(raster) => assert!(2 * raster.values.len() == length && !raster.notes.is_empty()),
            Err(_) => assert!(length < 8 || 2 * (length / 2).isqrt().pow(2) != length),
        }
        assert!(read("N00E000.hgt", vec![7; length]).is_err());
    }
}

#[test]
fn absurd_claims_and_impostors_are_named() {
    let png_of = |side: u32| {
        let mut bytes = Vec::new();
        let mut writer = png::Encoder::new(&mut bytes, side, side).write_header().unwrap();
        writer.write_chunk(png::chunk::IDAT, &[0x78, 1]).unwrap();
        drop(writer);
        bytes
    };
    assert_refused(read("a.png", png_of(100_000)), &["100000 × 100000", "16385"]);
    assert_refused(read("a.png", png_of(16_000)), &["claims"]);
    assert_refused(
        read("a.asc", grids::GRID.replace("ncols 3", "ncols 99999999999")),
        &["out of range"],
    );
    assert_refused(
        read("a.asc", grids::GRID.replace("s 3", "s 16000").replace("s 2", "s 16000")),
        &["6 of the 256000000"],
    );
    assert_refused(read("a.tif", ""), &["empty"]);
    assert_refused(read("a.hgt", "<!DOCTYPE html><p>Sign in"), &["web page"]);
    assert_refused(read("a.png", "hello"), &["no known format"]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_corrupt_file_is_refused_or_gives_a_sound_raster(edits in prop::collection::vec((0.0..1.0, any::<u8>()), 1..5)) {
        for (name, mut bytes) in examples() {
            for &(place, byte) in &edits {
                // Mostly in the header.
                let index = (place * place * place * bytes.len() as f64) as usize;
                bytes[index] = byte;
            }
            if let Ok(raster) = read(name, &bytes) {
                prop_assert_eq!(raster.values.len(), raster.columns as usize * raster.rows as usize);
                prop_assert!(raster.values.iter().all(|value| !value.is_infinite()));
            }
        }
    }
}
