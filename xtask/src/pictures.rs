//! Renders the docs' pictures and the tests' reference pictures.

use std::path::{self, Path};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};

use crate::setup::{self, Need};
use crate::{gallery, succeed, tarnfall, workspace_root};

struct Picture {
    name: &'static str,
    scene: &'static str,
    /// For `render`. The size is 960 × 540 unless they give one.
    flags: &'static str,
}

const STILLS: &[Picture] = &[
    Picture { name: "lake", scene: "lake", flags: "--size 1920x1080" },
    Picture { name: "fall", scene: "lake", flags: "--eye 6,15,-66 --target 22,28,-140 --time 7" },
    Picture {
        name: "above",
        scene: "lake",
        flags: "--eye 110,150,170 --target 0,10,-40 --time 20",
    },
    Picture {
        name: "lod",
        scene: "lake",
        flags: "--eye 0,260,420 --target 0,120,-200 --pixel-error 8 \
         --set render.wireframe=true --set render.lod_colors=true",
    },
    Picture { name: "island", scene: "island", flags: "--size 1280x720" },
    Picture { name: "alps", scene: "alps", flags: "--size 1280x720" },
    Picture { name: "canyon", scene: "canyon", flags: "--size 1280x720" },
    Picture { name: "fjord", scene: "fjord", flags: "--size 1280x720" },
    Picture { name: "desert", scene: "desert", flags: "--size 1280x720" },
    Picture { name: "forest", scene: "forest", flags: "--size 1280x720" },
    Picture { name: "forest-50m", scene: "forest", flags: "--stand-at 60,420,50 --heading 0" },
    Picture {
        name: "forest-inside",
        scene: "forest",
        flags: "--stand-at 30,320 --heading 10 --pitch 3",
    },
    Picture {
        name: "palms",
        scene: "island",
        flags: "--stand-at 930,-1232 --heading 215 --pitch 4",
    },
    Picture { name: "tarn", scene: "tarn", flags: "--size 1280x720" },
    Picture { name: "village", scene: "examples/village.toml", flags: "--size 1280x720" },
    Picture { name: "river", scene: "examples/river.toml", flags: "--size 1280x720" },
    Picture {
        name: "endless",
        scene: "examples/endless.toml",
        flags: "--eye 1000000,1700,1000000 --target 1000000,1000,996000",
    },
    Picture {
        name: "beach",
        scene: "island",
        flags: "--eye 900,22,1350 --target 100,130,0 --fov 45",
    },
    Picture {
        name: "sunset",
        scene: "island",
        flags: "--eye 900,160,2500 --target -350,200,0 --set sun={azimuth=311,elevation=2}",
    },
    Picture {
        name: "moonlight",
        scene: "alps",
        flags: "--set sun.elevation=-20 --set sky.moon={azimuth=250,elevation=22}",
    },
    Picture {
        name: "dawn",
        scene: "alps",
        flags: "--weather fog --set sun.elevation=7 --set air.fog.top=2250 --size 1280x720 \
         --eye -2500,3400,-9500 --target -500,2900,-2000 --fov 40",
    },
    Picture {
        name: "storm",
        scene: "island",
        flags: "--weather storm --eye 1300,4,1900 --target 0,100,1000 --fov 50 --size 1280x720",
    },
    Picture {
        name: "rays",
        scene: "canyon",
        flags: "--set sun={azimuth=328,elevation=7} --set air.density=0.00017 --size 1280x720 \
         --set sky.clouds={cover=0.15,altitude=1500,size=800} --set render.exposure=0.65 \
         --eye 1400,230,2500 --target 200,330,700 --fov 36",
    },
    Picture { name: "mist", scene: "lake", flags: "--weather fog --size 1280x720" },
    Picture {
        name: "contours",
        scene: "alps",
        flags: "--eye -1000,7000,-11500 --target -1500,2200,-5500 --set sun.elevation=35 \
         --set material.shader=examples/contours.spv --set material.values=[50] \
         --set sky.clouds.cover=0",
    },
];
/// Those that the editor offers to start from.
const STARTS: [&str; 8] = ["lake", "tarn", "forest", "island", "alps", "fjord", "canyon", "desert"];
const RIDGE: &str = "--stand 42.659,1.383,60 --heading 55 --pitch 4 --fov 42 --vegetation";
const VALLEY: &str = "--refine --vegetation --stand 42.557,1.533,130 --heading -10 --pitch 2";
const STREAMS: &str = "--crop 1.35,42.42,1.8,42.62 --size 1280x780 \
    --set terrain.steps=[{kind='streams',catchment=3e5,wet_catchment=3e6}] -o";
const FILMS: &[Picture] = &[
    // A slow glide towards the fall.
    Picture {
        name: "lake",
        scene: "lake",
        flags: "--frames 72 --set camera.path=[{time=0},{time=4,eye=[-6,13,62],target=[14,42,-200]}]",
    },
    Picture {
        name: "time-lapse",
        scene: "fjord",
        flags: "--frames 180 --set sun={azimuth=255,elevation=19,speed=0.15} \
         --set sky.clouds={cover=0.4,wind=[220,60]}",
    },
];
const FRAMES_A_SECOND: &str = "18";

pub fn regenerate() -> Result<()> {
    setup::ensure(&[Need::Vulkan, Need::Ffmpeg])?;
    let (docs, scratch) =
        (workspace_root().join("docs/pictures"), workspace_root().join("target/pictures"));
    fs::create_dir_all(&docs)?;
    fs::create_dir_all(&scratch)?;
    let jpeg = |name: &str, input: &Path, arguments: &str| {
        let png = scratch.join("still.png");
        let size = if arguments.contains("--size") { "" } else { "--size 960x540" };
        render(input, &format!("{arguments} {size}"), &png)?;
        encode(&[], &png, "-q:v 3 -pix_fmt yuvj444p -update 1", &docs.join(format!("{name}.jpg")))
    };
    for Picture { name, scene, flags } in STILLS {
        jpeg(name, Path::new(scene), flags)?;
    }
    for name in STARTS {
        let small = workspace_root().join(format!("crates/app/assets/{name}.jpg"));
        encode(
            &[],
            &docs.join(format!("{name}.jpg")),
            "-vf scale=320:180 -q:v 4 -update 1",
            &small,
        )?;
    }
    screenshots()?;
    match env::var_os("TARNFALL_SAMPLES") {
        Some(samples) => {
            let samples = path::absolute(samples)?;
            jpeg("pyrenees", &samples.join("data/N42E001.hgt"), "")?;
            for season in ["spring", "summer", "autumn", "winter"] {
                jpeg(
                    season,
                    &samples.join("data/N42E001.hgt"),
                    &format!("{VALLEY} --season {season}"),
                )?;
            }
            for (name, flags) in [("unrefined", ""), ("refined", "--refine 2")] {
                jpeg(name, &samples.join("data/N42E001.hgt"), &format!("{RIDGE} {flags}"))?;
            }
            succeed(
                tarnfall()
                    .arg("map")
                    .arg(samples.join("data/N42E001.hgt"))
                    .args(STREAMS.split_whitespace())
                    .arg(docs.join("streams.jpg")),
            )?;
            gallery::regenerate(&samples, &scratch)?;
        }
        None => eprintln!("Kept pyrenees.jpg and the gallery: they need TARNFALL_SAMPLES."),
    }
    for Picture { name, scene, flags } in FILMS {
        let frames = scratch.join(format!("{name}%04d.png"));
        let film = format!("--size 640x360 --fps {FRAMES_A_SECOND} --set render.dither=false");
        render(Path::new(scene), &format!("{film} {flags}"), &frames)?;
        let (options, webp) = ("-c:v libwebp_anim -quality 82 -loop 0", format!("{name}.webp"));
        encode(&["-framerate", FRAMES_A_SECOND], &frames, options, &docs.join(webp))?;
    }
    Ok(())
}

/// The tutorial's tests take them, as they follow it.
pub fn screenshots() -> Result<()> {
    setup::ensure(&[Need::Vulkan, Need::Window, Need::TestTools, Need::Ffmpeg])?;
    let mut command = crate::cargo();
    command.args(
        "test --workspace --test suite -- tutorial:: --include-ignored --test-threads 1".split(' '),
    );
    succeed(command.env("TARNFALL_SCREENSHOTS", workspace_root().join("docs/pictures")))
}

/// Only for a deliberate change of the look; look at the new pictures before committing them.
pub fn regenerate_golden() -> Result<()> {
    setup::ensure(&[Need::Vulkan, Need::TestTools])?;
    let device = env::var("TARNFALL_TEST_DEVICE").unwrap_or("llvmpipe".into());
    let root = workspace_root().join("tests/golden");
    let folder = root.join(device.to_lowercase());
    fs::create_dir_all(&folder)?;
    for line in fs::read_to_string(root.join("views.txt"))?.lines() {
        let (name, arguments) = line.split_once(' ').context("expected a name, then arguments")?;
        let mut command = tarnfall();
        command.args(arguments.split_whitespace());
        if arguments.starts_with("render") {
            command.args(["--device", &device]);
        }
        succeed(command.arg("-o").arg(folder.join(name)))?;
    }
    Ok(())
}

fn render(input: &Path, arguments: &str, output: &Path) -> Result<()> {
    succeed(
        tarnfall()
            .current_dir(workspace_root())
            .arg("render")
            .arg(input)
            .args(arguments.split_whitespace())
            .arg("-o")
            .arg(output),
    )
}

fn encode(input_options: &[&str], input: &Path, options: &str, output: &Path) -> Result<()> {
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.args(["-y", "-loglevel", "error"]).args(input_options).arg("-i").arg(input);
    succeed(ffmpeg.args(options.split(' ')).arg(output))
}
