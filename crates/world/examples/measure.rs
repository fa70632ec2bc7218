//! Prints the figures in `docs/world-format.md`. Run each stage alone, since peak memory is the
//! process's.

use std::collections::HashMap;
use std::error::Error;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tarnfall_terrain::glam::{DVec2, DVec3, IVec2, UVec2, Vec3Swizzles};
use tarnfall_terrain::{
    BatchSizes, Endless, EndlessStep, Grid, Heightfield, LodRequest, Noise, NoiseStyle, Surface,
    Survey, Terrain, TileLayout, Viewpoint, Window,
};
use tarnfall_world::{Access, Contents, World, WorldWriter};

type Outcome = Result<(), Box<dyn Error>>;

const BUDGET: u64 = 128 << 20;
const CELL: DVec2 = DVec2::splat(4.0);

fn main() -> Outcome {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        ["small", path] => small(path.as_ref())?,
        ["convert", path] => convert(path.as_ref())?,
        ["fly", path] => {
            let world = timed("open", || World::open(path.as_ref(), Access::Read, BUDGET))?;
            println!("read so far: {}", system_figure("io", "rchar"));
            fly(world.terrain(), DVec2::ZERO)?;
        }
        ["endless"] => fly(&timed("start", endless)?, DVec2::splat(1e6))?,
        _ => return Err("usage: measure small FILE | convert FILE | fly FILE | endless".into()),
    }
    println!("peak memory: {}", system_figure("status", "VmHWM"));
    Ok(())
}

fn mountains() -> Noise {
    let mut noise = Noise::new(7, 1500.0, 9000.0);
    (noise.style, noise.octaves, noise.warp) = (NoiseStyle::Ridged, 10, 900.0);
    noise
}

fn endless() -> Result<Terrain, tarnfall_terrain::Error> {
    let land = Endless::new(CELL, BatchSizes::default(), vec![EndlessStep::Noise(mountains())])?;
    Terrain::paged(Arc::new(land), BUDGET)
}

fn small(path: &Path) -> Outcome {
    let mut field = Heightfield::flat(Grid::new(2049, 2049, CELL)?);
    mountains().apply(&mut field)?;
    let contents = Contents::default();
    let terrain = timed("Terrain::new", || Terrain::new(field, BatchSizes::default()))?;
    let mut world = timed("save whole", || World::create(path, &terrain, &contents))?;
    println!("file: {} bytes", path.metadata()?.len());
    let window = Window { level: 0, origin: IVec2::splat(1000), size: UVec2::splat(64) };
    let edited = timed("edit 64 × 64", || terrain.with_heights(window, &[0.0; 64 * 64]))?;
    timed("save the edit", || world.save(&edited, &contents))?;
    let opened = timed("open", || World::open(path, Access::Read, BUDGET))?;
    timed("read every tile", || {
        terrain.layout().tiles().filter_map(|id| opened.terrain().tile(id)).count()
    });
    Ok(())
}

fn convert(path: &Path) -> Outcome {
    let (land, grid) = (endless()?, Grid::paged(16_385, 16_385, CELL)?);
    let mut writer = WorldWriter::new(path, TileLayout { grid, batches: BatchSizes::default() })?;
    let (start, mut generating) = (Instant::now(), Duration::ZERO);
    for north in (0..grid.rows()).step_by(256) {
        let size = UVec2::new(grid.columns(), 256.min(grid.rows() - north));
        let before = Instant::now();
        let band =
            Survey::new(&land).heights(Window { level: 0, origin: IVec2::Y * north as i32, size });
        generating += before.elapsed();
        writer.push(band.texels())?;
    }
    writer.finish(&Contents::default())?;
    println!(
        "convert: {:.1?}, and {generating:.1?} to generate the rows",
        start.elapsed() - generating
    );
    println!("file: {} bytes", path.metadata()?.len());
    Ok(())
}

/// Three laps of 170 km at 1080p, holding what a renderer would.
fn fly(terrain: &Terrain, centre: DVec2) -> Outcome {
    let (mut held, mut times, mut most_tiles, mut triangles) =
        (HashMap::new(), Vec::new(), 0, Vec::new());
    for frame in 0..3000 {
        let heading = DVec2::from_angle(f64::from(frame) * std::f64::consts::TAU / 1000.0);
        let place = centre - heading.perp() * 27_000.0;
        let eye = place.extend(terrain.height_at(place).ok_or("off the grid")? + 150.0).xzy();
        let ahead = DVec3::new(heading.x, -0.2, heading.y);
        let view = Viewpoint::looking_at(eye, eye + ahead, 55.0, DVec2::new(1920.0, 1080.0));
        let selection = loop {
            let start = Instant::now();
            let selection = terrain.plan(&LodRequest::new(view, 2.0));
            times.push(start.elapsed());
            for need in &selection.needs {
                held.entry(need.tile)
                    .or_insert_with(|| terrain.tile(need.tile).map(|it| it.nodes()));
            }
            if selection.is_final {
                break selection;
            }
        };
        held.retain(|tile, _| selection.needs.iter().any(|need| need.tile == *tile));
        most_tiles = most_tiles.max(held.len());
        triangles.push(selection.chunks.iter().map(|chunk| chunk.triangle_count()).sum::<u32>());
        if frame % 500 == 499 {
            println!("frame {}: {}", frame + 1, system_figure("status", "VmRSS"));
        }
    }
    times.sort();
    triangles.sort();
    println!("medians: {:.2?} to select {} triangles", times[times.len() / 2], triangles[1500]);
    println!("at most {most_tiles} tiles a view");
    Ok(())
}

fn timed<T>(name: &str, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    println!("{name}: {:.1?}", start.elapsed());
    result
}

/// Only Linux tells.
fn system_figure(file: &str, key: &str) -> String {
    let text = std::fs::read_to_string(Path::new("/proc/self").join(file)).unwrap_or_default();
    let value = text.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(':'));
    value.unwrap_or("unknown").trim().to_owned()
}
