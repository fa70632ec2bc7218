//! Rivers cut into ground that is already there.

use std::ops::ControlFlow;

use glam::USizeVec2;

use super::alluvium::Supply;
use super::land::{Land, Purpose, hillside_slope};
use super::progress::Progress;
use super::sills::Sills;
use super::stream_power::{Grading, Hardness, Regime, Trunks, rounds_for, work_done};
use super::{ErosionMaps, Talus, alluvium};
use crate::error::{Error, require, require_length, require_offset};
use crate::hydrology::Flood;
use crate::raster::Raster;
use crate::{Heightfield, Lake, Reach, Step, StepContext, Strata};

/// Wears the ground into branching valleys, sharp ridges, flood plains, fans and scree.
///
/// Its depth follows the slopes it finds, so the same settings suit any cell size and relief.
/// Water leaves by the grid's edge and at the base level. Each hollow silts up a little and is
/// breached by a gorge. Nothing is cut below the lowest ground, and no top is raised. It takes
/// about 70 bytes a sample while it runs.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Erosion {
    /// The same seed gives the same land.
    pub seed: u64,
    /// From 0 to 4, and 1 by default, which makes mountains of noise. About 0.3 keeps a real
    /// landscape's shape, and 0 changes nothing but still maps the flow.
    pub strength: f64,
    /// About how many metres lie between the largest valleys it cuts. By default an eighth of the
    /// grid's longer side, up to 2 km.
    pub valley_spacing: Option<f64>,
    /// Multiplies the load that rivers lay down: 0 (bare V-shaped valleys) to 4, 1 by default.
    pub sediment: f64,
    /// Degrees at which scree comes to rest: 5 to 85, 31 by default. Steeper rock sheds it.
    pub talus_angle: f64,
    /// The height in metres of a sea or lake. Ground at or under it is untouched, and ground
    /// above it stays above it.
    pub base_level: Option<f64>,
    /// Their hollows stay closed, and the ground under their water is untouched.
    pub lakes: Vec<Lake>,
}

/// About how many cells of a grid lie between the valleys that are cut on it.
const CELLS_PER_VALLEY: f64 = 8.0;
/// The share of its depth by which a hollow silts up before it is breached.
const SILTED: f32 = 0.25;
/// Relative to the land's own hillsides: the slope of a new valley's side, and that of a cliff.
const WALL: f32 = 1.5;
const CLIFF: f32 = 1.6;
/// Relative to the ground round it: the slope of a river that drains a square as wide as the valleys' spacing.
const RIVER: f32 = 0.3;
const GULLIES_PER_VALLEY: f32 = 30.0;
/// By how much of itself each grid changes the rock's hardness.
const UNEVENNESS: f32 = 0.6;
/// See [`Regime::Brief`].
const CUT: f32 = 0.35;
/// Under this strength, even the gorges fade away.
const FAINT: f64 = 0.1;

/// The eroded ground, and the thickness of what lies loose on it.
struct Worn {
    ground: Raster,
    silt: Raster,
    scree: Raster,
}

impl Erosion {
    /// Erosion at the default strength, with no sea.
    pub fn new(seed: u64) -> Self {
        Self {
            seed,
            strength: 1.0,
            valley_spacing: None,
            sediment: 1.0,
            talus_angle: 31.0,
            base_level: None,
            lakes: Vec::new(),
        }
    }

    /// Metres between the largest valleys, on land whose longer side is `width` metres.
    pub fn spacing(&self, width: f64) -> f64 {
        self.valley_spacing.unwrap_or((width / 8.0).min(2000.0))
    }

    /// Erodes `field`. No-data stays no-data, and water runs across it.
    pub fn apply(&self, field: &mut Heightfield) -> Result<ErosionMaps, Error> {
        self.apply_with_progress(field, |_| ControlFlow::Continue(()))
    }

    /// Like [`Erosion::apply`], calling `report` with the share done, which rises to 1. If that
    /// breaks, the result is [`Error::Cancelled`] and `field` is as it was.
    pub fn apply_with_progress(
        &self,
        field: &mut Heightfield,
        mut report: impl FnMut(f32) -> ControlFlow<()>,
    ) -> Result<ErosionMaps, Error> {
        self.erode(field, None, &mut Progress::new(&mut report))
    }

    fn erode(
        &self,
        field: &mut Heightfield,
        strata: Option<&Strata>,
        progress: &mut Progress,
    ) -> Result<ErosionMaps, Error> {
        self.check()?;
        let (land, original) = Land::of(field, self.seed, self.base_level)?;
        if self.strength == 0.0
            || !land.has_room()
            || original.values.iter().all(|&height| height <= 1.0)
        {
            return progress.reach(1.0).and_then(|()| ErosionMaps::of_ground(field));
        }
        let Worn { mut ground, silt, scree } = self.wear(&land, &original, strata, progress)?;
        let maps = ErosionMaps::new(field, &land, &ground, silt, scree);
        progress.reach(1.0)?;
        let share = (self.strength / FAINT).min(1.0) as f32;
        // Dry ground stays dry, and nothing is cut below the lowest or raised above the highest.
        let base = self.base_level.filter(|_| land.sea > 0.0);
        let dry = base.map_or(1.0, |level| {
            land.height_of(f64::from((level as f32).next_up())).max(1.0_f32.next_up())
        });
        ground.combine(&original, |new, old| {
            if old > land.sea { (old + share * (new - old)).clamp(dry.min(old), 2.0) } else { old }
        });
        land.write_changes(field, &original, &ground, None);
        Ok(maps)
    }

    fn check(&self) -> Result<(), Error> {
        require((0.0..=4.0).contains(&self.strength), "strength", "from 0 to 4")?;
        require((0.0..=4.0).contains(&self.sediment), "sediment", "from 0 to 4")?;
        require((5.0..=85.0).contains(&self.talus_angle), "talus_angle", "from 5° to 85°")?;
        self.valley_spacing.map_or(Ok(()), |metres| require_length(metres, "valley_spacing"))?;
        self.base_level.map_or(Ok(()), |metres| require_offset(metres, "base_level"))
    }

    fn wear(
        &self,
        land: &Land,
        original: &Raster,
        strata: Option<&Strata>,
        progress: &mut Progress,
    ) -> Result<Worn, Error> {
        let Sills { floor, submerged } = Sills::of(land, original, &self.lakes);
        let mut is_water = Vec::from_iter(original.values.iter().map(|&height| height <= land.sea));
        submerged.iter().for_each(|&at| is_water[at] = true);
        let vigour = self.strength.min(1.0) as f32;

        let mut ceiling = original.clone();
        let slope = 0.01 * hillside_slope(&original.steepness(land.spacing(land.size)));
        let tilt = land
            .noise(land.size, Purpose::Meanders, 12.0, 2)?
            .mapped(|noise| slope * (1.0 + 1.5 * noise).max(0.1));
        let silted = (SILTED * vigour * self.sediment as f32).min(0.9);
        Flood::new(&ceiling, |at| is_water[at]).silt(&mut ceiling, silted, &tilt);
        drop(tilt);
        progress.reach(0.08)?;

        let beds = strata.map(Strata::beds);
        let to_even = |ground: Raster| match &beds {
            Some(beds) => land.through(ground, |at, height| beds.to_even(at, height)),
            None => ground,
        };
        let mut even_floor = to_even(floor.clone());
        let even_ceiling = to_even(ceiling.clone());
        // Only water is fixed. The lowest plain may still carry a river to the edge.
        for (floor, (&ceiling, &is_water)) in
            even_floor.values.iter_mut().zip(even_ceiling.values.iter().zip(&is_water))
        {
            *floor = if is_water { ceiling } else { floor.min(ceiling - 1e-3) };
        }
        let mut ground =
            self.cut_valleys(land, even_floor, even_ceiling, &mut progress.until(0.7))?;
        if let Some(beds) = &beds {
            ground = land.through(ground, |at, height| beds.to_true(at, height));
        }
        ground.combine(&ceiling, f32::min);
        ground.combine(&floor, f32::max);

        let wet = Raster {
            size: land.size,
            values: is_water.iter().map(|&own| f32::from(own)).collect(),
        };
        let mut silt = alluvium::lay(
            land,
            &mut ground,
            &wet,
            Supply { load: self.sediment as f32 * vigour, silted: 1.0 },
            &mut progress.until(0.82),
        )?;
        drop(wet);
        silt.combine(
            &ground.clone().combined(&ceiling, f32::min).combined(original, |new, old| new - old),
            f32::max,
        );
        drop(ceiling);
        let talus = Talus {
            angle: self.talus_angle,
            cover: 0.4 * f64::from(vigour).sqrt(),
            seed: self.seed,
        };
        let usual = hillside_slope(
            &ground
                .steepness(land.spacing(land.size))
                .mapped(|slope| slope.min(1.5 * land.unit_slope(land.size))),
        );
        let scree = talus.heap(land, &mut ground, CLIFF * usual)?;
        progress.reach(0.9)?;
        submerged.iter().for_each(|&at| ground.values[at] = original.values[at]);
        self.shelve_shores(land, &mut ground, original, &is_water);
        let flood = Flood::new(&ground, |at| is_water[at]);
        flood.silt(&mut ground, 0.7, &Raster::filled(land.size, 0.1 * slope));
        flood.breach(&mut ground);
        submerged.iter().for_each(|&at| ground.values[at] = original.values[at]);
        progress.reach(0.96)?;
        Ok(Worn { ground, silt, scree })
    }

    /// Nothing is laid under water, so what lies beside it must thin out towards the shore.
    fn shelve_shores(
        &self,
        land: &Land,
        ground: &mut Raster,
        original: &Raster,
        is_water: &[bool],
    ) {
        if !is_water.contains(&true) {
            return;
        }
        let values = is_water.iter().map(|&own| if own { 0.0 } else { 2.0 }).collect();
        let slope = 0.5 * self.talus_angle.to_radians().tan() as f32 * land.unit_slope(land.size);
        let thickest = Raster { size: land.size, values }.worn_to(slope, land.spacing(land.size));
        ground.combine(&thickest.combined(original, |cover, rock| rock + cover), f32::min);
    }

    /// Each grid adds a finer order of valleys to those of the last.
    fn cut_valleys(
        &self,
        land: &Land,
        floor: Raster,
        ceiling: Raster,
        progress: &mut Progress,
    ) -> Result<Raster, Error> {
        let spacing = self.spacing(land.extent.max_element());
        let levels = land.levels(spacing / CELLS_PER_VALLEY);
        let slopes = Slopes::of(land, &ceiling.resampled(levels[0]));
        let mut bounds = vec![(floor, ceiling)];
        for &size in levels.iter().rev().skip(1) {
            let (floor, ceiling) = &bounds[bounds.len() - 1];
            bounds.push((floor.resampled(size), ceiling.resampled(size)));
        }
        let mut hardness = Hardness::EVEN;
        let mut coarser: Option<(Raster, Raster)> = None;
        for ((floor, ceiling), done) in bounds.into_iter().rev().zip(work_done(&levels)) {
            let size = ceiling.size;
            let (mut ground, trunks) = match coarser.take() {
                Some((ground, old)) => (refined(land, ground, &old, &ceiling)?, Trunks::Kept),
                None => (ceiling.clone(), Trunks::Free),
            };
            let factors =
                hardness.refine(&Hardness::patches(land, size)?.mapped(|noise| UNEVENNESS * noise));
            let grading = self.grading(land, floor, ceiling, &slopes, factors);
            grading.settle(
                land,
                &mut ground,
                trunks,
                rounds_for(size),
                &mut progress.until(done),
            )?;
            // The edge is all outlets, which would else stand as a wall.
            let notched = ground.clone();
            ground.change_rim_as_inside(&grading.ceiling);
            ground.combine(&notched, f32::min);
            grading.confine(&mut ground);
            coarser = Some((ground, grading.ceiling));
        }
        let Some((ground, ceiling)) = coarser else { return Ok(Raster::filled(land.size, 1.0)) };
        // Creep rounds what the streams have cut, and leaves the rest as it was.
        let cut = ceiling.clone().combined(&ground, |old, new| old - new);
        let soft = ground.crept().combined(&ground, |soft, own| soft - own);
        Ok(soft
            .combined(&cut, |change, cut| change.clamp(-cut.max(0.0), cut.max(0.0)))
            .combined(&ground, |change, own| own + change))
    }

    fn grading(
        &self,
        land: &Land,
        floor: Raster,
        ceiling: Raster,
        slopes: &Slopes,
        hardness: &Raster,
    ) -> Grading {
        let size = ceiling.size;
        let (unit, cell) = (land.unit_slope(size), land.cell(size) as f32);
        let spacing = self.spacing(land.extent.max_element()) as f32;
        let strength = self.strength.max(FAINT) as f32;
        let regional =
            slopes.local.resized(size).mapped(|slope| slope.max(0.0) + 0.15 * slopes.hillside);
        let wall = WALL * unit;
        let repose = 1.3 * self.talus_angle.to_radians().tan() as f32 * unit;
        let hillside = regional.clone().combined(hardness, |slope, hardness| {
            (wall * slope.max(slopes.hillside)).min(repose).max(1.2 * slope * unit) * hardness
        });
        let river = RIVER * spacing / cell * unit / strength.sqrt();
        Grading {
            river: regional.combined(hardness, |slope, hardness| river * slope * hardness),
            gully_area: (spacing / GULLIES_PER_VALLEY / cell).powi(2),
            hillside,
            regime: Regime::Brief { most_cut: CUT * strength },
            floor,
            ceiling,
        }
    }
}

/// How steep the ground is at the scale of its largest valleys, as rise over run.
struct Slopes {
    local: Raster,
    hillside: f32,
}

impl Slopes {
    fn of(land: &Land, ground: &Raster) -> Self {
        let unit = land.unit_slope(ground.size);
        let slope = ground.steepness(land.spacing(ground.size)).mapped(|rise| rise / unit);
        Self { hillside: hillside_slope(&slope), local: slope.blurred(2) }
    }
}

/// Carries `ground`, which was cut from `coarse`, to the grid of `fine`. It takes on that one's detail
/// where little was cut, but is never lower than both.
fn refined(land: &Land, ground: Raster, coarse: &Raster, fine: &Raster) -> Result<Raster, Error> {
    let size: USizeVec2 = fine.size;
    let cut = coarse.clone().combined(&ground, |old, new| old - new);
    let depth = cut
        .clone()
        .combined(&ground.steepness(land.spacing(ground.size)).softened(), |cut, slope| {
            cut / (slope + 1e-9)
        });
    let share =
        land.refined(&depth.mapped(|cells| cells * cells / (0.25 + cells * cells)), size)?;
    let worn = land.refined(&ground, size)?;
    let detailed = land.refined(&cut, size)?.combined(fine, |cut, fine| fine - cut.max(0.0));
    let gain = detailed.combined(&worn, |detailed, worn| (detailed - worn).max(0.0));
    Ok(gain
        .combined(&share, |gain, share| gain * (1.0 - share.clamp(0.0, 1.0)))
        .combined(&worn, |gain, worn| worn + gain)
        .combined(fine, f32::min))
}

impl Step for Erosion {
    fn reach(&self) -> Reach {
        Reach::Terrain
    }

    fn run(&self, context: &mut StepContext<'_>) -> Result<(), Error> {
        let mut erosion = self.clone();
        erosion.lakes.extend(&context.fields.ponds);
        let (strata, progress) = (context.fields.strata, &mut Progress::new(context.progress));
        let maps = erosion.erode(context.heights.whole()?, strata.as_ref(), progress)?;
        maps.write_to(context.fields);
        context.expose_beds();
        Ok(())
    }

    fn why_idle(&self) -> Option<&'static str> {
        (self.strength > 0.0).then_some("there is no relief above its base level to erode")
    }

    fn cost(&self) -> f32 {
        30.0
    }

    fn bytes_per_sample(&self) -> u64 {
        70
    }
}
