//! Questions that must be answered before anything else.

use std::path::{self, PathBuf};
use std::time::Duration;

use egui::{Align2, Context, Key, Modal};
use egui_file_dialog::{DialogState, FileDialog};
use indicatif::HumanDuration;

use super::UiContext;
use super::start::{Start, Wish};
use crate::editor::{Editor, Job};
use crate::viewer::action::{Action, Departure, Use};

pub enum Question {
    Open,
    Save,
    /// With the ending of the name to suggest.
    Export(Job, String),
    Model,
    Image(Use),
    New,
    Unsaved(Departure),
}

#[derive(Default)]
pub struct Dialogs {
    open: Option<Dialog>,
}

type Then = Box<dyn Fn(PathBuf) -> Action>;

enum Dialog {
    File {
        chooser: Box<FileDialog>,
        then: Then,
    },
    New(Box<Start>),
    Unsaved(Departure),
    /// With the age of the work.
    Recovery(Duration),
}

enum Answer {
    Yes,
    No,
    Neither,
}

impl Dialogs {
    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    pub fn ask(&mut self, question: Question, editor: &Editor) {
        let known = editor.save_path().unwrap_or(editor.scene.blueprint().input());
        let (stem, folder) = (
            known.file_stem().unwrap_or_default().display(),
            path::absolute(known).unwrap_or_default(),
        );
        let chooser = FileDialog::new()
            .initial_directory(folder.with_file_name(""))
            .anchor(Align2::CENTER_CENTER, [0.0; 2]);
        let is_opening = matches!(question, Question::Open | Question::Model | Question::Image(_));
        let (mut chooser, then): (FileDialog, Then) = match question {
            Question::Unsaved(departure) => return self.open = Some(Dialog::Unsaved(departure)),
            Question::New => return self.open = Some(Dialog::New(Box::default())),
            Question::Open => (
                chooser.title("Open a world, a scene or a height file"),
                Box::new(|it| Action::Leave(Departure::Open(it))),
            ),
            Question::Model => {
                (chooser.title("Choose a .glb or .gltf model"), Box::new(Action::UseModel))
            }
            Question::Image(purpose) => {
                let title = if matches!(purpose, Use::Stamp) {
                    "Choose a height file"
                } else {
                    "Choose an image"
                };
                (chooser.title(title), Box::new(move |it| Action::UseImage(purpose, it)))
            }
            Question::Save => (
                chooser.title("Save as a world").default_file_name(&format!("{stem}.tarn")),
                Box::new(Action::SaveAs),
            ),
            Question::Export(job, ending) => {
                let title = if matches!(job, Job::Level(_)) {
                    "Name a folder for the level"
                } else {
                    "Export"
                };
                let chooser = chooser.title(title).default_file_name(&format!("{stem}{ending}"));
                (chooser, Box::new(move |path| Action::Export(job.clone(), path)))
            }
        };
        if is_opening {
            chooser.pick_file()
        } else {
            chooser.save_file()
        }
        self.open = Some(Dialog::File { chooser: Box::new(chooser), then });
    }

    pub fn show(&mut self, context: &Context, desk: &mut UiContext<'_>) {
        if self.open.is_none() {
            self.open = desk.editor.age_of_recoverable_work().map(Dialog::Recovery);
        }
        let is_answered = match &mut self.open {
            None => false,
            Some(Dialog::File { chooser, then }) => {
                chooser.update(context);
                desk.actions.extend(chooser.take_picked().map(then));
                *chooser.state() != DialogState::Open
            }
            Some(Dialog::New(land)) => match land.show(context) {
                Some(Wish::Go(departure)) => {
                    desk.actions.push(Action::Leave(departure));
                    true
                }
                Some(Wish::Open) => {
                    desk.actions.push(Action::AskToOpen);
                    true
                }
                Some(Wish::Cancel) => true,
                None => false,
            },
            Some(Dialog::Unsaved(departure)) => {
                let answer =
                    choose(context, "Save your changes first?", ["Save", "Discard", "Cancel"]);
                desk.actions.extend(match answer {
                    Some(Answer::Yes) => Some(Action::SaveAndLeave(departure.clone())),
                    Some(Answer::No) => Some(Action::LeaveAnyway(departure.clone())),
                    _ => None,
                });
                answer.is_some()
            }
            Some(Dialog::Recovery(age)) => {
                let question = &format!(
                    "Tarnfall stopped {} ago with unsaved work on this landscape.",
                    HumanDuration(*age)
                );
                let answer = choose(context, question, ["Recover it", "Discard", "Not now"]);
                match &answer {
                    Some(Answer::Yes) => desk.editor.recover(),
                    Some(answer) => desk.editor.decline_recovery(matches!(answer, Answer::No)),
                    None => {}
                }
                answer.is_some()
            }
        };
        if is_answered {
            self.open = None;
            context.request_repaint();
        }
    }
}

/// Enter is the first answer and Esc the last.
fn choose(context: &Context, question: &str, labels: [&str; 3]) -> Option<Answer> {
    let is_pressed = |key: Key| context.input(|input| input.key_pressed(key));
    let clicked = Modal::new(egui::Id::new(question)).show(context, |ui| {
        ui.label(question);
        ui.add_space(6.0);
        ui.horizontal(|ui| labels.map(|label| ui.button(label).clicked())).inner
    });
    match clicked.inner {
        [_, true, _] => Some(Answer::No),
        [yes, ..] if yes || is_pressed(Key::Enter) => Some(Answer::Yes),
        [.., neither] => (neither || is_pressed(Key::Escape)).then_some(Answer::Neither),
    }
}
