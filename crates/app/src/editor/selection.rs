//! The part of the scene that is in hand.

use std::collections::BTreeSet;

use glam::DVec2;
use tarnfall_scene::{Draft, Scene};

use super::objects;

/// Metres by which copies of objects stand clear of their originals.
const COPY_GAP: f64 = 15.0;

/// A thing is named by its place in its list.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub enum Selection {
    #[default]
    Nothing,
    /// One of the scene's tables or lists, by its key.
    Section(&'static str),
    Step(usize),
    Lake(usize),
    Farmland(usize),
    Scatter(usize),
    /// One or more.
    Objects(BTreeSet<usize>),
}

impl Selection {
    pub fn of_objects(places: impl IntoIterator<Item = usize>) -> Self {
        let places = BTreeSet::from_iter(places);
        if places.is_empty() { Self::Nothing } else { Self::Objects(places) }
    }

    pub fn step(&self) -> Option<usize> {
        if let Self::Step(place) = self { Some(*place) } else { None }
    }

    pub fn has_object(&self, place: usize) -> bool {
        matches!(self, Self::Objects(places) if places.contains(&place))
    }

    /// Whether `draft` has all that it names. A change that is refused may take that away.
    pub fn is_in(&self, draft: &Draft) -> bool {
        let keys = &draft.keys;
        match self {
            Self::Nothing | Self::Section(_) => true,
            Self::Step(place) => *place < keys.terrain.steps.len(),
            Self::Lake(place) => *place < keys.lakes.len(),
            Self::Farmland(place) => *place < keys.farmland.len(),
            Self::Scatter(place) => *place < keys.scatter.len(),
            Self::Objects(places) => places.last().is_some_and(|last| *last < keys.objects.len()),
        }
    }

    /// Takes it out of `draft`.
    pub fn remove(self, draft: &mut Draft) {
        if !self.is_in(draft) {
            return;
        }
        let keys = &mut draft.keys;
        match self {
            Self::Nothing | Self::Section(_) => {}
            Self::Step(place) => drop(keys.terrain.steps.remove(place)),
            Self::Lake(place) => drop(keys.lakes.remove(place)),
            Self::Farmland(place) => drop(keys.farmland.remove(place)),
            Self::Scatter(place) => drop(keys.scatter.remove(place)),
            Self::Objects(places) => {
                let mut counted = 0..;
                keys.objects
                    .retain(|_| counted.next().is_some_and(|place| !places.contains(&place)));
            }
        }
    }

    pub fn can_be_copied(&self) -> bool {
        matches!(self, Self::Step(_) | Self::Scatter(_) | Self::Objects(_))
    }

    /// Adds a copy to `draft`, and returns that. Objects are set down to the east of their originals.
    pub fn copy(&self, draft: &mut Draft, scene: &Scene) -> Option<Self> {
        self.is_in(draft).then_some(())?;
        match self {
            Self::Step(place) => draft.duplicate_step(*place).map(Self::Step),
            Self::Scatter(place) => {
                let mut copy = draft.keys.scatter[*place].clone();
                copy.seed = Some(copy.seed.unwrap_or(1).wrapping_add(1));
                draft.keys.scatter.push(copy);
                Some(Self::Scatter(draft.keys.scatter.len() - 1))
            }
            Self::Objects(places) => {
                let (all, chart) = (&mut draft.keys.objects, scene.chart());
                let located =
                    |place: &usize| Some((*place, all[*place].position.on_map(&chart).ok()?));
                let originals = Vec::from_iter(places.iter().filter_map(located));
                let eastings = || originals.iter().map(|(_, at)| at.x);
                let breadth =
                    eastings().fold(f64::MIN, f64::max) - eastings().fold(f64::MAX, f64::min);
                let (first, inside) = (all.len(), 0.499 * scene.source_grid().extent());
                for (place, at) in &originals {
                    let mut copy = all[*place].clone();
                    objects::put(
                        &mut copy,
                        (at + DVec2::X * (breadth + COPY_GAP)).clamp(-inside, inside),
                    );
                    all.push(copy);
                }
                Some(Self::of_objects(first..all.len()))
            }
            _ => None,
        }
    }
}
