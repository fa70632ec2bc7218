use crate::Want;

/// A page of a [`GridStrategy`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct GridKey {
    /// Pages from the origin along the first axis.
    pub column: i32,
    /// Pages from the origin along the second axis.
    pub row: i32,
}

/// Wants the pages of a flat grid that lie near some positions, nearest first.
///
/// All lengths are in one unit of your choice, and are measured to a page's nearest point.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct GridStrategy {
    /// The least corner of page (0, 0); zero by default.
    pub origin: [f64; 2],
    /// The sides of a page.
    pub page_size: [f64; 2],
    /// Pages within it are loaded.
    pub load_radius: f64,
    /// Pages within it are kept. The gap between the radii stops a page from coming and going.
    pub hold_radius: f64,
    /// The least page that exists.
    pub first: GridKey,
    /// The greatest page that exists.
    pub last: GridKey,
    /// Each page's [`Want::cost`].
    pub page_cost: u64,
}

impl GridStrategy {
    /// A radius counts as at most this many pages, which bounds the time taken.
    pub const MAX_REACH: u32 = 256;

    /// An endless grid.
    pub fn new(page_size: [f64; 2], load_radius: f64, hold_radius: f64) -> Self {
        let [first, last] = [i32::MIN, i32::MAX].map(|at| GridKey { column: at, row: at });
        Self { origin: [0.0; 2], page_size, load_radius, hold_radius, first, last, page_cost: 1 }
    }

    /// What to give [`crate::Pager::want`] when things stand at `positions`.
    pub fn wants(&self, positions: &[[f64; 2]]) -> Vec<Want<GridKey>> {
        let reach = self.hold_radius.max(self.load_radius);
        let mut wants = Vec::new();
        for position in positions {
            // The pages in reach along one axis, each with its distance along that axis.
            let along = |axis: usize, first: i32, last: i32| {
                let size = self.page_size[axis];
                let at = (position[axis] - self.origin[axis]) / size;
                let pages = (reach / size).min(Self::MAX_REACH.into());
                let [from, to] = [at - pages, at + pages].map(|edge| edge.floor() as i32);
                let gap = move |page: i32| ((f64::from(page) + 0.5 - at).abs() - 0.5).max(0.0);
                let pages = (from.max(first)..=to.min(last)).filter(move |_| at.is_finite());
                pages.map(move |page| (page, gap(page) * size))
            };
            for (row, down) in along(1, self.first.row, self.last.row) {
                for (column, across) in along(0, self.first.column, self.last.column) {
                    let (key, distance) = (GridKey { column, row }, across.hypot(down));
                    let want = if distance <= self.load_radius { Want::load } else { Want::hold };
                    let want = want(key, distance).costing(self.page_cost);
                    wants.extend((distance <= reach).then_some(want));
                }
            }
        }
        wants
    }
}
