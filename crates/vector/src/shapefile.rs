//! A `.shp` and the files beside it, after Esri's technical description of 1998.

use std::ops::Range;

use encoding_rs::UTF_8;
use glam::DVec2;

use crate::oddities::Oddities;
use crate::{Error, Feature, Layer, System, dbase};

const HEADER_BYTES: usize = 100;
/// Its number and its length.
const RECORD_HEADER_BYTES: usize = 8;
/// In a record: the kind of shape, and then a bounding box.
const COUNTS_AT: usize = 36;
const MULTIPATCH: usize = 31;

/// Gives the file with the same stem and another ending, if there is one.
pub type Beside<'a> = &'a mut dyn FnMut(&str) -> Result<Option<Vec<u8>>, Error>;

pub fn read(bytes: &[u8], beside: Beside<'_>, oddities: &mut Oddities) -> Result<Layer, Error> {
    let cut_short = || Error::damaged("a record of the .shp runs past its end");
    let length = length_at(bytes, 24).filter(|length| *length >= HEADER_BYTES);
    let bytes = length.and_then(|length| bytes.get(..length)).ok_or_else(cut_short)?;
    let indexed = beside("shx")?.and_then(|index| records_by_index(bytes, &index));
    let records = indexed.or_else(|| records_in_turn(bytes)).ok_or_else(cut_short)?;
    let mut features = Vec::new();
    for record in records {
        let shape = shape(record);
        if shape.is_none() {
            oddities.skip_feature("a shape's counts do not fit its record");
        }
        features.push(shape.unwrap_or_default());
    }
    if let Some(table) = beside("dbf")? {
        let code_page = beside("cpg")?.map(|name| UTF_8.decode(&name).0.into_owned());
        dbase::describe(&mut features, &table, code_page.as_deref(), oddities)?;
    }
    let definition = beside("prj")?.map(|text| UTF_8.decode(&text).0.trim().to_owned());
    let system = definition.filter(|text| !text.is_empty()).map_or(System::Unstated, System::Named);
    Ok(Layer::unnamed(system, features))
}

/// In bytes. The format counts lengths and offsets in words of 16 bits, the higher byte first.
fn length_at(bytes: &[u8], at: usize) -> Option<usize> {
    Some(2 * u32::from_be_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
}

fn record_at(bytes: &[u8], start: usize) -> Option<&[u8]> {
    bytes.get(start + RECORD_HEADER_BYTES..)?.get(..length_at(bytes, start + 4)?)
}

/// A file that was edited in place still holds its old shapes, and only its index tells which count.
/// `None` if the index is not of this file.
fn records_by_index<'a>(bytes: &'a [u8], index: &[u8]) -> Option<Vec<&'a [u8]>> {
    let entries = index.get(HEADER_BYTES..)?.chunks_exact(8);
    let record = |entry: &[u8]| {
        let record = record_at(bytes, length_at(entry, 0)?)?;
        (record.len() == length_at(entry, 4)?).then_some(record)
    };
    let records: Vec<&[u8]> = entries.map(record).collect::<Option<_>>()?;
    let total: usize = records.iter().map(|record| record.len()).sum();
    (total <= bytes.len()).then_some(records)
}

fn records_in_turn(bytes: &[u8]) -> Option<Vec<&[u8]>> {
    let mut records = Vec::new();
    let mut start = HEADER_BYTES;
    while start < bytes.len() {
        let record = record_at(bytes, start)?;
        start += RECORD_HEADER_BYTES + record.len();
        records.push(record);
    }
    Some(records)
}

fn count_at(record: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*record.get(at..)?.first_chunk()?) as usize)
}

fn points_at(record: &[u8], at: usize, count: usize) -> Option<Vec<DVec2>> {
    let numbers = record.get(at..)?.get(..16 * count)?.as_chunks::<8>().0;
    let point = |pair: &[[u8; 8]; 2]| DVec2::from(pair.map(f64::from_le_bytes));
    Some(numbers.as_chunks().0.iter().map(point).collect())
}

/// Kinds that have heights or measures keep them after the points, where they are not read.
fn shape(record: &[u8]) -> Option<Feature> {
    let mut feature = Feature::default();
    match count_at(record, 0)? {
        0 => {}
        1 | 11 | 21 => feature.add_point(points_at(record, 4, 1)?[0]),
        8 | 18 | 28 => {
            let points = points_at(record, COUNTS_AT + 4, count_at(record, COUNTS_AT)?)?;
            points.into_iter().for_each(|point| feature.add_point(point));
        }
        3 | 13 | 23 => parts(record)?.into_iter().for_each(|line| feature.add_line(line)),
        // Outlines and holes come in any order, so they are kept together.
        5 | 15 | 25 => feature.add_area(parts(record)?),
        MULTIPATCH => add_patches(&mut feature, record)?,
        _ => return None,
    }
    Some(feature)
}

fn parts(record: &[u8]) -> Option<Vec<Vec<DVec2>>> {
    let part_count = count_at(record, COUNTS_AT)?;
    let point_count = count_at(record, COUNTS_AT + 4)?;
    // A multipatch lists each part's kind after their starts.
    let lists = if count_at(record, 0)? == MULTIPATCH { 2 } else { 1 };
    let points = points_at(record, COUNTS_AT + 8 + 4 * lists * part_count, point_count)?;
    let start = |part: usize| {
        if part < part_count {
            count_at(record, COUNTS_AT + 8 + 4 * part)
        } else {
            Some(point_count)
        }
    };
    let span = |part: usize| -> Option<Range<usize>> { Some(start(part)?..start(part + 1)?) };
    (0..part_count).map(|part| Some(points.get(span(part)?)?.to_vec())).collect()
}

/// The faces of a solid, as they are seen from above.
fn add_patches(feature: &mut Feature, record: &[u8]) -> Option<()> {
    const STRIP: usize = 0;
    const FAN: usize = 1;
    const OUTER_RING: usize = 2;
    const FIRST_RING: usize = 4;
    let parts = parts(record)?;
    let kinds_at = COUNTS_AT + 8 + 4 * parts.len();
    let mut faces: Vec<Vec<Vec<DVec2>>> = Vec::new();
    for (index, points) in parts.into_iter().enumerate() {
        match (count_at(record, kinds_at + 4 * index)?, faces.last_mut()) {
            (STRIP, _) => faces.extend(points.windows(3).map(|corners| vec![corners.to_vec()])),
            (FAN, _) => {
                let sides = points.windows(2).skip(1);
                faces.extend(sides.map(|side| vec![vec![points[0], side[0], side[1]]]));
            }
            (OUTER_RING | FIRST_RING, _) | (_, None) => faces.push(vec![points]),
            (_, Some(face)) => face.push(points),
        }
    }
    faces.into_iter().for_each(|rings| feature.add_area(rings));
    Some(())
}
