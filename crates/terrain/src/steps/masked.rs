use std::fmt::Debug;
use std::sync::Arc;

use glam::{DVec2, IVec2, UVec2};
use rayon::prelude::*;

use super::operation::AnyEq;
use crate::derived::CURVATURE_REACH;
use crate::patch::Span;
use crate::rows::for_each_row;
use crate::{
    BatchSizes, BlendMap, Error, Grid, Heightfield, Map, Mask, Patch, Reach, Sheet, Step, Surface,
    Survey, Terrain, Traces, Window, tiles,
};

/// Rows whose weights are worked out at once.
const BAND: u32 = 64;

/// A step that acts only where a mask lets it: the result is old + mask × (new − old).
///
/// The mask is measured on the ground before the step.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Masked {
    /// What is done.
    pub step: Step,
    /// Its `layer` is not read here; give a `weighting` for that.
    pub mask: Mask,
    /// Painted weights from 0 to 255, which the mask is multiplied by.
    pub paint: Option<Sheet<u8>>,
    /// Further weights that it is multiplied by.
    pub weighting: Option<Arc<dyn Weighting>>,
}

/// Weights that follow from all the ground, such as a layer's or an erosion's.
pub trait Weighting: AnyEq + Debug + Send + Sync {
    /// Over `ground`, which the steps before have left with `traces`.
    fn weights(&self, ground: &Arc<Terrain>, traces: &Traces) -> Result<BlendMap, Error>;
}

impl PartialEq for dyn Weighting {
    fn eq(&self, other: &Self) -> bool {
        self.equals(other)
    }
}

impl From<Masked> for Step {
    fn from(masked: Masked) -> Self {
        Self::Masked(Arc::new(masked))
    }
}

impl Masked {
    /// `step` under `mask`.
    pub fn new(step: Step, mask: Mask) -> Self {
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
        traces: &Traces,
        window: Window,
    ) -> Result<Vec<f32>, Error> {
        let weights = self.weighting.as_ref().map(|it| it.weights(ground, traces)).transpose()?;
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

    /// Whether the mask is 0 outside a shape or the paint.
    pub(super) fn is_bounded(&self) -> bool {
        !self.mask.invert && (self.paint.is_some() || !self.mask.areas.is_empty())
    }

    /// Whether it can be done only to all the ground at once.
    pub(super) fn needs_all(&self) -> bool {
        self.mask_reach() == Reach::Terrain
            || !self.step.is_local() && self.step.reach() == Reach::Terrain
    }

    /// Has `shape` change all of `field`, and takes the change back where the mask is below 1.
    pub(super) fn apply_to_all(
        &self,
        field: &mut Heightfield,
        traces: &mut Traces,
        shape: impl FnOnce(&mut Heightfield, &mut Traces) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (old, window) = (field.clone(), Window::whole(&field.grid(), 0));
        let shares = self.shares(
            &Arc::new(Terrain::new(old.clone(), BatchSizes::default())?),
            traces,
            window,
        )?;
        shape(field, traces)?;
        let shares = |row: usize| &shares[row * window.size.x as usize..][..window.size.x as usize];
        for_each_row(field.rows_mut(), &|row, new| blend(old.row(row), new, shares(row)));
        Ok(())
    }

    /// The same for a patch. Within [`Masked::mask_reach`] of a side of the patch that is not the
    /// grid's, the mask sees only the ground that the patch holds.
    pub(super) fn apply_to_patch(
        &self,
        patch: &mut Patch<f32>,
        shape: impl FnOnce(&mut Patch<f32>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let grid = patch.grid();
        let Some((held, span)) =
            patch.span().zip(self.span(&grid).and_then(|it| patch.part_of(it)))
        else {
            // It still checks its parameters.
            return shape(&mut Patch::new(
                grid,
                Window { level: 0, origin: IVec2::ZERO, size: UVec2::ZERO },
                &mut [],
            )?);
        };
        let (window, rows) = (span.window(), patch.rows_mut(held));
        let shares = by_bands(window, |band| {
            let heights = continued(&rows, held, band.padded(CURVATURE_REACH));
            self.mask.on_heights(&grid, &heights, band, None, self.paint.as_ref(), None)
        });
        let (mut rows, width) = (patch.rows_mut(span), window.size.x as usize);
        let mut new = Vec::from_iter(rows.iter().flat_map(|row| row.iter().copied()));
        shape(&mut Patch::new(grid, window, &mut new)?)?;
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
            for [from, to] in self.mask.areas.iter().map(|area| area.corners()).chain(painted) {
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
        0 => tiles::Reach::new(0, 0),
        last => tiles::Reach::new(i64::from(start[axis]) + i64::from(at), last),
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
