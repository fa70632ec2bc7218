//! Runs a list of steps over all the ground, or over one window of it.

use std::ops::ControlFlow;
use std::sync::Arc;

use twox_hash::XxHash3_64;

use crate::{
    Error, Fields, Grid, Heightfield, Heights, Map, Patch, Reach, SharedStep, StepContext, Window,
};

/// Which of a list of steps failed, and why.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{error}")]
#[non_exhaustive]
pub struct StepError {
    /// Its place in the list.
    pub index: usize,
    /// The cause.
    pub error: Error,
}

/// Applies `steps` in order. `progress` hears the share that is done, and may break to cancel, which
/// leaves `field` part shaped.
pub fn apply_steps(
    steps: &[SharedStep],
    field: &mut Heightfield,
    progress: impl FnMut(f32) -> ControlFlow<()>,
) -> Result<Fields, StepError> {
    StepCache::new(0).apply(steps, field, progress)
}

/// The heights of `window` that [`apply_steps`] would give, to the bit, if all of `steps` have a finite
/// reach. `source` is asked once, for the heights of a window that is larger by that reach.
pub fn apply_steps_to_window<'a>(
    steps: impl IntoIterator<Item = &'a SharedStep> + Clone,
    grid: Grid,
    window: Window,
    source: impl FnOnce(Window) -> Vec<f32>,
) -> Result<Map<f32>, StepError> {
    let blame = |index: usize| move |error: Error| StepError { index, error };
    // A step that reaches further fails by itself.
    let margin = Reach::of_all(steps.clone()).cells().unwrap_or(0);
    let padded = window.padded(margin.into());
    let mut heights = Map::new(padded, source(padded)).map_err(blame(0))?;
    let mut patch = Patch::new(grid, padded, &mut heights.texels).map_err(blame(0))?;
    for (index, step) in steps.into_iter().enumerate() {
        step.apply_to_patch(&mut patch).map_err(blame(index))?;
    }
    Ok(if padded == window {
        heights
    } else {
        Map { window, texels: heights.cut(window, f32::NAN) }
    })
}

/// The results of steps that were applied to one source, so that a change runs only the step that
/// changed and those after it. Clones share the results.
#[derive(Debug, Clone)]
pub struct StepCache {
    budget: u64,
    /// The last list that was applied.
    entries: Vec<Entry>,
}

#[derive(Debug, Clone)]
struct Entry {
    step: SharedStep,
    result: Option<Arc<(Heightfield, Fields)>>,
}

impl StepCache {
    /// It keeps up to `budget` bytes of heights: the results of the costliest steps, and of those the last.
    pub fn new(budget: u64) -> Self {
        Self { budget, entries: Vec::new() }
    }

    /// As [`apply_steps`]. `field` must hold the same heights at every call.
    pub fn apply(
        &mut self,
        steps: &[SharedStep],
        field: &mut Heightfield,
        mut progress: impl FnMut(f32) -> ControlFlow<()>,
    ) -> Result<Fields, StepError> {
        let mut fields = self.resume(steps, field);
        let first = self.entries.len();
        let total: f32 = steps[first..].iter().map(|step| step.cost()).sum();
        let mut done = 0.0;
        let digest = |field: &Heightfield, fields: &Fields| {
            (XxHash3_64::oneshot(bytemuck::cast_slice(field.heights())), fields.rivers.len())
        };
        let mut before = digest(field, &fields);
        for (index, step) in steps.iter().enumerate().skip(first) {
            let progress = &mut |share: f32| progress((done + share * step.cost()) / total);
            if progress(0.0).is_break() {
                return Err(StepError { index, error: Error::Cancelled });
            }
            let heights = Heights::Whole(field);
            step.run(&mut StepContext { heights, fields: &mut fields, mask: None, progress })
                .map_err(|error| StepError { index, error })?;
            let after = digest(field, &fields);
            if after == before && step.why_idle().is_some() {
                fields.idle_steps.push(index);
            }
            before = after;
            done += step.cost();
            let has_room = self.make_room(step.cost(), size_of_val(field.heights()) as u64);
            let result = has_room.then(|| Arc::new((field.clone(), fields.clone())));
            self.entries.push(Entry { step: step.clone(), result });
        }
        Ok(fields)
    }

    /// Goes back to the last result that `steps` still give, and puts its heights in `field`.
    fn resume(&mut self, steps: &[SharedStep], field: &mut Heightfield) -> Fields {
        let pairs = self.entries.iter().zip(steps);
        let unchanged = pairs.take_while(|(entry, step)| *entry.step == ***step).count();
        let last_kept = self.entries[..unchanged].iter().rposition(|entry| entry.result.is_some());
        self.entries.truncate(last_kept.map_or(0, |index| index + 1));
        let Some((heights, fields)) = self.entries.last().and_then(|entry| entry.result.as_deref())
        else {
            return Fields::default();
        };
        field.clone_from(heights);
        fields.clone()
    }

    /// Whether a result of `bytes` may be kept, if need be in place of one that `cost` no more to make.
    fn make_room(&mut self, cost: f32, bytes: u64) -> bool {
        let kept = self.entries.iter().filter(|entry| entry.result.is_some()).count() as u64;
        if (kept + 1) * bytes <= self.budget {
            return true;
        }
        let kept = self.entries.iter_mut().filter(|entry| entry.result.is_some());
        let cheapest = kept.min_by(|one, other| one.step.cost().total_cmp(&other.step.cost()));
        cheapest.is_some_and(|entry| entry.step.cost() <= cost && entry.result.take().is_some())
    }
}
