//! Writes a .tarn world. A large one passes through memory a band of rows at a time.

use std::path::Path;

use glam::{DVec2, UVec2};
use tarnfall_terrain::{Grid, Reach, Sheet, Surface, TileLayout, Window, apply_steps_to_window};
use tarnfall_world::{Access, World, WorldWriter};

use crate::error::{Problem, Result, Within};
use crate::land::{BuildContext, Land, Opened, Plan, SourceInfo, Streamed, readable_in_parts};
use crate::place::Chart;
use crate::report::{Reporter, Silent, Stage};
use crate::scene::{self, Scene};
use crate::scene_keys::SceneKeys;
use crate::schema::values::List;
use crate::steps::StepKeys;

/// A terrain with more samples is streamed, if its steps allow.
const MOST_HELD: usize = 4097 * 4097;
const BAND_ROWS: u32 = 128;

/// Fails if a world at `path` holds work that making it again from `blueprint` would not bring back.
pub fn spare_edited(path: &Path, blueprint: &crate::Blueprint) -> Result<()> {
    let draft = &blueprint.draft;
    let refuse = |what| Err(Problem::ReplacesWork { path: path.to_owned(), what });
    if path.metadata().map_or(true, |it| it.len() == 0) {
        return Ok(());
    }
    let old = World::open(path, Access::Read, 0).and_then(|world| {
        world.terrain().page_to(&blueprint.origin.swap);
        world.contents()
    });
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

pub fn write(path: &Path, work: BuildContext<'_>) -> Result<()> {
    let keys = work.keys();
    let is_streamable = !work.is_paged()
        && !keys.ground.endless
        && keys.setting.resample.is_none()
        && !keys.ground.is_refined()
        && Reach::of_all(Plan::of(work.blueprint, None)?.whole()) != Reach::Terrain;
    if is_streamable && let Some(source) = readable_in_parts(work) {
        match Streamed::open(work, &source, MOST_HELD)? {
            Opened::Held(blueprint) => {
                return write(path, BuildContext { blueprint: &blueprint, ..work });
            }
            Opened::Streamed(file) => {
                return stream(path, work, file.grid, file.facts.clone(), Some(*file));
            }
            Opened::Sparse => {}
        }
    }
    if is_streamable
        && work.blueprint.source().is_none()
        && let Some(List([columns, rows])) = keys.ground.size
        && columns as usize * rows as usize > MOST_HELD
    {
        let cell = keys.scale.cell().unwrap_or(DVec2::ONE);
        let grid = Grid::paged(columns, rows, cell).within("terrain")?;
        return stream(path, work, grid, SourceInfo::scaled_by(1.0), None);
    }
    create(
        path,
        &Scene::make(BuildContext::to_draw(work.blueprint, work.reporter), false)?,
        work.reporter,
    )
}

/// A world is made only of a scene that has been built, so that it can be drawn.
pub fn create(path: &Path, scene: &Scene, reporter: &dyn Reporter) -> Result<()> {
    scene.require_drawable()?;
    if scene.land.is_refined() {
        let land = scene.land.unrefined().with_voids(&scene.blueprint.unrefined())?;
        return create_with(path, scene, &scene.blueprint, &land, reporter);
    }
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
    create_with(path, scene, &blueprint, if is_baked { land } else { land.original() }, reporter)
}

fn create_with(
    path: &Path,
    scene: &Scene,
    blueprint: &crate::Blueprint,
    land: &Land,
    reporter: &dyn Reporter,
) -> Result<()> {
    let contents = scene.world_contents(blueprint, land, reporter)?;
    Stage::Writing.run(reporter, |_| World::create(path, land.shaped(), &contents).map(drop))
}

/// Finds before a long conversion what would otherwise fail it at its end.
fn require_fitting_shapes(work: BuildContext<'_>, grid: Grid, facts: &SourceInfo) -> Result<()> {
    let (blueprint, chart) =
        (work.blueprint, Chart::new(grid, facts.contents.georeference.as_ref()));
    scene::check(&blueprint.draft)?;
    blueprint.clip(&chart, &Silent)?;
    blueprint.draft.keys.annotations().check(&blueprint.origin, &chart)
}

/// The ground is that of `file`, or else level, with the steps that change all of it.
fn stream(
    path: &Path,
    work: BuildContext<'_>,
    grid: Grid,
    facts: SourceInfo,
    mut file: Option<Streamed>,
) -> Result<()> {
    require_fitting_shapes(work, grid, &facts)?;
    let plan = &Plan::of(work.blueprint, Some(&facts.chart(grid)))?;
    let reach = Reach::of_all(plan.whole()).cells().map_or(0, u32::from);
    let batches = facts.batch_sizes(&work.keys().ground)?;
    let mut writer = WorldWriter::new(path, TileLayout { grid, batches })?;
    // The world keeps a file's heights under its steps, so that those can be changed later.
    let mut source = Sheet::paged(Some(&work.blueprint.origin.swap));
    let mut rows_read = 0;
    for north in (0..grid.rows()).step_by(BAND_ROWS as usize) {
        Stage::Writing.reach(work.reporter, f64::from(north) / f64::from(grid.rows()))?;
        let band = rows_of(grid, north, north + BAND_ROWS);
        if let Some(file) = &mut file {
            if plan.whole().is_empty() {
                writer.push(&file.next_rows(band.size.y)?)?;
                continue;
            }
            let unread = rows_of(grid, rows_read, north + BAND_ROWS + reach);
            if unread.size.y > 0 {
                source.write(unread, &file.next_rows(unread.size.y)?)?;
                rows_read += unread.size.y;
            }
        }
        let shaped = apply_steps_to_window(plan.whole(), grid, band, |window| source.read(window));
        writer.push(shaped.map_err(|failure| plan.blame(failure))?.texels())?;
    }
    // Curves need the ground on all sides, and so does the look.
    writer.finish_with(work.blueprint.origin.options.tile_cache(), |world| {
        let work = BuildContext::to_draw(work.blueprint, work.reporter);
        let land = Land::streamed(work, plan, world.terrain().clone(), source, facts)?;
        let scene = Scene::on(land, work, false)?;
        scene.require_drawable()?;
        let land = scene.land.with_voids(&scene.blueprint)?;
        world
            .save(land.shaped(), &scene.world_contents(&scene.blueprint, &land, work.reporter)?)?;
        Ok(())
    })
}

/// Those from `north` up to `end`, or to the grid's last.
fn rows_of(grid: Grid, north: u32, end: u32) -> Window {
    let size = UVec2::new(grid.columns(), end.min(grid.rows()) - north);
    Window { level: 0, origin: UVec2::new(0, north).as_ivec2(), size }
}
