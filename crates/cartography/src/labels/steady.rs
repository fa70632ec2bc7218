//! Keeps labels in their spots from one frame to the next.

use std::collections::BTreeMap;

use super::beside::{self, Spot};
use super::obstacles::Obstacles;
use super::{Manner, Sighting};

/// Seconds in which a label fades in or out.
const FADE: f64 = 0.4;
/// Units of the page. A label needs this much more room to come, and bears this much overlap before it
/// goes, so that one on the brink does not flicker.
const SLACK_TO_COME: f32 = 5.0;
const SLACK_TO_GO: f32 = -1.5;

/// The labels of the frame before, for a film or a window.
#[derive(Debug, Clone, Default)]
pub struct LabelMemory {
    /// By the label's index.
    shown: BTreeMap<usize, Shown>,
    /// The opacity that the next frame may add or take; `None` for the first.
    step: Option<f32>,
}

#[derive(Debug, Clone, Copy)]
struct Shown {
    spot: Spot,
    opacity: f32,
    /// Once it has begun to fade out, it finishes.
    is_leaving: bool,
}

impl LabelMemory {
    /// Says that the next frame comes this many seconds after the last. Without it, nothing fades.
    pub fn wait(&mut self, seconds: f64) {
        self.step = Some((seconds / FADE) as f32);
    }

    /// Whether some label has yet to finish fading.
    pub fn is_fading(&self) -> bool {
        self.shown.values().any(|shown| shown.is_leaving || shown.opacity < 1.0)
    }

    pub(crate) fn shows(&self, index: usize) -> bool {
        self.shown.contains_key(&index)
    }

    /// Those that show keep their spots, in their order. Then the others look for one.
    pub(super) fn advance<'a, 'b>(
        &mut self,
        sightings: &[&'a Sighting<'b>],
        obstacles: &mut Obstacles,
        manner: Manner,
    ) -> Vec<(&'a Sighting<'b>, Spot, f32)> {
        let step = self.step.take().unwrap_or(1.0);
        let before = std::mem::take(&mut self.shown);
        let known = || sightings.iter().filter_map(|own| Some((*own, *before.get(&own.index)?)));
        let mut leaving = Vec::new();
        for (sighting, shown @ Shown { spot, opacity, .. }) in known() {
            let fits = || beside::is_free(sighting, spot, obstacles, manner, SLACK_TO_GO);
            if !shown.is_leaving && sighting.is_in_sight && fits() {
                beside::take(sighting, spot, obstacles, manner);
                self.shown
                    .insert(sighting.index, Shown { opacity: (opacity + step).min(1.0), ..shown });
            } else if opacity > step {
                leaving.push((sighting, spot));
                self.shown.insert(
                    sighting.index,
                    Shown { spot, opacity: opacity - step, is_leaving: true },
                );
            }
        }
        leaving
            .into_iter()
            .for_each(|(sighting, spot)| beside::take(sighting, spot, obstacles, manner));
        for (rank, sighting) in sightings.iter().enumerate() {
            let is_new = sighting.is_in_sight && !before.contains_key(&sighting.index);
            let find =
                || beside::find(sighting, &sightings[rank + 1..], obstacles, manner, SLACK_TO_COME);
            if let Some(spot) = is_new.then(find).flatten() {
                beside::take(sighting, spot, obstacles, manner);
                self.shown.insert(
                    sighting.index,
                    Shown { spot, opacity: step.min(1.0), is_leaving: false },
                );
            }
        }
        let drawn = |own: &&'a Sighting<'b>| {
            self.shown.get(&own.index).map(|shown| (*own, shown.spot, shown.opacity))
        };
        sightings.iter().filter_map(drawn).collect()
    }
}
