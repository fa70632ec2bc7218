//! The panel, the dialogs and the marks on the ground, in egui.

mod dialogs;
mod form;
mod labels;
mod layers;
mod look;
mod marks;
mod messages;
mod new_land;
mod painter;
mod panel;
mod planting;
mod steps;
#[cfg(test)]
mod tests;
mod toolbox;
mod water;
mod widgets;

use std::time::Instant;

use anyhow::Result;
use egui::{Color32, Context, Event, Order, RawInput, TextStyle, Theme, ViewportId, pos2};
use glam::DVec2;
use tarnfall_gpu::{Encoder, ImageLayer};
use winit::event::WindowEvent;
use winit::keyboard::{Key, NamedKey};
use winit::window::Window;

pub use dialogs::Question;
pub use marks::{handle_under, object_under};

use super::controls::{Action, Claims};
use super::screen::Costs;
use super::view_state::ViewState;
use crate::editor::{Editor, Tools};
use dialogs::Dialogs;
use labels::Labels;
use messages::Notices;
use painter::Painter;
use panel::Panel;

/// In a window fewer points wide, the panel starts hidden.
const LEAST_WIDTH_FOR_PANEL: f64 = 720.0;
const ACCENT: Color32 = Color32::from_rgb(110, 200, 235);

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
    pub shows_panel: bool,
    pub shows_help: bool,
    context: Context,
    input: egui_winit::State,
    painter: Painter,
    panel: Panel,
    dialogs: Dialogs,
    notices: Notices,
    labels: Labels,
    /// When it next needs drawing, if nothing happens.
    due: Option<Instant>,
}

impl Interface {
    pub fn new(window: &Window) -> Self {
        let (context, zoom) = (Context::default(), window.scale_factor());
        context.set_theme(Theme::Dark);
        context.global_style_mut(|style| {
            style.visuals.window_fill = Color32::from_rgba_unmultiplied(18, 21, 27, 240);
            style.visuals.window_shadow = egui::Shadow::NONE;
            style.visuals.selection.bg_fill = Color32::from_rgb(34, 94, 120);
            style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(178);
            style.visuals.slider_trailing_fill = true;
            style.interaction.selectable_labels = false;
            style.text_styles.insert(TextStyle::Small, egui::FontId::proportional(11.0));
            style.spacing.slider_width = 88.0;
            style.animation_time = 0.0;
        });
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
            shows_panel: f64::from(window.inner_size().width) / zoom >= LEAST_WIDTH_FOR_PANEL,
            shows_help: false,
            painter: Painter::default(),
            panel: Panel::default(),
            dialogs: Dialogs::default(),
            notices: Notices::default(),
            labels: Labels::default(),
            due: None,
            context,
            input,
        }
    }

    /// Takes an event, and says what of the input is its own. `cursor` is in pixels.
    pub fn hear(&mut self, window: &Window, event: &WindowEvent, cursor: Option<DVec2>) -> Claims {
        let keyboard = self.is_asking() || self.context.text_edit_focused();
        // Tab hides the panel, and would otherwise also move the focus into it.
        let is_tab = matches!(event, WindowEvent::KeyboardInput { event, .. } if event.logical_key == Key::Named(NamedKey::Tab));
        if keyboard || !is_tab {
            let _ = self.input.on_window_event(window, event);
        }
        let at = cursor.map(|pixels| (pixels / self.pixels_per_point()).as_vec2());
        let layer = at.and_then(|at| self.context.layer_id_at(pos2(at.x, at.y)));
        let is_over = layer.is_some_and(|layer| layer.order != Order::Background);
        Claims {
            pointer: is_over || self.is_asking() || egui::Popup::is_any_open(&self.context),
            keyboard,
        }
    }

    /// Lays out one frame, and returns what the user asked for in it.
    pub fn run(&mut self, window: &Window, mut desk: UiContext<'_>) -> Vec<Action> {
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
        let output = self.context.clone().run_ui(input, |ui| {
            let context = ui.ctx();
            self.labels.draw(context, desk);
            marks::draw(context, desk);
            desk.tools.is_mask_open = false;
            if self.shows_panel {
                self.panel.show(context, desk);
            }
            self.notices.show(context, desk, self.shows_help);
            self.dialogs.show(context, desk);
        });
        let delay = output.viewport_output.get(&ViewportId::ROOT).map(|it| it.repaint_delay);
        self.due = delay.and_then(|delay| Instant::now().checked_add(delay));
        self.input.handle_platform_output(window, output.platform_output);
        let shapes = self.context.tessellate(output.shapes, output.pixels_per_point);
        self.painter.take(shapes, output.textures_delta, output.pixels_per_point);
    }

    pub fn paint(&mut self, encoder: &mut Encoder<'_>, target: &ImageLayer) -> Result<()> {
        self.painter.paint(encoder, target)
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
    }

    pub fn copy(&mut self, text: String) {
        self.input.set_clipboard_text(text);
    }

    pub fn pixels_per_point(&self) -> f64 {
        self.context.pixels_per_point().into()
    }
}
