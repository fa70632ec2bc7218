//! Draws the land round a level. Steps, brushes and exports know only the level.

use std::path::Path;
use std::sync::Arc;

use glam::{DAffine2, DVec2, UVec2};
use tarnfall_formats::{Georeference, Reprojection};
use tarnfall_terrain::{Backdrop, BatchSizes, Grid, Heightfield, Surface, Survey, Terrain, Window};

use crate::blueprint::Blueprint;
use crate::error::{Problem, Result, Within};
use crate::land::{BuildContext, Land, WholeGround};
use crate::memo::{Memo, Version};
use crate::origin::{FileKind, LoadOptions};

/// Its own cells that a backdrop reaches past the level, at most.
const MOST_CELLS: f64 = 2048.0;

/// A land with its backdrop.
#[derive(Clone)]
pub struct Surrounded {
    /// As [`Land::fitted`].
    pub fitted: Arc<Terrain>,
    /// As [`Land::shaped`].
    pub shaped: Arc<Terrain>,
}

impl Surrounded {
    /// `land` itself if it has none. `earlier` is that before an edit, with the land's samples that changed.
    pub fn new(
        land: &Land,
        work: BuildContext<'_>,
        memo: &Memo,
        earlier: Option<(&Self, Option<Window>)>,
    ) -> Result<Self> {
        let Some(name) = work.keys().setting.backdrop.as_ref() else {
            return Ok(Self { fitted: land.fitted.clone(), shaped: land.shaped().clone() });
        };
        let source = land.unrefined();
        let input =
            (name.clone(), source.shaped().grid(), work.keys().source_keys(), land.is_refined());
        let backdrop = memo.get("backdrop", input, |(name, ..)| {
            let read = |path: &Path| about(source, &load(path, work)?, land.is_refined());
            work.blueprint.origin.files.read(name, FileKind::Raster, read).map(Arc::new)
        })?;
        let around = |level: &Terrain| -> Result<_> {
            let terrain = backdrop
                .around(level, work.blueprint.options().refining_cache())
                .within("terrain")?;
            terrain.page_to(&work.blueprint.origin.swap);
            Ok(Arc::new(terrain))
        };
        let input = (Version(backdrop.clone()), Version(land.fitted.clone()));
        let fitted = memo.get("fitted backdrop", input, |_| around(&land.fitted))?;
        let shaped = match earlier.filter(|(earlier, _)| Arc::ptr_eq(&earlier.fitted, &fitted)) {
            Some((earlier, None)) => earlier.shaped.clone(),
            Some((earlier, Some(changed))) => {
                let heights = Survey::new(land.shaped()).heights(changed);
                Arc::new(earlier.shaped.with_heights(earlier.widened(changed), heights.texels())?)
            }
            None if Arc::ptr_eq(&land.fitted, land.shaped()) => fitted.clone(),
            None => around(land.shaped())?,
        };
        Ok(Self { fitted, shaped })
    }

    /// The same samples as `window` of the level.
    pub fn widened(&self, window: Window) -> Window {
        let margin = self.shaped.grid().margin().as_ivec2() >> window.level;
        Window { origin: window.origin + margin, ..window }
    }
}

/// The terrain's own file is read as the terrain is, but whole.
fn load(path: &Path, work: BuildContext<'_>) -> Result<WholeGround> {
    let options = LoadOptions {
        memory_budget: work.blueprint.options().memory_budget,
        ..LoadOptions::default()
    };
    let mut blueprint =
        Blueprint::open(path, &options, work.reporter).map_err(|error| error.problem)?;
    if blueprint.source().as_deref() != Some(path) {
        return Err(Problem::key("terrain.backdrop", "expected a height file"));
    }
    if work
        .blueprint
        .source()
        .is_some_and(|own| own.canonicalize().ok() == path.canonicalize().ok())
    {
        let keys = &mut blueprint.draft.keys.terrain;
        keys.reading =
            crate::terrain_keys::ReadingKeys { crop: None, ..work.keys().reading.clone() };
        keys.scale = work.keys().scale.clone();
    }
    let mut ground = WholeGround::load(BuildContext::to_draw(&blueprint, work.reporter), 0)?;
    ground.field.fill_small_voids()?;
    Ok(ground)
}

/// `dem` on a grid with the centre and the axes of `level`.
fn about(level: &Land, dem: &WholeGround, is_refined: bool) -> Result<Backdrop> {
    let (own, theirs) = (level.shaped().grid(), dem.field.grid());
    let to_dem = link(level, dem).ok_or_else(|| {
        Problem::key("terrain.backdrop", "it and the terrain must both say where they lie")
    })?;
    let to_level = to_dem.inverse();
    let corners = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE]
        .map(|corner| corner * theirs.cells().as_dvec2());
    let reach = corners
        .iter()
        .map(|&corner| to_level.transform_point2(corner).abs())
        .fold(DVec2::ZERO, DVec2::max);
    // Whole cells of the level's source, so that a crop's lattice, and with it the refined detail, carries on.
    let stride = (theirs.cell_size() / own.cell_size()).round().max(DVec2::ONE);
    let (cell, inner) = (own.cell_size() * stride, (own.cells().as_dvec2() / stride).ceil());
    let margin =
        (reach / cell - inner / 2.0).ceil().clamp(DVec2::ONE, DVec2::splat(MOST_CELLS)) + 1.0;
    let size = (inner + 2.0 * margin).as_uvec2() + 1;
    let field = Heightfield::from_fn(Grid::new(size.x, size.y, cell)?, |at| {
        let sample = (to_dem.transform_point2(at) * 1024.0).round() / 1024.0;
        dem.field.height_at(theirs.position_of(sample)).unwrap_or(f64::NAN)
    });
    if field.whole_cells() == 0 {
        return Err(Problem::key("terrain.backdrop", "it lies nowhere near the terrain"));
    }
    let mut backdrop = Backdrop::new(Terrain::new(field, BatchSizes::default())?);
    backdrop.anchor = is_refined.then(|| level.anchor().wrapping_sub(margin.as_ivec2()));
    Ok(backdrop)
}

/// From the level's metres to the DEM's samples. It is true at the level, and drifts far from it if
/// their projections differ.
fn link(level: &Land, dem: &WholeGround) -> Option<DAffine2> {
    let grid = level.shaped().grid();
    let [own, theirs]: [&Georeference; 2] =
        [level.facts.contents.georeference.as_ref()?, dem.facts.contents.georeference.as_ref()?];
    let samples: UVec2 = dem.field.grid().cells() + 1;
    let reprojection = Reprojection::new(theirs, samples, &own.system()).ok()?;
    let sample = |metres: DVec2| reprojection.to_sample(own.map_position(grid.sample_at(metres)));
    let along = |half: DVec2| Some((sample(half)? - sample(-half)?) / (2.0 * half.length()));
    let half = grid.extent() / 2.0;
    Some(DAffine2::from_cols(
        along(half * DVec2::X)?,
        along(half * DVec2::Y)?,
        sample(DVec2::ZERO)?,
    ))
}
