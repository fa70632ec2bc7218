//! Builds the lake or sea.

use glam::{IVec2, UVec2};
use rayon::prelude::*;
use tarnfall_landscape::{Reflection, Water, WaterTexture};
use tarnfall_terrain::{Map, Surface, Terrain, Tile};

use crate::depressions;
use crate::error::Result;
use crate::schema::LandSize;
use crate::schema::macros::{choices, keys};
use crate::schema::values::{Amount, FileName, MapPoint, Number, Positive, Rgb, Share};
use crate::site::{Nature, Site};

/// Cells on a side of the heights in which basins are told from the sea.
const BASIN_CELLS: u32 = 2048;
/// Square metres, and metres of depth. Outside the great depressions, no dry land is both so wide and
/// so low: polders are shallower, and mines smaller.
const LEAST_SEA: [f64; 2] = [500e6, 10.0];
/// Metres from 0 within which all the noise of a measured sea's surface lies.
const NOISE_REACH: f32 = 3.5;

keys! {
    /// Water at one level. It ends at a plinth, and otherwise reaches the horizon if the terrain's edge
    /// lies below it. The defaults here are a lake's; a sea is bluer.
    #[serde(default)]
    #[sets(Water, usually = Water::new(0.0))]
    pub struct WaterKeys {
        /// Of its surface.
        #[key(unit = "m", slider = LandSize::heights)]
        pub level: Number,
        /// Chooses a sea's defaults or a lake's.
        #[key(fitted = "a sea if it reaches the edge")]
        pub sea: Option<bool>,
        /// Whether it also fills hollows that it cannot reach from the edge.
        #[key(default = true)]
        pub inland: Option<bool>,
        /// In a breeze of 8 m/s. 0 is a still mirror, from 1 up they break the reflection, and from 2.5 they
        /// are swell. A sea has 2.4.
        #[key(linear = [0.0, 8.0])]
        pub waves: Option<Amount> => waves,
        /// Between the longest waves' crests. A sea's is 9 cells.
        #[key(unit = "m", log = [0.5, 500.0])]
        pub wave_length: Option<Positive> => wave_length,
        /// The depth within which waves break. A sea's is fitted.
        #[key(unit = "m", linear = [0.0, 10.0])]
        pub surf: Option<Amount> => surf,
        /// `planar` is exact. `cube` marches each reflected ray, and takes the ground's material from a
        /// cube at the lake's centre; it is a little softer. `sky` is the sky alone.
        #[key(default = "planar")]
        pub reflection: Option<ReflectionKey>,
        /// Whether ripples bend the bed. It is the whole scene's.
        #[key(fitted = "true, but for `low` quality")]
        pub refraction: Option<bool>,
        /// Looking straight down. Fresnel takes it to 1 at a grazing angle.
        pub reflectance: Option<Share> => reflectance,
        /// Of bottomless water.
        pub color: Option<Rgb> => color,
        /// Of red, green and blue.
        #[key(unit = "1/m")]
        pub absorption: Option<Rgb> => absorption,
        /// From the sun, the moon and lights.
        #[key(unit = "×", linear = [0.0, 4.0])]
        pub glints: Option<Amount> => glints,
        /// The depth over which it fades in.
        #[key(unit = "m", linear = [0.0, 2.0])]
        pub shore: Option<Amount> => shore,
        /// Its density at the surface.
        #[key(unit = "1/m", linear = [0.0, 0.01])]
        pub mist: Option<Share> => mist,
        /// Over which the mist thins by e.
        #[key(unit = "m", log = [0.5, 100.0])]
        pub mist_height: Option<Positive> => mist_height,
        /// From open to frozen over. Ice spreads from the shallows.
        #[key(fitted = "by the climate and the season")]
        pub ice: Option<Share> => ice,
        /// An image that drifts on it.
        pub texture: Option<WaterTextureKeys>,
    }
}

keys! {
    /// An image that repeats over the water, lit as level ground.
    #[sets(WaterTexture)]
    pub struct WaterTextureKeys {
        /// The image.
        #[key(required = true)]
        pub image: FileName,
        /// Across one repeat.
        #[key(unit = "m", slider = LandSize::lengths, fitted = "a quarter of the terrain")]
        pub size: Option<Positive>,
        /// In X and Z.
        #[key(unit = "m/s", fitted = "one repeat east in 20 s")]
        pub speed: Option<MapPoint> => speed,
        /// 1 hides the bed and the reflection.
        #[key(default = 0.5)]
        pub opacity: Option<Share> => opacity,
    }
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
        let mut bed = Vec::from_iter(
            heights.texels().iter().copied().filter(|&texel| f64::from(texel) <= level),
        );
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
    pub(super) fn water(
        &self,
        terrain: &Terrain,
        coast: &Coast,
        is_scenic: bool,
        nature: &Nature,
    ) -> Water {
        let mut water = Water::new(self.level.0);
        let climate = nature.climate.as_ref();
        water.color = climate.map_or(water.color, |climate| climate.kind.biome().water);
        // Lakes freeze a little above where snow lies, and the sea only far above it.
        let lying = climate.map_or(f64::MIN, |climate| {
            (water.level - climate.snow_line(&nature.zones)) / nature.zones.relief
        });
        water.ice = (8.0 * lying).clamp(0.0, 1.0) as f32;
        if self.sea.unwrap_or(is_scenic && coast.has_wet_edge) {
            water = Water::sea(water.level, terrain);
            water.ice = (lying - 0.6).clamp(0.0, 1.0) as f32;
            if let Some(bed) = coast.flat_bed {
                // Most DEMs put the sea itself at 0, where water at 0 would have no depth.
                water.level = water.level.max(bed + 1e-3 * (terrain.bounds().max.y - bed));
                (water.bottomless_at, water.shore) =
                    (bed, (0.2 * (water.level - bed) as f32).min(water.shore));
                water.surf = water.surf.min(0.5 * (water.level - bed) as f32);
            }
            water.surf *= self.waves.map_or(1.0, |waves| waves.0.min(1.0) as f32);
        }
        self.applied_to(water)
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
        Ok(self.applied_to(WaterTexture::new(site.texture(&self.image)?, size)))
    }
}
