//! The tools, and which steps each one holds.

use tarnfall_scene::keys::{StepKeys, StepKind};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tool {
    Look,
    Raise,
    Lower,
    Smooth,
    Flatten,
    Noise,
    Erode,
    Ramp,
    /// Paints where an `uplift` raises a range.
    Range,
    Layer,
    Colour,
    River,
    Carve,
    Plant,
    Object,
    Lake,
    Road,
    Pad,
    Stamp,
    Mask,
    /// Holds the handles of all steps, masks and lakes.
    Move,
}

/// How a pad or a mask is drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outline {
    Circle,
    Polygon,
    Paint,
}

impl Tool {
    /// The one that has the handles of `step`, if it has any of its own.
    pub fn of(step: &StepKeys) -> Option<Self> {
        match step.kind {
            StepKind::River(_) => Some(Self::River),
            StepKind::Carve(_) => Some(Self::Carve),
            StepKind::Road(_) => Some(Self::Road),
            StepKind::Level(_) => Some(Self::Pad),
            StepKind::Stamp(_) => Some(Self::Stamp),
            StepKind::Uplift(_) => Some(Self::Range),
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
                | Layer
                | Colour
                | Plant
        )
    }
}
