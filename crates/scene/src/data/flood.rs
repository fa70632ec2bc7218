//! `[flood]`: the land that rising water would cover.

use glam::{IVec2, UVec2, Vec3Swizzles};
use rayon::prelude::*;
use tarnfall_cartography::{LegendEntry, Units, number, round_step};
use tarnfall_landscape::{DataLayer, Landscape};
use tarnfall_terrain::{Map, Surface, Survey, Terrain, Window, flooded};

use super::keys::FloodKeys;
use super::ramp::Ramp;
use super::values::{MOST_CELLS, Values};
use crate::error::{Problem, Result};
use crate::place::Chart;

/// From the shallowest. They are violet, so that no depth can be taken for today's water.
const DEPTHS: [[u8; 4]; 5] = [
    [190, 178, 235, 235],
    [158, 138, 218, 240],
    [124, 98, 198, 245],
    [92, 62, 168, 250],
    [60, 32, 122, 255],
];

pub struct Flood {
    pub layer: DataLayer,
    pub legend: LegendEntry,
    /// Square metres of land that it covers.
    pub area: f64,
}

impl FloodKeys {
    /// `terrain` has true heights, and `landscape` today's water.
    pub(super) fn flood(
        &self,
        terrain: &Terrain,
        landscape: &Landscape,
        chart: &Chart,
        units: Units,
    ) -> Result<Flood> {
        let (grid, level, factor) =
            (terrain.grid(), self.level.0, landscape.terrain.exaggeration());
        let is_wet = |sample: UVec2, height: f32| {
            let water = landscape.water_level_at(grid.point_of(sample, height).xz());
            water.is_some_and(|water| f64::from(height) <= water / factor)
        };
        let reached = flooded(terrain, level, self.sources(terrain, landscape, chart)?);
        let window = Window::overview(grid.cells(), MOST_CELLS);
        let heights = Survey::new(terrain).heights(window);
        let texel =
            |index: usize| UVec2::new(index as u32 % window.size.x, index as u32 / window.size.x);
        // Dry ground has its height over the flood as a negative depth, so that the edge falls between samples.
        let depth = |(index, &height): (usize, &f32)| {
            let (sample, depth) = (texel(index) << window.level, level as f32 - height);
            if reached.contains(sample) { depth } else { -depth.abs() }
        };
        let depths: Vec<f32> = heights.texels().par_iter().enumerate().map(depth).collect();
        let is_lost_land = |index: &usize| {
            depths[*index] > 0.0 && !is_wet(texel(*index) << window.level, heights.texels()[*index])
        };
        let mut on_land: Vec<f32> = (0..depths.len())
            .into_par_iter()
            .filter(is_lost_land)
            .map(|index| depths[index])
            .collect();
        let area = on_land.len() as f64 * (grid.cell_size() * window.stride()).element_product();

        let unit = units.short();
        let nearly_all = on_land.len() * 98 / 100;
        let deep = (!on_land.is_empty())
            .then(|| *on_land.select_nth_unstable_by(nearly_all, f32::total_cmp).1);
        let deep = f64::from(deep.unwrap_or(1.0)) / unit.metres;
        let step = round_step(deep / 2.4);
        let count = ((deep / step).ceil() as usize).clamp(2, DEPTHS.len());
        let colors = Vec::from_iter(
            (0..count).map(|class| DEPTHS[class * (DEPTHS.len() - 1) / (count - 1)]),
        );
        let breaks = Vec::from_iter((0..count).map(|class| class as f64 * step));
        let symbol = tarnfall_cartography::Symbol::classes(colors.clone(), &breaks);
        let name = format!(
            "{} deep at a level of {} {}",
            units.height_word(),
            number((level / unit.metres * 10.0).round() / 10.0),
            unit.symbol
        );

        // As many clear classes lie below 0, so that the shore is found on steep ground too.
        let stops =
            (-(count as i32)..=count as i32).map(|class| f64::from(class) * step * unit.metres);
        let ramp = Ramp::classed([vec![[0; 4]; count], colors].concat(), stops.collect());
        let place = |(index, depth): (usize, &f32)| {
            let is_today =
                *depth > 0.0 && is_wet(texel(index) << window.level, heights.texels()[index]);
            let is_open_water = is_today
                && !touches_dry(&heights, texel(index), &|at, height| {
                    is_wet(at << window.level, height)
                });
            if is_open_water {
                f32::NAN
            } else {
                ramp.place_of(if *depth > 0.0 { *depth } else { depth.min(-1e-3) })
            }
        };
        let values = Map::new(window, depths.par_iter().enumerate().map(place).collect())?;
        let Values { map: values, to_sample } = Values::on_grid(grid, values);
        let layer = DataLayer {
            values,
            to_sample,
            colors: ramp.colors,
            is_cyclic: false,
            covers_water: false,
        };
        Ok(Flood { layer, legend: LegendEntry { symbol, name }, area })
    }

    /// Its place, or else the sea wherever that reaches the terrain's edge.
    fn sources(
        &self,
        terrain: &Terrain,
        landscape: &Landscape,
        chart: &Chart,
    ) -> Result<Vec<UVec2>> {
        let (grid, refusal) = (terrain.grid(), |why: String| Problem::key("flood.from", why));
        if let Some(place) = self.from {
            let position = chart.locate(place).map_err(|why| refusal(why.into()))?;
            let sample = UVec2::try_from(grid.sample_at(position).round().as_ivec2()).ok();
            return match sample.and_then(|sample| Some((sample, terrain.sample(sample)?))) {
                Some((sample, height)) if f64::from(height) < self.level.0 => Ok(vec![sample]),
                Some((_, height)) => Err(refusal(format!(
                    "the ground there is at {height:.1} m, which the flood does not reach"
                ))),
                None => Err(refusal("there is no ground there".into())),
            };
        }
        let Some(sea) = landscape.water_bodies().next().filter(|_| landscape.water.is_some())
        else {
            return Err(refusal(
                "there is no sea to spread from; give a place, as with --flood-from".into(),
            ));
        };
        let (cells, sea_level) = (grid.cells(), sea.water.level / landscape.terrain.exaggeration());
        let across = (0..=cells.x).flat_map(|x| [UVec2::new(x, 0), UVec2::new(x, cells.y)]);
        let down = (0..=cells.y).flat_map(|y| [UVec2::new(0, y), UVec2::new(cells.x, y)]);
        let is_sea = |sample: &UVec2| {
            let is_under =
                terrain.sample(*sample).is_some_and(|height| f64::from(height) <= sea_level);
            is_under && sea.covers(grid.position_of(sample.as_dvec2()))
        };
        let mut sources = Vec::from_iter(across.chain(down).filter(is_sea));
        if sources.is_empty() {
            // Water at one level need not reach the edge.
            let window = Window::overview(cells, 512);
            let texels = (0..window.size.element_product())
                .map(|index| UVec2::new(index % window.size.x, index / window.size.x));
            sources.extend(texels.map(|texel| texel << window.level).filter(is_sea));
        }
        Ok(sources)
    }
}

/// Whether any of the eight round `texel` is not under water.
fn touches_dry(heights: &Map<f32>, texel: UVec2, is_wet: &dyn Fn(UVec2, f32) -> bool) -> bool {
    let around = (0..9).map(|index| texel.as_ivec2() + IVec2::new(index % 3, index / 3) - 1);
    around
        .filter_map(|at| Some((at, heights.get(at)?)))
        .any(|(at, height)| !is_wet(at.as_uvec2(), height))
}
