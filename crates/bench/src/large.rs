//! A world of 1 GiB of heights, beside the same land at an eighth of the resolution.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use tarnfall_terrain::glam::{DVec2, IVec2, UVec2};
use tarnfall_terrain::{BatchSizes, Endless, Step, Survey, Terrain, Tile, Window};

use crate::land::{CELL, ridge_noise};
use crate::table::{describe, print_table};
use crate::{process, program};

/// Cells on a side at level 0.
const CELLS: u32 = 16_384;
/// Of the smaller world, whose cells are [`CELL`] metres.
const COARSE_LEVEL: i32 = 3;
const VIEW: [&str; 8] =
    ["--eye", "-4500,1900,4500", "--target", "0,700,0", "--fov", "60", "--memory-budget", "256"];

pub fn report() -> Result<()> {
    let finest = CELL / f64::from(1 << COARSE_LEVEL);
    let steps = vec![ridge_noise().shared()];
    let land = Endless::new(DVec2::splat(finest), BatchSizes::default(), steps)?;
    let (land, mut lines) = (Terrain::paged(Arc::new(land), 64 << 20)?, Vec::new());
    for level in [COARSE_LEVEL, 0] {
        let (scratch, side) = (tempfile::tempdir()?, (CELLS >> level) + 1);
        let [heights, world] = ["heights.r32", "land.tarn"].map(|name| scratch.path().join(name));
        eprintln!("making a world of {side}² samples");
        write_heights(&land, level, side, &heights)?;
        let mut convert = program::tarnfall("convert", &heights, &world)?;
        let cell = (finest * f64::from(1 << level)).to_string();
        let converted =
            process::watch(convert.args(["--cell-size", &cell, "--height-scale", "1"]))?;
        let render = || program::render(&world, scratch.path());
        let picture = process::time_warm(render()?.args(VIEW), 1)?;
        let frame = program::frame(render()?.args(VIEW), "medium", scratch.path())?;
        let size = format!("{} MiB", world.metadata()?.len() >> 20);
        lines.push([
            format!("{side}²"),
            describe(converted),
            size,
            describe(picture),
            describe(frame),
        ]);
    }
    print_table(["World", "`convert`", "File", "`render`", "A `medium` frame"], &lines);
    Ok(())
}

fn write_heights(land: &Terrain, level: i32, side: u32, path: &Path) -> Result<()> {
    let mut file = BufWriter::new(File::create(path)?);
    for north in (0..side).step_by(Tile::CELLS as usize) {
        let size = UVec2::new(side, Tile::CELLS.min(side - north));
        let band =
            Survey::new(land).heights(Window { level, origin: IVec2::Y * north as i32, size });
        band.texels().iter().try_for_each(|height| file.write_all(&height.to_le_bytes()))?;
    }
    Ok(file.flush()?)
}
