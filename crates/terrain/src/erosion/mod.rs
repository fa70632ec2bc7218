//! Hydraulic and thermal erosion.
//!
//! Streams cut valleys on a pyramid of grids, coarse to fine, so that each level adds tributaries
//! to the last. Rivers then lay their load as flood plains and fans, and cliffs crumble to scree.
//!
//! Work on several cores is always sample by sample, sums run in a fixed order, and the heights
//! see only correctly rounded operations. So every thread count gives the same bits.

mod alluvium;
mod basins;
mod drainage;
mod flood;
mod land;
mod maps;
mod progress;
mod raster;
mod scree;
mod slide;
mod streams;
mod valleys;

use std::ops::ControlFlow;

use crate::error::{Error, require, require_length, require_offset};
use crate::rows::for_each_row;
use crate::{Heightfield, Reach, Step, StepContext};
use drainage::Drainage;
use land::{Land, Stream};
pub use maps::ErosionMaps;
use progress::Progress;
use raster::Raster;

/// Wears the ground into branching valleys, sharp ridges, flood plains, fans and scree.
///
/// Its depth follows the slopes it finds, so the same settings suit any cell size and relief.
/// Water leaves by the grid's edge and at the base level. Shallow hollows silt up and deep basins
/// stay. It takes about 60 bytes a sample while it runs.
#[derive(Debug, Clone, Copy, PartialEq)]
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
}

/// A grid with fewer samples than this on a side has no room for a valley.
const LEAST_SIDE: usize = 12;
/// The depth of hollow that the last filling levels, as a share of the relief.
const SHALLOW: f32 = 0.03;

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
        self.check()?;
        let mut progress = Progress::new(&mut report);
        let (land, original) = Land::of(field, self)?;
        let erodes =
            self.strength > 0.0 && land.has_relief && land.size.min_element() >= LEAST_SIDE;
        let Worn { mut ground, silt, scree } = if erodes {
            self.wear_round_basins(&land, &original, &mut progress)?
        } else {
            let nothing = Raster::filled(land.size, 0.0);
            Worn { ground: original.clone(), silt: nothing.clone(), scree: nothing }
        };

        let worn = ground.clone();
        let tilt = land.noise(land.size, Stream::Meanders, 12.0, 2)?;
        let gentle = 0.002 * land.unit_slope(land.size);
        let tilt = tilt.mapped(|noise| (1.0 + 1.5 * noise).max(0.1) * gentle.min(1e-3));
        let has_basins = flood::fill_hollows(&mut ground, land.sea, SHALLOW, &tilt);
        progress.reach(0.96)?;
        let mut drainage = Drainage::new(land.size, land.spacing(land.size));
        // A deep basin stays in the ground, but water fills it and runs on.
        let mut brimming = has_basins.then(|| ground.clone());
        brimming
            .iter_mut()
            .for_each(|it| _ = flood::fill_hollows(it, land.sea, f32::INFINITY, &tilt));
        drainage.route(brimming.as_ref().unwrap_or(&ground));
        progress.reach(1.0)?;

        let maps = ErosionMaps::new(field, land.relief, drainage.area, silt, scree);
        if erodes {
            let vigour = land.vigour;
            let ground =
                ground.combined(&worn, |filled, worn| filled - (filled - worn) * (1.0 - vigour));
            self.add_change(field, &ground.combined(&original, |new, old| new - old), land.relief);
        }
        Ok(maps)
    }

    fn check(&self) -> Result<(), Error> {
        require((0.0..=4.0).contains(&self.strength), "strength", "from 0 to 4")?;
        require((0.0..=4.0).contains(&self.sediment), "sediment", "from 0 to 4")?;
        require((5.0..=85.0).contains(&self.talus_angle), "talus_angle", "from 5° to 85°")?;
        self.valley_spacing.map_or(Ok(()), |metres| require_length(metres, "valley_spacing"))?;
        self.base_level.map_or(Ok(()), |metres| require_offset(metres, "base_level"))
    }

    fn wear_round_basins(
        &self,
        land: &Land,
        original: &Raster,
        progress: &mut Progress,
    ) -> Result<Worn, Error> {
        let spacing = self.spacing(land.extent.max_element());
        let mut worn = self.wear(land, original, spacing, progress)?;
        if let Some(lost) = basins::Lost::find(land, original, &worn.ground) {
            let land = Land { most_silted: 0.2 * lost.depth, ..*land };
            let fine = self.wear(
                &land,
                original,
                spacing.min(0.4 * lost.radius),
                &mut progress.until(0.95),
            )?;
            lost.restore_ground(&mut worn.ground, &fine.ground);
            lost.restore(&mut worn.silt, fine.silt);
            lost.restore(&mut worn.scree, fine.scree);
        }
        Ok(worn)
    }

    fn wear(
        &self,
        land: &Land,
        original: &Raster,
        spacing: f64,
        progress: &mut Progress,
    ) -> Result<Worn, Error> {
        let mut ground = valleys::cut(land, original, spacing, &mut progress.until(0.7))?;
        scree::roughen(land, &mut ground)?;
        let load = self.sediment as f32 * land.vigour;
        let silt = alluvium::lay(land, &mut ground, load, &mut progress.until(0.82))?;
        let repose = self.talus_angle.to_radians().tan() as f32;
        let scree = scree::shed(land, &mut ground, repose);
        land.keep_shore(&mut ground, original);
        progress.reach(0.9)?;
        Ok(Worn { ground, silt, scree })
    }

    fn add_change(&self, field: &mut Heightfield, change: &Raster, relief: f64) {
        let base = self.base_level.unwrap_or(f64::MIN);
        let lowest = (base as f32).next_up();
        for_each_row(field.rows_mut(), &|row, heights| {
            for (height, &change) in heights.iter_mut().zip(change.row(row)) {
                if f64::from(*height) > base {
                    let changed = (f64::from(*height) + f64::from(change) * relief) as f32;
                    *height = changed.clamp(lowest.min(*height), f32::MAX);
                }
            }
        });
    }
}

impl Step for Erosion {
    fn reach(&self) -> Reach {
        Reach::Terrain
    }

    fn run(&self, context: &mut StepContext<'_>) -> Result<(), Error> {
        let maps = self.apply_with_progress(context.heights.whole()?, &mut *context.progress)?;
        maps.write_to(context.fields);
        Ok(())
    }

    fn cost(&self) -> f32 {
        30.0
    }

    fn bytes_per_sample(&self) -> u64 {
        60
    }
}

/// The eroded ground, and the thickness of what lies loose on it.
struct Worn {
    ground: Raster,
    silt: Raster,
    scree: Raster,
}
