use serde_json::json;

use crate::support::*;

/// A pixel is 2 m.
const BARE: &str = "--size 650x650 --set page.legend=false";

fn at(picture: &Picture, x: f64, z: f64) -> DVec3 {
    picture.at(dvec2(x, z) / 2.0 + 325.0)
}

/// Level ground, and `values.tif` that runs from -0.64 in the west to 0.64 in the east.
fn with_values() -> Studio {
    let studio = Studio::new();
    studio.write_dem(20.0, |at| at.x / 1000.0);
    studio.tool("gdal_translate -q -a_srs EPSG:32631 dem.asc values.tif");
    studio.write_dem(20.0, |at| 100.0 + (at.y - 400.0).max(0.0) * 0.6);
    studio
}

const CLASSES: &str = "--data values.tif --set data.0.classes=[-0.2,0.3] --set data.0.ramp=['#c81e1e','#1ec81e','#1e1ec8']";

#[test]
fn classes_have_their_colours_over_any_style_and_slopes_still_shade_them() {
    let studio = with_values();
    for style in ["swiss", "grey", "natural"] {
        let picture = studio.map(&format!("dem.asc --no-sea {BARE} {CLASSES} --style {style}"));
        for (x, color) in [
            (-210.0, [200, 30, 30]),
            (-190.0, [30, 200, 30]),
            (290.0, [30, 200, 30]),
            (310.0, [30, 30, 200]),
        ] {
            assert_eq!(at(&picture, x, -400.0), DVec3::from(color.map(f64::from)), "{style} {x}");
        }
        assert!((at(&picture, 0.0, 550.0).y - 200.0).abs() > 2.0, "{style}");
    }
    studio.succeed(&format!(
        "map dem.asc --no-sea {CLASSES} --set data.0.unit=mm --set data.0.name=Rain -o a.pdf"
    ));
    let text = studio.tool("pdftotext a.pdf -");
    assert!(["−0.2", "0.3", "Rain, mm"].iter().all(|word| text.contains(word)), "{text}");
}

#[test]
fn values_lie_in_the_same_places_in_a_picture_and_in_a_world() {
    let studio = with_values();
    let camera = Camera::new([0.0, 1500.0, 10.0], [0.0, 100.0, 0.0], 50.0);
    studio.succeed(&format!("convert dem.asc --no-sea {CLASSES} -o a.tarn"));
    std::fs::rename(studio.path("values.tif"), studio.path("moved.tif")).unwrap();
    let picture = studio.png(&format!("a.tarn --set page.legend=false {}", camera.flags()));
    for (x, channel) in [(-300.0, 0), (50.0, 1), (400.0, 2)] {
        let color = picture.at(camera.project(dvec3(x, 100.0, -100.0)));
        assert!(
            color[channel] > 120.0 && color.element_sum() - color[channel] < 160.0,
            "{x} {color}"
        );
    }
}

#[test]
fn slope_aspect_and_hours_of_sun_follow_the_ground() {
    let studio = Studio::new();
    // A ridge from west to east, with sides of 50°.
    studio.write_dem(20.0, |at| 500.0 - (at.y.abs() * 50_f64.to_radians().tan()).min(300.0));
    let is_high = |kind: &str, limit: f64, z: f64| {
        let two = format!("--set data.0.classes=[{limit}] --set data.0.ramp=['#ff0000','#0000ff']");
        let color =
            at(&studio.map(&format!("dem.asc --no-sea {BARE} --data {kind} {two}")), 0.0, z);
        color.z > color.x
    };
    assert!(is_high("slope", 49.0, 120.0) && !is_high("slope", 51.0, 120.0));
    assert!(is_high("aspect", 175.0, 120.0) && !is_high("aspect", 185.0, 120.0));
    // At 45° north the sun of an equinox never reaches a north face that steep.
    assert!(is_high("sun", 11.0, 120.0) && !is_high("sun", 0.5, -120.0));
}

/// The values of a raster, as GDAL reads them.
fn values(studio: &Studio, name: &str) -> Vec<bool> {
    let text = studio.tool(&format!("gdal_translate -q -of XYZ {name} /vsistdout/"));
    text.lines().map(|line| line.ends_with(" 1")).collect()
}

#[test]
fn a_viewshed_agrees_with_gdals_from_a_file_and_from_a_world() {
    let studio = Studio::new();
    studio.write_dem(500.0, |at| {
        300.0 + 25.0 * (at.x / 1900.0).cos() * (at.y / 1300.0 + at.x / 7000.0).cos()
    });
    studio.tool("gdal_translate -q -a_srs EPSG:32631 dem.asc dem.tif");
    studio.tool("gdal_viewshed -q -ox 500000 -oy 4982950.4 -oz 30 -cc 0.87 -vv 1 dem.tif gdal.tif");
    studio.succeed("convert dem.tif -o a.tarn");
    let theirs = values(&studio, "gdal.tif");
    for input in ["dem.tif", "a.tarn"] {
        studio.succeed(&format!("convert {input} --map viewshed --from 45,3,30 -o ours.tif"));
        let ours = values(&studio, "ours.tif");
        let seen = ours.iter().filter(|is_seen| **is_seen).count();
        let unlike = ours.iter().zip(&theirs).filter(|(one, other)| one != other).count();
        assert!(
            ours.len() == theirs.len() && (500..3000).contains(&seen) && unlike < 20,
            "{seen} {unlike}"
        );
    }
    studio.refuse("convert dem.tif --map viewshed --from 50,3 -o a.tif", 1, &["from"]);
}

#[test]
fn a_flood_stops_at_a_dike_and_is_told_from_the_sea() {
    let studio = Studio::new();
    studio.write_dem(20.0, |at| match at.x {
        ..-400.0 => -5.0,
        ..0.0 => 1.0,
        ..100.0 => 12.0,
        _ => 0.5,
    });
    let sheet =
        |flags: &str| studio.map(&format!("dem.asc --water-level 0 --style grey {BARE} {flags}"));
    let dry = sheet("");
    // The smoothed ground dips at the dike's foot, but not under the sea.
    assert!(
        (50..300).all(
            |x| at(&dry, 2.0 * f64::from(x), 0.0).z < at(&dry, 2.0 * f64::from(x), 0.0).x + 8.0
        )
    );
    let changed = |flags: &str| {
        let picture = sheet(flags);
        [-550.0, -200.0, 50.0, 400.0].map(|x| at(&picture, x, 0.0) != at(&dry, x, 0.0))
    };
    assert_eq!(changed("--flood 3"), [false, true, false, false]);
    assert_eq!(changed("--flood 13"), [false, true, true, true]);
    assert_eq!(changed("--flood 3 --flood-from 45,3.005"), [false, false, false, true]);
    let notes = studio.succeed("map dem.asc --water-level 0 --flood 3 -o a.png").errors;
    assert!(notes.contains("0.52 km²"), "{notes}");
}

#[test]
fn a_fill_keeps_the_shading_under_it() {
    let studio = Studio::new();
    studio.write_dem(20.0, |at| 800.0 - at.x.abs() * 0.7);
    let ring =
        [[-500.0, -500.0], [500.0, -500.0], [500.0, 500.0], [-500.0, 500.0], [-500.0, -500.0]];
    studio.write_shapes("a.json", &[("Polygon", json!({}), &[&ring])]);
    let flags = "dem.asc --no-sea --overlay a.json --set overlays.0.opacity=1 --set overlays.0.fill=#c08040 --set sun.azimuth=270";
    let sheet = studio.map(&format!("{flags} {BARE}"));
    assert!(at(&sheet, -200.0, 0.0).x > at(&sheet, 200.0, 0.0).x + 20.0);
    let camera = Camera::new([0.0, 2500.0, 10.0], [0.0, 600.0, 0.0], 50.0);
    let picture = studio.png(&format!("{flags} {}", camera.flags()));
    let [west, east] = [-200.0, 200.0].map(|x| picture.at(camera.project(dvec3(x, 660.0, 0.0))));
    assert!(west.x > east.x + 20.0 && east.x > east.z + 30.0, "{west} {east}");
}

#[test]
fn values_keep_off_a_plinths_walls_with_water_and_weather_too() {
    let studio = with_values();
    let camera = Camera::new([0.0, 500.0, 2200.0], [0.0, 100.0, 0.0], 40.0);
    for flags in ["--no-sea", "--water-level 110", "--no-sea --weather fog"] {
        let flags = format!("dem.asc --set page.legend=false {flags} {}", camera.flags());
        let [plain, inked] = ["", CLASSES].map(|data| studio.png(&format!("{flags} {data}")));
        let [wall, ground] =
            [dvec3(0.0, 170.0, 640.0), dvec3(0.0, 100.0, -600.0)].map(|at| camera.project(at));
        assert_eq!(plain.at(wall), inked.at(wall), "{flags}");
        assert_ne!(plain.at(ground), inked.at(ground), "{flags}");
    }
}
