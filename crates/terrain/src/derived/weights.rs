//! Evaluates a [`Cover`]: the layers' weights, and the composite map.

use fearless_simd::{Level, dispatch};
use glam::{IVec2, Vec3};

use super::climate::ClimateRow;
use super::mask::Readings;
use super::to_byte;
use crate::float::larger;
use crate::simplex::speckle;
use crate::terrain::NEIGHBOURS;
use crate::{
    ClimateMap, ClimateRule, Cover, Grid, LocalClimate, Map, Mask, Mixing, Surface, Survey, Window,
};

/// Cells to the ground that curvature is measured against.
pub(crate) const CURVATURE_REACH: i32 = 4;

/// The cover of one window.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct CoverMap {
    /// For each layer, from 0 to 255. At a texel they sum to 255, but for rounding.
    pub weights: Vec<Map<u8>>,
    /// The layers' colours by those weights, in linear RGB: the composite map.
    pub albedo: Map<Vec3>,
}

/// What the rules read, in the units of [`Mask`].
pub(super) struct Terms {
    pub altitude: Map<f32>,
    pub slope: Map<f32>,
    pub curvature: Map<f32>,
    pub shelter: Map<f32>,
    /// The normal's part towards the north.
    pub northward: Map<f32>,
}

impl Survey<'_> {
    /// The weights of `cover`'s layers, and their composite. `skylight` is this terrain's, at
    /// `window`'s level or at 0 if that is negative; it saves time where it holds the window.
    pub fn cover(&mut self, window: Window, cover: &Cover, skylight: Option<&Map<u8>>) -> CoverMap {
        let needs_shelter = cover.layers.iter().any(|layer| layer.reads_shelter());
        let (grid, skylight) =
            (self.terrain.grid(), skylight.filter(|_| self.terrain.exaggeration == 1.0));
        let terms = self.unexaggerated(|it| it.terms(window, skylight, needs_shelter));
        let blend_maps =
            cover.layers.iter().map(|layer| Some(layer.blend_map.as_ref()?.over(&grid, window)));
        let mut blend_maps = Vec::from_iter(blend_maps);
        let width = window.size.x as usize;
        let mut weights = vec![Map::filled(window, 0); cover.layers.len()];
        let mut albedo = Map::filled(window, Vec3::ZERO);
        let mut shares = vec![vec![0.0; width]; cover.layers.len()];
        let mut noise = [Vec::new(), Vec::new()];
        let mut channels = [vec![0.0; width], vec![0.0; width], vec![0.0; width]];
        let reads_climate =
            cover.layers.iter().any(|layer| layer.climate != ClimateRule::default());
        let temperate = ClimateMap::uniform(LocalClimate::TEMPERATE);
        let climate = cover.climate.as_deref().or(reads_climate.then_some(&temperate));
        let mut climate_row = ClimateRow::default();
        let is_noisy = reads_climate || cover.layers.iter().any(|layer| layer.reads_noise());
        let shift = cover.noise_origin - grid.margin().as_ivec2();
        let shift = (shift.as_dvec2() / window.stride()).round().as_ivec2();
        let noise_stride = window.stride() / f64::from(cover.noise_level).exp2();
        for (start, colors) in albedo.rows_mut() {
            for (stream, row) in (0..).zip(&mut noise) {
                row.resize(width, 0.0);
                if is_noisy {
                    speckle(cover.seed, stream, start + shift, noise_stride, row);
                }
            }
            let mut readings = terms.along(start, width, &noise);
            let position = |at: usize| {
                grid.position_of((start + IVec2::X * at as i32).as_dvec2() * window.stride())
            };
            if let Some(climate) = climate {
                climate.read(&readings, position, &mut climate_row);
                readings.northward = &climate_row.poleward;
                readings.curvature = &climate_row.curvature;
            }
            let apply_maps = |part: &Mask, shares: &mut [f32]| {
                part.apply_blend_map(&grid, window, start.y, shares)
            };
            dispatch!(Level::new(), _simd => {
                for (index, (layer, shares)) in cover.layers.iter().zip(&mut shares).enumerate() {
                    let altitude = if layer.climate.follows_tree_line { &climate_row.altitude } else { readings.altitude };
                    layer.start(&Readings { altitude, ..readings }, index, shares);
                    if let Some(map) = &mut blend_maps[index] {
                        map.apply(start.y, shares);
                    }
                    layer.apply_any(&readings, index, &apply_maps, &position, shares);
                    layer.finish(position, shares);
                    layer.climate.apply(&climate_row, shares);
                }
                cover.mix(&mut shares, &mut channels[0]);
                channels.iter_mut().for_each(|channel| channel.fill(0.0));
                for ((layer, shares), weights) in cover.layers.iter().zip(&shares).zip(&mut weights) {
                    let index = weights.index(start);
                    for (weight, &share) in weights.texels[index..][..width].iter_mut().zip(shares) {
                        *weight = to_byte(share);
                    }
                    for (channel, color) in channels.iter_mut().zip(layer.color.to_array()) {
                        channel.iter_mut().zip(shares).for_each(|(sum, share)| *sum += color * share);
                    }
                }
            });
            for (at, color) in colors.iter_mut().enumerate() {
                *color = Vec3::new(channels[0][at], channels[1][at], channels[2][at]);
            }
        }
        CoverMap { weights, albedo }
    }

    pub(super) fn terms(
        &mut self,
        window: Window,
        skylight: Option<&Map<u8>>,
        needs_shelter: bool,
    ) -> Terms {
        if window.level < 0 {
            let Terms { altitude, slope, curvature, shelter, northward } =
                self.terms(window.coarser(), skylight, needs_shelter);
            let [altitude, slope, curvature, shelter, northward] =
                [altitude, slope, curvature, shelter, northward].map(|map| map.refined(window));
            return Terms { altitude, slope, curvature, shelter, northward };
        }
        let own_skylight;
        let holds = |map: &&Map<u8>| {
            let corners = [window.origin, window.end() - IVec2::ONE];
            map.window.level == window.level && corners.iter().all(|&at| map.get(at).is_some())
        };
        let skylight = match skylight.filter(holds) {
            Some(given) => given,
            None => {
                own_skylight = if needs_shelter {
                    self.skylight(window)
                } else {
                    Map::filled(window, u8::MAX)
                };
                &own_skylight
            }
        };
        let heights = self.continued(window.padded(curvature_reach(window)));
        Terms::of(&self.terrain.grid(), &heights, window, skylight)
    }
}

/// In the texels of `window`.
fn curvature_reach(window: Window) -> i32 {
    (CURVATURE_REACH >> window.level.min(8)).max(1)
}

impl Terms {
    /// `heights` hold `window` and the reach of curvature round it.
    pub fn of(grid: &Grid, heights: &Map<f32>, window: Window, skylight: &Map<u8>) -> Self {
        let (reach, per_metre) = (curvature_reach(window), window.spacing(grid).recip().as_vec2());
        let [mut altitude, mut slope, mut curvature, mut shelter, mut northward] =
            std::array::from_fn(|_| Map::filled(window, 0.0));
        dispatch!(Level::new(), _simd => for (start, altitudes) in altitude.rows_mut() {
            let (length, index) = (altitudes.len(), slope.index(start));
            let here = heights.run(start, length);
            altitudes.copy_from_slice(here);
            let [west, east, north, south] = NEIGHBOURS.map(|to| heights.run(start + to, length));
            let (slopes, northward) =
                (&mut slope.texels[index..][..length], &mut northward.texels[index..][..length]);
            for at in 0..length {
                // One-sided rises keep a knife-edge steep, where a central one would call it flat.
                let squares = |one: f32, other: f32, per_metre: f32| {
                    ((one - here[at]).powi(2) + (other - here[at]).powi(2)) * per_metre * per_metre
                };
                let across = squares(west[at], east[at], per_metre.x);
                let rise = (0.5 * (across + squares(north[at], south[at], per_metre.y))).sqrt();
                slopes[at] = degrees_of(rise);
                northward[at] = 0.5 * (south[at] - north[at]) * per_metre.y / (1.0 + rise);
            }
            let [west, east, north, south] = NEIGHBOURS.map(|to| heights.run(start + to * reach, length));
            let per_reach = per_metre / (4 * reach) as f32;
            for (at, curvature) in curvature.texels[index..][..length].iter_mut().enumerate() {
                let rise = (west[at] + east[at] - 2.0 * here[at]) * per_reach.x
                    + (north[at] + south[at] - 2.0 * here[at]) * per_reach.y;
                *curvature = degrees_of(rise.abs()).copysign(rise);
            }
            for (shelter, &sky) in shelter.texels[index..].iter_mut().zip(skylight.run(start, length)) {
                *shelter = 1.0 - f32::from(sky) / 255.0;
            }
        });
        Terms { altitude, slope, curvature, shelter, northward }
    }
}

/// The arctangent of a rise that is not negative, within 0.01°. Unlike `atan` it vectorises.
#[inline(always)]
fn degrees_of(rise: f32) -> f32 {
    let tangent = (rise - 1.0) / (rise + 1.0);
    let square = tangent * tangent;
    45.0 + tangent * (57.2507 + square * (-18.4020 + square * (8.3805 - 2.2292 * square)))
}

impl Cover {
    /// Turns one row of each layer's shares into weights.
    #[inline(always)]
    fn mix(&self, shares: &mut [Vec<f32>], left: &mut [f32]) {
        let Some((first, others)) = shares.split_first_mut() else { return };
        left.fill(1.0);
        for shares in others.iter_mut().rev() {
            for (share, left) in shares.iter_mut().zip(&mut *left) {
                *share *= if self.mixing == Mixing::Over { *left } else { 1.0 };
                *left -= *share;
            }
        }
        if self.mixing == Mixing::Over {
            return first.copy_from_slice(left);
        }
        let is_painted = self.layers[0].blend_map.is_some();
        for (share, left) in first.iter_mut().zip(&mut *left) {
            *share = larger(if is_painted { *share } else { *left }, 1e-6);
            *left = 1.0 / (1.0 - *left + *share);
        }
        for shares in shares {
            shares.iter_mut().zip(&*left).for_each(|(share, scale)| *share *= scale);
        }
    }
}
