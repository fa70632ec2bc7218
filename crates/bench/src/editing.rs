//! Edits as the editor takes them, from the stroke to the picture.

use anyhow::{Context, Result};
use tarnfall_gpu::{Device, DeviceOptions, Extent, Format, Image, ImageDesc, ImageLayer, Queue};
use tarnfall_render::{Camera, Frame, Renderer};
use tarnfall_scene::keys::{Quality, RenderKeys};
use tarnfall_scene::{Blueprint, LoadOptions, Override, Scene, Silent};
use tarnfall_terrain::glam::{DVec2, DVec3};
use tarnfall_terrain::{Brush, Sculpt, Window};

use crate::clock::time;
use crate::land::{CELL, Land};
use crate::table::{duration, print_table};

const SIZE: Extent = Extent::new(1280, 720);
/// In the middle of the land, and half as wide.
const RANGE: &str = "terrain.steps = \
    [{ kind = 'uplift', mask.circle = { center = [0, 0], radius = 3000, fade = 1000 } }]";

struct Desk {
    scene: Scene,
    frame: Frame,
    target: ImageLayer,
    renderer: Renderer,
    queue: Queue,
}

type Job = fn(&mut Desk) -> Result<()>;

const JOBS: [(&str, Job); 4] = [
    ("A frame alone", Desk::draw),
    ("A dab, until its heights are on the device", Desk::dab),
    ("A dab and the frame that shows it", |it| it.dab().and_then(|()| it.draw())),
    ("The same with its shadows, layers and light", |it| it.dab().and_then(|()| it.settle())),
];

type Stage = fn(&mut Desk, &Blueprint) -> Result<()>;

const STAGES: [(&str, Stage); 3] = [
    ("Its coarse preview, on the device", Desk::preview),
    ("That and the frame that shows it", |it, range| it.preview(range).and_then(|()| it.draw())),
    ("The finished range, on the device", |it, range| it.revise(range).map(drop)),
];

pub fn report(land: &Land) -> Result<()> {
    dab(land)?;
    range(land)
}

fn dab(land: &Land) -> Result<()> {
    let (mut desk, mut lines) = (Desk::new(land)?, Vec::new());
    for (work, job) in JOBS {
        desk.settle()?;
        lines.push([work.into(), duration(time(land.runs, || (), |()| job(&mut desk))?.0.wall)]);
    }
    print_table(["A brush 64 cells across, at 1280×720 and `medium`", "Time"], &lines);
    Ok(())
}

fn range(land: &Land) -> Result<()> {
    let (mut desk, mut lines) = (Desk::new(land)?, Vec::new());
    let mut range = desk.scene.blueprint().clone();
    range.apply(&[RANGE.parse().map_err(anyhow::Error::msg)?])?;
    desk.settle()?;
    for (work, stage) in STAGES {
        let (cost, ()) = time(land.runs, || (), |()| stage(&mut desk, &range))?;
        lines.push([work.into(), duration(cost.wall)]);
    }
    print_table(["A range 6 km across", "Time"], &lines);
    Ok(())
}

impl Desk {
    fn new(land: &Land) -> Result<Self> {
        let mut options = LoadOptions::default();
        options.overrides = vec![
            Override::new("terrain.cell_size", CELL)?,
            Override::new("terrain.height_scale", 1.0)?,
        ];
        let scene = Scene::open(land.write_from_north()?, &options, &Silent)?;
        let mut frame = scene.frame_at(0.0);
        frame.camera = Camera::new(DVec3::new(0.0, 3000.0, 500.0), DVec3::Y * 700.0, 60.0);
        frame.settings = scene.settings(&RenderKeys::default(), Quality::Medium);
        let mut queue = Device::headless(&DeviceOptions::default())?;
        let renderer = Renderer::new(&mut queue, scene.landscape().clone())?;
        let target = Image::new(queue.device(), ImageDesc::target(Format::Rgba8, SIZE))?.layer(0);
        Ok(Self { scene, frame, target, renderer, queue })
    }

    fn dab(&mut self) -> Result<()> {
        let (mut draft, dab) =
            (self.scene.draft().clone(), Brush::new(32.0 * CELL).dab(DVec2::ZERO)?);
        self.scene.sculpt(&mut draft, &[dab], Sculpt::Raise)?;
        self.scene = self.revise(&self.scene.blueprint().with_draft(draft))?;
        Ok(())
    }

    fn preview(&mut self, blueprint: &Blueprint) -> Result<()> {
        let coarse = self.scene.preview(blueprint).context("the land is too small to preview")?;
        self.show(&coarse, None)
    }

    /// Shows the scene of `blueprint`, and gives it.
    fn revise(&mut self, blueprint: &Blueprint) -> Result<Scene> {
        let revision = self.scene.revised(blueprint, &Silent)?;
        self.show(&revision.scene, revision.changed)?;
        Ok(revision.scene)
    }

    fn show(&mut self, scene: &Scene, changed: Option<Window>) -> Result<()> {
        let mut encoder = self.queue.begin()?;
        self.renderer.update(&mut encoder, scene.landscape().clone(), changed)?;
        let submission = encoder.submit()?;
        Ok(self.queue.wait(submission)?)
    }

    fn draw(&mut self) -> Result<()> {
        let mut encoder = self.queue.begin()?;
        self.renderer.draw(&mut encoder, &self.frame, SIZE, &self.target)?;
        let submission = encoder.submit()?;
        Ok(self.queue.wait(submission)?)
    }

    fn settle(&mut self) -> Result<()> {
        Ok(self.renderer.still(&mut self.queue, &self.frame, SIZE)?.next_srgba().map(drop)?)
    }
}
