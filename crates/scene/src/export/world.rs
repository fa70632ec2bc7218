//! Writes a .tarn world. A large one passes through memory a band of rows at a time.

use std::path::Path;

use glam::{DVec2, UVec2};
use tarnfall_terrain::{Grid, Patch, Reach, Surface, TileLayout, Window};
use tarnfall_world::{Access, World, WorldWriter};

use crate::draft::Draft;
use crate::error::{Problem, Result, Within};
use crate::land::{Facts, Land, Opened, Plan, Streamed, Work, readable_in_parts};
use crate::place::Chart;
use crate::report::{Reporter, Silent, Stage};
use crate::scene::{self, Scene};
use crate::scene_keys::SceneKeys;
use crate::schema::values::List;
use crate::steps::StepKeys;

/// A terrain with more samples is streamed, if its steps allow.
const MOST_HELD: usize = 4097 * 4097;
const BAND_ROWS: u32 = 128;

/// Fails if a world at `path` holds work that making it again from `draft` would not bring back.
pub fn spare_edited(path: &Path, draft: &Draft) -> Result<()> {
    let refuse = |what| Err(Problem::ReplacesWork { path: path.to_owned(), what });
    if path.metadata().map_or(true, |it| it.len() == 0) {
        return Ok(());
    }
    let old = World::open(path, Access::Read, 0).and_then(|world| world.contents());
    let Some(old) = old.ok().filter(|it| it.damaged.is_empty()) else {
        return refuse("this file cannot be read whole, and may hold brush work");
    };
    // A world of the first release does not say that it was edited, but its steps' names do.
    let keys: SceneKeys = old.scene.unwrap_or_default().parse().unwrap_or_default();
    let is_lost = |old: &StepKeys| {
        old.has_numbered_name() && draft.keys.terrain.steps.iter().all(|new| new.name != old.name)
    };
    if !old.brushwork.is_empty() {
        refuse("this world holds brush work")
    } else if old.is_edited || keys.terrain.steps.iter().any(is_lost) {
        refuse("this world holds work from the editor")
    } else {
        Ok(())
    }
}

pub fn write(path: &Path, work: Work<'_>) -> Result<()> {
    let (keys, plan) = (work.keys(), Plan::of(work.blueprint, None)?);
    match (work.blueprint.source(), keys.ground.size) {
        _ if work.is_paged() || keys.ground.endless || keys.setting.resample.is_some() => {}
        _ if let Some(source) = readable_in_parts(work, &plan) => {
            match Streamed::open(work, &source, MOST_HELD)? {
                Opened::Held(blueprint) => {
                    return write(path, Work { blueprint: &blueprint, ..work });
                }
                Opened::Streamed(mut source) => {
                    let (grid, facts) = (source.grid, source.facts.clone());
                    return stream(path, work, &plan, grid, &facts, |band| {
                        source.next_rows(band.size.y)
                    });
                }
                Opened::Sparse => {}
            }
        }
        (None, Some(List([columns, rows])))
            if columns as usize * rows as usize > MOST_HELD
                && plan.whole().iter().all(|step| step.reach() == Reach::Sample) =>
        {
            let cell = keys.scale.cell().unwrap_or(DVec2::ONE);
            let (grid, facts) =
                (Grid::paged(columns, rows, cell).within("terrain")?, Facts::scaled_by(1.0));
            let plan = Plan::of(work.blueprint, Some(&facts.chart(grid)))?;
            return stream(path, work, &plan, grid, &facts, |band| generate(&plan, grid, band));
        }
        _ => {}
    }
    create(path, &Scene::make(Work::to_draw(work.blueprint, work.reporter), false)?, work.reporter)
}

/// A world is made only of a scene that has been built, so that it can be drawn.
pub fn create(path: &Path, scene: &Scene, reporter: &dyn Reporter) -> Result<()> {
    scene.require_drawable()?;
    let land = &scene.land.with_voids(&scene.blueprint)?;
    // Steps need the grid that they ran on, so with any the world keeps that grid and the key.
    let (mut blueprint, [from, to]) =
        (scene.blueprint.clone(), [land.original(), land].map(|it| it.shaped().grid()));
    let (terrain, paint) =
        (&mut blueprint.draft.keys.terrain, &mut blueprint.draft.brushwork.paint);
    let is_baked = terrain.steps.is_empty()
        && !terrain.ground.is_generated()
        && terrain.setting.resample.take().is_some();
    if is_baked {
        *paint = paint.moved(&from, &to)?;
    }
    let land = if is_baked { land } else { land.original() };
    let contents = scene.world_contents(&blueprint, land, reporter)?;
    Stage::Writing.run(reporter, |_| World::create(path, land.shaped(), &contents).map(drop))
}

/// Finds before a long conversion what would otherwise fail it at its end.
fn require_fitting_shapes(work: Work<'_>, grid: Grid, facts: &Facts) -> Result<()> {
    let (blueprint, chart) =
        (work.blueprint, Chart::new(grid, facts.contents.georeference.as_ref()));
    scene::check(&blueprint.draft)?;
    blueprint.clip(&chart, &Silent)?;
    blueprint.draft.keys.annotations().check(&blueprint.origin, &chart)
}

fn generate(plan: &Plan, grid: Grid, band: Window) -> Result<Vec<f32>> {
    let mut heights = vec![0.0; band.size.element_product() as usize];
    let mut patch = Patch::new(grid, band, &mut heights)?;
    for (index, step) in plan.whole().iter().enumerate() {
        step.apply_to_patch(&mut patch).map_err(|error| plan.blame(index, error))?;
    }
    Ok(heights)
}

fn stream(
    path: &Path,
    work: Work<'_>,
    plan: &Plan,
    grid: Grid,
    facts: &Facts,
    mut heights_of: impl FnMut(Window) -> Result<Vec<f32>>,
) -> Result<()> {
    require_fitting_shapes(work, grid, facts)?;
    let batches = facts.batch_sizes(&work.keys().ground)?;
    let mut writer = WorldWriter::new(path, TileLayout { grid, batches })?;
    for north in (0..grid.rows()).step_by(BAND_ROWS as usize) {
        Stage::Writing.reach(work.reporter, f64::from(north) / f64::from(grid.rows()))?;
        let origin = UVec2::new(0, north).as_ivec2();
        let size = UVec2::new(grid.columns(), BAND_ROWS.min(grid.rows() - north));
        writer.push(&heights_of(Window { level: 0, origin, size })?)?;
    }
    // Curves need the ground on all sides, and so does the look.
    writer.finish_with(work.blueprint.origin.options.tile_cache(), |world| {
        let work = Work::to_draw(work.blueprint, work.reporter);
        let land = Land::streamed(work, plan, world.terrain().clone(), facts.clone())?;
        let scene = Scene::on(land, work, false)?;
        scene.require_drawable()?;
        let land = scene.land.with_voids(&scene.blueprint)?;
        world
            .save(land.shaped(), &scene.world_contents(&scene.blueprint, &land, work.reporter)?)?;
        Ok(())
    })
}
