//! The eye adapts to the dusk inside a wood.

use std::f32::consts::PI;

use glam::{FloatExt, Vec3Swizzles};
use tarnfall_terrain::Frustum;

use super::Instances;
use crate::Landscape;

/// Metres round the eye within which trees count, the nearer the more.
const RADIUS: f32 = 32.0;
/// Multiplies the exposure under a closed canopy.
const MOST_ADAPTED: f32 = 3.0;

impl Instances {
    /// What the trees over the eye multiply the exposure by. It follows from the eye's place alone,
    /// so the tiles of a still and the frames of a film agree.
    pub(super) fn adapt(&mut self, landscape: &Landscape) -> f32 {
        let (eye, all_round) = (self.sight.eye, Frustum { planes: Vec::new() });
        let mut overhead = 0.0;
        let scatters = landscape.planting.scatters.iter().enumerate();
        for (index, scatter) in scatters.filter(|(_, it)| it.has_canopy() && it.density > 0.0) {
            let measures = scatter.model.measures();
            let reach = f64::from(RADIUS + measures.size);
            self.stands.visit_near(index, &all_round, (eye, reach), |square, _| {
                let corner = (square.origin - eye).as_vec3();
                for tree in square.instances.iter() {
                    let foot = corner + tree.offset;
                    let nearness = (1.0 - foot.xz().length() / RADIUS).max(0.0);
                    let is_over = (-foot.y / (measures.size * tree.scale)).smoothstep(0.9, 0.3);
                    overhead += PI * (measures.radius * tree.scale).powi(2) * nearness * is_over;
                }
            });
        }
        let crowns_deep = overhead / (PI * RADIUS * RADIUS / 3.0);
        MOST_ADAPTED.powf(crowns_deep.smoothstep(0.45, 1.5))
    }
}
