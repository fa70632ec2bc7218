//! The files that reading something depends on.

use std::path::{Path, PathBuf};

use super::entry::{Entry, extension_of};
use super::formats::{self, READERS, gdal};
use super::listing::{role_of, tiles_among};
use super::options::ReadOptions;
use super::reader::{Evidence, Role};
use super::source::Source;
use crate::sidecars::{Sidecar, files_in, is_world};
use crate::{Error, is_ogre_page, ogre};

/// Every existing file that reading `path` as heights or as a picture may touch: the file, or a
/// folder's tiles or pages, and their sidecars and textures. No output should replace one.
pub fn files_read(path: &Path) -> Vec<PathBuf> {
    if is_world(path) {
        return Vec::from_iter(path.is_file().then(|| path.to_owned()));
    }
    let listed =
        if path.is_file() { vec![path.to_owned()] } else { files_in(path).unwrap_or_default() };
    let (options, entries) =
        (ReadOptions::default(), Vec::from_iter(listed.iter().map(|it| Entry::on_disk(it))));
    let mut files = match path.is_file() {
        true => entries,
        false => tiles_among(entries.clone(), &options).unwrap_or(entries),
    };
    let pages = Vec::from_iter(listed.into_iter().filter(|path| is_ogre_page(path)));
    if !pages.is_empty() {
        // Pictures beside pages are no tiles.
        files.retain(|file| role_of(file, &options) != Some(Role::Bare));
    }
    files.extend(Vec::from_iter(files.iter().flat_map(gdal::files_named_in)));
    files.extend(Vec::from_iter(files.iter().flat_map(sidecars_of)));
    let mut paths = Vec::from_iter(files.iter().map(|file| file.outermost().to_owned()));
    paths.extend(pages.iter().flat_map(|page| textures_of(page)).chain(pages.clone()));
    paths.sort();
    paths.dedup();
    paths
}

/// The files besides `path` that reading it takes anything from. Unlike [`files_read`], it asks GDAL
/// about a file that only GDAL reads, since many of those can name any other file as their data.
pub fn parts_of(path: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut parts = files_read(path);
    let entry = Entry::on_disk(path);
    let members = if entry.is_zip() { entry.members().unwrap_or_default() } else { vec![entry] };
    for source in members.iter().filter_map(|member| Source::open(member).ok()) {
        let claim = formats::reader_of(&source, &ReadOptions::default());
        let is_sure = claim.is_some_and(|(_, evidence)| evidence == Evidence::Signature);
        if !is_sure {
            parts.extend(gdal::files_used_by(&source).map_err(|problem| problem.in_file(path))?);
        }
    }
    parts.retain(|part| part != path);
    parts.sort();
    parts.dedup();
    Ok(parts)
}

/// Whether a new file called `name` in `folder` would be taken for one of its tiles or pages, or
/// would take their place.
pub fn would_join_tiles(folder: &Path, name: &Path) -> bool {
    let options = ReadOptions::default();
    let new = Entry::on_disk(name);
    let files = files_in(folder).unwrap_or_default();
    if files.iter().any(|file| is_ogre_page(file)) {
        return extension_of(name) == "dat";
    }
    let tiles = tiles_among(files.iter().map(|file| Entry::on_disk(file)).collect(), &options);
    let theirs = tiles.ok().and_then(|tiles| role_of(tiles.first()?, &options));
    let is_hidden = new.name().starts_with('.');
    let own = role_of(&new, &options).filter(|_| !is_hidden);
    own.is_some_and(|own| theirs.is_none_or(|theirs| own <= theirs))
}

fn sidecars_of(file: &Entry) -> Vec<Entry> {
    let extension = extension_of(&file.unpacked_path());
    if extension == "shp" {
        return [Sidecar::Attributes, Sidecar::Projection].map(|kind| file.sidecars(kind)).concat();
    }
    let by_contents = || formats::reader_of(&Source::open(file).ok()?, &ReadOptions::default());
    let by_name = || READERS.iter().find(|reader| reader.extensions.contains(&extension.as_str()));
    let own = by_contents().map(|claim| claim.0).or_else(by_name).map_or(&[][..], |it| it.sidecars);
    own.iter().chain(&Sidecar::COMMON).flat_map(|kind| file.sidecars(*kind)).collect()
}

/// Only the last part of a stored name is looked for, beside the page.
fn textures_of(page: &Path) -> Vec<PathBuf> {
    let neither = ogre::Parts { heights: false, maps: false };
    let layers = ogre::read_parts(page, neither).map(|page| page.layers).unwrap_or_default();
    let names = layers.iter().flat_map(|layer| &layer.textures);
    let paths =
        names.filter_map(|name| Some(page.with_file_name(name.rsplit(['/', '\\', ':']).next()?)));
    paths.filter(|path| path.is_file()).collect()
}
