//! Generates mountains, erodes them and prints a map: `cargo run --example generate [SEED]`.

use std::error::Error;

use tarnfall_terrain::glam::{DVec2, UVec2};
use tarnfall_terrain::{Erosion, Grid, Heightfield, Noise, NoiseStyle, Surface};

/// From the lowest ground to the highest.
const SHADES: &[u8] = b" .:-=+*#%@";

fn main() -> Result<(), Box<dyn Error>> {
    let seed = std::env::args().nth(1).map_or(Ok(7), |word| word.parse())?;
    let grid = Grid::new(257, 257, DVec2::splat(20.0))?;
    let mut field = Heightfield::flat(grid);
    let mut ridges = Noise::new(seed, 900.0, 3500.0);
    (ridges.style, ridges.warp) = (NoiseStyle::Ridged, 300.0);
    ridges.apply(&mut field)?;
    Erosion::new(seed).apply(&mut field)?;

    let heights = field.statistics()?;
    let shade = |height: f32| {
        let share = (height - heights.min) / (heights.max - heights.min);
        char::from(SHADES[(share * (SHADES.len() - 1) as f32).round() as usize])
    };
    for row in (0..grid.rows()).step_by(8) {
        let columns = (0..grid.columns()).step_by(4);
        let line = columns.map(|column| field.sample(UVec2::new(column, row)).map_or('?', shade));
        println!("{}", String::from_iter(line));
    }
    println!("{} m across, from {:.0} to {:.0} m high", grid.extent().x, heights.min, heights.max);
    Ok(())
}
