use std::io::Write;
use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use tarnfall_formats::{HeightFormat, MeshFormat, Quantisation};
use tarnfall_terrain::{AdaptiveMesh, Error, Heightfield, Mesh, MeshLimits, Surface, Topology};

use super::maps::{self, MapFormat};
use crate::cli::{ConvertArguments, MapKind, UsageError};
use crate::progress;
use crate::scene::schema::NoData;
use crate::scene::{Ground, SceneFile, material};

/// A full grid of more cells would take over 4 GB of memory, and no other tool would open it.
const MAX_FULL_GRID_CELLS: u32 = 8192 * 8192;
/// A solid's floor lies this share of its width below its lowest point.
const FLOOR_THICKNESS: f64 = 0.02;

#[derive(Clone, Copy)]
enum Export {
    Heights(HeightFormat),
    Map(MapKind, MapFormat),
    Obj,
    Stl,
    Glb,
}

pub fn convert(arguments: &ConvertArguments) -> Result<()> {
    let (output, export) = (&arguments.output, Export::of(arguments)?);
    let file = SceneFile::open(&arguments.input)?;
    file.protect(output)?;
    let mut ground = Ground::load(&file)?;
    if file.keys.terrain.nodata == NoData::Fill {
        ground.field.fill_voids()?;
    }
    let texture;
    let format = match export {
        Export::Heights(format) => {
            let is_placed =
                format == HeightFormat::GeoTiff && ground.metadata.georeference.is_some();
            if is_placed && file.keys.terrain.cell_size.is_some() {
                eprintln!(
                    "note: the GeoTIFF keeps the source's coordinates, and so not --cell-size"
                );
            }
            return write_heights(output, format, &ground);
        }
        Export::Map(kind, format) => {
            maps::write_map(output, format, kind, &file, &ground.into_land(&file)?)?;
            eprintln!("wrote {}", output.display());
            return Ok(());
        }
        Export::Obj => MeshFormat::Obj,
        Export::Stl => MeshFormat::Stl,
        Export::Glb => {
            let land = ground.clone().into_land(&file)?;
            texture = maps::mesh_texture(&material(&file, &land)?, &land.terrain)?;
            MeshFormat::Glb(&texture)
        }
    };
    let Fitted { mesh, error } =
        fit(&ground.field, arguments).map_err(|error| anyhow!("{}: {error}", file.name()))?;
    progress::watch("writing", |done| tarnfall_formats::write_mesh(output, format, &mesh, done))?;
    eprintln!("wrote {}", output.display());
    let (triangles, error) = (mesh.indices.len() / 3, error as f32);
    Ok(writeln!(std::io::stdout(), "{triangles} triangles, greatest error {error} m")?)
}

impl Export {
    fn of(arguments: &ConvertArguments) -> Result<Self, UsageError> {
        if let Some(kind) = arguments.map {
            return Ok(Self::Map(kind, MapFormat::of(&arguments.output, kind)?));
        }
        let refuse = |why: &str| UsageError(format!("{}: {why}", arguments.output.display()));
        let export =
            match arguments.output.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
                Some("png") => Self::Heights(HeightFormat::Png),
                Some("r16") => Self::Heights(HeightFormat::R16),
                Some("r32") => Self::Heights(HeightFormat::R32),
                Some("exr") => Self::Heights(HeightFormat::Exr),
                Some("tif" | "tiff") => Self::Heights(HeightFormat::GeoTiff),
                Some("obj") => Self::Obj,
                Some("stl") => Self::Stl,
                Some("glb") => Self::Glb,
                _ => {
                    return Err(refuse(
                        "the name must end in .png, .r16, .r32, .exr, .tif, .obj, .glb or .stl",
                    ));
                }
            };
        let wants_mesh =
            arguments.solid || arguments.max_error.is_some() || arguments.max_triangles.is_some();
        if wants_mesh && matches!(export, Self::Heights(_)) {
            return Err(refuse(
                "--max-error, --max-triangles and --solid are for .obj, .glb and .stl",
            ));
        }
        Ok(export)
    }
}

fn write_heights(output: &Path, format: HeightFormat, ground: &Ground) -> Result<()> {
    let Ground { field, metadata, .. } = ground;
    let quantisation = progress::watch("writing", |done| {
        tarnfall_formats::write_heights(output, format, field, metadata, done)
    })?;
    eprintln!("wrote {}", output.display());
    if quantisation.is_some() && field.statistics()?.nodata_count > 0 {
        eprintln!(
            "note: this format cannot mark no-data, so that was filled smoothly; .tif, .exr and .r32 keep it"
        );
    }
    if format == HeightFormat::GeoTiff {
        return Ok(());
    }
    // The flags that open the file as the same terrain.
    let Quantisation { scale, offset } =
        quantisation.unwrap_or(Quantisation { scale: 1.0, offset: 0.0 });
    let (grid, cell) = (field.grid(), field.grid().cell_size());
    let mut flags = format!(
        "--height-scale {scale} --height-offset {offset} --cell-size {},{}",
        cell.x, cell.y
    );
    if matches!(format, HeightFormat::R16 | HeightFormat::R32) {
        let sample = if format == HeightFormat::R16 { "u16" } else { "f32" };
        flags += &format!(
            " --raw-size {}x{} --raw-type {sample} --raw-endian little",
            grid.columns(),
            grid.rows()
        );
    }
    Ok(writeln!(std::io::stdout(), "{flags}")?)
}

struct Fitted {
    mesh: Mesh,
    /// Metres.
    error: f64,
}

fn fit(field: &Heightfield, arguments: &ConvertArguments) -> Result<Fitted> {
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
