use crate::error::{require, require_length};
use crate::reflection::Reflected;
use crate::{Error, Grid, Reach, Step, StepContext};

/// Smooths the ground with a bell-shaped filter. A plane stays a plane, and no-data counts for nothing.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Blur {
    /// Metres from which ground has any weight.
    radius: f64,
    cells: u16,
}

impl Blur {
    /// The most cells in its radius.
    pub const MAX_CELLS: u16 = 256;

    /// For ground on `grid`, over `radius` metres.
    pub fn new(radius: f64, grid: &Grid) -> Result<Self, Error> {
        require_length(radius, "radius")?;
        let cells = (radius / grid.cell_size().min_element()).ceil();
        require(cells <= Self::MAX_CELLS.into(), "radius", "at most 256 cells")?;
        Ok(Self { radius, cells: cells as u16 })
    }

    /// From one side to the other, for samples `spacing` metres apart.
    fn weights(&self, spacing: f64) -> Vec<f32> {
        let reach = ((self.radius / spacing) as i32).min(self.cells.into());
        let bell =
            |step: i32| (1.0 - (f64::from(step) * spacing / self.radius).powi(2)).powi(3) as f32;
        (-reach..=reach).map(bell).collect()
    }
}

impl Step for Blur {
    fn reach(&self) -> Reach {
        Reach::Cells(self.cells)
    }

    fn run(&self, context: &mut StepContext<'_>) -> Result<(), Error> {
        let mut patch = context.heights.patch();
        let (cell, Some(span)) = (patch.grid().cell_size(), patch.span()) else { return Ok(()) };
        let (across, down, last) = (self.weights(cell.x), self.weights(cell.y), span.size() - 1);
        patch.for_each_row(&|_, row| {
            let reach = across.len() as i64 / 2;
            let value = |at: i64| continued(at, last.x).height(|column| row[column as usize]);
            let padded = Vec::from_iter((-reach..row.len() as i64 + reach).map(value));
            let mut mean = Mean::new(row.len());
            across
                .iter()
                .enumerate()
                .for_each(|(shift, &weight)| mean.add(&padded[shift..], weight));
            mean.write_to(row);
        });
        let old = Vec::from_iter(patch.rows_mut(span).into_iter().map(|row| row.to_vec()));
        patch.for_each_row(&|first, row| {
            let mut mean = Mean::new(row.len());
            let top = i64::from(first.y - span.first.y) - down.len() as i64 / 2;
            for (at, &weight) in (top..).zip(&down) {
                let source = continued(at, last.y);
                let [nearest, mirror] =
                    [source.nearest, source.mirror].map(|own| &old[own as usize]);
                if source.is_on_grid() {
                    mean.add(nearest, weight);
                } else {
                    let reflected =
                        nearest.iter().zip(mirror).map(|(&near, &far)| source.reflect(near, far));
                    mean.add(&Vec::from_iter(reflected), weight);
                }
            }
            mean.write_to(row);
        });
        Ok(())
    }

    fn cost(&self) -> f32 {
        0.5 + f32::from(self.cells) / 16.0
    }

    fn bytes_per_sample(&self) -> u64 {
        4
    }
}

fn continued(at: i64, last: u32) -> Reflected {
    Reflected::new(if last == 0 { 0 } else { at }, last)
}

/// The weighted mean of some rows, over their samples that have data.
struct Mean {
    sums: Vec<f32>,
    weights: Vec<f32>,
}

impl Mean {
    fn new(length: usize) -> Self {
        Self { sums: vec![0.0; length], weights: vec![0.0; length] }
    }

    fn add(&mut self, row: &[f32], weight: f32) {
        for ((sum, weights), &value) in self.sums.iter_mut().zip(&mut self.weights).zip(row) {
            *sum += if value.is_nan() { 0.0 } else { weight * value };
            *weights += if value.is_nan() { 0.0 } else { weight };
        }
    }

    fn write_to(self, row: &mut [f32]) {
        for ((value, sum), weight) in row.iter_mut().zip(self.sums).zip(self.weights) {
            *value = if value.is_nan() { *value } else { sum / weight };
        }
    }
}
