//! From a scatter's rule to the instances in a rectangle.

use std::sync::Arc;

use glam::{DVec2, DVec3, FloatExt, Vec3, Vec3Swizzles, vec3};
use tarnfall_terrain::{Footprint, PointPattern, Sites, Spot, Surface, Survey, Tile};

use super::habitat::{Growth, Plot};
use crate::{Habitat, Instance, Object, Rule, Scatter};
use crate::{Landscape, Species};

/// Rules are read from samples at least half this many metres apart.
const FINEST_RULES: f64 = 1.0;
/// The wetness from which ground is under a river.
const RIVER_BED: f32 = 0.95;

/// The instances of one scatter in one rectangle.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Stand {
    /// In no order that matters.
    pub instances: Vec<Instance>,
    /// The heights that they depend on.
    pub footprint: Footprint,
}

/// Some places, with what several scatters read there.
pub(super) struct Grounds<'a> {
    landscape: &'a Landscape,
    pub survey: Survey<'a>,
    pub sites: Sites,
    wetness: Vec<f32>,
    plots: Option<(&'a Arc<Habitat>, Vec<Plot>)>,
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
        let pattern = Scatter::pattern(scatter.seed, scatter.model.name());
        let points = PointPattern::new(pattern, scatter.density);
        let half = self.terrain.grid().extent() / 2.0;
        let spots = points.map(|it| it.within(min.max(-half), max.min(half))).unwrap_or_default();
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
        let is_outcrop = scatter.model.species() == Some(Species::Outcrop);
        let colors =
            ((is_grass || is_outcrop) && scatter.color.is_none()).then(|| grounds.colors());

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
            instance.sunk = scatter.foot() * instance.scale * self.steepness(&grounds.sites, at);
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
            Some(Species::Outcrop) => Vec3::ZERO,
            Some(species) if species.sheds_leaves() => vec3(0.42, 0.1, -0.1),
            _ => vec3(0.3, 0.06, -0.2),
        };
        let tint = (1.0 + hue * yellowing) * (1.0 + 0.4 * shade);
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

    /// Metres from the model's axis to where it must still meet the ground.
    fn foot(&self) -> f32 {
        self.model.species().map_or(0.0, |species| species.traits().foot)
    }
}

/// Grass takes the colour of any ground that could be grass, so that no edge shows where it ends.
fn grass_tint(ground: Vec3, scatter: &Scatter) -> Vec3 {
    let is_grassy = (1.0 - ground.z / ground.y.max(1e-4)).smoothstep(0.25, 0.45);
    let own = scatter.model.measures().color;
    Vec3::ONE.lerp((0.95 * ground / own).clamp(Vec3::splat(0.5), Vec3::splat(2.2)), 0.8 * is_grassy)
}

impl<'a> Grounds<'a> {
    /// With all that `scatters` read.
    pub fn new(
        landscape: &'a Landscape,
        positions: Vec<DVec2>,
        level: u32,
        scatters: &[Scatter],
    ) -> Self {
        let reads_shelter =
            |it: &Scatter| matches!(&it.rule, Rule::Mask(mask) if mask.reads_shelter());
        let mut survey = Survey::new(&landscape.terrain);
        let sites = survey.sites(positions, level, scatters.iter().any(reads_shelter));
        let wet = landscape.wetness(sites.window());
        let wettest = |at: usize| wet.as_ref().map_or(0, |map| map.texels()[at]);
        let wetness = sites.read(|at| f32::from(wettest(at)) / 255.0);
        Self { landscape, survey, sites, wetness, plots: None }
    }

    /// How the scatter at `index` does at each site: by its rule, the brush and the water.
    pub fn growths(&mut self, index: usize) -> Vec<Growth> {
        let (landscape, scatters) = (self.landscape, &self.landscape.planting.scatters);
        let scatter = &scatters[index];
        let mut growths = self.by_rule(scatter);
        let window = self.sites.window();
        if let Some(sheet) =
            landscape.paint.plants.get(scatter.model.name()).filter(|it| it.reaches(window))
        {
            let texels = sheet.read(window);
            let byte = |at: usize, channel: usize| f32::from(texels[at][channel]) / 255.0;
            let (added, hidden) = (
                self.sites.read(|at| byte(at, 0) * byte(at, 3)),
                self.sites.read(|at| byte(at, 3)),
            );
            // The brush adds to one scatter of a model, and clears them all.
            let is_first =
                scatters[..index].iter().all(|it| it.model.name() != scatter.model.name());
            for (at, growth) in growths.iter_mut().enumerate() {
                growth.share = growth.share * (1.0 - hidden[at]) + f32::from(is_first) * added[at];
            }
        }
        let species = scatter.model.species();
        let is_washed =
            species == Some(Species::Boulder) && matches!(scatter.rule, Rule::Natural(_));
        let verge = if species == Some(Species::Grass) {
            0.0
        } else {
            0.25 * f64::from(scatter.size()).min(8.0)
        };
        let roads = landscape
            .paving(window, verge + 0.5 * landscape.terrain.grid().cell_size().max_element());
        let paved = self
            .sites
            .read(|at| roads.iter().map(|(_, map)| f32::from(map.texels()[at]) / 255.0).sum());
        let waters = landscape.waters_over(&self.sites.positions);
        for (at, growth) in growths.iter_mut().enumerate() {
            let (altitude, water) = (self.sites.altitude[at], waters[at]);
            let is_dry = altitude > water && (self.wetness[at] < RIVER_BED || is_washed);
            if is_washed {
                // Floods leave stones along the water's edge, and a few in midstream.
                let bank =
                    self.wetness[at].smoothstep(0.3, 0.8) * self.wetness[at].smoothstep(1.05, 0.97);
                (growth.share, growth.vigour) = (
                    growth.share.max(bank * self.sites.slope[at].smoothstep(60.0, 45.0)),
                    growth.vigour.max(1.0 + 0.5 * bank),
                );
            }
            growth.share *= paved[at].smoothstep(0.5, 0.1);
            if altitude.is_nan() || !(is_dry || scatter.in_water) {
                *growth = Growth { share: 0.0, vigour: 1.0 };
            }
        }
        growths
    }

    fn by_rule(&mut self, scatter: &'a Scatter) -> Vec<Growth> {
        let Self { landscape, survey, sites, wetness, plots } = self;
        match &scatter.rule {
            Rule::Natural(habitat) => {
                let species = scatter.model.species().unwrap_or(Species::Conifer);
                plots.take_if(|(known, _)| !Arc::ptr_eq(known, habitat));
                let (_, plots) = plots.get_or_insert_with(|| {
                    (
                        habitat,
                        habitat.plots(
                            landscape,
                            survey,
                            sites,
                            wetness,
                            species == Species::Boulder,
                        ),
                    )
                });
                let mut growths =
                    Vec::from_iter(plots.iter().map(|plot| habitat.growth(species, plot)));
                landscape.wear_by_falls(species, &sites.positions, &sites.slope, &mut growths);
                growths
            }
            Rule::Mask(mask) => {
                let reads_layers = mask.parts().iter().any(|part| part.layer.is_some());
                let layers = landscape.material.layers().filter(|_| reads_layers);
                let cover = layers.map(|layers| layers.cover()).unwrap_or_default();
                let map =
                    layers.map(|_| landscape.paint.over(&cover, survey, sites.window(), None));
                let layer = |name: &str| {
                    let place = cover.layers.iter().position(|layer| layer.name == name);
                    let weights = map.as_ref().zip(place).map(|(map, place)| &map.weights[place]);
                    sites.read(|at| weights.map_or(0.0, |own| f32::from(own.texels()[at]) / 255.0))
                };
                let shares = sites.shares(mask, scatter.seed, layer);
                shares.into_iter().map(|share| Growth { share, vigour: 1.0 }).collect()
            }
        }
    }

    /// The ground's albedo at each site.
    fn colors(&self) -> Vec<Vec3> {
        let albedo = self.landscape.ground_color(self.sites.window());
        let [red, green, blue] = [0, 1, 2].map(|channel| self.sites.read(|at| albedo[at][channel]));
        (0..red.len()).map(|at| vec3(red[at], green[at], blue[at])).collect()
    }
}
