//! Says what the steps and the lakes could not do as they were asked.

use tarnfall_terrain::{Erosion, Fields, Grid, Masked, Road, Stamp, Strata, Talus, Uplift};

use super::Plan;
use crate::error::{Problem, Result};
use crate::look::LakeKeys;

/// Metres by which a road's end may miss the ground unremarked.
const SLIGHT_MISS: f64 = 0.5;

/// Something that the work went on without.
#[derive(Clone)]
pub struct Warning {
    pub key: String,
    pub text: String,
}

/// `idle` are the places of the steps that did nothing, with the causes. A lake with no hollow is an error, unless it is one of those that are `settled`: then the ground
/// has changed under it, and may change back.
pub fn warnings(
    plan: &Plan,
    grid: Grid,
    fields: &Fields,
    idle: &[(usize, &str)],
    lakes: &[LakeKeys],
    settled: &[LakeKeys],
) -> Result<Vec<Warning>> {
    let (mut warnings, mut roads) = (Vec::new(), fields.roads.iter());
    let mut warning = |key: String, text: String| warnings.push(Warning { key, text });
    for (index, step, _) in plan.listed() {
        let key = format!("terrain.steps.{index}");
        let is_off =
            |at: glam::DVec2, reach: f64| (at.abs() - grid.extent() / 2.0).max_element() > reach;
        if let Some(masked) = step.downcast_ref::<Masked>()
            && masked.paint.is_none()
            && masked.window(&grid).is_none()
        {
            let text = "its shape holds no sample of the terrain, so the step does nothing";
            warning(format!("{key}.mask"), text.into());
        }
        if let Some(stamp) = step.downcast_ref::<Stamp>()
            && is_off(stamp.centre, stamp.size.length() / 2.0)
        {
            warning(
                format!("{key}.at"),
                "this is off the terrain, so the step does nothing".into(),
            );
        }
        let wears_beds = |(later, step, _): (usize, &tarnfall_terrain::SharedStep, _)| {
            later > index && (step.is::<Erosion>() || step.is::<Uplift>() || step.is::<Talus>())
        };
        if step.is::<Strata>() && !plan.listed().any(wears_beds) {
            let text = "it only colours the rock; put `erode`, `uplift` or `talus` after it to shape the land";
            warning(key.clone(), text.into());
        }
        let road = step.is::<Road>().then(|| roads.next()).flatten();
        if let Some(miss) = road.map(|it| it.miss()).filter(|&miss| miss > SLIGHT_MISS) {
            warning(
                key,
                format!(
                    "the road is too short to climb within its grade, so its ends miss the ground by {miss:.1} m; lengthen it, or raise `max_grade`"
                ),
            );
        }
    }
    for (index, (keys, filled)) in lakes.iter().zip(&fields.lakes).enumerate() {
        let key = format!("lakes.{index}");
        match filled {
            Ok(basin) if keys.level.is_some_and(|level| level.0 > basin.level() + 0.01) => {
                warning(
                    format!("{key}.level"),
                    format!(
                        "the hollow spills at {:.2} m, so the lake stands there",
                        basin.level()
                    ),
                );
            }
            Ok(_) => {}
            Err(why) if settled.iter().any(|it| (it.at, it.level) == (keys.at, keys.level)) => {
                warning(key, format!("the lake is dry: {why}"))
            }
            Err(why) => return Err(Problem::key(&key, why)),
        }
    }
    for (index, why) in idle {
        let key = format!("terrain.steps.{index}");
        if !warnings.iter().any(|known| known.key.starts_with(&format!("{key}."))) {
            warnings.push(Warning { key, text: format!("the step does nothing: {why}") });
        }
    }
    // Each road of a file would say the same.
    warnings.dedup_by(|later, earlier| later.key == earlier.key);
    Ok(warnings)
}
