//! The walls under the terrain's outline, into the G-buffer.

use std::collections::BTreeSet;

use glam::{DVec3, IVec2, UVec2, Vec2, Vec3Swizzles};
use tarnfall_gpu::{Buffer, DepthTest, Draw, Encoder, PipelineDesc};
use tarnfall_terrain::{Grid, Map, Surface, Survey, Terrain, Tile, TileId, Window};

use crate::cache::Derived;
use crate::change::Change;
use crate::context::ViewContext;
use crate::recorder::Recorder;
use crate::shader::{shader_struct, spirv};
use crate::{Clip, Error, Landscape};

/// Levels below the root at which the outline is traced: about 4,096 steps a side.
const TRACED_LEVELS: u32 = 4;
/// Cells to each side of a wall that settle which way it is shaded.
const SLANT_REACH: i32 = 3;
const SIDES: [IVec2; 4] = [IVec2::NEG_Y, IVec2::X, IVec2::Y, IVec2::NEG_X];

shader_struct! {
    struct Wall as Wall {
        ends: [Vec2; 2],
        heights: Vec2,
        normal: Vec2,
    }
}

struct Outline {
    /// With their count; `None` if the terrain has no whole cell.
    walls: Option<(Buffer, u32)>,
}

impl Derived for Outline {
    fn derive(encoder: &mut Encoder<'_>, landscape: &Landscape) -> Result<Self, Error> {
        let mut walls = outline(&landscape.terrain);
        if let Some(clip) = &landscape.clip {
            let grid = landscape.terrain.grid();
            walls = walls.into_iter().filter_map(|wall| wall.within(clip, grid)).collect();
            walls.extend(along(clip, landscape));
        }
        let buffer = (!walls.is_empty()).then(|| encoder.create_buffer(&walls)).transpose()?;
        Ok(Self { walls: buffer.map(|buffer| (buffer, walls.len() as u32)) })
    }

    fn is_outdated_by(Change { old, new, heights }: &Change<'_>) -> bool {
        old.clip != new.clip
            || heights.is_some_and(|changed| {
                let end = changed.origin + changed.size.as_ivec2();
                changed.origin.min_element() <= 0
                    || end.cmpgt(new.terrain.grid().cells().as_ivec2()).any()
                    || new.terrain.has_holes()
                    || new.clip.is_some()
            })
    }
}

pub(super) fn surfaces(
    recorder: &mut Recorder<'_, '_>,
    context: &ViewContext<'_>,
) -> Result<Option<Draw>, Error> {
    if recorder.landscape.plinth.is_none() {
        return Ok(None);
    }
    let Some((walls, count)) = &recorder.derived::<Outline>()?.walls else { return Ok(None) };
    let desc = PipelineDesc::new("plinth", spirv!("plinth.vert"), spirv!("plinth.frag"));
    let bindings = context.bindings().buffer("Walls", walls);
    let mut draw = recorder.quads(desc.pixel_bound().depth(DepthTest::Opaque), bindings, *count)?;
    draw.cull = context.view.back_faces();
    Ok(Some(draw))
}

fn outline(terrain: &Terrain) -> Vec<Wall> {
    if terrain.has_holes() {
        let within = |tile: TileId| {
            let origin = (tile.origin() >> tile.level).as_ivec2();
            let cells =
                Window { level: tile.level as i32, origin, size: UVec2::splat(Tile::CELLS) };
            let heights = Survey::new(terrain).heights(cells.padded(SLANT_REACH + 1));
            SIDES.map(|outward| walls(terrain, &heights, cells, outward))
        };
        return traced_tiles(terrain).into_iter().flat_map(within).flatten().collect();
    }
    // Only the outermost cells have walls, so only they are read.
    let level = terrain.root_tile().level.saturating_sub(TRACED_LEVELS);
    let whole = Window::whole(&terrain.grid(), level as i32);
    let along_edge = |outward: IVec2| {
        let origin = (whole.size.as_ivec2() - 2) * outward.max(IVec2::ZERO);
        let size = UVec2::select(outward.cmpeq(IVec2::ZERO), whole.size, UVec2::splat(2));
        let cells = Window { origin, size, ..whole };
        walls(terrain, &Survey::new(terrain).heights(cells), cells, outward)
    };
    SIDES.into_iter().flat_map(along_edge).collect()
}

/// The tiles with ground, at the finest level that has no more than a full square's share of them.
fn traced_tiles(terrain: &Terrain) -> BTreeSet<TileId> {
    let mut tiles = BTreeSet::from_iter(terrain.ground_tiles());
    while tiles.len() > 4_usize.pow(TRACED_LEVELS) {
        tiles = tiles.into_iter().map(TileId::parent).collect();
    }
    tiles
}

/// Those of `cells` that face `outward`.
fn walls(terrain: &Terrain, heights: &Map<f32>, cells: Window, outward: IVec2) -> Vec<Wall> {
    let (window, last, has_holes) = (heights.window(), terrain.grid().cells(), terrain.has_holes());
    let height = |at: IVec2| heights.get(at).filter(|height| height.is_finite());
    let is_ground = |cell: IVec2| {
        [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].iter().all(|&to| height(cell + to).is_some())
    };
    let wall = |cell: IVec2| {
        let ends = [-1, 1].map(|way| cell + (outward + way * outward.perp()).max(IVec2::ZERO));
        // A slanting outline is a staircase; its walls are shaded as the slant.
        let reach = || -SLANT_REACH..=SLANT_REACH;
        let around = reach().flat_map(|z| reach().map(move |x| IVec2::new(x, z)));
        let slant: IVec2 = around.filter(|&to| has_holes && !is_ground(cell + to)).sum();
        Wall {
            ends: ends.map(|end| (end << window.level).as_uvec2().min(last).as_vec2()),
            heights: ends.map(|end| height(end).unwrap_or_default()).into(),
            normal: (slant + outward).as_vec2().normalize_or(outward.as_vec2()),
        }
    };
    let rows = (0..).zip(heights.texels().chunks(window.size.x as usize));
    let with_data = rows.flat_map(|(z, row)| {
        (0..).zip(row).filter(|(_, it)| it.is_finite()).map(move |(x, _)| IVec2::new(x, z))
    });
    let is_own =
        |cell: &IVec2| cells.overlaps(&Window { origin: *cell, size: UVec2::ONE, ..cells });
    let has_wall = |cell: &IVec2| !is_ground(cell + outward) && is_ground(*cell) && is_own(cell);
    with_data.map(|at| window.origin + at).filter(has_wall).map(wall).collect()
}

/// The walls under a clip's own outline.
fn along(clip: &Clip, landscape: &Landscape) -> Vec<Wall> {
    let (grid, stride) =
        (landscape.terrain.grid(), landscape.draping_stride(clip.outlines().iter()));
    let wall = |pair: &[DVec3]| {
        let right = (pair[1] - pair[0]).xz().try_normalize()?.perp();
        let is_clockwise = clip.is_inward(pair[0].midpoint(pair[1]).xz(), right)?;
        let (ends, outward) =
            if is_clockwise { ([pair[0], pair[1]], -right) } else { ([pair[1], pair[0]], right) };
        Some(Wall {
            ends: ends.map(|end| grid.sample_at(end.xz()).as_vec2()),
            heights: ends.map(|end| end.y as f32).into(),
            normal: outward.as_vec2(),
        })
    };
    let runs = clip.outlines().iter().flat_map(|ring| landscape.drape(ring, stride));
    runs.flat_map(|run| Vec::from_iter(run.windows(2).filter_map(wall))).collect()
}

impl Wall {
    /// As much of it as the clip leaves.
    fn within(mut self, clip: &Clip, grid: Grid) -> Option<Self> {
        let places = self.ends.map(|end| grid.position_of(end.as_dvec2()));
        let inner = match places.map(|at| clip.touches(at)) {
            [true, true] => return Some(self),
            [false, false] => return None,
            [_, is_second] => usize::from(is_second),
        };
        let share = clip.crossing(places[inner], places[1 - inner]) as f32;
        self.ends[1 - inner] = self.ends[inner].lerp(self.ends[1 - inner], share);
        self.heights[1 - inner] += (self.heights[inner] - self.heights[1 - inner]) * (1.0 - share);
        Some(self)
    }
}
