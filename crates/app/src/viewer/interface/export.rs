//! The page of exports: their options, and what came of each.

use egui::{Button, DragValue, Frame, Label, ProgressBar, RichText, Ui};
use egui_phosphor::regular as icons;
use tarnfall_export::{
    Engine, EngineOptions, ExportOptions, Format, HeightRange, MapKind, MeshOptions, Samples,
};
use tarnfall_scene::keys::{CameraKeys, Choice};
use tarnfall_studio::Extent;
use tarnfall_terrain::Surface;

use super::UiContext;
use super::theme::ERROR_INK;
use super::widgets::{caption, choice, labelled, optional, title};
use crate::editor::{Job, Output};
use crate::viewer::action::Action;

/// An exported mesh has as many triangles as other tools open with ease.
const USUAL_TRIANGLES: u32 = 1_000_000;
/// Of the exports that have been made.
const MOST_SHOWN: usize = 6;

#[derive(Clone, Copy, PartialEq)]
enum Target {
    Level,
    File,
    Map,
    Picture,
    Film,
}

pub struct ExportPage {
    target: Target,
    level: EngineOptions,
    /// The endings of a file, a map, a picture and a film.
    format: &'static Format,
    endings: [&'static str; 3],
    map: Option<MapKind>,
    mesh: MeshOptions,
    /// The metres at stored 0 and 65535.
    height_range: Option<[f64; 2]>,
    force: bool,
    size: [u32; 2],
    fps: f64,
}

impl Default for ExportPage {
    fn default() -> Self {
        let mut mesh = MeshOptions::default();
        mesh.max_triangles = Some(USUAL_TRIANGLES);
        Self {
            target: Target::Level,
            level: EngineOptions::new(Engine::Godot),
            format: &Format::ALL[0],
            endings: ["png", "png", "mp4"],
            map: None,
            mesh,
            height_range: None,
            force: false,
            size: [1920, 1080],
            fps: 30.0,
        }
    }
}

impl ExportPage {
    pub fn choose_film(&mut self) {
        self.target = Target::Film;
    }

    pub fn show(&mut self, ui: &mut Ui, desk: &mut UiContext<'_>) {
        title(ui, icons::EXPORT, "Export");
        ui.horizontal_wrapped(|ui| {
            use Target::*;
            for (target, name) in [
                (Level, "level"),
                (File, "one file"),
                (Map, "map"),
                (Picture, "picture"),
                (Film, "film"),
            ] {
                ui.selectable_value(&mut self.target, target, name);
            }
        });
        ui.separator();
        let (job, ending) = match self.target {
            Target::Level => self.level(ui, desk),
            Target::File => self.file(ui, desk),
            Target::Map => self.map(ui),
            Target::Picture | Target::Film => self.picture(ui, desk),
        };
        ui.add_space(4.0);
        if ui.add(Button::new("Write it…").selected(true)).clicked() {
            desk.actions.push(Action::AskToExport(job, ending));
        }
        if !desk.editor.outputs.is_empty() {
            caption(ui, "Results", |_| {});
        }
        desk.editor.outputs.iter().rev().take(MOST_SHOWN).for_each(|output| result(ui, output));
    }

    fn level(&mut self, ui: &mut Ui, desk: &UiContext<'_>) -> (Job, String) {
        let mut engine = Some(self.level.engine);
        choice(ui, "for", &mut engine, Engine::Godot);
        self.level.engine = engine.unwrap_or(Engine::Godot);
        let mut options = self.level;
        match options.engine {
            Engine::Web => (options.tile_size, options.map_size) = (None, None),
            _ => {
                optional(ui, "tile size", &mut self.level.tile_size, 1025, 33..=16_385);
                optional(ui, "map size", &mut self.level.map_size, 1024, 16..=8192);
                options.height_range = self.height_range(ui, desk);
            }
        }
        if options.engine == Engine::Gltf && options.tile_size.is_none() {
            self.mesh_limits(ui);
            (options.mesh.max_error, options.mesh.max_triangles) =
                (self.mesh.max_error, self.mesh.max_triangles);
        }
        options.force = self.force(ui);
        (Job::Level(options), format!("-{}", options.engine.name()))
    }

    fn file(&mut self, ui: &mut Ui, desk: &UiContext<'_>) -> (Job, String) {
        labelled(ui, "format", |ui| {
            for format in Format::ALL.iter().filter(|format| format.extensions != ["tarn"]) {
                let button = ui.selectable_label(
                    self.format.extensions == format.extensions,
                    format.extensions[0],
                );
                if button.on_hover_text(format.description).clicked() {
                    self.format = format;
                }
            }
        });
        ui.weak(self.format.description);
        let mut options = ExportOptions::default();
        match self.format.samples {
            Samples::Levels => options.height_range = self.height_range(ui, desk),
            Samples::Mesh => {
                self.mesh_limits(ui);
                labelled(ui, "solid", |ui| ui.checkbox(&mut self.mesh.solid, ""));
                optional(ui, "print (mm)", &mut self.mesh.print_width, 150.0, 1.0..=100_000.0);
                options.mesh = self.mesh;
                // Ground that is within the limit stays a full grid.
                let full = 2 * desk.editor.scene.ground().grid().sample_count();
                options
                    .mesh
                    .max_triangles
                    .take_if(|most| !self.mesh.solid && *most as usize >= full);
            }
            _ => {}
        }
        options.force = self.force(ui);
        (Job::File(options), format!("-edited.{}", self.format.extensions[0]))
    }

    fn map(&mut self, ui: &mut Ui) -> (Job, String) {
        choice(ui, "map", &mut self.map, MapKind::Normal);
        endings(ui, &mut self.endings[0], &["png", "tif"]);
        let (mut options, kind) = (ExportOptions::default(), self.map.unwrap_or(MapKind::Normal));
        options.map = Some(kind);
        (Job::File(options), format!("-{}.{}", kind.name(), self.endings[0]))
    }

    /// A picture is of the present view, and a film has the scene's camera.
    fn picture(&mut self, ui: &mut Ui, desk: &UiContext<'_>) -> (Job, String) {
        labelled(ui, "size (px)", |ui| {
            self.size
                .iter_mut()
                .for_each(|side| drop(ui.add(DragValue::new(side).range(16..=16_384))));
            for (name, size) in
                [("720p", [1280, 720]), ("1080p", [1920, 1080]), ("4K", [3840, 2160])]
            {
                ui.selectable_value(&mut self.size, size, name);
            }
        });
        let (camera, ending) = if self.target == Target::Film {
            labelled(ui, "frames a second", |ui| {
                ui.add(DragValue::new(&mut self.fps).range(1.0..=120.0))
            });
            endings(ui, &mut self.endings[2], &["mp4", "webm", "gif"]);
            (desk.editor.draft.keys.camera.clone(), self.endings[2])
        } else {
            endings(ui, &mut self.endings[1], &["png", "jpg", "exr", "pdf", "svg"]);
            let view = desk.view_state.kept_camera(&desk.editor.scene, String::new());
            let curvature = Some(desk.view_state.camera(&desk.editor.scene).curvature > 0.0);
            let (eye, target) = (Some(view.eye), Some(view.target));
            (
                CameraKeys { eye, target, fov: view.fov, curvature, ..CameraKeys::default() },
                self.endings[1],
            )
        };
        let size = Extent::new(self.size[0], self.size[1]);
        (Job::Picture { size, fps: self.fps, camera: camera.into() }, format!(".{ending}"))
    }

    fn mesh_limits(&mut self, ui: &mut Ui) {
        optional(ui, "max triangles", &mut self.mesh.max_triangles, USUAL_TRIANGLES, 2..=u32::MAX);
        optional(ui, "max error (m)", &mut self.mesh.max_error, 0.5, 0.0..=1e6);
    }

    fn height_range(&mut self, ui: &mut Ui, desk: &UiContext<'_>) -> Option<HeightRange> {
        labelled(ui, "heights (m)", |ui| {
            let mut is_given = self.height_range.is_some();
            if ui.checkbox(&mut is_given, "").on_hover_text("Those at stored 0 and 65535").changed()
            {
                let bounds = desk.editor.scene.ground().bounds();
                self.height_range =
                    is_given.then(|| [bounds.min.y.floor(), bounds.max.y.ceil() + 1.0]);
            }
            if let Some([least, most]) = &mut self.height_range {
                ui.add(DragValue::new(least).range(-1e9..=*most - 1.0));
                ui.add(DragValue::new(most).range(*least + 1.0..=1e9));
            }
        });
        self.height_range.and_then(|[least, most]| HeightRange::new(least, most))
    }

    fn force(&mut self, ui: &mut Ui) -> bool {
        ui.checkbox(&mut self.force, "Replace even files that were changed since");
        self.force
    }
}

fn endings(ui: &mut Ui, chosen: &mut &'static str, all: &[&'static str]) {
    labelled(ui, "format", |ui| {
        all.iter().for_each(|ending| drop(ui.selectable_value(chosen, ending, *ending)))
    });
}

fn result(ui: &mut Ui, output: &Output) {
    Frame::group(ui.style()).show(ui, |ui| {
        ui.set_width(ui.available_width());
        let name =
            output.path.file_name().map_or("photo".into(), |name| name.display().to_string());
        ui.strong(name);
        if let Some(share) = output.share_done() {
            ui.add(ProgressBar::new(share).desired_height(6.0));
            if ui.button("Cancel").clicked() {
                output.cancel();
            }
        }
        let text = RichText::new(output.lines.join("\n")).small();
        ui.add(
            Label::new(if output.has_failed { text.color(ERROR_INK) } else { text })
                .selectable(true),
        );
    });
}
