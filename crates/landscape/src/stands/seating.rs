//! How a model sits on sloping ground.

use std::f64::consts::TAU;

use glam::{DVec2, Vec2, Vec3Swizzles};
use tarnfall_terrain::Surface;

use crate::{Landscape, Object};

/// Places round a model's foot at which the ground is measured.
const SOUNDINGS: u32 = 8;

impl Landscape {
    /// Leans `object` with the ground by `align`, from 0 to 1, and sinks it until no side of its foot
    /// hangs in the air. It waits for tiles that are paged out.
    pub fn seat(&self, object: &mut Object, align: f32) {
        let Object { model, instance } = object;
        let (centre, foot) = (instance.position.xz(), model.foot() * instance.scale);
        let followed = if align > 0.0 { align * slope(self, centre, foot) } else { Vec2::ZERO };
        let gap = |index: u32| {
            let way = DVec2::from_angle(TAU * f64::from(index) / f64::from(SOUNDINGS));
            let offset = way * f64::from(foot);
            let sole = instance.position.y + offset.dot(followed.as_dvec2());
            Some(sole - self.terrain.height_at(centre + offset)?)
        };
        instance.sunk = (0..SOUNDINGS).filter_map(gap).fold(0.0, f64::max) as f32;
        instance.lean = lean(followed);
    }
}

/// The rise over run of the drawn ground along X and Z, across `radius` metres to either side.
pub(super) fn slope(landscape: &Landscape, centre: DVec2, radius: f32) -> Vec2 {
    let radius = f64::from(radius).max(0.1);
    let along = |axis: DVec2| {
        let [before, after] =
            [-radius, radius].map(|step| landscape.terrain.height_at(centre + axis * step));
        Some((after? - before?) / (2.0 * radius))
    };
    DVec2::from([DVec2::X, DVec2::Y].map(|axis| along(axis).unwrap_or(0.0))).as_vec2()
}

/// The [lean](crate::Instance::lean) of what stands square on a `slope`.
pub(super) fn lean(slope: Vec2) -> Vec2 {
    Vec2::ZERO - slope / (1.0 + slope.length_squared()).sqrt()
}
