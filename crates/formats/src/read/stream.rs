//! Heights in bands of rows, for terrains too large to hold.

use std::collections::VecDeque;
use std::fmt;
use std::ops::{Range, RangeInclusive};

use glam::{DVec2, UVec2};
use tarnfall_terrain::Placement;

use super::dataset::Dataset;
use super::options::ReadOptions;
use super::settle;
use super::survey::Survey;
use crate::limits::MAX_SAMPLES;
use crate::{Error, Georeference};

/// About this many are decoded at once: 16 MiB, enough to keep several cores busy.
const BAND_SAMPLES: u32 = 1 << 22;

/// What [`read_heights`](crate::read_heights) gives, a band of rows at a time.
#[non_exhaustive]
pub struct HeightStream {
    /// Samples from west to east.
    pub columns: u32,
    /// Samples from north to south.
    pub rows: u32,
    /// The lowest and the highest value that is not no-data.
    pub range: RangeInclusive<f32>,
    /// Metres in one unit of the values, if the file is an elevation model.
    pub metres_per_unit: Option<f64>,
    /// Where it lies on a map, if the file tells.
    pub georeference: Option<Georeference>,
    /// Where it stands in its world, if it is an Ogre page or a folder of them.
    pub placement: Option<Placement>,
    /// The value with which the file marked no-data.
    pub nodata: Option<f64>,
    /// Guesses and oddities that the user should hear of.
    pub notes: Vec<String>,
    dataset: Dataset,
    /// As `range`, which the caller may change.
    ground: RangeInclusive<f32>,
    /// Decoded and not yet given out. They end before `next_row`.
    ahead: VecDeque<f32>,
    next_row: u32,
}

fn band_from(row: u32, size: UVec2) -> Range<u32> {
    // A power of two, to end where a file's tiles do.
    row..size.y.min(row + (BAND_SAMPLES / size.x).next_power_of_two())
}

impl HeightStream {
    pub(super) fn over(mut dataset: Dataset, options: &ReadOptions) -> Result<Self, Error> {
        let (size, mut survey, mut row) = (dataset.header.size(), Survey::default(), 0);
        while row < size.y {
            let band = band_from(row, size);
            row = band.end;
            if dataset.has_samples_in(band.clone()) {
                survey = survey.merged(Survey::of(&dataset.read(band, false, &|_| {})?));
            }
        }
        let ground = settle::settle(&mut dataset, &survey, options);
        let (ground, header) =
            (ground.map_err(|error| error.in_file(&dataset.path))?, dataset.header.clone());
        Ok(Self {
            columns: size.x,
            rows: size.y,
            range: ground.clone(),
            metres_per_unit: header.metres_per_unit,
            georeference: header.georeference,
            placement: header.placement,
            nodata: header.nodata,
            notes: header.notes,
            dataset,
            ground,
            ahead: VecDeque::new(),
            next_row: 0,
        })
    }

    /// Metres between samples in X and Z at its centre, if it is georeferenced.
    pub fn cell_size(&self) -> Option<DVec2> {
        Some(self.georeference.as_ref()?.cell_size(self.size()))
    }

    /// The next `count` rows from the north, or `None` after the last. NaN is no-data.
    ///
    /// A band has at least one row, and is short only at the end or where it would pass 1 GiB.
    /// After an error the stream starts again from its first row.
    pub fn next_rows(&mut self, count: u32) -> Result<Option<Vec<f32>>, Error> {
        let (size, columns) = (self.size(), self.size().x as usize);
        let left = self.ahead.len() / columns + (size.y - self.next_row) as usize;
        let count = (count.max(1) as usize).min(left).min(MAX_SAMPLES as usize / columns);
        let mut values = Vec::with_capacity(count * columns);
        while values.len() < count * columns {
            if self.ahead.is_empty() {
                self.decode_band().inspect_err(|_| self.rewind())?;
            }
            let taken = self.ahead.len().min(count * columns - values.len());
            values.extend_from_slice(&self.ahead.make_contiguous()[..taken]);
            self.ahead.drain(..taken);
        }
        Ok((count > 0).then_some(values))
    }

    /// Starts again from the first row.
    pub fn rewind(&mut self) {
        (self.ahead, self.next_row) = (VecDeque::new(), 0);
    }

    /// Swaps north and south, and starts again. The georeference stays as it is.
    pub fn flip_rows(&mut self) {
        self.dataset.flip_rows();
        self.rewind();
    }

    fn size(&self) -> UVec2 {
        self.dataset.header.size()
    }

    fn decode_band(&mut self) -> Result<(), Error> {
        // Frees the last band before the next is taken.
        self.ahead = VecDeque::new();
        let band = band_from(self.next_row, self.size());
        let mut values = self.dataset.read(band.clone(), false, &|_| {})?;
        settle::blank(&mut values, &self.ground);
        (self.ahead, self.next_row) = (values.into(), band.end);
        Ok(())
    }
}

impl fmt::Debug for HeightStream {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("HeightStream");
        fields.field("path", &self.dataset.path).field("size", &self.size()).finish_non_exhaustive()
    }
}
