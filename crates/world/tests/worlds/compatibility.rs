//! Worlds that earlier versions wrote. Never write these files again: add new ones beside them.

use super::*;

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/worlds").join(name)
}

/// The heights of `version-1.tarn`.
pub fn ramp() -> Heightfield {
    let grid = Grid::new(301, 21, dvec2(2.0, 3.0)).unwrap();
    Heightfield::from_fn(
        grid,
        |at| if at.length() < 5.0 { f64::NAN } else { at.x.abs() / 4.0 - at.y },
    )
}

pub fn is_same(found: &Heightfield, expected: &Heightfield) -> bool {
    let mut pairs = found.heights().iter().zip(expected.heights());
    found.grid() == expected.grid() && pairs.all(|(a, b)| a == b || (a.is_nan() && b.is_nan()))
}

fn copy_of(name: &str) -> (TempDir, PathBuf) {
    let (folder, path) = scratch();
    std::fs::write(&path, std::fs::read(fixture(name)).unwrap()).unwrap();
    (folder, path)
}

#[test]
fn a_version_1_world_opens_and_saves() {
    let (_folder, path) = copy_of("version-1.tarn");
    let mut world = World::open(&path, Access::Write, 1 << 20).unwrap();
    let terrain = world.terrain().clone();
    assert!(is_same(&terrain.to_heightfield().unwrap(), &ramp()));
    assert_eq!(terrain.bounds(), whole(&ramp()).bounds());
    assert_eq!(world.contents().unwrap(), furnished());
    world.save(&poked(&terrain, 3, 99.0), &furnished()).unwrap();
    assert_eq!(read(&path).terrain().sample(UVec2::splat(3)), Some(99.0));
}

/// Such a world stores only its steps, so the noise itself must not change.
#[test]
fn a_version_1_endless_world_is_the_same_land() {
    let (_folder, path) = copy_of("version-1-endless.tarn");
    let terrain = read(&path).terrain().clone();
    let places = [uvec2(2_097_252, 2_097_052), uvec2(17, 4_000_000), uvec2(3_000_000, 3_000_001)];
    assert_eq!(places.map(|at| terrain.sample(at).unwrap()), [43.023193, 601.52814, 426.72015]);
}
