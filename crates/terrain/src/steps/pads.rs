use std::collections::BTreeSet;
use std::f64::consts::TAU;

use glam::{DVec2, FloatExt};

use super::blocks_near;
use crate::error::{require_length, require_offset};
use crate::patch::Span;
use crate::scatter::ease;
use crate::{Block, Error, Fields, Grid, Reach, SharedStep, Step, StepContext, Surface};

/// The rise over run of a pad's cutting and bank, about.
const SHOULDER: f64 = 0.4;
/// Places round a pad's rim at which the ground is measured.
const SOUNDINGS: u32 = 12;

/// A disc of ground to be levelled, such as under a house.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pad {
    /// In XZ metres.
    pub centre: DVec2,
    /// In metres.
    pub radius: f64,
}

/// Levels each pad at the mean height of its ground. Where they crowd, the nearest has its way.
#[derive(Debug, Clone, PartialEq)]
pub struct Pads(pub Vec<Pad>);

/// A [`Pad`] that has been fitted. Lengths are metres.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Terrace {
    centre: DVec2,
    /// The radius that is level.
    flat: f64,
    /// The radius past which the ground is its own.
    reach: f64,
    height: f64,
}

#[derive(Debug, PartialEq)]
struct FittedPads {
    grid: Grid,
    terraces: Vec<Terrace>,
}

impl Step for Pads {
    fn reach(&self) -> Reach {
        Reach::Terrain
    }

    fn is_local(&self) -> bool {
        true
    }

    fn run(&self, context: &mut StepContext<'_>) -> Result<(), Error> {
        context.fit_and_run(self)
    }

    fn why_idle(&self) -> Option<&'static str> {
        None
    }

    fn fit(&self, ground: &dyn Surface, _: &mut Fields) -> Result<Option<SharedStep>, Error> {
        let mut terraces = Vec::new();
        for pad in &self.0 {
            require_length(pad.radius, "pad")?;
            require_offset(pad.centre.length(), "position")?;
            terraces.extend(pad.fitted(ground));
        }
        Ok(Some(FittedPads { grid: ground.grid(), terraces }.shared()))
    }
}

impl Pad {
    /// `None` if there is no ground under its middle.
    fn fitted(self, ground: &dyn Surface) -> Option<Terrace> {
        // The cells that the rim crosses must be level too.
        let flat = self.radius + 0.5 * ground.grid().cell_size().length();
        let on_rim = |index: u32| {
            let way = DVec2::from_angle(TAU * f64::from(index) / f64::from(SOUNDINGS));
            ground.height_at(self.centre + way * flat)
        };
        let mut heights = vec![ground.height_at(self.centre)?];
        heights.extend((0..SOUNDINGS).filter_map(on_rim));
        let height = heights.iter().sum::<f64>() / heights.len() as f64;
        let gap = heights.iter().map(|own| (own - height).abs()).fold(0.0, f64::max);
        let reach = flat + (gap / SHOULDER).clamp(0.5 * flat, 2.5 * flat);
        Some(Terrace { centre: self.centre, flat, reach, height })
    }
}

impl FittedPads {
    fn blocks<'a>(
        &self,
        some: impl Iterator<Item = &'a Terrace>,
    ) -> Result<BTreeSet<Block>, Error> {
        blocks_near(some.map(|terrace| (terrace.centre, terrace.reach)), &self.grid, "pad")
    }
}

impl Step for FittedPads {
    fn reach(&self) -> Reach {
        Reach::Sample
    }

    fn is_local(&self) -> bool {
        true
    }

    fn footprint(&self, _: &Grid) -> Result<BTreeSet<Block>, Error> {
        self.blocks(self.terraces.iter())
    }

    fn changes_from(&self, old: &dyn Step) -> Option<BTreeSet<Block>> {
        let old: &Self = old.downcast_ref()?;
        let gone = old.terraces.iter().filter(|terrace| !self.terraces.contains(terrace));
        let added = self.terraces.iter().filter(|terrace| !old.terraces.contains(terrace));
        self.blocks(gone.chain(added)).ok()
    }

    fn run(&self, context: &mut StepContext<'_>) -> Result<(), Error> {
        let mut patch = context.heights.patch();
        let span_of = |terrace: &Terrace| {
            Span::between(
                &self.grid,
                terrace.centre - terrace.reach,
                terrace.centre + terrace.reach,
            )
        };
        let within = |terrace: &Terrace| Some((*terrace, patch.part_of(span_of(terrace)?)?));
        let near = Vec::from_iter(self.terraces.iter().filter_map(within));
        // All the shoulders come first, so that none lies on another's level ground.
        for is_flat in [false, true] {
            for (terrace, span) in &near {
                let is_rival = |other: &&Terrace| {
                    other.centre.distance(terrace.centre) < other.flat + terrace.flat
                };
                let rivals = Vec::from_iter(near.iter().map(|(own, _)| own).filter(is_rival));
                for (row, heights) in (span.first.y..).zip(patch.rows_mut(*span)) {
                    for (column, height) in (span.first.x..).zip(heights) {
                        let at = self.grid.position_of(DVec2::new(column.into(), row.into()));
                        let share = match is_flat {
                            true => terrace.owns(at, &rivals).into(),
                            false => terrace.share_at(at),
                        };
                        if share > 0.0 {
                            *height = f64::from(*height).lerp(terrace.height, share) as f32;
                        }
                    }
                }
            }
        }
        Ok(())
    }
}

impl Terrace {
    /// Metres past its level ground.
    fn beyond(&self, position: DVec2) -> f64 {
        position.distance(self.centre) - self.flat
    }

    fn share_at(&self, position: DVec2) -> f64 {
        1.0 - ease(self.beyond(position) / (self.reach - self.flat))
    }

    fn owns(&self, position: DVec2, rivals: &[&Self]) -> bool {
        let own = self.beyond(position);
        own <= 0.0 && rivals.iter().all(|rival| own <= rival.beyond(position))
    }
}
