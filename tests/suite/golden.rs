//! Small reference pictures of the built-in scenes, and a sheet map. `cargo xtask golden` writes them.
//!
//! Each driver has its own, since only SwiftShader filters anisotropically.

use std::path::Path;

use crate::support::*;

/// The name of each picture, and the arguments that make it.
fn views() -> Vec<(&'static str, &'static str)> {
    let lines = include_str!("../golden/views.txt").lines();
    let views = Vec::from_iter(lines.map(|line| line.split_once(' ').unwrap()));
    assert!(views.len() >= 3);
    views
}

fn reference(device: &str, name: &str) -> Picture {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("golden");
    Picture::from_png(&folder.join(device.to_lowercase()).join(name))
}

#[test]
fn the_two_drivers_differ_only_in_fine_texture() {
    const BLOCK: usize = 16;
    for (name, _) in views() {
        let [one, other] = ["llvmpipe", "SwiftShader"].map(|device| reference(device, name));
        let mut blocks = vec![DVec3::ZERO; one.values.len() / BLOCK.pow(2)];
        for (index, (own, others)) in one.values.iter().zip(&other.values).enumerate() {
            let (column, row) = (index % one.width / BLOCK, index / one.width / BLOCK);
            blocks[row * one.width / BLOCK + column] += (own - others) / BLOCK.pow(2) as f64;
        }
        let gaps = Vec::from_iter(blocks.iter().map(|gap| gap.abs().max_element()));
        let mean = gaps.iter().sum::<f64>() / gaps.len() as f64;
        assert!(mean <= 1.0 && gaps.iter().all(|&gap| gap <= 8.0), "{name}: mean {mean}");
    }
}

#[test]
fn the_scenes_look_as_they_did() {
    for (name, arguments) in views() {
        let studio = Studio::new();
        match arguments.strip_prefix("render ") {
            Some(arguments) => studio.render(&format!("{arguments} -o out.png")),
            None => studio.succeed(&format!("{arguments} -o out.png")),
        };
        let expected = reference(&device(), name);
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
