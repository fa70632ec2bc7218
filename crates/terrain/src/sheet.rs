//! Sparse values on a grid's samples, for brush work.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::marker::PhantomData;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, cast_slice};
use glam::{IVec2, UVec2};

use crate::error::{Error, require};
use crate::swap::{Swap, Swapped};
use crate::{Grid, Window};

/// A square of samples that a [`Sheet`] keeps or leaves out as one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Block {
    /// Blocks from the north edge.
    pub row: u32,
    /// Blocks from the west edge.
    pub column: u32,
}

impl Block {
    /// Samples on a side.
    pub const SIDE: u32 = 64;
    /// Samples in all.
    pub const AREA: usize = (Self::SIDE * Self::SIDE) as usize;

    /// Its samples.
    pub fn window(self) -> Window {
        let origin = UVec2::new(self.column, self.row).saturating_mul(UVec2::splat(Self::SIDE));
        Window { level: 0, origin: origin.as_ivec2(), size: UVec2::splat(Self::SIDE) }
    }

    pub(crate) fn containing(sample: UVec2) -> Self {
        Self { row: sample.y / Self::SIDE, column: sample.x / Self::SIDE }
    }

    /// Those that hold any of `window`, which is at level 0.
    pub(crate) fn under(window: Window) -> impl Iterator<Item = Self> {
        let first = window.origin.max(IVec2::ZERO).as_uvec2() / Self::SIDE;
        let end = window.end().max(IVec2::ZERO).as_uvec2().map(|at| at.div_ceil(Self::SIDE));
        (first.y..end.y)
            .flat_map(move |row| (first.x..end.x).map(move |column| Self { row, column }))
    }
}

/// A value for each sample of a grid, zero wherever nothing was written.
///
/// Clones share their blocks, so a version for undo costs only the blocks that change after it.
#[derive(Clone)]
pub struct Sheet<T> {
    blocks: Arc<BTreeMap<Block, Values>>,
    swap: Option<Swap>,
    kind: PhantomData<T>,
}

type Values = Arc<Swapped<Vec<u64>>>;

impl<T: Pod> Sheet<T> {
    /// An empty one, whose blocks will be kept within the budget of `swap` if there is one.
    pub fn paged(swap: Option<&Swap>) -> Self {
        Self { swap: swap.cloned(), ..Self::default() }
    }

    /// Keeps its blocks, and those to come, within the budget of `swap`, unless it has one already.
    pub fn page_to(&mut self, swap: &Swap) {
        if self.swap.is_none() {
            self.blocks.values().for_each(|values| values.page_to(swap));
            self.swap = Some(swap.clone());
        }
    }

    pub(crate) fn swap(&self) -> Option<&Swap> {
        self.swap.as_ref()
    }

    /// Whether it has no block.
    pub fn is_empty(&self) -> bool {
        self.blocks.is_empty()
    }

    /// The values of `window`, row by row from the north. At other levels than 0 each texel takes
    /// the sample at or before it.
    pub fn read(&self, window: Window) -> Vec<T> {
        let mut values = vec![T::zeroed(); window.area()];
        self.read_over(window, &mut values);
        values
    }

    /// Like [`Sheet::read`], but leaves `values` as they are where it has no block.
    pub(crate) fn read_over(&self, window: Window, values: &mut [T]) {
        let stride = window.stride();
        let sample = |texel: i32| (f64::from(texel) * stride) as usize % Block::SIDE as usize;
        for (&block, stored) in self.near(window) {
            let words = stored.get();
            let stored: &[T] = cast_slice(&words);
            let [columns, rows] = texels_in(block, window);
            for row in rows {
                let from = &stored[sample(row) * Block::SIDE as usize..];
                let to = &mut values[(row - window.origin.y) as usize * window.size.x as usize..];
                for column in columns.clone() {
                    to[(column - window.origin.x) as usize] = from[sample(column)];
                }
            }
        }
    }

    /// Whether any of its blocks lies in `window`.
    pub fn reaches(&self, window: Window) -> bool {
        self.near(window).next().is_some()
    }

    /// Replaces the values of `window`, which is at level 0, row by row from the north.
    pub fn write(&mut self, window: Window, values: &[T]) -> Result<(), Error> {
        require(window.level == 0, "window", "at level 0")?;
        if values.len() != window.area() {
            return Err(Error::SampleCount { expected: window.area(), found: values.len() });
        }
        for block in Block::under(window) {
            let old = self.read(block.window());
            let (mut new, corner) = (old.clone(), block.window().origin);
            let [columns, rows] = texels_in(block, window);
            for row in rows {
                let start = IVec2::new(columns.start, row);
                let index = |at: IVec2, width: u32| at.y as usize * width as usize + at.x as usize;
                new[index(start - corner, Block::SIDE)..][..columns.len()].copy_from_slice(
                    &values[index(start - window.origin, window.size.x)..][..columns.len()],
                );
            }
            if !same_bits(&new, &old) {
                self.insert(block, new.into())?;
            }
        }
        Ok(())
    }

    /// Each block that it has, with its values row by row from the north.
    pub fn blocks(&self) -> impl Iterator<Item = (Block, Vec<T>)> {
        self.blocks.iter().map(|(&block, values)| (block, cast_slice(&values.get()).to_vec()))
    }

    /// Each block that it has.
    pub fn places(&self) -> impl Iterator<Item = Block> {
        self.blocks.keys().copied()
    }

    /// A window round all its blocks.
    pub fn window(&self) -> Option<Window> {
        self.places().map(Block::window).reduce(Window::union)
    }

    /// Sets a whole block, and keeps it even if it is all zero.
    pub fn insert(&mut self, block: Block, values: Arc<[T]>) -> Result<(), Error> {
        let is_on_a_grid = block.row.max(block.column) <= Grid::MAX_PAGED_SIDE / Block::SIDE;
        require(is_on_a_grid, "block", "within the largest grid")?;
        require(values.len() == Block::AREA, "values", "one for each sample of a block")?;
        let values = Swapped::new(bytemuck::pod_collect_to_vec(&values), self.swap.as_ref());
        Arc::make_mut(&mut self.blocks).insert(block, values);
        Ok(())
    }

    pub(crate) fn remove(&mut self, block: Block) {
        if self.blocks.contains_key(&block) {
            Arc::make_mut(&mut self.blocks).remove(&block);
        }
    }

    /// The blocks in which the two differ.
    pub fn changes_from(&self, other: &Self) -> BTreeSet<Block> {
        if Arc::ptr_eq(&self.blocks, &other.blocks) {
            return BTreeSet::new();
        }
        let differs = |block: &Block| match (self.blocks.get(block), other.blocks.get(block)) {
            (Some(own), Some(theirs)) => !Arc::ptr_eq(own, theirs) && own.get() != theirs.get(),
            _ => true,
        };
        self.blocks.keys().chain(other.blocks.keys()).copied().filter(differs).collect()
    }

    /// About how many bytes would be freed if this were dropped and `other` kept.
    pub(crate) fn bytes_beyond(&self, other: &Self) -> usize {
        /// A key, a pointer and their share of the tree.
        const ENTRY_BYTES: usize = 40;
        if Arc::ptr_eq(&self.blocks, &other.blocks) {
            return 0;
        }
        let bytes = |(block, own): (&Block, &Values)| {
            let is_shared = other.blocks.get(block).is_some_and(|theirs| Arc::ptr_eq(own, theirs));
            ENTRY_BYTES + if is_shared { 0 } else { Block::AREA * size_of::<T>() }
        };
        self.blocks.iter().map(bytes).sum()
    }

    fn near(&self, window: Window) -> impl Iterator<Item = (&Block, &Values)> {
        let [first, last] = [window.origin, window.end()]
            .map(|texel| Block::containing((texel.as_dvec2() * window.stride()).as_uvec2()));
        self.blocks.range(first..=last).filter(move |(block, _)| {
            texels_in(**block, window).iter().all(|texels| !texels.is_empty())
        })
    }
}

/// The columns and rows of `window` whose samples are in `block`.
fn texels_in(block: Block, window: Window) -> [Range<i32>; 2] {
    let texel = |sample: IVec2| (sample.as_dvec2() / window.stride()).ceil().as_ivec2();
    let first = texel(block.window().origin).max(window.origin);
    let end = texel(block.window().end()).min(window.end());
    [first.x..end.x, first.y..end.y]
}

/// Unlike `==`, this holds no-data equal to itself.
pub(crate) fn same_bits<T: Pod>(a: &[T], b: &[T]) -> bool {
    cast_slice::<T, u8>(a) == cast_slice::<T, u8>(b)
}

impl<T> Default for Sheet<T> {
    fn default() -> Self {
        Self { blocks: Arc::default(), swap: None, kind: PhantomData }
    }
}

impl<T: Pod> PartialEq for Sheet<T> {
    fn eq(&self, other: &Self) -> bool {
        self.changes_from(other).is_empty()
    }
}

impl<T> fmt::Debug for Sheet<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_set().entries(self.blocks.keys()).finish()
    }
}
