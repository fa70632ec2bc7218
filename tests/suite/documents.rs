use serde_json::json;

use crate::support::*;

const AWKWARD: &str = r#"</text><script>&(a)\"Żółć"#;
const SHEET: &str = "map dem.asc --no-sea --contours 20 --title Ridge --overlay huts.json --overlay path.json --graticule";

fn ridge() -> Studio {
    let studio = Studio::new();
    studio.write_dem(20.0, |at| 1000.0 - 0.3 * at.x.abs() + 0.1 * at.y);
    studio.write_shapes("huts.json", &[("Point", json!({ "name": AWKWARD }), &[&[[0.0, 300.0]]])]);
    studio
        .write_shapes("path.json", &[("LineString", json!({}), &[&[[-500.0, 0.0], [500.0, 0.0]]])]);
    studio
}

fn as_poppler_draws(studio: &Studio, flags: &str) -> Picture {
    studio.tool(&format!("pdftocairo -png -singlefile {flags} a.pdf drawn"));
    Picture::from_png(&studio.path("drawn.png"))
}

#[test]
fn a_pdf_looks_like_the_picture_and_its_text_is_live() {
    let studio = ridge();
    let paper = "--paper A5-landscape --dpi 150";
    studio.succeed(&format!("{SHEET} {paper} -o a.pdf"));
    studio.succeed(&format!("{SHEET} {paper} -o a.png"));
    assert!(studio.tool("pdfinfo a.pdf").contains("595.276 x 419.528 pts"));
    let text = studio.tool("pdftotext a.pdf -");
    assert!(
        ["Ridge", AWKWARD, "45°", "Contours every 20 m"].iter().all(|words| text.contains(words)),
        "{text}"
    );
    // Poppler widens any line to a whole pixel, so it draws larger.
    as_poppler_draws(&studio, "-scale-to-x 3720 -scale-to-y 2622");
    let large = image::open(studio.path("drawn.png")).unwrap();
    large.thumbnail_exact(1240, 874).save(studio.path("drawn.png")).unwrap();
    let differences = Picture::from_png(&studio.path("drawn.png"))
        .differences(&Picture::from_png(&studio.path("a.png")));
    let unlike = differences.iter().filter(|difference| **difference > 60.0).count();
    assert!(unlike < differences.len() / 200, "{unlike}");
}

#[test]
fn a_scale_is_true_on_the_paper() {
    let studio = ridge();
    for size in ["", "--size 900x636"] {
        let line = "--overlay path.json --set overlays.0.color=#ff00ff --set overlays.0.width=2";
        studio.succeed(&format!(
            "map dem.asc --no-sea --paper A4 --scale 1:10000 {line} {size} -o a.pdf"
        ));
        // Ten pixels to a millimetre.
        let drawn = as_poppler_draws(&studio, "-r 254");
        let inked = drawn
            .pixels()
            .filter(|(_, color)| color.x > 200.0 && color.y < 100.0 && color.z > 200.0);
        let columns = Vec::from_iter(inked.map(|(at, _)| at.x as u32));
        let length = columns.iter().max().unwrap() - columns.iter().min().unwrap();
        assert_near(length.into(), 1003.0, 4.0);
    }
}

#[test]
fn an_svg_has_named_layers_and_a_users_text_stays_text() {
    let studio = ridge();
    studio.succeed(&format!("{SHEET} --paper A4-portrait --dpi 72 --units imperial -o a.svg"));
    let text = studio.text("a.svg");
    let svg = roxmltree::Document::parse(&text).unwrap();
    assert_eq!(svg.root_element().attribute("width"), Some("210mm"));
    let name = ("http://www.inkscape.org/namespaces/inkscape", "label");
    let layers = Vec::from_iter(svg.descendants().filter_map(|node| node.attribute(name)));
    assert!(
        ["Relief", "Contours", "Graticule", "Path", "Labels"]
            .iter()
            .all(|own| layers.contains(own)),
        "{layers:?}"
    );
    let words = Vec::from_iter(
        svg.descendants().filter(|node| node.is_text()).filter_map(|node| node.text()),
    );
    assert!(words.contains(&AWKWARD) && words.contains(&"Contours every 20 ft"));
    assert!(!svg.descendants().any(|node| node.has_tag_name("script")));
}

#[test]
fn land_fills_its_frame_in_another_projection() {
    let studio = ridge();
    // Two zones to the east, the grid is turned by 8°.
    let paper = |flags: &str| {
        let flags = format!(
            "dem.asc --no-sea --set map.crs=EPSG:32633 --background #ff00ff --resolution 5 {flags}"
        );
        studio.map(&flags).count(|color| color.y < 100.0 && color.z > 200.0)
    };
    assert_eq!(paper(""), 0);
    assert!(paper("--set map.fill_frame=false") > 10_000);
    // On a polar map it stands on its corner, and is trimmed only if that is asked for.
    assert!(paper("--set map.crs=EPSG:3413") > 10_000);
    assert_eq!(paper("--set map.crs=EPSG:3413 --set map.fill_frame=true"), 0);
}

#[test]
fn a_sea_is_tinted_by_its_depth_and_has_isobaths() {
    let studio = Studio::new();
    studio.write_dem(20.0, |at| at.x * 0.5 + at.y * 0.1);
    let sheet = studio.map("dem.asc --water-level 0 --size 650x650");
    let [deep, shallow] = [30.0, 280.0].map(|x| sheet.at(dvec2(x, 325.0)));
    assert!(deep.x < shallow.x - 50.0 && deep.z > deep.x + 50.0, "{deep} {shallow}");
    studio.succeed("map dem.asc --water-level 0 --contours auto --title Bay -o a.svg");
    assert!(studio.text("a.svg").contains("label=\"Isobaths\""));
}
