//! The rivers, roads and drawings of a map.

use glam::{DVec2, DVec3, Vec2, Vec3Swizzles};
use rayon::prelude::*;
use tarnfall_landscape::{Drawing, Figure, Landscape, Mark, srgb};
use tarnfall_terrain::Station;

use super::Warp;
use super::ground::SHORE;
use crate::area::Area;
use crate::artwork::{Artwork, Stroke};
use crate::linework::{Traced, simplified};

/// In units of the page.
const LEAST_ROAD_WIDTH: f32 = 1.6;
const ROAD_CASING: f32 = 0.7;
const WIDTH_STEP: f32 = 0.1;

/// From a landscape to the page of its map.
pub struct Plotter<'a> {
    pub landscape: &'a Landscape,
    pub to_map: &'a Warp,
    pub map: Area,
    /// Across a unit of the page.
    pub metres: f64,
    /// Units of the page by which a line may be off.
    pub tolerance: f32,
}

impl Plotter<'_> {
    pub fn point(&self, place: DVec2) -> Vec2 {
        self.map.min + self.to_map.apply(place).as_vec2() * self.map.size()
    }

    /// The stretches of a line through `places` that lie within the frame.
    pub fn line(&self, places: impl Iterator<Item = DVec2>) -> Vec<Vec<Vec2>> {
        let points = Vec::from_iter(places.map(|place| self.point(place)));
        self.map.cut(&points).iter().map(|run| simplified(run, self.tolerance)).collect()
    }

    pub fn rivers(&self, artwork: &mut Artwork) {
        artwork.begin_layer("Rivers");
        // Brooks that are too narrow for the scale still show which is the larger.
        let width_at = |station: &Station| {
            let least = (0.35 * station.half_width.sqrt()).clamp(0.5, 2.0);
            let width = (2.0 * station.half_width / self.metres).max(least) as f32;
            let is_drawn = self.landscape.shows(station.position.xz()) && station.standing < 1.0;
            if is_drawn { (width / WIDTH_STEP).round() * WIDTH_STEP } else { 0.0 }
        };
        for river in &self.landscape.rivers {
            // A dry bed is dashed, as on a topographic map.
            let dash = if river.is_dry() { [4.0, 3.0] } else { [0.0; 2] };
            let (stations, mut first) = (river.stations(), 0);
            for reach in stations.chunk_by(|one, other| width_at(one) == width_at(other)) {
                let joined = &stations[first..stations.len().min(first + reach.len() + 1)];
                let lines = self.line(joined.iter().map(|station| station.position.xz()));
                artwork.lines(
                    lines.iter().map(Vec::as_slice),
                    Stroke::dashed(width_at(&reach[0]), dash, SHORE),
                );
                first += reach.len();
            }
        }
    }

    /// In their own colours and at their true widths, with a dark edge.
    pub fn roads(&self, artwork: &mut Artwork) {
        artwork.begin_layer("Roads");
        for is_casing in [true, false] {
            for course in &self.landscape.roads {
                let road = course.road();
                let width = ((road.width / self.metres) as f32).max(LEAST_ROAD_WIDTH);
                let stroke = match is_casing {
                    true => {
                        Stroke::solid(width + 2.0 * ROAD_CASING, srgb::encode(0.25 * road.color))
                    }
                    false => Stroke::solid(width, srgb::encode(road.color)),
                };
                for stretch in self.landscape.stretches_shown(course.line(), |point| point.xz()) {
                    let lines = self.line(stretch.iter().map(|point| point.xz()));
                    artwork.lines(lines.iter().map(Vec::as_slice), stroke);
                }
            }
        }
    }

    pub fn traced<'d>(&self, drawing: &'d Drawing) -> Vec<Traced<'d>> {
        let trace = |(mark, draped): (&'d Mark, Vec<Vec<DVec3>>)| {
            let on_page = |run: &Vec<DVec3>| match mark.figure {
                Figure::Point(at) => {
                    Vec::from_iter(self.map.contains(self.point(at)).then(|| vec![self.point(at)]))
                }
                _ => self.line(run.iter().map(|point| point.xz())),
            };
            Traced { mark, runs: draped.iter().flat_map(on_page).collect(), hidden: Vec::new() }
        };
        let marks = drawing.marks.par_iter().zip(self.landscape.drape_drawing(drawing));
        marks.filter(|(mark, _)| mark.width() > 0.0).map(trace).collect()
    }
}
