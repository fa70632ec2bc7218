use std::ops::ControlFlow;

use tarnfall_formats::{Crop, ReadOptions};

use super::warnings::Warning;
use crate::blueprint::Blueprint;
use crate::error::Result;
use crate::report::{Reporter, Stage};
use crate::schema::values::List;
use crate::shapes::Extent;
use crate::terrain_keys::{CropKey, NoData, TerrainKeys};

/// What ground is being made from, and for whom.
#[derive(Clone, Copy)]
pub struct BuildContext<'a> {
    pub blueprint: &'a Blueprint,
    pub reporter: &'a dyn Reporter,
    pub nodata: NoData,
}

impl<'a> BuildContext<'a> {
    pub fn to_draw(blueprint: &'a Blueprint, reporter: &'a dyn Reporter) -> Self {
        Self { blueprint, reporter, nodata: blueprint.draft.keys.terrain.ground.nodata }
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

    /// How its file is read.
    pub fn read_options(self) -> Result<ReadOptions> {
        let TerrainKeys { reading, scale, .. } = self.keys();
        let mut options = reading.options();
        options.cell_size = scale.cell();
        options.crop = match &reading.crop {
            None => None,
            Some(CropKey::Sides(List(sides))) => {
                let [west, south, east, north] = sides.map(f64::from);
                Some(Crop { west, south, east, north })
            }
            Some(CropKey::Round(name)) => {
                Some(Extent::of(&self.blueprint.origin.files.locate(name)?)?.with_margin())
            }
        };
        Ok(options)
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
