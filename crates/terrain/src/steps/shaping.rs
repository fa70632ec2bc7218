//! Keeps curves and brush work live on a terrain of any size.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use glam::{DVec2, IVec2, UVec2, Vec3Swizzles};

use crate::error::{Error, require};
use crate::patch::Span;
use crate::sheet::same_bits;
use crate::{
    Block, Grid, Patch, RiverCourse, Sheet, Step, StepError, Surface, Survey, Terrain, Window,
};

/// Blocks on a side of the squares that are shaped at once, which bounds the memory taken.
const REGION: u32 = 16;
/// The most blocks that one curve may reach: all of the largest grid that can be held whole.
const MAX_CURVE_BLOCKS: usize = 257 * 257;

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
/// shaping.set_steps(&[Step::River(River::new(points, 8.0, 2.0))])?;
/// assert!(shaping.terrain().height_at(DVec2::ZERO) < Some(-1.0));
/// shaping.set_steps(&[])?;
/// assert_eq!(shaping.terrain().height_at(DVec2::ZERO), Some(0.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Shaping {
    base: Arc<Terrain>,
    terrain: Arc<Terrain>,
    laid: Vec<Laid>,
    under: Sheet<f32>,
}

/// A step, in a form that works on any patch.
#[derive(Debug, Clone, PartialEq)]
struct Laid {
    step: Step,
    course: Option<Arc<RiverCourse>>,
}

impl Shaping {
    /// `base` with no steps yet.
    pub fn new(base: Terrain) -> Self {
        let base = Arc::new(base);
        Self { terrain: base.clone(), base, laid: Vec::new(), under: Sheet::default() }
    }

    /// Takes up a stored shaping, from its [`Shaping::terrain`], [`Shaping::under`] and steps.
    pub fn resume(terrain: Terrain, under: Sheet<f32>, steps: &[Step]) -> Result<Self, StepError> {
        let mut base = terrain.clone();
        for window in regions(&terrain.grid(), under.blocks().map(|(block, _)| block)) {
            let mut heights = Survey::new(&base).heights(window).texels;
            under.read_over(window, &mut heights);
            // A damaged tile has been reported, and must not keep the rest from opening.
            base = base.with_heights(window, &heights).unwrap_or(base);
        }
        let mut shaping = Self { terrain: Arc::new(terrain), under, ..Self::new(base) };
        shaping.laid = shaping.lay(steps)?;
        Ok(shaping)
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

    /// Where each river runs.
    pub fn rivers(&self) -> impl Iterator<Item = &Arc<RiverCourse>> {
        self.laid.iter().flat_map(|laid| &laid.course)
    }

    /// Replaces its steps, and returns a window round the samples that changed. The heights are
    /// those of [`Step::apply_all`] to the bit. After an error nothing has changed.
    pub fn set_steps(&mut self, steps: &[Step]) -> Result<Option<Window>, StepError> {
        let mut next = Self { laid: self.lay(steps)?, ..self.clone() };
        let (grid, mut outdated) = (self.base.grid(), BTreeSet::new());
        for index in 0..self.laid.len().max(next.laid.len()) {
            let [old, new] = [&self.laid, &next.laid].map(|laid| laid.get(index));
            match (old.map(|it| &it.step), new.map(|it| &it.step)) {
                (Some(Step::Sculpt(old)), Some(Step::Sculpt(new))) => {
                    outdated.extend(new.changes_from(old));
                }
                _ if old == new => {}
                _ => {
                    for laid in old.into_iter().chain(new) {
                        outdated.extend(
                            laid.blocks(&grid).map_err(|error| StepError { index, error })?,
                        );
                    }
                }
            }
        }
        let mut changed = Vec::new();
        for window in regions(&grid, outdated) {
            let index = steps.len().saturating_sub(1);
            changed.extend(next.refresh(window).map_err(|error| StepError { index, error })?);
        }
        *self = next;
        Ok(changed.into_iter().reduce(Window::union))
    }

    /// Plans each river on the ground that the steps before it leave.
    fn lay(&self, steps: &[Step]) -> Result<Vec<Laid>, StepError> {
        let known = self.laid.iter().zip(steps).take_while(|(laid, step)| laid.step == **step);
        let mut laid = Vec::from_iter(known.map(|(laid, _)| laid.clone()));
        for (index, step) in steps.iter().enumerate().skip(laid.len()) {
            let ground = Preview { base: &self.base, laid: &laid, blocks: RefCell::default() };
            let course = match step {
                Step::River(river) => river.plan(&ground).map(|course| Some(Arc::new(course))),
                Step::Carve(carve) => carve.window(&self.base.grid()).map(|_| None),
                _ => {
                    require(step.is_local(), "step", "a carve, a river or a sculpt").map(|()| None)
                }
            };
            let course = course.map_err(|error| StepError { index, error })?;
            laid.push(Laid { step: step.clone(), course });
        }
        Ok(laid)
    }

    /// Shapes `window`, which is made of whole blocks, and returns the part that changed.
    fn refresh(&mut self, window: Window) -> Result<Option<Window>, Error> {
        let base = Survey::new(&self.base).heights(window);
        let mut new = base.clone();
        shape(&self.laid, &mut Patch::new(self.base.grid(), window, &mut new.texels)?)?;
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

impl Laid {
    /// All that it may change.
    fn blocks(&self, grid: &Grid) -> Result<BTreeSet<Block>, Error> {
        let mut blocks = BTreeSet::new();
        let mut add_disc = |centre: DVec2, radius: f64| {
            let span = Span::between(grid, centre - radius, centre + radius);
            let near = span.into_iter().flat_map(|span| Block::under(span.window()));
            blocks.extend(near.take(MAX_CURVE_BLOCKS + 1));
            let fits = blocks.len() <= MAX_CURVE_BLOCKS;
            require(fits, "points", "a curve that reaches at most 16385 × 16385 samples")
        };
        match (&self.step, &self.course) {
            (_, Some(course)) => (course.stations().iter())
                .try_for_each(|station| add_disc(station.position.xz(), course.reach()))?,
            (Step::Carve(carve), _) => (carve.path.pieces().iter())
                .try_for_each(|piece| add_disc(piece.centre, piece.radius + carve.radius))?,
            (Step::Sculpt(sheet), _) => blocks.extend(sheet.blocks().map(|(block, _)| block)),
            _ => {}
        }
        Ok(blocks)
    }
}

fn shape(laid: &[Laid], patch: &mut Patch<f32>) -> Result<(), Error> {
    laid.iter().try_for_each(|laid| match &laid.course {
        Some(course) => course.carve(patch),
        None => laid.step.apply_to_patch(patch),
    })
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

/// The ground after some steps, shaped block by block as it is asked for.
struct Preview<'a> {
    base: &'a Terrain,
    laid: &'a [Laid],
    blocks: RefCell<HashMap<Block, Vec<f32>>>,
}

impl Surface for Preview<'_> {
    fn grid(&self) -> Grid {
        self.base.grid()
    }

    fn sample(&self, at: UVec2) -> Option<f32> {
        if self.laid.is_empty() || at.cmpgt(self.grid().cells()).any() {
            return self.base.sample(at);
        }
        let (block, mut blocks) = (Block::containing(at), self.blocks.borrow_mut());
        let heights = blocks.entry(block).or_insert_with(|| {
            let mut heights = Survey::new(self.base).heights(block.window()).texels;
            let patch = Patch::new(self.grid(), block.window(), &mut heights);
            // The steps were checked when they were laid.
            drop(patch.and_then(|mut patch| shape(self.laid, &mut patch)));
            heights
        });
        let within = at % Block::SIDE;
        Some(heights[(within.y * Block::SIDE + within.x) as usize]).filter(|it| it.is_finite())
    }
}
