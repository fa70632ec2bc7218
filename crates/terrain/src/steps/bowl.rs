use crate::error::{Error, require_length, require_offset};
use crate::{Heightfield, Patch, Reach, Step, StepContext};

/// A round basin about the origin that rises smoothly to a plateau.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Bowl {
    /// Metres to the steepest ring, at half height. The plateau starts twice as far out.
    pub radius: f64,
    /// Metres from the floor to the plateau.
    pub height: f64,
}

impl Bowl {
    /// A bowl of `radius` and `height`, in metres.
    pub fn new(radius: f64, height: f64) -> Self {
        Self { radius, height }
    }

    /// Adds the bowl to `field`.
    pub fn apply(&self, field: &mut Heightfield) -> Result<(), Error> {
        self.add_to(&mut field.into())
    }

    fn add_to(&self, patch: &mut Patch<f32>) -> Result<(), Error> {
        require_length(self.radius, "radius")?;
        require_offset(self.height, "height")?;
        patch.reshape(|position, old| old + self.rise_at(position));
        Ok(())
    }

    /// Metres added at an XZ position.
    fn rise_at(&self, position: glam::DVec2) -> f64 {
        let d = (position.length() / self.radius).min(2.0);
        self.height * if d < 1.0 { d * d / 2.0 } else { 1.0 - (2.0 - d).powi(2) / 2.0 }
    }
}

impl Step for Bowl {
    fn reach(&self) -> Reach {
        Reach::Sample
    }

    fn run(&self, context: &mut StepContext<'_>) -> Result<(), Error> {
        self.add_to(&mut context.heights.patch())
    }

    fn feature_radius(&self) -> Option<f64> {
        Some(2.0 * self.radius)
    }
}
