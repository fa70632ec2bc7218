//! Temporal anti-aliasing (Karis, 2014). Each frame samples other places in its pixels, and is blended
//! into the frames before it. That history may be larger than they are, which rebuilds a lowered scale.

use glam::{DVec2, DVec3, Vec2};
use tarnfall_gpu::{Extent, ImageDesc, ImageLayer, Load, PipelineDesc, Sampler};

use super::FILTER;
use crate::context::ViewContext;
use crate::gbuffer::GBuffer;
use crate::recorder::Recorder;
use crate::shader::{shader_struct, spirv};
use crate::targets::{HDR, Target};
use crate::view::View;
use crate::{Error, Frame};

/// Where frames sample a pixel, in sixteenths from its middle. No two share a row, a column or a diagonal.
const PATTERN: [[i8; 2]; 8] =
    [[1, -3], [-1, 3], [5, 1], [-3, -5], [-5, 5], [-7, -1], [3, 7], [7, -7]];
/// How many times as wide as its frames a history may be. They could not fill a finer one.
const MOST_ENLARGEMENT: f64 = 1.6;

shader_struct! {
    struct TemporalUniform as Temporal {
        past_clip_from_world: [f32; 16],
        jitter: Vec2,
        share_at_rest: f32,
        has_past: f32,
    }
}

/// What the frames so far have left.
#[derive(Default)]
pub(crate) struct History {
    past: Option<Past>,
    frames: usize,
    /// Of those, the last ones that were all of one scene through one camera.
    frames_at_rest: usize,
}

struct Past {
    image: ImageLayer,
    view: View,
    frame: Frame,
}

impl History {
    /// Call before each frame. Returns the pixels by which to shift its samples. `is_same_land` if neither
    /// an edit nor a tile has changed what the last one showed.
    pub fn begin_frame(&mut self, frame: &Frame, view: &View, is_same_land: bool) -> DVec2 {
        let is_same = |past: &Past| past.frame == *frame && past.view.region == view.region;
        let is_at_rest = is_same_land && self.past.as_ref().is_some_and(is_same);
        self.frames_at_rest = if is_at_rest { self.frames_at_rest + 1 } else { 0 };
        DVec2::from(PATTERN[self.frames % PATTERN.len()].map(f64::from)) / 16.0
    }

    /// From 0 to 1, and spread evenly over the frames of one pattern.
    pub fn noise_phase(&self) -> f32 {
        (3 * self.frames % PATTERN.len()) as f32 / PATTERN.len() as f32
    }

    /// Whether it holds the mean of a whole pattern, and nothing older.
    pub fn is_refined(&self) -> bool {
        self.frames_at_rest >= PATTERN.len()
    }

    /// Takes the `image` that [`resolve`] gave.
    pub fn end_frame(&mut self, image: ImageLayer, view: View, frame: &Frame) {
        self.past =
            Some(Past { image, view: View { jitter: DVec2::ZERO, ..view }, frame: frame.clone() });
        self.frames += 1;
    }
}

/// Blends `picture` into the `history`, for a window of `size` pixels.
pub(crate) fn resolve(
    recorder: &mut Recorder<'_, '_>,
    context: &ViewContext<'_>,
    (picture, gbuffer): (&ImageLayer, &GBuffer),
    history: &History,
    size: Extent,
) -> Result<ImageLayer, Error> {
    let own = picture.desc().extent;
    let enlarged = |pixels: u32| (f64::from(pixels) * MOST_ENLARGEMENT) as u32;
    let extent =
        Extent::new(size.width.min(enlarged(own.width)), size.height.min(enlarged(own.height)));
    let image = recorder
        .target(Target::History(history.frames % 2), ImageDesc::target(HDR, extent))?
        .layer(0);
    let past_view = history.past.as_ref().map_or(&context.view, |past| &past.view);
    let uniform = TemporalUniform {
        past_clip_from_world: projection(past_view, context.origin),
        jitter: context.view.jitter.as_vec2(),
        share_at_rest: if history.frames_at_rest > 0 {
            1.0 / history.frames_at_rest as f32
        } else {
            0.0
        },
        has_past: f32::from(history.past.is_some()),
    };
    let bindings = (gbuffer.bindings(context))
        .slice("Temporal", recorder.upload(&[uniform])?)
        .layer("picture", picture, Sampler::Bilinear)
        .layer(
            "past",
            history.past.as_ref().map_or(picture, |past| &past.image),
            Sampler::Bilinear,
        );
    // One that is stretched over the window anyway gains nothing from a sharper filter.
    let constants = [(extent == size).into()];
    let desc = PipelineDesc::new("temporal", FILTER, spirv!("temporal.frag")).constants(&constants);
    let draw = recorder.fullscreen(desc, bindings)?;
    recorder.filter("temporal", &image, Load::Discard, draw).map(|()| image)
}

fn projection(view: &View, origin: DVec3) -> [f32; 16] {
    view.uniform(origin).clip_from_world
}
