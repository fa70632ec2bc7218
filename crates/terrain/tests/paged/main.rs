//! Terrains that are not all in memory: streaming, paging, editing and generating.

mod edits;
mod endless;
mod map_cache;
mod paging;
mod sparse;
mod streaming;

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use tarnfall_terrain::glam::{DVec3, UVec2, dvec2};
use tarnfall_terrain::*;

const TILE_BYTES: u64 = 300_000;

fn mountains(columns: u32, rows: u32) -> Heightfield {
    let mut field = Heightfield::flat(Grid::new(columns, rows, dvec2(2.0, 2.5)).unwrap());
    let mut noise = Noise::new(3, 120.0, 400.0);
    noise.style = NoiseStyle::Ridged;
    noise.apply(&mut field).unwrap();
    field
}

fn whole(field: &Heightfield) -> Terrain {
    Terrain::new(field.clone(), BatchSizes::default()).unwrap()
}

/// Keeps tiles as parts, as a file would, and counts its loads.
struct Shelf {
    layout: TileLayout,
    parts: HashMap<TileId, TileParts>,
    loads: AtomicUsize,
}

impl Shelf {
    fn streamed(field: &Heightfield, batches: BatchSizes, heights_at_once: usize) -> Self {
        let layout = TileLayout { grid: field.grid(), batches };
        let (mut builder, mut parts) = (PyramidBuilder::new(layout).unwrap(), HashMap::new());
        for heights in field.heights().chunks(heights_at_once) {
            let store = |tiles: Vec<Tile>| {
                for tile in tiles {
                    assert!(parts.insert(tile.id(), tile.to_parts()).is_none());
                }
                Ok::<(), Error>(())
            };
            builder.push(heights, store).unwrap();
        }
        builder.finish().unwrap();
        Self { layout, parts, loads: AtomicUsize::new(0) }
    }

    fn of(field: &Heightfield) -> Self {
        Self::streamed(field, BatchSizes::default(), 10_000)
    }

    fn paged(self, tiles: u64) -> (Terrain, Arc<Self>) {
        let shelf = Arc::new(self);
        (Terrain::paged(shelf.clone(), tiles * TILE_BYTES).unwrap(), shelf)
    }

    fn loads(&self) -> usize {
        self.loads.load(Ordering::Relaxed)
    }
}

impl TileSource for Shelf {
    fn layout(&self) -> TileLayout {
        self.layout
    }

    fn load(&self, id: TileId) -> Result<Arc<Tile>, TileFault> {
        self.loads.fetch_add(1, Ordering::Relaxed);
        let parts = self.parts.get(&id).ok_or(TileFault::new(id, "is lost"))?;
        Ok(Arc::new(Tile::from_parts(&self.layout, id, parts.clone()).unwrap()))
    }
}

fn assert_same_tiles(found: &Terrain, expected: &Terrain) {
    for id in expected.layout().tiles() {
        let [found, expected] = [found, expected].map(|it| it.tile(id).unwrap().to_parts());
        assert!(found == expected, "tile {id}");
    }
}

fn assert_same_holes(found: &Terrain, expected: &Terrain) {
    assert_eq!(found.has_holes(), expected.has_holes());
    for id in expected.layout().tiles() {
        let [found, expected] = [found, expected].map(|it| it.tile(id).unwrap().to_parts());
        assert!(found.sample_has_data == expected.sample_has_data, "samples of {id}");
        assert!(found.cell_has_data == expected.cell_has_data, "cells of {id}");
        assert!(found.heights.iter().all(|height| height.is_finite()));
    }
    let bits = |of: &Terrain| {
        Vec::from_iter(of.to_heightfield().unwrap().heights().iter().map(|height| height.to_bits()))
    };
    assert!(bits(found) == bits(expected));
}

fn request(eye: DVec3, target: DVec3, pixel_error: f64) -> LodRequest {
    LodRequest::new(Viewpoint::looking_at(eye, target, 60.0, dvec2(640.0, 360.0)), pixel_error)
}

/// Loads what `request` needs as a renderer would, keeping the nodes in `held`.
fn settle(
    terrain: &Terrain,
    request: &LodRequest,
    held: &mut HashMap<TileId, Arc<TileNodes>>,
) -> Selection {
    for _ in 0..40 {
        let selection = terrain.plan(request);
        if selection.is_final {
            return selection;
        }
        for need in selection.needs {
            held.entry(need.tile).or_insert_with(|| terrain.tile(need.tile).unwrap().nodes());
        }
    }
    panic!("selection never became final");
}

/// The height of the mesh of every 2^`level`-th sample, at a sample.
fn mesh_height(level: u32, at: UVec2, vertex: impl Fn(UVec2) -> f32) -> f64 {
    let corner = |x: u32, z: u32| f64::from(vertex((at >> level) + UVec2::new(x, z)));
    let [u, v] = (at.as_dvec2() / f64::from(1 << level)).fract().to_array();
    if u + v <= 1.0 {
        corner(0, 0) * (1.0 - u - v) + corner(1, 0) * u + corner(0, 1) * v
    } else {
        corner(1, 1) * (u + v - 1.0) + corner(1, 0) * (1.0 - v) + corner(0, 1) * (1.0 - u)
    }
}

fn tile_height(tile: &Tile, vertex: UVec2) -> f32 {
    let at = vertex + Tile::BORDER;
    tile.heights()[(at.y * Tile::SIDE + at.x) as usize]
}
