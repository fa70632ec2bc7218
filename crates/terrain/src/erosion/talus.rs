//! Rubble that lies against cliffs.

use glam::FloatExt;

use super::land::{Land, Purpose};
use super::maps::in_metres;
use crate::error::{Error, require};
use crate::raster::Raster;
use crate::rows::for_each_row;
use crate::{Field, Heightfield, Reach, Step, StepContext, Strata};

/// Ground is a cliff where it is this many times as steep as rubble can lie.
const CLIFF: f32 = 1.4;

/// Lays aprons and cones of rubble at the foot of every cliff. With [`Strata`], soft beds first
/// crumble back under the hard ones.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Talus {
    /// Degrees at which rubble comes to rest: 5 to 85, and 33 by default.
    pub angle: f64,
    /// About the share of a cliff's height that is buried: 0 to 1, and 0.4 by default.
    pub cover: f64,
    /// Chooses where the cones stand highest.
    pub seed: u64,
}

impl Default for Talus {
    fn default() -> Self {
        Self { angle: 33.0, cover: 0.4, seed: 0 }
    }
}

impl Talus {
    /// Gives the metres of rubble on each sample.
    pub fn apply(
        &self,
        field: &mut Heightfield,
        strata: Option<&Strata>,
    ) -> Result<Vec<f32>, Error> {
        require((5.0..=85.0).contains(&self.angle), "angle", "from 5° to 85°")?;
        require((0.0..=1.0).contains(&self.cover), "cover", "from 0 to 1")?;
        if let Some(strata) = strata {
            self.crumble(field, strata)?;
        }
        let (land, mut ground) = Land::of(field, self.seed, None)?;
        let rubble = self.heap(&land, &mut ground, 0.0)?;
        let rubble = in_metres(rubble, land.relief, field);
        for_each_row(field.rows_mut(), &|row, heights| {
            let rubble = &rubble[row * heights.len()..];
            heights.iter_mut().zip(rubble).for_each(|(height, rubble)| *height += rubble);
        });
        Ok(rubble)
    }

    /// Buries the feet of the cliffs of `ground`, and gives the thickness. Ground that rises by less than
    /// `least_cliff` over a cell is no cliff.
    pub(super) fn heap(
        &self,
        land: &Land,
        ground: &mut Raster,
        least_cliff: f32,
    ) -> Result<Raster, Error> {
        let (size, spacing) = (ground.size, land.spacing(ground.size));
        let repose = self.angle.to_radians().tan() as f32 * land.unit_slope(size);
        let foot = ground.clone().worn_to(least_cliff.max(CLIFF * repose), spacing);
        let cliffs = foot.combined(ground, |foot, top| top - foot);
        // Rubble rolls on down any slope that is too steep to hold it.
        let foot = ground.clone().worn_to(repose, spacing);
        // Cones lie about as far apart as the cliffs are high.
        let apart = (0.7 * super::land::hillside_slope(&cliffs) / repose).clamp(6.0, 1e4);
        let cover = self.cover as f32;
        let apexes = (land.noise(size, Purpose::Cones, apart.into(), 4)?)
            .combined(&cliffs, |noise, cliff| cliff * (cover * (1.0 + 1.3 * noise)).clamp(0.0, 1.0))
            .combined(&foot, |rubble, foot| if rubble > 0.0 { foot + rubble } else { 0.0 });
        let sea = land.sea;
        let rubble = (apexes.heaped_to(repose, spacing))
            .combined(ground, |apron, rock| if rock > sea { apron - rock } else { -repose })
            // The largest stones roll furthest, so an apron flattens at its toe.
            .mapped(|depth| depth.max(0.0) * depth.smoothstep(-repose, repose));
        ground.combine(&rubble, |rock, rubble| rock + rubble);
        Ok(rubble)
    }

    /// Wears each slope back to the steepest that its beds can hold.
    fn crumble(&self, field: &mut Heightfield, strata: &Strata) -> Result<(), Error> {
        let (beds, mut even) = (strata.beds(), field.clone());
        even.reshape(|position, height| beds.to_even(position, height));
        let (land, ground) = Land::of(&even, self.seed, None)?;
        let slope = 2.0 * self.angle.to_radians().tan() as f32 * land.unit_slope(land.size);
        let worn = ground.clone().worn_to(slope, land.spacing(land.size));
        land.write_changes(field, &ground, &worn, Some(&beds));
        Ok(())
    }
}

impl Step for Talus {
    fn reach(&self) -> Reach {
        Reach::Terrain
    }

    fn run(&self, context: &mut StepContext<'_>) -> Result<(), Error> {
        let mut rubble = self.apply(context.heights.whole()?, context.fields.strata.as_ref())?;
        let earlier = context.fields.get(Field::SCREE).into_iter().flat_map(|own| own.iter());
        rubble.iter_mut().zip(earlier).for_each(|(rubble, earlier)| *rubble += earlier);
        context.fields.insert(Field::SCREE, rubble);
        context.expose_beds();
        Ok(())
    }

    fn why_idle(&self) -> Option<&'static str> {
        Some("there is no cliff for rubble to fall from; lower `angle`")
    }

    fn cost(&self) -> f32 {
        4.0
    }

    fn bytes_per_sample(&self) -> u64 {
        24
    }
}
