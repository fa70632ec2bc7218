//! Which crate may know which.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

/// Each package, and the workspace crates and guarded libraries that it may depend on.
const ALLOWED: [(&str, &[&str]); 20] = [
    (
        "tarnfall-fetch",
        &[
            "tarnfall-formats",
            "tarnfall-landscape",
            "tarnfall-scene",
            "tarnfall-terrain",
            "tarnfall-vector",
            "toml",
            "ureq",
        ],
    ),
    (
        "tarnfall-python",
        &[
            "tarnfall-export",
            "tarnfall-fetch",
            "tarnfall-formats",
            "tarnfall-render",
            "tarnfall-scene",
            "tarnfall-studio",
            "tarnfall-terrain",
            "toml",
        ],
    ),
    (
        "tarnfall-export",
        &[
            "tarnfall-cartography",
            "tarnfall-formats",
            "tarnfall-landscape",
            "tarnfall-scene",
            "tarnfall-terrain",
            "tarnfall-world",
        ],
    ),
    ("tarnfall-vector", &["rusqlite"]),
    ("tarnfall-cartography", &["tarnfall-landscape", "tarnfall-terrain"]),
    (
        "tarnfall-studio",
        &[
            "tarnfall-cartography",
            "tarnfall-formats",
            "tarnfall-gpu",
            "tarnfall-render",
            "tarnfall-scene",
        ],
    ),
    ("tarnfall-terrain", &[]),
    ("tarnfall-formats", &["tarnfall-terrain", "image", "tiff"]),
    (
        "tarnfall-ogre",
        &["tarnfall-formats", "tarnfall-landscape", "tarnfall-terrain", "tarnfall-world"],
    ),
    ("tarnfall-paging", &[]),
    ("tarnfall-world", &["tarnfall-formats", "tarnfall-paging", "tarnfall-terrain", "rusqlite"]),
    ("tarnfall-gpu", &["ash", "ash-window", "gpu-allocator"]),
    ("tarnfall-landscape", &["tarnfall-terrain"]),
    (
        "tarnfall-render",
        &["tarnfall-gpu", "tarnfall-landscape", "tarnfall-paging", "tarnfall-terrain"],
    ),
    (
        "tarnfall-scene",
        &[
            "tarnfall-cartography",
            "tarnfall-formats",
            "tarnfall-landscape",
            "tarnfall-ogre",
            "tarnfall-terrain",
            "tarnfall-vector",
            "tarnfall-world",
            "toml",
        ],
    ),
    (
        "tarnfall",
        &[
            "tarnfall-cartography",
            "tarnfall-export",
            "tarnfall-studio",
            "tarnfall-fetch",
            "tarnfall-formats",
            "tarnfall-gpu",
            "tarnfall-render",
            "tarnfall-scene",
            "tarnfall-terrain",
            "tarnfall-world",
            "anyhow",
            "clap",
            "egui",
            "indicatif",
            "winit",
        ],
    ),
    ("tarnfall-shader-build", &["tarnfall-landscape", "tarnfall-terrain", "anyhow", "shaderc"]),
    ("tarnfall-tests", &["tarnfall", "tarnfall-terrain", "tarnfall-world", "image"]),
    (
        "tarnfall-bench",
        &[
            "anyhow",
            "clap",
            "tarnfall-export",
            "tarnfall-gpu",
            "tarnfall-landscape",
            "tarnfall-render",
            "tarnfall-scene",
            "tarnfall-terrain",
            "tarnfall-world",
        ],
    ),
    ("xtask", &["anyhow"]),
];

#[test]
fn crates_depend_only_on_what_they_may() {
    let output = Command::new(env!("CARGO"))
        .args(["metadata", "--no-deps", "--format-version=1"])
        .output()
        .unwrap();
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let guarded: BTreeSet<&str> =
        ALLOWED.iter().flat_map(|(name, allowed)| allowed.iter().chain([name])).copied().collect();
    let packages = metadata["packages"].as_array().unwrap();
    assert_eq!(packages.len(), ALLOWED.len());
    for package in packages {
        let (name, allowed) = ALLOWED.iter().find(|(name, _)| package["name"] == *name).unwrap();
        for dependency in package["dependencies"].as_array().unwrap() {
            let used = dependency["name"].as_str().unwrap();
            // The export crate's example draws what it opens.
            let is_for_example = dependency["kind"] == "dev" && used == "tarnfall-render";
            assert!(
                !guarded.contains(used) || allowed.contains(&used) || is_for_example,
                "{name} must not use {used}"
            );
            assert!(used != "shaderc" || dependency["optional"] == true);
        }
    }
}

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

fn folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../crates").join(name)
}

#[test]
fn libraries_never_print() {
    for name in [
        "terrain",
        "formats",
        "ogre",
        "paging",
        "world",
        "landscape",
        "scene",
        "export",
        "render",
        "vector",
        "cartography",
        "studio",
    ] {
        for path in sources(&folder(name).join("src")) {
            let text = fs::read_to_string(&path).unwrap();
            let mut code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
            let prints = |line: &str| {
                ["println!", "print!", "io::stdout", "io::stderr"]
                    .iter()
                    .any(|it| line.contains(it))
            };
            assert!(!code.any(prints), "{} prints", path.display());
        }
    }
}

type Imports = BTreeMap<String, BTreeSet<String>>;

/// Without comments and unit tests.
fn code_of(path: &Path) -> String {
    let text = fs::read_to_string(path).unwrap_or_default();
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    Vec::from_iter(code.lines().map(|line| line.split("//").next().unwrap())).join("\n")
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The first name of each path that follows `prefix`, alone or in braces.
fn names_after<'a>(code: &'a str, prefix: &'a str) -> impl Iterator<Item = &'a str> {
    code.split(prefix).skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => {
            let paths = list.split(';').next().unwrap().split(',');
            Vec::from_iter(paths.filter_map(|path| words(path).next()))
        }
        None => Vec::from_iter(words(rest).next()),
    })
}

/// What each module in `folder` imports of the others. A name that the folder's `root` file
/// re-exports counts for the module that it comes from.
fn imports_in(folder: &Path, root: &str, prefixes: &[&str]) -> Imports {
    let root_code = code_of(&folder.join(root));
    let mut homes = BTreeMap::new();
    for statement in root_code.split("use ").skip(1) {
        let mut names = words(statement.split(';').next().unwrap());
        let module = names.next().unwrap();
        homes.extend(names.map(|name| (name, module)));
    }
    let modules = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let imports_of = |module: PathBuf| {
        let own = module.file_stem().unwrap().to_str().unwrap().to_owned();
        let files = sources(&module).into_iter().filter(|file| !file.ends_with("tests.rs"));
        let code = String::from_iter(files.map(|file| code_of(&file)));
        let names = prefixes.iter().flat_map(|prefix| names_after(&code, prefix));
        let used = names.map(|name| *homes.get(name).unwrap_or(&name)).filter(|used| *used != own);
        let used = used.map(String::from).collect();
        (own, used)
    };
    modules.filter(|module| !module.ends_with(root)).map(imports_of).collect()
}

/// The modules that are in a circle, or import one.
fn circles(mut imports: Imports) -> Imports {
    loop {
        let is_leaf = |used: &BTreeSet<String>| !used.iter().any(|name| imports.contains_key(name));
        let Some((leaf, _)) = imports.iter().find(|(_, used)| is_leaf(used)) else {
            return imports;
        };
        imports.remove(&leaf.clone());
    }
}

#[test]
fn modules_import_each_other_in_no_circle() {
    for entry in fs::read_dir(folder("")).unwrap().map(Result::unwrap) {
        let (name, source) = (entry.file_name().into_string().unwrap(), entry.path().join("src"));
        let root = if source.join("lib.rs").exists() { "lib.rs" } else { "main.rs" };
        let left = circles(imports_in(&source, root, &["crate::"]));
        assert!(left.is_empty(), "{name}: {left:?}");
    }
    let readers =
        imports_in(&folder("formats/src/read"), "mod.rs", &["crate::read::", "\nuse super::"]);
    assert!(readers.values().flatten().count() > 5);
    assert_eq!(circles(readers), Imports::new());
}
