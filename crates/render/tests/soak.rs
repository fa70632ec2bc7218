//! A long run leaves nothing behind. Alone in its process, so that its memory is its own.

use std::f64::consts::TAU;
use std::sync::Arc;

use glam::{DVec2, DVec3, IVec2, UVec2, Vec3, dvec3};
use tarnfall_gpu::{Census, Device, DeviceOptions, Extent, Format, Image, ImageDesc, Queue};
use tarnfall_render::{
    Camera, Flat, Fog, Frame, Landscape, Light, Material, Plinth, Reflection, Renderer, Water,
    Waterfall, WeatherKind,
};
use tarnfall_terrain::{
    BatchSizes, BezierPath, Grid, Heightfield, Noise, River, Survey, Terrain, Window,
};

const FRAMES: u32 = 2000;
const FRAMES_A_SCENE: u32 = 200;
/// Over the last 800 frames, so a leak of 27 KiB a frame would exceed it. The heap takes the others to settle.
const MOST_GROWTH_MIB: u64 = 21;
/// Left to adapt this, glibc keeps tens of freed MiB, which would pass for a leak.
const MMAP_THRESHOLD: &str = "MALLOC_MMAP_THRESHOLD_";
/// It also keeps some in each thread's arena, more or less as the threads happen to share the work.
const ARENA_MAX: &str = "MALLOC_ARENA_MAX";

fn scenes() -> [Landscape; 2] {
    let hills = |side: u32| {
        let grid = Grid::new(side, side, DVec2::splat(1000.0 / f64::from(side))).unwrap();
        let mut field = Heightfield::flat(grid);
        Noise::new(side.into(), 60.0, 400.0).apply(&mut field).unwrap();
        Arc::new(Terrain::new(field, BatchSizes::default()).unwrap())
    };
    let mut lakes = Landscape::new(hills(257));
    let fall = (0..4).map(|step| dvec3(0.0, 60.0, 0.0) + dvec3(8.0, -20.0, 0.0) * f64::from(step));
    let mut fall = Waterfall::new(BezierPath::new(fall.collect()).unwrap(), 6.0);
    fall.particles = 100;
    (lakes.water, lakes.waterfalls) = (Some(Water::new(0.0)), vec![fall]);
    // Every part of the weather is drawn, since a driver may leak for one shader alone.
    lakes.weather = WeatherKind::Storm.over(&lakes.terrain, Some(0.0));
    lakes.weather.fog = Some(Fog::new(20.0, 0.0));

    // Its pool holds fewer tiles than a flight passes over.
    let mut model = Landscape::with_material(hills(1025), Material::of(Flat(Vec3::splat(0.5))));
    (model.plinth, model.tile_memory) = (Some(Plinth::fitted_to(&model.terrain)), 4 << 20);
    [lakes, model]
}

fn frame(index: u32) -> Frame {
    let way = DVec2::from_angle(TAU * f64::from(index) / f64::from(FRAMES_A_SCENE));
    let eye = dvec3(350.0 * way.x, 80.0, 350.0 * way.y);
    let mut frame = Frame::new(Camera::new(eye, DVec3::ZERO, 50.0));
    frame.time = f64::from(index) / 30.0;
    frame.sun.azimuth = f64::from(index / 50 * 40);
    frame.settings.pixel_error = 1.0;
    frame.settings.reflection = match index % 50 {
        0..2 => Reflection::Cube,
        2..25 => Reflection::Planar,
        _ => Reflection::Sky,
    };
    let lamp = |at: u32| Light::new(dvec3(at.into(), 40.0, 0.0), Vec3::ONE, 500.0, 50.0);
    frame.lights = (0..index % 40).map(lamp).collect();
    frame
}

/// Makes one of an editor's changes, and returns where the heights differ.
fn edit(landscape: &mut Landscape, index: u32) -> Option<Window> {
    if let Some(water) = landscape.water.as_mut().filter(|_| index.is_multiple_of(24)) {
        water.level += 0.1;
        let way = vec![DVec2::new(-300.0, index.into()), DVec2::new(200.0, 50.0)];
        let course = River::new(way, 12.0, 2.0).plan(&*landscape.terrain).unwrap();
        landscape.rivers = vec![Arc::new(course)];
        return None;
    }
    let origin = IVec2::new(7, 11) * index as i32 % 240;
    let window = Window { level: 0, origin, size: UVec2::splat(16) };
    let old = Survey::new(&landscape.terrain).heights(window);
    let heights: Vec<f32> = old.texels().iter().map(|height| height + 1.0).collect();
    landscape.terrain = Arc::new(landscape.terrain.with_heights(window, &heights).unwrap());
    Some(window)
}

/// Flies once around, editing and resizing. Returns what is held at the end, with the scene open.
fn visit(queue: &mut Queue, scene: &Landscape) -> Census {
    let mut renderer = Renderer::new(queue, scene.clone()).unwrap();
    let (mut landscape, mut triangles, mut halfway) = (scene.clone(), 0, Census::default());
    for index in 0..FRAMES_A_SCENE {
        let size = Extent::new(48 + index / 5 % 4 * 7, 32 + index / 10 % 2 * 9);
        let target = Image::new(queue.device(), ImageDesc::target(Format::Bgra8, size)).unwrap();
        let mut encoder = queue.begin().unwrap();
        if index % 8 == 0 {
            let changed = edit(&mut landscape, index);
            renderer.update(&mut encoder, landscape.clone(), changed).unwrap();
        }
        let drawn = renderer.draw(&mut encoder, &frame(index), size, &target.layer(0)).unwrap();
        triangles += drawn.triangles;
        let submission = encoder.submit().unwrap();
        if index % (FRAMES_A_SCENE / 2) == FRAMES_A_SCENE / 2 - 1 {
            queue.wait(submission).unwrap();
            let now = queue.device().census();
            if index > FRAMES_A_SCENE / 2 {
                assert_level(&halfway, &now);
            }
            halfway = now;
        }
    }
    assert!(triangles > 1000 * u64::from(FRAMES_A_SCENE) && renderer.tiles_made() > 2);
    halfway
}

/// The queue's three recordings each keep up to three upload blocks and make their pools on
/// demand, so a few objects follow when tiles happen to arrive.
fn assert_level(before: &Census, after: &Census) {
    const UPLOAD_BLOCKS: usize = 9;
    for (&kind, &count) in &after.objects {
        let slack = match kind {
            "Buffer" => UPLOAD_BLOCKS,
            "DescriptorPool" => 3,
            _ => 0,
        };
        let known = before.objects.get(kind).copied().unwrap_or_default();
        assert!(count <= known + slack, "{kind} grew from {before:?} to {after:?}");
    }
    assert!(after.used_bytes <= before.used_bytes + ((UPLOAD_BLOCKS as u64) << 20));
}

/// Only Linux tells.
fn resident_mebibytes() -> Option<u64> {
    cfg!(target_os = "linux").then(|| {
        let status = std::fs::read_to_string("/proc/self/status").unwrap();
        let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
        line.trim_end_matches("kB").trim().parse::<u64>().unwrap() >> 10
    })
}

#[test]
fn flying_editing_resizing_and_switching_scenes_leave_memory_and_objects_flat() {
    // glibc reads these only as a process starts.
    if std::env::var_os(MMAP_THRESHOLD).is_none() {
        let mut again = std::process::Command::new(std::env::current_exe().unwrap());
        again.arg("--nocapture").env(MMAP_THRESHOLD, "65536").env(ARENA_MAX, "1");
        return assert!(again.status().unwrap().success());
    }
    let mut options = DeviceOptions::default();
    options.validation = true;
    let (mut queue, scenes) = (Device::headless(&options).unwrap(), scenes());
    let (mut censuses, mut memory) = (Vec::new(), Vec::new());
    for _ in 0..FRAMES / FRAMES_A_SCENE / 2 {
        censuses.push(scenes.each_ref().map(|scene| visit(&mut queue, scene)));
        memory.extend(resident_mebibytes());
    }
    println!("resident MiB after each round: {memory:?}\n{:#?}", censuses.last());
    for round in &censuses[1..] {
        censuses[0].iter().zip(round).for_each(|(first, later)| assert_level(first, later));
    }
    if let [.., warm, _, last] = memory[..] {
        assert!(last <= warm + MOST_GROWTH_MIB, "resident MiB after each round: {memory:?}");
    }
    let device = queue.device().clone();
    drop(queue);
    let Census { objects, used_bytes, .. } = device.census();
    assert!(objects.is_empty() && used_bytes == 0, "{objects:?} are left");
}
