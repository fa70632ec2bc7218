//! Packs a release build for people who have no Rust.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::{cargo, notices, succeed, target_folder, workspace_root};

const PACKED: [&str; 7] = [
    "README.md",
    "CHANGELOG.md",
    "LICENSE-MIT",
    "LICENSE-APACHE",
    "docs",
    "crates/scene/assets",
    "examples",
];
const COMPLETIONS: [(&str, &str); 4] = [
    ("bash", "tarnfall.bash"),
    ("fish", "tarnfall.fish"),
    ("powershell", "tarnfall.ps1"),
    ("zsh", "_tarnfall"),
];

/// Returns the archive's path.
pub fn pack() -> Result<PathBuf> {
    succeed(cargo().args(["build", "--release", "--locked", "--package", "tarnfall"]))?;
    let version = env!("CARGO_PKG_VERSION");
    let name = format!("tarnfall-{version}-{}-{}", env::consts::ARCH, env::consts::OS);
    let (dist, program) =
        (target_folder().join("dist"), format!("tarnfall{}", env::consts::EXE_SUFFIX));
    let folder = dist.join(&name);
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(&folder)?;
    copy(&target_folder().join("release").join(&program), &folder.join(&program))?;
    for part in PACKED {
        copy(&workspace_root().join(part), &folder.join(part))?;
    }
    fs::create_dir(folder.join("completions"))?;
    for (shell, file) in COMPLETIONS {
        let script = output_of(Command::new(folder.join(&program)).args(["completions", shell]))?;
        fs::write(folder.join("completions").join(file), script)?;
    }
    fs::write(folder.join("THIRD-PARTY.txt"), notices::of("tarnfall")?)?;

    // Windows has had a tar that writes zip files since 2018.
    let archive = format!("{name}.{}", if cfg!(windows) { "zip" } else { "tar.gz" });
    // That of Git's shell, which may come first on the path, does not.
    let system_tar =
        env::var_os("SystemRoot").map(|root| Path::new(&root).join("System32/tar.exe"));
    succeed(
        Command::new(system_tar.unwrap_or("tar".into()))
            .current_dir(&dist)
            .args(["-a", "-cf", &archive, &name]),
    )?;
    Ok(dist.join(archive))
}

/// Builds the Python package into `target/wheels`. `arguments` go to `maturin build`.
pub fn wheel(arguments: &[OsString]) -> Result<()> {
    let package = workspace_root().join("crates/python");
    let licences = package.join("python/tarnfall/licences");
    fs::create_dir_all(&licences)?;
    fs::write(licences.join("THIRD-PARTY.txt"), notices::of("tarnfall-python")?)?;
    for name in ["LICENSE-MIT", "LICENSE-APACHE"] {
        copy(&workspace_root().join(name), &licences.join(name))?;
    }
    succeed(
        Command::new("maturin").current_dir(package).args(["build", "--locked"]).args(arguments),
    )
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    if !from.is_dir() {
        return fs::copy(from, to).map(drop).with_context(|| format!("copying {}", from.display()));
    }
    fs::create_dir_all(to)?;
    for entry in from.read_dir()? {
        let name = entry?.file_name();
        copy(&from.join(&name), &to.join(&name))?;
    }
    Ok(())
}

pub fn output_of(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "{command:?} failed");
    Ok(String::from_utf8(output.stdout)?)
}
