mod camera;
#[cfg(target_os = "linux")]
pub mod desktop;
mod model;
#[cfg(target_os = "linux")]
pub mod mouse;
mod picture;
pub mod server;

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

pub use camera::Camera;
pub use glam::{DVec2, DVec3, Vec3Swizzles, dvec2, dvec3};
pub use model::Model;
pub use picture::Picture;
use serde_json::{Value, json};
use tarnfall_terrain::{BatchSizes, Grid, Heightfield, Terrain};
use tarnfall_world::{Access, Contents, World};

/// 45° N, 3° E in UTM zone 31.
const DEM_CENTRE: DVec2 = dvec2(500_000.0, 4_982_950.4);

/// White diffuse ground under a black sky, with no sun.
pub const DARK: &str = r#"
material = { kind = "flat", color = [1, 1, 1] }
sky = { kind = "color", color = [0, 0, 0] }
sun = { intensity = 0 }
"#;

/// A run of X and Z, in metres.
type Ring<'a> = &'a [[f64; 2]];

/// A scratch folder that the program runs in.
pub struct Studio(tempfile::TempDir);

pub struct Outcome {
    pub code: i32,
    pub out: String,
    pub errors: String,
}

impl Studio {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With `text` as `scene.toml`.
    pub fn with_scene(text: &str) -> Self {
        let studio = Self::new();
        studio.write("scene.toml", text);
        studio
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    pub fn files(&self) -> Vec<String> {
        let names = fs::read_dir(&self.0).unwrap().map(|it| it.unwrap().file_name());
        let mut names: Vec<String> = names.map(|name| name.into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Writes a 16-bit PNG of `value(column, row)`.
    pub fn write_heights(
        &self,
        name: &str,
        [columns, rows]: [u32; 2],
        value: impl Fn(u32, u32) -> u16,
    ) {
        let image = image::ImageBuffer::from_fn(columns, rows, |x, y| image::Luma([value(x, y)]));
        image.save(self.path(name)).unwrap();
    }

    /// Writes `dem.asc`, 65² samples of `height(x, z)` that lie `cell` metres apart round 45° N,
    /// 3° E, which is the middle of UTM zone 31.
    pub fn write_dem(&self, cell: f64, height: impl Fn(DVec2) -> f64) {
        let corner = DEM_CENTRE - 32.5 * cell;
        let at = |index: u32| (dvec2((index % 65).into(), (index / 65).into()) - 32.0) * cell;
        let values = Vec::from_iter((0..65 * 65).map(|index| height(at(index)).to_string()));
        let rows = Vec::from_iter(values.chunks(65).map(|row| row.join(" "))).join("\n");
        let header = format!(
            "ncols 65\nnrows 65\nxllcorner {}\nyllcorner {}\ncellsize {cell}",
            corner.x, corner.y
        );
        self.write("dem.asc", format!("{header}\n{rows}\n"));
        self.write("dem.prj", "EPSG:32631");
    }

    /// Writes GeoJSON in the system of [`Studio::write_dem`]. Each feature is a kind of geometry,
    /// its properties, and its runs of X and Z.
    pub fn write_shapes(&self, name: &str, features: &[(&str, Value, &[Ring<'_>])]) {
        let feature = |(kind, properties, runs): &(&str, Value, &[Ring<'_>])| {
            let on_map = |run: &Ring<'_>| {
                Vec::from_iter(run.iter().map(|[x, z]| [DEM_CENTRE.x + x, DEM_CENTRE.y - z]))
            };
            let runs = Vec::from_iter(runs.iter().map(on_map));
            let coordinates = match *kind {
                "Point" => json!(runs[0][0]),
                "LineString" => json!(runs[0]),
                _ => json!(runs),
            };
            json!({ "type": "Feature", "properties": properties, "geometry": { "type": kind, "coordinates": coordinates } })
        };
        let crs =
            json!({ "type": "name", "properties": { "name": "urn:ogc:def:crs:EPSG::32631" } });
        let features = Vec::from_iter(features.iter().map(feature));
        self.write(
            name,
            json!({ "type": "FeatureCollection", "crs": crs, "features": features }).to_string(),
        );
    }

    /// Writes a small level world, as a stranger might, with any `scene` and any `attachments`.
    pub fn write_world(&self, name: &str, scene: &str, attachments: &[(&str, &[u8])]) {
        let ground = Heightfield::flat(Grid::new(33, 33, DVec2::ONE).unwrap());
        let mut contents = Contents::default();
        contents.scene = Some(scene.into());
        contents.attachments =
            attachments.iter().map(|&(name, bytes)| (name.into(), bytes.into())).collect();
        let terrain = Terrain::new(ground, BatchSizes::default()).unwrap();
        World::create(&self.path(name), &terrain, &contents).unwrap();
    }

    pub fn world_contents(&self, name: &str) -> Contents {
        World::open(&self.path(name), Access::Read, 0).unwrap().contents().unwrap()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&fs::read(self.path(name)).unwrap()).unwrap()
    }

    /// `arguments` are separated by white space.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tarnfall-tests"));
        command.current_dir(&self.0).args(arguments.split_whitespace());
        let validation = std::env::var("TARNFALL_TEST_VALIDATION").unwrap_or("1".into());
        command.env("TARNFALL_VALIDATE", validation);
        // Under Wine, Vulkan itself needs the display.
        if cfg!(target_os = "linux") {
            command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        }
        command.env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
        command
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        Outcome::of(&mut self.command(arguments))
    }

    pub fn succeed(&self, arguments: &str) -> Outcome {
        let outcome = self.run(arguments);
        assert_eq!(outcome.code, 0, "{arguments}\n{}", outcome.errors);
        outcome
    }

    /// Checks the exit code, and that the message has each of `words`.
    pub fn refuse(&self, arguments: &str, code: i32, words: &[&str]) {
        let Outcome { code: found, errors, .. } = self.run(arguments);
        assert_eq!(found, code, "{arguments}\n{errors}");
        assert!(words.iter().all(|word| errors.contains(word)), "{words:?} not in: {errors}");
    }

    /// What another program prints when it is run in this folder, and succeeds without complaint.
    pub fn tool(&self, line: &str) -> String {
        let words = Vec::from_iter(line.split_whitespace());
        let outcome = Outcome::of(Command::new(words[0]).current_dir(&self.0).args(&words[1..]));
        assert_eq!((outcome.code, outcome.errors.as_str()), (0, ""), "{line}");
        outcome.out
    }

    /// A sheet map, from 0 to 255.
    pub fn map(&self, arguments: &str) -> Picture {
        self.succeed(&format!("map {arguments} -o map.png"));
        Picture::from_png(&self.path("map.png"))
    }

    pub fn info(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.succeed(&format!("info --json {arguments}")).out).unwrap()
    }

    pub fn render(&self, arguments: &str) -> Outcome {
        self.succeed(&format!("render --device {} {arguments}", device()))
    }

    /// Linear values of `scene.toml`, at one sample a pixel.
    pub fn linear(&self, camera: &Camera, arguments: &str) -> Picture {
        let exact = "--set render.supersampling=1";
        self.render(&format!("scene.toml -o out.exr {exact} {} {arguments}", camera.flags()));
        Picture::from_exr(&self.path("out.exr"))
    }

    /// The tone-mapped picture, from 0 to 255.
    pub fn png(&self, arguments: &str) -> Picture {
        self.render(&format!("{arguments} -o out.png"));
        Picture::from_png(&self.path("out.png"))
    }
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let errors = String::from_utf8(output.stderr).unwrap();
        assert!(!errors.contains("validation") && !errors.contains("panicked"), "{errors}");
        let code = output.status.code().expect("the program was killed");
        Self { code, out: String::from_utf8(output.stdout).unwrap(), errors }
    }
}

/// Part of the name of the device that pictures are drawn on.
pub fn device() -> String {
    std::env::var("TARNFALL_TEST_DEVICE").unwrap_or("llvmpipe".into())
}

/// How many times more coarsely than lavapipe the device places a vertex. SwiftShader snaps them to
/// a sixteenth of a pixel, which is the least that Vulkan allows.
pub fn vertex_coarseness() -> f64 {
    if device() == "SwiftShader" { 16.0 } else { 1.0 }
}

/// One `[[lights]]` table.
pub fn light(position: DVec3, color: DVec3, intensity: f64, range: f64, radius: f64) -> String {
    format!(
        "[[lights]]\nposition = {position}\ncolor = {color}\nintensity = {intensity}\n\
         range = {range}\nradius = {radius}\n"
    )
}

/// The radiance of white diffuse ground at `point` under one white light.
pub fn diffuse(point: DVec3, normal: DVec3, source: DVec3, intensity: f64, range: f64) -> f64 {
    let (to_light, distance) = (source - point).normalize_and_length();
    let window = (1.0 - (distance / range).powi(4)).max(0.0).powi(2);
    intensity * window * normal.dot(to_light).max(0.0) / distance.powi(2) / std::f64::consts::PI
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected} ± {tolerance}");
}

pub fn wait_for<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(90);
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}
