//! Lays a layer's geometry on a terrain.
//!
//! A projection makes nonsense of what lies far from it, so each shape is first cut to the terrain's
//! surroundings, in the layer's own coordinates. Its edges are straight there, as GDAL takes them,
//! and get more corners wherever the terrain's projection bends them.

use glam::{DVec2, UVec2};
use tarnfall_formats::{CoordinateSystem, Georeference, Reprojection};
use tarnfall_landscape::Figure;
use tarnfall_terrain::Grid;
use tarnfall_vector::Geometry;

use super::antimeridian;
use super::cut::{self, Rectangle};

/// Probes along each side of the terrain, and across it.
const PROBES: u32 = 32;
/// The share of its size by which the surroundings reach past the terrain, so that no cut shows.
const MARGIN: f64 = 0.1;
/// Cells by which a projected edge may stray from its true course.
const TOLERANCE: f64 = 0.02;
const MOST_HALVINGS: u32 = 12;

pub struct TerrainOutline {
    grid: Grid,
    link: Reprojection,
    /// Once round the globe in the layer's units, if they are angles.
    turn: Option<f64>,
    /// In the layer's coordinates. There are several where those have a seam.
    surroundings: Vec<Rectangle>,
    /// In the layer's units. A longer edge is halved whatever its middle says.
    longest_edge: f64,
}

impl TerrainOutline {
    /// For a terrain of `grid` at `place`, and a layer in `system`.
    pub fn new(
        grid: Grid,
        place: &Georeference,
        system: &CoordinateSystem,
    ) -> Result<Self, tarnfall_formats::Problem> {
        let link = Reprojection::new(place, grid.cells() + 1, system)?;
        let probes = probes(grid, &link);
        let turn = system.units_in_a_turn();
        let surroundings = match turn {
            Some(turn) => on_globe(grid, &link, &probes, turn, place.system().is_geographic()),
            None => on_plane(probes),
        };
        let height = surroundings.iter().map(|[min, max]| max.y - min.y).fold(0.0, f64::max);
        Ok(Self { grid, link, turn, surroundings, longest_edge: height / 4.0 })
    }

    /// In metres from the terrain's centre.
    pub fn figures(&self, geometry: &Geometry) -> Vec<Figure> {
        let surroundings = || self.surroundings.iter().copied();
        match geometry {
            Geometry::Point(at) => {
                let is_near = surroundings().any(|near| cut::holds(near, *at));
                Vec::from_iter(self.position(*at).filter(|_| is_near).map(Figure::Point))
            }
            Geometry::Line(points) => {
                let points =
                    self.turn.map_or(points.into(), |turn| antimeridian::line(points, turn));
                let runs = surroundings().flat_map(|near| cut::line(&points, near));
                runs.map(|run| Figure::Line(self.projected(&run))).collect()
            }
            Geometry::Area(rings) => {
                let mut laid = Vec::new();
                for ring in rings {
                    let ring = self.turn.map_or(ring.into(), |turn| antimeridian::ring(ring, turn));
                    let pieces = surroundings().filter_map(|near| cut::ring(&ring, near));
                    laid.extend(pieces.map(|piece| self.projected(&piece)));
                }
                vec![Figure::Area(laid)]
            }
        }
    }

    fn position(&self, coordinates: DVec2) -> Option<DVec2> {
        let position = self.grid.position_of(self.link.to_sample(coordinates)?);
        (position.abs().max_element() < 1e12).then_some(position)
    }

    /// Corners that the terrain's projection cannot show are left out.
    fn projected(&self, corners: &[DVec2]) -> Vec<DVec2> {
        let mut line = Vec::with_capacity(corners.len());
        let mut last = None;
        for &coordinates in corners {
            let Some(position) = self.position(coordinates) else { continue };
            let corner = Corner { coordinates, position };
            if let Some(last) = last.replace(corner) {
                self.add_between(last, corner, MOST_HALVINGS, &mut line);
            }
            line.push(position);
        }
        line
    }

    fn add_between(&self, from: Corner, to: Corner, halvings: u32, line: &mut Vec<DVec2>) {
        let cell = self.grid.cell_size().min_element();
        let is_long = from.coordinates.distance(to.coordinates) > self.longest_edge;
        if halvings == 0 || (!is_long && from.position.distance(to.position) < cell) {
            return;
        }
        let coordinates = from.coordinates.midpoint(to.coordinates);
        let Some(position) = self.position(coordinates) else { return };
        let is_bent = position.distance(from.position.midpoint(to.position)) > TOLERANCE * cell;
        if is_bent || is_long {
            let middle = Corner { coordinates, position };
            let count = line.len();
            self.add_between(from, middle, halvings - 1, line);
            let first_half = line.len();
            line.push(position);
            self.add_between(middle, to, halvings - 1, line);
            // A long edge that proves straight keeps its two corners.
            if !is_bent && count == first_half && line.len() == count + 1 {
                line.pop();
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Corner {
    /// In the layer's system.
    coordinates: DVec2,
    /// On the terrain.
    position: DVec2,
}

/// The layer's coordinates all over the terrain, wherever they lead back to the same place.
fn probes(grid: Grid, link: &Reprojection) -> Vec<DVec2> {
    let samples = (grid.cells() + 1).as_dvec2();
    let probe = |index: u32| {
        let share =
            UVec2::new(index % (PROBES + 1), index / (PROBES + 1)).as_dvec2() / f64::from(PROBES);
        let sample = share * (samples - 1.0);
        let coordinates = link.to_coordinates(sample)?;
        let miss = link.to_sample(coordinates)? - sample;
        // A grid of the whole globe has two samples at one longitude.
        (miss.y.abs() < 1.0 + 0.01 * samples.y).then_some(coordinates)
    };
    (0..(PROBES + 1).pow(2)).filter_map(probe).collect()
}

fn around(points: &[DVec2]) -> Rectangle {
    let [min, max] = cut::bounds(points);
    let margin = MARGIN * (max - min);
    [min - margin, max + margin]
}

/// A terrain across the edge of a world map lies at both its ends, with nothing between.
fn on_plane(mut probes: Vec<DVec2>) -> Vec<Rectangle> {
    probes.sort_by(|a, b| a.x.total_cmp(&b.x));
    let Some(width) = probes.first().zip(probes.last()).map(|(west, east)| east.x - west.x) else {
        return Vec::new();
    };
    let groups = probes.chunk_by(|a, b| b.x - a.x <= width / 2.0);
    groups.map(around).collect()
}

/// One rectangle for each way of writing the terrain's longitudes.
fn on_globe(
    grid: Grid,
    link: &Reprojection,
    probes: &[DVec2],
    turn: f64,
    is_geographic: bool,
) -> Vec<Rectangle> {
    let cells = grid.cells().as_dvec2();
    let Some(centre) = link.to_coordinates(cells / 2.0) else { return Vec::new() };
    let [mut min, mut max] = around(probes);
    let pole = turn / 4.0;
    let holds = |latitude: f64| {
        let sample = link.to_sample(centre.with_y(latitude));
        sample.is_some_and(|at| ((at - cells / 2.0).abs()).cmple((0.5 + MARGIN) * cells).all())
    };
    let [has_south, has_north] = [-pole, pole].map(holds);
    min.y = if has_south { -pole } else { min.y.max(-pole) };
    max.y = if has_north { pole } else { max.y.min(pole) };
    if (has_south || has_north) && !is_geographic {
        // Round a pole there is no seam to cut along.
        return vec![[min.with_x(-4.0 * turn), max.with_x(4.0 * turn)]];
    }
    // Past half a turn from the centre, a longitude comes in again from the other side.
    let reach = turn / 2.0 * (1.0 - 1e-9);
    min.x = min.x.max(centre.x - reach);
    max.x = max.x.min(centre.x + reach);
    (-2..=2)
        .map(|turns| [min, max].map(|corner| corner + DVec2::X * turn * f64::from(turns)))
        .collect()
}
