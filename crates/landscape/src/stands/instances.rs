//! From a scatter's rule to the instances in a rectangle.

use glam::{DVec2, DVec3, FloatExt, Vec3, Vec3Swizzles, vec3};
use tarnfall_terrain::{Footprint, PointPattern, Sites, Surface, Tile};

use super::grounds::Grounds;
use super::habitat::Growth;
use super::seating;
use crate::{Instance, Object, Rule, Scatter};
use crate::{Landscape, Species};

/// Rules are read from samples at least half this many metres apart.
const FINEST_RULES: f64 = 1.0;

/// The instances of one scatter in one rectangle.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Stand {
    /// In no order that matters.
    pub instances: Vec<Instance>,
    /// The heights that they depend on.
    pub footprint: Footprint,
}

/// A place that an instance may take.
struct Spot {
    position: DVec2,
    /// Random bits of its own.
    bits: u64,
    /// The unit direction of its row, if it is in one.
    heading: Option<DVec2>,
}

impl Landscape {
    /// The metres across a square that suits [`Landscape::stand`] for `scatter`: a power of two.
    pub fn stand_size(&self, scatter: &Scatter) -> f64 {
        let cell =
            self.terrain.grid().cell_size().min_element() * f64::from(self.rule_level()).exp2();
        let side = (700.0 * 1e4 / scatter.density).sqrt().min(f64::from(Tile::CELLS) * cell);
        side.log2().round().exp2()
    }

    /// The instances of the scatter at `index` from `min` up to `max`, in XZ metres. However the
    /// ground is cut into rectangles, they are the same. It waits for tiles that are paged out.
    pub fn stand(&self, index: usize, min: DVec2, max: DVec2) -> Stand {
        let Some(scatter) = self.planting.scatters.get(index) else { return Stand::default() };
        let half = self.terrain.grid().extent() / 2.0;
        let spots = self.spots(scatter, min.max(-half), max.min(half));
        if spots.is_empty() {
            return Stand::default();
        }
        let (level, positions) =
            (self.rule_level(), spots.iter().map(|spot| spot.position).collect());
        let mut grounds = Grounds::new(self, positions, level, std::slice::from_ref(scatter));
        let growths = grounds.growths(index);
        let is_near = |it: &&Object| {
            let at = it.instance.position.xz();
            matches!(scatter.rule, Rule::Natural(_))
                && at.distance(at.clamp(min, max)) < it.radius() + f64::from(scatter.size())
        };
        let objects = Vec::from_iter(self.planting.objects.iter().filter(is_near));
        let is_grass = scatter.model.species() == Some(Species::Grass);
        let is_wild = scatter.model.species().is_some_and(|species| !species.is_built());
        let is_outcrop = scatter.model.species() == Some(Species::Outcrop);
        // Stones that no moss has greyed are of the ground that they lie on.
        let is_native = is_outcrop
            || scatter.model.species() == Some(Species::Boulder) && scatter.model.is_bare;
        let colors = ((is_grass || is_native) && scatter.color.is_none()).then(|| grounds.colors());

        let instance = |(at, (spot, growth)): (usize, (&Spot, Growth))| {
            let random = &mut fastrand::Rng::with_seed(spot.bits);
            (random.f32() < growth.share && self.shows(spot.position)).then_some(())?;
            let height = match level {
                0 => f64::from(grounds.sites.altitude[at]) * self.terrain.exaggeration(),
                _ => self.terrain.height_at(spot.position)?,
            };
            let mut instance = scatter.instance(random, growth);
            // Each tree turns in its own time.
            let turned = self.planting.turned_at(grounds.sites.altitude[at])
                + 1.1 * (7.0 * instance.rank).fract()
                - 0.6;
            instance.tint *= scatter.tint(turned.clamp(0.0, 1.0));
            instance.position = DVec3::new(spot.position.x, height, spot.position.y);
            if let Some(heading) = spot.heading.filter(|_| !is_wild) {
                instance.rotation = heading.to_angle().to_degrees().rem_euclid(360.0) as f32;
            }
            let foot = scatter.model.foot() * instance.scale;
            if scatter.align > 0.0 {
                let slope = seating::slope(self, spot.position, 0.5 * scatter.size());
                let slope = spot.heading.map_or(slope, |along| slope.project_onto(along.as_vec2()));
                instance.lean = seating::lean(scatter.align * slope);
            }
            let overhang = (1.0 - scatter.align) * foot * self.steepness(&grounds.sites, at);
            instance.sunk = scatter.sink.unwrap_or(overhang);
            if is_outcrop {
                // On a slope that is less than a cliff only its top beds show.
                instance.sunk +=
                    1.5 * instance.scale * grounds.sites.slope[at].smoothstep(65.0, 40.0);
            }
            instance.tint *= match &colors {
                Some(colors) if is_grass => grass_tint(colors[at], scatter),
                Some(colors) => {
                    self.rock_color(colors[at], instance.position) / scatter.model.measures().color
                }
                None => Vec3::ONE,
            };
            let room =
                if is_grass { 0.0 } else { 0.7 * scatter.model.measures().radius * instance.scale };
            let is_in = |it: &&Object| {
                let reach = it.radius() * if is_grass { 0.7 } else { 1.0 } + f64::from(room);
                it.instance.position.xz().distance(spot.position) < reach
            };
            (!objects.iter().any(is_in)).then_some(instance)
        };
        let instances = spots.iter().zip(growths).enumerate().filter_map(instance).collect();
        Stand { instances, footprint: grounds.survey.into_footprint() }
    }

    fn spots(&self, scatter: &Scatter, min: DVec2, max: DVec2) -> Vec<Spot> {
        let pattern = Scatter::pattern(scatter.seed, scatter.model.name());
        if let Some(rows) = &scatter.rows {
            let spot = |(position, heading): (DVec2, DVec2)| {
                let place = position.x.to_bits() ^ position.y.to_bits().rotate_left(29);
                let bits = fastrand::Rng::with_seed(pattern ^ place).u64(..);
                Spot { position, bits, heading: Some(heading) }
            };
            return rows.within(min, max).map(spot).collect();
        }
        let is_unsown =
            |crop| self.farmland.as_ref().is_none_or(|own| !own.may_have(crop, min, max));
        if matches!(scatter.rule, Rule::Crop(crop) if is_unsown(crop)) {
            return Vec::new();
        }
        let points = PointPattern::new(pattern, scatter.density).map(|own| own.within(min, max));
        let spots = points.unwrap_or_default().into_iter();
        spots.map(|spot| Spot { position: spot.position, bits: spot.bits, heading: None }).collect()
    }

    /// That with which a cliff is drawn at `position`, where its layers give it `color`.
    fn rock_color(&self, color: Vec3, position: DVec3) -> Vec3 {
        let Some(layers) = self.material.layers_by_pixel() else { return color };
        layers.rock_color(color, position.with_y(position.y / self.terrain.exaggeration()))
    }

    /// The rise over run of the ground as it is drawn, up to a limit.
    fn steepness(&self, sites: &Sites, at: usize) -> f32 {
        (sites.slope[at].to_radians().tan() * self.terrain.exaggeration() as f32).min(1.3)
    }

    fn rule_level(&self) -> u32 {
        (FINEST_RULES / self.terrain.grid().cell_size().max_element()).log2() as u32
    }
}

/// That of the FNV-1a hash, and its inverse modulo 2⁶⁴.
const FNV_PRIME: u64 = 0x0100_0000_01B3;
const FNV_INVERSE: u64 = 0xCE96_5057_AFF6_957B;
const _: () = assert!(FNV_PRIME.wrapping_mul(FNV_INVERSE) == 1);

impl Scatter {
    /// What a new one has.
    pub const USUAL_SEED: u64 = 1;

    /// What decides where the instances stand. The name of the `model` counts, so that two models
    /// with one seed do not stand on each other.
    pub fn pattern(seed: u64, model: &str) -> u64 {
        model.bytes().fold(seed, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(FNV_PRIME))
    }

    /// The seed that gives `pattern` for the `model` of this name.
    pub fn seed_for(pattern: u64, model: &str) -> u64 {
        model.bytes().rfold(pattern, |hash, byte| hash.wrapping_mul(FNV_INVERSE) ^ u64::from(byte))
    }

    fn instance(&self, random: &mut fastrand::Rng, growth: Growth) -> Instance {
        let species = self.model.species();
        let is_rock = matches!(species, Some(Species::Boulder | Species::Outcrop));
        // Most stones are small, and few tufts are in flower.
        let size = random.f32().powi(if is_rock { 3 } else { 1 });
        let shape = random.f32().powi(if species == Some(Species::Grass) { 4 } else { 1 });
        let (shade, hue) = (random.f32() - 0.5, random.f32() - 0.5);
        let yellowing = match species {
            Some(Species::Boulder) => vec3(0.1, 0.0, -0.14),
            Some(Species::Outcrop | Species::Wall | Species::Cottage) => Vec3::ZERO,
            Some(Species::Wheat) => vec3(0.08, 0.0, -0.1),
            Some(species) if species.sheds_leaves() => vec3(0.42, 0.1, -0.1),
            _ => vec3(0.3, 0.06, -0.2),
        };
        let is_even = matches!(species, Some(Species::Wheat | Species::Wall));
        let variety = if is_even { 0.12 } else { 0.4 };
        let tint = (1.0 + hue * yellowing) * (1.0 + variety * shade);
        Instance {
            rotation: 360.0 * random.f32(),
            scale: self.scale.start().lerp(*self.scale.end(), size) * growth.vigour,
            tint: if species.is_some() { tint } else { Vec3::ONE },
            crowding: if self.has_canopy() { self.coverage(growth) } else { 0.0 },
            rank: random.f32(),
            shape: (shape * self.model.shape_count() as f32) as u32,
            ..Instance::at(DVec3::ZERO)
        }
    }
}

/// Grass takes the colour of any ground that could be grass, so that no edge shows where it ends.
fn grass_tint(ground: Vec3, scatter: &Scatter) -> Vec3 {
    let is_grassy = (1.0 - ground.z / ground.y.max(1e-4)).smoothstep(0.25, 0.45);
    let own = scatter.model.measures().color;
    Vec3::ONE.lerp((0.95 * ground / own).clamp(Vec3::splat(0.5), Vec3::splat(2.2)), 0.8 * is_grassy)
}
