//! How well each scatter does at some places.

use std::sync::Arc;

use glam::{DVec2, FloatExt, Vec3, vec3};
use tarnfall_terrain::{Area, RoadCourse, Sites, Surface, Survey};

use super::habitat::{Growth, Plot};
use crate::{Crop, Habitat, Landscape, Rule, Scatter, Species};

/// The wetness from which ground is under a river.
const RIVER_BED: f32 = 0.95;

/// Some places, with what several scatters read there.
pub(super) struct Grounds<'a> {
    landscape: &'a Landscape,
    pub survey: Survey<'a>,
    pub sites: Sites,
    wetness: Vec<f32>,
    plots: Option<(&'a Arc<Habitat>, Vec<Plot>)>,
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
            let is_first = scatter.rows.is_none()
                && scatters[..index]
                    .iter()
                    .all(|it| it.model.name() != scatter.model.name() || it.rows.is_some());
            for (at, growth) in growths.iter_mut().enumerate() {
                growth.share = growth.share * (1.0 - hidden[at]) + f32::from(is_first) * added[at];
            }
        }
        let species = scatter.model.species();
        let is_washed =
            species == Some(Species::Boulder) && matches!(scatter.rule, Rule::Natural(_));
        let taken = self.taken(scatter);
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
            growth.share *= 1.0 - taken[at];
            if altitude.is_nan() || !(is_dry || scatter.in_water) {
                *growth = Growth { share: 0.0, vigour: 1.0 };
            }
        }
        growths
    }

    /// From 0 to 1 at each site: how far roads, clearings and crops keep `scatter` off it.
    fn taken(&self, scatter: &Scatter) -> Vec<f32> {
        let Self { landscape, sites, .. } = self;
        let mut taken = self.paved(scatter);
        let least = sites.positions.iter().copied().fold(DVec2::MAX, DVec2::min);
        let most = sites.positions.iter().copied().fold(DVec2::MIN, DVec2::max);
        let is_near = |area: &&Area| {
            let [from, to] = area.corners();
            from.cmple(most).all() && to.cmpge(least).all()
        };
        let clearings = Vec::from_iter(landscape.clearings.iter().filter(is_near));
        let farmland =
            landscape.farmland.as_ref().filter(|_| matches!(scatter.rule, Rule::Natural(_)));
        let is_grass = scatter.model.species() == Some(Species::Grass);
        for (taken, &position) in taken.iter_mut().zip(&sites.positions) {
            let parcel = farmland.and_then(|farmland| farmland.parcel_at(position));
            let is_farmed = parcel.is_some_and(|own| !(is_grass && own.crop == Crop::Pasture));
            if is_farmed || clearings.iter().any(|area| area.contains(position)) {
                *taken = 1.0;
            }
        }
        taken
    }

    /// The same for roads alone.
    fn paved(&self, scatter: &Scatter) -> Vec<f32> {
        let Self { landscape, sites, .. } = self;
        let is_tuft = scatter.model.is_tuft();
        let verge = if is_tuft { 0.0 } else { 0.25 * f64::from(scatter.size()).min(8.0) };
        let half_cell = 0.5 * landscape.terrain.grid().cell_size().max_element();
        let maps = landscape.paving(sites.window(), verge + half_cell);
        let shares =
            sites.read(|at| maps.iter().map(|(_, map)| f32::from(map.texels()[at]) / 255.0).sum());
        // Tufts and rows come right up to the edge, which the map is too coarse to tell.
        let is_exact = is_tuft || scatter.rows.is_some();
        let paved = |(share, &position): (f32, &DVec2)| {
            if !is_exact || share == 0.0 {
                return 1.0 - share.smoothstep(0.5, 0.1);
            }
            let on_verge = |road: &Arc<RoadCourse>| {
                let beyond = (road.distance_to(position)? - verge) as f32;
                Some(1.0 - beyond.smoothstep(0.1, 0.2 + road.road().verge))
            };
            landscape.roads.iter().filter_map(on_verge).fold(0.0, f32::max)
        };
        shares.into_iter().zip(&sites.positions).map(paved).collect()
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
            Rule::Crop(crop) => {
                let growth = |(&position, wetness): (&DVec2, &f32)| {
                    let parcel =
                        landscape.farmland.as_ref().and_then(|own| own.parcel_at(position));
                    let is_sown = parcel.is_some_and(|own| own.crop == *crop) && *wetness < 0.1;
                    Growth { share: is_sown.into(), vigour: 1.0 }
                };
                sites.positions.iter().zip(&*wetness).map(growth).collect()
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
    pub fn colors(&self) -> Vec<Vec3> {
        let albedo = self.landscape.ground_color(self.sites.window());
        let [red, green, blue] = [0, 1, 2].map(|channel| self.sites.read(|at| albedo[at][channel]));
        (0..red.len()).map(|at| vec3(red[at], green[at], blue[at])).collect()
    }
}
