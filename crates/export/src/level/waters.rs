//! Lakes as outlines, and rivers and roads as splines.

use std::collections::BTreeMap;

use glam::{DVec2, IVec2, Vec2, Vec3, Vec3Swizzles, Vec4};
use tarnfall_formats::GlbPart;
use tarnfall_landscape::Landscape;
use tarnfall_terrain::{Map, Station, Surface, Survey, Window};

use super::manifest::{Lake, Spline};

/// The most texels across the map that a shore is traced on.
const MOST_TRACED: u32 = 1024;
/// Linear RGBA.
const WATER: Vec4 = Vec4::new(0.015, 0.06, 0.07, 0.85);

/// The sea or a lake.
struct Body<'a> {
    landscape: &'a Landscape,
    level: f64,
    /// Metres of water, negative on land, with a rim of land all round.
    depths: Map<f32>,
}

/// Between two neighbouring texels: the wet one, then the dry one.
type Crossing = [[i32; 2]; 2];

/// The sea, if any shows, and then the lakes.
fn bodies(landscape: &Landscape) -> impl Iterator<Item = Body<'_>> {
    landscape.water_bodies().filter_map(|body| {
        Body::new(landscape, body.water.level, body.window(), |at| body.covers(at))
    })
}

impl<'a> Body<'a> {
    /// Within `samples`, where it `may_cover` an XZ position. `None` if all that is dry.
    fn new(
        landscape: &'a Landscape,
        level: f64,
        samples: Window,
        may_cover: impl Fn(DVec2) -> bool,
    ) -> Option<Self> {
        let coarser =
            (samples.size.max_element() - 1).div_ceil(MOST_TRACED).next_power_of_two().ilog2();
        let inner = samples.at_level(coarser as i32).padded(1);
        let heights = Survey::new(&landscape.terrain).heights(inner);
        let (window, grid) = (inner.padded(1), landscape.terrain.grid());
        let depth = |at: IVec2| {
            let depth = level as f32 - heights.get(at).unwrap_or(f32::NAN);
            let place = grid.position_of(at.as_dvec2() * window.stride());
            let is_known =
                depth <= 0.0 || (depth > 0.0 && may_cover(place) && landscape.shows(place));
            // The shore then runs through the last wet texel.
            if is_known { depth } else { -1e30 }
        };
        let depths = Map::new(window, texels(window).map(depth).collect()).ok()?;
        depths.texels().iter().any(|&texel| texel > 0.0).then_some(Self {
            landscape,
            level,
            depths,
        })
    }

    fn depth(&self, at: IVec2) -> f32 {
        self.depths.get(at).unwrap_or(-1e30)
    }

    fn position(&self, texel: DVec2) -> Vec2 {
        let grid = self.landscape.terrain.grid();
        let half = grid.extent() / 2.0;
        grid.position_of(texel * self.depths.window().stride()).clamp(-half, half).as_vec2()
    }

    /// Marching squares: closed loops, the longest first. Islands run the other way round.
    fn outlines(&self) -> Vec<Vec<[f32; 2]>> {
        let mut next: BTreeMap<Crossing, Crossing> = BTreeMap::new();
        for cell in texels(self.depths.window()) {
            let corner =
                |index: usize| cell + [IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y][index % 4];
            let is_wet = |index: usize| self.depth(corner(index)) > 0.0;
            for out in (0..4).filter(|&it| is_wet(it) && !is_wet(it + 1)) {
                let back = (out + 2..).find(|&it| is_wet(it)).unwrap_or(out);
                let [from, to] =
                    [[out, out + 1], [back, back - 1]].map(|it| it.map(|it| corner(it).into()));
                next.insert(from, to);
            }
        }
        let point = |crossing: Crossing| {
            let [wet, dry] = crossing.map(IVec2::from);
            let share = self.depth(wet) / (self.depth(wet) - self.depth(dry));
            self.position(wet.as_dvec2().lerp(dry.as_dvec2(), share.into())).to_array()
        };
        let mut outlines = Vec::new();
        while let Some((_, first)) = next.pop_first() {
            let crossings = std::iter::successors(Some(first), |it| next.remove(it));
            let mut outline = Vec::from_iter(crossings.map(point));
            outline.dedup();
            outlines.extend((outline.len() >= 3).then_some(outline));
        }
        outlines.sort_by_key(|outline| std::cmp::Reverse(outline.len()));
        outlines
    }

    /// Strips that reach a little way under the shore.
    fn surface(&self) -> GlbPart<'static> {
        let (Window { origin, size, .. }, mut quads) = (self.depths.window(), Vec::new());
        for z in origin.y..origin.y + size.y as i32 {
            let is_wet = |x: &i32| {
                [[0, 0], [1, 0], [0, 1], [1, 1]]
                    .iter()
                    .any(|it| self.depth(IVec2::new(x + it[0], z + it[1])) > 0.0)
            };
            let cells = Vec::from_iter((origin.x..origin.x + size.x as i32).filter(is_wet));
            for run in cells.chunk_by(|a, b| a + 1 == *b) {
                let (west, east) = (run[0], run[run.len() - 1] + 1);
                let corners = [[west, z], [west, z + 1], [east, z], [east, z + 1]];
                quads.push(corners.map(|it| {
                    self.position(IVec2::from(it).as_dvec2()).extend(self.level as f32).xzy()
                }));
            }
        }
        water(quads)
    }
}

fn texels(Window { origin, size, .. }: Window) -> impl Iterator<Item = IVec2> {
    (0..size.y as i32).flat_map(move |z| (0..size.x as i32).map(move |x| origin + IVec2::new(x, z)))
}

/// Each quad is two pairs of corners, the first triangle anticlockwise from above.
fn water(quads: Vec<[Vec3; 4]>) -> GlbPart<'static> {
    let mut part = GlbPart::default();
    part.indices = (0..quads.len() as u32)
        .flat_map(|it| [0, 1, 2, 2, 1, 3].map(|corner| 4 * it + corner))
        .collect();
    part.normals = vec![Vec3::Y; 4 * quads.len()].into();
    part.positions = quads.into_flattened().into();
    (part.material.name, part.material.color, part.material.roughness) =
        (Some("water".into()), WATER, 0.06);
    part
}

pub fn lakes(landscape: &Landscape) -> Vec<Lake> {
    bodies(landscape).map(|it| Lake { level: it.level, outlines: it.outlines() }).collect()
}

pub fn rivers(landscape: &Landscape) -> Vec<Spline> {
    let spline = |stations: &[Station]| Spline {
        points: stations.iter().map(|station| station.position.as_vec3().into()).collect(),
        widths: stations.iter().map(|station| 2.0 * station.half_width as f32).collect(),
    };
    river_stretches(landscape).map(spline).collect()
}

pub fn roads(landscape: &Landscape) -> Vec<Spline> {
    // A road keeps its true heights.
    let stretch = glam::DVec3::ONE.with_y(landscape.terrain.exaggeration());
    let mut splines = Vec::new();
    for course in &landscape.roads {
        splines.extend(landscape.stretches_shown(course.line(), |point| point.xz()).map(|line| {
            Spline {
                points: line.iter().map(|point| (point * stretch).as_vec3().into()).collect(),
                widths: vec![course.road().width as f32; line.len()],
            }
        }));
    }
    splines
}

fn river_stretches(landscape: &Landscape) -> impl Iterator<Item = &[Station]> {
    let rivers = landscape.running_rivers().map(|river| river.stations());
    rivers.flat_map(|stations| landscape.stretches_shown(stations, |station| station.position.xz()))
}

/// Each with its name.
pub fn surfaces(landscape: &Landscape) -> Vec<(&'static str, GlbPart<'static>)> {
    let overhang = landscape.terrain.grid().cell_size().min_element() / 2.0;
    let banks = |it: &Station| {
        let aside = (it.heading.perp() * (it.half_width + overhang.min(0.5 * it.half_width)))
            .extend(0.0)
            .xzy();
        [it.position - aside, it.position + aside].map(|it| it.as_vec3())
    };
    let rivers = river_stretches(landscape).map(|stations| {
        let pairs = stations.windows(2).filter(|it| it[0].standing < 1.0);
        let quads =
            pairs.map(|it| [banks(&it[0]), banks(&it[1])]).map(|[[a, b], [c, d]]| [a, b, c, d]);
        ("river", water(quads.collect()))
    });
    let all = bodies(landscape).map(|it| ("lake", it.surface())).chain(rivers);
    all.filter(|it| !it.1.indices.is_empty()).collect()
}
