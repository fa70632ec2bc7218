use glam::{Vec3, Vec4};

use crate::{Coding, ColorMap, Texture};

/// What a material's shader is given. `shaders/lib/material.glsl` has the other side.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Shading<'a> {
    /// The shader.
    pub shader: Shader<'a>,
    /// `parameters.color`. With a colour map, that is the colour beyond it instead.
    pub color: Vec3,
    /// `parameters.values`.
    pub values: [f32; 16],
    /// What `map_color` reads; white without one.
    pub color_map: Option<&'a ColorMap>,
    /// Whether `map_color` gives linear light or the stored values.
    pub color_map_coding: Coding,
    /// The images that it declares itself.
    pub images: Vec<ShaderImage<'a>>,
    /// The uniform blocks that it declares itself.
    pub blocks: Vec<ShaderBlock>,
    /// Its specialization constant 3, for the length of a loop.
    pub count: u32,
}

/// Where a material's code is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shader<'a> {
    /// In `shaders/materials/NAME.glsl`, which `cargo xtask compile-shaders` builds in.
    Named(&'static str),
    /// In this SPIR-V, from `cargo xtask compile-material`.
    Compiled(&'a [u8]),
}

/// A `sampler2D` that repeats, with mip levels.
#[derive(Debug, Clone, Copy)]
pub struct ShaderImage<'a> {
    /// The variable's name.
    pub name: &'static str,
    /// Its pixels.
    pub texture: &'a Texture,
    /// What they stand for.
    pub coding: Coding,
}

/// A uniform block of `vec4`.
#[derive(Debug, Clone)]
pub struct ShaderBlock {
    /// The block's name.
    pub name: &'static str,
    /// As many as it declares, and at most 1,024.
    pub values: Vec<Vec4>,
}

impl Shading<'_> {
    /// `shaders/materials/NAME.glsl`, with all its parameters 0.
    pub fn new(name: &'static str) -> Self {
        Self {
            shader: Shader::Named(name),
            color: Vec3::ZERO,
            values: [0.0; 16],
            color_map: None,
            color_map_coding: Coding::Srgb,
            images: Vec::new(),
            blocks: Vec::new(),
            count: 1,
        }
    }
}
