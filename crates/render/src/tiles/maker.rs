//! Derives a tile's maps, on the pager's threads.

use std::collections::HashSet;
use std::convert::Infallible;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glam::DVec3;
use half::f16;
use half::slice::HalfFloatSliceExt;
use tarnfall_paging::{Job, Store};
use tarnfall_terrain::{
    Cover, CoverMap, Footprint, Map, MapKey, Paint, RiverCourse, Surface, Survey, Terrain, Tile,
    TileId, Window,
};

use crate::{KeptMaps, srgb};

/// Part of what a kept light map is made from. Change it when their code gives other values.
const LIGHT_VERSION: f64 = 1.0;

/// Finest first.
pub(super) type Mips<T> = Vec<Vec<T>>;

/// What the maps are derived from.
#[derive(Clone)]
pub(crate) struct Recipe {
    pub terrain: Arc<Terrain>,
    pub to_sun: DVec3,
    pub cover: Option<Arc<Cover>>,
    /// For each layer of the cover; the composite map carries it.
    pub speculars: Vec<f32>,
    /// The level that water and spray are lit at, if there are any.
    pub overview_floor: Option<f64>,
    pub paint: Paint,
    pub rivers: Vec<Arc<RiverCourse>>,
    pub kept_maps: Option<KeptMaps>,
    /// Sunlight is kept only until then, since the next run starts with the first sun again.
    pub sun_has_moved: bool,
}

pub(super) struct Maker {
    recipe: Mutex<Recipe>,
    /// Tiles whose next reload is for more than a move of the sun.
    reshaped: Mutex<HashSet<TileId>>,
}

pub(super) struct Made {
    /// Absent if only the sun has moved.
    pub ground: Option<Ground>,
    pub sunlight: Mips<u8>,
    pub sunlight_footprint: Footprint,
    /// Comes with the root tile.
    pub overview: Option<Map<u8>>,
}

pub(super) struct Ground {
    pub tile: Arc<Tile>,
    pub slopes: Mips<f16>,
    pub skylight: Mips<u8>,
    /// Four layers a texel; further groups of four lie side by side.
    pub weights: Mips<[u8; 4]>,
    /// sRGB, and specular.
    pub composite: Mips<[u8; 4]>,
    /// Absent where there are none.
    pub stains: Vec<Option<Vec<[u8; 4]>>>,
    pub footprint: Footprint,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Maker {
    pub fn new(recipe: Recipe) -> Self {
        Self { recipe: Mutex::new(recipe), reshaped: Mutex::default() }
    }

    /// Jobs that start from now on follow `recipe`.
    pub fn follow(&self, recipe: &Recipe, reshaped: &[TileId]) {
        lock(&self.recipe).clone_from(recipe);
        lock(&self.reshaped).extend(reshaped);
    }
}

impl Store for Maker {
    type Key = TileId;
    type Page = Made;
    type Error = Infallible;

    fn load(&self, id: TileId, job: &Job) -> Result<Made, Infallible> {
        let is_whole = lock(&self.reshaped).remove(&id) || !job.is_reload();
        let recipe = lock(&self.recipe).clone();
        let mut survey = Survey::new(&recipe.terrain);
        let finest = recipe.sunlight(&mut survey, id);
        let mips = std::iter::successors(Some(finest), |finer| Some(halved(finer)));
        let floor = recipe.overview_floor.filter(|_| id == recipe.terrain.root_tile());
        Ok(Made {
            sunlight: mips.take(Tile::SLOPE_LEVELS as usize).collect(),
            sunlight_footprint: survey.into_footprint(),
            ground: (is_whole && !job.is_cancelled()).then(|| recipe.ground(id)).flatten(),
            overview: floor.map(|level| {
                let mut survey = Survey::new(&recipe.terrain).flooded_to(level);
                survey.sunlight(recipe.overview(), recipe.to_sun)
            }),
        })
    }
}

impl Recipe {
    /// The whole terrain in at most 513 texels a side.
    pub fn overview(&self) -> Window {
        Window::whole(&self.terrain.grid(), self.terrain.root_tile().level.saturating_sub(1) as i32)
    }

    pub fn weight_groups(&self) -> u32 {
        self.speculars.len().div_ceil(4) as u32
    }

    /// By how many levels the cover is finer than its tile, within the width that any device has.
    pub fn cover_refinement(&self) -> u32 {
        let Some(cover) = &self.cover else { return 0 };
        let room = (4096 / (self.weight_groups() * (Tile::SIDE - 1))).ilog2();
        cover.finest_level(&self.terrain.grid()).unsigned_abs().min(room)
    }

    fn sunlight(&self, survey: &mut Survey<'_>, id: TileId) -> Vec<u8> {
        let window = Window::of_tile(id);
        let make = |survey: &mut Survey<'_>| survey.sunlight(window, self.to_sun).texels().to_vec();
        let Some(KeptMaps(kept)) = self.kept_maps.as_ref().filter(|_| !self.sun_has_moved) else {
            return make(survey);
        };
        let recipe = self.to_sun.extend(LIGHT_VERSION).to_array().map(f64::to_le_bytes);
        let key = MapKey { kind: "sunlight".into(), tile: id };
        let map = survey.cached(&**kept, key, recipe.as_flattened(), make);
        if map.len() == window.size.element_product() as usize { map } else { make(survey) }
    }

    fn skylight(&self, survey: &mut Survey<'_>, id: TileId, level: i32) -> Map<u8> {
        let window = Window::of_tile(id).at_level(level);
        let kept = self.kept_maps.as_ref().and_then(|KeptMaps(kept)| {
            let key = MapKey { kind: format!("skylight {level}"), tile: id };
            let make = |survey: &mut Survey<'_>| survey.skylight(window).texels().to_vec();
            Map::new(window, survey.cached(&**kept, key, &LIGHT_VERSION.to_le_bytes(), make)).ok()
        });
        kept.unwrap_or_else(|| survey.skylight(window))
    }

    /// Each mip level is derived at its own level, as the parent tile's is, so that nothing
    /// changes where one stands beside the other.
    fn ground(&self, id: TileId) -> Option<Ground> {
        let (tile, window) = (self.terrain.tile(id)?, Window::of_tile(id));
        let mut survey = Survey::new(&self.terrain);
        let end = window.level + Tile::SLOPE_LEVELS as i32;
        let skylight: Vec<Map<u8>> =
            (window.level..end).map(|level| self.skylight(&mut survey, id, level)).collect();
        let (mut weights, mut composite) = (Vec::new(), Vec::new());
        if let Some(cover) = &self.cover {
            for level in window.level - self.cover_refinement() as i32..end {
                let known = usize::try_from(level - window.level).ok().map(|mip| &skylight[mip]);
                let mut map = survey.cover(window.at_level(level), cover, known);
                self.paint.lay_over(cover, &mut map);
                weights.push(grouped(&map.weights));
                composite.push(self.composite(&map));
            }
        }
        Some(Ground {
            slopes: slopes_of(&tile),
            stains: (window.level..end).map(|level| self.stains(window.at_level(level))).collect(),
            skylight: skylight.iter().map(|map| map.texels().to_vec()).collect(),
            footprint: survey.into_footprint(),
            weights,
            composite,
            tile,
        })
    }

    fn composite(&self, map: &CoverMap) -> Vec<[u8; 4]> {
        let mut speculars = vec![0.0_f32; map.albedo.texels().len()];
        for (weights, specular) in map.weights.iter().zip(&self.speculars) {
            for (sum, &weight) in speculars.iter_mut().zip(weights.texels()) {
                *sum += specular * f32::from(weight);
            }
        }
        let texel = |(&albedo, specular): (&glam::Vec3, f32)| {
            let [red, green, blue, _] = srgb::encode(albedo);
            [red, green, blue, specular as u8]
        };
        map.albedo.texels().iter().zip(speculars).map(texel).collect()
    }
}

fn grouped(weights: &[Map<u8>]) -> Vec<[u8; 4]> {
    let side = weights[0].window().size.x as usize;
    let (mut texels, absent) = (Vec::new(), vec![0; side]);
    for row in 0..side {
        for group in weights.chunks(4) {
            let [a, b, c, d] = [0, 1, 2, 3].map(|at| {
                group.get(at).map_or(&absent[..], |map| &map.texels()[row * side..][..side])
            });
            texels.extend((0..side).map(|at| [a[at], b[at], c[at], d[at]]));
        }
    }
    texels
}

fn halved(texels: &[u8]) -> Vec<u8> {
    let side = texels.len().isqrt();
    let mean = |(north, south): (&[u8], &[u8])| {
        ((north.iter().chain(south).map(|&it| u16::from(it)).sum::<u16>() + 2) / 4) as u8
    };
    let pairs = texels.chunks_exact(2 * side).map(|rows| rows.split_at(side));
    pairs
        .flat_map(|(north, south)| north.chunks_exact(2).zip(south.chunks_exact(2)).map(mean))
        .collect()
}

pub(super) fn slopes_of(tile: &Tile) -> Mips<f16> {
    (0..Tile::SLOPE_LEVELS).map(|level| half_slopes(tile, level)).collect()
}

fn half_slopes(tile: &Tile, level: u32) -> Vec<f16> {
    let mut slopes: Vec<f32> = bytemuck::cast_vec(tile.slopes(level));
    slopes.iter_mut().for_each(|slope| *slope = slope.clamp(-6e4, 6e4));
    let mut halves = vec![f16::ZERO; slopes.len()];
    halves.convert_from_f32_slice(&slopes);
    halves
}
