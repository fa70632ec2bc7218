//! Finds ground that nearer ground hides.

use std::ops::Range;

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::Bounds;

/// Bearings round the eye; each is a pixel or two wide in a usual view.
const BEARINGS: usize = 4096;

/// For each bearing, the slope below which every ray from the eye has met the ground.
///
/// The eye is over the ground and above it, and boxes come in the order in which rays reach them.
#[derive(Debug, Clone)]
pub struct Horizon {
    eye: DVec3,
    slopes: Vec<f32>,
}

/// A box as the eye sees it from the side.
struct Silhouette {
    /// They run on past a whole turn.
    bearings: Range<f64>,
    /// Level metres to its nearest and furthest points.
    near: f64,
    far: f64,
}

impl Horizon {
    /// With nothing hidden from an `eye`, in metres.
    pub fn new(eye: DVec3) -> Self {
        Self { eye, slopes: vec![f32::NEG_INFINITY; BEARINGS] }
    }

    /// True only if all of `bounds` is behind what has been added.
    pub fn hides(&self, bounds: &Bounds) -> bool {
        let Some(Silhouette { bearings, near, far }) = self.outline(bounds) else { return false };
        let rise = bounds.max.y - self.eye.y;
        let steepest = (rise / near).max(rise / far) as f32;
        (bearings.start as usize..=bearings.end as usize)
            .all(|bearing| self.slopes[bearing % BEARINGS] > steepest)
    }

    /// Adds ground that covers `bounds` and is nowhere below its floor.
    pub fn add(&mut self, bounds: &Bounds) {
        let Some(Silhouette { bearings, near, far }) = self.outline(bounds) else { return };
        let rise = bounds.min.y - self.eye.y;
        let lowest = (rise / near).min(rise / far) as f32;
        for bearing in bearings.start as usize + 1..bearings.end as usize {
            let slope = &mut self.slopes[bearing % BEARINGS];
            *slope = slope.max(lowest);
        }
    }

    /// `None` if the eye is over the box.
    fn outline(&self, bounds: &Bounds) -> Option<Silhouette> {
        let (min, max) = ((bounds.min - self.eye).xz(), (bounds.max - self.eye).xz());
        let near = min.max(-max).max(DVec2::ZERO).length();
        if near == 0.0 {
            return None;
        }
        let straddles_east = min.x > 0.0 && min.y < 0.0 && max.y >= 0.0;
        let corners = [min, max, min.with_x(max.x), max.with_x(min.x)].map(|corner| {
            bearing_of(corner) + f64::from(straddles_east && corner.y >= 0.0) * BEARINGS as f64
        });
        let [start, end] =
            [f64::min, f64::max].map(|pick| corners.into_iter().fold(corners[0], pick));
        Some(Silhouette { bearings: start..end, near, far: min.abs().max(max.abs()).length() })
    }
}

/// Rises with the angle from east through south, from 0 to [`BEARINGS`], with no arctangent.
fn bearing_of(offset: DVec2) -> f64 {
    let eastward = offset.x / offset.abs().element_sum();
    let quarters = if offset.y >= 0.0 { 1.0 - eastward } else { 3.0 + eastward };
    quarters * (BEARINGS / 4) as f64
}
