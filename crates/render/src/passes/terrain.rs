//! Terrain into the G-buffer: one instance for each chunk, front to back.

use std::ops::Range;
use std::sync::Arc;

use glam::{DVec2, IVec2, Vec2, Vec3, Vec3Swizzles};
use tarnfall_gpu::{
    Buffer, DepthTest, Draw, DrawCall, Encoder, Image, Pipeline, PipelineDesc, Sampler,
};
use tarnfall_terrain::{Chunk, Surface, Terrain, chunk_indices};

use super::ViewContext;
use crate::shader::{shader_struct, spirv};
use crate::textures::color_map;
use crate::tile_pool::TilePool;
use crate::{Error, Geometry, Landscape, Material};

pub(crate) const PATTERN_PERIOD: f64 = 8192.0;

shader_struct! {
    struct GpuChunk as Chunk {
        origin: IVec2,
        shape: u32,
        slot: u32,
        morph: f32,
        skirt_depth: f32,
    }
}

shader_struct! {
    struct MaterialUniform as Material {
        color: Vec3,
        grain: f32,
        pattern_origin: Vec2,
        tree_line: f32,
        snow_line: f32,
        relief: f32,
        cliff_slope: f32,
        water_level: f32,
        unused: f32,
        map_per_x: Vec2,
        map_per_z: Vec2,
        map_origin: Vec2,
    }
}

pub(crate) struct TerrainPass {
    terrain: Arc<Terrain>,
    pool: TilePool,
    material: MaterialUniform,
    color_map: Option<Image>,
    /// Plain, wireframe, LOD colours, and both.
    pipelines: Vec<Pipeline>,
    indices: Buffer,
    /// Where in `indices` each batch size lies, by log2 of its cells.
    index_ranges: Vec<Range<u32>>,
}

impl TerrainPass {
    pub fn new(encoder: &mut Encoder<'_>, landscape: &Landscape) -> Result<Self, Error> {
        let terrain = landscape.terrain.clone();
        let (mut indices, mut index_ranges) = (Vec::new(), Vec::new());
        for size in 0..=terrain.batch_sizes().largest().ilog2() {
            let start = indices.len() as u32;
            indices.extend(chunk_indices(1 << size));
            index_ranges.push(start..indices.len() as u32);
        }
        let fragment: &[u8] = match landscape.material {
            Material::Flat(_) => spirv!("flat_terrain.frag"),
            Material::Alpine(_) => spirv!("alpine_terrain.frag"),
            Material::ColorMap(_) => spirv!("color_map_terrain.frag"),
        };
        let desc =
            PipelineDesc::new("terrain", spirv!("terrain.vert"), fragment).depth(DepthTest::Opaque);
        let pipelines = (0..4).map(|overlays| {
            Pipeline::new(encoder.device(), desc.constants(&[overlays, terrain.has_holes().into()]))
        });
        Ok(Self {
            pipelines: pipelines.collect::<Result<_, _>>()?,
            pool: TilePool::new(encoder.device(), &terrain, landscape.tile_memory)?,
            material: material_uniform(landscape),
            color_map: match &landscape.material {
                Material::ColorMap(map) => Some(color_map::upload(encoder, map)?),
                _ => None,
            },
            indices: encoder.create_buffer(&indices)?,
            index_ranges,
            terrain,
        })
    }

    /// Adds its draw to `draws`.
    pub fn draw(
        &mut self,
        encoder: &mut Encoder<'_>,
        context: &ViewContext<'_>,
        draws: &mut Vec<Draw>,
    ) -> Result<Geometry, Error> {
        let settings = &context.frame.settings;
        let chunks = self.pool.select(encoder, &self.terrain, &context.view.lod_request())?;
        let instance = |chunk: &Chunk| GpuChunk {
            origin: chunk.origin.as_ivec2(),
            shape: chunk.cells.ilog2() | chunk.level << 8 | chunk.tile.level << 16,
            slot: self.pool.slot_of(chunk.tile).unwrap_or_default(),
            morph: chunk.morph,
            skirt_depth: if settings.skirts { chunk.skirt_depth } else { 0.0 },
        };
        let instances: Vec<GpuChunk> = chunks.iter().map(instance).collect();
        let in_grains = context.origin.xz() / f64::from(self.material.grain);
        let pattern_origin = in_grains.rem_euclid(DVec2::splat(PATTERN_PERIOD)).as_vec2();
        let mut bindings = (self.pool.bind(context.bindings()))
            .slice("Chunks", encoder.upload(&instances)?)
            .slice(
                "Material",
                encoder.upload(&[MaterialUniform { pattern_origin, ..self.material }])?,
            );

        if let Some(image) = &self.color_map {
            bindings = bindings.image("color_map", image, Sampler::Draped);
        }

        let pipeline = usize::from(settings.wireframe) + 2 * usize::from(settings.lod_colors);
        let mut draw = Draw::new(&self.pipelines[pipeline], bindings, 0).indexed(&self.indices);
        draw.cull = context.view.back_faces();
        draw.calls.clear();
        let mut first = 0;
        for run in chunks.chunk_by(|a, b| a.cells == b.cells) {
            let elements = self.index_ranges[run[0].cells.ilog2() as usize].clone();
            draw.calls.push(DrawCall { elements, instances: first..first + run.len() as u32 });
            first += run.len() as u32;
        }
        draws.push(draw);
        Ok(Geometry::of(&chunks))
    }
}

fn material_uniform(landscape: &Landscape) -> MaterialUniform {
    let bounds = landscape.terrain.bounds();
    let cell = landscape.terrain.grid().cell_size().min_element();
    let mut uniform = MaterialUniform {
        grain: cell.log2().round().exp2() as f32,
        relief: (bounds.max.y - bounds.min.y).max(1.0) as f32,
        water_level: landscape.water.map_or(-1e9, |water| water.level as f32),
        ..bytemuck::Zeroable::zeroed()
    };
    match &landscape.material {
        Material::Flat(color) => uniform.color = *color,
        Material::ColorMap(map) => {
            uniform.color = map.outside;
            [uniform.map_per_x, uniform.map_per_z, uniform.map_origin] =
                map.to_texture.as_affine2().to_cols_array_2d().map(Vec2::from);
        }
        Material::Alpine(alpine) => {
            uniform.tree_line = alpine.tree_line as f32;
            uniform.snow_line = alpine.snow_line as f32;
            uniform.cliff_slope = alpine.cliff_angle.clamp(1.0, 89.0).to_radians().tan() as f32;
        }
    }
    uniform
}
