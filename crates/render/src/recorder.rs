//! What passes record with. It keeps their pipelines, targets and buffers from frame to frame, so a
//! pass is a function with no state of its own.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::sync::Arc;

use bytemuck::Pod;
use tarnfall_gpu::{
    Attachment, Bindings, Buffer, BufferSlice, Device, Draw, Encoder, Extent, Format, Image,
    ImageDesc, ImageLayer, Load, Pass, Pipeline, PipelineDesc,
};
use tarnfall_terrain::Window;

use crate::ground::GroundResources;
use crate::instances::Instances;
use crate::shader::shared::TABLE_WIDTH;
use crate::targets::Reused;
use crate::{Error, Landscape};

/// Something that a pass works out from the landscape when first asked, and keeps.
pub(crate) trait Derived: Any + Send + Sync + Sized {
    fn derive(encoder: &mut Encoder<'_>, landscape: &Landscape) -> Result<Self, Error>;

    fn is_outdated_by(change: &Change<'_>) -> bool;
}

/// An edit.
pub(crate) struct Change<'a> {
    pub old: &'a Landscape,
    pub new: &'a Landscape,
    /// Holds all the heights that differ.
    pub heights: Option<Window>,
}

struct Kept {
    value: Arc<dyn Any + Send + Sync>,
    is_outdated_by: fn(&Change<'_>) -> bool,
}

/// Each is known again by its name and constants, so no other may have that name.
#[derive(Default)]
pub(crate) struct Pipelines(HashMap<(&'static str, Vec<u32>), Pipeline>);

impl Pipelines {
    pub fn get(&mut self, device: &Device, desc: PipelineDesc<'_>) -> Result<Pipeline, Error> {
        let key = (desc.name, desc.constants.to_vec());
        if let Some(known) = self.0.get(&key) {
            return Ok(known.clone());
        }
        let pipeline = Pipeline::new(device, desc)?;
        Ok(self.0.entry(key).or_insert(pipeline).clone())
    }
}

/// Outlives the frames.
#[derive(Default)]
pub(crate) struct DerivedCache {
    pipelines: Pipelines,
    targets: HashMap<String, Reused>,
    derived: HashMap<TypeId, Kept>,
    /// By a map's name, a hash of what it was last drawn from.
    drawn: HashMap<String, u64>,
    /// Indices for this many quads.
    quads: Option<(u32, Buffer)>,
}

impl DerivedCache {
    pub fn follow(&mut self, change: &Change<'_>) {
        self.derived.retain(|_, kept| !(kept.is_outdated_by)(change));
        self.forget_drawn();
    }

    /// Whether no frame has been recorded yet.
    pub fn is_new(&self) -> bool {
        self.pipelines.0.is_empty()
    }

    /// Outdates all the maps of [`Recorder::is_outdated`].
    pub fn forget_drawn(&mut self) {
        self.drawn.clear();
    }
}

pub(crate) struct Recorder<'a, 'q> {
    pub encoder: &'a mut Encoder<'q>,
    pub landscape: &'a Landscape,
    pub ground: &'a mut GroundResources,
    pub instances: &'a mut Instances,
    pub store: &'a mut DerivedCache,
}

impl Recorder<'_, '_> {
    pub fn pipeline(&mut self, desc: PipelineDesc<'_>) -> Result<Pipeline, Error> {
        self.store.pipelines.get(self.encoder.device(), desc)
    }

    /// The image of that name, which is made again if it was last of another kind or size.
    pub fn target(&mut self, name: &str, desc: ImageDesc) -> Result<Image, Error> {
        self.store.targets.entry(name.into()).or_default().get(self.encoder.device(), desc)
    }

    pub fn derived<T: Derived>(&mut self) -> Result<Arc<T>, Error> {
        let known = self.store.derived.get(&TypeId::of::<T>());
        if let Some(known) = known.and_then(|kept| kept.value.clone().downcast().ok()) {
            return Ok(known);
        }
        let value = Arc::new(T::derive(self.encoder, self.landscape)?);
        let kept = Kept { value: value.clone(), is_outdated_by: T::is_outdated_by };
        self.store.derived.insert(TypeId::of::<T>(), kept);
        Ok(value)
    }

    /// Whether the map of that name must be drawn: after an edit, or if `sources` are not those that
    /// it was last drawn from. They must settle its size too.
    pub fn is_outdated(&mut self, name: &str, sources: impl Hash) -> bool {
        let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(sources);
        self.store.drawn.insert(name.into(), hash) != Some(hash)
    }

    pub fn upload<T: Pod>(&mut self, data: &[T]) -> Result<BufferSlice, Error> {
        Ok(self.encoder.upload(data)?)
    }

    /// A long array in an image, row after row; see `lib/table.glsl`. Software fetches from one far
    /// sooner than from a storage buffer.
    pub fn table<T: Pod>(
        &mut self,
        name: &str,
        format: Format,
        values: &[T],
    ) -> Result<Image, Error> {
        let mut bytes: Vec<u8> = bytemuck::cast_slice(values).to_vec();
        let row_bytes = TABLE_WIDTH as usize * format.texel_bytes();
        // Rounded up, so that a length that wavers does not make a new image every frame.
        let rows = bytes.len().div_ceil(row_bytes).next_power_of_two();
        bytes.resize(row_bytes * rows, 0);
        let image =
            self.target(name, ImageDesc::texture(format, Extent::new(TABLE_WIDTH, rows as u32)))?;
        self.encoder.write_image(&image.layer(0), 0, &bytes)?;
        Ok(image)
    }

    /// One triangle over the whole target.
    pub fn fullscreen(
        &mut self,
        desc: PipelineDesc<'_>,
        bindings: Bindings,
    ) -> Result<Draw, Error> {
        Ok(Draw::new(&self.pipeline(desc.pixel_bound())?, bindings, 3))
    }

    /// `count` quads of four vertices. Unlike instancing, this is fast on every device.
    pub fn quads(
        &mut self,
        desc: PipelineDesc<'_>,
        bindings: Bindings,
        count: u32,
    ) -> Result<Draw, Error> {
        let pipeline = self.pipeline(desc)?;
        let indices = match &self.store.quads {
            Some((capacity, indices)) if count <= *capacity => indices,
            _ => {
                let capacity = count.next_power_of_two();
                let quad = |index: u32| [0, 1, 2, 2, 1, 3].map(|corner| 4 * index + corner);
                let buffer =
                    self.encoder.create_buffer(&Vec::from_iter((0..capacity).map(quad)))?;
                &self.store.quads.insert((capacity, buffer)).1
            }
        };
        Ok(Draw::new(&pipeline, bindings, 6 * count).indexed(indices))
    }

    /// A pass with one colour target and no depth.
    pub fn filter(
        &mut self,
        name: &str,
        target: &ImageLayer,
        load: Load,
        draw: Draw,
    ) -> Result<(), Error> {
        let colors = &[Attachment { target, load }];
        Ok(self.encoder.pass(Pass { name, colors, depth: None, draws: &[draw], area: None })?)
    }
}
