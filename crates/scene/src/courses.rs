//! Lays a land's rivers, roads, lakes and clearings in its landscape.

use std::sync::Arc;

use glam::Vec3Swizzles;
use tarnfall_landscape::Landscape;
use tarnfall_terrain::{River, Station, Surface};

use crate::error::Result;
use crate::land::{BuildContext, Land, Warning, warnings};
use crate::look::LakeKeys;
use crate::site::Site;

/// Depths of a river by which ground must stand over its water to dam it.
const DAM_DEPTHS: f64 = 1.0;

/// `settled` are the lakes that the scene had before this change.
pub fn lay(
    landscape: &mut Landscape,
    land: &Land,
    work: BuildContext<'_>,
    site: &Site<'_>,
    settled: &[LakeKeys],
) -> Result<Vec<Warning>> {
    let (plan, mut fields) =
        (land.plan(work.blueprint)?, land.courses(work, landscape.terrain.grid())?);
    let keys = &work.blueprint.draft.keys.lakes;
    let mut warnings = warnings(
        &plan,
        land.original().shaped().grid(),
        &fields,
        &land.idle_steps(&plan),
        keys,
        settled,
    )?;
    let material = work.blueprint.draft.keys.material.clone().unwrap_or_default();
    let nature = material.nature(site);
    let filled = keys
        .iter()
        .zip(&fields.lakes)
        .filter_map(|(keys, basin)| Some((keys, basin.clone().ok()?)));
    landscape.lakes =
        filled.map(|(keys, basin)| keys.lake(basin, site, &nature)).collect::<Result<_>>()?;
    // A pond that one of `[[lakes]]` names has that one's level and look.
    for pond in land.ponds(work)? {
        if !fields.lakes.iter().flatten().any(|named| named.covers(pond.deepest().xz())) {
            landscape.lakes.push(LakeKeys::at(pond.middle().into()).lake(
                pond.clone(),
                site,
                &nature,
            )?);
        }
    }

    // It passes under a road, as through a culvert.
    let is_buried = |station: &Station| {
        let (at, top) = (station.position.xz(), station.position.y + DAM_DEPTHS * station.depth);
        let across =
            [-0.5, 0.0, 0.5].map(|side| at + station.heading.perp() * side * station.half_width);
        across.iter().all(|&at| land.shaped().height_at(at).is_some_and(|height| height > top))
            && !fields.roads.iter().any(|road| road.is_near(at))
    };
    let places = plan.listed().filter(|(_, step, _)| step.is::<River>());
    for (river, (index, ..)) in fields
        .rivers
        .iter_mut()
        .filter(|river| river.is_drawn())
        .zip(places)
        .filter(|_| plan.may_bury_a_river())
    {
        if let Some(dammed) = river.dammed(is_buried) {
            let text = "a later step buries the river, so its water ends there; move the river after that step".into();
            warnings.push(Warning { key: format!("terrain.steps.{index}"), text });
            *river = Arc::new(dammed);
        }
    }
    landscape.clearings = plan.clearings(&work.keys().steps);
    (landscape.rivers, landscape.roads) = (fields.rivers, fields.roads);
    Ok(warnings)
}
