//! A folded range, which its rivers cut as fast as it rises.

use glam::{FloatExt, USizeVec2};

use super::Uplift;
use super::bedrock::Bedrock;
use super::land::{Land, Purpose};
use super::overhang::Overhang;
use super::progress::Progress;
use super::setting::Setting;
use super::stream_power::{Grading, Regime, Trunks, rounds_for, work_done};
use crate::Error;
use crate::raster::Raster;

/// How often on each grid of the main valleys the steepness is fitted to the height.
const FITS: usize = 4;
/// Past this a range is stretched to its height.
const MOST_STEEPNESS: f32 = 6.0;
/// See [`Regime::Steady`].
const SLACKENING: f32 = 1.9;
/// Its [shoulders](shouldered) steepen a range's lower slopes, so they are graded to this share of `slope`.
const GRADED_SLOPE: f32 = 0.9;
/// The share of the way up a range from which it is gentler, and by how much that varies.
const SHOULDER: [f32; 2] = [0.42, 0.25];
/// The share of its broad slopes that the ground above the shoulder loses.
const EASING: f32 = 0.4;

/// The ground of the range that `uplift` raises on `setting`.
pub(super) fn raise(
    uplift: &Uplift,
    land: &Land,
    setting: &Setting,
    progress: &mut Progress,
) -> Result<Raster, Error> {
    let levels = land.levels(f64::MAX);
    let free = setting.main_levels(&levels);
    let done = work_done(&levels);

    let mut bedrock = Bedrock::new(uplift.joints as f32);
    let (mut ground, steepness) =
        main_valleys(uplift, land, setting, &levels[..free], &mut progress.until(done[free - 1]))?;
    for (&size, &done) in levels.iter().zip(&done).skip(free) {
        ground = land.refined(&ground, size)?;
        let factors = bedrock.refine(land, &mut ground)?;
        let mut grading = grading(uplift, land, &setting.resampled(size), steepness, &factors);
        drop(factors);
        // A river that comes in over the edge is no brook, though it drains little of the grid.
        let most = (ground.steepness(land.spacing(size)).softened())
            .combined(&ground, |slope, height| height + 2.0 * slope);
        grading.ceiling.combine(
            &most.combined(&grading.floor, |most, floor| most.max(floor + 1e-5)),
            f32::min,
        );
        let before = ground.clone();
        grading.settle(
            land,
            &mut ground,
            Trunks::Kept,
            rounds_for(size),
            &mut progress.until(done),
        )?;
        ground.change_rim_as_inside(&before);
    }
    let rise = shouldered(land, setting.rise_of(ground.crept()), uplift.height)?;
    let (top, height) = (top_of(&rise, &setting.rate), (uplift.height / land.relief) as f32);
    Ok(rise.combined(&setting.base, |rise, base| base + rise / top * height))
}

/// The ground on the last of `levels`, and the steepness that gives it its height.
fn main_valleys(
    uplift: &Uplift,
    land: &Land,
    setting: &Setting,
    levels: &[USizeVec2],
    progress: &mut Progress,
) -> Result<(Raster, f32), Error> {
    let overhang = Overhang::of(land);
    let wide = &overhang.land;
    let mut steepness = 0.1;
    let mut bedrock = Bedrock::new(uplift.joints as f32);
    let mut ground = None;
    let finest = setting.resampled(levels[levels.len() - 1]);
    for (index, &inner) in levels.iter().enumerate() {
        let setting = overhang.around(finest.resampled(inner));
        let size = setting.base.size;
        let mut own = match ground {
            Some(coarser) => wide.refined(&coarser, size)?,
            None => setting.first_guess(wide)?,
        };
        let factors = bedrock.refine(wide, &mut own)?;
        for _ in 0..FITS {
            let grading = grading(uplift, wide, &setting, steepness, &factors);
            grading.settle(
                wide,
                &mut own,
                Trunks::Free,
                rounds_for(size) / FITS,
                &mut progress.until(index as f32 / levels.len() as f32),
            )?;
            let rise = own.clone().combined(&setting.base, |top, base| top - base);
            let [rise, rate] = [&rise, &setting.rate].map(|own| overhang.within(own, inner));
            let wanted = (uplift.height / land.relief) as f32;
            let shortfall = (wanted / top_of(&rise, &rate)).clamp(0.25, 4.0);
            steepness = (steepness * shortfall * shortfall.sqrt()).min(MOST_STEEPNESS);
        }
        ground = Some(own);
    }
    let ground = ground.map(|own| overhang.within(&own, finest.base.size));
    let ground = ground.unwrap_or_else(|| finest.base.clone());
    Ok((finest.bent(land, ground)?, steepness))
}

/// At a `steepness` of 1, a river that drains a square as wide as the range is high falls at 45°.
fn grading(
    uplift: &Uplift,
    land: &Land,
    setting: &Setting,
    steepness: f32,
    hardness: &Raster,
) -> Grading {
    let Setting { base, rate } = setting;
    let (unit, cell) = (land.unit_slope(base.size), land.cell(base.size) as f32);
    let rates = || rate.clone().mapped(|rate| rate.max(1e-3));
    // Rivers steepen until they hardly cut, and only then do the hillsides.
    let river = steepness.min(1.0) * uplift.height as f32 * unit / cell;
    let slope = GRADED_SLOPE * uplift.slope.to_radians().tan() as f32;
    let hillside = steepness.max(1.0).sqrt() * slope * unit;
    Grading {
        regime: Regime::Steady {
            creep: uplift.creep_length() as f32 / cell,
            slackening: SLACKENING,
        },
        floor: base.clone(),
        ceiling: base.clone().combined(rate, |base, rate| if rate > 0.0 { f32::MAX } else { base }),
        hillside: rates().combined(hardness, |rate, hardness| hillside * rate.sqrt() * hardness),
        river: rates().combined(hardness, |rate, hardness| river * rate * hardness),
        gully_area: (uplift.gully_length() as f32 / cell).powi(2),
    }
}

/// The greatest `rise` of the ground that has a `rate`.
fn top_of(rise: &Raster, rate: &Raster) -> f32 {
    let rising = rise.values.iter().zip(&rate.values).filter(|(_, rate)| **rate > 0.0);
    rising.map(|(rise, _)| rise.max(1e-6)).reduce(f32::max).unwrap_or(1.0)
}

/// Eases the broad slopes above the range's shoulder, and keeps the finer ones. That leaves narrow
/// valleys between broad massifs. The range is `metres` high.
fn shouldered(land: &Land, rise: Raster, metres: f64) -> Result<Raster, Error> {
    let top = rise.values.iter().copied().fold(1e-6, f32::max);
    let [shoulder, variation] = SHOULDER;
    let noise = land.broad_noise(Purpose::Shoulders, 0.4, 2)?.resized(rise.size);
    let cut = land.smoothed(&rise, metres / 12.0).combined(&noise, |broad, noise| {
        let above = broad / top - shoulder - variation * noise;
        // A ramp with its corner rounded off.
        EASING * top * above.midpoint(above.hypot(0.1))
    });
    // Low ground keeps its fall, or rivers would pond there.
    Ok(rise.combined(&cut, |rise, cut| rise - cut * (rise / top).smoothstep(0.0, 0.4)))
}
