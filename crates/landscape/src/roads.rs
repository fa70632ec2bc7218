//! The bridges that a landscape's roads need.

use std::sync::Arc;

use glam::{DVec3, Vec3Swizzles};
use tarnfall_terrain::{Crossing, RoadCourse, Surface};

use crate::model::bridge::{self, Station};
use crate::{Error, Instance, Landscape, Model, Object};

/// Metres over the ground from which a road hangs in the air, and from which that wants a bridge.
const GAP: f64 = 0.15;
const BRIDGED_GAP: f64 = 0.7;
/// Metres by which a bridge reaches on to either bank.
const ABUTMENT: f64 = 3.0;

impl Landscape {
    /// One for each gap that a river leaves under a road whose crossing is a bridge. It waits for tiles
    /// that are paged out.
    pub fn bridges(&self) -> Result<Vec<Object>, Error> {
        let is_bridged = |course: &&Arc<RoadCourse>| {
            course.road().crossing == Crossing::Bridge && !self.rivers.is_empty()
        };
        let mut bridges = Vec::new();
        for course in self.roads.iter().filter(is_bridged) {
            for span in self.spans(course) {
                let origin = span[span.len() / 2].deck;
                if self.shows(origin.xz()) {
                    let parts = bridge::parts(&span, origin, course.road());
                    let model = Model::new(format!("bridge-{}", bridges.len() + 1), parts)?;
                    bridges.push(Object { model: model.into(), instance: Instance::at(origin) });
                }
            }
        }
        Ok(bridges)
    }

    /// The stations of each bridge of one road.
    fn spans(&self, course: &RoadCourse) -> Vec<Vec<Station>> {
        let line = course.line();
        let deck = |index: usize| line[index] * DVec3::ONE.with_y(self.terrain.exaggeration());
        let ground =
            |index: usize| self.terrain.height_at(line[index].xz()).unwrap_or(deck(index).y);
        let gaps = Vec::from_iter((0..line.len()).map(|index| deck(index).y - ground(index)));
        let water = |index: usize| self.water_surface_at(line[index].xz());
        let hanging = Vec::from_iter((0..line.len()).filter(|&index| gaps[index] > GAP));
        let margin = (ABUTMENT / line[0].xz().distance(line[1].xz())).ceil() as usize;
        let span = |run: &[usize]| {
            run.iter().any(|&index| gaps[index] > BRIDGED_GAP).then_some(())?;
            let water = run.iter().filter_map(|&index| water(index)).reduce(f64::max)?;
            let last = (run[run.len() - 1] + margin).min(line.len() - 1);
            let station =
                |index: usize| Station { deck: deck(index), ground: ground(index), water };
            Some((run[0].saturating_sub(margin)..=last).map(station).collect())
        };
        hanging.chunk_by(|before, after| after - before <= 2 * margin).filter_map(span).collect()
    }
}
