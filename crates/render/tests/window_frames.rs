//! What a window is promised: a steady picture, shadows that keep up, and no wait for the compiler.

use std::sync::Arc;

use tarnfall_gpu::{Device, DeviceOptions, Format, Image, ImageDesc, ImageLayer, Queue};
use tarnfall_landscape::{Scatter, Species};
use tarnfall_render::*;
use tarnfall_terrain::glam::{DVec2, DVec3, Vec3, dvec3};
use tarnfall_terrain::{BatchSizes, Grid, Heightfield, Noise, Terrain};

const SIZE: Extent = Extent::new(192, 108);

struct Window {
    renderer: Renderer,
    target: ImageLayer,
    queue: Queue,
}

impl Window {
    fn new(landscape: Landscape) -> Self {
        let mut options = DeviceOptions::default();
        (options.name, options.validation) = (Some("llvmpipe".into()), true);
        let mut queue = Device::headless(&options).unwrap();
        let target =
            Image::new(queue.device(), ImageDesc::target(Format::Rgba8, SIZE)).unwrap().layer(0);
        Self { renderer: Renderer::new(&mut queue, landscape).unwrap(), target, queue }
    }

    /// The green of each pixel.
    fn draw(&mut self, frame: &Frame, size: Extent) -> Vec<f32> {
        let mut encoder = self.queue.begin().unwrap();
        self.renderer.draw(&mut encoder, frame, size, &self.target).unwrap();
        encoder.submit().unwrap();
        self.queue
            .read(&self.target, |bytes| bytes.chunks(4).map(|pixel| pixel[1].into()).collect())
            .unwrap()
    }

    fn rest(&mut self, frame: &Frame, size: Extent) -> Vec<f32> {
        loop {
            let picture = self.draw(frame, size);
            if self.renderer.is_refined() {
                return picture;
            }
        }
    }

    fn still(&mut self, frame: &Frame) -> Vec<f32> {
        let mut still = self.renderer.still(&mut self.queue, frame, SIZE).unwrap();
        still.next_srgb().unwrap().unwrap().iter().map(|pixel| pixel[1].into()).collect()
    }
}

fn hills(amplitude: f64) -> Landscape {
    let mut field = Heightfield::flat(Grid::new(513, 513, DVec2::ONE).unwrap());
    Noise::new(2, amplitude, 200.0).apply(&mut field).unwrap();
    let terrain = Arc::new(Terrain::new(field, BatchSizes::default()).unwrap());
    Landscape::with_material(terrain, Material::of(Flat(Vec3::splat(0.4))))
}

fn wood() -> Landscape {
    let mut landscape = hills(1.0);
    landscape.planting.scatters.push(Scatter::new(Species::Conifer.model(), 60.0));
    landscape.planting.wind = 0.0;
    landscape
}

/// At a walk, across the view.
fn walk(step: u32) -> Frame {
    let eye = dvec3(0.05 * f64::from(step), 12.0, 290.0);
    let mut frame = Frame::new(Camera::new(eye, eye - DVec3::Z, 30.0));
    (frame.settings.dither, frame.settings.antialiasing, frame.settings.supersampling) =
        (false, true, 1);
    frame
}

fn gap(one: &[f32], other: &[f32]) -> f32 {
    one.iter().zip(other).map(|(one, other)| (one - other).abs()).sum::<f32>() / one.len() as f32
}

#[test]
fn blended_frames_flicker_less_and_refine_towards_a_supersampled_still() {
    let mut window = Window::new(wood());
    let truths = Vec::from_iter((0..12).map(|step| {
        let mut frame = walk(step);
        frame.settings.supersampling = 3;
        window.still(&frame)
    }));
    // Flicker is the change of each pixel's error from one frame to the next.
    let mut measure = |is_temporal: bool, size: Extent| {
        window.renderer.set_temporal_antialiasing(is_temporal);
        let at_rest = gap(&window.rest(&walk(0), size), &truths[0]);
        let errors = Vec::from_iter((1..12).map(|step| {
            let picture = window.draw(&walk(step), size);
            Vec::from_iter(
                picture.iter().zip(&truths[step as usize]).map(|(own, truth)| own - truth),
            )
        }));
        [errors.windows(2).map(|pair| gap(&pair[0], &pair[1])).sum::<f32>() / 10.0, at_rest]
    };
    for size in [SIZE, Extent::new(128, 72)] {
        let [plain, blended] = [false, true].map(|is_temporal| measure(is_temporal, size));
        assert!(blended[0] < 0.8 * plain[0], "flicker of {} against {}", blended[0], plain[0]);
        assert!(blended[1] < 0.95 * plain[1], "error of {} against {}", blended[1], plain[1]);
    }
}

#[test]
fn a_moved_sun_has_its_shadows_in_the_first_frame() {
    let mut window = Window::new(hills(60.0));
    let mut frame = Frame::new(Camera::new(dvec3(0.0, 500.0, 1.0), DVec3::ZERO, 30.0));
    (frame.settings.channel, frame.sun.elevation) = (Channel::Occlusion, 8.0);
    let sun_shares = |window: &mut Window, frame: &Frame| {
        window.draw(frame, SIZE);
        let share = |pixel: &[u8]| 2.0 * f32::from(pixel[0]) - f32::from(pixel[1]);
        window
            .queue
            .read(&window.target, |bytes| Vec::from_iter(bytes.chunks(4).map(share)))
            .unwrap()
    };
    window.rest(&frame, SIZE);
    let before = sun_shares(&mut window, &frame);
    frame.sun.azimuth += 120.0;
    let first = sun_shares(&mut window, &frame);
    window.rest(&frame, SIZE);
    let settled = sun_shares(&mut window, &frame);
    assert!(gap(&first, &settled) < 1.0 && gap(&first, &before) > 30.0);
}

#[test]
fn the_last_picture_stands_in_while_a_new_pipeline_compiles() {
    let (mut window, mut frame) = (Window::new(hills(20.0)), walk(0));
    let before = window.rest(&frame, SIZE);
    frame.settings.wireframe = true;
    assert!(window.draw(&frame, SIZE) == before && !window.renderer.is_settled());
    let after = window.rest(&frame, SIZE);
    assert!(after != before && after == window.still(&frame));
}

#[test]
fn a_forest_stays_on_the_device() {
    let mut window = Window::new(wood());
    window.rest(&walk(0), SIZE);
    let mut encoder = window.queue.begin().unwrap();
    let drawn =
        window.renderer.draw(&mut encoder, &walk(0), SIZE, &window.target).unwrap().instances;
    encoder.submit().unwrap();
    let before = window.queue.totals().uploaded_bytes;
    window.draw(&walk(1), SIZE);
    let bytes = window.queue.totals().uploaded_bytes - before;
    assert!(drawn > 300 && bytes < 32 * drawn, "{bytes} bytes for {drawn} trees");
}
