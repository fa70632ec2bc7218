//! The marks of tillage on farmland, which are too fine for the ground's maps.

use glam::Vec2;
use tarnfall_gpu::{Blend, Buffer, Draw, Encoder, PipelineDesc, Sampler};
use tarnfall_landscape::{Crop, Parcel};
use tarnfall_terrain::Surface;

use super::FULLSCREEN;
use crate::cache::Derived;
use crate::change::Change;
use crate::context::ViewContext;
use crate::gbuffer::GBuffer;
use crate::recorder::Recorder;
use crate::shader::{binding, shader_struct, spirv};
use crate::{Error, Landscape};

shader_struct! {
    /// `middle` is in samples and the gap in metres. The depths are shares of the albedo.
    struct Tillage as Tillage {
        middle: Vec2,
        heading: Vec2,
        furrow_gap: f32,
        furrow_depth: f32,
        tramline_depth: f32,
        unused: f32,
    }
}

/// The index of the parcels, and the tillage of each. `None` if there are none.
struct Parcels(Option<[Buffer; 2]>);

impl Derived for Parcels {
    fn derive(encoder: &mut Encoder<'_>, landscape: &Landscape) -> Result<Self, Error> {
        let Some(farmland) = landscape.farmland.as_ref().filter(|own| !own.parcels().is_empty())
        else {
            return Ok(Self(None));
        };
        let tillage = |parcel: &Parcel| {
            let (furrow_gap, furrow_depth, tramline_depth) = match parcel.crop {
                Crop::Ploughed => (0.9, 0.36, 0.0),
                Crop::Pasture => (1.0, 0.0, 0.0),
                _ => (0.45, 0.15, 0.55),
            };
            let middle = landscape.terrain.grid().sample_at(parcel.middle()).as_vec2();
            let heading = parcel.heading.as_vec2();
            Tillage { middle, heading, furrow_gap, furrow_depth, tramline_depth, unused: 0.0 }
        };
        let tillages = Vec::from_iter(farmland.parcels().iter().map(tillage));
        Ok(Self(Some([
            encoder.create_buffer(farmland.index().words())?,
            encoder.create_buffer(&tillages)?,
        ])))
    }

    fn is_outdated_by(Change { old, new, .. }: &Change<'_>) -> bool {
        old.farmland != new.farmland || old.terrain.grid() != new.terrain.grid()
    }
}

/// The draw that follows the ground's.
pub(super) fn surfaces(
    recorder: &mut Recorder<'_, '_>,
    context: &ViewContext<'_>,
    gbuffer: &GBuffer,
) -> Result<Option<Draw>, Error> {
    let Some([index, tillages]) = &recorder.derived::<Parcels>()?.0 else { return Ok(None) };
    let bindings = (context.bindings())
        .layer(binding::GBUFFER_DEPTH, &gbuffer.depth, Sampler::Nearest)
        .buffer(binding::AREAS, index)
        .buffer("Tillages", tillages);
    let desc = PipelineDesc::new("furrows", FULLSCREEN, spirv!("furrows.frag"));
    recorder.fullscreen(desc.blend(Blend::Multiply), bindings).map(Some)
}
