//! Real files. These run when `TARNFALL_SAMPLES` names a folder with `data/truth.json`.

use std::path::PathBuf;

use crate::support::*;

fn sample(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("TARNFALL_SAMPLES").expect("set TARNFALL_SAMPLES"))
        .join("data")
        .join(name)
}

fn studio_with(names: &[&str]) -> Studio {
    let studio = Studio::new();
    for name in names {
        studio.write(name, std::fs::read(sample(name)).unwrap());
    }
    studio
}

#[test]
#[ignore = "needs TARNFALL_SAMPLES"]
fn the_pyrenees_are_framed_and_show_relief() {
    let studio = studio_with(&["N42E001.hgt"]);
    let picture = studio.png("N42E001.hgt --size 320x180 --quality medium");
    assert!(picture.count(|value| value.y > value.z + 8.0) > 2000, "too little green");
    assert!(picture.count(|value| value.max_element() < 110.0) > 2000, "too little shade");
    studio.render("N42E001.hgt --size 320x180 --aov depth -o depth.exr");
    let ground = Picture::from_exr(&studio.path("depth.exr")).count(|depth| depth.x.is_finite());
    assert!((30_000..52_000).contains(&ground), "{ground}");
}

#[test]
#[ignore = "needs TARNFALL_SAMPLES"]
fn every_sample_matches_an_independent_reading() {
    let truths: serde_json::Value =
        serde_json::from_slice(&std::fs::read(sample("truth.json")).unwrap()).unwrap();
    assert!(truths.as_object().unwrap().len() >= 16);
    for (name, truth) in truths.as_object().unwrap() {
        let samples = truth["samples"].as_array().unwrap();
        let mut flags: String =
            samples.iter().map(|at| format!(" --at {},{}", at[0], at[1])).collect();
        flags.extend(truth["flags"]["encoding"].as_str().map(|it| format!(" --encoding {it}")));
        flags.extend(
            truth["flags"]["vertical_unit"].as_str().map(|it| format!(" --height-unit {it}")),
        );
        flags.extend((truth["unit"] == "raw").then_some(" --height-scale 1"));
        let info = studio_with(&[name]).info(&format!("{name} {flags}"));
        let totals = ["width", "height", "min", "max", "mean", "nodata_count"]
            .map(|key| (&info[key], &truth[key]));
        let heights = (0..samples.len()).map(|index| (&info["samples"][index], &samples[index][2]));
        let cells = (0..2).map(|axis| (&info["cell_size"][axis], &truth["cell_size_m"][axis]));
        for (found, expected) in
            totals.into_iter().chain(heights).chain(cells).filter(|it| !it.1.is_null())
        {
            assert!(
                (found.as_f64().unwrap() - expected.as_f64().unwrap()).abs() < 1e-3,
                "{name}: {found} is not {expected}"
            );
        }
    }
}

#[test]
#[ignore = "needs TARNFALL_SAMPLES"]
fn fuji_takes_few_triangles() {
    let studio = studio_with(&["fuji_terrain_rgb.png"]);
    for (error, peers) in [(20, 20_352.0), (5, 123_173.0)] {
        let out = studio
            .succeed(&format!(
                "convert fuji_terrain_rgb.png --encoding terrain-rgb --max-error {error} -o a.stl"
            ))
            .out;
        assert!(out.split(' ').next().unwrap().parse::<f64>().unwrap() <= 1.05 * peers, "{out}");
    }
}

#[test]
#[ignore = "needs TARNFALL_SAMPLES"]
fn a_real_dem_made_eight_times_coarser_gets_back_its_slopes() {
    let studio = studio_with(&["bigtujunga.tif"]);
    let median_slope = |input: &str| {
        let (info, heights) = (studio.info(input), crate::levels::heights(&studio, input));
        let (width, cell) =
            (info["width"].as_u64().unwrap() as usize, info["cell_size"][0].as_f64().unwrap());
        let rise = |at: usize| {
            (heights[at + 1] - heights[at - 1]).hypot(heights[at + width] - heights[at - width])
        };
        let mut slopes =
            Vec::from_iter((width..heights.len() - width).map(|at| (rise(at) / cell / 2.0).atan()));
        slopes.sort_by(f64::total_cmp);
        slopes[slopes.len() / 2]
    };
    studio.succeed("convert bigtujunga.tif --resample 150x81 -o coarse.tif");
    let truth = median_slope("bigtujunga.tif");
    assert_near(median_slope("coarse.tif --refine 30"), truth, 0.1 * truth);
}
