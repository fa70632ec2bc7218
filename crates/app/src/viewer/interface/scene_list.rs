//! The list of all that is in the scene.

use egui::{
    Atom, Button, CollapsingHeader, ColorImage, Image, RichText, ScrollArea, TextureHandle,
    TextureOptions, Ui, vec2,
};
use egui_phosphor::regular as icons;
use tarnfall_scene::keys::SceneKeys;
use tarnfall_scene::{Scene, Thumbnail};

use super::theme::icon;
use super::tool_settings::last_part;
use super::widgets::{caption, icon_button};
use super::{UiContext, menus, toolbar};
use crate::editor::{Latest, Same, Selection, Tool};
use crate::viewer::action::{Action, Page};
use crate::viewer::commands::section_title;

/// The sections that every scene lists, with their icons.
const WORLD: [(&str, &str); 8] = [
    ("terrain", icons::GLOBE_HEMISPHERE_WEST),
    ("climate", icons::THERMOMETER),
    ("material", icons::STACK),
    ("vegetation", icons::TREE),
    ("water", icons::SAILBOAT),
    ("sun", icons::SUN),
    ("weather", icons::CLOUD_SUN),
    ("camera", icons::VIDEO_CAMERA),
];
/// In points.
const THUMBNAIL: f32 = 30.0;

#[derive(Default)]
pub struct SceneList {
    thumbnails: Latest<Same<Scene>, Vec<Thumbnail>>,
    /// The last that arrived.
    textures: Vec<TextureHandle>,
}

impl SceneList {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut UiContext<'_>) {
        self.follow(ui, desk);
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            caption(ui, "World", |_| {});
            for (key, glyph) in WORLD {
                row(ui, desk, glyph, &section_title(key), Selection::Section(key));
            }
            caption(ui, "Steps", |ui| {
                drop(ui.menu_button("Add a step", |ui| menus::entries(ui, desk, "Add")))
            });
            (0..desk.editor.draft.keys.terrain.steps.len())
                .for_each(|place| self.step(ui, desk, place));
            let things = things(&desk.editor.draft.keys);
            if !things.is_empty() {
                caption(ui, "On the land", |_| {});
            }
            for (glyph, name, selection) in things {
                row(ui, desk, glyph, &name, selection);
            }
            ui.add_space(8.0);
            CollapsingHeader::new("More settings").show(ui, |ui| {
                let keys = SceneKeys::section().keys().iter().map(|key| key.name);
                for key in keys.filter(|key| WORLD.iter().all(|(listed, _)| listed != key)) {
                    row(
                        ui,
                        desk,
                        icons::SLIDERS_HORIZONTAL,
                        &section_title(key),
                        Selection::Section(key),
                    );
                }
            });
            let export = Button::selectable(false, (icon(icons::EXPORT), "Export"));
            desk.actions.extend(ui.add(export).clicked().then_some(Action::Open(Page::Export)));
        });
    }

    pub fn is_working(&self) -> bool {
        self.thumbnails.is_working()
    }

    fn follow(&mut self, ui: &Ui, desk: &UiContext<'_>) {
        // They would take a core from the brush.
        if desk.tools.is_pressed()
            || !self
                .thumbnails
                .follow(Same(desk.editor.scene.clone()), |scene| scene.0.thumbnails())
        {
            return;
        }
        let texture = |thumbnail: &Thumbnail| {
            let image = ColorImage::from_gray([Thumbnail::SIDE; 2], &thumbnail.0);
            ui.ctx().load_texture("thumbnail", image, TextureOptions::LINEAR)
        };
        self.textures = self.thumbnails.value().into_iter().flatten().map(texture).collect();
    }

    fn step(&self, ui: &mut Ui, desk: &mut UiContext<'_>, place: usize) {
        let step = &mut desk.editor.draft.keys.terrain.steps[place];
        let name = RichText::new(step.name.as_deref().unwrap_or(step.kind.kind()));
        let name = if step.muted { name.weak().strikethrough() } else { name };
        ui.horizontal(|ui| {
            let size = vec2(ui.available_width() - 30.0, THUMBNAIL + 4.0);
            let button = match self.textures.get(place) {
                Some(texture) => Button::new((
                    Image::new((texture.id(), vec2(THUMBNAIL, THUMBNAIL))).corner_radius(3),
                    name,
                    Atom::grow(),
                )),
                None => Button::new((name, Atom::grow())),
            };
            let is_selected = desk.tools.selection == Selection::Step(place);
            let button = button
                .selected(is_selected)
                .frame_when_inactive(is_selected)
                .min_size(size)
                .truncate();
            if ui.allocate_ui(size, |ui| ui.add(button)).inner.clicked() {
                desk.actions.push(Action::Select(Selection::Step(place)));
            }
            step.muted ^= icon_button(
                ui,
                if step.muted { icons::EYE_SLASH } else { icons::EYE },
                "Mute it, or let it act",
            );
        });
    }
}

fn row(ui: &mut Ui, desk: &mut UiContext<'_>, glyph: &str, name: &str, selection: Selection) {
    let button = Button::selectable(desk.tools.selection == selection, (icon(glyph), name));
    if ui.add(button.min_size(vec2(ui.available_width(), 20.0)).truncate()).clicked() {
        desk.actions.push(Action::Select(selection));
    }
}

/// Each with its icon and its name. What a scene may have thousands of is one row.
fn things(keys: &SceneKeys) -> Vec<(&'static str, String, Selection)> {
    let mut things = Vec::new();
    let mut add = |tool, name, selection| things.push((toolbar::icon_of(tool), name, selection));
    for place in 0..keys.lakes.len() {
        add(Tool::Lake, format!("lake {}", place + 1), Selection::Lake(place));
    }
    for place in 0..keys.farmland.len() {
        add(Tool::Farm, format!("farmland {}", place + 1), Selection::Farmland(place));
    }
    for (place, scatter) in keys.scatter.iter().enumerate() {
        let (tool, how) =
            if scatter.along.is_some() { (Tool::Row, "in a row") } else { (Tool::Plant, "strewn") };
        add(tool, format!("{}, {how}", last_part(scatter.model.name())), Selection::Scatter(place));
    }
    for (key, glyph, count) in [
        ("objects", icons::HOUSE, keys.objects.len()),
        ("waterfalls", icons::WAVES, keys.waterfalls.len()),
        ("lights", icons::LIGHTBULB, keys.lights.len()),
        ("orbs", icons::LIGHTBULB, keys.orbs.len()),
        ("fireflies", icons::SPARKLE, keys.fireflies.len()),
        ("overlays", icons::PATH, keys.overlays.len()),
        ("labels", icons::TEXT_AA, keys.labels.len()),
        ("data", icons::CHART_BAR, keys.data.len()),
        ("viewshed", icons::EYE, keys.viewshed.iter().len()),
        ("flood", icons::DROP, keys.flood.iter().len()),
    ] {
        things.extend(
            (count > 0).then(|| (glyph, format!("{key} ({count})"), Selection::Section(key))),
        );
    }
    things
}
