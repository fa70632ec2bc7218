//! How the user is looking at the scene. None of it is part of the scene, or saved with it.

use anyhow::Result;
use glam::{DVec2, DVec3, UVec2};
use tarnfall_render::{Alignment, Camera, Frame, Settings};
use tarnfall_scene::Scene;
use tarnfall_scene::keys::Quality;
use tarnfall_terrain::{Grid, Ray, RayHit, Surface, Viewpoint};

use super::controls::Controls;
use super::rig::Rig;
use crate::cli::PictureArguments;

/// Hours of the day in a second, while a key moves the sun.
const SUN_SPEED: f64 = 0.8;
/// Metres.
const WADED_DEPTH: f32 = 1.1;

pub struct ViewState {
    pub flags: PictureArguments,
    pub rig: Rig,
    pub settings: Settings,
    pub time: f64,
    /// By which the user has moved the sun on.
    pub hours: f64,
    pub is_paused: bool,
    /// What the scene last asked for.
    preset: Settings,
    /// While the land is seen from the top, the view before that.
    before_top: Option<Rig>,
}

impl ViewState {
    pub fn new(scene: &Scene, flags: PictureArguments, time: f64) -> Result<Self> {
        let (rig, preset) = (first_rig(scene, &flags, time)?, preset(scene, &flags));
        Ok(Self {
            flags,
            rig,
            settings: preset,
            time,
            hours: 0.0,
            is_paused: false,
            preset,
            before_top: None,
        })
    }

    /// Takes up the scene's settings, if they have changed.
    pub fn follow(&mut self, scene: &Scene) {
        let preset = preset(scene, &self.flags);
        if preset != self.preset {
            (self.settings, self.preset) = (preset, preset);
        }
    }

    pub fn reset_camera(&mut self, scene: &Scene) -> Result<()> {
        self.before_top = None;
        first_rig(scene, &self.flags, self.time).map(|rig| self.rig = rig)
    }

    pub fn toggle_orbit(&mut self, scene: &Scene) {
        self.rig.toggle_orbit(&Floor(scene));
    }

    pub fn is_on_top(&self) -> bool {
        self.before_top.is_some()
    }

    /// All the land with north up; of endless land, that round the eye.
    pub fn toggle_top(&mut self, scene: &Scene) {
        if let Some(before) = self.before_top.take() {
            self.rig = before;
            return;
        }
        const FOV: f64 = 25.0;
        let (land, eye, factor) =
            (scene.land_size(), self.camera(scene).eye, scene.stretch().factor());
        let under = if scene.ground().as_endless().is_some() { eye } else { DVec3::ZERO };
        let target = under.with_y((land.lowest + 0.5 * land.relief) * factor);
        let height =
            0.53 * land.width / (FOV / 2.0).to_radians().tan() + 0.5 * land.relief * factor;
        let mut rig = Rig::new(
            Camera::new(target + DVec3::new(0.0, 1.0, 0.021) * height, target, FOV),
            20.0 * land.width,
        );
        rig.toggle_orbit(&Floor(scene));
        self.before_top = Some(std::mem::replace(&mut self.rig, rig));
    }

    pub fn toggle_walk(&mut self, scene: &Scene) {
        self.rig.toggle_walk(&WalkingSurface(Floor(scene)));
    }

    /// Returns whether anything is moving.
    pub fn advance(&mut self, scene: &Scene, seconds: f64, controls: &Controls) -> bool {
        if self.rig.is_walking() {
            self.rig.advance(seconds, controls.thrust(), &WalkingSurface(Floor(scene)));
        } else {
            self.rig.advance(seconds, controls.thrust(), &Floor(scene));
        }
        self.time += if self.is_paused { 0.0 } else { seconds };
        self.hours += SUN_SPEED * seconds * controls.day_push();
        !self.is_paused
            || !self.rig.is_at_rest()
            || controls.thrust() != DVec3::ZERO
            || controls.day_push() != 0.0
    }

    pub fn camera(&self, scene: &Scene) -> Camera {
        self.rig.camera(&Floor(scene))
    }

    pub fn camera_flags(&self, scene: &Scene) -> String {
        let Camera { eye, target, fov, .. } = self.camera(scene);
        let [eye, target] = [eye, target].map(|point| {
            let DVec3 { x, y, z } = scene.stretch().to_world(point);
            format!("{x:.3},{y:.3},{z:.3}")
        });
        format!("--eye {eye} --target {target} --fov {fov}")
    }

    pub fn frame(&self, scene: &Scene) -> Frame {
        let mut frame = scene.frame(self.camera(scene), self.time, self.settings);
        frame.settings.weather &= !self.is_on_top();
        frame.sun = scene.sun().at(self.time, self.hours);
        frame
    }

    /// The camera in the terrain's own axes, over a screen of `size` points.
    pub fn viewpoint(&self, scene: &Scene, size: DVec2) -> Viewpoint {
        let Camera { eye, target, fov, .. } = self.camera(scene);
        scene.landscape().alignment.view_of_terrain(Viewpoint::looking_at(eye, target, fov, size))
    }
}

fn first_rig(scene: &Scene, flags: &PictureArguments, time: f64) -> Result<Rig> {
    Ok(Rig::new(flags.camera_path(scene)?.at(time), scene.land_size().width))
}

fn preset(scene: &Scene, flags: &PictureArguments) -> Settings {
    let mut settings = flags.settings(scene, Quality::Medium);
    settings.supersampling = 1;
    settings
}

/// What the camera stays above: the tiles that are in memory, and nothing of a wall.
struct Floor<'a>(&'a Scene);

impl Floor<'_> {
    fn ground(&self) -> Option<impl Surface> {
        (self.0.landscape().alignment == Alignment::Xz)
            .then(|| self.0.landscape().terrain.resident())
    }
}

impl Surface for Floor<'_> {
    fn grid(&self) -> Grid {
        self.0.landscape().terrain.grid()
    }

    fn sample(&self, at: UVec2) -> Option<f32> {
        self.ground()?.sample(at)
    }

    fn cast_ray(&self, ray: Ray) -> Option<RayHit> {
        self.ground()?.cast_ray(ray)
    }
}

/// What a walker stands on, who swims where the water is too deep to wade.
struct WalkingSurface<'a>(Floor<'a>);

impl Surface for WalkingSurface<'_> {
    fn grid(&self) -> Grid {
        self.0.grid()
    }

    fn sample(&self, at: UVec2) -> Option<f32> {
        let water = self.0.0.landscape().water_surface_at(self.grid().position_of(at.as_dvec2()));
        Some(self.0.sample(at)?.max(water.map_or(f32::MIN, |level| level as f32 - WADED_DEPTH)))
    }
}

#[cfg(test)]
mod tests {
    use tarnfall_formats::Raster;
    use tarnfall_scene::{Blueprint, LoadOptions, Override, Silent};

    use super::*;

    #[test]
    fn a_walker_swims_in_the_sea_and_in_a_lake_but_not_in_a_dry_basin() {
        // A sea to the west, and two hollows behind its coast. The first holds a lake.
        let height = |index: u32| {
            let at = UVec2::new(index % 129, index / 129).as_dvec2() - 64.0;
            let is_hollow = [0.0, 40.0].iter().any(|&x| at.distance(DVec2::X * x) < 12.0);
            let inland = if is_hollow { -15.0 } else { 10.0 };
            if at.x < -40.0 { -20.0 } else { inland }
        };
        let raster = Raster::of_metres(UVec2::splat(129), (0..129 * 129).map(height).collect());
        let mut options = LoadOptions::default();
        let keys = ["water={level=0,inland=false}", "lakes=[{at=[0,0],level=-5}]"];
        options.overrides = keys.map(|it| it.parse::<Override>().unwrap()).into();
        let blueprint = Blueprint::of_raster(raster.unwrap(), &options).unwrap();
        let scene = Scene::build(blueprint, &Silent).unwrap();
        let found =
            [10, 40, 64, 104].map(|x| WalkingSurface(Floor(&scene)).sample(UVec2::new(x, 64)));
        assert_eq!(found, [-WADED_DEPTH, 10.0, -5.0 - WADED_DEPTH, -15.0].map(Some));
    }
}
