//! Builds all that lies round a land. Each slow stage is a memoised function of the inputs that it
//! is listed with, so an edit runs only those that it reaches.

use std::sync::Arc;

use glam::{UVec2, Vec3Swizzles};
use tarnfall_cartography::Label;
use tarnfall_landscape::{KeptMaps, Landscape};
use tarnfall_terrain::{Basin, Surface, Terrain, Window};

use crate::backdrop::Surrounded;
use crate::courses;
use crate::data::DataLayers;
use crate::error::Result;
use crate::exaggeration::Stretch;
use crate::land::{BuildContext, Land, Warning};
use crate::lights::Lights;
use crate::look::{LakeKeys, SunPath, waterfalls};
use crate::memo::{Memo, Version};
use crate::overlays::Annotations;
use crate::planting::objects;
use crate::site::Site;

/// What the stages made.
pub struct Stages {
    pub landscape: Landscape,
    /// At its true heights.
    pub ground: Surrounded,
    pub annotations: Arc<Annotations>,
    pub data: Arc<DataLayers>,
    /// Those of both.
    pub labels: Arc<[Label]>,
    pub sun: SunPath,
    pub lights: Lights,
    /// The material, sky, air, sea and scatters, on the fitted ground.
    look: Arc<Landscape>,
    lakes: Vec<LakeKeys>,
    warnings: Vec<Warning>,
    memo: Memo,
}

/// The stages of the scene before an edit.
#[derive(Clone, Copy)]
pub struct Earlier<'a> {
    pub stages: &'a Stages,
    /// The samples whose heights have changed since.
    pub changed: Option<Window>,
}

impl Stages {
    pub fn run(land: &Land, work: BuildContext<'_>, earlier: Option<Earlier<'_>>) -> Result<Self> {
        let blueprint = work.blueprint;
        let keys = &blueprint.draft.keys;
        let memo = earlier.map(|earlier| earlier.stages.memo.fork()).unwrap_or_default();
        let before = earlier.map(|earlier| (&earlier.stages.ground, earlier.changed));
        let ground = Surrounded::new(land, work, &memo, before)?;
        let earlier = earlier.map(|earlier| Earlier {
            changed: earlier.changed.map(|own| ground.widened(own)),
            ..earlier
        });
        let site = Site { terrain: &ground.fitted, ..land.site(work) };
        let input = (Version(ground.fitted.clone()), site.climate, site.water_level);
        let nature = memo.get("nature", input, |_| {
            let is_natural = keys.material.clone().unwrap_or_default().is_natural(&site);
            if let Some(climate) =
                site.nature().climate.as_ref().filter(|_| is_natural && !site.climate.is_given)
            {
                let name = format!("{:?}", climate.kind).to_lowercase();
                work.note(&format!(
                    "the climate of its place is {name}; --climate chooses another"
                ));
            }
            Ok(site.nature().clone())
        })?;
        site.nature.get_or_init(|| nature);
        let chart = land.facts.chart(land.shaped().grid());
        let placement = blueprint.placement(&land.facts.contents);
        let stretch = Stretch { factor: site.exaggeration, placement };

        // Only farmland is worth making the look again for whenever a lake changes.
        let lakes = if keys.farmland.is_empty() { Vec::new() } else { basins(land, work)? };
        let input = (Version(ground.fitted.clone()), keys.look(), keys.planting(), lakes);
        let look = memo.get("look", input, |(_, look, planting, lakes)| {
            let lakes = Vec::from_iter(lakes.iter().map(|lake| &*lake.0));
            let mut landscape = stretch.look(look.landscape(&site, land.is_endless())?);
            planting.plant(&site, &lakes, &mut landscape)?;
            landscape.clip = blueprint.clip(&chart, work.reporter)?.map(Arc::new);
            Ok(Arc::new(landscape))
        })?;
        let input = (Version(look.clone()), keys.sun.clone(), keys.camera.stand);
        let sun = memo.get("sun", input, |(look, sun, observer)| {
            sun.path(&site, &look.0.sky, placement.alignment, *observer)
        })?;

        let mut landscape = Landscape::clone(&look);
        let drawn = earlier.and_then(|earlier| earlier.drawn_under(&look));
        let cache = blueprint.options().tile_cache() / 2;
        landscape.terrain = stretch.terrain(&ground.shaped, drawn, cache)?;
        lay_paint(&mut landscape, land, work)?;
        landscape.planting.objects = objects(&keys.objects, &site, &landscape)?;

        // Only a profile is worth reading the files again for whenever the ground changes.
        let profiled = keys.page.profile.then(|| Version(ground.shaped.clone()));
        let input = (Version(look.clone()), keys.annotations(), profiled);
        let annotations = memo.get("annotations", input, |(_, keys, _)| {
            keys.annotate(&site, &chart, &landscape, placement.position.xz()).map(Arc::new)
        })?;
        landscape.drawings = annotations.drawings.clone();

        let warnings = lay_courses(&mut landscape, land, work, &site, earlier)?;
        landscape.waterfalls = waterfalls(&keys.waterfalls, &keys.terrain)?;
        stretch.courses(&mut landscape);
        let input = (Version(look.clone()), landscape.roads.clone(), landscape.rivers.clone());
        let bridges = memo.get("bridges", input, |_| Ok(landscape.bridges()?))?;
        landscape.planting.objects.extend(bridges);
        let analysed = land.analysed();
        let analysis = keys.analysis();
        let ground_read =
            (!analysis.is_empty()).then(|| (Version(analysed.clone()), keys.lakes.clone()));
        let data =
            memo.get("data", (Version(look.clone()), analysis, ground_read), |(_, keys, _)| {
                keys.layers(analysed, &landscape, &site, &chart).map(Arc::new)
            })?;
        landscape.data = data.layers.clone();
        let input = (Version(annotations.clone()), Version(data.clone()));
        let labels = memo.get("labels", input, |_| {
            Ok(data.labels.iter().chain(&annotations.labels).cloned().collect())
        })?;
        set_storage(&mut landscape, land, work);
        landscape.align(placement.alignment);
        let may_wait = !blueprint.options().is_for_editing;
        let lights = keys.lighting().lights(&landscape, &chart, stretch, may_wait)?;
        let lakes = keys.lakes.clone();
        drop(site);
        Ok(Self {
            landscape,
            ground,
            annotations,
            data,
            labels,
            sun,
            lights,
            look,
            lakes,
            warnings,
            memo,
        })
    }
}

impl<'a> Earlier<'a> {
    /// Its ground as it was drawn and what has changed since, if that was under the same `look`.
    fn drawn_under(self, look: &Arc<Landscape>) -> Option<(&'a Arc<Terrain>, Option<Window>)> {
        let drawn = &self.stages.landscape.terrain;
        Arc::ptr_eq(&self.stages.look, look).then_some((drawn, self.changed))
    }
}

/// Those of the scene's lakes, and of the ponds that its steps left.
fn basins(land: &Land, work: BuildContext<'_>) -> Result<Vec<Version<Basin>>> {
    let named = land.courses(work, land.shaped().grid())?.lakes.into_iter().flatten();
    Ok(named.chain(land.ponds(work)?.iter().cloned()).map(Version).collect())
}

fn lay_paint(landscape: &mut Landscape, land: &Land, work: BuildContext<'_>) -> Result<()> {
    landscape.paint = land.brushwork(work.blueprint)?.paint;
    let (painted_on, drawn_on) = (land.original().shaped().grid(), landscape.terrain.grid());
    if painted_on != drawn_on {
        landscape.paint = landscape.paint.moved(&painted_on, &drawn_on)?;
    }
    Ok(())
}

/// Gives only the warnings that the `earlier` scene did not, but returns all.
fn lay_courses(
    landscape: &mut Landscape,
    land: &Land,
    work: BuildContext<'_>,
    site: &Site<'_>,
    earlier: Option<Earlier<'_>>,
) -> Result<Vec<Warning>> {
    let settled_lakes = match earlier {
        Some(earlier) => earlier.stages.lakes.clone(),
        None => work.blueprint.stored_keys().map(|keys| keys.lakes).unwrap_or_default(),
    };
    let warnings = courses::lay(landscape, land, work, site, &settled_lakes)?;
    let given = earlier.map_or(&[][..], |earlier| &earlier.stages.warnings);
    for warning in warnings.iter().filter(|new| given.iter().all(|old| old.key != new.key)) {
        work.warn(warning);
    }
    Ok(warnings)
}

/// Says where its maps are kept, and how much memory its tiles may take.
fn set_storage(landscape: &mut Landscape, land: &Land, work: BuildContext<'_>) {
    let origin = &work.blueprint.origin;
    // The maps of endless or refined land would grow its world without end.
    let stored = origin.stored.as_ref().filter(|_| {
        !land.is_endless() && !land.is_refined() && work.blueprint.source_grid.is_none()
    });
    landscape.kept_maps = stored.map(|stored| KeptMaps(stored.maps.clone()));
    // A view from refined ground has many more levels of tiles, each computed, and its finest detail is soft.
    if land.is_refined() && !landscape.terrain.is_held_whole() {
        landscape.texel_scale = 1.6;
        landscape.tile_memory *= 2;
    }
    if let Some(budget) = origin.options.memory_budget {
        let is_held =
            land.shaped().is_held_whole() && landscape.terrain.grid().margin() == UVec2::ZERO;
        let for_paging = origin.options.tile_cache() + origin.options.edits();
        landscape.tile_memory = budget - if is_held { 0 } else { for_paging };
    }
}
