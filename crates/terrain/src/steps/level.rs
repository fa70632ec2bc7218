use crate::error::require_offset;
use crate::{Error, Reach, Step, StepContext};

/// Brings the ground to one height. Under a [mask](crate::Masked) it makes a pad.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Level {
    /// In metres.
    pub height: f64,
}

impl Step for Level {
    fn reach(&self) -> Reach {
        Reach::Sample
    }

    fn run(&self, context: &mut StepContext<'_>) -> Result<(), Error> {
        require_offset(self.height, "height")?;
        context.heights.patch().reshape(|_, old| if old.is_finite() { self.height } else { old });
        Ok(())
    }
}
