use glam::{Vec3, Vec4};
use tarnfall_terrain::{Survey, Window};

use crate::error::require;
use crate::{Error, Landscape, MaterialKind, ShaderBlock, Shading};

/// A colour for each height. The stops ascend, and the ends hold beyond them.
#[derive(Debug, Clone, PartialEq)]
pub struct HeightRamp(pub Vec<RampStop>);

/// One colour of a [`HeightRamp`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct RampStop {
    /// In metres.
    pub height: f64,
    /// Linear RGB.
    pub color: Vec3,
}

impl HeightRamp {
    /// The most stops.
    pub const MAX_STOPS: usize = 64;

    /// The linear RGB at a height in metres.
    pub fn color_at(&self, height: f64) -> Vec3 {
        let next = self.0.partition_point(|stop| stop.height <= height);
        match (self.0.get(next.saturating_sub(1)), self.0.get(next)) {
            (Some(below), Some(above)) if next > 0 => {
                let share = (height - below.height) / (above.height - below.height);
                below.color.lerp(above.color, share as f32)
            }
            (end, _) => end.map_or(Vec3::ZERO, |stop| stop.color),
        }
    }
}

impl MaterialKind for HeightRamp {
    fn shading(&self) -> Shading<'_> {
        let mut values = Vec::from_iter(self.0.iter().map(|it| it.color.extend(it.height as f32)));
        values.resize(Self::MAX_STOPS, Vec4::ZERO);
        let blocks = vec![ShaderBlock { name: "Ramp", values }];
        Shading { blocks, count: self.0.len() as u32, ..Shading::new("height") }
    }

    fn albedo(&self, landscape: &Landscape, window: Window) -> Vec<Vec3> {
        let heights = Survey::new(&landscape.terrain).heights(window);
        heights.texels().iter().map(|&height| self.color_at(height.into())).collect()
    }

    fn check(&self) -> Result<(), Error> {
        require((1..=Self::MAX_STOPS).contains(&self.0.len()), "ramp", "from 1 to 64 stops")?;
        require(self.0.is_sorted_by_key(|stop| stop.height), "ramp", "in order of height")
    }
}
