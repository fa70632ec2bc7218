//! Exports, pictures and films, in the background.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use tarnfall_export::{EngineOptions, Export, ExportOptions};
use tarnfall_render::Frame;
use tarnfall_scene::keys::CameraKeys;
use tarnfall_scene::{Reporter, Scene};
use tarnfall_studio::{DeviceOptions, Extent, Sequence, Shoot, Studio, Take};

use super::{Editor, Messages, Task};
use crate::exported::report;
use crate::failure;

/// What is written.
#[derive(Clone)]
pub enum Job {
    File(ExportOptions),
    Level(EngineOptions),
    /// A still or a film, by its name's ending.
    Picture {
        size: Extent,
        fps: f64,
        camera: Box<CameraKeys>,
    },
    /// What the window shows, under the first name that is free.
    Screenshot {
        size: Extent,
        frame: Box<Frame>,
    },
}

/// A job that has been started.
pub struct Output {
    pub path: PathBuf,
    /// What it has told of itself, and of what it left out.
    pub lines: Vec<String>,
    pub has_failed: bool,
    notes: Messages,
    task: Option<Task<Result<Vec<String>>>>,
}

/// Draws on a device of its own, so that the window goes on. Clones share it.
#[derive(Clone)]
pub(super) struct Photographer {
    options: DeviceOptions,
    studio: Arc<Mutex<Option<Studio>>>,
}

impl Output {
    /// From 0 to 1, while it runs.
    pub fn share_done(&self) -> Option<f32> {
        self.task.as_ref().map(Task::share_done)
    }

    pub fn cancel(&self) {
        self.task.iter().for_each(Task::cancel);
    }
}

impl Editor {
    pub fn export(&mut self, job: Job, path: PathBuf) -> Result<()> {
        let is_screenshot = matches!(job, Job::Screenshot { .. });
        ensure!(
            is_screenshot || self.is_caught_up(),
            "not exported: the ground is still being rebuilt; try again when it shows"
        );
        let (scene, photographer, own) =
            (self.scene.clone(), self.photographer.clone(), path.clone());
        let notes = Messages::default();
        let task = Some(Task::start(&notes, move |reporter| {
            job.run(&scene, &own, &photographer, reporter)
        }));
        self.outputs.push(Output { path, lines: Vec::new(), has_failed: false, notes, task });
        Ok(())
    }

    pub fn is_exporting(&self) -> bool {
        self.outputs.iter().any(|output| output.task.is_some())
    }

    pub(super) fn finish_exports(&mut self) {
        self.outputs.drain(..).filter_map(|output| output.task).for_each(|task| drop(task.wait()));
    }

    pub(super) fn attend_to_exports(&mut self) {
        for output in &mut self.outputs {
            let finished = output.task.take_if(|task| task.is_finished());
            output.lines.extend(output.notes.take());
            match finished.map(Task::wait) {
                Some(Ok(lines)) => {
                    self.news.push(lines.join("\n"));
                    output.lines.extend(lines);
                }
                Some(Err(error)) => {
                    let text = failure::message(&error.context("not exported"));
                    eprintln!("error: {text}");
                    output.lines.push(text.clone());
                    (output.has_failed, self.problem) = (true, Some(text));
                }
                None => {}
            }
        }
    }
}

impl Job {
    /// Returns what the user should be told.
    fn run(
        self,
        scene: &Scene,
        path: &Path,
        photographer: &Photographer,
        reporter: &dyn Reporter,
    ) -> Result<Vec<String>> {
        let wrote = |path: &Path| format!("wrote {}", path.display());
        match self {
            Self::File(options) => {
                let mut lines = report(&scene.export(path, &options, reporter)?, path);
                lines.push(wrote(path));
                Ok(lines)
            }
            Self::Level(options) => {
                let manifest = scene.export_level(path, &options, reporter)?;
                let values = manifest.settings.iter().map(ToString::to_string);
                Ok(values
                    .chain([format!("{}; its README.txt has the steps", wrote(path))])
                    .collect())
            }
            Self::Picture { size, fps, camera } => photographer.with_studio(|studio| {
                let mut keys = scene.draft().keys.clone();
                keys.camera = *camera;
                let sequence = Sequence::new(path, &keys, None, fps)?;
                let outputs = scene.blueprint().outputs(sequence.names(), reporter)?;
                let camera = scene.camera_path(&keys.camera, [size.width, size.height].into())?;
                studio.write(
                    &Shoot::through(scene, camera, size, reporter)?,
                    &sequence,
                    &outputs,
                    reporter,
                )?;
                Ok(vec![wrote(path)])
            }),
            Self::Screenshot { size, frame } => photographer.with_studio(|studio| {
                let mut names =
                    (1_u32..).map(|number| path.join(format!("tarnfall-{number:04}.png")));
                let name = names
                    .find(|name| name.symlink_metadata().is_err())
                    .context("no name is free")?;
                studio.write_take(scene, &Take::labelled(scene, *frame, size), &name, reporter)?;
                Ok(vec![wrote(&name)])
            }),
        }
    }
}

impl Photographer {
    pub fn new(options: DeviceOptions) -> Self {
        Self { options, studio: Arc::default() }
    }

    /// It waits for its turn.
    fn with_studio<T>(&self, work: impl FnOnce(&mut Studio) -> Result<T>) -> Result<T> {
        let mut slot = self.studio.lock().unwrap_or_else(PoisonError::into_inner);
        let studio = slot.take().map_or_else(|| Studio::open(&self.options), Ok)?;
        work(slot.insert(studio))
    }
}
