//! What a vector file holds.

use std::collections::BTreeMap;

use glam::DVec2;

/// Features that share a coordinate system. Only a GeoPackage or a zip has several.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Layer {
    /// A GeoPackage's table or the stem of a zip's member; otherwise empty.
    pub name: String,
    /// What its coordinates mean.
    pub system: System,
    /// In the file's order.
    pub features: Vec<Feature>,
}

/// What a file says of its coordinates.
#[derive(Debug, Clone, PartialEq)]
pub enum System {
    /// Longitude and latitude on WGS 84.
    Degrees,
    /// Such as `EPSG:26912`, or well-known text.
    Named(String),
    /// Nothing.
    Unstated,
}

/// One thing on the map.
#[derive(Debug, Clone, PartialEq, Default)]
#[non_exhaustive]
pub struct Feature {
    /// By name, each as text.
    pub properties: BTreeMap<String, String>,
    /// Its parts.
    pub geometries: Vec<Geometry>,
}

/// One part of a feature. All its coordinates are finite.
#[derive(Debug, Clone, PartialEq)]
pub enum Geometry {
    /// A place.
    Point(DVec2),
    /// Two or more places in order.
    Line(Vec<DVec2>),
    /// Rings of three or more places. What lies in an odd number of them is inside.
    Area(Vec<Vec<DVec2>>),
}

impl Layer {
    pub(crate) fn unnamed(system: System, features: Vec<Feature>) -> Self {
        Self { name: String::new(), system, features }
    }

    /// Every coordinate in it.
    pub fn points(&self) -> impl Iterator<Item = DVec2> {
        let geometries = self.features.iter().flat_map(|feature| &feature.geometries);
        geometries.flat_map(Geometry::runs).flatten().copied()
    }

    /// Whether all its coordinates could be a longitude and a latitude.
    pub fn fits_the_globe(&self) -> bool {
        self.points().all(|at| at.x.abs() <= 360.0 && at.y.abs() <= 90.0)
    }
}

impl Feature {
    /// The property of that name, or else of that name in other capitals.
    pub fn property(&self, name: &str) -> Option<&str> {
        let alike = || self.properties.iter().find(|(own, _)| own.eq_ignore_ascii_case(name));
        self.properties.get(name).or_else(|| Some(alike()?.1)).map(String::as_str)
    }

    /// Its properties alone.
    pub fn without_geometry(&self) -> Self {
        Self { properties: self.properties.clone(), geometries: Vec::new() }
    }

    pub(crate) fn described(properties: impl Iterator<Item = (String, String)>) -> Self {
        Self { properties: properties.collect(), geometries: Vec::new() }
    }

    pub(crate) fn add_point(&mut self, at: DVec2) {
        self.geometries.extend(at.is_finite().then_some(Geometry::Point(at)));
    }

    /// A track of one fix is a point.
    pub(crate) fn add_line(&mut self, mut points: Vec<DVec2>) {
        points.retain(|at| at.is_finite());
        match points[..] {
            [] => {}
            [only] => self.add_point(only),
            _ => self.geometries.push(Geometry::Line(points)),
        }
    }

    pub(crate) fn add_area(&mut self, mut rings: Vec<Vec<DVec2>>) {
        rings.iter_mut().for_each(|ring| ring.retain(|at| at.is_finite()));
        rings.retain(|ring| ring.len() >= 3);
        self.geometries.extend((!rings.is_empty()).then_some(Geometry::Area(rings)));
    }
}

impl Geometry {
    fn runs(&self) -> Vec<&[DVec2]> {
        match self {
            Self::Point(at) => vec![std::slice::from_ref(at)],
            Self::Line(points) => vec![points],
            Self::Area(rings) => rings.iter().map(Vec::as_slice).collect(),
        }
    }
}
