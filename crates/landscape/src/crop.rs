//! What farmland bears, and how that looks through the year.

use glam::{Vec3, vec3};

use crate::Season;

/// What a [`Parcel`](crate::Parcel) bears.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Crop {
    /// Green in spring, gold in summer, and stubble after that.
    Wheat,
    /// Yellow in spring.
    Rapeseed,
    /// Grass, which stays wild.
    Pasture,
    /// Bare furrows.
    Ploughed,
}

impl Crop {
    /// Its albedo from afar, in linear RGB.
    pub fn color(self, season: Season) -> Vec3 {
        match (self, season) {
            (Self::Wheat, Season::Spring) => vec3(0.075, 0.16, 0.035),
            (Self::Wheat, Season::Summer) => vec3(0.36, 0.26, 0.085),
            (Self::Wheat, Season::Autumn) => vec3(0.33, 0.25, 0.115),
            (Self::Rapeseed, Season::Spring) => vec3(0.5, 0.44, 0.02),
            (Self::Rapeseed, Season::Summer) => vec3(0.2, 0.21, 0.06),
            (Self::Rapeseed, Season::Autumn) => vec3(0.085, 0.115, 0.045),
            (Self::Wheat | Self::Rapeseed, Season::Winter) => vec3(0.13, 0.115, 0.06),
            (Self::Pasture, Season::Spring | Season::Summer) => vec3(0.1, 0.165, 0.04),
            (Self::Pasture, _) => vec3(0.125, 0.15, 0.045),
            (Self::Ploughed, _) => vec3(0.125, 0.082, 0.05),
        }
    }

    /// How high it stands, where ripe wheat is 1. `None` if it has no stalks to draw.
    pub(crate) fn height(self, season: Season) -> Option<f32> {
        match (self, season) {
            (Self::Wheat, Season::Spring) => Some(0.55),
            (Self::Wheat, Season::Summer) | (Self::Rapeseed, Season::Spring | Season::Summer) => {
                Some(1.0)
            }
            (Self::Wheat | Self::Rapeseed, Season::Autumn) => Some(0.4),
            _ => None,
        }
    }
}
