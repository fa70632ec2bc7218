//! Small reference pictures of the built-in scenes, and a sheet map. `cargo xtask golden` writes them.

use std::path::Path;

use crate::support::*;

#[test]
fn the_scenes_look_as_they_did() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("golden");
    let views = std::fs::read_to_string(folder.join("views.txt")).unwrap();
    assert!(views.lines().count() >= 3);
    for (name, arguments) in views.lines().map(|line| line.split_once(' ').unwrap()) {
        let studio = Studio::new();
        match arguments.strip_prefix("render ") {
            Some(arguments) => studio.render(&format!("{arguments} -o out.png")),
            None => studio.succeed(&format!("{arguments} -o out.png")),
        };
        let expected = Picture::from_png(&folder.join(name));
        let found = Picture::from_png(&studio.path("out.png"));
        let gaps = expected.differences(&found);
        let (mean, worst) =
            (gaps.iter().sum::<f64>() / gaps.len() as f64, gaps[gaps.len() * 99 / 100]);
        if mean > 1.0 || worst > 8.0 {
            let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("difference-{name}"));
            let gap = |x, y| {
                let at = dvec2(f64::from(x), f64::from(y));
                image::Rgb(
                    ((expected.at(at) - found.at(at)).abs() * 8.0).to_array().map(|gap| gap as u8),
                )
            };
            image::RgbImage::from_fn(found.width as u32, (gaps.len() / found.width) as u32, gap)
                .save(&path)
                .unwrap();
            panic!("{name}: mean {mean}, 99th percentile {worst}; see {}", path.display());
        }
    }
}
