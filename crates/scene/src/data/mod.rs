//! `[[data]]`, `[viewshed]` and `[flood]`: values that are shown over the relief.

mod flood;
mod keys;
mod ramp;
mod values;
mod viewshed;

use std::convert::identity;
use std::path::Path;
use std::sync::Arc;

use glam::DVec2;
use tarnfall_cartography::{Label, LegendEntry, Symbol, Units};
use tarnfall_formats::{ReadOptions, read_heights};
use tarnfall_landscape::{DataLayer, Landscape};
use tarnfall_terrain::{ErosionMaps, Terrain};

pub use keys::*;

use crate::error::{Problem, Result};
use crate::place::Chart;
use crate::schema::values::{List, Number};
use crate::site::Site;
use ramp::Ramp;
use values::Values;

const MOST_LAYERS: usize = 8;
/// Degrees north, for land that does not say where it lies.
const USUAL_LATITUDE: f64 = 45.0;
const EQUINOX: f64 = 81.0;
/// Degrees. These are the classes of avalanche maps.
const SLOPE_BREAKS: [f64; 6] = [10.0, 20.0, 30.0, 35.0, 40.0, 45.0];

/// All the keys that [`DataLayers`] depend on.
#[derive(PartialEq)]
pub(crate) struct AnalysisKeys {
    pub data: Vec<DataKeys>,
    pub viewshed: Option<ViewshedKeys>,
    pub flood: Option<FloodKeys>,
    /// Of the year, if the sun has a date.
    pub day: Option<f64>,
    pub units: Units,
}

/// What they come to.
#[derive(Default)]
pub(crate) struct DataLayers {
    pub layers: Vec<Arc<DataLayer>>,
    pub legend: Vec<LegendEntry>,
    pub labels: Vec<Label>,
}

impl AnalysisKeys {
    pub fn is_empty(&self) -> bool {
        self.data.is_empty() && self.viewshed.is_none() && self.flood.is_none()
    }

    /// `terrain` has true heights, and the same centre as `chart` and `landscape`.
    pub fn layers(
        &self,
        terrain: &Terrain,
        landscape: &Landscape,
        site: &Site<'_>,
        chart: &Chart,
    ) -> Result<DataLayers> {
        if self.data.len() > MOST_LAYERS {
            return Err(Problem::key("data", format!("a scene may have {MOST_LAYERS}")));
        }
        let mut all = Vec::new();
        for (index, keys) in self.data.iter().enumerate() {
            all.push(self.layer(keys, &format!("data.{index}"), terrain, site, chart)?);
        }
        if let Some(keys) = &self.flood {
            let flood = keys.flood(terrain, landscape, chart, self.units)?;
            site.reporter.note(&format!("the flood covers {:.2} km² of land", flood.area / 1e6));
            all.push((flood.layer, flood.legend));
        }
        let mut labels = Vec::new();
        if let Some(keys) = &self.viewshed {
            all.push(keys.layer(terrain, chart)?);
            labels.push(Label::new("Viewpoint", keys.position(chart)?, Label::USUAL_SIZE));
        }
        let (layers, legend) =
            all.into_iter().map(|(layer, legend)| (Arc::new(layer), legend)).unzip();
        Ok(DataLayers { layers, legend, labels })
    }

    /// `table` is the key of `keys`.
    pub fn layer(
        &self,
        keys: &DataKeys,
        table: &str,
        terrain: &Terrain,
        site: &Site<'_>,
        chart: &Chart,
    ) -> Result<(DataLayer, LegendEntry)> {
        let north = chart.north_at(DVec2::ZERO);
        let (values, usual) = match (&keys.file, keys.kind) {
            (Some(name), None) => {
                let read = |path: &Path| {
                    Ok(Arc::new(read_heights(path, &ReadOptions::default(), &|_| {})?))
                };
                let raster = site.origin.remembered("data", name, (), read)?;
                let values = Values::of_raster(&raster, chart);
                let values =
                    values.map_err(|problem| Problem::key(&format!("{table}.file"), problem))?;
                let usual = DataKeys {
                    name: Some(name.title()),
                    unit: raster.unit_name.clone(),
                    ..DataKeys::default()
                };
                (values, usual)
            }
            (None, Some(kind)) => {
                let latitude =
                    chart.degrees_at(DVec2::ZERO).map_or(USUAL_LATITUDE, |degrees| degrees.lat.0);
                let field = |of: fn(&ErosionMaps) -> &[f32], shown: fn(f32) -> f32| {
                    let maps = (site.erosion_maps)()?;
                    Values::of_field(maps.grid(), of(&maps), shown)
                };
                let values = match kind {
                    DataKind::Height => Values::height(terrain),
                    DataKind::Flow => field(ErosionMaps::flow, f32::log10)?,
                    DataKind::Sediment => field(ErosionMaps::sediment, identity)?,
                    DataKind::Scree => field(ErosionMaps::scree, identity)?,
                    DataKind::Ice => field(ErosionMaps::ice, identity)?,
                    DataKind::Hardness => field(ErosionMaps::hardness, identity)?,
                    DataKind::Slope => Values::slope(terrain),
                    DataKind::Aspect => Values::aspect(terrain, north),
                    DataKind::Sun => {
                        Values::sun_hours(terrain, latitude, self.day.unwrap_or(EQUINOX), north)
                    }
                };
                (values, kind.usual_keys())
            }
            _ => return Err(Problem::key(table, "give one of `file` and `kind`")),
        };
        let shown = values.on_terrain(chart.grid);
        if shown.is_empty() && keys.file.is_some() {
            return Err(Problem::key(&format!("{table}.file"), "it has no values on the terrain"));
        }
        let is_own_scale = keys.range.is_some() || keys.classes.is_some();
        let keys = DataKeys {
            ramp: keys.ramp.clone().or(usual.ramp),
            range: keys.range.or(usual.range),
            classes: if is_own_scale { keys.classes.clone() } else { usual.classes },
            name: keys.name.clone().or(usual.name),
            unit: keys.unit.clone().or(usual.unit),
            ..keys.clone()
        };
        let ramp = Ramp::of(&keys, table, &shown)?;
        let is_cyclic = keys.kind == Some(DataKind::Aspect) && keys.range == usual.range;
        let symbol = match ramp.symbol() {
            Symbol::Ramp { colors, .. } if is_cyclic && keys.classes.is_none() => {
                let ticks = (0..5_u8).map(|step| {
                    (f32::from(step) / 4.0, ["N", "E", "S", "W"][usize::from(step % 4)].into())
                });
                Symbol::Ramp { colors, ticks: ticks.collect() }
            }
            other => other,
        };
        let words = [keys.name, keys.unit].into_iter().flatten().filter(|word| !word.is_empty());
        let legend = LegendEntry { symbol, name: Vec::from_iter(words).join(", ") };
        let layer = DataLayer {
            values: values.map.mapped(|value| ramp.place_of(value)),
            to_sample: values.to_sample,
            colors: ramp.colors,
            is_cyclic,
            covers_water: keys.file.is_some(),
        };
        Ok((layer, legend))
    }
}

impl DataKind {
    fn usual_keys(self) -> DataKeys {
        let (name, unit, ramp) = match self {
            Self::Slope => ("Slope", "degrees", DataRampName::Heat),
            Self::Aspect => ("Aspect", "", DataRampName::Wheel),
            Self::Sun => ("Direct sun", "hours", DataRampName::Inferno),
            Self::Height => ("Height", "m", DataRampName::Viridis),
            Self::Flow => ("Catchment", "log₁₀ m²", DataRampName::Blues),
            Self::Sediment => ("Sediment", "m", DataRampName::Greens),
            Self::Scree => ("Scree", "m", DataRampName::Reds),
            Self::Ice => ("Ice", "m", DataRampName::Blues),
            Self::Hardness => ("Hardness", "", DataRampName::Cividis),
        };
        DataKeys {
            name: Some(name.into()),
            unit: Some(unit.into()),
            ramp: Some(DataRampKey::Named(ramp)),
            range: (self == Self::Aspect).then(|| List([0.0, 360.0].map(Number::nearest))),
            classes: (self == Self::Slope)
                .then(|| ClassesKey::Breaks(SLOPE_BREAKS.map(Number::nearest).into())),
            ..DataKeys::default()
        }
    }
}
