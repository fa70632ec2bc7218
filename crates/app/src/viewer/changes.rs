//! The changes to a draft that commands make.

use glam::{DVec3, Vec3, Vec3Swizzles};
use tarnfall_scene::keys::{
    Amount, ClimateKindKey, Elevation, FireflyKeys, LightKeys, MaterialKeys, Number, OrbKeys,
    WaterKeys,
};
use tarnfall_scene::{Draft, Scene};
use tarnfall_terrain::{Ray, Surface, Survey, Terrain, Viewpoint, Window};

/// Absorption for each metre of an upland lake, whose shallows are olive and not turquoise.
const PEATY: Vec3 = Vec3::new(0.5, 0.3, 0.3);
/// Of the relief.
const FLOOR_DEPTH: f64 = 0.08;
const NO_BEACH: Number = Number::nearest(-100_000.0);

/// In degrees.
pub fn put_sun(draft: &mut Draft, [azimuth, elevation]: [f64; 2]) {
    let keys = &mut draft.keys.sun;
    keys.azimuth = Some(Number::nearest(azimuth));
    keys.elevation = Some(Elevation::nearest(elevation));
    keys.date = None;
}

pub fn toggle_vegetation(draft: &mut Draft) {
    draft.keys.vegetation = draft.keys.vegetation.is_none().then(Default::default);
}

/// Adds one entry to the `list` of lights, orbs or fireflies, on the ground at the middle of the `view`.
pub fn add_lights(draft: &mut Draft, scene: &Scene, list: &str, view: &Viewpoint) {
    let landscape = scene.landscape();
    let hit =
        landscape.terrain.resident().cast_ray(Ray { origin: view.eye, direction: view.forward });
    let ahead = hit.map_or(DVec3::ZERO, |hit| hit.position);
    let center = ahead.xz().round().into();
    match list {
        "orbs" => draft.keys.orbs.push(OrbKeys { center, ..OrbKeys::default() }),
        "fireflies" => draft.keys.fireflies.push(FireflyKeys { center, ..FireflyKeys::default() }),
        _ => {
            let reach = (view.eye.distance(ahead) / 6.0).max(1.0).round();
            let height = ahead.y / scene.stretch().factor() + reach / 5.0;
            draft.keys.lights.push(LightKeys {
                position: (landscape.alignment.rotation() * ahead.with_y(height)).round().into(),
                color: Vec3::new(1.0, 0.55, 0.2).into(),
                intensity: Amount::nearest(0.5 * reach * reach),
                range: Amount::nearest(reach),
                radius: Amount::nearest(reach / 50.0),
                ..LightKeys::default()
            });
        }
    }
}

/// Turns `[water]` on or off.
pub fn toggle_sea(draft: &mut Draft, scene: &Scene) {
    let has_water = draft.keys.water.is_none();
    let is_endless = scene.ground().as_endless().is_some();
    let terrain = if is_endless { scene.fitted_terrain() } else { scene.ground() };
    let level = first_level(terrain);
    let kind = draft.keys.climate.as_ref().and_then(|climate| climate.kind);
    let is_cold = matches!(
        kind,
        Some(ClimateKindKey::Boreal | ClimateKindKey::Tundra | ClimateKindKey::Polar)
    );
    let is_sea = is_island(terrain, level);
    let is_warm_sea = is_sea && !is_cold;
    draft.keys.water = has_water.then(|| WaterKeys {
        level: Number::nearest(level),
        sea: Some(is_sea),
        absorption: (!is_warm_sea).then(|| PEATY.into()),
        ..WaterKeys::default()
    });
    // A lake or a cold sea has no beach of white sand.
    let mut material = draft.keys.material.clone().unwrap_or_default();
    if let MaterialKeys::Layers(keys) = &mut material
        && keys.zones.beach_line.is_none_or(|line| line == NO_BEACH)
    {
        keys.zones.beach_line = (has_water && !is_warm_sea).then_some(NO_BEACH);
    }
    if draft.keys.material.is_some() || material != MaterialKeys::default() {
        draft.keys.material = Some(material);
    }
}

/// The level in metres that floods a fifth of the ground.
fn first_level(terrain: &Terrain) -> f64 {
    let whole = Window::whole(&terrain.grid(), terrain.root_tile().level as i32);
    let mut heights = Survey::new(terrain).heights(whole).texels().to_vec();
    heights.retain(|height| height.is_finite());
    heights.sort_by(f32::total_cmp);
    let [lowest, fifth, highest] = [0, heights.len() / 5, heights.len().saturating_sub(1)]
        .map(|place| heights.get(place).copied().map_or(0.0, f64::from));
    // Level ground round a hill is a sea's floor, which wants some depth. With no hill it stays dry.
    let is_floor = heights
        .get(heights.len() / 8)
        .is_some_and(|&eighth| fifth - f64::from(eighth) < 0.01 * (highest - lowest));
    fifth + if is_floor { FLOOR_DEPTH * (highest - fifth) } else { 0.0 }
        - 0.1 * terrain.grid().cell_size().x
}

/// Whether most of the terrain's edge is under `level` metres, as an island's is.
fn is_island(terrain: &Terrain, level: f64) -> bool {
    let heights = terrain.overview(64);
    let (width, count) = (heights.window().size.x as usize, heights.texels().len());
    let is_edge = |at: &usize| *at < width || at + width >= count || (at + 1) % width < 2;
    let edge = Vec::from_iter(
        (0..count).filter(is_edge).map(|at| f64::from(heights.texels()[at]) > level),
    );
    2 * edge.iter().filter(|&&is_dry| is_dry).count() < edge.len()
}
