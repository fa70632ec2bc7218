//! The point lights of a frame, and the maps of their shadows.
//!
//! On a heightfield, what a light cannot see lies below its horizon. Each light gets a small polar
//! map of the steepest ground or tree out to each distance, on each bearing. It is read from the page table,
//! so it holds for ground that no view shows, and one map serves every view.

use glam::{DVec2, DVec3, UVec2, Vec2, Vec3, Vec3Swizzles, Vec4};
use tarnfall_gpu::Extent;
use tarnfall_terrain::Surface;

use super::Preparer;
use super::clusters::Clusters;
use super::shade::{FROM_ABOVE, InstanceMap, Volume};
use crate::shader::shader_struct;
use crate::targets::{KeptMap, Target};
use crate::tiles::{Needs, page_level, tiles_under};
use crate::view::View;
use crate::{Alignment, Error, Light};

const ATLAS_WIDTH: u32 = 2048;
/// All the maps together are coarsened until they fit this many rows.
const MOST_ROWS: u32 = 512;
/// Rings in one map. A ring takes the steepest of the texels across it.
const MOST_RINGS: u32 = 48;
/// Texels read across one ring. Only maps that were coarsened to fit have more.
const MOST_STEPS: f32 = 16.0;
const BEARINGS_PER_RING: u32 = 4;
/// Texels of ground from a light to the end of its range, beyond which a coarser level is read.
const MOST_TEXELS: f64 = 192.0;
/// Texels across the map of crowns, and the most metres from its middle to its edge.
const CROWNS_SIDE: u32 = 1024;
const MOST_CROWNS_RADIUS: f64 = 512.0;

shader_struct! {
    pub(crate) struct Chart as HorizonChart {
        light: Vec3,
        range: f32,
        corner: Vec2,
        size: Vec2,
        level: f32,
        steps: f32,
        unused: Vec2,
    }
}

pub(crate) struct LightPlan {
    /// Those that shine, and first those of them that may cast shadows.
    pub lights: Vec<Light>,
    pub clusters: Clusters,
    /// For each of those first: the corner of its map in the atlas, its bearings and its rings, which are 0
    /// if it has none.
    pub places: Vec<Vec4>,
    pub atlas: Extent,
    /// The maps to draw; none if the atlas still holds them.
    pub charts: Vec<Chart>,
    /// The tops of the trees round the lights.
    pub crowns: Option<InstanceMap>,
    pub(super) needs: Needs,
}

struct Caster {
    /// Among all the lights.
    index: usize,
    level: u32,
    /// Across its range, at that level.
    texels: f64,
}

impl Preparer<'_, '_> {
    pub(super) fn lights(&mut self, main: &View) -> Result<LightPlan, Error> {
        let is_shining = |light: &&Light| light.intensity > 0.0 && light.range > 1e-6;
        let (mut lights, others): (Vec<_>, Vec<_>) =
            self.frame.lights.iter().filter(is_shining).partition(|light| light.shadows);
        let (mut casters, needs) = self.casters(main, &lights);
        casters.sort_by(|a, b| b.texels.total_cmp(&a.texels));
        let (corners, most_rings, rows) = (0..)
            .map(|halvings| MOST_RINGS >> halvings)
            .map(|most_rings| {
                let (corners, rows) = pack(casters.iter().map(|caster| caster.size(most_rings)));
                (corners, most_rings, rows)
            })
            .find(|&(_, most_rings, rows)| rows <= MOST_ROWS || most_rings <= 2)
            .unwrap_or_default();

        let (mut places, mut charts) = (vec![Vec4::ZERO; lights.len()], Vec::new());
        for (caster, corner) in casters.iter().zip(corners) {
            let (light, size) = (lights[caster.index], caster.size(most_rings).as_vec2());
            places[caster.index] = Vec4::from((corner.as_vec2(), size.x - 1.0, size.y));
            charts.push(Chart {
                light: (light.position - self.origin).as_vec3(),
                range: light.range,
                corner: corner.as_vec2(),
                size,
                level: caster.level as f32,
                steps: (caster.texels as f32 / size.y).ceil().min(MOST_STEPS),
                unused: Vec2::ZERO,
            });
        }
        lights.extend(others);
        Ok(LightPlan {
            clusters: Clusters::new(&lights, self.origin)?,
            crowns: self.crowns(main, casters.iter().map(|caster| lights[caster.index])),
            lights: lights.into_iter().copied().collect(),
            atlas: Extent::new(ATLAS_WIDTH, rows.next_power_of_two().max(64)),
            places,
            charts,
            needs,
        })
    }

    /// Drops the charts if no light that casts shadows has moved, and neither tiles nor trees have changed. Call it once the tiles have come.
    pub(super) fn check_light_horizons(&mut self, plan: &mut LightPlan) {
        let place =
            |light: &Light| (light.position.to_array().map(f64::to_bits), light.range.to_bits());
        let places = Vec::from_iter(plan.lights[..plan.places.len()].iter().map(place));
        let levels = Vec::from_iter(plan.charts.iter().map(|chart| chart.level as u32));
        let has_new_crowns = plan.crowns.as_ref().is_some_and(|map| map.selection.is_some());
        let sources = (places, levels, self.tiles.version(), plan.crowns.is_some());
        if !self.cache.is_outdated(KeptMap(Target::LightHorizons, 0), sources) && !has_new_crowns {
            plan.charts.clear();
        }
    }

    /// It lies round the eye, so that it does not follow the lights, and is drawn only if one is within it.
    fn crowns<'l>(
        &mut self,
        main: &View,
        mut lights: impl Iterator<Item = &'l Light>,
    ) -> Option<InstanceMap> {
        let (eye, radius) = (main.viewpoint.eye, MOST_CROWNS_RADIUS);
        let has_trees = self.landscape.has_canopy() && self.landscape.alignment == Alignment::Xz;
        (has_trees && lights.any(|light| light.position.distance(eye) < radius)).then_some(())?;
        let step = radius / 8.0;
        let centre: DVec3 = (FROM_ABOVE.transpose() * eye / step).round() * step;
        Some(self.instance_map(
            KeptMap(Target::Crowns, 0),
            Volume { axes: FROM_ABOVE, centre, radius },
            CROWNS_SIDE,
        ))
    }

    /// Those of `lights` that ground may stop, and the tiles that they reach.
    fn casters(&self, main: &View, lights: &[&Light]) -> (Vec<Caster>, Needs) {
        let (terrain, alignment) = (&self.landscape.terrain, self.landscape.alignment);
        let (grid, bounds, root) = (terrain.grid(), terrain.bounds(), terrain.root_tile());
        let (cell, eye) = (grid.cell_size(), main.viewpoint.eye);
        let (mut casters, mut needs) = (Vec::new(), Needs::default());
        for (index, light) in lights.iter().enumerate() {
            let (position, range) = (alignment.to_terrain(light.position), f64::from(light.range));
            if bounds.distance_to(position) >= range {
                continue;
            }
            let distance = (light.position.distance(eye) - range).max(0.0);
            let by_range = (range / cell.min_element() / MOST_TEXELS).log2().ceil();
            let level = page_level(&grid, distance * main.pixel_angle()).floor().max(by_range);
            let level = (level as u32).min(root.level);
            let reach: DVec2 = range / cell;
            let span = [-reach, reach].map(|to| grid.sample_at(position.xz()) + to);
            tiles_under(&grid, level, span).for_each(|tile| needs.add(tile, distance));
            let texels = (reach.max_element() / f64::from(1 << level)).min(MOST_TEXELS);
            casters.push(Caster { index, level, texels });
        }
        (casters, needs)
    }
}

impl Caster {
    /// Bearings, with the first once more at the end, and rings.
    fn size(&self, most_rings: u32) -> UVec2 {
        let rings = (self.texels.ceil() as u32).max(4).min(most_rings);
        UVec2::new(rings * BEARINGS_PER_RING + 1, rings)
    }
}

/// Lays rectangles on shelves, tallest first. Returns their corners and the rows that they take.
fn pack(sizes: impl Iterator<Item = UVec2>) -> (Vec<UVec2>, u32) {
    let (mut next, mut rows) = (UVec2::ZERO, 0);
    let place = |size: UVec2| {
        if next.x + size.x > ATLAS_WIDTH {
            next = UVec2::new(0, rows);
        }
        (rows, next.x) = (rows.max(next.y + size.y), next.x + size.x);
        next - UVec2::X * size.x
    };
    (sizes.map(place).collect(), rows)
}
