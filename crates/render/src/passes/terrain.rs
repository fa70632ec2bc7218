//! Terrain into the G-buffer: one instance for each chunk, front to back.
//!
//! A device shades whole blocks of pixels for each triangle, and most of the ground's are tiny. So
//! they leave only a depth and a mark, and each pixel is then shaded once from those.

use std::collections::BTreeSet;

use tarnfall_gpu::{
    Attachment, Bindings, DepthTest, Draw, DrawCall, Extent, Format, ImageDesc, ImageLayer, Load,
    Pass, Pipeline, PipelineDesc, Sampler,
};
use tarnfall_terrain::Chunk;

use super::{FULLSCREEN, furrows, roads};
use crate::clip::ClipIndex;
use crate::context::ViewContext;
use crate::gbuffer::GBuffer;
use crate::materials::Tier;
use crate::recorder::Recorder;
use crate::shader::shared::{
    CANOPY, CLIPPED, FACES_EAST, FACES_SOUTH, GROUND_BLOCK, LOD_COLORS, STAINS, WIREFRAME,
};
use crate::shader::{binding, spirv};
use crate::targets::Target;
use crate::view::ViewKind;
use crate::{Alignment, Error};

/// One texel of the table that `lib/chunk.glsl` reads.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct GpuChunk {
    /// Its origin in the low 24 bits of each; above those its level, and its tile's level and its tier.
    place: [u32; 2],
    /// From the lowest bit: 12 of its slot, 4 of log2 of its cells, and 16 of its morph.
    shape: u32,
    skirt_depth: f32,
}

impl GpuChunk {
    fn new(chunk: &Chunk, slot: u32, tier: Tier) -> Self {
        let [x, z] = chunk.origin.into();
        Self {
            place: [x | chunk.level << 24, z | chunk.tile.level << 24 | (tier as u32) << 30],
            shape: slot | chunk.cells.ilog2() << 12 | ((chunk.morph * 65535.0) as u32) << 16,
            skirt_depth: chunk.skirt_depth,
        }
    }
}

/// One view's chunks, ready to be drawn.
struct Batched {
    /// For each run of one tier.
    runs: Vec<(Tier, Vec<DrawCall>)>,
    bindings: Bindings,
    overlays: u32,
}

pub(super) fn draw(
    recorder: &mut Recorder<'_, '_>,
    context: &ViewContext<'_>,
    chunks: &[Chunk],
    gbuffer: &GBuffer,
) -> Result<(), Error> {
    let batched = Batched::new(recorder, context, chunks)?;
    let is_plain = batched.overlays & (WIREFRAME | LOD_COLORS) == 0
        && !matches!(context.view.kind, ViewKind::CubeFace { .. });
    let draws = match recorder.ground.material.modules.resolving.filter(|_| is_plain) {
        _ if chunks.is_empty() => Vec::new(),
        Some(module) => batched.resolved(recorder, context, gbuffer, module)?,
        None => batched.direct(recorder, context)?,
    };
    gbuffer.draw(recorder, context, "ground", &draws)?;
    let mut marks = Vec::from_iter(furrows::surfaces(recorder, context, gbuffer)?);
    marks.extend(roads::surfaces(recorder, context, gbuffer)?);
    gbuffer.draw(recorder, context, "roads and furrows", &marks)
}

impl Batched {
    fn new(
        recorder: &mut Recorder<'_, '_>,
        context: &ViewContext<'_>,
        chunks: &[Chunk],
    ) -> Result<Self, Error> {
        let Recorder { encoder, landscape, ground, .. } = recorder;
        let (settings, view) =
            (&context.frame.settings, &context.view.on_terrain(landscape.alignment));
        let pixel_angle = view.ground_angle();
        let tier = |chunk: &Chunk| ground.material.tier(chunk.distance * pixel_angle);
        let instance = |chunk: &Chunk| {
            GpuChunk::new(chunk, ground.pool.slot_of(chunk.tile).unwrap_or_default(), tier(chunk))
        };
        let mut instances = Vec::new();
        let runs = Vec::from_iter(chunks.chunk_by(|a, b| tier(a) == tier(b)).map(|run| {
            (tier(&run[0]), ground.batches.calls(run, settings.skirts, &mut instances))
        }));
        let instances = Vec::from_iter(instances.into_iter().map(instance));
        let mut bindings = context.bindings();
        let mut origin = landscape.alignment.to_terrain(context.origin);
        if landscape.alignment != Alignment::Xz {
            origin.y = f64::from(origin.y as f32);
            bindings = bindings.slice(binding::VIEW, encoder.upload(&[view.uniform(origin)])?);
        }
        let refinement = ground.pool.recipe().cover_refinement();
        let bindings = ground.material.bind(encoder, bindings, origin, refinement)?;
        let bits = [
            (WIREFRAME, settings.wireframe),
            (LOD_COLORS, settings.lod_colors),
            (STAINS, landscape.has_stains()),
            (CANOPY, landscape.has_canopy()),
            (CLIPPED, landscape.clip.is_some()),
            (FACES_SOUTH, landscape.alignment == Alignment::Xy),
            (FACES_EAST, landscape.alignment == Alignment::Yz),
        ];
        let overlays = bits.map(|(bit, is_set)| bit * u32::from(is_set)).iter().sum();
        let table = recorder.table(
            Target::ChunkTable(view.role(), view.layer()),
            Format::Rgba32Uint,
            &instances,
        )?;
        let bindings = bindings.image(binding::CHUNK_TABLE, &table, Sampler::Nearest);
        let bindings = bindings.buffer(binding::AREAS, &recorder.derived::<ClipIndex>()?.0);
        Ok(Self { runs, bindings, overlays })
    }

    fn constants(&self, recorder: &Recorder<'_, '_>, tier: Tier) -> Vec<u32> {
        let own = [self.overlays, recorder.landscape.terrain.has_holes().into(), tier as u32];
        [&own[..], &recorder.ground.material.constants].concat()
    }

    fn triangles(
        &self,
        recorder: &Recorder<'_, '_>,
        context: &ViewContext<'_>,
        pipeline: &Pipeline,
        calls: Vec<DrawCall>,
    ) -> Draw {
        let indices = &recorder.ground.batches.indices;
        let mut draw = Draw::new(pipeline, self.bindings.clone(), 0).indexed(indices);
        (draw.cull, draw.calls) =
            (context.view.on_terrain(recorder.landscape.alignment).back_faces(), calls);
        draw
    }

    /// Draws that shade the triangles themselves.
    fn direct(
        &self,
        recorder: &mut Recorder<'_, '_>,
        context: &ViewContext<'_>,
    ) -> Result<Vec<Draw>, Error> {
        let draw = |(tier, calls): &(Tier, Vec<DrawCall>)| {
            let constants = self.constants(recorder, *tier);
            let module = &recorder.ground.material.modules.direct;
            let desc = PipelineDesc::new("terrain", spirv!("terrain.vert"), module);
            let pipeline =
                recorder.material_pipeline(desc.depth(DepthTest::Opaque).constants(&constants))?;
            Ok(self.triangles(recorder, context, &pipeline, calls.clone()))
        };
        self.runs.iter().map(draw).collect()
    }

    /// Lays the depth, and returns draws that shade each block of pixels with the tier that it needs.
    fn resolved(
        &self,
        recorder: &mut Recorder<'_, '_>,
        context: &ViewContext<'_>,
        gbuffer: &GBuffer,
        module: &[u8],
    ) -> Result<Vec<Draw>, Error> {
        let marks = self.lay_depth(recorder, context, gbuffer)?;
        let bindings = (self.bindings.clone())
            .layer("ground_marks", &marks, Sampler::Nearest)
            .layer(binding::GBUFFER_DEPTH, &gbuffer.depth, Sampler::Nearest);
        let Extent { width, height } = context.view.region.extent;
        let [across, down] = [width, height].map(|it| it.div_ceil(GROUND_BLOCK as u32));
        let name = context.view.pass_name("ground tiers");
        let blocks = ImageDesc::target(Format::R32Uint, Extent::new(across, down));
        let blocks = recorder.target(Target::GroundTiers(context.view.role()), blocks)?.layer(0);
        let desc = PipelineDesc::new("ground tiers", FULLSCREEN, spirv!("ground_tiers.frag"));
        let sort = recorder.fullscreen(desc, bindings.clone())?;
        recorder.filter(&name, &blocks, Load::Discard, sort)?;

        let bindings = bindings.layer("ground_tiers", &blocks, Sampler::Nearest);
        let tiers = BTreeSet::from_iter(self.runs.iter().map(|run| run.0));
        let draw = |tier: &Tier| {
            let constants = self.constants(recorder, *tier);
            let desc = PipelineDesc::new("ground", spirv!("ground.vert"), module).pixel_bound();
            let pipeline =
                recorder.material_pipeline(desc.depth(DepthTest::Behind).constants(&constants))?;
            let quads = recorder.quad_indices(across * down)?;
            Ok(Draw::new(&pipeline, bindings.clone(), 6 * across * down).indexed(&quads))
        };
        tiers.iter().map(draw).collect()
    }

    /// Returns the marks; see `lib/ground_mark.glsl`.
    fn lay_depth(
        &self,
        recorder: &mut Recorder<'_, '_>,
        context: &ViewContext<'_>,
        gbuffer: &GBuffer,
    ) -> Result<ImageLayer, Error> {
        let marks = context.target(recorder, Target::GroundMarks, Format::R32Uint)?.layer(0);
        let constants = [self.overlays & CLIPPED, recorder.landscape.terrain.has_holes().into()];
        let desc = PipelineDesc::new(
            "ground depth",
            spirv!("ground_depth.vert"),
            spirv!("ground_depth.frag"),
        );
        let pipeline = recorder.pipeline(desc.depth(DepthTest::Opaque).constants(&constants))?;
        let calls = self.runs.iter().flat_map(|run| run.1.clone()).collect();
        let draws = &[self.triangles(recorder, context, &pipeline, calls)];
        let (name, area) = (&context.view.pass_name("ground depth"), context.view.area);
        let colors = &[Attachment { target: &marks, load: Load::Clear }];
        // A block at the area's edge must not take its tier from the marks of an earlier view.
        if area.is_some() {
            recorder.encoder.pass(Pass { name, colors, depth: None, draws: &[], area: None })?;
        }
        let depth = Some(Attachment { target: &gbuffer.depth, load: Load::Keep });
        recorder.encoder.pass(Pass { name, colors, depth, draws, area })?;
        Ok(marks)
    }
}
