//! Fits a mesh to a terrain, and writes it.

use std::path::Path;

use tarnfall_formats::MeshFormat;
use tarnfall_landscape::Clip;
use tarnfall_terrain::{AdaptiveMesh, Error, Heightfield, Mesh, MeshLimits, Surface, Topology};

use super::{Format, Job, Samples};
use crate::Result;
use crate::options::{Exported, MeshOptions};
use crate::{cutting, embossing, maps, printing};
use tarnfall_scene::Feature::*;
use tarnfall_scene::Problem;
use tarnfall_scene::keys::NoData;
use tarnfall_scene::store::ExportedHeights;
use tarnfall_scene::{Reporter, Stage};

/// A full grid of more cells would take over 4 GB of memory, and no other tool would open it.
const MAX_FULL_GRID_CELLS: u32 = 8192 * 8192;
/// A solid's floor lies this share of its width below its lowest point.
const FLOOR_THICKNESS: f64 = 0.02;
/// Millimetres: under a print, of error in it, and from a plate up to the land on it.
const USUAL_BASE: f64 = 3.0;
const PRINT_ERROR: f64 = 0.02;
const PLATE_STEP: f64 = 1.0;
const PRINT_WIDTHS: std::ops::RangeInclusive<f64> = 1.0..=1e5;

pub const GLB: Format = Format {
    extensions: &["glb"],
    description: "glTF mesh",
    samples: Samples::Mesh,
    holds: &[Roads, Farmland, ColorMap, Material, Paint, Title, Credit],
    write: |job| export(job, MeshFormat::Glb(&maps::mesh_texture(job.source.scene()?)?)),
};

pub const OBJ: Format = Format {
    extensions: &["obj"],
    description: "OBJ mesh",
    samples: Samples::Mesh,
    holds: &[Title, Credit],
    write: |job| export(job, MeshFormat::Obj),
};

pub const STL: Format = Format {
    extensions: &["stl"],
    description: "STL mesh",
    samples: Samples::Mesh,
    holds: &[Title],
    write: |job| export(job, MeshFormat::Stl),
};

fn export(job: &Job<'_>, format: MeshFormat<'_>) -> Result<Exported> {
    let options = job.options.mesh;
    let mut heights = job.source.heights(bytes_per_sample(options))?;
    // A void that the picture fills would be a shaft through the print.
    let is_solid = options.solid || options.print_width.is_some();
    let nodata = job.source.blueprint().draft.keys.terrain.ground.nodata;
    if is_solid && heights.clip.is_some() {
        heights.field.fill_voids()?;
    } else if is_solid && nodata == NoData::Auto {
        heights.field.fill_small_voids()?;
    }
    let has_overlays = !job.source.blueprint().draft.keys.overlays.is_empty();
    if let Some(width) =
        options.print_width.filter(|width| has_overlays && PRINT_WIDTHS.contains(width))
    {
        let lines = embossing::lines_of(job.source.scene()?.landscape());
        let inside = heights.clip.as_ref().map(|clip| clip.cut(&heights.field));
        let millimetre = printing::longer_side(inside.as_ref().unwrap_or(&heights.field)) / width;
        if !lines.is_empty() {
            heights.field = embossing::embossed(&heights.field, &lines, millimetre)?;
            job.source
                .reporter()
                .note("the overlays' lines are raised on it; their points and areas are left out");
        }
    }
    job.outputs
        .write(job.path, |path| write(path, format, options, &heights, job.source.reporter()))
}

/// The least memory that fitting and writing a mesh takes, besides the heights.
fn bytes_per_sample(options: MeshOptions) -> u64 {
    // A full grid has a position, a normal, a UV and two triangles for each sample.
    if is_full_grid(options) { 12 + 12 + 8 + 24 } else { 0 }
}

fn is_full_grid(options: MeshOptions) -> bool {
    options.max_error.is_none() && options.max_triangles.is_none() && options.print_width.is_none()
}

fn write(
    path: &Path,
    format: MeshFormat<'_>,
    options: MeshOptions,
    heights: &ExportedHeights,
    reporter: &dyn Reporter,
) -> Result<Exported> {
    let (field, clip) = (&heights.field, heights.clip.as_ref());
    let credit = heights.metadata.credit.as_deref();
    let inside = clip.map(|clip| clip.cut(field));
    let part =
        MeshedArea { field: inside.as_ref().unwrap_or(field), cut: clip.map(|clip| (field, clip)) };
    tarnfall_scene::store::require_ground(part.field)?;
    let (mesh, exported) = match options.print_width {
        Some(width) => print(part, options, width, reporter)?,
        None => {
            let Fitted { mesh, error } = fit_part(part, options, reporter)?;
            let triangles = mesh.indices.len() / 3;
            (mesh, Exported::Mesh { triangles, error })
        }
    };
    Stage::Writing
        .run(reporter, |done| tarnfall_formats::write_mesh(path, format, &mesh, credit, done))?;
    Ok(exported)
}

/// The ground to be meshed.
#[derive(Clone, Copy)]
struct MeshedArea<'a> {
    field: &'a Heightfield,
    /// The whole that a clip has cut it from, if any.
    cut: Option<(&'a Heightfield, &'a Clip)>,
}

fn print(
    part: MeshedArea<'_>,
    mut options: MeshOptions,
    width: f64,
    reporter: &dyn Reporter,
) -> Result<(Mesh, Exported)> {
    let base = options.print_base.unwrap_or(USUAL_BASE);
    if !PRINT_WIDTHS.contains(&width) || !(0.1..=1e3).contains(&base) {
        return Err(Problem::Unsuited(
            "a print is from 1 to 100,000 mm wide, on a base of 0.1 to 1,000 mm".into(),
        ));
    }
    let millimetre = printing::longer_side(part.field) / width;
    options.solid = true;
    options.max_error =
        options.max_error.or(options.max_triangles.is_none().then_some(PRINT_ERROR * millimetre));
    let mut mesh = fit_part(part, options, reporter)?.mesh;
    if !printing::sweep(&mut mesh) {
        reporter.note("the land is in several pieces, so a plate joins them into one body");
        let field = printing::on_a_plate(part.field, PLATE_STEP * millimetre);
        mesh = fit(&field, options, reporter)?.mesh;
    }
    let (size, triangles) =
        (printing::scale(&mut mesh, width, base).into(), mesh.indices.len() / 3);
    Ok((mesh, Exported::Print { triangles, size }))
}

pub struct Fitted {
    pub mesh: Mesh,
    /// Metres.
    error: f64,
}

pub fn fit(field: &Heightfield, options: MeshOptions, reporter: &dyn Reporter) -> Result<Fitted> {
    fit_part(MeshedArea { field, cut: None }, options, reporter)
}

fn fit_part(
    MeshedArea { field, cut }: MeshedArea<'_>,
    options: MeshOptions,
    reporter: &dyn Reporter,
) -> Result<Fitted> {
    let thickness = FLOOR_THICKNESS * field.grid().extent().max_element();
    let close = |mut mesh: Mesh| match cut {
        Some((whole, clip)) => {
            cutting::add_fringe(&mut mesh, whole, field, clip);
            if options.solid {
                cutting::close(&mut mesh, thickness);
            }
            Ok(mesh)
        }
        None if options.solid => mesh.into_solid(field, thickness),
        None => Ok(mesh),
    };
    if is_full_grid(options) {
        if field.grid().cells().element_product() > MAX_FULL_GRID_CELLS {
            let advice =
                "a full mesh may have 8192 × 8192 cells; give --max-error or --max-triangles";
            return Err(Problem::Unsuited(advice.into()));
        }
        return Ok(Fitted { mesh: close(Mesh::new(field, Topology::TriangleList))?, error: 0.0 });
    }
    let mut limits = MeshLimits::default();
    limits.max_error = options.max_error.unwrap_or_default();
    let budget = options.max_triangles.unwrap_or(u32::MAX);
    limits.max_triangles = budget;
    // Walls and a floor count too, and how many they take shows only afterwards.
    loop {
        let attempt = Stage::Meshing.run(reporter, |done| Mesh::adaptive(field, limits, done));
        let AdaptiveMesh { mesh, error, .. } = attempt.map_err(|error| match error {
            Problem::Terrain(Error::TooFewTriangles { .. }) => {
                too_few(budget, &error, options.solid)
            }
            other => other,
        })?;
        let surface = (mesh.indices.len() / 3) as u64;
        let mesh = close(mesh)?;
        let total = (mesh.indices.len() / 3) as u64;
        if total > budget.into() {
            limits.max_triangles = (surface * u64::from(budget) / total) as u32;
            continue;
        }
        if options.max_error.is_some_and(|wanted| error > wanted) {
            reporter.note("--max-triangles was reached before --max-error");
        }
        return Ok(Fitted { mesh, error });
    }
}

fn too_few(budget: u32, cause: &Problem, is_solid: bool) -> Problem {
    let solid =
        if is_solid { ", and walls and a floor about three times as many again" } else { "" };
    Problem::Unsuited(format!(
        "--max-triangles {budget} is too few: {cause}{solid}; raise it, or use --nodata fill"
    ))
}
