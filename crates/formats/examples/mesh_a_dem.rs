//! Reads any height file and writes a mesh with few triangles:
//! `cargo run --example mesh_a_dem DEM OUT.obj METRES`.

use std::error::Error;

use tarnfall_formats::{MeshFormat, ReadOptions, read_heights, write_mesh};
use tarnfall_terrain::{Mesh, MeshLimits};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [dem, output, metres] = &arguments[..] else {
        return Err("usage: mesh_a_dem DEM OUT.obj METRES".into());
    };
    let raster = read_heights(dem.as_ref(), &ReadOptions::default(), &|_| {})?;
    raster.notes.iter().for_each(|note| eprintln!("note: {note}"));
    let mut limits = MeshLimits::default();
    limits.max_error = metres.parse()?;
    let fit = Mesh::adaptive(&raster.into_heightfield()?, limits, &|_| {})?;
    write_mesh(output.as_ref(), MeshFormat::Obj, &fit.mesh, None, &|_| {})?;
    println!("{} triangles, at most {:.2} m off", fit.mesh.indices.len() / 3, fit.error);
    Ok(())
}
