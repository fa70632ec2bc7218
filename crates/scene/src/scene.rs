use std::borrow::Cow;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use glam::UVec2;
use tarnfall_landscape::{Camera, Frame, Landscape, Settings};
use tarnfall_terrain::{Grid, Placement, Surface, Terrain, Window};

use crate::blueprint::Blueprint;
use crate::camera::{CameraKeys, CameraPath, Stance, Subject};
use crate::draft::Draft;
use crate::error::{Error, Problem, Result, Within};
use crate::exaggeration::Stretch;
use crate::guess;
use crate::land::{BuildContext, Land};
use crate::look::{SunPath, waterfalls};
use crate::origin::LoadOptions;
use crate::place::Chart;
use crate::quality::{Quality, RenderKeys};
use crate::report::{Reporter, Silent};
use crate::scene_keys::SceneKeys;
use crate::schema::LandSize;
use crate::shapes::VectorSource;
use crate::stages::{Earlier, Stages};

/// The picture that [`Scene::frame_at`] frames land for, in pixels.
const USUAL_SIZE: UVec2 = UVec2::new(1280, 720);

/// An input, built and ready to draw. It never changes: an edit gives a [`Revision`].
///
/// Positions in it are measured from the terrain's centre, which stands at its
/// [`placement`](Scene::placement).
pub struct Scene {
    pub(crate) blueprint: Blueprint,
    pub(crate) land: Land,
    pub(crate) stages: Stages,
    usual_camera: OnceLock<CameraPath>,
    measured: OnceLock<Box<Scene>>,
}

/// A scene after an edit.
pub struct Revision {
    /// The new scene.
    pub scene: Scene,
    /// The samples whose heights changed, if the ground was not made anew.
    pub changed: Option<Window>,
}

impl Scene {
    /// [`Blueprint::open`], then [`Scene::build`].
    pub fn open(
        input: impl AsRef<Path>,
        options: &LoadOptions,
        reporter: &dyn Reporter,
    ) -> Result<Self, Error> {
        Self::build(Blueprint::open(input, options, reporter)?, reporter)
    }

    /// Reads or generates the ground, applies the steps, and fits the look to it. What is guessed of
    /// a bare height file, such as its sea, is then in [`Scene::draft`].
    pub fn build(blueprint: Blueprint, reporter: &dyn Reporter) -> Result<Self, Error> {
        blueprint.blaming(|| Self::make(BuildContext::to_draw(&blueprint, reporter), true))
    }

    /// The scene of `blueprint`, which has the same input. Only what its draft changes is made again.
    pub fn revised(
        &self,
        blueprint: &Blueprint,
        reporter: &dyn Reporter,
    ) -> Result<Revision, Error> {
        blueprint.blaming(|| {
            check(&blueprint.draft)?;
            blueprint.origin.files.inherit(&self.blueprint.origin.files);
            let (work, mut land) = (BuildContext::to_draw(blueprint, reporter), self.land.clone());
            let changed = land.follow(work)?;
            let earlier = Earlier { stages: &self.stages, changed };
            let scene = Self::around(land, work, Some(earlier))?;
            Ok(Revision { changed: changed.map(|own| scene.stages.ground.widened(own)), scene })
        })
    }

    /// A coarse scene that is like what [`Scene::revised`] would give, if that would take long.
    pub fn preview(&self, blueprint: &Blueprint) -> Option<Self> {
        let (grid, mut coarse) = (self.land.preview_grid(blueprint)?, blueprint.clone());
        coarse.source_grid = Some(self.land.original().shaped().grid());
        let work = BuildContext::to_draw(&coarse, &Silent);
        Self::around(self.land.preview(work, grid).ok()?, work, None).ok()
    }

    /// The scene of [`Blueprint::as_measured`].
    pub fn as_measured(&self) -> Result<&Self> {
        if let Some(measured) = self.measured.get() {
            return Ok(measured);
        }
        let Cow::Owned(blueprint) = self.blueprint.as_measured() else { return Ok(self) };
        let (work, mut land) = (BuildContext::to_draw(&blueprint, &Silent), self.land.clone());
        land.follow(work)?;
        let measured = Self::around(land, work, None)?;
        Ok(self.measured.get_or_init(|| Box::new(measured)))
    }

    /// What stays put.
    pub fn landscape(&self) -> &Landscape {
        &self.stages.landscape
    }

    /// What changes, at `time` seconds: through the scene's own camera, at `high` quality unless it
    /// names another. With no camera, it frames all the land in a picture of 16 by 9.
    pub fn frame_at(&self, time: f64) -> Frame {
        let keys = &self.draft().keys;
        let path = self.usual_camera.get_or_init(|| {
            let path = self.camera_path(&keys.camera, USUAL_SIZE);
            path.unwrap_or_else(|_| keys.camera.placed(&self.subject(), USUAL_SIZE))
        });
        self.frame(path.at(time), time, self.settings(&keys.render, Quality::High))
    }

    /// The same through any camera, with any settings.
    pub fn frame(&self, camera: Camera, time: f64, settings: Settings) -> Frame {
        let mut frame = Frame::new(camera);
        frame.time = time;
        frame.sun = self.stages.sun.at(time, 0.0);
        frame.is_sun_moving = self.stages.sun.at(time + 1.0, 0.0) != frame.sun;
        frame.lights = self.stages.lights.at(time, &self.stages.landscape);
        frame.travelled = self.draft().keys.camera.travelled(time);
        frame.settings = settings;
        frame
    }

    /// The path that `keys` give, which may be the scene's own. What they leave open frames the
    /// land in a picture of `size` pixels.
    pub fn camera_path(&self, keys: &CameraKeys, size: UVec2) -> Result<CameraPath, Error> {
        self.blueprint.blaming(|| {
            keys.check()?;
            let problem = "the eye and the target are the same point; move one";
            let source = |name| VectorSource::new(&self.blueprint.origin.files, name, &Silent);
            let track =
                keys.follow.as_ref().map(|name| source(name).track(&self.chart())).transpose()?;
            let path = Some(keys.path(&self.subject(), track.as_deref(), size)?)
                .filter(|it| !it.has_eye_at_target());
            path.ok_or_else(|| Problem::key("camera", problem))
        })
    }

    /// The eye and the target of `stance`, in the world; `None` if there is no level ground there.
    pub fn view_from(&self, stance: &Stance) -> Option<[glam::DVec3; 2]> {
        let view = stance.view(&self.subject(), self.frame_at(0.0).camera)?;
        Some(view.map(|it| self.stretch().to_world(it)))
    }

    /// The choices of `keys`, which may be the scene's own, over their preset or else `usual`.
    pub fn settings(&self, keys: &RenderKeys, usual: Quality) -> Settings {
        let SceneKeys { water, lakes, page, .. } = &self.draft().keys;
        let mut settings =
            keys.settings(water.as_ref().or(lakes.first().map(|it| &it.look)), usual);
        settings.background = page.background.map_or(settings.background, |it| it.0);
        settings
    }

    /// What it was built from.
    pub fn blueprint(&self) -> &Blueprint {
        &self.blueprint
    }

    /// Its keys and brush work.
    pub fn draft(&self) -> &Draft {
        &self.blueprint.draft
    }

    /// The sun's way across the sky.
    pub fn sun(&self) -> SunPath {
        self.stages.sun
    }

    /// Finds places on the terrain.
    pub fn chart(&self) -> Chart {
        Chart::new(self.land.shaped().grid(), self.land.facts.contents.georeference.as_ref())
    }

    /// Where the terrain stands in the world.
    pub fn placement(&self) -> Placement {
        self.blueprint.placement(&self.land.facts.contents)
    }

    /// Between the world's metres, as keys give them, and those in which it is drawn.
    pub fn stretch(&self) -> Stretch {
        Stretch {
            factor: self.draft().keys.terrain.setting.exaggeration(),
            placement: self.placement(),
        }
    }

    /// The ground after every step, at its true heights. The landscape's may be exaggerated.
    pub fn ground(&self) -> &Arc<Terrain> {
        self.land.shaped()
    }

    /// Whether `terrain.refine` has invented some of its ground.
    pub fn is_refined(&self) -> bool {
        self.land.is_refined()
    }

    /// Its grid before any refining and resampling.
    pub fn source_grid(&self) -> Grid {
        self.land.unrefined().shaped().grid()
    }

    /// What the look is fitted to: the ground under the curves and brush work, or a sample of
    /// endless land round the origin.
    pub fn fitted_terrain(&self) -> &Arc<Terrain> {
        &self.land.fitted
    }

    /// Of endless land, the width is that of the sample.
    pub fn land_size(&self) -> LandSize {
        let cell = self.land.shaped().grid().cell_size().max_element();
        let bounds =
            if self.land.is_endless() { &self.land.fitted } else { self.land.shaped() }.bounds();
        let width = self.land.fitted.grid().extent().max_element();
        LandSize { cell, width, relief: bounds.max.y - bounds.min.y, lowest: bounds.min.y }
    }

    /// Warns of each tile of a world that could not be read since the last call.
    pub fn report_faults(&self, reporter: &dyn Reporter) {
        self.blueprint.report_faults(reporter);
    }

    /// Only a scene that `is_for_looking` at may be given another shape than its file's.
    pub(crate) fn make(work: BuildContext<'_>, is_for_looking: bool) -> Result<Self> {
        check(&work.blueprint.draft)?;
        Self::on(Land::load(work)?, work, is_for_looking)
    }

    /// The same on `land` that is already made.
    pub(crate) fn on(mut land: Land, work: BuildContext<'_>, is_for_looking: bool) -> Result<Self> {
        let mut blueprint = guess::settle_sea(&mut land, work)?;
        if let Some(factor) =
            is_for_looking.then(|| guess::exaggeration(work, land.shaped())).flatten()
        {
            blueprint.draft.keys.terrain.setting.exaggerate = Some(factor);
        }
        Self::around(land, BuildContext { blueprint: &blueprint, ..work }, None)
    }

    /// Fails as a picture through its own camera would.
    pub(crate) fn require_drawable(&self) -> Result<()> {
        self.camera_path(&self.draft().keys.camera, USUAL_SIZE).map_err(|error| error.problem)?;
        Ok(self.stages.landscape.check()?)
    }

    fn around(land: Land, work: BuildContext<'_>, earlier: Option<Earlier<'_>>) -> Result<Self> {
        let stages = Stages::run(&land, work, earlier)?;
        Ok(Self {
            blueprint: work.blueprint.clone(),
            land,
            stages,
            usual_camera: OnceLock::new(),
            measured: OnceLock::new(),
        })
    }

    fn subject(&self) -> Subject<'_> {
        let (drawn, cache) =
            (&self.stages.landscape.terrain, self.blueprint.options().tile_cache() / 2);
        let has_backdrop = drawn.grid() != self.ground().grid();
        let level = has_backdrop.then(|| self.stretch().terrain(self.ground(), None, cache).ok());
        Subject {
            level: level.flatten().unwrap_or_else(|| drawn.clone()),
            landscape: &self.stages.landscape,
            sample: &self.land.fitted,
            stretch: self.stretch(),
            chart: self.chart(),
            is_titled: self.draft().keys.page.is_titled(),
            has_profile: self.draft().keys.page.profile,
        }
    }
}

/// All that can be refused before the ground is made.
pub(crate) fn check(Draft { keys, .. }: &Draft) -> Result<()> {
    keys.render.settings(keys.water.as_ref(), Quality::High).check().within("render")?;
    waterfalls(&keys.waterfalls, &keys.terrain)?;
    keys.planting().check()?;
    keys.camera.check()?;
    keys.lighting().check()
}
