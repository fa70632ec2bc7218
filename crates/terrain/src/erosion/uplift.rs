//! A range that rises while rivers cut it.

use std::ops::ControlFlow;

use glam::{FloatExt, USizeVec2};

use super::alluvium::Supply;
use super::land::Land;
use super::progress::Progress;
use super::setting::{Setting, uneven};
use super::{ErosionMaps, alluvium, range, tableland};
use crate::error::{Error, require, require_length};
use crate::hydrology::Flood;
use crate::raster::Raster;
use crate::{Grid, Heightfield, Reach, Step, StepContext, Strata, Surface};

/// As a share of its height: the side of the ground that drains to a gully's head, with the fewest gullies.
const BROADEST_GULLY: f64 = 0.25;
/// As a share of its height: the usual `creep`, with the fewest gullies.
const BROADEST_CREEP: f64 = 0.03;
/// From a range's foot to its top, as a share of its hillsides' slope. Its valleys are gentler.
const MEAN_SLOPE: f32 = 0.7;
/// The share of their depth by which hollows silt up. Most are only gorges that a coarse grid has pinched shut.
const SILTED: f32 = 0.15;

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
    /// From 0, the default, to 0.9: how much is left as tableland between canyons. Above 0 it has a cap
    /// of hard rock, and `height` and `slope` are those of that cap's cliffs. Its hills are up to twice as high.
    pub plateau: f64,
    /// From 0, broad plain faces, to 1, finely furrowed. By default it is 0.6.
    pub gullies: f64,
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
            gullies: 0.6,
            creep: None,
            joints: 0.0,
            sediment: 1.0,
        }
    }

    /// Raises it on all of `field`. No-data stays no-data.
    pub fn apply(&self, field: &mut Heightfield) -> Result<ErosionMaps, Error> {
        self.raise(field, None, None, &mut Progress::new(&mut |_| ControlFlow::Continue(())))
    }

    /// Metres across the ground that drains to a gully's head.
    pub(super) fn gully_length(&self) -> f64 {
        self.height * BROADEST_GULLY * (1.0 - 0.7 * self.gullies).powi(3)
    }

    /// Its `creep`, or the usual one, in metres.
    pub(super) fn creep_length(&self) -> f64 {
        self.creep.unwrap_or(self.height * BROADEST_CREEP * (1.0 - self.gullies).powi(2))
    }

    fn check(&self) -> Result<(), Error> {
        require_length(self.height, "height")?;
        require((5.0..=70.0).contains(&self.slope), "slope", "from 5° to 70°")?;
        require((0.0..=0.9).contains(&self.plateau), "plateau", "from 0 to 0.9")?;
        require((0.0..=1.0).contains(&self.gullies), "gullies", "from 0 to 1")?;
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
        let is_tableland = self.plateau > 0.0;
        // A tableland rises in one piece.
        let deformation = if is_tableland { 0.0 } else { 1.0 };
        let setting =
            Setting { base: land.heights_of(field), rate: uneven(&land, rate, deformation)? };
        let raise = if is_tableland { tableland::raise } else { range::raise };
        let mut ground = raise(self, &land, &setting, &mut progress.until(0.75))?;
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
