//! The ground of a map, for those who draw it a tile at a time.

use glam::UVec2;

use super::ground::GroundPainter;
use super::layout::Layout;
use super::{SheetPlan, ground_painter};

/// The lit ground of a map of any size, with its water, data and fills. It has no lines or text.
pub struct GroundTiles<'a>(GroundPainter<'a>);

impl<'a> GroundTiles<'a> {
    /// All of `plan`'s frame in `size` pixels.
    pub fn new(plan: &SheetPlan<'a>, size: UVec2) -> Self {
        let layout = Layout { page: size, corner: UVec2::ZERO, map: size, room: size, unit: 1.0 };
        Self(ground_painter(plan, layout, plan.extremes()))
    }

    /// A rectangle of pixels, row by row: premultiplied sRGB, and metres as drawn, or NaN off the ground.
    pub fn block(&self, corner: UVec2, size: UVec2) -> (Vec<[u8; 4]>, Vec<f32>) {
        self.0.block(corner, size)
    }
}
