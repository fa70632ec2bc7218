//! Frames for a window. They wait for neither tiles nor the driver's compiler.

use tarnfall_gpu::{Encoder, Extent, ImageLayer};

use super::{Exposure, Renderer};
use crate::passes::culling::InstanceCount;
use crate::passes::finish;
use crate::passes::temporal::{self, History};
use crate::tiles::StreamingMode;
use crate::{Background, Error, Frame, Geometry};

/// What one such frame leaves for the next.
#[derive(Default)]
pub(super) struct Live {
    is_temporal: bool,
    /// `None` unless the last frame was blended into one.
    history: Option<History>,
    /// The last whole picture, and whether it shows the landscape as it is now.
    picture: Option<ImageLayer>,
    is_current: bool,
    /// Whether all that it asked for had arrived.
    was_settled: bool,
    pub is_compiling: bool,
    geometry: Geometry,
    /// Those that the device has yet to tell, from the oldest.
    counts: Vec<InstanceCount>,
}

impl Live {
    /// After an edit.
    pub fn outdate(&mut self) {
        self.is_current = false;
    }

    /// After a still, which draws into the same targets.
    pub fn forget_picture(&mut self) {
        self.picture = None;
    }

    /// Takes the newest count that has arrived.
    fn count_instances(&mut self, encoder: &Encoder<'_>) {
        self.counts.retain(|InstanceCount(download)| {
            let arrived = download
                .as_ref()
                .map_or(Some(0), |own| encoder.arrived(own).map(InstanceCount::from_bytes));
            self.geometry.instances = arrived.unwrap_or(self.geometry.instances);
            arrived.is_none()
        });
    }
}

impl Renderer {
    /// With temporal anti-aliasing, [`Renderer::draw`] blends each frame into those before it, wherever
    /// the settings ask for anti-aliasing. That steadies fine detail, rebuilds some of what a small `size`
    /// loses, and goes on until [`Renderer::is_refined`] while nothing moves. It is off at first.
    pub fn set_temporal_antialiasing(&mut self, is_on: bool) {
        self.live.is_temporal = is_on;
    }

    /// Records `frame` at `size` pixels, stretched over `target` as sRGB. It does not wait for tiles or their
    /// maps: coarser or older ones stand in until [`Renderer::is_settled`]. While the driver compiles
    /// something new, the last picture stands in. The count of instances is that of a frame or two before.
    pub fn draw(
        &mut self,
        encoder: &mut Encoder<'_>,
        frame: &Frame,
        size: Extent,
        target: &ImageLayer,
    ) -> Result<Geometry, Error> {
        self.sea.poll();
        self.live.count_instances(encoder);
        // A history has no room for an alpha.
        let is_opaque = frame.settings.background != Background::Transparent;
        let accumulates = self.live.is_temporal && is_opaque && finish::is_aliased(&frame.settings);
        let mut history = accumulates.then(|| self.live.history.take().unwrap_or_default());
        let has_picture = self.live.picture.is_some();
        let mut record = |encoder: &mut Encoder<'_>| {
            self.record(encoder, frame, [size, target.desc().extent], history.as_mut())
        };
        let drawn =
            if has_picture { encoder.without_compiling(record)? } else { Some(record(encoder)?) };
        self.live.is_compiling = drawn.is_none();
        if let Some((picture, exposure)) = drawn {
            history
                .iter_mut()
                .for_each(|own| own.end_frame(picture.clone(), exposure.context.view, frame));
            self.live.picture = Some(picture);
            self.live.geometry =
                Geometry { instances: self.live.geometry.instances, ..exposure.geometry };
            self.live.counts.push(exposure.instances);
        } else {
            self.cache.forget_drawn();
        }
        self.live.history = history;
        (self.live.is_current, self.live.was_settled) =
            (!self.live.is_compiling, self.is_settled());
        if let Some(picture) = self.live.picture.clone() {
            finish::present(&mut self.recorder(encoder), &picture, target)?;
        }
        Ok(self.live.geometry)
    }

    /// Whether drawing the last frame again would add nothing to it.
    pub fn is_refined(&self) -> bool {
        self.is_settled() && self.live.history.as_ref().is_none_or(History::is_refined)
    }

    fn record<'f>(
        &mut self,
        encoder: &mut Encoder<'_>,
        frame: &'f Frame,
        [size, window]: [Extent; 2],
        mut history: Option<&mut History>,
    ) -> Result<(ImageLayer, Exposure<'f>), Error> {
        let mut view = self.main_view(frame, size)?;
        if let Some(history) = &mut history {
            view.jitter =
                history.begin_frame(frame, &view, self.live.is_current && self.live.was_settled);
            view.noise_phase = history.noise_phase();
        }
        let exposure = self.expose(encoder, frame, view, StreamingMode::NonBlocking)?;
        let recorder = &mut self.recorder(encoder);
        let Some(history) = history else {
            return Ok((exposure.picture(recorder, None)?, exposure));
        };
        let picture = exposure.tone_map(recorder, None)?;
        exposure.draw_overlays(recorder, &picture)?;
        let blended = temporal::resolve(
            recorder,
            &exposure.context,
            (&picture, &exposure.lit.gbuffer),
            history,
            window,
        )?;
        Ok((blended, exposure))
    }
}
