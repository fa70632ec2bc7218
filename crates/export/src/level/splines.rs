//! Rivers and roads as a few control points.

use glam::{DVec3, Vec3Swizzles, Vec4};
use tarnfall_landscape::Landscape;
use tarnfall_terrain::Station;

use super::manifest::Spline;
use super::waters::river_stretches;

/// The share of its width by which a spline may stray to a side, and the metres that it always may.
const STRAY: f32 = 0.3;
const LEAST_STRAY: f32 = 1.0;
/// A miss in height shows this much more.
const HEIGHT_WEIGHT: f32 = 3.0;

pub fn rivers(landscape: &Landscape) -> Vec<Spline> {
    let spline = |stations: &[Station]| {
        let knot = |station: &Station| station.position.extend(2.0 * station.half_width).as_vec4();
        let (mut spline, kept) = thinned(&Vec::from_iter(stations.iter().map(knot)));
        spline.speeds = kept.into_iter().map(|index| stations[index].speed as f32).collect();
        spline
    };
    river_stretches(landscape).map(spline).collect()
}

pub fn roads(landscape: &Landscape) -> Vec<Spline> {
    // A road keeps its true heights.
    let stretch = DVec3::ONE.with_y(landscape.terrain.exaggeration());
    let mut splines = Vec::new();
    for course in &landscape.roads {
        let knot = |point: &DVec3| (point * stretch).extend(course.road().width).as_vec4();
        let stretches = landscape.stretches_shown(course.line(), |point| point.xz());
        splines.extend(stretches.map(|line| thinned(&Vec::from_iter(line.iter().map(knot))).0));
    }
    splines
}

/// By Douglas and Peucker (1973), with the indices that are kept. Each of two or more `knots` is a point and a width.
fn thinned(knots: &[Vec4]) -> (Spline, Vec<usize>) {
    let weighed = |index: usize| knots[index] * Vec4::new(1.0, HEIGHT_WEIGHT, 1.0, 0.5);
    let (mut kept, mut ends) = (vec![0], vec![knots.len() - 1]);
    while let (Some(&first), Some(&last)) = (kept.last(), ends.last()) {
        let way = (weighed(last) - weighed(first)).normalize_or_zero();
        let miss = |index: usize| {
            let offset = weighed(index) - weighed(first);
            (
                offset.reject_from_normalized(way).length()
                    / (STRAY * knots[index].w).max(LEAST_STRAY),
                index,
            )
        };
        match (first + 1..last).map(miss).max_by(|one, other| one.0.total_cmp(&other.0)) {
            Some((miss, worst)) if miss > 1.0 => ends.push(worst),
            _ => kept.extend(ends.pop()),
        }
    }
    let points = kept.iter().map(|&index| knots[index].truncate().into()).collect();
    let widths = kept.iter().map(|&index| knots[index].w).collect();
    (Spline { points, widths, speeds: Vec::new() }, kept)
}
