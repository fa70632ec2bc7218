use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::UVec2;
use tarnfall_formats::{Georeference, OgreElement, OgreSampler};
use tarnfall_terrain::{BlendMap, Brushwork, Placement, Sheet};

/// All that a world holds besides its terrain and derived maps. It is cheap to clone.
#[derive(Debug, Clone, PartialEq, Default)]
#[non_exhaustive]
pub struct Contents {
    /// Where the terrain stands, and in which plane.
    pub placement: Placement,
    /// Where it lies on a map.
    pub georeference: Option<Georeference>,
    /// The text of its scene file.
    pub scene: Option<String>,
    /// The layer declaration: the textures that each layer has.
    pub samplers: Vec<OgreSampler>,
    /// And what their channels mean.
    pub elements: Vec<OgreElement>,
    /// From the lowest up.
    pub layers: Vec<Layer>,
    /// A tint over the whole terrain.
    pub color_map: Option<Arc<ColorMap>>,
    /// What brushes have done. The terrain already has the sculpts in it.
    pub brushwork: Brushwork,
    /// The [`Shaping::under`](tarnfall_terrain::Shaping::under) of the scene's last, local steps.
    pub under: Sheet<f32>,
    /// Heights in metres before any step, if they were read from a file and a step changes them all.
    pub source: Sheet<f32>,
    /// The rivers and ponds that steps found, as [`Fields::waters_to_numbers`](tarnfall_terrain::Fields::waters_to_numbers) gives them.
    pub waters: Option<Arc<[f64]>>,
    /// Which steps made its heights. In edition 0 rivers had even bends, and erosion knew nothing of lakes.
    pub edition: u32,
    /// The files that the scene refers to, by the names that it uses. A name may be any text, so
    /// do not use one as a path unchecked.
    pub attachments: BTreeMap<String, Arc<[u8]>>,
    /// Whether an editor has saved it, so that it holds work that its scene's files do not.
    pub is_edited: bool,
    /// The names of the parts that were left out because they are damaged. Tell the user. A save
    /// leaves them in the file for as long as they are named here.
    pub damaged: BTreeSet<String>,
}

/// One kind of ground.
#[derive(Debug, Clone, PartialEq, Default)]
#[non_exhaustive]
pub struct Layer {
    /// What the user calls it.
    pub name: String,
    /// Metres that one repeat of its textures covers.
    pub world_size: f64,
    /// One for each of [`Contents::samplers`].
    pub textures: Vec<LayerTexture>,
    /// Its painted weights.
    pub blend_map: Option<Arc<BlendMap>>,
}

/// An image file of a [`Layer`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LayerTexture {
    /// The file's name.
    pub name: String,
    /// The file as it was, if it was found.
    pub bytes: Option<Arc<[u8]>>,
}

/// An image stretched over the whole terrain.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ColorMap {
    /// Pixels in X and Z.
    pub size: UVec2,
    /// sRGB and alpha, row by row from the north.
    pub pixels: Vec<[u8; 4]>,
}
