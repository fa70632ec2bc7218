//! No output destroys an input, another output or a user's work, and none is left half made.

use std::fs;

use crate::support::*;

const EDITED: &[u8] = include_bytes!("../fixtures/edited-version-1.tarn");

fn studio() -> Studio {
    let studio = Studio::new();
    studio.write_heights("h0.png", [65, 65], |x, y| (x * y) as u16);
    studio
}

#[test]
fn a_world_with_work_in_it_is_replaced_only_by_force() {
    let studio = studio();
    studio.write("h0.tarn", EDITED);
    studio.refuse("convert h0.png -o h0.tarn", 1, &["h0.tarn", "brush work", "--force"]);
    assert!(studio.bytes("h0.tarn") == EDITED);
    studio.succeed("convert h0.png -o h0.tarn --force");
    assert_eq!(studio.info("h0.tarn")["width"], 65);
    // It now holds nothing that its input does not.
    studio.succeed("convert h0.png -o h0.tarn --height-scale 2");

    let river =
        "--set terrain.steps=[{kind='river',name=\"river\\u00201\",points=[[-20,0],[20,0]]}]";
    studio.succeed(&format!("convert h0.png -o h0.tarn {river}"));
    studio.succeed(&format!("convert h0.png -o h0.tarn {river}"));
    studio.refuse("convert h0.png -o h0.tarn", 1, &["editor", "--force"]);
    studio.write("cut.tarn", &EDITED[..EDITED.len() / 2]);
    studio.refuse("convert h0.png -o cut.tarn", 1, &["cut.tarn", "--force"]);
    studio.refuse("convert h0.tarn -o h0.tarn --force", 1, &["this is an input"]);
}

#[test]
fn no_output_replaces_an_input_or_another_output() {
    let studio = studio();
    studio.write("h0.pgw", "2\n0\n0\n-2\n500000\n4000000\n");
    studio.write_heights("a-layer0-albedo.png", [65, 65], |x, _| x as u16);
    fs::create_dir(studio.path("tiles")).unwrap();
    studio.succeed("convert h0.png -o tiles/a.tif");
    let (files, source) = (studio.files(), studio.bytes("h0.png"));
    for (arguments, name) in [
        ("render h0.png -o h%d.png", "h0.png"),
        ("render h0.png -o h%d.png --frames 3", "h0.png"),
        ("render h0.png -o a.png --stats h0.pgw", "h0.pgw"),
        ("render h0.png -o tiles/../h0.png", "h0.png"),
        ("render lake -o h0.png --color-map h0.png", "h0.png"),
        ("convert lake -o h0.png --set water.texture.image=h0.png", "h0.png"),
        ("convert h0.png -o h0.png --map normal", "h0.png"),
        ("convert tiles -o tiles/a.tif", "a.tif"),
        ("convert a-layer0-albedo.png -o a.dat", "a-layer0-albedo.png"),
    ] {
        studio.refuse(arguments, 1, &[name, "this is an input"]);
    }
    studio.refuse("render h0.png -o a.png --stats ./a.png", 1, &["a.png", "two outputs"]);
    studio.refuse("render h0.png -o f%d.png --frames 3 --stats f2.png", 1, &["two outputs"]);
    assert!(studio.files() == files && studio.bytes("h0.png") == source);

    studio.succeed("convert h0.png -o page.dat");
    studio.refuse("render page.dat -o page-layer0-albedo.png", 1, &["this is an input"]);
}

#[test]
fn a_failed_export_of_pages_leaves_nothing() {
    let studio = studio();
    studio.write_heights("wide.png", [129, 65], |x, y| (x * y) as u16);
    for (input, obstacle) in
        [("h0.png", "a.dat"), ("wide.png", "a_00010000.dat"), ("h0.png", "a-layer4-normal.png")]
    {
        fs::create_dir(studio.path(obstacle)).unwrap();
        let files = studio.files();
        studio.refuse(&format!("convert {input} -o a.dat"), 1, &[obstacle]);
        assert_eq!(studio.files(), files);
        fs::remove_dir(studio.path(obstacle)).unwrap();
    }
}

#[test]
fn a_new_geotiff_loses_the_old_ones_sidecars() {
    let studio = studio();
    studio.succeed("convert h0.png -o a.tif");
    for name in ["a.tif.ovr", "a.tif.aux.xml", "a.tif.msk", "a.prj"] {
        studio.write(name, "old");
    }
    studio.refuse("convert missing.png -o a.tif", 1, &["missing.png"]);
    assert_eq!(studio.files().len(), 6);
    assert!(studio.succeed("convert h0.png -o a.tif").errors.contains("removed a.tif.ovr"));
    assert_eq!(studio.files(), ["a.prj", "a.tif", "h0.png"]);
}

#[test]
fn a_new_set_of_pages_never_mixes_with_an_old_one() {
    let studio = studio();
    fs::create_dir(studio.path("pages")).unwrap();
    for width in [193, 129] {
        studio.write_heights("wide.png", [width, 65], |x, y| (x * y) as u16);
        studio.succeed("convert wide.png -o pages/land.dat");
        assert_eq!(studio.info("pages")["width"], width);
    }
    studio.refuse("convert h0.png -o pages/land.dat", 1, &["land_00000000.dat", "--force"]);
    studio.succeed("convert h0.png -o pages/land.dat --force");
    assert!(!studio.path("pages/land_00000000.dat").exists());
}

#[test]
fn an_export_names_what_it_leaves_out() {
    let studio = studio();
    let notes =
        |flags: &str| studio.succeed(&format!("convert h0.png --height-scale 0.01 {flags}")).errors;
    assert!(notes("-o a.stl --water-level 3").contains("left out: the water"));
    assert!(notes("-o a.obj --color-map h0.png").contains("the colour map"));
    assert!(notes("-o a.tif --set lights.0.range=9").contains("the lights"));
    for flags in ["-o a.stl", "-o a.glb --color-map h0.png", "-o a.tarn --water-level 3"] {
        assert!(!notes(flags).contains("left out"), "{flags}");
    }
}

#[test]
fn pages_keep_a_colour_map_and_painted_colour() {
    let studio = studio();
    let photo =
        image::RgbImage::from_fn(2, 2, |x, y| [250 - 200 * x as u8, 40 + 200 * y as u8, 90].into());
    image::imageops::resize(&photo, 256, 256, image::imageops::Nearest)
        .save(studio.path("photo.png"))
        .unwrap();
    studio.write("edited.tarn", EDITED);
    let composite = |input: &str| {
        studio.succeed(&format!("convert {input} --map composite -o map.png"));
        Picture::from_png(&studio.path("map.png"))
    };
    let layers =
        "h0.png --set material.layers=[{color=[0.2,0.3,0.1]}] --set material.color_map=photo.png";
    let quarters = [[0.25, 0.25], [0.75, 0.25], [0.25, 0.75], [0.75, 0.75]];
    for (input, places) in [
        ("h0.png --color-map photo.png".into(), &quarters[..]),
        (layers.to_owned(), &quarters),
        (format!("{layers} --set material.tint=match"), &quarters),
        ("h0.png --set material.ramp=atlas".into(), &quarters),
        // A dab of orange.
        ("edited.tarn".into(), &[[30.5 / 60.0, 28.5 / 60.0]]),
    ] {
        studio.succeed(&format!("convert {input} -o page.dat"));
        let maps = [composite(&input), composite("page.dat")];
        for place in places {
            let [wanted, found] =
                [0, 1].map(|at| maps[at].at(DVec2::from(*place) * maps[at].width as f64));
            assert!((wanted - found).abs().max_element() <= 6.0, "{input}: {found} for {wanted}");
        }
    }
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Command, Stdio};

    use super::*;

    #[test]
    fn every_kind_of_output_keeps_its_mode_and_its_link() {
        let studio = studio();
        for name in ["a.tarn", "a.tif", "a.glb", "a.dat"] {
            let target = studio.path(&format!("target-{name}"));
            fs::write(&target, "").unwrap();
            fs::set_permissions(&target, fs::Permissions::from_mode(0o600)).unwrap();
            symlink(&target, studio.path(name)).unwrap();
            studio.succeed(&format!("convert h0.png -o {name}"));
            let metadata = target.metadata().unwrap();
            assert!(studio.path(name).is_symlink() && metadata.len() > 0, "{name}");
            assert_eq!(metadata.permissions().mode() & 0o777, 0o600, "{name}");
        }
        symlink("h0.png", studio.path("alias.png")).unwrap();
        studio.refuse("convert h0.png -o alias.png", 1, &["this is an input"]);
    }

    #[test]
    fn an_interrupt_leaves_the_old_file_and_no_other() {
        let studio =
            Studio::with_scene("terrain = { size = [30000, 30000], steps = [{ kind = 'noise' }] }");
        let river = "--set terrain.steps.1={kind='river',points=[[0,0],[90,0]]}";
        studio.write("a.png", "old");
        for (arguments, signal, number) in [
            ("convert scene.toml -o a.tarn".into(), "INT", 2),
            (format!("convert scene.toml -o a.tarn {river}"), "TERM", 15),
            ("render new -o a.png --size 3000x16000 --quality low --set render.tile_size=256 --device llvmpipe".into(), "INT", 2),
        ] {
            let mut child = studio.command(&arguments).stderr(Stdio::null()).spawn().unwrap();
            let has_begun = |name: &String| {
                name.starts_with('.') && studio.path(name).metadata().is_ok_and(|it| it.len() > 0)
            };
            wait_for("a file to be begun", || studio.files().into_iter().find(has_begun));
            Command::new("kill").args(["-s", signal, &child.id().to_string()]).status().unwrap();
            assert_eq!(child.wait().unwrap().signal(), Some(number));
            assert_eq!(studio.files(), ["a.png", "scene.toml"]);
            assert_eq!(studio.bytes("a.png"), b"old");
        }
    }
}
