//! What passes keep from frame to frame.

use std::any::{Any, TypeId};
use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use foldhash::HashMap;
use foldhash::quality::FixedState;
use tarnfall_gpu::{Buffer, ComputePipeline, Encoder, Image, Pipeline};

use crate::change::Change;
use crate::targets::{KeptMap, Scratch, Target};
use crate::{Error, Landscape};

/// Something that a pass works out from the landscape when first asked, and keeps.
pub(crate) trait Derived: Any + Send + Sync + Sized {
    fn derive(encoder: &mut Encoder<'_>, landscape: &Landscape) -> Result<Self, Error>;

    fn is_outdated_by(change: &Change<'_>) -> bool;
}

struct Kept {
    value: Arc<dyn Any + Send + Sync>,
    is_outdated_by: fn(&Change<'_>) -> bool,
}

/// A pipeline's name and its constants, which no other may share.
pub(crate) type PipelineKey = (&'static str, Vec<u32>);

#[derive(Default)]
pub(crate) struct Cache {
    pub pipelines: HashMap<PipelineKey, Pipeline>,
    /// Those that have the ground's material in them.
    pub material_pipelines: HashMap<PipelineKey, Pipeline>,
    pub compute_pipelines: HashMap<PipelineKey, ComputePipeline>,
    pub targets: HashMap<Target, Image>,
    pub scratch: HashMap<Scratch, Buffer>,
    /// Indices for this many quads.
    pub quads: Option<(u32, Buffer)>,
    derived: HashMap<TypeId, Kept>,
    /// A hash of what each was last drawn from.
    drawn: HashMap<KeptMap, u64>,
}

impl Cache {
    pub fn follow(&mut self, change: &Change<'_>) {
        self.derived.retain(|_, kept| !(kept.is_outdated_by)(change));
        self.forget_drawn();
    }

    pub fn derived<T: Derived>(
        &mut self,
        encoder: &mut Encoder<'_>,
        landscape: &Landscape,
    ) -> Result<Arc<T>, Error> {
        let known = self.derived.get(&TypeId::of::<T>());
        if let Some(known) = known.and_then(|kept| kept.value.clone().downcast().ok()) {
            return Ok(known);
        }
        let value = Arc::new(T::derive(encoder, landscape)?);
        let kept = Kept { value: value.clone(), is_outdated_by: T::is_outdated_by };
        self.derived.insert(TypeId::of::<T>(), kept);
        Ok(value)
    }

    /// Whether `map` must be drawn: after an edit, or if `sources` are not those that it was last drawn
    /// from. They must settle its size too.
    pub fn is_outdated(&mut self, map: KeptMap, sources: impl Hash) -> bool {
        let hash = FixedState::default().hash_one(sources);
        self.drawn.insert(map, hash) != Some(hash)
    }

    /// Has `map` drawn when it is next asked for, whatever its sources.
    pub fn outdate(&mut self, map: KeptMap) {
        self.drawn.remove(&map);
    }

    /// Outdates every [`KeptMap`].
    pub fn forget_drawn(&mut self) {
        self.drawn.clear();
    }
}
