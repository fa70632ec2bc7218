//! Undo and redo in bounded memory.

use std::collections::VecDeque;

/// The states before and after the present one. The oldest are forgotten to keep within a budget.
///
/// ```
/// use tarnfall_world::History;
///
/// let (mut history, mut text) = (History::new(1 << 20), "valley");
/// history.record(std::mem::replace(&mut text, "lake"), 6);
/// assert!(history.undo(&mut text) && text == "valley");
/// assert!(history.redo(&mut text) && text == "lake");
/// ```
#[derive(Debug, Clone)]
pub struct History<T> {
    past: VecDeque<Entry<T>>,
    future: Vec<Entry<T>>,
    budget: usize,
}

#[derive(Debug, Clone)]
struct Entry<T> {
    state: T,
    bytes: usize,
}

impl<T> History<T> {
    /// Keeps `budget` bytes of changes, and always the last one.
    pub fn new(budget: usize) -> Self {
        Self { past: VecDeque::new(), future: Vec::new(), budget }
    }

    /// Notes the state `before` a change, and forgets what was undone. `bytes` is what it takes to
    /// keep the other side of the change; see [`tarnfall_terrain::Brushwork::bytes_beyond`].
    pub fn record(&mut self, before: T, bytes: usize) {
        self.future.clear();
        self.past.push_back(Entry { state: before, bytes });
        let mut total: usize = self.past.iter().map(|entry| entry.bytes).sum();
        while total > self.budget && self.past.len() > 1 {
            total -= self.past.pop_front().map_or(0, |entry| entry.bytes);
        }
    }

    /// Turns `present` into the state before it; false if there is none.
    pub fn undo(&mut self, present: &mut T) -> bool {
        let entry = self.past.pop_back().map(|entry| entry.swapped_with(present));
        entry.map(|entry| self.future.push(entry)).is_some()
    }

    /// Turns `present` into the state last undone; false if there is none.
    pub fn redo(&mut self, present: &mut T) -> bool {
        let entry = self.future.pop().map(|entry| entry.swapped_with(present));
        entry.map(|entry| self.past.push_back(entry)).is_some()
    }

    /// Whether there is a change to undo.
    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    /// Whether there is a change to redo.
    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }
}

impl<T> Entry<T> {
    fn swapped_with(mut self, present: &mut T) -> Self {
        std::mem::swap(&mut self.state, present);
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_forgets_the_oldest_past_its_budget_and_the_undone_after_a_change() {
        let (mut history, mut present) = (History::new(30), 5);
        (0..5).for_each(|before| history.record(before, 10));
        while history.undo(&mut present) {}
        assert_eq!(present, 2);
        assert!(history.redo(&mut present) && present == 3);
        history.record(present, 1000);
        assert!(!history.can_redo() && history.undo(&mut present) && !history.can_undo());
    }
}
