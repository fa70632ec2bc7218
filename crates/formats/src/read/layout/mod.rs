//! Lays out many files as one grid: Ogre pages by their slots, map tiles by their coordinates, and
//! other tiles by their names.

mod by_coordinates;
mod by_names;
mod sheet;

use glam::UVec2;

use super::entry::Entry;
use super::formats::ogre_page::centred;
use super::mosaic::Tile;
use super::options::ReadOptions;
use crate::geo::Crs;
use crate::{Error, Georeference, OgreGroup, Problem, Raster, limits};
use sheet::{Layout, Sheet};

pub(super) fn pages(group: OgreGroup) -> Result<(Raster, Vec<Tile>), Problem> {
    let cells = group.side - 1;
    let samples = group.size.as_u64vec2() * u64::from(cells) + 1;
    let size = limits::stream_size(samples.x, samples.y)?;
    let to_map = centred(size, group.world_size / f64::from(cells));
    let placement =
        tarnfall_terrain::Placement { position: group.position, alignment: group.alignment };
    let header = Raster {
        metres_per_unit: Some(1.0),
        georeference: Some(Georeference { to_map, crs: Crs::unstated() }),
        placement: Some(placement),
        ..Raster::new(size, Vec::new())
    };
    let tile = |page: &crate::OgreSlot| {
        Tile::exact(Entry::on_disk(&page.path), UVec2::splat(group.side), page.place * cells)
    };
    Ok(counted(header, group.pages.iter().map(tile).collect()))
}

/// `None` if no file stores any sample.
pub(super) fn tiles(
    files: &[Entry],
    options: &ReadOptions,
) -> Result<Option<(Raster, Vec<Tile>)>, Error> {
    let sheets = files.iter().map(|file| Sheet::read(file, options));
    let sheets = sheets.filter_map(Result::transpose).collect::<Result<Vec<_>, _>>()?;
    let Some(first) = sheets.first() else { return Ok(None) };
    // Programs that tile by name may give every tile the same coordinates.
    let is_elsewhere = |it: &Sheet| it.header.georeference != first.header.georeference;
    let Layout { mut header, tiles, sheets } = match by_names::slots(&sheets) {
        Some(slots) if !sheets.iter().any(is_elsewhere) => by_names::lay(sheets, &slots, options)?,
        _ => by_coordinates::lay(sheets, options)?,
    };
    let unit = |it: &Sheet| it.header.metres_per_unit.unwrap_or(1.0);
    if let Some(odd) =
        sheets.iter().find(|sheet| (unit(sheet) / unit(&sheets[0]) - 1.0).abs() > 1e-5)
    {
        return Err(odd.clash("its unit of height differs from that of", &sheets[0]));
    }
    header.metres_per_unit = sheets.iter().find_map(|sheet| sheet.header.metres_per_unit);
    header.nodata = sheets.iter().find_map(|sheet| sheet.header.nodata);
    header.notes.extend(sheets.into_iter().flat_map(|sheet| sheet.header.notes));
    header.notes.sort();
    header.notes.dedup();
    Ok(Some(counted(header, tiles)))
}

fn counted(mut header: Raster, tiles: Vec<Tile>) -> (Raster, Vec<Tile>) {
    let covered: usize = tiles.iter().map(|tile| tile.reach.len()).sum();
    let has_gaps = (covered as u64) < header.size().as_u64vec2().element_product();
    let gaps = if has_gaps { "; what they do not cover is no-data" } else { "" };
    if tiles.len() > 1 {
        header.notes.push(format!("reading {} files as one terrain{gaps}", tiles.len()));
    }
    (header, tiles)
}
