//! What stands on the ground: where it is, which of it a view needs, and its models on the device.

mod auto_exposure;
mod models;
mod select;
mod sight;
mod stands;

use tarnfall_landscape::Object;

pub(crate) use models::{DeviceModels, DevicePart};
pub(crate) use select::{Batch, Detail, Form, Query, Selection};
pub(crate) use sight::Sight;
use stands::Stands;

use crate::Landscape;
use crate::recorder::Change;
use crate::tiles::StreamingMode;
use crate::view::View;

/// Outlives the frames.
pub(crate) struct Instances {
    pub models: DeviceModels,
    /// That of the frame in hand.
    pub sight: Sight,
    /// Multiplies that frame's exposure.
    pub adaptation: f32,
    stands: Stands,
}

impl Instances {
    pub fn new(landscape: &Landscape) -> Self {
        Self {
            models: DeviceModels::default(),
            sight: Sight::default(),
            adaptation: 1.0,
            stands: Stands::new(landscape),
        }
    }

    pub fn begin_frame(&mut self, landscape: &Landscape, main: &View, streaming: StreamingMode) {
        self.sight = Sight::new(landscape, main);
        self.stands.begin_frame(streaming, self.sight.most_instances as usize / 2);
        self.adaptation = self.adapt(landscape);
    }

    pub fn is_settled(&self) -> bool {
        self.stands.is_settled()
    }

    /// It changes whenever an instance may have.
    pub fn version(&self) -> u64 {
        self.stands.version
    }

    pub fn follow(&mut self, change: &Change<'_>) {
        let (old, new) = (&change.old.planting, &change.new.planting);
        let scattered = new.scatters.iter().map(|scatter| &scatter.model);
        self.models.keep_only(scattered.chain(new.objects.iter().map(|object| &object.model)));
        let beyond = |own: &[Object], other: &[Object]| {
            let differs = |(at, it): &(usize, &Object)| other.get(*at) != Some(it);
            Vec::from_iter(own.iter().enumerate().filter(differs).map(|(_, it)| it.clone()))
        };
        let moved = [beyond(&old.objects, &new.objects), beyond(&new.objects, &old.objects)];
        self.stands.follow(change, &moved.concat());
    }
}
