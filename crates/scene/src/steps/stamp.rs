//! `kind = "stamp"`.

use std::path::Path;
use std::sync::Arc;

use glam::DVec2;
use tarnfall_formats::{ReadOptions, read_heights};
use tarnfall_terrain::{Grid, Heightfield, SharedStep, Stamp, StampBlend, Step, Surface};

use super::kind::{MakesStep, Role, Surroundings};
use crate::blueprint::Blueprint;
use crate::error::Result;
use crate::handles::{EditingMap, Handle, Part, place_at, to_centimetres};
use crate::land::{BuildContext, Land};
use crate::memory;
use crate::origin::Origin;
use crate::place::Place;
use crate::report::Silent;
use crate::schema::LandSize;
use crate::schema::macros::{choices, keys};
use crate::schema::values::{Amount, FileName, Number, Positive};

/// As shares of a stamp's width: its height if its file has no unit, and its fade.
const USUAL_HEIGHT: f64 = 0.15;
const USUAL_FADE: f64 = 0.15;

keys! {
    /// A landform or another height file, placed, turned and blended into the ground.
    #[serde(default)]
    #[sets(Stamp)]
    pub struct StampKeys {
        /// Any height file. A world keeps a copy. Its no-data changes nothing.
        #[key(start = "''", replaces = &["shape"])]
        pub file: Option<FileName>,
        /// A built-in one, in place of a file. Each is about 3 km across.
        #[key(replaces = &["file"])]
        pub shape: Option<StampShape>,
        /// The place of its middle.
        #[key(unit = "m")]
        pub at: Place,
        /// From its west edge to its east edge.
        #[key(unit = "m", slider = LandSize::lengths, fitted = "the file's")]
        pub size: Option<Positive>,
        /// Clockwise from above.
        #[key(unit = "°", linear = [0.0, 360.0], default = 0)]
        pub rotation: Option<Number> => rotation,
        /// From its lowest value to its highest. A negative one digs.
        #[key(unit = "m", slider = LandSize::rise_or_fall, fitted = "the file's, in proportion to `size`; 0.15 × `size` if it has no unit")]
        pub height: Option<Number>,
        /// How its heights meet the ground's.
        #[key(default = "add")]
        pub blend: Option<StampBlendKey> => blend,
        /// The height of its lowest value.
        #[key(unit = "m", slider = LandSize::heights, fitted = "0 for `add`; otherwise the file's own altitude, or 0")]
        pub base: Option<Number>,
        /// Inside its edge, over which it gives way to the ground.
        #[key(unit = "m", slider = LandSize::lengths, fitted = "0.15 of its shorter side")]
        pub fade: Option<Amount> => fade,
    }
}

choices!(pub enum StampBlendKey as StampBlend { Add = "add", Replace = "replace", Max = "max", Min = "min", });

choices!(
    pub enum StampShape {
        Mountain = "mountain",
        Ridge = "ridge",
        Hills = "hills",
        Mesa = "mesa",
        Volcano = "volcano",
    }
);

impl StampShape {
    /// The scene that makes it.
    fn text(self) -> &'static str {
        match self {
            Self::Mountain => include_str!("../../assets/stamps/mountain.toml"),
            Self::Ridge => include_str!("../../assets/stamps/ridge.toml"),
            Self::Hills => include_str!("../../assets/stamps/hills.toml"),
            Self::Mesa => include_str!("../../assets/stamps/mesa.toml"),
            Self::Volcano => include_str!("../../assets/stamps/volcano.toml"),
        }
    }
}

/// A stamp's file, in its own units.
#[derive(Clone)]
struct Image {
    field: Arc<Heightfield>,
    lowest: f64,
    range: f64,
    metres_per_unit: Option<f64>,
}

impl Image {
    fn read(path: &Path) -> Result<Self> {
        let raster =
            memory::read_within(ReadOptions::default(), |it| read_heights(path, it, &|_| ()))?;
        let in_file = |error| tarnfall_formats::Problem::from(error).in_file(path);
        let grid = Grid::new(raster.columns, raster.rows, raster.cell_size().unwrap_or(DVec2::ONE))
            .map_err(in_file)?;
        let field = Heightfield::new(grid, raster.values).map_err(in_file)?;
        Ok(Self::of(field, raster.metres_per_unit).map_err(in_file)?)
    }

    fn generate(shape: StampShape, origin: &Origin) -> Result<Self> {
        origin.memo.get(&format!("stamp shape {shape:?}"), (), |()| {
            let blueprint = Blueprint::built_in(shape.text())?;
            let land = Land::load(BuildContext::to_export(&blueprint, &Silent))?;
            Ok(Self::of(land.shaped().to_heightfield()?, Some(1.0))?)
        })
    }

    fn of(
        field: Heightfield,
        metres_per_unit: Option<f64>,
    ) -> Result<Self, tarnfall_terrain::Error> {
        let range = field.statistics()?;
        let (lowest, range) = (range.min.into(), f64::from(range.max) - f64::from(range.min));
        Ok(Self { field: Arc::new(field), lowest, range, metres_per_unit })
    }
}

impl MakesStep for StampKeys {
    fn steps(&self, around: &Surroundings<'_>) -> Result<Vec<SharedStep>> {
        let image = match (&self.file, self.shape) {
            (Some(file), None) => around.origin.remembered("stamp", file, (), Image::read)?,
            (None, Some(shape)) => Image::generate(shape, around.origin)?,
            _ => {
                return Err(around
                    .places
                    .refusal("file", "expected either a height file or a `shape`"));
            }
        };
        let mut stamp = Stamp::new(image.field.clone());
        let zoom = self.size.map_or(1.0, |size| size.0 / stamp.size.x);
        stamp.centre = around.places.locate("at", self.at)?;
        stamp.size = image.field.grid().extent() * zoom;
        stamp.fade = USUAL_FADE * stamp.size.min_element();
        stamp = self.applied_to(stamp);
        let own =
            image.metres_per_unit.map_or(USUAL_HEIGHT * stamp.size.x, |it| it * image.range * zoom);
        let height = self.height.map_or(own, f64::from);
        // Added to the ground, it starts from that; otherwise it keeps any altitude that it has.
        let altitude = image
            .metres_per_unit
            .filter(|_| stamp.blend != StampBlend::Add)
            .map_or(0.0, |it| it * image.lowest);
        let base = self.base.map_or(altitude, f64::from);
        (stamp.scale, stamp.offset) = match image.range > 0.0 {
            true => (height / image.range, base - image.lowest * height / image.range),
            false => (0.0, base + height),
        };
        Ok(vec![stamp.shared()])
    }

    fn role(&self) -> Role {
        Role::Feature
    }

    fn handles(&self, map: &EditingMap) -> Vec<Handle> {
        let centre = map.locate(self.at).unwrap_or_default();
        let size = self.size.map_or(map.land.width / 4.0, f64::from);
        let east = DVec2::from_angle(self.rotation.map_or(0.0, f64::from).to_radians());
        vec![
            Handle { part: Part::Centre, position: centre },
            Handle { part: Part::Side, position: centre + east * size / 2.0 },
        ]
    }

    fn move_handle(&mut self, handle: Handle, map: &EditingMap) {
        let side = handle.position - map.locate(self.at).unwrap_or_default();
        if handle.part == Part::Centre {
            self.at = place_at(handle.position);
        } else if side.length() > 2.0 * map.land.cell {
            self.size = Some(Positive::nearest(to_centimetres(2.0 * side.length())));
            self.rotation =
                Some(Number::nearest(side.to_angle().to_degrees().round().rem_euclid(360.0)));
        }
    }
}
