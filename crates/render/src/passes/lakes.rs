//! Where each lake may stand, and the mist over them.

use glam::{Vec2, Vec3Swizzles};
use tarnfall_gpu::{Blend, Encoder, Image, Load, PipelineDesc};

use super::FULLSCREEN;
use crate::cache::Derived;
use crate::change::Change;
use crate::context::ViewContext;
use crate::gbuffer::Lit;
use crate::recorder::Recorder;
use crate::shader::{shader_struct, spirv};
use crate::textures::upload;
use crate::{Coding, Error, Lake, Landscape, Texture};

/// Every pixel visits each.
const MOST_MISTS: usize = 32;
/// The side of the largest image that every device takes.
const MOST_TEXELS: u32 = 4096;

shader_struct! {
    struct GpuMist as Mist {
        centre: Vec2,
        radii: Vec2,
        level: f32,
        density: f32,
        height: f32,
        unused: f32,
    }
}

/// For each lake, red where its water may stand. The corner texels lie at its basin's corners.
pub(super) struct Covers(pub Vec<Image>);

impl Derived for Covers {
    fn derive(encoder: &mut Encoder<'_>, landscape: &Landscape) -> Result<Self, Error> {
        let image = |lake: &Lake| {
            let cover = lake.basin.cover();
            let (window, size) =
                (cover.window(), cover.window().size.min(glam::UVec2::splat(MOST_TEXELS)));
            let texel = |index: u32| {
                let at = glam::UVec2::new(index % size.x, index / size.x).as_dvec2()
                    / (size - 1).as_dvec2();
                let at = window.origin + (at * (window.size - 1).as_dvec2()).round().as_ivec2();
                [u8::MAX * u8::from(cover.get(at) == Some(true)); 4]
            };
            upload(
                encoder,
                &Texture::new(size, (0..size.element_product()).map(texel).collect())?,
                Coding::Stored,
            )
        };
        Ok(Self(landscape.lakes.iter().map(image).collect::<Result<_, _>>()?))
    }

    fn is_outdated_by(Change { old, new, .. }: &Change<'_>) -> bool {
        !old.lakes.iter().map(|lake| &lake.basin).eq(new.lakes.iter().map(|lake| &lake.basin))
    }
}

pub(super) fn draw_mist(
    recorder: &mut Recorder<'_, '_>,
    main: &ViewContext<'_>,
    lit: &Lit,
) -> Result<(), Error> {
    let mist = |Lake { basin, water, .. }: &Lake| {
        let [min, max] = basin.corners();
        GpuMist {
            centre: (min.midpoint(max) - main.origin.xz()).as_vec2(),
            radii: (0.65 * (max - min)).as_vec2(),
            level: (water.level - main.origin.y) as f32,
            density: water.mist,
            height: water.mist_height.max(1e-3),
            unused: 0.0,
        }
    };
    let mut mists = Vec::from_iter(
        recorder.landscape.lakes.iter().filter(|lake| lake.water.mist > 0.0).map(mist),
    );
    mists.sort_by(|a, b| a.centre.length().total_cmp(&b.centre.length()));
    mists.truncate(MOST_MISTS);
    if mists.is_empty() {
        return Ok(());
    }
    let bindings = lit.gbuffer.bindings(main).slice("Mists", recorder.upload(&mists)?);
    let constants = [0, mists.len() as u32];
    let desc = PipelineDesc::new("lake mist", FULLSCREEN, spirv!("lake_mist.frag"));
    let draw =
        recorder.fullscreen(desc.blend(Blend::Premultiplied).constants(&constants), bindings)?;
    recorder.filter("lake mist", &lit.image, Load::Keep, draw)
}
