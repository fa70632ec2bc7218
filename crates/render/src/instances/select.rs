//! Chooses the instances of one view, and the form in which each is drawn.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use glam::{DVec3, Vec3};
use tarnfall_landscape::{Model, Scatter, Species};
use tarnfall_terrain::{Bounds, Frustum, Horizon};

use super::Instances;
use super::sight::radius_holding;
use super::stands::Placed;
use crate::Landscape;
use crate::shader::shader_struct;

/// Pixels by which a coarser level may be off.
const PIXEL_ERROR: f32 = 1.5;
/// An impostor may be enlarged by this much.
const ENLARGEMENT: f32 = 1.2;
/// The share of its distance over which one form dissolves into the next.
const DISSOLVE: f32 = 0.05;
/// The share of its last distance over which an instance shrinks away.
const SHRINK: f32 = 0.2;
/// Of one scatter's coarsest meshes, all round the eye. Impostors come nearer to keep within it.
const MOST_TRIANGLES: f64 = 6e6;
/// Draws are ordered by these, each twice as far as the last, so that near ones hide far ones.
const BANDS: usize = 10;
/// Metres to the end of the first.
const FIRST_BAND: f32 = 16.0;

shader_struct! {
    pub(crate) struct GpuInstance as Instance {
        position: Vec3,
        scale: f32,
        rotation: f32,
        look: u32,
        kept_from: f32,
        kept_to: f32,
    }
}

/// What a view wants.
pub(crate) struct Query {
    pub frustum: Frustum,
    /// Positions on the device are measured from here.
    pub origin: DVec3,
    pub detail: Detail,
}

pub(crate) enum Detail {
    /// A camera, with its pixels from the pinhole to the picture.
    Camera { eye: DVec3, focal_length: f64, culls_hidden: bool },
    /// A map of shadows whose texels are `texel` metres across, within `reach` of `centre`.
    Map { centre: DVec3, reach: f64, texel: f64 },
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Form {
    /// At this level of detail.
    Mesh(usize),
    /// With views of this many pixels.
    Impostor(u32),
}

/// Instances that are drawn alike.
pub(crate) struct Batch {
    pub model: Arc<Model>,
    pub shape: usize,
    pub form: Form,
    pub instances: Range<u32>,
    band: usize,
}

#[derive(Default)]
pub(crate) struct Selection {
    pub instances: Vec<GpuInstance>,
    /// From near to far.
    pub batches: Vec<Batch>,
    /// Each once, though it is in two forms.
    pub count: u64,
    /// Round them, for the light that will be looked up there.
    pub grounds: Vec<Bounds>,
}

/// Sorts one model's instances by band, shape and form.
struct Sorter<'a> {
    query: &'a Query,
    model: &'a Arc<Model>,
    /// Each form, and the metres across a pixel from which it is used at a scale of 1.
    forms: Vec<(Form, f32)>,
    /// From here on the last form is used at any scale.
    crowded_from: f32,
    lists: Vec<Vec<GpuInstance>>,
    planes: Vec<glam::Vec4>,
}

impl Instances {
    pub fn select(&mut self, landscape: &Landscape, query: &Query) -> Selection {
        let mut selection = Selection::default();
        let mut objects: BTreeMap<(&str, *const Model), Sorter<'_>> = BTreeMap::new();
        for object in &landscape.planting.objects {
            let (model, position) = (&object.model, object.instance.position);
            let sorter = objects.entry((model.name(), Arc::as_ptr(model)));
            let sorter = sorter.or_insert_with(|| Sorter::new(query, model, None));
            let placed = Placed::new(&object.instance, position, 1.0);
            let is_near = position.distance(self.sight.eye) < landscape.view_distance;
            if is_near && sorter.add(&placed, (position - query.origin).as_vec3(), 1.0) {
                let reach = f64::from(model.measures().size * placed.scale);
                selection.count += 1;
                selection.grounds.push(Bounds { min: position - reach, max: position + reach });
            }
        }
        objects.into_values().for_each(|sorter| sorter.finish(&mut selection));
        for (index, scatter) in landscape.planting.scatters.iter().enumerate() {
            self.select_scatter(landscape, (index, scatter), query, &mut selection);
        }
        selection.batches.sort_by_key(|batch| batch.band);
        selection
    }

    fn select_scatter(
        &mut self,
        landscape: &Landscape,
        (index, scatter): (usize, &Scatter),
        query: &Query,
        selection: &mut Selection,
    ) {
        let (eye, own_reach) = (self.sight.eye, self.sight.reach(landscape, scatter));
        let (centre, reach, mut horizon) = match query.detail {
            _ if scatter.density == 0.0 => return,
            Detail::Camera { culls_hidden, .. } => {
                (eye, own_reach, culls_hidden.then(|| Horizon::new(eye)))
            }
            Detail::Map { centre, reach, texel } => {
                let is_grass = scatter.model.species() == Some(Species::Grass);
                let is_too_many = reach > radius_holding(self.sight.most_instances, scatter);
                if is_grass || is_too_many || f64::from(scatter.size()) < 4.0 * texel {
                    return;
                }
                (centre, reach, None)
            }
        };
        let thins = matches!(query.detail, Detail::Camera { .. });
        let (mut sorter, from_eye) = (None, (query.origin - eye).as_vec3());
        for square in self.stands.near(index, &query.frustum, centre, reach) {
            let is_seen = !square.instances.is_empty()
                && query.frustum.may_contain(&square.bounds)
                && horizon.as_ref().is_none_or(|horizon| !horizon.hides(&square.bounds));
            horizon.iter_mut().for_each(|it| it.add(&square.ground));
            if !is_seen {
                continue;
            }
            let sorter = sorter.get_or_insert_with(|| {
                let impostor = self.sight.impostor_side(&scatter.model);
                Sorter::new(query, &scatter.model, impostor.map(|side| (side, scatter)))
            });
            let nearest = if thins { (square.bounds.distance_to(eye) / reach) as f32 } else { 0.0 };
            let (corner, before) = ((square.origin - query.origin).as_vec3(), selection.count);
            for placed in square.instances.iter().take_while(|instance| instance.until > nearest) {
                let position = corner + placed.offset;
                let left = 1.0 - (position + from_eye).length() / (placed.until * reach as f32);
                let growth = if thins { (left / SHRINK).min(1.0) } else { 1.0 };
                selection.count +=
                    u64::from(growth > 0.0 && sorter.add(placed, position, growth.sqrt()));
            }
            selection.grounds.extend((selection.count > before).then_some(square.bounds));
        }
        sorter.into_iter().for_each(|sorter| sorter.finish(selection));
    }
}

impl<'a> Sorter<'a> {
    /// `impostor` is its pixels across, and the scatter that it serves.
    fn new(query: &'a Query, model: &'a Arc<Model>, impostor: Option<(u32, &Scatter)>) -> Self {
        let levels = model.shapes()[0].levels.iter().enumerate();
        let mut forms =
            Vec::from_iter(levels.map(|(at, it)| (Form::Mesh(at), it.error / PIXEL_ERROR)));
        let mut crowded_from = f32::MAX;
        if let Some((side, scatter)) = impostor {
            let from = model.measures().size / (ENLARGEMENT * side as f32);
            forms.retain(|(_, own)| *own < from);
            let parts = &model.shapes()[0].levels[forms.len() - 1].parts;
            let triangles: usize = parts.iter().map(|part| part.indices.len() / 3).sum();
            if let Detail::Camera { focal_length, .. } = query.detail {
                crowded_from = (radius_holding(MOST_TRIANGLES / triangles as f64, scatter)
                    / focal_length) as f32;
            }
            forms.push((Form::Impostor(side), from));
        }
        let planes = query.frustum.planes.iter();
        let planes =
            planes.map(|it| it.normal.extend(it.normal.dot(query.origin - it.point)).as_vec4());
        let lists = vec![Vec::new(); BANDS * model.shape_count() * forms.len()];
        Self { query, model, forms, crowded_from, lists, planes: planes.collect() }
    }

    /// False if it is out of view. `growth` shrinks it.
    fn add(&mut self, placed: &Placed, position: Vec3, growth: f32) -> bool {
        let (shape, scale) = (&self.model.shapes()[placed.shape as usize], placed.scale * growth);
        let centre = position + Vec3::Y * 0.5 * (shape.top + shape.bottom) * scale;
        let radius = 1.1 * scale * (0.5 * (shape.top - shape.bottom) + shape.radius);
        if self.planes.iter().any(|plane| plane.dot(centre.extend(1.0)) < -radius) {
            return false;
        }
        let (distance, pixel_size, dissolve) = match self.query.detail {
            Detail::Camera { eye, focal_length, .. } => {
                let distance = position.distance((eye - self.query.origin).as_vec3());
                (distance, distance / focal_length as f32, DISSOLVE)
            }
            Detail::Map { texel, .. } => (0.0, texel as f32, 1e-6),
        };
        let start = |form: usize| (self.forms[form].1 * placed.scale).min(self.crowded_from);
        let form = (1..self.forms.len()).rfind(|&it| start(it) <= pixel_size).unwrap_or(0);
        let share =
            if form == 0 { 1.0 } else { ((pixel_size / start(form) - 1.0) / dissolve).min(1.0) };
        let band =
            ((distance / FIRST_BAND) as u32 * 2).max(1).ilog2().min(BANDS as u32 - 1) as usize;
        let list =
            (band * self.model.shape_count() + placed.shape as usize) * self.forms.len() + form;
        let Placed { rotation, look, .. } = *placed;
        let kept = |kept_from: f32, kept_to: f32| GpuInstance {
            position,
            scale,
            rotation,
            look,
            kept_from,
            kept_to,
        };
        self.lists[list].push(kept(0.0, share));
        if share < 1.0 {
            self.lists[list - 1].push(kept(share, 1.0));
        }
        true
    }

    fn finish(self, selection: &mut Selection) {
        let (forms, shapes) = (self.forms.len(), self.model.shape_count());
        for (index, list) in self.lists.into_iter().enumerate().filter(|(_, it)| !it.is_empty()) {
            let first = selection.instances.len() as u32;
            selection.instances.extend(list);
            selection.batches.push(Batch {
                model: self.model.clone(),
                shape: index / forms % shapes,
                form: self.forms[index % forms].0,
                instances: first..selection.instances.len() as u32,
                band: index / (forms * shapes),
            });
        }
    }
}
