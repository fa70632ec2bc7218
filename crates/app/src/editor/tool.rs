//! The tools, and the settings that each keeps for itself.

use std::sync::Arc;

use tarnfall_scene::keys::{ModelKey, SpeciesKey, StepKeys, StepKind};
use tarnfall_scene::schema::{LandSize, rounded};
use tarnfall_terrain::{BlendMap, Brush};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Tool {
    Look,
    /// Puts the eye over the ground that is clicked.
    Stand,
    /// Holds the handles of everything, and selects objects.
    Move,
    /// Paints where an `uplift` raises a range.
    Range,
    Stamp,
    Raise,
    Lower,
    Smooth,
    Flatten,
    Noise,
    Erode,
    Ramp,
    Carve,
    Hole,
    Mask,
    Lake,
    River,
    Road,
    Pad,
    Farm,
    Layer,
    Colour,
    Plant,
    Row,
    Object,
}

/// How a pad or a mask is drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outline {
    Circle,
    Polygon,
    Paint,
}

/// What more than one tool has. Each has its own copy.
#[derive(Clone)]
pub struct Settings {
    pub brush: Brush,
    /// The image that shapes the brush, if it is not round.
    pub tip: Option<Arc<BlendMap>>,
    pub outline: Outline,
    /// Metres across the edge of that.
    pub fade: f64,
    /// What is planted or placed.
    pub model: ModelKey,
}

impl Tool {
    /// In the groups of the toolbar.
    pub const GROUPS: [&[Self]; 5] = {
        use Tool::*;
        [
            &[Look, Stand, Move],
            &[Range, Stamp, Raise, Lower, Smooth, Flatten, Noise, Erode, Ramp, Carve, Hole, Mask],
            &[Lake, River],
            &[Road, Pad, Farm],
            &[Layer, Colour, Plant, Row, Object],
        ]
    };

    pub fn all() -> impl Iterator<Item = Self> {
        Self::GROUPS.into_iter().flatten().copied()
    }

    /// The one that has the handles of `step`, if it has any of its own.
    pub fn of(step: &StepKeys) -> Option<Self> {
        match step.kind {
            StepKind::River(_) => Some(Self::River),
            StepKind::Carve(_) => Some(Self::Carve),
            StepKind::Road(_) => Some(Self::Road),
            StepKind::Level(_) => Some(Self::Pad),
            StepKind::Stamp(_) => Some(Self::Stamp),
            StepKind::Uplift(_) => Some(Self::Range),
            StepKind::Hole(_) => Some(Self::Hole),
            _ => None,
        }
    }

    pub fn is_brush(self) -> bool {
        use Tool::*;
        matches!(
            self,
            Raise
                | Lower
                | Smooth
                | Flatten
                | Noise
                | Erode
                | Ramp
                | Range
                | Hole
                | Layer
                | Colour
                | Plant
        )
    }
}

impl Settings {
    /// Those that `tool` begins with on `land`.
    pub fn suiting(tool: Tool, land: LandSize) -> Self {
        let radius = (land.width / 14.0).clamp(2.0 * land.cell, 80.0 * land.cell);
        let mut brush = Brush::new(rounded(radius));
        match tool {
            Tool::Range => brush.radius *= 3.0,
            Tool::Flatten | Tool::Ramp => brush.strength = 1.0,
            // A hole lies wherever its paint is at all, so that must go on and off at a stroke.
            Tool::Hole => {
                (brush.radius, brush.strength, brush.falloff) = (rounded(4.0 * land.cell), 1.0, 0.0)
            }
            _ => {}
        }
        let species = match tool {
            Tool::Object => SpeciesKey::Cottage,
            Tool::Row => SpeciesKey::Shrub,
            _ => SpeciesKey::Conifer,
        };
        let (fade, model) = (rounded(2.0 * river_width(land)), ModelKey::Generated(species));
        Self { brush, tip: None, outline: Outline::Circle, fade, model }
    }
}

/// Metres across a river that suits `land`.
pub fn river_width(land: LandSize) -> f64 {
    rounded((land.width / 140.0).clamp(3.0 * land.cell, 12.0 * land.cell))
}
