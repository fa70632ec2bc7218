//! Pages that Ogre wrote, each beside a JSON file of what Ogre read from it.

use std::path::PathBuf;

use glam::DVec3;
use serde_json::{Value, json};
use tarnfall_formats::{OgrePage, is_ogre_page, read_ogre_group, read_ogre_page};

use super::ogre_pages::{bare, inflated_parts, written};

fn sample(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("TARNFALL_SAMPLES").unwrap()).join("ogre/pages").join(name)
}

fn check(page: &OgrePage, truth: &Value) {
    let number = |value: &Value| value.as_f64().unwrap();
    let index = |value: &Value| value.as_u64().unwrap() as usize;
    let point = |value: &Value| DVec3::from_array([0, 1, 2].map(|axis| number(&value[axis])));
    let list = |key: &str| truth[key].as_array().unwrap();
    assert_eq!(
        [page.side, page.min_batch, page.max_batch, page.alignment as u32].map(|it| it as usize),
        ["size", "min_batch", "max_batch", "alignment"].map(|key| index(&truth[key]))
    );
    let side = page.side as usize;
    let stored = page.heights.rchunks(side).flatten().flat_map(|height| height.to_le_bytes());
    let fnv = |hash: u32, byte: u8| (hash ^ u32::from(byte)).wrapping_mul(16_777_619);
    assert_eq!(stored.fold(2_166_136_261, fnv), truth["heights_fnv1a32"]);
    assert_eq!(
        json!(Vec::from_iter(page.samplers.iter().map(|sampler| &sampler.alias))),
        truth["samplers"]
    );
    assert_eq!(page.layers.len(), list("layers").len());
    for (layer, truth) in page.layers.iter().zip(list("layers")) {
        assert_eq!(layer.world_size, number(&truth["world_size"]));
        assert_eq!(json!(layer.textures), truth["textures"]);
    }
    for truth in list("points") {
        let (column, row) = (index(&truth["x"]), side - 1 - index(&truth["y"]));
        let along = |sample: usize| sample as f64 * page.cell_size() - page.world_size / 2.0;
        let own = DVec3::new(along(column), page.heights[row * side + column].into(), along(row));
        let world = page.position + page.alignment.rotation() * own;
        assert!(world.abs_diff_eq(point(&truth["world"]), 0.01), "{world} is not {truth}");
    }
    for truth in list("blend") {
        let map = &page.blend_maps[index(&truth["layer"]) - 1];
        let pixel = index(&truth["py"]) * map.side as usize + index(&truth["px"]);
        assert_eq!(map.bytes[pixel], truth["byte"]);
    }
}

#[test]
#[ignore = "needs TARNFALL_SAMPLES"]
fn real_pages_read_as_ogre_reads_them() {
    let mut checked = 0;
    for path in sample("").read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        assert_eq!(is_ogre_page(&path), path.extension().unwrap() == "dat");
        if path.extension().unwrap() == "json" {
            let truth = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
            let page = read_ogre_page(&path.with_extension("dat")).unwrap();
            check(&page, &truth);
            assert!(super::open(&path.with_extension("dat")).values == page.heights);
            checked += 1;
        }
    }
    assert_eq!(checked, 9);
    let unloaded = read_ogre_page(&sample("ogre14_unloaded_noblend.dat")).unwrap();
    assert_eq!((unloaded.blend_maps.len(), unloaded.elements.len()), (2, 0));
    assert!(unloaded.blend_maps.iter().flat_map(|map| &map.bytes).all(|&weight| weight == 0));
    let group = read_ogre_group(&sample("")).unwrap();
    assert_eq!(group.position, read_ogre_page(&group.pages[0].path).unwrap().position);
}

#[test]
#[ignore = "needs TARNFALL_SAMPLES"]
fn a_rewritten_page_has_the_deltas_errors_and_declaration_that_ogre_gave_it() {
    for name in
        ["xz129_3layers_all", "xz257_6layers_normal", "yz129_2layers_normal", "xy129_1layer_none"]
    {
        let path = sample(name).with_extension("dat");
        let page = read_ogre_page(&path).unwrap();
        let [mut ours, mut theirs] =
            [written(&page).unwrap(), std::fs::read(path).unwrap()].map(|it| inflated_parts(&it));
        let leaves = ((page.side - 1) / (page.max_batch - 1)).pow(2);
        let in_leaf = ((page.max_batch - 1) / (page.min_batch - 1)).ilog2() + 1;
        for rest in [&mut ours, &mut theirs].map(|parts| parts.last_mut().unwrap()) {
            rest.drain(..rest.len() - (leaves * in_leaf + leaves / 3) as usize);
        }
        assert_eq!(ours.concat().len(), theirs.concat().len());
        for (index, (ours, theirs)) in ours.concat().iter().zip(theirs.concat()).enumerate() {
            assert!((ours - theirs).abs() < 0.01, "{name} at {index}: {ours} is not {theirs}");
        }

        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, written(&bare(3)).unwrap()).unwrap();
        assert_eq!(read_ogre_page(file.path()).unwrap().elements, page.elements);
    }
}
