//! Names for a scene's files that tell nothing of the machine that they came from.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};

/// What each file is called in a world, a list or an export.
#[derive(Clone, Default)]
pub struct PortableNames {
    /// By its [`stem`], so that a file's sidecars go with it. Most keep theirs, and are not here.
    stems: BTreeMap<String, String>,
}

impl PortableNames {
    /// A name that is absolute, or that leads out of its folder, loses its folders. If another has
    /// what is left, it gets a numbered one.
    pub fn of<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let (kept, others): (BTreeSet<&str>, BTreeSet<&str>) =
            names.into_iter().map(stem).partition(|stem| is_portable(stem));
        let mut taken = BTreeSet::from_iter(kept.into_iter().map(String::from));
        let mut stems = BTreeMap::new();
        for old in others {
            let own = last_part(old);
            let numbered = (2..).map(|number| format!("{number}/{own}"));
            let free =
                [own.to_owned()].into_iter().chain(numbered).find(|new| !taken.contains(new));
            taken.extend(free.clone());
            stems.extend(free.map(|new| (old.to_owned(), new)));
        }
        Self { stems }
    }

    /// That of the file which its scene calls `name`.
    pub fn get(&self, name: &str) -> String {
        match self.stems.get(stem(name)) {
            Some(new) => format!("{new}{}", endings(name)),
            None => name.into(),
        }
    }
}

/// On any system, since a scene may come from another.
pub fn is_portable(name: &str) -> bool {
    let is_rooted = name.starts_with(['/', '\\']) || name.get(1..2) == Some(":");
    !is_rooted && name.split(['/', '\\']).all(|part| part != "..")
}

/// A name without its folders, as any system writes those.
pub fn last_part(name: &str) -> &str {
    name.rsplit(['/', '\\']).next().unwrap_or(name)
}

/// Up to the first dot of its last part, which a file shares with its sidecars.
pub fn stem(name: &str) -> &str {
    &name[..name.len() - endings(name).len()]
}

/// All that follows its [`stem`].
pub fn endings(name: &str) -> &str {
    let last = last_part(name);
    last.find('.').map_or("", |dot| &last[dot..])
}

/// How a scene file in `folder` names the file at `path`. Only another drive of Windows has no
/// relative name.
pub fn relative_name(path: &Path, folder: &Path) -> String {
    let [path, folder] = [path, folder].map(|own| std::path::absolute(own).unwrap_or(own.into()));
    let is_below =
        |name: &&Path| name.components().all(|part| matches!(part, Component::Normal(_)));
    let name = path.strip_prefix(&folder).ok().filter(is_below).map(PathBuf::from).or_else(|| {
        // `..` leads out of where a link goes, and not out of where it lies.
        let real = path.parent()?.canonicalize().ok().zip(path.file_name());
        let real = real.map_or(path.clone(), |(parent, name)| parent.join(name));
        pathdiff::diff_paths(real, folder.canonicalize().ok()?)
    });
    let name = name.unwrap_or(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    if name.is_empty() { ".".into() } else { name }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_keep_apart_and_sidecars_keep_together() {
        let old =
            ["/a/map.png", "/a/map.pgw", "C:\\b\\map.png", "map.tif", "../hut.glb", "x/y.glb"];
        let names = PortableNames::of(old);
        let new = ["2/map.png", "2/map.pgw", "3/map.png", "map.tif", "hut.glb", "x/y.glb"];
        assert_eq!(old.map(|name| names.get(name)), new);
    }
}
