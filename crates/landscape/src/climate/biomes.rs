//! What each kind of climate looks like.

use glam::{Vec3, vec3};
use tarnfall_terrain::LocalClimate;

use crate::Species::{self, *};

/// A kind of climate.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum ClimateKind {
    /// Mixed woods and meadows.
    #[default]
    Temperate,
    /// Spruce under turf, scree and ice.
    Alpine,
    /// Dark forest, birches and bogs.
    Boreal,
    /// Moss, lichen and stones.
    Tundra,
    /// Ice, and bare rock.
    Polar,
    /// Scrub and pines, with golden summers.
    Mediterranean,
    /// Dry grass and sage.
    Steppe,
    /// Sand, red rock and cacti.
    Desert,
    /// Tall grass and acacias on red earth.
    Savanna,
    /// Rain forest to the ridges.
    Tropical,
}

/// The look of a [`ClimateKind`]. Colours are mean albedos in summer, in linear RGB.
#[derive(Debug, PartialEq)]
#[non_exhaustive]
pub struct Biome {
    /// Its moisture and its soil, on land that has no place.
    pub usual: LocalClimate,
    /// Its tree line and its snow line there, as shares of the relief; `None` fits them to the slopes.
    pub lines: Option<[f64; 2]>,
    /// The share down to which snow lies in winter there.
    pub winter_line: f64,
    /// Above the trees.
    pub turf: Vec3,
    /// Of dry grass.
    pub straw: Vec3,
    /// Of green grass.
    pub grass: Vec3,
    /// Of woods from above.
    pub forest: Vec3,
    /// Multiplies the colour of grey rock.
    pub rock: Vec3,
    /// Of a bottomless lake.
    pub water: Vec3,
    /// Of its air; see [`Atmosphere`](crate::Atmosphere).
    pub turbidity: f32,
    /// The share of ground that could bear forest and does not.
    pub clearings: f32,
    /// The share of grassland that is under single trees.
    pub lone_trees: f32,
    /// The moisture that its grass lacks in summer. If it is negative, the winter is the dry season.
    pub summer_drought: f32,
    /// Its plants besides grass. A tree's number weighs it against the other trees, and any other
    /// multiplies its density.
    pub plants: &'static [(Species, f32)],
}

impl ClimateKind {
    /// Each of them.
    pub const ALL: [Self; 10] = [
        Self::Temperate,
        Self::Alpine,
        Self::Boreal,
        Self::Tundra,
        Self::Polar,
        Self::Mediterranean,
        Self::Steppe,
        Self::Desert,
        Self::Savanna,
        Self::Tropical,
    ];

    /// What it looks like.
    pub fn biome(self) -> &'static Biome {
        match self {
            Self::Temperate => &TEMPERATE,
            Self::Alpine => &ALPINE,
            Self::Boreal => &BOREAL,
            Self::Tundra => &TUNDRA,
            Self::Polar => &POLAR,
            Self::Mediterranean => &MEDITERRANEAN,
            Self::Steppe => &STEPPE,
            Self::Desert => &DESERT,
            Self::Savanna => &SAVANNA,
            Self::Tropical => &TROPICAL,
        }
    }
}

const fn soil(moisture: f32, redness: f32, paleness: f32) -> LocalClimate {
    LocalClimate { moisture, redness, paleness, ..LocalClimate::TEMPERATE }
}

const TEMPERATE: Biome = Biome {
    usual: soil(0.78, 0.2, 0.5),
    lines: None,
    winter_line: -0.3,
    turf: vec3(0.125, 0.128, 0.06),
    straw: vec3(0.2, 0.18, 0.08),
    grass: vec3(0.088, 0.135, 0.045),
    forest: vec3(0.03, 0.064, 0.026),
    rock: vec3(1.05, 1.03, 1.0),
    water: vec3(0.004, 0.022, 0.034),
    turbidity: 1.5,
    clearings: 0.36,
    lone_trees: 0.006,
    summer_drought: 0.0,
    plants: &[
        (Conifer, 1.0),
        (Broadleaf, 1.0),
        (Birch, 0.25),
        (Shrub, 1.0),
        (Fern, 1.0),
        (Reed, 1.0),
    ],
};

const ALPINE: Biome = Biome {
    usual: soil(0.72, 0.1, 0.45),
    lines: Some([0.3, 0.68]),
    winter_line: -0.3,
    turf: vec3(0.13, 0.125, 0.065),
    straw: vec3(0.19, 0.17, 0.085),
    grass: vec3(0.085, 0.125, 0.045),
    forest: vec3(0.022, 0.048, 0.026),
    rock: vec3(1.0, 1.0, 1.02),
    water: vec3(0.012, 0.085, 0.09),
    turbidity: 1.1,
    clearings: 0.3,
    lone_trees: 0.004,
    summer_drought: 0.0,
    plants: &[(Conifer, 1.0), (Pine, 0.25), (Snag, 0.04), (Shrub, 0.7)],
};

const BOREAL: Biome = Biome {
    usual: soil(0.76, 0.1, 0.35),
    lines: Some([0.55, 1.05]),
    winter_line: -0.4,
    turf: vec3(0.12, 0.115, 0.07),
    straw: vec3(0.17, 0.15, 0.075),
    grass: vec3(0.085, 0.105, 0.042),
    forest: vec3(0.02, 0.042, 0.024),
    rock: vec3(0.92, 0.92, 0.95),
    water: vec3(0.008, 0.012, 0.012),
    turbidity: 1.3,
    clearings: 0.15,
    lone_trees: 0.02,
    summer_drought: 0.0,
    plants: &[
        (Conifer, 1.0),
        (Pine, 0.35),
        (Birch, 0.45),
        (Snag, 0.05),
        (Shrub, 0.5),
        (Fern, 0.6),
        (Reed, 0.6),
    ],
};

const TUNDRA: Biome = Biome {
    usual: soil(0.58, 0.1, 0.25),
    lines: Some([-0.12, 0.72]),
    winter_line: -0.6,
    turf: vec3(0.115, 0.1, 0.052),
    straw: vec3(0.17, 0.14, 0.075),
    grass: vec3(0.1, 0.11, 0.045),
    forest: vec3(0.05, 0.065, 0.03),
    rock: vec3(0.8, 0.8, 0.82),
    water: vec3(0.006, 0.02, 0.03),
    turbidity: 1.1,
    clearings: 0.5,
    lone_trees: 0.0,
    summer_drought: 0.0,
    plants: &[(Birch, 0.5), (Shrub, 0.6)],
};

const POLAR: Biome = Biome {
    usual: soil(0.5, 0.1, 0.2),
    lines: Some([-1.2, -0.25]),
    winter_line: -1.5,
    turf: vec3(0.09, 0.085, 0.075),
    straw: vec3(0.13, 0.12, 0.09),
    grass: vec3(0.1, 0.105, 0.06),
    forest: vec3(0.04, 0.055, 0.035),
    rock: vec3(0.62, 0.62, 0.66),
    water: vec3(0.003, 0.018, 0.04),
    turbidity: 1.0,
    clearings: 0.5,
    lone_trees: 0.0,
    summer_drought: 0.0,
    plants: &[(Conifer, 0.3)],
};

const MEDITERRANEAN: Biome = Biome {
    usual: soil(0.5, 0.35, 0.6),
    lines: Some([1.4, 2.2]),
    winter_line: 0.85,
    turf: vec3(0.2, 0.17, 0.1),
    straw: vec3(0.3, 0.22, 0.1),
    grass: vec3(0.1, 0.135, 0.045),
    forest: vec3(0.045, 0.06, 0.028),
    rock: vec3(1.7, 1.55, 1.3),
    water: vec3(0.003, 0.04, 0.075),
    turbidity: 1.9,
    clearings: 0.15,
    lone_trees: 0.035,
    summer_drought: 0.22,
    plants: &[(Pine, 1.0), (Broadleaf, 0.5), (Shrub, 2.0), (Sage, 0.4)],
};

const STEPPE: Biome = Biome {
    usual: soil(0.36, 0.3, 0.6),
    lines: Some([1.2, 1.9]),
    winter_line: 0.1,
    turf: vec3(0.19, 0.165, 0.1),
    straw: vec3(0.25, 0.21, 0.11),
    grass: vec3(0.125, 0.135, 0.06),
    forest: vec3(0.04, 0.055, 0.03),
    rock: vec3(1.45, 1.28, 1.08),
    water: vec3(0.012, 0.04, 0.04),
    turbidity: 1.4,
    clearings: 0.15,
    lone_trees: 0.003,
    summer_drought: 0.05,
    plants: &[(Pine, 1.0), (Snag, 0.05), (Sage, 1.0), (Reed, 0.6)],
};

const DESERT: Biome = Biome {
    usual: soil(0.08, 0.62, 0.72),
    lines: Some([2.0, 3.0]),
    winter_line: 1.6,
    turf: vec3(0.24, 0.18, 0.11),
    straw: vec3(0.27, 0.21, 0.115),
    grass: vec3(0.15, 0.15, 0.07),
    forest: vec3(0.05, 0.06, 0.032),
    rock: vec3(1.6, 1.3, 1.02),
    water: vec3(0.02, 0.055, 0.045),
    turbidity: 2.2,
    clearings: 0.15,
    lone_trees: 0.002,
    summer_drought: 0.0,
    plants: &[(Pine, 0.6), (Snag, 0.15), (Sage, 0.5), (Cactus, 1.0), (Reed, 0.4)],
};

const SAVANNA: Biome = Biome {
    usual: soil(0.43, 0.7, 0.5),
    lines: Some([2.0, 3.0]),
    winter_line: 2.5,
    turf: vec3(0.2, 0.16, 0.08),
    straw: vec3(0.29, 0.21, 0.08),
    grass: vec3(0.13, 0.155, 0.045),
    forest: vec3(0.045, 0.072, 0.025),
    rock: vec3(1.4, 1.1, 0.88),
    water: vec3(0.04, 0.04, 0.018),
    turbidity: 2.8,
    clearings: 0.2,
    lone_trees: 0.03,
    summer_drought: -0.16,
    plants: &[(Acacia, 1.0), (Snag, 0.04), (Shrub, 0.6), (Reed, 0.8)],
};

const TROPICAL: Biome = Biome {
    usual: soil(0.96, 0.6, 0.4),
    lines: Some([1.8, 2.8]),
    winter_line: 2.5,
    turf: vec3(0.11, 0.125, 0.05),
    straw: vec3(0.17, 0.17, 0.06),
    grass: vec3(0.07, 0.145, 0.03),
    forest: vec3(0.018, 0.06, 0.016),
    rock: vec3(0.8, 0.8, 0.72),
    water: vec3(0.012, 0.05, 0.035),
    turbidity: 3.2,
    clearings: 0.0,
    lone_trees: 0.05,
    summer_drought: -0.05,
    plants: &[(Broadleaf, 1.0), (Palm, 0.6), (Shrub, 1.5), (Fern, 2.0), (Reed, 1.0)],
};
