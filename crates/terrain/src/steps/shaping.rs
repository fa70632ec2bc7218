//! Keeps curves and brush work live on a terrain of any size.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{IVec2, UVec2};

use super::courses::NoChange;
use super::preview::{BlockCache, Preview};
use crate::error::{Error, require};
use crate::patch::Span;
use crate::sheet::same_bits;
use crate::{
    Block, Fields, Grid, Lake, Lakes, Map, Patch, River, RiverCourse, Road, SharedStep, Sheet,
    Step, StepError, Surface, Survey, Terrain, Window,
};

/// Blocks on a side of the squares that are shaped at once, which bounds the memory taken.
const REGION: u32 = 16;

/// A terrain with [local](Step::is_local) steps laid over it. Any of them can be changed or taken
/// out later, at a cost in proportion to the ground that it reaches. It is cheap to clone.
///
/// ```
/// use tarnfall_terrain::glam::DVec2;
/// use tarnfall_terrain::{BatchSizes, Grid, Heightfield, River, Shaping, Step, Surface, Terrain};
///
/// let slope = Heightfield::from_fn(Grid::new(257, 257, DVec2::ONE)?, |at| -0.1 * at.x);
/// let mut shaping = Shaping::new(Terrain::new(slope, BatchSizes::default())?);
/// let points = vec![DVec2::new(-100.0, 0.0), DVec2::new(100.0, 0.0)];
/// shaping.set_steps(&[River::new(points, 8.0, 2.0).shared()])?;
/// assert!(shaping.terrain().height_at(DVec2::ZERO) < Some(-1.0));
/// shaping.set_steps(&[])?;
/// assert_eq!(shaping.terrain().height_at(DVec2::ZERO), Some(0.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Shaping {
    base: Arc<Terrain>,
    terrain: Arc<Terrain>,
    steps: Vec<FittedStep>,
    under: Sheet<f32>,
    streams: Arc<[Arc<RiverCourse>]>,
}

#[derive(Debug, Clone)]
struct FittedStep {
    given: SharedStep,
    /// What [`Step::fit`] made of it, or else itself.
    fitted: SharedStep,
    /// As they are after it.
    fields: Arc<Fields>,
}

impl Shaping {
    /// `base` with no steps yet.
    pub fn new(base: Terrain) -> Self {
        let base = Arc::new(base);
        Self {
            terrain: base.clone(),
            base,
            steps: Vec::new(),
            under: Sheet::default(),
            streams: Arc::default(),
        }
    }

    /// Takes up a stored shaping, from its [`Shaping::terrain`], [`Shaping::under`] and steps.
    pub fn resume(
        terrain: Terrain,
        under: Sheet<f32>,
        steps: &[SharedStep],
    ) -> Result<Self, StepError> {
        let mut base = terrain.clone();
        for window in regions(&terrain.grid(), under.places()) {
            let mut heights = Survey::new(&base).heights(window).texels;
            under.read_over(window, &mut heights);
            // A damaged tile has been reported, and must not keep the rest from opening.
            base = base.with_heights(window, &heights).unwrap_or(base);
        }
        let mut shaping = Self { terrain: Arc::new(terrain), under, ..Self::new(base) };
        shaping.steps = shaping.fit_all(steps)?.0;
        Ok(shaping)
    }

    /// Keeps the tiles that its steps change, and the heights under them, within the budget of `swap`.
    pub fn page_to(&mut self, swap: &crate::Swap) {
        self.base.page_to(swap);
        self.terrain.page_to(swap);
        self.under.page_to(swap);
    }

    /// Names the rivers that run in its base, which its roads must cross. It changes no height, so call it
    /// before it has steps, or straight after [`Shaping::resume`].
    pub fn set_streams(&mut self, streams: &[Arc<RiverCourse>]) -> Result<(), StepError> {
        if self.streams.iter().map(Arc::as_ptr).eq(streams.iter().map(Arc::as_ptr)) {
            return Ok(());
        }
        self.streams = streams.into();
        if self.steps.iter().any(|step| step.given.is::<Road>()) {
            let steps = Vec::from_iter(self.steps.drain(..).map(|step| step.given));
            self.steps = self.fit_all(&steps)?.0;
        }
        Ok(())
    }

    /// The ground before the steps.
    pub fn base(&self) -> &Arc<Terrain> {
        &self.base
    }

    /// The ground after them.
    pub fn terrain(&self) -> &Arc<Terrain> {
        &self.terrain
    }

    /// The base's heights in metres, for each block that the steps have changed.
    pub fn under(&self) -> &Sheet<f32> {
        &self.under
    }

    /// What its steps leave besides heights: their rivers, roads and lakes.
    pub fn fields(&self) -> Fields {
        let (mut fields, grid) = (fields_after(&self.steps), self.base.grid());
        let is_idle = |step: &FittedStep| {
            let is_nowhere = step.fitted.footprint(&grid).is_ok_and(|own| own.is_empty());
            is_nowhere && step.given.why_idle().is_some()
        };
        // A river or a road that has been fitted lies on the ground.
        let unfitted = self
            .steps
            .iter()
            .enumerate()
            .filter(|(_, step)| Arc::ptr_eq(&step.given, &step.fitted));
        fields.idle_steps =
            unfitted.filter(|(_, step)| is_idle(step)).map(|(index, _)| index).collect();
        fields
    }

    /// The heights of `window`, which is at level 0, after only its first `count` steps.
    pub fn heights_after(&self, count: usize, window: Window) -> Result<Map<f32>, Error> {
        self.preview(self.steps.iter().take(count)).heights(window)
    }

    /// Replaces its steps, and returns a window round the samples that changed. The heights are
    /// those of [`apply_steps`](crate::apply_steps) to the bit. After an error nothing has changed.
    pub fn set_steps(&mut self, steps: &[SharedStep]) -> Result<Option<Window>, StepError> {
        let (fitted, mut outdated) = self.fit_all(steps)?;
        let margin = self.preview(&fitted).margin();
        if margin > 0 {
            let spread = |block: &Block| Block::under(block.window().padded(margin));
            outdated = outdated.iter().flat_map(spread).collect();
        }
        let mut next = Self { steps: fitted, ..self.clone() };
        let mut changed = Vec::new();
        for window in regions(&self.base.grid(), outdated) {
            let index = steps.len().saturating_sub(1);
            changed.extend(next.refresh(window).map_err(|error| StepError { index, error })?);
        }
        *self = next;
        Ok(changed.into_iter().reduce(Window::union))
    }

    fn preview<'a>(&'a self, steps: impl IntoIterator<Item = &'a FittedStep>) -> Preview<'a> {
        Preview::new(&self.base, steps.into_iter().map(|step| &step.fitted))
    }

    /// Fits each step to the ground that those before it leave. Also gives the blocks that may
    /// differ from what its present steps make of them.
    fn fit_all(
        &self,
        steps: &[SharedStep],
    ) -> Result<(Vec<FittedStep>, BTreeSet<Block>), StepError> {
        // Steps come and go in one place, and those after it are the ones that they were.
        let same =
            self.steps.iter().zip(steps).take_while(|(old, new)| *old.given == ***new).count();
        let removed = self.steps.len().saturating_sub(steps.len());
        let added = same..same + steps.len().saturating_sub(self.steps.len());
        let grid = self.base.grid();
        let gone = self.steps[same..same + removed].iter();
        let mut outdated =
            BTreeSet::from_iter(gone.flat_map(|old| old.fitted.footprint(&grid)).flatten());

        let mut fitted = self.steps[..same].to_vec();
        let mut cache = BlockCache::default();
        for (index, step) in steps.iter().enumerate().skip(same) {
            let blame = |error| StepError { index, error };
            let old = (!added.contains(&index)).then(|| &self.steps[index + removed - added.len()]);
            let new = match step.downcast_ref() {
                Some(lakes) => self.refill(lakes, &fitted, old, &outdated),
                None => self.fit(step, &fitted, &mut cache).map_err(blame)?,
            };
            outdated.extend(new.changes_from(old, &grid).map_err(blame)?);
            fitted.push(new);
        }
        Ok((fitted, outdated))
    }

    fn fit(
        &self,
        step: &SharedStep,
        before: &[FittedStep],
        cache: &mut BlockCache,
    ) -> Result<FittedStep, Error> {
        require(step.is_local(), "step", "one that changes only part of the ground")?;
        let mut fields = fields_after(before);
        fields.streams = self.streams.clone();
        let fitted =
            self.preview(before).with_cache(cache, |ground| step.fit(ground, &mut fields))?;
        let fitted = fitted.unwrap_or_else(|| step.clone());
        fitted.apply_to_patch(&mut Patch::empty(self.base.grid()))?;
        Ok(FittedStep { given: step.clone(), fitted, fields: fields.into() })
    }

    /// Fits `lakes`, but keeps each basin of the `old` step that no `outdated` block touches.
    fn refill(
        &self,
        lakes: &Lakes,
        before: &[FittedStep],
        old: Option<&FittedStep>,
        outdated: &BTreeSet<Block>,
    ) -> FittedStep {
        // An outflow's channel must not drain its own lake.
        let ground = self.preview(before.iter().filter(|step| !step.given.is::<River>()));
        let margin = ground.margin();
        let known = |lake: &Lake| {
            let Lakes(old_lakes) = old?.given.downcast_ref()?;
            let place = old_lakes.iter().position(|own| own == lake)?;
            let basin = old?.fields.lakes[place].clone().ok()?;
            let is_touched = |block: &Block| basin.depends_on(&block.window().padded(margin));
            (!outdated.iter().any(is_touched)).then_some(basin)
        };
        let fill = |lake: &Lake| known(lake).map_or_else(|| lake.fill(&ground).map(Arc::new), Ok);
        let mut fields = fields_after(before);
        fields.lakes = lakes.0.iter().map(fill).collect();
        FittedStep {
            given: lakes.clone().shared(),
            fitted: NoChange.shared(),
            fields: fields.into(),
        }
    }

    /// Shapes `window`, which is made of whole blocks, and returns the part that changed.
    fn refresh(&mut self, window: Window) -> Result<Option<Window>, Error> {
        let base = Survey::new(&self.base).heights(window);
        let new = self.heights_after(self.steps.len(), window)?;
        for block in Block::under(window) {
            let [before, after] = [&base, &new].map(|map| map.cut(block.window(), f32::NAN));
            match same_bits(&before, &after) {
                true => self.under.remove(block),
                false => self.under.insert(block, before.into())?,
            }
        }
        let old = Survey::new(&self.terrain).heights(window);
        let width = window.size.x as usize;
        let changed_in = |(row, (old, new)): (i32, (&[f32], &[f32]))| {
            let differs = |at: &usize| old[*at].to_bits() != new[*at].to_bits();
            let (first, last) = ((0..width).find(differs)?, (0..width).rfind(differs)?);
            let origin = window.origin + IVec2::new(first as i32, row);
            Some(Window { level: 0, origin, size: UVec2::new((last + 1 - first) as u32, 1) })
        };
        let rows = (0..).zip(old.texels.chunks(width).zip(new.texels.chunks(width)));
        let changed = rows.filter_map(changed_in).reduce(Window::union);
        if let Some(part) = changed {
            self.terrain = Arc::new(self.terrain.with_heights(part, &new.cut(part, f32::NAN))?);
        }
        Ok(changed)
    }
}

impl FittedStep {
    /// The blocks in which its result may differ from that of `old`, which had its place in the list.
    fn changes_from(&self, old: Option<&Self>, grid: &Grid) -> Result<BTreeSet<Block>, Error> {
        let new = &*self.fitted;
        let Some(old) = old.map(|old| &*old.fitted) else { return new.footprint(grid) };
        if new == old {
            return Ok(BTreeSet::new());
        }
        match new.changes_from(old) {
            Some(blocks) => Ok(blocks),
            None => Ok(&new.footprint(grid)? | &old.footprint(grid)?),
        }
    }
}

fn fields_after(steps: &[FittedStep]) -> Fields {
    steps.last().map(|step| Fields::clone(&step.fields)).unwrap_or_default()
}

/// Windows on the grid that between them hold all of `blocks`.
fn regions(grid: &Grid, blocks: impl IntoIterator<Item = Block>) -> Vec<Window> {
    let mut regions: BTreeMap<[u32; 2], Window> = BTreeMap::new();
    for block in blocks {
        let Some(window) = Span::of(grid, block.window()).map(Span::window) else { continue };
        let region = regions.entry([block.row / REGION, block.column / REGION]).or_insert(window);
        *region = region.union(window);
    }
    regions.into_values().collect()
}
