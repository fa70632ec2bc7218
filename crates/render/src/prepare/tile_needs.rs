//! The chunks of all a frame's views, and the tiles that they and their light need.

use glam::Vec3Swizzles;
use rayon::prelude::*;
use tarnfall_terrain::{Bounds, Chunk, LodRequest, Plane, Viewpoint};

use super::{Preparer, ViewPlan};
use crate::tiles::Needs;
use crate::view::{View, ViewKind};
use crate::{Channel, Error, Landscape};

impl Preparer<'_, '_> {
    /// Fills in the chunks of `views`, and asks for their tiles together with those of `needs`.
    pub(super) fn choose_chunks(
        &mut self,
        views: &mut [&mut ViewPlan],
        mut needs: Needs,
    ) -> Result<(), Error> {
        let landscape = self.landscape;
        for ViewPlan { view, instances, .. } in views.iter().map(|plan| &**plan) {
            // A tree shows where its ground does not.
            for bounds in instances.iter().flat_map(|selection| &selection.grounds) {
                light_within(landscape, bounds, view, view.pixel_angle(), &mut needs);
            }
        }
        let is_lit = matches!(self.frame.settings.channel, Channel::Color | Channel::Occlusion);
        let on_terrain =
            Vec::from_iter(views.iter().map(|plan| plan.view.on_terrain(landscape.alignment)));
        let requests = Vec::from_iter(on_terrain.iter().map(|view| request(landscape, view)));
        // Of a paged terrain, each level that arrives shows what is needed of the next.
        let plans = loop {
            let plans: Vec<_> =
                requests.par_iter().map(|request| landscape.terrain.plan(request)).collect();
            let is_last = plans.iter().all(|plan| plan.is_final) || !self.tiles.waits();
            let (mut needs, made) = (needs.clone(), self.tiles.tiles_made());
            plans
                .iter()
                .flat_map(|plan| &plan.needs)
                .for_each(|need| needs.add(need.tile, need.distance));
            if !is_last {
                self.tiles.require(self.encoder, &needs)?;
                if self.tiles.tiles_made() != made {
                    continue;
                }
            }
            for (plan, view) in plans.iter().zip(&on_terrain) {
                if is_lit && !matches!(view.kind, ViewKind::CubeFace { .. }) {
                    light_on_chunks(landscape, &plan.chunks, view, &mut needs);
                }
            }
            self.tiles.require(self.encoder, &needs)?;
            break plans;
        };
        for ((view, plan), request) in views.iter_mut().zip(plans).zip(&requests) {
            let is_resident = |tile| self.tiles.slot_of(tile).is_some();
            let is_short = !plan.needs.iter().all(|need| is_resident(need.tile));
            view.chunks = match plan.chunks.iter().all(|chunk| is_resident(chunk.tile)) {
                true => plan.chunks,
                false => landscape.terrain.select_resident(request, is_resident),
            };
            let nearest =
                view.chunks.iter().map(|chunk| chunk.distance).fold(f64::INFINITY, f64::min);
            if nearest.is_finite() {
                self.material.require(self.encoder, nearest * view.view.ground_angle())?;
            }
            self.tiles.has_run_short |= is_short && self.tiles.waits();
        }
        Ok(())
    }
}

fn request(landscape: &Landscape, view: &View) -> LodRequest {
    let (mut request, Viewpoint { eye, forward, .. }) =
        (view.lod_request(landscape), view.viewpoint);
    let far = Plane { normal: -forward, point: eye + forward * landscape.view_distance };
    request.frustum.planes.extend(landscape.view_distance.is_finite().then_some(far));
    request
}

fn light_on_chunks(landscape: &Landscape, chunks: &[Chunk], view: &View, needs: &mut Needs) {
    let layout = landscape.terrain.layout();
    for chunk in chunks {
        let (min, side) = (chunk.origin.as_dvec2(), f64::from(chunk.cells << chunk.level));
        // Where ground is steeper than this allows for, a coarser level stands in.
        let furthest = chunk.distance + 2.0 * (layout.grid.cell_size() * side).length();
        needs.add_light(
            layout,
            [min, min + side - 1.0],
            [chunk.distance, furthest],
            view.light_angle(),
        );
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
