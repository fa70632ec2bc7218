//! What a bare height file leaves open, guessed from its shape. Each guess is told to the user and
//! becomes a key, so it can be edited and is saved.

mod noisy_sea;
mod sea;

use glam::Vec3;
use tarnfall_terrain::{Lake, Map, Surface, Terrain};

use sea::Sea;

use crate::blueprint::Blueprint;
use crate::error::Result;
use crate::land::{BuildContext, Land, SourceInfo};
use crate::look::{LakeKeys, WaterKeys};
use crate::materials::{HeightKeys, MaterialKeys, RampKeys};
use crate::origin::InputKind;
use crate::place::{Degrees, Place};
use crate::schema::rounded;
use crate::schema::values::{Elevation, Longitude, Number, Positive};

/// Cells on a side of the heights that guesses are made from.
const OVERVIEW_CELLS: u32 = 1024;
/// Ground whose relief is more than this share of its width looks like a needle.
const NEEDLE: f64 = 0.75;
const SEEMLY_RELIEF: f64 = 0.25;
/// The blues of a sea chart, from the deepest.
const DEPTHS: [Vec3; 4] = [
    Vec3::new(0.004, 0.018, 0.09),
    Vec3::new(0.012, 0.08, 0.24),
    Vec3::new(0.05, 0.24, 0.42),
    Vec3::new(0.26, 0.5, 0.55),
];

/// Whether [`with_sea`] may change anything.
fn seeks_sea(blueprint: &Blueprint, facts: &SourceInfo) -> bool {
    let keys = &blueprint.draft.keys;
    // Plain ground is for measuring, and an Ogre page is a level that somebody has finished.
    let is_scenic =
        !matches!(keys.material, Some(MaterialKeys::Flat(_))) && facts.batches.is_none();
    blueprint.finds_sea
        && keys.water.as_ref().is_none_or(|water| water.inland.is_none())
        && is_scenic
}

/// `work`'s blueprint with any sea in `land`, whose rivers then end there.
pub fn settle_sea(land: &mut Land, work: BuildContext<'_>) -> Result<Blueprint> {
    if !seeks_sea(work.blueprint, &land.facts) {
        return Ok(Blueprint { finds_sea: false, ..work.blueprint.clone() });
    }
    let mut blueprint = with_sea(work, &land.facts, &land.fitted.overview(OVERVIEW_CELLS));
    let keys = &mut blueprint.draft.keys;
    if keys.water.is_some()
        && keys.lakes.is_empty()
        && let Some(lake) = caspian(land)
    {
        work.note("it holds the Caspian Sea, which is filled as a lake; --no-sea leaves it dry");
        keys.lakes.push(lake);
    }
    land.follow(BuildContext { blueprint: &blueprint, ..work }).map(|_| blueprint.clone())
}

/// The one sea that lies below the others, if `land` has all of it. Its basin is one of the great
/// depressions, which the sea leaves dry.
fn caspian(land: &Land) -> Option<LakeKeys> {
    const LEVEL: f64 = -28.0;
    let deep =
        Place::Degrees(Degrees { lat: Elevation::nearest(39.5), lon: Longitude::nearest(51.0) });
    let mut lake = Lake::new(land.facts.chart(land.fitted.grid()).locate(deep).ok()?);
    lake.level = Some(LEVEL);
    let basin = lake.fill(&*land.fitted).ok()?;
    (basin.level() == LEVEL)
        .then(|| LakeKeys { level: Some(Number::nearest(LEVEL)), ..LakeKeys::at(deep) })
}

/// `work`'s blueprint with any sea in `overview`, which is of [`OVERVIEW_CELLS`].
fn with_sea(work: BuildContext<'_>, facts: &SourceInfo, overview: &Map<f32>) -> Blueprint {
    let mut blueprint = Blueprint { finds_sea: false, ..work.blueprint.clone() };
    let keys = &mut blueprint.draft.keys;
    match Sea::find(overview, facts) {
        // Water that was asked for is that sea, at another level.
        Some(Sea::Shore { evidence, .. }) if let Some(water) = &mut keys.water => {
            work.note(&format!(
                "{evidence}, so the water is its sea, and basins behind the coast stay dry; \
                 water.inland=true floods them"
            ));
            water.inland = Some(false);
        }
        Some(Sea::Shore { level, evidence }) => {
            work.note(&format!(
                "{evidence}, so using --water-level {level}; --no-sea leaves it dry"
            ));
            let level = Number::nearest(level.into());
            keys.water = Some(WaterKeys { level, inland: Some(false), ..WaterKeys::default() });
        }
        Some(Sea::Floor) if keys.material.is_none() && keys.water.is_none() => {
            work.note(
                "it is all below sea level, so it is tinted by depth; --no-sea draws it as land",
            );
            let ramp = RampKeys::Even(DEPTHS.map(Into::into).into());
            keys.material = Some(MaterialKeys::Height(HeightKeys { ramp: Some(ramp) }));
        }
        _ => {}
    }
    blueprint
}

/// The exaggeration that keeps a bare file from being drawn as a needle, if it needs one.
pub fn exaggeration(work: BuildContext<'_>, terrain: &Terrain) -> Option<Positive> {
    let (keys, bounds) = (work.keys(), terrain.bounds());
    let is_open = work.blueprint.kind() == InputKind::Heights
        && keys.scale == Default::default()
        && keys.setting.exaggerate.is_none();
    let relief = (bounds.max.y - bounds.min.y) / terrain.grid().extent().max_element();
    (is_open && relief > NEEDLE).then(|| {
        let factor = Positive::nearest(rounded(SEEMLY_RELIEF / relief));
        work.note(&format!(
            "it is {relief:.1} times as tall as it is wide, so using --exaggerate {}; if that is \
             not so, give --cell-size or --height-scale",
            factor.0
        ));
        factor
    })
}
