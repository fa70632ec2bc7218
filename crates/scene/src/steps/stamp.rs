use std::path::Path;
use std::sync::Arc;

use glam::DVec2;
use serde::{Deserialize, Serialize};
use tarnfall_formats::{ReadOptions, read_heights};
use tarnfall_terrain::{Grid, Heightfield, SharedStep, Stamp, StampBlend, Step, Surface};

use super::kind::{MakesStep, Role, Surroundings};
use crate::error::Result;
use crate::form::{Form, LandSize, Scale::*};
use crate::memory;
use crate::place::Place;
use crate::schema::macros::{apply_keys, choices};
use crate::schema::values::{Amount, FileName, Number, Positive};

/// As shares of a stamp's width: its height if its file has no unit, and its fade.
const USUAL_HEIGHT: f64 = 0.15;
const USUAL_FADE: f64 = 0.15;

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct StampKeys {
    pub file: Option<FileName>,
    pub at: Place,
    pub size: Option<Positive>,
    pub rotation: Option<Number>,
    pub height: Option<Number>,
    pub base: Option<Number>,
    pub blend: Option<StampBlendKey>,
    pub fade: Option<Amount>,
}

choices!(pub enum StampBlendKey as StampBlend { Add = "add", Replace = "replace", Max = "max", Min = "min", });

/// A stamp's file, in its own units.
#[derive(Clone)]
struct Image {
    field: Arc<Heightfield>,
    lowest: f64,
    range: f64,
    metres_per_unit: Option<f64>,
}

impl Image {
    fn read(path: &Path) -> Result<Self> {
        let raster =
            memory::read_within(ReadOptions::default(), |it| read_heights(path, it, &|_| ()))?;
        let in_file = |error| tarnfall_formats::Problem::from(error).in_file(path);
        let grid = Grid::new(raster.columns, raster.rows, raster.cell_size().unwrap_or(DVec2::ONE))
            .map_err(in_file)?;
        let field = Heightfield::new(grid, raster.values).map_err(in_file)?;
        let range = field.statistics().map_err(in_file)?;
        let (lowest, range) = (range.min.into(), f64::from(range.max) - f64::from(range.min));
        Ok(Self { field: Arc::new(field), lowest, range, metres_per_unit: raster.metres_per_unit })
    }
}

impl MakesStep for StampKeys {
    fn steps(&self, around: &Surroundings<'_>) -> Result<Vec<SharedStep>> {
        let file = self
            .file
            .as_ref()
            .ok_or_else(|| around.places.refusal("file", "expected a height file"))?;
        let image = around.origin.remembered("stamp", file, (), Image::read)?;
        let mut stamp = Stamp::new(image.field.clone());
        let zoom = self.size.map_or(1.0, |size| size.0 / stamp.size.x);
        (stamp.centre, stamp.size) =
            (around.places.locate("at", self.at)?, image.field.grid().extent() * zoom);
        stamp.fade = USUAL_FADE * stamp.size.min_element();
        apply_keys!(self => stamp; rotation, blend, fade);
        let own =
            image.metres_per_unit.map_or(USUAL_HEIGHT * stamp.size.x, |it| it * image.range * zoom);
        let height = self.height.map_or(own, f64::from);
        // Added to the ground, it starts from that; otherwise it keeps any altitude that it has.
        let altitude = image
            .metres_per_unit
            .filter(|_| stamp.blend != StampBlend::Add)
            .map_or(0.0, |it| it * image.lowest);
        let base = self.base.map_or(altitude, f64::from);
        (stamp.scale, stamp.offset) = match image.range > 0.0 {
            true => (height / image.range, base - image.lowest * height / image.range),
            false => (0.0, base + height),
        };
        Ok(vec![stamp.shared()])
    }

    fn role(&self) -> Role {
        Role::Feature
    }

    fn edit(&mut self, form: &mut dyn Form, land: LandSize) {
        let (blend, size) = (
            self.blend.unwrap_or(StampBlendKey::Add),
            self.size.map_or(land.width / 4.0, f64::from),
        );
        self.blend = form.word(blend).or(self.blend);
        form.optional("size (m)", &mut self.size, size, Log(4.0 * land.cell..=land.width));
        form.optional(
            "height (m)",
            &mut self.height,
            USUAL_HEIGHT * size,
            Linear(-size / 2.0..=size / 2.0),
        );
        if blend != StampBlendKey::Add {
            form.optional("base (m)", &mut self.base, 0.0, land.heights());
        }
        form.optional("rotation (°)", &mut self.rotation, 0.0, Linear(0.0..=360.0));
        form.optional("fade (m)", &mut self.fade, USUAL_FADE * size, Linear(0.0..=size / 2.0));
    }
}
