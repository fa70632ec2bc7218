//! Writes a version 2 page: little-endian, with 32-bit floats.

use std::io::{self, Write};
use std::path::Path;

use flate2::write::ZlibEncoder;
use rayon::prelude::*;

use super::chunk::{self, Header, Id};
use super::lod::Levels;
use super::page::DERIVED_MAPS;
use super::{OgreElement, OgreMap, OgreMeaning, OgrePage, OgreSampler};
use crate::write::write_encoded;
use crate::{Error, Problem};

/// Ogre's batches have 16-bit indices.
const MAX_BATCH: u32 = 129;
/// Ogre divides by zero on a page of one cell.
pub(super) const MIN_SIDE: u32 = 3;
/// The largest page that can be read back, and the largest texture on most devices.
pub(super) const MAX_SIDE: u32 = 16_385;
/// Ogre's own, for a page that has no blend maps yet.
const USUAL_BLEND_SIDE: u32 = 1024;
/// Four bytes, red first.
const RGBA: u8 = 13;

/// Writes a page that Ogre 1.9 and later load, working out its deltas and quadtree errors.
///
/// It fails if the page breaks a rule that its fields state, or if a height is not finite.
pub fn write_ogre_page(path: &Path, page: &OgrePage) -> Result<(), Error> {
    if let Some(fault) = page.fault().or_else(|| fault_in_contents(page)) {
        return Err(
            Problem::Unsupported(format!("it cannot be an Ogre page: {fault}")).in_file(path)
        );
    }
    write_encoded(path, |file| {
        let levels = Levels::of(page);
        let (surface, heights) = rayon::join(
            || deflated(|bytes| write_surface(bytes, page, levels)),
            || {
                Vec::from_par_iter(
                    (0..levels.count).into_par_iter().rev().map(|it| level(page, it)),
                )
            },
        );
        let parts = [general(page)].into_iter().chain(heights).chain([surface]);
        let parts = parts.collect::<io::Result<Vec<_>>>()?;
        file.write_all(&chunk(chunk::STREAM, &[0])?)?;
        file.write_all(&header(chunk::TERRAIN, 2, parts.iter().map(Vec::len).sum())?)?;
        parts.iter().try_for_each(|part| file.write_all(part))
    })
}

fn fault_in_contents(page: &OgrePage) -> Option<String> {
    let fits = |map: &OgreMap, pixel_bytes: u64| {
        (1..=MAX_SIDE).contains(&map.side)
            && map.bytes.len() as u64 == u64::from(map.side).pow(2) * pixel_bytes
    };
    let (samplers, blends) = (declaration(page).0.len(), &page.blend_maps);
    let mut derived = page.derived_maps().into_iter().zip(DERIVED_MAPS);
    let rules = [
        ((MIN_SIDE..=MAX_SIDE).contains(&page.side), "its side is not from 3 to 16385"),
        (page.max_batch <= page.side.min(MAX_BATCH), "its batches are over its side or 129"),
        (page.heights.len() as u64 == u64::from(page.side).pow(2), "its heights do not fill it"),
        (
            page.heights.iter().all(|height| height.is_finite()),
            "it has no-data; give --nodata fill",
        ),
        (
            samplers.max(page.elements.len()).max(page.layers.len()) <= u8::MAX.into(),
            "it has over 255 layers, samplers or elements",
        ),
        (
            page.elements.iter().all(|element| usize::from(element.sampler) < samplers)
                && page.layers.iter().all(|layer| layer.textures.len() <= samplers),
            "an element or a texture has no sampler",
        ),
        (
            blends.len() == page.layers.len().saturating_sub(1)
                && blends.iter().all(|map| fits(map, 1) && map.side == blends[0].side),
            "each layer after the first needs a full blend map, all of one side",
        ),
        (
            derived.all(|(map, kind)| map.as_ref().is_none_or(|map| fits(map, kind.1)))
                && page.normal_map.as_ref().is_none_or(|map| map.side == page.side),
            "a derived map is not of the right size",
        ),
    ];
    rules.into_iter().find(|rule| !rule.0).map(|rule| rule.1.into())
}

fn header(id: Id, version: u16, length: usize) -> io::Result<Vec<u8>> {
    let length = length.try_into().map_err(|_| io::Error::other("a page is limited to 4 GiB"))?;
    Ok(Header { id, version, length }.to_bytes())
}

fn chunk(id: Id, body: &[u8]) -> io::Result<Vec<u8>> {
    Ok([&header(id, 1, body.len())?, body].concat())
}

/// A count of one byte, and a chunk for each body.
fn chunks(id: Id, bodies: impl ExactSizeIterator<Item = Vec<u8>>) -> io::Result<Vec<u8>> {
    let count = vec![bodies.len() as u8];
    bodies.map(|body| chunk(id, &body)).try_fold(count, |all, next| Ok([all, next?].concat()))
}

fn deflated(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<Vec<u8>> {
    let mut bytes = io::BufWriter::new(ZlibEncoder::new(Vec::new(), flate2::Compression::new(4)));
    write(&mut bytes)?;
    bytes.into_inner()?.finish()
}

fn short(number: u32) -> Vec<u8> {
    (number as u16).to_le_bytes().into()
}

fn real(number: f64) -> Vec<u8> {
    (number as f32).to_le_bytes().into()
}

fn string(text: &str) -> Vec<u8> {
    [&(text.len() as u32).to_le_bytes(), text.as_bytes()].concat()
}

fn general(page: &OgrePage) -> io::Result<Vec<u8>> {
    let fields = [
        vec![page.alignment as u8],
        short(page.side),
        real(page.world_size),
        short(page.max_batch),
        short(page.min_batch),
        page.position.to_array().map(real).concat(),
    ];
    chunk(chunk::GENERAL, &fields.concat())
}

fn level(page: &OgrePage, level: u32) -> io::Result<Vec<u8>> {
    let levels = Levels::of(page);
    let heights = levels.added(level).map(|index| page.heights[index]);
    let mut reals = heights.chain(levels.deltas(&page.heights, level));
    chunk(
        chunk::LEVEL,
        &deflated(|bytes| reals.try_for_each(|it| bytes.write_all(&it.to_le_bytes())))?,
    )
}

/// The page's samplers and elements, or else those of Ogre's standard material.
fn declaration(page: &OgrePage) -> (Vec<OgreSampler>, Vec<OgreElement>) {
    use OgreMeaning::*;
    if !page.samplers.is_empty() {
        return (page.samplers.clone(), page.elements.clone());
    }
    let sampler = |alias: &str| OgreSampler { alias: alias.into(), pixel_format: RGBA };
    let element = |(meaning, sampler, first_channel, channels)| OgreElement {
        meaning,
        sampler,
        first_channel,
        channels,
    };
    let elements = [(Albedo, 0, 0, 3), (Specular, 0, 3, 1), (Normal, 1, 0, 3), (Height, 1, 3, 1)];
    (["albedo_specular", "normal_height"].map(sampler).into(), elements.map(element).into())
}

fn write_surface(bytes: &mut dyn Write, page: &OgrePage, levels: Levels) -> io::Result<()> {
    let (samplers, elements) = declaration(page);
    let sampler = |it: &OgreSampler| [string(&it.alias), vec![it.pixel_format]].concat();
    let element =
        |it: &OgreElement| vec![it.sampler, it.meaning as u8, it.first_channel, it.channels];
    let declared = [
        chunks(chunk::SAMPLER, samplers.iter().map(sampler))?,
        chunks(chunk::ELEMENT, elements.iter().map(element))?,
    ];
    bytes.write_all(&chunk(chunk::DECLARATION, &declared.concat())?)?;
    let layers = page.layers.iter().map(|layer| {
        let name = |index| string(layer.textures.get(index).map_or("", String::as_str));
        real(layer.world_size).into_iter().chain((0..samplers.len()).flat_map(name)).collect()
    });
    bytes.write_all(&chunks(chunk::LAYER, layers)?)?;

    let side = page.blend_maps.first().map_or(USUAL_BLEND_SIDE.min(page.side - 1), |map| map.side);
    bytes.write_all(&short(side))?;
    for image in 0..page.blend_maps.len().div_ceil(4).max(1) {
        let mut pixels = vec![[0; 4]; side.pow(2) as usize];
        for (channel, map) in page.blend_maps.iter().skip(4 * image).take(4).enumerate() {
            pixels.iter_mut().zip(&map.bytes).for_each(|(pixel, weight)| pixel[channel] = *weight);
        }
        bytes.write_all(pixels.as_flattened())?;
    }
    for (map, (name, _)) in page.derived_maps().into_iter().zip(DERIVED_MAPS) {
        let Some(map) = map else { continue };
        let body = [&string(name)[..], &short(map.side), &map.bytes].concat();
        bytes.write_all(&chunk(chunk::DERIVED_MAP, &body)?)?;
    }
    levels.errors(&page.heights).iter().try_for_each(|error| bytes.write_all(&error.to_le_bytes()))
}
