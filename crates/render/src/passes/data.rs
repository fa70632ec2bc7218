//! The landscape's layers of data, over the finished picture.

use glam::{IVec2, Vec2, Vec3Swizzles};
use tarnfall_gpu::{Blend, Buffer, Encoder, ImageLayer, Load, PipelineDesc};
use tarnfall_landscape::DataLayer;

use super::{FULLSCREEN, polygon_fill};
use crate::cache::Derived;
use crate::change::Change;
use crate::context::ViewContext;
use crate::gbuffer::GBuffer;
use crate::recorder::Recorder;
use crate::shader::{shader_struct, spirv};
use crate::{Error, Landscape};

shader_struct! {
    struct Layer as Layer {
        per_x: Vec2,
        per_z: Vec2,
        at_eye: Vec2,
        size: IVec2,
        color_count: f32,
        is_cyclic: f32,
        covers_water: f32,
        unused: f32,
    }
}

/// For each layer, its values and then its colours.
struct Uploaded(Vec<Buffer>);

impl Derived for Uploaded {
    fn derive(encoder: &mut Encoder<'_>, landscape: &Landscape) -> Result<Self, Error> {
        let mut upload = |layer: &DataLayer| {
            // A shader need not honour NaN.
            let values = layer
                .values
                .texels()
                .iter()
                .map(|own| if own.is_nan() { -1.0 } else { own.max(0.0) });
            let colors = layer.colors.iter().chain([&[0; 4]]).copied().map(u32::from_le_bytes);
            encoder.create_buffer(&Vec::from_iter(values.map(f32::to_bits).chain(colors)))
        };
        Ok(Self(landscape.data.iter().map(|layer| upload(layer)).collect::<Result<_, _>>()?))
    }

    fn is_outdated_by(Change { old, new, .. }: &Change<'_>) -> bool {
        !old.data.iter().map(std::sync::Arc::as_ptr).eq(new.data.iter().map(std::sync::Arc::as_ptr))
    }
}

pub(crate) fn draw(
    recorder: &mut Recorder<'_, '_>,
    context: &ViewContext<'_>,
    gbuffer: &GBuffer,
    picture: &ImageLayer,
) -> Result<(), Error> {
    let (uploaded, landscape) = (recorder.derived::<Uploaded>()?, recorder.landscape);
    for (layer, words) in landscape.data.iter().zip(&uploaded.0) {
        let block = Layer {
            per_x: layer.to_sample.matrix2.x_axis.as_vec2(),
            per_z: layer.to_sample.matrix2.y_axis.as_vec2(),
            at_eye: layer.to_sample.transform_point2(context.frame.camera.eye.xz()).as_vec2(),
            size: layer.values.window().size.as_ivec2(),
            color_count: layer.colors.len().max(1) as f32,
            is_cyclic: layer.is_cyclic.into(),
            covers_water: layer.covers_water.into(),
            unused: 0.0,
        };
        let constants = polygon_fill::constants(context, landscape);
        let desc =
            PipelineDesc::new("data", FULLSCREEN, spirv!("data.frag")).blend(Blend::Premultiplied);
        let bindings = gbuffer
            .bindings(context)
            .slice("Layer", recorder.upload(&[block])?)
            .buffer("Words", words);
        let draw = recorder.fullscreen(desc.constants(&constants), bindings)?;
        recorder.filter("data", picture, Load::Keep, draw)?;
    }
    Ok(())
}
