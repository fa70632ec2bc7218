//! Reads points, lines and areas from GPX, GeoJSON, KML, Shapefile and GeoPackage, plain, zipped or
//! gzipped.
//!
//! Coordinates stay as the file has them, east or longitude first. Heights are not read, and arcs
//! become short straight lines. A feature that cannot be read is left out, with a note.

mod arc;
mod archive;
mod dbase;
mod error;
mod feature;
mod geojson;
mod geopackage;
mod gpx;
mod kml;
mod oddities;
mod shapefile;
mod wkb;
mod xml;

use std::fs;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::UTF_8;
use flate2::read::MultiGzDecoder;

use archive::Archive;
pub use error::Error;
pub use feature::{Feature, Geometry, Layer, System};
use oddities::Oddities;

/// What a vector file holds.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct VectorFile {
    /// Those that hold anything; there is at least one.
    pub layers: Vec<Layer>,
    /// What was left out or mended, for the user to hear.
    pub notes: Vec<String>,
}

/// What a file's first bytes say that it is.
#[derive(Clone, Copy, PartialEq)]
enum Signature {
    Sqlite,
    Shapefile,
    Zip,
    Gzip,
    Text,
}

/// Reads the file at `path`. Its contents tell its format, whatever its name.
pub fn read(path: &Path) -> Result<VectorFile, Error> {
    let mut oddities = Oddities::default();
    let mut layers = match Signature::of_file(path)? {
        Signature::Sqlite => geopackage::read(path, &mut oddities)?,
        Signature::Zip => Archive::open(read_file(path)?)?.layers(layers_in, &mut oddities)?,
        _ => layers_in(read_file(path)?, &mut |ending| read_beside(path, ending), &mut oddities)?,
    };
    for layer in &mut layers {
        layer.features.retain(|feature| !feature.geometries.is_empty());
    }
    layers.retain(|layer| !layer.features.is_empty());
    if layers.is_empty() {
        return Err(oddities.first_failure().unwrap_or(Error::NoCoordinates));
    }
    Ok(VectorFile { layers, notes: oddities.notes() })
}

/// The bytes of a file that [`read`] reads as it does the one at `path`. A Shapefile still needs
/// the files beside it.
///
/// A GeoPackage has the edits that are still in its log, and none of its deleted rows. A zip loses
/// the members that are not read.
pub fn snapshot(path: &Path) -> Result<Vec<u8>, Error> {
    match Signature::of_file(path)? {
        Signature::Sqlite => geopackage::snapshot(path),
        Signature::Zip => {
            let mut archive = Archive::open(read_file(path)?)?;
            archive.layers(layers_in, &mut Oddities::default())?;
            archive.members_read()
        }
        _ => read_file(path),
    }
}

impl Signature {
    fn of(start: &[u8]) -> Self {
        match start {
            _ if start.starts_with(b"SQLite format 3") => Self::Sqlite,
            [0, 0, 0x27, 0x0A, ..] => Self::Shapefile,
            [b'P', b'K', 3, 4, ..] => Self::Zip,
            [0x1F, 0x8B, ..] => Self::Gzip,
            _ => Self::Text,
        }
    }

    fn of_file(path: &Path) -> io::Result<Self> {
        let mut start = Vec::new();
        fs::File::open(path)?.take(16).read_to_end(&mut start)?;
        Ok(Self::of(&start))
    }
}

fn read_file(path: &Path) -> Result<Vec<u8>, Error> {
    if path.metadata()?.len() > Error::MOST_BYTES {
        return Err(Error::TooLarge);
    }
    Ok(fs::read(path)?)
}

fn read_beside(path: &Path, ending: &str) -> Result<Option<Vec<u8>>, Error> {
    let names = [ending.to_owned(), ending.to_uppercase()].map(|own| path.with_extension(own));
    names.iter().find(|name| name.is_file()).map(|name| read_file(name)).transpose()
}

fn layers_in(
    mut bytes: Vec<u8>,
    beside: shapefile::Beside<'_>,
    oddities: &mut Oddities,
) -> Result<Vec<Layer>, Error> {
    if Signature::of(&bytes) == Signature::Gzip {
        bytes = archive::unpack(MultiGzDecoder::new(&bytes[..]), Error::MOST_BYTES)?;
    }
    match Signature::of(&bytes) {
        Signature::Sqlite => geopackage::read_bytes(&bytes, oddities),
        Signature::Shapefile => Ok(vec![shapefile::read(&bytes, beside, oddities)?]),
        Signature::Zip | Signature::Gzip => Err(Error::Nested),
        Signature::Text => Ok(vec![layer_in_text(&bytes, oddities)?]),
    }
}

fn layer_in_text(bytes: &[u8], oddities: &mut Oddities) -> Result<Layer, Error> {
    let declared = xml::declared_encoding(bytes)?;
    let (text, encoding, is_malformed) = declared.unwrap_or(UTF_8).decode(bytes);
    if is_malformed {
        oddities.note_malformed_text(encoding.name(), "save it as UTF-8");
    }
    let text = text.trim_start_matches(geojson::is_separator);
    let features = match text.chars().next() {
        None => return Err(Error::Empty),
        Some('{') => return geojson::read(text, oddities),
        Some('<') => {
            let root = xml::parse(text)?;
            match root.name.as_str() {
                "gpx" => gpx::features(&root, oddities),
                "kml" | "Document" | "Folder" | "Placemark" => kml::features(&root, oddities),
                _ => return Err(Error::Unsupported),
            }
        }
        Some(_) => return Err(Error::Unsupported),
    };
    Ok(Layer::unnamed(System::Degrees, features))
}
