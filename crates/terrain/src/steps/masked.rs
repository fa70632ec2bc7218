use std::collections::BTreeSet;
use std::fmt::Debug;
use std::sync::Arc;

use glam::{DVec2, IVec2};
use rayon::prelude::*;

use super::step::{AnyEq, blocks_under};
use crate::derived::CURVATURE_REACH;
use crate::patch::Span;
use crate::reflection::Reflected;
use crate::rows::for_each_row;
use crate::{
    BatchSizes, BlendMap, Block, Error, Fields, Grid, Map, Mask, Patch, Reach, SharedStep, Sheet,
    Step, StepContext, Surface, Survey, Terrain, Window,
};

/// Rows whose weights are worked out at once.
const BAND: u32 = 64;
/// For each sample of a mask over all the ground: the old heights, their tiles, and the weights.
const MASK_BYTES: u64 = 18;

/// A step that acts only where a mask lets it: the result is old + mask × (new − old).
///
/// The mask is measured on the ground before the step.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Masked {
    /// What is done.
    pub step: SharedStep,
    /// Its `layer` is not read here; give a `weighting` for that.
    pub mask: Mask,
    /// Painted weights from 0 to 255, which the mask is multiplied by.
    pub paint: Option<Sheet<u8>>,
    /// Further weights that it is multiplied by.
    pub weighting: Option<Arc<dyn Weighting>>,
}

/// Weights that follow from all the ground, such as a layer's or an erosion's.
pub trait Weighting: AnyEq + Debug + Send + Sync {
    /// Over `ground`, which the steps before have left with `fields`.
    fn weights(&self, ground: &Arc<Terrain>, fields: &Fields) -> Result<BlendMap, Error>;
}

impl PartialEq for dyn Weighting {
    fn eq(&self, other: &Self) -> bool {
        self.equals(other)
    }
}

impl PartialEq for Masked {
    fn eq(&self, other: &Self) -> bool {
        self.paint == other.paint && self.is_alike_but_for_paint(other)
    }
}

impl Step for Masked {
    fn reach(&self) -> Reach {
        self.mask_reach().max(self.step.reach())
    }

    fn run(&self, context: &mut StepContext<'_>) -> Result<(), Error> {
        if self.needs_all() {
            self.run_on_all(context)
        } else if self.step.reach() == Reach::Terrain {
            context.fit_and_run(self)
        } else {
            self.run_on_patch(&mut context.heights.patch())
        }
    }

    fn is_local(&self) -> bool {
        !self.needs_all() && (self.is_bounded() || self.step.is_local())
    }

    fn footprint(&self, grid: &Grid) -> Result<BTreeSet<Block>, Error> {
        match &self.paint {
            _ if self.step.is_local() => self.step.footprint(grid),
            Some(paint) => Ok(paint.places().collect()),
            None => blocks_under(self.window(grid), "mask"),
        }
    }

    fn changes_from(&self, old: &dyn Step) -> Option<BTreeSet<Block>> {
        let old = old.downcast_ref().filter(|old| self.is_alike_but_for_paint(old))?;
        Some(self.paint.as_ref()?.changes_from(old.paint.as_ref()?))
    }

    fn fit(&self, ground: &dyn Surface, fields: &mut Fields) -> Result<Option<SharedStep>, Error> {
        Ok(self.step.fit(ground, fields)?.map(|step| Self { step, ..self.clone() }.shared()))
    }

    fn feature_radius(&self) -> Option<f64> {
        self.step.feature_radius()
    }

    fn why_idle(&self) -> Option<&'static str> {
        let is_painted_out = self.paint.as_ref().is_some_and(Sheet::is_empty);
        let why = "it has no effect where its mask lets it act";
        self.step.why_idle().filter(|_| !is_painted_out).map(|_| why)
    }

    fn cost(&self) -> f32 {
        self.step.cost()
    }

    fn bytes_per_sample(&self) -> u64 {
        self.step.bytes_per_sample() + if self.is_local() { 0 } else { MASK_BYTES }
    }
}

impl Masked {
    /// `step` under `mask`.
    pub fn new(step: SharedStep, mask: Mask) -> Self {
        Self { step, mask, paint: None, weighting: None }
    }

    /// How far away the ground that the mask alone reads may lie.
    pub fn mask_reach(&self) -> Reach {
        if self.weighting.is_some() { Reach::Terrain } else { self.mask.reach() }
    }

    /// The samples of `grid` where the mask may be above 0; `None` if there are none.
    pub fn window(&self, grid: &Grid) -> Option<Window> {
        self.span(grid).map(Span::window)
    }

    /// The mask's value from 0 to 1 at each texel of `window`, measured on `ground`.
    pub fn shares(
        &self,
        ground: &Arc<Terrain>,
        fields: &Fields,
        window: Window,
    ) -> Result<Vec<f32>, Error> {
        let weights = self
            .weighting
            .as_ref()
            .map(|weighting| weighting.weights(ground, fields))
            .transpose()?;
        Ok(by_bands(window, |band| {
            let mut survey = Survey::new(ground);
            let skylight = self.mask.reads_shelter().then(|| survey.skylight(band));
            let (heights, paint) =
                (survey.continued(band.padded(CURVATURE_REACH)), self.paint.as_ref());
            self.mask.on_heights(
                &ground.grid(),
                &heights,
                band,
                skylight.as_ref(),
                paint,
                weights.as_ref(),
            )
        }))
    }

    fn is_alike_but_for_paint(&self, other: &Self) -> bool {
        *self.step == *other.step && self.mask == other.mask && self.weighting == other.weighting
    }

    /// Whether the mask is 0 outside a shape or the paint.
    fn is_bounded(&self) -> bool {
        !self.mask.invert && (self.paint.is_some() || self.mask.corners().is_some())
    }

    /// Whether it can be done only to all the ground at once.
    fn needs_all(&self) -> bool {
        self.mask_reach() == Reach::Terrain
            || !self.step.is_local() && self.step.reach() == Reach::Terrain
    }

    /// Has the step change all the ground, and takes the change back where the mask is below 1.
    fn run_on_all(&self, context: &mut StepContext<'_>) -> Result<(), Error> {
        let old = context.heights.whole()?.clone();
        let window = Window::whole(&old.grid(), 0);
        let tiled = Arc::new(Terrain::new(old.clone(), BatchSizes::default())?);
        let shares = self.shares(&tiled, context.fields, window)?;
        drop(tiled);
        if self.step.reads_mask() {
            drop(old);
            context.mask = Some(shares);
            return self.step.run(context);
        }
        self.step.run(context)?;
        let width = window.size.x as usize;
        for_each_row(context.heights.whole()?.rows_mut(), &|row, new| {
            blend(old.row(row), new, &shares[row * width..][..width]);
        });
        Ok(())
    }

    /// The same for a patch. Within [`Masked::mask_reach`] of a side of the patch that is not the
    /// grid's, the mask sees only the ground that the patch holds.
    fn run_on_patch(&self, patch: &mut Patch<f32>) -> Result<(), Error> {
        let grid = patch.grid();
        let step_reach = self.step.reach().cells().map_or(0, i32::from);
        let read = self.window(&grid).and_then(|own| Span::of(&grid, own.padded(step_reach)));
        let Some((held, span)) = patch.span().zip(read.and_then(|read| patch.part_of(read))) else {
            // It still checks its values.
            return self.step.apply_to_patch(&mut Patch::empty(grid));
        };
        let window = span.window();
        let is_endless = patch.is_endless;
        let rows = patch.rows_mut(held);
        let shares_in = |band: Window| {
            let heights = continued(&rows, held, band.padded(CURVATURE_REACH));
            self.mask.on_heights(&grid, &heights, band, None, self.paint.as_ref(), None)
        };
        let shares = if is_endless { shares_in(window) } else { by_bands(window, shares_in) };

        let mut rows = patch.rows_mut(span);
        let mut new = Vec::from_iter(rows.iter().flat_map(|row| row.iter().copied()));
        let mut part = Patch::new(grid, window, &mut new)?;
        part.is_endless = is_endless;
        self.step.apply_to_patch(&mut part)?;
        let width = window.size.x as usize;
        for ((row, new), shares) in
            rows.iter_mut().zip(new.chunks_mut(width)).zip(shares.chunks(width))
        {
            blend(row, new, shares);
            row.copy_from_slice(new);
        }
        Ok(())
    }

    fn span(&self, grid: &Grid) -> Option<Span> {
        let (mut least, mut most) = (DVec2::splat(-1e18), DVec2::splat(1e18));
        if !self.mask.invert {
            let painted = match &self.paint {
                Some(paint) => Some(paint.window()?.padded(1)),
                None => None,
            };
            let painted =
                painted.map(|it| [it.origin, it.end()].map(|at| grid.position_of(at.as_dvec2())));
            for [from, to] in self.mask.corners().into_iter().chain(painted) {
                (least, most) = (least.max(from), most.min(to));
            }
        }
        Span::between(grid, least, most)
    }
}

fn by_bands(window: Window, shares: impl Fn(Window) -> Vec<f32> + Sync) -> Vec<f32> {
    let band = |index: u32| {
        let (north, origin) = (index * BAND, window.origin + IVec2::Y * (index * BAND) as i32);
        shares(Window {
            origin,
            size: window.size.with_y(BAND.min(window.size.y - north)),
            ..window
        })
    };
    (0..window.size.y.div_ceil(BAND)).into_par_iter().map(band).collect::<Vec<_>>().concat()
}

/// The heights of `window`, from the `rows` of `held` and their reflection past its sides.
fn continued(rows: &[&mut [f32]], held: Span, window: Window) -> Map<f32> {
    let (start, last) = (window.origin - held.first.as_ivec2(), held.size() - 1);
    let reach = |axis: usize, at: u32| match last[axis] {
        0 => Reflected::new(0, 0),
        last => Reflected::new(i64::from(start[axis]) + i64::from(at), last),
    };
    let columns = Vec::from_iter((0..window.size.x).map(|at| reach(0, at)));
    let row = |at: u32| {
        let down = reach(1, at);
        columns
            .iter()
            .map(move |across| down.height(|z| across.height(|x| rows[z as usize][x as usize])))
    };
    Map { window, texels: (0..window.size.y).flat_map(row).collect() }
}

fn blend(old: &[f32], new: &mut [f32], shares: &[f32]) {
    for ((new, &old), &share) in new.iter_mut().zip(old).zip(shares) {
        *new = if share >= 1.0 {
            *new
        } else if share > 0.0 {
            old + share * (*new - old)
        } else {
            old
        };
    }
}
