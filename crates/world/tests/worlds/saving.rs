use tarnfall_terrain::{DerivedMap, MapKey};

use super::*;

#[test]
fn a_world_comes_back_to_the_bit() {
    let (folder, path) = scratch();
    let mut field = hills(600, 259, 1);
    field.reshape(|at, height| if at.length() < 20.0 { f64::NAN } else { height });
    let terrain = Terrain::new(field, BatchSizes::new(5, 65).unwrap()).unwrap();
    drop(World::create(&path, &terrain, &furnished()).unwrap());
    let world = read(&path);
    assert_eq!(world.terrain().cached_bytes(), 0);
    assert_same_tiles(world.terrain(), &terrain);
    assert!(world.terrain().has_holes() && is_world(&path));
    assert_eq!(world.contents().unwrap(), furnished());
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn streamed_rows_make_the_same_world_and_too_few_make_none() {
    let (folder, path) = scratch();
    let field = hills(300, 700, 2);
    let write = |heights: &[f32]| {
        let mut writer = WorldWriter::new(&path, whole(&field).layout())?;
        heights.chunks(7 * 300).try_for_each(|band| writer.push(band))?;
        writer.finish(&furnished())
    };
    assert!(matches!(write(&field.heights()[300..]).unwrap_err().problem, Problem::Terrain(_)));
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 0);
    write(field.heights()).unwrap();
    assert!(write(&[]).is_err());
    assert_same_tiles(read(&path).terrain(), &whole(&field));
}

#[test]
fn a_save_writes_only_what_changed() {
    let ((_folder, path), field, mut contents) = (scratch(), hills(1025, 600, 3), furnished());
    let mut world = World::create(&path, &whole(&field), &contents).unwrap();
    let mut save = |terrain: &Terrain, contents: &Contents| {
        let saved = world.save(terrain, contents).unwrap();
        assert_same_tiles(read(&path).terrain(), terrain);
        assert_eq!(&read(&path).contents().unwrap(), contents);
        [saved.tiles, saved.parts]
    };
    let (before, rebuilt) = (std::fs::read(&path).unwrap(), whole(&field));
    assert_eq!(save(&rebuilt, &contents), [0, 0]);
    assert!(std::fs::read(&path).unwrap() == before);
    let edited = poked(&rebuilt, 100, 500.0);
    assert_eq!(save(&edited, &contents), [3, 0]);
    contents.scene = Some("version = 1".into());
    contents.attachments.remove("empty");
    assert_eq!(save(&edited, &contents), [0, 2]);
    assert_eq!(save(&whole(&hills(40, 40, 4)), &contents), [rebuilt.tile_count(), 1]);
}

#[test]
fn earlier_versions_outlast_a_save_and_can_be_saved_in_turn() {
    let ((_folder, path), field) = (scratch(), hills(700, 520, 5));
    drop(World::create(&path, &whole(&field), &Contents::default()).unwrap());
    let mut world = World::open(&path, Access::Write, 0).unwrap();
    let first = world.terrain().clone();
    let second = poked(&first, 256, 400.0);
    let third = poked(&second, 515, -400.0);
    let other = whole(&hills(300, 300, 6));
    for version in [&second, &third, &first, &other, &second] {
        assert!(world.save(version, &Contents::default()).unwrap().tiles > 0);
        assert_same_tiles(read(&path).terrain(), version);
        assert_same_tiles(&first, &whole(&field));
    }
    drop(world);
    assert_same_tiles(&first, &whole(&field));
}

#[test]
fn a_second_writer_is_refused_until_the_first_is_gone() {
    let ((_folder, path), contents) = (scratch(), Contents::default());
    let terrain = whole(&hills(300, 9, 7));
    drop(World::create(&path, &terrain, &contents).unwrap());
    let mut writer = World::open(&path, Access::Write, 0).unwrap();
    let paged = writer.terrain().clone();
    for height in [1.0, 2.0] {
        assert!(matches!(refusal(&path, Access::Write), Problem::InUse));
        assert!(matches!(
            World::create(&path, &terrain, &contents).err().unwrap().problem,
            Problem::InUse
        ));
        assert!(matches!(
            read(&path).save(&terrain, &contents).unwrap_err().problem,
            Problem::ReadOnly
        ));
        writer.save(&poked(&paged, 1, height), &contents).unwrap();
    }
    drop(writer);
    assert_eq!(
        World::open(&path, Access::Write, 0).unwrap().terrain().sample(UVec2::ONE),
        Some(2.0)
    );
}

#[test]
fn a_reader_never_mixes_in_what_another_has_saved_since() {
    let ((_folder, path), terrain) = (scratch(), whole(&hills(600, 9, 8)));
    let mut writer = World::create(&path, &terrain, &Contents::default()).unwrap();
    let reader = read(&path);
    writer.save(&poked(&terrain, 4, 9000.0), &Contents::default()).unwrap();
    assert_eq!(reader.terrain().sample(UVec2::splat(4)), terrain.sample(UVec2::splat(4)));
    assert!(reader.terrain().take_faults()[0].to_string().contains("changed by another program"));
}

#[test]
fn an_endless_world_keeps_its_steps_and_just_the_edited_tiles() {
    let ((_folder, path), land, far) = (scratch(), endless(), 3_000_100);
    let mut world = World::create(&path, &land, &Contents::default()).unwrap();
    assert_eq!(world.save(&poked(&land, far, 7000.0), &Contents::default()).unwrap().tiles, 15);
    drop(world);
    let mut world = World::open(&path, Access::Write, 32 << 20).unwrap();
    let reopened = world.terrain().clone();
    assert_eq!(reopened.as_endless().unwrap().steps(), land.as_endless().unwrap().steps());
    assert_eq!(reopened.sample(UVec2::splat(far as u32)), Some(7000.0));
    assert_eq!(reopened.sample(uvec2(5, 4_000_000)), land.sample(uvec2(5, 4_000_000)));
    assert_eq!(world.save(&land, &Contents::default()).unwrap().tiles, 15);
    assert_eq!(read(&path).terrain().edited_tiles(), []);
}

#[test]
fn a_sparse_world_keeps_just_the_tiles_that_have_ground_through_saves() {
    let ((_folder, path), layout) = (scratch(), whole(&hills(1100, 600, 1)).layout());
    let land = poked(&Terrain::empty(layout, -7.5, 0).unwrap(), 100, 30.0);
    drop(World::create(&path, &land, &Contents::default()).unwrap());
    let mut world = World::open(&path, Access::Write, 0).unwrap();
    assert_same_tiles(world.terrain(), &land);
    let edited = poked(world.terrain(), 590, 40.0);
    world.save(&edited, &Contents::default()).unwrap();
    let reopened = read(&path);
    assert_same_tiles(reopened.terrain(), &edited);
    assert_eq!(reopened.terrain().ground_tiles().len(), 2);
}

#[test]
fn derived_maps_are_kept_by_a_writer_only() {
    let ((_folder, path), terrain) = (scratch(), whole(&hills(9, 9, 9)));
    let key = |kind: &str| MapKey { kind: kind.into(), tile: terrain.root_tile() };
    let windows = vec![Window { level: -1, origin: IVec2::new(-4, 9), size: uvec2(3, 264) }];
    let map = DerivedMap { windows, made_from: u64::MAX - 5, bytes: vec![1, 2, 3] };
    let world = World::create(&path, &terrain, &Contents::default()).unwrap();
    world.map_cache().put(key("sun'"), map.clone());
    assert_eq!(world.map_cache().get(&key("sun'")), Some(map.clone()));
    drop(world);
    read(&path).map_cache().put(key("sky"), map.clone());
    let cache = read(&path).map_cache();
    assert_eq!([cache.get(&key("sun'")), cache.get(&key("sky"))], [Some(map), None]);
}
