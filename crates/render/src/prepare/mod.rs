//! The first half of a frame: which views it has, and what each of them draws. It asks for all the tiles
//! and instances at once. The passes then only record.

pub(crate) mod clusters;
pub(crate) mod lights;
pub(crate) mod shade;
mod tile_needs;
mod waters;

use glam::DVec3;
use tarnfall_gpu::Encoder;
use tarnfall_terrain::{Chunk, Surface};

use crate::cache::Cache;
use crate::falls::Falls;
use crate::instances::{Detail, Instances, Query, Selection};
use crate::materials::DeviceMaterial;
use crate::reflection::{cube_views, mirror_view};
use crate::tiles::TilePool;
use crate::view::{View, ViewKind};
use crate::water_surface::WaterSurface;
use crate::weather::{FrameWeather, GroundWindow};
use crate::{Channel, Error, Frame, Landscape, Reflection};
use lights::LightPlan;
use shade::ShadePlan;
use tile_needs::ChunkRequests;
pub(crate) use tile_needs::KeptChoices;

/// All that one frame draws.
pub(crate) struct FramePlan {
    pub views: Views,
    pub lights: LightPlan,
    pub shade: ShadePlan,
}

pub(crate) struct Views {
    pub main: ViewPlan,
    /// The sea, or the lake that the eye is in, if that is in view.
    pub water: Option<WaterPlan>,
    /// The other lakes in view, from the largest.
    pub lakes: Vec<WaterPlan>,
}

pub(crate) struct ViewPlan {
    pub view: View,
    /// Front to back.
    pub chunks: Vec<Chunk>,
    /// `None` for a view of the ground alone.
    pub instances: Option<Selection>,
}

pub(crate) struct WaterPlan {
    pub body: WaterSurface,
    pub reflection: ReflectionPlan,
    /// Whether it has no mirror, but is large enough for single clouds to show in it.
    pub shows_dome: bool,
}

pub(crate) enum ReflectionPlan {
    /// With the six faces of a `cube`, the ground is traced and not drawn.
    Mirror {
        mirror: Box<ViewPlan>,
        cube: Vec<ViewPlan>,
    },
    Sky,
    /// The eye is under the surface.
    Depths,
}

/// What a frame is prepared from, and what that changes.
pub(crate) struct Preparer<'a, 'q> {
    pub encoder: &'a mut Encoder<'q>,
    pub landscape: &'a Landscape,
    pub tiles: &'a mut TilePool,
    pub material: &'a mut DeviceMaterial,
    pub instances: &'a mut Instances,
    pub cache: &'a mut Cache,
    pub choices: &'a mut KeptChoices,
    pub frame: &'a Frame,
    /// Positions on the device are measured from here.
    pub origin: DVec3,
}

impl Preparer<'_, '_> {
    /// `water` is what the `main` view is over or in.
    pub fn prepare(
        mut self,
        main: View,
        water: Option<WaterSurface>,
        weather: &FrameWeather,
    ) -> Result<FramePlan, Error> {
        let (settings, landscape) = (&self.frame.settings, self.landscape);
        let is_color = settings.channel == Channel::Color;
        let has_lakes = is_color && main.kind == ViewKind::Main;
        let lakes =
            if has_lakes { waters::lakes_in_view(landscape, &main, settings) } else { Vec::new() };
        let mut views = Views {
            main: ViewPlan::of(main),
            water: water
                .filter(|_| is_color)
                .and_then(|body| self.water(&main, body, settings.reflection)),
            lakes: lakes
                .into_iter()
                .filter_map(|(body, kind)| self.water(&main, body, kind))
                .collect(),
        };
        let requests = ChunkRequests::new(landscape, settings, &views.all());
        let mirrors = Vec::from_iter(views.all().iter().filter_map(|plan| match plan.view.kind {
            ViewKind::Mirror(level) => Some(level),
            _ => None,
        }));
        let mut choices = std::mem::take(&mut self.choices.0);
        // Other cores walk the quadtree meanwhile.
        let (lights, shade) = rayon::in_place_scope(|scope| {
            scope.spawn(|_| choices = requests.choose(&choices));
            views.all().into_iter().for_each(|plan| self.select_instances(plan));
            (self.lights(&main), self.shade(&main, &mirrors))
        });
        let mut plan = FramePlan { views, lights: lights?, shade };
        let falls = self.cache.derived::<Falls>(self.encoder, landscape)?;
        let mut needs = std::mem::take(&mut plan.lights.needs);
        for bounds in falls.bounds() {
            tile_needs::light_within(landscape, &bounds, &main, main.light_angle(), &mut needs);
        }
        if weather.meets_ground() {
            let GroundWindow { corner, side, level, lift_level } = weather.ground;
            let span = [corner, corner + side].map(|at| landscape.terrain.grid().sample_at(at));
            for level in [level, lift_level] {
                needs.add_level(&landscape.terrain.grid(), level, span, side / 2.0);
            }
        }
        self.choose_chunks(&mut plan.views.all(), &requests, choices, needs)?;
        self.check_light_horizons(&mut plan.lights);

        let maps =
            plan.shade.selections().chain(plan.lights.crowns.iter().flat_map(|map| &map.selection));
        let mut selections = Vec::from_iter(maps);
        let views = plan.views.all();
        selections.extend(views.iter().flat_map(|view| &view.instances));
        self.instances.upload(self.encoder, &selections)?;
        Ok(plan)
    }

    fn select_instances(&mut self, plan: &mut ViewPlan) {
        let has_instances = !self.landscape.planting.is_empty()
            && !matches!(plan.view.kind, ViewKind::CubeFace { .. });
        plan.instances = has_instances
            .then(|| self.instances.select(self.landscape, query(&plan.view, self.origin)));
    }

    /// `None` if none of `body` is in view.
    fn water(&self, main: &View, body: WaterSurface, kind: Reflection) -> Option<WaterPlan> {
        let (pixels, settings) = (body.pixels_in(main)?, &self.frame.settings);
        let reflection = match kind {
            _ if main.kind == ViewKind::UnderWater => ReflectionPlan::Depths,
            Reflection::Sky => ReflectionPlan::Sky,
            Reflection::Planar | Reflection::Cube => {
                let faces = (kind == Reflection::Cube).then(|| cube_views(main, &body, settings));
                ReflectionPlan::Mirror {
                    mirror: ViewPlan::of(mirror_view(main, body.water.level, pixels, settings))
                        .into(),
                    cube: faces.into_iter().flatten().map(ViewPlan::of).collect(),
                }
            }
        };
        let asked = body.lake.and_then(|index| self.landscape.lakes[index].reflection);
        let shows_dome = asked.unwrap_or(settings.reflection) == Reflection::Sky;
        Some(WaterPlan { body, reflection, shows_dome })
    }
}

impl ViewPlan {
    /// With nothing chosen yet.
    fn of(view: View) -> Self {
        Self { view, chunks: Vec::new(), instances: None }
    }
}

impl Views {
    fn all(&mut self) -> Vec<&mut ViewPlan> {
        let mut views = vec![&mut self.main];
        for water in self.water.iter_mut().chain(&mut self.lakes) {
            if let ReflectionPlan::Mirror { mirror, cube } = &mut water.reflection {
                views.push(mirror);
                views.extend(cube);
            }
        }
        views
    }
}

/// What `view` wants of the instances.
pub(crate) fn query(view: &View, origin: DVec3) -> Query {
    let focal_length = view.viewpoint.focal_length / f64::from(view.samples_per_pixel).sqrt();
    let culls_hidden = view.is_ground_opaque && view.clip_height().is_none();
    let detail = Detail::Camera { eye: view.viewpoint.eye, focal_length, culls_hidden };
    Query { frustum: view.frustum(), origin, detail }
}
