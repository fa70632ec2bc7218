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
    let picture = studio.developed("N42E001.hgt --size 320x180 --quality medium");
    assert!(picture.count(|value| value.y > value.z + 8.0) > 2000, "too little green");
    assert!(picture.count(|value| value.max_element() < 110.0) > 2000, "too little shade");
    studio.render("N42E001.hgt --size 320x180 --aov depth -o depth.exr");
    let ground = Picture::from_exr(&studio.path("depth.exr")).count(|depth| depth.x.is_finite());
    assert!((30_000..52_000).contains(&ground), "{ground}");
}
