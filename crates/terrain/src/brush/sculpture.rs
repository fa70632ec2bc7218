use std::collections::BTreeSet;

use glam::{DVec2, UVec2};

use super::work::{bounded, dab_on};
use super::{Dab, Sculpt};
use crate::{Block, Error, Grid, Patch, Reach, Sheet, Step, StepContext, Window};

/// Flattened this far, ground counts as wholly flat, which a soft brush would never quite reach.
const FULL_HOLD: f32 = 0.97;

/// What brushes have done to heights: each becomes old × (1 − `hold`) + `rise`.
///
/// So flattened ground keeps its height whatever changes beneath it.
#[derive(Debug, Clone, PartialEq, Default)]
#[non_exhaustive]
pub struct Sculpture {
    /// In metres.
    pub rise: Sheet<f32>,
    /// From 0 to 1: the share of the ground beneath that flattening has replaced.
    pub hold: Sheet<f32>,
}

impl Sculpture {
    /// Adds what `dabs` do. `heights` gives a window of the ground as this sculpture leaves it, in
    /// metres; only smoothing and eroding ask for that.
    pub fn add(
        &mut self,
        grid: Grid,
        dabs: &[Dab],
        tool: Sculpt,
        heights: impl FnOnce(Window) -> Result<Vec<f32>, Error>,
    ) -> Result<(), Error> {
        let Some(window) = bounded(dabs.iter().filter_map(|dab| dab.reads(&grid, tool)))? else {
            return Ok(());
        };
        if let Some(target) = tool.target()? {
            return self.flatten(grid, dabs, target, window);
        }
        let old = if tool.reads_ground() { heights(window)? } else { vec![0.0; window.area()] };
        let mut new = old.clone();
        let mut patch = Patch::new(grid, window, &mut new)?;
        dabs.iter().try_for_each(|dab| dab.sculpt(tool, &mut patch))?;
        let mut rises = self.rise.read(window);
        for (rise, (new, old)) in rises.iter_mut().zip(new.iter().zip(&old)) {
            *rise += if old.is_finite() { new - old } else { 0.0 };
        }
        self.rise.write(window, &rises)
    }

    /// The blocks in which the two differ.
    pub fn changes_from(&self, other: &Self) -> BTreeSet<Block> {
        &self.rise.changes_from(&other.rise) | &self.hold.changes_from(&other.hold)
    }

    pub(crate) fn shape(&self, patch: &mut Patch<f32>) {
        let Some(held) = patch.span() else { return };
        let (grid, window) = (patch.grid(), held.window());
        for block in Block::under(window)
            .filter(|it| self.rise.reaches(it.window()) || self.hold.reaches(it.window()))
        {
            let span =
                crate::patch::Span::of(&grid, block.window()).and_then(|it| patch.part_of(it));
            let Some(span) = span else { continue };
            let work = self.rise.read(span.window()).into_iter().zip(self.hold.read(span.window()));
            for (height, (rise, hold)) in patch.rows_mut(span).into_iter().flatten().zip(work) {
                if (rise + hold).is_finite() {
                    *height = *height * (1.0 - hold) + rise;
                }
            }
        }
    }

    fn flatten(
        &mut self,
        grid: Grid,
        dabs: &[Dab],
        target: impl Fn(DVec2) -> f64,
        window: Window,
    ) -> Result<(), Error> {
        let mut shares = Sheet::default();
        dab_on(&mut shares, grid, dabs, |dab, patch| {
            dab.touch(patch, |share: &mut f32, _, strength| {
                *share += (1.0 - *share) * strength as f32
            });
        })?;
        let (mut rises, mut holds) = (self.rise.read(window), self.hold.read(window));
        let work = rises.iter_mut().zip(&mut holds).zip(shares.read(window));
        for (index, ((rise, hold), share)) in (0..).zip(work) {
            let within = UVec2::new(index % window.size.x, index / window.size.x);
            let height =
                target(grid.position_of(window.origin.as_dvec2() + within.as_dvec2())) as f32;
            let held = *hold + (1.0 - *hold) * share;
            // What is left of the ground beneath goes, and the height that was aimed at takes its place.
            let last = if share > 0.0 && held >= FULL_HOLD { 1.0 - held } else { 0.0 };
            (*rise, *hold) = (
                *rise + (height - *rise) * share + height * last,
                if last > 0.0 { 1.0 } else { held },
            );
        }
        self.rise.write(window, &rises)?;
        self.hold.write(window, &holds)
    }
}

impl Step for Sculpture {
    fn reach(&self) -> Reach {
        Reach::Sample
    }

    fn run(&self, context: &mut StepContext<'_>) -> Result<(), Error> {
        self.shape(&mut context.heights.patch());
        Ok(())
    }

    fn why_idle(&self) -> Option<&'static str> {
        None
    }

    fn is_local(&self) -> bool {
        true
    }

    fn footprint(&self, _: &Grid) -> Result<BTreeSet<Block>, Error> {
        Ok(self.changes_from(&Self::default()))
    }

    fn changes_from(&self, old: &dyn Step) -> Option<BTreeSet<Block>> {
        Some(self.changes_from(old.downcast_ref()?))
    }
}
