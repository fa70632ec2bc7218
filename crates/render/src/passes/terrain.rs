//! Terrain into the G-buffer: one instance for each chunk, front to back.

use std::ops::Range;
use std::sync::Arc;

use glam::{DVec3, IVec2};
use tarnfall_gpu::{Buffer, DepthTest, Draw, DrawCall, Encoder};
use tarnfall_terrain::{Chunk, chunk_indices};

use super::{Variants, ViewContext};
use crate::materials::{DeviceMaterial, Tier};
use crate::shader::{shader_struct, spirv};
use crate::tiles::{Recipe, TilePool};
use crate::{Error, Geometry, Landscape};

shader_struct! {
    struct GpuChunk as Chunk {
        origin: IVec2,
        shape: u32,
        slot: u32,
        morph: f32,
        skirt_depth: f32,
    }
}

pub(crate) struct TerrainPass {
    pub pool: TilePool,
    material: DeviceMaterial,
    pipelines: Variants,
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
        let material = DeviceMaterial::new(encoder, landscape)?;
        let is_wet = landscape.water.is_some() || !landscape.waterfalls.is_empty();
        let recipe = Recipe {
            terrain,
            to_sun: DVec3::Y,
            cover: landscape.material.layers().map(|layers| Arc::new(layers.cover())),
            speculars: material.speculars(),
            overview_floor: is_wet
                .then(|| landscape.water.map_or(f64::NEG_INFINITY, |water| water.level)),
        };
        Ok(Self {
            pipelines: Variants::new(
                "terrain",
                spirv!("terrain.vert"),
                material.module.clone(),
                DepthTest::Opaque,
            ),
            pool: TilePool::new(encoder, recipe, landscape.tile_memory)?,
            indices: encoder.create_buffer(&indices)?,
            material,
            index_ranges,
        })
    }

    /// Adds a draw for each tier to `draws`.
    pub fn draw(
        &mut self,
        encoder: &mut Encoder<'_>,
        context: &ViewContext<'_>,
        draws: &mut Vec<Draw>,
    ) -> Result<Geometry, Error> {
        let (settings, view) = (&context.frame.settings, &context.view);
        let chunks = self.pool.select(encoder, &view.lod_request())?;
        let instance = |chunk: &Chunk| GpuChunk {
            origin: chunk.origin.as_ivec2(),
            shape: chunk.cells.ilog2() | chunk.level << 8 | chunk.tile.level << 16,
            slot: self.pool.slot_of(chunk.tile).unwrap_or_default(),
            morph: chunk.morph,
            skirt_depth: if settings.skirts { chunk.skirt_depth } else { 0.0 },
        };
        let instances: Vec<GpuChunk> = chunks.iter().map(instance).collect();
        let pixel_angle =
            view.coarseness * f64::from(view.samples_per_pixel) / view.viewpoint.focal_length;
        let tiers = Vec::from_iter(
            chunks.iter().map(|chunk| self.material.tier(chunk.distance * pixel_angle)),
        );
        let (recipe, nearest) =
            (self.pool.recipe(), tiers.first().copied().unwrap_or(Tier::Composite));
        let bindings = context.bindings().slice("Chunks", encoder.upload(&instances)?);
        let bindings = self.material.bind(
            encoder,
            bindings,
            context.origin,
            recipe.cover_refinement(),
            nearest,
        )?;

        let overlays = u32::from(settings.wireframe) + 2 * u32::from(settings.lod_colors);
        let [count, is_tinted] = self.material.constants;
        let mut first = 0;
        for tier in tiers.chunk_by(Tier::eq) {
            let constants =
                [overlays, recipe.terrain.has_holes().into(), tier[0] as u32, count, is_tinted];
            let pipeline = self.pipelines.get(encoder.device(), &constants)?;
            let mut draw = Draw::new(pipeline, bindings.clone(), 0).indexed(&self.indices);
            draw.cull = view.back_faces();
            draw.calls.clear();
            for run in chunks[first as usize..][..tier.len()].chunk_by(|a, b| a.cells == b.cells) {
                let elements = self.index_ranges[run[0].cells.ilog2() as usize].clone();
                draw.calls.push(DrawCall { elements, instances: first..first + run.len() as u32 });
                first += run.len() as u32;
            }
            draws.push(draw);
        }
        Ok(Geometry::of(&chunks))
    }
}
