//! The settings that belong to one tool alone.

use tarnfall_scene::keys::stamp::{StampKeys, StampShape};
use tarnfall_scene::keys::{
    Amount, FarmlandKeys, Positive, RowKeys, ScatterKeys, StepKind, river::RiverKeys,
    road::RoadKeys,
};
use tarnfall_scene::schema::rounded;
use tarnfall_scene::{Draft, Scene};

use super::sketch::Shape;
use super::tool::river_width;
use super::{Selection, Settings, Tool};

/// Lengths are in metres. Keys are those of the next thing that is drawn.
pub struct Presets {
    pub layer: String,
    /// sRGB.
    pub color: [u8; 3],
    /// Without a height, Flatten takes the one where its stroke begins.
    pub flatten_to: Option<f64>,
    pub carve_radius: f64,
    pub carve_depth: f64,
    /// Of the eye over the ground that Stand is clicked on.
    pub eye_height: f64,
    /// Between the two rows of an avenue; 0 for one row.
    pub row_width: f64,
    pub stamp: StampKeys,
    pub river: RiverKeys,
    pub road: RoadKeys,
    pub farmland: FarmlandKeys,
}

impl Presets {
    pub fn suiting(scene: &Scene) -> Self {
        let (land, layers) = (scene.land_size(), scene.landscape().material.layers());
        let last_layer = layers.and_then(|layers| layers.layers.last());
        let width = river_width(land);
        Self {
            layer: last_layer.map(|layer| layer.cover.name.clone()).unwrap_or_default(),
            color: [196, 120, 60],
            flatten_to: None,
            carve_radius: 3.0 * width,
            carve_depth: width,
            eye_height: tarnfall_scene::Stance::EYE_HEIGHT,
            row_width: 0.0,
            stamp: StampKeys { shape: Some(StampShape::Mountain), ..StampKeys::default() },
            river: RiverKeys::wild(width),
            road: RoadKeys {
                width: Some(Positive::nearest(rounded(land.cell.clamp(4.5, 8.0)))),
                max_grade: Some(Amount::nearest(0.15)),
                ..RoadKeys::default()
            },
            farmland: FarmlandKeys::default(),
        }
    }

    /// Takes on all of `selection` but its shape.
    pub(super) fn adopt(&mut self, selection: &Selection, draft: &Draft) {
        let keys = &draft.keys;
        match *selection {
            Selection::Step(place) => match keys.terrain.steps[place].kind.clone() {
                StepKind::River(own) => {
                    self.river = RiverKeys { file: None, widths: Vec::new(), ..own }
                }
                StepKind::Road(own) => self.road = RoadKeys { file: None, ..own },
                _ => {}
            },
            Selection::Farmland(place) => {
                self.farmland = FarmlandKeys { file: None, ..keys.farmland[place].clone() }
            }
            _ => {}
        }
    }

    /// What `tool` sketches.
    pub(super) fn shape(&self, tool: Tool, settings: &Settings, scene: &Scene) -> Shape {
        match tool {
            Tool::River => Shape::River(self.river.clone()),
            Tool::Road => Shape::Road(self.road.clone(), scene.landscape().roads.clone()),
            Tool::Carve => Shape::Carve { radius: self.carve_radius, depth: self.carve_depth },
            Tool::Farm => Shape::Farmland(self.farmland.clone()),
            Tool::Row => {
                let width = (self.row_width > 0.0).then(|| Amount::nearest(self.row_width));
                let along = Some(RowKeys { width, ..RowKeys::default() });
                Shape::Row(Box::new(ScatterKeys {
                    along,
                    ..ScatterKeys::of(settings.model.clone())
                }))
            }
            _ => Shape::Polygon { fade: settings.fade },
        }
    }
}
