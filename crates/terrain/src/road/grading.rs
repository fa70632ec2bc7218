//! The heights of a road's stations.

/// Metres that one station must keep between, such as to clear a river.
#[derive(Debug, Clone, Copy)]
pub(super) struct Limit {
    pub station: usize,
    pub least: f64,
    pub most: f64,
}

/// Levels near `heights` that change by at most `rise` from one to the next, and that meet both
/// ends if they can. Changes of grade are spread over `rounding` of them.
pub(super) fn graded(heights: &[f64], rise: f64, rounding: usize) -> Vec<f64> {
    // Halfway between all cutting and all filling, which keeps the larger of them least.
    let last = heights.len() - 1;
    let excess = heights[last] - heights[0];
    let excess = (excess.abs() - rise * last as f64).max(0.0).copysign(excess);
    let ends = [(0, heights[0] + excess / 2.0), (last, heights[last] - excess / 2.0)];
    let level = |(index, (cut, filled)): (usize, (f64, f64))| {
        ends.iter().fold(cut.midpoint(filled), |level, &(end, height)| {
            let slack = rise * index.abs_diff(end) as f64;
            level.max(height - slack).min(height + slack)
        })
    };
    let both = under(heights.to_vec(), rise).into_iter().zip(over(heights.to_vec(), rise));
    let mut levels = Vec::from_iter(both.enumerate().map(level));
    round(&mut levels, rounding);
    levels
}

/// Moves `levels` no further than they must go to keep both the `limits` and the `rise`.
pub(super) fn keep_within(levels: &mut [f64], limits: &[Limit], rise: f64, rounding: usize) {
    if limits.is_empty() {
        return;
    }
    let mut floors = vec![f64::NEG_INFINITY; levels.len()];
    let mut ceilings = vec![f64::INFINITY; levels.len()];
    for &Limit { station, least, most } in limits {
        floors[station] = floors[station].max(least);
        ceilings[station] = ceilings[station].min(most);
    }
    let bounds = Vec::from_iter(over(floors, rise).into_iter().zip(under(ceilings, rise)));
    let clamp = |levels: &mut [f64]| {
        for (level, (floor, ceiling)) in levels.iter_mut().zip(&bounds) {
            *level = level.max(*floor).min(*ceiling);
        }
    };
    clamp(levels);
    round(levels, rounding);
    clamp(levels);
}

/// The highest line within `rise` that is nowhere above `levels`.
fn under(mut levels: Vec<f64>, rise: f64) -> Vec<f64> {
    for _ in 0..2 {
        for index in 1..levels.len() {
            levels[index] = levels[index].min(levels[index - 1] + rise);
        }
        levels.reverse();
    }
    levels
}

/// The lowest that is nowhere below them.
fn over(levels: Vec<f64>, rise: f64) -> Vec<f64> {
    let negated = |levels: Vec<f64>| Vec::from_iter(levels.into_iter().map(|level| -level));
    negated(under(negated(levels), rise))
}

fn round(levels: &mut [f64], rounding: usize) {
    for _ in 0..rounding * rounding / 2 {
        let mut before = levels[0];
        for index in 1..levels.len() - 1 {
            let softened = 0.5 * levels[index] + 0.25 * (before + levels[index + 1]);
            before = std::mem::replace(&mut levels[index], softened);
        }
    }
}
