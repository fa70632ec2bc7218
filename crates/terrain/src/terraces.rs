use crate::rows::for_each_row;
use crate::{Error, Heightfield, Surface};

/// Blur radii in cells. A wider one is used only where the terraces are that wide.
const RADII: [i64; 5] = [1, 2, 4, 8, 16];
/// In steps: the mean by which a blur may stray from the rounded values before it is distrusted.
const MOST_STRAY: f32 = 0.01;

impl Heightfield {
    /// Smooths the steps that rounding to few levels leaves, as in an 8-bit heightmap.
    ///
    /// No sample moves by more than half a step or leaves the old range, so the land keeps its
    /// place, its peaks and its cliffs. Takes linear time.
    pub fn smooth_terraces(&mut self) -> Result<(), Error> {
        let range = self.statistics()?;
        let columns = self.grid().columns() as usize;
        let rises = |offset: usize| {
            self.heights().iter().zip(&self.heights()[offset..]).map(|(a, b)| (a - b).abs())
        };
        let step =
            rises(1).chain(rises(columns)).filter(|&rise| rise > 0.0).fold(f32::INFINITY, f32::min);
        if step.is_infinite() {
            return Ok(());
        }
        let mut stored = self.clone();
        stored.fill_voids()?;
        let within_step =
            |height: f32, stored: f32| height.max(stored - step / 2.0).min(stored + step / 2.0);
        for radius in RADII {
            // Adding back the blur of what the blur took keeps hills from sinking (Tukey's twicing).
            let mut smooth = blur(&stored, radius);
            smooth.combine(&blur(&smooth, radius), |once, twice| 2.0 * once - twice);
            let mut stray = smooth.clone();
            stray.combine(&stored, |height, stored| {
                (height - within_step(height, stored)).abs() / step
            });
            smooth.combine(&stored, within_step);
            smooth.combine(self, |smooth, so_far| smooth - so_far);
            if radius > 1 {
                smooth.combine(&blur(&stray, radius), |change, stray| {
                    change * (1.0 - stray / MOST_STRAY).clamp(0.0, 1.0)
                });
            }
            self.combine(&smooth, |height, change| (height + change).clamp(range.min, range.max));
        }
        Ok(())
    }

    fn combine(&mut self, other: &Self, combined: impl Fn(f32, f32) -> f32 + Sync) {
        for_each_row(self.rows_mut(), &|row, heights| {
            heights
                .iter_mut()
                .zip(other.row(row))
                .for_each(|(own, &other)| *own = combined(*own, other));
        });
    }
}

/// The mean of a square that reaches `radius` to each side. Its edges count half, which damps
/// the finest ripple completely.
fn blur(field: &Heightfield, radius: i64) -> Heightfield {
    let columns = i64::from(field.grid().columns());
    let taps = || {
        (-radius..=radius)
            .map(|offset| (offset, if offset.abs() == radius { 0.25 } else { 0.5 } / radius as f32))
    };
    let mut blurred = Heightfield::flat(field.grid());
    for_each_row(blurred.rows_mut(), &|row, heights| {
        let mut line = vec![0.0; (columns + 2 * radius) as usize];
        for (offset, weight) in taps() {
            let source = row as i64 + offset;
            let is_inside = (0..i64::from(field.grid().rows())).contains(&source);
            let inner = if is_inside { field.row(source as usize) } else { &[] };
            line[radius as usize..]
                .iter_mut()
                .zip(inner)
                .for_each(|(sum, height)| *sum += weight * height);
            for column in (-radius..0).chain(inner.len() as i64..columns + radius) {
                line[(column + radius) as usize] += weight * field.extended(column, source);
            }
        }
        for (offset, weight) in taps() {
            heights
                .iter_mut()
                .zip(&line[(radius + offset) as usize..])
                .for_each(|(sum, height)| *sum += weight * height);
        }
    });
    blurred
}
