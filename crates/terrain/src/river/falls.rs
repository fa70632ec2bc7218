use std::ops::Range;

use glam::DVec3;

use super::Station;
use crate::BezierPath;

/// The slope from which water falls rather than runs: 39°.
const FALLING_SLOPE: f64 = 0.8;

/// A stretch where a river drops steeply, by more than its depth and half its width.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Fall {
    /// The middle of the water's surface at the top, in metres.
    pub lip: DVec3,
    /// The same where it lands.
    pub foot: DVec3,
    /// Metres across at the lip.
    pub width: f64,
    /// The water's surface from lip to foot.
    pub path: BezierPath,
    /// The course's stations from lip to foot.
    pub stations: Range<usize>,
}

/// Each drops by more metres than `least_drop` gives for its lip.
pub(super) fn find(stations: &[Station], least_drop: impl Fn(&Station) -> f64) -> Vec<Fall> {
    let is_steep = |a: &Station, b: &Station| {
        a.position.y - b.position.y >= FALLING_SLOPE * (b.distance - a.distance)
    };
    let mut end = 0;
    let fall = |run: &[Station]| {
        end += run.len();
        let (lip, foot) = (run[0].position, run[run.len() - 1].position);
        (lip.y - foot.y > least_drop(&run[0])).then_some(())?;
        let (width, stations) = (2.0 * run[0].half_width, end - run.len()..end);
        Some(Fall { lip, foot, width, path: path_down(run)?, stations })
    };
    stations.chunk_by(is_steep).filter_map(fall).collect()
}

/// `None` where the ground is beyond the heights that a path takes.
fn path_down(run: &[Station]) -> Option<BezierPath> {
    let last = run.len() - 1;
    let legs = 3 * last.div_ceil(9).min(100);
    let control = |index: usize| {
        let place = (index * last) as f64 / legs as f64;
        let near = (place as usize).min(last - 1);
        run[near].position.lerp(run[near + 1].position, place - near as f64)
    };
    BezierPath::new((0..=legs).map(control).collect()).ok()
}
