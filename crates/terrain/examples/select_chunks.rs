//! Chooses LOD chunks for a camera, and builds the buffers that another engine would draw them
//! from: `cargo run --example select_chunks`.

use std::collections::BTreeMap;

use tarnfall_terrain::glam::{DVec2, UVec2, Vec3, dvec2, dvec3};
use tarnfall_terrain::{
    BatchSizes, Chunk, Error, Grid, Heightfield, LodRequest, Noise, Surface, Terrain, Viewpoint,
    chunk_indices,
};

fn main() -> Result<(), Error> {
    // With 2ⁿ+1 samples a side, no chunk overhangs the grid.
    let mut field = Heightfield::flat(Grid::new(2049, 2049, DVec2::splat(4.0))?);
    Noise::new(1, 400.0, 3000.0).apply(&mut field)?;
    let terrain = Terrain::new(field, BatchSizes::default())?;

    // All chunks of one size share an index buffer.
    let mut index_buffers: BTreeMap<u32, Vec<u32>> = BTreeMap::new();
    for south in [12_000.0, 6000.0, 3000.0, 0.0] {
        let eye = dvec3(0.0, 600.0, south);
        let ahead = eye + dvec3(0.0, -0.2, -1.0);
        let viewpoint = Viewpoint::looking_at(eye, ahead, 60.0, dvec2(1920.0, 1080.0));
        let chunks = terrain.select(&LodRequest::new(viewpoint, 2.0));
        let (mut vertices, mut triangles) = (0, 0);
        for chunk in &chunks {
            let indices =
                index_buffers.entry(chunk.cells).or_insert_with(|| chunk_indices(chunk.cells));
            triangles += indices.len() / 3;
            vertices += vertices_of(chunk, &terrain).len();
        }
        println!("from {eye}: {} chunks, {vertices} vertices, {triangles} triangles", chunks.len());
    }
    Ok(())
}

/// In the order that [`chunk_indices`] expects: the surface row by row, then the skirt's feet.
fn vertices_of(chunk: &Chunk, terrain: &Terrain) -> Vec<Vec3> {
    let side = chunk.cells + 1;
    let place = |index: u32| {
        let vertex = UVec2::new(index % side, index / side);
        let height = terrain.vertex_height(chunk, vertex).expect("the vertex is in the chunk");
        terrain.grid().point_of(chunk.origin + (vertex << chunk.level), height).as_vec3()
    };
    let surface: Vec<Vec3> = (0..side * side).map(place).collect();
    let feet = surface.iter().map(|top| top - Vec3::Y * chunk.skirt_depth);
    surface.iter().copied().chain(feet).collect()
}
