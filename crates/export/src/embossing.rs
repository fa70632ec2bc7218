//! Raises the lines of a scene's overlays on its 3D print.

use glam::{DVec2, IVec2};
use tarnfall_landscape::{Figure, Landscape, span_within};
use tarnfall_terrain::{BatchSizes, Heightfield, Surface, Terrain};

use crate::Result;

/// In millimetres of the print: wide enough for a nozzle of 0.4, and high enough to feel.
const WIDTH: f64 = 1.2;
const RISE: f64 = 0.8;
/// Samples across a line, at least, and on a side of a grid that is made finer for that.
const SAMPLES_ACROSS: f64 = 5.0;
const MOST_SIDE: f64 = 2049.0;

pub fn lines_of(landscape: &Landscape) -> Vec<&[DVec2]> {
    let marks = landscape.drawings.iter().flat_map(|drawing| &drawing.marks);
    marks
        .filter(|mark| mark.width() > 0.0)
        .map(|mark| &mark.figure)
        .filter_map(Figure::as_line)
        .collect()
}

/// `field` with a ridge along each of `lines`. A `millimetre` of the print is so many metres.
pub fn embossed(field: &Heightfield, lines: &[&[DVec2]], millimetre: f64) -> Result<Heightfield> {
    let own = field.grid();
    let wanted = (own.extent() * SAMPLES_ACROSS / (WIDTH * millimetre)).ceil() + 1.0;
    let size = wanted.min(DVec2::splat(MOST_SIDE)).as_uvec2().max(own.cells() + 1);
    let field = if size == own.cells() + 1 {
        field.clone()
    } else {
        Terrain::new(field.clone(), BatchSizes::default())?.resampled(size)?
    };
    let (grid, cell) = (field.grid(), field.grid().cell_size().max_element());
    let radius = (WIDTH * millimetre / 2.0).max(cell);
    let mut shares = vec![0.0_f32; grid.sample_count()];
    let reach = IVec2::splat((radius / grid.cell_size().min_element()) as i32 + 2);
    let half = grid.extent() / 2.0;
    for pair in lines.iter().flat_map(|line| line.windows(2)) {
        let Some(span) = span_within(pair[0], pair[1], [-half, half]) else { continue };
        let [from, to] = span.map(|share| pair[0].lerp(pair[1], share));
        let steps = (2.0 * from.distance(to) / cell).ceil().max(1.0) as u32;
        for point in (0..=steps).map(|step| from.lerp(to, f64::from(step) / f64::from(steps))) {
            let middle = grid.sample_at(point).round().as_ivec2();
            let (first, last) =
                ((middle - reach).max(IVec2::ZERO), (middle + reach).min(grid.cells().as_ivec2()));
            for sample in
                (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| IVec2::new(x, y)))
            {
                let inside =
                    (radius - grid.position_of(sample.as_dvec2()).distance(point)) / cell + 0.5;
                let share = &mut shares[sample.y as usize * size.x as usize + sample.x as usize];
                *share = share.max(inside.min(1.0) as f32);
            }
        }
    }
    let raised = field
        .heights()
        .iter()
        .zip(shares)
        .map(|(height, share)| height + share * (RISE * millimetre) as f32);
    Ok(Heightfield::new(grid, raised.collect())?)
}
