//! Notices, errors, progress and help.

use std::time::{Duration, Instant};

use egui::{Align2, Area, Color32, Context, Frame, Grid, ProgressBar, RichText, Ui};

use super::UiContext;
use crate::viewer::controls::{HELP, TOOL_KEYS, letter_of};

const NOTICE_TIME: Duration = Duration::from_secs(5);
/// For each character.
const READING_TIME: Duration = Duration::from_millis(60);
const SAME_BREATH: Duration = Duration::from_secs(2);
const MOST_LINES: usize = 5;
const ERROR_INK: Color32 = Color32::from_rgb(255, 150, 130);

pub struct Notices {
    notice: String,
    /// `None` until it has been shown.
    since: Option<Instant>,
}

impl Default for Notices {
    fn default() -> Self {
        Self { notice: "H for help".into(), since: None }
    }
}

impl Notices {
    pub fn show(&mut self, context: &Context, desk: &mut UiContext<'_>, shows_help: bool) {
        let news = desk.editor.news.take();
        if !news.is_empty() {
            // An export's notes come a moment before the word that it is done.
            let is_fresh = self.since.is_some_and(|since| since.elapsed() < SAME_BREATH);
            let earlier = self.notice.lines().filter(|it| is_fresh && it.starts_with("note"));
            let lines = Vec::from_iter(earlier.chain(news.iter().map(String::as_str)));
            *self = Self {
                notice: lines[lines.len().saturating_sub(MOST_LINES)..].join("\n"),
                since: None,
            };
        }
        let left = (NOTICE_TIME + READING_TIME * self.notice.len() as u32)
            .checked_sub(self.since.get_or_insert_with(Instant::now).elapsed());
        if let Some(left) = left {
            context.request_repaint_after(left);
            let area = Area::new("notice".into())
                .anchor(Align2::RIGHT_BOTTOM, [-8.0; 2])
                .interactable(false);
            card(context, area, |ui| {
                ui.set_max_width((context.content_rect().width() - 330.0).max(280.0));
                ui.label(&self.notice);
            });
        }
        if shows_help {
            card(
                context,
                Area::new("help".into()).anchor(Align2::RIGHT_TOP, [-8.0, 8.0]).interactable(false),
                help,
            );
        }
        if let Some(problem) = desk.editor.problem.clone() {
            card(
                context,
                Area::new("problem".into()).anchor(Align2::RIGHT_TOP, [-8.0, 8.0]),
                |ui| {
                    ui.set_width((context.content_rect().width() - 330.0).clamp(280.0, 560.0));
                    ui.label(RichText::new(problem).monospace().color(ERROR_INK));
                    if ui.button("Dismiss").clicked() {
                        desk.editor.problem = None;
                    }
                },
            );
        }
        let share = desk.opening.or(desk.editor.rebuild_share());
        if share.is_some() || desk.editor.is_writing() {
            card(
                context,
                Area::new("progress".into()).anchor(Align2::CENTER_BOTTOM, [0.0, -48.0]),
                |ui| {
                    ui.horizontal(|ui| match share {
                        None => drop(ui.label("Writing…")),
                        Some(share) => {
                            ui.add(
                                ProgressBar::new(share).desired_width(180.0).desired_height(8.0),
                            );
                            if desk.opening.is_none() && ui.button("Cancel").clicked() {
                                desk.editor.cancel_rebuild();
                            }
                        }
                    });
                },
            );
        }
    }
}

fn card(context: &Context, area: Area, contents: impl FnOnce(&mut Ui)) {
    area.show(context, |ui| Frame::window(ui.style()).show(ui, contents));
}

fn help(ui: &mut Ui) {
    Grid::new("keys").show(ui, |ui| {
        let mut row = |keys: &str, meaning: &str| {
            ui.strong(keys);
            ui.label(meaning);
            ui.end_row();
        };
        HELP.iter().for_each(|[keys, meaning]| row(keys, meaning));
        for tools in TOOL_KEYS.chunks(6) {
            let keys = Vec::from_iter(tools.iter().map(|&(_, key)| letter_of(key)));
            let names =
                Vec::from_iter(tools.iter().map(|(tool, _)| format!("{tool:?}").to_lowercase()));
            row(&keys.join(" "), &names.join(", "));
        }
    });
}
