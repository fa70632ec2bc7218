//! The lake that a click would make.

use glam::{DVec2, DVec3, UVec2, Vec3Swizzles};
use tarnfall_terrain::{Basin, Lake, Surface, Terrain};

/// Squares on a side of the lattice that a shore is traced on.
const SQUARES: u32 = 96;

pub struct Shore {
    /// Where the pointer was.
    pub sought_from: DVec2,
    pub basin: Basin,
    /// Short pieces of its outline, in true metres.
    pub pieces: Vec<[DVec3; 2]>,
}

impl Shore {
    /// `None` if there is no hollow at `at`.
    pub fn find(ground: &Terrain, at: DVec2) -> Option<Self> {
        let basin = Lake::new(at).fill(ground).ok()?;
        let [least, most] = basin.corners();
        let depth_at = |corner: UVec2| {
            let at = least + (most - least) * corner.as_dvec2() / f64::from(SQUARES);
            let depth = ground.height_at(at).map_or(-1.0, |height| basin.level() - height);
            (at, if basin.covers(at) { depth } else { -depth.abs() })
        };
        // Marching squares. A saddle's two pieces may pair up either way.
        let trace = |index: u32| {
            let first = UVec2::new(index % SQUARES, index / SQUARES);
            let corners =
                [UVec2::ZERO, UVec2::X, UVec2::ONE, UVec2::Y].map(|step| depth_at(first + step));
            let crossing = |side: usize| {
                let [(from, before), (to, after)] = [corners[side], corners[(side + 1) % 4]];
                let at = from.lerp(to, before / (before - after));
                ((before > 0.0) != (after > 0.0)).then(|| at.extend(basin.level()).xzy())
            };
            Vec::from_iter((0..4).filter_map(crossing)).as_chunks().0.to_vec()
        };
        let pieces = (0..SQUARES * SQUARES).flat_map(trace).collect();
        Some(Self { sought_from: at, basin, pieces })
    }
}
