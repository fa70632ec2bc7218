//! Carries out what the user asks for.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use glam::UVec2;
use tarnfall_export::Format;
use tarnfall_render::Reflection;
use tarnfall_scene::Scene;
use tarnfall_scene::keys::{CameraKeys, FileName, InputKeys, MaterialKeys, ModelKey, Quality};
use tarnfall_scene::schema::rounded;
use tarnfall_terrain::{BlendMap, Ray, Viewpoint};

use super::action::{Action, Departure, Use};
use super::changes;
use super::interface::{Question, handle_under, object_under, objects_within};
use super::session::Session;
use crate::cli::InputArguments;
use crate::editor::{Editor, Job, KeyChange, Press, Selection, Task, Tool, Tools};

impl Session {
    pub(super) fn act(&mut self, action: Action) {
        if let Err(error) = self.try_to(action) {
            self.editor.complain(&error);
        }
    }

    fn try_to(&mut self, action: Action) -> Result<()> {
        let scene = self.editor.scene.clone();
        let view_height = f64::from(self.interface.view_size().height);
        let settings = &mut self.view_state.settings;
        match action {
            Action::Turn(pixels) => self.view_state.rig.turn(pixels / view_height),
            Action::Pan(pixels) => self.view_state.pan(&scene, pixels / view_height),
            Action::Scroll(notches) => self.view_state.rig.scroll(notches),
            // Work done now would be lost with the scene that is being replaced.
            Action::Press if self.opening.is_some() => {}
            Action::Press if self.tools.tool() == Tool::Stand => {
                if let Some(at) = self.tools.target(&scene, self.press().ray) {
                    self.view_state.stand(&scene, at, self.tools.presets.eye_height);
                    self.tools.pick(Tool::Look);
                }
            }
            Action::Press => {
                let press = self.press();
                self.tools.press(&mut self.editor, press)?
            }
            Action::Drag => {
                let press = self.press();
                self.tools.drag(&mut self.editor, press)?
            }
            Action::Release => {
                if let Some(corners) = self.tools.marquee() {
                    self.tools.selection = Selection::of_objects(objects_within(
                        &self.editor,
                        &self.viewpoint(),
                        corners,
                    ));
                }
                let press = self.press();
                self.tools.release(&mut self.editor, press.on_screen)?
            }
            Action::Pick(tool) => {
                self.tools.pick(tool);
                self.interface.page = None;
            }
            Action::Select(selection) => {
                self.tools.select(selection, &self.editor);
                self.interface.page = None;
            }
            Action::SelectAllObjects => {
                let all = Selection::of_objects(0..self.editor.draft.keys.objects.len());
                return self.try_to(Action::Select(all));
            }
            Action::Duplicate => self.tools.duplicate(&mut self.editor),
            Action::AddStep(word) => {
                let offered = self.editor.draft.steps_on_offer(scene.land_size());
                let kind =
                    offered.into_iter().find(|kind| kind.kind() == word).context("no such step")?;
                let place = self.editor.draft.add_step(kind);
                return self.try_to(Action::Select(Selection::Step(place)));
            }
            Action::AddLights(list) => {
                let view = self.viewpoint();
                changes::add_lights(&mut self.editor.draft, &scene, list, &view);
                return self.try_to(Action::Select(Selection::Section(list)));
            }
            Action::Choose { key, word } => self.editor.change_key(KeyChange::Set {
                path: key.into(),
                value: word.into(),
                replaced: Vec::new(),
            }),
            Action::PutSun(angles) => {
                self.view_state.hours = 0.0;
                changes::put_sun(&mut self.editor.draft, angles);
            }
            Action::ToggleVegetation => changes::toggle_vegetation(&mut self.editor.draft),
            Action::ToggleSea => changes::toggle_sea(&mut self.editor.draft, &scene),
            Action::ResizeBrush(factor) => {
                let (radii, brush) = (Tools::radii(&scene), &mut self.tools.settings_mut().brush);
                brush.radius = (brush.radius * factor).clamp(*radii.start(), *radii.end());
            }
            Action::FinishCurve => drop(self.tools.finish()),
            Action::Delete => self.tools.delete(&mut self.editor),
            Action::AddOutflow => self.tools.add_outflow(&mut self.editor)?,
            Action::ToggleTop => self.view_state.toggle_top(&scene),
            Action::Undo | Action::Redo => {
                self.tools.finish();
                if !matches!(self.tools.selection, Selection::Section(_)) {
                    self.tools.selection = Selection::Nothing;
                }
                if matches!(action, Action::Undo) { self.editor.undo() } else { self.editor.redo() }
            }
            Action::AskToOpen => self.interface.ask(Question::Open, &self.editor),
            Action::AskToSave => self.interface.ask(Question::Save, &self.editor),
            Action::AskToExport(job, ending) => {
                self.interface.ask(Question::Export(job, ending), &self.editor)
            }
            Action::AskForModel => self.interface.ask(Question::Model, &self.editor),
            Action::AskForNew => self.interface.ask(Question::New, &self.editor),
            Action::AskForImage(purpose) => {
                self.interface.ask(Question::Image(purpose), &self.editor)
            }
            Action::UseImage(purpose, path) => self.use_image(purpose, &path)?,
            Action::UseModel(path) => {
                if !matches!(self.tools.tool(), Tool::Plant | Tool::Row) {
                    self.tools.pick(Tool::Object);
                }
                self.tools.settings_mut().model =
                    ModelKey::File(std::path::absolute(path)?.to_string_lossy().into());
            }
            Action::Save => {
                return self.try_to(
                    self.editor
                        .save_path()
                        .map_or(Action::AskToSave, |it| Action::SaveAs(it.into())),
                );
            }
            Action::SaveAs(path) => self.editor.save_as(path, self.view_state.camera(&scene))?,
            Action::Export(_, path) if Format::extension_of(&path) == Some("tarn") => {
                return self.try_to(Action::SaveAs(path));
            }
            Action::Export(job, path) => self.editor.export(job, path)?,
            Action::Leave(departure)
                if self.editor.has_unsaved_work() && !self.editor.is_saving() =>
            {
                self.interface.ask(Question::Unsaved(departure), &self.editor);
            }
            Action::Leave(departure) => self.departure = Some(departure),
            Action::SaveAndLeave(departure) => {
                self.departure = Some(departure);
                return self.try_to(Action::Save);
            }
            Action::LeaveAnyway(departure) => self.depart(departure),
            Action::CopyCamera => {
                let flags = self.view_state.camera_flags(&scene);
                self.interface.copy(flags.clone());
                self.editor.news.push(flags);
            }
            Action::ToggleOrbit => self.view_state.toggle_orbit(&scene),
            Action::ToggleWalk => self.view_state.toggle_walk(&scene),
            Action::ResetCamera => self.view_state.reset_camera(&scene)?,
            Action::KeepCamera => self.keep_camera(&scene),
            Action::GoToCamera(place) => {
                let kept = Vec::from_iter(self.editor.draft.keys.camera.kept.get(place).cloned());
                let keys = CameraKeys {
                    view: kept.first().map(|own| own.name.clone()),
                    kept,
                    ..CameraKeys::default()
                };
                self.view_state.go_to(scene.camera_path(&keys, UVec2::ONE)?.at(0.0), &scene);
            }
            Action::ToggleFilm => self.view_state.toggle_film(&scene)?,
            Action::ToggleContours => {
                let interval =
                    rounded(scene.land_size().relief.max(scene.land_size().width / 40.0) / 25.0);
                settings.contours = if settings.contours > 0.0 { 0.0 } else { interval as f32 };
            }
            Action::ShowOnGround(view) => self.view_state.ground_layer.view = view,
            Action::Open(page) => self.interface.open(page),
            Action::OpenFilmExport => self.interface.open_film_export(),
            Action::Search => self.interface.search(),
            Action::TogglePanels => self.interface.shows_panels ^= true,
            Action::Zoom(factor) => self.interface.zoom(factor),
            Action::TogglePause => self.view_state.is_paused ^= true,
            Action::ToggleWireframe => settings.wireframe ^= true,
            Action::ToggleLodColors => settings.lod_colors ^= true,
            Action::Show(channel) => settings.channel = channel,
            Action::NextReflection => {
                settings.reflection = match settings.reflection {
                    Reflection::Planar => Reflection::Cube,
                    Reflection::Cube => Reflection::Sky,
                    _ => Reflection::Planar,
                };
                self.editor.news.push(format!("{:?} reflection", settings.reflection));
            }
            Action::Screenshot => self.photograph(&scene)?,
            Action::Escape if self.view_state.is_playing() => {
                self.view_state.toggle_film(&scene)?
            }
            Action::Escape if self.tools.finish() => {}
            Action::Escape if self.tools.tool() != Tool::Look => self.tools.pick(Tool::Look),
            Action::Escape => return self.try_to(Action::Leave(Departure::Quit)),
        }
        Ok(())
    }

    /// Goes on with a departure once saving has ended, unless that failed or was called off.
    pub(super) fn depart_if_saved(&mut self) {
        let is_settled = !self.editor.is_saving() && !self.interface.is_asking();
        match self.departure.take_if(|_| is_settled) {
            Some(departure) if !self.editor.has_unsaved_work() => self.depart(departure),
            _ => {}
        }
    }

    fn depart(&mut self, departure: Departure) {
        let picture = self.view_state.flags.without_camera();
        let input = match departure {
            Departure::Quit => return self.is_over = true,
            Departure::New { samples, spacing } => InputArguments::of_new(samples, spacing),
            Departure::Open(path) => {
                self.editor.release_world(&path);
                InputArguments::of(path)
            }
            Departure::Fetch { place, options, folder } => {
                self.opening = Some(Task::start(&self.editor.news, move |reporter| {
                    let scene = tarnfall_fetch::fetch(&place, &folder, &options, reporter)?;
                    Editor::open(&InputArguments::of(scene), &picture, reporter)
                }));
                return;
            }
        };
        self.opening = Some(Task::start(&self.editor.news, move |reporter| {
            Editor::open(&input, &picture, reporter)
        }));
    }

    fn viewpoint(&self) -> Viewpoint {
        self.view_state.viewpoint(&self.editor.scene, self.interface.view_points())
    }

    fn press(&self) -> Press {
        let (view, on_screen) =
            (self.viewpoint(), self.interface.in_view(self.controls.cursor.unwrap_or_default()));
        Press {
            ray: Ray { origin: view.eye, direction: view.ray_through(on_screen) },
            handle: handle_under(&self.editor, &self.tools, &view, on_screen),
            object: object_under(&self.editor, &view, on_screen),
            is_shifted: self.controls.modifiers.shift_key(),
            is_removing: self.controls.is_commanding(),
            on_screen,
        }
    }

    fn use_image(&mut self, purpose: Use, path: &Path) -> Result<()> {
        let name = FileName::from(std::path::absolute(path)?.to_string_lossy());
        match (purpose, &mut self.editor.draft.keys.material) {
            (Use::Stamp, _) => {
                (self.tools.presets.stamp.file, self.tools.presets.stamp.shape) = (Some(name), None)
            }
            (Use::Brush, _) => {
                let picture = tarnfall_formats::read_picture(path)?;
                let weight = |&[red, green, blue, alpha]: &[u8; 4]| {
                    (u16::from(red.max(green).max(blue)) * u16::from(alpha) / 255) as u8
                };
                let mut weights = Vec::from_iter(picture.pixels.iter().map(weight));
                if weights.iter().all(|&weight| weight == 0) {
                    // Black on a clear ground.
                    weights = picture.pixels.iter().map(|pixel| pixel[3]).collect();
                }
                let settings = self.tools.settings_mut();
                settings.tip =
                    Some(BlendMap::new([picture.width, picture.height].into(), weights)?.into());
                settings.brush.falloff = settings.brush.falloff.min(0.2);
            }
            (Use::Texture(place), Some(MaterialKeys::Layers(keys)))
                if place < keys.layers.len() =>
            {
                let layer = &mut keys.layers[place];
                (layer.texture, layer.color, layer.albedo) =
                    (None, None, Some(InputKeys::File(name)));
            }
            (Use::Texture(_), _) => {}
        }
        Ok(())
    }

    fn photograph(&mut self, scene: &Scene) -> Result<()> {
        let mut frame = Box::new(self.view_state.frame(scene));
        frame.settings.supersampling =
            self.view_state.flags.settings(scene, Quality::High).supersampling;
        self.editor.export(Job::Screenshot { size: self.screen.size(), frame }, PathBuf::new())
    }

    fn keep_camera(&mut self, scene: &Scene) {
        let kept = &mut self.editor.draft.keys.camera.kept;
        let mut names = (1..).map(|number| format!("camera {number}"));
        let name = names.find(|name| kept.iter().all(|own| own.name != *name)).unwrap_or_default();
        kept.push(self.view_state.kept_camera(scene, name));
        self.act(Action::Select(Selection::Section("camera")));
    }
}
