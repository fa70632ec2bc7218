use glam::{DVec2, DVec3, Vec3Swizzles};
use tarnfall_landscape::{Instance, Scatter, Species, Vegetation};

use super::rows::RowKeys;
use crate::materials::MaskKeys;
use crate::place::{Chart, Place};
use crate::schema::macros::{any_of, choices, keys};
use crate::schema::values::{
    Amount, Choice, FileName, Interval, Number, Point, Positive, Rgb, Share,
};

keys! {
    /// Plants and rocks that suit the land. An empty table is enough.
    #[serde(default)]
    #[sets(Vegetation)]
    pub struct VegetationKeys {
        /// Multiplies all the densities.
        #[key(unit = "×", within = [0.0, 4.0], default = 1)]
        pub density: Option<Amount> => density,
        /// Of their places.
        #[key(default = 1)]
        pub seed: Option<u64> => seed,
        /// Weighs them against the other trees. Where one is 0, the others take its ground.
        #[key(unit = "×", linear = [0.0, 2.0], default = 1)]
        pub conifers: Option<Amount> => conifers,
        /// The same.
        #[key(unit = "×", linear = [0.0, 2.0], default = 1)]
        pub broadleaves: Option<Amount> => broadleaves,
        /// The same.
        #[key(unit = "×", linear = [0.0, 2.0], fitted = "1 on a tropical coast, or else 0")]
        pub palms: Option<Amount> => palms,
        /// Multiplies their density.
        #[key(unit = "×", within = [0.0, 4.0], default = 1)]
        pub shrubs: Option<Amount> => shrubs,
        /// Multiplies their density.
        #[key(unit = "×", within = [0.0, 4.0], default = 1)]
        pub boulders: Option<Amount> => boulders,
        /// Multiplies the density of the rocks that stand out of cliffs.
        #[key(unit = "×", within = [0.0, 4.0], default = 1)]
        pub outcrops: Option<Amount> => outcrops,
        /// Multiplies its density.
        #[key(unit = "×", within = [0.0, 4.0], default = 1)]
        pub grass: Option<Amount> => grass,
        /// Multiplies how far all plants sway.
        #[key(unit = "×", linear = [0.0, 2.0], within = [0.0, 100.0], default = 1)]
        pub wind: Option<Amount>,
    }
}

keys! {
    /// One model, strewn by a mask. A scene may have 64.
    #[sets(Scatter)]
    pub struct ScatterKeys {
        /// A built-in one, or a `.glb` or `.gltf` file.
        #[key(required = true)]
        pub model: ModelKey,
        /// Where the mask is 1.
        #[key(unit = "1/ha", within = [0.0, 1e6], log = [1.0, 1e5], fitted = "300; 50,000 for grass and wheat; 5 for cottages", replaces = &["along"])]
        pub density: Option<Amount> => density,
        /// Sets it in a row, in place of a density. What is built has its east and west along the line.
        #[key(replaces = &["density"])]
        pub along: Option<RowKeys>,
        /// With the model's name it gives the pattern, so a file that is renamed for a world gets the
        /// seed that keeps that.
        #[key(default = 1)]
        pub seed: Option<i64>,
        /// A number, or `[least, most]`.
        #[key(unit = "×", log = [0.1, 10.0], fitted = "about 0.7 to 1.2")]
        pub scale: Option<ScaleKey>,
        /// 0 stands upright, and 1 leans with the ground. In a row it leans only along that.
        #[key(fitted = "0, or 1 for a row of wall")]
        pub align: Option<Share> => align,
        /// Into the ground.
        #[key(unit = "m", linear = [0.0, 5.0], fitted = "until its foot meets the ground all round")]
        pub sink: Option<Number>,
        /// Whether it may stand under lakes, the sea and rivers.
        #[key(default = false)]
        pub in_water: Option<bool> => in_water,
        /// The mean colour that it is tinted to, in any season. No channel grows more than 16 times.
        pub color: Option<Rgb>,
        /// Where it stands. It cannot be `painted`.
        pub mask: Option<MaskKeys>,
    }
}

keys! {
    /// One model at one place. A scene may have 100,000.
    #[sets(Instance, usually = Instance::at(DVec3::ZERO))]
    pub struct ObjectKeys {
        /// As for a scatter. Its units are metres, and its origin stands at `position`.
        #[key(required = true)]
        pub model: ModelKey,
        /// A place on the ground, which it then follows, or `[x, y, z]`.
        #[key(unit = "m", required = true)]
        pub position: ObjectPlace,
        /// Clockwise from above.
        #[key(unit = "°", linear = [0.0, 360.0])]
        pub rotation: Option<Number> => rotation,
        /// Multiplies its size.
        #[key(unit = "×", within = [1e-4, 1e4], log = [0.01, 100.0])]
        pub scale: Option<Positive> => scale,
        /// As for a scatter.
        pub color: Option<Rgb>,
        /// Which of a built-in model's four shapes it has.
        #[key(within = [0.0, 3.0], linear = [0.0, 3.0])]
        pub shape: Option<u32> => shape,
        /// 0 stands upright, and 1 leans with the ground.
        #[key(default = 0)]
        pub align: Option<Share>,
        /// Into the ground.
        #[key(unit = "m", linear = [0.0, 5.0], fitted = "until its foot meets the ground all round")]
        pub sink: Option<Number>,
        /// Levels the ground under it, and keeps that clear of plants: `true`, or a radius. A scene may have 5,000.
        #[key(unit = "m", log = [1.0, 100.0], default = false)]
        pub pad: Option<PadKey>,
    }
}

choices! {
    #[derive(Default)]
    pub enum SpeciesKey as Species {
        #[default]
        Conifer = "conifer",
        Broadleaf = "broadleaf",
        Palm = "palm",
        Shrub = "shrub",
        Boulder = "boulder",
        Outcrop = "outcrop",
        Grass = "grass",
        Pine = "pine",
        Birch = "birch",
        Snag = "snag",
        Acacia = "acacia",
        Sage = "sage",
        Cactus = "cactus",
        Reed = "reed",
        Fern = "fern",
        Wheat = "wheat",
        Wall = "wall",
        Cottage = "cottage",
    }
}

any_of! {
    /// What is strewn or placed.
    pub enum ModelKey
    expecting "expected the name of a built-in model, or of a .glb or .gltf file" {
        /// A built-in one.
        Generated(SpeciesKey),
        /// A glTF file.
        File(FileName),
    }
}

any_of! {
    /// How large the instances of a scatter are.
    #[derive(Copy)]
    pub enum ScaleKey
    expecting "expected a number above 0, or [least, most]" {
        /// All alike.
        Fixed(Positive),
        /// Each at random.
        Varied(Interval),
    }
}

any_of! {
    /// Where an object stands.
    #[derive(Copy)]
    pub enum ObjectPlace
    expecting "expected [x, z] or { lat = …, lon = … } for a place on the ground, or [x, y, z]" {
        /// It follows the ground.
        OnGround(Place),
        /// It stays at its height.
        Free(Point),
    }
}

any_of! {
    /// The ground that is levelled under an object.
    #[derive(Copy)]
    pub enum PadKey
    expecting "expected true, false, or a radius above 0" {
        /// As wide as the model, or none.
        Fitted(bool),
        /// In metres.
        Radius(Positive),
    }
}

impl ModelKey {
    /// As it is written, which is also what paint knows it by.
    pub fn name(&self) -> &str {
        match self {
            Self::Generated(species) => species.name(),
            Self::File(name) => name.as_str(),
        }
    }
}

impl ScatterKeys {
    /// `model` on all dry ground, as thickly as suits it.
    pub fn of(model: ModelKey) -> Self {
        Self { model, ..Self::default() }
    }

    /// Then its file is not read.
    pub(crate) fn is_switched_off(&self) -> bool {
        matches!(self.model, ModelKey::File(_)) && self.density.is_some_and(|own| own.0 == 0.0)
    }

    /// A pattern follows from the seed and the model's name, so a new name needs a new seed.
    pub(crate) fn keep_pattern_of(&mut self, old: &Self) {
        if self.model != old.model {
            let seed = old.seed.map_or(Scatter::USUAL_SEED, i64::cast_unsigned);
            let pattern = Scatter::pattern(seed, old.model.name());
            self.seed = Some(Scatter::seed_for(pattern, self.model.name()).cast_signed());
        }
    }
}

impl ObjectPlace {
    /// X and Z in metres, as [`Chart::locate`] finds them.
    pub fn on_map(self, chart: &Chart) -> Result<DVec2, &'static str> {
        match self {
            Self::OnGround(at) => chart.locate(at),
            Self::Free(at) => Ok(DVec3::from(at).xz()),
        }
    }
}
