//! Meshes with few triangles.

use super::{Mesh, greedy, outline, patches};
use crate::error::require;
use crate::{Error, Heightfield};

/// When [`Mesh::adaptive`] stops: at whichever limit comes first.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct MeshLimits {
    /// The most that any sample may lie above or below the mesh, in metres. 0 by default.
    pub max_error: f64,
    /// The most triangles. No limit by default.
    pub max_triangles: u32,
}

impl Default for MeshLimits {
    fn default() -> Self {
        Self { max_error: 0.0, max_triangles: u32::MAX }
    }
}

/// A [`Mesh`] with few triangles, and how well it fits.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct AdaptiveMesh {
    /// A triangle list whose vertices are samples.
    pub mesh: Mesh,
    /// The greatest vertical gap to a sample, in metres.
    pub error: f64,
}

impl Mesh {
    /// Meshes the cells that have data with as few triangles as `limits` allow, in about
    /// O(samples × log triangles). Outlines of no-data are kept exactly. `progress` hears 0 to 1.
    pub fn adaptive(
        field: &Heightfield,
        limits: MeshLimits,
        progress: &(dyn Fn(f64) + Sync),
    ) -> Result<AdaptiveMesh, Error> {
        require(limits.max_error >= 0.0, "max_error", "0 or more")?;
        let outline = outline::samples(field);
        let fit = match patches::Patches::plan(field, limits)? {
            Some(patches) => patches.fit(&outline, progress)?,
            None => greedy::fit(field, &outline, limits, progress)?,
        };
        Ok(AdaptiveMesh {
            mesh: Self::of_samples(field, &fit.points, fit.triangles),
            error: fit.error.into(),
        })
    }
}
