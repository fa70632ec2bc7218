//! Compiles `shaders/` into the render crate, or the material that its argument names into a module
//! beside that. Run it with `cargo xtask compile-shaders` or `cargo xtask compile-material`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use shaderc::{CompileOptions, Compiler, EnvVersion, ResolvedInclude, ShaderKind, TargetEnv};
use tarnfall_shader_build::ShaderTree;

/// A shader that includes this name is compiled once for each file in `materials/`.
const MATERIAL_SLOT: &str = "material";

struct Job {
    source: String,
    material: Option<String>,
}

impl Job {
    fn output_name(&self) -> String {
        let source = self.source.trim_start_matches("passes/").trim_start_matches("tests/");
        match &self.material {
            Some(path) => {
                let material = path.trim_start_matches("materials/").trim_end_matches(".glsl");
                format!("{material}_{source}.spv")
            }
            None => format!("{source}.spv"),
        }
    }

    fn compile(&self, compiler: &Compiler, tree: &ShaderTree) -> Result<Vec<u8>> {
        // No optimisation: it strips the names that bindings go by, and drivers optimise anyway.
        let mut options = CompileOptions::new()?;
        options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_2 as u32);
        options.set_warnings_as_errors();
        options.set_include_callback(|name, _, includer, _| {
            let name = self.material.as_deref().filter(|_| name == MATERIAL_SLOT).unwrap_or(name);
            // The engine's files come first, then those beside a user's own.
            let name = match tree.sources.join(name).exists() {
                true => PathBuf::from(name),
                false => Path::new(includer).with_file_name(name),
            };
            let bytes = fs::read(tree.sources.join(&name)).map_err(|error| error.to_string())?;
            Ok(ResolvedInclude {
                resolved_name: Path::new("shaders").join(name).display().to_string(),
                content: encoding_rs::UTF_8.decode(&bytes).0.into_owned() + "\n",
            })
        });
        let kind = match self.source.rsplit('.').next() {
            Some("vert") => ShaderKind::Vertex,
            Some("comp") => ShaderKind::Compute,
            _ => ShaderKind::Fragment,
        };
        let text = fs::read_to_string(tree.sources.join(&self.source))?;
        let name = format!("shaders/{}", self.source);
        let spirv = compiler.compile_into_spirv(&text, kind, &name, "main", Some(&options))?;
        Ok(spirv.as_binary_u8().to_vec())
    }
}

fn jobs(tree: &ShaderTree) -> Result<Vec<Job>> {
    let mut jobs = Vec::new();
    for source in [tree.files_in("passes")?, tree.files_in("tests")?].concat() {
        let text = fs::read_to_string(tree.sources.join(&source))?;
        if text.contains(&format!("#include \"{MATERIAL_SLOT}\"")) {
            let job = |material: String| Job { source: source.clone(), material: Some(material) };
            jobs.extend(tree.files_in("materials")?.into_iter().map(job));
        } else {
            jobs.push(Job { source, material: None });
        }
    }
    Ok(jobs)
}

fn compile_all() -> Result<()> {
    let tree = ShaderTree::of_workspace();
    tree.write_shared_list()?;
    let (compiler, jobs) = (Compiler::new()?, jobs(&tree)?);
    let modules: Vec<Vec<u8>> = (jobs.iter())
        .filter_map(|job| job.compile(&compiler, &tree).inspect_err(|e| eprintln!("{e}")).ok())
        .collect();
    if modules.len() < jobs.len() {
        bail!("{} shaders failed, so nothing was written", jobs.len() - modules.len());
    }
    fs::create_dir_all(&tree.outputs)?;
    for old in tree.compiled_files()? {
        fs::remove_file(tree.outputs.join(old))?;
    }
    for (job, module) in jobs.iter().zip(modules) {
        fs::write(tree.outputs.join(job.output_name()), module)?;
    }
    tree.write_materials()?;
    for example in tree.example_files(&["glsl"])? {
        compile_material(&tree.examples.join(example))?;
    }
    eprintln!("compiled {} shaders", jobs.len());
    tree.write_manifest()
}

fn compile_material(path: &Path) -> Result<()> {
    let output = path.with_extension("spv");
    ensure!(output != path, "{}: give the GLSL, not the compiled module", path.display());
    fs::metadata(path).with_context(|| path.display().to_string())?;
    let material = Some(std::path::absolute(path)?.display().to_string());
    let job = Job { source: "passes/terrain.frag".into(), material };
    let module =
        job.compile(&Compiler::new()?, &ShaderTree::of_workspace()).with_context(|| {
            format!(
                "{}: expected GLSL that defines `Surface material(TerrainPoint point)`",
                path.display()
            )
        })?;
    fs::write(&output, module).with_context(|| output.display().to_string())?;
    eprintln!("wrote {}", output.display());
    Ok(())
}

fn main() -> ExitCode {
    match env::args_os().nth(1).map_or_else(compile_all, |path| compile_material(path.as_ref())) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
