//! `kind = "scale"`.

use tarnfall_terrain::{Error, Reach, SharedStep, Step, StepContext};

use super::kind::{Beginning, MakesStep, Surroundings};
use crate::error::Result;
use crate::schema::LandSize;
use crate::schema::macros::keys;
use crate::schema::values::Number;

keys! {
    /// Multiplies the heights, and then adds to them.
    #[serde(default)]
    #[sets(Rescale, usually = usual())]
    pub struct ScaleStepKeys {
        /// Multiplies the heights.
        #[key(unit = "×", log = [0.1, 10.0])]
        pub factor: Option<Number> => scale,
        /// Is then added.
        #[key(unit = "m", slider = LandSize::rise_or_fall)]
        pub offset: Option<Number> => offset,
    }
}

/// Multiplies the heights, and then adds metres to them.
#[derive(Debug, PartialEq)]
pub(crate) struct Rescale {
    pub scale: f64,
    pub offset: f64,
}

impl Step for Rescale {
    fn reach(&self) -> Reach {
        Reach::Sample
    }

    fn run(&self, context: &mut StepContext<'_>) -> Result<(), Error> {
        context.heights.patch().reshape(|_, old| old * self.scale + self.offset);
        for level in context.fields.ponds.iter_mut().flat_map(|pond| &mut pond.level) {
            *level = *level * self.scale + self.offset;
        }
        Ok(())
    }
}

fn usual() -> Rescale {
    Rescale { scale: 1.0, offset: 0.0 }
}

impl MakesStep for ScaleStepKeys {
    fn steps(&self, _: &Surroundings<'_>) -> Result<Vec<SharedStep>> {
        Ok(vec![self.applied_to(usual()).shared()])
    }

    fn begin(&mut self, _: Beginning) -> bool {
        self.factor = Some(Number(1.5));
        true
    }
}
