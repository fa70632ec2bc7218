//! Climates, seasons and land cover, read from composite maps, lists of plants and pictures.

use std::collections::BTreeSet;

use crate::planting::rows;
use crate::support::*;

const HILLS: &str = "terrain = { size = [129, 129], cell_size = 8, steps = [{ kind = 'noise', amplitude = 40, wavelength = 400 }] }\n";

/// Writes 65² `values` in degrees, `step` apart round a longitude and a latitude. They are given each sample's column and row.
fn write_grid(
    studio: &Studio,
    name: &str,
    centre: [f64; 2],
    step: f64,
    values: impl Fn(f64, f64) -> f64,
) {
    let [west, south] = centre.map(|middle| middle - 32.5 * step);
    let row = |row: u32| {
        Vec::from_iter((0..65).map(|column| values(column.into(), row.into()).to_string()))
            .join(" ")
    };
    let rows = Vec::from_iter((0..65).map(row)).join("\n");
    studio.write(
        &format!("{name}.asc"),
        format!(
            "ncols 65\nnrows 65\nxllcorner {west}\nyllcorner {south}\ncellsize {step}\n{rows}\n"
        ),
    );
    studio.write(&format!("{name}.prj"), "EPSG:4326");
}

/// Gentle hills round `altitude` metres.
fn place(centre: [f64; 2], altitude: f64) -> Studio {
    let studio = Studio::new();
    write_grid(&studio, "dem", centre, 0.001, |x, z| {
        altitude + 25.0 * (x / 5.0).sin() * (z / 7.0).cos()
    });
    studio
}

fn composite(studio: &Studio, input: &str) -> Picture {
    studio.succeed(&format!("convert {input} --map composite -o map.png"));
    Picture::from_png(&studio.path("map.png"))
}

fn share(picture: &Picture, holds: fn(DVec3) -> bool) -> f64 {
    picture.count(holds) as f64 / picture.values.len() as f64
}

fn is_green(color: DVec3) -> bool {
    color.y > 1.08 * color.x && color.y > color.z
}

fn is_white(color: DVec3) -> bool {
    color.min_element() > 170.0
}

fn species(studio: &Studio, input: &str) -> BTreeSet<String> {
    rows(studio, input).into_iter().map(|row| row.model).collect()
}

#[test]
fn a_dem_has_the_climate_of_its_place_and_says_so() {
    for (centre, altitude, name, green, white) in [
        ([5.0, 25.0], 900.0, "desert", 0.0, 0.0),
        ([-62.0, -3.0], 80.0, "tropical", 1.0, 0.0),
        ([100.0, -80.0], 3300.0, "polar", 0.0, 1.0),
        ([139.0, 36.5], 600.0, "temperate", 1.0, 0.0),
    ] {
        let studio = place(centre, altitude);
        let said = studio.succeed("convert dem.asc --map composite -o map.png").errors;
        assert!(said.contains(name), "{said}");
        let map = Picture::from_png(&studio.path("map.png"));
        assert_near(share(&map, is_green), green, 0.15);
        assert_near(share(&map, is_white), white, 0.1);
    }
}

#[test]
fn one_terrain_runs_from_rain_forest_to_desert() {
    let studio = Studio::new();
    write_grid(&studio, "dem", [20.0, 12.0], 0.4, |_, _| 400.0);
    let map = composite(&studio, "dem.asc");
    let (libya, congo) = (map.at(dvec2(32.5, 2.5)), map.at(dvec2(36.5, 61.5)));
    assert!(is_green(congo) && !is_green(libya) && libya.x > 2.0 * congo.x, "{libya} and {congo}");
}

#[test]
fn a_crop_changes_no_colour_within_it() {
    let studio = Studio::new();
    write_grid(&studio, "dem", [10.8, 46.8], 0.002, |x, z| {
        1200.0 + 40.0 * x + 150.0 * (z / 4.0).sin()
    });
    let all = composite(&studio, "dem.asc");
    // Columns 8 to 56 have a narrower range of heights, and the same latitude.
    let part = composite(&studio, "dem.asc --crop 10.7515,46.7,10.8485,46.9");
    assert_eq!(part.width, 49);
    let inner = part.pixels().filter(|(at, _)| (6.0..43.0).contains(&at.x));
    let gaps =
        Vec::from_iter(inner.map(|(at, color)| color.distance(all.at(at + dvec2(8.0, 0.0)))));
    assert!(gaps.iter().sum::<f64>() / (gaps.len() as f64) < 2.0);
    assert!(share(&all, is_green) > 0.1 && share(&all, is_white) > 0.05);
}

#[test]
fn the_date_gives_the_season_of_each_hemisphere() {
    for (centre, altitude, january) in [([1.5, 42.6], 2300.0, 1.0), ([170.3, -43.9], 1250.0, 0.0)] {
        let studio = place(centre, altitude);
        for (month, snow) in [("01-25", january), ("07-28", 1.0 - january)] {
            let map = composite(&studio, &format!("dem.asc --date 2027-{month}T12:00:00Z"));
            let pale = share(&map, |color| color.z > 105.0 && color.z > color.x);
            assert_near(pale, snow, 0.2);
        }
    }
}

#[test]
fn lines_that_a_scene_sets_hold_in_any_place() {
    let studio = place([5.0, 25.0], 900.0);
    assert!(
        share(
            &composite(
                &studio,
                "dem.asc --set material.snow_line=-2000 --set material.tree_line=-3000"
            ),
            is_white
        ) > 0.9
    );
    let own = composite(&studio, "dem.asc --season winter --set material.layers=[{color=[0,1,0]}]");
    assert_eq!(share(&own, is_green), 1.0);
}

#[test]
fn each_climate_has_its_own_ground_and_plants() {
    let studio = Studio::with_scene(&format!("{HILLS}vegetation = {{}}"));
    let kinds = "temperate alpine boreal tundra polar mediterranean steppe desert savanna tropical";
    let maps = Vec::from_iter(
        kinds.split(' ').map(|kind| composite(&studio, &format!("scene.toml --climate {kind}"))),
    );
    for (index, one) in maps.iter().enumerate() {
        for other in &maps[..index] {
            let gaps = one.differences(other);
            assert!(gaps[gaps.len() / 2] > 5.0, "climate {index}");
        }
    }
    for (kind, has, lacks) in [
        ("desert", "cactus", "conifer"),
        ("savanna", "acacia", "birch"),
        ("boreal", "birch", "palm"),
    ] {
        let found = species(&studio, &format!("scene.toml --climate {kind}"));
        assert!(found.contains(has) && !found.contains(lacks), "{kind}: {found:?}");
    }
}

#[test]
fn a_forest_stands_in_its_snow() {
    let studio = Studio::with_scene(&format!("{HILLS}vegetation = {{}}\nmaterial.tree_line = 500"));
    let trees = |flags: &str| {
        rows(&studio, &format!("scene.toml {flags}"))
            .into_iter()
            .filter(|row| row.model == "conifer")
            .count()
    };
    let summer = trees("--set material.snow_line=1200");
    assert!(summer > 1000 && trees("--set material.snow_line=-200") == summer);
}

#[test]
fn no_season_moves_a_tree() {
    let studio = Studio::with_scene(&format!("{HILLS}vegetation = {{}}\nmaterial.tree_line = 500"));
    for climate in ["", "--climate boreal", "--climate mediterranean"] {
        let trees = |season: &str| {
            let all = rows(&studio, &format!("scene.toml {climate} {season}")).into_iter();
            let trees = all.filter(|row| ["conifer", "pine", "broadleaf"].contains(&&*row.model));
            BTreeSet::from_iter(trees.map(|row| (row.model, row.at.to_array().map(f64::to_bits))))
        };
        let usual = trees("");
        assert!(usual.len() > 100);
        for season in ["--season autumn", "--season winter"] {
            let moved = trees(season).symmetric_difference(&usual).count();
            assert_eq!(moved, 0, "of {} with {climate} {season}", usual.len());
        }
    }
}

#[test]
fn land_cover_overrules_the_climate_and_goes_into_a_world() {
    let studio = place([5.0, 25.0], 900.0);
    // Forest, bare ground and ice from west to east, in two legends.
    for (codes, legend) in [([10.0, 60.0, 70.0], "WorldCover"), ([311.0, 332.0, 335.0], "CORINE")] {
        write_grid(&studio, "cover", [5.0, 25.0], 0.0012, |x, _| codes[(x / 22.0) as usize]);
        let said =
            studio.succeed("convert dem.asc --land-cover cover.asc -o world.tarn --force").errors;
        assert!(said.contains(legend), "{said}");
        std::fs::remove_file(studio.path("cover.asc")).unwrap();
        let map = composite(&studio, "world.tarn");
        let [west, middle, east] = [8.5, 32.5, 56.5].map(|x| map.at(dvec2(x, 30.5)));
        assert!(
            is_green(west) && middle.x > middle.z + 20.0 && east.z > east.x,
            "{west}, {middle} and {east}"
        );
    }
    let pines = Vec::from_iter(
        rows(&studio, "world.tarn --vegetation").into_iter().filter(|row| row.model == "pine"),
    );
    assert!(pines.len() > 10_000 && pines.iter().all(|row| row.at.x < -1000.0));
    studio.refuse(
        "convert dem.asc --land-cover dem.asc --map composite -o map.png",
        1,
        &["land_cover", "WorldCover"],
    );

    let outline = "climate.cover=[{class='ice',circle={center=[0,0],radius=900}}]";
    let map = composite(&studio, &format!("dem.asc --set {outline}"));
    assert!(is_white(map.at(dvec2(32.5, 32.5))) && !is_white(map.at(dvec2(5.5, 5.5))));
}

#[test]
fn a_layer_glows_in_the_dark_and_a_model_takes_a_colour() {
    let camera = Camera::new([0.0, 3.0, 9.0], [0.0, 0.5, 0.0], 30.0);
    let studio = Studio::with_scene(
        "terrain.size = [33, 33]\nsky.color = [0, 0, 0]\nsun.intensity = 0
        material.layers = [{ color = [0.1, 0.1, 0.1], glow = [4, 1, 0] }]
        objects = [{ model = 'boulder', position = [0, 0], color = [0.05, 0.1, 0.6] }]",
    );
    let lava = studio.linear(&camera, "").at(camera.project(dvec3(-2.0, 0.0, 1.0)));
    assert!(lava.distance(dvec3(4.0, 1.0, 0.0)) < 0.05, "{lava}");
    let stone = studio.linear(&camera, "--aov albedo").at(camera.project(dvec3(0.0, 0.4, 0.5)));
    assert!(stone.z > 4.0 * stone.x && stone.z > 0.15, "{stone}");
}

#[test]
fn a_lake_freezes_in_winter() {
    let studio = Studio::with_scene(&format!("{HILLS}water = {{ level = 300, sea = false }}"));
    let camera = Camera::new([0.0, 500.0, 100.0], [0.0, 300.0, 0.0], 30.0);
    let brightness = |flags: &str| studio.linear(&camera, flags).values.iter().sum::<DVec3>().y;
    let open = brightness("--season winter --set water.ice=0");
    assert!(brightness("--season winter") > 4.0 * open);
}
