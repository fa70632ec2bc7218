//! What a program that embeds the renderer relies on.

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3, dvec3};
use tarnfall_gpu::{Device, DeviceOptions, Format, Image, ImageDesc, Queue};
use tarnfall_render::*;
use tarnfall_terrain::{BatchSizes, Grid, Heightfield, Noise, Terrain, Window};

const SIZE: Extent = Extent::new(160, 100);

fn hills(side: u32) -> Arc<Terrain> {
    let mut field = Heightfield::flat(Grid::new(side, side, DVec2::ONE).unwrap());
    let mut noise = Noise::new(2, 70.0, 220.0);
    noise.octaves = 4;
    noise.apply(&mut field).unwrap();
    Arc::new(Terrain::new(field, BatchSizes::default()).unwrap())
}

fn queue() -> Queue {
    let mut options = DeviceOptions::default();
    (options.name, options.validation) = (Some("llvmpipe".into()), true);
    Device::headless(&options).unwrap()
}

/// A kind from outside the engine, drawn by whichever built-in shader it names.
#[derive(Debug, PartialEq)]
struct Green(&'static str);

impl MaterialKind for Green {
    fn shading(&self) -> Shading<'_> {
        let mut shading = Shading::new(self.0);
        shading.color = Vec3::Y;
        shading
    }

    fn albedo(&self, landscape: &Landscape, window: Window) -> Vec<Vec3> {
        landscape.places(window).map(|_| Vec3::Y).collect()
    }
}

#[test]
fn one_call_draws_a_material_of_another_crate_and_names_a_missing_shader() {
    let mut frame = Frame::new(Camera::new(dvec3(0.0, 140.0, 1.0), DVec3::ZERO, 20.0));
    frame.settings.channel = Channel::Albedo;
    let draw = |shader| {
        render_image(
            &Landscape::with_material(hills(129), Material::of(Green(shader))),
            &frame,
            SIZE,
        )
    };
    assert_eq!(draw("flat").unwrap().pixels, vec![[0, 255, 0]; SIZE.area()]);
    assert_eq!(draw("moss"), Err(Error::UnknownShader("moss")));
}

#[test]
fn frames_that_never_wait_settle_on_the_light_of_a_still_after_the_sun_has_moved() {
    let landscape = Landscape::with_material(hills(769), Material::of(Flat(Vec3::splat(0.5))));
    let mut frame = Frame::new(Camera::new(dvec3(-200.0, 120.0, 250.0), DVec3::ZERO, 30.0));
    frame.lights.push(Light::new(dvec3(-40.0, 50.0, 30.0), Vec3::X, 9000.0, 150.0));
    let queue = &mut queue();
    let target =
        Image::new(queue.device(), ImageDesc::target(Format::Rgba8, SIZE)).unwrap().layer(0);
    let mut renderer = Renderer::new(queue, landscape.clone()).unwrap();
    for (azimuth, elevation) in [(260.0, 25.0), (90.0, 8.0)] {
        (frame.sun.azimuth, frame.sun.elevation) = (azimuth, elevation);
        let mut settled_frames = 0;
        while settled_frames < 2 {
            let mut encoder = queue.begin().unwrap();
            renderer.draw(&mut encoder, &frame, SIZE, &target).unwrap();
            encoder.submit().unwrap();
            settled_frames = if renderer.is_settled() { settled_frames + 1 } else { 0 };
        }
        let rgb = |bytes: &[u8]| Vec::from_iter(bytes.chunks(4).map(|it| [it[0], it[1], it[2]]));
        let live = queue.read(&target, rgb).unwrap();
        let mut fresh = Renderer::new(queue, landscape.clone()).unwrap();
        let still = fresh.still(queue, &frame, SIZE).unwrap().next_srgb().unwrap().unwrap();
        assert!(live == still, "under a sun from {azimuth}");
    }
}

#[test]
fn the_drawn_light_is_the_exported_light_on_the_ground_and_on_a_wall() {
    for alignment in [Alignment::Xz, Alignment::Xy] {
        let mut landscape =
            Landscape::with_material(hills(385), Material::of(Flat(Vec3::splat(0.7))));
        (landscape.alignment, landscape.haze) = (alignment, Haze::NONE);
        // From far above, with a pixel on each of the middle 256 samples.
        let [eye, target] =
            [dvec3(-0.5, 1e5, 0.5), dvec3(-0.5, 0.0, -0.5)].map(|it| alignment.rotation() * it);
        let mut frame = Frame::new(Camera::new(eye, target, (256.0 / 1e5_f64).to_degrees()));
        (frame.sun.azimuth, frame.settings.pixel_error) = (230.0, 0.0);
        let queue = &mut queue();
        let mut renderer = Renderer::new(queue, landscape.clone()).unwrap();
        let mut still = renderer.still(queue, &frame, Extent::new(256, 256)).unwrap();
        let drawn = still.next_linear().unwrap().unwrap();

        let window = Window { level: 0, origin: [64, 64].into(), size: [256, 256].into() };
        let exported = tarnfall_landscape::Lighting::new(&landscape, &frame.sun, 0.0)
            .on_ground(&landscape, window);
        let gap = |(drawn, light): (&[f32; 3], &Vec3)| {
            (Vec3::from(*drawn) - 0.7 * light).abs().element_sum()
        };
        let total = drawn.as_flattened().iter().sum::<f32>();
        let error = drawn.iter().zip(&exported).map(gap).sum::<f32>() / total;
        assert!(error < 0.04, "{alignment:?} is {error} off");
    }
}

#[test]
fn the_occlusion_channel_shows_the_open_share_of_the_sky() {
    let landscape = Landscape::with_material(hills(129), Material::of(Flat(Vec3::ONE)));
    let mut frame =
        Frame::new(Camera::new(dvec3(0.0, 1e4, 1.0), DVec3::ZERO, (64.0 / 1e4_f64).to_degrees()));
    (frame.settings.channel, frame.settings.dither) = (Channel::Occlusion, false);
    let picture = render_image(&landscape, &frame, Extent::new(128, 128)).unwrap();
    let middle = Window { level: 0, origin: [32, 32].into(), size: [65, 65].into() };
    let open = tarnfall_terrain::Survey::new(&landscape.terrain).open_sky(middle);
    let expected = open.texels().iter().sum::<f32>() / 4225.0;
    let found =
        picture.pixels.iter().map(|pixel| f32::from(pixel[1]) / 255.0).sum::<f32>() / 16384.0;
    assert!(expected < 0.99 && (found - expected).abs() < 0.003, "{found} against {expected}");
}
