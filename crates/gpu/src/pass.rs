//! A render pass as data, and how it is recorded.

use ash::vk;

use crate::barrier::Usage;
use crate::draw::ReadyDraw;
use crate::encoder::ImageUse;
use crate::error::require;
use crate::pipeline::TargetFormats;
use crate::{DepthTest, Draw, Encoder, Error, Format, Image, ImageLayer, Rect};

/// What a target holds when its pass begins.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Load {
    /// What was drawn before.
    Keep,
    /// Zero, which for depth is infinitely far.
    Clear,
    /// Anything: the pass writes every pixel that matters.
    Discard,
}

/// A layer that a pass draws into.
#[derive(Clone, Copy)]
pub struct Attachment<'a> {
    /// The layer; its image was made with [`crate::ImageDesc::target`].
    pub target: &'a ImageLayer,
    /// What it starts with.
    pub load: Load,
}

/// Draws into targets of one size. Depth that is kept and that no draw writes may also be sampled.
#[derive(Clone, Copy)]
pub struct Pass<'a> {
    /// Its name in [`crate::Queue::pass_times`].
    pub name: &'a str,
    /// In the order of the shaders' output locations.
    pub colors: &'a [Attachment<'a>],
    /// It may be the only target.
    pub depth: Option<Attachment<'a>>,
    /// Drawn in order.
    pub draws: &'a [Draw],
    /// The only pixels that are cleared and drawn; all of them if `None`.
    pub area: Option<Rect>,
}

impl Pass<'_> {
    fn depth_usage(&self) -> Usage {
        let clears = self.depth.is_some_and(|depth| depth.load != Load::Keep);
        let writes = self.draws.iter().any(|draw| draw.pipeline.0.depth == DepthTest::Opaque);
        if clears || writes { Usage::DEPTH_TARGET } else { Usage::DEPTH_TEST }
    }

    /// Whether nothing that `image` held before the pass can be seen after it.
    fn fills(&self, image: &Image) -> bool {
        let replaces =
            |it: &Attachment<'_>| it.target.image.0.raw == image.0.raw && it.load != Load::Keep;
        self.area.is_none()
            && image.desc().layers() == 1
            && self.colors.iter().chain(&self.depth).any(replaces)
    }

    fn target_uses(&self) -> Vec<ImageUse<'_>> {
        let colors = self.colors.iter().map(|color| (color, Usage::COLOR_TARGET));
        let depth = self.depth.iter().map(|depth| (depth, self.depth_usage()));
        colors
            .chain(depth)
            .map(|(own, usage)| ImageUse { image: &own.target.image, usage })
            .collect()
    }
}

impl Attachment<'_> {
    fn info(
        &self,
        usage: Usage,
        poisons: bool,
    ) -> Result<vk::RenderingAttachmentInfo<'static>, Error> {
        let poisons = poisons && self.load == Load::Discard && usage == Usage::COLOR_TARGET;
        let float32 = [if poisons { f32::NAN } else { 0.0 }; 4];
        let load = match self.load {
            Load::Keep => vk::AttachmentLoadOp::LOAD,
            Load::Clear => vk::AttachmentLoadOp::CLEAR,
            Load::Discard if poisons => vk::AttachmentLoadOp::CLEAR,
            Load::Discard => vk::AttachmentLoadOp::DONT_CARE,
        };
        let store = match usage {
            Usage::DEPTH_TEST => vk::AttachmentStoreOp::NONE,
            _ => vk::AttachmentStoreOp::STORE,
        };
        Ok(vk::RenderingAttachmentInfo::default()
            .image_view(self.target.view()?)
            .image_layout(usage.layout)
            .clear_value(vk::ClearValue { color: vk::ClearColorValue { float32 } })
            .load_op(load)
            .store_op(store))
    }
}

impl Encoder<'_> {
    /// Records `pass`, after the barriers that its targets and bindings need.
    pub fn pass(&mut self, pass: Pass<'_>) -> Result<(), Error> {
        let first = pass
            .colors
            .first()
            .or(pass.depth.as_ref())
            .ok_or(Error::Misuse("a pass needs a target"))?;
        let extent = first.target.desc().extent;
        let mut targets = pass.colors.iter().chain(&pass.depth);
        require(targets.all(|it| it.target.desc().extent == extent), "targets differ in size")?;
        require(pass.area.is_none_or(|area| area.fits(extent)), "the area must be in the targets")?;
        let formats = TargetFormats {
            colors: pass.colors.iter().map(|color| color.target.desc().format).collect(),
            depth: pass.depth.map(|depth| depth.target.desc().format),
        };
        let roles_fit = !formats.colors.contains(&Format::Depth32Float)
            && formats.depth.is_none_or(|format| format == Format::Depth32Float);
        require(roles_fit, "colour and depth targets are swapped")?;
        let most = self.device().limits().max_color_attachments;
        require(pass.colors.len() <= most as usize, "a pass has too many colour targets")?;
        let mut pipelines = Vec::new();
        for draw in pass.draws {
            let (program, own) = (draw.pipeline.0.clone(), formats.clone());
            let compiled = program.compiled_for(&formats);
            pipelines.extend(self.pipeline(&compiled, move || program.compile(&own))?);
        }
        if self.has_skipped() {
            return Ok(());
        }
        let poisons = self.device().0.instance.validates();
        let colors = pass.colors.iter().map(|color| color.info(Usage::COLOR_TARGET, poisons));
        let colors = colors.collect::<Result<Vec<_>, _>>()?;
        let depth = pass.depth.map(|depth| depth.info(pass.depth_usage(), poisons)).transpose()?;
        // All that can fail is done first, so that a pass is never left open.
        let (mut uses, mut draws) = (pass.target_uses(), Vec::new());
        for (draw, pipeline) in pass.draws.iter().zip(pipelines) {
            let set = self.descriptor_set(&draw.pipeline.0.layout, &draw.bindings, &mut uses)?;
            self.hold(draw.pipeline.0.clone());
            self.hold_geometry(draw)?;
            draws.push(ReadyDraw { draw, pipeline, set });
        }
        for ImageUse { image, .. } in uses.iter().filter(|it| !pass.fills(it.image)) {
            self.define(image)?;
        }
        self.prepare(&uses)?;

        let area = pass.area.map_or(extent.raw().into(), Rect::raw);
        let viewport = vk::Viewport::default()
            .width(extent.width as f32)
            .height(extent.height as f32)
            .max_depth(1.0);
        let mut info = vk::RenderingInfo::default()
            .render_area(area)
            .layer_count(1)
            .color_attachments(&colors);
        if let Some(depth) = &depth {
            info = info.depth_attachment(depth);
        }
        // SAFETY: the targets were checked and are in their layouts; the draws are ready.
        unsafe {
            self.raw().cmd_begin_rendering(self.commands(), &info);
            self.raw().cmd_set_viewport(self.commands(), 0, &[viewport]);
            draws.iter().for_each(|draw| self.record(area, draw));
            self.raw().cmd_end_rendering(self.commands());
        }
        self.recording.mark(pass.name);
        Ok(())
    }
}
