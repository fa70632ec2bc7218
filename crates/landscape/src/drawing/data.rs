//! Values over the relief.

use glam::{DAffine2, DVec2, IVec2};
use tarnfall_terrain::Map;

/// A raster that is shown through a ramp. Like ink it takes no light, but it keeps the relief's shading.
///
/// Values are blended before they are coloured, so the edge of a class is smooth at any scale.
#[derive(Debug, Clone, PartialEq)]
pub struct DataLayer {
    /// Places on the ramp, from 0 to 1. NaN is clear.
    pub values: Map<f32>,
    /// From X and Z metres to the (column, row) of `values`.
    pub to_sample: DAffine2,
    /// sRGB with a plain alpha. Each is for an equal part of the ramp, and there is at least one.
    pub colors: Vec<[u8; 4]>,
    /// Whether the ramp's ends meet, as those of a compass do.
    pub is_cyclic: bool,
    /// Whether it shows on water too.
    pub covers_water: bool,
}

impl DataLayer {
    /// At X and Z metres. `data.frag` does the same.
    pub fn color_at(&self, place: DVec2) -> [u8; 4] {
        let at = self.to_sample.transform_point2(place);
        let read = |sample: IVec2| self.values.get(sample).filter(|value| !value.is_nan());
        let Some(nearest) = read(at.round().as_ivec2()) else { return [0; 4] };
        let (first, within) = (at.floor().as_ivec2(), (at - at.floor()).as_vec2());
        let rise = |x: i32, y: i32| {
            let rise = read(first + IVec2::new(x, y)).map_or(0.0, |value| value - nearest);
            if self.is_cyclic { rise - rise.round() } else { rise }
        };
        let row = |y: i32| rise(0, y) + (rise(1, y) - rise(0, y)) * within.x;
        let value = nearest + row(0) + (row(1) - row(0)) * within.y;
        let value = if self.is_cyclic { value.rem_euclid(1.0) } else { value };
        let index = (value * self.colors.len() as f32) as usize;
        self.colors.get(index).or(self.colors.last()).copied().unwrap_or_default()
    }
}
