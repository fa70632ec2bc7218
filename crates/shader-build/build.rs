//! Debian's static shaderc leaves glslang and SPIRV-Tools for its user to link.

fn main() {
    println!("cargo::rerun-if-env-changed=SHADERC_LIB_DIR");
    let uses_debian_shaderc = std::env::var_os("CARGO_FEATURE_COMPILE").is_some()
        && std::env::var_os("SHADERC_LIB_DIR").is_none()
        && std::path::Path::new("/etc/debian_version").exists();
    if !uses_debian_shaderc {
        return;
    }
    let folder = format!("/usr/lib/{}-linux-gnu", std::env::consts::ARCH);
    let archives = ["glslang", "MachineIndependent", "GenericCodeGen", "OSDependent"]
        .into_iter()
        .chain(["OGLCompiler", "SPIRV", "SPIRV-Tools-opt", "SPIRV-Tools"])
        // Newer releases have folded some of these into the others.
        .filter(|name| std::path::Path::new(&format!("{folder}/lib{name}.a")).exists());
    println!("cargo::rustc-link-arg-bins=-Wl,--start-group");
    for name in archives.chain(["stdc++", "m", "c"]) {
        println!("cargo::rustc-link-arg-bins=-l{name}");
    }
    println!("cargo::rustc-link-arg-bins=-Wl,--end-group");
}
