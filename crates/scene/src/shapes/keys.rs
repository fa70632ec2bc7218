//! Points that are typed into a scene, or taken from a vector file.

use std::sync::Arc;

use glam::DVec2;
use tarnfall_landscape::{Figure, span_within};

use super::{VectorSource, parse_system};
use crate::error::{Problem, Result};
use crate::origin::{FileKind, Origin};
use crate::place::{Chart, Place};
use crate::report::Silent;
use crate::schema::macros::{any_of, keys};
use crate::schema::values::FileName;

/// Of a road or a river.
const MOST_COURSE_POINTS: usize = 1000;
/// Of the roads or rivers in one file.
const MOST_COURSES: usize = 1000;

any_of! {
    /// A vector file, and which of it to read.
    pub enum VectorFileKeys
    expecting "expected a file, or { name = \"FILE\", layer = \"LAYER\", crs = \"EPSG:CODE\" }" {
        /// All of it, in the coordinates that it states.
        Name(FileName),
        /// The same with choices.
        Table(VectorLayerKeys),
    }
}

keys! {
    /// A part of a vector file.
    pub struct VectorLayerKeys {
        /// The file.
        #[key(required = true)]
        pub name: FileName,
        /// A GeoPackage's table, or the name of a file in a zip without its ending.
        #[key(fitted = "all")]
        pub layer: Option<String>,
        /// `EPSG:2056`, WKT, a PROJ string, or `local` for metres east and north of the terrain's
        /// centre.
        #[key(fitted = "the file's")]
        pub crs: Option<String>,
    }
}

/// Finds the places and the shapes that the keys of one table give.
///
/// Before the ground is read there is no chart. Then what needs one is a placeholder at the origin.
#[derive(Clone, Copy)]
pub(crate) struct Places<'a> {
    pub chart: Option<&'a Chart>,
    pub origin: &'a Origin,
    /// The key of the table.
    pub table: &'a str,
}

impl Places<'_> {
    /// X and Z in metres.
    pub fn locate(self, key: &str, place: Place) -> Result<DVec2> {
        match (self.chart, place) {
            (Some(chart), _) => chart.locate(place).map_err(|why| self.refusal(key, why)),
            (None, Place::Metres(at)) => Ok(at.into()),
            (None, Place::Degrees(_)) => Ok(DVec2::ZERO),
        }
    }

    pub fn refusal(self, key: &str, problem: &str) -> Problem {
        Problem::key(&format!("{}.{key}", self.table), problem)
    }

    /// The polygon of `points`, or those of `file`. Each is a list of rings.
    pub fn polygons(
        self,
        points: &[Place],
        file: Option<&VectorFileKeys>,
    ) -> Result<Vec<Vec<Vec<DVec2>>>> {
        let Some(figures) = self.figures(points, file)? else {
            return Ok(vec![vec![self.locate_all(points)?]]);
        };
        let rings = |figure: &Figure| match figure {
            Figure::Area(rings) => Some(rings.clone()),
            _ => None,
        };
        self.require_any("polygon", figures.iter().filter_map(rings).collect())
    }

    /// The line of `points`, or the lines and outlines of `file`.
    pub fn lines(self, points: &[Place], file: Option<&VectorFileKeys>) -> Result<Vec<Vec<DVec2>>> {
        let Some(figures) = self.figures(points, file)? else {
            return Ok(vec![self.locate_all(points)?]);
        };
        let lines = figures.iter().flat_map(|figure| figure.strokes().to_vec());
        self.require_any("line", lines.filter(|line| line.len() > 1).collect())
    }

    /// The same for roads or rivers: a file's lines are cut to the terrain, and thinned to its cells.
    pub fn courses(
        self,
        points: &[Place],
        file: Option<&VectorFileKeys>,
    ) -> Result<Vec<Vec<DVec2>>> {
        let lines = self.lines(points, file)?;
        let Some(chart) = self.chart.filter(|_| file.is_some()) else { return Ok(lines) };
        let spacing = 2.0 * chart.grid.cell_size().max_element();
        let pieces = lines.iter().flat_map(|line| pieces_within(line, chart.grid.extent() / 2.0));
        let courses = Vec::from_iter(pieces.filter_map(|piece| thinned(&piece, spacing)));
        if courses.len() > MOST_COURSES {
            let count = courses.len();
            let problem = format!("it has {count} lines on the terrain, and may have 1,000");
            return Err(self.refusal("file", &problem));
        }
        self.require_any("line of two cells or more", courses)
    }

    fn locate_all(self, points: &[Place]) -> Result<Vec<DVec2>> {
        points.iter().map(|&place| self.locate("points", place)).collect()
    }

    fn require_any<T>(self, what: &str, found: Vec<T>) -> Result<Vec<T>> {
        if found.is_empty() {
            return Err(self.refusal("file", &format!("it has no {what} on the terrain")));
        }
        Ok(found)
    }

    /// Those of `file`, which is read once for all edits. `None` with no file, or no chart.
    fn figures(
        self,
        points: &[Place],
        file: Option<&VectorFileKeys>,
    ) -> Result<Option<Arc<[Figure]>>> {
        if file.is_some() && !points.is_empty() {
            return Err(self.refusal("file", "give `points` or `file`, not both"));
        }
        let Some((file, chart)) = file.zip(self.chart) else { return Ok(None) };
        let (name, layer, crs) = match file {
            VectorFileKeys::Name(name) => (name, None, None),
            VectorFileKeys::Table(VectorLayerKeys { name, layer, crs }) => {
                (name, layer.as_deref(), crs.as_deref())
            }
        };
        let files = &self.origin.files;
        let mut source = VectorSource::new(files, name, &Silent);
        source.layer = layer;
        source.system =
            crs.map(parse_system).transpose().map_err(|why| self.refusal("file.crs", why))?;
        let purpose = format!("figures {} {layer:?} {crs:?}", files.locate(name)?.display());
        let figures = self.origin.memo.get(&purpose, chart.clone(), |chart| {
            Ok(source.shapes(chart)?.into_iter().flat_map(|shape| shape.figures).collect())
        })?;
        files.note_read(name, FileKind::Vector);
        Ok(Some(figures))
    }
}

/// The parts of `line` that lie within `half` of the origin.
fn pieces_within(line: &[DVec2], half: DVec2) -> Vec<Vec<DVec2>> {
    let mut pieces: Vec<Vec<DVec2>> = Vec::new();
    let mut was_inside = false;
    for ends in line.windows(2) {
        let Some([enter, leave]) = span_within(ends[0], ends[1], [-half, half]) else {
            was_inside = false;
            continue;
        };
        let at = |share: f64| ends[0].lerp(ends[1], share).clamp(-half, half);
        match pieces.last_mut().filter(|_| was_inside) {
            Some(piece) => piece.push(at(leave)),
            None => pieces.push(vec![at(enter), at(leave)]),
        }
        was_inside = leave == 1.0;
    }
    pieces
}

/// Those of its points that are `spacing` apart, or further if that leaves too many, with both ends.
/// `None` if it is shorter than that.
fn thinned(line: &[DVec2], spacing: f64) -> Option<Vec<DVec2>> {
    let length: f64 = line.windows(2).map(|ends| ends[0].distance(ends[1])).sum();
    let is_long = line.len() > MOST_COURSE_POINTS;
    let least = if is_long { length / (MOST_COURSE_POINTS - 1) as f64 } else { 0.0 };
    let spacing = spacing.max(least);
    let mut kept = vec![*line.first()?];
    for &point in line {
        if kept.last().is_some_and(|last| last.distance(point) >= spacing) {
            kept.push(point);
        }
    }
    *kept.last_mut()? = *line.last()?;
    (kept.len() > 1).then_some(kept)
}
