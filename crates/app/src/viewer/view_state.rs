//! How the user is looking at the scene. None of it is part of the scene, or saved with it.

use anyhow::{Context, Result};
use glam::{DVec2, DVec3, UVec2, Vec3Swizzles};
use tarnfall_render::{Alignment, Camera, Frame, Settings};
use tarnfall_scene::keys::{FieldOfView, KeptCameraKeys, Quality};
use tarnfall_scene::{CameraPath, Scene};
use tarnfall_terrain::{Grid, Ray, RayHit, Surface, Viewpoint};

use super::controls::Controls;
use super::ground_view::GroundLayer;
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
    pub ground_layer: GroundLayer,
    /// What the scene last asked for.
    preset: Settings,
    /// While the land is seen from the top, the view before that.
    before_top: Option<Rig>,
    /// While a film plays, its camera and its seconds.
    film: Option<(CameraPath, f64)>,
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
            film: None,
            ground_layer: GroundLayer::default(),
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
        self.go_to(self.flags.camera_path(scene)?.at(self.time), scene);
        Ok(())
    }

    pub fn go_to(&mut self, camera: Camera, scene: &Scene) {
        (self.before_top, self.film) = (None, None);
        self.rig = Rig::new(camera, scene.land_size().width);
    }

    /// Puts the eye `height` metres over the ground at `at`. It faces the same way, and looks down a little.
    pub fn stand(&mut self, scene: &Scene, at: DVec3, height: f64) {
        const FOV: f64 = 50.0;
        let Camera { eye, target, .. } = self.camera(scene);
        let heading = (target - eye).with_y(0.0).normalize_or(DVec3::NEG_Z);
        let ground = at.y * scene.stretch().factor();
        let floor =
            scene.landscape().water_surface_at(at.xz()).map_or(ground, |water| water.max(ground));
        let eye = at.with_y(floor + height);
        self.go_to(
            Camera::new(eye, eye + 200.0 * heading - DVec3::Y * (0.45 * height).min(90.0), FOV),
            scene,
        );
        if height < 2.0 {
            self.toggle_walk(scene);
        }
    }

    /// Its camera as keys.
    pub fn kept_camera(&self, scene: &Scene, name: String) -> KeptCameraKeys {
        let Camera { eye, target, fov, .. } = self.camera(scene);
        let [eye, target] =
            [eye, target].map(|own| ((1e3 * scene.stretch().to_world(own)).round() / 1e3).into());
        KeptCameraKeys { name, eye, target, fov: Some(FieldOfView::nearest(fov)) }
    }

    pub fn is_playing(&self) -> bool {
        self.film.is_some()
    }

    /// Plays the scene's film from its start, or stops it.
    pub fn toggle_film(&mut self, scene: &Scene) -> Result<()> {
        if self.film.take().is_none() {
            self.show_film_at(scene, 0.0)?;
            self.film = Some(film_of(scene)?);
        }
        Ok(())
    }

    /// `time` is in seconds.
    pub fn show_film_at(&mut self, scene: &Scene, time: f64) -> Result<()> {
        self.go_to(film_of(scene)?.0.at(time), scene);
        self.time = time;
        Ok(())
    }

    /// `drag` is in heights of the view.
    pub fn pan(&mut self, scene: &Scene, drag: DVec2) {
        self.rig.pan(drag, &Floor(scene));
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
        if let Some((path, length)) = self.film.take() {
            self.time = (self.time + seconds).min(length);
            self.go_to(path.at(self.time), scene);
            self.film = (self.time < length).then_some((path, length));
            return true;
        }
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

/// The camera of the scene's film, and its seconds.
fn film_of(scene: &Scene) -> Result<(CameraPath, f64)> {
    let keys = &scene.draft().keys.camera;
    let seconds =
        keys.seconds().context("there is no film yet; keep two cameras, and join them")?;
    Ok((scene.camera_path(keys, UVec2::new(1280, 720))?, seconds))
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
