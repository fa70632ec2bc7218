//! Ice ages, one after another. In each the ice finds its balance and wears its bed, and walls fail.

use glam::FloatExt;

use super::flow::Ice;
use super::rock::Rock;
use super::wear::Wear;
use super::{Glaciation, gorges};
use crate::Error;
use crate::erosion::{Land, Progress, Purpose};
use crate::hydrology::Flood;
use crate::raster::Raster;

const AGES: usize = 12;
/// Steps of the ice in each age.
const STEPS: usize = 60;
/// Rivers work in full between the ages up to the first strength, and not at all from the second.
const RIVER_STRENGTHS: [f32; 2] = [0.5, 1.1];
/// How long they work in all. See [`gorges::cut`].
const RIVER_DURATION: f32 = 3.0;
/// How far the snow line wanders, and over what distance.
const DRIFT: [f32; 2] = [0.12, 2.6];
/// By how much the snow line is lower on a slope of 45° that faces north, and how broad a slope must be.
const SHADE: [f32; 2] = [0.07, 0.07];
/// Cirque floors lie between two heights: this share of the way from the snow line to the top, and the
/// mean of the land within the radius that follows, less the drop after that.
const CIRQUE_FLOORS: [f32; 3] = [0.43, 0.8, 0.08];
/// A wall has this share of its slope where it is too low for frost to bind it, and all of it so far
/// over the snow line.
const THAWED_SLOPE: f32 = 0.8;
const FROZEN: [f32; 2] = [0.07, 0.36];
/// How much steeper a wall stands against ice, at a strength of 1, and from what thickness.
const BUTTRESS: [f32; 2] = [0.7, 0.03];
/// The share of what it loses by which the lightened land rises, and the radius over which that spreads.
const REBOUND: [f32; 2] = [0.3, 0.6];

/// What the ice ages leave.
pub(super) struct Glaciated {
    pub bed: Raster,
    /// The last age's.
    pub ice: Ice,
    /// See [`Rock::weathered`].
    pub weathered: Raster,
}

pub(super) fn run(
    land: &Land,
    ground: &Raster,
    glaciation: Glaciation,
    progress: &mut Progress,
) -> Result<Glaciated, Error> {
    let rock = Rock::of(land, ground, glaciation.strength)?;
    let open_snow_line = (land.noise_over(Purpose::Swell, DRIFT[1], 2)?)
        .mapped(|noise| glaciation.snow_line + DRIFT[0] * noise);
    let cirque_floors = cirque_floors(land, ground, glaciation.snow_line);
    let [with_rivers, without] = RIVER_STRENGTHS;
    let rivers = ((without - glaciation.strength) / (without - with_rivers)).clamp(0.0, 1.0);

    let mut bed = ground.clone();
    let mut ice = Ice::grown(land, &bed, &shaded(land, &bed, &open_snow_line));
    for age in 0..AGES {
        progress.reach(age as f32 / AGES as f32)?;
        let before = bed.clone();
        let flood = Flood::new(&bed, |_| false);
        let ponded = flood.depths(&bed);
        if age > 0 && rivers > 0.0 {
            gorges::cut(
                land,
                &mut bed,
                &flood,
                RIVER_DURATION * glaciation.vigour() * rivers / AGES as f32,
            );
        }
        let snow_line = shaded(land, &bed, &open_snow_line);
        ice.settle(&bed, &snow_line, STEPS);
        let heights = [&bed, &ponded, &snow_line, &cirque_floors];
        bed = Wear::new(land, &rock, &ice, heights).worn(glaciation, age, AGES);
        bed = failed(land, bed, &rock, &ice, &snow_line, glaciation.strength);
        let lost = land.diffused(&before.combined(&bed, |old, new| old - new), REBOUND[1]);
        bed.combine(&lost, |bed, lost| bed + REBOUND[0] * lost);
    }
    Ok(Glaciated { bed, ice, weathered: rock.weathered })
}

/// How far over the snow line each place's cirques wear down to. They rise towards a range's core.
fn cirque_floors(land: &Land, ground: &Raster, snow_line: f32) -> Raster {
    let [share, radius, drop] = CIRQUE_FLOORS;
    let overall = snow_line.lerp(2.0, share);
    land.diffused(ground, radius)
        .mapped(|mean| ((mean - drop).midpoint(overall) - snow_line).max(0.0))
}

/// The snow line on `bed`. Snow lasts where the ground faces away from the sun, so most cirques do.
fn shaded(land: &Land, bed: &Raster, open_snow_line: &Raster) -> Raster {
    let [lowering, breadth] = SHADE;
    let (slopes, per_rise) = (land.diffused(bed, breadth), 0.5 / land.cell_sides().y);
    Raster::from_rows(land.size, |row, lines| {
        let [north, _, south] = slopes.rows_around(row);
        for (column, (line, open)) in lines.iter_mut().zip(open_snow_line.row(row)).enumerate() {
            *line = open - lowering * ((south[column] - north[column]) * per_rise).clamp(-1.0, 1.0);
        }
    })
}

/// `bed` after its undercut walls have slid. Where two meet they leave an arête.
fn failed(
    land: &Land,
    bed: Raster,
    rock: &Rock,
    ice: &Ice,
    snow_line: &Raster,
    strength: f32,
) -> Raster {
    let mut slopes = rock.steepest.clone();
    slopes.change_samples(|at, steepest| {
        let frozen = (bed.values[at] - snow_line.values[at]).smoothstep(FROZEN[0], FROZEN[1]);
        let buttressed = ice.thickness.values[at].smoothstep(0.0, BUTTRESS[1]);
        let support = 1.0 + BUTTRESS[0] * strength * strength * buttressed;
        steepest * THAWED_SLOPE.lerp(1.0, frozen) * support
    });
    bed.worn_to_each(|at| slopes.values[at], land.cell_sides())
}
