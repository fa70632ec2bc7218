//! Which crate may know which.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

/// Each package, and the workspace crates and guarded libraries that it may depend on.
const ALLOWED: [(&str, &[&str]); 18] = [
    (
        "tarnfall-python",
        &[
            "tarnfall-export",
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

#[test]
fn modules_import_each_other_in_no_circle() {
    for (name, prefixes) in [
        ("app/src", &["crate::"][..]),
        ("scene/src", &["crate::"]),
        ("formats/src/read", &["crate::read::", "\nuse super::"]),
    ] {
        let mut imports: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        for module in fs::read_dir(folder(name)).unwrap().map(|entry| entry.unwrap().path()) {
            let text = String::from_iter(sources(&module).iter().flat_map(fs::read_to_string));
            let own = module.file_stem().unwrap().to_str().unwrap();
            let paths = prefixes.iter().flat_map(|prefix| text.split(prefix).skip(1));
            let used =
                paths.filter_map(|it| it.split(|c: char| !c.is_alphanumeric() && c != '_').next());
            imports.insert(own.into(), used.filter(|it| *it != own).map(String::from).collect());
        }
        assert!(imports.values().flatten().count() > 5);
        // Whatever imports none of the rest can go, until only circles are left.
        while let Some(leaf) =
            imports.keys().find(|it| imports[*it].iter().all(|used| !imports.contains_key(used)))
        {
            imports.remove(&leaf.clone());
        }
        assert!(imports.is_empty(), "{name}: {imports:?}");
    }
}
