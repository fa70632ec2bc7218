//! Any input, opened and cropped: its header is known, and any of its rows can be read.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::description::Levels;
use super::entry::Entry;
use super::file::HeightFile;
use super::mosaic::{Mosaic, Tile};
use super::options::ReadOptions;
use super::reader::Role;
use super::source::Source;
use super::{impostors, layout, listing};
use crate::raster::flip_rows;
use crate::sidecars::files_in;
use crate::window::Window;
use crate::{Crop, Error, Problem, Progress, Raster, limits, ogre};

const NO_TILES: &str = "it holds no height file, and no Ogre pages named as terrain_00000000.dat \
    is; if one of its files is meant, unpack and name that";

enum Body {
    File(Box<HeightFile>),
    Tiles(Mosaic),
}

pub(super) struct Dataset {
    pub path: PathBuf,
    /// It has no values.
    pub header: Raster,
    body: Body,
    /// The part of the body that it is.
    window: Window,
    is_flipped: bool,
}

impl Dataset {
    pub fn open(path: &Path, options: &ReadOptions, progress: Progress<'_>) -> Result<Self, Error> {
        let in_file = |problem: Problem| problem.in_file(path);
        let (header, body) = open_body(path, options, progress)?;
        let window = Window::whole(header.size());
        let mut dataset = Self { path: path.into(), header, body, window, is_flipped: false };
        if let Some(crop) = options.crop {
            dataset.crop(crop).map_err(in_file)?;
        }
        let size = dataset.header.size();
        limits::stream_size(size.x.into(), size.y.into()).map_err(in_file)?;
        Ok(dataset)
    }

    /// The samples that each of its files covers, counted from its own first.
    pub fn pieces(&self) -> Vec<Window> {
        match &self.body {
            Body::File(_) => vec![Window::whole(self.header.size())],
            Body::Tiles(tiles) => {
                tiles.parts_in(self.window).map(|it| it.counted_from(self.window.start)).collect()
            }
        }
    }

    /// What to tell of tiles whose span is vast and all but empty.
    pub fn stray_tile(&self) -> Option<String> {
        let Body::Tiles(tiles) = &self.body else { return None };
        tiles.stray_in(self.window)
    }

    /// Refuses such a span, to work that must go through all of it.
    pub fn require_cover(&self) -> Result<(), Error> {
        self.stray_tile().map_or(Ok(()), |it| Err(Problem::Unsupported(it).in_file(&self.path)))
    }

    fn crop(&mut self, crop: Crop) -> Result<(), Problem> {
        let header = &mut self.header;
        if header.placement.is_some() {
            let refusal = "Ogre pages cannot be cropped; convert them to a .tif, and crop that";
            return Err(Problem::Unsupported(refusal.into()));
        }
        self.window = crop.window(header.georeference.as_ref(), header.size())?;
        if self.window.size().min_element() < 2 {
            let refusal =
                format!("--crop {crop} holds less than one cell of it; give a larger box");
            return Err(Problem::Unsupported(refusal));
        }
        (header.columns, header.rows) = self.window.size().into();
        let place = header.georeference.take();
        header.georeference = place.map(|it| it.starting_at(self.window.start.as_dvec2()));
        if let Body::File(file) = &mut self.body {
            file.focus(self.window);
        }
        Ok(())
    }

    /// Whether its type or tags suggest metres, though it states no unit.
    pub fn seems_metric(&self) -> bool {
        matches!(&self.body, Body::File(file) if file.seems_metric)
    }

    pub fn levels(&self) -> Levels {
        match &self.body {
            Body::File(file) => file.levels,
            Body::Tiles(_) => Levels::AS_STORED,
        }
    }

    /// Swaps north and south in what is read from now on.
    pub fn flip_rows(&mut self) {
        self.is_flipped ^= true;
    }

    /// False if all of `rows` lie in a gap between tiles.
    pub fn has_samples_in(&self, rows: Range<u32>) -> bool {
        !matches!(&self.body, Body::Tiles(tiles) if tiles.parts_in(self.band(rows)).next().is_none())
    }

    /// `rows` count from the north. Only the no-data that is declared is NaN. `is_last` promises
    /// that no other read follows.
    pub fn read(
        &mut self,
        rows: Range<u32>,
        is_last: bool,
        progress: Progress<'_>,
    ) -> Result<Vec<f32>, Error> {
        let band = self.band(rows).counted_from(self.window.start);
        let mut values = self.read_window(band, is_last, progress)?;
        if self.is_flipped {
            flip_rows(&mut values, band.size().x);
        }
        Ok(values)
    }

    /// The same for any of its samples, and never flipped.
    pub fn read_window(
        &mut self,
        Window { start, end }: Window,
        is_last: bool,
        progress: Progress<'_>,
    ) -> Result<Vec<f32>, Error> {
        let window = Window { start: self.window.start + start, end: self.window.start + end };
        match &mut self.body {
            Body::File(file) => file.read(window, is_last, progress),
            Body::Tiles(tiles) => {
                let values = tiles.read(window, progress)?;
                let news = tiles.notes.iter().filter(|note| !self.header.notes.contains(note));
                self.header.notes.extend(Vec::from_iter(news.cloned()));
                Ok(values)
            }
        }
    }

    fn band(&self, rows: Range<u32>) -> Window {
        let all = self.header.rows;
        self.window.band(if self.is_flipped { all - rows.end..all - rows.start } else { rows })
    }
}

fn open_body(
    path: &Path,
    options: &ReadOptions,
    progress: Progress<'_>,
) -> Result<(Raster, Body), Error> {
    let (entry, in_file) = (Entry::on_disk(path), |problem: Problem| problem.in_file(path));
    let mosaic =
        |(header, tiles): (Raster, Vec<Tile>)| (header, Body::Tiles(Mosaic::new(tiles, *options)));
    let files = if path.is_dir() {
        let paths = files_in(path)?;
        if let Some(group) = ogre::group_among(&paths)? {
            return layout::pages(group).map(mosaic).map_err(in_file);
        }
        listing::tiles_among(paths.iter().map(|path| Entry::on_disk(path)).collect(), options)?
    } else if entry.is_zip() {
        listing::tiles_among(entry.members().map_err(in_file)?, options)?
    } else {
        vec![entry.clone()]
    };
    match &files[..] {
        [] => {
            // A zip is often a shapefile's parts.
            let members = entry.members().unwrap_or_default();
            let is_vector = |it: &&Entry| it.name().to_ascii_lowercase().ends_with(".shp");
            let source = members.iter().find(is_vector).unwrap_or(&entry);
            let impostor = Source::open(source).ok().and_then(|it| impostors::refusal(&it));
            Err(in_file(impostor.unwrap_or_else(|| Problem::Unsupported(NO_TILES.into()))))
        }
        [first, others @ ..]
            if others.is_empty() || listing::role_of(first, options) == Some(Role::Cloud) =>
        {
            let file = HeightFile::open(first, others, options, progress)?;
            Ok((file.header.clone(), Body::File(file.into())))
        }
        _ => {
            let empty = || in_file(tarnfall_terrain::Error::NoValidSamples.into());
            layout::tiles(&files, options)?.map(mosaic).ok_or_else(empty)
        }
    }
}
