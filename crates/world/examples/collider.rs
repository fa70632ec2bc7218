//! Keeps a physics engine's heightfield colliders around a moving player, from paging events:
//! `cargo run --example collider [WORLD.tarn]`. Without a world it walks endless hills.

use std::collections::HashMap;
use std::convert::Infallible;
use std::error::Error;
use std::sync::Arc;

use tarnfall_paging::{Event, GridKey, GridStrategy, Job, Limits, Pager, Store};
use tarnfall_terrain::glam::{DVec2, IVec2, UVec2};
use tarnfall_terrain::{BatchSizes, Endless, Noise, Step, Surface, Survey, Terrain, Window};
use tarnfall_world::{Access, World};

/// Cells on a side of one collider.
const CELLS: u32 = 64;
const TILE_BUDGET: u64 = 32 << 20;
const MOST_COLLIDERS: u64 = 64;

/// What a physics engine's heightfield shape is made from.
struct Collider {
    /// Its north-west corner in XZ, in metres.
    corner: DVec2,
    /// Row by row from the north, in metres. NaN is a hole.
    heights: Vec<f32>,
}

struct Colliders(Terrain);

impl Store for Colliders {
    type Key = GridKey;
    type Page = Collider;
    type Error = Infallible;

    /// This runs on a worker thread, so it may wait for the disk.
    fn load(&self, key: GridKey, _: &Job) -> Result<Collider, Infallible> {
        let origin = IVec2::new(key.column, key.row) * CELLS as i32;
        let window = Window { level: 0, origin, size: UVec2::splat(CELLS + 1) };
        let heights = Survey::new(&self.0).heights(window).texels().to_vec();
        Ok(Collider { corner: self.0.grid().position_of(origin.as_dvec2()), heights })
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let terrain = match std::env::args_os().nth(1) {
        Some(path) => World::open(path.as_ref(), Access::Read, TILE_BUDGET)?.terrain().clone(),
        None => {
            let hills = vec![Noise::new(1, 80.0, 900.0).shared()];
            let land = Endless::new(DVec2::ONE, BatchSizes::default(), hills)?;
            Terrain::paged(Arc::new(land), TILE_BUDGET)?
        }
    };
    let grid = terrain.grid();
    let page = grid.cell_size() * f64::from(CELLS);
    let mut nearby = GridStrategy::new(page.into(), 0.4 * page.x, 0.9 * page.x);
    let last = ((grid.cells() - 1) / CELLS).as_ivec2();
    nearby.origin = grid.position_of(DVec2::ZERO).into();
    nearby.first = GridKey { column: 0, row: 0 };
    nearby.last = GridKey { column: last.x, row: last.y };

    let mut pager = Pager::new(Arc::new(Colliders(terrain)), Limits::new(MOST_COLLIDERS))?;
    let mut physics = HashMap::new();
    // Three steps east, then a teleport.
    for player in [DVec2::ZERO, page.with_y(0.0), 2.0 * page.with_y(0.0), -0.4 * grid.extent()] {
        println!("the player is at {player:.0}");
        pager.want(nearby.wants(&[player.into()]));
        // A game calls `next_event` each frame, which never waits.
        while let Some(event) = pager.wait_for_event() {
            apply(event, &mut physics);
        }
    }
    pager.close().into_iter().for_each(|event| apply(event, &mut physics));
    assert!(physics.is_empty(), "every load is paired with an unload");
    Ok(())
}

fn apply(event: Event<GridKey, Collider, Infallible>, physics: &mut HashMap<GridKey, Collider>) {
    match event {
        Event::Loaded { key, page } => {
            let top = page.heights.iter().copied().fold(f32::NAN, f32::max);
            println!("  add a collider at {:.0}, up to {top:.1} m", page.corner);
            physics.insert(key, page);
        }
        Event::Unloaded { key } => {
            if let Some(collider) = physics.remove(&key) {
                println!("  remove the collider at {:.0}", collider.corner);
            }
        }
        _ => {}
    }
}
