use std::path::PathBuf;

use serde::Deserialize;

use super::{Amount, Elevation, Number, Positive, Rgb, Share};

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum MaterialKeys {
    Layers(Box<LayersKeys>),
    MacroDetail {
        #[serde(rename = "macro")]
        map: PathBuf,
        detail: PathBuf,
        repeats: Option<Positive>,
    },
    Height {
        ramp: Option<RampKeys>,
    },
    ColorMap {
        image: PathBuf,
        roughening: Option<Amount>,
    },
    Flat {
        color: Option<Rgb>,
    },
    Alpine(AlpineKeys),
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct AlpineKeys {
    pub tree_line: Option<Number>,
    pub snow_line: Option<Number>,
    pub cliff_angle: Option<Elevation>,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "expected \"grey\", \"atlas\", a list of colours, or a list of { height, color }"
)]
pub enum RampKeys {
    Named(RampName),
    Even(Vec<Rgb>),
    Stops(Vec<StopKeys>),
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RampName {
    #[serde(alias = "gray")]
    Grey,
    Atlas,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StopKeys {
    pub height: Number,
    pub color: Rgb,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct LayersKeys {
    pub layers: Vec<LayerKeys>,
    pub tree_line: Option<Number>,
    pub snow_line: Option<Number>,
    pub beach_line: Option<Number>,
    pub cliff_angle: Option<Elevation>,
    pub dryness: Option<Share>,
    pub mixing: Option<MixingKey>,
    pub seed: Option<u64>,
    pub breakup: Option<Share>,
    pub height_blend: Option<Share>,
    pub color_map: Option<PathBuf>,
    pub tint: Option<TintKey>,
    pub tint_strength: Option<Share>,
    pub shader: Option<PathBuf>,
    pub values: Vec<Number>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MixingKey {
    Over,
    Sum,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TintKey {
    Multiply,
    Match,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct LayerKeys {
    pub name: Option<String>,
    pub texture: Option<GroundKey>,
    pub albedo: Option<InputKeys>,
    pub specular: Option<InputKeys>,
    pub normal: Option<InputKeys>,
    pub height: Option<InputKeys>,
    pub green_is_down: bool,
    pub color: Option<Rgb>,
    pub size: Option<Positive>,
    pub gloss: Option<Share>,
    pub bumps: Option<Amount>,
    pub parallax: Option<Share>,
    pub crags: Option<Share>,
    pub shuffles: Option<bool>,
    pub blend: Option<InputKeys>,
    pub erosion: Option<ErosionMapKey>,
    pub opacity: Option<Share>,
    pub altitude: Option<BandKeys>,
    pub slope: Option<BandKeys>,
    pub curvature: Option<BandKeys>,
    pub shelter: Option<BandKeys>,
    pub ragged: Option<Amount>,
    pub patchy: Option<Share>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum GroundKey {
    Grass,
    Forest,
    Rock,
    Scree,
    Sand,
    Snow,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ErosionMapKey {
    Flow,
    Sediment,
    Scree,
}

/// An image, and which of its channels feed an input.
#[derive(Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "expected a file, or { file = \"FILE\", channels = \"rgb\" }"
)]
pub enum InputKeys {
    File(PathBuf),
    Channels {
        file: PathBuf,
        #[serde(alias = "channel")]
        channels: Option<String>,
    },
}

#[derive(Clone, Copy, Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct BandKeys {
    pub above: Option<Number>,
    pub below: Option<Number>,
    pub fade: Option<Amount>,
}

impl MaterialKeys {
    pub fn files(&mut self) -> Vec<&mut PathBuf> {
        match self {
            Self::Layers(keys) => {
                let inputs = keys.layers.iter_mut().flat_map(|it| {
                    [
                        &mut it.albedo,
                        &mut it.specular,
                        &mut it.normal,
                        &mut it.height,
                        &mut it.blend,
                    ]
                });
                let files = inputs
                    .flatten()
                    .map(|(InputKeys::File(file) | InputKeys::Channels { file, .. })| file);
                files.chain(&mut keys.color_map).chain(&mut keys.shader).collect()
            }
            Self::MacroDetail { map, detail, .. } => vec![map, detail],
            Self::ColorMap { image, .. } => vec![image],
            Self::Height { .. } | Self::Flat { .. } | Self::Alpine(_) => Vec::new(),
        }
    }
}
