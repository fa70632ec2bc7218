//! What frames have drawn, and what that cost.

use std::time::Duration;

use tarnfall_gpu::PassTime;
use tarnfall_terrain::Chunk;

/// How much the main view drew.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub struct Geometry {
    /// The terrain's triangles, skirts included.
    pub triangles: u64,
    /// Chunks.
    pub batches: u32,
    /// Plants, rocks and objects, as meshes or as impostors.
    pub instances: u64,
}

impl Geometry {
    pub(crate) fn of(chunks: &[Chunk]) -> Self {
        let triangles = chunks.iter().map(|chunk| u64::from(chunk.triangle_count())).sum();
        Self { triangles, batches: chunks.len() as u32, instances: 0 }
    }
}

/// What a [`Still`](crate::Still) has cost so far.
#[derive(Debug, Clone, PartialEq, Default)]
#[non_exhaustive]
pub struct StillStats {
    /// Wall time from the start of recording until the device finished, without read-back.
    pub elapsed: Duration,
    /// The part of that in which the calling thread was not waiting for the device.
    pub host: Duration,
    /// Sent to the device.
    pub uploaded_bytes: u64,
    /// The device's time in each pass.
    pub passes: Vec<PassTime>,
    /// The terrain of the main view.
    pub geometry: Geometry,
}

impl StillStats {
    /// Counts another part of the same picture.
    pub(crate) fn add(&mut self, part: &Self) {
        self.elapsed += part.elapsed;
        self.host += part.host;
        self.uploaded_bytes += part.uploaded_bytes;
        self.add_passes(&part.passes);
        self.geometry.triangles += part.geometry.triangles;
        self.geometry.batches += part.geometry.batches;
        self.geometry.instances += part.geometry.instances;
    }

    pub(crate) fn add_passes(&mut self, passes: &[PassTime]) {
        for pass in passes {
            match self.passes.iter_mut().find(|known| known.name == pass.name) {
                Some(known) => known.milliseconds += pass.milliseconds,
                None => self.passes.push(pass.clone()),
            }
        }
    }
}
