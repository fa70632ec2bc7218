//! Cuts a road through hills along a Bézier curve, then lets a river find its own bed:
//! `cargo run --example carve`.

use tarnfall_terrain::glam::{DVec2, dvec2, dvec3};
use tarnfall_terrain::{BezierPath, Carve, Error, Grid, Heightfield, Noise, River, Surface};

fn main() -> Result<(), Error> {
    let grid = Grid::new(513, 513, DVec2::splat(2.0))?;
    let mut field = Heightfield::from_fn(grid, |at| 60.0 - 0.1 * at.y);
    Noise::new(3, 25.0, 300.0).apply(&mut field)?;
    let before = field.clone();

    let road = BezierPath::new(vec![
        dvec3(-300.0, 100.0, -450.0),
        dvec3(-100.0, 70.0, -150.0),
        dvec3(-450.0, 40.0, 150.0),
        dvec3(-250.0, 15.0, 450.0),
    ])?;
    Carve::new(road.clone(), 20.0).apply(&mut field)?;
    for step in 0..=4 {
        let point = road.point(f64::from(step) / 4.0);
        let at = dvec2(point.x, point.z);
        if let Some((old, new)) = before.height_at(at).zip(field.height_at(at)) {
            println!("road at {at:.0}: the ground went from {old:.1} m to {new:.1} m");
        }
    }

    let way = vec![dvec2(200.0, -450.0), dvec2(320.0, 0.0), dvec2(150.0, 450.0)];
    let course = River::new(way, 8.0, 2.0).apply(&mut field)?;
    for station in course.stations().iter().step_by(course.stations().len().div_ceil(5)) {
        let (distance, level) = (station.distance, station.position.y);
        println!("river at {distance:.0} m: level {level:.1} m, {:.1} m/s", station.speed);
    }
    println!("waterfalls: {}", course.falls().len());
    Ok(())
}
