//! Each scatter's instances, square by square, placed as views ask for them.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};

use foldhash::{HashMap, HashSet};
use glam::{DVec3, IVec2, Vec3Swizzles};
use rayon::prelude::*;
use tarnfall_landscape::Object;
use tarnfall_terrain::{Bounds, Frustum};

use super::blocks::BLOCK;
use super::square::{Square, overhang};
use crate::Landscape;
use crate::change::Change;
use crate::tiles::{StreamingMode, repainted};

/// Squares that are being placed in the background at one time.
const MOST_ORDERS: usize = 192;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    scatter: usize,
    place: IVec2,
}

struct Kept {
    square: Square,
    /// Where the device has it; none until a view has shown it.
    blocks: Vec<u32>,
    last_used: u64,
    is_stale: bool,
}

struct Delivery {
    key: Key,
    edition: u64,
    square: Square,
}

pub(super) struct Stands {
    pub version: u64,
    /// The blocks of squares that have gone.
    pub released: Vec<u32>,
    landscape: Arc<Landscape>,
    /// Counts the edits, and the one that last changed which scatter has which index.
    edition: u64,
    first_valid: u64,
    kept: HashMap<Key, Kept>,
    ordered: HashSet<Key>,
    sender: Sender<Delivery>,
    deliveries: Mutex<Receiver<Delivery>>,
    streaming: StreamingMode,
    turn: u64,
    /// The instances that are kept, with a block more for each square.
    held: usize,
}

impl Stands {
    pub fn new(landscape: &Landscape) -> Self {
        let (sender, deliveries) = channel();
        Self {
            version: 1,
            released: Vec::new(),
            landscape: Arc::new(landscape.clone()),
            edition: 0,
            first_valid: 0,
            kept: HashMap::default(),
            ordered: HashSet::default(),
            sender,
            deliveries: Mutex::new(deliveries),
            streaming: StreamingMode::Blocking,
            turn: 0,
            held: 0,
        }
    }

    pub fn is_settled(&self) -> bool {
        self.ordered.is_empty()
    }

    /// Takes what has been placed. Past `most` instances, what the last frame did not use goes.
    pub fn begin_frame(&mut self, streaming: StreamingMode, most: usize) {
        if self.held > most {
            let turn = self.turn;
            self.drop_where(|kept| kept.last_used != turn);
        }
        (self.streaming, self.turn) = (streaming, self.turn + 1);
        let deliveries = self.deliveries.get_mut().unwrap_or_else(PoisonError::into_inner);
        for Delivery { key, edition, square } in Vec::from_iter(deliveries.try_iter()) {
            self.ordered.remove(&key);
            self.version += 1;
            if edition >= self.first_valid {
                self.keep(key, square, edition < self.edition);
            }
        }
    }

    /// Outdated squares stand in until they have been placed again.
    pub fn follow(&mut self, &Change { old, new, heights }: &Change<'_>, moved: &[Object]) {
        (self.landscape, self.edition, self.version) =
            (Arc::new(new.clone()), self.edition + 1, self.version + 1);
        let layout = |it: &Landscape| {
            Vec::from_iter(
                it.planting.scatters.iter().map(|own| (own.model.clone(), it.stand_size(own))),
            )
        };
        if layout(old) != layout(new) {
            self.first_valid = self.edition;
            return self.drop_where(|_| true);
        }
        let is_resown = old.planting.scatters != new.planting.scatters
            || old.clip != new.clip
            || old.waterfalls != new.waterfalls
            || old.material != new.material
            || old.dry_basins != new.dry_basins
            || old.water_level() != new.water_level();
        let changed = Vec::from_iter(repainted(old, new).into_iter().chain(heights));
        for Kept { square, is_stale, .. } in self.kept.values_mut() {
            let is_near = |it: &Object| {
                let at = it.instance.position.with_y(square.ground.max.y);
                square.ground.distance_to(at) < it.radius() + 30.0
            };
            *is_stale |= is_resown
                || changed.iter().any(|window| square.footprint.touches(window))
                || moved.iter().any(is_near);
        }
    }

    /// Visits the squares of a scatter that may reach into `frustum` within `reach` metres of `centre`,
    /// each with its blocks, in the order in which rays from there come to them.
    pub fn visit_near(
        &mut self,
        scatter: usize,
        frustum: &Frustum,
        (centre, reach): (DVec3, f64),
        mut visit: impl FnMut(&Square, &mut Vec<u32>),
    ) {
        let keys = keys_near(&self.landscape, scatter, frustum, centre, reach);
        let is_lacking = |key: &Key| self.kept.get(key).is_none_or(|it| it.is_stale);
        let lacking = Vec::from_iter(keys.iter().copied().filter(is_lacking));
        if self.streaming == StreamingMode::Blocking {
            let squares: Vec<Square> =
                lacking.par_iter().map(|&key| key.square(&self.landscape)).collect();
            lacking
                .into_iter()
                .zip(squares)
                .for_each(|(key, square)| self.keep(key, square, false));
        } else {
            lacking.into_iter().for_each(|key| self.order(key));
        }
        for key in &keys {
            if let Some(Kept { square, blocks, last_used, .. }) = self.kept.get_mut(key) {
                *last_used = self.turn;
                visit(square, blocks);
            }
        }
    }

    fn keep(&mut self, key: Key, square: Square, is_stale: bool) {
        self.held += square.instances.len() + BLOCK;
        let kept = Kept { square, blocks: Vec::new(), last_used: self.turn, is_stale };
        self.kept.insert(key, kept).into_iter().for_each(|old| self.forget(old));
    }

    fn drop_where(&mut self, is_dropped: impl Fn(&Kept) -> bool) {
        let dropped = Vec::from_iter(self.kept.extract_if(|_, kept| is_dropped(kept)));
        dropped.into_iter().for_each(|(_, old)| self.forget(old));
    }

    fn forget(&mut self, old: Kept) {
        self.held -= old.square.instances.len() + BLOCK;
        self.released.extend(old.blocks);
    }

    fn order(&mut self, key: Key) {
        if self.ordered.len() < MOST_ORDERS && self.ordered.insert(key) {
            let (landscape, sender, edition) =
                (self.landscape.clone(), self.sender.clone(), self.edition);
            // The renderer may be gone by then.
            rayon::spawn(move || {
                drop(sender.send(Delivery { key, edition, square: key.square(&landscape) }))
            });
        }
    }
}

impl Key {
    fn square(self, landscape: &Landscape) -> Square {
        Square::of_scatter(landscape, self.scatter, self.place)
    }
}

fn keys_near(
    landscape: &Landscape,
    scatter: usize,
    frustum: &Frustum,
    centre: DVec3,
    reach: f64,
) -> Vec<Key> {
    let (side, all) =
        (landscape.stand_size(&landscape.planting.scatters[scatter]), landscape.terrain.bounds());
    let [first, last] = [(centre - reach).max(all.min), (centre + reach).min(all.max)]
        .map(|corner| (corner.xz() / side).floor().as_ivec2());
    let own = &landscape.planting.scatters[scatter];
    let overhang = overhang(&own.model, *own.scale.end());
    let is_wanted = |first: IVec2, last: IVec2| {
        let corner = |place: IVec2, y: f64| (place.as_dvec2() * side).extend(y).xzy();
        let (min, max) = (corner(first, all.min.y), corner(last + 1, all.max.y));
        Bounds { min, max }.distance_to(centre) < reach
            && frustum.may_contain(&Bounds { min: min - overhang, max: max + overhang })
    };
    // Most of the squares round the centre are out of view, and halving finds that for many at once.
    let (mut keys, mut spans) = (Vec::new(), vec![(first, last)]);
    while let Some((first, last)) = spans.pop() {
        if first.cmpgt(last).any() || !is_wanted(first, last) {
            continue;
        }
        if first == last {
            keys.push(Key { scatter, place: first });
            continue;
        }
        let axis = (last - first).max_position();
        let (mut end, mut start) = (last, first);
        end[axis] = first[axis] + (last[axis] - first[axis]) / 2;
        start[axis] = end[axis] + 1;
        spans.extend([(first, end), (start, last)]);
    }
    let own = (centre.xz() / side).floor().as_ivec2();
    keys.sort_unstable_by_key(|key| (key.place.manhattan_distance(own), key.place.y, key.place.x));
    keys
}
