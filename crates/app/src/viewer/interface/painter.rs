//! Hands egui's triangles and textures to the renderer's overlay.

use std::collections::HashMap;

use anyhow::Result;
use egui::epaint::{ClippedPrimitive, ImageData, ImageDelta, Primitive};
use egui::{Color32, ColorImage, Pos2, TextureId, TexturesDelta};
use glam::Vec2;
use tarnfall_gpu::{Attachment, Encoder, Extent, Format, Image, ImageDesc, ImageLayer, Load, Pass};
use tarnfall_render::{Overlay, OverlayMesh, OverlayVertex};

/// Stands for the picture of the land.
pub const VIEW: TextureId = TextureId::User(0);

#[derive(Default)]
pub struct Painter {
    overlay: Overlay,
    textures: HashMap<TextureId, Texture>,
    /// To be freed once the frame in hand is done with.
    retired: Vec<TextureId>,
    shapes: Vec<ClippedPrimitive>,
    pixels_per_point: f32,
}

struct Texture {
    pixels: ColorImage,
    /// Absent while `pixels` are newer.
    image: Option<Image>,
}

impl Painter {
    pub fn take(
        &mut self,
        shapes: Vec<ClippedPrimitive>,
        mut changes: TexturesDelta,
        pixels_per_point: f32,
    ) {
        self.retired.drain(..).for_each(|id| drop(self.textures.remove(&id)));
        for (&id, patches) in &changes.set {
            patches.iter().for_each(|patch| self.patch(id, patch));
        }
        self.retired.extend(changes.free.iter().copied());
        changes.clear();
        (self.shapes, self.pixels_per_point) = (shapes, pixels_per_point);
    }

    /// `view` is the picture of [`VIEW`].
    pub fn paint(
        &mut self,
        encoder: &mut Encoder<'_>,
        view: &Image,
        target: &ImageLayer,
    ) -> Result<()> {
        let colors = &[Attachment { target, load: Load::Clear }];
        encoder.pass(Pass { name: "clear", colors, depth: None, draws: &[], area: None })?;
        for Texture { pixels, image } in self.textures.values_mut().filter(|it| it.image.is_none())
        {
            let extent = Extent::new(pixels.width() as u32, pixels.height() as u32);
            let image = image
                .insert(Image::new(encoder.device(), ImageDesc::texture(Format::Rgba8, extent))?);
            encoder.write_image(
                &image.layer(0),
                0,
                &Vec::from_iter(pixels.pixels.iter().map(Color32::to_array)),
            )?;
        }
        let in_pixels = |at: Pos2| Vec2::new(at.x, at.y) * self.pixels_per_point;
        let mesh = |ClippedPrimitive { clip_rect, primitive }: &ClippedPrimitive| {
            let Primitive::Mesh(mesh) = primitive else { return None };
            let corners = mesh.indices.iter().map(|&index| mesh.vertices[index as usize]);
            let vertices = corners.map(|it| OverlayVertex {
                position: in_pixels(it.pos),
                uv: Vec2::new(it.uv.x, it.uv.y),
                color: it.color.to_array(),
            });
            Some(OverlayMesh {
                vertices: vertices.collect(),
                image: match mesh.texture_id {
                    VIEW => view.clone(),
                    id => self.textures.get(&id)?.image.clone()?,
                },
                clip: [clip_rect.min, clip_rect.max]
                    .map(|it| in_pixels(it).round().clamp(Vec2::ZERO, Vec2::splat(1e5))),
            })
        };
        Ok(self.overlay.draw(
            encoder,
            &Vec::from_iter(self.shapes.iter().filter_map(mesh)),
            target,
        )?)
    }

    fn patch(
        &mut self,
        id: TextureId,
        ImageDelta { image: ImageData::Color(patch), pos, .. }: &ImageDelta,
    ) {
        let (Some([left, top]), Some(texture)) = (*pos, self.textures.get_mut(&id)) else {
            self.textures.insert(id, Texture { pixels: ColorImage::clone(patch), image: None });
            return;
        };
        let width = texture.pixels.width();
        let rows = texture.pixels.pixels.chunks_mut(width).skip(top);
        for (row, new) in rows.zip(patch.pixels.chunks(patch.width().max(1))) {
            row[left..][..new.len()].copy_from_slice(new);
        }
        texture.image = None;
    }
}
