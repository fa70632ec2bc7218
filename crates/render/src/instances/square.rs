//! The instances on one square of ground.

use std::sync::Arc;

use glam::{DVec2, DVec3, IVec2, Vec3, Vec3Swizzles};
use tarnfall_landscape::{Instance, Model};
use tarnfall_terrain::{Bounds, Footprint, Surface, Survey, Window};

use super::blocks::Placed;
use crate::Landscape;

/// The share of a scatter's reach at which its lowest ranks give way.
const THINNING_START: f32 = 0.4;

pub(super) struct Square {
    pub origin: DVec3,
    /// Those that last longest come first.
    pub instances: Arc<[Placed]>,
    /// The least and the greatest.
    pub scales: [f32; 2],
    /// Round their models.
    pub bounds: Bounds,
    /// Its own ground, with a floor under all of that.
    pub ground: Bounds,
    pub footprint: Footprint,
}

impl Square {
    /// The one at `place` in the lattice of the scatter at `index`.
    pub fn of_scatter(landscape: &Landscape, index: usize, place: IVec2) -> Self {
        let scatter = &landscape.planting.scatters[index];
        let [min, max] =
            [0.0, 1.0].map(|step| (place.as_dvec2() + step) * landscape.stand_size(scatter));
        let stand = landscape.stand(index, min, max);
        let until = |instance: &Instance| {
            let size = instance.scale * scatter.model.measures().size / scatter.size();
            (THINNING_START + (1.0 - THINNING_START) * instance.rank * instance.rank)
                * size.min(1.0).sqrt()
        };
        let floor = if scatter.has_canopy() { floor_under(landscape, min, max) } else { f64::MIN };
        let ground = Bounds { min: min.extend(floor).xzy(), max: max.extend(floor.max(0.0)).xzy() };
        Self {
            ground,
            footprint: stand.footprint,
            ..Self::of(&scatter.model, &stand.instances, until)
        }
    }

    /// Of `instances` that lie close together. It hides nothing.
    pub fn of(model: &Model, instances: &[Instance], until: impl Fn(&Instance) -> f32) -> Self {
        let origin = instances.first().map_or(DVec3::ZERO, |first| first.position);
        let place = |instance: &Instance| {
            let look = (instance.tint.max(Vec3::ZERO).map(f32::sqrt) * 64.0)
                .extend(instance.crowding * 255.0)
                + 0.5;
            let [east, south] =
                instance.lean.to_array().map(|own| (own * 2047.0).round() as i32 as u32 & 0xFFF);
            Placed {
                offset: (instance.position - origin).as_vec3() - Vec3::Y * instance.sunk,
                scale: instance.scale,
                rotation: instance.rotation.rem_euclid(360.0).to_radians(),
                look: u32::from_le_bytes(look.to_array().map(|level| level as u8)),
                shape_and_lean: instance.shape | east << 8 | south << 20,
                until: until(instance),
            }
        };
        let mut placed = Vec::from_iter(instances.iter().map(place));
        placed.sort_by(|one, other| other.until.total_cmp(&one.until));
        let scales = || instances.iter().map(|instance| instance.scale);
        let scales = [scales().fold(f32::MAX, f32::min), scales().fold(0.0, f32::max)];
        let positions = || instances.iter().map(|instance| instance.position);
        let overhang = overhang(model, scales[1]);
        let bounds = Bounds {
            min: positions().fold(origin, DVec3::min) - overhang,
            max: positions().fold(origin, DVec3::max) + overhang,
        };
        let ground = Bounds { min: origin.with_y(f64::MIN), max: origin };
        Self {
            origin,
            instances: placed.into(),
            scales,
            bounds,
            ground,
            footprint: Footprint::default(),
        }
    }
}

/// Metres from its origin that an instance of `model` may reach.
pub(super) fn overhang(model: &Model, scale: f32) -> f64 {
    1.5 * f64::from(model.measures().size * scale)
}

/// The lowest ground in a rectangle; far below everything if some of it is missing.
fn floor_under(landscape: &Landscape, min: DVec2, max: DVec2) -> f64 {
    let grid = landscape.terrain.grid();
    let (origin, end) =
        (grid.sample_at(min).floor().as_ivec2(), grid.sample_at(max).ceil().as_ivec2() + 1);
    let window = Window { level: 0, origin, size: (end - origin).as_uvec2() };
    if window.size.max_element() > 512 {
        return f64::MIN;
    }
    let heights = Survey::new(&landscape.terrain).heights(window);
    let known = heights.texels().iter().map(|&texel| if texel.is_nan() { f32::MIN } else { texel });
    known.fold(f32::MAX, f32::min).into()
}
