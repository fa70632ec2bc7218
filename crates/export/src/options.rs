use std::path::PathBuf;

use tarnfall_formats::Quantisation;
use tarnfall_terrain::Grid;

use crate::Result;
use tarnfall_scene::Problem;
use tarnfall_scene::choices;

/// How to export.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
#[non_exhaustive]
pub struct ExportOptions {
    /// For formats that are meshes.
    pub mesh: MeshOptions,
    /// Writes this in place of the ground, with a pixel for each sample.
    pub map: Option<MapKind>,
    /// For formats of 16 bits; by default the ground's own.
    pub height_range: Option<HeightRange>,
    /// Replaces even a world that was edited, or pages that are not this export's own.
    pub force: bool,
}

/// The metres at stored 0 and 65535. Tiles that are exported one by one with the same range meet.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct HeightRange(Quantisation);

impl HeightRange {
    /// `None` unless `least` is under `most`, and both are within a billion metres.
    pub fn new(least: f64, most: f64) -> Option<Self> {
        (-1e9 <= least && least < most && most <= 1e9)
            .then(|| Self(Quantisation::spanning(least, most)))
    }

    /// Fails unless it holds ground from `lowest` to `highest`.
    pub(crate) fn holding(self, lowest: f64, highest: f64) -> Result<Quantisation> {
        let (least, most, slack) = (self.0.offset, self.0.top(), self.0.scale);
        (least - slack <= lowest && highest <= most + slack).then_some(self.0).ok_or_else(|| {
            Problem::Unsuited(format!(
                "the ground runs from {} to {} m, so --height-range {least},{} would cut it off",
                lowest as f32, highest as f32, most as f32
            ))
        })
    }
}

/// With no limit, a mesh is the full grid.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
#[non_exhaustive]
pub struct MeshOptions {
    /// Metres that any sample may be off.
    pub max_error: Option<f64>,
    /// Walls and floor included. It wins over `max_error`.
    pub max_triangles: Option<u32>,
    /// Adds walls and a floor, watertight for printing.
    pub solid: bool,
    /// Makes it one solid in millimetres, this long on its longer side, from 1 to 100,000. With no
    /// other limit, it is then fitted as closely as a printer can tell.
    pub print_width: Option<f64>,
    /// Millimetres of a print under its lowest ground, from 0.1 to 1,000; 3 by default.
    pub print_base: Option<f64>,
}

choices! {
    /// A map that is derived from the ground.
    pub enum MapKind {
        /// Unit normals in world axes.
        Normal = "normal",
        /// The share of the sun that arrives.
        Light = "light",
        /// Shaded relief, lit from the north-west unless the keys place the sun.
        Hillshade = "hillshade",
        /// The same from four directions.
        Multidirectional = "multidirectional",
        /// The share of the sky that is open.
        Occlusion = "occlusion",
        /// All the light that falls on the ground, in colour: the sun's, the sky's and what bounces.
        Irradiance = "irradiance",
        /// The material's colour from afar.
        Composite = "composite",
        /// Square metres that drain through each sample.
        Flow = "flow",
        /// Metres of sediment that erosion laid.
        Sediment = "sediment",
        /// Metres of rubble that erosion left below cliffs.
        Scree = "scree",
        /// Metres of ice that a glacier had.
        Ice = "ice",
        /// From 0 to 1: how hard the bed of rock at the surface is.
        Hardness = "hardness",
        /// 1 where the ground is seen from the place that `[viewshed]` names, and 0 elsewhere.
        Viewshed = "viewshed",
    }
}

/// What an export wrote.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Exported {
    /// A grid of heights.
    Heights {
        /// Where its samples stand.
        grid: Grid,
        /// How to restore metres, if it has 16 bits.
        quantisation: Option<Quantisation>,
    },
    /// A mesh.
    Mesh {
        /// How many it has.
        triangles: usize,
        /// The most that any sample is off, in metres.
        error: f64,
    },
    /// A solid for printing.
    Print {
        /// How many it has.
        triangles: usize,
        /// Its width, depth and height, in millimetres.
        size: [f32; 3],
    },
    /// Ogre pages. Several have names of their own.
    Pages(Vec<PathBuf>),
    /// A derived map.
    Map,
    /// A list of this many plants, rocks and objects.
    Instances(usize),
    /// A world.
    World,
    /// A scene file.
    Scene,
}
