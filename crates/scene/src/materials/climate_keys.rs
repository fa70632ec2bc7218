use tarnfall_landscape::{ClimateKind, CoverClass, Season};

use super::layers::MaskKeys;
use crate::schema::macros::{choices, keys};
use crate::schema::values::FileName;

keys! {
    /// What grows and lies on natural ground. Land that says where it is has the climate of its place.
    #[serde(default)]
    pub struct ClimateKeys {
        /// It gives the ground, rock, water, haze and plants.
        #[key(fitted = "that of the place, if it has one")]
        pub kind: Option<ClimateKindKey>,
        /// In the tropics, winter is the dry season.
        #[key(fitted = "by `sun.date`, or `summer`")]
        pub season: Option<SeasonKey>,
        /// Whether ice fills the valleys near the snow line. With a `glacier` step it keeps to that one's paths.
        #[key(fitted = "`true` with a place or a `kind`")]
        pub glaciers: Option<bool>,
        /// A raster of the classes of ESA WorldCover, NLCD or CORINE, which overrules the guess.
        pub land_cover: Option<FileName>,
        /// Areas whose cover is known, such as a glacier's outline. They overrule both.
        pub cover: Vec<CoverKeys>,
    }
}

keys! {
    /// Ground whose cover is known. A scene may have 8.
    pub struct CoverKeys {
        /// What it is.
        #[key(required = true)]
        pub class: CoverClassKey,
        /// Where it is.
        #[key(except = &["layer", "painted"])]
        pub mask as "$mask": MaskKeys,
    }
}

choices! {
    pub enum ClimateKindKey as ClimateKind {
        Temperate = "temperate",
        Alpine = "alpine",
        Boreal = "boreal",
        Tundra = "tundra",
        Polar = "polar",
        Mediterranean = "mediterranean",
        Steppe = "steppe",
        Desert = "desert",
        Savanna = "savanna",
        Tropical = "tropical",
    }
}
choices!(pub enum SeasonKey as Season { Spring = "spring", Summer = "summer", Autumn = "autumn", Winter = "winter", });
choices! {
    #[derive(Default)]
    pub enum CoverClassKey as CoverClass {
        #[default]
        Forest = "forest",
        Scrub = "scrub",
        Grass = "grass",
        Wetland = "wetland",
        Fields = "fields",
        Built = "built",
        Bare = "bare",
        Ice = "ice",
        Water = "water",
    }
}
