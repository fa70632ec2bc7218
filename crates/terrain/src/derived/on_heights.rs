//! A step's [`Mask`], measured on bare heights.

use glam::IVec2;

use super::mask::Readings;
use super::weights::Terms;
use crate::simplex::speckle;
use crate::{BlendMap, Grid, Map, Mask, Sheet, Window};

/// Metres that stand for a cell in the noise, so that its patches are the same on any grid.
const NOISE_CELL: f64 = 4.0;

impl Mask {
    /// Its value at each texel of `window`, times `paint` and `weights`. `heights` hold the window
    /// and the reach of curvature round it.
    pub(crate) fn on_heights(
        &self,
        grid: &Grid,
        heights: &Map<f32>,
        window: Window,
        skylight: Option<&Map<u8>>,
        paint: Option<&Sheet<u8>>,
        weights: Option<&BlendMap>,
    ) -> Vec<f32> {
        let (open, width) = (Map::filled(window, u8::MAX), window.size.x as usize);
        let terms = Terms::of(grid, heights, window, skylight.unwrap_or(&open));
        let maps = self.blend_map.as_deref().into_iter().chain(weights);
        let mut maps = Vec::from_iter(maps.map(|map| map.over(grid, window)));
        let paint = paint.map(|sheet| Map { window, texels: sheet.read(window) });
        let (mut all, mut noise) = (Map::filled(window, 0.0), [vec![0.0; width], vec![0.0; width]]);
        let middle = (grid.cells().as_dvec2() / (2.0 * window.stride())).as_ivec2();
        for (start, shares) in all.rows_mut() {
            for (stream, row) in (0..).zip(&mut noise).filter(|_| self.reads_noise()) {
                speckle(0, stream, start - middle, window.spacing(grid).x / NOISE_CELL, row);
            }
            let readings = terms.along(start, width, &noise);
            self.start(&readings, 0, shares);
            maps.iter_mut().for_each(|map| map.apply(start.y, shares));
            for (share, &weight) in
                shares.iter_mut().zip(paint.iter().flat_map(|it| it.run(start, width)))
            {
                *share *= f32::from(weight) / 255.0;
            }
            let position = |at: usize| {
                grid.position_of((start + IVec2::X * at as i32).as_dvec2() * window.stride())
            };
            let apply_maps = |part: &Self, shares: &mut [f32]| {
                part.apply_blend_map(grid, window, start.y, shares)
            };
            self.apply_any(&readings, 0, &apply_maps, &position, shares);
            self.finish(position, shares);
        }
        all.texels
    }
}

impl Terms {
    /// `width` texels eastwards from `start`.
    #[inline(always)]
    pub(super) fn along<'a>(
        &'a self,
        start: IVec2,
        width: usize,
        noise: &'a [Vec<f32>; 2],
    ) -> Readings<'a> {
        Readings {
            altitude: self.altitude.run(start, width),
            slope: self.slope.run(start, width),
            curvature: self.curvature.run(start, width),
            shelter: self.shelter.run(start, width),
            northward: self.northward.run(start, width),
            noise: noise.each_ref().map(Vec::as_slice),
        }
    }
}
