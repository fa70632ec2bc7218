//! The upright rectangle of a coordinate system that a sheet map shows.

use std::sync::Arc;

use glam::{DAffine2, DMat2, DVec2, UVec2};
use tarnfall_cartography::{Bend, Warp};
use tarnfall_formats::{CoordinateSystem, Georeference, Reprojection};
use tarnfall_landscape::Clip;

use crate::error::{Problem, Result};
use crate::place::Chart;
use crate::shapes::parse_system;

/// Of each side of the terrain, which another projection bends.
const SIDE_STEPS: u32 = 64;
/// A map whose scale is this near to true is taken at its word.
const TRUE_SCALE: f64 = 0.02;

/// Places along each side at which the map is measured.
const PROBES: u32 = 8;
/// The share of the map over which it is measured there.
const STEP: f64 = 0.005;
/// The share by which the terrain's axes may turn or stretch across the map, and still be shaded along.
const MOST_BEND: f64 = 0.25;
/// The share by which the scale may vary before a scale bar says where it holds.
const MOST_SCALE_ERROR: f64 = 0.05;
/// Degrees by which north may turn across a map that has an arrow for it.
const MOST_CONVERGENCE: f64 = 15.0;

#[derive(Clone)]
pub struct MapFrame {
    chart: Chart,
    system: CoordinateSystem,
    link: Link,
    /// The top left corner, and the way to the bottom right one.
    corner: DVec2,
    span: DVec2,
    pub bend: Option<Bend>,
}

/// From the terrain's samples to the map's coordinates.
#[derive(Clone)]
enum Link {
    Own(DAffine2),
    Other(Arc<Reprojection>),
}

impl MapFrame {
    /// Round the terrain's outer edge, or round as much of it as `clip` leaves.
    pub fn new(chart: &Chart, crs: Option<&str>, clip: Option<&Clip>) -> Result<Self> {
        let (grid, refusal) = (chart.grid, |problem: &str| Problem::key("map.crs", problem));
        let local = CoordinateSystem::local().grid(
            chart.samples().as_dvec2() * grid.cell_size() * DVec2::new(-0.5, 0.5),
            grid.cell_size(),
        );
        let place = chart.georeference.as_ref().unwrap_or(&local);
        let (system, link) = match crs.map(parse_system).transpose().map_err(refusal)? {
            None => {
                let [origin, x, y] =
                    [DVec2::ZERO, DVec2::X, DVec2::Y].map(|it| place.map_position(it * 1024.0));
                (
                    place.system(),
                    Link::Own(DAffine2::from_cols(
                        (x - origin) / 1024.0,
                        (y - origin) / 1024.0,
                        origin,
                    )),
                )
            }
            Some(system) if place.system().is_placed() && system.is_placed() => {
                let link = Reprojection::new(place, chart.samples(), &system)
                    .map_err(|error| refusal(&error.to_string()))?;
                (system, Link::Other(link.into()))
            }
            Some(_) => {
                return Err(refusal("the terrain has no coordinates, so it cannot be projected"));
            }
        };
        let mut frame = Self {
            chart: chart.clone(),
            system,
            link,
            corner: DVec2::ZERO,
            span: DVec2::ONE,
            bend: None,
        };
        let half = (grid.extent() + grid.cell_size()) / 2.0;
        let along =
            (0..=SIDE_STEPS).map(|step| 2.0 * f64::from(step) / f64::from(SIDE_STEPS) - 1.0);
        // Round a pole, the map's edge may lie anywhere within the terrain.
        let lattice =
            along.clone().flat_map(|z| along.clone().map(move |x| DVec2::new(x, z) * half));
        let outline = match clip {
            Some(clip) => {
                let corners = clip
                    .outlines()
                    .iter()
                    .flatten()
                    .copied()
                    .filter(|it| it.abs().cmple(half).all());
                Vec::from_iter(corners.chain(lattice.filter(|at| clip.contains(*at))))
            }
            None => lattice.collect(),
        };
        let points = outline.into_iter().filter_map(|at| frame.coordinates(at));
        let (min, max) =
            points.fold((DVec2::MAX, DVec2::MIN), |(min, max), at| (min.min(at), max.max(at)));
        let room = (max - min) * if clip.is_some() { 0.01 } else { 0.0 };
        let (min, max) = (min - room, max + room);
        (frame.corner, frame.span) = (min.with_y(max.y), (max - min) * DVec2::new(1.0, -1.0));
        frame.bend = frame.is_bent().then(|| frame.bend_of(place));
        let is_sound = min.cmplt(max).all() && frame.metres().element_product().is_normal();
        is_sound
            .then_some(frame)
            .ok_or_else(|| refusal("the terrain lies outside what this system can show"))
    }

    /// Its top left corner and its bottom right one, in its own system.
    pub fn corners(&self) -> [DVec2; 2] {
        [self.corner, self.corner + self.span]
    }

    /// Keeps what lies between two shares of the way across and down.
    pub fn cut_to(&mut self, [first, last]: [DVec2; 2]) {
        self.corner += first * self.span;
        self.span *= last - first;
    }

    /// Draws its sides in until they all lie on the terrain, unless less than the share `least` would be left.
    pub fn shrink_to_the_land(&mut self, least: f64) {
        const STEP: f64 = 0.001;
        let half = (self.chart.grid.extent() + self.chart.grid.cell_size()) / 2.0 * (1.0 + 1e-6);
        let to_ground = self.to_ground();
        let mut corners = [DVec2::ZERO, DVec2::ONE];
        while (corners[1] - corners[0]).element_product() > least {
            // How much of a side lies off the terrain.
            let overhang = |(corner, axis): (usize, usize)| {
                let is_off = |step: &u32| {
                    let mut share =
                        corners[0].lerp(corners[1], f64::from(*step) / f64::from(SIDE_STEPS));
                    share[axis] = corners[corner][axis];
                    !to_ground.apply(share).abs().cmple(half).all()
                };
                (0..=SIDE_STEPS).filter(is_off).count()
            };
            let sides = [(0, 0), (0, 1), (1, 0), (1, 1)].map(|side| (overhang(side), side));
            match sides.into_iter().max() {
                Some((1.., (corner, axis))) => {
                    corners[corner][axis] += if corner == 0 { STEP } else { -STEP }
                }
                _ => return self.cut_to(corners),
            }
        }
    }

    /// To longitudes, which run on past 180° from those of its middle, and latitudes.
    pub fn to_degrees(&self) -> Option<Warp> {
        let (frame, link) = (self.clone(), self.chart.to_degrees()?);
        let degrees = move |share: DVec2| {
            link.to_coordinates(frame.chart.grid.sample_at(frame.position(share)?))
        };
        let middle = degrees(DVec2::splat(0.5))?.x;
        let unwrapped =
            move |at: DVec2| at.with_x(middle + (at.x - middle + 180.0).rem_euclid(360.0) - 180.0);
        Some(Warp::new([DVec2::ZERO, DVec2::ONE], move |share| degrees(share).map(unwrapped)))
    }

    /// Its width and height on the ground, at the scale of its centre.
    pub fn metres(&self) -> DVec2 {
        let on_terrain = |axis: DVec2| {
            let [from, to] = self.ends(DVec2::splat(0.5), axis)?;
            Some(from.distance(to) / (2.0 * STEP))
        };
        // A bent terrain's own metres are true only along its middle.
        let on_globe = self.bend.and_then(|_| self.scale_at(DVec2::splat(0.5)));
        on_globe
            .unwrap_or_else(|| DVec2::AXES.map(|axis| on_terrain(axis).unwrap_or(f64::NAN)).into())
    }

    /// Whether the scale of its centre holds wherever it has ground.
    pub fn has_one_scale(&self) -> bool {
        let Some(centre) = self.scale_at(DVec2::splat(0.5)) else { return true };
        let mut scales = self.probes().filter_map(|share| self.scale_at(share));
        scales.all(|scale| (scale / centre).abs_diff_eq(DVec2::ONE, MOST_SCALE_ERROR))
    }

    /// Whether north is about the same way on the map wherever it has ground.
    pub fn has_one_north(&self) -> bool {
        let north = |position: DVec2| {
            let turn = DVec2::from_angle(self.chart.north_at(position).to_radians());
            let ahead = position + turn.rotate(DVec2::NEG_Y) * 0.01 * self.chart.grid.cell_size().y;
            Some(
                (self.coordinates(ahead)? - self.coordinates(position)?) / self.span
                    * self.metres(),
            )
        };
        let Some(centre) = north(DVec2::ZERO) else { return false };
        let mut ways = self.probes().filter_map(|share| north(self.position(share)?));
        ways.all(|way| centre.angle_to(way).abs() <= MOST_CONVERGENCE.to_radians())
    }

    /// The pixels that it has at `metres` each. A map in metres grows until they are exactly that.
    pub fn snap_to(&mut self, metres: f64) -> UVec2 {
        if !(self.metres() / self.span.abs()).abs_diff_eq(DVec2::ONE, TRUE_SCALE) {
            return (self.metres() / metres).round().max(DVec2::ONE).as_uvec2();
        }
        let size = (self.span.abs() / metres - 1e-6).ceil().max(DVec2::ONE);
        self.span = size * metres * self.span.signum();
        size.as_uvec2()
    }

    /// Of a picture of `size` pixels that fills it.
    pub fn place(&self, size: UVec2) -> Georeference {
        self.system.grid(self.corner, self.span.abs() / size.as_dvec2())
    }

    pub fn to_ground(&self) -> Warp {
        let frame = self.clone();
        Warp::new([DVec2::ZERO, DVec2::ONE], move |share| frame.position(share))
    }

    pub fn to_map(&self) -> Warp {
        let (frame, half) = (self.clone(), self.chart.grid.extent() / 2.0);
        Warp::new([-half, half], move |at| {
            Some((frame.coordinates(at)? - frame.corner) / frame.span)
        })
    }

    /// Shares of the way across and down that have ground.
    fn probes(&self) -> impl Iterator<Item = DVec2> {
        let share = |index: u32| {
            (UVec2::new(index % PROBES, index / PROBES).as_dvec2() + 0.5) / f64::from(PROBES)
        };
        let half = self.chart.grid.extent() / 2.0;
        let has_ground =
            move |share: &DVec2| self.position(*share).is_some_and(|at| at.abs().cmple(half).all());
        (0..PROBES * PROBES).map(share).filter(has_ground)
    }

    /// X and Z a step to either side of `share`, along one of the map's axes.
    fn ends(&self, share: DVec2, axis: DVec2) -> Option<[DVec2; 2]> {
        Some([self.position(share - STEP * axis)?, self.position(share + STEP * axis)?])
    }

    /// The metres on the globe that its width and height would be, at the scale of this place.
    fn scale_at(&self, share: DVec2) -> Option<DVec2> {
        let along = |axis: DVec2| {
            let [from, to] = self.ends(share, axis)?.map(|at| self.chart.grid.sample_at(at));
            Some(self.chart.georeference.as_ref()?.distance(from, to)? / (2.0 * STEP))
        };
        Some(DVec2::new(along(DVec2::X)?, along(DVec2::Y)?))
    }

    fn is_bent(&self) -> bool {
        let axes = |share: DVec2| {
            let [across, down] =
                DVec2::AXES.map(|axis| self.ends(share, axis).map(|[from, to]| to - from));
            Some(DMat2::from_cols(across?, down?))
        };
        let Some(undo) = axes(DVec2::splat(0.5)).map(|centre| centre.inverse()) else {
            return false;
        };
        let mut changes = self.probes().filter_map(axes).map(|own| own * undo);
        !changes.all(|change| change.abs_diff_eq(DMat2::IDENTITY, MOST_BEND))
    }

    fn bend_of(&self, place: &Georeference) -> Bend {
        let columns = f64::from(self.chart.grid.columns());
        Bend { columns_in_a_turn: place.columns_in_a_turn().filter(|turn| *turn <= columns + 0.5) }
    }

    fn coordinates(&self, position: DVec2) -> Option<DVec2> {
        match &self.link {
            Link::Own(to_map) => Some(to_map.transform_point2(self.chart.grid.sample_at(position))),
            Link::Other(link) => link.to_coordinates(self.chart.grid.sample_at(position)),
        }
    }

    /// X and Z at a share of the way across and down.
    fn position(&self, share: DVec2) -> Option<DVec2> {
        let at = self.corner + share * self.span;
        Some(self.chart.grid.position_of(match &self.link {
            Link::Own(to_map) => to_map.inverse().transform_point2(at),
            Link::Other(link) => link.to_sample(at)?,
        }))
    }
}
