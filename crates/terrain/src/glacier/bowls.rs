//! Ice widens every hollow into a bowl, and where two bowls meet it leaves a sharp crest.

use glam::{USizeVec2, Vec2};

use crate::raster::Raster;

/// The ground that is left when a bowl is pressed into each sample of `ground`: a morphological erosion
/// by a paraboloid. A bowl rises by `rise` times the square of the cells from its middle, along X and Z.
pub(super) fn hollowed(ground: &Raster, rise: Vec2) -> Raster {
    let along_x = transposed(&hollowed_along_rows(ground, rise.x));
    transposed(&hollowed_along_rows(&along_x, rise.y))
}

fn transposed(raster: &Raster) -> Raster {
    let USizeVec2 { x: columns, y: rows } = raster.size;
    Raster::from_rows(USizeVec2::new(rows, columns), |column, values| {
        let source = raster.values[column..].iter().step_by(columns);
        values.iter_mut().zip(source).for_each(|(value, source)| *value = *source);
    })
}

/// The lower envelope of one parabola for each sample (Felzenszwalb and Huttenlocher, 2012).
fn hollowed_along_rows(ground: &Raster, rise: f32) -> Raster {
    let rise = f64::from(rise);
    Raster::from_rows(ground.size, |row, lowest| {
        let heights = ground.row(row);
        let crossing = |left: usize, right: usize| {
            let climb = f64::from(heights[right] - heights[left]);
            0.5 * ((left + right) as f64 + climb / (rise * (right - left) as f64))
        };
        // Each parabola's sample, and the place from which it is the lowest.
        let mut envelope: Vec<(usize, f64)> = Vec::new();
        for sample in 0..heights.len() {
            while envelope.pop_if(|&mut (last, start)| crossing(last, sample) <= start).is_some() {}
            let start = envelope.last().map_or(f64::MIN, |&(last, _)| crossing(last, sample));
            envelope.push((sample, start));
        }
        for (column, height) in lowest.iter_mut().enumerate().rev() {
            while envelope.pop_if(|&mut (_, start)| start > column as f64).is_some() {}
            let sample = envelope.last().map_or(column, |&(sample, _)| sample);
            *height = heights[sample] + (rise * sample.abs_diff(column).pow(2) as f64) as f32;
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_the_lowest_of_all_the_bowls() {
        let mut random = fastrand::Rng::with_seed(1);
        let (size, rise) = (USizeVec2::new(23, 17), Vec2::new(0.02, 0.05));
        let ground = Raster { size, values: (0..23 * 17).map(|_| 1.0 + random.f32()).collect() };
        let place = |at: usize| USizeVec2::new(at % size.x, at / size.x).as_vec2();
        for (at, found) in hollowed(&ground, rise).values.into_iter().enumerate() {
            let bowl = |(middle, height): (usize, &f32)| {
                height + (place(middle) - place(at)).powf(2.0).dot(rise)
            };
            let lowest = ground.values.iter().enumerate().map(bowl).fold(f32::MAX, f32::min);
            assert!((found - lowest).abs() < 1e-5, "{found} against {lowest}");
        }
    }
}
