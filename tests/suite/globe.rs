//! Shapes, seas and maps at the size of continents, round the poles and across the 180th meridian.

use serde_json::{Value, json};

use crate::support::*;

const WATER: DVec3 = dvec3(166.0, 206.0, 227.0);
const WORLD: [[f64; 2]; 5] =
    [[-180.0, -90.0], [180.0, -90.0], [180.0, 90.0], [-180.0, 90.0], [-180.0, -90.0]];

/// Writes `dem.asc`, with `size` cells of `cell` units from its south-west `corner`.
fn write_grid(
    studio: &Studio,
    system: &str,
    corner: DVec2,
    cell: f64,
    size: [u32; 2],
    height: impl Fn(DVec2) -> f64,
) {
    let [columns, rows] = size;
    let mut text = format!(
        "ncols {columns}\nnrows {rows}\nxllcorner {}\nyllcorner {}\ncellsize {cell}\n",
        corner.x, corner.y
    );
    for row in (0..rows).rev() {
        let at = |column: u32| corner + (dvec2(column.into(), row.into()) + 0.5) * cell;
        text += &Vec::from_iter((0..columns).map(|column| format!("{:.2}", height(at(column)))))
            .join(" ");
        text.push('\n');
    }
    studio.write("dem.asc", text);
    studio.write("dem.prj", system);
}

fn square([x, y]: [f64; 2], half: f64) -> [[f64; 2]; 5] {
    [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0]]
        .map(|[east, north]| [x + half * east, y + half * north])
}

fn polygon(rings: &[[[f64; 2]; 5]]) -> Value {
    json!({ "type": "Polygon", "coordinates": rings })
}

/// A 100 × 100 map of level white ground, on which `shapes` are black.
fn inked(studio: &Studio, shapes: &[Value]) -> Picture {
    studio.write(
        "a.geojson",
        json!({ "type": "GeometryCollection", "geometries": shapes }).to_string(),
    );
    let style = "--set overlays.0.color=0,0,0 --set overlays.0.opacity=1 --set overlays.0.casing_width=0 --set overlays.0.width=20";
    studio.succeed(&format!(
        "map dem.asc --set material.color=1,1,1 --overlay a.geojson {style} --size 100x100 -o a.png"
    ));
    Picture::from_png(&studio.path("a.png"))
}

fn is_black(picture: &Picture, at: [f64; 2]) -> bool {
    picture.at(at.into()).max_element() < 60.0
}

#[test]
fn shapes_are_cut_to_the_terrain_before_they_are_projected() {
    let studio = Studio::new();
    // 20 km round 105° W, 40° N: in degrees, and in UTM.
    for (system, corner, cell) in [
        ("EPSG:4326", dvec2(-105.1, 39.9), 0.01),
        ("EPSG:32613", dvec2(490_000.0, 4_417_757.0), 1000.0),
    ] {
        write_grid(&studio, system, corner, cell, [20, 20], |_| 1000.0);
        let island = square([-105.0, 40.0], 0.03);
        let mask = inked(&studio, &[polygon(&[WORLD, island])]);
        assert!(is_black(&mask, [20.0, 10.0]) && !is_black(&mask, [50.0, 50.0]), "{system}");
        let almost = WORLD.map(|[x, y]| [x * 179.0 / 180.0, y * 8.0 / 9.0]);
        assert!(inked(&studio, &[polygon(&[almost, island])]) == mask, "{system}");

        let far_line =
            json!({ "type": "LineString", "coordinates": [[74.0, 40.05], [76.0, 40.05]] });
        let with_far =
            inked(&studio, &[polygon(&[island]), polygon(&[square([75.0, 40.0], 5.0)]), far_line]);
        assert!(with_far == inked(&studio, &[polygon(&[island])]), "{system}");

        // A parallel bends in UTM, so the line between its far ends would pass well to the north.
        let parallel = inked(
            &studio,
            &[json!({ "type": "LineString", "coordinates": [[-125, 40], [-85, 40]] })],
        );
        assert!(
            is_black(&parallel, [50.0, 50.0]) && !is_black(&parallel, [50.0, 45.0]),
            "{system}"
        );
    }
}

#[test]
fn shapes_cross_the_180th_meridian_and_go_round_a_pole() {
    let studio = Studio::new();
    write_grid(&studio, "EPSG:4326", dvec2(179.0, -1.0), 0.1, [20, 20], |_| 10.0);
    let jumping =
        square([180.0, 0.0], 0.4).map(|[x, y]| [if x > 180.0 { x - 360.0 } else { x }, y]);
    let walk = json!({ "type": "LineString", "coordinates": [[179.7, 0.8], [-179.7, 0.8]] });
    let fiji = inked(&studio, &[polygon(&[jumping]), walk]);
    assert!([[40.0, 50.0], [60.0, 50.0], [50.0, 10.0]].iter().all(|at| is_black(&fiji, *at)));
    assert!([[10.0, 50.0], [90.0, 50.0], [10.0, 10.0]].iter().all(|at| !is_black(&fiji, *at)));

    // The cap beyond 87° S reaches 326 km from the pole.
    write_grid(&studio, "EPSG:3031", DVec2::splat(-500e3), 50e3, [20, 20], |_| 2000.0);
    let ring = Vec::from_iter((0..=36).map(|step| [f64::from(step % 36 * 10 - 175), -87.0]));
    for cap in [
        json!({ "type": "Polygon", "coordinates": [ring] }),
        polygon(&[WORLD.map(|[x, y]| [x, y.min(-87.0)])]),
    ] {
        let map = inked(&studio, &[cap]);
        for (at, _) in
            map.pixels().filter(|(at, _)| (at.distance(DVec2::splat(50.0)) - 32.6).abs() > 2.5)
        {
            assert_eq!(is_black(&map, at.into()), at.distance(DVec2::splat(50.0)) < 32.6, "{at}");
        }
    }
}

#[test]
fn a_map_round_the_pole_has_the_scale_and_relief_of_a_projected_grid() {
    let hills = |km: DVec2| 60_000.0 + 25_000.0 * (km.x / 170.0 + 1.0).sin() * (km.y / 130.0).cos();
    let sheet = |studio: &Studio, flags: &str| {
        studio.succeed(&format!(
            "map dem.asc --height-scale 1 --style grey --title Pole --size 400x400 -o a.png {flags}"
        ));
        Picture::from_png(&studio.path("a.png"))
    };
    let studio = Studio::new();
    // On EPSG:3031 longitude 0 is up, and the scale at the pole is 0.97277 of 6,399.6 km a radian.
    let from_pole = |at: DVec2| 2.0 * 6225.3 * ((at.y + 90.0).to_radians() / 2.0).tan();
    let in_km = |at: DVec2| from_pole(at) * DVec2::from(at.x.to_radians().sin_cos());
    write_grid(&studio, "EPSG:4326", dvec2(-180.0, -90.0), 0.25, [1440, 40], |at| hills(in_km(at)));
    let from_degrees = sheet(&studio, "--crs EPSG:3031");
    write_grid(&studio, "EPSG:3031", DVec2::splat(-1089e3), 21_780.0, [100, 100], |at| {
        hills(at / 1000.0)
    });
    let projected = sheet(&studio, "");

    let difference = |is_in: &dyn Fn(DVec2) -> bool| {
        let pixels = projected.pixels().filter(|(at, _)| is_in(*at));
        let gaps =
            Vec::from_iter(pixels.map(|(at, own)| (own - from_degrees.at(at)).abs().max_element()));
        (gaps.iter().sum::<f64>() / gaps.len() as f64, gaps.iter().copied().fold(0.0, f64::max))
    };
    let (mean, worst) = difference(&|at| at.distance(dvec2(200.0, 195.0)) < 130.0);
    assert!(mean < 4.0 && worst < 25.0, "{mean} {worst}");
    assert!(projected.count(|color| color.x < 190.0) > 20_000, "it has no relief");
    let (bar, _) = difference(&|at| at.y > 372.0 && at.x < 120.0);
    assert!(bar < 6.0, "{bar}");
    let mut corner = from_degrees.pixels().filter(|(at, _)| at.y < 38.0 && at.x > 340.0);
    assert!(corner.all(|(_, color)| color == DVec3::splat(255.0)), "it has a north arrow");
}

#[test]
fn seas_behind_narrow_straits_are_water_and_depressions_are_not() {
    let basins = [
        ([34.0, 43.0], -2000.0),
        ([51.0, 40.0], -900.0),
        ([27.0, 29.7], -130.0),
        ([20.0, 50.0], -5.0),
    ];
    let studio = Studio::new();
    write_grid(&studio, "EPSG:4326", dvec2(10.0, 25.0), 0.25, [200, 120], |at| {
        let bowl = |&(centre, floor): &([f64; 2], f64)| {
            floor + (200.0 - floor) * (at.distance(centre.into()) / 2.0).powi(4)
        };
        basins.iter().map(bowl).fold((400.0 * (at.x - 15.0)).min(200.0), f64::min)
    });
    studio.succeed("map dem.asc --size 200x120 -o a.png");
    let map = Picture::from_png(&studio.path("a.png"));
    let width =
        map.pixels().filter(|(at, color)| at.y == 1.5 && *color != DVec3::splat(255.0)).count()
            as f64;
    let is_water = |([east, north], _): ([f64; 2], f64)| {
        let color = map.at(dvec2(100.0 + (east - 35.0) / 50.0 * width, (55.0 - north) * 4.0));
        color.z > color.x + 40.0 && color.z > color.y
    };
    assert_eq!(basins.map(is_water), [true, true, false, false]);
}

#[test]
fn a_sea_with_noise_is_one_sea_and_a_low_coast_is_not_noise() {
    let studio = Studio::new();
    let water = || {
        let notes = studio.succeed("map dem.asc --size 130x130 -o a.png").errors;
        (Picture::from_png(&studio.path("a.png")), notes.contains("noise round 0"))
    };
    for (seed, reach, bias) in [(1, 0.2, 0.0), (2, 0.6, 0.2)] {
        let random = std::cell::RefCell::new(fastrand::Rng::with_seed(seed));
        let noise = || bias + reach * (0..3).map(|_| random.borrow_mut().f64() - 0.5).sum::<f64>();
        studio.write_dem(30.0, |at| if at.x < 0.0 { noise() } else { 5.0 + 0.2 * at.x });
        let (map, is_noisy) = water();
        assert!(
            is_noisy
                && map
                    .pixels()
                    .all(|(at, color)| (at.x - 64.0).abs() < 4.0
                        || (color == WATER) == (at.x < 64.0))
        );
    }
    studio.write_dem(30.0, |at| 0.002 * at.x + 0.3 * (at.y / 300.0).sin());
    assert!(!water().1);
}
