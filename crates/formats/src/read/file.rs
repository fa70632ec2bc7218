//! One file of any format, with all that lies beside it applied.

use glam::{BVec2, DAffine2, DVec2, UVec2};

use super::beside;
use super::description::Levels;
use super::entry::Entry;
use super::formats::{self, geotiff::Mask};
use super::options::ReadOptions;
use super::reader::{Reading, Request, Samples};
use super::source::Source;
use crate::raster::{flip_columns, flip_rows};
use crate::window::Window;
use crate::{Error, Georeference, Picture, Problem, Progress, Raster};

/// Its header is known, and any of its samples can be read. It counts from the north-west.
pub(super) struct HeightFile {
    pub entry: Entry,
    /// It has no values.
    pub header: Raster,
    /// Whether its type or tags suggest metres, though it states no unit.
    pub seems_metric: bool,
    pub levels: Levels,
    samples: Box<dyn Samples>,
    mask: Option<Mask>,
    /// Whether it is stored from the east, and from the south.
    is_reversed: BVec2,
}

impl HeightFile {
    /// `companions` are point clouds that make one grid with it.
    pub fn open(
        entry: &Entry,
        companions: &[Entry],
        options: &ReadOptions,
        progress: Progress<'_>,
    ) -> Result<Self, Error> {
        Self::opened(entry, companions, options, progress, true)
            .map_err(|error| error.in_file(&entry.path))
    }

    /// Without decoding more than it must.
    pub fn header_of(entry: &Entry, options: &ReadOptions) -> Result<Raster, Error> {
        let file = Self::opened(entry, &[], options, &|_| {}, false);
        Ok(file.map_err(|problem| problem.in_file(&entry.path))?.header)
    }

    fn opened(
        entry: &Entry,
        companions: &[Entry],
        options: &ReadOptions,
        progress: Progress<'_>,
        needs_samples: bool,
    ) -> Result<Self, Problem> {
        let (source, corrections) = (Source::open(entry)?, beside::corrections(entry)?);
        let request =
            Request { options, progress, corrections: &corrections, needs_samples, companions };
        let contents = formats::open(&source, &request)?;
        let mut description = corrections.or(contents.description);
        let mut place = beside::georeference(entry, &mut description)?;
        let is_reversed = match &mut place {
            Some(place) => turn_north_up(place, contents.size)?,
            None => BVec2::FALSE,
        };
        let levels = Levels::new(&description, options.nodata_value);
        let unit_of_system = place.as_ref().and_then(|place| place.crs.system.height_unit);
        let header = Raster {
            metres_per_unit: description.metres_per_unit.or(unit_of_system),
            unit_name: description.unit_name,
            georeference: place,
            placement: contents.placement,
            nodata: description.nodata.or(options.nodata_value),
            notes: description.notes,
            ..Raster::new(contents.size, Vec::new())
        };
        Ok(Self {
            entry: entry.clone(),
            header,
            seems_metric: contents.seems_metric
                || description.scale.is_some_and(|scale| scale != 1.0),
            levels,
            samples: contents.samples,
            mask: beside::mask(entry, contents.size)?,
            is_reversed,
        })
    }

    /// Promises that no read will go outside `window`.
    pub fn focus(&mut self, window: Window) {
        self.samples.focus(self.stored(window));
    }

    /// Only the no-data that is declared is NaN. `is_last` promises that no other read follows.
    pub fn read(
        &mut self,
        window: Window,
        is_last: bool,
        progress: Progress<'_>,
    ) -> Result<Vec<f32>, Error> {
        let (window, in_file) = (self.stored(window), |it: Problem| it.in_file(&self.entry.path));
        let reading = Reading { window, levels: self.levels, progress, is_last };
        let mut values = self.samples.read(reading).map_err(in_file)?;
        if let Some(mask) = &self.mask {
            mask.hide(window, &mut values, |value| *value = f32::NAN).map_err(in_file)?;
        }
        if self.is_reversed.x {
            flip_columns(&mut values, window.size().x);
        }
        if self.is_reversed.y {
            flip_rows(&mut values, window.size().x);
        }
        Ok(values)
    }

    fn stored(&self, window: Window) -> Window {
        let size = self.header.size();
        Window {
            start: UVec2::select(self.is_reversed, size - window.end, window.start),
            end: UVec2::select(self.is_reversed, size - window.start, window.end),
        }
    }
}

/// Returns which of its axes had to be reversed.
fn turn_north_up(place: &mut Georeference, size: UVec2) -> Result<BVec2, Problem> {
    if !place.is_sound() {
        return Err(Problem::damaged("its cell size is zero or not a number"));
    }
    let on_ground = place.crs.system.axes * place.to_map.matrix2;
    let is_from_east = on_ground.x_axis.x < 0.0;
    let is_reversed = BVec2::new(is_from_east, (on_ground.determinant() > 0.0) != is_from_east);
    let axes = DVec2::from(is_reversed);
    let last = size.as_dvec2() - 1.0;
    if is_reversed.any() {
        place.to_map *= DAffine2::from_scale_angle_translation(1.0 - 2.0 * axes, 0.0, axes * last);
    }
    Ok(is_reversed)
}

pub(super) fn read_picture(entry: &Entry) -> Result<Picture, Problem> {
    let (source, corrections) = (Source::open(entry)?, beside::corrections(entry)?);
    let options = &ReadOptions::default();
    let request = Request {
        options,
        progress: &|_| {},
        corrections: &corrections,
        needs_samples: true,
        companions: &[],
    };
    let (mut picture, description) = formats::picture(&source, &request)?;
    let mut description = corrections.or(description);
    picture.georeference =
        beside::georeference(entry, &mut description)?.filter(Georeference::is_sound);
    picture.notes = description.notes;
    if let Some(mask) = beside::mask(entry, picture.size())? {
        picture.keep_only_a_mask();
        mask.hide(Window::whole(picture.size()), &mut picture.pixels, |pixel| pixel[3] = 0)?;
    }
    Ok(picture)
}
