//! Carries out what the user asks for.

use std::path::Path;

use anyhow::{Context, Result};
use glam::DVec2;
use tarnfall_export::Format;
use tarnfall_render::Reflection;
use tarnfall_scene::Scene;
use tarnfall_scene::keys::{FileName, InputKeys, MaterialKeys, ModelKey, Quality};
use tarnfall_terrain::{BlendMap, Ray};

use super::controls::{Action, Departure, Use};
use super::interface::{Question, handle_under, object_under};
use super::session::Session;
use crate::cli::InputArguments;
use crate::editor::{Editor, Press, Task, Tool, Tools};

impl Session {
    pub(super) fn act(&mut self, action: Action) {
        if let Err(error) = self.try_to(action) {
            self.editor.complain(&error);
        }
    }

    fn try_to(&mut self, action: Action) -> Result<()> {
        let scene = self.editor.scene.clone();
        let settings = &mut self.view_state.settings;
        match action {
            Action::Turn(pixels) => {
                self.view_state.rig.turn(pixels / f64::from(self.screen.size().height.max(1)))
            }
            Action::Scroll(notches) => self.view_state.rig.scroll(notches),
            // Work done now would be lost with the scene that is being replaced.
            Action::Press if self.opening.is_some() => {}
            Action::Press => {
                let press = self.press();
                self.tools.press(&mut self.editor, press)?
            }
            Action::Drag => {
                let press = self.press();
                self.tools.drag(&mut self.editor, press)?
            }
            Action::Release => {
                let press = self.press();
                self.tools.release(&mut self.editor, press.on_screen)?
            }
            Action::Pick(tool) => self.tools.pick(tool),
            Action::ResizeBrush(factor) => {
                let radii = Tools::radii(&scene);
                self.tools.brush.radius =
                    (self.tools.brush.radius * factor).clamp(*radii.start(), *radii.end());
            }
            Action::FinishCurve => drop(self.tools.finish()),
            Action::Delete => self.tools.delete(&mut self.editor),
            Action::AddOutflow => self.tools.add_outflow(&mut self.editor)?,
            Action::ToggleTop => self.view_state.toggle_top(&scene),
            Action::Undo | Action::Redo => {
                self.tools.finish();
                (self.tools.selected, self.tools.object, self.tools.lake) = (None, None, None);
                if matches!(action, Action::Undo) { self.editor.undo() } else { self.editor.redo() }
            }
            Action::AskToOpen => self.interface.ask(Question::Open, &self.editor),
            Action::AskToSave => self.interface.ask(Question::Save, &self.editor),
            Action::AskToExport => self.interface.ask(Question::Export, &self.editor),
            Action::AskForModel => self.interface.ask(Question::Model, &self.editor),
            Action::AskForNew => self.interface.ask(Question::New, &self.editor),
            Action::AskForImage(purpose) => {
                self.interface.ask(Question::Image(purpose), &self.editor)
            }
            Action::UseImage(purpose, path) => self.use_image(purpose, &path)?,
            Action::UseModel(path) => {
                self.tools.model =
                    ModelKey::File(std::path::absolute(path)?.to_string_lossy().into());
                self.tools.pick(if self.tools.tool() == Tool::Plant {
                    Tool::Plant
                } else {
                    Tool::Object
                });
            }
            Action::Save => {
                return self.try_to(
                    self.editor
                        .save_path()
                        .map_or(Action::AskToSave, |it| Action::SaveAs(it.into())),
                );
            }
            Action::SaveAs(path) => self.editor.save_as(path, self.view_state.camera(&scene))?,
            Action::Export(path) if Format::extension_of(&path) == Some("tarn") => {
                return self.try_to(Action::SaveAs(path));
            }
            Action::Export(path) => self.editor.export(path)?,
            Action::AskToExportLevel(engine) => {
                self.interface.ask(Question::Level(engine), &self.editor)
            }
            Action::ExportLevel(engine, folder) => self.editor.export_level(engine, folder)?,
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
            Action::ToggleHelp => self.interface.shows_help ^= true,
            Action::TogglePanel => self.interface.shows_panel ^= true,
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

    fn press(&self) -> Press {
        let (size, zoom) = (self.screen.size(), self.interface.pixels_per_point());
        let (scene, on_screen) =
            (&self.editor.scene, self.controls.cursor.unwrap_or_default() / zoom);
        let view = self
            .view_state
            .viewpoint(scene, DVec2::new(size.width.into(), size.height.into()) / zoom);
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
            (Use::Stamp, _) => self.tools.stamp = Some(name),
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
                self.tools.tip =
                    Some(BlendMap::new([picture.width, picture.height].into(), weights)?.into());
                self.tools.brush.falloff = self.tools.brush.falloff.min(0.2);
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
        let mut frame = self.view_state.frame(scene);
        frame.settings.supersampling =
            self.view_state.flags.settings(scene, Quality::High).supersampling;
        let start = std::time::Instant::now();
        let path = self.screen.photograph(scene, frame).context("no screenshot")?;
        self.last_frame = self.last_frame.map(|last| last + start.elapsed());
        self.editor.news.push(format!("wrote {}", path.display()));
        Ok(())
    }
}
