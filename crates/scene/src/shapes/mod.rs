//! A vector file's features, laid on a terrain.

mod antimeridian;
mod cut;
mod extent;
mod footprint;
mod keys;

use glam::DVec2;
use tarnfall_formats::CoordinateSystem;
use tarnfall_landscape::{Clip, Figure, span_within};
use tarnfall_terrain::Area;
use tarnfall_vector::{Feature, Geometry, Layer, System};

use crate::error::{Problem, Result};
use crate::origin::{FileKind, Files};
use crate::place::Chart;
use crate::report::Reporter;
use crate::schema::values::FileName;
pub use extent::Extent;
use footprint::TerrainOutline;
pub(crate) use keys::Places;
pub use keys::VectorFileKeys;

/// Of the names that a message lists.
const MOST_LISTED: usize = 12;

/// A feature that touches the terrain.
pub struct Shape {
    /// Its properties.
    pub feature: Feature,
    /// In metres from the terrain's centre.
    pub figures: Vec<Figure>,
}

impl Shape {
    pub fn lines(&self) -> impl Iterator<Item = &[DVec2]> {
        self.figures.iter().filter_map(Figure::as_line)
    }

    /// Of all its lines, in metres.
    pub fn length(&self) -> f64 {
        self.lines().map(length_of).sum()
    }

    /// The index of the one with the most length of lines, if any has a line.
    pub fn longest(shapes: &[Self]) -> Option<usize> {
        let lengths =
            shapes.iter().map(Self::length).enumerate().filter(|(_, length)| *length > 0.0);
        lengths.max_by(|one, other| one.1.total_cmp(&other.1)).map(|(index, _)| index)
    }
}

pub fn length_of(line: &[DVec2]) -> f64 {
    line.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
}

/// A vector file, and how to read it.
pub struct VectorSource<'a> {
    files: &'a Files,
    name: &'a FileName,
    reporter: &'a dyn Reporter,
    /// All of them by default.
    pub layer: Option<&'a str>,
    /// In place of the file's own.
    pub system: Option<CoordinateSystem>,
}

/// From a key's text. `local` is metres east and north.
pub fn parse_system(text: &str) -> Result<CoordinateSystem, &'static str> {
    let refusal =
        "expected a coordinate system that is known, such as \"EPSG:32612\", WKT or a PROJ string";
    (text == "local")
        .then(CoordinateSystem::local)
        .or_else(|| CoordinateSystem::parse(text))
        .ok_or(refusal)
}

pub fn listed<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    let names = Vec::from_iter(names.into_iter().take(MOST_LISTED).map(|name| format!("`{name}`")));
    if names.is_empty() { "none".into() } else { names.join(", ") }
}

impl<'a> VectorSource<'a> {
    pub fn new(files: &'a Files, name: &'a FileName, reporter: &'a dyn Reporter) -> Self {
        Self { files, name, reporter, layer: None, system: None }
    }

    /// There is at least one.
    pub fn shapes(&self, chart: &Chart) -> Result<Vec<Shape>> {
        let file = self.files.read(self.name, FileKind::Vector, |path| {
            tarnfall_vector::read(path).map_err(|error| self.unusable(error))
        })?;
        for note in &file.notes {
            self.reporter.note(&format!("{}: {note}", self.files.shown(self.name).display()));
        }
        let mut layers = file.layers;
        let names = listed(layers.iter().map(|layer| &layer.name).filter(|name| !name.is_empty()));
        layers.retain(|layer| self.layer.is_none_or(|name| layer.name == name));
        let first = layers.iter().flat_map(Layer::points).next();
        let first =
            first.ok_or_else(|| self.unusable(format!("it has no such layer; it has {names}")))?;
        let mut shapes = Vec::new();
        let mut failures = Vec::new();
        for layer in &layers {
            match self.laid(layer, chart) {
                Ok(own) => shapes.extend(own),
                Err(problem) => failures.push((&layer.name, problem)),
            }
        }
        for (layer, problem) in failures {
            if shapes.is_empty() {
                return Err(problem);
            }
            self.reporter.note(&format!("the layer `{layer}` is left out of {problem}"));
        }
        if shapes.is_empty() {
            let centre = chart.degrees_at(DVec2::ZERO).map(|it| {
                format!(
                    ", and the terrain lies round longitude {:.3}, latitude {:.3}",
                    it.lon.0, it.lat.0
                )
            });
            return Err(self.unusable(format!(
                "it misses the terrain: it starts at {}, {}{}; check that both are of the same place",
                first.x as f32,
                first.y as f32,
                centre.unwrap_or_default()
            )));
        }
        Ok(shapes)
    }

    /// All that lies in any of its polygons.
    pub fn clip(&self, chart: &Chart) -> Result<Clip> {
        let figures = self.shapes(chart)?.into_iter().flat_map(|shape| shape.figures);
        let rings = |figure| if let Figure::Area(rings) = figure { Some(rings) } else { None };
        match Vec::from_iter(figures.filter_map(rings)) {
            areas if areas.is_empty() => {
                Err(self.unusable("it has no polygon on the terrain to clip along"))
            }
            areas => Ok(Clip::new(chart.grid, &areas)),
        }
    }

    /// The lines of the feature that has the most length of them.
    pub fn track(&self, chart: &Chart) -> Result<Vec<Vec<DVec2>>> {
        let shapes = self.shapes(chart)?;
        let longest = Shape::longest(&shapes)
            .ok_or_else(|| self.unusable("it has no line on the terrain to follow"))?;
        Ok(shapes[longest].lines().map(<[DVec2]>::to_vec).collect())
    }

    fn unusable(&self, why: impl ToString) -> Problem {
        Problem::Unusable { path: self.files.shown(self.name), why: why.to_string() }
    }

    /// Those to try, in order. A file that names none is in the terrain's, or else in degrees.
    fn systems_of(&self, layer: &Layer, chart: &Chart) -> Result<Vec<CoordinateSystem>> {
        let place = chart.georeference.as_ref();
        let own = place.map_or_else(CoordinateSystem::local, |it| it.system());
        let degrees = place.map_or_else(CoordinateSystem::wgs84, |it| it.degrees());
        Ok(match (&self.system, &layer.system) {
            (Some(system), _) => vec![system.clone()],
            (None, System::Degrees) => vec![degrees],
            (None, System::Named(text)) => vec![CoordinateSystem::parse(text).ok_or_else(|| {
                self.unusable("its coordinate system is not understood; reproject it with `ogr2ogr -t_srs EPSG:4326`")
            })?],
            (None, System::Unstated) if own.is_placed() && layer.fits_the_globe() => vec![own, degrees],
            (None, System::Unstated) => vec![own],
        })
    }

    /// In the first of its possible systems that puts any of it on the terrain.
    fn laid(&self, layer: &Layer, chart: &Chart) -> Result<Vec<Shape>> {
        for system in self.systems_of(layer, chart)? {
            let shapes = self.laid_in(&system, layer, chart)?;
            if !shapes.is_empty() {
                return Ok(shapes);
            }
        }
        Ok(Vec::new())
    }

    fn laid_in(
        &self,
        system: &CoordinateSystem,
        layer: &Layer,
        chart: &Chart,
    ) -> Result<Vec<Shape>> {
        let no_place = "the terrain has no coordinates, so this cannot be placed on it; use a \
            georeferenced DEM, or give `crs = \"local\"` for metres east and north of its centre";
        let place = chart
            .georeference
            .as_ref()
            .filter(|georeference| system.is_placed() || georeference.system() == *system);
        let is_lost =
            system.is_geographic() && !place.is_some_and(|place| place.system().is_placed());
        if is_lost || (system.is_placed() && place.is_none()) {
            return Err(self.unusable(no_place));
        }
        let footprint =
            place.map(|place| TerrainOutline::new(chart.grid, place, system)).transpose();
        let footprint = footprint.map_err(|problem| self.unusable(problem))?;
        let figures = |geometry: &Geometry| match &footprint {
            Some(footprint) => footprint.figures(geometry),
            None => vec![from_local(geometry)],
        };
        let half = chart.grid.extent() / 2.0;
        let shape = |feature: &Feature| {
            let figures = Vec::from_iter(
                feature.geometries.iter().flat_map(figures).filter(|it| touches(it, half)),
            );
            (!figures.is_empty()).then(|| Shape { feature: feature.without_geometry(), figures })
        };
        Ok(layer.features.iter().filter_map(shape).collect())
    }
}

/// From metres east and north of the terrain's centre.
fn from_local(geometry: &Geometry) -> Figure {
    let moved = |at: &DVec2| DVec2::new(at.x, -at.y).clamp(DVec2::splat(-1e12), DVec2::splat(1e12));
    let all_moved = |points: &Vec<DVec2>| points.iter().map(moved).collect();
    match geometry {
        Geometry::Point(at) => Figure::Point(moved(at)),
        Geometry::Line(points) => Figure::Line(all_moved(points)),
        Geometry::Area(rings) => Figure::Area(rings.iter().map(all_moved).collect()),
    }
}

/// Whether any of it lies within `half` of the origin.
fn touches(figure: &Figure, half: DVec2) -> bool {
    let crosses = |line: &Vec<DVec2>| {
        line.windows(2).any(|it| span_within(it[0], it[1], [-half, half]).is_some())
    };
    let surrounds = |ring: &&Vec<DVec2>| Area::polygon(ring).contains(DVec2::ZERO);
    match figure {
        Figure::Point(at) => at.abs().cmple(half).all(),
        Figure::Line(points) => crosses(points),
        Figure::Area(rings) => {
            figure.strokes().iter().any(crosses) || rings.iter().filter(surrounds).count() % 2 == 1
        }
    }
}
