//! Which parts of a map hang together.

use crate::Map;

/// Texels of a map that are connected, corners included, and that all pass one test.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Region {
    /// Their places in [`Map::texels`].
    pub texels: Vec<u32>,
    /// Whether any lies on the map's edge.
    pub reaches_edge: bool,
}

impl Map<f32> {
    /// The regions of the texels that are `inside`, in time linear in its size.
    pub fn regions(&self, inside: impl Fn(f32) -> bool) -> Vec<Region> {
        regions(&self.texels, self.window.size.x as usize, inside)
    }
}

pub(crate) fn regions(values: &[f32], columns: usize, inside: impl Fn(f32) -> bool) -> Vec<Region> {
    let rows = values.len() / columns.max(1);
    let mut is_unseen = Vec::from_iter(values.iter().map(|&value| inside(value)));
    let mut regions = Vec::new();
    for start in 0..values.len() {
        if !std::mem::take(&mut is_unseen[start]) {
            continue;
        }
        let (mut texels, mut explored, mut reaches_edge) = (vec![start as u32], 0, false);
        while let Some(&index) = texels.get(explored) {
            let (column, row) = (index as usize % columns, index as usize / columns);
            reaches_edge |= column == 0 || row == 0 || column + 1 == columns || row + 1 == rows;
            for row in row.saturating_sub(1)..rows.min(row + 2) {
                let beside = (column.saturating_sub(1)..columns.min(column + 2))
                    .map(|it| row * columns + it);
                texels.extend(
                    beside.filter(|&it| std::mem::take(&mut is_unseen[it])).map(|it| it as u32),
                );
            }
            explored += 1;
        }
        regions.push(Region { texels, reaches_edge });
    }
    regions
}
