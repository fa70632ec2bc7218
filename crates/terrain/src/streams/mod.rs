//! The whole river network of a land, found from the way that water runs over it.

mod beds;
mod lines;

use std::sync::Arc;

use crate::erosion::{Land, Purpose, ponds};
use crate::error::{Error, require, require_length, require_offset};
use crate::hydrology::{Flood, Network};
use crate::{Basin, Fields, Heightfield, Reach, Step, StepContext, Surface};

/// Each is drawn by itself.
const MOST_STREAMS: usize = 20_000;
/// By default there is a stream wherever this share of the land drains, or so many samples if that is more.
const USUAL_CATCHMENT: (f64, f64) = (1.0 / 250.0, 200.0);
/// Metres across a stream that drains a square kilometre, in a wet climate.
const WIDTH_AT_A_KILOMETRE: f64 = 3.0;
/// Metres. A narrower one would not be seen.
const LEAST_USUAL_WIDTH: f64 = 2.0;
/// As a share of the relief: the swells that give level ground a lie.
const SWELL: f32 = 1e-4;

/// A stream wherever enough ground drains, each as wide as its catchment asks.
///
/// Large hollows fill and spill, as [`Fields::ponds`], and small ones are cut through. Under a
/// [mask](crate::Masked), only the rain that falls there counts.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Streams {
    /// Square metres that drain to each source. By default a 250th of the land.
    pub catchment: Option<f64>,
    /// Square metres that a stream must drain to hold water. Smaller ones are dry beds.
    pub wet_catchment: f64,
    /// Metres across each at its source. They widen with the root of the area. By default they are as
    /// wide as in a wet climate, and at least 2 m.
    pub width: Option<f64>,
    /// From 0 to 1, and 0.7 by default: how far they wind on plains.
    pub meander: f64,
    /// The height in metres of the sea, where they end.
    pub water_level: Option<f64>,
    /// Chooses their bends and bars.
    pub seed: u64,
}

impl Default for Streams {
    fn default() -> Self {
        Self {
            catchment: None,
            wet_catchment: 0.0,
            width: None,
            meander: 0.7,
            water_level: None,
            seed: 0,
        }
    }
}

/// What all the streams of one land share. Lengths are metres.
struct Setting<'a> {
    streams: &'a Streams,
    /// The longer side of a cell.
    cell: f64,
    /// −∞ without one.
    sea: f64,
    lakes: &'a [Basin],
    /// Times the root of the square metres drained.
    width_factor: f64,
    least_width: f64,
}

impl Setting<'_> {
    /// Of a stream that drains so many square metres.
    fn width_for(&self, area: f64) -> f64 {
        self.least_width.hypot(self.width_factor * area.sqrt())
    }
}

impl Streams {
    /// Cuts their beds in `field`, and adds them and their lakes to `fields`.
    pub fn apply(&self, field: &mut Heightfield, fields: &mut Fields) -> Result<(), Error> {
        self.lay(field, fields, None)
    }

    fn check(&self) -> Result<(), Error> {
        require(self.catchment.is_none_or(|area| area > 0.0), "catchment", "over 0")?;
        require(self.wet_catchment >= 0.0, "wet_catchment", "0 or more")?;
        require((0.0..=1.0).contains(&self.meander), "meander", "from 0 to 1")?;
        self.width.map_or(Ok(()), |metres| require_length(metres, "width"))?;
        self.water_level.map_or(Ok(()), |metres| require_offset(metres, "water_level"))
    }

    fn lay(
        &self,
        field: &mut Heightfield,
        fields: &mut Fields,
        rain: Option<Vec<f32>>,
    ) -> Result<(), Error> {
        self.check()?;
        let (grid, (land, mut ground)) =
            (field.grid(), Land::of(field, self.seed, self.water_level)?);
        if !land.has_room() {
            return Ok(());
        }
        let is_outlet = Vec::from_iter(
            ground
                .values
                .iter()
                .zip(field.heights())
                .map(|(&own, metres)| own <= land.sea || metres.is_nan()),
        );
        let mut lakes =
            Vec::from_iter(fields.lakes.iter().flatten().map(|lake| Basin::clone(lake)));
        let named = lakes.len();
        lakes.extend(fields.ponds.iter().filter_map(|pond| pond.fill(field).ok()));
        let found = ponds(field, &land, &ground, &Flood::new(&ground, |at| is_outlet[at]), &lakes);
        lakes.extend(found);

        ground.combine(&land.noise(land.size, Purpose::Meanders, 24.0, 3)?, |height, noise| {
            height + SWELL * noise
        });
        let flood = Flood::new(&ground, |at| is_outlet[at]);
        flood.breach(&mut ground);
        let network = Network::new(&ground, &flood, land.spacing(land.size));
        drop((flood, ground, is_outlet));
        let cell_area = grid.cell_size().element_product();
        let mut cells = rain.unwrap_or_else(|| vec![1.0; grid.sample_count()]);
        network.accumulate(&mut cells);

        let usual =
            (USUAL_CATCHMENT.0 * grid.sample_count() as f64).max(USUAL_CATCHMENT.1) * cell_area;
        let catchment = self.catchment.unwrap_or(usual).max(cell_area);
        let branches = network.branches(&cells, |at| f64::from(cells[at]) * cell_area >= catchment);
        require(
            branches.len() <= MOST_STREAMS,
            "catchment",
            "large enough to give at most 20,000 streams",
        )?;
        let (width_factor, least_width) = match self.width {
            Some(width) => (width / catchment.sqrt(), 0.0),
            None => (WIDTH_AT_A_KILOMETRE / 1000.0, LEAST_USUAL_WIDTH),
        };
        let widest = width_factor * (grid.sample_count() as f64 * cell_area).sqrt();
        require(
            self.width.is_none() || widest <= grid.extent().max_element() / 2.0,
            "width",
            "small enough for the largest river to fit the land",
        )?;
        let setting = Setting {
            streams: self,
            cell: grid.cell_size().max_element(),
            sea: self.water_level.unwrap_or(f64::NEG_INFINITY),
            lakes: &lakes,
            width_factor,
            least_width,
        };
        let lines = lines::lines(&setting, field, &branches, &cells);
        fields.rivers.extend(beds::cut(&setting, field, &lines).into_iter().map(Arc::new));
        fields.ponds = lakes[named..].iter().map(Basin::lake).collect();
        Ok(())
    }
}

impl Step for Streams {
    fn reach(&self) -> Reach {
        Reach::Terrain
    }

    fn reads_mask(&self) -> bool {
        true
    }

    fn run(&self, context: &mut StepContext<'_>) -> Result<(), Error> {
        self.lay(context.heights.whole()?, context.fields, context.mask.take())
    }

    fn why_idle(&self) -> Option<&'static str> {
        Some("no place drains so much dry land; lower `catchment`")
    }

    fn cost(&self) -> f32 {
        10.0
    }

    fn bytes_per_sample(&self) -> u64 {
        40
    }
}
