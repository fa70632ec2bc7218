//! The scripts that an engine's editor runs to bring a level in.

use std::path::Path;

use twox_hash::XxHash3_64;

use super::Engine;
use super::manifest::slug;

/// What Unity's class is called until it is given a folder's name.
const UNITY_CLASS: &str = "UnityImport";

pub struct Script {
    pub name: String,
    pub text: String,
}

/// For the level at `root`, if `engine` has one.
pub fn of(engine: Engine, root: &Path) -> Option<Script> {
    match engine {
        Engine::Unreal => Some(Script {
            name: "import_level.py".into(),
            text: include_str!("import_level.py").into(),
        }),
        Engine::Unity => {
            let class = unity_class(root);
            let text = include_str!("UnityImport.cs").replace(UNITY_CLASS, &class);
            Some(Script { name: format!("Editor/{class}.cs"), text })
        }
        _ => None,
    }
}

/// Each folder's is its own, so that a project can hold several.
fn unity_class(root: &Path) -> String {
    let root = std::path::absolute(root).unwrap_or_default();
    let name = root.file_name().unwrap_or_default().to_string_lossy();
    let plain = slug(&name);
    let class = format!("Import_{}", plain.replace('-', "_"));
    if plain == name {
        class
    } else {
        format!("{class}_{:08x}", XxHash3_64::oneshot(name.as_bytes()) as u32)
    }
}
