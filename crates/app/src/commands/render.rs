use std::path::Path;

use anyhow::Result;
use glam::Vec3Swizzles;
use tarnfall_render::{Alignment, Channel};
use tarnfall_scene::keys::Quality;
use tarnfall_scene::{Reporter, Scene};
use tarnfall_studio::{Format, Sequence, Shoot, Studio};
use tarnfall_terrain::Surface;

use super::stats;
use crate::cli::{Aov, RenderArguments};
use crate::terminal::Terminal;

pub fn render(arguments: &RenderArguments) -> Result<()> {
    draw_and_write(arguments, &Terminal::default())?;
    eprintln!("wrote {}", arguments.output.display());
    Ok(())
}

fn draw_and_write(arguments: &RenderArguments, reporter: &dyn Reporter) -> Result<()> {
    let RenderArguments { output, picture, .. } = arguments;
    Format::of_picture(output)?;
    let mut blueprint = arguments.input.open(picture.load_options(false), reporter)?;
    arguments.lay_over(&mut blueprint);
    let mut sequence =
        Sequence::new(output, &blueprint.draft.keys, arguments.frames, arguments.fps)?;
    (sequence.start, sequence.is_timed) = (picture.time, arguments.stats.is_some());
    let outputs = blueprint.outputs(sequence.names().chain(arguments.stats.clone()), reporter)?;
    let size =
        Shoot::size_for(&blueprint.draft.keys.camera, &blueprint.draft.keys.page, picture.size);
    let (scene, studio) = std::thread::scope(|scope| {
        let studio = scope.spawn(|| Studio::open(&picture.device_options()));
        (Scene::build(blueprint, reporter), studio.join())
    });
    let (scene, studio) = (scene?, studio.unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
    let (mut shoot, mut studio) =
        (Shoot::through(&scene, picture.camera_path(&scene)?, size, reporter)?, studio?);
    let (eye, landscape) = (shoot.camera.at(picture.time).eye, scene.landscape());
    let ground = landscape.terrain.height_at(eye.xz());
    if let Some(ground) = ground.filter(|&it| it > eye.y && landscape.alignment == Alignment::Xz) {
        let ground = ground / scene.stretch().factor();
        reporter.note(&format!("the eye is under the ground, which is at {ground:.1} m there"));
    }
    shoot.settings = picture.settings(&scene, Quality::High);
    shoot.settings.channel = match arguments.aov {
        Aov::Color => Channel::Color,
        Aov::Albedo => Channel::Albedo,
        Aov::Normal => Channel::Normal,
        Aov::Depth => Channel::Depth,
    };
    let report = studio.write(&shoot, &sequence, &outputs, reporter)?;
    let write_stats = |path: &Path| stats::write(path, &stats::of_frames(studio.device(), &report));
    arguments.stats.iter().try_for_each(|name| outputs.write(name, write_stats))
}
