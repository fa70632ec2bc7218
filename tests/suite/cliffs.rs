//! Bands, beds and outcrops on faces where a cell is taller than they are.

use crate::planting::rows;
use crate::support::*;

/// A wall of 160 m that faces south and rises 20 m in a cell, between Z = 0 and Z = −16.
fn wall(more: &str) -> Studio {
    let studio = Studio::with_scene(&format!(
        "terrain = {{ source = 'wall.png', cell_size = 2, height_scale = 1 }}\n{more}"
    ));
    studio.write_heights("wall.png", [129, 129], |_, row| 20 * (64 - row.clamp(56, 64)) as u16);
    studio
}

/// `stretch` multiplies its heights, as exaggeration does.
fn camera(distance: f64, stretch: f64) -> Camera {
    Camera::new(
        [0.0, 80.0 * stretch, distance],
        [0.0, 80.0 * stretch, -8.0],
        2.0 * (70.0 / distance).atan().to_degrees(),
    )
}

/// Of the wall at `height` true metres, at several places along it.
fn albedos(picture: &Picture, camera: &Camera, height: f64, stretch: f64) -> [DVec3; 3] {
    [-41.0, 3.0, 50.0]
        .map(|x| picture.at(camera.project(dvec3(x, height * stretch, -height / 10.0))))
}

#[test]
fn a_band_of_altitude_lies_level_and_under_later_layers() {
    let studio = wall(
        "material.layers = [
            { color = [1, 0, 0] },
            { color = [0, 1, 0], altitude = { above = 45, below = 53, fade = 0.5 } },
            { color = [0, 0, 1], opacity = 0.5 },
            { color = [0, 1, 0], altitude = { above = 104, below = 111, fade = 0.5 }, opacity = 0.5 },
        ]",
    );
    for (distance, stretch) in [(300.0, 1.0), (3000.0, 1.0), (300.0, 0.7)] {
        let picture =
            studio.linear(&camera(distance, 1.0), &format!("--aov albedo --exaggerate {stretch}"));
        let camera = camera(distance, stretch);
        let (bare, low, high) =
            (dvec3(0.5, 0.0, 0.5), dvec3(0.0, 0.5, 0.5), dvec3(0.25, 0.5, 0.25));
        for (height, expected) in
            [(42.0, bare), (47.5, low), (50.5, low), (56.0, bare), (107.5, high), (114.0, bare)]
        {
            for found in albedos(&picture, &camera, height, stretch) {
                assert!(found.distance(expected) < 0.04, "{found} at {height} m from {distance} m");
            }
        }
    }
}

#[test]
fn rock_takes_the_colour_of_each_bed() {
    let studio = wall("material.layers = [{ color = [0.3, 0.3, 0.3], crags = 1 }]");
    let camera = camera(300.0, 1.0);
    let hues =
        |flags: &str| {
            let picture = studio.linear(&camera, &format!("--aov albedo {flags}"));
            Vec::from_iter((20..140).map(|height| {
                albedos(&picture, &camera, height.into(), 1.0).map(|own| own.z / own.x)
            }))
        };
    assert!(hues("").as_flattened().iter().all(|hue| (hue - 1.0).abs() < 0.04));
    let beds = hues("--set terrain.steps=[{kind='strata',thickness=14}]");
    let level = beds.iter().filter(|[west, _, east]| (west - east).abs() < 0.04).count();
    let changes = beds.windows(2).filter(|pair| (pair[0][1] - pair[1][1]).abs() > 0.04).count();
    assert!(level > 105 && changes >= 4, "{level} level, and {changes} changes");
}

#[test]
fn outcrops_stand_only_in_the_cliff() {
    let studio = wall("vegetation = {}");
    let outcrops = Vec::from_iter(
        rows(&studio, "scene.toml").into_iter().filter(|row| row.model == "outcrop"),
    );
    assert!(outcrops.len() > 30 && outcrops.iter().all(|row| (-18.5..2.5).contains(&row.at.z)));
    assert!(
        rows(&studio, "scene.toml --set vegetation.outcrops=0")
            .iter()
            .all(|row| row.model != "outcrop")
    );
}
