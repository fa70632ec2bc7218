//! Ogre pages that the tests make themselves.

use std::io::{Read, Write};

use glam::{DVec3, I16Vec2, UVec2, dvec3, i16vec2, uvec2};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tarnfall_formats::*;
use tarnfall_terrain::Alignment;

use super::Path;

pub fn bare(side: u32) -> OgrePage {
    let height = |index: u32| ((index % 37).pow(2) % 37) as f32 + (index / side) as f32 / 4.0;
    OgrePage::new(side, 64.0, (0..side * side).map(height).collect())
}

fn painted() -> OgrePage {
    let map = |side: u32, pixel: u32, seed: u32| OgreMap {
        side,
        bytes: (0..side * side * pixel).map(|index| (index * 7 + seed) as u8).collect(),
    };
    let mut page = bare(9);
    (page.min_batch, page.max_batch) = (3, 5);
    (page.alignment, page.position) = (Alignment::Yz, dvec3(1.5, -2.0, 3.0));
    page.samplers = vec![OgreSampler { alias: "bump".into(), pixel_format: 12 }];
    let meaning = OgreMeaning::Height;
    page.elements = vec![OgreElement { meaning, sampler: 0, first_channel: 3, channels: 1 }];
    let layer = |index| OgreLayer { world_size: 5.0, textures: vec![format!("é{index}.png")] };
    page.layers = (0..6).map(layer).collect();
    page.blend_maps = (0..5).map(|seed| map(2, 1, seed)).collect();
    (page.normal_map, page.colour_map) = (Some(map(9, 3, 1)), Some(map(2, 3, 2)));
    (page.light_map, page.composite_map) = (Some(map(3, 1, 3)), Some(map(2, 4, 4)));
    page
}

pub fn written(page: &OgrePage) -> Result<Vec<u8>, Error> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.dat");
    write_ogre_page(&path, page).map(|()| std::fs::read(path).unwrap())
}

fn parsed(bytes: &[u8]) -> Result<OgrePage, Problem> {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(bytes).unwrap();
    let page = read_ogre_page(file.path()).map_err(|error| error.problem);
    assert!(page.is_err() || is_ogre_page(file.path()));
    page
}

fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    flate2::read::ZlibEncoder::new(bytes, Default::default()).read_to_end(&mut packed).unwrap();
    packed
}

/// A second encoder, for the variants that the crate does not write.
#[derive(Clone, Copy)]
struct Variant {
    version: u16,
    is_big: bool,
    is_double: bool,
}

const USUAL: Variant = Variant { version: 2, is_big: false, is_double: false };

/// What a hand-made page of 3 × 3 samples says, true or not.
#[derive(Clone, Copy)]
struct Claims {
    side: u16,
    blend_side: u16,
    has_blend_image: bool,
    /// Zeros after the finest level, and after the quadtree.
    padding: [usize; 2],
}

const TRUTH: Claims = Claims { side: 3, blend_side: 2, has_blend_image: true, padding: [0; 2] };

fn checksum(id: u32, version: u16, length: u32) -> u32 {
    use std::num::Wrapping;
    let mut hash = Wrapping(0);
    for (field, bytes) in [(id, 4), (version.into(), 2), (length, 4)] {
        hash += if hash.0 == 0 { bytes } else { 0 } + (field & 0xFFFF);
        hash ^= if bytes == 4 { hash << 16 ^ Wrapping(field >> 16 << 11) } else { hash << 11 };
        hash += hash >> if bytes == 4 { 11 } else { 17 };
        for (left, right) in [(3, 5), (4, 17), (25, 6)] {
            hash ^= hash << left;
            hash += hash >> right;
        }
    }
    hash.0
}

impl Variant {
    fn all() -> impl Iterator<Item = Self> {
        (0..8).map(|bits| Self { version: 1 + bits % 2, is_big: bits & 2 > 0, is_double: bits > 3 })
    }

    fn number<const N: usize>(self, bytes: [u8; N]) -> Vec<u8> {
        if self.is_big { bytes.into_iter().rev().collect() } else { bytes.into() }
    }

    fn reals(self, values: &[f32]) -> Vec<u8> {
        let real = |&value: &f32| match self.is_double {
            true => self.number(f64::from(value).to_le_bytes()),
            false => self.number(value.to_le_bytes()),
        };
        values.iter().flat_map(real).collect()
    }

    fn chunk(self, id: &[u8; 4], body: &[Vec<u8>]) -> Vec<u8> {
        let (version, body) = (if id == b"TERR" { self.version } else { 1 }, body.concat());
        let (length, word) = (body.len() as u32, |it: u32| self.number(it.to_le_bytes()));
        let sum = checksum(u32::from_le_bytes(*id), version, length);
        [self.number(*id), self.number(version.to_le_bytes()), word(length), word(sum), body]
            .concat()
    }

    /// Heights 1 to 9 from the south-west, and two layers.
    fn page(self, claims: Claims) -> Vec<u8> {
        let short = |it: u16| self.number(it.to_le_bytes());
        let text = |it: &[u8]| [&self.number((it.len() as u32).to_le_bytes()), it].concat();
        let position = self.reals(&[1.0, 2.0, 3.0]);
        let general =
            [vec![1], short(claims.side), self.reals(&[10.0]), short(3), short(2), position];
        let sampler = self.chunk(b"TSAM", &[text(b"albedo"), vec![12]]);
        let layer = self.chunk(b"TLIN", &[self.reals(&[4.0]), text(b"pr\xE9.png")]);
        let images =
            [(0..16).collect(), self.chunk(b"TDDA", &[text(b"lightmap"), short(1), vec![9]])];
        let surface = [
            self.chunk(b"TDCL", &[vec![1], sampler, vec![0]]),
            [vec![2], layer.clone(), layer, short(claims.blend_side)].concat(),
            if claims.has_blend_image { images.concat() } else { Vec::new() },
            self.reals(&vec![0.0; if self.version == 1 { 9 + 2 } else { 2 }]),
            vec![0; claims.padding[1]],
        ];
        let level = |heights: &[f32], padding: usize| {
            let deltas = self.reals(&vec![0.0; heights.len()]);
            self.chunk(b"TLDA", &[zlib(&[self.reals(heights), deltas, vec![0; padding]].concat())])
        };
        let body = match self.version {
            1 => {
                let heights = self.reals(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0]);
                vec![general.concat(), heights, surface.concat()]
            }
            _ => vec![
                self.chunk(b"TGIN", &general),
                level(&[1.0, 3.0, 7.0, 9.0], 0),
                level(&[2.0, 4.0, 5.0, 6.0, 8.0], claims.padding[0]),
                zlib(&surface.concat()),
            ],
        };
        let stream = self.chunk(&[1, 0, 0, 0], &[vec![self.is_double.into()]]);
        [stream, self.chunk(b"TERR", &body)].concat()
    }
}

fn examples() -> [Vec<u8>; 3] {
    let old = Variant { version: 1, ..USUAL }.page(TRUTH);
    [zlib(&old), old, written(&painted()).unwrap()]
}

#[test]
fn every_variant_gives_the_same_page() {
    assert_eq!(checksum(u32::from_le_bytes(*b"TERR"), 2, 1000), 0x3629_78AB);
    let mut page = OgrePage::new(3, 10.0, vec![7.0, 8.0, 9.0, 4.0, 5.0, 6.0, 1.0, 2.0, 3.0]);
    (page.alignment, page.position, page.min_batch) = (Alignment::Xy, dvec3(1.0, 2.0, 3.0), 2);
    page.samplers = vec![OgreSampler { alias: "albedo".into(), pixel_format: 12 }];
    page.layers = vec![OgreLayer { world_size: 4.0, textures: vec!["pré.png".into()] }; 2];
    page.blend_maps = vec![OgreMap { side: 2, bytes: vec![0, 4, 8, 12] }];
    page.light_map = Some(OgreMap { side: 1, bytes: vec![9] });
    for variant in Variant::all() {
        assert_eq!(parsed(&variant.page(TRUTH)).unwrap(), page);
        assert_eq!(parsed(&zlib(&variant.page(TRUTH))).unwrap(), page);
    }
    (page.blend_maps[0].bytes, page.light_map) = (vec![0; 4], None);
    assert_eq!(parsed(&USUAL.page(Claims { has_blend_image: false, ..TRUTH })).unwrap(), page);
}

#[test]
fn a_written_page_comes_back_and_a_bare_one_gains_the_usual_declaration() {
    assert_eq!(parsed(&written(&painted()).unwrap()).unwrap(), painted());
    for side in [3, 17, 257] {
        let page = parsed(&written(&bare(side)).unwrap()).unwrap();
        assert_eq!(page.heights, bare(side).heights);
        assert_eq!((&*page.samplers[1].alias, page.elements.len()), ("normal_height", 4));
    }
}

/// The floats in each level of a little-endian version 2 page, and then all that follows them.
pub fn inflated_parts(mut bytes: &[u8]) -> Vec<Vec<f32>> {
    let inflate = |packed: &[u8]| {
        let mut bytes = Vec::new();
        flate2::read::ZlibDecoder::new(packed).read_to_end(&mut bytes).unwrap();
        bytes.as_rchunks().1.iter().map(|it| f32::from_le_bytes(*it)).collect()
    };
    let mut parts = Vec::new();
    bytes = &bytes[15 + 14 + 14 + 23..];
    while bytes.starts_with(b"TLDA") {
        parts.push(inflate(&bytes[14..]));
        bytes = &bytes[14 + u32::from_le_bytes(bytes[6..10].try_into().unwrap()) as usize..];
    }
    parts.push(inflate(bytes));
    parts
}

#[test]
fn a_pit_has_its_depth_as_its_delta_and_as_the_error_of_its_leaf() {
    let mut page = OgrePage::new(9, 8.0, vec![0.0; 81]);
    (page.min_batch, page.max_batch) = (3, 5);
    // Ogre's vertex (5, 1): level 0 adds nine before it, and 56 in all.
    page.heights[7 * 9 + 5] = -8.0;
    let parts = inflated_parts(&written(&page).unwrap());
    let raised = Vec::from_iter(parts[2].iter().enumerate().filter(|it| *it.1 != 0.0));
    assert_eq!(raised, [(9, &-8.0), (56 + 9, &8.0)]);
    let errors = [8.0 * 1.05 * 1.05, 0.0, 0.0, 8.0, 8.0 * 1.05, 0.0, 0.0, 0.0, 0.0];
    assert!(parts[3].ends_with(&errors));
}

#[test]
fn a_page_that_ogre_could_not_load_is_not_written() {
    let refused = |word: &str, edit: fn(&mut OgrePage)| {
        let mut page = painted();
        edit(&mut page);
        let message = written(&page).unwrap_err().to_string();
        assert!(message.contains(word), "{message}");
    };
    refused("2ⁿ+1", |page| page.side = 10);
    refused("2ⁿ+1", |page| page.side = 0);
    refused("16385", |page| page.side = 32_769);
    refused("from 3", |page| *page = bare(2));
    refused("batches", |page| page.min_batch = 9);
    refused("batches", |page| page.max_batch = 4);
    refused("batches", |page| page.max_batch = 17);
    refused("world size", |page| page.world_size = 0.0);
    refused("heights", |page| page.heights.truncate(80));
    refused("no-data", |page| page.heights[3] = f32::NAN);
    refused("blend map", |page| page.layers.truncate(2));
    refused("blend map", |page| page.blend_maps[4].bytes.clear());
    refused("sampler", |page| page.elements[0].sampler = 1);
    refused("derived", |page| page.light_map = page.colour_map.clone());
}

#[test]
fn every_truncation_of_a_page_is_refused() {
    for bytes in examples() {
        for length in 1..bytes.len() {
            assert!(matches!(parsed(&bytes[..length]), Err(Problem::Damaged(_))), "at {length}");
        }
    }
    assert!(matches!(parsed(&[]), Err(Problem::Empty)));
}

#[test]
fn lying_sizes_and_overlong_streams_are_refused() {
    let refused = |bytes: Vec<u8>, words: &str| {
        let message = parsed(&bytes).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    };
    for variant in Variant::all() {
        refused(variant.page(Claims { side: 16_385, ..TRUTH }), "claims");
        refused(variant.page(Claims { side: 32_769, ..TRUTH }), "out of range");
        refused(variant.page(Claims { side: 4, ..TRUTH }), "2ⁿ+1");
        refused(variant.page(Claims { blend_side: u16::MAX, ..TRUTH }), "claims");
        refused(variant.page(Claims { padding: [0, 1 << 20], ..TRUTH }), "TDDA");
    }
    refused(USUAL.page(Claims { padding: [1 << 20, 0], ..TRUTH }), "past its stated size");
    refused(zlib(&[USUAL.page(TRUTH), vec![0; 1 << 20]].concat()), "past its stated size");
    refused(Variant { version: 3, ..USUAL }.page(TRUTH), "version 3");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_corrupt_page_is_refused_or_sound(edits in prop::collection::vec((0.0..1.0, any::<u8>()), 1..4)) {
        for mut bytes in examples() {
            for &(place, byte) in &edits {
                let index = (place * place * bytes.len() as f64) as usize;
                bytes[index] = byte;
            }
            if let Ok(page) = parsed(&bytes) {
                prop_assert_eq!(page.heights.len(), page.side.pow(2) as usize);
                prop_assert_eq!(page.blend_maps.len() + 1, page.layers.len());
                prop_assert!(page.cell_size() > 0.0 && page.heights.iter().all(|height| !height.is_infinite()));
            }
        }
    }
}

fn put(folder: &Path, slot: I16Vec2, page: &OgrePage) {
    write_ogre_page(&folder.join(ogre_page_name("land", slot)), page).unwrap();
}

#[test]
fn a_group_is_laid_out_by_its_slots() {
    let folder = tempfile::tempdir().unwrap();
    for (x, y) in [(-1, 2), (1, 2), (0, 1)] {
        let mut page = bare(5);
        page.alignment = Alignment::Yz;
        page.position = dvec3(7.0, 64.0 * f64::from(y), -64.0 * f64::from(x));
        put(folder.path(), i16vec2(x, y), &page);
    }
    for name in ["land_00000001.json", "._land_00000005.dat", "grass.png"] {
        std::fs::write(folder.path().join(name), "x").unwrap();
    }
    let group = read_ogre_group(folder.path()).unwrap();
    assert_eq!((group.side, group.world_size, group.size), (5, 64.0, uvec2(3, 2)));
    assert_eq!(group.position, dvec3(7.0, 96.0, 0.0));
    let places: Vec<UVec2> = group.pages.iter().map(|page| page.place).collect();
    assert_eq!(places, [uvec2(0, 0), uvec2(2, 0), uvec2(1, 1)]);
    assert!(group.pages[0].path.ends_with("land_ffff0002.dat"));

    let mut astray = read_ogre_page(&group.pages[0].path).unwrap();
    astray.position = DVec3::ONE;
    put(folder.path(), i16vec2(-1, 2), &astray);
    assert_eq!(read_ogre_group(folder.path()).unwrap().position, dvec3(0.0, 96.0, 0.0));
}

#[test]
fn a_page_that_does_not_fit_its_group_is_named() {
    let (mut wide, mut wall) = (bare(5), bare(5));
    (wide.world_size, wall.alignment) = (65.0, Alignment::Xy);
    for (name, bytes, word) in [
        ("land_00010000.dat", written(&bare(9)).unwrap(), "side"),
        ("land_00010000.dat", written(&wide).unwrap(), "world size"),
        ("land_00010000.dat", written(&wall).unwrap(), "alignment"),
        ("land_00010000.dat", Vec::new(), "empty"),
        ("sea_00010000.dat", written(&bare(5)).unwrap(), "prefix"),
        ("land_00000000.old", written(&bare(5)).unwrap(), "slot"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        assert!(read_ogre_group(folder.path()).is_err());
        put(folder.path(), I16Vec2::ZERO, &bare(5));
        std::fs::write(folder.path().join(name), bytes).unwrap();
        let message = read_ogre_group(folder.path()).unwrap_err().to_string();
        assert!(message.contains(name) && message.contains(word), "{message}");
    }
}
