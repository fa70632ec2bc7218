//! Finds what the system lacks, and installs it through apt.

use std::env;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, bail};

use crate::succeed;

#[derive(Clone, Copy)]
pub enum Need {
    Vulkan,
    Window,
    TestTools,
    Shaderc,
    Ffmpeg,
}

#[derive(Clone, Copy)]
struct Requirement {
    what: &'static str,
    package: &'static str,
    evidence: Evidence,
}

#[derive(Clone, Copy)]
enum Evidence {
    Library(&'static str),
    Program(&'static str),
    /// A file in this folder of Vulkan's data whose name contains the word.
    Manifest {
        folder: &'static str,
        word: &'static str,
    },
}

impl Need {
    fn requirements(self) -> Vec<Requirement> {
        use Evidence::{Library, Manifest, Program};
        let needs = |what, package, evidence| Requirement { what, package, evidence };
        let driver = |word: &'static str| Manifest { folder: "icd.d", word };
        let layer = Manifest { folder: "explicit_layer.d", word: "khronos_validation" };
        match self {
            Self::Vulkan => vec![
                needs("the Vulkan loader", "libvulkan1", Library("libvulkan.so.1")),
                needs("a Vulkan driver", "mesa-vulkan-drivers", driver(".json")),
            ],
            Self::Window => vec![
                needs("Xlib's XCB bridge", "libx11-xcb1", Library("libX11-xcb.so.1")),
                needs("X cursors", "libxcursor1", Library("libXcursor.so.1")),
                needs("X input", "libxi6", Library("libXi.so.6")),
                needs("X keyboard maps", "libxkbcommon-x11-0", Library("libxkbcommon-x11.so.0")),
            ],
            Self::TestTools => vec![
                needs("the lavapipe driver", "mesa-vulkan-drivers", driver("lvp")),
                needs("the Vulkan validation layer", "vulkan-validationlayers", layer),
                needs("Xvfb", "xvfb", Program("Xvfb")),
                needs("Weston", "weston", Program("weston")),
                needs("OpenGL for Weston", "libgl1-mesa-dri", Library("dri/swrast_dri.so")),
                needs("GDAL", "gdal-bin", Program("gdal_translate")),
                needs("Poppler", "poppler-utils", Program("pdftotext")),
                needs("prlimit", "util-linux", Program("prlimit")),
                needs("xdotool", "xdotool", Program("xdotool")),
            ],
            Self::Shaderc => vec![
                needs("shaderc", "libshaderc-dev", Library("libshaderc_combined.a")),
                needs("glslang", "glslang-dev", Library("libglslang.a")),
                needs("SPIRV-Tools", "spirv-tools", Library("libSPIRV-Tools.a")),
                needs("a C++ runtime to link", "g++", Program("g++")),
            ],
            Self::Ffmpeg => vec![needs("FFmpeg", "ffmpeg", Program("ffmpeg"))],
        }
    }

    fn advice_beyond_linux(self) -> Option<&'static str> {
        match self {
            Self::Vulkan if cfg!(target_os = "macos") => {
                Some("MoltenVK: `brew install molten-vk vulkan-loader`")
            }
            Self::Vulkan => Some("a graphics driver with Vulkan 1.3"),
            Self::Window => None,
            Self::TestTools => Some("the Vulkan SDK, for its validation layer"),
            Self::Shaderc => Some("the Vulkan SDK, with SHADERC_LIB_DIR set to its lib folder"),
            Self::Ffmpeg => Some("FFmpeg"),
        }
    }
}

impl Evidence {
    fn is_present(self) -> bool {
        let search = |variable: &str, defaults: &[&str]| -> Vec<PathBuf> {
            let listed = env::var_os(variable).unwrap_or_default();
            env::split_paths(&listed).chain(defaults.iter().map(PathBuf::from)).collect()
        };
        match self {
            Self::Program(name) => search("PATH", &[]).iter().any(|at| at.join(name).exists()),
            Self::Library(name) => {
                let multiarch = format!("/usr/lib/{}-linux-gnu", env::consts::ARCH);
                let defaults = [&multiarch, "/usr/lib64", "/usr/lib", "/usr/local/lib"];
                search("LD_LIBRARY_PATH", &defaults).iter().any(|at| at.join(name).exists())
            }
            Self::Manifest { folder, word } => {
                search("XDG_DATA_DIRS", &["/etc", "/usr/share", "/usr/local/share"])
                    .iter()
                    .filter_map(|at| at.join("vulkan").join(folder).read_dir().ok())
                    .flatten()
                    .flatten()
                    .any(|entry| entry.file_name().to_string_lossy().contains(word))
            }
        }
    }
}

pub fn ensure(needs: &[Need]) -> Result<()> {
    if !cfg!(target_os = "linux") {
        for advice in needs.iter().filter_map(|need| need.advice_beyond_linux()) {
            eprintln!("This needs {advice}.");
        }
        return Ok(());
    }
    let mut packages = Vec::new();
    for requirement in needs.iter().flat_map(|need| need.requirements()) {
        if !requirement.evidence.is_present() {
            eprintln!("Missing: {} (Debian package {})", requirement.what, requirement.package);
            packages.push(requirement.package);
        }
    }
    if packages.is_empty() {
        return Ok(());
    }
    if !Path::new("/usr/bin/apt-get").exists() {
        eprintln!("Install these with your system's package manager. Trying without them.");
        return Ok(());
    }
    install(&packages)
}

fn install(packages: &[&str]) -> Result<()> {
    let is_root = Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n");
    if !is_root && env::var_os("CI").is_none() && !user_agrees()? {
        bail!("run `sudo apt-get install {}`, then try again", packages.join(" "));
    }
    let apt = || {
        let mut command = Command::new(if is_root { "env" } else { "sudo" });
        // Standard output is kept for tarnfall's results.
        command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "-q"]).stdout(io::stderr());
        command
    };
    succeed(apt().arg("update"))?;
    succeed(apt().args(["install", "-y", "--no-install-recommends"]).args(packages))
}

fn user_agrees() -> Result<bool> {
    if !io::stdin().is_terminal() {
        return Ok(false);
    }
    eprint!("Install them with sudo apt-get? [y/N] ");
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}
