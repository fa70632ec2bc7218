//! Finds the system's Vulkan library.

use std::path::{Path, PathBuf};

use crate::Error;

pub(crate) fn load() -> Result<ash::Entry, Error> {
    // SAFETY: the system's loader is trusted, and the entry outlives all that is made from it.
    let usual = unsafe { ash::Entry::load() };
    let elsewhere = || {
        let sdk = std::env::var_os("VULKAN_SDK").map(PathBuf::from);
        let places = if cfg!(target_os = "macos") { macos_places(sdk) } else { Vec::new() };
        // SAFETY: as above; these are the folders that its installers use.
        places.into_iter().find_map(|path| unsafe { ash::Entry::load_from(path) }.ok())
    };
    usual.or_else(|error| elsewhere().ok_or_else(|| Error::NoLoader(error.to_string())))
}

/// macOS searches none of the folders of the SDK, Homebrew and MacPorts by itself. MoltenVK can stand
/// in for a loader, though not for its layers.
fn macos_places(sdk: Option<PathBuf>) -> Vec<PathBuf> {
    let prefixes =
        sdk.into_iter().chain(["/usr/local", "/opt/homebrew", "/opt/local"].map(Into::into));
    let folders = Vec::from_iter(prefixes.map(|prefix| prefix.join("lib")));
    let each = |name: &'static str| folders.iter().map(move |folder| folder.join(Path::new(name)));
    each("libvulkan.1.dylib").chain(each("libMoltenVK.dylib")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn on_macos_the_sdk_comes_first_and_any_loader_before_moltenvk() {
        let places = macos_places(Some("/sdk".into()));
        let place = |path: &str| places.iter().position(|place| place == Path::new(path)).unwrap();
        assert_eq!(place("/sdk/lib/libvulkan.1.dylib"), 0);
        assert!(place("/opt/homebrew/lib/libvulkan.1.dylib") < place("/sdk/lib/libMoltenVK.dylib"));
    }
}
