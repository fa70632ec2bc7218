use std::sync::Mutex;

use tarnfall_terrain::glam::ivec2;

use super::*;

#[derive(Default)]
struct Maps(Mutex<HashMap<MapKey, DerivedMap>>);

impl MapCache for Maps {
    fn get(&self, key: &MapKey) -> Option<DerivedMap> {
        self.0.lock().unwrap().get(key).cloned()
    }

    fn put(&self, key: MapKey, map: DerivedMap) {
        self.0.lock().unwrap().insert(key, map);
    }
}

#[test]
fn a_map_is_made_again_only_when_its_ground_or_recipe_changes() {
    let (field, maps) = (mountains(1300, 300), Maps::default());
    let tile = TileId { level: 0, column: 0, row: 0 };
    let is_made = |terrain: &Terrain, recipe: &[u8]| {
        let (mut survey, mut plain, mut is_made) =
            (Survey::new(terrain), Survey::new(terrain), false);
        let bytes = survey.cached(&maps, MapKey { kind: "sky".into(), tile }, recipe, |survey| {
            is_made = true;
            survey.skylight(Window::of_tile(tile)).texels().to_vec()
        });
        assert!(bytes == plain.skylight(Window::of_tile(tile)).texels());
        assert_eq!(survey.into_footprint(), plain.into_footprint());
        is_made
    };
    let poked = |column: i32| {
        let window = Window { level: 0, origin: ivec2(column, 100), size: UVec2::ONE };
        whole(&field).with_heights(window, &[60.0]).unwrap()
    };
    assert!(is_made(&whole(&field), b"1"));
    assert!(!is_made(&Shelf::of(&field).paged(4).0, b"1"));
    assert!(!is_made(&poked(1000), b"1"));
    assert!(is_made(&poked(280), b"1"));
    assert!(is_made(&poked(280), b"2"));
}
