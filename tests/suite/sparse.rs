//! Tiles that lie far apart cost what they hold, and not what they span.

use crate::support::*;

/// Metres from the first tile's corner to the second's, along both axes: 100,000 cells.
const APART: f64 = 1e6;

/// Two tiles of 64² in `tiles`. The south-western one rises from 100 m by a metre a column.
fn two_tiles() -> Studio {
    let studio = Studio::new();
    std::fs::create_dir(studio.path("tiles")).unwrap();
    for (name, corner, base) in [("near", 0.0, 100), ("stray", APART, 500)] {
        let heights = String::from_iter((0..64 * 64).map(|at| format!("{} ", base + at % 64)));
        let header =
            format!("ncols 64\nnrows 64\nxllcorner {corner}\nyllcorner {corner}\ncellsize 10\n");
        studio.write(&format!("tiles/{name}.asc"), header + &heights);
    }
    studio
}

#[test]
fn a_vast_span_makes_a_small_world_that_holds_every_sample() {
    let studio = two_tiles();
    let told = studio.succeed("convert tiles -o land.tarn").errors;
    assert!(told.contains("furthest out"), "{told}");
    assert!(std::fs::metadata(studio.path("land.tarn")).unwrap().len() < 1 << 20);
    let info = studio.info("land.tarn");
    let expected = [("width", 100_064.0), ("min", 100.0), ("max", 563.0), ("mean", 331.5)];
    expected
        .into_iter()
        .for_each(|(key, value)| assert_eq!(info[key].as_f64(), Some(value), "{key}"));
    assert_eq!(info["nodata_count"], 100_064_u64.pow(2) - 2 * 64 * 64);
}

#[test]
fn each_is_drawn_where_it_lies_and_nothing_between_them() {
    let studio = two_tiles();
    studio.succeed("convert tiles -o land.tarn --no-sea");
    let centre = dvec3(-0.5 * APART, 131.5, 0.5 * APART);
    let camera = Camera::new((centre + dvec3(0.0, 1000.0, 100.0)).into(), centre.into(), 50.0);
    // This much of a pixel is under half a metre from here.
    let fine = "--set render.pixel_error=0.08";
    for input in ["tiles --no-sea", "land.tarn"] {
        studio.render(&format!(
            "{input} -o out.exr --aov depth --stats stats.json {fine} {}",
            camera.flags()
        ));
        let depths = Picture::from_exr(&studio.path("out.exr"));
        for (pixel, depth) in depths.pixels().filter(|(_, depth)| depth.x.is_finite()) {
            let point = camera.eye + camera.ray(pixel) * depth.x - centre;
            assert!(point.xz().abs().max_element() < 316.0, "{input}: {point}");
            // The plinth's walls lie under the edge.
            let is_on_top = point.xz().abs().max_element() < 310.0;
            assert!(!is_on_top || (point.y - 0.1 * point.x).abs() < 0.5, "{input}: {point}");
        }
        assert!(depths.count(|depth| depth.x.is_finite()) > 10_000, "{input}");
        assert!(studio.json("stats.json")["triangles"].as_u64().unwrap() < 50_000);
    }
}
