//! The menus, panels and dialogs round the view, and the marks on the ground, in egui.

mod cameras;
mod dialogs;
mod export;
mod form;
mod inspector;
mod labels;
mod layers;
mod marks;
mod menus;
mod pages;
mod painter;
mod scene_list;
mod start;
mod status;
mod steps;
#[cfg(test)]
mod tests;
mod theme;
mod tool_settings;
mod toolbar;
mod widgets;

use std::time::{Duration, Instant};

use anyhow::Result;
use egui::{
    Color32, Context, Event, Frame, Margin, Mesh, Order, Panel, Pos2, RawInput, Rect, Ui,
    ViewportId, pos2, vec2,
};
use glam::DVec2;
use tarnfall_gpu::{Encoder, Extent, Image, ImageLayer};
use winit::event::WindowEvent;
use winit::keyboard::{Key, NamedKey};
use winit::window::Window;

pub use dialogs::Question;
pub use marks::{handle_under, object_under, objects_within};

use super::action::{Action, Page};
use super::controls::Claims;
use super::layout::Layout;
use super::screen::Costs;
use super::view_state::ViewState;
use crate::editor::{Editor, Tools};
use dialogs::Dialogs;
use inspector::Inspector;
use labels::Labels;
use menus::Menus;
use painter::Painter;
use scene_list::SceneList;
use status::Status;

/// In a window fewer points wide, the panels start hidden.
const LEAST_WIDTH_FOR_PANELS: f64 = 720.0;
/// In a window of fewer points, they cannot be laid out at all.
const LEAST_ROOM: egui::Vec2 = vec2(420.0, 120.0);
/// In a window more points high, the interface grows with it.
const MOST_POINTS_HIGH: f32 = 1100.0;
/// Points inside the view's edge, where a drag resizes the panel beside it.
const RESIZING_EDGE: f32 = 5.0;
/// How often it looks for what it has asked of other threads.
const POLL: Duration = Duration::from_millis(30);

/// All that the interface may look at and change in one frame.
pub struct UiContext<'a> {
    pub editor: &'a mut Editor,
    pub tools: &'a mut Tools,
    pub view_state: &'a mut ViewState,
    pub costs: &'a Costs,
    /// The share done, while another input loads.
    pub opening: Option<f32>,
    pub actions: Vec<Action>,
}

pub struct Interface {
    pub shows_panels: bool,
    /// What the inspector shows in place of the selection.
    pub page: Option<Page>,
    context: Context,
    input: egui_winit::State,
    painter: Painter,
    menus: Menus,
    scene_list: SceneList,
    inspector: Inspector,
    status: Status,
    dialogs: Dialogs,
    labels: Labels,
    /// What the panels leave for the land, in points. Its sides lie on whole pixels.
    view: Rect,
    /// By which the user has multiplied its size.
    zoom: f32,
    layout: Option<Layout>,
    /// When it next needs drawing, if nothing happens.
    due: Option<Instant>,
}

impl Interface {
    pub fn new(window: &Window) -> Self {
        let (context, zoom) = (Context::default(), window.scale_factor());
        theme::apply(&context);
        context.options_mut(|options| options.zoom_with_keyboard = false);
        let size = window.inner_size().to_logical::<f32>(zoom);
        // The least that every Vulkan device takes.
        let input = egui_winit::State::new(
            context.clone(),
            ViewportId::ROOT,
            window,
            Some(zoom as f32),
            None,
            Some(4096),
        );
        Self {
            shows_panels: f64::from(size.width) >= LEAST_WIDTH_FOR_PANELS,
            page: None,
            painter: Painter::default(),
            menus: Menus::default(),
            scene_list: SceneList::default(),
            inspector: Inspector::default(),
            status: Status::default(),
            dialogs: Dialogs::default(),
            labels: Labels::default(),
            view: Rect::from_min_size(Pos2::ZERO, vec2(size.width, size.height)),
            zoom: 1.0,
            layout: Layout::if_asked_for(),
            due: None,
            context,
            input,
        }
    }

    /// Takes an event, and says what of the input is its own. `cursor` is in pixels.
    pub fn hear(&mut self, window: &Window, event: &WindowEvent, cursor: Option<DVec2>) -> Claims {
        let keyboard = self.is_asking() || self.context.text_edit_focused();
        // Tab hides the panels, and would otherwise also move the focus into them.
        let is_tab = matches!(event, WindowEvent::KeyboardInput { event, .. } if event.logical_key == Key::Named(NamedKey::Tab));
        if keyboard || !is_tab {
            let _ = self.input.on_window_event(window, event);
        }
        let at = cursor
            .map(|pixels| (pixels / self.pixels_per_point()).as_vec2())
            .map(|at| pos2(at.x, at.y));
        let is_over = at.is_some_and(|at| {
            let is_covered =
                self.context.layer_id_at(at).is_some_and(|layer| layer.order != Order::Background);
            is_covered
                || self.shows_panels && !self.view.shrink2(vec2(RESIZING_EDGE, 0.0)).contains(at)
        });
        Claims {
            pointer: is_over || self.is_asking() || egui::Popup::is_any_open(&self.context),
            keyboard,
        }
    }

    /// Whether it has heard anything since it was last laid out.
    pub fn has_unread_input(&self) -> bool {
        !self.input.egui_input().events.is_empty()
    }

    /// Lays out one frame, and returns what the user asked for in it.
    pub fn run(&mut self, window: &Window, mut desk: UiContext<'_>) -> Vec<Action> {
        let height = window.inner_size().to_logical::<f32>(window.scale_factor()).height;
        let fitted = (4.0 * height / MOST_POINTS_HIGH).round().max(4.0) / 4.0;
        self.context.set_zoom_factor(self.zoom * fitted);
        let mut input = self.input.take_egui_input(window);
        // On a slow device a whole click can fall within one frame, and a slider would miss it.
        let is_button = |event: &Event| matches!(event, Event::PointerButton { .. });
        while let Some(first) =
            input.events.iter().position(is_button).filter(|at| at + 1 < input.events.len())
        {
            let later = input.events.split_off(first + 1);
            self.pass(window, input.take(), &mut desk);
            input.events = later;
        }
        self.pass(window, input, &mut desk);
        desk.actions
    }

    fn pass(&mut self, window: &Window, input: RawInput, desk: &mut UiContext<'_>) {
        self.layout.iter_mut().for_each(|layout| layout.hear(&input.events));
        let output = self.context.clone().run_ui(input, |ui| self.contents(ui, desk));
        self.layout
            .iter_mut()
            .for_each(|layout| layout.read(&output.shapes, output.pixels_per_point));
        let delay = output.viewport_output.get(&ViewportId::ROOT).map(|it| it.repaint_delay);
        self.due = delay.and_then(|delay| Instant::now().checked_add(delay));
        self.input.handle_platform_output(window, output.platform_output);
        let shapes = self.context.tessellate(output.shapes, output.pixels_per_point);
        self.painter.take(shapes, output.textures_delta, output.pixels_per_point);
    }

    fn contents(&mut self, ui: &mut Ui, desk: &mut UiContext<'_>) {
        let context = &ui.ctx().clone();
        desk.tools.follow(&desk.editor.draft);
        desk.tools.is_mask_open = false;
        let has_room =
            ui.available_width() >= LEAST_ROOM.x && ui.available_height() >= LEAST_ROOM.y;
        match self.shows_panels && has_room {
            true => self.panels(ui, desk),
            false => self.status.show_alone(context, desk),
        }
        let (left, scale) = (ui.available_rect_before_wrap(), context.pixels_per_point());
        let [least, most] = [left.min, left.max.max(left.min + vec2(1.0, 1.0))]
            .map(|corner| (corner * scale).round() / scale);
        self.view = Rect::from_min_max(least, most);
        let mut picture = Mesh::with_texture(painter::VIEW);
        picture.add_rect_with_uv(
            self.view,
            Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
            Color32::WHITE,
        );
        ui.painter().add(picture);
        self.labels.draw(context, desk, self.view);
        let target = marks::draw(context, desk, self.view);
        self.status.sounding =
            target.map(|at| marks::sounding(desk.editor, at)).unwrap_or_default();
        self.dialogs.show(context, desk);
        if self.shows_panels && self.scene_list.is_working()
            || desk.tools.is_seeking_shore() && target.is_some()
        {
            context.request_repaint_after(POLL);
        }
    }

    fn panels(&mut self, ui: &mut Ui, desk: &mut UiContext<'_>) {
        let bar =
            |vertical| Frame::new().fill(theme::BAR).inner_margin(Margin::symmetric(8, vertical));
        let (width, is_opening) = (ui.available_width(), desk.opening.is_some());
        let side = |panel: Panel, usual: f32, least: f32| {
            panel
                .resizable(true)
                .default_size((0.26 * width).clamp(least, usual))
                .size_range(least..=least.max(0.4 * width))
        };
        // Work done now would be lost with the scene that is being replaced.
        let unless_opening = |ui: &mut Ui| is_opening.then(|| ui.disable());
        Panel::top("menus").frame(bar(4)).show_separator_line(false).show(ui, |ui| {
            unless_opening(ui);
            self.menus.show(ui, desk);
        });
        Panel::top("tools").frame(bar(2)).show(ui, |ui| toolbar::show(ui, desk));
        Panel::bottom("status")
            .frame(bar(3))
            .exact_size(24.0)
            .show(ui, |ui| self.status.show(ui, desk));
        side(Panel::left("scene"), (0.15 * width).clamp(170.0, 210.0), 150.0).show(ui, |ui| {
            unless_opening(ui);
            self.scene_list.show(ui, desk);
        });
        side(Panel::right("inspector"), 310.0, 260.0).show(ui, |ui| {
            unless_opening(ui);
            ui.add_space(6.0);
            self.inspector.show(ui, desk, self.page, &self.status.messages);
        });
    }

    /// `picture` is that of the land, as large as the view.
    pub fn paint(
        &mut self,
        encoder: &mut Encoder<'_>,
        picture: &Image,
        target: &ImageLayer,
    ) -> Result<()> {
        self.painter.paint(encoder, picture, target)
    }

    /// In pixels.
    pub fn view_size(&self) -> Extent {
        let pixels = (self.view_points() * self.pixels_per_point()).round().max(DVec2::ONE);
        Extent::new(pixels.x as u32, pixels.y as u32)
    }

    /// The same in points.
    pub fn view_points(&self) -> DVec2 {
        DVec2::new(self.view.width().into(), self.view.height().into())
    }

    /// From pixels of the window to points of the view.
    pub fn in_view(&self, pixels: DVec2) -> DVec2 {
        pixels / self.pixels_per_point()
            - DVec2::new(self.view.min.x.into(), self.view.min.y.into())
    }

    /// Shows `page`, or the selection again if that page shows already.
    pub fn open(&mut self, page: Page) {
        let is_shown = self.shows_panels && self.page == Some(page) && page != Page::Export;
        (self.page, self.shows_panels) = ((!is_shown).then_some(page), true);
    }

    pub fn open_film_export(&mut self) {
        self.inspector.export.choose_film();
        self.open(Page::Export);
    }

    pub fn search(&mut self) {
        (self.menus.wants_focus, self.shows_panels) = (true, true);
    }

    pub fn zoom(&mut self, factor: f32) {
        self.zoom = (self.zoom * factor).clamp(0.5, 4.0);
    }

    /// Writes its [`Layout`], if a script has asked for that.
    pub fn report(&self, is_busy: bool, is_final: bool, costs: &Costs) -> Result<()> {
        let is_final = is_final && !self.scene_list.is_working();
        let view = self.view * self.context.pixels_per_point();
        self.layout.iter().try_for_each(|layout| layout.write(view, is_busy, is_final, costs))
    }

    pub fn ask(&mut self, question: Question, editor: &Editor) {
        // Keys that were pressed before the question must not answer it.
        let events = &mut self.input.egui_input_mut().events;
        events.retain(|event| {
            !matches!(event, Event::Key { pressed: true, .. } | Event::Text(_) | Event::Paste(_))
        });
        self.dialogs.ask(question, editor);
        self.due = Some(Instant::now());
    }

    pub fn is_asking(&self) -> bool {
        self.dialogs.is_open()
    }

    /// Whether a slider is being dragged, or a number typed.
    pub fn is_in_gesture(&self) -> bool {
        self.context.input(|input| input.pointer.any_down()) || self.context.text_edit_focused()
    }

    pub fn is_due(&self) -> bool {
        self.due.is_some_and(|due| due <= Instant::now())
            || self.layout.as_ref().is_some_and(Layout::is_settling)
    }

    pub fn copy(&mut self, text: String) {
        self.input.set_clipboard_text(text);
    }

    fn pixels_per_point(&self) -> f64 {
        self.context.pixels_per_point().into()
    }
}
