use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{DVec2, FloatExt, IVec2};

use super::blocks_near;
use crate::error::{require, require_length, require_offset};
use crate::resample::cubic_weights;
use crate::scatter::ease;
use crate::sheet::same_bits;
use crate::{Block, Error, Grid, Heightfield, Patch, Reach, Step, StepContext, Surface};

/// Another heightfield, placed, turned and blended into the ground.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Stamp {
    image: Image,
    /// The XZ position of its middle, in metres.
    pub centre: DVec2,
    /// Metres from its first sample to its last, before it is turned.
    pub size: DVec2,
    /// Degrees clockwise from above.
    pub rotation: f64,
    /// Multiplies its heights.
    pub scale: f64,
    /// Metres that are then added to them.
    pub offset: f64,
    /// How it meets the ground.
    pub blend: StampBlend,
    /// Metres inside its edge over which it gives way to the ground.
    pub fade: f64,
}

/// How a [`Stamp`]'s heights meet the ground's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum StampBlend {
    /// Their sum.
    #[default]
    Add,
    /// The stamp's alone.
    Replace,
    /// The higher.
    Max,
    /// The lower.
    Min,
}

#[derive(Debug, Clone)]
struct Image(Arc<Heightfield>);

impl PartialEq for Image {
    fn eq(&self, Self(other): &Self) -> bool {
        Arc::ptr_eq(&self.0, other)
            || self.0.grid() == other.grid() && same_bits(self.0.heights(), other.heights())
    }
}

impl Stamp {
    /// `heights` added as they are, at the origin. Its no-data changes nothing.
    pub fn new(heights: Arc<Heightfield>) -> Self {
        Self {
            centre: DVec2::ZERO,
            size: heights.grid().extent(),
            rotation: 0.0,
            scale: 1.0,
            offset: 0.0,
            blend: StampBlend::Add,
            fade: 0.0,
            image: Image(heights),
        }
    }

    /// The XZ positions of its corners in metres, clockwise from its north-east one.
    pub fn corners(&self) -> [DVec2; 4] {
        let turn = DVec2::from_angle(self.rotation.to_radians());
        [[0.5, -0.5], [0.5, 0.5], [-0.5, 0.5], [-0.5, -0.5]]
            .map(|it| self.centre + turn.rotate(self.size * DVec2::from(it)))
    }

    /// Stamps any patch of heights, in metres.
    pub fn press(&self, patch: &mut Patch<f32>) -> Result<(), Error> {
        require_offset(self.centre.abs().element_sum(), "at")?;
        self.size.to_array().into_iter().try_for_each(|side| require_length(side, "size"))?;
        require_offset(self.rotation, "rotation")?;
        require_offset(self.scale, "height")?;
        require_offset(self.offset, "base")?;
        require((0.0..=1e9).contains(&self.fade), "fade", "from 0 to 1e9 m")?;
        let back = DVec2::from_angle(-self.rotation.to_radians());
        patch.reshape(|position, old| {
            let at = back.rotate(position - self.centre);
            let inside = self.size / 2.0 - at.abs() + 1e-6;
            let own = (inside.min_element() > 0.0 && old.is_finite())
                .then(|| self.height(at / self.size + 0.5));
            let Some(own) = own.filter(|it| it.is_finite()) else { return old };
            let new = match self.blend {
                StampBlend::Add => old + own,
                StampBlend::Replace => own,
                StampBlend::Max => old.max(own),
                StampBlend::Min => old.min(own),
            };
            old.lerp(new, ease(inside.x / self.fade) * ease(inside.y / self.fade))
        });
        Ok(())
    }

    /// `place` runs from 0 to 1 across it.
    fn height(&self, place: DVec2) -> f64 {
        let Image(field) = &self.image;
        let at = place.clamp(DVec2::ZERO, DVec2::ONE) * field.grid().cells().as_dvec2();
        let (corner, [across, down]) =
            (at.as_ivec2() - 1, at.fract().to_array().map(cubic_weights));
        let sample = |at: IVec2| f64::from(field.extended(at.x.into(), at.y.into()));
        let tap = |index: usize| {
            sample(corner + IVec2::new(index as i32 % 4, index as i32 / 4))
                * across[index % 4]
                * down[index / 4]
        };
        let smooth: f64 = (0..16).map(tap).sum();
        self.offset
            + self.scale * if smooth.is_finite() { smooth } else { sample(at.round().as_ivec2()) }
    }
}

impl Step for Stamp {
    fn reach(&self) -> Reach {
        Reach::Sample
    }

    fn run(&self, context: &mut StepContext<'_>) -> Result<(), Error> {
        self.press(&mut context.heights.patch())
    }

    fn is_local(&self) -> bool {
        true
    }

    fn footprint(&self, grid: &Grid) -> Result<BTreeSet<Block>, Error> {
        blocks_near([(self.centre, self.size.length() / 2.0)], grid, "size")
    }
}
