//! The land that ice ages leave.
//!
//! Lengths here are shares of the land's relief, so a low range gets small glaciers of the same shapes.

mod ages;
mod flow;
mod gorges;
mod imprint;
mod rock;
mod wear;

use std::ops::ControlFlow;

use glam::{FloatExt, USizeVec2};

use crate::erosion::{Land, Progress, ponds};
use crate::error::{Error, require, require_offset};
use crate::hydrology::Flood;
use crate::raster::Raster;
use crate::{Basin, Field, Fields, Heightfield, Reach, Step, StepContext, Surface};
use flow::Ice;
use imprint::Imprint;

/// As shares of the relief: the cell of the grid on which ice flows, and the largest on which it leaves a mark.
const CELLS: [f64; 2] = [0.029, 0.6];
/// Ice has at least so many cells across a steep, small land.
const LEAST_CELLS: f64 = 48.0;
/// A grid with more samples is at least halved for the ice, however large its cells are.
const MOST_WHOLE_SAMPLES: usize = 600 * 600;
/// Ice thinner than the first is only snow, and from the second it is all glacier.
const SNOW: [f32; 2] = [0.004, 0.012];
/// The usual snow line, as a share of the way up the land.
const SNOW_LINE: f64 = 0.3;

/// Lets ice flow down the valleys, and takes it away again. That leaves U-shaped troughs, cirques with
/// tarns, arêtes, hanging valleys and moraines. A trough that is cut below the sea is a fjord.
///
/// It writes [`Field::ICE`] and its flow, and adds to [`Fields::ponds`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Glacier {
    /// Metres above which ice gathers. By default it is 30% of the way up the land.
    pub snow_line: Option<f64>,
    /// Multiplies the depth of troughs: 0 to 4, and 1 by default. Under 1, rivers shape the valleys
    /// as much as ice does.
    pub strength: f64,
    /// The height of the sea in metres, if there is one.
    pub water_level: Option<f64>,
    /// Chooses where troughs have basins and steps.
    pub seed: u64,
}

impl Default for Glacier {
    fn default() -> Self {
        Self { snow_line: None, strength: 1.0, water_level: None, seed: 0 }
    }
}

/// A [`Glacier`]'s keys, in the land's units.
#[derive(Clone, Copy)]
struct Glaciation {
    snow_line: f32,
    strength: f32,
}

impl Glaciation {
    /// The share of their usual size that all forms but troughs and basins have.
    fn vigour(self) -> f32 {
        (2.0 * self.strength).min(1.0)
    }
}

impl Glacier {
    /// Shapes `field`, and leaves the ice and the lakes in `fields`.
    pub fn apply(&self, field: &mut Heightfield, fields: &mut Fields) -> Result<(), Error> {
        self.glaciate(field, fields, &mut Progress::new(&mut |_| ControlFlow::Continue(())))
    }

    fn glaciate(
        &self,
        field: &mut Heightfield,
        fields: &mut Fields,
        progress: &mut Progress,
    ) -> Result<(), Error> {
        require((0.0..=4.0).contains(&self.strength), "strength", "from 0 to 4")?;
        self.snow_line.map_or(Ok(()), |metres| require_offset(metres, "snow_line"))?;
        let (land, original) = Land::of(field, self.seed, None)?;
        let snow_line =
            land.height_of(self.snow_line.unwrap_or(land.lowest + SNOW_LINE * land.relief));
        let coarse = Land { size: ice_grid(&land), ..land };
        let is_too_low = field.grid().cell_size().max_element() > CELLS[1] * land.relief;
        if !coarse.has_room() || is_too_low || snow_line >= 2.0 || self.strength == 0.0 {
            return Ok(());
        }
        let glaciation = Glaciation { snow_line, strength: self.strength as f32 };
        let ground = original.resampled(coarse.size);
        let glaciated = ages::run(&coarse, &ground, glaciation, &mut progress.until(0.8))?;
        if glaciated.ice.thickness.values.iter().all(|&thickness| thickness < SNOW[0]) {
            return Ok(());
        }
        let worn =
            Imprint::new(coarse, glaciation, &ground, &glaciated)?.laid_on(&land, &original)?;
        progress.reach(0.9)?;
        land.write_changes(field, &original, &worn, None);
        drop((original, worn));
        self.settle_hollows(field, fields)?;
        [Field::FLOW, Field::SEDIMENT, Field::SCREE]
            .into_iter()
            .for_each(|stale| fields.remove(stale));
        write_ice(&land, &glaciated.ice, fields);
        Ok(())
    }

    /// The largest hold lakes. The rest have silted up into meadows.
    fn settle_hollows(&self, field: &mut Heightfield, fields: &mut Fields) -> Result<(), Error> {
        let (land, ground) = Land::of(field, self.seed, self.water_level)?;
        let flood = Flood::new(&ground, |at| ground.values[at] <= land.sea);
        let lakes = ponds(field, &land, &ground, &flood, &[]);
        let mut silted = ground.clone();
        flood.silt(
            &mut silted,
            1.0,
            &Raster::filled(land.size, 0.005 * land.unit_slope(land.size)),
        );
        silted.change_rows(&|row, heights| {
            for (column, (height, &old)) in heights.iter_mut().zip(ground.row(row)).enumerate() {
                if *height != old
                    && lakes.iter().any(|lake| lake.is_near(land.position_of(column, row)))
                {
                    *height = old;
                }
            }
        });
        land.write_changes(field, &ground, &silted, None);
        fields.ponds = lakes.iter().map(Basin::lake).collect();
        Ok(())
    }
}

/// The size of the grid on which the ice of `land` flows.
fn ice_grid(land: &Land) -> USizeVec2 {
    let cell = (CELLS[0] * land.relief).min(land.extent.min_element() / LEAST_CELLS);
    let is_large = land.size.element_product() > MOST_WHOLE_SAMPLES;
    let most = if is_large { land.size / 2 } else { land.size - 1 };
    (land.extent / cell).round().as_usizevec2().min(most) + 1
}

fn write_ice(land: &Land, ice: &Ice, fields: &mut Fields) {
    let thickness = ice.thickness.resized(land.size);
    let is_glacier = |thickness: f32| thickness.smoothstep(SNOW[0], SNOW[1]);
    for (field, flux) in [Field::ICE_FLOW_X, Field::ICE_FLOW_Z].into_iter().zip(ice.flux()) {
        let speed = ice.speed(flux).resized(land.size);
        fields
            .insert(field, speed.combined(&thickness, |speed, own| speed * is_glacier(own)).values);
    }
    let metres = thickness.mapped(|own| land.relief as f32 * own.max(0.0) * is_glacier(own));
    fields.insert(Field::ICE, metres.values);
}

impl Step for Glacier {
    fn reach(&self) -> Reach {
        Reach::Terrain
    }

    fn run(&self, context: &mut StepContext<'_>) -> Result<(), Error> {
        let progress = &mut Progress::new(context.progress);
        self.glaciate(context.heights.whole()?, context.fields, progress)?;
        context.expose_beds();
        Ok(())
    }

    fn why_idle(&self) -> Option<&'static str> {
        Some("the land is too low, or too little of it is above `snow_line`, to feed a glacier")
    }

    fn cost(&self) -> f32 {
        60.0
    }

    fn bytes_per_sample(&self) -> u64 {
        60
    }
}
