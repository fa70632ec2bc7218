use tarnfall_landscape::{GroundKind, Layer, LayerTexture, Layers, Tint, Zones};
use tarnfall_terrain::{Band, ClimateRule, Mixing};

use super::mask::MaskKeys;
use crate::schema::LandSize;
use crate::schema::macros::{any_of, choices, keys};
use crate::schema::values::{Amount, Choice, Elevation, FileName, Number, Positive, Rgb, Share};

keys! {
    /// Up to 32 textured layers, placed by rules and blend maps. With no `layers` it is natural ground.
    #[serde(default)]
    #[sets(Layers, usually = Layers::new(Vec::new()))]
    pub struct LayersKeys {
        /// Where natural ground lies.
        pub zones as "$zones": ZoneKeys,
        /// From the lowest up. The first shows wherever no other does.
        pub layers: Vec<LayerKeys>,
        /// `over` paints each layer over those before it, as Ogre does. `sum` divides the shares by
        /// their sum, as for a splat map.
        pub mixing: Option<MixingKey> => mixing,
        /// Of `ragged` and `patchy`.
        pub seed: Option<u64> => seed,
        /// From even fades to interlocking patches.
        #[key(fitted = "0; 1 for natural ground")]
        pub breakup: Option<Share> => breakup,
        /// How far one layer's high texels show through the next.
        pub height_blend: Option<Share> => height_blend,
        /// An image that is draped over all layers.
        pub color_map: Option<FileName>,
        /// With `match` the ground is that image from afar, and the layers add only their detail.
        pub tint: Option<TintKey> => tint,
        /// How much of the image shows.
        pub tint_strength: Option<Share> => tint_strength,
        /// A compiled material of your own.
        pub shader: Option<FileName>,
        /// Up to 16 numbers for it.
        pub values: Vec<Number>,
    }
}

keys! {
    /// Where the zones of natural ground meet.
    #[serde(default)]
    #[sets(Zones)]
    pub struct ZoneKeys {
        /// Where the forest ends.
        #[key(unit = "m", slider = LandSize::heights, fitted = "by the climate, or by the relief")]
        pub tree_line: Option<Number> => tree_line,
        /// Where snow begins.
        #[key(unit = "m", slider = LandSize::heights, fitted = "by the climate, or by the relief")]
        pub snow_line: Option<Number> => snow_line,
        /// Up to which there is sand.
        #[key(unit = "m", slider = LandSize::heights, fitted = "just above any water")]
        pub beach_line: Option<Number> => beach_line,
        /// From which rock is bare.
        #[key(unit = "°", linear = [10.0, 80.0], fitted = "by the slopes")]
        pub cliff_angle: Option<Elevation> => cliff_angle,
        /// From lush to parched.
        #[key(fitted = "by the climate")]
        pub dryness: Option<Share> => dryness,
    }
}

keys! {
    /// One layer of the ground. Its share of a place is the product of the keys of a mask, which it has
    /// as its own.
    #[serde(default)]
    #[sets(Layer)]
    pub struct LayerKeys {
        /// What the editor calls it, and keeps its paint under.
        #[key(fitted = "`layer N`")]
        pub name: Option<String>,
        /// A generated one, in place of images.
        #[key(replaces = &["albedo", "specular", "normal", "height"])]
        pub texture: Option<GroundKey>,
        /// In sRGB, from the channels `rgb`. One channel makes it grey.
        #[key(replaces = &["texture"])]
        pub albedo: Option<InputKeys>,
        /// From the channel `r`.
        #[key(replaces = &["texture"])]
        pub specular: Option<InputKeys>,
        /// In tangent space with green up, from the channels `rg`.
        #[key(replaces = &["texture"])]
        pub normal: Option<InputKeys>,
        /// From the channel `r`.
        #[key(replaces = &["texture"])]
        pub height: Option<InputKeys>,
        /// Flips the normal map's green.
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        pub green_is_down: bool,
        /// The mean albedo, to which the texture is scaled. Alone it makes a plain layer.
        #[key(fitted = "the texture's mean")]
        pub color: Option<Rgb> => cover.color,
        /// Across one repeat.
        #[key(unit = "m", log = [0.1, 1000.0], fitted = "4 for images; a generated texture's own")]
        pub size: Option<Positive> => size,
        /// From matt to wet. It multiplies `specular`.
        #[key(fitted = "1 with `specular`, or 0; a generated texture's own")]
        pub gloss: Option<Share> => specular,
        /// Multiplies the normal map's tilt.
        #[key(unit = "×", default = 1, linear = [0.0, 4.0])]
        pub bumps: Option<Amount> => bumps,
        /// The height map's depth, as a share of `size`.
        #[key(default = 0.02, linear = [0.0, 0.2])]
        pub parallax: Option<Share> => parallax,
        /// Relief that is far larger than the texture.
        #[key(fitted = "0 for images; a generated texture's own")]
        pub crags: Option<Share> => crags,
        /// Shifts the repeats at random, so that no tiling shows.
        #[key(default = true)]
        pub shuffles: Option<bool> => shuffles,
        /// The radiance that it gives off, as lava does. With `crags` it shows through cracks. It lights nothing.
        pub glow: Option<Rgb> => glow,
        /// By the climate's: 0 is bare desert, forest closes at 0.55, and 1 is rain forest. Ground is moister higher
        /// up, in hollows and away from the sun. Its fade is 0.15.
        #[key(linear = [0.0, 1.0])]
        pub moisture: Option<BandKeys>,
        /// By the redness of the place's soil. Its fade is 0.15.
        #[key(linear = [0.0, 1.0])]
        pub redness: Option<BandKeys>,
        /// By its paleness, from ash to sand. Its fade is 0.15.
        #[key(linear = [0.0, 1.0])]
        pub paleness: Option<BandKeys>,
        /// Whether `altitude` is that at the terrain's centre, and rises and falls elsewhere with the tree line.
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        pub follows_tree_line: bool,
        /// Where it lies.
        #[key(except = &["layer", "painted"])]
        pub mask as "$mask": MaskKeys,
    }
}

choices!(pub enum MixingKey as Mixing { Over = "over", Sum = "sum", });
choices!(pub enum TintKey as Tint { Multiply = "multiply", Match = "match", });
choices!(
    pub enum ErosionMapKey {
        Flow = "flow",
        Sediment = "sediment",
        Scree = "scree",
        Ice = "ice",
        Hardness = "hardness",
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
        Soil = "soil",
        Playa = "playa",
        Ash = "ash",
        Bog = "bog",
        Ice = "ice",
        Fields = "fields",
        Built = "built",
    }
}

any_of! {
    /// An image, and which of its channels feed an input.
    pub enum InputKeys
    expecting "expected a file, or { file = \"FILE\", channels = \"rgb\" }" {
        /// With the usual channels.
        File(FileName),
        /// With others.
        Channels(ChannelKeys),
    }
}

keys! {
    /// A range of values. The share is a half at each limit, and runs from 0 to 1 across `fade`.
    #[derive(Copy)]
    #[serde(default)]
    pub struct BandKeys {
        /// The lower limit.
        pub above: Option<Number>,
        /// The upper limit.
        pub below: Option<Number>,
        /// In the same unit.
        #[key(fitted = "by the rule")]
        pub fade: Option<Amount>,
    }
}

keys! {
    /// Some channels of an image.
    pub struct ChannelKeys {
        /// The image.
        #[key(required = true)]
        pub file: FileName,
        /// Letters from `rgba`.
        #[key(fitted = "by the input")]
        pub channels: Option<String>,
    }
}

impl InputKeys {
    /// Its file, and the letters of its channels, which are `usual` unless it names any.
    pub(super) fn parts<'a>(&'a self, usual: &'a str) -> (&'a FileName, &'a str) {
        match self {
            Self::File(file) => (file, usual),
            Self::Channels(keys) => (&keys.file, keys.channels.as_deref().unwrap_or(usual)),
        }
    }
}

impl LayerKeys {
    pub(super) fn climate_rule(&self) -> ClimateRule {
        let band = |keys: Option<BandKeys>| {
            keys.map_or(Band::ALL, |keys| Band {
                from: keys.above.map_or(f32::NEG_INFINITY, f32::from),
                to: keys.below.map_or(f32::INFINITY, f32::from),
                fade: keys.fade.map_or(0.15, f32::from),
            })
        };
        let mut rule = ClimateRule::default();
        rule.follows_tree_line = self.follows_tree_line;
        [rule.moisture, rule.redness, rule.paleness] =
            [self.moisture, self.redness, self.paleness].map(band);
        rule
    }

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
            moisture: band(cover.climate.moisture),
            redness: band(cover.climate.redness),
            paleness: band(cover.climate.paleness),
            follows_tree_line: cover.climate.follows_tree_line,
            mask: MaskKeys {
                // A beach with no water lies below all ground.
                opacity: (cover.altitude.to == f32::NEG_INFINITY)
                    .then_some(Share(0.0))
                    .or((cover.opacity < 1.0).then(|| Share::nearest(tidy(cover.opacity)))),
                altitude: band(cover.altitude),
                slope: band(cover.slope),
                curvature: band(cover.curvature),
                shelter: band(cover.shelter),
                ragged: Some(Amount::nearest(tidy(cover.ragged))),
                patchy: Some(Share::nearest(tidy(cover.patchy))),
                ..MaskKeys::default()
            },
            ..Self::default()
        }
    }
}
