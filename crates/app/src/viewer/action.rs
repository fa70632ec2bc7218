//! What a key, the mouse or the interface can ask for.

use std::path::PathBuf;

use glam::DVec2;
use tarnfall_render::Channel;

use super::ground_view::GroundView;
use crate::editor::{Job, Selection, Tool};

#[derive(Clone)]
pub enum Action {
    /// These two are in pixels.
    Turn(DVec2),
    Pan(DVec2),
    /// In notches, away from the user.
    Scroll(f64),
    /// With the tool in hand.
    Press,
    Drag,
    Release,
    Pick(Tool),
    /// By this factor.
    ResizeBrush(f64),
    FinishCurve,
    Escape,

    Select(Selection),
    SelectAllObjects,
    Duplicate,
    Delete,
    Undo,
    Redo,
    /// By its `kind`.
    AddStep(&'static str),
    /// One entry to the list of lights, orbs or fireflies.
    AddLights(&'static str),
    AddOutflow,
    /// Gives a key one of its words.
    Choose {
        key: &'static str,
        word: &'static str,
    },
    /// At an azimuth and an elevation, in degrees.
    PutSun([f64; 2]),
    ToggleVegetation,
    ToggleSea,

    AskForNew,
    /// Each of these asks for a file.
    AskForImage(Use),
    AskToOpen,
    AskToSave,
    AskForModel,
    /// With the ending of the name to suggest.
    AskToExport(Job, String),
    /// For the tools that plant and place.
    UseModel(PathBuf),
    UseImage(Use, PathBuf),
    Save,
    SaveAs(PathBuf),
    Export(Job, PathBuf),
    Screenshot,
    Leave(Departure),
    SaveAndLeave(Departure),
    /// Without saving.
    LeaveAnyway(Departure),

    CopyCamera,
    KeepCamera,
    /// The kept one at this place.
    GoToCamera(usize),
    ResetCamera,
    ToggleFilm,
    ToggleTop,
    ToggleOrbit,
    ToggleWalk,
    TogglePause,
    ToggleContours,
    ToggleWireframe,
    ToggleLodColors,
    NextReflection,
    Show(Channel),
    ShowOnGround(GroundView),

    Open(Page),
    /// [`Page::Export`], at its options for a film.
    OpenFilmExport,
    Search,
    TogglePanels,
    /// Multiplies the size of the interface.
    Zoom(f32),
}

/// What the inspector can show that is no part of the scene.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Page {
    Export,
    Help,
    Messages,
    Speed,
}

/// What an image or a height file is chosen for.
#[derive(Clone, Copy)]
pub enum Use {
    Brush,
    Stamp,
    /// The layer at this place.
    Texture(usize),
}

/// A way of leaving the scene, which unsaved work holds up.
#[derive(Clone)]
pub enum Departure {
    Quit,
    Open(PathBuf),
    /// A place that is downloaded into a folder, and then opened.
    Fetch {
        place: tarnfall_fetch::Place,
        options: tarnfall_fetch::FetchOptions,
        folder: PathBuf,
    },
    /// Level ground of so many samples a side, so many metres apart.
    New {
        samples: u32,
        spacing: f64,
    },
}
