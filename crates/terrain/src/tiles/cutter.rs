//! Cuts bands of rows into the tiles of every level.

use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;
use std::sync::Arc;

use rayon::prelude::*;

use super::Axis;
use super::draft::{Draft, Rows};
use crate::{Tile, TileId, TileLayout, TileNodes};

pub(super) struct Cutter {
    layout: TileLayout,
    /// For each level, the grid rows that each row of its tiles is made from.
    sources: Vec<Vec<RangeInclusive<u32>>>,
    drafts: BTreeMap<TileId, Draft>,
    /// Of finished tiles whose parent is not.
    orphans: HashMap<TileId, Arc<TileNodes>>,
}

impl Cutter {
    pub fn new(layout: TileLayout) -> Self {
        let of_level = |level: u32| {
            let of_row = |row: u32| {
                let axis = Axis::new(level, row, layout.grid.cells().y);
                axis.sources().min().unwrap_or(0)..=axis.sources().max().unwrap_or(0)
            };
            (0..layout.size(level).y).map(of_row).collect()
        };
        let sources = (0..=layout.root().level).map(of_level).collect();
        Self { layout, sources, drafts: BTreeMap::new(), orphans: HashMap::new() }
    }

    /// Takes the next band, and returns the tiles that it completes, children before parents.
    pub fn cut(&mut self, band: &Rows<'_>) -> Vec<Tile> {
        let (layout, rows) = (self.layout, band.range());
        let mut tiles = Vec::new();
        for (level, sources) in (0..).zip(&self.sources) {
            let (mut ending, mut continuing) = (Vec::new(), Vec::new());
            let is_met =
                |it: &RangeInclusive<u32>| *it.start() < rows.end && *it.end() >= rows.start;
            for (row, sources) in (0..).zip(sources).filter(|(_, sources)| is_met(sources)) {
                let work = if *sources.end() < rows.end { &mut ending } else { &mut continuing };
                let ids = (0..layout.size(level).x).map(|column| TileId { level, column, row });
                work.extend(ids.map(|id| (id, self.drafts.remove(&id))));
            }
            let absorb = |(id, draft): (TileId, Option<Draft>)| {
                let mut draft = draft.unwrap_or_else(|| Draft::new(&layout, id));
                draft.absorb(band);
                draft
            };
            let finish = |draft: Draft| {
                let children = layout.children(draft.id).filter_map(|id| self.orphans.get(&id));
                let children: Vec<_> = children.cloned().collect();
                Tile::measured(&layout, draft.id, draft.finish(), &children)
            };
            let finished: Vec<Tile> = ending.into_par_iter().map(absorb).map(finish).collect();
            self.drafts.par_extend(continuing.into_par_iter().map(absorb).map(|it| (it.id, it)));
            for tile in &finished {
                layout.children(tile.id).for_each(|child| drop(self.orphans.remove(&child)));
                self.orphans.insert(tile.id, tile.nodes());
            }
            tiles.extend(finished);
        }
        tiles
    }
}
