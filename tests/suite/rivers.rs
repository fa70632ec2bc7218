//! Rivers and erosion, from a scene file to pictures and maps.

use crate::support::*;

/// A slope down to the east, with a cliff of 30 m at x = 0, and a river along z = 0.
fn studio() -> Studio {
    let studio = Studio::with_scene(
        r#"
        terrain = { source = "dem.png", cell_size = 1, height_scale = 0.01, steps = [
            { kind = "river", points = [[-120, 0], [120, 0]], width = 10, depth = 2 },
        ] }
        material = { kind = "flat", color = [0.3, 0.1, 0.05] }
        sky = { kind = "color", color = [1, 1, 1] }
        sun = { intensity = 0 }
        "#,
    );
    studio.write_heights("dem.png", [257, 129], |x, _| 5000 - x as u16 - 3000 * u16::from(x > 128));
    studio
}

#[test]
fn water_runs_between_wet_banks_and_whitens_at_the_fall() {
    let (studio, camera) = (studio(), Camera::new([60.0, 190.0, 20.0], [-10.0, 35.0, 0.0], 50.0));
    let [now, later] = ["", "--time 0.5"].map(|time| studio.linear(&camera, time));
    let albedo = studio.linear(&camera, "--aov albedo");
    let pixel = |x: f64, z: f64| camera.project(dvec3(x, 48.7 - 0.01 * x, z));
    let [water, dry] = [0.0, 30.0].map(|z| now.at(pixel(-40.0, z)));
    assert!(water.z > water.x && dry.x > 5.0 * dry.z, "{water} {dry}");
    assert_near(albedo.at(pixel(-40.0, 30.0)).x, 0.3, 0.01);
    assert!(albedo.at(pixel(-40.0, 6.0)).x < 0.2, "the bank is dry");

    let foam = now.centroid(15, |_, value| f64::from(value.min_element() > 0.35));
    assert!(foam.distance(camera.project(dvec3(0.0, 30.0, 0.0))) < 20.0, "{foam}");
    assert!(
        now.at(pixel(-40.0, 0.0)) != later.at(pixel(-40.0, 0.0))
            && dry == later.at(pixel(-40.0, 30.0))
    );
}

#[test]
fn a_bad_river_is_refused_at_its_key() {
    let studio = studio();
    studio.refuse(
        "info scene.toml --set terrain.steps.0.points=[[1,2]]",
        2,
        &["steps.0.points", "from 2"],
    );
    studio.refuse(
        "render scene.toml -o a.png --set terrain.steps.0.points=[[900,2],[990,2]]",
        2,
        &["steps.0"],
    );
}

#[test]
fn the_flow_map_gathers_in_the_valley_and_places_a_layer() {
    let studio = Studio::with_scene(
        r#"
        terrain = { source = "dem.png", cell_size = 1, height_scale = 0.01 }
        material.layers = [{ color = [1, 0, 0] }, { color = [0, 0, 1], erosion = "flow" }]
        "#,
    );
    studio
        .write_heights("dem.png", [129, 129], |x, y| (9000 - 20 * x + 60 * y.abs_diff(64)) as u16);
    let map = |kind: &str| {
        studio.succeed(&format!("convert scene.toml -o map.exr --map {kind}"));
        let map = Picture::from_exr(&studio.path("map.exr"));
        [64.5, 3.5].map(|row| map.at(dvec2(120.5, row)))
    };
    let ([valley, ridge], [wet, dry]) = (map("flow"), map("composite"));
    assert!(valley.x > 8000.0 && ridge.x < 20.0, "{valley} {ridge}");
    assert!(wet.z > 0.9 && dry.x > 0.99, "{wet} {dry}");
}
