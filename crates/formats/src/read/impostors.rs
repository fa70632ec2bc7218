//! Files that are often given in place of a grid.

use super::source::Source;
use crate::Problem;

const VECTOR: &str = "this is a vector file, of points, lines or outlines, and has no grid of \
    heights; `tarnfall fetch FILE -o DIR` gets the land round it, and --overlay draws it on a DEM";

/// What it plainly is, if that is nothing that any reader could take.
pub(super) fn refusal(source: &Source) -> Option<Problem> {
    let text = source.head_text().to_ascii_lowercase();
    let start = text.trim_start();
    let has = |words: &[&str]| words.iter().any(|word| start.contains(word));
    let is_markup = start.starts_with('<');
    let cause = if is_markup && has(&["<gpx", "<kml", "<osm", "featurecollection"]) {
        VECTOR
    } else if is_markup && has(&["<!doctype html", "<html", "<head", "<error", "exceptionreport"]) {
        "this is a web page, as a failed download leaves; download it again"
    } else if start.starts_with("version https://git-lfs") {
        "this is a Git LFS pointer; run `git lfs pull`"
    } else if (start.starts_with('{') && has(&["\"feature", "\"coordinates\"", "\"topology\""]))
        || source.has_extension(&["shp", "shx", "dbf", "kmz", "fgb"])
    {
        VECTOR
    } else if source.has_extension(&["hdr", "prj", "tfw", "pgw", "jgw", "wld"])
        || start.starts_with("<pamdataset")
    {
        "this only describes another file; name the one beside it that has the samples"
    } else {
        return None;
    };
    Some(Problem::Unsupported(cause.into()))
}

/// For a file that nothing could open. A GeoPackage holds grids or vectors, and has no grid then.
pub(super) fn last_refusal(source: &Source) -> Option<Problem> {
    source.has_extension(&["gpkg"]).then(|| Problem::Unsupported(VECTOR.into()))
}
