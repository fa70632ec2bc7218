//! `fetch`, against a server on loopback whose files GDAL has laid out as the real ones are.

use glam::{DVec2, dvec2};
use serde_json::Value;

use crate::support::server::{Conduct, Request, Server};
use crate::support::{Outcome, Studio, assert_near};

const WALK: &str = r#"<gpx><trk><name>A "walk"</name><trkseg><trkpt lat="46.40" lon="7.40"/>
    <trkpt lat="46.44" lon="7.45"/><trkpt lat="46.47" lon="7.52"/></trkseg></trk></gpx>"#;

/// Smooth, and the same on both sides of the 180th meridian.
fn ground(degrees: DVec2) -> f64 {
    let turn = degrees * std::f64::consts::TAU;
    1500.0 + 400.0 * (2.0 * turn.x).sin() + 300.0 * (3.0 * turn.y).cos()
}

struct Earth {
    studio: Studio,
    server: Server,
}

impl Earth {
    fn new() -> Self {
        let studio = Studio::new();
        Self { server: Server::start(&studio.path("store")), studio }
    }

    /// With the usual tile of the Alps.
    fn alps() -> Self {
        let earth = Self::new();
        earth.add_heights(30, [7, 46], [720, 720], ground);
        earth
    }

    /// `name` has `{}` for the place. Heights have samples on their western and northern edges, and other
    /// rasters have their corners there.
    fn add(
        &self,
        name: &str,
        corner: [i32; 2],
        degrees: f64,
        size: [u32; 2],
        bands: &[&dyn Fn(DVec2) -> f64],
    ) {
        let is_heights = name.contains("DEM");
        let step = degrees / dvec2(size[0].into(), size[1].into()) * dvec2(1.0, -1.0);
        let north_west = dvec2(corner[0].into(), f64::from(corner[1]) + degrees);
        let first = north_west + if is_heights { DVec2::ZERO } else { step / 2.0 };
        let at =
            |index: u32| first + step * dvec2((index % size[0]).into(), (index / size[0]).into());
        let values = bands
            .iter()
            .flat_map(|band| (0..size[0] * size[1]).map(|index| band(at(index)) as f32));
        self.studio.write("raw.bin", Vec::from_iter(values.flat_map(f32::to_le_bytes)));
        let [columns, rows] = size;
        let header = format!("samples = {columns}\nlines = {rows}\nbands = {}", bands.len());
        self.studio.write(
            "raw.hdr",
            format!("ENVI\n{header}\ndata type = 4\ninterleave = bsq\nbyte order = 0\n"),
        );
        self.studio.write(&format!("store/{name}"), "");
        let [start, end] = [first - step / 2.0, first - step / 2.0 + degrees * dvec2(1.0, -1.0)];
        let kind = match bands.len() {
            _ if is_heights => "-co PREDICTOR=YES -mo AREA_OR_POINT=Point -co RESAMPLING=AVERAGE",
            1 => "-ot Byte -a_nodata 0 -co RESAMPLING=NEAREST",
            _ => "-ot UInt16 -a_nodata 0 -a_scale 0.0001",
        };
        let block = if rows == 3600 { 1024 } else { 128 };
        self.gdal("gdal_translate", &format!(
            "-of COG -co COMPRESS=DEFLATE -co LEVEL=1 -co BLOCKSIZE={block} {kind} -a_srs EPSG:4326 \
             -a_ullr {} {} {} {} raw.bin store/{name}",
            start.x, start.y, end.x, end.y
        ));
    }

    fn add_heights(
        &self,
        metres: u32,
        corner: [i32; 2],
        size: [u32; 2],
        height: impl Fn(DVec2) -> f64,
    ) {
        let [latitude, longitude] = names(corner);
        let stem = format!("Copernicus_DSM_COG_{}_{latitude}_00_{longitude}_00_DEM", metres / 3);
        self.add(
            &format!("copernicus-dem-{metres}m/{stem}/{stem}.tif"),
            corner,
            1.0,
            size,
            &[&height],
        );
    }

    /// Forest to the west of 7.45° E, and bare ground to the east.
    fn add_land_cover(&self) {
        let name = "esa-worldcover/v200/2021/map/ESA_WorldCover_10m_2021_v200_N45E006_Map.tif";
        self.add(name, [6, 45], 3.0, [1200, 1200], &[&|at| if at.x < 7.45 { 10.0 } else { 60.0 }]);
    }

    fn fetch(&self, arguments: &str) -> Outcome {
        let mut command =
            self.studio.command(&format!("fetch {arguments} --mirror {}", self.server.address));
        for proxy in ["ALL_PROXY", "HTTPS_PROXY", "HTTP_PROXY"] {
            command.env_remove(proxy).env_remove(proxy.to_lowercase());
        }
        Outcome::of(command.env("XDG_CACHE_HOME", self.studio.path("cache")))
    }

    fn fetched(&self, arguments: &str) -> String {
        let outcome = self.fetch(arguments);
        assert_eq!(outcome.code, 0, "{arguments}\n{}", outcome.errors);
        outcome.errors
    }

    fn empty_cache(&self) {
        drop(std::fs::remove_dir_all(self.studio.path("cache")));
    }

    fn gdal(&self, program: &str, arguments: &str) -> String {
        self.studio.tool(&format!("{program} {arguments}"))
    }

    /// Each sample of a file with its degrees, as GDAL reads them.
    fn samples(&self, file: &str) -> Vec<(DVec2, f64)> {
        let text = self.gdal("gdal_translate", &format!("-q -of XYZ {file} /vsistdout/"));
        let sample = |line: &str| {
            let numbers =
                Vec::from_iter(line.split(' ').map(|number| number.parse::<f64>().unwrap()));
            (dvec2(numbers[0], numbers[1]), numbers[2])
        };
        text.lines().map(sample).collect()
    }

    fn assert_ground(&self, file: &str, round: DVec2, tolerance: f64) {
        let samples = self.samples(file);
        let middle = samples[0].0.midpoint(samples[samples.len() - 1].0);
        assert!(samples.len() > 400 && middle.distance(round) < 0.01, "{file} lies round {middle}");
        samples.into_iter().for_each(|(at, height)| assert_near(height, ground(at), tolerance));
    }
}

fn names([longitude, latitude]: [i32; 2]) -> [String; 2] {
    [
        format!("{}{:02}", if latitude < 0 { 'S' } else { 'N' }, latitude.abs()),
        format!("{}{:03}", if longitude < 0 { 'W' } else { 'E' }, longitude.abs()),
    ]
}

fn is_of_a_block(request: &Request) -> bool {
    request.start > 0
}

#[test]
fn a_walk_takes_a_small_part_of_its_tile_and_becomes_a_scene() {
    let earth = Earth::new();
    let rough = |at: DVec2| ground(at) + 3.0 * (4e4 * at.x * at.y).sin();
    earth.add_heights(30, [7, 46], [3600, 3600], rough);
    earth.add_land_cover();
    earth.studio.write("walk.gpx", WALK);
    let said = earth.fetched("walk.gpx -o walk");
    assert!(said.contains("downloading") && !said.contains("warning"), "{said}");
    let requests = earth.server.requests();
    let of_heights =
        Vec::from_iter(requests.iter().filter(|request| request.path.contains("dem-30m")));
    let length = earth.studio.bytes(&format!("store{}", of_heights[0].path)).len();
    assert!(3 * of_heights.iter().map(|request| request.sent).sum::<usize>() < length);
    assert!(requests.iter().all(|request| request.headers.contains("user-agent: tarnfall/")));
    earth.assert_ground("walk/heights.tif", dvec2(7.46, 46.435), 3.001);
    earth.assert_ground("walk/backdrop.tif", dvec2(7.46, 46.435), 3.1);
    for (at, class) in earth.samples("walk/land-cover.tif") {
        assert_eq!(class, if at.x < 7.45 { 10.0 } else { 60.0 });
    }

    earth.server.behave(|_| Conduct::Status(500));
    assert!(earth.fetched("walk.gpx -o again").contains("in the cache"));
    assert_eq!(earth.studio.bytes("walk/heights.tif"), earth.studio.bytes("again/heights.tif"));

    // The folder needs nothing outside it, and its track is drawn.
    std::fs::remove_file(earth.studio.path("walk.gpx")).unwrap();
    let picture =
        earth.studio.png("walk/scene.toml --size 320x180 --quality low --set overlays.0.width=20");
    assert!(picture.count(|color| color.x > 150.0 && color.y < 100.0) > 20);
    assert!(earth.server.requests().is_empty());
}

#[test]
fn exports_stay_as_measured_and_carry_the_credit() {
    let earth = Earth::alps();
    earth.add_land_cover();
    earth.fetched("46.5,7.5 --radius 2 -o a");
    let studio = &earth.studio;
    assert_eq!(studio.info("a/scene.toml")["width"], studio.info("a/heights.tif")["width"]);
    assert!(studio.info("a/scene.toml --refine")["width"].as_u64() > Some(300));
    studio.succeed("convert a/scene.toml -o out.tif");
    assert_eq!(earth.samples("out.tif"), earth.samples("a/heights.tif"));
    studio.succeed("map a/scene.toml -o map.tif --size 64x64");
    for name in ["out.tif", "map.tif", "a/heights.tif"] {
        assert!(earth.gdal("gdalinfo", name).contains("Copernicus WorldDEM-30 © DLR"), "{name}");
    }
    studio.succeed("convert a/scene.toml -o world.tarn");
    studio.succeed("export world.tarn --for gltf -o level --set vegetation.density=0");
    let mut holders =
        Vec::from(["level/README.txt", "level/manifest.json", "level/level.glb"].map(String::from));
    for ending in ["png", "glb", "obj", "toml", "r16", "stl", "exr"] {
        studio.succeed(&format!("convert a/scene.toml -o out.{ending}"));
        let beside = format!("out.{ending}.credit.txt");
        holders.push(if studio.path(&beside).exists() { beside } else { format!("out.{ending}") });
    }
    for name in holders {
        let text = String::from_utf8_lossy(&studio.bytes(&name)).into_owned();
        assert!(text.contains("WorldDEM-30 © DLR") && text.contains("ESA WorldCover"), "{name}");
    }
    assert_eq!(studio.json("level/manifest.json")["refined"], Value::Bool(false));
    assert!(
        studio.text("out.toml").contains("\"pictures\"")
            && studio.text("out.toml").contains("backdrop")
    );
    // A page prints it, whatever other credit it has.
    studio.succeed("map a/scene.toml -o with.png --size 600x600 --credit Me");
    studio.succeed(
        "map a/scene.toml -o without.png --size 600x600 --credit Me --set terrain.credit=\"\"",
    );
    assert_ne!(studio.bytes("with.png"), studio.bytes("without.png"));
}

#[test]
fn places_cross_tiles_the_equator_the_antimeridian_and_fifty_north() {
    let earth = Earth::new();
    for corner in [[-79, -1], [-79, 0], [-78, -1], [-78, 0], [179, 66], [-180, 66], [8, 49]] {
        earth.add_heights(30, corner, [360, 360], ground);
    }
    earth.add_heights(30, [8, 50], [240, 360], ground);
    earth.add_heights(90, [9, 49], [120, 120], ground);
    earth.fetched("0,-78 -o equator");
    earth.assert_ground("equator/heights.tif", dvec2(-78.0, 0.0), 1e-3);
    earth.fetched("179.9,66.4,-179.9,66.5 -o seam");
    earth.assert_ground("seam/heights.tif", dvec2(180.0, 66.45), 1e-3);
    earth.fetched("50,8.5 -o fifty");
    earth.assert_ground("fifty/heights.tif", dvec2(8.5, 50.0), 0.2);
    let said = earth.fetched("49.5,9 -o coarse");
    assert!(
        said.contains("90 m") && earth.studio.text("coarse/scene.toml").contains("WorldDEM-90")
    );
    earth.assert_ground("coarse/heights.tif", dvec2(9.0, 49.5), 15.0);

    let track = r#"{"type":"LineString","coordinates":[[179.95,66.44],[-179.95,66.46]]}"#;
    earth.studio.write("track.json", track);
    earth.fetched("track.json -o track");
    earth.assert_ground("track/heights.tif", dvec2(180.0, 66.45), 1e-3);
    earth.studio.succeed("map track/scene.toml -o track.png --size 200x200");
}

#[test]
fn only_the_sea_is_taken_for_sea() {
    let earth = Earth::alps();
    earth.add_heights(30, [-10, 38], [360, 360], ground);
    earth.server.behave(|request| {
        if request.path.contains("W011") { Conduct::Status(403) } else { Conduct::Sound }
    });
    earth.fetched("38.5,-10 -o coast");
    for (at, height) in earth.samples("coast/heights.tif") {
        assert_near(height, if at.x < -10.001 { 0.0 } else { ground(at) }, 1e-3);
    }
    assert!(earth.studio.text("coast/scene.toml").contains("[water]"));
    assert!(earth.fetched("-30,-120 -o ocean").contains("open sea"));
    earth.studio.render("ocean/scene.toml -o ocean.png --size 64x36 --quality low");

    let said = earth.fetched("46.5,8 -o edge");
    assert!(said.contains("E008") && said.contains("no data"), "{said}");
    assert!(earth.studio.info("edge/heights.tif")["min"].as_f64() > Some(700.0));

    for status in [403, 404, 500, 401] {
        earth.empty_cache();
        earth.server.behave(move |_| Conduct::Status(status));
        let outcome = earth.fetch("46.5,7.5 -o denied");
        assert!(outcome.code == 1 && outcome.errors.contains("N46"), "{}", outcome.errors);
        assert!(earth.server.requests().iter().all(|request| request.repeats < 4));
        assert!(!earth.studio.path("denied").exists());
    }
    // The refusals were not remembered.
    earth.server.behave(|_| Conduct::Sound);
    earth.fetched("46.5,7.5 -o denied");
}

#[test]
fn a_bad_reply_is_asked_for_again_and_never_becomes_data() {
    let earth = Earth::alps();
    let place = "46.5,7.5 --radius 3 --timeout 1";
    earth.fetched(&format!("{place} -o clean"));
    let clean = earth.studio.bytes("clean/heights.tif");
    let conducts = [
        Conduct::Status(503),
        Conduct::Status(403),
        Conduct::Silent,
        Conduct::CutOff,
        Conduct::OtherRange,
        Conduct::Garbled,
        Conduct::WebPage,
        Conduct::OtherEdition,
    ];
    for (index, conduct) in conducts.into_iter().enumerate() {
        earth.empty_cache();
        earth.server.behave(move |own| if is_of_a_block(own) { conduct } else { Conduct::Sound });
        let outcome = earth.fetch(&format!("{place} -o {index}"));
        assert!(
            outcome.code == 1 && !earth.studio.path(&index.to_string()).exists(),
            "{conduct:?}"
        );
        earth.server.behave(move |own| {
            if is_of_a_block(own) && own.repeats == 0 { conduct } else { Conduct::Sound }
        });
        earth.fetched(&format!("{place} -o {index}"));
        assert!(earth.studio.bytes(&format!("{index}/heights.tif")) == clean, "{conduct:?}");
    }

    earth.empty_cache();
    earth.server.behave(|_| Conduct::WebPage);
    assert!(earth.fetch(&format!("{place} -o whole")).errors.contains("no GeoTIFF"));
    earth.server.behave(|_| Conduct::IgnoresRange);
    earth.fetched(&format!("{place} -o whole"));
    assert!(earth.studio.bytes("whole/heights.tif") == clean);
    assert!(earth.server.requests().iter().all(|request| !is_of_a_block(request)));
    earth.server.behave(|_| Conduct::Status(500));
    earth.fetched(&format!("{place} -o cached"));
}

#[test]
fn a_broken_run_resumes_and_limits_and_files_are_respected() {
    let earth = Earth::alps();
    let outcome = earth.fetch("46.5,7.5 -o a --max-download 0.04");
    assert!(outcome.code == 1 && outcome.errors.contains("--max-download"), "{}", outcome.errors);
    assert!(earth.server.requests().iter().all(|request| !is_of_a_block(request)));

    earth.empty_cache();
    earth.fetched("46.5,7.5 -o a");
    let last = earth.server.requests().iter().map(|request| request.start).max().unwrap();
    earth.empty_cache();
    earth
        .server
        .behave(move |own| if own.start == last { Conduct::CutOff } else { Conduct::Sound });
    assert_eq!(earth.fetch("46.5,7.5 -o a").code, 1);
    earth.server.behave(|_| Conduct::Sound);
    earth.fetched("46.5,7.5 -o a");
    let blocks = earth.server.requests().into_iter().filter(is_of_a_block);
    assert_eq!(Vec::from_iter(blocks.map(|request| request.start)), [last]);

    earth.studio.write("a/scene.toml", "# Mine");
    assert!(earth.fetch("46.5,7.5 -o a").errors.contains("--force"));
    assert_eq!(earth.studio.text("a/scene.toml"), "# Mine");
    earth.fetched("46.5,7.5 -o a --force");

    earth.server.behave(|_| Conduct::Sound);
    for place in ["95,7", "0,40,20,50", "46,7 --radius 0", "nowhere", "89.9,0", "nan,7"] {
        assert_eq!(earth.fetch(&format!("{place} -o b")).code, 2, "{place}");
    }
    assert!(earth.server.requests().is_empty());
}

#[test]
fn imagery_is_draped_in_its_true_colours() {
    let earth = Earth::alps();
    let name =
        "esa-worldcover-s2/rgbnir/2021/N46/ESA_WorldCover_10m_2021_v200_N46E007_S2RGBNIR.tif";
    earth.add(name, [7, 46], 1.0, [600, 600], &[&|_| 2159.0, &|_| 513.0, &|_| 144.0, &|_| 9000.0]);
    earth.fetched("46.5,7.5 --radius 2 --imagery -o a");
    let pixel = earth.gdal("gdallocationinfo", "-valonly -wgs84 a/imagery.tif 7.5 46.5");
    assert_eq!(Vec::from_iter(pixel.lines()), ["128", "64", "32", "255"]);
    earth.studio.succeed("convert a/scene.toml --map composite -o color.png");
    let color = image::open(earth.studio.path("color.png")).unwrap().to_rgb8()[(10, 10)];
    assert!(color[0] > color[1] && color[1] > color[2], "{color:?}");
}

#[test]
fn a_vector_file_crops_a_dem_and_alone_points_to_fetch() {
    let studio = Studio::new();
    studio.write_dem(100.0, |at| 500.0 + 0.1 * at.x);
    let walk: &[[f64; 2]] = &[[1000.0, 0.0], [1600.0, 400.0]];
    studio.write_shapes("walk.json", &[("LineString", Value::Null, &[walk])]);
    let said = studio.succeed("map dem.asc --overlay walk.json -o a.png --size 64x64").errors;
    assert!(said.contains("--crop walk.json"), "{said}");
    let said = studio
        .succeed("map dem.asc --overlay walk.json --crop walk.json -o a.png --size 64x64")
        .errors;
    assert!(!said.contains("speck"), "{said}");
    let cropped = studio.info("dem.asc --crop walk.json");
    assert_eq!([&cropped["width"], &cropped["height"], &cropped["min"]], [7.0, 5.0, 600.0]);
    studio.write("scene.toml", "terrain = { source = 'dem.asc', crop = 'walk.json' }");
    studio.succeed("convert scene.toml -o world.tarn");
    assert_eq!(studio.info("world.tarn")["width"], 7);
    studio.refuse("info walk.json", 1, &["tarnfall fetch"]);
}
