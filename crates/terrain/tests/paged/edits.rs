use tarnfall_terrain::glam::{IVec2, ivec2, uvec2};

use super::*;

/// Makes the same change to `field` and to `terrain`.
fn edit(
    field: &mut Heightfield,
    terrain: &Terrain,
    window: Window,
    mut height: impl FnMut() -> f32,
) -> Terrain {
    let (grid, mut all, mut heights) = (field.grid(), field.heights().to_vec(), Vec::new());
    for offset in (0..window.size.y).flat_map(|z| (0..window.size.x).map(move |x| uvec2(x, z))) {
        let (at, height) = (window.origin + offset.as_ivec2(), height());
        heights.push(height);
        if at.min_element() >= 0 && at.as_uvec2().cmple(grid.cells()).all() {
            all[(at.y * grid.columns() as i32 + at.x) as usize] = height;
        }
    }
    *field = Heightfield::new(grid, all).unwrap();
    terrain.with_heights(window, &heights).unwrap()
}

fn windows(cells: IVec2, random: &mut fastrand::Rng) -> Vec<Window> {
    let corners = [ivec2(-9, -9), cells - 3, ivec2(250, 250), cells.with_y(40), cells.with_x(1)];
    let mut origins = corners.to_vec();
    origins.extend((0..7).map(|_| ivec2(random.i32(0..cells.x), random.i32(0..cells.y))));
    let window =
        |origin| Window { level: 0, origin, size: uvec2(random.u32(1..70), random.u32(1..70)) };
    origins.into_iter().map(window).collect()
}

#[test]
fn an_edit_equals_a_full_rebuild_in_memory_and_paged() {
    let mut random = fastrand::Rng::with_seed(2);
    for (columns, rows) in [(513, 513), (1030, 258), (300, 771), (9, 5)] {
        let original = mountains(columns, rows);
        for first in [whole(&original), Shelf::of(&original).paged(2).0] {
            let (mut field, mut terrain) = (original.clone(), first.clone());
            for window in windows(field.grid().cells().as_ivec2(), &mut random) {
                terrain = edit(&mut field, &terrain, window, || random.f32() * 300.0 - 50.0);
                assert_same_tiles(&terrain, &whole(&field));
            }
            assert_same_tiles(&first, &whole(&original));
        }
    }
}

#[test]
fn holes_can_be_cut_and_closed_again() {
    let (mut random, mut field) = (fastrand::Rng::with_seed(3), mountains(600, 515));
    let original = whole(&field);
    let mut terrain = original.clone();
    for window in windows(field.grid().cells().as_ivec2(), &mut random) {
        terrain = edit(&mut field, &terrain, window, || if random.bool() { f32::NAN } else { 5.0 });
    }
    assert!(terrain.has_holes());
    assert_same_holes(&terrain, &whole(&field));
    let everything = Window::whole(&field.grid(), 0);
    let before = Survey::new(&original).heights(everything);
    assert_same_tiles(&terrain.with_heights(everything, before.texels()).unwrap(), &original);
}

#[test]
fn an_edit_touches_only_its_tile_and_their_ancestors() {
    let terrain = whole(&mountains(1025, 1025));
    let window = Window { level: 0, origin: ivec2(300, 40), size: UVec2::splat(64) };
    let edited = terrain.with_heights(window, &[900.0; 64 * 64]).unwrap();
    let tile = TileId { level: 0, column: 1, row: 0 };
    assert_eq!(edited.changes_from(&terrain).unwrap(), [tile, tile.parent(), terrain.root_tile()]);
    assert_eq!(edited.changes_from(&edited.clone()), Some(Vec::new()));
    assert_eq!(edited.changes_from(&whole(&mountains(2, 2))), None);
    assert_eq!(edited.bounds().max.y, 900.0);
    assert!(terrain.with_heights(window, &[0.0; 3]).is_err());
    let far_off = Window { origin: IVec2::MAX, ..window };
    let unchanged = terrain.with_heights(far_off, &[0.0; 64 * 64]).unwrap();
    assert_eq!(unchanged.changes_from(&terrain), Some(Vec::new()));
}
