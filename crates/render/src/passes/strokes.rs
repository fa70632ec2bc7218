//! The drawings' lines and markers, over the finished picture.
//!
//! Lines are laid on the ground once. Each view projects them here, where they can be thinned to
//! what its pixels show and measured for dashes, alike in every tile of a picture.

use glam::{DVec2, DVec3, Vec2};
use tarnfall_gpu::{Blend, Encoder, ImageLayer, Load, PipelineDesc};
use tarnfall_landscape::{first_part, span_within};

use crate::cache::Derived;
use crate::change::Change;
use crate::context::ViewContext;
use crate::gbuffer::GBuffer;
use crate::recorder::Recorder;
use crate::shader::{shader_struct, spirv};
use crate::view::{NEAR, View};
use crate::{Camera, Error, Frame, Landscape, Mark};

/// In one draw, which keeps its buffer within what every device can bind.
const MOST_SEGMENTS: usize = 1 << 18;
/// Widths of a route across the disc at its head.
const HEAD: f32 = 2.6;

shader_struct! {
    struct Segment as Segment {
        ends: [Vec2; 2],
        neighbours: [Vec2; 2],
        depths: Vec2,
        dash: Vec2,
        along: f32,
        radius: f32,
        color: [u8; 4],
        slack: f32,
        hidden_opacity: f32,
        unused: [f32; 3],
    }
}

type Run = Vec<DVec3>;

/// For each drawing, the runs of each mark.
struct Draped(Vec<Vec<Vec<Run>>>);

impl Derived for Draped {
    fn derive(_: &mut Encoder<'_>, landscape: &Landscape) -> Result<Self, Error> {
        Ok(Self(
            landscape.drawings.iter().map(|drawing| landscape.drape_drawing(drawing)).collect(),
        ))
    }

    fn is_outdated_by(Change { old, new, heights }: &Change<'_>) -> bool {
        heights.is_some()
            || old.drawings != new.drawings
            || old.clip != new.clip
            || old.water != new.water
            || old.lakes != new.lakes
    }
}

/// Pixels of the finished picture in one unit of a pen.
fn unit(frame: &Frame, view: &View) -> f32 {
    frame.settings.ink_scale * view.viewpoint.viewport.y as f32
        / view.samples_per_pixel as f32
        / 1000.0
}

/// Pixels from which ink may look at the ground under the middle of its line.
pub(crate) fn reach(landscape: &Landscape, frame: &Frame, view: &View) -> f32 {
    let marks = landscape.drawings.iter().flat_map(|drawing| &drawing.marks);
    marks
        .map(|it| (HEAD * it.width() / 2.0 + it.pen.casing_width) * unit(frame, view) + 4.0)
        .fold(0.0, f32::max)
}

pub(crate) fn draw(
    recorder: &mut Recorder<'_, '_>,
    context: &ViewContext<'_>,
    gbuffer: &GBuffer,
    picture: &ImageLayer,
) -> Result<(), Error> {
    let (draped, view, landscape) =
        (recorder.derived::<Draped>()?, &context.view, recorder.landscape);
    if context.frame.settings.ink_scale == 0.0 {
        return Ok(());
    }
    let (unit, samples) = (unit(context.frame, view), f64::from(view.samples_per_pixel));
    let lens = Lens {
        view,
        camera: context.frame.camera,
        margin: reach(landscape, context.frame, view).into(),
    };
    let slack = (view.pixel_error / samples).min(4.0) as f32 + 0.75;
    let mut segments = Vec::new();
    for (drawing, runs) in landscape.drawings.iter().zip(&draped.0) {
        let mut cores = Vec::new();
        for (mark @ Mark { pen, .. }, runs) in
            drawing.marks.iter().zip(runs).filter(|it| it.0.width() > 0.0)
        {
            let (radius, dash) = (mark.width() * unit / 2.0, Vec2::from(mark.dash()) * unit);
            let hidden_opacity = pen.hidden_opacity;
            let core = Segment {
                dash,
                radius,
                color: pen.color,
                slack,
                hidden_opacity,
                ..bytemuck::Zeroable::zeroed()
            };
            let first = cores.len();
            let travelled =
                Some(context.frame.travelled).filter(|share| drawing.is_route && *share < 1.0);
            let so_far = travelled.map(|share| first_part(runs, share));
            let runs = so_far.as_ref().unwrap_or(runs);
            let head = so_far.as_ref().and_then(|runs| runs.last()?.last());
            for line in
                runs.iter().flat_map(|run| lens.project(run, (0.4 * f64::from(radius)).max(1.0)))
            {
                lens.cut(&line, core, &mut cores);
            }
            for line in head.into_iter().flat_map(|head| lens.project(&[*head], 1.0)) {
                lens.cut(
                    &line,
                    Segment { dash: Vec2::ZERO, radius: HEAD * radius, ..core },
                    &mut cores,
                );
            }
            let casing = |core: &Segment| Segment {
                dash: Vec2::ZERO,
                radius: core.radius + pen.casing_width * unit,
                color: pen.casing,
                hidden_opacity: 0.0,
                ..*core
            };
            segments.extend(cores[first..].iter().filter(|_| pen.casing_width > 0.0).map(casing));
        }
        segments.extend(cores);
    }
    for batch in segments.chunks(MOST_SEGMENTS) {
        let desc = PipelineDesc::new("strokes", spirv!("stroke.vert"), spirv!("stroke.frag"))
            .blend(Blend::Over);
        let bindings = gbuffer.bindings(context).slice("Segments", recorder.upload(batch)?);
        let draw = recorder.quads(desc, bindings, batch.len() as u32)?;
        recorder.filter("strokes", picture, Load::Keep, draw)?;
    }
    Ok(())
}

/// From the ground to pixels of the finished picture.
struct Lens<'a> {
    view: &'a View,
    camera: Camera,
    /// Pixels beyond the picture that ink can reach into it from.
    margin: f64,
}

impl Lens<'_> {
    /// The stretches of `run` in the whole picture, as pixels and depths, about `step` pixels apart
    /// or more.
    fn project(&self, run: &[DVec3], step: f64) -> Vec<Vec<DVec3>> {
        let (viewpoint, samples) = (&self.view.viewpoint, f64::from(self.view.samples_per_pixel));
        let picture = [DVec2::splat(-self.margin), viewpoint.viewport / samples + self.margin];
        let ahead = |point: DVec3| (point - viewpoint.eye).dot(viewpoint.forward);
        let on_screen =
            |point: DVec3| Some((viewpoint.project(point)? / samples).extend(NEAR / ahead(point)));
        let in_picture = |ends: [DVec3; 2]| {
            let [from, to] = ends.map(|end| self.camera.bent(end));
            let at_near = || from.lerp(to, (NEAR - ahead(from)) / (ahead(to) - ahead(from)));
            (ahead(from).max(ahead(to)) > NEAR).then_some(())?;
            let [start, end] =
                [from, to].map(|it| on_screen(if ahead(it) < NEAR { at_near() } else { it }));
            let (start, end) = (start?, end?);
            let [enter, leave] = span_within(start.truncate(), end.truncate(), picture)?;
            Some((
                [start.lerp(end, enter), start.lerp(end, leave)],
                enter == 0.0 && ahead(from) >= NEAR,
            ))
        };
        let mut lines: Vec<Vec<DVec3>> = Vec::new();
        for index in 0..run.len().max(2) - 1 {
            let ends = [run[index], run[(index + 1).min(run.len() - 1)]];
            let Some(([start, end], continues)) = in_picture(ends) else { continue };
            match lines.last_mut().filter(|_| continues) {
                Some(line) => {
                    // The last point moves on until it is a step from the one before.
                    if let [.., before, last] = line[..]
                        && (last - before).truncate().length() < step
                    {
                        line.pop();
                    }
                    line.push(end);
                }
                None => lines.push(vec![start, end]),
            }
        }
        lines
    }

    /// Adds those segments of `line` that this view's region shows, in the manner of `like`.
    fn cut(&self, line: &[DVec3], like: Segment, segments: &mut Vec<Segment>) {
        let samples = f64::from(self.view.samples_per_pixel);
        let corner = self.view.region.origin.as_dvec2() / samples;
        let region = [DVec2::splat(-self.margin), self.view.region.size() / samples + self.margin];
        let at = |index: usize| line[index.min(line.len() - 1)].truncate() - corner;
        let (mut along, period) = (0.0, f64::from(like.dash.element_sum()).max(1e-6));
        for index in 0..line.len() - 1 {
            let ends = [at(index), at(index + 1)];
            segments.extend(span_within(ends[0], ends[1], region).map(|_| Segment {
                ends: ends.map(|end| end.as_vec2()),
                neighbours: [at(index.saturating_sub(1)), at(index + 2)].map(|it| it.as_vec2()),
                depths: Vec2::new(line[index].z as f32, line[index + 1].z as f32),
                along: (along % period) as f32,
                ..like
            }));
            along += ends[0].distance(ends[1]);
        }
    }
}
