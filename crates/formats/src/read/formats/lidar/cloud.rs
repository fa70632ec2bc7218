//! One LAS or LAZ file, whose points can be read a run at a time, from any thread.

use std::io::{BufReader, Seek, SeekFrom};
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use glam::{DVec2, DVec3};
use las::point::Format;
use las::raw;
use laz::laszip::{ChunkTable, ChunkTableEntry};
use laz::{DecompressionSelection, LazVlr};

use crate::Problem;
use crate::geo::{Crs, Directory, GeoKeys};
use crate::read::entry::Entry;
use crate::read::source::Source;
use crate::read::store::Store;

/// Points in a run of a plain file.
const RUN_POINTS: u64 = 1 << 16;
/// A chunk of a LAZ is unpacked whole. The usual one has 50,000 points.
const MOST_RUN_BYTES: u64 = 256 << 20;
/// No record that is read is longer. Waveforms are, and are skipped.
const MOST_RECORD_BYTES: u64 = 1 << 20;
/// Of the ASPRS: ground, model key points, water, road surface, and ground beside a break line.
const GROUND: [u8; 5] = [2, 8, 9, 11, 20];
const NOISE: [u8; 2] = [7, 18];

pub(super) struct Cloud {
    pub entry: Entry,
    pub crs: Crs,
    pub bounds: Bounds,
    store: Option<Store>,
    scale: DVec3,
    offset: DVec3,
    format: Format,
    record_bytes: usize,
    compression: Option<LazVlr>,
    runs: Vec<Run>,
}

struct Run {
    bytes: Range<u64>,
    points: u64,
}

#[derive(Clone, Copy)]
pub(super) struct Point {
    /// East, north and up, in the file's units.
    pub position: DVec3,
    pub is_ground: bool,
    pub is_noise: bool,
}

/// A box on the map. The default one is empty.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub min: DVec2,
    pub max: DVec2,
}

impl Default for Bounds {
    fn default() -> Self {
        Self { min: DVec2::INFINITY, max: DVec2::NEG_INFINITY }
    }
}

impl Bounds {
    pub fn at(place: DVec2) -> Self {
        Self { min: place, max: place }
    }

    pub fn joined(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn holds(self, other: Self, slack: DVec2) -> bool {
        (self.min - slack).cmple(other.min).all() && other.max.cmple(self.max + slack).all()
    }

    pub fn area(self) -> f64 {
        (self.max - self.min).max(DVec2::ZERO).element_product()
    }

    pub fn centre(self) -> DVec2 {
        self.min.midpoint(self.max)
    }
}

impl Cloud {
    pub fn open(entry: &Entry) -> Result<Self, Problem> {
        let store = Source::open(entry)?.store;
        let header =
            raw::Header::read_from(BufReader::new(store.at(0))).map_err(Problem::damaged)?;
        let format = Format::new(header.point_data_record_format).map_err(Problem::damaged)?;
        let records = records(&store, &header)?;
        let scale = DVec3::new(header.x_scale_factor, header.y_scale_factor, header.z_scale_factor);
        let offset = DVec3::new(header.x_offset, header.y_offset, header.z_offset);
        if header.point_data_record_length < format.len() || !(scale * offset / scale).is_finite() {
            return Err(Problem::damaged("its header describes impossible points"));
        }
        let laszip = || {
            let record = find(&records, LazVlr::USER_ID, LazVlr::RECORD_ID);
            LazVlr::from_buffer(record).map_err(Problem::damaged)
        };
        let compression = format.is_compressed.then(laszip).transpose()?;
        let runs = match &compression {
            Some(laszip) => chunks(&store, &header, laszip)?,
            None => plain_runs(&header, store.length())?,
        };
        Ok(Self {
            entry: entry.clone(),
            crs: coordinate_system(&records),
            bounds: Bounds {
                min: DVec2::new(header.min_x, header.min_y),
                max: DVec2::new(header.max_x, header.max_y),
            },
            // A folder may have more files than can be open at once.
            store: store.is_packed().then_some(store),
            record_bytes: header.point_data_record_length.into(),
            scale,
            offset,
            format,
            compression,
            runs,
        })
    }

    pub fn point_count(&self) -> u64 {
        self.runs.iter().map(|run| run.points).sum()
    }

    pub fn run_count(&self) -> usize {
        self.runs.len()
    }

    /// The step between the places that it can store.
    pub fn precision(&self) -> DVec2 {
        self.scale.truncate().abs()
    }

    /// `bytes` is room to read into. Fresh memory for each run would cost more than its points do.
    pub fn points<'a>(
        &'a self,
        run: usize,
        bytes: &'a mut Vec<u8>,
    ) -> Result<impl Iterator<Item = Point> + 'a, Problem> {
        let run = &self.runs[run];
        let store = self.store.clone().map_or_else(|| self.entry.store(), Ok)?;
        bytes.resize((run.bytes.end - run.bytes.start) as usize, 0);
        store.fill(run.bytes.start, bytes)?;
        if let Some(laszip) = &self.compression {
            *bytes = unpacked(bytes, run.points, laszip)?;
        }
        Ok(bytes.chunks_exact(self.record_bytes).map(|record| self.point(record)))
    }

    fn point(&self, record: &[u8]) -> Point {
        let words = record.as_chunks().0;
        let stored = DVec3::from([0, 1, 2].map(|axis| f64::from(i32::from_le_bytes(words[axis]))));
        let (class, is_withheld) = match self.format.is_extended {
            true => (record[16], record[15] & 0b100 != 0),
            false => (record[15] & 0b1_1111, record[15] & 0b1000_0000 != 0),
        };
        Point {
            position: stored * self.scale + self.offset,
            is_ground: GROUND.contains(&class),
            is_noise: is_withheld || NOISE.contains(&class),
        }
    }
}

/// The newer formats keep each field apart, so those that a grid has no use for are skipped.
fn unpacked(chunk: &[u8], point_count: u64, laszip: &LazVlr) -> Result<Vec<u8>, Problem> {
    let mut records = vec![0; (point_count * laszip.items_size()) as usize];
    let table = [ChunkTableEntry { point_count, byte_count: chunk.len() as u64 }];
    let fields = DecompressionSelection::xy_returns_channel()
        .decompress_z()
        .decompress_classification()
        .decompress_flags();
    let unpack = || laz::par_decompress_selective(chunk, &mut records, laszip, &table, fields);
    // The crate trusts what it decodes as indices.
    let outcome = catch_unwind(AssertUnwindSafe(unpack));
    outcome
        .map_err(|_| Problem::damaged("its points cannot be unpacked"))?
        .map_err(Problem::damaged)?;
    Ok(records)
}

fn stated_count(header: &raw::Header) -> u64 {
    let large = header.large_file.map_or(0, |large| large.number_of_point_records);
    if large > 0 { large } else { header.number_of_point_records.into() }
}

fn plain_runs(header: &raw::Header, length: u64) -> Result<Vec<Run>, Problem> {
    let (count, start) = (stated_count(header), u64::from(header.offset_to_point_data));
    let record = u64::from(header.point_data_record_length);
    if count.saturating_mul(record) > length.saturating_sub(start) {
        return Err(Problem::damaged(format!("it has no room for its {count} points")));
    }
    let run = |first: u64| {
        let points = RUN_POINTS.min(count - first);
        Run { bytes: start + first * record..start + (first + points) * record, points }
    };
    Ok((0..count).step_by(RUN_POINTS as usize).map(run).collect())
}

fn chunks(store: &Store, header: &raw::Header, laszip: &LazVlr) -> Result<Vec<Run>, Problem> {
    let no_table = || Problem::damaged("the table of its chunks is missing or wrong");
    let mut left = stated_count(header);
    if left == 0 {
        return Ok(Vec::new());
    }
    let first = u64::from(header.offset_to_point_data);
    // A writer that could not seek puts the table's place at the end.
    let table_at = [first, store.length().saturating_sub(8)]
        .into_iter()
        .filter_map(|place| word(store, place))
        .find(|table_at| (first + 8..store.length()).contains(table_at));
    // The crate takes memory for as many chunks as the table claims.
    let claimed = table_at.and_then(|place| word(store, place)).ok_or_else(no_table)? >> 32;
    let record = laszip.items_size();
    if claimed > store.length() / 16 || record != u64::from(header.point_data_record_length) {
        return Err(no_table());
    }
    let table = ChunkTable::read_from(BufReader::new(store.at(first)), laszip);
    let mut start = first + 8;
    let mut runs = Vec::new();
    for chunk in &table.map_err(|_| no_table())? {
        let points = chunk.point_count.min(left);
        let end = start.saturating_add(chunk.byte_count);
        if end > store.length() || points.saturating_mul(record) > MOST_RUN_BYTES {
            return Err(no_table());
        }
        runs.extend((points > 0).then_some(Run { bytes: start..end, points }));
        start = end;
        left -= points;
    }
    if left == 0 { Ok(runs) } else { Err(no_table()) }
}

fn word(store: &Store, offset: u64) -> Option<u64> {
    let mut bytes = [0; 8];
    store.fill(offset, &mut bytes).ok().map(|()| u64::from_le_bytes(bytes))
}

/// Those before the points and those after. The crate's own header keeps only the first of the latter.
fn records(store: &Store, header: &raw::Header) -> Result<Vec<raw::Vlr>, Problem> {
    /// Of an extended record: where its length is, and where its data begin.
    const LENGTH_AT: u64 = 20;
    const DATA_AT: u64 = 60;
    let mut reader = BufReader::new(store.at(header.header_size.into()));
    let mut records = Vec::new();
    for _ in 0..header.number_of_variable_length_records {
        records.push(raw::Vlr::read_from(&mut reader, false).map_err(Problem::damaged)?);
    }
    let Some(extended) = header.evlr else { return Ok(records) };
    let mut start = extended.start_of_first_evlr;
    for _ in 0..extended.number_of_evlrs {
        let length = word(store, start.saturating_add(LENGTH_AT));
        let length = length.ok_or_else(|| Problem::damaged("its last records are missing"))?;
        if length <= MOST_RECORD_BYTES {
            reader.seek(SeekFrom::Start(start))?;
            records.push(raw::Vlr::read_from(&mut reader, true).map_err(Problem::damaged)?);
        }
        start = (start + DATA_AT).saturating_add(length);
    }
    Ok(records)
}

/// The data of a record, or nothing.
fn find<'a>(records: &'a [raw::Vlr], user: &str, id: u16) -> &'a [u8] {
    let is_it =
        |record: &&raw::Vlr| record.record_id == id && record.user_id.starts_with(user.as_bytes());
    records.iter().find(is_it).map_or(&[], |record| &record.data)
}

/// From well-known text, or else from GeoTIFF's keys.
fn coordinate_system(records: &[raw::Vlr]) -> Crs {
    let data = |id: u16| find(records, "LASF_Projection", id);
    Crs::of_text(&String::from_utf8_lossy(data(2112))).unwrap_or_else(|| {
        let words =
            Vec::from_iter(data(34_735).as_chunks().0.iter().copied().map(u16::from_le_bytes));
        Crs::of_keys(GeoKeys::of(&Directory {
            entries: words.as_chunks().0.iter().skip(1).copied().collect(),
            doubles: data(34_736).as_chunks().0.iter().copied().map(f64::from_le_bytes).collect(),
            text: data(34_737).into(),
        }))
    })
}
