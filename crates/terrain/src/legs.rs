//! Visits the samples near many short, straight legs, such as those of a whole river network.

use glam::DVec2;
use rayon::prelude::*;

use crate::Grid;
use crate::patch::Span;
use crate::spline::approach;

/// Rows that one task takes.
const BAND: usize = 16;

/// XZ positions and a distance, in metres.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Leg {
    pub from: DVec2,
    pub to: DVec2,
    pub reach: f64,
}

/// A sample within a leg's reach.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Near {
    /// The leg's place in its list.
    pub leg: usize,
    pub position: DVec2,
    /// The share of the way along the leg that is nearest, and the metres from there.
    pub along: f64,
    pub distance: f64,
}

/// Calls `visit` for each of `values`, which cover `grid`, with each leg that reaches it, in their order.
pub(crate) fn visit_near<T: Send>(
    grid: &Grid,
    values: &mut [T],
    legs: &[Leg],
    visit: impl Fn(&mut T, Near) + Sync,
) {
    let width = grid.columns() as usize;
    let mut bands = vec![Vec::new(); (grid.rows() as usize).div_ceil(BAND)];
    for (index, leg) in legs.iter().enumerate() {
        let (least, most) = (leg.from.min(leg.to) - leg.reach, leg.from.max(leg.to) + leg.reach);
        let Some(span) = Span::between(grid, least, most) else { continue };
        for band in &mut bands[span.first.y as usize / BAND..=span.last.y as usize / BAND] {
            band.push((index, span));
        }
    }
    let tasks = values.par_chunks_mut(BAND * width).zip(bands).enumerate();
    tasks.for_each(|(band, (values, spans))| {
        let north = band * BAND;
        for (leg, Span { first, last }) in spans {
            let Leg { from, to, reach } = legs[leg];
            for row in north.max(first.y as usize)..(north + BAND).min(last.y as usize + 1) {
                for column in first.x as usize..=last.x as usize {
                    let position = grid.position_of(DVec2::new(column as f64, row as f64));
                    let (along, squared) = approach(from, to, position);
                    if squared < reach * reach {
                        let near = Near { leg, position, along, distance: squared.sqrt() };
                        visit(&mut values[(row - north) * width + column], near);
                    }
                }
            }
        }
    });
}
