use std::io;

/// Why a file could not be read. Each message gives the cause and the remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The system refused.
    #[error("{0}; check the path and its permissions")]
    Io(#[from] io::Error),
    /// It has no bytes but white space.
    #[error("the file is empty; download or export it again")]
    Empty,
    /// It is sound, and holds nothing that has a place.
    #[error("the file has no coordinates: it holds no point, line or polygon")]
    NoCoordinates,
    /// It is of another format.
    #[error(
        "this is not GPX, GeoJSON, KML, a Shapefile or a GeoPackage; convert it with `ogr2ogr`"
    )]
    Unsupported,
    /// It is a zip that is locked, or packed with something other than deflate.
    #[error("{0}; unzip it first")]
    Packing(String),
    /// It is an archive inside another.
    #[error("it holds another archive; unpack it first")]
    Nested,
    /// It declares an encoding that is not known.
    #[error("its text is in `{0}`, which Tarnfall cannot read; save it as UTF-8")]
    Encoding(String),
    /// It is too large to hold.
    #[error("a vector file may be at most 512 MiB; take a part of it with `ogr2ogr -spat`")]
    TooLarge,
    /// It breaks the rules of its format.
    #[error("{0}; the file is damaged or cut short, so download or export it again")]
    Damaged(String),
}

impl Error {
    /// Of a file that is held whole, once unpacked.
    pub(crate) const MOST_BYTES: u64 = 512 << 20;

    pub(crate) fn damaged(cause: impl ToString) -> Self {
        Self::Damaged(cause.to_string())
    }
}
