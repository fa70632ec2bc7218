//! Asks the ground for heights, slopes, lines of sight and shadows: `cargo run --example query`.

use std::error::Error;

use tarnfall_terrain::glam::{DVec2, DVec3, Vec3Swizzles, dvec2, dvec3};
use tarnfall_terrain::{
    BatchSizes, Grid, Heightfield, Noise, Ray, Surface, Survey, Terrain, Window,
};

fn main() -> Result<(), Box<dyn Error>> {
    let grid = Grid::new(1025, 1025, DVec2::splat(4.0))?;
    let mut field = Heightfield::flat(grid);
    Noise::new(5, 250.0, 1500.0).apply(&mut field)?;
    let terrain = Terrain::new(field, BatchSizes::default())?;

    // Every query answers `None` off the grid and in holes.
    let above = |at: DVec2, metres: f64| Some(at.extend(terrain.height_at(at)? + metres).xzy());
    let tower = above(DVec2::ZERO, 60.0).ok_or("the tower is off the grid")?;
    for at in [dvec2(300.0, -200.0), dvec2(-1200.0, 900.0), dvec2(1800.0, 1500.0), dvec2(9e3, 0.0)]
    {
        let Some((head, normal)) = above(at, 1.8).zip(terrain.normal_at(at)) else {
            println!("{at} is off the grid");
            continue;
        };
        let slope = normal.angle_between(DVec3::Y).to_degrees();
        let hit = terrain.cast_ray(Ray { origin: tower, direction: head - tower });
        let sight = match hit.filter(|hit| hit.distance < tower.distance(head)) {
            Some(hit) => format!("hidden from the tower by the ground at {:.0}", hit.position),
            None => "in sight of the tower".into(),
        };
        println!("a walker at {head:.1}, on a slope of {slope:.0}°, is {sight}");
    }

    let evening_sun = dvec3(-1.0, 0.2, 0.0);
    let light = Survey::new(&terrain).sunlight(Window::whole(&grid, 1), evening_sun);
    let shaded = light.texels().iter().filter(|&&share| share < 128).count();
    println!("{}% of the ground is in shadow", 100 * shaded / light.texels().len());
    Ok(())
}
