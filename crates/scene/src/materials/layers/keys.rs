use serde::{Deserialize, Serialize};
use tarnfall_landscape::{GroundKind, Layer, LayerTexture, Tint};
use tarnfall_terrain::{Band, Mixing};

use super::mask::{CircleKeys, LineKeys, MaskKeys, PolygonKeys};
use crate::schema::macros::choices;
use crate::schema::values::{Amount, Choice, Elevation, FileName, Number, Positive, Rgb, Share};

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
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
    pub color_map: Option<FileName>,
    pub tint: Option<TintKey>,
    pub tint_strength: Option<Share>,
    pub shader: Option<FileName>,
    pub values: Vec<Number>,
}

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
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
    pub circle: Option<CircleKeys>,
    pub polygon: Option<PolygonKeys>,
    pub line: Option<LineKeys>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub any: Vec<MaskKeys>,
    pub invert: Option<bool>,
}

choices!(pub enum MixingKey as Mixing { Over = "over", Sum = "sum", });
choices!(pub enum TintKey as Tint { Multiply = "multiply", Match = "match", });
choices!(
    pub enum ErosionMapKey {
        Flow = "flow",
        Sediment = "sediment",
        Scree = "scree",
    }
);
choices! {
    pub enum GroundKey as GroundKind {
        Grass = "grass",
        Forest = "forest",
        Rock = "rock",
        Scree = "scree",
        Sand = "sand",
        Snow = "snow",
        Litter = "litter",
    }
}

/// An image, and which of its channels feed an input.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "expected a file, or { file = \"FILE\", channels = \"rgb\" }"
)]
pub enum InputKeys {
    File(FileName),
    Channels { file: FileName, channels: Option<String> },
}

#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BandKeys {
    pub above: Option<Number>,
    pub below: Option<Number>,
    pub fade: Option<Amount>,
}

impl LayerKeys {
    /// Those of a natural `layer`.
    pub(crate) fn of(layer: &Layer) -> Self {
        let tidy = |value: f32| (f64::from(value) * 1e3).round() / 1e3;
        let end = |value: f32| value.is_finite().then(|| Number::nearest(tidy(value)));
        let band = |band: Band| {
            let fade = Some(Amount::nearest(tidy(band.fade)));
            (band != Band::ALL).then(|| BandKeys {
                above: end(band.from),
                below: end(band.to),
                fade,
            })
        };
        let cover = &layer.cover;
        Self {
            name: Some(cover.name.clone()),
            texture: GroundKey::ALL
                .iter()
                .copied()
                .find(|&it| layer.texture == LayerTexture::Generated(it.into())),
            color: Some(cover.color.into()),
            // A beach with no water lies below all ground.
            opacity: (cover.altitude.to == f32::NEG_INFINITY).then_some(Share(0.0)),
            altitude: band(cover.altitude),
            slope: band(cover.slope),
            curvature: band(cover.curvature),
            shelter: band(cover.shelter),
            ragged: Some(Amount::nearest(tidy(cover.ragged))),
            patchy: Some(Share::nearest(tidy(cover.patchy))),
            ..Self::default()
        }
    }
}
