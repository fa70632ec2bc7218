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

    /// The hidden folder in which an output has its first bytes.
    fn begun(studio: &Studio) -> Option<String> {
        let has_output = |name: &String| {
            let files = studio.path(name).read_dir().into_iter().flatten().flatten();
            files.flat_map(|file| file.metadata()).any(|file| file.len() > 1)
        };
        studio.files().into_iter().find(has_output)
    }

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

    /// A limit on the size of files fails a write just as a full disk does.
    #[cfg(target_os = "linux")]
    #[test]
    fn whatever_cannot_be_written_to_its_last_byte_leaves_the_old_file_and_no_other() {
        let studio = studio();
        let film =
            "render h0.png --device llvmpipe --size 32x24 --quality low --turntable 1 --fps 4 -o";
        let films = ["mp4", "webm", "gif"]
            .map(|ending| (format!("{film} a.{ending}"), format!("a.{ending}")));
        let endings = ["png", "tif", "exr", "r16", "glb", "obj", "stl", "csv", "toml", "tarn"];
        let files =
            endings.map(|ending| (format!("convert h0.png -o b.{ending}"), format!("b.{ending}")));
        let maps = ["png", "jpg", "tif"].map(|ending| {
            (format!("map h0.png --size 90x90 -o c.{ending}"), format!("c.{ending}"))
        });
        let level = (
            "export h0.png --for unreal --map-size 16 -o level".to_owned(),
            "level/textures".to_owned(),
        );
        for (arguments, name) in films.into_iter().chain(files).chain(maps).chain([level]) {
            studio.succeed(&arguments);
            let size = |path: &std::path::PathBuf| path.metadata().unwrap().len();
            let inside = studio
                .path(&name)
                .read_dir()
                .into_iter()
                .flatten()
                .map(|entry| entry.unwrap().path());
            let path = inside.max_by_key(size).unwrap_or(studio.path(&name));
            let (good, files) = (fs::read(&path).unwrap(), studio.files());
            for limit in [good.len() / 2, good.len() - 1] {
                let own = studio.command(&arguments);
                // A shell that ignores the signal passes that on, so that FFmpeg sees only the error.
                let mut limited = Command::new("sh");
                limited.args([
                    "-c",
                    "trap '' XFSZ; exec \"$@\"",
                    "sh",
                    "prlimit",
                    &format!("--fsize={limit}"),
                ]);
                limited.arg(own.get_program()).args(own.get_args()).current_dir(studio.path(""));
                limited.env("MESA_SHADER_CACHE_DISABLE", "true").env("XDG_CACHE_HOME", "/dev/null");
                assert_eq!(Outcome::of(&mut limited).code, 1, "{arguments} in {limit} bytes");
                assert!(fs::read(&path).unwrap() == good && studio.files() == files, "{arguments}");
            }
        }
    }

    #[test]
    fn what_a_killed_program_left_is_swept_by_the_next_write_and_a_living_one_s_is_not() {
        let studio =
            Studio::with_scene("terrain = { size = [30000, 30000], steps = [{ kind = 'noise' }] }");
        let mut child =
            studio.command("convert scene.toml -o a.tarn").stderr(Stdio::null()).spawn().unwrap();
        let hidden = wait_for("a file to be begun", || begun(&studio));
        studio.succeed("convert new --set terrain.size=9,9 -o b.r32");
        let is_spared = studio.path(&hidden).exists();
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(is_spared && studio.path(&hidden).exists());
        studio.succeed("convert new --set terrain.size=9,9 -o b.r32");
        assert_eq!(studio.files(), ["b.r32", "scene.toml"]);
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
            wait_for("a file to be begun", || begun(&studio));
            Command::new("kill").args(["-s", signal, &child.id().to_string()]).status().unwrap();
            assert_eq!(child.wait().unwrap().signal(), Some(number));
            assert_eq!(studio.files(), ["a.png", "scene.toml"]);
            assert_eq!(studio.bytes("a.png"), b"old");
        }
    }
}

#[test]
fn a_second_export_replaces_and_removes_only_files_that_are_as_it_wrote_them() {
    let studio = studio();
    let export = "export h0.png --height-scale 0.01 --map-size 16 -o level --for";
    studio.succeed(&format!("{export} unity"));
    studio.succeed(&format!("{export} unity --cell-size 2"));
    for name in ["textures/01-grass-albedo.png", "Editor/Import_level.cs", "manifest.json"] {
        let name = &format!("level{}{name}", std::path::MAIN_SEPARATOR);
        let path = studio.path(name);
        let (original, time) = (studio.bytes(name), path.metadata().unwrap().modified().unwrap());
        // Neither its length nor its time gives it away.
        let changed = [&original[..original.len() - 1], b" "].concat();
        studio.write(name, &changed);
        fs::File::options().write(true).open(&path).unwrap().set_modified(time).unwrap();
        studio.refuse(&format!("{export} unity"), 1, &[name, "changed", "--force"]);
        assert!(studio.bytes(name) == changed);
        studio.succeed(&format!("{export} unity --force"));
    }
    studio.write("level/Editor/Import_level.cs", "// mine");
    assert!(studio.succeed(&format!("{export} unreal")).errors.contains("so it stays"));
    assert_eq!(studio.text("level/Editor/Import_level.cs"), "// mine");
    assert!(!studio.path("level/heightmap.raw").exists());
}

#[test]
fn a_repainted_texture_of_a_page_is_replaced_only_by_force() {
    let studio = studio();
    let convert = |color: &str| {
        format!("convert h0.png -o a.dat --set material.layers=[{{color='{color}'}}]")
    };
    studio.succeed(&convert("#102030"));
    studio.succeed(&convert("#405060"));
    studio.write_heights("a-layer0-albedo.png", [4, 4], |x, _| x as u16);
    studio.refuse(&convert("#405060"), 1, &["a-layer0-albedo.png", "--force"]);
    studio.succeed(&format!("{} --force", convert("#405060")));
}

#[test]
fn a_world_or_a_scene_that_could_not_be_drawn_is_not_written() {
    let studio = studio();
    studio.write("large.toml", "terrain.size = [4200, 4100]");
    studio.write("broken.png", "no picture");
    studio.succeed("convert h0.png -o a.tarn");
    let good = studio.bytes("a.tarn");
    for (flags, code, cause) in [
        ("--color-map broken.png", 1, "broken.png"),
        ("--set objects.0.model=boulder --set objects.0.position=9000,0", 2, "no ground"),
        ("--set camera.stand=9000,0", 2, "camera.stand"),
    ] {
        for arguments in ["h0.png -o a.tarn", "h0.png -o a.toml", "large.toml -o a.tarn"] {
            studio.refuse(&format!("convert {arguments} {flags}"), code, &[cause]);
        }
    }
    assert!(studio.bytes("a.tarn") == good);
    assert_eq!(studio.files(), ["a.tarn", "broken.png", "h0.png", "large.toml"]);
}

#[test]
fn no_output_spoils_its_neighbours() {
    let studio = studio();
    for name in ["photo.tiff", "photo.tfw", "alone.tfw"] {
        studio.write(name, "old");
    }
    ["photo", "alone"]
        .iter()
        .for_each(|stem| drop(studio.succeed(&format!("convert h0.png -o {stem}.tif"))));
    assert!(studio.path("photo.tfw").exists() && !studio.path("alone.tfw").exists());

    for name in ["tiles/a_x0_y0.png", "tiles/a_x1_y0.png"] {
        studio.write(name, studio.bytes("h0.png"));
    }
    for arguments in [
        "export tiles --for unreal -o tiles",
        "convert tiles -o tiles/all.tif",
        "map tiles -o tiles/map.png",
    ] {
        studio.refuse(arguments, 1, &["one of the input's tiles"]);
    }
    studio.succeed("convert tiles -o tiles/all.tarn");
    studio.succeed("export tiles --for unreal --map-size 16 -o tiles/level");
    assert_eq!(studio.info("tiles")["height"], 65);
}

#[test]
fn levels_and_maps_name_what_they_leave_out() {
    let studio = studio();
    let scene = "h0.png --height-scale 0.01 --set lights.0.range=9 --set terrain.position=9,0,0 \
        --set labels=[{text='a',at=[9,0]}] --set objects=[{model='boulder',position=[0,0]}]";
    for (command, left_out) in [
        (
            "export --for gltf --map-size 16 -o level",
            "the overlays and labels, the lights, the position and alignment\n",
        ),
        ("map --size 50x50 -o a.png", "the objects, the lights\n"),
        ("map --size 50x50 --title A -o a.tif", "the objects, the lights, the title\n"),
        ("render --size 16x16 --device llvmpipe -o a.exr", "the overlays and labels\n"),
    ] {
        let notes = studio.succeed(&format!("{command} {scene}")).errors;
        assert!(notes.contains(&format!("left out: {left_out}")), "{command}: {notes}");
    }
}

#[test]
fn frames_that_a_longer_sequence_left_are_named() {
    let studio = studio();
    let render = |frames: u32| {
        studio
            .render(&format!("h0.png --size 8x8 --quality low --frames {frames} -o f%d.png"))
            .errors
    };
    assert!(!render(4).contains("left from"));
    assert!(render(2).contains("f2.png to f3.png are left from"));
}
