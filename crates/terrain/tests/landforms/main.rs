//! What water, ice and gravity make of the land, held against measures that share no code with them.

mod erosion;
mod glaciers;
mod ranges;
mod refining;
mod shapes;
mod streams;
mod tablelands;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::ControlFlow;

use tarnfall_terrain::glam::{DVec2, UVec2, Vec3Swizzles, dvec2};
use tarnfall_terrain::*;

fn flat(side: u32, width: f64) -> Heightfield {
    Heightfield::flat(Grid::new(side, side, DVec2::splat(width / f64::from(side - 1))).unwrap())
}

fn shaped(mut field: Heightfield, steps: &[SharedStep]) -> (Heightfield, Fields) {
    let fields = apply_steps(steps, &mut field, |_| ControlFlow::Continue(())).unwrap();
    (field, fields)
}

fn range(seed: u64) -> Uplift {
    let mut uplift = Uplift::new(1800.0);
    uplift.seed = seed;
    uplift
}

fn disc(step: impl Step, radius: f64, fade: f64) -> SharedStep {
    let mut mask = Mask::default();
    mask.areas.push(Area::circle(DVec2::ZERO, radius).with_fade(fade));
    Masked::new(step.shared(), mask).shared()
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Each inner sample's position, height and gradient.
fn slopes(field: &Heightfield) -> impl Iterator<Item = (DVec2, f64, DVec2)> {
    let grid = field.grid();
    let inner = (1..grid.rows() - 1)
        .flat_map(move |z| (1..grid.columns() - 1).map(move |x| UVec2::new(x, z)));
    inner.map(move |at| {
        let height = |at: UVec2| f64::from(field.sample(at).unwrap());
        let rise = [UVec2::X, UVec2::Y].map(|step| height(at + step) - height(at - step));
        (grid.position_of(at.as_dvec2()), height(at), DVec2::from(rise) / grid.cell_size() / 2.0)
    })
}

/// The mean difference at the samples of `coarse`, as a share of its relief.
fn misfit(coarse: &Heightfield, fine: &Heightfield) -> f64 {
    let range = coarse.statistics().unwrap();
    mean(slopes(coarse).map(|(at, height, _)| (height - fine.height_at(at).unwrap()).abs()))
        / f64::from(range.max - range.min)
}

/// A textbook flood, with steepest descent over the filled ground.
struct Water {
    closed_share: f64,
    /// For each inner sample: the square metres that it drains, and its slope.
    reaches: Vec<[f64; 2]>,
}

impl Water {
    fn on(field: &Heightfield) -> Self {
        let (width, cell) = (field.grid().columns() as usize, field.grid().cell_size().x);
        let mut levels =
            Vec::from_iter(field.heights().iter().map(|&height| f64::from(height) + 1e4));
        let count = levels.len();
        let is_edge = |at: usize| at < width || at + width >= count || (at + 1) % width < 2;
        let around = |at: usize| {
            let near = (0..9)
                .filter(|way| *way != 4)
                .map(move |way| (at + way / 3 * width + way % 3).wrapping_sub(width + 1));
            near.filter(move |&near| near < count && (near % width).abs_diff(at % width) < 2)
        };
        let mut is_seen = Vec::from_iter((0..count).map(is_edge));
        let mut queue = BinaryHeap::from_iter(
            (0..count).filter(|&at| is_edge(at)).map(|at| Reverse((levels[at].to_bits(), at))),
        );
        let (mut order, mut closed) = (Vec::new(), 0);
        while let Some(Reverse((_, at))) = queue.pop() {
            order.push(at);
            for near in around(at) {
                if !std::mem::replace(&mut is_seen[near], true) {
                    closed += usize::from(levels[at] > levels[near] + 0.01);
                    levels[near] = levels[near].max(levels[at] + 1e-9);
                    queue.push(Reverse((levels[near].to_bits(), near)));
                }
            }
        }
        let (mut areas, mut reaches) = (vec![cell * cell; count], Vec::new());
        for at in order.into_iter().rev().filter(|&at| !is_edge(at)) {
            let run = |near: usize| {
                if [1, width].contains(&near.abs_diff(at)) { cell } else { cell * 2_f64.sqrt() }
            };
            let ways = around(at).map(|near| ((levels[at] - levels[near]) / run(near), near));
            let (slope, receiver) = ways.max_by(|one, other| one.0.total_cmp(&other.0)).unwrap();
            areas[receiver] += areas[at];
            reaches.push([areas[at], slope]);
        }
        Self { closed_share: closed as f64 / count as f64, reaches }
    }

    /// Of slope against area, from 0.1 to 30 km².
    fn concavity(&self) -> f64 {
        let point = |bin: u32| {
            let least = 1e5 * 300_f64.powf(f64::from(bin) / 8.0);
            let within =
                self.reaches.iter().filter(|[area, _]| (least..2.04 * least).contains(area));
            let slopes = Vec::from_iter(within.map(|[_, slope]| *slope));
            (slopes.len() > 10).then(|| dvec2(least.ln(), median(slopes).ln()))
        };
        let points = Vec::from_iter((0..8).filter_map(point));
        let middle = points.iter().sum::<DVec2>() / points.len() as f64;
        let offsets = || points.iter().map(|point| point - middle);
        -offsets().map(|own| own.x * own.y).sum::<f64>()
            / offsets().map(|own| own.x * own.x).sum::<f64>()
    }
}

#[test]
fn every_step_gives_the_same_bits_on_any_threads_and_keeps_no_data() {
    let mut before = Heightfield::flat(Grid::new(190, 161, dvec2(50.0, 60.0)).unwrap());
    before.reshape(|at, _| if at.distance(dvec2(900.0, 0.0)) < 500.0 { f64::NAN } else { 0.0 });
    let steps = [
        Strata::new(70.0).shared(),
        range(2).shared(),
        Glacier::default().shared(),
        Talus::default().shared(),
        Streams::default().shared(),
    ];
    let [one, five] = [1, 5].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| shaped(before.clone(), &steps))
    });
    let bits =
        |field: &Heightfield| Vec::from_iter(field.heights().iter().map(|height| height.to_bits()));
    assert!(
        bits(&one.0) == bits(&five.0)
            && one.1.rivers == five.1.rivers
            && one.1.idle_steps.is_empty()
    );
    assert!(
        before.heights().iter().zip(one.0.heights()).all(|(old, new)| old.is_nan() == new.is_nan())
    );
}

#[test]
fn odd_ground_stays_finite() {
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..60 {
        let mut pick = |values: &[f64]| values[random.usize(..values.len())];
        let [columns, rows] = [(); 2].map(|()| pick(&[2.0, 3.0, 12.0, 25.0, 70.0]) as u32);
        let grid =
            Grid::new(columns, rows, DVec2::from([(); 2].map(|()| pick(&[1e-6, 1.0, 30.0, 1e6]))))
                .unwrap();
        let (relief, size) = (pick(&[0.0, 1e-30, 1.0, 1e3, 1e9]) as f32, pick(&[1e-6, 100.0, 1e9]));
        let heights = (0..columns * rows).map(|_| random.f32() * relief).collect();
        let field = Heightfield::new(grid, heights).unwrap();
        for step in [
            Uplift::new(size).shared(),
            Glacier::default().shared(),
            Talus::default().shared(),
            Streams::default().shared(),
            Volcano::new(size, size).shared(),
        ] {
            let (after, _) = shaped(field.clone(), &[Strata::new(size).shared(), step.clone()]);
            assert!(
                after.heights().iter().all(|height| height.is_finite()),
                "{step:?} {grid:?} {relief}"
            );
        }
    }
}
