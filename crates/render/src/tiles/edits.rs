//! Which maps an edit outdates.

use std::sync::Arc;

use tarnfall_gpu::Encoder;
use tarnfall_landscape::bake::Recipe;
use tarnfall_terrain::{Footprint, Surface, TileId, Window};

use super::TilePool;
use super::worker::Parts;
use crate::{Error, Lake, Landscape};

impl TilePool {
    /// Whether its images can hold what `recipe` makes, and what they hold now can stand in.
    pub fn suits(&self, recipe: &Recipe) -> bool {
        let shape = |it: &Recipe| {
            (
                it.landscape.terrain.layout(),
                it.landscape.terrain.has_holes(),
                it.landscape.has_canopy(),
                it.weight_groups(),
                it.cover_refinement(),
            )
        };
        shape(recipe) == shape(&self.recipe)
            && (self.images.has_room_for_stains || !recipe.landscape.has_stains())
    }

    /// Takes a recipe that it [`TilePool::suits`], whose heights differ only within `changed`. They
    /// are uploaded now, and whatever else is outdated is derived again in the background.
    pub fn follow(
        &mut self,
        encoder: &mut Encoder<'_>,
        recipe: Recipe,
        changed: Option<Window>,
    ) -> Result<(), Error> {
        let old = std::mem::replace(&mut self.recipe, recipe);
        let new = &self.recipe;
        if new.landscape.has_stains() {
            self.images.expect_stains(encoder, self.resident.values().map(|it| it.slot))?;
        }
        for (&id, resident) in self.resident.iter_mut().filter(|_| changed.is_some()) {
            let is_near =
                changed.is_some_and(|changed| resident.ground_footprint.touches(&changed));
            if let Some(tile) = new.landscape.terrain.resident().tile(id).filter(|_| is_near) {
                resident.take_shape(encoder, &self.images, &tile)?;
            }
        }

        let (is_recovered, [old, new]) = (!new.covers_like(&old), [&old.landscape, &new.landscape]);
        let relief = |it: &Landscape| it.terrain.bounds().max.y - it.terrain.bounds().min.y;
        let repainted = repainted(old, new);
        // A tile that is still being made may have read anything.
        let is_touched = |footprint: Option<&Footprint>| {
            changed.is_some_and(|changed| {
                footprint.is_none_or(|footprint| footprint.touches(&changed))
            })
        };
        let outdated = |id: TileId| {
            let resident = self.resident.get(&id);
            let ground = is_recovered
                || repainted.iter().any(|it| it.overlaps(&Window::of_tile(id)))
                || is_touched(resident.map(|it| &it.ground_footprint));
            let shadows =
                relief(new) > relief(old) || is_touched(resident.map(|it| &it.shadow_footprint));
            (ground || shadows).then_some((id, Parts { ground, shadows, ambient: false }))
        };
        let outdated = Vec::from_iter(self.pager.keys().filter_map(outdated));

        let sea = |own: &Landscape| {
            own.water.map(|water| (water.level, water.color, own.dry_basins.clone()))
        };
        let is_recolored = is_recovered
            || new.material != old.material
            || sea(new) != sea(old)
            || relief(new) != relief(old);
        self.lit.retain(|id| {
            let footprint = self.resident.get(id).and_then(|it| it.ambient_footprint.as_ref());
            let is_repainted =
                repainted.iter().any(|it| footprint.is_none_or(|read| read.touches(it)));
            !is_recolored && !is_repainted && !is_touched(footprint)
        });
        self.worker.follow(&self.recipe);
        self.order(outdated);
        Ok(())
    }
}

/// Where paint, rivers, roads, lakes, farmland, clearings or the highlight differ.
pub(crate) fn repainted(old: &Landscape, new: &Landscape) -> Vec<Window> {
    let beyond = |own: &Landscape, other: &Landscape| {
        let grid = own.terrain.grid();
        let is_new = |lake: &&Lake| {
            let is_alike =
                |old: &Lake| old.basin == lake.basin && old.water.color == lake.water.color;
            !other.lakes.iter().any(is_alike)
        };
        let rivers = absent_from(&other.rivers, &own.rivers).filter_map(|it| it.window());
        let roads = absent_from(&other.roads, &own.roads).filter_map(|it| it.window());
        let tinted = absent_from(other.highlight.as_slice(), own.highlight.as_slice());
        let tinted = tinted.map(|it| it.window().padded(1).at_level(0));
        let lakes = own.lakes.iter().filter(is_new).map(|it| it.window(&grid));
        let farmed =
            absent_from(other.farmland.as_slice(), own.farmland.as_slice()).map(|it| it.window());
        let cleared =
            own.clearings.iter().filter(|area| !other.clearings.contains(area)).map(|area| {
                let [origin, end] = area.corners().map(|corner| grid.sample_at(corner).as_ivec2());
                Window { level: 0, origin, size: (end - origin + 1).as_uvec2() }.padded(1)
            });
        Vec::from_iter(rivers.chain(roads).chain(tinted).chain(lakes).chain(farmed).chain(cleared))
    };
    [beyond(new, old), beyond(old, new), Vec::from_iter(new.paint.changes_from(&old.paint))]
        .concat()
}

fn absent_from<'a, T: PartialEq>(
    known: &'a [Arc<T>],
    all: &'a [Arc<T>],
) -> impl Iterator<Item = &'a Arc<T>> {
    let are_same = |one: &Arc<T>, other: &Arc<T>| Arc::ptr_eq(one, other) || one == other;
    // A network's thousands of streams come first, and mostly stay.
    let shared = known.iter().zip(all).take_while(|(one, other)| are_same(one, other)).count();
    all[shared..]
        .iter()
        .filter(move |own| !known[shared..].iter().any(|other| are_same(other, own)))
}
