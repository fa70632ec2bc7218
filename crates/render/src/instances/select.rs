//! Chooses the squares of instances that one view may show. `cull.comp` then chooses among their instances.

use std::ops::Range;
use std::sync::Arc;

use glam::{DVec3, Vec3};
use tarnfall_landscape::{Model, Scatter};
use tarnfall_terrain::{Bounds, Frustum, Horizon};

use super::Instances;
use super::blocks::{BLOCK, Placed};
use super::models::Form;
use super::sight::radius_holding;
use super::square::Square;
use crate::Landscape;
use crate::shader::shader_struct;
use crate::shader::shared::{DISSOLVE, MOST_FORMS};

/// Pixels by which a coarser level may be off.
const PIXEL_ERROR: f32 = 1.5;
/// An impostor may be enlarged by this much.
const ENLARGEMENT: f32 = 1.2;
/// Of one scatter's coarsest meshes, all round the eye. Impostors come nearer to keep within it.
const MOST_TRIANGLES: f64 = 6e6;

shader_struct! {
    /// One block of instances, of which the first `count` may show. `place` is `block << 8 | count`.
    pub(crate) struct Job as Job {
        x: f32,
        y: f32,
        z: f32,
        place: u32,
        group: u32,
    }
}

shader_struct! {
    /// The jobs of one model. `starts` are the metres across a pixel from which each form is used at a scale
    /// of 1, and from `crowded_from` the last is used at any scale. `reach` is 0 where nothing is thinned.
    pub(crate) struct Group as Group {
        starts: [f32; MOST_FORMS],
        crowded_from: f32,
        reach: f32,
        centre_height: f32,
        radius: f32,
        form_count: u32,
        shape_count: u32,
        first_job: u32,
        job_count: u32,
        first_offset: u32,
    }
}

/// What a view wants.
#[derive(Clone)]
pub(crate) struct Query {
    pub frustum: Frustum,
    /// Positions on the device are measured from here.
    pub origin: DVec3,
    pub detail: Detail,
}

#[derive(Clone, Copy)]
pub(crate) enum Detail {
    /// A camera, with its pixels from the pinhole to the picture.
    Camera { eye: DVec3, focal_length: f64, culls_hidden: bool },
    /// A map whose texels are `texel` metres across, within `reach` of `centre`.
    Map { centre: DVec3, reach: f64, texel: f64 },
}

/// Instances that are drawn alike. It may turn out to have none.
pub(crate) struct Batch {
    pub model: Arc<Model>,
    pub shape: usize,
    pub form: Form,
    /// Its places in the table of offsets: one for each job that may add to it.
    pub offsets: Range<u32>,
    /// Metres to the nearest that it may have.
    distance: f32,
}

/// The device fills a table with the count of each batch's instances in each job, and sums that to offsets.
pub(crate) struct Selection {
    pub query: Query,
    pub jobs: Vec<Job>,
    pub groups: Vec<Group>,
    /// From near to far.
    pub batches: Vec<Batch>,
    /// The length of that table.
    pub offset_count: u32,
    /// The most instances that all the batches can have.
    pub capacity: u64,
    /// Round them, for the light that will be looked up there.
    pub grounds: Vec<Bounds>,
}

/// Adds one model's squares to a selection.
struct Sorter<'a> {
    selection: &'a mut Selection,
    model: &'a Arc<Model>,
    group: Group,
    forms: Vec<Form>,
    /// For each form, the group's jobs that may use it, and the metres to the first.
    users: Vec<Option<(Range<u32>, f32)>>,
}

impl Instances {
    /// It may ask for squares to be placed. Call [`Instances::upload`] before drawing it.
    pub fn select(&mut self, landscape: &Landscape, query: Query) -> Selection {
        let mut selection = Selection {
            query,
            jobs: Vec::new(),
            groups: Vec::new(),
            batches: Vec::new(),
            offset_count: 0,
            capacity: 0,
            grounds: Vec::new(),
        };
        for group in &self.objects {
            let mut sorter = Sorter::new(&mut selection, &group.model, None);
            for (square, blocks) in &group.squares {
                let is_near = square.bounds.distance_to(self.sight.eye) < landscape.view_distance;
                if is_near && sorter.selection.query.frustum.may_contain(&square.bounds) {
                    sorter.add(square, blocks, square.instances.len());
                }
            }
            sorter.finish();
        }
        for (index, scatter) in landscape.planting.scatters.iter().enumerate() {
            self.select_scatter(landscape, (index, scatter), &mut selection);
        }
        selection.batches.sort_by(|one, other| one.distance.total_cmp(&other.distance));
        selection
    }

    fn select_scatter(
        &mut self,
        landscape: &Landscape,
        (index, scatter): (usize, &Scatter),
        selection: &mut Selection,
    ) {
        let (eye, own_reach) = (self.sight.eye, self.sight.reach(landscape, scatter));
        let (centre, reach, mut horizon) = match selection.query.detail {
            _ if scatter.density == 0.0 => return,
            Detail::Camera { culls_hidden, .. } => {
                (eye, own_reach, culls_hidden.then(|| Horizon::new(eye)))
            }
            Detail::Map { centre, reach, texel } => {
                let is_too_many = reach > radius_holding(self.sight.most_instances, scatter);
                if scatter.model.is_tuft() || is_too_many || f64::from(scatter.size()) < 4.0 * texel
                {
                    return;
                }
                (centre, reach, None)
            }
        };
        let (frustum, thins) = (
            selection.query.frustum.clone(),
            matches!(selection.query.detail, Detail::Camera { .. }),
        );
        let mut selection = Some(selection);
        let mut sorter: Option<Sorter<'_>> = None;
        self.stands.visit_near(index, &frustum, (centre, reach), |square, blocks| {
            let nearest = if thins { (square.bounds.distance_to(eye) / reach) as f32 } else { 0.0 };
            let lasts = |instance: &Placed| instance.until > nearest;
            let is_seen = square.instances.first().is_some_and(lasts)
                && frustum.may_contain(&square.bounds)
                && horizon.as_ref().is_none_or(|horizon| !horizon.hides(&square.bounds));
            horizon.iter_mut().for_each(|horizon| horizon.add(&square.ground));
            if !is_seen {
                return;
            }
            // A generated model is grown when it is first asked for, so one that is out of sight is not.
            if let Some(selection) = selection.take() {
                let impostor = self.sight.impostor_side(&scatter.model).map(|side| (side, scatter));
                let sorter = sorter.insert(Sorter::new(selection, &scatter.model, impostor));
                sorter.group.reach = if thins { reach as f32 } else { 0.0 };
            }
            if blocks.is_empty() {
                *blocks = self.blocks.allocate(&square.instances);
            }
            sorter
                .iter_mut()
                .for_each(|own| own.add(square, blocks, square.instances.partition_point(lasts)));
        });
        sorter.into_iter().for_each(Sorter::finish);
    }
}

impl<'a> Sorter<'a> {
    /// `impostor` is its pixels across, and the scatter that it serves.
    fn new(
        selection: &'a mut Selection,
        model: &'a Arc<Model>,
        impostor: Option<(u32, &Scatter)>,
    ) -> Self {
        let shapes = model.shapes();
        let levels = shapes[0].levels.iter().enumerate().take(MOST_FORMS - 1);
        let mut forms =
            Vec::from_iter(levels.map(|(at, level)| (Form::Mesh(at), level.error / PIXEL_ERROR)));
        let mut crowded_from = f32::MAX;
        if let Some((side, scatter)) = impostor {
            let from = model.measures().size / (ENLARGEMENT * side as f32);
            forms.retain(|(_, own)| *own < from);
            let parts = &shapes[0].levels[forms.len() - 1].parts;
            let triangles: usize = parts.iter().map(|part| part.indices.len() / 3).sum();
            if let Detail::Camera { focal_length, .. } = selection.query.detail {
                let radius = radius_holding(MOST_TRIANGLES / triangles as f64, scatter);
                crowded_from = (radius / focal_length) as f32;
            }
            forms.push((Form::Impostor(side), from));
        }
        let top = shapes.iter().map(|shape| shape.top).fold(f32::MIN, f32::max);
        let bottom = shapes.iter().map(|shape| shape.bottom).fold(f32::MAX, f32::min);
        let radius = shapes.iter().map(|shape| shape.radius).fold(0.0, f32::max);
        let group = Group {
            starts: std::array::from_fn(|form| forms.get(form).map_or(0.0, |own| own.1)),
            crowded_from,
            reach: 0.0,
            centre_height: top.midpoint(bottom),
            radius: 1.1 * (0.5 * (top - bottom) + radius),
            form_count: forms.len() as u32,
            shape_count: shapes.len() as u32,
            first_job: selection.jobs.len() as u32,
            job_count: 0,
            first_offset: selection.offset_count,
        };
        let users = vec![None; forms.len()];
        Self { selection, model, group, forms: forms.into_iter().map(|own| own.0).collect(), users }
    }

    /// The first `count` instances of `square`, which are in `blocks`.
    fn add(&mut self, square: &Square, blocks: &[u32], count: usize) {
        let (selection, first) = (&mut *self.selection, self.group.job_count);
        let Vec3 { x, y, z } = (square.origin - selection.query.origin).as_vec3();
        let group = selection.groups.len() as u32;
        for (&block, start) in blocks.iter().zip((0..count).step_by(BLOCK)) {
            let place = block << 8 | (count - start).min(BLOCK) as u32;
            selection.jobs.push(Job { x, y, z, place, group });
            self.group.job_count += 1;
        }
        selection.grounds.push(square.bounds);

        let (distance, pixel_sizes) = match selection.query.detail {
            Detail::Camera { eye, focal_length, .. } => {
                let Bounds { min, max } = square.bounds;
                let distances = [
                    square.bounds.distance_to(eye),
                    (min - eye).abs().max((max - eye).abs()).length(),
                ];
                (distances[0] as f32, distances.map(|metres| (metres / focal_length) as f32))
            }
            Detail::Map { texel, .. } => (0.0, [texel as f32; 2]),
        };
        // Wider than the shader's own test, so that no rounding can leave an instance out.
        let finest = self.group.form_at(pixel_sizes[0] / (1.001 + DISSOLVE), square.scales[1]);
        let coarsest = self.group.form_at(pixel_sizes[1] * 1.001, square.scales[0]);
        for users in &mut self.users[finest..=coarsest] {
            users.get_or_insert((first..first, distance)).0.end = self.group.job_count;
        }
        // One that dissolves is in two forms.
        selection.capacity += count as u64 * if coarsest > finest { 2 } else { 1 };
    }

    fn finish(self) {
        let Self { selection, model, group, forms, users } = self;
        for shape in 0..group.shape_count as usize {
            for (index, (&form, users)) in forms.iter().zip(&users).enumerate() {
                let row =
                    group.first_offset + (shape * forms.len() + index) as u32 * group.job_count;
                selection.batches.extend(users.iter().map(|(jobs, distance)| Batch {
                    model: model.clone(),
                    shape,
                    form,
                    offsets: row + jobs.start..row + jobs.end,
                    distance: *distance,
                }));
            }
        }
        selection.offset_count += group.shape_count * group.form_count * group.job_count;
        selection.groups.push(group);
    }
}

impl Group {
    /// `form_at` in `cull.comp` is its twin.
    fn form_at(&self, pixel_size: f32, scale: f32) -> usize {
        let has_begun =
            |&form: &usize| (self.starts[form] * scale).min(self.crowded_from) <= pixel_size;
        (1..self.form_count as usize).rfind(has_begun).unwrap_or(0)
    }
}
