use std::ops::ControlFlow;
use std::sync::Arc;

use crate::error::{Error, require};
use crate::patch::Span;
use crate::{
    Bowl, Carve, Erosion, ErosionMaps, Gullies, Heightfield, Noise, Patch, River, RiverCourse,
    Sheet,
};

/// One thing done to the ground. A terrain is its source with a list of these applied in order.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is the step of its name")]
pub enum Step {
    Bowl(Bowl),
    Noise(Noise),
    Gullies(Gullies),
    Erode(Erosion),
    /// Multiplies every height, and then adds `offset` metres.
    Rescale {
        scale: f64,
        offset: f64,
    },
    Carve(Carve),
    River(River),
    /// Adds metres to each sample.
    Sculpt(Sheet<f32>),
}

/// What steps leave besides heights.
#[derive(Debug, Clone, PartialEq, Default)]
#[non_exhaustive]
pub struct Traces {
    /// Where each river runs.
    pub rivers: Vec<Arc<RiverCourse>>,
    /// Those of the last erosion.
    pub erosion: Option<Arc<ErosionMaps>>,
}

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

impl Step {
    /// Whether it changes only the ground near a curve or a brush, so that a
    /// [`Shaping`](crate::Shaping) can keep it live.
    pub fn is_local(&self) -> bool {
        matches!(self, Self::Carve(_) | Self::River(_) | Self::Sculpt(_))
    }

    /// Whether a sample's new height follows from its own place and height alone.
    pub fn is_pointwise(&self) -> bool {
        !matches!(self, Self::Gullies(_) | Self::Erode(_) | Self::River(_))
    }

    /// Applies `steps` in order. `report` hears the share that is done, and may break to cancel,
    /// which leaves `field` part shaped.
    pub fn apply_all(
        steps: &[Self],
        field: &mut Heightfield,
        mut report: impl FnMut(f32) -> ControlFlow<()>,
    ) -> Result<Traces, StepError> {
        let cost = |step: &Self| if matches!(step, Self::Erode(_)) { 30.0 } else { 1.0 };
        let (total, mut done) = (steps.iter().map(cost).sum::<f32>(), 0.0);
        let mut traces = Traces::default();
        for (index, step) in steps.iter().enumerate() {
            let mut report = |share: f32| report((done + share * cost(step)) / total);
            let applied = match step {
                _ if report(0.0).is_break() => Err(Error::Cancelled),
                Self::Gullies(gullies) => gullies.apply(field),
                Self::Erode(erosion) => (erosion.apply_with_progress(field, report))
                    .map(|maps| traces.erosion = Some(Arc::new(maps))),
                Self::River(river) => river.apply(field).map(|it| traces.rivers.push(Arc::new(it))),
                _ => step.apply_to_patch(&mut (&mut *field).into()),
            };
            applied.map_err(|error| StepError { index, error })?;
            done += cost(step);
        }
        Ok(traces)
    }

    /// Applies a step that [`Step::is_pointwise`] to any patch of heights, in metres.
    pub fn apply_to_patch(&self, patch: &mut Patch<f32>) -> Result<(), Error> {
        require(self.is_pointwise(), "step", "one that needs no neighbouring samples")?;
        match self {
            Self::Bowl(bowl) => bowl.add_to(patch)?,
            Self::Noise(noise) => noise.add_to(patch)?,
            Self::Carve(carve) => carve.carve(patch)?,
            Self::Rescale { scale, offset } => patch.reshape(|_, old| old * scale + offset),
            Self::Sculpt(sheet) => add_sheet(sheet, patch),
            Self::Gullies(_) | Self::Erode(_) | Self::River(_) => {}
        }
        Ok(())
    }
}

fn add_sheet(sheet: &Sheet<f32>, patch: &mut Patch<f32>) {
    let grid = patch.grid();
    for (block, _) in sheet.blocks() {
        let span = Span::of(&grid, block.window()).and_then(|span| patch.part_of(span));
        let Some(span) = span else { continue };
        let heights = patch.rows_mut(span).into_iter().flatten();
        for (height, rise) in heights.zip(sheet.read(span.window())) {
            *height += if rise.is_finite() { rise } else { 0.0 };
        }
    }
}
