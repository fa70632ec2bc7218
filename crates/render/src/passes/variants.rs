//! One pair of shaders under many specialization constants, each loaded when first drawn with.

use std::borrow::Cow;
use std::collections::HashMap;

use tarnfall_gpu::{DepthTest, Device, Pipeline, PipelineDesc};

use crate::Error;

pub(super) struct Variants {
    name: &'static str,
    vertex: &'static [u8],
    fragment: Cow<'static, [u8]>,
    depth: DepthTest,
    loaded: HashMap<Vec<u32>, Pipeline>,
}

impl Variants {
    pub fn new(
        name: &'static str,
        vertex: &'static [u8],
        fragment: impl Into<Cow<'static, [u8]>>,
        depth: DepthTest,
    ) -> Self {
        Self { name, vertex, fragment: fragment.into(), depth, loaded: HashMap::new() }
    }

    pub fn get(&mut self, device: &Device, constants: &[u32]) -> Result<&Pipeline, Error> {
        if !self.loaded.contains_key(constants) {
            let desc = PipelineDesc::new(self.name, self.vertex, &self.fragment).depth(self.depth);
            self.loaded
                .insert(constants.to_vec(), Pipeline::new(device, desc.constants(constants))?);
        }
        Ok(&self.loaded[constants])
    }
}
