//! A zip of vector files, which a KMZ is too.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Cursor, Read};

use zip::result::ZipError;
use zip::{ZipArchive, ZipWriter};

use crate::oddities::Oddities;
use crate::shapefile::Beside;
use crate::{Error, Layer};

/// Of the members that may hold features, before any `.gz`.
const ENDINGS: [&str; 9] =
    ["kml", "gpx", "geojson", "geojsonl", "geojsons", "json", "ndjson", "shp", "gpkg"];

/// Gives the layers in one member's bytes.
pub type MemberReader = fn(Vec<u8>, Beside<'_>, &mut Oddities) -> Result<Vec<Layer>, Error>;

pub struct Archive {
    zip: ZipArchive<Cursor<Vec<u8>>>,
    /// Each member's index, by its path in lower case, since zips come from systems that ignore case.
    indices: BTreeMap<String, usize>,
    /// The members that gave layers, and those read beside them.
    used: BTreeSet<usize>,
    /// Bytes that may still be unpacked.
    room: u64,
}

impl Archive {
    pub fn open(bytes: Vec<u8>) -> Result<Self, Error> {
        let zip = ZipArchive::new(Cursor::new(bytes))?;
        let mut indices = BTreeMap::new();
        for (index, name) in zip.file_names().enumerate() {
            indices.insert(name?.to_lowercase(), index);
        }
        Ok(Self { zip, indices, used: BTreeSet::new(), room: Error::MOST_BYTES })
    }

    /// Those of every member, in the zip's order. A layer with no name takes its member's.
    pub fn layers(
        &mut self,
        read: MemberReader,
        oddities: &mut Oddities,
    ) -> Result<Vec<Layer>, Error> {
        let mut names = Vec::new();
        for name in self.zip.file_names() {
            names.push(name?.into_owned());
        }
        let mut all = Vec::new();
        let mut has_vectors = false;
        for name in &names {
            let Some(stem) = vector_stem(name) else { continue };
            match self.layers_of(name, stem, read, oddities) {
                Ok(layers) => all.extend(layers),
                Err(Error::Unsupported) => continue,
                Err(Error::TooLarge) => return Err(Error::TooLarge),
                Err(cause) => oddities.skip_layer(name, cause),
            }
            has_vectors = true;
        }
        if has_vectors { Ok(all) } else { Err(Error::Unsupported) }
    }

    /// A zip of only those that [`Archive::layers`] used.
    pub fn members_read(mut self) -> Result<Vec<u8>, Error> {
        let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
        for index in self.used {
            writer.raw_copy_file(self.zip.by_index_raw(index)?)?;
        }
        Ok(writer.finish()?.into_inner())
    }

    fn layers_of(
        &mut self,
        name: &str,
        stem: &str,
        read: MemberReader,
        oddities: &mut Oddities,
    ) -> Result<Vec<Layer>, Error> {
        let mut touched = Vec::new();
        let mut member = |name: &str| -> Result<Option<Vec<u8>>, Error> {
            let Some(&index) = self.indices.get(&name.to_lowercase()) else { return Ok(None) };
            let member = self.zip.by_index(index)?;
            if member.size() > self.room {
                return Err(Error::TooLarge);
            }
            let bytes = unpack(member, self.room)?;
            self.room -= bytes.len() as u64;
            touched.push(index);
            Ok(Some(bytes))
        };
        let bytes = member(name)?.unwrap_or_default();
        let mut layers = read(bytes, &mut |ending| member(&format!("{stem}.{ending}")), oddities)?;
        self.used.extend(touched);
        for layer in layers.iter_mut().filter(|layer| layer.name.is_empty()) {
            layer.name = last_part(stem).into();
        }
        Ok(layers)
    }
}

/// All that `packed` gives, if that is at most `room` bytes.
pub fn unpack(packed: impl Read, room: u64) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    packed.take(room + 1).read_to_end(&mut bytes).map_err(Error::damaged)?;
    if bytes.len() as u64 > room { Err(Error::TooLarge) } else { Ok(bytes) }
}

/// A member's path without its endings, if it may hold features. The `._` shadows from a Mac do not.
fn vector_stem(name: &str) -> Option<&str> {
    let (stem, ending) = name.strip_suffix(".gz").unwrap_or(name).rsplit_once('.')?;
    let is_vector = ENDINGS.iter().any(|known| ending.eq_ignore_ascii_case(known));
    (is_vector && !last_part(name).starts_with('.')).then_some(stem)
}

fn last_part(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

impl From<ZipError> for Error {
    fn from(error: ZipError) -> Self {
        match error {
            ZipError::UnsupportedArchive(_)
            | ZipError::InvalidPassword
            | ZipError::CompressionMethodNotSupported(_) => Self::Packing(error.to_string()),
            other => Self::damaged(other),
        }
    }
}
