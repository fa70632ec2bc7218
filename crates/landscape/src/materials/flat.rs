use glam::Vec3;
use tarnfall_terrain::Window;

use crate::{Landscape, MaterialKind, Shading};

/// Plain diffuse, with this albedo.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Flat(pub Vec3);

impl MaterialKind for Flat {
    fn shading(&self) -> Shading<'_> {
        Shading { color: self.0, ..Shading::new("flat") }
    }

    fn albedo(&self, _: &Landscape, window: Window) -> Vec<Vec3> {
        vec![self.0; window.size.x as usize * window.size.y as usize]
    }
}
