//! The names of the files that GIS programs keep beside a grid or a picture.

use std::path::{Path, PathBuf};

use crate::{Error, Problem};

/// A kind of file that says more about the one that it lies beside.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sidecar {
    /// Six numbers that place an image on a map.
    WorldFile,
    /// The coordinate system.
    Projection,
    /// The layout of a file of bare samples.
    Header,
    /// GDAL's corrections: place, system, no-data, scale and unit.
    Auxiliary,
    /// A TIFF in which 0 is no-data.
    Mask,
    /// The other parts of a format that GDAL reads.
    Companion,
    /// The properties of a Shapefile, their encoding, and its index.
    Attributes,
    /// What only other programs read: overviews and statistics.
    Foreign,
}

impl Sidecar {
    /// Those that count beside a file of any format.
    pub const COMMON: [Self; 4] = [Self::WorldFile, Self::Projection, Self::Auxiliary, Self::Mask];

    /// What it may be called beside the file `name`, likeliest first.
    pub fn names(self, name: &Path) -> Vec<PathBuf> {
        let extension = name.extension().unwrap_or_default().to_string_lossy();
        let ends: String = extension.chars().take(1).chain(extension.chars().last()).collect();
        let world = [format!("{ends}w"), format!("{extension}w")];
        // In place of the extension, and after it.
        let (replacing, following): (&[&str], &[&str]) = match self {
            Self::WorldFile => (&[&world[0], &world[1], "wld"], &[]),
            Self::Projection => (&["prj"], &["prj"]),
            Self::Header => (&["hdr"], &["hdr"]),
            Self::Auxiliary => (&[], &["aux.xml"]),
            Self::Mask => (&[], &["msk"]),
            Self::Companion => (&["ige", "rrd", "sgrd", "rdc", "ref", "gri", "lbl", ""], &[]),
            Self::Attributes => (&["dbf", "cpg", "shx"], &[]),
            Self::Foreign => (&[], &["ovr", "aux", "msk.ovr", "ovr.aux.xml"]),
        };
        let spellings = |ending: &&str| [ending.to_lowercase(), ending.to_uppercase()];
        let replaced = replacing.iter().flat_map(spellings).map(|it| name.with_extension(it));
        let added = following.iter().flat_map(spellings).map(|it| name.with_added_extension(it));
        replaced.chain(added).filter(|sidecar| sidecar != name).collect()
    }

    /// Those of this kind that exist beside `path`.
    fn beside(self, path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
        self.names(path).into_iter().filter(|sidecar| sidecar.is_file() && !is_misspelt(sidecar))
    }
}

/// Whether `path` reaches a file only because its system ignores letter case, as Windows and macOS do, and
/// the file's ending has the other of the two spellings that are tried.
pub(crate) fn is_misspelt(path: &Path) -> bool {
    let Ok(real) = path.canonicalize() else { return false };
    let [given, real] = [path, &real].map(|own| own.extension().unwrap_or_default());
    let is_tried = real == real.to_ascii_lowercase() || real == real.to_ascii_uppercase();
    let is_link = path.symlink_metadata().is_ok_and(|own| own.is_symlink());
    // An ending of mixed case goes by its spelling in small letters.
    given != real
        && given.eq_ignore_ascii_case(real)
        && !is_link
        && (is_tried || given != given.to_ascii_lowercase())
}

/// The files beside `path` that describe what is there now, and that GIS programs or
/// [`read_heights`](crate::read_heights) would wrongly apply to a GeoTIFF that replaces it.
///
/// One that may belong to another file with the same stem is not among them: any `.prj` or `.wld`,
/// and the `.tfw` of a `.tiff` beside a `.tif`. A GeoTIFF's own coordinates come before those.
pub fn stale_sidecars(path: &Path) -> Vec<PathBuf> {
    let kinds = [Sidecar::WorldFile, Sidecar::Auxiliary, Sidecar::Mask, Sidecar::Foreign];
    let mut stale = Vec::from_iter(kinds.into_iter().flat_map(|kind| kind.beside(path)));
    stale.retain(|file| !file.extension().is_some_and(|own| own.eq_ignore_ascii_case("wld")));
    if stale.is_empty() {
        return stale;
    }
    let real = path.canonicalize().ok();
    let neighbours = files_in(&path.with_file_name(".")).unwrap_or_default();
    for other in neighbours.iter().filter(|other| other.file_stem() == path.file_stem()) {
        if other.canonicalize().ok() != real {
            let theirs = Sidecar::WorldFile.names(other);
            stale.retain(|file| theirs.iter().all(|own| own.file_name() != file.file_name()));
        }
    }
    stale
}

/// By name, without hidden ones such as the `._` shadows that a Mac leaves, or worlds.
pub(crate) fn files_in(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let entries = folder.read_dir().and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut entries = entries.map_err(|error| Problem::Io(error).in_file(folder))?;
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let paths = entries.iter().map(|entry| entry.path());
    let mut files = Vec::from_iter(paths.filter(|it| it.is_file() && !is_world(it)));
    files.sort();
    Ok(files)
}

/// A world must not be looked into: closing it would drop this process's locks on it.
pub(crate) fn is_world(path: &Path) -> bool {
    path.extension().is_some_and(|it| it.to_string_lossy().to_ascii_lowercase().starts_with("tarn"))
}
