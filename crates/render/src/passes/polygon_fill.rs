//! The insides of the drawings' areas, over the finished picture.

use tarnfall_gpu::{Blend, Buffer, Encoder, ImageLayer, Load, PipelineDesc};
use tarnfall_landscape::AreaIndex;
use tarnfall_terrain::Surface;

use super::FULLSCREEN;
use crate::cache::Derived;
use crate::change::Change;
use crate::context::ViewContext;
use crate::gbuffer::GBuffer;
use crate::recorder::Recorder;
use crate::shader::{binding, spirv};
use crate::{Error, Landscape};

/// Tagged with their colours; `None` if no area is filled.
struct PolygonFills(Option<Buffer>);

impl Derived for PolygonFills {
    fn derive(encoder: &mut Encoder<'_>, landscape: &Landscape) -> Result<Self, Error> {
        let index = AreaIndex::of_fills(landscape.terrain.grid(), &landscape.drawings);
        Ok(Self(index.map(|index| encoder.create_buffer(index.words())).transpose()?))
    }

    fn is_outdated_by(Change { old, new, .. }: &Change<'_>) -> bool {
        old.drawings != new.drawings || old.terrain.grid() != new.terrain.grid()
    }
}

/// Those of `inked_ground.glsl`.
pub(super) fn constants(context: &ViewContext<'_>, landscape: &Landscape) -> [u32; 2] {
    let is_wet = context.water.is_some() && landscape.dry_basins.is_none();
    [context.view.samples_per_pixel, is_wet.into()]
}

pub(crate) fn draw(
    recorder: &mut Recorder<'_, '_>,
    context: &ViewContext<'_>,
    gbuffer: &GBuffer,
    picture: &ImageLayer,
) -> Result<(), Error> {
    let Some(areas) = &recorder.derived::<PolygonFills>()?.0 else { return Ok(()) };
    let constants = constants(context, recorder.landscape);
    let desc = PipelineDesc::new("polygon fill", FULLSCREEN, spirv!("polygon_fill.frag"))
        .blend(Blend::Premultiplied);
    let bindings = gbuffer.bindings(context).buffer(binding::AREAS, areas);
    let draw = recorder.fullscreen(desc.constants(&constants), bindings)?;
    recorder.filter("polygon fill", picture, Load::Keep, draw)
}
