//! What a waterfall does to the natural scatters round it: it sweeps plants away, and breaks rock.

use glam::{DVec2, FloatExt, Vec3Swizzles};
use tarnfall_terrain::BezierPath;

use super::habitat::Growth;
use crate::{Landscape, Species};

/// Half-widths from a fall's middle beyond which it changes nothing.
const REACH: f64 = 3.2;

impl Landscape {
    /// Changes the `growths` of `species` at `places`, whose `slopes` are in degrees.
    pub(super) fn wear_by_falls(
        &self,
        species: Species,
        places: &[DVec2],
        slopes: &[f32],
        growths: &mut [Growth],
    ) {
        let Some(least) = places.iter().copied().reduce(DVec2::min) else { return };
        let most = places.iter().copied().fold(least, DVec2::max);
        let of_rivers = self.rivers.iter().flat_map(|river| river.falls());
        let of_rivers = of_rivers.map(|fall| (&fall.path, fall.width));
        let all =
            self.waterfalls.iter().map(|fall| (&fall.path, f64::from(fall.width))).chain(of_rivers);
        for (path, width) in all {
            let [first, last] = corners(path, REACH * width / 2.0);
            if first.cmpgt(most).any() || last.cmplt(least).any() {
                continue;
            }
            for ((&place, &slope), growth) in places.iter().zip(slopes).zip(&mut *growths) {
                let nearest = (place.clamp(first, last) == place).then(|| path.nearest(place));
                if let Some(nearest) = nearest.flatten() {
                    *growth =
                        worn(*growth, species, (2.0 * nearest.distance / width) as f32, slope);
                }
            }
        }
    }
}

/// `distance` is in half-widths from the middle of the water.
fn worn(growth: Growth, species: Species, distance: f32, slope: f32) -> Growth {
    let nearness = distance.smoothstep(REACH as f32, 2.0);
    let beside = nearness * distance.smoothstep(0.8, 1.3);
    match species {
        Species::Outcrop if distance < REACH as f32 => Growth {
            share: (growth.share * (1.0 - nearness)).max(beside * slope.smoothstep(25.0, 45.0)),
            vigour: growth.vigour.lerp(0.45, nearness),
        },
        Species::Boulder => Growth {
            share: growth.share.max(beside.max(0.4 * nearness) * slope.smoothstep(55.0, 40.0)),
            vigour: growth.vigour.max(1.0 + nearness),
        },
        _ => Growth { share: growth.share * distance.smoothstep(0.9, 1.5), ..growth },
    }
}

/// Of a box that holds all within `metres` of `path`, seen from above.
fn corners(path: &BezierPath, metres: f64) -> [DVec2; 2] {
    let points = (0..=4 * path.segments()).map(|quarter| path.point(quarter as f64 / 4.0).xz());
    let [least, most] =
        points.fold([DVec2::MAX, DVec2::MIN], |[least, most], at| [least.min(at), most.max(at)]);
    [least - metres, most + metres]
}
