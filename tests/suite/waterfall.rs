use crate::support::*;

/// Black ground under a white sky, so that only the particles are bright.
const STAGE: &str = "terrain = { size = [65, 65], cell_size = 4 }
material = { kind = 'flat', color = [0, 0, 0] }
sky = { kind = 'color', color = [1, 1, 1] }
sun = { intensity = 0 }\n";

/// Particles alone, along a straight line.
fn fall(from: DVec3, to: DVec3, keys: &str) -> String {
    let [a, b, c, d] = [0.0, 1.0, 2.0, 3.0].map(|step| from.lerp(to, step / 3.0));
    format!(
        "[[waterfalls]]\npoints = [{a}, {b}, {c}, {d}]\nribbon = false\nwet_rock = false\nspray = 0\n\
         mist = 0\nfoam = 0\n{keys}\n"
    )
}

#[test]
fn soft_particles_fade_by_their_clearance_and_vanish_behind_the_ground() {
    let energy = |height: f64, flags: &str| {
        let course = fall(
            dvec3(-20.0, height, 0.0),
            dvec3(20.0, height, 0.0),
            "particles = 1\nparticle_size = 2",
        );
        let camera = Camera::new([0.0, height + 200.0, 0.01], [0.0, height, 0.0], 12.0);
        let picture = Studio::with_scene(&format!("{STAGE}{course}"))
            .linear(&camera, &format!("--pixel-error 0 {flags}"));
        (picture.values.iter().sum::<DVec3>().z, picture.count(|value| value.z > 0.0))
    };
    let (clear, pixels) = energy(30.0, "");
    assert!(pixels > 30);
    // A particle rides one `particle_size` above its course, and fades over two of its own radii.
    let [low, higher] = [0.0, 0.5].map(|height| energy(height, "").0 / clear);
    assert!(low < 0.8, "{low}");
    assert_near(higher / low, 2.5 / 2.0, 0.02);
    assert_eq!(energy(30.0, "--water-level 40 --set water.reflectance=0 --set water.waves=0 --set water.color=0,0,0 --set sky.color=0,0,0 --set sun.intensity=3").1, 0);
}

#[test]
fn particles_are_lit_by_a_passing_light_and_show_in_the_mirror_in_both_modes() {
    let camera = Camera {
        size: dvec2(360.0, 240.0),
        ..Camera::new([0.0, 14.0, 70.0], [0.0, 10.0, 0.0], 45.0)
    };
    let middle = dvec3(9.0, 25.0, 0.0);
    for mode in ["soft", "cut-out"] {
        let studio = Studio::with_scene(&format!(
            "{STAGE}water = {{ level = 10, waves = 0, reflectance = 1 }}\n{}{}",
            fall(
                middle + dvec3(-3.0, 9.0, 0.0),
                middle - dvec3(-3.0, 9.0, 0.0),
                &format!("mode = '{mode}'\nwidth = 6")
            ),
            light(middle + DVec3::Z * 20.0, DVec3::X, 4000.0, 60.0, 0.0)
        ));
        let picture = studio.linear(&camera, "--set sky.color=0,0,0");
        let waterline = camera.project(middle.with_y(10.0)).y;
        let spot = |below: bool| {
            picture
                .centroid(200, |at, value| f64::from((at.y > waterline) == below && value.x > 0.1))
        };
        let real =
            camera.eye + camera.ray(spot(false)) * (-camera.eye.z / camera.ray(spot(false)).z);
        assert!(real.distance(middle) < 3.0, "{mode}: {real}");
        assert!(spot(true).distance(camera.project(real.with_y(20.0 - real.y))) < 1.5, "{mode}");
        assert_eq!(picture.count(|value| value.y > 0.0), 0);

        let depths = studio.linear(&camera, "--aov depth");
        let solid = depths
            .pixels()
            .filter(|(at, depth)| at.y < waterline && (depth.x - 70.0).abs() < 5.0)
            .count();
        assert!(if mode == "soft" { solid == 0 } else { solid > 200 }, "{mode}: {solid}");
    }
}

#[test]
fn a_fall_follows_its_carve_wets_the_rock_and_moves() {
    let studio = Studio::with_scene(
        "material = { kind = 'flat', color = [0.5, 0.5, 0.5] }
        waterfalls = [{ along = 'gully' }]
        sky.clouds.cover = 0
        [terrain]
        size = [129, 129]
        height_offset = 30
        steps = [{ kind = 'carve', name = 'gully', points = [[-40, -2, -40], [30, -10, -30], [-30, -20, 30], [40, -28, 40]] }]",
    );
    let camera = Camera::new([0.0, 190.0, 1.0], [0.0, 15.0, 0.0], 35.0);
    let albedo = studio.linear(&camera, "--aov albedo");
    let on_course = camera.project(dvec3(0.0, 15.0, 0.0));
    assert!(albedo.at(on_course).x < 0.25);
    assert_eq!(albedo.at(camera.project(dvec3(30.0, 30.0, -30.0))).x, 0.5);
    let (now, later) = (studio.linear(&camera, ""), studio.linear(&camera, "--time 0.5"));
    let moved = now.centroid(200, |at, value| f64::from(value != later.at(at)));
    assert!(moved.distance(on_course) < 30.0, "{moved}");
}
