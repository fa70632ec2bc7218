//! Meshes, in world coordinates.

use std::fmt::Write as _;
use std::io::{self, Write};
use std::path::Path;

use glam::Vec3;
use rayon::prelude::*;
use tarnfall_terrain::{Mesh, Topology};

use super::glb;
use super::whole::write_encoded;
use crate::{Drape, Error, Problem, Progress};

/// A format for meshes.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum MeshFormat<'a> {
    /// Wavefront OBJ, Y up, with texture coordinates and any normals.
    Obj,
    /// Binary STL, Z up: (x, −z, y).
    Stl,
    /// Binary glTF, Y up, with this texture inside it.
    Glb(&'a Drape),
}

/// Writes a triangle list that has at least one triangle. An OBJ and a glTF keep the `credit` for its data.
pub fn write_mesh(
    path: &Path,
    format: MeshFormat<'_>,
    mesh: &Mesh,
    credit: Option<&str>,
    progress: Progress<'_>,
) -> Result<(), Error> {
    let is_sound = mesh.indices.iter().all(|&index| (index as usize) < mesh.positions.len());
    if mesh.topology != Topology::TriangleList || mesh.indices.is_empty() || !is_sound {
        let refusal = "there are no triangles to write; no cell has data at all four corners, so try --nodata fill";
        return Err(Problem::Unsupported(refusal.into()).in_file(path));
    }
    write_encoded(path, |file| match format {
        MeshFormat::Obj => write_obj(file, mesh, credit, progress),
        MeshFormat::Stl => write_stl(file, mesh, progress),
        MeshFormat::Glb(drape) => glb::write(file, mesh, drape, credit),
    })
}

fn write_stl(file: &mut impl Write, mesh: &Mesh, progress: Progress<'_>) -> io::Result<()> {
    let triangles = mesh.indices.as_chunks::<3>().0;
    write!(file, "{:80}", "Terrain from Tarnfall, Z up")?;
    file.write_all(&u32::try_from(triangles.len()).map_err(io::Error::other)?.to_le_bytes())?;
    write_each(file, triangles, progress, |bytes: &mut Vec<u8>, triangle| {
        let [a, b, c] = triangle
            .map(|index| mesh.positions[index as usize])
            .map(|it| Vec3::new(it.x, 0.0 - it.z, it.y));
        let mut record = [0; 50];
        let numbers = [(b - a).cross(c - a).normalize_or_zero(), a, b, c]
            .map(|it| it.to_array().map(f32::to_le_bytes));
        record[..48].copy_from_slice(numbers.as_flattened().as_flattened());
        bytes.extend_from_slice(&record);
    })
}

fn write_obj(
    file: &mut impl Write,
    mesh: &Mesh,
    credit: Option<&str>,
    progress: Progress<'_>,
) -> io::Result<()> {
    let part = |index: f64| move |share: f64| progress((index + share) / 4.0);
    writeln!(file, "# Terrain from Tarnfall: Y up, -Z north")?;
    // A backslash at the end would join the next line to the comment.
    for line in credit.into_iter().flat_map(|credit| credit.split(char::is_control)) {
        writeln!(file, "# {}", line.trim_end_matches(['\\', ' ']))?;
    }
    // Writing to a `String` cannot fail.
    write_each(file, &mesh.positions, &part(0.0), |text: &mut String, it| {
        let _ = writeln!(text, "v {} {} {}", it.x, it.y, it.z);
    })?;
    write_each(file, &mesh.uvs, &part(1.0), |text: &mut String, it| {
        let _ = writeln!(text, "vt {} {}", it.x, 1.0 - it.y);
    })?;
    write_each(file, &mesh.normals, &part(2.0), |text: &mut String, it| {
        let it = (it * 1e4).round() / 1e4;
        let _ = writeln!(text, "vn {} {} {}", it.x, it.y, it.z);
    })?;
    write_each(file, mesh.indices.as_chunks::<3>().0, &part(3.0), |text: &mut String, triangle| {
        let [a, b, c] = triangle.map(|index| index + 1);
        let _ = match mesh.normals.is_empty() {
            true => writeln!(text, "f {a}/{a} {b}/{b} {c}/{c}"),
            false => writeln!(text, "f {a}/{a}/{a} {b}/{b}/{b} {c}/{c}/{c}"),
        };
    })
}

/// Encodes `items` on all cores, a bounded batch at a time, and writes them in order.
fn write_each<Item: Sync, Bytes: AsRef<[u8]> + Default + Send>(
    file: &mut impl Write,
    items: &[Item],
    progress: Progress<'_>,
    encode: impl Fn(&mut Bytes, &Item) + Sync,
) -> io::Result<()> {
    const BATCH: usize = 1 << 16;
    for (index, batch) in items.chunks(BATCH).enumerate() {
        let encode_run = |run: &[Item]| {
            let mut bytes = Bytes::default();
            run.iter().for_each(|item| encode(&mut bytes, item));
            bytes
        };
        for run in batch.par_chunks(BATCH / 32).map(encode_run).collect::<Vec<_>>() {
            file.write_all(run.as_ref())?;
        }
        progress((index * BATCH + batch.len()) as f64 / items.len() as f64);
    }
    Ok(())
}
