//! A scene that is built when it is needed, and again only as far as its keys have changed.

use std::path::Path;
use std::sync::Mutex;

use tarnfall_export::{Export, Manifest};
use tarnfall_scene::keys::Quality;
use tarnfall_scene::{Blueprint, InputKind, Reporter, Scene};
use tarnfall_studio::{Format, Image, Sequence, Shoot, Studio, map_image, write_map};

use crate::options;
use crate::worker::{Outcome, lock};

/// All scenes share one device, which opens with the first picture.
static STUDIO: Mutex<Option<Studio>> = Mutex::new(None);

/// Closes the device, which stores its pipelines.
pub fn close_studio() {
    lock(&STUDIO).take();
}

pub struct Session {
    /// As the user has it, with nothing guessed.
    blueprint: Blueprint,
    built: Option<Scene>,
    is_stale: bool,
}

impl Session {
    pub fn new(blueprint: Blueprint) -> Self {
        Self { blueprint, built: None, is_stale: false }
    }

    pub fn blueprint(&self) -> &Blueprint {
        &self.blueprint
    }

    /// After an error nothing has changed.
    pub fn change(&mut self, edit: impl FnOnce(&mut Blueprint) -> Outcome<()>) -> Outcome<()> {
        let mut next = self.blueprint.clone();
        edit(&mut next)?;
        next.scale_as_a_whole();
        // What is guessed of a bare file follows from its ground, and lies in these.
        let (old, new) = (&self.blueprint.draft.keys, &next.draft.keys);
        let is_guessed = next.kind() == InputKind::Heights;
        if is_guessed
            && (&old.terrain, &old.water, &old.lakes) != (&new.terrain, &new.water, &new.lakes)
        {
            self.built = None;
        }
        (self.blueprint, self.is_stale) = (next, true);
        Ok(())
    }

    pub fn set(&mut self, key: &str, value: toml::Value) -> Outcome<()> {
        let mut has_new_file = false;
        self.change(|blueprint| {
            has_new_file = blueprint.set(key, value)?;
            Ok(())
        })?;
        self.built.take_if(|_| has_new_file);
        Ok(())
    }

    pub fn scene(&mut self, reporter: &dyn Reporter) -> Outcome<&Scene> {
        let scene = match self.built.take() {
            Some(scene) if !self.is_stale => scene,
            Some(scene) => {
                let mut next = self.blueprint.clone();
                if next.kind() == InputKind::Heights {
                    let guessed = &scene.draft().keys;
                    next.draft.keys.terrain.clone_from(&guessed.terrain);
                    next.draft.keys.water.clone_from(&guessed.water);
                    next.draft.keys.lakes.clone_from(&guessed.lakes);
                }
                scene.revised(&next, reporter)?.scene
            }
            None => Scene::build(self.blueprint.clone(), reporter)?,
        };
        self.is_stale = false;
        Ok(self.built.insert(scene))
    }

    /// Returns the picture, unless it goes to a file.
    pub fn render(
        &mut self,
        options: options::Render,
        reporter: &dyn Reporter,
    ) -> Outcome<Option<Image>> {
        let scene = self.scene(reporter)?;
        let keys = &scene.draft().keys;
        let size = Shoot::size_for(&keys.camera, &keys.page, options.size.map(|size| size.0));
        let (mut shoot, mut render) = (Shoot::new(scene, size, reporter)?, keys.render.clone());
        render.quality = options.quality.or(render.quality);
        shoot.settings = scene.settings(&render, Quality::High);
        shoot.settings.channel = options.aov.into();
        let mut kept = lock(&STUDIO);
        let opened = kept.take().map_or_else(|| Studio::open(&Studio::usual_device()), Ok)?;
        let studio = kept.insert(opened);
        let Some(path) = options.path else {
            return Ok(Some(studio.image(&shoot, options.time, reporter)?));
        };
        let mut sequence = Sequence::new(&path, keys, options.frames, options.fps)?;
        sequence.start = options.time;
        let outputs = scene.blueprint().outputs(sequence.names(), reporter)?;
        Ok(studio.write(&shoot, &sequence, &outputs, reporter).map(|_| None)?)
    }

    /// The same for a sheet map.
    pub fn map(
        &mut self,
        options: options::Map,
        reporter: &dyn Reporter,
    ) -> Outcome<Option<Image>> {
        let (scene, size) = (self.scene(reporter)?, options.size.map(|it| it.0));
        let Some(path) = options.path else { return Ok(Some(map_image(scene, size, reporter)?)) };
        Format::of_map(&path)?;
        let outputs = scene.blueprint().outputs([path.clone()], reporter)?;
        Ok(write_map(scene, size, &path, &outputs, reporter).map(|_| None)?)
    }

    pub fn save(&self, options: &options::Write, reporter: &dyn Reporter) -> Outcome<()> {
        let (path, options): (&Path, _) = (&options.path, options.of_file()?);
        match self.exportable() {
            Some(scene) => scene.export(path, &options, reporter)?,
            None => self.blueprint.export(path, &options, reporter)?,
        };
        Ok(())
    }

    pub fn export(&self, options: &options::Write, reporter: &dyn Reporter) -> Outcome<Manifest> {
        let (folder, options) = (&options.path, options.of_level()?);
        Ok(match self.exportable() {
            Some(scene) => scene.export_level(folder, &options, reporter)?,
            None => self.blueprint.export_level(folder, &options, reporter)?,
        })
    }

    /// What is built, unless it was given another shape to be looked at.
    fn exportable(&self) -> Option<&Scene> {
        let is_true = |it: &&Scene| it.draft().keys.terrain == self.blueprint.draft.keys.terrain;
        self.built.as_ref().filter(|_| !self.is_stale).filter(is_true)
    }
}
