//! Marches one view's rays through the weather, and lays that over its picture.

use glam::{IVec2, UVec2, Vec2};
use tarnfall_gpu::{
    Attachment, Bindings, Draw, Extent, Format, Image, ImageDesc, ImageLayer, Load, Pass,
    PipelineDesc, Rect, Sampler,
};

use crate::context::ViewContext;
use crate::gbuffer::Lit;
use crate::passes::FULLSCREEN;
use crate::recorder::{MOST_PIXELS, Recorder};
use crate::shader::shared::{HALF_MAX, SKY_AIR, SKY_BOX, SKY_CIRRUS};
use crate::shader::{binding, shader_struct, spirv};
use crate::targets::{HDR, Target};
use crate::view::{View, ViewRole};
use crate::weather::FrameWeather;
use crate::{Error, Settings};

const MOST_DOME_TEXELS: u32 = 384;

shader_struct! {
    struct GridUniform as WeatherGrid {
        first_pixel: Vec2,
        stride: f32,
        unused: f32,
        area: [Vec2; 2],
    }
}

/// Pixels of the finished picture between rays.
pub(crate) fn spacing(settings: &Settings) -> u32 {
    settings.weather_scale.recip().round() as u32
}

/// The rays of one view. They lie on the corners of pixels, a whole number of strides from the picture's.
struct Grid {
    /// In the view's own pixels.
    stride: u32,
    /// The pixel of the view's target that the first ray belongs to.
    first_pixel: IVec2,
    rays: UVec2,
    /// The pixels that the view has drawn.
    area: Rect,
}

impl Grid {
    fn of(view: &View, settings: &Settings) -> Self {
        // Ripples hide a coarser sky in a reflection.
        let coarseness = if view.role() == ViewRole::Main { view.samples_per_pixel } else { 2 };
        let stride = spacing(settings) * coarseness;
        let Extent { width, height } = view.region.extent;
        Self {
            stride,
            first_pixel: -view.region.origin.rem_euclid(IVec2::splat(stride as i32)),
            rays: UVec2::new(width, height) / stride + 3,
            area: view.area.unwrap_or(Rect { x: 0, y: 0, extent: view.region.extent }),
        }
    }

    /// The first and the last pixel of its area.
    fn corners(&self) -> [UVec2; 2] {
        let Rect { x, y, extent } = self.area;
        [UVec2::new(x, y), UVec2::new(x + extent.width - 1, y + extent.height - 1)]
    }

    fn uniform(&self) -> GridUniform {
        GridUniform {
            first_pixel: self.first_pixel.as_vec2(),
            stride: self.stride as f32,
            unused: 0.0,
            area: self.corners().map(|pixel| pixel.as_vec2()),
        }
    }

    /// The rays round its area, and `more` past them.
    fn needed(&self, more: u32) -> Rect {
        let ray = |pixel: UVec2| (pixel.as_ivec2() - self.first_pixel).as_uvec2() / self.stride;
        let [first, last] = self.corners().map(ray);
        let size = last - first + 2 + more;
        Rect { x: first.x, y: first.y, extent: Extent::new(size.x, size.y) }
    }

    fn target(
        &self,
        recorder: &mut Recorder<'_, '_>,
        target: Target,
        format: Format,
    ) -> Result<ImageLayer, Error> {
        let extent = Extent::new(self.rays.x + 1, self.rays.y + 1);
        Ok(recorder.target(target, ImageDesc::target(format, extent))?.layer(0))
    }
}

/// The bits of `SKY_PARTS` that a march depends on, and its `FINENESS`.
pub(super) fn constants(context: &ViewContext<'_>) -> [u32; 2] {
    let fineness = (4.0 / spacing(&context.frame.settings) as f32).clamp(0.6, 2.0);
    [context.weather.parts | (context.sky_parts & (SKY_AIR | SKY_BOX)), fineness.to_bits()]
}

/// `bindings` as they are for a view with no weather. `clear_air` is one texel.
pub(super) fn bind_none(
    recorder: &mut Recorder<'_, '_>,
    bindings: Bindings,
    clear_air: &Image,
) -> Result<Bindings, Error> {
    let grid = GridUniform { stride: 1.0, ..bytemuck::Zeroable::zeroed() };
    let bindings = bindings.slice(binding::WEATHER_GRID, recorder.upload(&[grid])?);
    let names = [binding::WEATHER_NEAR, binding::WEATHER_FAR, binding::WEATHER_ENDS];
    Ok(names.into_iter().fold(bindings, |own, name| own.image(name, clear_air, Sampler::Bilinear)))
}

/// The texels a side of the sky's dome, and the view's bindings with its grid. At the horizon its rays lie as
/// far apart as a reflection's.
pub(super) fn bind_dome(
    recorder: &mut Recorder<'_, '_>,
    main: &ViewContext<'_>,
) -> Result<(u32, Bindings), Error> {
    let stride = spacing(&main.frame.settings) * main.view.samples_per_pixel;
    let wanted = (main.view.pixel_angle() * f64::from(stride)).recip() as u32;
    let side = wanted.clamp(1, MOST_DOME_TEXELS).next_multiple_of(32);
    let area = [Vec2::ZERO, Vec2::splat((side - 1) as f32)];
    let grid = GridUniform { stride: 1.0, area, ..bytemuck::Zeroable::zeroed() };
    Ok((side, main.bindings().slice(binding::WEATHER_GRID, recorder.upload(&[grid])?)))
}

/// Returns the view's bindings with what it has marched, for all that is drawn after it.
pub(crate) fn draw(
    recorder: &mut Recorder<'_, '_>,
    context: &ViewContext<'_>,
    lit: &mut Lit,
) -> Result<Bindings, Error> {
    let in_view = FrameWeather::MARCHED & !(SKY_CIRRUS * u32::from(looks_down(&context.view)));
    if !context.weather.has(in_view) {
        return Ok(context.bindings());
    }
    let (view, role) = (&context.view, context.view.role());
    let grid = Grid::of(view, &context.frame.settings);
    let uniform = recorder.upload(&[grid.uniform()])?;
    let with_grid = context.bindings().slice(binding::WEATHER_GRID, uniform);
    let with_scene = |bindings: &Bindings| {
        let depth = &lit.gbuffer.depth;
        let bindings = bindings.clone().layer(binding::GBUFFER_DEPTH, depth, Sampler::Nearest);
        bindings.layer("lit_scene", &lit.image, Sampler::Nearest)
    };
    let bounds = recorder.landscape.terrain.bounds();
    let furthest = bounds.distance_to(view.viewpoint.eye) + bounds.min.distance(bounds.max);
    let is_vast = furthest > HALF_MAX.into() || recorder.landscape.terrain.as_endless().is_some();

    let cells = grid.target(recorder, Target::WeatherCells(role), Format::Rg16Float)?;
    let constants = [grid.stride, is_vast.into()];
    let desc = PipelineDesc::new("weather ends", FULLSCREEN, spirv!("weather_ends.frag"));
    let draw = recorder.fullscreen(desc.constants(&constants), with_scene(&with_grid))?;
    fill(recorder, &view.pass_name(desc.name), &[&cells], Some(grid.needed(1)), draw)?;

    let near = grid.target(recorder, Target::WeatherNear(role), HDR)?;
    let far = grid.target(recorder, Target::WeatherFar(role), HDR)?;
    let ends = grid.target(recorder, Target::WeatherEnds(role), Format::Rg16Float)?;
    let constants = self::constants(context);
    let desc = PipelineDesc::new("weather", FULLSCREEN, spirv!("weather.frag"));
    let bindings = with_grid.clone().layer("cell_ends", &cells, Sampler::Nearest);
    let mut draw = recorder.fullscreen(desc.constants(&constants), bindings)?;
    draw.most_pixels = MOST_PIXELS / 16;
    fill(recorder, &view.pass_name(desc.name), &[&near, &far, &ends], Some(grid.needed(0)), draw)?;

    let marched = with_grid
        .layer(binding::WEATHER_NEAR, &near, Sampler::Bilinear)
        .layer(binding::WEATHER_FAR, &far, Sampler::Bilinear)
        .layer(binding::WEATHER_ENDS, &ends, Sampler::Bilinear);
    let constants = [0, is_vast.into()];
    let desc = PipelineDesc::new("weather over", FULLSCREEN, spirv!("weather_over.frag"));
    let draw = recorder.fullscreen(desc.constants(&constants), with_scene(&marched))?;
    std::mem::swap(&mut lit.image, &mut lit.spare);
    fill(recorder, &view.pass_name(desc.name), &[&lit.image], view.area, draw)?;
    Ok(marched)
}

/// Whether all its rays fall too steeply to reach what is above the eye, even over a curved Earth.
fn looks_down(view: &View) -> bool {
    view.corner_rays().iter().all(|ray| ray.normalize().y < -0.1)
}

fn fill(
    recorder: &mut Recorder<'_, '_>,
    name: &str,
    targets: &[&ImageLayer],
    area: Option<Rect>,
    draw: Draw,
) -> Result<(), Error> {
    let colors =
        &Vec::from_iter(targets.iter().map(|target| Attachment { target, load: Load::Discard }));
    Ok(recorder.encoder.pass(Pass { name, colors, depth: None, draws: &[draw], area })?)
}
