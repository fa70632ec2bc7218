//! Lakes as outlines, and all water as meshes.

use std::collections::BTreeMap;

use glam::{DVec2, IVec2, Vec2, Vec3, Vec3Swizzles, Vec4};
use tarnfall_formats::{Glb, GlbPart};
use tarnfall_landscape::Landscape;
use tarnfall_terrain::{Map, Station, Surface, Survey, Window};

use super::manifest::Lake;

/// The most texels across the map that a shore is traced on.
const MOST_TRACED: u32 = 1024;
/// Linear RGBA.
const WATER: Vec4 = Vec4::new(0.015, 0.06, 0.07, 0.85);

/// The surface of the sea, a lake or a river.
pub struct WaterMesh {
    pub name: &'static str,
    pub positions: Vec<Vec3>,
    /// At each, in metres a second along X and Z.
    pub flows: Vec<Vec2>,
    pub indices: Vec<u32>,
}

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
    fn surface(&self) -> WaterMesh {
        let (Window { origin, size, .. }, mut mesh) =
            (self.depths.window(), WaterMesh::new("lake"));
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
                mesh.add_quad(corners.map(|corner| {
                    (
                        self.position(IVec2::from(corner).as_dvec2())
                            .extend(self.level as f32)
                            .xzy(),
                        Vec2::ZERO,
                    )
                }));
            }
        }
        mesh
    }
}

fn texels(Window { origin, size, .. }: Window) -> impl Iterator<Item = IVec2> {
    (0..size.y as i32).flat_map(move |z| (0..size.x as i32).map(move |x| origin + IVec2::new(x, z)))
}

impl WaterMesh {
    fn new(name: &'static str) -> Self {
        Self { name, positions: Vec::new(), flows: Vec::new(), indices: Vec::new() }
    }

    /// Two pairs of corners with their flows, the first triangle anticlockwise from above.
    fn add_quad(&mut self, corners: [(Vec3, Vec2); 4]) {
        let first = self.positions.len() as u32;
        self.indices.extend([0, 1, 2, 2, 1, 3].map(|corner| first + corner));
        self.positions.extend(corners.map(|(position, _)| position));
        self.flows.extend(corners.map(|(_, flow)| flow));
    }
}

pub fn lakes(landscape: &Landscape) -> Vec<Lake> {
    bodies(landscape).map(|it| Lake { level: it.level, outlines: it.outlines() }).collect()
}

pub fn river_stretches(landscape: &Landscape) -> impl Iterator<Item = &[Station]> {
    let rivers = landscape.running_rivers().map(|river| river.stations());
    rivers.flat_map(|stations| landscape.stretches_shown(stations, |station| station.position.xz()))
}

/// The sea, the lakes and the rivers.
pub fn meshes(landscape: &Landscape) -> Vec<WaterMesh> {
    let overhang = landscape.terrain.grid().cell_size().min_element() / 2.0;
    let river = |stations: &[Station]| {
        let mut mesh = WaterMesh::new("river");
        for pair in stations.windows(2).filter(|pair| pair[0].standing < 1.0) {
            let [near, far] = [&pair[0], &pair[1]].map(|station| {
                let reach = station.half_width + overhang.min(0.5 * station.half_width);
                let aside = (station.heading.perp() * reach).extend(0.0).xzy();
                let flow = (station.heading * station.speed).as_vec2();
                [-aside, aside].map(|aside| ((station.position + aside).as_vec3(), flow))
            });
            mesh.add_quad([near[0], near[1], far[0], far[1]]);
        }
        mesh
    };
    let all =
        bodies(landscape).map(|body| body.surface()).chain(river_stretches(landscape).map(river));
    all.filter(|mesh| !mesh.indices.is_empty()).collect()
}

pub fn place(glb: &mut Glb<'_>, meshes: &[WaterMesh]) {
    for own in meshes {
        let mut part = GlbPart::default();
        part.normals = vec![Vec3::Y; own.positions.len()].into();
        (part.positions, part.uvs) = (own.positions.clone().into(), own.flows.clone().into());
        part.indices = own.indices.clone().into();
        (part.material.name, part.material.color, part.material.roughness) =
            (Some("water".into()), WATER, 0.06);
        let mesh = glb.mesh(own.name, [part]);
        glb.place(own.name, mesh, None);
    }
}
