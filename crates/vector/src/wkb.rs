//! A GeoPackage's geometries, which are well-known binary, gathered from geozero's reader.

use geozero::GeomProcessor;
use geozero::error::{GeozeroError, Result};
use glam::DVec2;

use crate::{Feature, arc};

/// Of collections within collections. The reader recurses into each.
const MOST_DEPTH: u32 = 32;

/// Adds the parts of the geometry in `blob` to `feature`.
pub fn add_geometry(feature: &mut Feature, mut blob: &[u8]) -> Result<()> {
    let mut builder = Builder { feature, points: None, compound: None, rings: None, depth: 0 };
    geozero::wkb::process_gpkg_geom(&mut blob, &mut builder)
}

/// Each `Option` holds a part that has begun and not ended.
struct Builder<'a> {
    feature: &'a mut Feature,
    points: Option<Vec<DVec2>>,
    /// A curve of straight and round pieces.
    compound: Option<Vec<DVec2>>,
    rings: Option<Vec<Vec<DVec2>>>,
    depth: u32,
}

impl Builder<'_> {
    fn begin_points(&mut self) -> Result<()> {
        self.points = Some(Vec::new());
        Ok(())
    }

    fn end_curve(&mut self, line: Vec<DVec2>) -> Result<()> {
        match (&mut self.compound, &mut self.rings) {
            (Some(compound), _) => {
                let is_joined = !compound.is_empty() && compound.last() == line.first();
                compound.extend(line.into_iter().skip(is_joined.into()));
            }
            (None, Some(rings)) => rings.push(line),
            (None, None) => self.feature.add_line(line),
        }
        Ok(())
    }

    fn begin_area(&mut self) -> Result<()> {
        self.rings = Some(Vec::new());
        Ok(())
    }

    fn end_area(&mut self) -> Result<()> {
        self.feature.add_area(self.rings.take().unwrap_or_default());
        Ok(())
    }
}

impl GeomProcessor for Builder<'_> {
    fn xy(&mut self, x: f64, y: f64, _: usize) -> Result<()> {
        match &mut self.points {
            Some(points) => points.push(DVec2::new(x, y)),
            None => self.feature.add_point(DVec2::new(x, y)),
        }
        Ok(())
    }

    fn empty_point(&mut self, _: usize) -> Result<()> {
        Ok(())
    }

    fn linestring_begin(&mut self, _: bool, _: usize, _: usize) -> Result<()> {
        self.begin_points()
    }

    fn linestring_end(&mut self, _: bool, _: usize) -> Result<()> {
        let points = self.points.take().unwrap_or_default();
        self.end_curve(points)
    }

    fn circularstring_begin(&mut self, _: usize, _: usize) -> Result<()> {
        self.begin_points()
    }

    fn circularstring_end(&mut self, _: usize) -> Result<()> {
        let points = self.points.take().unwrap_or_default();
        self.end_curve(arc::chords(&points))
    }

    fn compoundcurve_begin(&mut self, _: usize, _: usize) -> Result<()> {
        self.compound = Some(Vec::new());
        Ok(())
    }

    fn compoundcurve_end(&mut self, _: usize) -> Result<()> {
        let line = self.compound.take().unwrap_or_default();
        self.end_curve(line)
    }

    fn polygon_begin(&mut self, _: bool, _: usize, _: usize) -> Result<()> {
        self.begin_area()
    }

    fn polygon_end(&mut self, _: bool, _: usize) -> Result<()> {
        self.end_area()
    }

    fn curvepolygon_begin(&mut self, _: usize, _: usize) -> Result<()> {
        self.begin_area()
    }

    fn curvepolygon_end(&mut self, _: usize) -> Result<()> {
        self.end_area()
    }

    fn triangle_begin(&mut self, _: bool, _: usize, _: usize) -> Result<()> {
        self.begin_area()
    }

    fn triangle_end(&mut self, _: bool, _: usize) -> Result<()> {
        self.end_area()
    }

    fn geometrycollection_begin(&mut self, _: usize, _: usize) -> Result<()> {
        self.depth += 1;
        if self.depth > MOST_DEPTH {
            return Err(GeozeroError::Geometry("collections are nested too deep".into()));
        }
        Ok(())
    }

    fn geometrycollection_end(&mut self, _: usize) -> Result<()> {
        self.depth -= 1;
        Ok(())
    }
}
