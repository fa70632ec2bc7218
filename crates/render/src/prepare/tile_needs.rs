//! The chunks of all a frame's views, and the tiles that they and their light need.

use std::sync::Arc;

use glam::Vec3Swizzles;
use rayon::prelude::*;
use tarnfall_terrain::{Bounds, Chunk, LodRequest, Plane, Selection, Viewpoint};

use super::{Preparer, ViewPlan};
use crate::tiles::Needs;
use crate::view::{View, ViewKind};
use crate::{Channel, Error, Landscape, Settings};

/// What each of a frame's views asks of the terrain.
pub(super) struct ChunkRequests<'a> {
    landscape: &'a Landscape,
    /// Each in the terrain's axes.
    views: Vec<ChunkRequest>,
}

#[derive(Clone, PartialEq)]
struct ChunkRequest {
    lod: LodRequest,
    /// Radians across a pixel of the light on the chunks, if that is looked up.
    light_angle: Option<f64>,
}

/// The answer for one view, from the tiles that are in memory.
pub(super) struct Choice {
    request: ChunkRequest,
    selection: Selection,
    /// The tiles in which the light on its chunks is looked up.
    light: Needs,
}

/// Those of the last frame. They hold only until the landscape changes.
#[derive(Default)]
pub(crate) struct KeptChoices(pub(super) Vec<Arc<Choice>>);

impl<'a> ChunkRequests<'a> {
    pub fn new(landscape: &'a Landscape, settings: &Settings, views: &[&mut ViewPlan]) -> Self {
        let on_terrain = views.iter().map(|plan| plan.view.on_terrain(landscape.alignment));
        let is_lit = matches!(settings.channel, Channel::Color | Channel::Occlusion);
        let request = |view: View| ChunkRequest {
            lod: lod_request(landscape, &view),
            light_angle: (is_lit && !matches!(view.kind, ViewKind::CubeFace { .. }))
                .then(|| view.light_angle()),
        };
        Self { landscape, views: on_terrain.map(request).collect() }
    }

    /// The final answers among those that are `known` serve again. A lake's cube map never moves, and
    /// a camera often rests.
    pub fn choose(&self, known: &[Arc<Choice>]) -> Vec<Arc<Choice>> {
        let answer = |request: &ChunkRequest| {
            let serves = |own: &&Arc<Choice>| own.selection.is_final && own.request == *request;
            known.iter().find(serves).cloned().unwrap_or_else(|| Arc::new(self.choice(request)))
        };
        self.views.par_iter().map(answer).collect()
    }

    fn choice(&self, request: &ChunkRequest) -> Choice {
        let (selection, mut light) = (self.landscape.terrain.plan(&request.lod), Needs::default());
        if let Some(angle) = request.light_angle {
            light_on_chunks(self.landscape, &selection.chunks, angle, &mut light);
        }
        Choice { request: request.clone(), selection, light }
    }
}

impl Preparer<'_, '_> {
    /// Fills in the chunks of `views` from the first `choices`, or from better ones, and asks for their
    /// tiles together with those of `needs`.
    pub(super) fn choose_chunks(
        &mut self,
        views: &mut [&mut ViewPlan],
        requests: &ChunkRequests<'_>,
        mut choices: Vec<Arc<Choice>>,
        mut needs: Needs,
    ) -> Result<(), Error> {
        let landscape = self.landscape;
        for ViewPlan { view, instances, .. } in views.iter().map(|plan| &**plan) {
            // A tree shows where its ground does not.
            for bounds in instances.iter().flat_map(|selection| &selection.grounds) {
                light_within(landscape, bounds, view, view.pixel_angle(), &mut needs);
            }
        }
        // Of a paged terrain, each level that arrives shows what is needed of the next.
        loop {
            let is_last = choices.iter().all(|own| own.selection.is_final) || !self.tiles.waits();
            let (mut needs, made) = (needs.clone(), self.tiles.tiles_made());
            choices
                .iter()
                .flat_map(|choice| &choice.selection.needs)
                .for_each(|need| needs.add(need.tile, need.distance));
            if !is_last {
                self.tiles.require(self.encoder, &needs)?;
                if self.tiles.tiles_made() != made {
                    choices = requests.choose(&choices);
                    continue;
                }
            }
            choices.iter().for_each(|choice| needs.add_all(&choice.light));
            self.tiles.require(self.encoder, &needs)?;
            break;
        }
        for (view, choice) in views.iter_mut().zip(&choices) {
            let (plan, request) = (&choice.selection, &choice.request.lod);
            let is_resident = |tile| self.tiles.slot_of(tile).is_some();
            let is_short = !plan.needs.iter().all(|need| is_resident(need.tile));
            view.chunks = match plan.chunks.iter().all(|chunk| is_resident(chunk.tile)) {
                true => plan.chunks.clone(),
                false => landscape.terrain.select_resident(request, is_resident),
            };
            let nearest =
                view.chunks.iter().map(|chunk| chunk.distance).fold(f64::INFINITY, f64::min);
            if nearest.is_finite() {
                self.material.require(self.encoder, nearest * view.view.ground_angle())?;
            }
            self.tiles.has_run_short |= is_short && self.tiles.waits();
        }
        self.choices.0 = choices;
        Ok(())
    }
}

fn lod_request(landscape: &Landscape, view: &View) -> LodRequest {
    let (mut request, Viewpoint { eye, forward, .. }) =
        (view.lod_request(landscape), view.viewpoint);
    let far = Plane { normal: -forward, point: eye + forward * landscape.view_distance };
    request.frustum.planes.extend(landscape.view_distance.is_finite().then_some(far));
    request
}

fn light_on_chunks(landscape: &Landscape, chunks: &[Chunk], pixel_angle: f64, needs: &mut Needs) {
    let layout = landscape.terrain.layout();
    for chunk in chunks {
        let (min, side) = (chunk.origin.as_dvec2(), f64::from(chunk.cells << chunk.level));
        // Where ground is steeper than this allows for, a coarser level stands in.
        let furthest = chunk.distance + 2.0 * (layout.grid.cell_size() * side).length();
        needs.add_light(layout, [min, min + side - 1.0], [chunk.distance, furthest], pixel_angle);
    }
}

/// For what lies within `bounds`, where a pixel of `view` is `pixel_angle` radians across.
pub(super) fn light_within(
    landscape: &Landscape,
    bounds: &Bounds,
    view: &View,
    pixel_angle: f64,
    needs: &mut Needs,
) {
    let layout = landscape.terrain.layout();
    let distance = bounds.distance_to(view.viewpoint.eye);
    let span = [bounds.min, bounds.max].map(|corner| layout.grid.sample_at(corner.xz()));
    needs.add_light(
        layout,
        span,
        [distance, distance + bounds.min.distance(bounds.max)],
        pixel_angle,
    );
}
