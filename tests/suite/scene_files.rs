use crate::support::*;

const BOWL: &str = "version = 1\n\n[terrain]\nsize = [5, 5]\ncell_size = 60\n\n[[terrain.steps]]\nkind = \"bowl\"\nradius = 120\nheight = 80.0\n";

#[test]
fn mistakes_exit_1_with_their_line() {
    for (added, words) in [
        ("hieght = 3", ["line 11", "hieght"]),
        ("[water]\n\nlevel = 'high'", ["line 13", "water.level"]),
        ("[water]\nreflection = 'flat'", ["line 12", "planar"]),
        ("[sky]\nkind = 'color'\nstars = 1", ["line 13", "stars"]),
        ("[sky]\nkind = 'fog'", ["line 11", "night"]),
        ("[[lights]]\n[[lights]]\nrange = -1", ["line 13", "lights.1.range"]),
        ("[[lights]]\ncolor = [1, 1, 1, 1]", ["line 12", "3 values"]),
        ("[[terrain.steps]]\nkind = 'noise'\noctaves = 99", ["line 13", "1 to 16"]),
        ("[[terrain.steps]]\nkind = 'carve'\npoints = [[0, 0, 0]]", ["line 13", "4 points"]),
        ("[[terrain.steps]]\nradius = 1", ["line 11", "kind"]),
        ("[[waterfalls]]\nalong = 'nothing'", ["line 12", "carve"]),
        ("[[orbs]]\ncount = 4000000000", ["line 12", "1,000,000"]),
        ("[render]\nsupersampling = 9", ["line 12", "1 to 4"]),
        ("[sun]\nelevation = nan", ["line 12", "-90 to 90"]),
        ("[sun", ["scene.toml", "line 11"]),
    ] {
        Studio::with_scene(&format!("{BOWL}{added}")).refuse(
            "render scene.toml -o a.png",
            1,
            &words,
        );
    }
    Studio::with_scene("version = 2\nnew = 1").refuse(
        "info scene.toml",
        1,
        &["version 1", "update"],
    );
    Studio::with_scene("").refuse("info scene.toml", 1, &["size", "source"]);
    Studio::with_scene("terrain.size = [99999, 99999]").refuse(
        "info scene.toml",
        1,
        &["line 1", "16385"],
    );
}

#[test]
fn a_scene_reads_the_same_however_an_editor_saved_it() {
    let windows = format!("\u{feff}# Étang\n{BOWL}").replace('\n', "\r\n");
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in
        [BOWL.as_bytes(), windows.as_bytes(), &utf16, &[b"# \xC9tang\n", BOWL.as_bytes()].concat()]
    {
        let studio = Studio::new();
        studio.write("Scene.TOML", bytes);
        assert_eq!(studio.info("Scene.TOML --at 4,2")["samples"][0], 40.0);
    }
}

#[test]
fn set_reaches_any_key_and_paths_are_relative_to_the_scene() {
    let studio = Studio::with_scene(BOWL);
    let edge =
        |flags: &str| studio.info(&format!("scene.toml --at 4,2 {flags}"))["samples"][0].clone();
    assert_eq!(edge("--set terrain.steps.0.height=-20"), -10.0);
    assert_eq!(edge("--height-scale 2 --height-offset 1"), 81.0);
    assert_eq!(edge("--set terrain.steps[1].kind=bowl --set terrain.steps[1].height=2"), 41.0);
    assert_eq!(studio.info("lake --set terrain.size=9,7 --set material.kind=flat")["height"], 7);

    std::fs::create_dir_all(studio.path("maps/data")).unwrap();
    studio.write_heights("maps/data/land.png", [3, 2], |_, _| 7);
    studio.write("maps/land.toml", r"terrain = { source = 'data\land.png', height_scale = 2 }");
    assert_eq!(studio.info("maps/land.toml")["max"], 14.0);
}
