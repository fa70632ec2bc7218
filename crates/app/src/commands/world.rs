//! Writes a .tarn world. A large one passes through memory a band of rows at a time.

use std::path::Path;

use anyhow::Result;
use glam::UVec2;
use tarnfall_terrain::{Grid, Patch, Shaping, Step, TileLayout, Window};
use tarnfall_world::{Access, World, WorldWriter};

use crate::progress;
use crate::scene::schema::{List, NoData};
use crate::scene::{Facts, Land, Plan, SceneFile, Streamed, placement};

/// A terrain with more samples is streamed, if its steps allow.
const MOST_HELD: usize = 4097 * 4097;
const BAND_ROWS: u32 = 128;

pub fn write_world(output: &Path, file: &SceneFile) -> Result<()> {
    let (keys, plan) = (&file.keys.terrain, Plan::of(file)?);
    let can_stream_file =
        plan.whole().is_empty() && !keys.smooth_terraces && keys.nodata != NoData::Fill;
    match (&keys.source, keys.size) {
        _ if Land::is_paged(file) || keys.endless => {}
        (Some(path), None) if can_stream_file => {
            if let Some(mut source) = Streamed::open(path, keys, MOST_HELD)? {
                let (grid, facts) = (source.grid, source.facts.clone());
                return stream(output, file, grid, &facts, |band| source.next_rows(band.size.y));
            }
        }
        (None, Some(List([columns, rows])))
            if columns as usize * rows as usize > MOST_HELD
                && plan.whole().iter().all(Step::is_pointwise) =>
        {
            let cell = keys.cell_of_generated();
            let grid = file.within("terrain", Grid::paged(columns, rows, cell))?;
            return stream(output, file, grid, &Facts::scaled_by(1.0), |band| {
                generate(&plan, grid, band)
            });
        }
        _ => {}
    }
    let land = Land::load(file)?;
    progress::watch("writing", |_| {
        anyhow::Ok(World::create(output, land.shaped(), &land.contents(file)?)?)
    })?;
    land.warn_of_faults(file);
    Ok(())
}

fn generate(plan: &Plan<'_>, grid: Grid, band: Window) -> Result<Vec<f32>> {
    let mut heights = vec![0.0; band.size.element_product() as usize];
    let mut patch = Patch::new(grid, band, &mut heights)?;
    for (index, step) in plan.whole().iter().enumerate() {
        step.apply_to_patch(&mut patch).map_err(|error| plan.blame_step(index, error))?;
    }
    Ok(heights)
}

fn stream(
    output: &Path,
    file: &SceneFile,
    grid: Grid,
    facts: &Facts,
    mut heights_of: impl FnMut(Window) -> Result<Vec<f32>>,
) -> Result<()> {
    let (plan, mut contents) = (Plan::of(file)?, file.store_in(facts.contents.clone())?);
    contents.placement = placement(file, facts);
    // Curves need the ground on all sides, so they are laid over a first world that lacks them.
    let beside = || tempfile::tempdir_in(std::path::absolute(output)?.with_file_name(""));
    let folder = (!plan.live().is_empty()).then(beside).transpose()?;
    let first = folder.as_ref().map_or(output.to_owned(), |it| it.path().join("ground.tarn"));

    let mut writer =
        WorldWriter::new(&first, TileLayout { grid, batches: facts.batch_sizes(file)? })?;
    let bar = progress::bar("writing", grid.rows().into());
    for north in (0..grid.rows()).step_by(BAND_ROWS as usize) {
        let size = UVec2::new(grid.columns(), BAND_ROWS.min(grid.rows() - north));
        writer.push(&heights_of(Window {
            level: 0,
            origin: UVec2::new(0, north).as_ivec2(),
            size,
        })?)?;
        bar.inc(size.y.into());
    }
    writer.finish(&contents)?;
    if folder.is_some() {
        let ground = World::open(&first, Access::Read, file.origin.opening.tile_cache)?;
        let mut shaping = Shaping::new(ground.terrain().clone());
        plan.apply_live(&mut shaping)?;
        contents.under = shaping.under().clone();
        World::create(output, shaping.terrain(), &contents)?;
    }
    Ok(())
}
