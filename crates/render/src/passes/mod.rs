//! One module for each pass.

mod batches;
mod bloom;
mod finish;
mod lighting;
mod plinth;
mod rivers;
mod spheres;
mod terrain;
mod variants;
mod water;
mod waterfalls;

use glam::DVec3;
use tarnfall_gpu::{Attachment, Bindings, Buffer, Draw, Encoder, ImageLayer, Load, Pass, Pipeline};

pub(crate) use bloom::BloomPass;
pub(crate) use finish::FinishPass;
pub(crate) use lighting::LightingPass;
pub(crate) use plinth::PlinthPass;
pub(crate) use rivers::RiverPass;
pub(crate) use spheres::SpherePass;
pub(crate) use terrain::TerrainPass;
pub(crate) use water::{Reflected, WaterPass, refraction_reach};
#[cfg(test)]
pub(crate) use waterfalls::PARTICLES_PER_ROW;
pub(crate) use waterfalls::WaterfallPass;

use crate::shader::spirv;
use crate::targets::ViewTargets;
use crate::view::View;
use crate::{Error, Frame};
use variants::Variants;

static FULLSCREEN: &[u8] = spirv!("fullscreen.vert");
static FILTER: &[u8] = spirv!("filter.vert");

/// What every pass of one view is given.
pub(crate) struct ViewContext<'a> {
    pub frame: &'a Frame,
    /// Positions on the GPU are measured from here.
    pub origin: DVec3,
    pub view: View,
    pub targets: ViewTargets,
    /// The environment, the view and its G-buffer.
    pub bindings: Bindings,
    /// The value of `SKY_PARTS`.
    pub sky_parts: u32,
}

impl ViewContext<'_> {
    pub fn bindings(&self) -> Bindings {
        self.bindings.clone()
    }

    /// Clears the G-buffer and fills it.
    pub fn write_gbuffer(&self, encoder: &mut Encoder<'_>, draws: &[Draw]) -> Result<(), Error> {
        let ViewTargets { albedo, normal, depth, .. } = &self.targets;
        Ok(encoder.pass(Pass {
            name: &format!("{}gbuffer", self.view.label()),
            colors: &[albedo, normal].map(|target| Attachment { target, load: Load::Discard }),
            depth: Some(Attachment { target: depth, load: Load::Clear }),
            draws,
            area: self.view.area,
        })?)
    }

    /// Draws into the lit picture, testing against the G-buffer's depth.
    pub fn write_lit(
        &self,
        encoder: &mut Encoder<'_>,
        name: &str,
        load: Load,
        draws: &[Draw],
    ) -> Result<(), Error> {
        if draws.is_empty() {
            return Ok(());
        }
        Ok(encoder.pass(Pass {
            name: &format!("{}{name}", self.view.label()),
            colors: &[Attachment { target: &self.targets.lit, load }],
            depth: Some(Attachment { target: &self.targets.depth, load: Load::Keep }),
            draws,
            area: self.view.area,
        })?)
    }
}

fn fullscreen(pipeline: &Pipeline, bindings: Bindings) -> Draw {
    Draw::new(pipeline, bindings, 3)
}

/// A pass with one colour target and no depth.
fn filter(
    encoder: &mut Encoder<'_>,
    name: &str,
    target: &ImageLayer,
    load: Load,
    draw: Draw,
) -> Result<(), Error> {
    let colors = &[Attachment { target, load }];
    Ok(encoder.pass(Pass { name, colors, depth: None, draws: &[draw], area: None })?)
}

/// Indices for any number of quads. Unlike instancing, this is fast on every device.
#[derive(Default)]
pub(crate) struct Quads {
    indices: Option<Buffer>,
    capacity: u32,
}

impl Quads {
    fn draw(
        &mut self,
        encoder: &mut Encoder<'_>,
        pipeline: &Pipeline,
        bindings: Bindings,
        count: u32,
    ) -> Result<Draw, Error> {
        let indices = match &self.indices {
            Some(indices) if count <= self.capacity => indices,
            _ => {
                let capacity = count.next_power_of_two();
                let quad = |index: u32| [0, 1, 2, 2, 1, 3].map(|corner| 4 * index + corner);
                let buffer = encoder.create_buffer(&Vec::from_iter((0..capacity).map(quad)))?;
                self.capacity = capacity;
                self.indices.insert(buffer)
            }
        };
        Ok(Draw::new(pipeline, bindings, 6 * count).indexed(indices))
    }
}
