use crate::place::Place;
use crate::schema::macros::{any_of, choices, keys};
use crate::schema::values::{Amount, FileName, List, Number, Rgb, Share};

keys! {
    /// Values that are shown as colours over the relief. Give one of `file` and `kind`.
    #[serde(default)]
    pub struct DataKeys {
        /// A raster of one band, in any format that heights may have. It is placed by its coordinates, or else
        /// stretched over the terrain.
        #[key(replaces = &["kind"])]
        pub file: Option<FileName>,
        /// Values that follow from the ground. `sun` is the hours of direct sun on the day of `sun.date`, or
        /// at an equinox. `flow` is the power of ten of the square metres that drain through a place, and those
        /// after it are the fields that the steps leave.
        #[key(replaces = &["file"])]
        pub kind: Option<DataKind>,
        /// One that is built in, or a list of colours. With `classes`, as many colours are used as they are.
        #[key(fitted = "`viridis`, or one that suits the `kind`")]
        pub ramp: Option<DataRampKey>,
        /// The values at the ends of the ramp. A falling range turns it round.
        #[key(fitted = "all but the outer hundredths of the values")]
        pub range: Option<List<Number, 2>>,
        /// How many equal classes there are, or the values between them.
        #[key(fitted = "none")]
        pub classes: Option<ClassesKey>,
        /// Below 1, the ground's colours show through, and those of the legend are no longer exact.
        #[key(default = 1)]
        pub opacity: Option<Share>,
        /// In the legend.
        #[key(fitted = "its file's")]
        pub name: Option<String>,
        /// Of its values, in the legend.
        #[key(fitted = "the file's")]
        pub unit: Option<String>,
    }
}

keys! {
    /// The ground that can be seen from a place, on the curved Earth.
    pub struct ViewshedKeys {
        /// Where the observer stands.
        #[key(unit = "m", required = true)]
        pub from: Place,
        /// Of the eye over the ground.
        #[key(unit = "m", default = 1.7, log = [0.5, 1000.0])]
        pub height: Option<Amount>,
        /// Of what is seen.
        #[key(fitted = "orange")]
        pub color: Option<Rgb>,
    }
}

keys! {
    /// The land that water would cover, and how deeply. It is a diagram: no water is added.
    pub struct FloodKeys {
        /// The altitude that it rises to.
        #[key(unit = "m", required = true)]
        pub level: Number,
        /// Where it spreads from.
        #[key(unit = "m", fitted = "the sea")]
        pub from: Option<Place>,
    }
}

choices! {
    pub enum DataKind {
        Slope = "slope",
        Aspect = "aspect",
        Sun = "sun",
        Height = "height",
        Flow = "flow",
        Sediment = "sediment",
        Scree = "scree",
        Ice = "ice",
        Hardness = "hardness",
    }
}

any_of! {
    /// The colours of values.
    pub enum DataRampKey
    expecting "expected the name of a ramp, such as \"viridis\", or a list of colours" {
        /// One that is built in.
        Named(DataRampName),
        /// From the least value to the greatest.
        Even(Vec<Rgb>),
    }
}

choices! {
    #[derive(Default)]
    pub enum DataRampName {
        #[default]
        Viridis = "viridis",
        Magma = "magma",
        Inferno = "inferno",
        Plasma = "plasma",
        Cividis = "cividis",
        Turbo = "turbo",
        Greens = "greens",
        Blues = "blues",
        Reds = "reds",
        Greys = "greys",
        Heat = "heat",
        Spectral = "spectral",
        RedBlue = "red-blue",
        BrownGreen = "brown-green",
        Wheel = "wheel",
    }
}

any_of! {
    /// How values are put in classes.
    pub enum ClassesKey
    expecting "expected a number of classes, or a list of the values between them" {
        /// This many, of equal widths.
        Count(u32),
        /// Parted at these rising values.
        Breaks(Vec<Number>),
    }
}
