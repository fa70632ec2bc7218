//! The formats that are read. Signatures, extensions, sidecars and messages all follow from the one
//! list here.

mod ascii_grid;
mod envi;
mod esri_binary;
mod exr_heights;
pub(super) mod gdal;
pub(super) mod geotiff;
mod hgt;
pub(super) mod images;
mod lidar;
pub(super) mod ogre_page;
mod raw;
mod terragen;
mod xyz;

use super::description::Description;
use super::impostors;
use super::options::ReadOptions;
use super::reader::{Contents, Evidence, Reader, Request, Role};
use super::source::Source;
use crate::{Picture, Problem};

/// Of two with equal evidence, or of two files for one tile, the earlier is taken.
pub(super) static READERS: &[Reader] = &[
    hgt::READER,
    geotiff::READER,
    envi::READER,
    esri_binary::READER,
    ascii_grid::READER,
    xyz::READER,
    lidar::READER,
    terragen::READER,
    exr_heights::READER,
    ogre_page::READER,
    images::READER,
    raw::READER,
    gdal::READER,
];

/// Too few for any grid, so not worth starting another program for.
const FEWEST_BYTES: u64 = 64;

pub(super) fn reader_of(
    source: &Source,
    options: &ReadOptions,
) -> Option<(&'static Reader, Evidence)> {
    let claim = |reader: &'static Reader| Some((reader, (reader.recognise)(source, options)?));
    READERS.iter().filter_map(claim).min_by_key(|claim| claim.1)
}

/// The place in the list of the reader for `extension`.
pub(super) fn rank_of(extension: &str) -> usize {
    READERS.iter().take_while(|reader| !reader.extensions.contains(&extension)).count()
}

pub(super) fn open(source: &Source, request: &Request<'_>) -> Result<Contents, Problem> {
    let (options, claim) = (request.options, reader_of(source, request.options));
    if options.encoding.is_some() && claim.is_some_and(|claim| claim.0.picture.is_none()) {
        return Err(Problem::Unsupported("--encoding is for colour images; leave it out".into()));
    }
    let names = Vec::from_iter(READERS.iter().map(|reader| reader.name)).join(", ");
    let advice = format!("Tarnfall reads {names}; for bare samples give --raw-size and --raw-type");
    let mut contents =
        read_by(source, claim, &advice, |reader| Some((reader.open)(source, request)))?;
    if options.describes_raw() && claim.is_some_and(|claim| claim.1 != Evidence::Flags) {
        contents.description.notes.push("it has a header, so the --raw flags are not used".into());
    }
    Ok(contents)
}

pub(super) fn picture(
    source: &Source,
    request: &Request<'_>,
) -> Result<(Picture, Description), Problem> {
    let advice = "A picture must be a PNG, JPEG, BMP, TGA, WebP or TIFF, or one that GDAL reads";
    let claim = reader_of(source, request.options);
    read_by(source, claim, advice, |reader| Some(reader.picture?(source, request)))
}

/// Tries the reader that has a `claim`, and then GDAL.
fn read_by<T>(
    source: &Source,
    claim: Option<(&Reader, Evidence)>,
    advice: &str,
    read: impl Fn(&Reader) -> Option<Result<T, Problem>>,
) -> Result<T, Problem> {
    if claim.is_none_or(|claim| claim.1 == Evidence::Extension)
        && let Some(refusal) = impostors::refusal(source)
    {
        return Err(refusal);
    }
    let own = claim.filter(|it| it.0.name != gdal::READER.name).and_then(|it| read(it.0));
    // Another program is not started for what is only one of our own files, broken.
    let is_ours = source.extension == "zip"
        || READERS.iter().any(|it| it.role != Role::Foreign && source.has_extension(it.extensions));
    let is_broken =
        source.length() < FEWEST_BYTES || (claim.is_none() && is_ours && !source.head.is_ascii());
    let cause = match own {
        Some(Err(Problem::NeedsGdal(cause))) => cause,
        Some(outcome) => return outcome,
        None => format!("its contents are of no known format, whatever its name says. {advice}"),
    };
    match (!is_broken).then(|| read(&gdal::READER)).flatten() {
        Some(Err(Problem::NeedsGdal(failure))) => Err(impostors::last_refusal(source)
            .unwrap_or_else(|| Problem::NeedsGdal(format!("{cause}. {failure}")))),
        Some(outcome) => outcome,
        None => Err(Problem::Unsupported(cause)),
    }
}
