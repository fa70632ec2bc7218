//! What is done to every raster once it has been read.

use glam::{DAffine2, DVec2};
use rayon::prelude::*;

use crate::geo::{Crs, MapUnit};
use crate::{Problem, Raster};

/// Anything this large is some tool's no-data, such as −3.4e38.
const LARGEST_HEIGHT: f32 = 1e30;
/// Values that elevation models use for no-data without always saying so.
const CUSTOMARY_NODATA: [f32; 5] = [-9999.0, -32767.0, -32768.0, -99999.0, -999_999.0];
/// How far such a value must lie below all others.
const NODATA_GAP: f32 = 2000.0;

pub(super) fn settle(mut raster: Raster) -> Result<Raster, Problem> {
    blank(&mut raster, |value| value.abs() >= LARGEST_HEIGHT);
    let [mut lowest, mut highest] = raster.range();
    let is_near = |&value: &f32| value > lowest && value < lowest + NODATA_GAP;
    if CUSTOMARY_NODATA.contains(&lowest) && !raster.values.iter().any(is_near) {
        blank(&mut raster, |value| value == lowest);
        raster.nodata.get_or_insert(lowest.into());
        raster.notes.push(format!("{lowest} lies far below the rest, so it is taken as no-data"));
        [lowest, highest] = raster.range();
    }
    if lowest > highest {
        return Err(tarnfall_terrain::Error::NoValidSamples.into());
    }
    if lowest != highest && lowest.abs().max(highest.abs()) < 1e-20 {
        return Err(Problem::damaged(
            "all its values are vanishingly small, as in the wrong byte order",
        ));
    }

    let size = raster.size();
    let Some(mut place) = raster.georeference.take() else { return Ok(raster) };
    if !place.is_sound() {
        return Err(Problem::damaged("its cell size is zero or not a number"));
    }
    let mirror = |axis: DVec2| {
        DAffine2::from_scale_angle_translation(1.0 - 2.0 * axis, 0.0, axis * (size - 1).as_dvec2())
    };
    if place.to_map.matrix2.x_axis.x < 0.0 {
        raster.flip_columns();
        place.to_map *= mirror(DVec2::X);
    }
    if place.to_map.matrix2.determinant() > 0.0 {
        raster.flip_rows();
        place.to_map *= mirror(DVec2::Y);
    }
    if !place.crs.is_known() && place.looks_like_degrees(size, f64::from(highest - lowest)) {
        place.crs = Crs { is_guessed: true, ..Crs::wgs84() };
        raster.notes.push(
            "it names no coordinate system and seems to be in degrees; if not, give --cell-size"
                .into(),
        );
    }
    let is_in_feet =
        matches!(place.crs.unit, MapUnit::Metres(metres) if (0.3..0.31).contains(&metres));
    if raster.metres_per_unit.is_none() && is_in_feet {
        raster
            .notes
            .push("its map is in feet; if its heights are too, give --height-unit ft".into());
    }
    raster.metres_per_unit.get_or_insert(1.0);
    raster.georeference = Some(place);
    Ok(raster)
}

fn blank(raster: &mut Raster, is_void: impl Fn(f32) -> bool + Sync) {
    raster.values.par_chunks_mut(1 << 16).for_each(|values| {
        values
            .iter_mut()
            .for_each(|value| *value = if is_void(*value) { f32::NAN } else { *value });
    });
}
