//! No-data that a file does not declare.

use glam::{UVec2, uvec2};

use super::streams::read_both_ways;
use super::tiff_maker::TiffPlan;
use super::*;

/// How many samples are no-data, and the notes, when land of 900 to 1500 m starts with `odd` ones.
fn voids(odd: &[f32], nodata_value: Option<f64>) -> (usize, String) {
    let file = tempfile::NamedTempFile::new().unwrap();
    let height = |at: UVec2| 900.0 + (5 * at.x + at.y) as f32;
    TiffPlan::new(uvec2(101, 101))
        .write(file.path(), |at| *odd.get((at.y * 101 + at.x) as usize).unwrap_or(&height(at)));
    read_both_ways(file.path());
    let mut options = ReadOptions::default();
    options.nodata_value = nodata_value;
    let raster = read_heights(file.path(), &options, &|_| {}).unwrap();
    (raster.values.iter().filter(|value| value.is_nan()).count(), raster.notes.join("; "))
}

#[test]
fn fillers_and_a_few_wild_samples_are_no_data_with_a_note() {
    for filler in [32_767.0, 65_535.0, 9999.0, -999.0, -9999.0, -1e6, 1e20] {
        let (count, note) = voids(&[filler; 300], None);
        assert!(count == 300 && note.contains("no-data"), "{filler}: {count}, {note}");
    }
    let (count, note) = voids(&[-7312.0, 0.0, 4000.0], None);
    assert!(count == 3 && note.contains("3 wild"), "{note}");
    assert_eq!(
        voids(&[&[-20_000.0, 5000.0][..], &[-9999.0; 50], &[32_767.0; 50]].concat(), None).0,
        102
    );
}

#[test]
fn what_could_be_ground_is_kept() {
    // A mast, a quarry, and a plateau.
    for odd in [&[1900.0][..], &[500.0], &[4000.0; 300]] {
        assert_eq!(voids(odd, None), (0, String::new()));
    }
    let (count, note) = voids(&[0.0; 300], None);
    assert!(count == 0 && note.contains("--nodata-value 0"));
    let drawn = Vec::from_iter(
        (0..900).flat_map(|it| if it == 400 { 30_000 } else { it as u16 }.to_le_bytes()),
    );
    assert_eq!(read("a.r16", drawn).unwrap().values[400], 30_000.0);
}

#[test]
fn a_stated_value_is_no_data_and_ends_the_search_for_wild_samples() {
    assert_eq!(voids(&[0.0; 300], Some(0.0)), (300, String::new()));
    assert_eq!(voids(&[0.0, 4000.0, -9999.0], Some(0.0)).0, 2);
}
