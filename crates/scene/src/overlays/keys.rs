use std::collections::BTreeMap;

use tarnfall_landscape::{Figure, Pen};

use crate::place::Place;
use crate::schema::macros::{any_of, keys};
use crate::schema::values::{Amount, FileName, List, Number, Rgb, Share, TextSize};

const OUTLINE_WIDTH: f32 = 2.5;
/// Of 255, for a fill whose colour was chosen or means something.
const TELLING_OPACITY: u8 = 128;

keys! {
    /// The features of a vector file, in ink. Widths and sizes are in pixels of a picture 1,000 high.
    #[sets(Pen)]
    pub struct OverlayKeys {
        /// GPX, GeoJSON, KML, KMZ, Shapefile or GeoPackage: plain, zipped or gzipped, and told by its
        /// contents. At most 512 MiB, but for a GeoPackage.
        #[key(required = true)]
        pub file: FileName,
        /// A GeoPackage's table, or the name of a file in a zip without its ending.
        #[key(fitted = "all")]
        pub layer: Option<String>,
        /// `EPSG:2056`, WKT, a PROJ string, or `local` for metres east and north of the terrain's
        /// centre.
        #[key(fitted = "the file's")]
        pub crs: Option<String>,
        /// In the legend; `""` leaves it out.
        #[key(fitted = "its one feature's, or its file's")]
        pub name: Option<String>,
        /// Of lines, outlines and markers.
        #[key(fitted = "red, blue, orange… by its place in the list; red for a followed track")]
        pub color: Option<Rgb>,
        /// Of lines; 0 for none.
        #[key(unit = "px", within = [0.0, 100.0], fitted = "4; 2.5 for outlines")]
        pub width: Option<Amount> => width,
        /// Across a point's disc; 0 for none.
        #[key(unit = "px", linear = [0.0, 40.0], default = 9)]
        pub marker: Option<Amount> => marker,
        /// The edging on each side.
        #[key(default = "#ffffff")]
        pub casing: Option<Rgb>,
        /// Of that.
        #[key(unit = "px", linear = [0.0, 10.0], default = 1.3)]
        pub casing_width: Option<Amount> => casing_width,
        /// `[dash, gap]`.
        #[key(unit = "px", fitted = "solid")]
        pub dash: Option<List<Amount, 2>>,
        /// A polygon's inside, less its holes.
        #[key(fitted = "`color`")]
        pub fill: Option<Rgb>,
        /// Of that.
        #[key(fitted = "0.14; 0.5 with `fill` or `color_by`")]
        pub opacity: Option<Share>,
        /// Of a line where a ridge hides it.
        #[key(fitted = "0; 0.35 for a route that is followed or has a profile")]
        pub hidden_opacity: Option<Share> => hidden_opacity,
        /// The property that labels each feature, or a template such as `{name} {ele} m`; `""` for none.
        /// `{ele}` is metres and `{height}` has the page's unit; both come from the ground if need be.
        #[key(fitted = "`name`, for points only")]
        pub label: Option<String>,
        /// Of its text.
        #[key(unit = "px", default = 18)]
        pub label_size: Option<TextSize>,
        /// Of its text.
        #[key(fitted = "nearly black")]
        pub label_color: Option<Rgb>,
        /// The labels of an overlay with a higher one choose their places sooner.
        #[key(default = 0)]
        pub priority: Option<Number>,
        /// The property that orders its own labels: the greatest number first, or as `ranks` lists them.
        #[key(fitted = "`population` or `place`, and then the height")]
        pub rank_by: Option<String>,
        /// Values of that, from the first to the last.
        #[serde(default)]
        pub ranks: Vec<String>,
        /// For a label's text or its feature's name: how far to the right of its place its middle lies, and how
        /// far below.
        #[key(unit = "px")]
        #[serde(default)]
        pub nudge: BTreeMap<String, List<Number, 2>>,
        /// For each property: a value, a list of values, or `{ above, below }`. All must hold.
        pub filter: Option<BTreeMap<String, FilterKey>>,
        /// A property. Each value gets a colour, and more than 8 numbers get 5 ranges.
        pub color_by: Option<String>,
        /// Colours by value. Other values keep `color`.
        pub colors: Option<BTreeMap<String, Rgb>>,
    }
}

keys! {
    /// Text at a place.
    pub struct LabelKeys {
        /// Plain text; only a line feed does anything.
        #[key(required = true)]
        pub text: String,
        /// What it names.
        #[key(unit = "m", required = true)]
        pub at: Place,
        /// Of its text, in a picture 1,000 high.
        #[key(unit = "px", default = 18)]
        pub size: Option<TextSize>,
        /// Of its text.
        #[key(fitted = "nearly black")]
        pub color: Option<Rgb>,
        /// How far to the right of its place its middle lies, and how far below.
        #[key(unit = "px", fitted = "wherever there is room")]
        pub nudge: Option<List<Number, 2>>,
    }
}

any_of! {
    /// What a property must be.
    pub enum FilterKey
    expecting "expected a value, a list of values, or { above = …, below = … }" {
        /// This.
        One(ConditionKey),
        /// Any of these.
        AnyOf(Vec<ConditionKey>),
    }
}

any_of! {
    /// One thing that a property may be.
    pub enum ConditionKey
    expecting "expected a value, or { above = …, below = … }" {
        /// This text.
        Text(String),
        /// True or 1, or else false or 0.
        Truth(bool),
        /// This number.
        Number(Number),
        /// A number between these.
        Range(RangeKeys),
    }
}

keys! {
    /// The numbers between two limits, without those.
    #[serde(default)]
    pub struct RangeKeys {
        /// The lower limit.
        pub above: Option<Number>,
        /// The upper limit.
        pub below: Option<Number>,
    }
}

impl FilterKey {
    pub(super) fn admits(&self, value: &str) -> bool {
        match self {
            Self::One(condition) => condition.admits(value),
            Self::AnyOf(all) => all.iter().any(|condition| condition.admits(value)),
        }
    }
}

impl ConditionKey {
    fn admits(&self, value: &str) -> bool {
        let number = value.trim().parse::<f64>().ok();
        match self {
            Self::Text(text) => text == value,
            Self::Truth(truth) => value == truth.to_string() || number == Some(f64::from(*truth)),
            Self::Number(wanted) => number == Some(wanted.0),
            Self::Range(RangeKeys { above, below }) => number.is_some_and(|number| {
                above.is_none_or(|low| number > low.0) && below.is_none_or(|high| number < high.0)
            }),
        }
    }
}

impl OverlayKeys {
    pub(super) fn pen(&self, color: [u8; 4], figure: &Figure) -> Pen {
        let mut pen = Pen::new(color);
        if let Figure::Area(_) = figure {
            pen.width = OUTLINE_WIDTH;
        }
        if self.color_by.is_some() || self.fill.is_some() {
            pen.fill[3] = TELLING_OPACITY;
        }
        pen = self.applied_to(pen);
        pen.casing = self.casing.map_or(pen.casing, |it| it.bytes());
        pen.dash = self.dash.map_or(pen.dash, |it| it.0.map(f32::from));
        let [red, green, blue, _] = self.fill.map_or(color, |it| it.bytes());
        pen.fill =
            [red, green, blue, self.opacity.map_or(pen.fill[3], |it| (255.0 * it.0).round() as u8)];
        pen
    }
}
