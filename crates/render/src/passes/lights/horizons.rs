//! The shadows of point lights.
//!
//! On a heightfield, what a light cannot see lies below its horizon. Each light gets a small polar
//! map of the steepest ground out to each distance, on each bearing. It is read from the page table,
//! so it holds for ground that no view shows, and one map serves every view. The maps are drawn again
//! when a light has moved or the tiles have changed.

use glam::{DVec2, UVec2, Vec2, Vec3, Vec3Swizzles, Vec4};
use tarnfall_gpu::{Extent, Format, ImageDesc, ImageLayer, Load, PipelineDesc, Sampler};
use tarnfall_terrain::Surface;

use crate::context::ViewContext;
use crate::recorder::Recorder;
use crate::shader::{shader_struct, spirv};
use crate::tiles::{Need, page_level, tiles_under};
use crate::{Error, Light};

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

shader_struct! {
    struct Chart as HorizonChart {
        light: Vec3,
        range: f32,
        corner: Vec2,
        size: Vec2,
        level: f32,
        steps: f32,
        unused: Vec2,
    }
}

pub(super) struct Horizons {
    pub atlas: ImageLayer,
    /// For each light: the corner of its map in the atlas, its bearings and its rings, which are 0
    /// if it has none.
    pub places: Vec<Vec4>,
}

struct Caster {
    /// Among all the lights.
    index: usize,
    level: u32,
    /// Across its range, at that level.
    texels: f64,
}

pub(super) fn draw(
    recorder: &mut Recorder<'_, '_>,
    main: &ViewContext<'_>,
    lights: &[&Light],
) -> Result<Horizons, Error> {
    let (mut casters, needs) = casters(recorder, main, lights);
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
            light: (light.position - main.origin).as_vec3(),
            range: light.range,
            corner: corner.as_vec2(),
            size,
            level: caster.level as f32,
            steps: (caster.texels as f32 / size.y).ceil().min(MOST_STEPS),
            unused: Vec2::ZERO,
        });
    }
    let desc = ImageDesc::target(
        Format::Rg16Float,
        Extent::new(ATLAS_WIDTH, rows.next_power_of_two().max(64)),
    );
    let atlas = recorder.target("light horizons", desc)?.layer(0);
    recorder.ground.pool.require(recorder.encoder, &needs)?;
    let source = |caster: &Caster| {
        let Light { position, range, .. } = lights[caster.index];
        (position.to_array().map(f64::to_bits), range.to_bits(), caster.level)
    };
    let sources = (Vec::from_iter(casters.iter().map(source)), recorder.ground.pool.version());
    if !recorder.is_outdated("light horizons", sources) || charts.is_empty() {
        return Ok(Horizons { atlas, places });
    }
    let rings = recorder.target("light rings", desc)?.layer(0);
    let size = Vec4::new(ATLAS_WIDTH as f32, desc.extent.height as f32, 0.0, 0.0);
    let bindings = (main.bindings())
        .slice("Charts", recorder.upload(&charts)?)
        .slice("Atlas", recorder.upload(&[size])?)
        .layer("rings", &rings, Sampler::Nearest);
    let constants = [recorder.landscape.terrain.has_holes().into()];
    let vertex = spirv!("horizon.vert");
    for (desc, target) in [
        (PipelineDesc::new("light rings", vertex, spirv!("horizon_rings.frag")), &rings),
        (PipelineDesc::new("light horizons", vertex, spirv!("horizon.frag")), &atlas),
    ] {
        let draw =
            recorder.quads(desc.constants(&constants), bindings.clone(), charts.len() as u32)?;
        recorder.filter("light shadows", target, Load::Keep, draw)?;
    }
    Ok(Horizons { atlas, places })
}

/// The lights that ground may stop, and the tiles that they reach.
fn casters(
    recorder: &Recorder<'_, '_>,
    main: &ViewContext<'_>,
    lights: &[&Light],
) -> (Vec<Caster>, Vec<Need>) {
    let (terrain, alignment) = (&recorder.landscape.terrain, recorder.landscape.alignment);
    let (grid, bounds, root) = (terrain.grid(), terrain.bounds(), terrain.root_tile());
    let (cell, eye) = (grid.cell_size(), main.view.viewpoint.eye);
    let (mut casters, mut needs) = (Vec::new(), Vec::new());
    for (index, light) in lights.iter().enumerate().filter(|(_, light)| light.shadows) {
        let (position, range) = (alignment.to_terrain(light.position), f64::from(light.range));
        if bounds.distance_to(position) >= range {
            continue;
        }
        let distance = (light.position.distance(eye) - range).max(0.0);
        let by_range = (range / cell.min_element() / MOST_TEXELS).log2().ceil();
        let level = page_level(&grid, distance * main.view.pixel_angle()).floor().max(by_range);
        let level = (level as u32).min(root.level);
        let reach: DVec2 = range / cell;
        let span = [-reach, reach].map(|to| grid.sample_at(position.xz()) + to);
        needs.extend(tiles_under(&grid, level, span).map(|tile| Need {
            tile,
            distance,
            is_lit: false,
        }));
        let texels = (reach.max_element() / f64::from(1 << level)).min(MOST_TEXELS);
        casters.push(Caster { index, level, texels });
    }
    (casters, needs)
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
