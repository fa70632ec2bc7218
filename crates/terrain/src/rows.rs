//! Work on rows, on all cores.

use rayon::prelude::*;

/// Values that one task takes at least, so that a small job stays on one thread.
const VALUES_PER_TASK: usize = 1 << 13;

/// `work` is given each row's index. It is not generic, because every copy of rayon's machinery adds
/// a third of a second to a build.
pub(crate) fn for_each_row<T: Send>(rows: Vec<&mut [T]>, work: &(dyn Fn(usize, &mut [T]) + Sync)) {
    let least = VALUES_PER_TASK / rows.first().map_or(1, |row| row.len().max(1));
    rows.into_par_iter().enumerate().with_min_len(least).for_each(|(at, row)| work(at, row));
}
