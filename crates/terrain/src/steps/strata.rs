use crate::{Error, Field, Heights, Reach, Step, StepContext, Strata};

impl StepContext<'_> {
    /// Writes [`Field::HARDNESS`] for the ground as it is now, if there are strata. A step that wears
    /// the ground down calls it last.
    pub fn expose_beds(&mut self) {
        let (Some(strata), Heights::Whole(field)) = (self.fields.strata, &self.heights) else {
            return;
        };
        let (beds, mut hardness) = (strata.beds(), (**field).clone());
        hardness.reshape(|position, height| beds.hardness(position, height));
        self.fields.insert(Field::HARDNESS, hardness.into_heights());
    }
}

impl Step for Strata {
    fn reach(&self) -> Reach {
        Reach::Sample
    }

    fn run(&self, context: &mut StepContext<'_>) -> Result<(), Error> {
        self.check()?;
        context.fields.strata = Some(*self);
        context.expose_beds();
        Ok(())
    }

    fn why_idle(&self) -> Option<&'static str> {
        None
    }

    fn cost(&self) -> f32 {
        0.01
    }
}
