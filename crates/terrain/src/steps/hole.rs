use crate::{Error, Reach, Step, StepContext};

/// Takes the ground away. Under a [mask](crate::Masked) it does so wherever that is above 0.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Hole;

impl Step for Hole {
    fn reach(&self) -> Reach {
        Reach::Sample
    }

    fn run(&self, context: &mut StepContext<'_>) -> Result<(), Error> {
        context.heights.patch().reshape(|_, _| f64::NAN);
        Ok(())
    }
}
