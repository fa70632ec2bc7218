//! The choice of starts: a built-in scene, a file, level ground or a place on Earth.

use std::path::PathBuf;

use directories::UserDirs;
use egui::{
    Align2, Button, ColorImage, Context, DragValue, Image, Key, Modal, Rect, RichText, ScrollArea,
    Sense, TextEdit, TextStyle, TextureHandle, TextureOptions, Ui, Vec2, vec2,
};
use egui_file_dialog::{DialogState, FileDialog};
use egui_phosphor::regular as icons;
use tarnfall_fetch::{FetchOptions, Place};

use super::theme::icon;
use super::widgets::caption;
use crate::viewer::action::Departure;

macro_rules! built_in {
    ($($name:literal),+) => {
        [$(($name, include_bytes!(concat!("../../../assets/", $name, ".jpg")))),+]
    };
}

/// Each with its picture.
const BUILT_IN: [(&str, &[u8]); 8] =
    built_in!("lake", "tarn", "forest", "island", "alps", "fjord", "canyon", "desert");
/// In points.
const PICTURE: Vec2 = vec2(160.0, 90.0);

pub enum Wish {
    Go(Departure),
    Open,
    Cancel,
}

pub struct Start {
    /// Those of the built-in scenes, once they have been shown.
    pictures: Vec<Option<TextureHandle>>,
    is_on_earth: bool,
    samples: u32,
    /// In metres.
    spacing: f64,
    /// As it is typed.
    place: String,
    /// In kilometres, for a point.
    radius: f64,
    options: FetchOptions,
    /// For a vector file, while one is being chosen.
    chooser: Option<Box<FileDialog>>,
}

impl Default for Start {
    fn default() -> Self {
        Self {
            pictures: Vec::new(),
            is_on_earth: false,
            samples: 513,
            spacing: 4.0,
            place: String::new(),
            radius: 5.0,
            options: FetchOptions::default(),
            chooser: None,
        }
    }
}

impl Start {
    /// The answer, once there is one.
    pub fn show(&mut self, context: &Context) -> Option<Wish> {
        if let Some(chooser) = &mut self.chooser {
            chooser.update(context);
            if let Some(path) = chooser.take_picked() {
                self.place = path.to_string_lossy().into();
            }
            self.chooser.take_if(|chooser| *chooser.state() != DialogState::Open);
            return None;
        }
        // Enter ends the typing of a number, but with a place it is the answer.
        let is_typing = context.text_edit_focused() && !self.is_on_earth;
        let is_pressed = |key: Key| !is_typing && context.input(|input| input.key_pressed(key));
        let dialog = Modal::new("new".into()).show(context, |ui| {
            let room = (context.content_rect().size() - Vec2::splat(30.0)).max(Vec2::ZERO);
            ui.set_width(room.x.min(4.0 * (PICTURE.x + 6.0)));
            let area = ScrollArea::vertical().max_height(room.y).min_scrolled_height(room.y);
            let shown = area.show(ui, |ui| {
                ui.heading(RichText::new("Start from").strong());
                let built_in = self.built_in(ui);
                caption(ui, "Or your own", |_| {});
                self.own(ui, is_pressed(Key::Enter)).or(built_in)
            });
            shown.inner
        });
        dialog.inner.or(is_pressed(Key::Escape).then_some(Wish::Cancel))
    }

    fn built_in(&mut self, ui: &mut Ui) -> Option<Wish> {
        if self.pictures.is_empty() {
            let texture = |(name, bytes): (&str, &[u8])| {
                let picture = tarnfall_formats::decode_picture(name.as_ref(), bytes).ok()?;
                let size = [picture.width as usize, picture.height as usize];
                let image = ColorImage::from_rgba_unmultiplied(size, picture.pixels.as_flattened());
                Some(ui.ctx().load_texture(name, image, TextureOptions::LINEAR))
            };
            self.pictures = BUILT_IN.map(texture).into();
        }
        let mut chosen = None;
        ui.horizontal_wrapped(|ui| {
            for ((name, _), picture) in BUILT_IN.iter().zip(&self.pictures) {
                let (area, tile) =
                    ui.allocate_exact_size(PICTURE + vec2(0.0, 20.0), Sense::click());
                let look = ui.style().interact(&tile);
                ui.painter().rect_filled(area, 5.0, look.weak_bg_fill);
                if let Some(picture) = picture {
                    Image::new(picture)
                        .corner_radius(5)
                        .paint_at(ui, Rect::from_min_size(area.min, PICTURE));
                }
                let font = TextStyle::Body.resolve(ui.style());
                ui.painter().text(
                    area.center_bottom() - vec2(0.0, 10.0),
                    Align2::CENTER_CENTER,
                    name,
                    font,
                    look.text_color(),
                );
                chosen = chosen.or(tile.clicked().then_some(name));
            }
        });
        chosen.map(|name| Wish::Go(Departure::Open(name.into())))
    }

    fn own(&mut self, ui: &mut Ui, is_confirmed: bool) -> Option<Wish> {
        let mut wish = None;
        ui.horizontal_wrapped(|ui| {
            ui.selectable_value(
                &mut self.is_on_earth,
                false,
                (icon(icons::SQUARE), "Level ground"),
            );
            ui.selectable_value(
                &mut self.is_on_earth,
                true,
                (icon(icons::GLOBE_HEMISPHERE_WEST), "A place on Earth"),
            );
            wish = ui
                .selectable_label(false, (icon(icons::FOLDER_OPEN), "A file…"))
                .clicked()
                .then_some(Wish::Open);
        });
        let departure = if self.is_on_earth { self.place(ui) } else { Some(self.level_ground(ui)) };
        ui.horizontal(|ui| {
            let button =
                Button::new(if self.is_on_earth { "Download" } else { "Create" }).selected(true);
            let goes = ui.add_enabled(departure.is_some(), button).clicked() || is_confirmed;
            let cancels = ui.button("Cancel").clicked();
            wish.or(departure.filter(|_| goes).map(Wish::Go)).or(cancels.then_some(Wish::Cancel))
        })
        .inner
    }

    fn level_ground(&mut self, ui: &mut Ui) -> Departure {
        ui.horizontal(|ui| {
            for samples in [257, 513, 1025, 2049] {
                ui.selectable_value(&mut self.samples, samples, samples.to_string());
            }
            ui.add(DragValue::new(&mut self.samples).range(9..=16_385).update_while_editing(false));
            ui.label("samples a side");
        });
        ui.horizontal(|ui| {
            for spacing in [1.0, 2.0, 4.0, 8.0, 16.0] {
                ui.selectable_value(&mut self.spacing, spacing, format!("{spacing} m"));
            }
            let spacing = DragValue::new(&mut self.spacing).range(0.01..=10_000.0).speed(0.05);
            ui.add(spacing.suffix(" m").update_while_editing(false));
            ui.label("apart");
        });
        let width = f64::from(self.samples - 1) * self.spacing;
        ui.weak(format!("{width:.0} m across. It can be made finer later."));
        Departure::New { samples: self.samples, spacing: self.spacing }
    }

    /// `None` until what is typed is a place.
    fn place(&mut self, ui: &mut Ui) -> Option<Departure> {
        ui.horizontal(|ui| {
            let field = ui.add(TextEdit::singleline(&mut self.place).hint_text("46.55, 7.98"));
            if ui.memory(|memory| memory.focused().is_none()) {
                field.request_focus();
            }
            if ui.button("A track or outline…").clicked() {
                let mut chooser = FileDialog::new()
                    .title("Choose a GPX or another vector file")
                    .anchor(Align2::CENTER_CENTER, [0.0; 2]);
                chooser.pick_file();
                self.chooser = Some(chooser.into());
            }
        });
        let place = self.place.trim().parse::<Place>().ok();
        let has_own_size = matches!(place, Some(Place::Box(_) | Place::File(_)));
        ui.horizontal(|ui| {
            let radius = DragValue::new(&mut self.radius).range(0.5..=250.0).speed(0.1);
            ui.add_enabled(!has_own_size, radius.suffix(" km all round"));
            ui.checkbox(&mut self.options.horizon, "Out to the horizon");
            ui.checkbox(&mut self.options.imagery, "Satellite picture");
        });
        self.options.radius = (!has_own_size).then_some(self.radius);
        let Some(place) = place else {
            ui.weak("A latitude and a longitude; west, south, east and north; or a file.");
            return None;
        };
        let folder = folder_for(&place);
        ui.weak(format!("It goes into {}", folder.display()));
        Some(Departure::Fetch { place, options: self.options.clone(), folder })
    }
}

/// One that does not exist yet, among the user's documents.
fn folder_for(place: &Place) -> PathBuf {
    let name = match place {
        Place::Point { latitude, longitude } => format!("{latitude:.3},{longitude:.3}"),
        Place::Box(sides) => sides.to_string(),
        Place::File(path) => path.file_stem().unwrap_or_default().to_string_lossy().into(),
    };
    let documents =
        UserDirs::new().map(|own| own.document_dir().unwrap_or(own.home_dir()).to_owned());
    let home = documents.unwrap_or_default().join("Tarnfall");
    let numbered = (2..u16::MAX).map(|number| home.join(format!("{name}-{number}")));
    [home.join(&name)]
        .into_iter()
        .chain(numbered)
        .find(|path| !path.exists())
        .unwrap_or(home.clone())
}
