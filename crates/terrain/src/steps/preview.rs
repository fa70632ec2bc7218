//! The ground after some steps, shaped block by block as it is asked for.

use std::cell::RefCell;
use std::collections::HashMap;

use glam::UVec2;

use crate::{
    Block, Error, Grid, Map, Patch, Reach, SharedStep, Surface, Survey, Terrain, Window,
    apply_steps_to_window,
};

/// 64 MiB of heights.
const MOST_KEPT: usize = 4096;

pub(super) struct Preview<'a> {
    base: &'a Terrain,
    /// They are fitted, so each has a finite reach.
    steps: Vec<&'a SharedStep>,
    cache: BlockCache,
}

/// Blocks that a [`Preview`] has shaped. One with more steps after the same ones can go on from them,
/// so that a thousand rivers do not each carve all those before.
#[derive(Default)]
pub(super) struct BlockCache(RefCell<HashMap<Block, ShapedBlock>>);

struct ShapedBlock {
    steps_done: usize,
    heights: Vec<f32>,
}

impl<'a> Preview<'a> {
    pub fn new(base: &'a Terrain, steps: impl IntoIterator<Item = &'a SharedStep>) -> Self {
        Self { base, steps: steps.into_iter().collect(), cache: BlockCache::default() }
    }

    /// Has `look` at the ground, going on from `cache` and adding to it.
    pub fn with_cache<T>(mut self, cache: &mut BlockCache, look: impl FnOnce(&Self) -> T) -> T {
        self.cache = std::mem::take(cache);
        let seen = look(&self);
        if self.cache.0.borrow().len() <= MOST_KEPT {
            *cache = self.cache;
        }
        seen
    }

    /// Cells over which a change to the base may spread.
    pub fn margin(&self) -> i32 {
        Reach::of_all(self.steps.iter().copied()).cells().map_or(0, i32::from)
    }

    /// Those of `window`, which is at level 0, in metres.
    pub fn heights(&self, window: Window) -> Result<Map<f32>, Error> {
        let base = |window| Survey::new(self.base).heights(window).texels;
        apply_steps_to_window(self.steps.iter().copied(), self.base.grid(), window, base)
            .map_err(|failure| failure.error)
    }

    fn catch_up(&self, block: Block, known: &mut ShapedBlock) -> Result<(), Error> {
        let done = std::mem::replace(&mut known.steps_done, self.steps.len());
        let rest = &self.steps[done..];
        if done == 0 || rest.iter().any(|step| step.reach() != Reach::Sample) {
            known.heights = self.heights(block.window())?.texels;
            return Ok(());
        }
        let mut patch = Patch::new(self.base.grid(), block.window(), &mut known.heights)?;
        rest.iter().try_for_each(|step| step.apply_to_patch(&mut patch))
    }
}

impl Surface for Preview<'_> {
    fn grid(&self) -> Grid {
        self.base.grid()
    }

    fn sample(&self, at: UVec2) -> Option<f32> {
        if self.steps.is_empty() || at.cmpgt(self.grid().cells()).any() {
            return self.base.sample(at);
        }
        let block = Block::containing(at);
        let mut blocks = self.cache.0.borrow_mut();
        let known =
            blocks.entry(block).or_insert(ShapedBlock { steps_done: 0, heights: Vec::new() });
        if known.steps_done < self.steps.len() {
            // The steps were checked when they were fitted.
            self.catch_up(block, known).ok()?;
        }
        let within = at % Block::SIDE;
        let height = known.heights.get((within.y * Block::SIDE + within.x) as usize);
        height.copied().filter(|height| height.is_finite())
    }
}
