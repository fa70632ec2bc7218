//! A range that rises while rivers cut it.

use std::ops::ControlFlow;

use glam::{FloatExt, I64Vec2, Mat2, USizeVec2};

use super::alluvium::Supply;
use super::bedrock::Bedrock;
use super::land::Land;
use super::progress::Progress;
use super::setting::{Setting, uneven};
use super::stream_power::{Grading, Regime, Trunks, rounds_for, work_done};
use super::{ErosionMaps, alluvium, uplands};
use crate::error::{Error, require, require_length};
use crate::hydrology::Flood;
use crate::raster::Raster;
use crate::{Grid, Heightfield, Reach, Step, StepContext, Strata, Surface, scatter};

/// The main valleys are found on grids of up to this many samples a side.
const MOST_FREE_SIDE: usize = 140;
/// A range runs on past the grid's edge by this share of its width, so that it ends as a map of real
/// land does, and not in foothills.
const OVERHANG: f64 = 0.3;
/// The least and the most radians of [`skew`]. They keep clear of the diagonals too.
const SKEWS: [f64; 2] = [0.28, 0.5];
/// How often on each of those grids the steepness is fitted to the height.
const FITS: usize = 4;
/// Past this a range is stretched to its height.
const MOST_STEEPNESS: f32 = 6.0;
/// As a share of its height: the side of the ground that drains to a gully's head, with the fewest gullies.
const BROADEST_GULLY: f64 = 0.25;
/// From a range's foot to its top, as a share of its hillsides' slope. Its valleys are gentler.
const MEAN_SLOPE: f32 = 0.7;
/// See [`Regime::Steady`]. The rivers of a tableland lie more gently still, in long canyons.
const SLACKENING: f32 = 1.9;
/// Its [shoulders](uplands::shouldered) steepen a range's lower slopes, so they are graded to this share of `slope`.
const GRADED_SLOPE: f32 = 0.9;
/// The share of their depth by which hollows silt up. Most are only gorges that a coarse grid has pinched shut.
const SILTED: f32 = 0.15;
/// As a share of its height: the usual `creep`, with the fewest gullies.
const BROADEST_CREEP: f64 = 0.03;

/// Raises a range, which rivers cut into ridges, spurs and a branching network of valleys.
///
/// Under a [mask](crate::Masked) it rises only there, and the faster the higher the mask is. It takes
/// about 70 bytes a sample while it runs.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Uplift {
    /// Metres from the ground that it stands on to its highest peak.
    pub height: f64,
    /// Whether `height` is only a limit, and a range under a narrow mask is as low as its `slope` asks.
    pub suits_mask: bool,
    /// The same seed gives the same land.
    pub seed: u64,
    /// Degrees of its hillsides: 5 to 70, and 38 by default. A range too high for its width has steeper ones.
    pub slope: f64,
    /// The share of it that rivers have not reached, and that is left as tableland between canyons:
    /// 0 to 0.9, and 0 by default. `height` is then that of their lowest rims.
    pub plateau: f64,
    /// From 0, broad plain faces, to 1, finely furrowed. By default it is 0.6 less `plateau`.
    pub gullies: Option<f64>,
    /// About the metres over which creeping soil rounds the crests. By default it is 3% of
    /// `height`, and less with more `gullies`.
    pub creep: Option<f64>,
    /// From 0, the default, to 1: how far valleys follow two sets of straight cracks in the rock.
    pub joints: f64,
    /// Multiplies the load that rivers lay down as flood plains and fans: 0 to 4, and 1 by default.
    pub sediment: f64,
}

impl Uplift {
    /// A range about `height` metres high.
    pub fn new(height: f64) -> Self {
        Self {
            height,
            suits_mask: false,
            seed: 0,
            slope: 38.0,
            plateau: 0.0,
            gullies: None,
            creep: None,
            joints: 0.0,
            sediment: 1.0,
        }
    }

    /// Raises it on all of `field`. No-data stays no-data.
    pub fn apply(&self, field: &mut Heightfield) -> Result<ErosionMaps, Error> {
        self.raise(field, None, None, &mut Progress::new(&mut |_| ControlFlow::Continue(())))
    }

    fn check(&self) -> Result<(), Error> {
        require_length(self.height, "height")?;
        require((5.0..=70.0).contains(&self.slope), "slope", "from 5° to 70°")?;
        require((0.0..=0.9).contains(&self.plateau), "plateau", "from 0 to 0.9")?;
        require(
            self.gullies.is_none_or(|own| (0.0..=1.0).contains(&own)),
            "gullies",
            "from 0 to 1",
        )?;
        self.creep.map_or(Ok(()), |metres| require_length(metres, "creep"))?;
        require((0.0..=1.0).contains(&self.joints), "joints", "from 0 to 1")?;
        require((0.0..=4.0).contains(&self.sediment), "sediment", "from 0 to 4")
    }

    fn raise(
        &self,
        field: &mut Heightfield,
        mask: Option<&[f32]>,
        strata: Option<&Strata>,
        progress: &mut Progress,
    ) -> Result<ErosionMaps, Error> {
        self.check()?;
        if let Some(mask) = mask.filter(|_| self.suits_mask) {
            let height = self.height.min(self.height_borne_by(mask, field.grid()));
            return Self { height, suits_mask: false, ..*self }.raise(
                field,
                Some(mask),
                strata,
                progress,
            );
        }
        let range = field.statistics()?;
        let relief = f64::from(range.max) - f64::from(range.min) + self.height;
        let land = Land { relief, ..Land::of(field, self.seed, None)?.0 };
        let rate = match mask {
            Some(shares) => Raster { size: land.size, values: shares.to_vec() },
            None => Raster::filled(land.size, 1.0),
        };
        if !land.has_room() || rate.values.iter().all(|&rate| rate <= 0.0) {
            return ErosionMaps::of_ground(field);
        }
        let setting = Setting {
            base: land.heights_of(field),
            rate: uneven(&land, rate, self.deformation())?,
        };
        let mut ground = self.range(&land, &setting, &mut progress.until(0.75))?;
        let Setting { base, rate } = setting;
        if let Some(strata) = strata {
            ground = stepped(&land, ground, &base, strata);
        }
        let silt = alluvium::lay(
            &land,
            &mut ground,
            &Raster::filled(land.size, 0.0),
            Supply { load: self.sediment as f32, silted: SILTED },
            &mut progress.until(0.9),
        )?;
        Flood::new(&ground, |at| rate.values[at] <= 0.0 && silt.values[at] <= 0.0)
            .breach(&mut ground);
        drop(rate);
        progress.reach(0.95)?;
        land.write_changes(field, &base, &ground, None);
        drop(base);
        let maps = ErosionMaps::new(field, &land, &ground, silt, Raster::filled(land.size, 0.0));
        progress.reach(1.0).map(|()| maps)
    }

    /// The metres to which its slopes climb, from the edge of `mask` to the place furthest within it.
    fn height_borne_by(&self, mask: &[f32], grid: Grid) -> f64 {
        let size = USizeVec2::new(grid.columns() as usize, grid.rows() as usize);
        let values =
            mask.iter().map(|&rate| if rate > 0.0 { self.height as f32 } else { 0.0 }).collect();
        let slope = MEAN_SLOPE * self.slope.to_radians().tan() as f32;
        let roof = Raster { size, values }.worn_to(slope, grid.cell_size().as_vec2());
        roof.values.into_iter().fold(1e-3, f32::max).into()
    }

    fn range(
        &self,
        land: &Land,
        setting: &Setting,
        progress: &mut Progress,
    ) -> Result<Raster, Error> {
        let levels = land.levels(f64::MAX);
        // A small range needs finer grids to have as many valleys.
        let share = setting.rate.values.iter().filter(|&&rate| rate > 0.0).count() as f64
            / setting.rate.values.len() as f64;
        let is_free = |size: &USizeVec2| {
            size.element_product() as f64 * share <= MOST_FREE_SIDE.pow(2) as f64
        };
        let free = levels.partition_point(is_free).max(1);
        let done = work_done(&levels);

        let mut bedrock = Bedrock::new(self.deformation(), self.joints as f32);
        let (mut ground, steepness) =
            self.main_valleys(land, setting, &levels[..free], &mut progress.until(done[free - 1]))?;
        for (&size, &done) in levels.iter().zip(&done).skip(free) {
            ground = land.refined(&ground, size)?;
            let factors = bedrock.refine(land, &mut ground)?;
            let mut grading = self.grading(land, &setting.resampled(size), steepness, &factors);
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
        let mut ground = ground.crept();
        ground.combine(&setting.base, |top, base| (top - base).max(0.0));
        ground.combine(&setting.rate, |rise, rate| if rate > 0.0 { rise } else { 0.0 });
        let rise = uplands::shouldered(land, ground, self.height)?;
        let (top, height) = (self.top_of(&rise, &setting.rate), (self.height / land.relief) as f32);
        let mut rise = rise.mapped(|rise| rise / top * height);
        if self.plateau > 0.0 {
            rise = uplands::tabled(land, rise, height)?;
        }
        Ok(rise.combined(&setting.base, |rise, base| base + rise))
    }

    /// The ground on the last of `levels`, and the steepness that gives it its height.
    fn main_valleys(
        &self,
        land: &Land,
        setting: &Setting,
        levels: &[USizeVec2],
        progress: &mut Progress,
    ) -> Result<(Raster, f32), Error> {
        let wide = Land { extent: land.extent * (1.0 + 2.0 * OVERHANG), ..*land };
        let to_wide = Mat2::from_angle(skew(land)) / (1.0 + 2.0 * OVERHANG) as f32;
        let mut steepness = 0.1;
        let mut bedrock = Bedrock::new(self.deformation(), self.joints as f32);
        let mut ground = None;
        let finest = setting.resampled(levels[levels.len() - 1]);
        for (index, &inner) in levels.iter().enumerate() {
            let size = ((inner - 1).as_dvec2() * (1.0 + 2.0 * OVERHANG)).round().as_usizevec2() + 1;
            let Setting { base, rate } = finest.resampled(inner);
            let [base, rate] = [base, rate].map(|own| own.transformed(to_wide.inverse(), size));
            let setting = Setting { base, rate };
            let mut own = match ground {
                Some(coarser) => wide.refined(&coarser, size)?,
                None => setting.first_guess(&wide)?,
            };
            let factors = bedrock.refine(&wide, &mut own)?;
            for _ in 0..FITS {
                let grading = self.grading(&wide, &setting, steepness, &factors);
                grading.settle(
                    &wide,
                    &mut own,
                    Trunks::Free,
                    rounds_for(size) / FITS,
                    &mut progress.until(index as f32 / levels.len() as f32),
                )?;
                let rise = own.clone().combined(&setting.base, |top, base| top - base);
                let [rise, rate] =
                    [&rise, &setting.rate].map(|own| own.transformed(to_wide, inner));
                let wanted = (self.height / land.relief) as f32;
                let shortfall = (wanted / self.top_of(&rise, &rate)).clamp(0.25, 4.0);
                steepness = (steepness * shortfall * shortfall.sqrt()).min(MOST_STEEPNESS);
            }
            ground = Some(own);
        }
        let ground = ground.map(|own| own.transformed(to_wide, finest.base.size));
        let ground = ground.unwrap_or_else(|| finest.base.clone());
        Ok((finest.bent(land, ground)?, steepness))
    }

    /// From 1 for a folded range, towards 0 for a tableland, which rose in one piece.
    fn deformation(&self) -> f32 {
        (1.0 - self.plateau as f32).powi(2)
    }

    /// At a `steepness` of 1, a river that drains a square as wide as the range is high falls at 45°.
    fn grading(
        &self,
        land: &Land,
        setting: &Setting,
        steepness: f32,
        hardness: &Raster,
    ) -> Grading {
        let Setting { base, rate } = setting;
        let (unit, cell) = (land.unit_slope(base.size), land.cell(base.size) as f32);
        let rates = || rate.clone().mapped(|rate| rate.max(1e-3));
        // Rivers steepen until they hardly cut, and only then do the hillsides.
        let river = steepness.min(1.0) * self.height as f32 * unit / cell;
        let slope = GRADED_SLOPE * self.slope.to_radians().tan() as f32;
        let hillside = steepness.max(1.0).sqrt() * slope * unit;
        let gullies = self.gullies.unwrap_or((0.6 - self.plateau).max(0.0));
        let gully_length = self.height * BROADEST_GULLY * (1.0 - 0.7 * gullies).powi(3);
        let creep = self.creep.unwrap_or(self.height * BROADEST_CREEP * (1.0 - gullies).powi(2));
        Grading {
            regime: Regime::Steady {
                creep: creep as f32 / cell,
                slackening: SLACKENING * (1.0 + self.plateau as f32),
            },
            floor: base.clone(),
            ceiling: base
                .clone()
                .combined(rate, |base, rate| if rate > 0.0 { f32::MAX } else { base }),
            hillside: rates()
                .combined(hardness, |rate, hardness| hillside * rate.sqrt() * hardness),
            river: rates().combined(hardness, |rate, hardness| river * rate * hardness),
            gully_area: (gully_length as f32 / cell).powi(2),
        }
    }

    /// The rise that is to be its `height`: the greatest, or that at the tableland's edge.
    fn top_of(&self, rise: &Raster, rate: &Raster) -> f32 {
        let rising = rise.values.iter().zip(&rate.values).filter(|(_, rate)| **rate > 0.0);
        let mut rises = Vec::from_iter(rising.map(|(rise, _)| *rise));
        let Some(last) = rises.len().checked_sub(1) else { return 1.0 };
        let place = ((1.0 - self.plateau) * last as f64) as usize;
        rises.select_nth_unstable_by(place, f32::total_cmp).1.max(1e-6)
    }
}

/// `ground` with cliffs in its hard beds and benches on its soft ones. The `base` round it stays where it is.
fn stepped(land: &Land, ground: Raster, base: &Raster, strata: &Strata) -> Raster {
    let beds = strata.beds();
    let through_beds =
        |own: &Raster| land.through(own.clone(), |at, height| beds.to_true(at, height));
    let misfit = through_beds(base).combined(base, |moved, base| moved - base);
    let stepped = through_beds(&ground);
    let rise = ground.combined(base, |top, base| top - base);
    let misfit = misfit
        .combined(&rise, |misfit, rise| misfit * rise.smoothstep(4.0 * misfit.abs() + 1e-6, 0.0));
    stepped.combined(&misfit, |top, misfit| top - misfit).combined(base, f32::max)
}

/// Radians by which the grids of the main valleys are turned, so that those do not run along the land's
/// own axes. A long strip has less room to turn in.
fn skew(land: &Land) -> f32 {
    let share = 2.0 * scatter::random(land.seed, I64Vec2::NEG_ONE) - 1.0;
    let squareness = land.extent.min_element() / land.extent.max_element();
    (SKEWS[0].lerp(SKEWS[1], share.abs()).copysign(share) * squareness) as f32
}

impl Step for Uplift {
    fn reach(&self) -> Reach {
        Reach::Terrain
    }

    fn reads_mask(&self) -> bool {
        true
    }

    fn run(&self, context: &mut StepContext<'_>) -> Result<(), Error> {
        let (strata, progress) = (context.fields.strata, &mut Progress::new(context.progress));
        let maps = self.raise(
            context.heights.whole()?,
            context.mask.as_deref(),
            strata.as_ref(),
            progress,
        )?;
        maps.write_to(context.fields);
        context.expose_beds();
        Ok(())
    }

    fn why_idle(&self) -> Option<&'static str> {
        Some("its mask is 0 everywhere, or the grid is under 12 samples across")
    }

    fn cost(&self) -> f32 {
        30.0
    }

    fn bytes_per_sample(&self) -> u64 {
        70
    }
}
