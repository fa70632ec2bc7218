//! The one trait that every step has.

use std::any::Any;
use std::collections::BTreeSet;
use std::fmt::Debug;
use std::ops::ControlFlow;
use std::sync::Arc;

use glam::DVec2;

use crate::error::require;
use crate::patch::Span;
use crate::{Block, Error, Fields, Grid, Heightfield, Masked, Patch, Reach, Surface, Window};

/// The most blocks that one step may change: all of the largest grid that can be held whole.
const MOST_BLOCKS: usize = 257 * 257;

/// One thing done to the ground. A terrain is its source with a list of these applied in order.
///
/// Its result must follow from its own values and its [`StepContext`] alone. Where it can run follows from
/// two answers:
///
/// | It has | It works |
/// |---|---|
/// | A finite [`reach`](Step::reach) | On any patch, so it is streamed, and makes [`Endless`](crate::Endless) land |
/// | A [`footprint`](Step::footprint) | In a [`Shaping`](crate::Shaping), where a change costs only the ground under it |
///
/// ```
/// use tarnfall_terrain::{Error, Reach, Step, StepContext};
///
/// /// Raises all that is lower to a height in metres.
/// #[derive(Debug, PartialEq)]
/// struct Floor(f64);
///
/// impl Step for Floor {
///     fn reach(&self) -> Reach {
///         Reach::Sample
///     }
///
///     fn run(&self, context: &mut StepContext<'_>) -> Result<(), Error> {
///         context.heights.patch().reshape(|_, old| if old < self.0 { self.0 } else { old });
///         Ok(())
///     }
/// }
/// ```
pub trait Step: AnyEq + Debug + Send + Sync {
    /// How far away the ground that it reads may lie.
    fn reach(&self) -> Reach;

    /// Changes the heights, and reads or writes other fields. It checks its own values first, even if
    /// the patch is empty.
    fn run(&self, context: &mut StepContext<'_>) -> Result<(), Error>;

    /// Whether it takes a mask as its [`StepContext::mask`], and is not blended by it afterwards. Such a
    /// step reaches all the [`Reach::Terrain`].
    fn reads_mask(&self) -> bool {
        false
    }

    /// Whether it changes only the ground in its [`footprint`](Step::footprint).
    fn is_local(&self) -> bool {
        false
    }

    /// The blocks of `grid` that a local step may change, once it is [fitted](Step::fit).
    fn footprint(&self, _grid: &Grid) -> Result<BTreeSet<Block>, Error> {
        Ok(BTreeSet::new())
    }

    /// The blocks in which its result may differ from that of `old`, if they are known to be fewer than
    /// both footprints.
    fn changes_from(&self, _old: &dyn Step) -> Option<BTreeSet<Block>> {
        None
    }

    /// A local step that must first look along the ground, as a river does, returns the step of finite
    /// reach that it then becomes. It adds what it found to `fields`.
    fn fit(&self, _ground: &dyn Surface, _: &mut Fields) -> Result<Option<SharedStep>, Error> {
        Ok(None)
    }

    /// Metres from the origin within which it is unlike what it is elsewhere, as a bowl is. Endless land
    /// estimates its errors there separately.
    fn feature_radius(&self) -> Option<f64> {
        None
    }

    /// The likely cause, if it should change no height and lay no river; `None` if that is no surprise.
    fn why_idle(&self) -> Option<&'static str> {
        Some("its values leave this ground as it is")
    }

    /// Its time, where a noise step's is 1.
    fn cost(&self) -> f32 {
        1.0
    }

    /// The memory that it takes while it runs, besides the heights.
    fn bytes_per_sample(&self) -> u64 {
        0
    }

    /// Itself, for a list of steps.
    fn shared(self) -> SharedStep
    where
        Self: Sized,
    {
        Arc::new(self)
    }
}

/// A step of any type. Two are equal if they have one type and equal values.
pub type SharedStep = Arc<dyn Step>;

/// What a running step reads and writes.
#[non_exhaustive]
pub struct StepContext<'a> {
    /// The ground.
    pub heights: Heights<'a>,
    /// What earlier steps left. On a patch there is nothing, and what is written is not kept.
    pub fields: &'a mut Fields,
    /// From 0 to 1 for each sample, if the step [reads a mask](Step::reads_mask) and has one.
    pub mask: Option<Vec<f32>>,
    /// Hears the share that is done, and may break to cancel.
    pub progress: &'a mut dyn FnMut(f32) -> ControlFlow<()>,
}

/// The heights that a step is given, in metres.
pub enum Heights<'a> {
    /// All of the terrain's.
    Whole(&'a mut Heightfield),
    /// Some, for a step of finite reach. Within that reach of a side, its results are thrown away.
    Part(Patch<'a, f32>),
}

impl Reach {
    /// That of `steps` in a row, each of which reads what the last one made.
    pub fn of_all<'a>(steps: impl IntoIterator<Item = &'a SharedStep>) -> Self {
        let mut reaches = steps.into_iter().map(|step| step.reach().cells());
        match reaches.try_fold(0_u16, |sum, cells| sum.checked_add(cells?)) {
            Some(0) => Self::Sample,
            Some(cells) => Self::Cells(cells),
            None => Self::Terrain,
        }
    }
}

impl Heights<'_> {
    /// Whichever it holds.
    pub fn patch(&mut self) -> Patch<'_, f32> {
        match self {
            Self::Whole(field) => Patch::from(&mut **field),
            Self::Part(patch) => patch.reborrow(),
        }
    }

    /// For a step that reaches all the [`Reach::Terrain`]. It fails on a part.
    pub fn whole(&mut self) -> Result<&mut Heightfield, Error> {
        match self {
            Self::Whole(field) => Ok(field),
            Self::Part(_) => {
                Err(Error::Parameter { name: "step", requirement: "one of finite reach" })
            }
        }
    }
}

impl StepContext<'_> {
    /// Runs a step that must be [fitted](Step::fit) first.
    pub fn fit_and_run(&mut self, step: &dyn Step) -> Result<(), Error> {
        match step.fit(self.heights.whole()?, self.fields)? {
            Some(fitted) => fitted.run(self),
            None => Ok(()),
        }
    }
}

impl dyn Step {
    /// Itself, if it is a `T`.
    pub fn downcast_ref<T: Step>(&self) -> Option<&T> {
        (self as &dyn Any).downcast_ref()
    }

    /// The step under any mask.
    pub fn unmasked(&self) -> &dyn Step {
        self.downcast_ref::<Masked>().map_or(self, |masked| masked.step.unmasked())
    }

    /// Whether it is a `T`, with or without a mask.
    pub fn is<T: Step>(&self) -> bool {
        self.unmasked().downcast_ref::<T>().is_some()
    }

    /// Runs a step of finite reach on any patch of heights, in metres.
    pub fn apply_to_patch(&self, patch: &mut Patch<f32>) -> Result<(), Error> {
        self.run(&mut StepContext {
            heights: Heights::Part(patch.reborrow()),
            fields: &mut Fields::default(),
            mask: None,
            progress: &mut |_| ControlFlow::Continue(()),
        })
    }
}

/// The blocks within `discs`, each a centre and a radius in metres. Too many are blamed on `key`.
pub(crate) fn blocks_near(
    discs: impl IntoIterator<Item = (DVec2, f64)>,
    grid: &Grid,
    key: &'static str,
) -> Result<BTreeSet<Block>, Error> {
    let span =
        |(centre, radius): (DVec2, f64)| Span::between(grid, centre - radius, centre + radius);
    blocks_under(discs.into_iter().filter_map(span).map(Span::window), key)
}

pub(super) fn blocks_under(
    windows: impl IntoIterator<Item = Window>,
    key: &'static str,
) -> Result<BTreeSet<Block>, Error> {
    let limit = "such that the step reaches at most 16385 × 16385 samples";
    let mut blocks = BTreeSet::new();
    for window in windows {
        blocks.extend(Block::under(window).take(MOST_BLOCKS + 1));
        require(blocks.len() <= MOST_BLOCKS, key, limit)?;
    }
    Ok(blocks)
}

/// `PartialEq` between values whose types may differ.
pub trait AnyEq: Any {
    fn equals(&self, other: &dyn Any) -> bool;
}

impl<T: Any + PartialEq> AnyEq for T {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

impl PartialEq for dyn Step {
    fn eq(&self, other: &Self) -> bool {
        self.equals(other)
    }
}
