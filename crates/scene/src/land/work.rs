use std::ops::ControlFlow;

use super::warnings::Warning;
use crate::blueprint::Blueprint;
use crate::report::{Reporter, Stage};
use crate::terrain_keys::{NoData, TerrainKeys};

/// What ground is being made from, and for whom.
#[derive(Clone, Copy)]
pub struct BuildContext<'a> {
    pub blueprint: &'a Blueprint,
    pub reporter: &'a dyn Reporter,
    pub nodata: NoData,
    pub shows_backdrop: bool,
}

impl<'a> BuildContext<'a> {
    pub fn to_draw(blueprint: &'a Blueprint, reporter: &'a dyn Reporter) -> Self {
        Self {
            blueprint,
            reporter,
            nodata: blueprint.draft.keys.terrain.ground.nodata,
            shows_backdrop: true,
        }
    }

    /// No-data stays no-data, unless the user asked otherwise.
    pub fn to_export(blueprint: &'a Blueprint, reporter: &'a dyn Reporter) -> Self {
        let work = Self::to_draw(blueprint, reporter);
        Self {
            nodata: if work.nodata == NoData::Auto { NoData::Hole } else { work.nodata },
            ..work
        }
    }

    pub fn keys(self) -> &'a TerrainKeys {
        &self.blueprint.draft.keys.terrain
    }

    /// Whether its tiles come from a world or are computed, and so are never all in memory.
    pub fn is_paged(self) -> bool {
        let ground = &self.keys().ground;
        self.blueprint.source().is_none()
            && (self.blueprint.origin.stored.is_some() || ground.endless && ground.size.is_none())
    }

    /// Of the input as a whole.
    pub fn note(self, text: &str) {
        self.reporter.note(&format!("{}: {text}", self.blueprint.origin.name()));
    }

    pub fn warn(self, Warning { key, text }: &Warning) {
        self.reporter.warn(&format!("{}: {key}: {text}", self.blueprint.origin.name()));
    }

    /// `what` is why there is no file to read, such as "a world".
    pub fn note_unused_reading_keys(self, what: &str) {
        if self.keys().reading != Default::default() {
            self.note(&format!("it is {what}, so options for reading a file are not used"));
        }
    }

    pub fn shaping(self) -> impl FnMut(f32) -> ControlFlow<()> {
        move |share| self.reporter.progress(Stage::Shaping, share.into())
    }
}
