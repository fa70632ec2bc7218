//! Joins a layer's tiles into one grid in degrees.
//!
//! The grid is on the lattice of the finest tile, whose samples are therefore copied exactly.

use glam::{DAffine2, DVec2, IVec2, UVec2};
use rayon::prelude::*;
use tarnfall_formats::{CoordinateSystem, Georeference};

use crate::layer::{Kind, Layer};
use crate::tile::{Square, Tile};
use crate::{Error, Result};

/// Degrees between the samples of open sea, at least.
const SEA_STEP: f64 = 3.0 / 3600.0;
/// Of a cell. Nearer than this to a sample is on it.
const SLACK: f64 = 1e-4;

pub struct Mosaic {
    pub size: UVec2,
    /// Each row by row from the north, with NaN for no-data.
    pub bands: Vec<Vec<f32>>,
    /// The degrees of the north-western sample.
    first: DVec2,
    step: DVec2,
}

/// One band of one tile, decoded.
struct Piece {
    from_degrees: DAffine2,
    size: IVec2,
    values: Vec<f32>,
}

impl Mosaic {
    pub fn of(layer: &Layer) -> Result<Self> {
        let finest = layer.tiles().min_by(|one, other| {
            one.level().step().element_product().total_cmp(&other.level().step().element_product())
        });
        let own_step = finest.map_or(DVec2::splat(SEA_STEP), |tile| tile.level().step());
        let step = own_step * (0.999 * layer.least_step / own_step.y).ceil().max(1.0);
        let anchor = finest.map_or(DVec2::ZERO, |tile| tile.to_degrees.translation);
        let least = ((layer.region.min - anchor) / step + SLACK).floor();
        let most = ((layer.region.max - anchor) / step - SLACK).ceil();
        let mut mosaic = Self {
            size: (most - least).as_uvec2() + 1,
            bands: Vec::new(),
            first: anchor + least.with_y(most.y) * step,
            step,
        };
        for band in 0..layer.kind.bands() {
            let pieces =
                layer.tiles().map(|tile| Piece::of(tile, band)).collect::<Result<Vec<_>>>()?;
            mosaic.bands.push(mosaic.joined(layer, &pieces));
        }
        Ok(mosaic)
    }

    pub fn place(&self) -> Georeference {
        CoordinateSystem::wgs84().grid(self.first + self.step * DVec2::new(-0.5, 0.5), self.step)
    }

    fn joined(&self, layer: &Layer, pieces: &[Piece]) -> Vec<f32> {
        let sea_level = |degrees: DVec2| {
            let nearest = degrees.clamp(layer.region.min, layer.region.max);
            let under =
                layer.gaps().filter(|square| layer.kind.is_ground() && square.holds(nearest));
            under.filter_map(Square::sea_level).next()
        };
        let mut values = vec![f32::NAN; self.size.as_usizevec2().element_product()];
        values.par_chunks_mut(self.size.x as usize).enumerate().for_each(|(row, values)| {
            let start = self.first - DVec2::Y * self.step * row as f64;
            let near =
                Vec::from_iter(pieces.iter().filter(|piece| piece.reaches_latitude_of(start)));
            for (column, value) in values.iter_mut().enumerate() {
                let degrees = start + DVec2::X * self.step * column as f64;
                let around = near.iter().flat_map(|piece| piece.around(degrees));
                let found = match layer.kind {
                    Kind::LandCover => nearest(around),
                    _ => mean(around),
                };
                *value = found.or_else(|| sea_level(degrees)).unwrap_or(f32::NAN);
            }
        });
        values
    }
}

/// Of values with their weights.
fn nearest(samples: impl Iterator<Item = (f32, f64)>) -> Option<f32> {
    samples.max_by(|one, other| one.1.total_cmp(&other.1)).map(|(value, _)| value)
}

fn mean(samples: impl Iterator<Item = (f32, f64)>) -> Option<f32> {
    let total: DVec2 = samples.map(|(value, weight)| DVec2::new(value.into(), 1.0) * weight).sum();
    (total.y > 0.0).then(|| (total.x / total.y) as f32)
}

impl Piece {
    fn of(tile: &Tile, band: usize) -> Result<Self> {
        let values = tile.level().read(&tile.samples, band).map_err(|problem| Error::Download {
            address: tile.source.bucket.into(),
            cause: problem.to_string(),
        })?;
        let to_degrees =
            tile.to_degrees * DAffine2::from_translation(tile.samples.start.as_dvec2());
        let size = (tile.samples.end - tile.samples.start).as_ivec2();
        Ok(Self { from_degrees: to_degrees.inverse(), size, values })
    }

    fn reaches_latitude_of(&self, degrees: DVec2) -> bool {
        (-1.0..f64::from(self.size.y)).contains(&self.from_degrees.transform_point2(degrees).y)
    }

    /// Those of the four samples round a place that it has, with their bilinear weights. The next tile
    /// may have the others.
    fn around(&self, degrees: DVec2) -> impl Iterator<Item = (f32, f64)> {
        let at = self.from_degrees.transform_point2(degrees);
        let first = (at + SLACK).floor().as_ivec2();
        let is_near = (-1..self.size.x).contains(&first.x);
        let corners = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE];
        corners.into_iter().take(if is_near { 4 } else { 0 }).filter_map(move |corner| {
            let sample = first + corner;
            let nearness = 1.0 - (at - sample.as_dvec2()).abs();
            let is_held = sample.cmpge(IVec2::ZERO).all() && sample.cmplt(self.size).all();
            (is_held && nearness.min_element() > SLACK).then_some(())?;
            let value = self.values[(sample.y * self.size.x + sample.x) as usize];
            value.is_finite().then_some((value, nearness.element_product()))
        })
    }
}
