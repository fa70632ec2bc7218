//! From a height file's samples to metres: what the user states, then the file, then a guess.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{DVec2, UVec2};
use rayon::prelude::*;
use tarnfall_formats::{
    Georeference, HeightSource, HeightStream, Problem, Raster, SparseRaster, read_heights,
};
use tarnfall_terrain::{Grid, Heightfield, Map, Surface, Terrain, TileLayout};

use super::facts::SourceInfo;
use super::relief::{Probes, scale_for_relief};
use super::work::BuildContext;
use crate::blueprint::Blueprint;
use crate::error::{Result, Within};
use crate::memory;
use crate::origin::Held;
use crate::report::Stage;
use crate::schema::rounded;
use crate::terrain_keys::{HeightUnit, NoData};

/// Ground that needs stretching by more than this to show any relief gets a hint.
const FLAT_EXAGGERATION: f64 = 10.0;

/// Metres from the deepest trench to the highest peak.
const MOST_RELIEF: f64 = 20_000.0;

/// What a file says of itself.
struct Header {
    size: UVec2,
    cell: Option<DVec2>,
    /// From the least stored value to the greatest.
    range: f32,
    metres_per_unit: Option<f64>,
    georeference: Option<Georeference>,
    nodata: Option<f64>,
    is_ogre: bool,
}

impl Header {
    fn of(work: BuildContext<'_>, raster: &Raster, range: f32) -> Self {
        Self {
            range,
            size: UVec2::new(raster.columns, raster.rows),
            cell: work.keys().scale.cell().or(raster.cell_size()),
            metres_per_unit: raster.metres_per_unit,
            georeference: raster.georeference.clone(),
            nodata: raster.nodata,
            is_ogre: raster.placement.is_some(),
        }
    }
}

/// A file's heights in metres, a band of rows at a time.
pub struct Streamed {
    pub grid: Grid,
    pub facts: SourceInfo,
    stream: HeightStream,
    offset: f64,
}

/// The file of `work`, if no key for reading it needs all of its heights at once.
pub fn readable_in_parts(work: BuildContext<'_>) -> Option<PathBuf> {
    let keys = work.keys();
    let is_file = keys.ground.size.is_none() && !keys.ground.endless;
    let needs_all = keys.reading.smooth_terraces || work.nodata == NoData::Fill;
    work.blueprint
        .source()
        .filter(|_| is_file && !needs_all && work.blueprint.origin.held.is_none())
}

pub fn read(work: BuildContext<'_>, path: &Path) -> Result<Raster> {
    match &work.blueprint.origin.held {
        Some(held) => Ok(Raster::clone(&held.raster)),
        None => Stage::Reading.run(work.reporter, |done| {
            memory::read_within(work.read_options()?, |it| read_heights(path, it, done))
        }),
    }
}

/// A file's samples, with or without the gaps between its tiles.
pub enum Samples {
    Whole(Raster),
    Sparse(SparseRaster),
}

impl Samples {
    pub fn read(work: BuildContext<'_>, path: &Path) -> Result<Self> {
        Stage::Reading.run(work.reporter, |done| {
            memory::read_within(work.read_options()?, |options| {
                let source = HeightSource::open(path, options, done)?;
                match is_sparse(work, &source) {
                    true => source.read_pieces().map(Self::Sparse),
                    false => source.read(done).map(Self::Whole),
                }
            })
        })
    }
}

fn is_sparse(work: BuildContext<'_>, source: &HeightSource) -> bool {
    source.is_sparse() && !work.keys().reading.flip_rows
}

/// The terrain of tiles that lie far apart.
pub fn pieced(
    work: BuildContext<'_>,
    path: &Path,
    sparse: SparseRaster,
) -> Result<(Terrain, SourceInfo)> {
    let SparseRaster { span, pieces, .. } = sparse;
    span.notes.iter().for_each(|text| note(work, path, text));
    let range = range_of(&Vec::from_iter(pieces.iter().flat_map(|piece| ends_of(piece.texels()))));
    let header = Header::of(work, &span, range);
    let cell = header.cell.unwrap_or(DVec2::ONE);
    let relief = || {
        let largest = pieces.iter().max_by_key(|piece| piece.texels().len());
        let field = largest.and_then(|largest| {
            let grid = Grid::new(largest.window().size.x, largest.window().size.y, cell).ok()?;
            Heightfield::new(grid, largest.texels().to_vec()).ok()
        });
        Ok(field.map_or(1.0, |field| scale_for_relief(&field, range)))
    };
    let (grid, facts) = settle(work, path, header, relief)?;
    let (scale, offset) = (facts.height_scale, work.keys().scale.height_offset.0);
    let in_metres = |it: Map<f32>| it.mapped(|stored| (f64::from(stored) * scale + offset) as f32);
    let pieces = Vec::from_iter(pieces.into_iter().map(in_metres));
    let layout = TileLayout { grid, batches: facts.batch_sizes(&work.keys().ground)? };
    let cache = work.blueprint.origin.options.tile_cache() / 2;
    Ok((Terrain::of_pieces(layout, &pieces, cache).within("terrain")?, facts))
}

pub fn in_metres(
    work: BuildContext<'_>,
    path: &Path,
    mut raster: Raster,
) -> Result<(Heightfield, SourceInfo)> {
    let keys = work.keys();
    raster.notes.iter().for_each(|text| note(work, path, text));
    if keys.reading.flip_rows {
        raster.flip_rows();
    }
    let range = range_of(&raster.values);
    let header = Header::of(work, &raster, range);
    let grid = Grid::new(raster.columns, raster.rows, header.cell.unwrap_or(DVec2::ONE));
    let mut field =
        Heightfield::new(grid.map_err(|error| Problem::from(error).in_file(path))?, raster.values)?;
    if keys.reading.smooth_terraces {
        field.smooth_terraces()?;
    }
    let (grid, facts) = settle(work, path, header, || Ok(scale_for_relief(&field, range)))?;
    if grid != field.grid() {
        field = Heightfield::new(grid, field.into_heights())?;
    }
    let (scale, offset) = (facts.height_scale, keys.scale.height_offset.0);
    if scale != 1.0 || offset != 0.0 {
        field.reshape(|_, stored| stored * scale + offset);
    }
    Ok((field, facts))
}

/// What opening a file that may be large gives.
pub enum Opened {
    Streamed(Box<Streamed>),
    /// It was small, and this blueprint holds it.
    Held(Box<Blueprint>),
    /// Its tiles lie far apart, so streaming would go through little but gaps.
    Sparse,
}

impl Streamed {
    /// A file of at most `most_held` samples is read whole.
    pub fn open(work: BuildContext<'_>, path: &Path, most_held: usize) -> Result<Opened> {
        let keys = work.keys();
        let options = work.read_options()?;
        let source = Stage::Reading.run(work.reporter, |done| {
            memory::read_within(options, |it| HeightSource::open(path, it, done))
        })?;
        if is_sparse(work, &source) {
            return Ok(Opened::Sparse);
        }
        if source.sample_count() <= most_held {
            let raster = memory::read_within(options, |_| source.read(&|_| {}))?.into();
            let mut blueprint = work.blueprint.clone();
            Arc::make_mut(&mut blueprint.origin).held = Some(Held { raster, is_given: false });
            return Ok(Opened::Held(blueprint.into()));
        }
        let mut stream = Stage::Reading
            .run(work.reporter, |_| memory::read_within(options, |_| source.stream()))?;
        stream.notes.iter().for_each(|text| note(work, path, text));
        if keys.reading.flip_rows {
            stream.flip_rows();
        }
        let range = stream.range.end() - stream.range.start();
        let header = Header {
            range,
            size: UVec2::new(stream.columns, stream.rows),
            cell: keys.scale.cell().or(stream.cell_size()),
            metres_per_unit: stream.metres_per_unit,
            georeference: stream.georeference.clone(),
            nodata: stream.nodata,
            is_ogre: stream.placement.is_some(),
        };
        let grid = Grid::paged(stream.columns, stream.rows, header.cell.unwrap_or(DVec2::ONE))?;
        let relief = || Ok(scale_for_relief(&Probes::of(&mut stream, grid)?, range));
        let (grid, facts) = settle(work, path, header, relief)?;
        Ok(Opened::Streamed(
            Self { grid, facts, stream, offset: keys.scale.height_offset.0 }.into(),
        ))
    }

    pub fn next_rows(&mut self, count: u32) -> Result<Vec<f32>> {
        let mut heights = self.stream.next_rows(count)?.unwrap_or_default();
        let (scale, offset) = (self.facts.height_scale, self.offset);
        if scale != 1.0 || offset != 0.0 {
            heights
                .iter_mut()
                .for_each(|height| *height = (f64::from(*height) * scale + offset) as f32);
        }
        Ok(heights)
    }
}

/// From the least of `values` to the greatest, leaving out NaN.
fn range_of(values: &[f32]) -> f32 {
    let [least, most] = ends_of(values);
    most - least
}

/// The least and the greatest of `values`, which are NaN only if all are.
fn ends_of(values: &[f32]) -> [f32; 2] {
    let widen = |[least, most]: [f32; 2], [low, high]: [f32; 2]| [least.min(low), most.max(high)];
    let none = [f32::NAN; 2];
    // Each end by itself, since a fold of both does not vectorise.
    let ends = |block: &[f32]| {
        let all = block.iter().copied();
        [all.clone().fold(f32::NAN, f32::min), all.fold(f32::NAN, f32::max)]
    };
    values.par_chunks(1 << 16).map(ends).reduce(|| none, widen)
}

fn note(work: BuildContext<'_>, path: &Path, text: &str) {
    work.reporter.note(&format!("{}: {text}", path.display()));
}

/// `relief` is [`scale_for_relief`] of the stored values.
fn settle(
    work: BuildContext<'_>,
    path: &Path,
    header: Header,
    relief: impl FnOnce() -> Result<f64>,
) -> Result<(Grid, SourceInfo)> {
    let (keys, mut cell) = (&work.keys().scale, header.cell.unwrap_or(DVec2::ONE));
    let is_on_earth = header.georeference.as_ref().is_none_or(Georeference::is_on_earth);
    let is_given = work.blueprint.origin.held.as_ref().is_some_and(|held| held.is_given);
    let is_stated = is_given || keys.height_scale.is_some();
    let own_unit = header
        .metres_per_unit
        .filter(|unit| is_stated || !is_on_earth || f64::from(header.range) * unit <= MOST_RELIEF);
    let unit = keys.height_unit.map(HeightUnit::metres).or(own_unit);
    let stated = keys.height_scale.map_or(1.0, f64::from);
    let height_scale = match unit {
        Some(unit) if header.cell.is_none() => {
            cell = DVec2::splat(rounded(unit / relief()?).clamp(1e-3, 1e6));
            note(work, path, &format!("it has no cell size, so using --cell-size {}", cell.x));
            stated * unit
        }
        _ if keys.height_scale.is_some() => stated * unit.unwrap_or(1.0),
        Some(unit) => {
            let factor = rounded(relief()? / unit / 4.0);
            if factor > FLAT_EXAGGERATION && work.keys().setting.exaggerate.is_none() {
                note(
                    work,
                    path,
                    &format!(
                        "it is nearly flat at true scale; --exaggerate {factor} would show its relief"
                    ),
                );
            }
            unit
        }
        None => {
            let scale = rounded(relief()?);
            let why = if header.metres_per_unit.is_some() {
                "its values are too far apart to be metres"
            } else {
                "it has no units"
            };
            note(work, path, &format!("{why}, so using --height-scale {scale}"));
            scale
        }
    };
    let has_altitudes = unit.is_some();
    let mut facts =
        SourceInfo { nodata: header.nodata, has_altitudes, ..SourceInfo::scaled_by(height_scale) };
    if header.is_ogre {
        let surface = tarnfall_ogre::read_surface(path)?;
        if let others @ 1.. = surface.unplaced_pages {
            let why = "not named by a slot as terrain_0000ffff.dat is";
            note(work, path, &format!("left out {others} more, {why}"));
        }
        facts.contents = surface.contents;
        facts.batches = surface.batches;
    }
    // A stated cell size overrules coordinates whose units were only guessed.
    facts.contents.georeference =
        header.georeference.filter(|place| keys.cell_size.is_none() || !place.is_guessed());
    let grid = Grid::paged(header.size.x, header.size.y, cell);
    Ok((grid.map_err(|error| Problem::from(error).in_file(path))?, facts))
}
