use std::collections::BTreeSet;

use serde_json::json;

use crate::support::*;

/// Checks that the STL is one closed body, and returns its corners and its volume.
fn body(studio: &Studio, arguments: &str, holes: i64) -> ([DVec3; 2], f64) {
    studio.succeed(&format!("convert dem.asc {arguments} -o print.stl"));
    let bytes = std::fs::read(studio.path("print.stl")).unwrap();
    let corner = |record: &[u8], index: usize| -> [u32; 3] {
        [0, 1, 2].map(|axis| {
            u32::from_le_bytes(record[12 * index + 4 * axis..][..4].try_into().unwrap())
        })
    };
    let triangles =
        Vec::from_iter(bytes[84..].chunks(50).map(|record| [1, 2, 3].map(|it| corner(record, it))));
    let edges =
        BTreeSet::from_iter(triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]));
    assert!(
        edges.len() == 3 * triangles.len() && edges.iter().all(|&(a, b)| edges.contains(&(b, a)))
    );
    let vertices = BTreeSet::from_iter(triangles.iter().flatten());
    assert_eq!(vertices.len() as i64 - triangles.len() as i64 / 2, 2 - 2 * holes);
    let point = |bits: &[u32; 3]| DVec3::from(bits.map(|it| f64::from(f32::from_bits(it))));
    let volume =
        triangles.iter().map(|[a, b, c]| point(a).dot(point(b).cross(point(c))) / 6.0).sum();
    (
        [DVec3::min, DVec3::max]
            .map(|pick| vertices.iter().copied().map(point).reduce(pick).unwrap()),
        volume,
    )
}

#[test]
fn a_print_is_one_body_in_millimetres_whatever_its_outline() {
    let studio = Studio::new();
    studio.write_dem(20.0, |at| 1000.0 + 0.1 * at.x);
    let ([min, max], volume) = body(&studio, "--print-width 128 --print-base 4 --exaggerate 2", 0);
    assert!(min.z == 0.0 && (max - min).abs_diff_eq(dvec3(128.0, 128.0, 4.0 + 25.6), 1e-3));
    assert_near(volume, 128.0 * 128.0 * (4.0 + 12.8), 1.0);

    let ring = |x: f64, radius: f64| {
        Vec::from_iter((0..120).map(|step| {
            (DVec2::from_angle(f64::from(3 * step).to_radians()) * radius + DVec2::X * x).to_array()
        }))
    };
    studio.write_shapes(
        "ring.geojson",
        &[("Polygon", json!({}), &[&ring(0.0, 505.0), &ring(0.0, 202.0)])],
    );
    let ([min, max], volume) = body(&studio, "--print-width 100 --clip ring.geojson", 1);
    assert!(min.z == 0.0 && (max - min).abs_diff_eq(dvec3(100.0, 100.0, 13.0), 0.1));
    // A staircase of cells would be several percent short.
    assert_near(volume / (std::f64::consts::PI * (2500.0 - 400.0) * 8.0), 1.0, 0.004);

    studio.write_shapes(
        "two.geojson",
        &[
            ("Polygon", json!({}), &[&ring(-600.0, 200.0)]),
            ("Polygon", json!({}), &[&ring(300.0, 200.0)]),
        ],
    );
    body(&studio, "--print-width 100 --clip two.geojson", 0);
    studio.refuse("convert dem.asc --print-width 0 -o a.stl", 2, &["--print-width"]);
}

#[test]
fn a_route_is_a_raised_line_on_one_body() {
    let studio = Studio::new();
    studio.write_dem(20.0, |at| 1000.0 + 0.1 * at.y);
    studio
        .write_shapes("walk.json", &[("LineString", json!({}), &[&[[-500.0, 7.0], [500.0, 7.0]]])]);
    let [plain, raised] = ["", "--overlay walk.json"]
        .map(|flags| body(&studio, &format!("--print-width 128 {flags}"), 0));
    assert!(plain.0[1].abs_diff_eq(raised.0[1], 0.02));
    // It is 100 mm long, 1.2 wide and 0.8 high.
    assert_near(raised.1 - plain.1, 96.0, 25.0);
}
