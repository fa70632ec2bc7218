//! `[viewshed]`: the ground that is seen from a place.

use glam::{DVec2, UVec2};
use tarnfall_cartography::{LegendEntry, Symbol};
use tarnfall_landscape::{Camera, DataLayer};
use tarnfall_terrain::{HeightRows, Map, Observer, SampleSet, Surface, Terrain, Window, viewshed};

use super::keys::ViewshedKeys;
use super::values::{MOST_CELLS, Values};
use crate::error::{Problem, Result};
use crate::place::Chart;

const EYE_HEIGHT: f64 = 1.7;
const COLOR: [u8; 4] = [255, 140, 20, 255];
const OPACITY: u8 = 190;

impl ViewshedKeys {
    /// The samples of `ground` that are seen.
    pub(crate) fn seen(&self, ground: &impl HeightRows, chart: &Chart) -> Result<SampleSet> {
        let refusal = |why: &str| Problem::key("viewshed.from", why);
        let sample = ground.grid().sample_at(self.position(chart)?).round().as_ivec2();
        let observer = |sample: UVec2| Observer {
            sample,
            height: self.height.map_or(EYE_HEIGHT, f64::from),
            curvature: Camera::EARTH_CURVATURE,
        };
        let seen =
            UVec2::try_from(sample).ok().and_then(|sample| viewshed(ground, observer(sample)));
        seen.ok_or_else(|| refusal("there is no ground there to stand on"))
    }

    /// From the terrain's centre.
    pub(crate) fn position(&self, chart: &Chart) -> Result<DVec2> {
        chart.locate(self.from).map_err(|why| Problem::key("viewshed.from", why))
    }

    pub(super) fn layer(
        &self,
        terrain: &Terrain,
        chart: &Chart,
    ) -> Result<(DataLayer, LegendEntry)> {
        let seen = self.seen(terrain, chart)?;
        let window = Window::overview(terrain.grid().cells(), MOST_CELLS);
        let value =
            |index: u32| {
                f32::from(seen.contains(
                    UVec2::new(index % window.size.x, index / window.size.x) << window.level,
                ))
            };
        let values = Map::new(window, (0..window.size.element_product()).map(value).collect())?;
        let Values { map: values, to_sample } = Values::on_grid(terrain.grid(), values);
        let [red, green, blue, _] = self.color.map_or(COLOR, |color| color.bytes());
        let color = [red, green, blue, OPACITY];
        let layer = DataLayer {
            values,
            to_sample,
            colors: vec![[0; 4], color],
            is_cyclic: false,
            covers_water: true,
        };
        Ok((layer, LegendEntry { symbol: Symbol::Swatch(color), name: "In sight".into() }))
    }
}
