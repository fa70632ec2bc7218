//! Coarse heights that keep thin walls, which taking every second sample would lose.

use crate::float::{larger, smaller};
use crate::terrain::NO_GROUND;
use crate::{Map, Survey, Window};

impl Survey<'_> {
    /// What blocks the view over each of `windows`, whose levels ascend by one. A texel is raised by
    /// as much as the finer ground round it stands above the coarse surface, so a slope is unchanged,
    /// but never above that ground.
    pub(super) fn crests(&mut self, windows: &[Window]) -> Vec<Map<f32>> {
        let Some((&window, finer)) = windows.split_last() else { return Vec::new() };
        let Some((&below, finest)) = finer.split_last() else { return vec![self.solid(window)] };
        let around = window.finer().padded(1);
        let mut crests = self.crests(&[finest, &[below.union(around)]].concat());
        let fine = &crests[crests.len() - 1];

        let mut excess = self.solid(around.coarser()).refined(around);
        for (start, row) in excess.rows_mut() {
            let heights = fine.run(start, row.len());
            for (surface, &height) in row.iter_mut().zip(heights) {
                // Beside a hole or an edge there is no coarse surface to stand above.
                *surface = if *surface > 1e-6 * NO_GROUND { height - *surface } else { 0.0 };
            }
        }
        let mut coarse = self.solid(window);
        let (rises, tops) = (greatest_around(&excess, window), greatest_around(fine, window));
        for (height, (rise, top)) in coarse.texels.iter_mut().zip(rises.into_iter().zip(tops)) {
            *height = smaller(*height + larger(rise, 0.0), top);
        }
        crests.push(coarse);
        crests
    }
}

/// For each texel of `window`, the greatest of the 3 × 3 round it in `finer`, which is a level down.
fn greatest_around(finer: &Map<f32>, window: Window) -> Vec<f32> {
    let around = window.finer().padded(1);
    let (mut most, mut greatest) =
        (vec![0.0; around.size.x as usize], Vec::with_capacity(window.area()));
    for row in window.origin.y..window.end().y {
        let [north, middle, south] =
            [-1, 0, 1].map(|to| finer.run(around.origin.with_y(2 * row + to), most.len()));
        for (most, ((&north, &middle), &south)) in
            most.iter_mut().zip(north.iter().zip(middle).zip(south))
        {
            *most = larger(larger(north, middle), south);
        }
        let pairs = most.as_chunks::<2>().0.iter().zip(most[1..].as_chunks::<2>().0);
        greatest.extend(pairs.map(|(&[west, own], &[_, east])| larger(larger(west, own), east)));
    }
    greatest
}
