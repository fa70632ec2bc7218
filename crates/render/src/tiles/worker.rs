//! Derives a tile's maps, on the pager's threads.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tarnfall_landscape::bake::{AmbientMaps, GroundMaps, Lighting, Recipe, ShadowMaps};
use tarnfall_paging::{Job, Store};
use tarnfall_terrain::TileId;

/// Which of a tile's maps are to be made.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Parts {
    pub ground: bool,
    pub shadows: bool,
    pub ambient: bool,
}

impl Parts {
    pub const NONE: Self = Self { ground: false, shadows: false, ambient: false };
}

pub(super) struct TileWorker {
    recipe: Mutex<Arc<Recipe>>,
    /// For the shadows. The recipe's own is for the ambient light.
    sunlight: Mutex<Lighting>,
    /// What each tile's next job makes. Its first makes the ground and the shadows in any case.
    orders: Mutex<HashMap<TileId, Parts>>,
}

pub(super) struct Made {
    pub ground: Option<GroundMaps>,
    pub shadows: Option<(ShadowMaps, Lighting)>,
    pub ambient: Option<AmbientMaps>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl TileWorker {
    pub fn new(recipe: &Recipe) -> Self {
        Self {
            recipe: Mutex::new(Arc::new(recipe.clone())),
            sunlight: Mutex::default(),
            orders: Mutex::default(),
        }
    }

    /// Jobs that start from now on follow `recipe`.
    pub fn follow(&self, recipe: &Recipe) {
        *lock(&self.recipe) = Arc::new(recipe.clone());
    }

    /// The same for the shadows.
    pub fn follow_sun(&self, sunlight: Lighting) {
        *lock(&self.sunlight) = sunlight;
    }

    pub fn order(&self, id: TileId, more: Parts) {
        let mut orders = lock(&self.orders);
        let parts = orders.entry(id).or_default();
        parts.ground |= more.ground;
        parts.shadows |= more.shadows;
        parts.ambient |= more.ambient;
    }

    pub fn cancel(&self, id: TileId) {
        lock(&self.orders).remove(&id);
    }
}

impl Store for TileWorker {
    type Key = TileId;
    type Page = Made;
    type Error = Infallible;

    fn load(&self, id: TileId, job: &Job) -> Result<Made, Infallible> {
        let parts = lock(&self.orders).remove(&id).unwrap_or_default();
        let (recipe, is_first) = (lock(&self.recipe).clone(), !job.is_reload());
        let Recipe { landscape, lighting, .. } = &*recipe;
        let sunlight = *lock(&self.sunlight);
        let makes = |is_wanted: bool| is_wanted && !job.is_cancelled();
        Ok(Made {
            shadows: makes(parts.shadows || is_first)
                .then(|| (sunlight.shadow_maps(landscape, id), sunlight)),
            ground: makes(parts.ground || is_first).then(|| recipe.ground_maps(id)).flatten(),
            ambient: makes(parts.ambient).then(|| lighting.ambient_maps(landscape, id)),
        })
    }
}
