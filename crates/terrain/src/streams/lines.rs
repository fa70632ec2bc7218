//! The streams' lines, seen from above.

use glam::UVec2;
use rayon::prelude::*;

use super::Setting;
use crate::hydrology::Branch;
use crate::river::{ease_freedom, meandered};
use crate::scatter::ease;
use crate::thread::{Knot, heading, respaced, smooth};
use crate::{Heightfield, Streams, Surface};

/// The slope of a valley from which a stream runs straight down it.
const STRAIGHT_SLOPE: f64 = 0.06;
/// As a share of a cell: the least width that is given bends of its own size, and the least spacing of knots.
const FINEST: f64 = 0.3;

pub(super) struct Line {
    /// From source to mouth.
    pub knots: Vec<Knot>,
    /// The earlier line that it joins, and the knot of that at which it does.
    pub junction: Option<(usize, usize)>,
}

/// One for each of `branches`. `cells` is how many drain through each sample.
pub(super) fn lines(
    setting: &Setting<'_>,
    field: &Heightfield,
    branches: &[Branch],
    cells: &[f32],
) -> Vec<Line> {
    let free: Vec<Vec<Knot>> =
        branches.par_iter().map(|branch| winding(setting, field, branch, cells)).collect();
    let mut lines: Vec<Line> = Vec::with_capacity(free.len());
    for (mut knots, branch) in free.into_iter().zip(branches) {
        let junction = branch.trunk.map(|trunk| (trunk, join(&mut knots, &lines[trunk].knots)));
        lines.push(Line {
            knots: respaced(&knots, |width| (0.4 * width).max(FINEST * setting.cell)),
            junction,
        });
    }
    lines
}

fn winding(
    setting: &Setting<'_>,
    field: &Heightfield,
    branch: &Branch,
    cells: &[f32],
) -> Vec<Knot> {
    let (grid, samples) = (field.grid(), &branch.samples);
    let knot = |index: usize| {
        // A tributary keeps its own width to the end.
        let area = f64::from(cells[samples[index.min(samples.len() - 2)]])
            * grid.cell_size().element_product();
        let at = samples[index] as u32;
        let position =
            grid.position_of(UVec2::new(at % grid.columns(), at / grid.columns()).as_dvec2());
        // One that runs into no-data ends at the height that it has.
        let height = field.heights()[samples[index]]
            .min(field.heights()[samples[index.min(samples.len() - 2)]]);
        Knot { position, width: setting.width_for(area), height: height.into(), freedom: 0.0 }
    };
    let mut knots = Vec::from_iter((0..samples.len()).map(knot));
    smooth(&mut knots, 2);
    // A wide river cannot turn within its width.
    let mut knots = respaced(&knots, |width| (0.85 * width).max(0.7 * setting.cell));
    smooth(&mut knots, 1);

    // Bends that the grid cannot show would only be noise, so a brook bends as a larger stream does.
    let least = FINEST * setting.cell;
    let true_widths = knots.clone();
    for index in 0..knots.len() {
        let [before, after] =
            [index.saturating_sub(4), (index + 4).min(knots.len() - 1)].map(|at| true_widths[at]);
        let slope = (before.height - after.height).abs()
            / before.position.distance(after.position).max(1e-9);
        let knot = &mut knots[index];
        let aside = heading(&true_widths, index).perp() * 2.0 * (knot.width + least);
        let rise =
            |way| field.height_at(knot.position + way).map_or(f64::MAX, |own| own - knot.height);
        let is_hemmed = ease(rise(aside).min(rise(-aside)) / (0.25 * aside.length()));
        let is_in_lake = setting.lakes.iter().any(|lake| lake.is_near(knot.position));
        knot.freedom =
            if is_in_lake { 0.0 } else { (1.0 - ease(slope / STRAIGHT_SLOPE)) * (1.0 - is_hemmed) };
        knot.width += least;
    }
    ease_freedom(&mut knots);
    let mut knots = with_meanders(setting.streams, field, &knots);
    knots.iter_mut().for_each(|knot| knot.width -= least);
    knots
}

/// Most of a mountain stream is pinned, so only the reaches between pinned knots are given their years.
fn with_meanders(streams: &Streams, field: &Heightfield, knots: &[Knot]) -> Vec<Knot> {
    let pins = Vec::from_iter((0..knots.len()).filter(|&index| knots[index].freedom <= 0.0));
    let mut winding = vec![knots[0]];
    for pair in pins.windows(2) {
        let reach = &knots[pair[0]..=pair[1]];
        if streams.meander > 0.0 && reach.iter().any(|knot| knot.freedom > 0.2) {
            winding.extend(&meandered(reach, streams.meander, streams.seed, field)[1..]);
        } else {
            winding.extend(&reach[1..]);
        }
    }
    winding
}

/// Ends `knots` in the middle of `trunk`, where they first meet it, and returns the knot of that.
fn join(knots: &mut Vec<Knot>, trunk: &[Knot]) -> usize {
    let nearest = |among: std::ops::Range<usize>, knot: &Knot| {
        let gap = |index: &usize| trunk[*index].position.distance_squared(knot.position);
        among.min_by(|one, other| gap(one).total_cmp(&gap(other))).unwrap_or(0)
    };
    let mouth = knots[knots.len() - 1];
    let middle = nearest(0..trunk.len(), &mouth);
    // The trunk's bends may have come out to meet it.
    let around = middle.saturating_sub(300)..trunk.len().min(middle + 300);
    let widest = trunk[around.clone()].iter().map(|knot| knot.width).fold(0.0, f64::max);
    // A circle round the last knot that was tried, within which none can meet the trunk.
    let (mut centre, mut clear) = (mouth.position, 0.0);
    let meets = |index: usize| {
        let position = knots[index].position;
        if position.distance(centre) < clear {
            return None;
        }
        let other = nearest(around.clone(), &knots[index]);
        let gap = trunk[other].position.distance(position);
        (centre, clear) = (position, gap - 0.5 * widest);
        (gap < 0.5 * trunk[other].width).then_some((index, other))
    };
    let (last, other) = (knots.len().saturating_sub(300).max(1)..knots.len())
        .find_map(meets)
        .unwrap_or((knots.len(), middle));
    knots.truncate(last);
    knots.push(Knot { position: trunk[other].position, ..knots[last - 1] });
    other
}
