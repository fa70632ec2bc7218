//! Changing a step runs only that one and those after it.

use std::ops::ControlFlow::Continue;
use std::sync::{Arc, Mutex};

use tarnfall_terrain::glam::DVec2;
use tarnfall_terrain::*;

const HARDNESS: Field = Field("hardness");
const BYTES: u64 = 4 * 9 * 9;

/// Doubles the heights, adds its own and any hardness, and then leaves its own as the hardness.
#[derive(Debug)]
struct Logged {
    rise: u8,
    cost: f32,
    log: Arc<Mutex<Vec<u8>>>,
}

impl PartialEq for Logged {
    fn eq(&self, other: &Self) -> bool {
        self.rise == other.rise
    }
}

impl Step for Logged {
    fn reach(&self) -> Reach {
        Reach::Terrain
    }

    fn cost(&self) -> f32 {
        self.cost
    }

    fn run(&self, context: &mut StepContext<'_>) -> Result<(), Error> {
        self.log.lock().unwrap().push(self.rise);
        let hardness = context.fields.get(HARDNESS).map_or(0.0, |values| values[0]);
        let rise = f64::from(self.rise) + f64::from(hardness);
        context.heights.patch().reshape(|_, old| 2.0 * old + rise);
        context.fields.insert(HARDNESS, vec![f32::from(self.rise); 81]);
        Ok(())
    }
}

/// Which of the steps ran. The one that rises by 2 is costly.
fn run(cache: &mut StepCache, rises: &[u8]) -> Vec<u8> {
    let log = Arc::<Mutex<Vec<u8>>>::default();
    let step = |&rise: &u8| {
        Logged { rise, cost: if rise == 2 { 30.0 } else { 1.0 }, log: log.clone() }.shared()
    };
    let steps = Vec::from_iter(rises.iter().map(step));
    let mut cached = Heightfield::flat(Grid::new(9, 9, DVec2::ONE).unwrap());
    let mut fresh = cached.clone();
    let fields = cache.apply(&steps, &mut cached, |_| Continue(())).unwrap();
    let ran = log.lock().unwrap().clone();
    assert_eq!(fields, apply_steps(&steps, &mut fresh, |_| Continue(())).unwrap());
    assert!(cached == fresh);
    ran
}

#[test]
fn only_the_changed_step_and_those_after_it_run() {
    let cache = &mut StepCache::new(10 * BYTES);
    assert_eq!(run(cache, &[1, 2, 3, 4]), [1, 2, 3, 4]);
    assert_eq!(run(cache, &[1, 2, 5, 4]), [5, 4]);
    assert_eq!(run(cache, &[1, 2, 5, 4, 6]), [6]);
    assert_eq!(run(cache, &[1, 2]), [0; 0]);
    assert_eq!(run(cache, &[7, 2]), [7, 2]);
}

#[test]
fn a_small_budget_keeps_the_costliest_result() {
    let cache = &mut StepCache::new(BYTES);
    run(cache, &[1, 2, 3, 4]);
    assert_eq!(run(cache, &[1, 2, 3, 5]), [3, 5]);
    assert_eq!(run(cache, &[1, 6]), [1, 6]);
}
