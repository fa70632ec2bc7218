//! Each scatter's instances, square by square, placed as views ask for them.

use std::collections::{HashMap, HashSet};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};

use glam::{DVec2, DVec3, IVec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use tarnfall_landscape::{Instance, Object};
use tarnfall_terrain::{Bounds, Footprint, Frustum, Surface, Survey, Window};

use crate::Landscape;
use crate::recorder::Change;
use crate::tiles::{StreamingMode, repainted};

/// Squares that are being placed in the background at one time.
const MOST_ORDERS: usize = 192;
/// What a square costs beside its instances, counted in instances.
const OVERHEAD: usize = 16;
/// The share of a scatter's reach at which its lowest ranks give way.
const THINNING_START: f32 = 0.4;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    scatter: usize,
    place: IVec2,
}

/// One instance, ready for the device.
#[derive(Clone, Copy)]
pub(super) struct Placed {
    /// Metres from its square's origin.
    pub offset: Vec3,
    pub scale: f32,
    /// The share of its scatter's reach at which it has gone.
    pub until: f32,
    /// In radians.
    pub rotation: f32,
    /// Its tint in 64ths, and its crowding.
    pub look: u32,
    pub shape: u32,
}

pub(super) struct Square {
    pub origin: DVec3,
    /// Those that last longest come first.
    pub instances: Vec<Placed>,
    /// Round their models.
    pub bounds: Bounds,
    /// Its own ground, with a floor under all of that.
    pub ground: Bounds,
    footprint: Footprint,
}

struct Kept {
    square: Arc<Square>,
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
}

impl Placed {
    pub fn new(instance: &Instance, origin: DVec3, until: f32) -> Self {
        let look = (instance.tint * 64.0).extend(instance.crowding * 255.0) + 0.5;
        Self {
            offset: (instance.position - origin).as_vec3() - Vec3::Y * instance.sunk,
            scale: instance.scale,
            rotation: instance.rotation.rem_euclid(360.0).to_radians(),
            look: u32::from_le_bytes(look.to_array().map(|level| level as u8)),
            shape: instance.shape,
            until,
        }
    }
}

impl Stands {
    pub fn new(landscape: &Landscape) -> Self {
        let (sender, deliveries) = channel();
        Self {
            version: 1,
            landscape: Arc::new(landscape.clone()),
            edition: 0,
            first_valid: 0,
            kept: HashMap::new(),
            ordered: HashSet::new(),
            sender,
            deliveries: Mutex::new(deliveries),
            streaming: StreamingMode::Blocking,
            turn: 0,
        }
    }

    pub fn is_settled(&self) -> bool {
        self.ordered.is_empty()
    }

    /// Takes what has been placed. Past `most` instances, what the last frame did not use goes.
    pub fn begin_frame(&mut self, streaming: StreamingMode, most: usize) {
        if self.kept.values().map(|it| it.square.instances.len() + OVERHEAD).sum::<usize>() > most {
            self.kept.retain(|_, kept| kept.last_used == self.turn);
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
            return self.kept.clear();
        }
        let is_resown = old.planting.scatters != new.planting.scatters
            || old.clip != new.clip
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

    /// The squares of a scatter that may reach into `frustum` within `reach` metres of `centre`,
    /// in the order in which rays from there come to them.
    pub fn near(
        &mut self,
        scatter: usize,
        frustum: &Frustum,
        centre: DVec3,
        reach: f64,
    ) -> Vec<Arc<Square>> {
        let keys = keys_near(&self.landscape, scatter, frustum, centre, reach);
        let is_lacking = |key: &Key| self.kept.get(key).is_none_or(|it| it.is_stale);
        let lacking = Vec::from_iter(keys.iter().copied().filter(is_lacking));
        if self.streaming != StreamingMode::NonBlocking {
            let squares: Vec<Square> =
                lacking.par_iter().map(|&key| place(&self.landscape, key)).collect();
            lacking
                .into_iter()
                .zip(squares)
                .for_each(|(key, square)| self.keep(key, square, false));
        } else {
            lacking.into_iter().for_each(|key| self.order(key));
        }
        let used = |key: Key| {
            let kept = self.kept.get_mut(&key)?;
            kept.last_used = self.turn;
            Some(kept.square.clone())
        };
        keys.into_iter().filter_map(used).collect()
    }

    fn keep(&mut self, key: Key, square: Square, is_stale: bool) {
        self.kept.insert(key, Kept { square: Arc::new(square), last_used: self.turn, is_stale });
    }

    fn order(&mut self, key: Key) {
        if self.ordered.len() < MOST_ORDERS && self.ordered.insert(key) {
            let (landscape, sender, edition) =
                (self.landscape.clone(), self.sender.clone(), self.edition);
            // The renderer may be gone by then.
            rayon::spawn(move || {
                drop(sender.send(Delivery { key, edition, square: place(&landscape, key) }))
            });
        }
    }
}

/// Metres from a scatter's origins that its largest instance may reach.
fn overhang(landscape: &Landscape, scatter: usize) -> f64 {
    let scatter = &landscape.planting.scatters[scatter];
    1.5 * f64::from(scatter.model.measures().size * scatter.scale.end())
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
    let overhang = overhang(landscape, scatter);
    let is_wanted = |place: &IVec2| {
        let corner = |step: f64, y: f64| ((place.as_dvec2() + step) * side).extend(y).xzy();
        let (min, max) = (corner(0.0, all.min.y), corner(1.0, all.max.y));
        Bounds { min, max }.distance_to(centre) < reach
            && frustum.may_contain(&Bounds { min: min - overhang, max: max + overhang })
    };
    let places = (first.y..=last.y).flat_map(|z| (first.x..=last.x).map(move |x| IVec2::new(x, z)));
    let mut keys = Vec::from_iter(places.filter(is_wanted).map(|place| Key { scatter, place }));
    let own = (centre.xz() / side).floor().as_ivec2();
    keys.sort_by_key(|key| key.place.manhattan_distance(own));
    keys
}

fn place(landscape: &Landscape, Key { scatter: index, place }: Key) -> Square {
    let scatter = &landscape.planting.scatters[index];
    let [min, max] =
        [0.0, 1.0].map(|step| (place.as_dvec2() + step) * landscape.stand_size(scatter));
    let stand = landscape.stand(index, min, max);
    let origin = stand.instances.first().map_or(min.extend(0.0).xzy(), |it| it.position);
    let placed = |it: &Instance| {
        let size = it.scale * scatter.model.measures().size / scatter.size();
        let until = THINNING_START + (1.0 - THINNING_START) * it.rank * it.rank;
        Placed::new(it, origin, until * size.min(1.0).sqrt())
    };
    let mut instances = Vec::from_iter(stand.instances.iter().map(placed));
    instances.sort_by(|a, b| b.until.total_cmp(&a.until));
    let (positions, overhang) =
        (stand.instances.iter().map(|instance| instance.position), overhang(landscape, index));
    let bounds = Bounds {
        min: positions.clone().fold(origin, DVec3::min) - overhang,
        max: positions.fold(origin, DVec3::max) + overhang,
    };
    let floor = if scatter.has_canopy() { floor_under(landscape, min, max) } else { f64::MIN };
    let ground = Bounds { min: min.extend(floor).xzy(), max: max.extend(0.0_f64.max(floor)).xzy() };
    Square { origin, instances, bounds, ground, footprint: stand.footprint }
}

/// The lowest ground in a rectangle; far below everything if some of it is missing.
fn floor_under(landscape: &Landscape, min: DVec2, max: DVec2) -> f64 {
    let grid = landscape.terrain.grid();
    let (origin, end) =
        (grid.sample_at(min).floor().as_ivec2(), grid.sample_at(max).ceil().as_ivec2() + 1);
    let window = Window { level: 0, origin, size: (end - origin).as_uvec2() };
    if window.size.max_element() > 512 {
        return f64::MIN;
    }
    let heights = Survey::new(&landscape.terrain).heights(window);
    let known = heights.texels().iter().map(|&texel| if texel.is_nan() { f32::MIN } else { texel });
    known.fold(f32::MAX, f32::min).into()
}
