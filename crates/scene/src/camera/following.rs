//! A flight along a track, from behind and above.

use glam::{DVec2, DVec3, Vec3Swizzles};
use tarnfall_landscape::Camera;
use tarnfall_terrain::Surface;

use super::Subject;
use super::framing::Framing;
use super::path::Waypoint;

const STATIONS: usize = 240;
/// Metres up for each one back.
const RISE: f64 = 0.62;

/// The shares of the flight's time by which it has reached the track's end, and by which it has drawn back.
pub const ALONG: f64 = 0.76;
const DRAWN_BACK: f64 = 0.94;

/// It covers the stretches of `track` on the land at an even pace, and then draws back to show them all in a
/// picture of `viewport` pixels.
pub fn along(
    subject: &Subject<'_>,
    track: &[Vec<DVec2>],
    seconds: f64,
    fov: f64,
    viewport: DVec2,
) -> Option<Vec<Waypoint>> {
    let (landscape, stride) = (subject.landscape, subject.landscape.draping_stride(track.iter()));
    let runs = Vec::from_iter(track.iter().flat_map(|line| landscape.drape_in_sight(line, stride)));
    let (mut marks, mut so_far) = (Vec::new(), 0.0);
    for run in &runs {
        marks.push(so_far);
        for pair in run.windows(2) {
            so_far += pair[0].xz().distance(pair[1].xz());
            marks.push(so_far);
        }
    }
    let run = runs.concat();
    let length = marks.last().copied().filter(|it| *it > 0.0)?;
    let station = |index: usize| {
        let along = length * index as f64 / (STATIONS - 1) as f64;
        let next = marks.partition_point(|mark| *mark < along).clamp(1, run.len() - 1);
        run[next - 1]
            .lerp(run[next], (along - marks[next - 1]) / (marks[next] - marks[next - 1]).max(1e-9))
    };
    let targets = smoothed(&Vec::from_iter((0..STATIONS).map(station)), 7.0);

    // Bearings are smoothed, and not directions, so that a hairpin swings the camera round.
    let course = smoothed(&targets, 12.0);
    let turn = |bearing: &mut f64, pair: &[DVec3]| {
        let way = (pair[1] - pair[0]).xz().try_normalize();
        *bearing += way.map_or(0.0, |way| DVec2::from_angle(*bearing).angle_to(way));
        Some(DVec3::splat(*bearing))
    };
    let bearings = smoothed(&Vec::from_iter(course.windows(2).scan(0.0, turn)), 22.0);
    let distance =
        (0.16 * length).max(40.0 * landscape.terrain.grid().cell_size().max_element()).min(length);
    let eye = |(index, target): (usize, &DVec3)| {
        let back = -DVec2::from_angle(bearings[index.min(STATIONS - 2)].x) * distance;
        let clearing = (4..=16).map(|step| f64::from(step) / 16.0).filter_map(|share| {
            Some(
                (landscape.terrain.height_at(target.xz() + back * share)? - target.y) / share
                    + 0.15 * distance,
            )
        });
        target + DVec3::new(back.x, clearing.fold(RISE * distance, f64::max), back.y)
    };
    let eyes = Vec::from_iter(targets.iter().enumerate().map(eye));
    let highest = |index: usize| {
        let near = &eyes[index.saturating_sub(12)..(index + 13).min(STATIONS)];
        eyes[index].with_y(near.iter().map(|it| it.y).fold(f64::MIN, f64::max))
    };
    let eyes = smoothed(&Vec::from_iter((0..STATIONS).map(highest)), 6.0);
    let waypoint = |(index, (eye, target)): (usize, (DVec3, DVec3))| Waypoint {
        time: ALONG * seconds * index as f64 / (STATIONS - 1) as f64,
        camera: Camera::new(eye, target, fov),
    };
    let mut waypoints = Vec::from_iter(eyes.into_iter().zip(targets).enumerate().map(waypoint));
    let last = waypoints.last()?.camera;
    let whole = Framing::round_route(subject, run, viewport, fov).facing(last.eye - last.target);
    waypoints
        .extend([DRAWN_BACK, 1.0].map(|share| Waypoint { time: share * seconds, camera: whole }));
    Some(waypoints)
}

/// By a Gaussian whose deviation is `width` places. The ends are held.
fn smoothed(points: &[DVec3], width: f64) -> Vec<DVec3> {
    let reach = (3.0 * width) as isize;
    let mean = |index: usize| {
        let weighted = (-reach..=reach).map(|offset| {
            let point = points[index.saturating_add_signed(offset).min(points.len() - 1)];
            point.extend(1.0) * (-0.5 * (offset as f64 / width).powi(2)).exp()
        });
        let sum: glam::DVec4 = weighted.sum();
        sum.truncate() / sum.w
    };
    (0..points.len()).map(mean).collect()
}
