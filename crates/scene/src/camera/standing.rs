//! A camera on someone's shoulders.

use glam::{DVec2, DVec3, UVec2, Vec3Swizzles};
use tarnfall_landscape::Camera;
use tarnfall_terrain::{Alignment, Surface, Terrain};

use super::Subject;

/// Cells each way that are searched for a summit.
const MOST_SEARCHED: f64 = 1000.0;
/// Metres to the point that the eye is aimed at, which the editor orbits round.
const SIGHT: f64 = 100.0;

/// Where someone stands, and which way they look.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Stance {
    /// X and Z in the world, in metres.
    pub at: DVec2,
    /// Metres from the ground, or from any water over it, to the eye.
    pub height: f64,
    /// Degrees clockwise from true north; by default the way that the scene's camera faces.
    pub heading: Option<f64>,
    /// Degrees above level.
    pub pitch: f64,
    /// Metres within which the highest ground is stood on instead; 0 by default.
    pub summit: f64,
}

impl Stance {
    /// Metres from the ground to a standing person's eye.
    pub const EYE_HEIGHT: f64 = 1.7;

    /// At eye height, looking level.
    pub fn new(at: DVec2) -> Self {
        Self { at, height: Self::EYE_HEIGHT, heading: None, pitch: 0.0, summit: 0.0 }
    }

    /// The eye and the target as they are drawn; `None` if there is no level ground there. `own` is
    /// the scene's camera.
    pub(crate) fn view(&self, subject: &Subject<'_>, own: Camera) -> Option<[DVec3; 2]> {
        let terrain = Some(&subject.landscape.terrain)
            .filter(|_| subject.landscape.alignment == Alignment::Xz)?;
        let at = self.at - subject.stretch.placement.position.xz();
        let foot =
            highest_near(terrain, DVec3::new(at.x, terrain.height_at(at)?, at.y), self.summit);
        let water = subject.landscape.water_surface_at(foot.xz());
        let foot = foot.with_y(water.map_or(foot.y, |level| level.max(foot.y)));
        let (eye, north) = (foot + DVec3::Y * self.height, subject.chart.north_at(foot.xz()));
        let sight = own.target - own.eye;
        let heading = self.heading.map_or(sight.x.atan2(-sight.z), |it| (it + north).to_radians());
        let (rise, run) = self.pitch.to_radians().sin_cos();
        Some([eye, eye + SIGHT * DVec3::new(run * heading.sin(), rise, -run * heading.cos())])
    }
}

/// `point`, or any higher sample within `reach` metres of it.
fn highest_near(terrain: &Terrain, point: DVec3, reach: f64) -> DVec3 {
    let grid = terrain.grid();
    let (middle, cells) =
        (grid.sample_at(point.xz()), (reach / grid.cell_size()).min(DVec2::splat(MOST_SEARCHED)));
    let [first, last] =
        [(middle - cells).ceil(), middle + cells].map(|it| it.as_uvec2().min(grid.cells()));
    let samples = (first.y..=last.y)
        .flat_map(|row| (first.x..=last.x).map(move |column| UVec2::new(column, row)));
    let points = samples.filter_map(|at| Some(grid.point_of(at, terrain.sample(at)?)));
    points
        .filter(|it| it.xz().distance(point.xz()) <= reach)
        .fold(point, |top, it| if it.y > top.y { it } else { top })
}
