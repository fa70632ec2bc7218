//! Builds the lake or sea.

use glam::{IVec2, UVec2};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tarnfall_landscape::{Reflection, Water, WaterTexture};
use tarnfall_terrain::{Map, Surface, Terrain, Tile};

use crate::depressions;
use crate::error::Result;
use crate::schema::macros::{apply_keys, choices};
use crate::schema::values::{Amount, FileName, MapPoint, Number, Positive, Rgb, Share};
use crate::site::Site;

/// Cells on a side of the heights in which basins are told from the sea.
const BASIN_CELLS: u32 = 2048;
/// Square metres, and metres of depth. Outside the great depressions, no dry land is both so wide and
/// so low: polders are shallower, and mines smaller.
const LEAST_SEA: [f64; 2] = [500e6, 10.0];
/// Metres from 0 within which all the noise of a measured sea's surface lies.
const NOISE_REACH: f32 = 3.5;

/// `[water]`.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct WaterKeys {
    pub level: Number,
    pub reflection: Option<ReflectionKey>,
    pub refraction: Option<bool>,
    pub waves: Option<Amount>,
    pub reflectance: Option<Share>,
    pub color: Option<Rgb>,
    pub absorption: Option<Rgb>,
    pub glints: Option<Amount>,
    pub shore: Option<Amount>,
    pub mist: Option<Share>,
    pub mist_height: Option<Positive>,
    pub sea: Option<bool>,
    pub inland: Option<bool>,
    pub wave_length: Option<Positive>,
    pub surf: Option<Amount>,
    pub texture: Option<WaterTextureKeys>,
}

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WaterTextureKeys {
    pub image: FileName,
    pub size: Option<Positive>,
    pub speed: Option<MapPoint>,
    pub opacity: Option<Share>,
}

choices!(pub enum ReflectionKey as Reflection { Planar = "planar", Cube = "cube", Sky = "sky", });

/// How a terrain meets water.
#[derive(Clone, Copy)]
pub(crate) struct Coast {
    pub has_dry_edge: bool,
    has_wet_edge: bool,
    /// The height in metres that stands for most of the bed, if the data has no soundings. Where that
    /// is noisy, it is the top of the noise.
    flat_bed: Option<f64>,
}

impl Coast {
    pub const INLAND: Self = Self { has_dry_edge: true, has_wet_edge: false, flat_bed: None };

    pub fn survey(terrain: &Terrain, level: f64) -> Self {
        let heights = terrain.overview(Tile::CELLS);
        let last = heights.window().size.as_ivec2() - 1;
        let across = (0..=last.x).flat_map(|x| [IVec2::new(x, 0), last.with_x(x)]);
        let down = (0..=last.y).flat_map(|z| [IVec2::new(0, z), last.with_y(z)]);
        let is_dry = |height: f32| f64::from(height) > level;
        let edge = Vec::from_iter(across.chain(down).filter_map(|at| heights.get(at)).map(is_dry));
        let mut bed =
            Vec::from_iter(heights.texels().iter().copied().filter(|&it| f64::from(it) <= level));
        bed.sort_by(f32::total_cmp);
        let eighth = |count: usize| bed[bed.len() * count / 8];
        let flat_bed = match () {
            _ if bed.len() <= 100 => None,
            _ if eighth(1) == eighth(5) => Some(eighth(4).into()),
            _ if bed[0] > -NOISE_REACH && eighth(1) < 0.0 && eighth(4).abs() < 0.5 => {
                Some(f64::from(2.0 * eighth(4) - bed[0]).min(level))
            }
            _ => None,
        };
        Self { has_dry_edge: edge.contains(&true), has_wet_edge: edge.contains(&false), flat_bed }
    }
}

impl WaterKeys {
    /// Water that reaches the edge of scenic ground is a sea, unless the keys say otherwise.
    pub(super) fn water(&self, terrain: &Terrain, coast: &Coast, is_scenic: bool) -> Water {
        let mut water = Water::new(self.level.0);
        if self.sea.unwrap_or(is_scenic && coast.has_wet_edge) {
            water = Water::sea(water.level, terrain);
            if let Some(bed) = coast.flat_bed {
                // Most DEMs put the sea itself at 0, where water at 0 would have no depth.
                water.level = water.level.max(bed + 1e-3 * (terrain.bounds().max.y - bed));
                (water.bottomless_at, water.shore) =
                    (bed, (0.2 * (water.level - bed) as f32).min(water.shore));
                water.surf = water.surf.min(0.5 * (water.level - bed) as f32);
            }
            water.surf *= self.waves.map_or(1.0, |waves| waves.0.min(1.0) as f32);
        }
        apply_keys!(self => water;
            waves, wave_length, surf, reflectance, color, absorption, glints, shore, mist, mist_height);
        water
    }
}

impl Coast {
    /// The hollows below `level` that are no part of the sea, and their rims.
    pub fn dry_basins(&self, site: &Site<'_>, level: f64) -> Option<Map<bool>> {
        let heights = site.terrain.overview(BASIN_CELLS);
        let (window, texels) = (heights.window(), heights.texels());
        let mut is_wet = vec![false; texels.len()];
        let mut has_basins = false;
        for region in heights.regions(|height| height.is_nan() || f64::from(height) < level) {
            let is_sea =
                region.reaches_edge || self.is_enclosed_sea(site, &heights, &region.texels);
            has_basins |= !is_sea;
            region.texels.iter().for_each(|&at| is_wet[at as usize] = is_sea);
        }
        // The true shore lies somewhere between a wet sample and the dry one beside it.
        let is_dry = |index: u32| {
            let at = IVec2::new((index % window.size.x) as i32, (index / window.size.x) as i32);
            let near = (0..9).map(|it| {
                (at + IVec2::new(it % 3, it / 3) - 1).clamp(IVec2::ZERO, window.size.as_ivec2() - 1)
            });
            !near
                .map(|it| it.y as usize * window.size.x as usize + it.x as usize)
                .any(|at| is_wet[at])
        };
        has_basins.then(|| {
            Map::new(window, (0..texels.len() as u32).into_par_iter().map(is_dry).collect()).ok()
        })?
    }

    /// Whether the `basin`, which is texels of `heights`, joins the sea by a strait that is too narrow
    /// to be seen, as a lagoon or the Black Sea does.
    fn is_enclosed_sea(&self, site: &Site<'_>, heights: &Map<f32>, basin: &[u32]) -> bool {
        let height = |texel: &u32| f64::from(heights.texels()[*texel as usize]);
        let known = basin.iter().filter(|texel| !height(texel).is_nan());
        // No-data off a coast is sea too.
        let Some(deepest) = known.min_by(|a, b| height(a).total_cmp(&height(b))) else {
            return true;
        };
        let on_sea_bed = basin.iter().filter(|texel| Some(height(texel)) == self.flat_bed).count();
        if Some(height(deepest)) == self.flat_bed || 2 * on_sea_bed > basin.len() {
            return true;
        }
        let (grid, window) = (site.terrain.grid(), heights.window());
        let area = basin.len() as f64 * (grid.cell_size() * window.stride()).element_product();
        let depth = -height(deepest);
        if !site.is_real || area < LEAST_SEA[0] || depth < LEAST_SEA[1] {
            return false;
        }
        let texel = UVec2::new(deepest % window.size.x, deepest / window.size.x);
        match site.chart().degrees_at(grid.position_of(texel.as_dvec2() * window.stride())) {
            Some(place) => !depressions::holds(place.lat.into(), place.lon.into()),
            None => depth > depressions::DEEPEST,
        }
    }
}

impl WaterTextureKeys {
    pub(super) fn texture(&self, site: &Site<'_>) -> Result<WaterTexture> {
        let size = self.size.map_or(site.terrain.grid().extent().max_element() / 4.0, f64::from);
        let mut texture = WaterTexture::new(site.texture(&self.image)?, size);
        apply_keys!(self => texture; speed, opacity);
        Ok(texture)
    }
}
