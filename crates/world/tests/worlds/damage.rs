use super::*;

fn tampered(change: &str) -> (TempDir, PathBuf, Heightfield) {
    let ((folder, path), field) = (scratch(), hills(600, 300, 1));
    drop(World::create(&path, &whole(&field), &furnished()).unwrap());
    rusqlite::Connection::open(&path).unwrap().execute_batch(change).unwrap();
    (folder, path, field)
}

#[test]
fn a_bad_tile_is_named_and_the_rest_opens() {
    let changes = [
        ("UPDATE tiles SET checksum = ~checksum", "fails its checksum"),
        ("UPDATE tiles SET data = substr(data, 1, 5000)", "fails its checksum"),
        ("DELETE FROM tiles", "is missing"),
        ("UPDATE tiles SET (checksum, data) = (SELECT checksum, data FROM tiles)", "is malformed"),
    ];
    for (change, cause) in changes {
        let (folder, path, field) = tampered(&format!("{change} WHERE (level, x, z) = (0, 1, 0)"));
        let terrain = read(&path).terrain().clone();
        for at in [uvec2(11, 11), uvec2(599, 299), uvec2(300, 100)] {
            assert_eq!(terrain.sample(at), field.sample(at));
        }
        let between = uvec2(301, 101);
        assert!((terrain.sample(between).unwrap() - field.sample(between).unwrap()).abs() < 2.0);
        let faults = Vec::from_iter(terrain.take_faults().iter().map(ToString::to_string));
        assert_eq!(faults, [format!("tile 0/1/0 (level/column/row) {cause}")]);
        let copy = folder.path().join("mended.tarn");
        drop(World::create(&copy, &terrain, &Contents::default()).unwrap());
        assert!(read(&copy).terrain().to_heightfield().is_ok());
    }
}

#[test]
fn a_bad_root_is_named_and_the_ground_is_whole() {
    let (_folder, path, field) = tampered("UPDATE tiles SET checksum = 0 WHERE level = 2");
    let terrain = read(&path).terrain().clone();
    assert_eq!(terrain.take_faults()[0].tile, TileId { level: 2, column: 0, row: 0 });
    assert_eq!(terrain.to_heightfield().unwrap(), field);
}

#[test]
fn a_bad_part_is_named_and_stays_until_it_is_replaced() {
    let (_folder, path, _) = tampered("UPDATE parts SET data = x'00' WHERE name = 'scene'");
    let mut world = World::open(&path, Access::Write, 0).unwrap();
    let (terrain, mut contents) = (world.terrain().clone(), world.contents().unwrap());
    assert_eq!(Vec::from_iter(&contents.damaged), ["scene"]);
    assert_eq!((&contents.scene, &contents.layers), (&None, &furnished().layers));
    assert_eq!(world.save(&terrain, &contents).unwrap().parts, 0);
    contents.scene = furnished().scene;
    assert_eq!(world.save(&terrain, &contents).unwrap().parts, 1);
    assert_eq!(world.contents().unwrap(), furnished());
}

#[test]
fn a_newer_version_is_refused_and_left_alone() {
    let (_folder, path, _) = tampered("PRAGMA user_version = 2");
    let before = std::fs::read(&path).unwrap();
    for access in [Access::Read, Access::Write] {
        assert!(matches!(refusal(&path, access), Problem::Newer { version: 2 }));
    }
    assert!(is_world(&path) && std::fs::read(&path).unwrap() == before);
}

#[test]
fn other_files_are_refused() {
    let (folder, path, _) = tampered("PRAGMA application_id = 7");
    assert!(matches!(refusal(&path, Access::Read), Problem::NotAWorld));
    for bytes in [&b""[..], &[42; 5000]] {
        std::fs::write(&path, bytes).unwrap();
        assert!(matches!(refusal(&path, Access::Write), Problem::NotAWorld) && !is_world(&path));
        assert_eq!(std::fs::read(&path).unwrap(), bytes);
    }
    assert!(matches!(refusal(folder.path(), Access::Read), Problem::NotAWorld));
    assert!(matches!(refusal(&folder.path().join("absent"), Access::Write), Problem::Io(_)));
}

#[test]
fn sizes_past_the_limits_and_views_without_end_are_refused() {
    let (_folder, path, _) = tampered("UPDATE parts SET size = 1 << 50 WHERE name = 'scene'");
    assert!(matches!(read(&path).contents().unwrap_err().problem, Problem::Damaged(_)));
    let (_folder, path, _) = tampered(
        "DROP TABLE world; CREATE VIEW world AS
         WITH RECURSIVE up (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up) SELECT max(n) AS revision FROM up",
    );
    assert!(matches!(refusal(&path, Access::Read), Problem::Damaged(_)));
}

#[test]
fn a_cut_or_scrambled_file_never_gives_wrong_heights_in_silence() {
    let (_folder, path) = scratch();
    let bytes = std::fs::read(compatibility::fixture("version-1.tarn")).unwrap();
    let (mut random, mut noticed) = (fastrand::Rng::with_seed(1), 0);
    let expected = compatibility::ramp();
    for round in 0..150 {
        let mut bytes = bytes.clone();
        for _ in 0..20 {
            let at = random.usize(..bytes.len());
            bytes[at] ^= 1 << random.u8(..8);
        }
        bytes.truncate(if round % 5 == 0 { random.usize(..bytes.len()) } else { usize::MAX });
        std::fs::write(&path, bytes).unwrap();
        let world = World::open(&path, Access::Read, 1 << 20);
        drop(world.as_ref().map(World::contents));
        match world.ok().and_then(|world| world.terrain().to_heightfield().ok()) {
            Some(found) => assert!(compatibility::is_same(&found, &expected)),
            None => noticed += 1,
        }
    }
    assert!(noticed > 30, "{noticed}");
}
