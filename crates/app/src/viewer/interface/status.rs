//! The line at the foot of the window: a hint or the latest message, progress, and the ground under the pointer.

use std::time::{Duration, Instant};

use egui::{Align, Align2, Area, Context, Frame, Label, Layout, ProgressBar, RichText, Sense, Ui};

use super::theme::{ACCENT, ERROR_INK};
use super::{UiContext, toolbar};
use crate::viewer::action::{Action, Page};

const NOTICE_TIME: Duration = Duration::from_secs(5);
/// For each character.
const READING_TIME: Duration = Duration::from_millis(60);
const MOST_KEPT: usize = 200;

#[derive(Default)]
pub struct Status {
    /// From the oldest.
    pub messages: Vec<String>,
    /// When the last came.
    since: Option<Instant>,
    /// The place, height and slope under the pointer.
    pub sounding: String,
}

impl Status {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut UiContext<'_>) {
        let notice = self.notice(ui.ctx(), desk);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.weak(&self.sounding);
            progress(ui, desk);
            let text = notice.unwrap_or_else(|| toolbar::hint(desk.tools).into());
            let label = ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(Label::new(text).truncate().sense(Sense::click()))
            });
            desk.actions.extend(label.inner.clicked().then_some(Action::Open(Page::Messages)));
        });
    }

    /// With no panels, only what must be told is shown, over the view.
    pub fn show_alone(&mut self, context: &Context, desk: &mut UiContext<'_>) {
        let Some(notice) = self.notice(context, desk) else { return };
        let area =
            Area::new("notice".into()).anchor(Align2::RIGHT_BOTTOM, [-8.0; 2]).interactable(false);
        area.show(context, |ui| {
            ui.set_max_width((context.content_rect().width() - 40.0).max(0.0));
            Frame::popup(ui.style()).show(ui, |ui| ui.label(notice))
        });
    }

    /// The problem, or else the last message while that is new.
    fn notice(&mut self, context: &Context, desk: &mut UiContext<'_>) -> Option<RichText> {
        let news = desk.editor.news.take();
        if !news.is_empty() {
            self.messages.extend(news);
            self.messages.drain(..self.messages.len().saturating_sub(MOST_KEPT));
            self.since = Some(Instant::now());
        }
        if let Some(problem) = &desk.editor.problem {
            return Some(RichText::new(problem.replace('\n', " ")).color(ERROR_INK));
        }
        let line = self.messages.last()?.lines().last()?;
        let left =
            (NOTICE_TIME + READING_TIME * line.len() as u32).checked_sub(self.since?.elapsed())?;
        context.request_repaint_after(left);
        Some(RichText::new(line).color(ACCENT))
    }
}

fn progress(ui: &mut Ui, desk: &mut UiContext<'_>) {
    if desk.editor.is_writing() {
        ui.label("Writing…");
    }
    let Some(share) = desk.opening.or(desk.editor.rebuild_share()) else { return };
    if desk.opening.is_none() && ui.small_button("Cancel").clicked() {
        desk.editor.cancel_rebuild();
    }
    ui.add(ProgressBar::new(share).desired_width(140.0).desired_height(6.0));
}
