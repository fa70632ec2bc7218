//! What readers return.

use glam::{DVec2, UVec2};
use tarnfall_terrain::{Grid, Heightfield, Placement};

use crate::geo::metres_in;
use crate::{Georeference, Problem, limits};

/// The samples of a height file, and what the file says about them.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Raster {
    /// Samples from west to east.
    pub columns: u32,
    /// Samples from north to south.
    pub rows: u32,
    /// Row by row from the north, with the file's own scale and offset applied. NaN is no-data.
    pub values: Vec<f32>,
    /// Metres in one unit of `values`, if the file is an elevation model.
    pub metres_per_unit: Option<f64>,
    /// That unit as the file names it, whether it is a length or not.
    pub unit_name: Option<String>,
    /// Where it lies on a map, if the file tells.
    pub georeference: Option<Georeference>,
    /// Where it stands in its world, if it is an Ogre page or a folder of them.
    pub placement: Option<Placement>,
    /// The value with which the file marked no-data.
    pub nodata: Option<f64>,
    /// Guesses and oddities that the user should hear of.
    pub notes: Vec<String>,
}

impl Raster {
    /// `heights` in metres, row by row from the north, with NaN for no-data. Fails unless they fill
    /// `size`, are within the limits of a file, and have some data.
    pub fn of_metres(size: UVec2, heights: Vec<f32>) -> Result<Self, Problem> {
        let size = limits::grid_size(size.x.into(), size.y.into())?;
        let field = Heightfield::new(Grid::new(size.x, size.y, DVec2::ONE)?, heights)?;
        field.statistics()?;
        Ok(Self { metres_per_unit: Some(1.0), ..Self::new(size, field.into_heights()) })
    }

    /// Takes the unit of its heights as a file's is taken: from the `name` that their source gives it,
    /// such as `ft`, or else from its coordinate system. With neither, they stay metres.
    pub fn take_unit(&mut self, name: Option<&str>) {
        let place = self.georeference.as_ref();
        let stated =
            name.and_then(metres_in).or(place.and_then(|place| place.crs.system.height_unit));
        if stated.is_none() && place.is_some_and(Georeference::is_in_feet) {
            self.notes
                .push("its map is in feet; if its heights are too, set height_unit to ft".into());
        }
        self.metres_per_unit = stated.or(self.metres_per_unit);
    }

    pub(crate) fn new(size: UVec2, values: Vec<f32>) -> Self {
        let (columns, rows) = size.into();
        Self {
            columns,
            rows,
            values,
            metres_per_unit: None,
            unit_name: None,
            georeference: None,
            placement: None,
            nodata: None,
            notes: Vec::new(),
        }
    }

    /// Metres between samples in X and Z at its centre, if it is georeferenced.
    pub fn cell_size(&self) -> Option<DVec2> {
        Some(self.georeference.as_ref()?.cell_size(self.size()))
    }

    /// Its heights at true scale. Where the file does not tell, a cell and a unit are 1 m each.
    pub fn into_heightfield(mut self) -> Result<Heightfield, tarnfall_terrain::Error> {
        let grid = Grid::new(self.columns, self.rows, self.cell_size().unwrap_or(DVec2::ONE))?;
        let metres = self.metres_per_unit.unwrap_or(1.0);
        self.values.iter_mut().for_each(|value| *value = (f64::from(*value) * metres) as f32);
        Heightfield::new(grid, self.values)
    }

    /// Swaps north and south. The georeference stays as it is.
    pub fn flip_rows(&mut self) {
        flip_rows(&mut self.values, self.columns);
    }

    pub(crate) fn size(&self) -> UVec2 {
        UVec2::new(self.columns, self.rows)
    }
}

pub(crate) fn flip_rows(values: &mut [f32], columns: u32) {
    values.reverse();
    flip_columns(values, columns);
}

pub(crate) fn flip_columns(values: &mut [f32], columns: u32) {
    values.chunks_mut(columns.max(1) as usize).for_each(<[f32]>::reverse);
}

/// A colour image.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Picture {
    /// Pixels across.
    pub width: u32,
    /// Pixels down.
    pub height: u32,
    /// sRGB and alpha, row by row from the top.
    pub pixels: Vec<[u8; 4]>,
    /// Where it lies on a map, if the file tells.
    pub georeference: Option<Georeference>,
    /// Guesses and oddities that the user should hear of.
    pub notes: Vec<String>,
    /// What its colours stand for, if it is a map of classes such as land cover.
    pub classes: Vec<Class>,
}

/// One value of a picture that has a palette.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Class {
    /// As it is stored.
    pub value: u16,
    /// sRGB and alpha.
    pub color: [u8; 4],
    /// Its category in the `.aux.xml`, if that has any.
    pub name: Option<String>,
}

/// What a texture shows past its edge, along one axis.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// Itself again.
    Repeat,
    /// Itself again, turned over at each edge.
    Mirror,
    /// Its last pixel.
    Clamp,
}

/// A picture with more colours is a photograph.
pub(crate) const MOST_CLASSES: usize = 48;

/// Whether a channel of `levels` says where there is data. In one that does, much of what is not
/// clear is `opaque`; in one that holds something else, such as infrared, hardly any is.
pub(crate) fn is_mask<T: PartialEq + Default>(levels: impl Iterator<Item = T>, opaque: T) -> bool {
    let (mut shown, mut solid) = (0_u64, 0_u64);
    for level in levels {
        shown += u64::from(level != T::default());
        solid += u64::from(level == opaque);
    }
    solid > 0 && 10 * solid >= shown
}

impl Picture {
    pub(crate) fn new(size: UVec2, pixels: Vec<[u8; 4]>) -> Self {
        let (georeference, notes, classes) = Default::default();
        Self { width: size.x, height: size.y, pixels, georeference, notes, classes }
    }

    /// Whether it has so few colours that each must mean something, and none should be blended.
    pub fn has_flat_colors(&self) -> bool {
        let mut colors = Vec::new();
        self.pixels.chunk_by(|a, b| a == b).all(|run| {
            colors.extend((!colors.contains(&run[0])).then_some(run[0]));
            colors.len() <= MOST_CLASSES
        })
    }

    /// Makes it opaque if its alpha holds something other than a mask.
    pub(crate) fn keep_only_a_mask(&mut self) {
        if !is_mask(self.pixels.iter().map(|pixel| pixel[3]), u8::MAX) {
            self.pixels.iter_mut().for_each(|pixel| pixel[3] = u8::MAX);
        }
    }

    /// Evaluates `pixel` at each (column, row), on all cores.
    pub fn from_fn(size: UVec2, pixel: impl Fn(UVec2) -> [u8; 4] + Sync) -> Self {
        use rayon::prelude::*;
        let at = |index: usize| {
            UVec2::new((index % size.x as usize) as u32, (index / size.x as usize) as u32)
        };
        let pixels =
            (0..size.x as usize * size.y as usize).into_par_iter().map(|index| pixel(at(index)));
        Self::new(size, pixels.collect())
    }

    /// Pixels across and down.
    pub fn size(&self) -> UVec2 {
        UVec2::new(self.width, self.height)
    }
}
