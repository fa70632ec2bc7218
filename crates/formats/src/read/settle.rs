//! What can be decided about a raster only once all its values have been seen.

use std::ops::RangeInclusive;

use rayon::prelude::*;

use crate::geo::{Crs, MapUnit};
use crate::{Problem, Raster};

/// Anything this large is some tool's no-data, such as −3.4e38.
const LARGEST_HEIGHT: f32 = 1e30;
/// Values that elevation models use for no-data without always saying so.
const CUSTOMARY_NODATA: [f32; 5] = [-9999.0, -32767.0, -32768.0, -99999.0, -999_999.0];
/// How far such a value must lie below all others.
const NODATA_GAP: f32 = 2000.0;
/// Bare numbers that span less than this are more likely a 0 to 1 heightmap than metres.
const LEAST_RELIEF: f32 = 2.0;
const VALUES_PER_TASK: usize = 1 << 16;

/// The extremes of some values, leaving out NaN and what is too large to be a height.
#[derive(Clone, Copy)]
pub(super) struct Survey {
    lowest: f32,
    /// The lowest of the others. It is right only if `lowest` is customary no-data.
    next_lowest: f32,
    highest: f32,
}

impl Survey {
    pub const EMPTY: Self = Self { lowest: f32::MAX, next_lowest: f32::MAX, highest: f32::MIN };

    pub fn of(values: &[f32]) -> Self {
        let of_part = |values: &[f32]| {
            let mut survey = Self::above(values, -LARGEST_HEIGHT);
            if CUSTOMARY_NODATA.contains(&survey.lowest) {
                survey.next_lowest = Self::above(values, survey.lowest).lowest;
            }
            survey
        };
        values.par_chunks(VALUES_PER_TASK).map(of_part).reduce(|| Self::EMPTY, Self::merged)
    }

    fn above(values: &[f32], floor: f32) -> Self {
        // A NaN fails every comparison, and separate lanes let this vectorise.
        let (mut lows, mut highs) = ([f32::MAX; 16], [f32::MIN; 16]);
        let (blocks, rest) = values.as_chunks::<16>();
        let last = std::array::from_fn(|lane| rest.get(lane).copied().unwrap_or(f32::NAN));
        for block in blocks.iter().chain([&last]) {
            for lane in 0..16 {
                let value = block[lane];
                let counts = (value > floor) & (value < LARGEST_HEIGHT);
                lows[lane] = if counts & (value < lows[lane]) { value } else { lows[lane] };
                highs[lane] = if counts & (value > highs[lane]) { value } else { highs[lane] };
            }
        }
        let lowest = lows.into_iter().fold(f32::MAX, f32::min);
        Self { lowest, highest: highs.into_iter().fold(f32::MIN, f32::max), ..Self::EMPTY }
    }

    pub fn merged(self, other: Self) -> Self {
        let lowest = self.lowest.min(other.lowest);
        let next = |it: Self| if it.lowest == lowest { it.next_lowest } else { it.lowest };
        let highest = self.highest.max(other.highest);
        Self { lowest, next_lowest: next(self).min(next(other)), highest }
    }

    /// The values that are ground. Those outside it are no-data, declared or not.
    fn ground(self, header: &mut Raster) -> Result<RangeInclusive<f32>, Problem> {
        let Self { mut lowest, next_lowest, highest } = self;
        if CUSTOMARY_NODATA.contains(&lowest) && next_lowest >= lowest + NODATA_GAP {
            header.nodata.get_or_insert(lowest.into());
            let note = format!("{lowest} lies far below the rest, so it is taken as no-data");
            header.notes.push(note);
            lowest = next_lowest;
        }
        if lowest > highest {
            return Err(tarnfall_terrain::Error::NoValidSamples.into());
        }
        if lowest != highest && lowest.abs().max(highest.abs()) < 1e-20 {
            return Err(Problem::damaged(
                "all its values are vanishingly small, as in the wrong byte order",
            ));
        }
        Ok(lowest..=highest)
    }
}

/// Decides the no-data and the units of `header`, and returns the range of its ground.
pub(super) fn settle(
    header: &mut Raster,
    survey: Survey,
    seems_metric: bool,
) -> Result<RangeInclusive<f32>, Problem> {
    let (ground, size) = (survey.ground(header)?, header.size());
    let relief = ground.end() - ground.start();
    if seems_metric && relief >= LEAST_RELIEF {
        header.metres_per_unit.get_or_insert(1.0);
    }
    let Some(place) = &mut header.georeference else { return Ok(ground) };
    let may_be_on_a_map = !place.crs.is_known() && header.placement.is_none();
    if may_be_on_a_map && place.looks_like_degrees(size, relief.into()) {
        place.crs = Crs { is_guessed: true, ..Crs::wgs84() };
        header.notes.push(
            "it names no coordinate system and seems to be in degrees; if not, give --cell-size"
                .into(),
        );
    }
    let is_in_feet =
        matches!(place.crs.unit, MapUnit::Metres(metres) if (0.3..0.31).contains(&metres));
    if header.metres_per_unit.is_none() && is_in_feet {
        header
            .notes
            .push("its map is in feet; if its heights are too, give --height-unit ft".into());
    }
    header.metres_per_unit.get_or_insert(1.0);
    Ok(ground)
}

/// Makes NaN of all that is not `ground`.
pub(super) fn blank(values: &mut [f32], ground: &RangeInclusive<f32>) {
    let (lowest, highest) = (*ground.start(), *ground.end());
    values.par_chunks_mut(VALUES_PER_TASK).for_each(|values| {
        for value in values {
            *value = if (*value < lowest) | (*value > highest) { f32::NAN } else { *value };
        }
    });
}

/// Of two values for one sample, the higher, since no-data is NaN, enormous or very low.
pub(super) fn likelier(first: f32, second: f32) -> f32 {
    if second.abs() < LARGEST_HEIGHT { first.max(second) } else { first }
}
