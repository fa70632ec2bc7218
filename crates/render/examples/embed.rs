//! Drives the renderer from a frame loop of its own, into an image of its own, and writes the last
//! frame: `cargo run --release --example embed [OUT.ppm]`.
//!
//! With a window, `Device::windowed` and its swapchain's images take the place of that image.

use std::error::Error;
use std::sync::Arc;

use tarnfall_gpu::{Device, DeviceOptions, Extent, Format, Image, ImageDesc};
use tarnfall_render::{Camera, Frame, Landscape, Layers, Material, Renderer, Water, Zones};
use tarnfall_terrain::glam::{DVec2, dvec3};
use tarnfall_terrain::{BatchSizes, Grid, Heightfield, Noise, NoiseStyle, Surface, Terrain};

const SIZE: Extent = Extent::new(640, 360);

fn island() -> Result<Landscape, tarnfall_terrain::Error> {
    let mut field = Heightfield::flat(Grid::new(513, 513, DVec2::splat(6.0))?);
    let mut ridges = Noise::new(4, 420.0, 1800.0);
    ridges.style = NoiseStyle::Ridged;
    ridges.apply(&mut field)?;
    field.reshape(|at, height| height + 60.0 - 450.0 * (at.length() / 1500.0).powi(2));
    let terrain = Arc::new(Terrain::new(field, BatchSizes::default())?);
    let layers = Layers::natural(&Zones::fitted_to(&terrain, Some(0.0)), &terrain.grid());
    let mut landscape = Landscape::with_material(terrain, Material::Layers(Arc::new(layers)));
    landscape.water = Some(Water::sea(0.0, &landscape.terrain));
    Ok(landscape)
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut queue = Device::headless(&DeviceOptions::default())?;
    let mut renderer = Renderer::new(&mut queue, island()?)?;
    let target = Image::new(queue.device(), ImageDesc::target(Format::Rgba8, SIZE))?.layer(0);

    let mut frame = Frame::new(Camera::new(dvec3(0.0, 520.0, 2100.0), dvec3(0.0, 80.0, 0.0), 45.0));
    // A frame never waits for tiles: coarser ones stand in until the renderer has settled.
    loop {
        let was_settled = frame.time > 0.0 && renderer.is_settled();
        let mut encoder = queue.begin()?;
        let drawn = renderer.draw(&mut encoder, &frame, SIZE, &target)?;
        // Passes of your own go here, in the same encoder.
        encoder.submit()?;
        println!("{:.2} s: {} triangles", frame.time, drawn.triangles);
        if was_settled && renderer.is_settled() {
            break;
        }
        frame.time += 1.0 / 60.0;
    }

    let mut picture = format!("P6 {} {} 255\n", SIZE.width, SIZE.height).into_bytes();
    queue.read(&target, |rgba| picture.extend(rgba.chunks(4).flat_map(|pixel| &pixel[..3])))?;
    let path = std::env::args().nth(1).unwrap_or("embed.ppm".into());
    std::fs::write(&path, picture)?;
    println!("wrote {path}");
    Ok(())
}
