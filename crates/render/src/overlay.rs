//! Flat triangles over a finished picture, for a user interface.

use glam::Vec2;
use tarnfall_gpu::{
    Attachment, Bindings, Blend, Draw, Encoder, Image, ImageLayer, Load, Pass, Pipeline,
    PipelineDesc, Sampler,
};

use crate::Error;
use crate::shader::{shader_struct, spirv};
use crate::view::size_of_extent;

shader_struct! {
    struct GpuVertex as OverlayVertex {
        position: Vec2,
        uv: Vec2,
        color: u32,
        unused: u32,
    }
}

shader_struct! {
    struct Clip as OverlayClip {
        least: Vec2,
        most: Vec2,
        target_size: Vec2,
        unused: Vec2,
    }
}

/// A corner of an overlay's triangle.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct OverlayVertex {
    /// Pixels from the target's top left corner.
    pub position: Vec2,
    /// From 0 to 1 across the mesh's image.
    pub uv: Vec2,
    /// Premultiplied sRGB, which multiplies the image.
    pub color: [u8; 4],
}

/// Triangles that share an image.
#[derive(Clone)]
pub struct OverlayMesh {
    /// Three for each triangle.
    pub vertices: Vec<OverlayVertex>,
    /// Premultiplied sRGB, in a format that does not decode it.
    pub image: Image,
    /// The least and the greatest corner, in pixels, outside which nothing is drawn.
    pub clip: [Vec2; 2],
}

/// Draws [`OverlayMesh`]es.
#[derive(Default)]
pub struct Overlay {
    /// For targets that store what they are given, and for those that encode it.
    pipelines: [Option<Pipeline>; 2],
}

impl Overlay {
    /// Blends `meshes` over `target`, in order.
    pub fn draw(
        &mut self,
        encoder: &mut Encoder<'_>,
        meshes: &[OverlayMesh],
        target: &ImageLayer,
    ) -> Result<(), Error> {
        let (is_srgb, mut draws) = (target.desc().format.is_srgb(), Vec::new());
        let pipeline = match &mut self.pipelines[usize::from(is_srgb)] {
            Some(pipeline) => pipeline,
            absent => {
                let desc =
                    PipelineDesc::new("overlay", spirv!("overlay.vert"), spirv!("overlay.frag"));
                let desc = desc.blend(Blend::Premultiplied);
                absent.insert(Pipeline::new(encoder.device(), desc.constants(&[is_srgb.into()]))?)
            }
        };
        let target_size = size_of_extent(target.desc().extent).as_vec2();
        for OverlayMesh { vertices, image, clip } in
            meshes.iter().filter(|mesh| !mesh.vertices.is_empty())
        {
            let on_device = |&OverlayVertex { position, uv, color }| GpuVertex {
                position,
                uv,
                color: u32::from_le_bytes(color),
                unused: 0,
            };
            let clip = Clip { least: clip[0], most: clip[1], target_size, unused: Vec2::ZERO };
            let bindings = Bindings::default()
                .slice("Vertices", encoder.upload(&Vec::from_iter(vertices.iter().map(on_device)))?)
                .slice("OverlayClip", encoder.upload(&[clip])?)
                .image("source", image, Sampler::Bilinear);
            draws.push(Draw::new(pipeline, bindings, vertices.len() as u32));
        }
        if draws.is_empty() {
            return Ok(());
        }
        let colors = &[Attachment { target, load: Load::Keep }];
        Ok(encoder.pass(Pass {
            name: "overlay",
            colors,
            depth: None,
            draws: &draws,
            area: None,
        })?)
    }
}
