//! Ogre pages, through the command line.

use std::fs;

use crate::support::*;

/// Red ground that turns blue in the east, and rises by 0.25 to the east and 0.5 to the north.
fn studio() -> Studio {
    let studio = Studio::with_scene(
        r#"
        terrain = { source = "dem.png", cell_size = 2, height_scale = 0.5 }
        material.layers = [{ color = [0.8, 0, 0] }, { color = [0, 0, 0.8], blend = "blend.png" }]
        "#,
    );
    studio.write_heights("dem.png", [65, 65], |x, y| (x + 2 * (64 - y)) as u16);
    studio.write_heights("blend.png", [64, 64], |x, _| if x < 40 { 0 } else { u16::MAX });
    studio
}

fn colors(studio: &Studio, input: &str) -> (Vec<usize>, String) {
    let errors = studio.succeed(&format!("convert {input} -o map.exr --map composite")).errors;
    let map = Picture::from_exr(&studio.path("map.exr"));
    let strongest = |share: f64| map.at(dvec2(share * map.width as f64, 10.0)).max_position();
    ([0.1, 0.55, 0.7, 0.9].map(strongest).into(), errors)
}

#[test]
fn heights_and_layers_come_back_from_a_page_and_through_a_world() {
    let studio = studio();
    studio.succeed("convert scene.toml -o page.dat");
    let [page, scene] =
        ["page.dat", "scene.toml"].map(|it| studio.info(&format!("{it} --at 3,60")));
    assert!(
        ["min", "max", "mean", "cell_size", "samples"].iter().all(|key| page[key] == scene[key])
    );
    assert_eq!(colors(&studio, "page.dat").0, [0, 0, 2, 2]);

    studio.succeed("convert page.dat -o page.tarn");
    fs::remove_file(studio.path("page-layer1-albedo.png")).unwrap();
    let (_, warnings) = colors(&studio, "page.dat");
    assert!(
        warnings.contains("page-layer1-albedo.png") && warnings.contains("stand-in"),
        "{warnings}"
    );
    studio.succeed("convert page.tarn -o again.dat");
    assert!(
        fs::read(studio.path("again.dat")).unwrap() == fs::read(studio.path("page.dat")).unwrap()
    );
    assert_eq!(colors(&studio, "again.dat").0, [0, 0, 2, 2]);
}

#[test]
fn an_oblong_terrain_becomes_pages_whose_folder_opens_as_one() {
    let studio = studio();
    studio.write_heights("dem.png", [129, 65], |x, y| (x * y) as u16);
    fs::create_dir(studio.path("pages")).unwrap();
    let outcome = studio.succeed("convert scene.toml -o pages/land.dat");
    assert!(
        outcome.errors.contains("2 × 1") && outcome.out.contains("land_00010000.dat"),
        "{}",
        outcome.errors
    );
    let [pages, scene] =
        ["pages", "scene.toml"].map(|it| studio.info(&format!("{it} --at 100,60")));
    assert!(["width", "mean", "samples"].iter().all(|key| pages[key] == scene[key]));
    assert_eq!(colors(&studio, "pages").0, [0, 0, 2, 2]);
}

#[test]
fn no_more_layers_are_written_than_ogre_can_load() {
    let studio = studio();
    assert!(studio.succeed("convert dem.png -o page.dat").errors.contains("only 5 layers"));
    assert_eq!(studio.info("page.dat")["layers"].as_array().unwrap().len(), 5);
}

#[test]
fn a_page_stands_where_its_position_and_alignment_put_it() {
    let (studio, position) = (studio(), dvec3(5000.0, -300.0, 70.0));
    let axes = [
        ("xz", DVec3::X, DVec3::NEG_Z),
        ("xy", DVec3::X, DVec3::Y),
        ("yz", DVec3::NEG_Z, DVec3::Y),
    ];
    for (alignment, east, north) in axes {
        studio.succeed(&format!("convert scene.toml -o page.dat --set terrain.alignment={alignment} --set terrain.position=5000,-300,70"));
        let info = studio.info("page.dat");
        assert_eq!((&info["alignment"], &info["position"][0]), (&alignment.into(), &5000.0.into()));

        let up = east.cross(north);
        let (centre, normal) = (position + 48.0 * up, (up - 0.25 * east - 0.5 * north).normalize());
        let camera = Camera::new((centre + 90.0 * normal + 7.0).into(), centre.into(), 30.0);
        let [depths, normals] = ["depth", "normal"].map(|aov| {
            let flat = "--set material.kind=flat";
            studio.render(&format!("page.dat -o out.exr --aov {aov} {flat} {}", camera.flags()));
            Picture::from_exr(&studio.path("out.exr"))
        });
        for (pixel, depth) in depths.pixels() {
            assert_near(
                depth.x,
                (centre - camera.eye).dot(normal) / camera.ray(pixel).dot(normal),
                0.01,
            );
            assert!(
                normals.at(pixel).distance(normal) < 0.01,
                "{alignment}: {}",
                normals.at(pixel)
            );
        }
    }
}
