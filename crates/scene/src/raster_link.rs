//! Where the samples of another raster lie on a terrain.

use glam::{DAffine2, DVec2, UVec2};
use tarnfall_formats::{Georeference, Raster, Reprojection};
use tarnfall_terrain::Grid;

use crate::error::{Problem, Result};

/// Places on a side at which the raster's own coordinates are found. Between them they are interpolated.
const KNOTS: u32 = 65;
/// Samples by which a raster may miss a straight fit, and still count as straight.
const MOST_MISFIT: f64 = 0.1;

/// The raster's fractional samples at a lattice over the terrain.
pub struct RasterLink(Vec<DVec2>);

impl RasterLink {
    /// `grid` lies at `place`. Unless both say where they lie, the raster is stretched over it.
    pub fn new(raster: &Raster, grid: Grid, place: Option<&Georeference>) -> Result<Self> {
        let samples = UVec2::new(raster.columns, raster.rows);
        let Some((theirs, own)) = raster.georeference.as_ref().zip(place) else {
            return Ok(Self(shares().map(|share| share * (samples - 1).as_dvec2()).collect()));
        };
        let link = Reprojection::new(theirs, samples, &own.system());
        let link = link.map_err(|problem| Problem::Unsuited(problem.to_string()))?;
        let sample = |share: DVec2| {
            link.to_sample(own.map_position(share * grid.cells().as_dvec2()))
                .unwrap_or(DVec2::splat(-1e6))
        };
        Ok(Self(shares().map(sample).collect()))
    }

    /// How many of the raster's samples lie across the terrain, and down it.
    pub fn span(&self) -> DVec2 {
        DVec2::from(DVec2::AXES.map(|axis| self.sample_at(axis).distance(self.0[0])))
    }

    /// At a share of the way across and down the terrain.
    pub fn sample_at(&self, share: DVec2) -> DVec2 {
        let place = share * f64::from(KNOTS - 1);
        let corner = place.as_uvec2().min(UVec2::splat(KNOTS - 2));
        let within = place - corner.as_dvec2();
        let row = |z: u32| {
            let pair = &self.0[(z * KNOTS + corner.x) as usize..];
            pair[0].lerp(pair[1], within.x)
        };
        row(corner.y).lerp(row(corner.y + 1), within.y)
    }

    /// [`RasterLink::sample_at`], if that does not bend.
    pub fn as_affine(&self) -> Option<DAffine2> {
        let [across, down] = DVec2::AXES.map(|axis| self.sample_at(axis) - self.0[0]);
        let straight = DAffine2::from_cols(across, down, self.0[0]);
        let fits = |(share, knot): (DVec2, &DVec2)| {
            straight.transform_point2(share).distance(*knot) < MOST_MISFIT
        };
        shares().zip(&self.0).all(fits).then_some(straight)
    }
}

/// The value that is nearest to a fractional `sample`; `None` beyond the raster.
pub fn nearest_value(raster: &Raster, sample: DVec2) -> Option<f32> {
    let pixel =
        UVec2::try_from(sample.round().as_ivec2()).ok().filter(|pixel| pixel.x < raster.columns)?;
    raster.values.get(pixel.y as usize * raster.columns as usize + pixel.x as usize).copied()
}

fn shares() -> impl Iterator<Item = DVec2> {
    (0..KNOTS * KNOTS)
        .map(|index| UVec2::new(index % KNOTS, index / KNOTS).as_dvec2() / f64::from(KNOTS - 1))
}
