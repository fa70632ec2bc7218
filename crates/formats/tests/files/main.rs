//! Files as users have them, good and bad.

mod bad_input;
mod binary_grids;
mod crops;
mod drapes;
mod exports;
mod gdal;
mod grids;
mod images;
mod lidar;
mod mosaics;
mod ogre_pages;
mod ogre_samples;
mod ogre_terrains;
#[cfg(unix)]
mod replacing;
mod sidecars;
mod streams;
mod systems;
mod tiff_maker;
mod tiffs;
mod voids;
mod xyz;

use std::path::Path;

use tarnfall_formats::{Raster, ReadOptions, read_heights};

/// Reads `bytes` as a file called `name`. An error comes back as its message.
fn read_with(name: &str, bytes: impl AsRef<[u8]>, options: ReadOptions) -> Result<Raster, String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    let raster = read_heights(&folder.path().join(name), &options, &|_| {});
    raster.map_err(|error| error.to_string()).inspect_err(|message| assert!(message.contains(name)))
}

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<Raster, String> {
    read_with(name, bytes, ReadOptions::default())
}

fn open(path: &Path) -> Raster {
    read_heights(path, &ReadOptions::default(), &|_| {}).unwrap()
}

fn folder_with(files: &[(&str, impl AsRef<[u8]>)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    folder
}

/// Reads the first of `files`, with the rest beside it.
fn read_beside(files: &[(&str, impl AsRef<[u8]>)]) -> Result<Raster, String> {
    let folder = folder_with(files);
    read_heights(&folder.path().join(files[0].0), &Default::default(), &|_| {})
        .map_err(|error| error.to_string())
}

fn zipped(files: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut zip, bytes.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn fixture(name: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files/tiffs").join(name)
}

/// With `None` for no-data, so that rasters can be compared.
fn values(raster: &Raster) -> Vec<Option<f32>> {
    raster.values.iter().map(|&value| (!value.is_nan()).then_some(value)).collect()
}

fn encode(image: impl Into<image::DynamicImage>, format: image::ImageFormat) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

#[track_caller]
fn assert_refused(outcome: Result<Raster, String>, words: &[&str]) {
    let message = outcome.map(|raster| (raster.columns, raster.rows)).unwrap_err();
    assert!(words.iter().all(|word| message.contains(word)), "{words:?} not in: {message}");
}
