//! A tableland, which rose too lately for its rivers to have worn it down.
//!
//! Lengths here are shares of its height.

use glam::{FloatExt, USizeVec2};

use super::Uplift;
use super::bedrock;
use super::cap_rock::CapRock;
use super::land::{Land, Purpose};
use super::overhang::Overhang;
use super::progress::Progress;
use super::setting::Setting;
use super::stream_power::work_done;
use crate::Error;
use crate::float::positive;
use crate::raster::Raster;

/// The most by which the cap rock swells, and how far apart its swells are.
const SWELL: (f32, f64) = (0.7, 25.0);
/// The same for the soft beds over it.
const HILLS: (f32, f64) = (0.3, 14.0);
/// Their thickness on a lone mesa, and on a tableland that covers all the land.
const COVERS: [f32; 2] = [0.15, 0.5];
/// Of such a one: by how much it rises across that to the north, and its soft beds to
/// the east and the west. So its water gathers in one river.
const TILTS: [f32; 2] = [0.4, 0.3];
/// As a share of the land's length: how far south of its middle such a one ends in a scarp.
const SCARP: f64 = 0.78;
/// It has its whole height where it rises at this share of its greatest rate.
const WHOLE_RATE: f32 = 0.7;
/// The depths of what starts new streams: the groove along a joint, and hollows anywhere.
const GROOVES: [f32; 2] = [0.04, 0.02];
/// Ground that is further than this under the rim is canyon.
const CANYON_DEPTH: f32 = 0.1;
/// The share of the canyons' area that is cut on the grid of the main valleys. Finer ones add the rest.
const MAIN_SHARE: f32 = 0.55;
/// There each step is so many times as long as the last, so that few suffice however slow the work.
const HASTENING: f32 = 1.03;
const MOST_STEPS: i32 = 200;
/// The steps on the next grid, and the fewest on any. Each finer one has a quarter as many.
const FINER_STEPS: [usize; 2] = [20, 3];
/// Their length on each finer grid, as a share of the last. Longer ones would notch the cliffs.
const SHORTENING: f32 = 0.35;
/// The height of the bumps that each finer grid adds: as the rise of the ground over so many cells, and on
/// level ground in cells.
const BUMPS: [f32; 2] = [0.7, 0.1];

/// The ground of the tableland that `uplift` raises on `setting`.
pub(super) fn raise(
    uplift: &Uplift,
    land: &Land,
    setting: &Setting,
    progress: &mut Progress,
) -> Result<Raster, Error> {
    let levels = land.levels(f64::MAX);
    let (main, done) = (setting.main_levels(&levels) - 1, work_done(&levels));
    let [mut ground, mut rim] =
        canyons(uplift, land, setting, levels[main], &mut progress.until(done[main]))?;
    for (halvings, (&size, &done)) in levels.iter().zip(&done).skip(main + 1).enumerate() {
        ground = match halvings {
            // Unsoftened, a slot that is one cell wide would become a string of pits.
            0 => grooved(uplift, land, ground.crept().resized(size))?,
            _ => roughened(land, &ground, size)?,
        };
        let mut rock = CapRock::new(uplift, land, setting.resampled(size), rim.resized(size))?;
        let (before, mut progress) = (ground.clone(), progress.until(done));
        let steps = (FINER_STEPS[0] >> (2 * halvings)).max(FINER_STEPS[1]);
        for step in 0..steps {
            progress.reach(step as f32 / steps as f32)?;
            rock.wear(&mut ground, SHORTENING.powi(halvings as i32));
        }
        ground.change_rim_as_inside(&before);
        rim = rock.rim;
    }
    Ok(setting.rise_of(ground.crept()).combined(&setting.base, |rise, base| base + rise))
}

/// `ground` with the beginnings of side canyons.
fn grooved(uplift: &Uplift, land: &Land, ground: Raster) -> Result<Raster, Error> {
    let [groove, hollow] = GROOVES.map(|depth| depth * (uplift.height / land.relief) as f32);
    let hollows = land.noise(ground.size, Purpose::Bumps, 6.0, 2)?;
    let depths = bedrock::joints(land, ground.size)
        .combined(&hollows, |joint, noise| groove * uplift.joints as f32 * joint - hollow * noise);
    Ok(ground.combined(&depths, |height, depth| height - depth))
}

/// `coarse` on a grid of `size`, with buttresses and hummocks, and with hollows that start gullies.
fn roughened(land: &Land, coarse: &Raster, size: USizeVec2) -> Result<Raster, Error> {
    let ground = land.refined(coarse, size)?;
    let (buttress, hummock) = (BUMPS[0], BUMPS[1] * land.unit_slope(size));
    let heights = ground.steepness(land.spacing(size)).mapped(|slope| buttress * slope + hummock);
    let bumps = (land.noise(size, Purpose::Bumps, 5.0, 2)?)
        .combined(&heights, |noise, height| noise * height);
    Ok(ground.combined(&bumps, |height, bump| height + bump))
}

/// The ground and the rim on a grid of `size`, once the main canyons are cut.
fn canyons(
    uplift: &Uplift,
    land: &Land,
    setting: &Setting,
    size: USizeVec2,
    progress: &mut Progress,
) -> Result<[Raster; 2], Error> {
    let overhang = Overhang::of(land);
    let (mut ground, mut rock) = uncut(uplift, land, &overhang, setting.resampled(size))?;
    let canyon_depth = CANYON_DEPTH * (uplift.height / land.relief) as f32;
    let standing = |ground: &Raster, rock: &CapRock| {
        let depths = rock.rim.clone().combined(ground, |rim, top| rim - top);
        overhang.within(&depths, size).values.iter().filter(|&&own| own < canyon_depth).count()
    };
    // What is too steep to stand falls at once, and is no canyon.
    rock.wear(&mut ground, 1.0);
    let whole = standing(&ground, &rock);
    let wanted = MAIN_SHARE * (1.0 - uplift.plateau as f32) * whole as f32;
    for step in 0..MOST_STEPS {
        let cut = positive(whole as f32 - standing(&ground, &rock) as f32);
        if cut >= wanted {
            break;
        }
        progress.reach(cut / wanted)?;
        rock.wear(&mut ground, HASTENING.powi(step));
    }
    Ok([&ground, &rock.rim].map(|own| overhang.within(own, size)))
}

/// The ground and its rock on the `overhang`, before any river has cut them.
fn uncut(
    uplift: &Uplift,
    land: &Land,
    overhang: &Overhang,
    setting: Setting,
) -> Result<(Raster, CapRock), Error> {
    let (wide, height) = (&overhang.land, (uplift.height / land.relief) as f32);
    let breadth = setting.rising_share().powi(2) as f32;
    let [northwards, outwards] = TILTS.map(|tilt| tilt * breadth);
    let whole_rate = WHOLE_RATE * setting.rate.values.iter().copied().fold(1e-6, f32::max);
    let Setting { base, rate } = overhang.around(setting);
    let rate = wide.mapped(rate, |at, rate| if at.y > SCARP * land.extent.y { 0.0 } else { rate });
    let size = base.size;
    let noise = |purpose, (most, apart): (f32, f64), octaves| {
        let cells = (apart * uplift.height / wide.cell(size)).clamp(3.0, 1e6);
        wide.noise(size, purpose, cells, octaves).map(|own| own.mapped(|noise| most * noise))
    };

    let rim = wide.mapped(noise(Purpose::Swell, SWELL, 2)?, |at, swell| {
        height * (1.0 + swell - northwards * (at.y / land.extent.y) as f32)
    });
    let cover = wide.mapped(noise(Purpose::Crags, HILLS, 4)?, |at, hills| {
        let aside = (at.x / land.extent.x).abs() as f32;
        height * (COVERS[0].lerp(COVERS[1], breadth) + hills + outwards * aside)
    });
    let ground = grooved(uplift, wide, cover.combined(&rim, |cover, rim| rim + cover))?
        .combined(&rate, |rise, rate| rise * (rate / whole_rate).min(1.0))
        .combined(&base, |rise, base| base + rise);
    let rim = rim.combined(&base, |rise, base| base + rise);
    Ok((ground, CapRock::new(uplift, wide, Setting { base, rate }, rim)?))
}
