//! `[page]` and `[map]`: what surrounds a picture, and how a sheet map is drawn.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::str::FromStr;

use tarnfall_cartography::Units;
use tarnfall_landscape::Background;

use crate::paper::Paper;
use crate::schema::macros::{any_of, choices, keys};
use crate::schema::values::{Dpi, Positive, Rgb};
use crate::schema::{KeyType, ValueType};

const USUAL_DPI: u16 = 300;

keys! {
    /// What surrounds a picture or a map.
    #[serde(default)]
    pub struct PageKeys {
        /// Plain text, wrapped to the page.
        pub title: Option<String>,
        /// Under the title.
        pub subtitle: Option<String>,
        /// At the foot.
        pub credit: Option<String>,
        /// A colour comes out exactly. That or `transparent` keeps the plinth's shadow, and the sky
        /// still lights the land.
        #[key(fitted = "`sky`; white for a map")]
        pub background: Option<BackgroundKey>,
        /// A panorama has none.
        #[key(fitted = "true with a title")]
        pub scale_bar: Option<bool>,
        /// A panorama has a compass in its place.
        #[key(fitted = "true with a title")]
        pub north_arrow: Option<bool>,
        /// It lists overlays, data, classes, tints and contours.
        #[key(fitted = "true with a title or with data")]
        pub legend: Option<bool>,
        /// Adds the heights along the route, with its length and ascent, and marks its distances. The route is
        /// the followed track, or else the longest line of the overlay that has the fewest.
        pub profile: bool,
        /// Of the scale bar, the contours, the legend and the profile.
        #[key(default = "metric")]
        pub units: Option<UnitsKey>,
        /// `A0` to `A6`, `letter`, `legal` or `tabloid`, which turn to suit unless `-landscape` or `-portrait`
        /// follows; or a width and a height, such as `500x700` in millimetres or `24x36in`.
        #[key(start = "\"A4\"")]
        pub paper: Option<Paper>,
        /// Names for a colour map's classes, by value or by colour: `{ 1 = "Water", "#68aa63" =
        /// "Forest" }`.
        pub classes: BTreeMap<String, String>,
        /// Pixels to the inch, as the file states it.
        #[key(default = u32::from(USUAL_DPI), log = [72.0, 1200.0])]
        pub dpi: Option<Dpi>,
    }
}

keys! {
    /// How a sheet map is drawn.
    #[serde(default)]
    pub struct MapKeys {
        /// `natural` is the material that `render` draws.
        #[key(fitted = "`hypsometric`, or the scene's own material")]
        pub style: Option<StyleKey>,
        /// Their interval, or true for a round one. Every fifth is heavier, and has figures. It is in
        /// feet if `page.units` are imperial.
        #[key(unit = "m", default = false)]
        pub contours: Option<ContourKey>,
        /// Its projection: `EPSG:2056`, WKT or a PROJ string.
        #[key(fitted = "the input's")]
        pub crs: Option<String>,
        /// Across a pixel.
        #[key(unit = "m", fitted = "the longer side has twice the samples, within 1,800 to 4,096", log = [0.1, 1000.0])]
        pub resolution: Option<Positive>,
        /// Lengths on the ground to one on the paper, such as 25000. It beats `resolution`.
        #[key(log = [1000.0, 1e6], start = "25000")]
        pub scale: Option<Positive>,
        /// Draws meridians and parallels, with their figures round the frame.
        pub graticule: bool,
        /// Trims the land that another `crs` has turned or bent, so that it fills the frame. A GeoTIFF is never
        /// trimmed.
        #[key(fitted = "true if half of the frame is kept")]
        pub fill_frame: Option<bool>,
    }
}

choices! {
    pub enum StyleKey {
        Hypsometric = "hypsometric",
        Swiss = "swiss",
        Grey = "grey",
        Natural = "natural",
    }
}

choices!(pub enum UnitsKey as Units { Metric = "metric", Imperial = "imperial", });

any_of! {
    /// Whether there are contours, or how far apart.
    #[derive(Copy)]
    pub enum ContourKey
    expecting "expected true, false, or metres above 0" {
        /// At a round interval that suits the relief.
        Fitted(bool),
        /// This many metres apart.
        Every(Positive),
    }
}

/// A colour, `"transparent"` or `"sky"`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "toml::Value", into = "String")]
pub struct BackgroundKey(pub Background);

impl PageKeys {
    /// Pixels to the inch.
    pub fn dpi(&self) -> u16 {
        self.dpi.map_or(USUAL_DPI, |it| it.0.round() as u16)
    }

    /// What it measures in.
    pub fn units(&self) -> Units {
        self.units.map(Into::into).unwrap_or_default()
    }

    /// A title brings the rest of the furniture, unless its keys say otherwise.
    pub(crate) fn is_titled(&self) -> bool {
        self.title.as_ref().is_some_and(|title| !title.trim().is_empty())
    }
}

impl KeyType for BackgroundKey {
    fn value_type() -> ValueType {
        ValueType::AnyOf(vec![ValueType::Choice(vec!["sky", "transparent"]), ValueType::Color])
    }
}

impl From<Rgb> for BackgroundKey {
    fn from(color: Rgb) -> Self {
        let [red, green, blue, _] = color.bytes();
        Self(Background::Paper([red, green, blue]))
    }
}

impl FromStr for BackgroundKey {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim().to_ascii_lowercase().as_str() {
            "transparent" => Ok(Self(Background::Transparent)),
            "sky" => Ok(Self(Background::Sky)),
            _ => text
                .parse::<Rgb>()
                .map(Self::from)
                .map_err(|it| it + "; or else `transparent` or `sky`"),
        }
    }
}

impl TryFrom<toml::Value> for BackgroundKey {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        value.as_str().map_or_else(|| Rgb::try_from(value.clone()).map(Self::from), str::parse)
    }
}

impl From<BackgroundKey> for String {
    fn from(key: BackgroundKey) -> Self {
        match key.0 {
            Background::Sky => "sky".into(),
            Background::Transparent => "transparent".into(),
            Background::Paper([red, green, blue]) => format!("#{red:02x}{green:02x}{blue:02x}"),
        }
    }
}
