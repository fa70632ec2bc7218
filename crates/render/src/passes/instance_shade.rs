//! The shade that instances cast: cascaded maps from the sun, and soft discs from above.
//!
//! A map is placed on a coarse lattice and its plants hold still, so it is drawn again only when
//! the camera has gone some way, or the sun or the instances have changed.

use glam::{DMat3, DMat4, DVec2, DVec3, DVec4, Vec3, Vec4};
use tarnfall_gpu::{
    Attachment, Bindings, Blend, Extent, Format, Image, ImageDesc, ImageShape, Load, Pass,
    PipelineDesc, Sampler,
};
use tarnfall_terrain::{Frustum, Plane};

use super::instances;
use crate::context::ViewContext;
use crate::environment::NO_WATER;
use crate::instances::{Detail, Query};
use crate::recorder::Recorder;
use crate::shader::shared::{CASCADES, SHADOW_OVERHANG};
use crate::shader::{binding, shader_struct, spirv};
use crate::view::ViewUniform;
use crate::{Error, Landscape};

/// Metres ahead that shadows reach from a camera near the ground.
const USUAL_REACH: f64 = 1400.0;
/// Each cascade reaches this many times as far as the last.
const GROWTH: f64 = 4.0;
/// The least metres from the middle of the map of discs to its edge.
const SHELTER_RADIUS: f64 = 96.0;

shader_struct! {
    struct ShadeUniform as Shade {
        axes: [[f32; 4]; 3],
        cascades: [[f32; 4]; CASCADES],
        shelter: Vec3,
        shadow_reach: f32,
        canopy_reach: f32,
        wind: f32,
        unused: glam::Vec2,
    }
}

shader_struct! {
    struct GpuDisc as Disc {
        centre: glam::Vec2,
        radius: f32,
        darkness: f32,
    }
}

/// A cube that a map covers.
#[derive(Clone, Copy)]
struct Volume {
    /// Its columns are the map's right and down, and the way to the light.
    axes: DMat3,
    /// In those axes.
    centre: DVec3,
    radius: f64,
}

/// Returns the view's bindings with the shade added.
pub(super) fn gather(
    recorder: &mut Recorder<'_, '_>,
    main: &ViewContext<'_>,
) -> Result<Bindings, Error> {
    let (landscape, sight) = (recorder.landscape, recorder.instances.sight);
    let is_planted = !landscape.planting.is_empty();
    let side = if is_planted {
        (sight.focal_length as u32 + 100).clamp(512, 2048).next_power_of_two()
    } else {
        1
    };
    let square = |format: Format, side: u32| ImageDesc::target(format, Extent::new(side, side));
    let maps = square(Format::Depth32Float, side).shaped(ImageShape::Array(CASCADES as u32));
    let maps = recorder.target(binding::INSTANCE_SHADOWS, maps)?;
    let shelter = recorder.target(binding::SHELTER, square(Format::R8, side.div_ceil(2)))?;

    let mut uniform = ShadeUniform {
        shadow_reach: 1e-3,
        canopy_reach: sight.canopy_reach(landscape) as f32,
        wind: landscape.planting.wind,
        ..bytemuck::Zeroable::zeroed()
    };
    let ends = if is_planted { slices(recorder, main) } else { Vec::new() };
    let to_sun = recorder.ground.pool.recipe().lighting.shadow_direction();
    if let Some((to_sun, &reach)) = to_sun.zip(ends.last()) {
        let right = DVec3::Y.cross(to_sun).normalize_or(DVec3::X);
        let axes = DMat3::from_cols(right, right.cross(to_sun), to_sun);
        for (index, slice) in ends.windows(2).enumerate() {
            let volume = Volume::round(main, slice, axes, 0.0);
            uniform.cascades[index] = volume.from(main.origin).into();
            if is_outdated(recorder, index, volume, side) {
                draw_shadows(recorder, main, volume, &maps, index as u32)?;
            }
        }
        uniform.axes =
            axes.to_cols_array_2d().map(|axis| DVec3::from(axis).as_vec3().extend(0.0).into());
        uniform.shadow_reach = reach as f32;
    }
    if let Some(slice) = ends.get(..2) {
        let from_above = DMat3::from_cols(DVec3::X, DVec3::Z, DVec3::Y);
        let volume = Volume::round(main, slice, from_above, SHELTER_RADIUS);
        uniform.shelter = glam::Vec4Swizzles::xyw(volume.from(main.origin));
        if is_outdated(recorder, CASCADES, volume, side) {
            draw_shelter(recorder, volume, &shelter)?;
        }
    }
    Ok((main.bindings())
        .slice(binding::SHADE, recorder.upload(&[uniform])?)
        .image(binding::INSTANCE_SHADOWS, &maps, Sampler::Nearest)
        .image(binding::SHELTER, &shelter, Sampler::Bilinear))
}

/// Metres ahead at which the first cascade starts and each ends; empty if nothing is in range.
fn slices(recorder: &Recorder<'_, '_>, main: &ViewContext<'_>) -> Vec<f64> {
    let (landscape, view): (&Landscape, _) = (recorder.landscape, main.view.viewpoint);
    let (planting, ground) = (&landscape.planting, landscape.terrain.bounds());
    let scattered =
        planting.scatters.iter().map(|scatter| ground.max.y + f64::from(2.0 * scatter.size()));
    let placed = (planting.objects.iter())
        .map(|it| it.instance.position.y + f64::from(it.model.measures().size * it.instance.scale));
    let top = scattered.chain(placed).fold(ground.max.y, f64::max);
    let falls = [DVec2::ZERO, view.viewport].map(|corner| -view.ray_through(corner).y);
    let near = ((view.eye.y - top) / falls[1].max(1e-9)).max(0.0);
    let reaches = planting
        .scatters
        .iter()
        .map(|scatter| 0.7 * recorder.instances.sight.reach(landscape, scatter));
    let far = (1.4 * (view.eye.y - ground.min.y).abs().max(1.0) / falls[0].max(1e-9))
        .min(USUAL_REACH.max(2.0 * near))
        .min(if planting.objects.is_empty() { reaches.fold(0.0, f64::max) } else { 1e6 });
    let ends =
        (0..CASCADES as i32).rev().map(|left| far / GROWTH.powi(left)).filter(|&end| end > near);
    if far > near { [near].into_iter().chain(ends).collect() } else { Vec::new() }
}

/// Notes that the map at `index` is about to hold `volume`.
fn is_outdated(recorder: &mut Recorder<'_, '_>, index: usize, volume: Volume, side: u32) -> bool {
    let numbers = [
        volume.axes.z_axis.extend(recorder.instances.sight.focal_length),
        volume.centre.extend(volume.radius),
    ];
    let numbers = numbers.map(|it| it.to_array().map(f64::to_bits));
    recorder.is_outdated(&format!("shade {index}"), (numbers, side, recorder.instances.version()))
}

impl Volume {
    /// Round the whole picture between the two distances of `slice`.
    fn round(main: &ViewContext<'_>, slice: &[f64], axes: DMat3, least_radius: f64) -> Self {
        let (view, start, end) = (main.view.viewpoint, slice[0], slice[1]);
        let spread = 0.5 * view.viewport.length() / view.focal_length;
        let ahead = (0.5 * (start + end) * (1.0 + spread * spread)).min(end);
        let radius = (1.08 * (end - ahead).hypot(spread * end)).max(least_radius);
        let radius = ((4.0 * radius.log2()).ceil() / 4.0).exp2();
        // A whole number of texels, so that edges do not crawl.
        let step = radius / 8.0;
        let centre = (axes.transpose() * (view.eye + view.forward * ahead) / step).round() * step;
        Self { axes, centre, radius }
    }

    /// Its centre as shaders have it, and one over its radius.
    fn from(&self, origin: DVec3) -> Vec4 {
        (self.centre - self.axes.transpose() * origin).extend(self.radius.recip()).as_vec4()
    }

    fn query(&self, side: u32) -> Query {
        let (centre, DMat3 { x_axis, y_axis, z_axis }) = (self.axes * self.centre, self.axes);
        let wall = |outward: DVec3, reach: f64| Plane {
            normal: -outward,
            point: centre + outward * reach,
        };
        let mut planes =
            Vec::from([x_axis, -x_axis, y_axis, -y_axis, -z_axis].map(|it| wall(it, self.radius)));
        planes.push(wall(z_axis, self.radius + SHADOW_OVERHANG));
        let (reach, texel) =
            (1.25 * self.radius + SHADOW_OVERHANG, 2.0 * self.radius / f64::from(side));
        Query {
            frustum: Frustum { planes },
            origin: centre,
            detail: Detail::Map { centre, reach, texel },
        }
    }
}

fn draw_shadows(
    recorder: &mut Recorder<'_, '_>,
    main: &ViewContext<'_>,
    volume: Volume,
    maps: &Image,
    layer: u32,
) -> Result<(), Error> {
    let (extent, Volume { axes, radius, .. }) = (maps.desc().extent, volume);
    let selection = recorder.instances.select(recorder.landscape, &volume.query(extent.width));
    let rows = DMat4::from_cols(
        (axes.x_axis / radius).extend(0.0),
        (axes.y_axis / radius).extend(0.0),
        (0.5 * axes.z_axis / (radius + SHADOW_OVERHANG)).extend(0.5),
        DVec4::W,
    );
    let view = ViewUniform {
        clip_from_world: rows.transpose().as_mat4().to_cols_array(),
        forward: -axes.z_axis.as_vec3(),
        clip_height: NO_WATER,
        pixel_angle: 2.0 * radius as f32 / extent.width as f32,
        ..bytemuck::Zeroable::zeroed()
    };
    let still: ShadeUniform = bytemuck::Zeroable::zeroed();
    let bindings = main.bindings().slice(binding::VIEW, recorder.upload(&[view])?);
    let bindings = bindings.slice(binding::SHADE, recorder.upload(&[still])?);
    let draws = instances::draws(recorder, &selection, bindings, None)?;
    let unread = recorder.target("shadow colour", ImageDesc::target(Format::R8, extent))?.layer(0);
    Ok(recorder.encoder.pass(Pass {
        name: "instance shadows",
        colors: &[Attachment { target: &unread, load: Load::Discard }],
        depth: Some(Attachment { target: &maps.layer(layer), load: Load::Clear }),
        draws: &draws,
        area: None,
    })?)
}

/// The share of the sky that is left to the ground beside each instance, as one less the map.
fn draw_shelter(recorder: &mut Recorder<'_, '_>, volume: Volume, map: &Image) -> Result<(), Error> {
    let selection =
        recorder.instances.select(recorder.landscape, &volume.query(map.desc().extent.width));
    let mut discs: Vec<GpuDisc> = vec![bytemuck::Zeroable::zeroed()];
    for batch in &selection.batches {
        let shape = &batch.model.shapes()[batch.shape];
        // A crown is high and has gaps, and the canopy has darkened its ground already.
        let darkness =
            if batch.model.species().is_some_and(|it| it.is_tree()) { 0.3 } else { 0.75 };
        let own =
            &selection.instances[batch.instances.start as usize..batch.instances.end as usize];
        discs.extend(own.iter().map(|it| GpuDisc {
            centre: glam::Vec3Swizzles::xz(it.position) / volume.radius as f32,
            radius: 1.5 * shape.radius * it.scale / volume.radius as f32,
            darkness,
        }));
    }
    let bindings = Bindings::default().slice("Discs", recorder.upload(&discs)?);
    let desc = PipelineDesc::new("shelter", spirv!("shelter.vert"), spirv!("shelter.frag"));
    let draw = recorder.quads(desc.blend(Blend::Premultiplied), bindings, discs.len() as u32)?;
    recorder.filter("instance shelter", &map.layer(0), Load::Clear, draw)
}
