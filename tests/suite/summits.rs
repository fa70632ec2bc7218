//! Standing on the Earth: its curve, its sun, and the view all round.

use crate::support::*;

#[test]
fn the_earth_curves_away_and_hides_what_is_beyond_the_horizon() {
    let studio = Studio::new();
    studio.write_dem(
        2000.0,
        |at| if at.x.abs() < 3000.0 && at.y < -59_000.0 { 1100.0 } else { 100.0 },
    );
    let view = "dem.asc --no-sea --stand 45,3,100 --heading 0 --fov 3 --size 60x300 --aov depth --set render.tile_size=100";
    studio.render(&format!("{view} -o depth.exr"));
    let depths = Picture::from_exr(&studio.path("depth.exr"));
    let (curvature, focal_length) = (0.87 / 2.0 / 6_371_000.0, 150.0 / 1.5_f64.to_radians().tan());
    let skyline =
        depths.pixels().find(|(at, depth)| at.x == 30.5 && depth.x.is_finite()).unwrap().0.y;
    assert_near(skyline, 150.0 - focal_length * (900.0 - curvature * 6e4 * 6e4) / 6e4, 1.5);

    // The sea's horizon dips as the land's would.
    let sea = "dem.asc --water-level 150 --stand 45,3,200 --heading 180 --fov 3 --size 20x300 --set terrain.edge=none \
        --set sky.color=1,0,0 --background #ff00ff";
    let horizon = studio.png(sea).count(|it| it == dvec3(255.0, 0.0, 255.0)) as f64 / 20.0;
    assert_near(horizon, 150.0 + focal_length * 2.0 * (curvature * 200.0_f64).sqrt(), 1.5);
}

#[test]
fn a_date_gives_the_sun_of_nrel_s_worked_example() {
    let studio = Studio::with_scene(
        "terrain.size = [2, 2]\nsun = { latitude = 39.742476, longitude = -105.1786, azimuth = 5 }",
    );
    studio.render("scene.toml --date 2003-10-17T12:30:30-07:00 --size 8x8 -o a.jpg --stats a.json");
    let sun = &studio.json("a.json")["sun"];
    assert_near(sun["azimuth"].as_f64().unwrap(), 194.340_24, 0.01);
    assert_near(sun["elevation"].as_f64().unwrap(), 90.0 - 50.111_62, 0.01);
    studio.refuse("render scene.toml --date 2003-10-17T12:30:30 -o a.png", 2, &["zone"]);
    studio.refuse("render new --date 2003-10-17T12:30:30Z -o a.png", 1, &["sun.latitude"]);
}

#[test]
fn a_panorama_from_the_nearby_top_names_the_peaks_at_their_bearings() {
    let studio = Studio::new();
    let cone = |at: DVec2, top: DVec2, height: f64| height - 0.8 * at.distance(top);
    let peaks = [
        (DVec2::ZERO, 400.0),
        (dvec2(2000.0, 0.0), 900.0),
        (dvec2(-1500.0, 1500.0), 800.0),
        (dvec2(3000.0, 0.0), 300.0),
    ];
    studio.write_dem(100.0, |at| {
        peaks.iter().map(|&(top, height)| cone(at, top, height)).fold(100.0, f64::max)
    });
    let labels = "--set labels=[{text='East',at=[2000,0]},{text='SW',at=[-1500,1500]},{text='Behind',at=[3000,0]}]";
    let view = format!(
        "dem.asc --no-sea --stand 45.001,3.001 --summit --heading 30 --panorama --size 360x60 --quality low {labels}"
    );
    studio.render(&format!("{view} -o all.png --stats all.json"));
    studio.render(&format!("{view} --aov depth -o all.exr"));
    let (stats, depths) = (studio.json("all.json"), Picture::from_exr(&studio.path("all.exr")));
    assert_eq!(stats["labels"].as_array().unwrap().len(), 2);
    for (label, (bearing, (top, height))) in
        stats["labels"].as_array().unwrap().iter().zip([(90.0, peaks[1]), (225.0, peaks[2])])
    {
        let pixel = dvec2(
            (bearing + 150.0) % 360.0,
            30.0 - (height - 401.7).atan2(top.length()).to_degrees(),
        );
        assert!(
            pixel.distance(dvec2(label["x"].as_f64().unwrap(), label["y"].as_f64().unwrap())) < 0.1,
            "{label}"
        );
        assert!(depths.at(pixel - DVec2::Y * 1.5).x.is_infinite());
        assert_near(depths.at(pixel + DVec2::Y * 2.0).x, top.length(), 200.0);
    }
    studio.refuse("render dem.asc --stand 46,3 -o a.png", 2, &["--stand", "no ground"]);
}

#[test]
fn someone_who_stands_in_water_stands_on_it() {
    let studio = Studio::with_scene(
        "material.kind = 'flat'\nlakes = [{ at = [-100, 0], level = -2 }]
        [terrain]\nsize = [129, 129]\ncell_size = 4
        steps = [
            { kind = 'level', height = -9, mask.circle = { center = [-100, 0], radius = 40 } },
            { kind = 'river', points = [[100, -200], [100, 200]], width = 30, depth = 4 },
        ]",
    );
    for (x, depth) in [(-100, 7.0), (100, 4.0), (0, 0.0)] {
        studio.render(&format!(
            "scene.toml --stand-at {x},0 --pitch -90 --fov 2 --size 3x3 --aov depth -o a.exr"
        ));
        assert_near(Picture::from_exr(&studio.path("a.exr")).values[4].x, depth + 1.7, 0.3);
    }
}
