//! A material that a user has compiled. Only this module knows that one must fit the engine's shaders.

mod interface;

use glam::Vec3;
use tarnfall_terrain::Window;

use interface::check_interface;
use tarnfall_landscape::{Error, Landscape, Layers, MaterialKind, Shader, Shading};

/// A material function compiled by `cargo xtask compile-material`. Only a device can run it, so its
/// exported colour is that of its layers.
#[derive(Debug, Clone, PartialEq)]
pub struct CompiledMaterial {
    module: Vec<u8>,
    uses_layers: bool,
    /// What the function reads as `parameters.values`.
    pub values: [f32; 16],
    /// What `layered` draws, and the image that `map_color` reads.
    pub layers: Layers,
}

impl CompiledMaterial {
    /// Fails, saying why, if `module` does not fit the engine's interface.
    pub fn new(module: Vec<u8>, layers: Layers) -> Result<Self, Error> {
        let uses_layers = check_interface(&module)?.has_layers;
        Ok(Self { module, uses_layers, values: [0.0; 16], layers })
    }
}

impl MaterialKind for CompiledMaterial {
    fn shading(&self) -> Shading<'_> {
        let mut shading = self.layers.shading();
        shading.shader = Shader::Compiled(&self.module);
        shading.values = self.values;
        shading
    }

    fn albedo(&self, landscape: &Landscape, window: Window) -> Vec<Vec3> {
        self.layers.albedo(landscape, window)
    }

    fn layers(&self) -> Option<&Layers> {
        self.uses_layers.then_some(&self.layers)
    }
}
