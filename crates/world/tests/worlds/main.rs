//! Worlds as files: writing, opening, saving, damage and crashes.

mod compatibility;
mod crashes;
mod damage;
mod saving;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tarnfall_formats::{Georeference, OgreElement, OgreMeaning, OgreSampler};
use tarnfall_terrain::glam::{DVec2, IVec2, UVec2, dvec2, dvec3, uvec2};
use tarnfall_terrain::{
    Alignment, BatchSizes, BlendMap, Bowl, Endless, Fade, Grid, Heightfield, Noise, NoiseStyle,
    Placement, Step, Surface, Terrain, TileId, Window,
};
use tarnfall_world::*;
use tempfile::TempDir;

const GEOREFERENCE: &str = r#"{"to_map":[0.25,0,0,-0.25,1.5,42.5],"metres_per_unit":null,
    "is_guessed":false,"keys":[[2048,0,1,4326]],"doubles":[],"text":""}"#;

fn scratch() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("Tàrn's #1.tarn");
    (folder, path)
}

fn hills(columns: u32, rows: u32, seed: u64) -> Heightfield {
    let mut field = Heightfield::flat(Grid::new(columns, rows, dvec2(2.0, 0.1 + 0.2)).unwrap());
    Noise::new(seed, 120.0, 400.0).apply(&mut field).unwrap();
    field
}

fn whole(field: &Heightfield) -> Terrain {
    Terrain::new(field.clone(), BatchSizes::default()).unwrap()
}

fn endless() -> Terrain {
    let mut noise = Noise::new(u64::MAX, 800.0, 7000.1);
    (noise.style, noise.warp, noise.gain) = (NoiseStyle::Ridged, 300.0, 0.45);
    noise.fade = Some(Fade { inner: 100.0, outer: 900.0 });
    let steps = vec![noise.shared(), Bowl::new(300.0, 50.0).shared()];
    let land = Endless::new(DVec2::splat(2.0), BatchSizes::default(), steps).unwrap();
    Terrain::paged(Arc::new(land), 32 << 20).unwrap()
}

fn poked(terrain: &Terrain, at: i32, height: f32) -> Terrain {
    let window = Window { level: 0, origin: IVec2::splat(at), size: UVec2::ONE };
    terrain.with_heights(window, &[height]).unwrap()
}

/// Some of everything.
fn furnished() -> Contents {
    let mut contents = Contents::default();
    contents.placement =
        Placement { position: dvec3(1e6 + 0.1, -2.0, 3.5), alignment: Alignment::Yz };
    contents.georeference = Some(Georeference::from_text(GEOREFERENCE).unwrap());
    contents.scene = Some("version = 1\n# '); DROP TABLE tiles; --\n".into());
    contents.samplers = vec![OgreSampler { alias: "albedo_specular".into(), pixel_format: 28 }];
    contents.elements = vec![OgreElement {
        meaning: OgreMeaning::Specular,
        sampler: 0,
        first_channel: 3,
        channels: 1,
    }];
    let [mut grass, mut rock] = [Layer::default(), Layer::default()];
    (grass.name, grass.world_size, rock.world_size) = ("gräs".into(), 4.5, 30.0);
    grass.textures = vec![LayerTexture { name: "grass.png".into(), bytes: Some([1, 2, 3].into()) }];
    rock.textures = vec![LayerTexture { name: "lost.dds".into(), bytes: None }];
    rock.blend_map =
        Some(Arc::new(BlendMap::new(uvec2(3, 2), vec![0, 50, 99, 1, 2, 255]).unwrap()));
    contents.layers = vec![grass, rock];
    let pixels = vec![[1, 2, 3, 4], [9, 8, 7, 6]];
    contents.color_map = Some(Arc::new(ColorMap { size: uvec2(1, 2), pixels }));
    contents.attachments.insert("../sky's \"best\".exr".into(), [7; 999].into());
    contents.attachments.insert("empty".into(), [].into());
    contents
}

fn read(path: &Path) -> World {
    World::open(path, Access::Read, 1 << 20).unwrap()
}

fn refusal(path: &Path, access: Access) -> Problem {
    World::open(path, access, 0).err().expect("it opened").problem
}

fn assert_same_tiles(found: &Terrain, expected: &Terrain) {
    assert_eq!(found.layout(), expected.layout());
    for id in expected.layout().tiles() {
        let [found, expected] = [found, expected].map(|it| it.tile(id).unwrap().to_parts());
        assert!(found == expected, "tile {id}");
    }
    assert_eq!(found.take_faults(), []);
}
