//! Where shaders and their SPIR-V live, and whether the two still match.
//!
//! Compilers differ in the bytes they emit, so staleness is judged from a manifest of hashes that
//! is written beside the SPIR-V, and not by compiling again.

mod shared;

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};

/// The compiler's settings are code in this file, so it is hashed with the shaders.
const COMPILER_SOURCE: &str = include_str!("main.rs");
const MANIFEST: &str = "manifest.txt";
const FOLDERS: [&str; 5] = ["lib", "materials", "passes", "tests", "weather"];

/// A folder of GLSL and the folder that holds its SPIR-V.
pub struct ShaderTree {
    /// Holds `lib/`, `passes/`, `materials/`, `weather/` and `tests/`.
    pub sources: PathBuf,
    /// Holds the `.spv` files and their manifest.
    pub outputs: PathBuf,
    /// Holds example materials, each beside its module.
    pub examples: PathBuf,
    /// A copy of the layered material's module, which users' modules are held against.
    pub interface: PathBuf,
}

impl ShaderTree {
    /// The engine's own shaders.
    pub fn of_workspace() -> Self {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
        Self {
            sources: root.join("shaders"),
            outputs: root.join("crates/render/spirv"),
            examples: root.join("examples"),
            interface: root.join("crates/scene/spirv/interface.spv"),
        }
    }

    /// The files of one source folder, as sorted paths from [`ShaderTree::sources`].
    pub fn files_in(&self, folder: &str) -> Result<Vec<String>> {
        let names = list(&self.sources.join(folder), &["glsl", "vert", "frag", "comp"])?;
        Ok(names.into_iter().map(|name| format!("{folder}/{name}")).collect())
    }

    /// The names of the SPIR-V files.
    pub fn compiled_files(&self) -> Result<Vec<String>> {
        list(&self.outputs, &["spv"])
    }

    /// The names of the examples' files that have one of `extensions`.
    pub fn example_files(&self, extensions: &[&str]) -> Result<Vec<String>> {
        list(&self.examples, extensions)
    }

    /// Writes the bindings and constants that Rust shares, for the shaders to include.
    pub fn write_shared_list(&self) -> Result<()> {
        Ok(fs::write(self.sources.join("lib/shared.glsl"), shared::glsl())?)
    }

    /// Writes the table by which the renderer finds a material's module, and the interface.
    pub fn write_materials(&self) -> Result<()> {
        let mut table = String::from("// Written by `cargo xtask compile-shaders`.\n[\n");
        for file in self.compiled_files()? {
            if let Some(name) = file.strip_suffix("_terrain.frag.spv") {
                let resolving = format!("{name}_ground.frag.spv");
                let modules = format!("include_bytes!({file:?}), include_bytes!({resolving:?})");
                writeln!(table, "    ({name:?}, {modules}),")?;
            }
        }
        fs::write(self.outputs.join("materials.rs"), table + "]\n")?;
        let interface = fs::read(self.outputs.join("layers_terrain.frag.spv"))?;
        // Touching it would rebuild every crate from the landscape up.
        if fs::read(&self.interface).ok().as_ref() != Some(&interface) {
            fs::write(&self.interface, interface)?;
        }
        Ok(())
    }

    /// Records that the SPIR-V was made from the sources as they are now.
    pub fn write_manifest(&self) -> Result<()> {
        Ok(fs::write(self.outputs.join(MANIFEST), self.manifest()?)?)
    }

    /// The files that were changed, added or removed since the manifest was written.
    pub fn stale_files(&self) -> Result<Vec<String>> {
        let recorded = fs::read_to_string(self.outputs.join(MANIFEST))?;
        let current = self.manifest()?;
        let mut stale: Vec<String> = [(&recorded, &current), (&current, &recorded)]
            .into_iter()
            .flat_map(|(one, other)| one.lines().filter(|line| !other.contains(line)))
            .filter_map(|line| Some(line.split_once(' ')?.1.to_owned()))
            .collect();
        stale.sort();
        stale.dedup();
        Ok(stale)
    }

    fn manifest(&self) -> Result<String> {
        let mut manifest = String::new();
        let mut add = |name: &str, bytes: &[u8]| {
            let hash: String = Sha256::digest(bytes).iter().map(|b| format!("{b:02x}")).collect();
            writeln!(manifest, "{hash} {name}")
        };
        add("compiler settings", COMPILER_SOURCE.as_bytes())?;
        add("the shared list", shared::glsl().as_bytes())?;
        add("the interface", &fs::read(&self.interface)?)?;
        for folder in FOLDERS {
            for name in self.files_in(folder)? {
                add(&name, &fs::read(self.sources.join(&name))?)?;
            }
        }
        for name in self.compiled_files()? {
            add(&name, &fs::read(self.outputs.join(&name))?)?;
        }
        for name in self.example_files(&["glsl", "spv"])? {
            add(&format!("examples/{name}"), &fs::read(self.examples.join(&name))?)?;
        }
        Ok(manifest)
    }
}

fn list(folder: &Path, extensions: &[&str]) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder).with_context(|| folder.display().to_string())? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if name.rsplit_once('.').is_some_and(|(_, extension)| extensions.contains(&extension)) {
            names.push(name);
        }
    }
    names.sort();
    Ok(names)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_committed_spirv_is_fresh() {
        let stale = ShaderTree::of_workspace().stale_files().unwrap();
        assert!(stale.is_empty(), "run `cargo xtask compile-shaders`; changed: {stale:?}");
    }

    #[test]
    fn a_changed_include_is_stale() {
        let root = tempfile::tempdir().unwrap();
        let [sources, outputs, examples] = [root.path(); 3].map(PathBuf::from);
        let interface = ShaderTree::of_workspace().interface;
        let tree = ShaderTree { sources, outputs, examples, interface };
        for folder in FOLDERS {
            fs::create_dir(root.path().join(folder)).unwrap();
        }
        fs::write(root.path().join("lib/a.glsl"), "one").unwrap();
        tree.write_manifest().unwrap();
        assert!(tree.stale_files().unwrap().is_empty());
        fs::write(root.path().join("lib/a.glsl"), "two").unwrap();
        assert_eq!(tree.stale_files().unwrap(), ["lib/a.glsl"]);
    }
}
