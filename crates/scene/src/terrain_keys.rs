use glam::DVec2;
use tarnfall_formats::{ByteOrder, Encoding, RawType, ReadOptions};
use tarnfall_landscape::Plinth;
use tarnfall_terrain::{Alignment, Endless, Grid, Placement};

use crate::schema::macros::{any_of, choices, keys};
use crate::schema::values::{FileName, List, Number, Point, Positive, Rgb};
use crate::schema::{LandSize, any_terrain};
use crate::steps::StepKeys;

keys! {
    /// The ground. Give one of `size`, `source` and `endless`.
    #[serde(default)]
    pub struct TerrainKeys {
        /// Where it comes from.
        pub ground as "$ground": GroundKeys,
        /// How its file is read.
        pub reading as "$reading": ReadingKeys,
        /// How its samples become metres.
        pub scale as "$scale": ScaleKeys,
        /// Where it stands, and how it ends.
        pub setting as "$setting": SettingKeys,
        /// A `.tarn` whose stored ground, brush work and files this scene uses. `convert WORLD -o
        /// OUT.toml` writes it.
        pub world: Option<FileName>,
        /// Who made its data, as their licence words it. Every picture and map prints it, and every
        /// export carries it.
        pub credit: Option<String>,
        /// What is done to it.
        pub steps: Vec<StepKeys>,
    }
}

keys! {
    /// Where the ground comes from, and how it is cut into tiles.
    #[serde(default)]
    pub struct GroundKeys {
        /// The columns and rows of a flat grid.
        #[key(replaces = &["source", "endless"], start = "[513, 513]")]
        pub size: Option<List<u32, 2>>,
        /// A height file, an Ogre page, or a folder of either.
        #[key(replaces = &["size", "endless"])]
        pub source: Option<FileName>,
        /// Land that is computed as far as anyone flies.
        #[key(replaces = &["size", "source"])]
        pub endless: bool,
        /// Invents the crests, gullies and crags that the cells were too coarse to hold, on samples this
        /// far apart. `true` cuts each cell into about 16 a side. It comes before a file's steps, and after
        /// those that make generated land. `"pictures"` is `true` for what is drawn, and leaves maps and
        /// exports as measured.
        #[key(unit = "m", start = "true")]
        pub refine: Option<RefineKey>,
        /// For samples with no data: `auto` draws small voids filled and exports none, `hole` leaves
        /// all out, and `fill` fills all.
        pub nodata: NoData,
        /// The fewest vertices on a chunk's side: 2ⁿ + 1.
        #[key(within = [3.0, 257.0], default = 9)]
        pub min_batch: Option<u32>,
        /// The most. Smaller ones need fewer triangles and more batches.
        #[key(within = [3.0, 257.0], default = 17)]
        pub max_batch: Option<u32>,
    }
}

keys! {
    /// How a file is read. A world holds what came of that, and so has none of these.
    #[serde(default)]
    pub struct ReadingKeys {
        /// How a colour image holds heights.
        pub encoding: Option<EncodingKey>,
        /// The columns and rows of a file with no header.
        pub raw_size: Option<List<u32, 2>>,
        /// Its samples.
        pub raw_type: Option<RawTypeKey>,
        /// Its byte order.
        pub raw_endian: Option<EndianKey>,
        /// Reads only `[west, south, east, north]`: in degrees, or in the file's own units where the
        /// numbers fit those alone. A vector file stands for the box round it, with a margin.
        pub crop: Option<CropKey>,
        /// Takes the top of a point cloud, with its trees and roofs, and not its bare ground.
        pub surface: bool,
        /// A stored value that means no data, besides any that the file declares.
        pub nodata_value: Option<Number>,
        /// The file's first row is its south edge.
        pub flip_rows: bool,
        /// Smooths the steps of an 8-bit heightmap, by at most half a step.
        pub smooth_terraces: bool,
    }
}

keys! {
    /// How samples become metres.
    #[serde(default)]
    pub struct ScaleKeys {
        /// Between samples: one number, or `[x, z]`.
        #[key(unit = "m", fitted = "the file's, or 1", log = [0.1, 1000.0])]
        pub cell_size: Option<CellSize>,
        /// Metres for each stored unit.
        #[key(fitted = "the file's, or a guess")]
        pub height_scale: Option<Number>,
        /// Is added to every height.
        #[key(unit = "m")]
        pub height_offset: Number,
        /// Of the stored heights.
        #[key(fitted = "the file's")]
        pub height_unit: Option<HeightUnit>,
    }
}

keys! {
    /// Where the finished ground stands, and how it ends.
    #[serde(default)]
    pub struct SettingKeys {
        /// Where its centre stands. The camera is in the world's coordinates, and all else is measured
        /// from here.
        #[key(unit = "m", fitted = "an Ogre page's, or the origin")]
        pub position: Option<Point>,
        /// Its plane. `xy` and `yz` make a wall, which has no water, haze or plinth.
        #[key(fitted = "an Ogre page's, or `xz`")]
        pub alignment: Option<AlignmentKey>,
        /// The columns and rows that the finished ground and its paint are brought to. The corner
        /// samples stay in place. It is cubic where it is finer, and takes means where it is coarser.
        #[key(start = "[513, 513]")]
        pub resample: Option<List<u32, 2>>,
        /// Multiplies the finished heights. All other keys stay in true metres.
        #[key(unit = "×", default = 1, log = [0.1, 10.0])]
        pub exaggerate: Option<Positive>,
        /// A vector file, along whose polygons the land is cut.
        pub clip: Option<FileName>,
        /// A DEM that is drawn round the terrain, and left out of exports and sheet maps. It may be the
        /// file that the terrain is a crop of.
        pub backdrop: Option<FileName>,
        /// `plinth` is walls down to a floor, `fade` dissolves low ground in the haze, and with `none`
        /// it just ends.
        #[key(fitted = "by the sky and the shore")]
        pub edge: Option<EdgeKey>,
        /// The walls of that edge.
        pub plinth: PlinthKeys,
    }
}

/// All that decides the ground before it is refined, and before any step.
#[derive(Clone, PartialEq)]
pub(crate) struct SourceKeys(GroundKeys, ReadingKeys, ScaleKeys);

impl TerrainKeys {
    pub(crate) fn source_keys(&self) -> SourceKeys {
        SourceKeys(
            GroundKeys { refine: None, ..self.ground.clone() },
            self.reading.clone(),
            self.scale.clone(),
        )
    }

    /// [`TerrainKeys::credit`], unless it is blank.
    pub fn stated_credit(&self) -> Option<&str> {
        self.credit.as_deref().map(str::trim).filter(|credit| !credit.is_empty())
    }

    pub(crate) fn is_eroded(&self) -> bool {
        self.steps
            .iter()
            .any(|step| matches!(step.kind, crate::steps::StepKind::Erode(_)) && !step.muted)
    }

    /// That of generated ground, if its keys give one.
    pub(crate) fn generated_grid(&self) -> Option<Grid> {
        let List([columns, rows]) =
            self.ground.size.or(self.ground.endless.then_some(List([Endless::CELLS + 1; 2])))?;
        Grid::paged(columns, rows, self.scale.cell().unwrap_or(DVec2::ONE)).ok()
    }

    /// Before which step a generated terrain is scaled to metres, if it is: the first that is drawn
    /// on finished ground.
    pub(crate) fn rescale_place(&self) -> Option<usize> {
        let is_scaled = self.scale.factor() != 1.0 || self.scale.height_offset.0 != 0.0;
        let place = self.steps.iter().position(StepKeys::is_in_metres).unwrap_or(self.steps.len());
        (self.ground.is_generated() && is_scaled).then_some(place)
    }
}

impl GroundKeys {
    pub(crate) fn is_refined(&self) -> bool {
        self.refine.is_some_and(|key| key != RefineKey::Fitted(false))
    }

    /// Metres between the refined samples of `source`, if it is refined.
    pub(crate) fn refined_spacing(&self, source: Grid) -> Option<f64> {
        let fitted = || (source.cell_size().min_element() / 16.0).log2().round().exp2();
        match self.refine? {
            RefineKey::Fitted(is_on) => is_on.then(fitted),
            RefineKey::Only(RefinedFor::Pictures) => Some(fitted()),
            RefineKey::Spacing(metres) => Some(metres.0),
        }
    }

    pub(crate) fn is_generated(&self) -> bool {
        self.size.is_some() || self.endless
    }
}

impl ReadingKeys {
    /// Without the crop, which may need a file.
    pub(crate) fn options(&self) -> ReadOptions {
        let mut options = ReadOptions::default();
        options.encoding = self.encoding.map(Into::into);
        options.raw_size = self.raw_size.map(|size| size.0.into());
        options.raw_type = self.raw_type.map(Into::into);
        options.raw_endian = self.raw_endian.map(Into::into);
        options.surface = self.surface;
        options.nodata_value = self.nodata_value.map(f64::from);
        options
    }
}

impl ScaleKeys {
    /// Metres for each unit of ground that states no scale of its own.
    pub(crate) fn factor(&self) -> f64 {
        self.height_scale.map_or(1.0, f64::from) * self.height_unit.map_or(1.0, HeightUnit::metres)
    }

    /// Metres between samples, if they are stated.
    pub(crate) fn cell(&self) -> Option<DVec2> {
        self.cell_size.map(|size| match size {
            CellSize::Square(both) => DVec2::splat(both.0),
            CellSize::Oblong(List(sides)) => sides.map(f64::from).into(),
        })
    }
}

impl SettingKeys {
    pub(crate) fn exaggeration(&self) -> f64 {
        self.exaggerate.map_or(1.0, f64::from)
    }

    /// As these keys say, or else as the terrain's `own` file does.
    pub(crate) fn placement(&self, own: Placement) -> Placement {
        Placement {
            position: self.position.map_or(own.position, Into::into),
            alignment: self.alignment.map_or(own.alignment, Into::into),
        }
    }
}

any_of! {
    /// Metres between samples.
    #[derive(Copy)]
    pub enum CellSize
    expecting "expected metres above 0, as one number or as [x, z]" {
        /// In both X and Z.
        Square(Positive),
        /// In X, and in Z.
        Oblong(List<Positive, 2>),
    }
}

any_of! {
    /// Whether the ground is refined, or how finely.
    #[derive(Copy)]
    pub enum RefineKey
    expecting "expected true, false, metres above 0, or \"pictures\"" {
        /// To a power of two that suits its cells.
        Fitted(bool),
        /// To samples this many metres apart.
        Spacing(Positive),
        /// As with `true`, but for this alone.
        Only(RefinedFor),
    }
}

choices!(
    pub enum RefinedFor {
        Pictures = "pictures",
    }
);

any_of! {
    /// The part of a file that is read.
    pub enum CropKey
    expecting "expected [west, south, east, north], or the name of a vector file" {
        /// West, south, east and north.
        Sides(List<Number, 4>),
        /// The box round this vector file, with a margin.
        Round(FileName),
    }
}

keys! {
    /// The walls round a model of the land.
    #[serde(default)]
    #[sets(Plinth, usually = any_terrain().as_ref().map(Plinth::fitted_to))]
    pub struct PlinthKeys {
        /// From the lowest ground to its floor.
        #[key(unit = "m", slider = LandSize::lengths, fitted = "2.5% of the width")]
        pub depth: Option<Positive> => depth,
        /// Of its walls.
        pub color: Option<Rgb> => color,
    }
}

choices!(pub enum AlignmentKey as Alignment { Xz = "xz", Xy = "xy", Yz = "yz", });
choices!(
    pub enum EdgeKey {
        Plinth = "plinth",
        Fade = "fade",
        None = "none",
    }
);
choices!(pub enum EncodingKey as Encoding { TerrainRgb = "terrain-rgb", Terrarium = "terrarium", Gsi = "gsi", });
choices!(pub enum RawTypeKey as RawType { U8 = "u8", U16 = "u16", I16 = "i16", F32 = "f32", });
choices!(pub enum EndianKey as ByteOrder { Little = "little", Big = "big", });
choices!(
    pub enum HeightUnit {
        Metres = "m",
        Feet = "ft",
    }
);
choices!(
    #[derive(Default)]
    pub enum NoData {
        #[default]
        Auto = "auto",
        Hole = "hole",
        Fill = "fill",
    }
);

impl HeightUnit {
    pub(crate) fn metres(self) -> f64 {
        match self {
            Self::Metres => 1.0,
            Self::Feet => 0.3048,
        }
    }
}
