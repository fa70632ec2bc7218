//! Values that are shown on the ground to judge it by, and are no part of the scene.

use std::sync::Arc;

use glam::Vec3;
use tarnfall_cartography::LegendEntry;
use tarnfall_render::DataLayer;
use tarnfall_scene::Scene;
use tarnfall_scene::keys::{Choice, ClassesKey, DataKeys, DataKind, DataRampKey, Number, Share};
use tarnfall_terrain::Map;

use crate::editor::{Latest, Same};

/// Degrees. Unreal, Unity and Godot all begin with about this limit for a character.
pub const USUAL_WALKABLE: f64 = 45.0;

#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub enum GroundView {
    #[default]
    Nothing,
    /// Up to this slope, in degrees.
    Walkable(f64),
    Field(DataKind),
}

type Made = Result<(Arc<DataLayer>, LegendEntry), String>;
type Highlight = Arc<Map<u8>>;

/// The layer of a [`GroundView`], which follows the scene in the background.
#[derive(Default)]
pub struct GroundLayer {
    pub view: GroundView,
    made: Latest<(Same<Scene>, GroundView), Option<Made>>,
}

/// The mask of a step, which follows the scene in the background.
#[derive(Default)]
pub struct ShownMask {
    made: Latest<(Same<Scene>, usize), Option<Highlight>>,
}

impl GroundView {
    pub fn all() -> impl Iterator<Item = Self> {
        let fields = DataKind::ALL.iter().copied().map(Self::Field);
        [Self::Nothing, Self::Walkable(USUAL_WALKABLE)].into_iter().chain(fields)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Nothing => "nothing",
            Self::Walkable(_) => "walkable slopes",
            Self::Field(kind) => kind.name(),
        }
    }

    fn keys(self) -> Option<DataKeys> {
        let keys = |kind| DataKeys {
            kind: Some(kind),
            opacity: Some(Share::nearest(0.85)),
            ..DataKeys::default()
        };
        match self {
            Self::Nothing => None,
            Self::Field(kind) => Some(keys(kind)),
            Self::Walkable(limit) => {
                let colors = [Vec3::new(0.1, 0.45, 0.5), Vec3::new(0.9, 0.2, 0.03)];
                Some(DataKeys {
                    classes: Some(ClassesKey::Breaks(vec![Number::nearest(limit)])),
                    ramp: Some(DataRampKey::Even(colors.map(Into::into).into())),
                    ..keys(DataKind::Slope)
                })
            }
        }
    }
}

impl GroundLayer {
    /// Says whether there is something new to draw.
    pub fn follow(&mut self, scene: &Arc<Scene>) -> bool {
        if self.view == GroundView::Nothing {
            return std::mem::take(&mut self.made).value().is_some();
        }
        self.made.follow((Same(scene.clone()), self.view), |(scene, view)| {
            Some(scene.0.data_layer(view.keys()?).map_err(|error| error.to_string()))
        })
    }

    /// With its legend, or why it cannot be made.
    pub fn made(&self) -> Option<&Made> {
        self.made.value()?.as_ref()
    }

    pub fn is_working(&self) -> bool {
        self.made.is_working()
    }
}

impl ShownMask {
    /// `step` is a place in the scene's steps. Says whether there is something new to draw.
    pub fn follow(&mut self, scene: &Arc<Scene>, step: Option<usize>) -> bool {
        let Some(step) = step else { return std::mem::take(&mut self.made).value().is_some() };
        self.made.follow((Same(scene.clone()), step), |(scene, step)| {
            scene.0.mask_of(*step).map(Arc::new)
        })
    }

    pub fn made(&self) -> Option<Highlight> {
        self.made.value()?.clone()
    }

    pub fn is_working(&self) -> bool {
        self.made.is_working()
    }
}
