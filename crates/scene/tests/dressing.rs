//! Seated models, rows, farmland, bridges, junctions, stamps and kept cameras.

use glam::{DVec2, DVec3, UVec2, Vec3, Vec3Swizzles, dvec2};
use tarnfall_landscape::{Crop, Instance, Species};
use tarnfall_scene::keys::{DataKeys, DataKind};
use tarnfall_scene::{LoadOptions, Scene, Silent};
use tarnfall_terrain::Surface;

/// Ground of 2 m cells, 512 m across, before any further steps.
const FLAT: &str = "[terrain]\nsize = [257, 257]\ncell_size = 2\n";
const HILLSIDE: &str = "[[terrain.steps]]\nkind = 'bowl'\nradius = 100\nheight = 60\n";
const RIVER: &str =
    "[[terrain.steps]]\nkind = 'river'\npoints = [[0, -240], [0, 240]]\nwidth = 14\n";
const ROAD: &str = "[[terrain.steps]]\nkind = 'road'\npoints = [[-200, 0], [200, 0]]\n";

fn try_to_open(text: &str) -> Result<Scene, String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.toml"), text).unwrap();
    Scene::open(folder.path().join("a.toml"), &LoadOptions::default(), &Silent)
        .map_err(|error| error.to_string())
}

fn open(parts: &[&str]) -> Scene {
    try_to_open(&parts.concat()).unwrap()
}

fn height(scene: &Scene, x: f64, z: f64) -> f64 {
    scene.ground().height_at(dvec2(x, z)).unwrap()
}

/// Of the scatters that `is_meant`, within `reach` metres of the origin.
fn instances(
    scene: &Scene,
    reach: f64,
    is_meant: impl Fn(Option<Species>) -> bool,
) -> Vec<Instance> {
    let landscape = scene.landscape();
    let scatters = landscape
        .planting
        .scatters
        .iter()
        .enumerate()
        .filter(|(_, own)| is_meant(own.model.species()));
    scatters
        .flat_map(|(index, _)| {
            landscape.stand(index, DVec2::splat(-reach), DVec2::splat(reach)).instances
        })
        .collect()
}

#[test]
fn a_house_sinks_leans_or_levels_a_pad_and_never_hangs_in_the_air() {
    let house = "[[objects]]\nmodel = 'cottage'\nposition = [100, 0]\n";
    let seated = |keys: &str| {
        let scene = open(&[FLAT, HILLSIDE, house, keys]);
        let instance = scene.landscape().planting.objects[0].instance;
        for step in 0..16 {
            let foot = instance.orientation() * Vec3::X.rotate_y(step as f32) * 3.9;
            let at = instance.position + foot.as_dvec3() - DVec3::Y * f64::from(instance.sunk);
            assert!(at.y < height(&scene, at.x, at.z) + 0.25, "{keys}: {at}");
        }
        instance
    };
    assert!(seated("").sunk > 1.5);
    let leaning = seated("align = 1");
    assert!(leaning.sunk < 0.1 && leaning.lean.x < -0.3, "{leaning:?}");
    assert!(seated("pad = true").sunk < 0.01);
}

#[test]
fn nothing_grows_on_a_pad() {
    let pads = "[[terrain.steps]]\nkind = 'level'\nheight = 0\nclear = true\nmask.circle = { center = [-20, 0], radius = 15 }\n\
                [[objects]]\nmodel = 'boulder'\nposition = [20, 0]\npad = 15\n[[scatter]]\nmodel = 'fern'\ndensity = 4000\n[vegetation]";
    let all = instances(&open(&[FLAT, pads]), 40.0, |_| true);
    let from_pads = |own: &Instance| (own.position.xz().abs() - dvec2(20.0, 0.0)).length();
    assert!(all.iter().all(|own| from_pads(own) > 14.99));
    assert!(all.iter().filter(|own| from_pads(own) < 17.0).count() > 100);
}

#[test]
fn a_wall_runs_along_its_line_climbs_with_the_ground_and_opens_for_a_road() {
    let wall =
        "[[scatter]]\nmodel = 'wall'\nalong = { points = [[30, -100], [30, 100]], spacing = 2.0 }";
    let mut whole = instances(&open(&[FLAT, HILLSIDE, wall]), 256.0, |_| true);
    whole.sort_by(|a, b| a.position.z.total_cmp(&b.position.z));
    assert_eq!(whole.len(), 100);
    for pair in whole.windows(2) {
        let along = (pair[0].orientation() * Vec3::X).as_dvec3();
        assert!(along.dot((pair[1].position - pair[0].position).normalize()) > 0.999, "{pair:?}");
        assert!(pair[0].lean.x.abs() < 1e-6 && pair[0].scale == 1.0);
    }
    let gated = instances(&open(&[FLAT, ROAD, wall]), 256.0, |_| true);
    assert!(gated.len() > 92 && gated.iter().all(|own| own.position.z.abs() > 3.5));

    let avenue = instances(
        &open(&[FLAT, &wall.replace("2.0", "10, width = 12").replace("wall", "birch")]),
        256.0,
        |_| true,
    );
    assert!(avenue.len() == 40 && avenue.iter().all(|own| (own.position.x - 30.0).abs() == 6.0));
}

#[test]
fn each_parcel_has_its_own_crop_and_hedges_part_them() {
    let farmland = "[[farmland]]\npoints = [[-200, -200], [200, -200], [200, 200], [-200, 200]]\nsize = 60\n[vegetation]\n";
    let scene = open(&[FLAT, farmland]);
    let parcels = scene.landscape().farmland.clone().unwrap();
    let crop = |own: &Instance| parcels.parcel_at(own.position.xz()).map(|parcel| parcel.crop);
    assert!((25..70).contains(&parcels.parcels().len()));
    let stalks = instances(&scene, 60.0, |species| species == Some(Species::Wheat));
    assert!(
        stalks.len() > 1000
            && stalks.iter().all(|own| matches!(crop(own), Some(Crop::Wheat | Crop::Rapeseed)))
    );
    assert!(
        instances(&scene, 60.0, |species| species == Some(Species::Grass))
            .iter()
            .all(|own| crop(own) == Some(Crop::Pasture))
    );
    let hedges = instances(&scene, 190.0, |species| species == Some(Species::Shrub));
    let is_on_boundary = |own: &&Instance| {
        let round = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y]
            .map(|step| parcels.parcel_at(own.position.xz() + step));
        round.iter().any(|parcel| *parcel != round[0])
    };
    assert!(hedges.len() > 2000 && hedges.iter().all(|own| is_on_boundary(&own)));

    let steep = open(&[FLAT, HILLSIDE, farmland]);
    assert!(
        steep
            .landscape()
            .farmland
            .as_ref()
            .is_none_or(|own| own.parcel_at(dvec2(100.0, 0.0)).is_none())
    );
}

#[test]
fn no_parcel_is_sown_in_a_lake() {
    let farmland =
        "[[farmland]]\npoints = [[-250, -250], [250, -250], [250, 250], [-250, 250]]\nsize = 40\n";
    let hollow = "[[terrain.steps]]\nkind = 'bowl'\nradius = 100\nheight = 6\n";
    let is_sown = |parts: &[&str]| {
        let parcels = open(parts).landscape().farmland.clone().unwrap();
        [dvec2(10.0, 10.0), dvec2(200.0, 200.0)].map(|at| parcels.parcel_at(at).is_some())
    };
    assert_eq!(is_sown(&[FLAT, hollow, farmland]), [true, true]);
    assert_eq!(is_sown(&[FLAT, hollow, farmland, "[[lakes]]\nat = [0, 0]\n"]), [false, true]);
}

#[test]
fn a_road_bridges_fords_or_banks_a_river() {
    let bed = height(&open(&[FLAT, RIVER]), 0.0, 0.0);
    let water = |scene: &Scene| scene.landscape().water_surface_at(DVec2::ZERO).unwrap();
    let bridges = |scene: &Scene| {
        Vec::from_iter(scene.landscape().planting.objects.iter().map(|own| own.instance.position))
    };

    let bridged = open(&[FLAT, RIVER, ROAD]);
    let [deck] = bridges(&bridged)[..] else { panic!() };
    assert!(
        height(&bridged, 0.0, 0.0) == bed
            && deck.xz().length() < 3.0
            && deck.y > water(&bridged) + 2.0
    );
    let line = bridged.landscape().roads[0].line();
    assert!(
        line.windows(2)
            .all(|leg| (leg[1].y - leg[0].y).abs() <= 0.1 * leg[0].xz().distance(leg[1].xz()))
    );
    assert_eq!(
        bridges(&open(&[FLAT, ROAD, RIVER])).len(),
        1,
        "a river that cuts a road is bridged too"
    );

    let forded = open(&[FLAT, RIVER, ROAD, "crossing = 'ford'"]);
    assert!(
        (water(&forded) - height(&forded, 0.0, 0.0) - 0.2).abs() < 0.03
            && bridges(&forded).is_empty()
    );
    let banked = open(&[FLAT, RIVER, ROAD, "crossing = 'culvert'"]);
    assert!(height(&banked, 0.0, 0.0) > bed + 0.5 && bridges(&banked).is_empty());
}

#[test]
fn a_road_that_crosses_a_steep_river_at_a_slant_keeps_close_to_its_water() {
    let river =
        "[[terrain.steps]]\nkind = 'river'\npoints = [[0, 220], [0, 0]]\nwidth = 8\nmeander = 0\n";
    let road = "[[terrain.steps]]\nkind = 'road'\npoints = [[-6, 200], [6, 20]]\nmax_grade = 2\n";
    for crossing in ["crossing = 'bridge'", "crossing = 'ford'"] {
        let scene = open(&[FLAT, HILLSIDE, river, road, crossing]);
        let over_water =
            |point: &DVec3| Some(point.y - scene.landscape().water_surface_at(point.xz())?);
        let gaps = Vec::from_iter(scene.landscape().roads[0].line().iter().filter_map(over_water));
        // The river drops 60 m under it, partly in falls that the road smooths over.
        let mean = gaps.iter().map(|gap| gap.abs()).sum::<f64>() / gaps.len() as f64;
        assert!(
            gaps.len() > 50 && mean < 5.0 && gaps.iter().all(|gap| gap.abs() < 15.0),
            "{gaps:?}"
        );
    }
}

#[test]
fn a_road_bridges_the_streams_of_a_network() {
    let range = "[terrain]\nsize = [257, 257]\ncell_size = 8\n[[terrain.steps]]\nkind = 'uplift'\nheight = 90\n\
                 [[terrain.steps]]\nkind = 'streams'\nwidth = 12\n";
    let before = open(&[range]);
    let longest =
        before.landscape().rivers.iter().max_by_key(|river| river.stations().len()).unwrap();
    let station = longest.stations()[longest.stations().len() * 2 / 3];
    let [from, to] =
        [-70.0, 70.0].map(|metres| station.position.xz() + station.heading.perp() * metres);
    let scene = open(&[
        range,
        &format!("[[terrain.steps]]\nkind = 'road'\npoints = [{from}, {to}]\nmax_grade = 0.3"),
    ]);
    let near = |own: &&tarnfall_landscape::Object| {
        own.instance.position.xz().distance(station.position.xz()) < 25.0
    };
    assert_eq!(scene.landscape().planting.objects.iter().filter(near).count(), 1);
}

#[test]
fn a_road_meets_an_earlier_one_at_its_level_and_leaves_it_whole() {
    let hills = "[[terrain.steps]]\nkind = 'noise'\namplitude = 14\nwavelength = 130\n";
    let across = "[[terrain.steps]]\nkind = 'road'\npoints = [[40, -200], [40, 200]]\n";
    let (alone, both) = (open(&[FLAT, hills, ROAD]), open(&[FLAT, hills, ROAD, across]));
    for x in 10..70 {
        assert_eq!(height(&alone, x.into(), 1.0), height(&both, x.into(), 1.0));
    }
    let level_near = |scene: &Scene, road: usize| {
        let line = scene.landscape().roads[road].line();
        line.iter().min_by(|a, b| a.z.abs().total_cmp(&b.z.abs())).unwrap().y
    };
    let junction = height(&alone, 40.0, 0.0);
    assert!((level_near(&both, 1) - junction).abs() < 0.02);
    assert!(
        (level_near(&open(&[FLAT, hills, across]), 0) - junction).abs() > 0.2,
        "it would meet it anyway"
    );
}

#[test]
fn each_built_in_stamp_rises_to_its_height_and_each_step_has_its_own_thumbnail() {
    for shape in ["mountain", "ridge", "hills", "mesa", "volcano"] {
        let scene = open(&[
            FLAT,
            &format!(
                "[[terrain.steps]]\nkind = 'stamp'\nshape = '{shape}'\nsize = 400\nheight = 50"
            ),
        ]);
        assert!(
            (45.0..50.01).contains(&scene.ground().bounds().max.y)
                && height(&scene, 220.0, 0.0) == 0.0,
            "{shape}"
        );
    }
    let thumbnails =
        open(&[FLAT, HILLSIDE, "[[terrain.steps]]\nkind = 'gullies'\n", ROAD]).thumbnails();
    assert!(
        thumbnails.len() == 3 && thumbnails[0] != thumbnails[1] && thumbnails[1] != thumbnails[2]
    );
    assert_eq!(thumbnails[0], open(&[FLAT, HILLSIDE]).thumbnails()[0]);
}

#[test]
fn a_steps_field_is_shown_as_data() {
    let scene = open(&[FLAT, "[[terrain.steps]]\nkind = 'uplift'\n"]);
    for kind in [DataKind::Flow, DataKind::Height] {
        let (layer, _) =
            scene.data_layer(DataKeys { kind: Some(kind), ..DataKeys::default() }).unwrap();
        let values = layer.values.texels();
        assert!(values.iter().any(|value| *value < 0.1) && values.iter().any(|value| *value > 0.9));
    }
    scene.data_layer(DataKeys { kind: Some(DataKind::Ice), ..DataKeys::default() }).unwrap();
}

#[test]
fn kept_cameras_join_into_a_film_that_clears_the_ground() {
    let cameras = "[[terrain.steps]]\nkind = 'volcano'\nradius = 150\nheight = 80\n[camera]\nover_ground = 20\nview = 'b'\nkept = [\
        { name = 'a', eye = [-240, 5, 0], target = [0, 5, 0] }, { name = 'b', eye = [240, 5, 0], target = [400, 5, 0] }]";
    let scene = open(&[FLAT, cameras]);
    let mut keys = scene.draft().keys.camera.clone();
    assert_eq!(
        scene.camera_path(&keys, UVec2::ONE).unwrap().at(0.0).eye,
        DVec3::new(240.0, 5.0, 0.0)
    );
    keys.join_kept(8.0);
    let path = scene.camera_path(&keys, UVec2::ONE).unwrap();
    assert_eq!(
        (keys.seconds(), path.at(0.0).eye.x, path.at(8.0).eye.x),
        (Some(8.0), -240.0, 240.0)
    );
    for eye in (0..=160).map(|step| path.at(f64::from(step) / 20.0).eye) {
        // It climbs ahead of a slope, but no higher than the ground near it asks.
        let near = (-50..=50).map(|step| (eye.x + f64::from(step)).clamp(-256.0, 256.0));
        let highest = near.map(|x| height(&scene, x, 0.0)).fold(f64::MIN, f64::max);
        assert!((height(&scene, eye.x, 0.0) + 19.5..highest + 20.5).contains(&eye.y), "{eye}");
    }
}

#[test]
fn what_is_past_a_limit_is_refused_by_its_key() {
    for (keys, words) in [
        (
            "[[scatter]]\nmodel = 'shrub'\nalong = { points = [[0, 0], [1e6, 0]], spacing = 0.01 }",
            "scatter.0.along.spacing",
        ),
        ("[[scatter]]\nmodel = 'shrub'\nalong = { points = [[0, 0]] }", "scatter.0.along.points"),
        ("[[farmland]]\npoints = [[0, 0], [1e6, 0], [0, 1e6]]", "farmland.0.size"),
        ("[[farmland]]\npoints = [[0, 0], [9, 0]]", "farmland.0.points"),
        ("[[objects]]\nmodel = 'wall'\nposition = [0, 1, 0]\npad = true", "objects.0.pad"),
        ("[[terrain.steps]]\nkind = 'hole'", "terrain.steps.0.mask"),
        ("[camera]\nview = 'none'", "camera.view"),
    ] {
        let refusal = try_to_open(&[FLAT, keys].concat()).err().expect(keys);
        assert!(refusal.contains(words), "{refusal}");
    }
}
