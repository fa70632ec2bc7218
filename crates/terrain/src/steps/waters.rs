//! The rivers and ponds that steps leave, as plain numbers that a world can keep.

use std::sync::Arc;

use glam::{DVec2, DVec3};

use crate::{Fields, Grid, Lake, RiverCourse, Station};

const NUMBERS_PER_STATION: usize = 11;

impl Fields {
    /// Its ponds and its rivers' water. First is the count of ponds, and X, Z and the level of each. Then
    /// each river has its count of stations, 1 if it is dry, and the stations' fields in their order.
    pub fn waters_to_numbers(&self) -> Vec<f64> {
        let mut numbers = vec![self.ponds.len() as f64];
        numbers.extend(
            self.ponds
                .iter()
                .flat_map(|pond| [pond.at.x, pond.at.y, pond.level.unwrap_or(f64::NAN)]),
        );
        for river in &self.rivers {
            numbers.extend([river.stations().len() as f64, river.is_dry().into()]);
            for &Station {
                position,
                heading,
                distance,
                half_width,
                depth,
                speed,
                whiteness,
                standing,
            } in river.stations()
            {
                numbers.extend(position.to_array().into_iter().chain(heading.to_array()));
                numbers.extend([distance, half_width, depth, speed, whiteness, standing]);
            }
        }
        numbers
    }

    /// Undoes that, for ground on `grid` that has the beds in it. `None` if the numbers are unsound.
    pub fn with_waters(numbers: &[f64], grid: Grid) -> Option<Self> {
        let (&count, rest) = numbers.split_first()?;
        let (ponds, mut rest) = rest.split_at_checked((count as usize).checked_mul(3)?)?;
        let pond = |&[x, z, level]: &[f64; 3]| Lake {
            at: DVec2::new(x, z),
            level: Some(level).filter(|own| !own.is_nan()),
        };
        let mut fields = Self::default();
        fields.ponds = ponds.as_chunks().0.iter().map(pond).collect();
        while let Some((&[count, is_dry], after)) = rest.split_first_chunk() {
            let (own, after) =
                after.split_at_checked((count as usize).checked_mul(NUMBERS_PER_STATION)?)?;
            (count >= 2.0 && own.iter().all(|number| number.abs() < 1e12)).then_some(())?;
            let stations = own.as_chunks().0.iter().map(station).collect();
            fields.rivers.push(Arc::new(RiverCourse::of_stream(grid, stations, is_dry != 0.0)));
            rest = after;
        }
        rest.is_empty().then_some(fields)
    }
}

fn station(numbers: &[f64; NUMBERS_PER_STATION]) -> Station {
    let [x, y, z, east, south, distance, half_width, depth, speed, whiteness, standing] = *numbers;
    let (position, heading) = (DVec3::new(x, y, z), DVec2::new(east, south));
    Station { position, heading, distance, half_width, depth, speed, whiteness, standing }
}
