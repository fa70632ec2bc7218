//! What stands on the ground: where it is, which of it a view needs, and its models on the device.

mod auto_exposure;
mod blocks;
mod models;
mod objects;
mod select;
mod sight;
mod square;
mod stands;

use tarnfall_gpu::{Buffer, Device, Encoder};
use tarnfall_landscape::Object;

use blocks::Blocks;
pub(crate) use models::{DeviceModels, DevicePart};
use objects::ObjectGroup;
pub(crate) use select::{Batch, Detail, Query, Selection};
pub(crate) use sight::Sight;
use stands::Stands;

use crate::change::Change;
use crate::tiles::StreamingMode;
use crate::view::View;
use crate::{Error, Landscape};

/// Of the instances on the device.
const MOST_BYTES: u64 = 1 << 29;

/// Outlives the frames.
pub(crate) struct Instances {
    pub models: DeviceModels,
    /// That of the frame in hand.
    pub sight: Sight,
    /// Multiplies that frame's exposure.
    pub adaptation: f32,
    stands: Stands,
    objects: Vec<ObjectGroup>,
    blocks: Blocks,
}

impl Instances {
    pub fn new(device: &Device, landscape: &Landscape) -> Self {
        let mut blocks = Blocks::new(device.info().max_storage_bytes.min(MOST_BYTES));
        Self {
            objects: objects::gather(&landscape.planting.objects, &mut blocks),
            blocks,
            models: DeviceModels::default(),
            sight: Sight::default(),
            adaptation: 1.0,
            stands: Stands::new(landscape),
        }
    }

    pub fn begin_frame(&mut self, landscape: &Landscape, main: &View, streaming: StreamingMode) {
        self.sight = Sight::new(landscape, main);
        self.stands.begin_frame(streaming, self.sight.most_instances as usize / 2);
        self.blocks.release(&std::mem::take(&mut self.stands.released));
        self.adaptation = self.adapt(landscape);
    }

    /// Sends the device what it lacks for drawing `selections`.
    pub fn upload(
        &mut self,
        encoder: &mut Encoder<'_>,
        selections: &[&Selection],
    ) -> Result<(), Error> {
        let batches = selections.iter().flat_map(|selection| &selection.batches);
        self.models
            .require(encoder, batches.map(|batch| (&batch.model, batch.shape, batch.form)))?;
        self.blocks.upload(encoder)
    }

    /// Holds every block that a selection has named.
    pub fn buffer(&self) -> Option<&Buffer> {
        self.blocks.buffer.as_ref()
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
        if old.objects != new.objects {
            for (_, blocks) in self.objects.iter().flat_map(|group| &group.squares) {
                self.blocks.release(blocks);
            }
            self.objects = objects::gather(&new.objects, &mut self.blocks);
        }
        self.stands.follow(change, &moved.concat());
    }
}
