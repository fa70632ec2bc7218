use std::collections::BTreeMap;

use crate::Want;

/// Wants what any number of views asked for, from a tree of pages.
///
/// A page's ancestors are wanted with it and ahead of it, so that one of them can always stand in.
#[derive(Debug, Clone)]
pub struct ViewStrategy<K> {
    /// How many pages each is below its root, and the nearest need of it or of a descendant.
    needs: BTreeMap<K, Need>,
    parent_of: fn(&K, &K) -> Option<K>,
    root: K,
}

#[derive(Debug, Clone, Copy)]
struct Need {
    depth: usize,
    distance: f64,
}

impl<K: Copy + Ord> ViewStrategy<K> {
    /// `parent_of(key, root)` is `None` at the top of the tree. The root is always wanted.
    pub fn new(root: K, parent_of: fn(&K, &K) -> Option<K>) -> Self {
        Self { needs: BTreeMap::new(), parent_of, root }
    }

    /// A view would draw `key`, which lies `distance` from it in any unit.
    pub fn need(&mut self, key: K, distance: f64) {
        if self.needs.get(&key).is_some_and(|known| known.distance <= distance) {
            return;
        }
        let line = std::iter::successors(Some(key), |key| (self.parent_of)(key, &self.root));
        for (depth, key) in Vec::from_iter(line).into_iter().rev().enumerate() {
            let need = self.needs.entry(key).or_insert(Need { depth, distance });
            need.distance = need.distance.min(distance);
        }
    }

    /// The needs since the last call: first the pages that look largest from their views, if each
    /// is half as wide as its parent. So a small budget blurs near and far ground alike.
    pub fn take_wants(&mut self) -> Vec<Want<K>> {
        self.need(self.root, 0.0);
        let want = |(key, Need { depth, distance }): (K, Need)| {
            Want::load(key, depth as f64 + distance.max(1e-9).log2())
        };
        std::mem::take(&mut self.needs).into_iter().map(want).collect()
    }
}
