//! Which files in a folder or a zip are its tiles.

use super::entry::{Entry, extension_of};
use super::formats::{self, READERS};
use super::impostors;
use super::options::ReadOptions;
use super::reader::{Evidence, Role};
use super::source::Source;
use crate::{Error, Problem};

/// A zip of zips is usual, and anything deeper is a trap.
const MAX_NESTING: u32 = 2;
/// Extensions that say nothing, so that the contents must.
const VAGUE: [&str; 8] = ["txt", "csv", "dat", "bin", "img", "dem", "grd", ""];
/// The endings of the masks and error maps that come with ASTER, ALOS, Copernicus, TanDEM-X and
/// ArcticDEM tiles, and of shaded previews.
const EXTRAS: [&str; 15] = [
    "num",
    "msk",
    "stk",
    "edm",
    "flm",
    "hem",
    "wbm",
    "acm",
    "ql",
    "browse",
    "count",
    "mad",
    "matchtag",
    "datamask",
    "hillshade",
];

/// The tiles among `files`, and in the zips among them.
pub(super) fn tiles_among(files: Vec<Entry>, options: &ReadOptions) -> Result<Vec<Entry>, Error> {
    let files = unzipped(files, MAX_NESTING)?;
    let roles = Vec::from_iter(files.iter().map(|file| role_of(file, options)));
    let best = roles.iter().flatten().min();
    let chosen = files.iter().zip(&roles).filter(|it| best.is_some() && it.1.as_ref() == best);
    let (extras, tiles): (Vec<_>, _) = chosen.map(|it| it.0.clone()).partition(is_extra);
    Ok(if tiles.is_empty() { extras } else { tiles })
}

fn unzipped(files: Vec<Entry>, nesting: u32) -> Result<Vec<Entry>, Error> {
    let mut all = Vec::new();
    for file in files {
        if extension_of(&file.path) != "zip" || nesting == 0 {
            all.push(file);
            continue;
        }
        // A failed download is named for what it is, and leaves no silent hole.
        let impostor = || Source::open(&file).map_or_else(Some, |it| impostors::refusal(&it));
        let members =
            file.members().map_err(|error| impostor().unwrap_or(error).in_file(&file.path))?;
        all.extend(unzipped(members, nesting - 1)?);
    }
    Ok(all)
}

pub(super) fn role_of(file: &Entry, options: &ReadOptions) -> Option<Role> {
    let extension = extension_of(&file.unpacked_path());
    let by_contents = || {
        let source = Source::open(file).ok()?;
        let (reader, evidence) = formats::reader_of(&source, options)?;
        // A table beside the tiles is likelier their index than one of them.
        let role = if evidence == Evidence::Hint { Role::Foreign } else { reader.role };
        (evidence != Evidence::Extension && reader.role != Role::Bare).then_some(role)
    };
    let is_vague =
        VAGUE.contains(&extension.as_str()) || file.name().eq_ignore_ascii_case("hdr.adf");
    let by_name = || READERS.iter().find(|it| it.extensions.contains(&extension.as_str()));
    is_vague.then(by_contents).flatten().or_else(|| Some(by_name()?.role))
}

fn is_extra(file: &Entry) -> bool {
    let stem = file.unpacked_path().with_extension("").to_string_lossy().to_ascii_lowercase();
    stem.rsplit_once('_').is_some_and(|(_, ending)| EXTRAS.contains(&ending))
}

/// The one picture in a zip.
pub(super) fn picture_in(zip: &Entry) -> Result<Entry, Problem> {
    let mut members = zip.members()?;
    members.retain(|member| {
        let extension = extension_of(&member.path);
        READERS.iter().any(|it| it.picture.is_some() && it.extensions.contains(&extension.as_str()))
    });
    // A photo is often packed with a small preview of itself.
    if members.iter().any(|member| role_of(member, &ReadOptions::default()) < Some(Role::Bare)) {
        members.retain(|member| role_of(member, &ReadOptions::default()) < Some(Role::Bare));
    }
    match &members[..] {
        [] => Err(Problem::Unsupported("this zip holds no picture".into())),
        [only] => Ok(only.clone()),
        [first, second, ..] => Err(Problem::Ambiguous(format!(
            "it holds both {} and {}; unzip the one you want",
            first.name(),
            second.name()
        ))),
    }
}
