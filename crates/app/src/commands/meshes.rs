//! Fits a mesh to a terrain, and writes it.

use std::io::Write;
use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use tarnfall_formats::MeshFormat;
use tarnfall_terrain::{AdaptiveMesh, Error, Heightfield, Mesh, MeshLimits, Surface, Topology};

use crate::cli::MeshArguments;
use crate::progress;
use crate::scene::SceneFile;

/// A full grid of more cells would take over 4 GB of memory, and no other tool would open it.
const MAX_FULL_GRID_CELLS: u32 = 8192 * 8192;
/// A solid's floor lies this share of its width below its lowest point.
const FLOOR_THICKNESS: f64 = 0.02;

pub fn write_mesh(
    output: &Path,
    format: MeshFormat<'_>,
    arguments: MeshArguments,
    file: &SceneFile,
    field: &Heightfield,
) -> Result<()> {
    let Fitted { mesh, error } =
        fit(field, arguments).map_err(|error| anyhow!("{}: {error}", file.name()))?;
    progress::watch("writing", |done| tarnfall_formats::write_mesh(output, format, &mesh, done))?;
    let (triangles, error) = (mesh.indices.len() / 3, error as f32);
    Ok(writeln!(std::io::stdout(), "{triangles} triangles, greatest error {error} m")?)
}

struct Fitted {
    mesh: Mesh,
    /// Metres.
    error: f64,
}

fn fit(field: &Heightfield, arguments: MeshArguments) -> Result<Fitted> {
    let close = |mesh: Mesh| match arguments.solid {
        true => mesh.into_solid(field, FLOOR_THICKNESS * field.grid().extent().max_element()),
        false => Ok(mesh),
    };
    if arguments.max_error.is_none() && arguments.max_triangles.is_none() {
        let fits = field.grid().cells().element_product() <= MAX_FULL_GRID_CELLS;
        ensure!(
            fits,
            "a full mesh may have 8192 × 8192 cells; give --max-error or --max-triangles"
        );
        return Ok(Fitted { mesh: close(Mesh::new(field, Topology::TriangleList))?, error: 0.0 });
    }
    let mut limits = MeshLimits::default();
    limits.max_error = arguments.max_error.unwrap_or_default();
    let budget = arguments.max_triangles.unwrap_or(u32::MAX);
    limits.max_triangles = budget;
    // Walls and a floor count too, and how many they take shows only afterwards.
    loop {
        let attempt = progress::watch("meshing", |done| Mesh::adaptive(field, limits, done));
        let AdaptiveMesh { mesh, error, .. } = attempt.map_err(|error| match error {
            Error::TooFewTriangles { .. } => too_few(budget, &error, arguments.solid),
            other => other.into(),
        })?;
        let surface = (mesh.indices.len() / 3) as u64;
        let mesh = close(mesh)?;
        let total = (mesh.indices.len() / 3) as u64;
        if total > budget.into() {
            limits.max_triangles = (surface * u64::from(budget) / total) as u32;
            continue;
        }
        if arguments.max_error.is_some_and(|wanted| error > wanted) {
            eprintln!("note: --max-triangles was reached before --max-error");
        }
        return Ok(Fitted { mesh, error });
    }
}

fn too_few(budget: u32, cause: &Error, is_solid: bool) -> anyhow::Error {
    let solid =
        if is_solid { ", and walls and a floor about three times as many again" } else { "" };
    anyhow!("--max-triangles {budget} is too few: {cause}{solid}; raise it, or use --nodata fill")
}
