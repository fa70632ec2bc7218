//! Fits a detailed mesh patch by patch, on all cores and within their caches.
//!
//! Each seam is simplified first, as a line, to a little under the error allowed. Both of its
//! patches start from those vertices and find nothing to add there, so they join exactly.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU32, Ordering};

use glam::{IVec2, UVec2};
use rayon::prelude::*;

use super::greedy::{self, Fit};
use super::{MeshLimits, outline};
use crate::{Error, Grid, Heightfield, Surface};

/// With this many vertices in a patch, its seams add only a per cent or two.
const VERTICES_PER_PATCH: f64 = 1000.0;
const LEAST_SIDE: f64 = 200.0;
/// Small squares that are meshed to estimate the vertices needed: how many across, and their cells.
const TRIALS: u32 = 5;
const TRIAL_CELLS: u32 = 24;
/// The share of the error allowed that a seam may use. The rest must exceed any rounding.
const SEAM_SHARE: f64 = 0.99;

pub(super) struct Patches<'a> {
    field: &'a Heightfield,
    limits: MeshLimits,
    counts: UVec2,
}

impl<'a> Patches<'a> {
    /// `None` if the field is better fitted whole.
    pub fn plan(field: &'a Heightfield, limits: MeshLimits) -> Result<Option<Self>, Error> {
        let cells = field.grid().cells();
        if limits.max_triangles != u32::MAX || f64::from(cells.min_element()) < LEAST_SIDE {
            return Ok(None);
        }
        let tallest = field
            .heights()
            .iter()
            .fold(0.0, |tallest, it| if it.abs() > tallest { it.abs() } else { tallest });
        if limits.max_error * (1.0 - SEAM_SHARE) <= f64::from(tallest) * 1e-6 {
            return Ok(None);
        }
        let mut inner_vertices = 0;
        for trial in 0..TRIALS * TRIALS {
            let first = (2 * UVec2::new(trial % TRIALS, trial / TRIALS) + 1)
                * (cells - TRIAL_CELLS)
                / (2 * TRIALS);
            let square = cut(field, first, first + TRIAL_CELLS)?;
            let points = greedy::fit(&square, &outline::samples(&square), limits, &|_| {})?.points;
            inner_vertices += points
                .iter()
                .filter(|point| point.min_element() > 0 && point.max_element() < TRIAL_CELLS as i32)
                .count();
        }
        let density = inner_vertices as f64 / f64::from(TRIALS * (TRIAL_CELLS - 1)).powi(2);
        let side = (VERTICES_PER_PATCH / density).sqrt().max(LEAST_SIDE);
        let counts = (cells.as_dvec2() / side).as_uvec2().max(UVec2::ONE);
        Ok((counts != UVec2::ONE).then_some(Self { field, limits, counts }))
    }

    pub fn fit(&self, outline: &[UVec2], progress: &(dyn Fn(f64) + Sync)) -> Result<Fit, Error> {
        let (total, done) = (self.counts.element_product(), AtomicU32::new(0));
        let fit_patch = |index: u32| {
            let fit =
                self.fit_patch(UVec2::new(index % self.counts.x, index / self.counts.x), outline);
            progress(f64::from(done.fetch_add(1, Ordering::Relaxed) + 1) / f64::from(total));
            fit
        };
        let patches: Vec<Fit> =
            (0..total).into_par_iter().map(fit_patch).collect::<Result<_, _>>()?;

        let (mut whole, mut on_seams) = (Fit::default(), HashMap::<IVec2, u32>::new());
        whole.triangles.reserve_exact(patches.iter().map(|patch| patch.triangles.len()).sum());
        for patch in patches {
            // A triangulation starts with its rectangle's corners.
            let (first, last) = (patch.points[0], patch.points[3]);
            let number = |&point: &IVec2| {
                let mut add = || {
                    whole.points.push(point);
                    whole.points.len() as u32 - 1
                };
                let is_on_seam = (point.cmpeq(first) | point.cmpeq(last)).any();
                if is_on_seam { *on_seams.entry(point).or_insert_with(add) } else { add() }
            };
            let numbers: Vec<u32> = patch.points.iter().map(number).collect();
            whole.triangles.extend(
                patch
                    .triangles
                    .iter()
                    .map(|triangle| triangle.map(|vertex| numbers[vertex as usize])),
            );
            whole.error = whole.error.max(patch.error);
        }
        Ok(whole)
    }

    fn fit_patch(&self, patch: UVec2, outline: &[UVec2]) -> Result<Fit, Error> {
        let cells = self.field.grid().cells();
        let [first, last] = [patch, patch + 1].map(|corner| corner * cells / self.counts);
        // The outline is in order of rows.
        let rows = outline.partition_point(|at| at.y < first.y)
            ..outline.partition_point(|at| at.y <= last.y);
        let within = outline[rows].iter().filter(|at| (first.x..=last.x).contains(&at.x));
        let mut required: Vec<UVec2> = within.map(|at| at - first).collect();
        let (field, far) = (cut(self.field, first, last)?, last - first);
        for (along, across) in [(0, 1), (1, 0)] {
            for side in [0, far[across]] {
                if (1..cells[across]).contains(&(first[across] + side)) {
                    let mut start = UVec2::ZERO;
                    start[across] = side;
                    self.simplify_seam(&field, start, along, &mut required);
                }
            }
        }
        let mut fit = greedy::fit(&field, &required, self.limits, &|_| {})?;
        fit.points.iter_mut().for_each(|point| *point += first.as_ivec2());
        Ok(fit)
    }

    /// Splits the seam at its worst sample until it fits (Douglas and Peucker, 1973).
    fn simplify_seam(
        &self,
        field: &Heightfield,
        start: UVec2,
        along: usize,
        required: &mut Vec<UVec2>,
    ) {
        let at = |step: u32| start + UVec2::AXES[along] * step;
        let height = |step: u32| field.sample(at(step)).map_or(f64::NAN, f64::from);
        let mut knots = vec![0, field.grid().cells()[along]];
        knots.extend(required.iter().filter(|&&it| at(it[along]) == it).map(|it| it[along]));
        knots.sort_unstable();
        let mut spans: Vec<[u32; 2]> = knots.windows(2).map(|pair| [pair[0], pair[1]]).collect();
        while let Some([from, to]) = spans.pop() {
            let (base, rise) = (height(from), (height(to) - height(from)) / f64::from(to - from));
            let gaps = (from + 1..to)
                .map(|step| (step, (height(step) - base - rise * f64::from(step - from)).abs()));
            let too_far = gaps.filter(|&(_, gap)| gap > SEAM_SHARE * self.limits.max_error);
            if let Some((step, _)) = too_far.max_by(|a, b| a.1.total_cmp(&b.1)) {
                required.push(at(step));
                spans.extend([[from, step], [step, to]]);
            }
        }
    }
}

/// The samples from `first` to `last`, both included.
fn cut(field: &Heightfield, first: UVec2, last: UVec2) -> Result<Heightfield, Error> {
    let size = last - first + 1;
    let rows =
        (first.y..=last.y).map(|row| &field.row(row as usize)[first.x as usize..=last.x as usize]);
    Heightfield::new(
        Grid::new(size.x, size.y, field.grid().cell_size())?,
        Vec::from_iter(rows).concat(),
    )
}
